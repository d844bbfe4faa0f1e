//! Proves that one int is at most another through a chain of comparisons and arithmetic, as in
//! `i + 1 < a.length` from `i < n` and `n = a.length - 1`. All sums here are exact, and never wrap.

use cortado_ir::{Binary, Body, Checks, Op, Value};
use cortado_model::Kind;

use super::Walk;
use super::facts::Facts;
use super::key::{Key, offset};
use super::relation::Relation;
use crate::range::{Outcomes, Range};

/// How many pairs of values one proof may look at, and how long its chain may be.
const STEP_LIMIT: u32 = 24;
const DEPTH_LIMIT: u32 = 6;

/// Whether a relation between two ints holds, if a chain shows that.
pub(super) fn decide(
    body: &Body,
    facts: &Facts,
    Relation { left, right, outcomes }: Relation,
) -> Option<bool> {
    // Ranges have settled whatever a constant can settle.
    if body.constant(right).is_some() {
        return None;
    }
    [(left, right, outcomes), (right, left, outcomes.swapped())].into_iter().find_map(|(a, b, outcomes)| {
        let (gap, holds) = match (Outcomes::LESS | Outcomes::EQUAL).decide(outcomes) {
            Some(holds) => (0, holds),
            None => (1, outcomes.contains(Outcomes::LESS)),
        };
        is_at_most(body, facts, a, gap, b).then_some(holds)
    })
}

/// Whether `a + gap <= b`.
fn is_at_most(body: &Body, facts: &Facts, a: Value, gap: i64, b: Value) -> bool {
    Proof { body, facts, steps: STEP_LIMIT }.is_at_most(a, gap, b, DEPTH_LIMIT)
}

struct Proof<'a> {
    body: &'a Body,
    facts: &'a Facts,
    steps: u32,
}

impl Proof<'_> {
    fn low(&self, value: Value) -> i64 {
        self.facts.range(self.body, value).low.into()
    }

    fn high(&self, value: Value) -> i64 {
        self.facts.range(self.body, value).high.into()
    }

    fn is_at_most(&mut self, a: Value, gap: i64, b: Value, depth: u32) -> bool {
        let (body, facts) = (self.body, self.facts);
        let (a, b) = (facts.leader(body, a), facts.leader(body, b));
        if a == b {
            return gap <= 0;
        } else if self.high(a) + gap <= self.low(b) {
            return true;
        } else if depth == 0 || self.steps == 0 {
            return false;
        }
        self.steps -= 1;
        let mut above = facts.upper_bounds(a).map(|(bound, is_strict)| (bound, -i64::from(is_strict)));
        if above.any(|(bound, step)| self.is_at_most(bound, gap + step, b, depth - 1)) {
            return true;
        }
        // A sum that wraps past the least int is larger than it should be, and past the greatest smaller.
        if let Some((base, step)) = offset(body, a)
            && self.low(base) + step >= i32::MIN.into()
            && self.is_at_most(base, gap + step, b, depth - 1)
        {
            return true;
        }
        offset(body, b).is_some_and(|(base, step)| {
            self.high(base) + step <= i32::MAX.into() && self.is_at_most(a, gap - step, base, depth - 1)
        })
    }
}

impl Walk<'_, '_> {
    /// Learns how the result of an instruction that has completed compares with its operands.
    pub fn learn_bounds(&mut self, value: Value, key: Option<Key>) {
        if self.body[value].checks.contains(Checks::BOUNDS) {
            let (array, index) = (self.body.operands(value)[0], self.body.operands(value)[1]);
            if let Some(length) = self.length_of(array) {
                let is_inside = Relation::new(self.body, &self.state.facts, Outcomes::LESS, index, length);
                self.state.facts.assume(self.body, is_inside);
            }
        }
        let (body, facts) = (&*self.body, &mut self.state.facts);
        if body[value].kind != Kind::Int {
            return;
        }
        let is_natural = |facts: &Facts, value| facts.range(body, value).low >= 0;
        match (key, body[value].op, body.operands(value)) {
            (Some(Key::Min(a, b)), ..) => {
                let [x, y] = [a, b].map(|operand| facts.range(body, operand));
                facts.narrow(body, value, Range::new(x.low.min(y.low), x.high.min(y.high)));
                facts.add_bound(body, value, a, false);
                facts.add_bound(body, value, b, false);
            }
            (Some(Key::Max(a, b)), ..) => {
                let [x, y] = [a, b].map(|operand| facts.range(body, operand));
                facts.narrow(body, value, Range::new(x.low.max(y.low), x.high.max(y.high)));
            }
            (_, Op::Binary(Binary::And), &[a, b]) => {
                for mask in [a, b].into_iter().filter(|&mask| body.constant(mask).is_none()) {
                    // More may be known of `length` now than was when `length - 1` was computed.
                    let is_positive_less_one = offset(body, facts.leader(body, mask))
                        .is_some_and(|(base, step)| step == -1 && facts.range(body, base).low > 0);
                    if is_positive_less_one || is_natural(facts, mask) {
                        facts.narrow(body, value, Range::NON_NEGATIVE);
                        facts.add_bound(body, value, mask, false);
                    }
                }
            }
            // The division has completed, so the divisor is not zero.
            (_, Op::Binary(Binary::Rem), &[_, divisor]) if is_natural(facts, divisor) => {
                facts.add_bound(body, value, divisor, true);
            }
            (_, Op::Binary(Binary::Shr | Binary::Ushr), &[shifted, _]) if is_natural(facts, shifted) => {
                facts.narrow(body, value, Range::new(0, facts.range(body, shifted).high));
                facts.add_bound(body, value, shifted, false);
            }
            (_, Op::Binary(Binary::Div), &[a, b]) if is_natural(facts, a) && facts.range(body, b).low > 0 => {
                let [x, y] = [a, b].map(|operand| facts.range(body, operand));
                facts.narrow(body, value, Range::new(x.low / y.high, x.high / y.low));
                facts.add_bound(body, value, a, false);
            }
            (_, Op::Binary(op @ (Binary::Mul | Binary::Shl)), &[a, b]) => {
                if let Some(range) = natural_product(op, facts.range(body, a), facts.range(body, b)) {
                    facts.narrow(body, value, range);
                }
            }
            (_, Op::Binary(Binary::Sub), &[a, b]) if body.constant(b).is_none() && is_natural(facts, b) => {
                let is_ordered = is_at_most(body, facts, b, 0, a);
                if is_ordered {
                    facts.narrow(body, value, Range::NON_NEGATIVE);
                }
                if is_ordered || is_natural(facts, a) {
                    facts.add_bound(body, value, a, facts.range(body, b).low > 0);
                }
            }
            _ => {}
        }
    }
}

/// The range of a product or left shift of what is not negative, unless it may wrap.
fn natural_product(op: Binary, a: Range, b: Range) -> Option<Range> {
    let b = if op == Binary::Shl { Range::exactly(1i32.wrapping_shl(b.constant()? as u32)) } else { b };
    let high = a.high.checked_mul(b.high).filter(|_| a.low >= 0 && b.low >= 0)?;
    Some(Range::new(a.low * b.low, high))
}
