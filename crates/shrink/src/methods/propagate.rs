//! Puts what is known of the whole program into one body: constants, checks that cannot fail, calls with no
//! effect, code that can only throw, and fields that need no storage.

use cortado_ir::{Block, Body, CallEffect, Cfg, Checks, Constant, Invoke, Op, StaticType, Value};
use cortado_model::{Access, Answer, Classes, FieldRef, Kind, MethodRef, Shape, Type};
use cortado_program::{Item, Targets, Usage, map_instructions};
use cranelift_entity::EntityRef;

use super::Round;
use crate::Program;
use crate::effects::has_checked;
use crate::values::Fact;

/// Whether the program can tell when an object becomes unreachable.
pub(super) fn watches_collection(program: &Program) -> bool {
    program.reached.classes.iter().any(|&ty| {
        ty.package() == b"java/lang/ref"
            || matches!(ty.name(), b"java/util/WeakHashMap" | b"java/lang/OutOfMemoryError")
            || program.universe.get(ty).is_some_and(|class| class.is_program())
                && program.universe.is_finalizable(ty)
    })
}

impl Round<'_, '_> {
    pub(super) fn propagate(&self, body: &mut Body, cfg: &mut Cfg) {
        let facts = self.facts_of(body);
        let mut has_lost_handlers = false;
        let mut throws = hashbrown::HashSet::new();
        self.remove_unread_constants(body);
        for value in body.instructions().collect::<Vec<_>>() {
            let first = body.operands(value).first().map_or(Fact::Anything, |first| facts[first.index()]);
            if body[value].checks & (Checks::NULL | Checks::LINK) == Checks::NULL
                && self.lacks_object(body, value, first)
            {
                throws.insert(value);
                continue;
            }
            if first.is_non_null() {
                body[value].checks -= Checks::NULL;
            }
            self.drop_initialization(body, value);
            self.simplify(body, value, &facts);
            has_lost_handlers |= body.guarded(body[value].block) == Some(value);
        }
        self.use_constants(body, &facts);
        body.sweep();
        if !throws.is_empty() {
            map_instructions(body, cfg, |editor, _, value| {
                if throws.contains(&value) {
                    let null = editor.null();
                    editor.throw(null);
                } else {
                    editor.keep(value);
                }
            });
        }
        if has_lost_handlers && body.prune_catch_edges() {
            cfg.compute(body);
            body.remove_unreachable(cfg);
        }
    }

    /// By value.
    fn facts_of(&self, body: &Body) -> Vec<Fact> {
        let (program, mut facts) = (self.program, vec![Fact::Anything; body.value_count()]);
        let own = self.values.first_node(program, body.method);
        for (index, fact) in facts.iter_mut().enumerate() {
            if let Some(constant) = body.constant(Value::new(index)) {
                *fact = Fact::Constant(constant);
            }
        }
        for &block in &body.layout {
            let values = body[block].params.iter().chain(&body[block].instructions);
            for &value in values.filter(|&&value| body[value].kind != Kind::Void) {
                let assumed = program.assumptions.fact(program, body, value);
                facts[value.index()] = assumed.unwrap_or_else(|| self.values.of(program, body, own, value));
            }
        }
        facts
    }

    /// Whether an instruction that needs an object can only be given null.
    fn lacks_object(&self, body: &Body, value: Value, object: Fact) -> bool {
        let has_no_receiver = matches!(body[value].op, Op::Invoke(_, _, call)
            if self.values.is_unmade(call.owner) && self.program.reached.targets(call) == Some(Targets::None));
        // A VM pairs each `monitorexit` with its `monitorenter`, whether or not they can run.
        (object == Fact::Constant(Constant::Null) || has_no_receiver) && !body.has_monitors
    }

    fn drop_initialization(&self, body: &mut Body, value: Value) {
        if !body[value].checks.contains(Checks::INIT) {
            return;
        }
        let class = match body[value].op {
            Op::New(ty) | Op::Initialize(ty) => Some(ty),
            Op::GetStatic(field) | Op::PutStatic(field) => field.declaration.map(|declared| declared.holder),
            Op::Invoke(_, _, call) if self.program.universe.is_output(call.owner) => {
                self.program.universe.resolve(call).ok().map(|it| it.reference.owner)
            }
            _ => None,
        };
        if class.is_some_and(|class| self.need_not_initialize(body, class)) {
            body[value].checks -= Checks::INIT;
        }
    }

