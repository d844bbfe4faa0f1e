//! Selection for arithmetic and conversions.

use cortado_ir::low::{Low, Scalar};
use cortado_ir::{Binary, Conversion, Op, Value};
use cortado_model::{Kind, Result, bail};
use cortado_regalloc::linear_scan::{Constraint, Role, Safepoint};

use super::{Selector, is_wide, size_of};
use crate::machine::Known;
use crate::select::is_commutative;
use crate::x86_64::convention::set_of;
use crate::x86_64::encode::{self, Alu, Opcode, Shift, Unary};
use crate::x86_64::inst::{Arg, Inst, Place};
use crate::x86_64::operand::{RAX, RCX, RDX, Size};

pub(super) fn alu_of(op: Binary) -> Option<Alu> {
    match op {
        Binary::Add => Some(Alu::Add),
        Binary::Sub => Some(Alu::Sub),
        Binary::And => Some(Alu::And),
        Binary::Or => Some(Alu::Or),
        Binary::Xor => Some(Alu::Xor),
        Binary::Mul | Binary::Div | Binary::Rem | Binary::Shl | Binary::Shr | Binary::Ushr => None,
    }
}

impl Selector<'_> {
    /// If the order is free, what can be an immediate or memory goes to the right.
    pub(super) fn ordered(&self, op: Binary, left: Value, right: Value) -> (Value, Value) {
        let rank = |value| match self.known(value) {
            Some(_) => 2,
            None => u8::from(self.whole_load(value).is_some()),
        };
        if is_commutative(op) && rank(left) > rank(right) { (right, left) } else { (left, right) }
    }

    fn operands_of(&self, value: Value, op: Binary) -> (Value, Value) {
        self.ordered(op, self.body.operands(value)[0], self.body.operands(value)[1])
    }

    /// Ends an instruction that overwrites one of its first two operands.
    fn overwrite(&mut self, value: Value, op: Binary, right: Arg, inst: Inst) {
        let is_free = is_commutative(op) && matches!(right, Arg::Operand(_));
        self.define(value, if is_free { Constraint::SameAsEither(0) } else { Constraint::SameAs(0) }, inst);
    }

    pub(super) fn in_place(&mut self, value: Value, operand: Value, inst: Inst) {
        self.register(operand);
        self.define(value, Constraint::SameAs(0), inst);
    }

    pub(super) fn binary(&mut self, value: Value, op: Binary) {
        let ((left, right), size) = (self.operands_of(value, op), size_of(self.body[value].kind));
        let negated = self.small(right).and_then(i32::checked_neg);
        match (op, self.integer(right)) {
            _ if self.three_operands(value, op, left, right) => {}
            (Binary::Add, _) => self.add(value, left, right),
            (Binary::Sub, _) if let Some(addend) = negated => {
                self.register(left);
                self.define(value, Constraint::Register, Inst::Add(size, addend));
            }
            (Binary::Mul, _) => self.multiply(value, left, right),
            (Binary::Div | Binary::Rem, _) => self.divide(value, op, left, right),
            (Binary::Shl, _) => self.shift(value, Shift::Shl, left, right),
            (Binary::Shr, _) => self.shift(value, Shift::Sar, left, right),
            (Binary::Ushr, _) => self.shift(value, Shift::Shr, left, right),
            (Binary::And, Some(0xff)) => self.extend(value, encode::MOVZX_BYTE, left),
            (Binary::And, Some(0xffff)) => self.extend(value, encode::MOVZX_WORD, left),
            (Binary::And, Some(0xffff_ffff)) => self.low_half(value, left),
            (Binary::Xor, Some(-1)) => self.in_place(value, left, Inst::Unary(Unary::Not, size)),
            (Binary::Or, _) if let Some((rotated, distance)) = self.rotation(left, right) => {
                self.in_place(value, rotated, Inst::Shift(Shift::Rol, size, Some(distance)));
            }
            (Binary::Sub | Binary::And | Binary::Or | Binary::Xor, _) => {
                self.register(left);
                let (alu, right) = (alu_of(op).expect("these have one"), self.any(right));
                self.overwrite(value, op, right, Inst::Alu(alu, size, right));
            }
        }
    }

    /// `x` and `n` from an `x << n` that an address can compute.
    pub(super) fn scaled(&self, value: Value) -> Option<(Value, u8)> {
        let (shifted, distance) = self.sole_use_of(value, Binary::Shl)?;
        self.small(distance).filter(|distance| (1..=3).contains(distance)).map(|n| (shifted, n as u8))
    }

    fn add(&mut self, value: Value, left: Value, right: Value) {
        let size = size_of(self.body[value].kind);
        for (base, scaled) in [(left, right), (right, left)] {
            if let Some((index, shift)) = self.scaled(scaled) {
                let displacement = self.small(base);
                let base = displacement.is_none().then(|| self.read(base, Constraint::Register));
                let (index, displacement) =
                    (Some(self.read(index, Constraint::Register)), displacement.unwrap_or(0));
                let place = Place { base, index, shift, displacement, ..Place::default() };
                return self.define(value, Constraint::Register, Inst::Lea(size, place));
            }
        }
        self.register(left);
        match self.any(right) {
            Arg::Immediate(addend) => self.define(value, Constraint::Register, Inst::Add(size, addend)),
            Arg::Operand(_) => self.define(value, Constraint::Register, Inst::Sum(size)),
            right => self.overwrite(value, Binary::Add, right, Inst::Alu(Alu::Add, size, right)),
        }
    }

    fn multiply(&mut self, value: Value, left: Value, right: Value) {
        let size = size_of(self.body[value].kind);
        match self.small(right) {
            Some(factor @ (2 | 3 | 5 | 9)) => {
                let operand = Some(self.read(left, Constraint::Register));
                let shift = (factor - 1).trailing_zeros() as u8;
                let place = Place { base: operand, index: operand, shift, ..Place::default() };
                self.define(value, Constraint::Register, Inst::Lea(size, place));
            }
            Some(factor @ 4..) if factor.count_ones() == 1 => {
                self.in_place(
                    value,
                    left,
                    Inst::Shift(Shift::Shl, size, Some(factor.trailing_zeros() as u8)),
                );
            }
            Some(factor) => {
                let left = self.register_or_memory(left);
                self.define(value, Constraint::Register, Inst::MultiplyBy(size, left, factor));
            }
            None => {
                self.register(left);
                let right = self.register_or_memory(right);
                self.overwrite(value, Binary::Mul, right, Inst::Combine(encode::IMUL, size, right));
            }
        }
    }

    fn divide(&mut self, value: Value, op: Binary, left: Value, right: Value) {
        self.read(left, Constraint::Fixed(RAX.into()));
        let (divisor, result) = (self.out.var(self.body, right), self.out.var(self.body, value));
        self.out.operand(divisor, Role::LateUse, Constraint::RegisterOrSlot);
        self.out.operand(
            result,
            Role::Def,
            Constraint::Fixed(if op == Binary::Div { RAX } else { RDX }.into()),
        );
        let may_overflow = self.integer(right).is_none_or(|divisor| divisor == -1);
        let inst = Inst::Divide { size: size_of(self.body[value].kind), may_overflow };
        self.out.push_with(inst, set_of(&[RAX, RDX]), Safepoint::None);
    }

    /// The processor masks the distance as Java does.
    fn shift(&mut self, value: Value, op: Shift, left: Value, right: Value) {
        let size = size_of(self.body[value].kind);
        let mask = (8 << size as u8) - 1;
        match self.small(right).map(|distance| distance as u8 & mask) {
            Some(0) => self.in_place(value, left, Inst::Move(size, Arg::Operand(0))),
            Some(1) if op == Shift::Shl => {
                let operand = Some(self.read(left, Constraint::Register));
                let place = Place { base: operand, index: operand, ..Place::default() };
                self.define(value, Constraint::Register, Inst::Lea(size, place));
            }
            Some(distance) => self.in_place(value, left, Inst::Shift(op, size, Some(distance))),
            None => {
                self.register(left);
                self.read(right, Constraint::Fixed(RCX.into()));
                self.define(value, Constraint::SameAs(0), Inst::Shift(op, size, None));
            }
        }
    }

    /// From the low byte or two of `operand`, which come first in memory.
    fn extend(&mut self, value: Value, opcode: Opcode, operand: Value) {
        let reads_byte = opcode == encode::MOVZX_BYTE || opcode == encode::MOVSX_BYTE;
        let from = match self.foldable_load(operand) {
            Some(location) if reads_byte || location.scalar != Scalar::Byte => {
                Arg::Memory(self.place(operand, location))
            }
            _ => self.register_or_memory(operand),
        };
        self.define(value, Constraint::Register, Inst::Op(opcode, Size::Dword, from));
    }

    fn low_half(&mut self, value: Value, mut operand: Value) {
        if self.body[operand].op == Op::Convert(Conversion::ToLong)
            && self.body[self.body.operands(operand)[0]].kind == Kind::Int
        {
            self.out.absorb(operand);
            operand = self.body.operands(operand)[0];
        }
        let from = self.register_or_memory(operand);
        self.define(value, Constraint::Register, Inst::Move(Size::Dword, from));
    }

    pub(super) fn float_binary(&mut self, value: Value, op: Binary) -> Result<()> {
        let pair = match op {
            Binary::Add => encode::ADD,
            Binary::Sub => encode::SUB,
            Binary::Mul => encode::MUL,
            Binary::Div => encode::DIV,
            _ => bail!("`{op:?}` of floats was not lowered"),
        };
        let (left, right) = self.operands_of(value, op);
        if self.three_operands(value, op, left, right) {
            return Ok(());
        }
        self.register(left);
        let right = self.register_or_memory(right);
        self.overwrite(
            value,
            op,
            right,
            Inst::Combine(pair[is_wide(self.body[value].kind)], Size::Dword, right),
        );
        Ok(())
    }

    /// These instructions read sixteen aligned bytes of memory, so the mask takes a register.
    fn change_sign(&mut self, value: Value, opcode: Opcode, mask: u64) {
        self.register(self.body.operands(value)[0]);
        let mask = self.out.constant(Known::Float(mask), self.body[value].kind);
        let mask = Arg::Operand(self.out.operand(mask, Role::Use, Constraint::Register));
        self.define(value, Constraint::SameAs(0), Inst::Combine(opcode, Size::Dword, mask));
    }

    pub(super) fn negate(&mut self, value: Value) {
        match self.body[value].kind {
            Kind::Float => self.change_sign(value, encode::XORPS, 1 << 31),
            Kind::Double => self.change_sign(value, encode::XORPS, 1 << 63),
            kind => {
                self.in_place(value, self.body.operands(value)[0], Inst::Unary(Unary::Neg, size_of(kind)))
            }
        }
    }

    pub(super) fn convert(&mut self, value: Value, conversion: Conversion) {
        let operand = self.body.operands(value)[0];
        let (from, to) = (self.body[operand].kind, conversion.result());
        let inst = match conversion {
            Conversion::ToByte => return self.extend(value, encode::MOVSX_BYTE, operand),
            Conversion::ToChar => return self.extend(value, encode::MOVZX_WORD, operand),
            Conversion::ToShort => return self.extend(value, encode::MOVSX_WORD, operand),
            Conversion::ToInt | Conversion::ToLong if from.is_float() => {
                self.register(operand);
                Inst::Truncate { from: size_of(from), to: size_of(to) }
            }
            Conversion::ToInt => return self.low_half(value, operand),
            Conversion::ToLong => Inst::Op(encode::MOVSXD, Size::Qword, self.register_or_memory(operand)),
            Conversion::ToFloat | Conversion::ToDouble if from.is_float() => Inst::Merge(
                encode::RESIZE_FLOAT[is_wide(from)],
                Size::Dword,
                self.register_or_memory(operand),
            ),
            Conversion::ToFloat | Conversion::ToDouble => Inst::Merge(
                encode::FROM_INTEGER[is_wide(to)],
                size_of(from),
                self.register_or_memory(operand),
            ),
        };
        self.define(value, Constraint::Register, inst);
    }

    pub(super) fn intrinsic(&mut self, value: Value, low: Low) {
        let operand = self.body.operands(value)[0];
        let kind = self.body[operand].kind;
        let size = size_of(kind);
        let inst = match low {
            Low::ZeroExtend => return self.low_half(value, operand),
            Low::Abs => return self.change_sign(value, encode::ANDPS, u64::MAX >> (65 - (8 << size as u8))),
            Low::MultiplyHigh => return self.multiply_high(value),
            Low::Reinterpret if kind.is_float() => {
                self.register(operand);
                Inst::ToBits(size)
            }
            Low::Reinterpret => {
                Inst::Op(encode::FROM_BITS[is_wide(kind)], size, self.register_or_memory(operand))
            }
            Low::SquareRoot => {
                Inst::Merge(encode::SQRT[is_wide(kind)], Size::Dword, self.register_or_memory(operand))
            }
            Low::LeadingZeros | Low::TrailingZeros if self.options.is_x86_64_v3() => {
                let opcode = if low == Low::LeadingZeros { encode::LZCNT } else { encode::TZCNT };
                Inst::Op(opcode, size, self.register_or_memory(operand))
            }
            Low::LeadingZeros => Inst::LeadingZeros(size, self.register_or_memory(operand)),
            Low::TrailingZeros => Inst::TrailingZeros(size, self.register_or_memory(operand)),
            _ => unreachable!("{low:?} is no arithmetic"),
        };
        self.define(value, Constraint::Register, inst);
    }

    /// A constant factor goes in `rax`, where its loss costs no copy.
    fn multiply_high(&mut self, value: Value) {
        let (other, factor) = self.operands_of(value, Binary::Mul);
        self.read(factor, Constraint::Fixed(RAX.into()));
        let other = self.register_or_memory(other);
        let result = self.out.var(self.body, value);
        self.out.operand(result, Role::Def, Constraint::Fixed(RDX.into()));
        self.out.push_with(Inst::MultiplyHigh(other), set_of(&[RAX, RDX]), Safepoint::None);
    }
}
