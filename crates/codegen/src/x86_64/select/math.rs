//! Selection for the library's methods that are instructions, and for the forms that only x86-64-v3 has.

use cortado_ir::{Binary, Math, Value};
use cortado_regalloc::linear_scan::Constraint;

use super::{Selector, is_wide, size_of};
use crate::x86_64::encode;
use crate::x86_64::inst::Inst;
use crate::x86_64::vex::{self, Rounding};

impl Selector<'_> {
    pub(super) fn math(&mut self, value: Value, math: Math) {
        let operands = self.body.operands(value);
        let size = size_of(self.body[operands[0]].kind);
        let (inst, constraint) = match math {
            Math::BitCount => {
                (Inst::Op(encode::POPCNT, size, self.register_or_memory(operands[0])), Constraint::Register)
            }
            Math::ReverseBytes => return self.in_place(value, operands[0], Inst::SwapBytes(size)),
            Math::ReverseBits => unreachable!("no instruction reverses bits"),
            Math::Floor => return self.round(value, Rounding::Down),
            Math::Ceiling => return self.round(value, Rounding::Up),
            Math::Nearest => return self.round(value, Rounding::Nearest),
            Math::FusedMultiplyAdd => {
                self.register(operands[2]);
                self.register(operands[0]);
                (Inst::MultiplyAdd(size, self.register_or_memory(operands[1])), Constraint::SameAs(0))
            }
            Math::Minimum | Math::Maximum => {
                self.register(operands[0]);
                self.register(operands[1]);
                (Inst::Extreme { is_maximum: math == Math::Maximum, size }, Constraint::SameAsEither(0))
            }
        };
        self.define(value, constraint, inst);
    }

    fn round(&mut self, value: Value, rounding: Rounding) {
        self.register(self.body.operands(value)[0]);
        self.define(value, Constraint::Register, Inst::Round(rounding));
    }

    /// `x` from a `~x` that may be folded.
    fn inverted(&self, value: Value) -> Option<Value> {
        let (operand, mask) = self.sole_use_of(value, Binary::Xor)?;
        (self.integer(mask) == Some(-1)).then_some(operand)
    }

    /// Selects a form that overwrites no operand, and returns whether there is one.
    pub(super) fn three_operands(&mut self, value: Value, op: Binary, left: Value, right: Value) -> bool {
        let kind = self.body[value].kind;
        let (wide, size) = (is_wide(kind), size_of(kind));
        let (vex, register, other) = match (op, kind.is_float()) {
            _ if !self.options.is_x86_64_v3() => return false,
            (Binary::Add, true) => (vex::ADD[wide], left, right),
            (Binary::Sub, true) => (vex::SUB[wide], left, right),
            (Binary::Mul, true) => (vex::MUL[wide], left, right),
            (Binary::Div, true) => (vex::DIV[wide], left, right),
            _ if self.known(right).is_some() => return false,
            (Binary::Shl, _) => (vex::SHLX, right, left),
            (Binary::Shr, _) => (vex::SARX, right, left),
            (Binary::Ushr, _) => (vex::SHRX, right, left),
            (Binary::And, _) if let Some(inverted) = self.inverted(left) => (vex::ANDN, inverted, right),
            (Binary::And, _) if let Some(inverted) = self.inverted(right) => (vex::ANDN, inverted, left),
            (Binary::Or, _) if let Some((rotated, distance)) = self.rotation(left, right) => {
                self.register(rotated);
                self.define(
                    value,
                    Constraint::Register,
                    Inst::RotateRight(size, (8 << size as u8) - distance),
                );
                return true;
            }
            _ => return false,
        };
        self.register(register);
        let other = self.register_or_memory(other);
        self.define(value, Constraint::Register, Inst::Three(vex, size, other));
        true
    }
}
