//! Selection for loads, stores and atomic operations, and for their addresses.
//!
//! x86 reorders only a store with a later load, so only what is `Volatile` needs a fence.

use cortado_abi::REFERENCE_SHIFT;
use cortado_ir::low::{Base, Index, Location, Low, Order, Scalar};
use cortado_ir::{Binary, Op, Value};
use cortado_model::Kind;
use cortado_regalloc::linear_scan::{Constraint, Role, Var};

use super::arithmetic::alu_of;
use super::{Selector, is_wide};
use crate::RelocationKind;
use crate::machine::Known;
use crate::x86_64::convention::WORD_SIZE;
use crate::x86_64::encode::{self, Shift};
use crate::x86_64::inst::{Arg, Inst, Place};
use crate::x86_64::operand::{RAX, Size};

/// Constants join a displacement while it stays within this, so that adding a global cannot overflow.
const MAX_DISPLACEMENT: i64 = 1 << 27;

pub(super) fn size_in_memory(scalar: Scalar) -> Size {
    [Size::Byte, Size::Word, Size::Dword, Size::Qword][scalar.size(WORD_SIZE.into()).ilog2() as usize]
}

impl Place {
    /// Returns whether it fitted.
    fn displace(&mut self, distance: i64) -> bool {
        let sum = distance.saturating_add(self.displacement.into());
        let fits = (-MAX_DISPLACEMENT..MAX_DISPLACEMENT).contains(&sum);
        if fits {
            self.displacement = sum as i32;
        }
        fits
    }
}

