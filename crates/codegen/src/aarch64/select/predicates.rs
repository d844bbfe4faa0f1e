//! Selection for comparisons, which are made again inside each instruction that depends on them.

use cortado_ir::{Binary, Condition, NanBias, Op, Value};
use cortado_model::Kind;

use super::Selector;
use crate::aarch64::encode::{Alu, Choice};
use crate::aarch64::immediate;
use crate::aarch64::inst::{Input, Inst, Predicate};
use crate::aarch64::operand::{Flags, Second, Size};
use crate::machine::Known;

fn flags_of(condition: Condition, is_unsigned: bool) -> Flags {
    let (signed, unsigned) = match condition {
        Condition::Eq => (Flags::Eq, Flags::Eq),
        Condition::Ne => (Flags::Ne, Flags::Ne),
        Condition::Lt => (Flags::Lt, Flags::Lo),
        Condition::Ge => (Flags::Ge, Flags::Hs),
        Condition::Gt => (Flags::Gt, Flags::Hi),
        Condition::Le => (Flags::Le, Flags::Ls),
    };
    if is_unsigned { unsigned } else { signed }
}

impl Selector<'_> {
    pub(super) fn predicate(
        &mut self,
        condition: Condition,
        is_unsigned: bool,
        left: Value,
        right: Value,
    ) -> Predicate {
        if self.known(left).is_some() && self.known(right).is_none() {
            return self.predicate(condition.swapped(), is_unsigned, right, left);
        }
        if self.integer(right) == Some(0) && (!is_unsigned || condition.is_equality()) {
            return self.against_zero(condition, left);
        }
        if !is_unsigned && let Some((operand, addend, limit)) = self.unsigned_range(left, right) {
            let mut left = self.register(operand);
            if addend != 0 {
                let sum = self.add_constant(Kind::Int, left, addend.into());
                left = self.compute(Kind::Int, sum);
            }
            return self.against_constant(flags_of(condition, true), Kind::Int, left, limit.into());
        }
        self.comparison(flags_of(condition, is_unsigned), left, right)
    }

    /// Signed.
    fn against_zero(&mut self, condition: Condition, value: Value) -> Predicate {
        let (condition, value, other) = self.through_tests(condition, value);
        if let Some(right) = other {
            return self.predicate(condition, false, value, right);
        }
        if let Op::Compare(bias) = self.body[value].op {
            let (left, right) = (self.body.operands(value)[0], self.body.operands(value)[1]);
            self.out.absorb(value);
            return match self.body[left].kind.is_float() {
                true => self.float_comparison(condition, bias, left, right),
                false => self.predicate(condition, false, left, right),
            };
        }
        let (flags, size) = (flags_of(condition, false), self.size(value));
        // It clears the overflow flag, so signed conditions hold too.
        if self.sole_use_of(value, Binary::And).is_some() {
            let (left, right) = self.operands_of(value, Binary::And);
            let (left, right) = (self.register(left), self.second(Alu::Tst, right));
            return Predicate { op: Some(Alu::Tst), size, left, right, flags };
        }
        Predicate { op: Some(Alu::Cmp), size, left: self.register(value), right: Second::Immediate(0), flags }
    }

    fn against_constant(&mut self, flags: Flags, kind: Kind, left: Input, constant: i64) -> Predicate {
        // Adding the negation sets the same flags, unless that is 0 or the least integer.
        let (op, right) = match immediate::arithmetic(constant.wrapping_abs()) {
            Some(_) => (if constant < 0 { Alu::Cmn } else { Alu::Cmp }, Second::Immediate(constant.abs())),
            None => (Alu::Cmp, self.constant(constant, kind).into()),
        };
        Predicate { op: Some(op), size: super::size_of(kind), left, right, flags }
    }

    fn comparison(&mut self, flags: Flags, left: Value, right: Value) -> Predicate {
        let (kind, size, left) = (self.body[left].kind, self.size(left), self.register(left));
        match self.integer(right) {
            Some(constant) => self.against_constant(flags, kind, left, constant),
            None => Predicate { op: Some(Alu::Cmp), size, left, right: self.second(Alu::Cmp, right), flags },
        }
    }

    /// With NaN the flags say less as signed numbers do, and higher as unsigned ones do.
    fn float_comparison(
        &mut self,
        condition: Condition,
        bias: NanBias,
        left: Value,
        right: Value,
    ) -> Predicate {
        let right = match self.known(right) {
            Some(Known::Float(0)) => Second::Immediate(0),
            _ => self.register(right).into(),
        };
        let flags = flags_of(condition, bias == NanBias::Greater);
        Predicate { op: None, size: self.size(left), left: self.register(left), right, flags }
    }

    pub(super) fn three_way(&mut self, value: Value, bias: NanBias) -> Inst {
        let (left, right) = (self.body.operands(value)[0], self.body.operands(value)[1]);
        Inst::Sign(match self.body[left].kind.is_float() {
            true => self.float_comparison(Condition::Lt, bias, left, right),
            false => self.comparison(Flags::Lt, left, right),
        })
    }

    pub(super) fn set(&mut self, condition: Condition, left: Value, right: Value) -> Inst {
        let mut predicate = self.predicate(condition, false, left, right);
        predicate.flags = predicate.flags.negated();
        Inst::Select(predicate, Choice::Csinc, Size::Word, [Input::Zero; 2])
    }

    /// A choice that makes `value` itself, and its operand, which is otherwise zero.
    fn choice_of(&self, value: Value) -> Option<(Choice, Option<Value>)> {
        match self.integer(value) {
            Some(1) => return Some((Choice::Csinc, None)),
            Some(-1) => return Some((Choice::Csinv, None)),
            _ if self.body[value].block != self.block || !self.out.has_one_use(value) => return None,
            _ => {}
        }
        match (self.body[value].op, self.plus_constant(value)) {
            (Op::Negate, _) => Some((Choice::Csneg, Some(self.body.operands(value)[0]))),
            (_, Some((operand, 1))) => Some((Choice::Csinc, Some(operand))),
            _ => self.inverted(value).map(|operand| (Choice::Csinv, Some(operand))),
        }
    }

    pub(super) fn select(&mut self, value: Value) -> Inst {
        let &[condition, mut first, mut second] = self.body.operands(value) else {
            unreachable!("three operands")
        };
        let (mut predicate, size) = (self.against_zero(Condition::Ne, condition), self.size(value));
        if self.body[value].kind.is_float() {
            return Inst::Select(
                predicate,
                Choice::Fcsel,
                size,
                [self.register(first), self.register(second)],
            );
        }
        if self.choice_of(second).is_none() && self.choice_of(first).is_some() {
            (first, second, predicate.flags) = (second, first, predicate.flags.negated());
        }
        let (op, second) = self.choice_of(second).unwrap_or((Choice::Csel, Some(second)));
        let second = second.map_or(Input::Zero, |second| self.register_or_zero(second));
        Inst::Select(predicate, op, size, [self.register_or_zero(first), second])
    }
}
