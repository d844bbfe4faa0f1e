//! What the order of the code says: positions, predecessors, loops, and where calls and fixed registers lie.
//!
//! Instruction `i` reads at position `2i` and writes at `2i + 1`. Loops only guide choices, so they need not
//! be exact: a loop is the stretch of code that a backward edge spans.

use std::ops::Range;

use super::function::{Edge, indices};
use super::lists::{Lists, refill};
use super::{Constraint, Function, RegSet, Safepoint};

pub(super) const NONE: u32 = u32::MAX;

/// How many instructions with fixed registers a choice looks ahead at.
const MAX_DEMANDS: usize = 8;

#[inline]
pub(super) fn early(inst: usize) -> u32 {
    2 * inst as u32
}

#[inline]
pub(super) fn late(inst: usize) -> u32 {
    2 * inst as u32 + 1
}

pub(super) struct Loop {
    pub blocks: Range<usize>,
    pub positions: Range<u32>,
    parent: u32,
}

#[derive(Clone, Copy)]
struct InstFacts {
    block: u32,
    /// The first call from here on.
    next_call: u32,
    /// The next instruction with demands.
    next_demand: u32,
    /// The registers that it names or clobbers, leaving out the clobbers of a call.
    demands: RegSet,
}

#[derive(Default)]
pub(super) struct Flow {
    /// Edge numbers by target.
    predecessors: Lists<u32>,
    pairs: Vec<(u32, u32)>,
    insts: Vec<InstFacts>,
    pub loops: Vec<Loop>,
    /// By block: its innermost loop.
    loop_of: Vec<u32>,
    /// By block: the last one with an edge back to it.
    last_latch: Vec<u32>,
    /// By block, and once more: how often the earlier blocks that call run. Empty without loops.
    calls_before: Vec<f64>,
}

impl Flow {
    pub fn compute(&mut self, function: &Function) {
        self.pairs.clear();
        self.pairs.extend(function.edges.iter().zip(0..).map(|(edge, number)| (edge.target, number)));
        self.predecessors.group(function.block_count(), &self.pairs);
        self.validate(function);
        self.find_loops(function);
        self.find_demands(function);
        self.count_calls(function);
    }

    fn validate(&self, function: &Function) {
        assert!(self.predecessors.get(0).is_empty(), "an edge leads to the entry");
        for (number, block) in function.blocks.iter().enumerate() {
            assert!(!block.insts.is_empty(), "block {number} has no instruction");
            for edge in function.edges_from(number) {
                let target = edge.target as usize;
                let is_sound = function.args(edge).len() == function.params(target).len()
                    && edge.is_catch == self.is_handler(function, target)
                    && if edge.is_catch {
                        block.first_guarded != NONE
                    } else {
                        function.incoming(target).is_empty()
                    };
                assert!(is_sound, "the edge from block {number} does not suit block {target}");
                let has_room = edge.is_catch
                    || self.predecessors.get(target).len() == 1
                    || ends_in_plain_jump(function, number);
                assert!(has_room, "the edge from block {number} to block {target} must be split");
            }
        }
    }

    fn find_loops(&mut self, function: &Function) {
        refill(&mut self.last_latch, function.block_count(), NONE);
        let is_cold = |block: u32| function.blocks[block as usize].is_cold;
        for edge in &function.edges {
            // Cold code that rejoins the hot path jumps backwards too.
            if edge.target <= edge.source && !edge.is_catch && is_cold(edge.source) == is_cold(edge.target) {
                self.last_latch[edge.target as usize] = edge.source;
            }
        }
        self.loops.clear();
        self.loop_of.clear();
        let mut current = NONE;
        for (block, &latch) in self.last_latch.iter().enumerate() {
            while let Some(ended) = self.loops.get(current as usize).filter(|open| open.blocks.end <= block) {
                current = ended.parent;
            }
            if latch != NONE {
                let limit = self.loops.get(current as usize).map_or(usize::MAX, |parent| parent.blocks.end);
                let blocks = block..limit.min(latch as usize + 1);
                let positions = early(function.insts(block).start)..early(function.insts(blocks.end - 1).end);
                self.loops.push(Loop { blocks, positions, parent: current });
                current = self.loops.len() as u32 - 1;
            }
            self.loop_of.push(current);
        }
    }

