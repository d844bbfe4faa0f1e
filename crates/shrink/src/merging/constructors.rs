//! The constructors of merged siblings. Each takes the tag of its class as a parameter, so that equal ones become one.

use cortado_ir::{Block, Body, Checks, Constant, Invoke, Op, Position, Value};
use cortado_model::{Access, FieldId, FieldRef, Kind, MethodRef, Type};

use crate::Program;
use crate::substitute::Substitution;

/// How many constructors of superclasses are followed.
const DEPTH_LIMIT: u32 = 16;

#[derive(PartialEq, Eq, Hash)]
enum Step {
    Store(FieldId),
    Call(MethodRef),
    Parameter(usize),
    Constant(Constant),
}

/// All that a constructor does, once classes are merged and fields shared.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Behaviour {
    access: Access,
    parameters: Vec<Type>,
    steps: Vec<Step>,
}

impl Behaviour {
    /// Only of one that stores its arguments and cannot throw, and so is in no stack trace.
    pub fn of(program: &Program, substitution: &Substitution, body: &Body) -> Option<Self> {
        if body.layout.len() > 1 || delegates(body) || !cannot_throw(program, body, 0) {
            return None;
        }
        let (params, mut steps) = (&body[Block::ENTRY].params, Vec::new());
        for value in body.instructions() {
            steps.push(match body[value].op {
                Op::PutField(field) => {
                    Step::Store(field.id().map(|id| *substitution.fields.get(&id).unwrap_or(&id))?)
                }
                Op::Invoke(Invoke::Special, _, call) => Step::Call(call),
                _ => return None,
            });
            for &operand in body.operands(value) {
                let parameter = || params.iter().position(|&param| param == operand).map(Step::Parameter);
                steps.push(body.constant(operand).map(Step::Constant).or_else(parameter)?);
            }
        }
        let parameters = body.method.proto.parameters().iter().map(|&ty| substitution.merged(ty)).collect();
        Some(Self { access: body.access & Access::VISIBILITY, parameters, steps })
    }
}

fn chained_call(body: &Body, value: Value) -> Option<MethodRef> {
    let Op::Invoke(Invoke::Special, _, call) = body[value].op else { return None };
    (call.is_constructor() && body.receiver() == Some(body.original(body.operands(value)[0]))).then_some(call)
}

/// Whether it calls another constructor of its class, and none of the superclass. That one stores the tag.
pub(super) fn delegates(body: &Body) -> bool {
    let mut calls = body.instructions().filter_map(|value| chained_call(body, value)).peekable();
    calls.peek().is_some() && calls.all(|call| call.owner == body.method.owner)
}

fn cannot_throw(program: &Program, body: &Body, depth: u32) -> bool {
    let is_safe = |call: MethodRef| match program.bodies.get(call) {
        Some(callee) => depth < DEPTH_LIMIT && cannot_throw(program, callee, depth + 1),
        None => call.owner == Type::object() || call.owner.name() == b"java/lang/Enum",
    };
    body.layout.iter().all(|&block| body.exit(block) != Op::Throw)
        && body.instructions().all(|it| chained_call(body, it).map_or(!body.effects(it).may_throw, is_safe))
}

/// First of all, since the constructor of a superclass may call methods that read it.
pub(super) fn store_tag(body: &mut Body, field: FieldRef, old: MethodRef) {
    let params = &body[Block::ENTRY].params;
    let operands = [params[0], params[old.proto.parameters.len() + 1]];
    let store = body.create(Block::ENTRY, Op::PutField(field), Kind::Void, &operands, Position::UNKNOWN);
    body[store].checks = Checks::empty();
    body[Block::ENTRY].instructions.insert(0, store);
}
