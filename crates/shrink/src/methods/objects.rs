//! Objects that need not exist: those that nothing reads, and those that one method can hold in its locals.

use cortado_ir::{Body, Checks, Op, Value};
use cortado_model::{Kind, MethodRef, Type};
use cortado_opt::{Pipeline, Program as _};
use cortado_program::{Item, Scratch};
use cranelift_entity::EntityRef;

use super::construction::find_unconstructed;
use super::scope::Scope;
use super::{Round, run_pipeline};
use crate::effects::{Effect, fills_new_array, short_length};

/// The gain is the class itself, so every allocation of it must go.
const ALLOCATION_LIMIT: u32 = 2;
/// What is inlined for one object, in bytes. A method with several calls counts four times.
const GROWTH_LIMIT: i32 = 600;
const DEPTH_LIMIT: u32 = 6;
/// Each attempt copies the body.
const ATTEMPT_LIMIT: usize = 4;

impl Round<'_, '_> {
    /// Removes the allocations that are only written to, and the harmless calls whose results are not used.
    pub(super) fn remove_unused_results(&self, body: &mut Body) -> bool {
        let (mut uses, mut is_unread) = (Vec::new(), Vec::new());
        body.count_uses(&mut uses);
        let instructions: Vec<Value> = body.instructions().collect();
        let fills: Vec<Value> =
            instructions.iter().copied().filter(|&it| self.only_fills(body, it)).collect();
        fills.iter().for_each(|&fill| uses[body.operands(fill)[0].index()] -= 1);
        for &value in instructions.iter().filter(|value| uses[value.index()] == 0) {
            if self.may_skip(body, value) {
                is_unread.resize(body.value_count(), false);
                is_unread[value.index()] = true;
                body.remove(value);
            }
        }
        if is_unread.is_empty() {
            return false;
        }
        for fill in fills {
            if is_unread[body.operands(fill)[0].index()] {
                body.remove(fill);
            }
        }
        body.sweep();
        true
    }

    fn only_fills(&self, body: &Body, value: Value) -> bool {
        let is_on_new =
            || matches!(body[body.operands(value)[0]].op, Op::New(_)) && body[value].checks.is_empty();
        match body[value].op {
            Op::PutField(_) => is_on_new(),
            Op::Invoke(_, _, call) if call.is_constructor() => {
                is_on_new() && !self.effects.of(self.program, call).contains(Effect::HARM)
            }
            _ => fills_new_array(body, value, &self.program.universe),
        }
    }

    fn may_skip(&self, body: &Body, value: Value) -> bool {
        let (program, checks) = (self.program, body[value].checks);
        match body[value].op {
            Op::New(ty) => self.is_silent_allocation(body, value, ty),
            Op::NewArray(_) => short_length(body, value).is_some(),
            Op::Invoke(invoke, _, call) if !call.is_constructor() => {
                let is_harmless = |target: MethodRef| {
                    (checks.is_empty() || checks == Checks::INIT && self.effects.is_quiet(target.owner))
                        && !self.effects.of(program, target).contains(Effect::HARM)
                };
                program.assumptions.has_no_effect(program, body, value)
                    || Checks::INIT.contains(checks)
                        && match program.universe.is_output(call.owner) {
                            true => {
                                program.only_target(body.method.owner, invoke, call).is_some_and(is_harmless)
                            }
                            false => is_harmless(call),
                        }
            }
            _ => false,
        }
    }

    fn is_silent_allocation(&self, body: &Body, value: Value, ty: Type) -> bool {
        let checks = body[value].checks;
        (checks.is_empty() || checks == Checks::INIT && self.effects.is_quiet(ty))
            && !self.program.universe.has_finalizer(ty)
    }

    /// Inlines the constructor and the methods of an object that then only has its fields used.
    pub(super) fn replace_objects(&self, body: &mut Body, scratch: &mut Scratch) -> bool {
        let is_candidate = |&value: &Value| {
            matches!(body[value].op, Op::New(ty) if self.program.universe.is_output(ty)
                && self.census.allocations(ty) <= ALLOCATION_LIMIT
                && self.program.pins.is_free(Item::Class(ty))
                && self.is_silent_allocation(body, value, ty))
        };
        let is_allowed = !body.has_monitors
            && !self.census.asks_for_collection(body.method)
            && self.config.rules.options.allows_optimization("class/merging/wrapper");
        let candidates: Vec<Value> =
            body.instructions().filter(|it| is_allowed && is_candidate(it)).collect();
        let (mut has_replaced, mut attempts) = (false, 0);
        for object in candidates {
            let Op::New(class) = body[object].op else { continue };
            let mut budget = GROWTH_LIMIT;
            if attempts < ATTEMPT_LIMIT
                && self.stays_local(body, object, (class, body.method.owner), &mut budget, 0)
            {
                attempts += 1;
                has_replaced |= self.try_replacing(body, object, class, scratch);
            }
        }
        has_replaced
    }

