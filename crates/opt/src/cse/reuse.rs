//! Finds an earlier value for an expression, a load or a call, and uses it if that pays.
//!
//! Where it does not pay, the earlier value becomes the later one's twin, and a third occurrence or a branch
//! may still tip the balance. An expression equals its twin and shares its facts. A load does not: until it is
//! replaced, it may see another thread's write.

use cortado_ir::low::Low;
use cortado_ir::{Block, CallEffect, Checks, Constant, Element, Op, StaticType, Value};
use cortado_model::{Kind, Primitive, Type};
use cranelift_entity::EntityRef;

use super::Walk;
use super::key::{KEY_OPERANDS, Key};
use crate::context::{has_edges, may_place};
use crate::range::Range;
use crate::rewrites::Rewrite;
use crate::{Pipeline, fold, linkage};

/// How many earlier occurrences of a value are considered.
const TWIN_LIMIT: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Available {
    pub value: Value,
    /// Whether a store left it, and may have narrowed it.
    is_stored: bool,
    /// The generation and the block in which it became available.
    since: (u32, Block),
}

impl Walk<'_, '_> {
    /// Makes the result of an instruction, or the value that it stored, available below.
    pub fn remember(&mut self, instruction: Value, key: Key) {
        let is_stored = self.body[instruction].kind == Kind::Void;
        let value = if is_stored {
            *self.body.operands(instruction).last().expect("a stored value")
        } else {
            instruction
        };
        let since = (self.state.generations.now, self.block);
        self.state.available.insert(key, Available { value, is_stored, since });
    }

    /// Whether memory is still as it was when `earlier` became available under `key`.
    pub fn is_current(&mut self, key: Key, earlier: Available) -> bool {
        let class = match key {
            Key::Location(class, _) => Some(class),
            Key::Operation(Op::Invoke(_, CallEffect::ReadOnly, _), _) => None,
            _ => return true,
        };
        let generations = &mut self.state.generations;
        let is_current = generations.is_unchanged(self.body, self.cx.graph, class, earlier.since, self.block);
        if is_current && earlier.since.1 != self.block {
            // The next question need look back no further than here.
            self.state.available.insert(key, Available { since: (generations.now, self.block), ..earlier });
        }
        is_current
    }

    fn still_holds(&mut self, value: Value, key: Key, earlier: Available) -> bool {
        let is_invariant = |load| linkage::is_invariant(self.cx.program, self.body, load);
        // The earlier load may be that of an inlined constructor, from before the field was set.
        !earlier.is_stored
            && is_invariant(value)
            && (!self.cx.pipeline.is_native() || is_invariant(self.body.resolve(earlier.value)))
            || earlier.is_stored
                && self.cx.pipeline == Pipeline::Dex
                && matches!(self.body[value].op, Op::GetField(field) if linkage::is_capture(field))
            || self.is_current(key, earlier)
    }

    pub fn reuse(&mut self, value: Value, key: Key) {
        let Some(earlier) = self.state.available.get(&key) else { return self.reuse_with_object(value, key) };
        let source = self.body.resolve(earlier.value);
        if !self.have_equal_rest(value, source, key) {
            return;
        }
        self.clear_checks(value, implied_checks(key));
        if !self.body[value].checks.is_empty() || !self.still_holds(value, key, earlier) {
            return;
        }
        let kind = rewrite_for(key);
        if earlier.is_stored && self.body[value].kind == Kind::Int && !self.is_stored_intact(value, source) {
            return self.narrow_stored(value, source);
        }
        if !matches!(key, Key::Location(..) | Key::Operation(Op::Invoke(_, CallEffect::ReadOnly, _), _)) {
            self.state.facts.set_equal(self.body, value, source);
        }
        // An address is an immediate to a machine, and cheaper to repeat than to keep in a register.
        let is_address = self.cx.pipeline == Pipeline::Lowered
            && matches!(
                self.body[value].op,
                Op::ClassConstant(_) | Op::Low(Low::StaticAddress(_) | Low::ImageRoot)
            );
        if !is_address {
            self.offer(kind, value, source);
        }
    }

    /// Compares the arguments of two calls that their key had no room for.
    fn have_equal_rest(&self, value: Value, source: Value, key: Key) -> bool {
        let (body, facts) = (&*self.body, &self.state.facts);
        let rest =
            |call| body.operands(call).iter().skip(KEY_OPERANDS).map(|&operand| facts.leader(body, operand));
        !matches!(key, Key::Operation(Op::Invoke(..), _))
            || body.operands(value).len() <= KEY_OPERANDS
            || body[source].op == body[value].op && rest(value).eq(rest(source))
    }

    /// `this.a.b` can be worth reusing where `this.a` alone was not. Both are then replaced.
    fn reuse_with_object(&mut self, value: Value, key: Key) {
        let Some(&object) = self.body.operands(value).first() else { return };
        let Some(twin) = self.twins(object).next() else { return };
        let Some(key) = key.with_object(self.state.facts.leader(self.body, twin)) else { return };
        let Some(earlier) = self.state.available.get(&key).filter(|earlier| !earlier.is_stored) else {
            return;
        };
        let source = self.body.resolve(earlier.value);
        let costs = &mut self.state.costs;
        let saving = costs.saving(self.body, value) + costs.saving(self.body, object);
        if implied_checks(key).contains(self.body[value].checks)
            && costs.bypass_pays(self.body, object)
            && self.reuse_pays(source, saving)
            && self.may_replace(value, source)
            && self.still_holds(value, key, earlier)
            && self.replace(Rewrite::ReuseLoad, object, twin)
        {
            self.replace(rewrite_for(key), value, source);
        }
    }

