//! The order in which blocks are described to the allocator, and the facts about control flow that steps share.

use cortado_ir::{Block, Body, Cfg, Dominators, refill};
use cranelift_entity::EntityRef;

#[derive(Default)]
pub(super) struct Flow {
    /// Like the dominators, it is not computed for a single block.
    pub cfg: Cfg,
    /// That of the source, but a `try` is followed by its normal successor.
    pub order: Vec<Block>,
    /// By block: its index in `order`.
    places: Vec<u32>,
    dominators: Dominators,
}

impl Flow {
    pub fn compute(&mut self, body: &Body) {
        refill(&mut self.places, body.block_count(), 0);
        self.order.clear();
        if body[Block::ENTRY].edges.is_empty() {
            return self.order.push(Block::ENTRY);
        }
        self.cfg.compute(body);
        for &first in body.layout.iter().filter(|&&block| self.cfg.is_reachable(block)) {
            if matches!(self.cfg.incoming(first), [only] if only.edge == 0 && body.guarded(only.from).is_some())
            {
                continue;
            }
            let mut next = Some(first);
            while let Some(block) = next {
                self.places[block.index()] = self.order.len() as u32;
                self.order.push(block);
                next = body.guarded(block).map(|_| body[block].edges[0].target);
            }
        }
        self.dominators.compute(body, &self.cfg);
    }

    #[inline]
    pub fn place(&self, block: Block) -> usize {
        self.places[block.index()] as usize
    }

    #[inline]
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        above == below || self.dominators.dominates(above, below)
    }

    /// The nearest block that dominates both.
    #[inline]
    pub fn common(&self, a: Block, b: Block) -> Block {
        if self.dominates(a, b) { a } else { self.dominators.common(&self.cfg, a, b) }
    }
}