    fn find_demands(&mut self, function: &Function) {
        let mut facts = InstFacts { block: 0, next_call: NONE, next_demand: NONE, demands: RegSet::EMPTY };
        refill(&mut self.insts, function.inst_count(), facts);
        for block in (0..function.block_count()).rev() {
            for inst in function.insts(block).rev() {
                facts.block = block as u32;
                facts.demands = function.insts[inst].clobbers;
                if facts.demands == RegSet::ALL {
                    (facts.next_call, facts.demands) = (early(inst), RegSet::EMPTY);
                }
                for operand in function.operands(inst) {
                    if let Constraint::Fixed(reg) = operand.constraint {
                        facts.demands |= reg;
                    }
                }
                self.insts[inst] = facts;
                if !facts.demands.is_empty() {
                    facts.next_demand = inst as u32;
                }
            }
        }
    }

    fn count_calls(&mut self, function: &Function) {
        self.calls_before.clear();
        let mut total = 0.0;
        for block in (0..function.block_count()).filter(|_| !self.loops.is_empty()) {
            self.calls_before.push(total);
            if self.insts[function.insts(block).start].next_call < early(function.insts(block).end) {
                total += f64::from(function.blocks[block].frequency);
            }
        }
        self.calls_before.push(total);
    }

    /// How often a block of the loop that calls runs.
    pub fn calls_in(&self, span: &Loop) -> f32 {
        (self.calls_before[span.blocks.end] - self.calls_before[span.blocks.start]) as f32
    }

    #[inline]
    pub fn edges_to<'a>(
        &'a self,
        function: &'a Function,
        block: usize,
    ) -> impl Iterator<Item = &'a Edge> + Clone {
        self.predecessors.get(block).iter().map(|&edge| &function.edges[edge as usize])
    }

    #[inline]
    pub fn is_handler(&self, function: &Function, block: usize) -> bool {
        self.edges_to(function, block).next().is_some_and(|edge| edge.is_catch)
    }

    #[inline]
    pub fn block_at(&self, position: u32) -> usize {
        self.insts[position as usize / 2].block as usize
    }

    /// The number of the block's innermost loop.
    #[inline]
    pub fn loop_of(&self, block: usize) -> Option<usize> {
        Some(self.loop_of[block]).filter(|&number| number != NONE).map(|number| number as usize)
    }

    /// Innermost first.
    #[inline]
    pub fn loops_around(&self, block: usize) -> impl Iterator<Item = &Loop> {
        let innermost = self.loops.get(self.loop_of[block] as usize);
        std::iter::successors(innermost, |inner| self.loops.get(inner.parent as usize))
    }

    /// Where the first call from this position's instruction on reads, or [`NONE`].
    #[inline]
    pub fn next_call(&self, position: u32) -> u32 {
        self.insts.get(position as usize / 2).map_or(NONE, |facts| facts.next_call)
    }

    #[inline]
    pub fn demands(&self, inst: usize) -> RegSet {
        self.insts[inst].demands
    }

    /// The registers that a value would be driven from if it stayed there for these positions.
    pub fn demands_within(&self, positions: Range<u32>) -> RegSet {
        let end = positions.end.min(self.next_call(positions.start));
        let (mut inst, mut demands) = (positions.start as usize / 2, RegSet::EMPTY);
        for _ in 0..MAX_DEMANDS {
            let Some(facts) = self.insts.get(inst).filter(|_| early(inst) < positions.end) else { break };
            demands |= facts.demands;
            if early(inst) >= end {
                break;
            }
            inst = facts.next_demand as usize;
        }
        demands
    }
}

/// Whether the moves of the block's normal edge can go before its last instruction.
pub(super) fn ends_in_plain_jump(function: &Function, block: usize) -> bool {
    let last = &function.insts[function.insts(block).end - 1];
    indices(&last.operands).is_empty()
        && last.clobbers.is_empty()
        && last.safepoint == Safepoint::None
        && function.edges_from(block).iter().filter(|edge| !edge.is_catch).take(2).count() == 1
}
