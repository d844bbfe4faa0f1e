//! Selection for floats and doubles. `vcvt` saturates and takes NaN to zero, as Java does.

use cortado_abi::symbol;
use cortado_ir::low::Low;
use cortado_ir::{Binary, Value};
use cortado_model::{Kind, Result, bail};
use cortado_regalloc::linear_scan::{Constraint, Reg};

use super::Selector;
use super::words::{HIGH, LOW, Word, halves, own_words};
use crate::armv7::inst::Inst;
use crate::armv7::vfp::{FloatBinary, FloatUnary, Number};
use crate::machine::Known;

fn number_of(kind: Kind) -> Number {
    if kind == Kind::Double { Number::F64 } else { Number::F32 }
}

impl Selector<'_> {
    pub(super) fn float_binary(&mut self, value: Value, op: Binary) -> Result<()> {
        let op = match op {
            Binary::Add => FloatBinary::Add,
            Binary::Sub => FloatBinary::Sub,
            Binary::Mul => FloatBinary::Mul,
            Binary::Div => FloatBinary::Div,
            _ => bail!("`{op:?}` of floats was not lowered"),
        };
        let sources = [0, 1].map(|index| self.word(self.body.operands(value)[index]));
        self.push(Inst::FloatBinary(op, number_of(self.body[value].kind)), &[self.word(value)], &sources);
        Ok(())
    }

    pub(super) fn float_intrinsic(&mut self, value: Value, low: Low) {
        let operand = self.body.operands(value)[0];
        let (from, to) = (self.body[operand].kind, self.body[value].kind);
        let inst = match low {
            Low::Abs => Inst::FloatUnary(FloatUnary::Abs),
            Low::SquareRoot => Inst::FloatUnary(FloatUnary::Sqrt),
            Low::Reinterpret if from.is_float() => Inst::ToBits,
            Low::Reinterpret => Inst::FromBits,
            _ => unreachable!("{low:?} is no arithmetic"),
        };
        self.push(inst, &own_words(value)[halves(to)], &self.pair(operand)[halves(from)]);
    }

    fn in_float_register(&mut self, kind: Kind, inst: Inst, sources: &[Word]) -> Word {
        let result = Word::Temporary(self.out.temporary(kind));
        self.push(inst, &[result], sources);
        result
    }

    fn half_as_double(&mut self, half: Word, from: Number) -> Word {
        let bits = self.in_float_register(Kind::Float, Inst::FromBits, &[half]);
        self.in_float_register(Kind::Double, Inst::Convert(from, Number::F64), &[bits])
    }

    /// To or from a float or a double.
    pub(super) fn convert_float(&mut self, value: Value) {
        let operand = self.body.operands(value)[0];
        let (from, to) = (self.body[operand].kind, self.body[value].kind);
        let (source, result) = (self.pair(operand), own_words(value));
        match (from, to) {
            (Kind::Int, _) => {
                let bits = self.in_float_register(Kind::Float, Inst::FromBits, &source[..1]);
                self.push(Inst::Convert(Number::S32, number_of(to)), &result[..1], &[bits]);
            }
            (_, Kind::Int) => {
                let inst = Inst::Convert(number_of(from), Number::S32);
                let bits = self.in_float_register(Kind::Float, inst, &source[..1]);
                self.push(Inst::ToBits, &result[..1], &[bits]);
            }
            // Only the sum rounds.
            (Kind::Long, Kind::Double) => {
                let high = self.half_as_double(source[HIGH], Number::S32);
                let low = self.half_as_double(source[LOW], Number::U32);
                let scale =
                    Word::Temporary(self.out.constant(Known::Float(((1u64 << 32) as f64).to_bits()), to));
                let inst = Inst::FloatBinary(FloatBinary::Mul, Number::F64);
                let scaled = self.in_float_register(to, inst, &[high, scale]);
                self.push(Inst::FloatBinary(FloatBinary::Add, Number::F64), &result[..1], &[scaled, low]);
            }
            // The run-time ABI's functions return floats in core registers.
            (Kind::Long, _) => {
                let bits = self.temporary();
                self.compute("__aeabi_l2f", &source, 0, &[bits]);
                self.push(Inst::FromBits, &result[..1], &[bits]);
            }
            (_, Kind::Long) => {
                let widen = Inst::Convert(Number::F32, Number::F64);
                let double = match from {
                    Kind::Float => self.in_float_register(Kind::Double, widen, &source[..1]),
                    _ => source[LOW],
                };
                self.constrain(double, Constraint::Fixed(Reg::float(0)));
                self.compute(symbol::DOUBLE_TO_LONG, &[], 0, &result);
            }
            _ => self.push(Inst::Convert(number_of(from), number_of(to)), &result[..1], &source[..1]),
        }
    }
}
