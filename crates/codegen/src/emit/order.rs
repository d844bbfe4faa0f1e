//! The order in which blocks are emitted. Once moves are known it can improve on the allocator's: blocks
//! that only jump are left out, and loops are rotated so that a pass through one takes a single branch.

use cortado_ir::refill;
use cortado_regalloc::linear_scan::Allocation;

use super::{Emit, Flow};
use crate::layout::Layout;
use crate::machine::{MachineIr, Target};

/// A longer loop gains too little from alignment.
const MAX_ALIGNED_INSTRUCTIONS: usize = 40;

#[derive(Default)]
pub struct BlockOrder {
    pub blocks: Vec<u32>,
    /// By block, as is the next. An emitted block leads to itself.
    leads_to: Vec<u32>,
    pub is_aligned: Vec<bool>,
    /// Whether it is in a loop that is aligned.
    pub is_tight: Vec<bool>,
}

fn exit(ir: &MachineIr<impl Emit>, block: u32) -> Flow {
    ir.instructions[ir.function.insts(block as usize).end - 1].op.flow()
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

    pub fn compute(&mut self, ir: &MachineIr<impl Emit>, allocation: &Allocation, layout: &Layout) {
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
        if layout.cfg.has_loops() {
            (1..self.blocks.len()).rev().for_each(|start| self.shape_loop(ir, layout, start));
        }
    }

    /// If a loop has its header at `start`. The loops inside it are done.
    fn shape_loop(&mut self, ir: &MachineIr<impl Emit>, layout: &Layout, start: usize) {
        let (header, source) = (self.blocks[start], |block: u32| layout.order[block as usize]);
        let Some(id) = layout.loops.innermost(source(header)) else { return };
        if layout.loops[id].header != source(header) || layout.is_cold(source(header)) {
            return;
        }
        let is_inside = |block| layout.loops.contains(id, source(block));
        let end = start + self.blocks[start..].iter().take_while(|&&block| is_inside(block)).count();
        if let Flow::Jump(target) = exit(ir, self.blocks[end - 1])
            && self.resolve(target) == header
            && let Flow::Branch(targets) = exit(ir, header)
            && targets.iter().any(|&Target(block)| !is_inside(block) && !layout.is_cold(source(block)))
        {
            self.blocks[start..end].rotate_left(1);
        }
        let blocks = &self.blocks[start..end];
        let mut insts = blocks.iter().flat_map(|&block| ir.function.insts(block as usize)).enumerate();
        self.is_aligned[blocks[0] as usize] |=
            insts.all(|(count, index)| {
                count < MAX_ALIGNED_INSTRUCTIONS && !matches!(ir.instructions[index].op.flow(), Flow::Call)
            }) && blocks.iter().all(|&block| layout.loops.innermost(source(block)) == Some(id));
        if self.is_aligned[blocks[0] as usize] {
            blocks.iter().for_each(|&block| self.is_tight[block as usize] = true);
        }
    }
}
