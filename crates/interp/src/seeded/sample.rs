//! Invents values. Each is a function of the seed and of a key that says what it is for, never of how many
//! were drawn before, so a body that skips or repeats a read sees the same world.

use std::hash::{BuildHasher, Hash};

use cortado_model::{Access, Answer, Classes, Kind, Shape, Type};
use hashbrown::HashMap;

use super::Subject;
use crate::{Datum, Heap, Literal, ObjectId, Source};

const INTEGER_EDGES: &[i64] = &[
    -1, 31, 32, 33, 63, 64, 127, 128, -128, -129, 255, 256, 0x7fff, 0x8000, -0x8000, 0xffff, 0x1_0000,
    0x100_0001,
];
const INT_EDGES: &[i64] = &[i32::MIN as i64, i32::MIN as i64 + 1, i32::MAX as i64];
const LONG_EDGES: &[i64] = &[
    i64::MIN,
    i64::MIN + 1,
    i64::MAX,
    1 << 31,
    -(1 << 31),
    1 << 32,
    (1 << 53) + 1,
    (1 << 60) + (1 << 36) + 1,
];
const REAL_EDGES: &[f64] = &[0.0, 0.0, f64::NAN, f64::NAN, f64::INFINITY, 0.1, 0.5, 2147483648.0, 1e19];
const FLOAT_EDGES: &[f64] = &[f32::MAX as f64, f32::from_bits(1) as f64, 16777216.0];
const DOUBLE_EDGES: &[f64] = &[f64::MAX, f64::from_bits(1), 9007199254740992.0];

/// A short stream of random numbers (SplitMix64).
pub(super) struct Dice(u64);

impl Dice {
    /// `key` must hash by content: an interned handle hashes by address, which varies between processes.
    fn new(seed: u64, key: impl Hash) -> Self {
        Self(foldhash::quality::FixedState::default().hash_one((seed, key)))
    }

    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub(super) fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    pub(super) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }
}

