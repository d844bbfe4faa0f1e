//! Shapes in the IR that more than one target has an instruction for.

use cortado_ir::Conversion::{ToByte, ToChar, ToInt, ToShort};
use cortado_ir::low::{Location, Low, Order, Scalar};
use cortado_ir::{Binary, Condition, Op, Value};
use cortado_model::Kind;

use super::{Select, Selector};

pub fn is_commutative(op: Binary) -> bool {
    matches!(op, Binary::Add | Binary::Mul | Binary::And | Binary::Or | Binary::Xor)
}

#[inline]
pub fn is_ordered(location: Location) -> bool {
    !matches!(location.order, Order::Immutable | Order::Plain)
}

impl<I: Select> Selector<'_, I> {
    /// A load that the current instruction may make itself.
    #[inline]
    pub fn foldable_load(&self, value: Value) -> Option<Location> {
        match self.body[value].op {
            Op::Low(Low::Load(location)) if self.out.may_fold(value) && !self.out.is_needed(value) => {
                Some(location)
            }
            _ => None,
        }
    }

    /// Looks through a conversion that changes no bit that is stored.
    pub fn untruncated(&self, value: Value, scalar: Scalar) -> Value {
        match (self.body[value].op, scalar) {
            (Op::Convert(ToByte), Scalar::Byte)
            | (Op::Convert(ToChar | ToShort), Scalar::Byte | Scalar::Char | Scalar::Short)
                if self.out.has_one_use(value) =>
            {
                self.body.operands(value)[0]
            }
            (Op::Convert(ToInt), _)
                if self.out.has_one_use(value)
                    && self.body[self.body.operands(value)[0]].kind == Kind::Long =>
            {
                self.body.operands(value)[0]
            }
            _ => value,
        }
    }

    /// `x` and `n` from `x << n` and `x >>> -n`, in either order.
    pub fn rotation(&self, left: Value, right: Value) -> Option<(Value, u8)> {
        let mask = if self.body[left].kind == Kind::Long { 63 } else { 31 };
        [(left, right), (right, left)].into_iter().find_map(|(up, down)| {
            let (up, down) = (self.sole_use_of(up, Binary::Shl)?, self.sole_use_of(down, Binary::Ushr)?);
            let (distance, back) = (self.small(up.1)? & mask, self.small(down.1)? & mask);
            (up.0 == down.0 && distance + back == mask + 1).then_some((up.0, distance as u8))
        })
    }

    /// A branch has no unsigned conditions, so the IR compares `x + c` with a limit, both with their sign bits
    /// flipped. Gives `x`, and `c` and the limit flipped back, which makes them short.
    pub fn unsigned_range(&self, left: Value, right: Value) -> Option<(Value, i32, i32)> {
        let limit = self.small(right)? ^ i32::MIN;
        let (operand, addend) = self.sole_use_of(left, Binary::Add)?;
        let addend = self.small(addend)? ^ i32::MIN;
        (self.body[left].kind == Kind::Int && (0..=0xffff).contains(&limit))
            .then_some((operand, addend, limit))
    }

    /// The signed comparison that holds when that of `value` with 0 does. With no right operand, that is 0.
    pub fn through_tests(
        &mut self,
        mut condition: Condition,
        mut value: Value,
    ) -> (Condition, Value, Option<Value>) {
        while let Op::Test(inner) = self.body[value].op
            && condition.is_equality()
            && self.body[value].block == self.block
        {
            self.out.absorb(value);
            condition = if condition == Condition::Ne { inner } else { inner.negated() };
            let (left, right) = (self.body.operands(value)[0], self.body.operands(value)[1]);
            if self.integer(right) != Some(0) {
                return (condition, left, Some(right));
            }
            value = left;
        }
        (condition, value, None)
    }

    /// The operands of a binary operation that only the current instruction uses, and may take over.
    pub fn sole_use_of(&self, value: Value, op: Binary) -> Option<(Value, Value)> {
        let data = &self.body[value];
        (data.op == Op::Binary(op) && data.block == self.block && self.out.has_one_use(value))
            .then(|| (self.body.operands(value)[0], self.body.operands(value)[1]))
    }
}
