//! What is known about values at the place that the walk has reached.
//!
//! Values that are equal whenever both exist share a leader, the earliest of them, whether or not one was
//! replaced. A cast's leader is its operand's. Facts attach to leaders and last for the scope that learned
//! them, so a survivor never keeps what held only at the instruction that it replaced.

use cortado_ir::low::{CLASS_OF_OBJECT, Low};
use cortado_ir::{Binary, Block, Body, Constant, Op, StaticType, Value};
use cortado_model::{Answer, Classes, Kind, Shape, Type};
use cranelift_entity::EntityRef;

use super::bounds;
use super::relation::Relation;
use super::table::ScopedTable;
use crate::range::{Outcomes, Range};
use crate::{Program, fold};

/// How many nested conditions one assumption or question is followed through.
pub(super) const CONDITION_DEPTH_LIMIT: u32 = 4;
/// How many of the types proved for a value are consulted, latest first.
const TYPE_LIMIT: usize = 4;
/// How many of a value's upper bounds are consulted, latest first.
const BOUND_LIMIT: usize = 4;
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Known {
    range: Range,
    /// The head of a list: in [`Facts::types`] for a reference, and in [`Facts::bounds`] for an int.
    list: u32,
}

const NOTHING: Known = Known { range: Range::ANY, list: END };

#[derive(Default)]
pub(super) struct Facts {
    /// Indexed by value, like `known`. Both grow when first written to.
    leaders: Vec<Value>,
    known: Vec<Known>,
    undo: Vec<(u32, Value, Known)>,
    /// Lists of types that a value is an instance of, unless it is null.
    /// With each, whether it is the very class.
    types: Vec<((Type, bool), u32)>,
    /// Lists of ints that a value is at most, and whether it is less. Kept only for native code.
    bounds: Vec<(Value, bool, u32)>,
    chains_bounds: bool,
    /// How two values can compare, where their ranges do not say it all.
    orders: ScopedTable<(Value, Value), Outcomes>,
    depth: u32,
    /// Whether a branch has pinned any int to one value.
    pub has_pinned_int: bool,
}

impl Facts {
    pub fn reset(&mut self, collide_hashes: bool, chains_bounds: bool) {
        self.chains_bounds = chains_bounds;
        self.bounds.clear();
        self.leaders.clear();
        self.known.clear();
        self.undo.clear();
        self.types.clear();
        self.orders.reset(collide_hashes);
        (self.depth, self.has_pinned_int) = (0, false);
    }

    /// As [`ScopedTable::open`].
    pub fn open(&mut self, depth: u32) {
        self.depth = depth;
        self.orders.open(depth);
        while let Some((_, value, known)) = self.undo.pop_if(|(made, ..)| *made >= depth) {
            self.known[value.index()] = known;
        }
    }

    #[inline]
    pub fn leader(&self, body: &Body, value: Value) -> Value {
        let value = body.resolve(value);
        match self.leaders.get(value.index()) {
            Some(&leader) if leader != Value::NONE => body.resolve(leader),
            _ => value,
        }
    }

    /// Records that `value` always equals `earlier`, which dominates it.
    pub fn set_equal(&mut self, body: &Body, value: Value, earlier: Value) {
        if value.index() >= self.leaders.len() {
            self.leaders.resize(body.value_count(), Value::NONE);
        }
        self.leaders[value.index()] = self.leader(body, earlier);
    }

    #[inline]
    fn known(&self, leader: Value) -> Known {
        self.known.get(leader.index()).copied().unwrap_or(NOTHING)
    }

    fn update(&mut self, body: &Body, leader: Value, known: Known) {
        if leader.index() >= self.known.len() {
            self.known.resize(body.value_count(), NOTHING);
        }
        self.undo.push((self.depth, leader, std::mem::replace(&mut self.known[leader.index()], known)));
    }

    /// Of an int or a reference.
    #[inline]
    pub fn range(&self, body: &Body, value: Value) -> Range {
        self.leader_range(body, self.leader(body, value))
    }

    #[inline]
    fn leader_range(&self, body: &Body, leader: Value) -> Range {
        Range::of(body, leader).meet(self.known(leader).range)
    }

    pub fn is_non_null(&self, body: &Body, value: Value) -> bool {
        self.range(body, value) == Range::NON_NULL
    }

    pub fn is_null(&self, body: &Body, value: Value) -> bool {
        self.range(body, value) == Range::NULL
    }

    #[inline]
    pub fn narrow(&mut self, body: &Body, value: Value, range: Range) {
        if range != Range::ANY {
            let leader = self.leader(body, value);
            let old = self.leader_range(body, leader);
            self.set_range(body, leader, old, old.meet(range));
        }
    }

