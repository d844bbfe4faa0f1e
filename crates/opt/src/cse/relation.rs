//! One form for every condition: two values, and the outcomes of comparing them for which it holds. Swapped,
//! negated and three-way spellings of a comparison all lead to it, with NaN an outcome of its own.

use std::cmp::Ordering;

use cortado_ir::{Binary, Body, Constant, Op, Value};

use super::facts::{CONDITION_DEPTH_LIMIT, Facts};
use crate::fold;
use crate::range::{Outcomes, Range};

/// Its values are leaders: a constant on the right, else the lower index on the left.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Relation {
    pub left: Value,
    pub right: Value,
    pub outcomes: Outcomes,
}

impl Relation {
    pub fn new(body: &Body, facts: &Facts, outcomes: Outcomes, a: Value, b: Value) -> Self {
        let (a, b) = (facts.leader(body, a), facts.leader(body, b));
        let rank = |value| (body.constant(value).is_some(), value);
        if rank(a) <= rank(b) {
            Self { left: a, right: b, outcomes }
        } else {
            Self { left: b, right: a, outcomes: outcomes.swapped() }
        }
    }

    /// Between the first two operands of an instruction.
    pub fn between(body: &Body, facts: &Facts, outcomes: Outcomes, user: Value) -> Self {
        let operands = body.operands(user);
        Self::new(body, facts, outcomes, operands[0], operands[1])
    }

    pub fn negated(self, body: &Body) -> Self {
        Self { outcomes: Outcomes::possible_for(body[self.left].kind) - self.outcomes, ..self }
    }

    /// The same condition on the operands of `left`, if that is itself the result of a comparison.
    pub fn inner(self, body: &Body, facts: &Facts) -> Option<Self> {
        let Constant::Int(bound) = body.constant(self.right)? else { return None };
        let holds_for = |result: i32| self.outcomes.contains(Outcomes::only(result.cmp(&bound)));
        let mut outcomes = Outcomes::empty();
        match body[self.left].op {
            Op::Compare(bias) => {
                for order in [Ordering::Less, Ordering::Equal, Ordering::Greater] {
                    outcomes.set(Outcomes::only(order), holds_for(order as i32));
                }
                outcomes.set(Outcomes::UNORDERED, holds_for(fold::nan_order(bias) as i32));
                outcomes &= Outcomes::possible_for(body[body.operands(self.left)[0]].kind);
            }
            Op::Test(condition) => {
                outcomes.set(Outcomes::satisfying(condition), holds_for(1));
                outcomes.set(Outcomes::satisfying(condition.negated()), holds_for(0));
            }
            Op::Binary(Binary::Xor) if bound == 0 => {
                let inverted = inverted_boolean(body, facts, self.left)?;
                outcomes.set(Outcomes::EQUAL, holds_for(1));
                outcomes.set(Outcomes::UNEQUAL, holds_for(0));
                return Some(Self::new(body, facts, outcomes, inverted, self.right));
            }
            _ => return None,
        }
        Some(Self::between(body, facts, outcomes, self.left))
    }

    pub fn innermost(self, body: &Body, facts: &Facts) -> Self {
        let forms = std::iter::successors(Some(self), |outer| outer.inner(body, facts));
        forms.take(CONDITION_DEPTH_LIMIT as usize).last().unwrap_or(self)
    }
}

/// The `b` of `b ^ 1`, if it is 0 or 1.
pub(super) fn inverted_boolean(body: &Body, facts: &Facts, value: Value) -> Option<Value> {
    let (Op::Binary(Binary::Xor), &[inverted, one]) = (body[value].op, body.operands(value)) else {
        return None;
    };
    (body.constant(one) == Some(Constant::Int(1)) && facts.range(body, inverted).is_within(Range::BOOLEAN))
        .then_some(inverted)
}