    /// The method that `call` runs on an object of exactly `class`.
    fn method_for(&self, body: &Body, call: Value, class: Type) -> Option<MethodRef> {
        let (Op::Invoke(invoke, _, method), universe) = (body[call].op, &self.program.universe) else {
            return None;
        };
        match invoke {
            _ if body[call].checks.contains(Checks::LINK) => None,
            cortado_ir::Invoke::Static => None,
            // A method that makes a super call is inlined from its own class, where that call was resolved.
            cortado_ir::Invoke::Special => Some(universe.resolve(method).ok()?.reference),
            _ => {
                let resolved = universe.resolve(method).ok()?;
                Some(
                    if resolved.is_direct() { resolved } else { universe.select(class, resolved).ok()? }
                        .reference,
                )
            }
        }
    }

    /// Whether `object` is only the object of field accesses, here and in the methods that are called on it, and
    /// whether those may move to `home`.
    fn stays_local(
        &self,
        body: &Body,
        object: Value,
        (class, home): (Type, Type),
        budget: &mut i32,
        depth: u32,
    ) -> bool {
        let mut is_local_use = |user: Value| match (body[user].op, body.operands(user)) {
            (_, operands) if !operands.contains(&object) => true,
            (_, [_, rest @ ..]) if rest.contains(&object) => false,
            (Op::GetField(_) | Op::PutField(_), _) => !body[user].checks.contains(Checks::LINK),
            (Op::Invoke(_, _, call), _) if is_object_constructor(call) => true,
            _ => self.method_for(body, user, class).and_then(|it| self.callee(it)).is_some_and(
                |(index, callee)| {
                    let (code, is_moved) = (&callee.body, self.census.calls_to_remove(index) == Some(1));
                    *budget -= callee.summary.bytes * if is_moved { 1 } else { 4 };
                    let Some(this) = code.receiver().filter(|_| *budget >= 0 && depth < DEPTH_LIMIT) else {
                        return false;
                    };
                    let scope = Scope::of(self.program, code, |it| code.operands(it).first() != Some(&this));
                    (is_moved || !callee.summary.has_state)
                        && scope.admits(self.program, code.method.owner, home, !callee.is_straight())
                        && self.stays_local(code, this, (class, home), budget, depth + 1)
                },
            ),
        };
        body.layout.iter().all(|&block| {
            body[block].edges.iter().all(|edge| !body[edge.arguments].contains(&object))
                && body[block]
                    .instructions
                    .iter()
                    .chain([&body[block].terminator])
                    .all(|&user| is_local_use(user))
        })
    }

    fn try_replacing(&self, body: &mut Body, object: Value, class: Type, scratch: &mut Scratch) -> bool {
        let is_on_object = |body: &Body, call: Value| body.operands(call).first() == Some(&object);
        let unconstructed = find_unconstructed(body, &mut scratch.cfg);
        let has_branches = |call: Value| {
            let callee = self.method_for(body, call, class).and_then(|it| self.callee(it));
            callee.is_some_and(|(_, callee)| {
                callee.body.layout.len() > 1 || callee.body.instructions().any(|it| {
                callee.body.operands(it).first().copied() == callee.body.receiver()
                    && matches!(callee.body[it].op, Op::Invoke(_, _, inner) if !is_object_constructor(inner))
            })
            })
        };
        if body
            .instructions()
            .any(|it| is_on_object(body, it) && unconstructed[it.index()] && has_branches(it))
        {
            return false;
        }
        let mut copy = body.clone();
        copy[object].checks = Checks::empty();
        scratch.inliner.run(&mut copy, &mut |body, call, _| {
            let method = self.method_for(body, call, class).filter(|_| is_on_object(body, call))?;
            Some(&self.callee(method)?.1.body)
        });
        for value in copy.instructions().filter(|&it| is_on_object(&copy, it)).collect::<Vec<_>>() {
            if matches!(copy[value].op, Op::Invoke(_, _, call) if is_object_constructor(call))
                || copy[value].op == Op::NullCheck
            {
                copy.remove(value);
            }
        }
        copy.sweep();
        copy.prune_catch_edges();
        scratch.cfg.compute(&copy);
        copy.remove_unreachable(&scratch.cfg);
        run_pipeline(self.program, &mut copy, scratch, Pipeline::Objects, &mut |_, _| {});
        let is_gone = copy.is_gone(object);
        if is_gone {
            *body = copy;
            restore_allocations(body);
        }
        is_gone
    }
}

/// An allocation whose constructor call is dead was replaced too, but bytecode can initialize its class only by `new`.
fn restore_allocations(body: &mut Body) {
    for value in body.instructions().collect::<Vec<_>>() {
        if let Op::Initialize(class) = body[value].op {
            (body[value].op, body[value].kind) = (Op::New(class), Kind::Reference);
        }
    }
}

fn is_object_constructor(call: MethodRef) -> bool {
    call.is_constructor() && matches!(call.owner.name(), b"java/lang/Object" | b"java/lang/Record")
}
