//! Carries out in one body what `uses` noted, for the enums that are unboxed.

use cortado_ir::{Binary, Body, CallEffect, Cfg, Checks, Condition, Constant, Element, Invoke, Op, Value};
use cortado_model::{CallSite, Kind, MethodRef, Proto, Type};
use cortado_program::{Editor, map_instructions};
use hashbrown::HashMap;

use super::candidates::Candidates;
use super::helpers::Helpers;
use super::members::{Members, made_static};
use super::uses::{Action, Uses};

pub(super) struct Rewrite<'r> {
    pub candidates: &'r Candidates,
    pub members: &'r Members,
    pub helpers: &'r Helpers,
}

/// An action, with the method that it calls if it does.
type Step = (Action, Option<MethodRef>);

impl Rewrite<'_> {
    pub fn body(&self, body: &mut Body, uses: &Uses) {
        let is_unboxed = |candidate: usize| self.candidates.all[candidate].constants.is_some();
        for &(list, index, _) in uses.nulls.iter().filter(|it| is_unboxed(it.2)) {
            body[list][index] = body.intern(Constant::Int(0));
        }
        let mut steps: HashMap<Value, Vec<Step>> = HashMap::new();
        for &(value, candidate, action) in uses.actions.iter().filter(|it| is_unboxed(it.1)) {
            match (action, body[value].op) {
                (Action::Narrow, _) => body[value].kind = Kind::Int,
                (Action::Element, Op::ArrayLoad(_)) => body[value].op = Op::ArrayLoad(Element::Int),
                (Action::Element, _) => {
                    body[value].op = Op::ArrayStore(Element::Int);
                    body[value].checks -= Checks::STORE;
                }
                _ => steps
                    .entry(value)
                    .or_default()
                    .push((action, self.helpers.for_action(body, value, candidate, action))),
            }
        }
        self.change_types(body);
        if !steps.is_empty() {
            let mut fresh = Vec::new();
            map_instructions(body, &mut Cfg::default(), |editor, _, value| match steps.get(&value) {
                Some(steps) => self.instruction(editor, value, steps, &mut fresh),
                None => editor.keep(value),
            });
        }
        let has_receiver = !body.is_static() && self.candidates.of_class(body.method.owner).is_some();
        body.method = self.members.method(body.method, has_receiver);
        body.access = if has_receiver { made_static(body.access) } else { body.access };
    }

    fn change_types(&self, body: &mut Body) {
        let unboxed = |ty: Type| self.candidates.unboxed(ty);
        let declared = |ty: Option<Type>| ty.map(unboxed).filter(|ty| ty.kind == Kind::Reference);
        let blocks = body.layout.iter().map(|&block| &body[block]);
        let values: Vec<Value> =
            blocks.flat_map(|data| data.params.iter().chain(&data.instructions)).copied().collect();
        for value in values {
            body[value].op = match body[value].op {
                Op::Param(ty) => Op::Param(declared(ty)),
                Op::Select(ty) => Op::Select(declared(ty)),
                Op::NewArray(ty) => Op::NewArray(unboxed(ty)),
                Op::CheckCast(ty) => Op::CheckCast(unboxed(ty)),
                Op::GetField(field) => Op::GetField(self.members.field(field)),
                Op::PutField(field) => Op::PutField(self.members.field(field)),
                Op::GetStatic(field) => Op::GetStatic(self.members.field(field)),
                Op::PutStatic(field) => Op::PutStatic(self.members.field(field)),
                Op::Invoke(invoke, effect, method) if method.owner.element().is_some() => Op::Invoke(
                    invoke,
                    effect,
                    MethodRef::new(unboxed(method.owner), method.name, method.proto, false),
                ),
                Op::Invoke(invoke, effect, method) => {
                    Op::Invoke(invoke, effect, self.members.method(method, false))
                }
                other => other,
            };
        }
    }

    /// `fresh` has the arrays that need no cloning.
    fn instruction(&self, editor: &mut Editor, value: Value, steps: &[Step], fresh: &mut Vec<Value>) {
        let ((action, helper), operands) = (steps[0], editor.body.operands(value).to_vec());
        if action.takes_receiver() && editor.body[value].checks.contains(Checks::NULL) {
            check_not_zero(editor, operands[0]);
        }
        let result = match (action, helper) {
            (Action::Text(_), _) => return convert_to_text(editor, value, steps),
            (Action::ValueOf, Some(helper)) => {
                call(editor, helper, CallEffect::Unknown, &operands[operands.len() - 1..])
            }
            (Action::Name | Action::Field(_), Some(helper)) => {
                call(editor, helper, CallEffect::Pure, &operands)
            }
            (Action::ReadStatic(..), Some(helper)) => {
                fresh.push(call(editor, helper, CallEffect::Unknown, &[]));
                fresh[fresh.len() - 1]
            }
            (_, Some(helper)) => call(editor, helper, CallEffect::Unknown, &operands),
            (Action::ReadStatic(field, _), None) => match self.helpers.number_in(field) {
                Some(number) => editor.int(number),
                None => return editor.keep(value),
            },
            (Action::Remove | Action::NullCheck, _) => return editor.body.remove(value),
            (Action::Clone, _) if fresh.contains(&operands[0]) => operands[0],
            (Action::Forward | Action::HashCode, _) => operands[0],
            (Action::Guard, _) => return guard(editor, value, operands),
            (Action::Ordinal, _) => {
                let minus_one = editor.int(-1);
                editor.binary(Binary::Add, operands[0], minus_one)
            }
            (Action::CompareTo, _) => {
                check_not_zero(editor, operands[1]);
                editor.binary(Binary::Sub, operands[0], operands[1])
            }
            (Action::Equals, _) => {
                let ((join, result), no, yes) = (editor.join(Some(Kind::Int)), editor.int(0), editor.int(1));
                editor.skip_if(Condition::Ne, [operands[0], operands[1]], join, &[no]);
                editor.arrive(join, &[yes]);
                result
            }
            _ => return editor.keep(value),
        };
        editor.body.replace(value, result);
    }
}