    #[inline]
    fn set_range(&mut self, body: &Body, leader: Value, old: Range, range: Range) {
        if range != old {
            self.update(body, leader, Known { range, ..self.known(leader) });
        }
    }

    #[inline]
    pub fn constant(&self, body: &Body, value: Value) -> Option<Constant> {
        match body[value].kind {
            Kind::Int => self.range(body, value).constant().map(Constant::Int),
            _ => body.constant(self.leader(body, value)),
        }
    }

    /// Whether the relation holds here, if that is known.
    pub fn decide(&self, body: &Body, relation: Relation) -> Option<bool> {
        let forms = std::iter::successors(Some(relation), |outer| outer.inner(body, self));
        forms.take(CONDITION_DEPTH_LIMIT as usize).find_map(|form| {
            let possible = self.possible(body, form);
            possible.decide(form.outcomes).or_else(|| {
                let may_chain = self.chains_bounds && body[form.left].kind == Kind::Int;
                may_chain.then(|| bounds::decide(body, self, form))?
            })
        })
    }

    fn possible(&self, body: &Body, Relation { left, right, .. }: Relation) -> Outcomes {
        let kind = body[left].kind;
        let mut possible = Outcomes::possible_for(kind);
        if matches!(kind, Kind::Int | Kind::Reference) {
            possible = self.leader_range(body, left).compare(self.leader_range(body, right), kind);
        } else if let (Some(left), Some(right)) = (body.constant(left), body.constant(right)) {
            return fold::order(left, right).map_or(Outcomes::UNORDERED, Outcomes::only);
        }
        if left == right {
            return possible - Outcomes::UNEQUAL;
        }
        if self.chains_bounds && kind == Kind::Reference && are_distinct(body, left, right) {
            return possible - Outcomes::EQUAL;
        }
        self.orders.get(&(left, right)).map_or(possible, |known| possible & known)
    }

    /// Learns that the relation holds for the rest of this scope.
    pub fn assume(&mut self, body: &Body, relation: Relation) {
        self.assume_nested(body, relation, CONDITION_DEPTH_LIMIT);
    }

    fn assume_nested(&mut self, body: &Body, relation: Relation, depth: u32) {
        let Relation { left, right, outcomes } = relation;
        let kind = body[left].kind;
        let mut by_range = Outcomes::possible_for(kind);
        if matches!(kind, Kind::Int | Kind::Reference) {
            let (old_a, old_b) = (self.leader_range(body, left), self.leader_range(body, right));
            let (a, b) = (old_a.given(outcomes, old_b, kind), old_b.given(outcomes.swapped(), old_a, kind));
            self.set_range(body, left, old_a, a);
            self.set_range(body, right, old_b, b);
            self.has_pinned_int |= kind == Kind::Int && a.constant().is_some();
            by_range = a.compare(b, kind);
        }
        if !outcomes.contains(by_range) {
            let known = self.orders.get(&(left, right)).unwrap_or(Outcomes::all());
            self.orders.insert((left, right), known & outcomes);
            if self.chains_bounds && kind == Kind::Int {
                let outcomes = known & outcomes;
                let is_strict = !outcomes.contains(Outcomes::EQUAL);
                if !outcomes.contains(Outcomes::GREATER) {
                    self.add_bound(body, left, right, is_strict);
                }
                if !outcomes.contains(Outcomes::LESS) {
                    self.add_bound(body, right, left, is_strict);
                }
            }
        }
        if kind == Kind::Reference && outcomes == Outcomes::EQUAL {
            self.assume_identical(body, left, right);
            self.assume_identical(body, right, left);
        }
        let Some(depth) = depth.checked_sub(1).filter(|_| kind == Kind::Int) else { return };
        if let Some(inner) = relation.inner(body, self) {
            return self.assume_nested(body, inner, depth);
        }
        let is_zero = body.constant(right) == Some(Constant::Int(0));
        let both = match body[left].op {
            Op::InstanceOf(ty) if self.range(body, left) == Range::exactly(1) => {
                self.narrow(body, body.operands(left)[0], Range::NON_NULL);
                return self.add_type(body, body.operands(left)[0], ty);
            }
            Op::Binary(Binary::And) if is_zero && !outcomes.contains(Outcomes::EQUAL) => Outcomes::UNEQUAL,
            Op::Binary(Binary::Or) if is_zero && outcomes == Outcomes::EQUAL => Outcomes::EQUAL,
            _ => return,
        };
        for &side in body.operands(left) {
            self.assume_nested(body, Relation::new(body, self, both, side, right), depth);
        }
    }

    /// `object.getClass() == T.class` tells the class of the object.
    fn assume_identical(&mut self, body: &Body, loaded: Value, constant: Value) {
        if let (Op::Low(Low::Load(CLASS_OF_OBJECT)), Op::ClassConstant(ty)) =
            (body[loaded].op, body[constant].op)
        {
            self.push_type(body, body.operands(loaded)[0], (ty, true));
        }
    }