    pub(super) fn need_not_initialize(&self, body: &Body, class: Type) -> bool {
        has_checked(body, class) || self.program.universe.is_output(class) && self.effects.is_quiet(class)
    }

    fn simplify(&self, body: &mut Body, value: Value, facts: &[Fact]) {
        let program = self.program;
        match body[value].op {
            Op::Invoke(invoke, CallEffect::Unknown, call) => {
                let first = body.operands(value).first().copied();
                if program.assumptions.is_null_check(program, call) && body[value].kind == Kind::Void {
                    return leave_null_check(body, value, true);
                } else if is_require_non_null(call)
                    && first.is_some_and(|first| facts[first.index()].is_non_null())
                {
                    return body.replace(value, body.operands(value)[0]);
                }
                let is_ours = !call.is_constructor() && program.universe.is_output(call.owner);
                let target = is_ours.then(|| program.only_target(body.method.owner, invoke, call)).flatten();
                if let Some(target) = target.filter(|it| program.universe.is_output(it.owner)) {
                    body[value].op = Op::Invoke(invoke, self.effects.of(program, target).of_call(), call);
                }
            }
            // What it reads is replaced everywhere.
            Op::GetField(field) if self.is_folded(field) && body[value].checks == Checks::NULL => {
                leave_null_check(body, value, true);
            }
            Op::PutField(field) | Op::PutStatic(field)
                if Checks::NULL.contains(body[value].checks)
                    && (self.is_folded(field) || self.is_unread(field)) =>
            {
                leave_null_check(body, value, !body[value].checks.is_empty());
            }
            _ => {}
        }
    }

    fn allows(&self, optimization: &str) -> bool {
        self.config.rules.options.allows_optimization(optimization)
    }

    fn is_folded(&self, field: FieldRef) -> bool {
        is_plain(field)
            && matches!(self.values.of_field(field), Fact::Constant(it) if it.immediate_size().is_some())
            && self.allows("field/propagation/value")
    }

    pub(super) fn is_only_written(&self, field: FieldRef) -> bool {
        field.id().is_some_and(|id| {
            is_plain(field)
                && self.program.universe.is_output(id.holder)
                && self.program.reached.field_usage(id) == Usage::WRITTEN
                && self.program.pins.is_free(Item::Field(id))
                && self.allows("field/removal/writeonly")
        })
    }

    /// The library too holds objects weakly, such as loggers, or closes them when they are collected.
    fn is_unread(&self, field: FieldRef) -> bool {
        if !self.is_only_written(field) {
            return false;
        }
        let base = field.ty.base();
        let is_data =
            base.shape != Shape::Class || base == Type::string() || self.program.universe.is_output(base);
        // If one store stays then all do, for a store of null is what lets the object go.
        let may_keep_alive = field.ty.kind == Kind::Reference
            && !matches!(self.values.of_field(field), Fact::Constant(_))
            && (self.watches_collection || !is_data);
        !may_keep_alive
    }

    /// The constant to write in place of a value, if that costs no new entry in many constant pools.
    fn substitute(&self, body: &mut Body, value: Value, fact: Fact) -> Option<Value> {
        let Fact::Constant(constant) = fact else { return None };
        let is_allowed = match body[value].op {
            Op::Const(_) | Op::Materialize => false,
            Op::Param(_) => self.allows("method/propagation/parameter"),
            Op::GetField(_) | Op::GetStatic(_) | Op::NullCheck => self.allows("field/propagation/value"),
            _ => self.allows("method/propagation/returnvalue"),
        };
        let moves = matches!(body[value].op, Op::Param(_)) && body[value].block == Block::ENTRY;
        let is_assumed = || self.program.assumptions.fact(self.program, body, value).is_some();
        let is_cheap = constant.immediate_size().is_some() || !body.has_monitors && (moves || is_assumed());
        let replacement = (is_allowed && is_cheap).then(|| body.intern(constant))?;
        let is_string = matches!(constant, Constant::String(_));
        (!is_string || body.may_stand_for(replacement, value, &self.program.universe)).then_some(replacement)
    }