impl Selector<'_> {
    /// As `foldable_load`, of what is the same in memory as in a register.
    #[inline]
    pub(super) fn whole_load(&self, value: Value) -> Option<Location> {
        self.foldable_load(value).filter(|location| {
            matches!(
                location.scalar,
                Scalar::Int | Scalar::Long | Scalar::Float | Scalar::Double | Scalar::WordReference
            )
        })
    }

    /// A constant as an immediate, in the form that memory holds.
    pub(super) fn as_stored(&self, value: Value, scalar: Scalar) -> Option<Arg> {
        match (self.known(value)?, scalar) {
            (Known::Address(global), Scalar::Reference) => {
                Some(Arg::Global(global, RelocationKind::ShiftedAddress))
            }
            (Known::Float(bits), Scalar::Float) => Some(Arg::Immediate(bits as i32)),
            (Known::Float(bits), _) => i32::try_from(bits as i64).ok().map(Arg::Immediate),
            _ => self.immediate(value),
        }
    }

    fn address_register(&mut self, value: Value) -> Option<u16> {
        Some(self.read(value, Constraint::Register))
    }

    /// Moves the constant of a sum of longs to the displacement. A sum of ints would have to wrap.
    fn without_offset(&self, value: Value, place: &mut Place) -> Value {
        if self.body[value].op == Op::Binary(Binary::Add) && self.body[value].kind == Kind::Long {
            let (left, right) =
                self.ordered(Binary::Add, self.body.operands(value)[0], self.body.operands(value)[1]);
            if self.integer(right).is_some_and(|offset| place.displace(offset)) {
                return left;
            }
        }
        value
    }

    /// Where `access` reads or writes.
    pub(super) fn place(&mut self, access: Value, location: Location) -> Place {
        let operands = &self.body.operands(access)[..location.operand_count()];
        let mut place = Place {
            displacement: location.offset,
            is_thread: location.base == Base::Thread,
            ..Place::default()
        };
        if location.base != Base::Thread {
            let base = self.without_offset(operands[0], &mut place);
            match self.known(base) {
                Some(Known::Address(global)) => place.global = Some(global),
                Some(Known::Integer(address @ 0..)) if place.displace(address) => {}
                _ => place.base = self.address_register(base),
            }
        }
        let (mut index, mut shift) = match location.index {
            Index::None => return place,
            Index::Element => (operands[operands.len() - 1], size_in_memory(location.scalar) as u8),
            Index::Bytes => (self.without_offset(operands[operands.len() - 1], &mut place), 0),
        };
        if self.integer(index).is_some_and(|index| place.displace(index << shift)) {
            return place;
        }
        if location.index == Index::Bytes {
            (index, shift) = self.scaled(index).unwrap_or((index, 0));
        }
        if shift == 0 && place.base.is_none() && !place.is_thread {
            place.base = self.address_register(index);
        } else {
            (place.index, place.shift) = (self.address_register(index), shift);
        }
        place
    }

    pub(super) fn load(&mut self, value: Value, location: Location) {
        let place = self.place(value, location);
        let op = |opcode| Inst::Op(opcode, Size::Dword, Arg::Memory(place));
        let inst = match location.scalar {
            Scalar::Byte => op(encode::MOVSX_BYTE),
            Scalar::Char => op(encode::MOVZX_WORD),
            Scalar::Short => op(encode::MOVSX_WORD),
            Scalar::Float | Scalar::Double => op(encode::LOAD_FLOAT[is_wide(location.scalar.kind())]),
            Scalar::Reference => Inst::LoadReference(place),
            Scalar::Int | Scalar::Long | Scalar::StaticReference | Scalar::WordReference => {
                Inst::Move(size_in_memory(location.scalar), Arg::Memory(place))
            }
        };
        self.define(value, Constraint::Register, inst);
    }

    /// A variable with the value as memory holds it. A shifted reference is hidden from the collector, so it
    /// must be used before any safepoint.
    fn var_as_stored(&mut self, value: Value, scalar: Scalar) -> Var {
        if scalar != Scalar::Reference {
            return self.out.var(self.body, value);
        }
        if self.integer(value).is_some() {
            return self.out.constant(Known::Integer(0), Kind::Long);
        }
        let (inst, constraint) = if let Some(constant) = self.as_stored(value, scalar) {
            (Inst::Move(Size::Dword, constant), Constraint::Register)
        } else if let Some(location) = self.foldable_load(value).filter(|location| location.scalar == scalar)
        {
            (Inst::Move(Size::Dword, Arg::Memory(self.place(value, location))), Constraint::Register)
        } else {
            self.register(value);
            (Inst::Shift(Shift::Shr, Size::Qword, Some(REFERENCE_SHIFT as u8)), Constraint::SameAs(0))
        };
        let shifted = self.out.temporary(Kind::Long);
        self.out.operand(shifted, Role::Def, constraint);
        self.out.push(inst);
        shifted
    }

    pub(super) fn store(&mut self, value: Value, location: Location) {
        let (stored, size) =
            (self.body.operands(value)[location.operand_count()], size_in_memory(location.scalar));
        if !self.update(value, location, stored) {
            let from = match self.as_stored(stored, location.scalar) {
                Some(Arg::Immediate(bits)) if size == Size::Byte => Arg::Immediate((bits as i8).into()),
                Some(Arg::Immediate(bits)) if size == Size::Word => Arg::Immediate((bits as i16).into()),
                Some(constant) => constant,
                None => {
                    let var = self.var_as_stored(self.untruncated(stored, location.scalar), location.scalar);
                    Arg::Operand(self.out.operand(var, Role::Use, Constraint::Register))
                }
            };
            let (to, marks_card) = (self.place(value, location), self.out.cards.is_marked_by(value));
            self.out.push(Inst::Store { size, to, from, marks_card });
        }
        self.fence(location.order);
    }

    /// One instruction for a store of what was computed from the same place. Returns whether it applies.
    fn update(&mut self, store: Value, location: Location, stored: Value) -> bool {
        let (Op::Binary(op), Kind::Int | Kind::Long) = (self.body[stored].op, self.body[stored].kind) else {
            return false;
        };
        let (Some(alu), Some((left, right))) = (alu_of(op), self.sole_use_of(stored, op)) else {
            return false;
        };
        let address = &self.body.operands(store)[..location.operand_count()];
        let is_old = |value| self.whole_load(value) == Some(location) && self.body.operands(value) == address;
        let other = match op {
            _ if is_old(left) => right,
            Binary::Add | Binary::And | Binary::Or | Binary::Xor if is_old(right) => left,
            _ => return false,
        };
        let (from, to) = (self.register_or_immediate(other), self.place(store, location));
        self.out.push(Inst::Update(alu, size_in_memory(location.scalar), to, from));
        true
    }

    pub(super) fn atomic(&mut self, value: Value, low: Low, location: Location) {
        let (values, scalar) = (&self.body.operands(value)[location.operand_count()..], location.scalar);
        let stored = values[values.len() - 1];
        let new = self.var_as_stored(stored, scalar);
        let expected = (values.len() == 2).then(|| self.var_as_stored(values[0], scalar));
        self.out.operand(new, Role::Use, Constraint::Register);
        let to = self.place(value, location);
        let (opcode, constraint) = match (expected, low) {
            (Some(expected), _) => {
                self.out.operand(expected, Role::Use, Constraint::Fixed(RAX.into()));
                (encode::LOCK_CMPXCHG, Constraint::Fixed(RAX.into()))
            }
            (None, Low::FetchAdd(_)) => (encode::LOCK_XADD, Constraint::SameAs(0)),
            (None, _) => (encode::XCHG, Constraint::SameAs(0)),
        };
        let is_shifted = scalar == Scalar::Reference;
        let old = match is_shifted {
            true => self.out.temporary(Kind::Long),
            false if self.out.is_needed(value) => self.out.var(self.body, value),
            false => self.out.temporary(scalar.kind()),
        };
        self.out.operand(old, Role::Def, constraint);
        let (size, marks_card) = (size_in_memory(scalar), self.out.cards.is_marked_by(value));
        self.out.push(Inst::Atomic { opcode, size, to, marks_card });
        if is_shifted && self.out.is_needed(value) {
            self.out.operand(old, Role::Use, Constraint::Register);
            let inst = Inst::Shift(Shift::Shl, Size::Qword, Some(REFERENCE_SHIFT as u8));
            self.define(value, Constraint::SameAs(0), inst);
        }
    }

    pub(super) fn fence(&mut self, order: Order) {
        if order == Order::Volatile {
            self.out.push(Inst::Fence);
        }
    }
}
