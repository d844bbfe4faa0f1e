//! Selection for loads, stores, atomic operations and fences.
//!
//! An `ldar` never passes an earlier `stlr`, so those two alone make volatile accesses sequentially consistent.

use cortado_abi::{CARD_TABLE, DIRTY_CARD, REFERENCE_SHIFT};
use cortado_ir::low::{Location, Low, Order, Scalar};
use cortado_ir::{Op, Value};
use cortado_model::Kind;
use cortado_regalloc::linear_scan::{Constraint, Role};

use super::Selector;
use crate::aarch64::convention::WORD_SIZE;
use crate::aarch64::encode::{Access, Barrier, Convert};
use crate::aarch64::inst::{Card, Input, Inst, Update};
use crate::aarch64::operand::{Address, Shift, Size};
use crate::machine::Known;
use crate::select::is_ordered;

#[inline]
pub fn size_in_memory(scalar: Scalar) -> Size {
    Size::of_bytes(scalar.size(WORD_SIZE.into()))
}

fn unshift(reference: Input) -> Inst {
    Inst::Shift(Shift::Lsl, Size::Double, reference, REFERENCE_SHIFT as u8)
}

impl Selector<'_> {
    fn place(&mut self, access: Value, location: Location) -> Address<Input> {
        match is_ordered(location) {
            true => Address::Offset(self.flat_address(access, location), 0),
            false => self.address(access, location),
        }
    }

    /// It gives what memory holds, extended with zeros.
    pub(super) fn load_bits(&mut self, value: Value, location: Location) -> Inst {
        Inst::Load(Access::Load, location, self.place(value, location))
    }

    pub(super) fn load(&mut self, value: Value, location: Location) -> Inst {
        let (size, is_signed) =
            (size_in_memory(location.scalar), matches!(location.scalar, Scalar::Byte | Scalar::Short));
        if is_signed && !is_ordered(location) {
            return Inst::Load(Access::LoadSigned, location, self.address(value, location));
        }
        let load = self.load_bits(value, location);
        // An acquire has no form for floats, and none that extends a sign.
        match location.scalar {
            Scalar::Reference => unshift(self.compute(Kind::Long, load)),
            Scalar::Float | Scalar::Double if is_ordered(location) => {
                Inst::Convert(Convert::Fmov, size, size, self.compute(Kind::Long, load))
            }
            _ if is_signed => {
                let from = self.compute(Kind::Int, load);
                Inst::Extract { is_signed, size: Size::Word, from, start: 0, count: size.bits() }
            }
            _ => load,
        }
    }

    /// The value as memory holds it. A shifted reference must be used before any safepoint.
    fn as_stored(&mut self, value: Value, location: Location) -> Input {
        let size = size_in_memory(location.scalar);
        let inst = match (self.known(value), location.scalar) {
            (Some(Known::Integer(0) | Known::Float(0)), _) => return Input::Zero,
            (Some(Known::Float(bits)), _) => return self.constant(bits as i64, Kind::Long),
            (Some(Known::Address(global)), Scalar::Reference) => Inst::ShiftedAddress(global),
            (_, Scalar::Reference) => match self.foldable_load(value) {
                Some(source) if source.scalar == Scalar::Reference => self.load_bits(value, source),
                _ => Inst::Shift(Shift::Lsr, Size::Double, self.register(value), REFERENCE_SHIFT as u8),
            },
            (_, scalar) if scalar.kind().is_float() && is_ordered(location) => {
                Inst::Convert(Convert::Fmov, size, size, self.register(value))
            }
            (_, scalar) => return self.register(self.untruncated(value, scalar)),
        };
        self.compute(Kind::Long, inst)
    }

    fn card(&mut self, value: Value) -> Card {
        self.out.cards.is_marked_by(value).then(|| {
            [self.constant(CARD_TABLE.into(), Kind::Long), self.constant(DIRTY_CARD.into(), Kind::Int)]
        })
    }

    pub(super) fn store(&mut self, value: Value, location: Location) {
        let stored = self.body.operands(value)[location.operand_count()];
        let (from, to) = (self.as_stored(stored, location), self.place(value, location));
        let card = self.card(value);
        self.perform(Inst::Store(location, to, from, card));
    }

    /// Gives what is left to do for the result.
    pub(super) fn atomic(&mut self, value: Value, low: Low, location: Location) -> Option<Inst> {
        let values = &self.body.operands(value)[location.operand_count()..];
        let update = match low {
            Low::CompareExchange(_) => Update::ExchangeIf(self.as_stored(values[0], location)),
            Low::FetchAdd(_) => Update::Add,
            _ => Update::Exchange,
        };
        let (stored, size) = (values[values.len() - 1], size_in_memory(location.scalar));
        let (operand, base) = (self.as_stored(stored, location), self.flat_address(value, location));
        let inst = Inst::Atomic { update, size, base, operand, card: self.card(value) };
        let (is_needed, is_shifted) = (self.out.is_needed(value), location.scalar == Scalar::Reference);
        let old = if is_needed && !is_shifted {
            self.out.var(self.body, value)
        } else {
            self.out.temporary(Kind::Long)
        };
        self.add_inputs(&inst);
        self.out.operand(old, Role::EarlyDef, Constraint::Register);
        self.out.push(inst);
        (is_needed && is_shifted).then(|| unshift(Input::Var(old)))
    }

    pub(super) fn fence(&mut self, order: Order) {
        let follows_allocation =
            self.earlier.last().is_some_and(|&last| self.body[last].op == Op::Low(Low::Allocate));
        self.out.push(Inst::Fence(match order {
            Order::Immutable | Order::Plain => return,
            Order::Acquire => Barrier::Ishld,
            // This one publishes only the stores of the header. The runtime's allocator has its own.
            Order::Release if follows_allocation && self.allocates_by_call => return,
            Order::Release if follows_allocation => Barrier::Ishst,
            Order::Release | Order::Volatile => Barrier::Ish,
        }));
    }
}
