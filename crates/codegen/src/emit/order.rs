//! The order in which blocks are emitted. Once moves are known it can improve on the allocator's: blocks that
//! only jump are left out, and the rest are chained along their most frequent edges (Pettis and Hansen, 1990).
//! That also rotates loops, since the edge of a cycle that stays a jump is one beside a way out.

use cortado_ir::{Body, Heat, refill};
use cortado_regalloc::linear_scan::Allocation;
use cranelift_entity::EntityRef;

use super::{Emit, Flow};
use crate::layout::Layout;
use crate::machine::{MachineIr, Target};

/// A longer loop gains too little from alignment.
const MAX_ALIGNED_INSTRUCTIONS: usize = 40;

/// For an edge that keeps the allocator's order. A block leaves that order, at the price of two jumps, only if it
/// is clearly the rarer way.
const IN_ORDER: f32 = 2.5;
/// For a plain jump, which vanishes if it falls through.
const UNCONDITIONAL: f32 = 1.1;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Link {
    next: u32,
    has_previous: bool,
    /// For the first or last block of a chain: the other end.
    other_end: u32,
    /// For the same: the least number in the chain.
    least: u32,
}

#[derive(Default)]
pub struct BlockOrder {
    pub blocks: Vec<u32>,
    /// By block, as are the next three. An emitted block leads to itself.
    leads_to: Vec<u32>,
    pub is_aligned: Vec<bool>,
    /// Whether it is in a loop that is aligned.
    pub is_tight: Vec<bool>,
    links: Vec<Link>,
    /// What falling through would gain, the source and the target.
    edges: Vec<(f32, u32, u32)>,
    /// By loop: its instructions, with a call or an inner loop counting as too many.
    lengths: Vec<usize>,
}

impl BlockOrder {
    /// The emitted block that a jump to `target` arrives at.
    #[inline]
    pub fn resolve(&self, Target(mut block): Target) -> u32 {
        while self.leads_to[block as usize] != block {
            block = self.leads_to[block as usize];
        }
        block
    }

    pub fn compute(
        &mut self,
        body: &Body,
        ir: &MachineIr<impl Emit>,
        allocation: &Allocation,
        layout: &Layout,
    ) {
        let count = ir.function.block_count();
        refill(&mut self.is_aligned, count, false);
        refill(&mut self.is_tight, count, false);
        self.leads_to.clear();
        self.leads_to.extend(0..count as u32);
        for block in (1..count).rev() {
            let insts = ir.function.insts(block);
            if let Flow::Jump(target) = ir.instructions[insts.start].op.flow()
                && allocation.moves_before(insts.start).is_empty()
            {
                self.leads_to[block] = self.resolve(target);
            }
        }
        self.blocks.clear();
        self.blocks.extend((0..count as u32).filter(|&block| self.leads_to[block as usize] == block));
        if self.blocks.len() > 2 {
            self.weigh_edges(ir, layout);
            self.chain(count as u32);
        }
        if layout.cfg.has_loops() && body.heat != Heat::Cold {
            self.align_loops(ir, layout);
        }
    }

    fn weigh_edges(&mut self, ir: &MachineIr<impl Emit>, layout: &Layout) {
        self.edges.clear();
        for (place, &from) in self.blocks.iter().enumerate() {
            let (source, flow) = (
                layout.order[from as usize],
                ir.instructions[ir.function.insts(from as usize).end - 1].op.flow(),
            );
            let (targets, factor) = match &flow {
                Flow::Jump(target) => (std::slice::from_ref(target), UNCONDITIONAL),
                Flow::Branch(targets) => (&targets[..], 1.0),
                _ => continue,
            };
            for (edge, &target) in targets.iter().enumerate() {
                let to = self.resolve(target);
                let is_in_order = self.blocks.get(place + 1) == Some(&to) || to <= from && targets.len() == 1;
                let gain = layout.frequencies.of_edge(source, edge) * factor;
                if layout.is_cold(source) == layout.is_cold(layout.order[to as usize]) {
                    self.edges.push((if is_in_order { gain * IN_ORDER } else { gain }, from, to));
                }
            }
        }
        self.edges.sort_by(|left, right| right.0.total_cmp(&left.0));
    }

    /// Chains keep the order of their earliest blocks, so the entry stays first and cold code last.
    fn chain(&mut self, count: u32) {
        let links = &mut self.links;
        links.clear();
        links.extend((0..count).map(|block| Link {
            next: NONE,
            has_previous: false,
            other_end: block,
            least: block,
        }));
        for &(_, from, to) in &self.edges {
            let (before, after) = (links[from as usize], links[to as usize]);
            if before.next != NONE || after.has_previous || before.other_end == to {
                continue;
            }
            (links[from as usize].next, links[to as usize].has_previous) = (to, true);
            let (first, last, least) = (before.other_end, after.other_end, before.least.min(after.least));
            links[first as usize] = Link { other_end: last, least, ..links[first as usize] };
            links[last as usize] = Link { other_end: first, least, ..links[last as usize] };
        }
        self.blocks.retain(|&block| !links[block as usize].has_previous);
        self.blocks.sort_unstable_by_key(|&first| links[first as usize].least);
        let chains = self.blocks.len();
        for index in 0..chains {
            let next = |&block: &u32| Some(links[block as usize].next).filter(|&next| next != NONE);
            self.blocks.extend(std::iter::successors(Some(self.blocks[index]), next));
        }
        self.blocks.drain(..chains);
    }

    fn align_loops(&mut self, ir: &MachineIr<impl Emit>, layout: &Layout) {
        refill(&mut self.lengths, layout.loops.iter().count(), 0);
        let in_loops = self.blocks.iter().filter_map(|&block| {
            let source = layout.order[block as usize];
            Some((block as usize, layout.loops.innermost(source).filter(|_| !layout.is_cold(source))?))
        });
        for (block, id) in in_loops.clone() {
            let length = |index: usize| match ir.instructions[index].op.flow() {
                Flow::Call | Flow::RuntimeCall => MAX_ALIGNED_INSTRUCTIONS,
                _ => 1,
            };
            self.lengths[id.index()] += ir.function.insts(block).map(length).sum::<usize>();
            if let Some(parent) = layout.loops[id].parent {
                self.lengths[parent.index()] += MAX_ALIGNED_INSTRUCTIONS;
            }
        }
        for (block, id) in in_loops.clone() {
            self.is_tight[block] = self.lengths[id.index()] <= MAX_ALIGNED_INSTRUCTIONS;
        }
        for (block, id) in in_loops {
            let is_first = std::mem::take(&mut self.lengths[id.index()]) != 0;
            self.is_aligned[block] = is_first && self.is_tight[block];
        }
    }
}
