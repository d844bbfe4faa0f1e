//! Selection for loads, stores and atomic operations.
//!
//! A barrier follows whatever acquires, and precedes whatever releases. One also follows a volatile store,
//! so that no later volatile load passes it. Only exclusive instructions move eight bytes at once on every
//! core, and only those for a word or less accept any address.

use cortado_abi::{DIRTY_CARD, REFERENCE_SHIFT};
use cortado_ir::Conversion::{ToByte, ToChar, ToShort};
use cortado_ir::low::{Index, Location, Low, Order, Scalar};
use cortado_ir::{Op, Value};
use cortado_model::Kind;
use cortado_regalloc::linear_scan::{Constraint, Role};

use super::Selector;
use super::addresses::{Reach, Target};
use super::words::{HIGH, LOW, Word, constant_pair, halves, own_words};
use crate::armv7::access::Access;
use crate::armv7::inst::{Atomic, Inst};
use crate::armv7::operand::{Address, Second, Shift};
use crate::machine::Known;
use crate::select::is_ordered;

fn access_of(scalar: Scalar) -> Access {
    match scalar {
        Scalar::Byte => Access::SignedByte,
        Scalar::Char => Access::Half,
        Scalar::Short => Access::SignedHalf,
        _ => Access::Word,
    }
}

fn is_pair(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::Long | Scalar::Double)
}

/// Whether a float or a double must pass through core registers.
fn needs_core_registers(location: Location) -> bool {
    location.index == Index::Bytes || is_ordered(location) && location.scalar == Scalar::Double
}

fn half_of(target: Target, half: usize) -> Target {
    match target {
        Address::Offset(base, offset) => Address::Offset(base, offset + 4 * half as i32),
        Address::Indexed(..) => target,
    }
}

