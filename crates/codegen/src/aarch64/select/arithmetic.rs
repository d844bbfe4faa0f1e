//! Selection for arithmetic and conversions. Each function gives the last instruction, and pushes any before.

use cortado_ir::low::Low;
use cortado_ir::{Binary, Conversion, Math, Op, Value};
use cortado_model::{Kind, Result, bail};

use super::{Selector, size_in_memory, size_of};
use crate::aarch64::encode::{self, Alu, Convert, Multiply, Unary};
use crate::aarch64::immediate;
use crate::aarch64::inst::{Input, Inst};
use crate::aarch64::operand::{Extend, Second, Shift, Size};
use crate::select::{is_commutative, is_ordered};

/// Of an extended operand.
const MAX_EXTENDED_SHIFT: u8 = 4;

impl Selector<'_> {
    /// If the order is free, a constant goes to the right.
    pub(super) fn operands_of(&self, value: Value, op: Binary) -> (Value, Value) {
        let (left, right) = (self.body.operands(value)[0], self.body.operands(value)[1]);
        if is_commutative(op) && self.known(left).is_some() { (right, left) } else { (left, right) }
    }

    /// Its operation, if only the current instruction uses it and so may take it over.
    fn foldable(&self, value: Value) -> Option<Op> {
        let data = &self.body[value];
        (data.block == self.block && self.out.has_one_use(value)).then_some(data.op)
    }

    /// The operand, direction and distance of a shift or a rotation by a constant.
    fn as_shift(&self, value: Value) -> Option<(Value, Shift, u8)> {
        let Op::Binary(op) = self.body[value].op else { return None };
        let ((left, right), last) = (self.operands_of(value, op), self.size(value).bits() - 1);
        let shift = match op {
            Binary::Shl => Shift::Lsl,
            Binary::Shr => Shift::Asr,
            Binary::Ushr => Shift::Lsr,
            Binary::Mul => {
                let factor = self.size(value).truncate(self.integer(right)?);
                return factor.is_power_of_two().then(|| (left, Shift::Lsl, factor.ilog2() as u8));
            }
            Binary::Or => {
                let (rotated, distance) = self.rotation(left, right)?;
                return Some((rotated, Shift::Ror, distance.wrapping_neg() & last));
            }
            _ => return None,
        };
        Some((left, shift, self.integer(right)? as u8 & last))
    }

    /// As `as_shift`, if it may be folded.
    pub(super) fn shifted(&self, value: Value) -> Option<(Value, Shift, u8)> {
        self.foldable(value).and_then(|_| self.as_shift(value))
    }

    fn as_extension(&self, value: Value) -> Option<(Value, Extend)> {
        let (op, first) = (self.body[value].op, *self.body.operands(value).first()?);
        Some(match op {
            Op::Convert(Conversion::ToByte) => (first, Extend::Sxtb),
            Op::Convert(Conversion::ToShort) => (first, Extend::Sxth),
            Op::Convert(Conversion::ToChar) => (first, Extend::Uxth),
            Op::Convert(Conversion::ToLong) if self.body[first].kind == Kind::Int => (first, Extend::Sxtw),
            Op::Low(Low::ZeroExtend) => (first, Extend::Uxtw),
            Op::Binary(Binary::And) => {
                let (left, right) = self.operands_of(value, Binary::And);
                match self.integer(right)? {
                    0xff => (left, Extend::Uxtb),
                    0xffff => (left, Extend::Uxth),
                    0xffff_ffff => match self.extended(left) {
                        Some((int, Extend::Sxtw)) => (int, Extend::Uxtw),
                        _ => (left, Extend::Uxtw),
                    },
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// As `as_extension`, if it may be folded, and no load can do it for nothing.
    fn extended(&self, value: Value) -> Option<(Value, Extend)> {
        self.foldable(value)?;
        let (from, extend) = self.as_extension(value)?;
        self.extending_load(from, extend).is_none().then_some((from, extend))
    }

    fn extending_load(&self, value: Value, extend: Extend) -> Option<cortado_ir::low::Location> {
        self.foldable_load(value).filter(|at| {
            !extend.is_signed() && !is_ordered(*at) && size_in_memory(at.scalar) == extend.source()
        })
    }

    /// `x` from a `~x` that may be folded.
    pub(super) fn inverted(&self, value: Value) -> Option<Value> {
        self.sole_use_of(value, Binary::Xor)?;
        let (left, right) = self.operands_of(value, Binary::Xor);
        (self.integer(right) == Some(-1)).then_some(left)
    }

    /// The last operand of `op`, with whatever that can do to it.
    fn as_second(&self, op: Alu, value: Value) -> Second<Value> {
        let is_immediate = |&constant: &i64| match op {
            Alu::Bic | Alu::Orn | Alu::Eon => false,
            _ if op.is_sum() => immediate::arithmetic(constant).is_some(),
            _ => immediate::bitmask(self.size(value), constant).is_some(),
        };
        if let Some(constant) = self.integer(value).filter(is_immediate) {
            return Second::Immediate(constant);
        }
        let shifted = self.shifted(value).filter(|&(_, shift, _)| shift != Shift::Ror || !op.is_sum());
        let (operand, shift, distance) = shifted.unwrap_or((value, Shift::Lsl, 0));
        match self.extended(operand) {
            Some((from, extend)) if op.is_sum() && shift == Shift::Lsl && distance <= MAX_EXTENDED_SHIFT => {
                Second::Extended(from, extend, distance)
            }
            _ => Second::Shifted(operand, shift, distance),
        }
    }

    pub(super) fn second(&mut self, op: Alu, value: Value) -> Second<Input> {
        self.as_second(op, value).map(|value| self.register(value))
    }

    fn alu(&mut self, op: Alu, mut left: Value, mut right: Value) -> Inst {
        let is_plain = |value| self.as_second(op, value) == value.into();
        if matches!(op, Alu::Add | Alu::And | Alu::Orr | Alu::Eor) && is_plain(right) && !is_plain(left) {
            (left, right) = (right, left);
        }
        let (size, right) = (self.size(left), self.second(op, right));
        let left = if matches!(right, Second::Shifted(..)) {
            self.register_or_zero(left)
        } else {
            self.register(left)
        };
        Inst::Alu(op, size, left, right)
    }

    pub(super) fn add_constant(&mut self, kind: Kind, from: Input, addend: i64) -> Inst {
        let (op, right) = match immediate::arithmetic(addend.wrapping_abs()) {
            Some(_) => (if addend < 0 { Alu::Sub } else { Alu::Add }, Second::Immediate(addend.abs())),
            None => (Alu::Add, self.constant(addend, kind).into()),
        };
        Inst::Alu(op, size_of(kind), from, right)
    }

    pub(super) fn binary(&mut self, value: Value, op: Binary) -> Inst {
        let ((left, right), kind, size) =
            (self.operands_of(value, op), self.body[value].kind, self.size(value));
        if let Some((from, shift, distance)) = self.as_shift(value) {
            return Inst::Shift(shift, size, self.register(from), distance);
        }
        if let Some((from, extend)) = self.as_extension(value) {
            return self.extend(size, from, extend);
        }
        let plain = match op {
            Binary::Add | Binary::Sub if let Some(factors) = self.product(right) => {
                let addend = self.register_or_zero(left);
                return self.accumulate(op == Binary::Sub, factors, addend);
            }
            Binary::Add if let Some(factors) = self.product(left) => {
                let addend = self.register_or_zero(right);
                return self.accumulate(false, factors, addend);
            }
            Binary::Add | Binary::Sub
                if let Some((from, addend)) = self.plus_constant(value)
                    && immediate::arithmetic(addend.wrapping_abs()).is_some() =>
            {
                let from = self.register(from);
                return self.add_constant(kind, from, addend);
            }
            Binary::Add => return self.alu(Alu::Add, left, right),
            Binary::Sub => return self.alu(Alu::Sub, left, right),
            Binary::Mul => return self.multiply(left, right),
            Binary::And if let Some(inst) = self.bit_field(left, right) => return inst,
            Binary::And => return self.logic([Alu::And, Alu::Bic], left, right),
            Binary::Or => return self.logic([Alu::Orr, Alu::Orn], left, right),
            Binary::Xor if self.integer(right) == Some(-1) => {
                return Inst::Alu(Alu::Orn, size, Input::Zero, self.second(Alu::Orn, left));
            }
            Binary::Xor => return self.logic([Alu::Eor, Alu::Eon], left, right),
            // The processor masks a distance, and divides the least integer by -1, as Java does.
            Binary::Shl => encode::Binary::Lsl,
            Binary::Shr => encode::Binary::Asr,
            Binary::Ushr => encode::Binary::Lsr,
            Binary::Div | Binary::Rem => encode::Binary::Sdiv,
        };
        let (left, right) = (self.register(left), self.register(right));
        let inst = Inst::Binary(plain, size, left, right);
        match op {
            Binary::Rem => Inst::Multiply(Multiply::Msub, size, [self.compute(kind, inst), right], left),
            _ => inst,
        }
    }

    fn logic(&mut self, [plain, inverting]: [Alu; 2], left: Value, right: Value) -> Inst {
        match (self.inverted(left), self.inverted(right)) {
            (_, Some(right)) => self.alu(inverting, left, right),
            (Some(left), None) => self.alu(inverting, right, left),
            (None, None) => self.alu(plain, left, right),
        }
    }

    /// For low bits of what was shifted right.
    fn bit_field(&mut self, value: Value, mask: Value) -> Option<Inst> {
        let (size, mask) = (self.size(value), self.integer(mask)?);
        let count = mask.trailing_ones() as u8;
        self.field(size, value, count).filter(|_| mask > 0 && mask.count_ones() == count.into()).map(
            |(from, start)| Inst::Extract { is_signed: false, size, from: self.register(from), start, count },
        )
    }

    /// Where the low `count` bits of a right shift come from, if they all lie in its operand.
    fn field(&self, size: Size, value: Value, count: u8) -> Option<(Value, u8)> {
        match self.shifted(value)? {
            (from, Shift::Lsr | Shift::Asr, start)
                if self.size(from) == size && start + count <= size.bits() =>
            {
                Some((from, start))
            }
            _ => None,
        }
    }

    fn extend(&mut self, size: Size, from: Value, extend: Extend) -> Inst {
        if let Some(location) = self.extending_load(from, extend) {
            return self.load_bits(from, location);
        }
        let count = extend.source().bits();
        let (from, start) = self.field(size, from, count).unwrap_or((from, 0));
        Inst::Extract { is_signed: extend.is_signed(), size, from: self.register(from), start, count }
    }

    /// The factors of a multiplication that may be folded, unless one shifted operand does as well.
    fn product(&self, value: Value) -> Option<[Value; 2]> {
        self.sole_use_of(value, Binary::Mul)?;
        let (left, right) = self.operands_of(value, Binary::Mul);
        let is_cheap =
            |factor: i64| factor > 0 && (factor.count_ones() == 1 || (factor - 1).count_ones() == 1);
        (!self.integer(right).is_some_and(is_cheap)).then_some([left, right])
    }

    /// The int that a long is the extension of, or else the long if it is a constant that could be one.
    fn narrowed(&self, value: Value, extend: Extend) -> Option<Value> {
        let range = if extend.is_signed() { i32::MIN.into()..1 << 31 } else { 0..1 << 32 };
        match self.integer(value) {
            Some(constant) => range.contains(&constant).then_some(value),
            None => self.as_extension(value).filter(|found| found.1 == extend).map(|found| found.0),
        }
    }

    fn accumulate(&mut self, subtracts: bool, factors: [Value; 2], addend: Input) -> Inst {
        let size = self.size(factors[0]);
        let widening = [
            (Extend::Sxtw, [Multiply::Smaddl, Multiply::Smsubl]),
            (Extend::Uxtw, [Multiply::Umaddl, Multiply::Umsubl]),
        ];
        let narrow = widening.into_iter().filter(|_| size == Size::Double).find_map(|(extend, ops)| {
            Some((ops, [self.narrowed(factors[0], extend)?, self.narrowed(factors[1], extend)?]))
        });
        let (ops, factors) = narrow.unwrap_or(([Multiply::Madd, Multiply::Msub], factors));
        Inst::Multiply(ops[usize::from(subtracts)], size, factors.map(|factor| self.register(factor)), addend)
    }

    fn multiply(&mut self, left: Value, right: Value) -> Inst {
        match self.integer(right) {
            Some(factor @ 3..) if (factor - 1).count_ones() == 1 => {
                let from = self.register(left);
                Inst::Alu(
                    Alu::Add,
                    self.size(left),
                    from,
                    Second::Shifted(from, Shift::Lsl, factor.ilog2() as u8),
                )
            }
            _ => self.accumulate(false, [left, right], Input::Zero),
        }
    }

    /// A product is rounded before it is added to (JLS 15.17.1), so nothing is fused.
    pub(super) fn float_binary(&mut self, value: Value, op: Binary) -> Result<Inst> {
        let op = match op {
            Binary::Add => encode::Binary::Fadd,
            Binary::Sub => encode::Binary::Fsub,
            Binary::Mul => encode::Binary::Fmul,
            Binary::Div => encode::Binary::Fdiv,
            _ => bail!("`{op:?}` of floats was not lowered"),
        };
        let operands = self.body.operands(value);
        Ok(Inst::Binary(op, self.size(value), self.register(operands[0]), self.register(operands[1])))
    }

    pub(super) fn negate(&mut self, operand: Value) -> Inst {
        let size = self.size(operand);
        if self.body[operand].kind.is_float() {
            return Inst::Unary(Unary::Fneg, size, self.register(operand));
        }
        if let Some(factors) = self.product(operand) {
            return self.accumulate(true, factors, Input::Zero);
        }
        let shifted = self.shifted(operand).filter(|&(_, shift, _)| shift != Shift::Ror);
        let (from, shift, distance) = shifted.unwrap_or((operand, Shift::Lsl, 0));
        Inst::Alu(Alu::Sub, size, Input::Zero, Second::Shifted(self.register(from), shift, distance))
    }

    pub(super) fn convert(&mut self, operand: Value, conversion: Conversion) -> Inst {
        let (is_from_float, size) = (self.body[operand].kind.is_float(), size_of(conversion.result()));
        let op = match conversion {
            Conversion::ToByte => return self.extend(size, operand, Extend::Sxtb),
            Conversion::ToChar => return self.extend(size, operand, Extend::Uxth),
            Conversion::ToShort => return self.extend(size, operand, Extend::Sxth),
            Conversion::ToInt | Conversion::ToLong if is_from_float => Convert::Fcvtzs,
            Conversion::ToInt => return self.extend(Size::Double, operand, Extend::Uxtw),
            Conversion::ToLong => return self.extend(size, operand, Extend::Sxtw),
            Conversion::ToFloat | Conversion::ToDouble if is_from_float => Convert::Fcvt,
            Conversion::ToFloat | Conversion::ToDouble => Convert::Scvtf,
        };
        Inst::Convert(op, size, self.size(operand), self.register(operand))
    }

    pub(super) fn intrinsic(&mut self, value: Value, low: Low) -> Inst {
        let operands = self.body.operands(value);
        if low == Low::ZeroExtend {
            return self.extend(Size::Double, operands[0], Extend::Uxtw);
        }
        let (size, from) = (self.size(operands[0]), self.register(operands[0]));
        match low {
            Low::Abs => Inst::Unary(Unary::Fabs, size, from),
            Low::SquareRoot => Inst::Unary(Unary::Fsqrt, size, from),
            Low::Reinterpret => Inst::Convert(Convert::Fmov, size, size, from),
            Low::MultiplyHigh => Inst::Binary(encode::Binary::Smulh, size, from, self.register(operands[1])),
            Low::Math(Math::BitCount) => Inst::BitCount(size, from),
            Low::Math(Math::ReverseBytes) => Inst::Unary(Unary::Rev, size, from),
            Low::Math(Math::ReverseBits) => Inst::Unary(Unary::Rbit, size, from),
            Low::Math(Math::Floor) => Inst::Unary(Unary::Frintm, size, from),
            Low::Math(Math::Ceiling) => Inst::Unary(Unary::Frintp, size, from),
            Low::Math(Math::Nearest) => Inst::Unary(Unary::Frintn, size, from),
            Low::Math(Math::FusedMultiplyAdd) => {
                Inst::Fused(size, [from, self.register(operands[1]), self.register(operands[2])])
            }
            Low::Math(Math::Minimum) => {
                Inst::Binary(encode::Binary::Fmin, size, from, self.register(operands[1]))
            }
            Low::Math(Math::Maximum) => {
                Inst::Binary(encode::Binary::Fmax, size, from, self.register(operands[1]))
            }
            Low::LeadingZeros => Inst::Unary(Unary::Clz, size, from),
            Low::TrailingZeros => {
                let reversed =
                    self.compute(self.body[operands[0]].kind, Inst::Unary(Unary::Rbit, size, from));
                Inst::Unary(Unary::Clz, size, reversed)
            }
            _ => unreachable!("{low:?} is no arithmetic"),
        }
    }
}