    /// Replaces `value`, which has no pending check, by `source` or one of its twins, if that pays.
    pub fn offer(&mut self, kind: Rewrite, value: Value, source: Value) {
        if !self.may_replace(value, source) {
            return;
        }
        let mut chain = [value; TWIN_LIMIT + 2];
        let mut length = 1;
        for earlier in std::iter::once(source).chain(self.twins(source)) {
            (chain[length], length) = (earlier, length + 1);
        }
        let mut saving = 0;
        for index in 1..length {
            saving += self.state.costs.saving(self.body, chain[index - 1]);
            let pays = match self.body.constant(chain[index]) {
                Some(constant) => self.state.costs.constant_pays(self.body, value, constant),
                None => self.reuse_pays(chain[index], saving),
            };
            if pays {
                for &later in &chain[..index] {
                    self.replace(kind, later, chain[index]);
                }
                return;
            }
        }
        self.state.twins.resize(self.body.value_count(), Value::NONE);
        self.state.twins[value.index()] = source;
    }

    /// The earlier values that may replace `value`, latest first.
    pub fn twins(&self, value: Value) -> impl Iterator<Item = Value> {
        let twin = |value: &Value| {
            let twin = self.state.twins.get(value.index()).filter(|&&twin| twin != Value::NONE)?;
            Some(self.body.resolve(*twin))
        };
        std::iter::successors(twin(&value), twin).take(TWIN_LIMIT)
    }

    fn reuse_pays(&mut self, earlier: Value, saving: i32) -> bool {
        let merges = |block: Block| self.state.arrivals.get(block.index()).map(|arrival| arrival.merges);
        let home = self.body[earlier].block;
        let crosses_merge = has_edges(self.body) && merges(home) != merges(self.block);
        self.state.costs.reuse_pays(self.body, earlier, saving, crosses_merge)
    }

    pub fn may_replace(&self, old: Value, new: Value) -> bool {
        let body = &*self.body;
        if body[old].kind != Kind::Reference || self.cx.pipeline.is_native() {
            return may_place(body, new);
        }
        // VMs refuse to compile a method that locks what they can see is one value twice.
        let may_lock_twice = body.has_monitors
            && (matches!(body[old].op, Op::ClassConstant(_) | Op::DynamicConstant(_) | Op::Invoke(..))
                || linkage::is_invariant(self.cx.program, body, old));
        let is_under_construction = body.method.is_constructor() && body.receiver() == Some(new);
        let is_identical = || body[old].op == body[new].op && body.operands(old) == body.operands(new);
        !may_lock_twice
            && !is_under_construction
            && may_place(body, new)
            && (is_identical() || body.may_stand_for(new, old, self.cx.program))
    }

    /// The type that a store narrowed to, for a load of an int. `None` if an array may hold bytes or booleans.
    fn loaded_type(&self, load: Value) -> Option<Type> {
        match self.body[load].op {
            Op::GetField(field) | Op::GetStatic(field) => Some(field.ty),
            Op::ArrayLoad(Element::Char) => Some(Type::primitive(Primitive::Char)),
            Op::ArrayLoad(Element::Short) => Some(Type::primitive(Primitive::Short)),
            Op::ArrayLoad(Element::Int) => Some(Type::primitive(Primitive::Int)),
            _ => match self.body.static_type(self.body.operands(load)[0]) {
                StaticType::Of(array) => array.element(),
                StaticType::Null | StaticType::Unknown => None,
            },
        }
    }

    fn is_stored_intact(&self, load: Value, stored: Value) -> bool {
        let kept = self.loaded_type(load).map_or(Range::BOOLEAN, Range::of_type);
        self.state.facts.range(self.body, stored).is_within(kept)
    }

    /// Computes what the load would read from the int that was stored (JVMS 6.5, `bastore` and `putfield`).
    fn narrow_stored(&mut self, load: Value, stored: Value) {
        let Some((op, _)) = self.loaded_type(load).and_then(fold::narrowing) else { return };
        if let Some(narrowed) =
            self.body.constant(stored).and_then(|it| fold::evaluate(op, it, Some(Constant::Int(1))))
        {
            let narrowed = self.body.intern(narrowed);
            return self.offer(Rewrite::NarrowStored, load, narrowed);
        }
        let saving = self.state.costs.narrowing_saving(self.body, load, op);
        if self.reuse_pays(stored, saving) {
            let operands = [stored, self.body.intern(Constant::Int(1))];
            let count = if matches!(op, Op::Binary(_)) { 2 } else { 1 };
            self.rewrite(Rewrite::NarrowStored, load, op, &operands[..count]);
        }
    }
}

/// The checks that pass because an instruction with this key has completed. Another reference may lead to
/// the same field and still not link.
pub(super) fn implied_checks(key: Key) -> Checks {
    match key {
        Key::Operation(..) => Checks::all(),
        Key::Location(..) => Checks::NULL | Checks::BOUNDS,
        Key::Offset(..) | Key::Test(_) | Key::Select(..) | Key::Min(..) | Key::Max(..) => Checks::empty(),
    }
}

fn rewrite_for(key: Key) -> Rewrite {
    match key {
        Key::Location(..) => Rewrite::ReuseLoad,
        Key::Operation(Op::Invoke(..), _) => Rewrite::ReuseCall,
        _ => Rewrite::ReuseExpression,
    }
}
