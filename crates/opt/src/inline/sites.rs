//! How often each block of a body is likely to run, as far as its shape tells.

use cortado_ir::{Block, Body, Cfg, Frequencies, Loops, Op, refill};
use cranelift_entity::EntityRef;

use crate::context::has_edges;

/// As in [`CallContext`](super::CallContext).
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub depth: u32,
    pub loop_depth: u32,
    pub is_cold: bool,
    pub frequency: f32,
}

#[derive(Default)]
pub(super) struct Sites {
    pub estimates_frequencies: bool,
    sites: Vec<Site>,
    /// Whether normal edges alone lead to the block.
    is_normal: Vec<bool>,
    pending: Vec<Block>,
    cfg: Cfg,
    loops: Loops,
    frequencies: Frequencies,
}

impl Sites {
    /// For a body whose entry stands at `entry`.
    pub fn compute(&mut self, body: &Body, entry: Site) {
        refill(&mut self.sites, body.block_count(), Site { is_cold: false, ..entry });
        if !has_edges(body) {
            self.sites[Block::ENTRY.index()].is_cold = entry.is_cold || body.exit(Block::ENTRY) == Op::Throw;
            return;
        }
        self.cfg.compute(body);
        self.loops.compute(body, &self.cfg);
        self.find_normal(body);
        if self.estimates_frequencies {
            self.frequencies.compute(body, &self.cfg, &self.loops);
        }
        let successors = |block: Block| body[block].edges.iter().filter(|edge| !edge.is_catch());
        for &block in self.cfg.reverse_postorder().iter().rev() {
            let only_throws = body.exit(block) != Op::Return
                && successors(block).all(|edge| self.sites[edge.target.index()].is_cold);
            let site = &mut self.sites[block.index()];
            site.is_cold = entry.is_cold || only_throws || !self.is_normal[block.index()];
            site.loop_depth += self.loops.depth(block);
            site.frequency *= if self.estimates_frequencies { self.frequencies.of_block(block) } else { 1.0 };
        }
    }

    fn find_normal(&mut self, body: &Body) {
        refill(&mut self.is_normal, body.block_count(), false);
        self.pending.push(Block::ENTRY);
        while let Some(block) = self.pending.pop() {
            if !std::mem::replace(&mut self.is_normal[block.index()], true) {
                let normal = body[block].edges.iter().filter(|edge| !edge.is_catch());
                self.pending.extend(normal.map(|edge| edge.target));
            }
        }
    }

    pub fn of(&self, block: Block) -> Site {
        self.sites[block.index()]
    }
}
