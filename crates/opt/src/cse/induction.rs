//! Finds the parameters of a loop that only grow or only shrink, and bounds each by the value that it starts
//! with. A counter that may wrap does neither, so every step needs a test that keeps it from the end of the ints.

use cortado_ir::{Block, Incoming, Op, Value};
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
        for index in 0..self.body[self.block].params.len().min(PARAMETER_LIMIT) {
            let counter = self.body[self.block].params[index];
            if self.body[counter].kind != Kind::Int {
                continue;
            }
            let start = self.body.resolve(self.body[entry.of(self.body).arguments][index]);
            let first = self.state.facts.range(self.body, start);
            let Some(grows) = self.direction(counter, index, first) else { continue };
            let (body, facts) = (&*self.body, &mut self.state.facts);
            if grows {
                facts.narrow(body, counter, Range::new(first.low, i32::MAX));
                facts.add_bound(body, start, counter, false);
            } else {
                facts.narrow(body, counter, Range::new(i32::MIN, first.high));
                facts.add_bound(body, counter, start, false);
            }
        }
    }

    /// Whether the parameter grows, if all back edges step it one way and none can wrap.
    fn direction(&self, counter: Value, index: usize, first: Range) -> Option<bool> {
        let (body, cfg) = (&*self.body, &self.cx.graph.cfg);
        let back_edges = || {
            let latest_first = cfg.incoming(self.block).iter().rev();
            latest_first.take_while(|edge| cfg.is_retreating(edge.from, self.block))
        };
        let count = Some(back_edges().count()).filter(|&count| count <= BACK_EDGE_LIMIT)?;
        let mut grows = None;
        for &edge in back_edges() {
            let next = body.resolve(body[edge.of(body).arguments][index]);
            if next == counter {
                continue;
            }
            let (_, step) = offset(body, next).filter(|&(base, _)| body.resolve(base) == counter)?;
            let mut before = self.range_along(edge, counter);
            if count == 1 {
                // As in `while (--i >= 0)`: the counter is its first value, or one that passed the test.
                before = before.meet(first.hull(self.range_along(edge, next)));
            }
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
        let mut range = Range::ANY;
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
        let range = |value| self.state.facts.range(self.body, value);
        match (self.body[value].op, self.body.operands(value)) {
            (Op::Binary(op), &[a, b]) => range(value).meet(Range::of_binary(op, range(a), range(b))),
            _ => range(value),
        }
    }
}
