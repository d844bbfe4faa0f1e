//! Finds the parameters of a loop that only grow or only shrink, and bounds each by the value that it starts
//! with. A counter that may wrap does neither, so every step needs a test that keeps it from the end of the ints.

use cortado_ir::{Binary, Block, Incoming, Op, Value};
use cortado_model::Kind;

use super::Walk;
use super::key::offset;
use crate::range::{Outcomes, Range};

/// How many edges above a back edge are searched for a test of the counter.
const TEST_LIMIT: usize = 32;
/// A loop with more back edges, or a parameter past this many, is not examined.
const BACK_EDGE_LIMIT: usize = 8;
const PARAMETER_LIMIT: usize = 16;

impl Walk<'_, '_> {
    /// The walk has come by `entry`, the only way in, to a header that dominates its back edges.
    pub fn bound_counters(&mut self, entry: Incoming) {
        if self.back_edges().count() > BACK_EDGE_LIMIT {
            return;
        }
        for index in 0..self.body[self.block].params.len().min(PARAMETER_LIMIT) {
            let counter = self.body[self.block].params[index];
            if self.body[counter].kind != Kind::Int {
                continue;
            }
            let start = self.body.resolve(self.body[entry.of(self.body).arguments][index]);
            let first = self.state.facts.range(self.body, start);
            // As in `while (--i >= 0)`: it is its first value, or one that passed the tests on the way back.
            let passed = |edge| self.range_passed(edge, counter, self.next_value(edge, index));
            let range = self.back_edges().map(passed).fold(first, Range::hull);
            let grows = self.direction(counter, index, range);
            let (body, facts) = (&*self.body, &mut self.state.facts);
            facts.narrow(body, counter, range);
            match grows {
                Some(true) => {
                    facts.narrow(body, counter, Range::new(first.low, i32::MAX));
                    facts.add_bound(body, start, counter, false);
                }
                Some(false) => {
                    facts.narrow(body, counter, Range::new(i32::MIN, first.high));
                    facts.add_bound(body, counter, start, false);
                }
                None => {}
            }
        }
    }

    fn back_edges(&self) -> impl Iterator<Item = Incoming> {
        let cfg = &self.cx.graph.cfg;
        let latest_first = cfg.incoming(self.block).iter().rev().copied();
        latest_first.take_while(|edge| cfg.is_retreating(edge.from, self.block))
    }

    fn next_value(&self, edge: Incoming, index: usize) -> Value {
        self.body.resolve(self.body[edge.of(self.body).arguments][index])
    }

    /// The range of `next` on a back edge, from tests of itself or of the counter that it steps.
    fn range_passed(&self, edge: Incoming, counter: Value, next: Value) -> Range {
        let range = self.range_along(edge, next);
        let step = offset(self.body, next).filter(|&(base, _)| self.body.resolve(base) == counter);
        step.and_then(|(_, step)| i32::try_from(step).ok()).map_or(range, |step| {
            range.meet(Range::of_binary(Binary::Add, self.range_along(edge, counter), Range::exactly(step)))
        })
    }

    /// Whether the parameter, which stays in `range`, grows, if all back edges step it one way and none can wrap.
    fn direction(&self, counter: Value, index: usize, range: Range) -> Option<bool> {
        let mut grows = None;
        for edge in self.back_edges() {
            let next = self.next_value(edge, index);
            if next == counter {
                continue;
            }
            let (_, step) =
                offset(self.body, next).filter(|&(base, _)| self.body.resolve(base) == counter)?;
            let before = range.meet(self.range_along(edge, counter));
            let end = if step > 0 { before.high } else { before.low };
            if i32::try_from(i64::from(end) + step).is_err() || *grows.get_or_insert(step > 0) != (step > 0) {
                return None;
            }
        }
        grows
    }

    /// What the tests that every path from the header to `edge` passes say about `value`.
    fn range_along(&self, back_edge: Incoming, value: Value) -> Range {
        let (body, graph) = (&*self.body, &*self.cx.graph);
        let parent = |block: &Block| graph.dominators.parent(*block);
        let above = std::iter::successors(Some(back_edge.from), parent).take_while(|&it| it != self.block);
        let only_ways_in = above.take(TEST_LIMIT).filter_map(|block| match graph.cfg.incoming(block) {
            &[only] => Some(only),
            _ => None,
        });
        let mut range = Range::of(body, value);
        for edge in std::iter::once(back_edge).chain(only_ways_in) {
            let Op::If(condition) = body.exit(edge.from) else { continue };
            let [a, b] = [0, 1].map(|at| body.resolve(body.operands(body[edge.from].terminator)[at]));
            let outcomes = Outcomes::along(condition, edge.edge);
            for (tested, other, outcomes) in [(a, b, outcomes), (b, a, outcomes.swapped())] {
                if tested == value {
                    range = range.given(outcomes, self.range_ahead(other), Kind::Int);
                }
            }
        }
        range
    }

    /// The range of a value that the walk may not have reached, such as `a.length - 1` in the loop's test.
    fn range_ahead(&self, value: Value) -> Range {
        let range = |value: Value| match self.body[self.body.resolve(value)].op {
            Op::ArrayLength => {
                self.state.facts.range(self.body, value).meet(Range::new(0, self.cx.program.longest_array()))
            }
            _ => self.state.facts.range(self.body, value),
        };
        match (self.body[value].op, self.body.operands(value)) {
            (Op::Binary(op), &[a, b]) => range(value).meet(Range::of_binary(op, range(a), range(b))),
            _ => range(value),
        }
    }
}
