//! Selection for comparisons, which are made again inside each instruction that depends on them.

use cortado_ir::low::Scalar;
use cortado_ir::{Binary, Condition, NanBias, Op, Value};
use cortado_model::Kind;
use cortado_regalloc::linear_scan::{Constraint, Role};

use super::memory::size_in_memory;
use super::{Selector, size_of};
use crate::x86_64::inst::{Arg, Comparer, Inst, Predicate};
use crate::x86_64::operand::{Flags, Size};

fn flags_of(condition: Condition, is_unsigned: bool) -> Flags {
    match (condition, is_unsigned) {
        (Condition::Eq, _) => Flags::Equal,
        (Condition::Ne, _) => Flags::NotEqual,
        (Condition::Lt, false) => Flags::Less,
        (Condition::Ge, false) => Flags::GreaterOrEqual,
        (Condition::Gt, false) => Flags::Greater,
        (Condition::Le, false) => Flags::LessOrEqual,
        (Condition::Lt, true) => Flags::Below,
        (Condition::Ge, true) => Flags::AboveOrEqual,
        (Condition::Gt, true) => Flags::Above,
        (Condition::Le, true) => Flags::BelowOrEqual,
    }
}

impl Selector<'_> {
    /// It may push an instruction, so it comes before any operand of the one that it is for.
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
        if !is_unsigned && let Some(predicate) = self.range_test(condition, left, right) {
            return predicate;
        }
        self.comparison(flags_of(condition, is_unsigned), left, right)
    }

    fn range_test(&mut self, condition: Condition, left: Value, right: Value) -> Option<Predicate> {
        let (operand, addend, limit) = self.unsigned_range(left, right)?;
        let sum = self.out.temporary(Kind::Int);
        self.register(operand);
        self.out.operand(sum, Role::Def, Constraint::Register);
        self.out.push(Inst::Add(Size::Dword, addend));
        let (left, right) =
            (Arg::Operand(self.out.operand(sum, Role::Use, Constraint::Register)), Arg::Immediate(limit));
        Some(Predicate {
            comparer: Comparer::Cmp,
            size: Size::Dword,
            left,
            right,
            flags: flags_of(condition, true),
        })
    }

    /// Signed.
    fn against_zero(&mut self, condition: Condition, value: Value) -> Predicate {
        let (body, (condition, value, other)) = (self.body, self.through_tests(condition, value));
        if let Some(right) = other {
            return self.plain_predicate(condition, value, right);
        }
        let (flags, size) = (flags_of(condition, false), size_of(body[value].kind));
        if let Op::Compare(bias) = body[value].op {
            self.out.absorb(value);
            return self.ordering(condition, bias, value);
        }
        if condition.is_equality()
            && let Some((left, right)) = self.sole_use_of(value, Binary::And)
        {
            return self.bit_test(flags, left, right);
        }
        let (size, left) = match self.foldable_load(value) {
            // Extension keeps the sign, but for a char, and shifting keeps zero.
            Some(location) if location.scalar != Scalar::Char || condition.is_equality() => {
                (size_in_memory(location.scalar), Arg::Memory(self.place(value, location)))
            }
            _ => (size, self.register_or_memory(value)),
        };
        Predicate { comparer: Comparer::Cmp, size, left, right: Arg::Immediate(0), flags }
    }

    /// Signed, with no further test looked through.
    fn plain_predicate(&mut self, condition: Condition, left: Value, right: Value) -> Predicate {
        if let Some(predicate) = self.range_test(condition, left, right) {
            return predicate;
        }
        match self.known(left).is_some() {
            true => self.comparison(flags_of(condition.swapped(), false), right, left),
            false => self.comparison(flags_of(condition, false), left, right),
        }
    }

    fn comparison(&mut self, flags: Flags, left: Value, right: Value) -> Predicate {
        let size = size_of(self.body[left].kind);
        let (size, left, right) = if let Some(location) = self.foldable_load(left)
            && let Some(right) = self.as_stored(right, location.scalar)
            && match location.scalar {
                // Sign extension keeps the unsigned order too.
                Scalar::Byte => matches!(right, Arg::Immediate(-128..=127)),
                Scalar::Char | Scalar::Short => false,
                _ => true,
            } {
            (size_in_memory(location.scalar), Arg::Memory(self.place(left, location)), right)
        } else if self.immediate(right).is_some() || self.whole_load(left).is_some() {
            (size, self.register_or_memory(left), self.register_or_immediate(right))
        } else {
            (size, self.register(left), self.register_or_memory(right))
        };
        Predicate { comparer: Comparer::Cmp, size, left, right, flags }
    }

    fn bit_test(&mut self, flags: Flags, left: Value, right: Value) -> Predicate {
        let (left, right) = self.ordered(Binary::And, left, right);
        let size = size_of(self.body[left].kind);
        let (size, left, right) = match self.small(right) {
            Some(mask @ 0..=0xff) => {
                let left = match self.foldable_load(left) {
                    Some(location) => Arg::Memory(self.place(left, location)),
                    None => self.register_or_memory(left),
                };
                (Size::Byte, left, Arg::Immediate((mask as i8).into()))
            }
            Some(mask) => (size, self.register_or_memory(left), Arg::Immediate(mask)),
            None => (size, self.register_or_memory(right), self.register(left)),
        };
        Predicate { comparer: Comparer::Test, size, left, right, flags }
    }

    /// The condition on the result of `compare` and 0.
    fn ordering(&mut self, condition: Condition, bias: NanBias, compare: Value) -> Predicate {
        let (left, right) = (self.body.operands(compare)[0], self.body.operands(compare)[1]);
        let kind = self.body[left].kind;
        if !kind.is_float() {
            return match self.integer(right) {
                Some(0) => self.against_zero(condition, left),
                _ => self.plain_predicate(condition, left, right),
            };
        }
        // The processor takes NaN as less. Where it is to be greater, the other operand is less.
        let (condition, left, right) = match bias {
            NanBias::Less => (condition, left, right),
            NanBias::Greater => (condition.swapped(), right, left),
        };
        let (left, right) = (self.register(left), self.register_or_memory(right));
        Predicate {
            comparer: Comparer::Ucomi,
            size: size_of(kind),
            left,
            right,
            flags: flags_of(condition, true),
        }
    }

    pub(super) fn three_way(&mut self, value: Value, bias: NanBias) {
        let (left, right) = (self.body.operands(value)[0], self.body.operands(value)[1]);
        let inst = if self.body[left].kind.is_float() {
            Inst::Sign(self.ordering(Condition::Gt, bias, value), bias == NanBias::Greater)
        } else {
            Inst::Sign(self.comparison(Flags::Greater, left, right), false)
        };
        self.define(value, Constraint::Register, inst);
    }

    pub(super) fn select(&mut self, value: Value) {
        let &[condition, if_nonzero, if_zero] = self.body.operands(value) else {
            unreachable!("three operands")
        };
        let predicate = self.against_zero(Condition::Ne, condition);
        let first = self.read(if_nonzero, Constraint::Register);
        self.register(if_zero);
        let kind = self.body[value].kind;
        self.define(value, Constraint::SameAsEither(first as u8), Inst::Select(predicate, size_of(kind)));
    }
}
