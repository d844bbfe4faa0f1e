//! Replaces an object that never leaves the body by a variable for each of its fields. After inlining, iterators,
//! lambdas and small results are often such objects.
//!
//! The object may only have its fields read and written. It is not passed along an edge, so each access is to the
//! latest object that its `new` made.

use cortado_ir::{Block, Body, Checks, Op, Value, refill};
use cortado_model::{FieldRef, Kind};
use cranelift_entity::EntityRef;

use crate::context::Context;
use crate::fold;
use crate::rewrites::Rewrite;
use crate::variables::Variables;

/// Fields that one run may turn into variables. Each costs a walk of the blocks where it is live.
const FIELD_LIMIT: usize = 256;

#[derive(Default)]
pub(crate) struct Scalars {
    /// Indexed by value: whether it is an allocation with no other use than the accesses below.
    is_local: Vec<bool>,
    objects: Vec<Value>,
    /// Each access with its object. Those of one object are in the order of their blocks' instructions.
    accesses: Vec<(Value, Value)>,
    /// What the field that is being replaced holds at the end of each block that writes it.
    at_end: Vec<Value>,
    variables: Variables,
}

impl Scalars {
    pub fn run(&mut self, body: &mut Body, cx: &mut Context) {
        self.objects.clear();
        let instructions = body.layout.iter().flat_map(|&block| &body[block].instructions);
        self.objects.extend(instructions.filter(|&&value| matches!(body[value].op, Op::New(_))));
        if self.objects.is_empty() {
            return;
        }
        self.find_accesses(body);
        let (accesses, before) = (std::mem::take(&mut self.accesses), cx.rewrites.in_body);
        let mut budget = FIELD_LIMIT;
        for index in 0..self.objects.len() {
            let object = self.objects[index];
            let Op::New(class) = body[object].op else { unreachable!("only allocations are listed") };
            if !self.is_local[object.index()]
                || body[object].checks.contains(Checks::LINK)
                || cx.program.has_finalizer(class)
            {
                continue;
            }
            let own = &accesses[accesses.partition_point(|&(of, _)| of < object)..];
            let own = own.iter().take_while(|&&(of, _)| of == object).map(|&(_, access)| access);
            let own: Vec<_> = own.filter_map(|access| Some((field_of(body, access)?, access))).collect();
            let mut fields = Vec::new();
            for &(field, _) in &own {
                if fields.len() <= budget && !fields.contains(&field) {
                    fields.push(field);
                }
            }
            if fields.len() > budget || !cx.rewrites.allow(Rewrite::ReplaceObject) {
                continue;
            }
            if cx.rewrites.in_body == before + 1 {
                cx.graph.require_cfg(body);
                self.variables.start(body);
                refill(&mut self.at_end, body.block_count(), Value::NONE);
            }
            budget -= fields.len();
            for field in fields {
                let accesses = own.iter().filter(|&&(of, _)| of == field).map(|&(_, access)| access);
                self.replace_field(body, cx, object, field, &accesses.collect::<Vec<_>>());
            }
            if body[object].checks.contains(Checks::INIT) {
                (body[object].op, body[object].kind) = (Op::Initialize(class), Kind::Void);
            } else {
                body.remove(object);
            }
        }
        self.accesses = accesses;
        if cx.rewrites.in_body != before {
            self.variables.finish(body);
            body.prune_catch_edges();
            cx.graph.settle(body);
        }
    }

    fn find_accesses(&mut self, body: &Body) {
        refill(&mut self.is_local, body.value_count(), false);
        self.objects.iter().for_each(|object| self.is_local[object.index()] = true);
        self.accesses.clear();
        for &block in &body.layout {
            let data = &body[block];
            for &user in data.instructions.iter().chain([&data.terminator]) {
                let mut operands = body.operands(user);
                if let [object, rest @ ..] = operands
                    && self.is_local[object.index()]
                    && field_of(body, user).is_some()
                {
                    self.accesses.push((*object, user));
                    operands = rest;
                }
                operands.iter().for_each(|operand| self.is_local[operand.index()] = false);
            }
            let arguments = data.edges.iter().flat_map(|edge| &body[edge.arguments]);
            arguments.for_each(|argument| self.is_local[argument.index()] = false);
        }
        self.accesses.sort_by_key(|&(object, _)| object);
    }

    fn replace_field(
        &mut self,
        body: &mut Body,
        cx: &Context,
        object: Value,
        field: FieldRef,
        accesses: &[Value],
    ) {
        let (kind, home) = (field.ty.kind, body[object].block);
        self.at_end[home.index()] = body.intern(fold::zero(kind));
        let mut first_loads = Vec::new();
        for &access in accesses {
            let held = &mut self.at_end[body[access].block.index()];
            match body[access].op {
                Op::PutField(_) => *held = stored_value(body, access, field),
                _ if *held == Value::NONE => first_loads.push(access),
                _ => body.replace(access, *held),
            }
        }
        let uses: Vec<Block> = first_loads.iter().map(|&load| body[load].block).collect();
        let at_end = |block: Block| Some(self.at_end[block.index()]).filter(|&held| held != Value::NONE);
        let ty = (kind == Kind::Reference).then_some(field.ty);
        self.variables.join(body, &cx.graph.cfg, (kind, ty), uses.into_iter(), at_end);
        for load in first_loads {
            body.replace(load, self.variables.at_start(body[load].block));
        }
        for block in accesses.iter().map(|&access| body[access].block).chain([home]) {
            self.at_end[block.index()] = Value::NONE;
        }
    }
}

/// The field of an access that is sure to link. No other thread sees the object, so it may even be volatile.
fn field_of(body: &Body, access: Value) -> Option<FieldRef> {
    match body[access].op {
        Op::GetField(field) | Op::PutField(field) if !body[access].checks.contains(Checks::LINK) => {
            field.canonical()
        }
        _ => None,
    }
}

/// Removes a store, or leaves in its place the narrowing that it made, and returns what the field then holds.
fn stored_value(body: &mut Body, store: Value, field: FieldRef) -> Value {
    let stored = body.operands(store)[1];
    let Some((op, mask)) = fold::narrowing(field.ty) else {
        body.remove(store);
        return stored;
    };
    let mask = mask.map(|mask| body.intern(mask));
    let operands = body.add_list(&[&[stored], mask.as_slice()].concat());
    let data = &mut body[store];
    (data.op, data.kind, data.operands, data.checks) = (op, Kind::Int, operands, Checks::empty());
    store
}
