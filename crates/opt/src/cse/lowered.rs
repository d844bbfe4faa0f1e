//! The walk over lowered operations: traps are guards, as checks were before, and constants join addresses.

use cortado_ir::low::{Base, CLASS_OF_OBJECT, Comparison, Index, Location, Low, Scalar};
use cortado_ir::{Condition, Op, Value};
use cortado_model::Kind;

use super::Walk;
use super::checks::Linked;
use super::key::offset;
use super::relation::Relation;
use crate::fold;
use crate::range::{Outcomes, Range};
use crate::rewrites::Rewrite;

impl Walk<'_, '_> {
    pub fn visit_lowered(&mut self, value: Value, low: Low) {
        match low {
            Low::Trap(comparison, _) | Low::CallIf(comparison, _) if self.never_holds(value, comparison) => {
                self.remove(Rewrite::RemoveTrap, value);
            }
            Low::Load(CLASS_OF_OBJECT) => self.fold_class(value),
            Low::Load(at) => self.fold_address(value, at, Low::Load),
            // Which card a store marks may depend on how its address is spelled.
            Low::Store(at) if at.scalar.kind() != Kind::Reference => self.fold_address(value, at, Low::Store),
            _ => {}
        }
    }

    fn compared(&self, trap: Value) -> [Value; 2] {
        [0, 1].map(|index| self.state.facts.leader(self.body, self.body.operands(trap)[index]))
    }

    /// Whether the sign bit is known to be clear.
    fn is_natural(&self, value: Value) -> bool {
        match self.body[value].kind {
            Kind::Int => self.state.facts.range(self.body, value).low >= 0,
            _ => self.body.constant(value).and_then(fold::integer).is_some_and(|constant| constant >= 0),
        }
    }

    fn never_holds(&self, trap: Value, comparison: Comparison) -> bool {
        let [left, right] = self.compared(trap);
        let fails = Outcomes::satisfying(comparison.condition.negated());
        // A number that is at least one with no sign bit has none either, so both orders agree on the two.
        let is_as_signed = lesser(comparison, left, right).is_none_or(|(lesser, _)| self.is_natural(lesser));
        let (body, facts) = (&*self.body, &self.state.facts);
        is_as_signed && facts.decide(body, Relation::new(body, facts, fails, left, right)) == Some(true)
            || self.has_linked(Linked::Passed(comparison, left, right))
    }

    /// A trap that has completed found its comparison false.
    pub fn learn_from_trap(&mut self, trap: Value) {
        let Op::Low(Low::Trap(comparison, _)) = self.body[trap].op else { return };
        let [left, right] = self.compared(trap);
        if let Some((lesser, greater)) = lesser(comparison, left, right) {
            self.state.linked.insert(Linked::Passed(comparison, left, right), ());
            if !self.is_natural(greater) {
                return;
            } else if self.body[lesser].kind == Kind::Int {
                self.state.facts.narrow(self.body, lesser, Range::NON_NEGATIVE);
            }
        }
        let (body, facts) = (&*self.body, &mut self.state.facts);
        let fails = Outcomes::satisfying(comparison.condition.negated());
        facts.assume(body, Relation::new(body, facts, fails, left, right));
    }

    /// Moves a constant index, or one that is added to the index or the address, into the offset.
    fn fold_address(&mut self, access: Value, at: Location, make: fn(Location) -> Low) {
        let (body, facts) = (&*self.body, &self.state.facts);
        let Some(last) = at.operand_count().checked_sub(1) else { return };
        let operands = body.operands(access);
        let scale = match at.index {
            Index::Element if at.scalar != Scalar::WordReference => at.scalar.size(0).into(),
            Index::Bytes => 1,
            // An int that holds an address is not extended as its sum with an offset would be.
            Index::None if at.base == Base::Address && body[operands[0]].kind == Kind::Long => 1,
            Index::Element | Index::None => return,
        };
        let constant = body.constant(operands[last]).and_then(fold::integer);
        let (rest, step) = match (constant, offset(body, operands[last])) {
            // With a null base the index is the address.
            (Some(_), _) if at.index == Index::Bytes && at.base == Base::Object => return,
            (Some(constant), _) if at.index != Index::None => (None, constant),
            (None, Some((rest, step))) => (Some(body.resolve(rest)), step),
            _ => return,
        };
        // An element index is never negative, and nor may the part that remains be.
        if at.index == Index::Element && rest.is_some_and(|rest| facts.range(body, rest).low < 0) {
            return;
        }
        let total = step.checked_mul(scale).and_then(|bytes| at.offset.checked_add(bytes.try_into().ok()?));
        let Some(offset) = total.filter(|_| self.cx.rewrites.allow(Rewrite::FoldAddress)) else { return };
        let list = self.body[access].operands;
        if let Some(rest) = rest {
            self.body[list][last] = rest;
        } else {
            self.body[list].copy_within(last + 1.., last);
            self.body[access].operands.truncate(list.len() - 1);
        }
        let index = if rest.is_some() { at.index } else { Index::None };
        self.body[access].op = Op::Low(make(Location { index, offset, ..at }));
    }
}

/// For an unsigned ordering that is false, the operand that is then the lesser or equal, and the other.
fn lesser(comparison: Comparison, left: Value, right: Value) -> Option<(Value, Value)> {
    match comparison.condition {
        Condition::Ge | Condition::Gt if comparison.is_unsigned => Some((left, right)),
        Condition::Le | Condition::Lt if comparison.is_unsigned => Some((right, left)),
        _ => None,
    }
}