pub(super) struct Sampler<'a> {
    subject: &'a Subject<'a>,
    seed: u64,
    /// Indices are mostly in bounds, so that the run gets far.
    has_small_numbers: bool,
    has_nulls: bool,
    /// How many objects of one class there are. With few, references alias.
    population: usize,
    /// A class that does not load. It and its subclasses have no instances.
    absent: Option<Type>,
    /// A supertype of every object for which the classes leave that possible.
    hidden_supertype: Type,
    objects: HashMap<(Type, usize), ObjectId>,
    /// What each object in `objects` is called. Unlike its id, that does not depend on the order of reads.
    names: HashMap<ObjectId, String>,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(subject: &'a Subject<'a>, seed: u64) -> Self {
        let mut dice = Dice::new(seed, "sampler");
        Self {
            subject,
            seed,
            has_small_numbers: dice.one_in(3),
            has_nulls: dice.one_in(2),
            population: 1 + dice.below(3),
            absent: (!subject.optional.is_empty() && dice.one_in(8)).then(|| dice.pick(&subject.optional)),
            hidden_supertype: dice.pick(&subject.types),
            objects: HashMap::new(),
            names: HashMap::new(),
        }
    }

    pub(super) fn dice(&self, key: impl Hash) -> Dice {
        Dice::new(self.seed, key)
    }

    /// `None` unless it invented the object.
    pub(super) fn name(&self, object: ObjectId) -> Option<&str> {
        self.names.get(&object).map(String::as_str)
    }

    pub(super) fn is_absent(&self, ty: Type) -> bool {
        self.absent.is_some_and(|absent| self.subject.extends(ty.base(), absent))
    }

    pub(super) fn is_instance(&self, heap: &Heap, object: ObjectId, ty: Type) -> bool {
        let (subject, own, hidden) = (self.subject, heap[object].ty, self.hidden_supertype);
        let answer = subject.classes.is_subtype(own, ty);
        if answer == Answer::Yes || ty == Type::throwable() && subject.exceptions.contains(&own) {
            return true;
        }
        let has = |ty, flag| subject.class(ty).is_some_and(|class| class.access.contains(flag));
        let is_extensible = |ty: Type| ty.shape == Shape::Class && !has(ty, Access::FINAL);
        if own.shape != Shape::Class || !is_extensible(hidden) || !subject.extends(hidden, ty) {
            return false;
        }
        // An invented object may be of a subclass that nobody mentions, with an interface of its own.
        heap[object].source == Source::World && is_extensible(own) && has(hidden, Access::INTERFACE)
            || subject.classes.is_subtype(own, hidden) == Answer::Unknown && !subject.extends(hidden, own)
    }

    /// `None` for void.
    pub(super) fn datum(&mut self, heap: &mut Heap, ty: Type, mut dice: Dice) -> Option<Datum> {
        let dice = &mut dice;
        Some(match ty.kind {
            Kind::Int => Datum::Int(self.integer(dice, INT_EDGES) as i32).narrowed(ty),
            Kind::Long => Datum::Long(self.integer(dice, LONG_EDGES)),
            Kind::Float => Datum::Float(self.real(dice, FLOAT_EDGES) as f32),
            Kind::Double => Datum::Double(self.real(dice, DOUBLE_EDGES)),
            Kind::Reference if self.has_nulls && dice.one_in(4) || self.is_absent(ty) => Datum::Null,
            Kind::Reference => Datum::Object(self.instance(heap, ty, dice)),
            Kind::Void => return None,
        })
    }

    fn integer(&self, dice: &mut Dice, limits: &[i64]) -> i64 {
        match dice.below(10) {
            _ if self.has_small_numbers => dice.below(4) as i64,
            0..2 => dice.below(8) as i64 - 2,
            2..4 => dice.pick(&self.subject.integers),
            4 => dice.pick(&self.subject.integers).wrapping_add(dice.pick(&[-1, 1])),
            5 => -1,
            6 => dice.pick(INTEGER_EDGES),
            7..9 => dice.pick(limits),
            _ => dice.bits() as i64,
        }
    }

    fn real(&self, dice: &mut Dice, limits: &[f64]) -> f64 {
        let sign = dice.pick(&[1.0, -1.0]);
        match dice.below(8) {
            0 => dice.below(4) as f64 * sign,
            1 => dice.pick(&self.subject.reals),
            2..6 => dice.pick(REAL_EDGES) * sign,
            6 => dice.pick(limits) * sign,
            _ => dice.bits() as f64 / dice.bits() as f64 * sign,
        }
    }

    /// An object of this type or a subtype.
    pub(super) fn instance(&mut self, heap: &mut Heap, ty: Type, dice: &mut Dice) -> ObjectId {
        let ty = self.subtype(ty, dice);
        if ty == Type::string() && dice.one_in(2) {
            return heap.literal(Literal::String(dice.pick(&self.subject.strings)));
        }
        if ty == Type::class() && dice.one_in(2) {
            return heap.literal(Literal::Class(self.subtype(Type::object(), dice)));
        }
        let number = dice.below(self.population);
        *self.objects.entry((ty, number)).or_insert_with(|| {
            let mut dice = Dice::new(self.seed, (ty.name(), number));
            let length = if self.has_small_numbers { 3 + dice.below(6) } else { dice.below(5) };
            let (length, name) = match ty.shape {
                Shape::Array(_) => (length as i32, format!("{ty}#{number}(length {length})")),
                _ => (0, format!("{ty}#{number}")),
            };
            let object = heap.allocate(ty, length, Source::World);
            self.names.insert(object, name);
            object
        })
    }

    pub(super) fn exception(&mut self, heap: &mut Heap, dice: &mut Dice) -> ObjectId {
        let ty = Some(dice.pick(&self.subject.exceptions)).filter(|&ty| !self.is_absent(ty));
        self.instance(heap, ty.unwrap_or(Type::throwable()), dice)
    }

    fn subtype(&self, ty: Type, dice: &mut Dice) -> Type {
        if ty.kind != Kind::Reference || dice.one_in(4) {
            return ty;
        }
        if let Some(element) = ty.element() {
            return self.subtype(element, dice).array_of().unwrap_or(ty);
        }
        let fits = |&sub: &Type| self.subject.extends(sub, ty) && !self.is_absent(sub);
        let subtypes: Vec<Type> = self.subject.types.iter().copied().filter(fits).collect();
        if subtypes.is_empty() { ty } else { dice.pick(&subtypes) }
    }
}