fn call(editor: &mut Editor, helper: MethodRef, effect: CallEffect, arguments: &[Value]) -> Value {
    editor.emit(Op::Invoke(Invoke::Static, effect, helper), helper.proto.result.kind, arguments)
}

/// Throwing null makes a `NullPointerException` at this place in two bytes.
fn check_not_zero(editor: &mut Editor, constant: Value) {
    if super::int_constant(editor.body, constant).is_some_and(|number| number != 0) {
        return;
    }
    let ((rest, _), zero, null) = (editor.join(None), editor.int(0), editor.null());
    editor.skip_if(Condition::Ne, [constant, zero], rest, &[]);
    editor.throw(null);
    editor.resume(rest);
}

/// The call is still made for zero, so that it throws what it did.
fn guard(editor: &mut Editor, value: Value, mut operands: Vec<Value>) {
    let ((rest, _), zero, null) = (editor.join(None), editor.int(0), editor.null());
    let constant = std::mem::replace(&mut operands[0], null);
    editor.skip_if(Condition::Ne, [constant, zero], rest, &[]);
    let op @ Op::Invoke(_, _, method) = editor.body[value].op else { unreachable!("a guard is a call") };
    editor.emit(op, method.proto.result.kind, &operands);
    editor.arrive(rest, &[]);
    editor.body.replace(value, constant);
}

fn convert_to_text(editor: &mut Editor, value: Value, steps: &[Step]) {
    let list = editor.body[value].operands;
    for &step in steps {
        let (Action::Text(index), Some(helper)) = step else { continue };
        let constant = editor.body[list][index];
        editor.body[list][index] = call(editor, helper, CallEffect::Pure, &[constant]);
        if let Op::InvokeDynamic(site) = editor.body[value].op {
            let mut parameters = site.proto.parameters().to_vec();
            parameters[index] = Type::string();
            let proto = Proto::new(parameters, site.proto.result).expect("it has as many words as before");
            editor.body[value].op =
                Op::InvokeDynamic(CallSite::new(site.holder, site.bootstrap, site.name, proto));
        }
    }
    match editor.body[value].op {
        // `String.valueOf` passes on a null from `toString`.
        Op::Invoke(Invoke::Static, ..) => editor.body.replace(value, editor.body[list][0]),
        _ => editor.keep(value),
    }
}