    /// Learns that `value` is null or an instance of `ty`.
    pub fn add_type(&mut self, body: &Body, value: Value, ty: Type) {
        self.push_type(body, value, (ty, false));
    }

    fn push_type(&mut self, body: &Body, value: Value, entry: (Type, bool)) {
        let leader = self.leader(body, value);
        let known = self.known(leader);
        self.types.push((entry, known.list));
        self.update(body, leader, Known { list: self.types.len() as u32 - 1, ..known });
    }

    fn proved_types(&self, leader: Value) -> impl Iterator<Item = (Type, bool)> {
        let at = |index: u32| self.types.get(index as usize).copied();
        let list = std::iter::successors(at(self.known(leader).list), move |&(_, next)| at(next));
        list.take(TYPE_LIMIT).map(|(entry, _)| entry)
    }

    /// The class of a reference, unless it is null.
    pub fn exact_type(&self, body: &Body, value: Value) -> Option<Type> {
        let leader = self.leader(body, value);
        match body[leader].op {
            Op::New(ty) | Op::NewArray(ty) => Some(ty),
            _ => self.proved_types(leader).find_map(|(ty, is_exact)| is_exact.then_some(ty)),
        }
    }

    /// Learns that one int is at most another, or less than it.
    pub fn add_bound(&mut self, body: &Body, value: Value, bound: Value, is_strict: bool) {
        let leader = self.leader(body, value);
        let known = self.known(leader);
        self.bounds.push((bound, is_strict, known.list));
        self.update(body, leader, Known { list: self.bounds.len() as u32 - 1, ..known });
    }

    /// What [`Facts::add_bound`] has learned of an int.
    pub fn upper_bounds(&self, leader: Value) -> impl Iterator<Item = (Value, bool)> {
        let at = |index: u32| self.bounds.get(index as usize).copied();
        let list = std::iter::successors(at(self.known(leader).list), move |&(.., next)| at(next));
        list.take(BOUND_LIMIT).map(|(bound, is_strict, _)| (bound, is_strict))
    }

    /// Types that a reference is sure to be an instance of, unless it is null.
    #[inline]
    pub fn types_of(&self, body: &Body, classes: &dyn Program, value: Value) -> impl Iterator<Item = Type> {
        let verified = std::iter::once_with(move || verified_type(body, classes, value)).flatten();
        self.proved_types(self.leader(body, value)).map(|(ty, _)| ty).chain(verified)
    }

    /// Whether `value`, unless it is null, is an instance of `target`.
    pub fn is_instance(&self, body: &Body, classes: &dyn Program, value: Value, target: Type) -> Answer {
        if let Some(exact) = self.exact_type(body, value) {
            return classes.is_subtype(exact, target);
        }
        for ty in self.types_of(body, classes, value) {
            match classes.is_subtype(ty, target) {
                Answer::Yes => return Answer::Yes,
                // A class has one chain of superclasses, so no object belongs to two unrelated ones.
                Answer::No
                    if are_classes(classes, [ty, target]) && classes.is_subtype(target, ty) == Answer::No =>
                {
                    return Answer::No;
                }
                Answer::No | Answer::Unknown => {}
            }
        }
        if target == Type::object() { Answer::Yes } else { Answer::Unknown }
    }
}

/// Whether two leaders are different objects, by how they were made.
fn are_distinct(body: &Body, a: Value, b: Value) -> bool {
    let is_new = |value: Value| matches!(body[value].op, Op::New(_) | Op::NewArray(_));
    let is_older = |value: Value| body[value].block == Block::ENTRY && matches!(body[value].op, Op::Param(_));
    match (body[a].op, body[b].op) {
        (Op::ClassConstant(a), Op::ClassConstant(b)) => a != b,
        _ => is_new(a) && (is_new(b) || is_older(b)) || is_new(b) && is_older(a),
    }
}

pub(super) fn is_class(classes: &dyn Classes, ty: Type) -> bool {
    classes.class(ty).is_some_and(|class| !class.is_interface())
}

fn are_classes(classes: &dyn Classes, types: [Type; 2]) -> bool {
    types.iter().all(|&ty| is_class(classes, ty)) && types.iter().all(|&ty| classes.is_loadable(ty))
}

/// The static type of `value`, if it is one that the verifier enforces. `Object` says nothing.
fn verified_type(body: &Body, classes: &dyn Program, value: Value) -> Option<Type> {
    let StaticType::Of(ty) = body.static_type(value) else { return None };
    let is_trusted = |base: Type| {
        base.shape != Shape::Class || is_class(classes, base) || classes.is_trusted_interface(base)
    };
    (ty != Type::object() && is_trusted(ty.base())).then_some(ty)
}