impl Selector<'_> {
    pub(super) fn reach(&self, access: Value, location: Location) -> Reach {
        match location.scalar {
            scalar if is_pair(scalar) && is_ordered(location) => Reach::Nothing,
            scalar if is_pair(scalar) && location.index == Index::Bytes => Reach::Offset,
            Scalar::Long | Scalar::Double => Reach::Aligned,
            Scalar::Float if location.index != Index::Bytes => Reach::Aligned,
            _ if self.out.cards.is_marked_by(access) => Reach::Offset,
            _ => Reach::Word,
        }
    }

    /// A load that the current instruction may make itself.
    #[inline]
    pub(super) fn foldable_load(&self, value: Value) -> Option<Location> {
        let Op::Low(Low::Load(location)) = self.body[value].op else { return None };
        // Its one use may be known by several words, and another of those may have asked for it already.
        (self.out.may_fold(value) && !self.out.is_needed(value) && !is_ordered(location)).then_some(location)
    }

    pub(super) fn fence(&mut self, is_needed: bool) {
        if is_needed {
            self.out.push(Inst::Fence);
        }
    }

    /// Whether the block's instruction at `index` only publishes the header of a new object. Both the inline
    /// allocation and the runtime do that themselves.
    pub(super) fn is_fence_of_allocation(&self, index: usize) -> bool {
        let (body, instructions) = (self.body, &self.body[self.block].instructions);
        if body[instructions[index]].op != Op::Low(Low::Fence(Order::Release)) {
            return false;
        }
        let previous = match (index, self.layout.cfg.incoming(self.block)) {
            (1.., _) => Some(instructions[index - 1]),
            (0, [only]) if !only.of(body).is_catch() => body.guarded(only.from),
            _ => None,
        };
        previous.is_some_and(|previous| body[previous].op == Op::Low(Low::Allocate))
    }

    fn load_from(&mut self, results: &[Word], access: Access, target: Target, location: Location) {
        let place = self.read_target(target);
        self.push(Inst::Load(access, place, location), results, &[]);
    }

    pub(super) fn load_word(&mut self, result: Word, access: Access, load: Value, location: Location) {
        let target = self.target(load, location, self.reach(load, location));
        self.load_from(&[result], access, target, location);
    }

    fn exact_address(&mut self, access: Value, location: Location) -> Word {
        let (Address::Offset(base, _) | Address::Indexed(base, ..)) =
            self.target(access, location, Reach::Nothing);
        self.base_word(base)
    }

    pub(super) fn load(&mut self, value: Value, location: Location) {
        let (own, scalar) = (own_words(value), location.scalar);
        let is_indirect =
            scalar == Scalar::Reference || scalar.kind().is_float() && needs_core_registers(location);
        let words = if is_indirect { [self.temporary(), self.temporary()] } else { own };
        let count = if scalar == Scalar::Long || scalar == Scalar::Double && is_indirect { 2 } else { 1 };
        if count == 1 {
            self.load_word(words[LOW], access_of(scalar), value, location);
        } else if is_ordered(location) {
            let address = self.exact_address(value, location);
            self.push(Inst::LoadAtomicPair, &words, &[address]);
        } else {
            let target = self.target(value, location, self.reach(value, location));
            let needed = [LOW, HIGH].map(|half| is_indirect || self.needs(value, half));
            if needed == [true; 2] && location.index != Index::Bytes {
                return self.load_from(&words, Access::Word, target, location);
            }
            for half in [LOW, HIGH].into_iter().filter(|&half| needed[half]) {
                let target = match half_of(target, half) {
                    Address::Offset(_, ..-255) => half_of(self.target(value, location, Reach::Offset), half),
                    target => target,
                };
                self.load_from(&[words[half]], Access::Word, target, location);
            }
        }
        self.fence(is_ordered(location));
        match scalar {
            Scalar::Reference => self.copy(own[LOW], Second::scaled(words[LOW], REFERENCE_SHIFT as u8)),
            _ if is_indirect => self.push(Inst::FromBits, &own[..1], &words[..count]),
            _ => {}
        }
    }

    /// The value as memory holds it. A shifted reference is hidden from the collector, so it must be used
    /// before any safepoint.
    pub(super) fn as_stored(&mut self, value: Value, scalar: Scalar) -> Word {
        let word = self.word(value);
        if scalar != Scalar::Reference || matches!(word, Word::Constant(_)) {
            return word;
        }
        let shifted = self.temporary();
        if let Some(Known::Address(global)) = self.known(value) {
            self.define(shifted, Inst::ShiftedAddress(global));
        } else if let Some(location) = self.foldable_load(value).filter(|from| from.scalar == scalar) {
            self.load_word(shifted, Access::Word, value, location);
        } else {
            self.copy(shifted, Second::Shifted(word, Shift::Lsr, REFERENCE_SHIFT as u8));
        }
        shifted
    }

    fn push_marking(&mut self, inst: Inst) {
        self.read(Word::Constant(DIRTY_CARD.into()));
        let card = self.temporary();
        self.operand(card, Role::Temporary, Constraint::Register);
        self.out.push(inst);
    }

    /// Looks through a conversion that changes no bit that is stored.
    fn untruncated(&self, value: Value, size: u32) -> Value {
        match (self.body[value].op, size) {
            (Op::Convert(ToByte), 1) | (Op::Convert(ToChar | ToShort), 1 | 2)
                if self.out.has_one_use(value) =>
            {
                self.body.operands(value)[0]
            }
            _ => value,
        }
    }

    /// The words to store, and how many there are.
    fn stored_words(&mut self, stored: Value, location: Location) -> ([Word; 2], usize) {
        let count = 1 + usize::from(is_pair(location.scalar));
        match (location.scalar, self.known(stored)) {
            (_, Some(Known::Float(bits))) if bits == 0 || count == 1 => (constant_pair(bits as i64), count),
            (Scalar::Float | Scalar::Double, _) if needs_core_registers(location) => {
                let words = [self.temporary(), self.temporary()];
                self.push(Inst::ToBits, &words[..count], &[self.word(stored)]);
                (words, count)
            }
            (Scalar::Long, _) => (self.pair(stored), 2),
            (scalar, _) => {
                ([self.as_stored(self.untruncated(stored, access_of(scalar).size()), scalar); 2], 1)
            }
        }
    }

    fn store_to(&mut self, words: &[Word], target: Target, location: Location) {
        for &word in words {
            self.read(word);
        }
        let (access, to) = (access_of(location.scalar), self.read_target(target));
        self.out.push(Inst::Store { access, to, is_pair: words.len() == 2, location });
    }

    pub(super) fn store(&mut self, value: Value, location: Location) {
        let stored = self.body.operands(value)[location.operand_count()];
        let (words, count) = self.stored_words(stored, location);
        if count == 2 && is_ordered(location) {
            let (address, old) = (self.exact_address(value, location), [self.temporary(), self.temporary()]);
            self.fence(true);
            self.exclusive_loop(Atomic::Exchange, address, &words, &[], &old);
            return self.fence(location.order == Order::Volatile);
        }
        // A constant float is stored from a core register, which cannot reach as far back.
        let reach = match self.reach(value, location) {
            Reach::Aligned if count == 1 && matches!(words[LOW], Word::Constant(_)) => Reach::Offset,
            reach => reach,
        };
        let target = self.target(value, location, reach);
        self.fence(is_ordered(location));
        if self.out.cards.is_marked_by(value) {
            self.read(words[LOW]);
            let place = self.read_target(target);
            self.push_marking(Inst::StoreReference(place, location));
        } else if location.index == Index::Bytes {
            (0..count).for_each(|half| self.store_to(&[words[half]], half_of(target, half), location));
        } else {
            self.store_to(&words[..count], target, location);
        }
        self.fence(location.order == Order::Volatile);
    }

    fn exclusive_loop(&mut self, op: Atomic, address: Word, new: &[Word], expected: &[Word], old: &[Word]) {
        for &word in [address].iter().chain(new).chain(expected) {
            self.read(word);
        }
        for _ in new.iter().filter(|_| op == Atomic::FetchAdd) {
            let sum = self.temporary();
            self.operand(sum, Role::Temporary, Constraint::Register);
        }
        for &word in old {
            self.operand(word, Role::EarlyDef, Constraint::Register);
        }
        self.out.push(Inst::Atomic { op, is_pair: old.len() == 2 });
    }

    pub(super) fn atomic(&mut self, value: Value, low: Low, location: Location) {
        let (values, scalar) = (&self.body.operands(value)[location.operand_count()..], location.scalar);
        let (stored, count) = (values[values.len() - 1], halves(scalar.kind()).len());
        let mut words = |value| [self.as_stored(value, scalar), self.pair(value)[HIGH]];
        let (new, expected) = (words(stored), (values.len() == 2).then(|| words(values[0])));
        let address = self.exact_address(value, location);
        if self.out.cards.is_marked_by(value) {
            let place = self.read_target(Address::Offset(Some(address), 0));
            self.push_marking(Inst::MarkCard(place));
        }
        let op = match low {
            Low::CompareExchange(_) => Atomic::CompareExchange,
            Low::FetchAdd(_) => Atomic::FetchAdd,
            _ => Atomic::Exchange,
        };
        let is_own = scalar != Scalar::Reference && self.body[value].kind != Kind::Void;
        let old = if is_own { own_words(value) } else { [self.temporary(), self.temporary()] };
        self.fence(matches!(location.order, Order::Release | Order::Volatile));
        let expected = expected.as_ref().map_or(&[][..], |pair| &pair[..count]);
        self.exclusive_loop(op, address, &new[..count], expected, &old[..count]);
        self.fence(matches!(location.order, Order::Acquire | Order::Volatile));
        if !is_own && self.needs(value, LOW) {
            self.copy(self.word(value), Second::scaled(old[LOW], REFERENCE_SHIFT as u8));
        }
    }
}