    fn use_constants(&self, body: &mut Body, facts: &[Fact]) {
        for place in 0..body.layout.len() {
            let block = body.layout[place];
            self.decide_branch(body, body[block].terminator, facts);
            let (instructions, edges) = (body[block].instructions.len(), body[block].edges.len());
            for user in 0..=instructions + edges {
                let list = match user.checked_sub(instructions) {
                    None => body[body[block].instructions[user]].operands,
                    Some(0) => body[body[block].terminator].operands,
                    Some(edge) => body[block].edges[edge - 1].arguments,
                };
                for index in 0..list.len() {
                    let used = body[list][index];
                    if let Some(constant) =
                        facts.get(used.index()).and_then(|&it| self.substitute(body, used, it))
                    {
                        body[list][index] = constant;
                    }
                }
            }
        }
    }

    /// Has a branch compare constants where its outcome is known, for the optimizer to fold.
    fn decide_branch(&self, body: &mut Body, branch: Value, facts: &[Fact]) {
        let (Op::If(condition), &[left, right]) = (body[branch].op, body.operands(branch)) else { return };
        let is_null = |value: Value| facts[value.index()] == Fact::Constant(Constant::Null);
        let differ = is_null(left) && facts[right.index()].is_non_null()
            || is_null(right) && facts[left.index()].is_non_null();
        let assumed = || self.program.assumptions.decide(self.program, body, condition, [left, right]);
        let Some(holds) = differ.then(|| condition.holds(std::cmp::Ordering::Less)).or_else(assumed) else {
            return;
        };
        let compared = [body.intern(Constant::Int(holds.into())), body.intern(Constant::Int(0))];
        (body[branch].op, body[branch].operands) =
            (Op::If(cortado_ir::Condition::Ne), body.add_list(&compared));
    }

    /// Names the receiver's own class where the verifier knows it. Fewer declarations are then needed.
    pub(super) fn narrow_calls(&self, body: &mut Body) {
        let universe = &self.program.universe;
        for value in body.instructions().collect::<Vec<_>>() {
            let Op::Invoke(invoke @ (Invoke::Virtual | Invoke::Interface), effect, call) = body[value].op
            else {
                continue;
            };
            let StaticType::Of(receiver) = body.static_type(body.operands(value)[0]) else { continue };
            let is_narrower = receiver != call.owner
                && !body[value].checks.contains(Checks::LINK)
                && universe.is_output(call.owner)
                && universe
                    .get(receiver)
                    .is_some_and(|class| class.is_output() && !class.info.is_interface())
                && universe.is_resolvable(receiver, body.method.owner)
                && universe.is_subtype(receiver, call.owner) == Answer::Yes;
            if !is_narrower {
                continue;
            }
            let narrowed = MethodRef::new(receiver, call.name, call.proto, false);
            let is_public = |call| {
                universe
                    .resolve(call)
                    .is_ok_and(|it| it.access & (Access::PUBLIC | Access::STATIC) == Access::PUBLIC)
            };
            let finds_more = || {
                invoke == Invoke::Interface
                    || self.program.reached.targets(call) == Some(Targets::Many)
                    || universe.resolve(narrowed).ok().map(|it| it.reference)
                        != universe.resolve(call).ok().map(|it| it.reference)
            };
            if is_public(call) && is_public(narrowed) && finds_more() {
                body[value].op = Op::Invoke(Invoke::Virtual, effect, narrowed);
            }
        }
    }
}

fn is_plain(field: FieldRef) -> bool {
    field.declaration.is_some_and(|declared| !declared.access.contains(Access::VOLATILE))
}

fn is_require_non_null(call: MethodRef) -> bool {
    call.name.bytes() == b"requireNonNull" && call.owner.name() == b"java/util/Objects"
}

/// Removes an instruction whose result is not used, but for the check of its first operand.
fn leave_null_check(body: &mut Body, value: Value, is_needed: bool) {
    if is_needed {
        let data = &mut body[value];
        (data.op, data.kind, data.checks) = (Op::NullCheck, Kind::Void, Checks::NULL);
        data.operands.truncate(1);
    } else {
        body.remove(value);
    }
}
