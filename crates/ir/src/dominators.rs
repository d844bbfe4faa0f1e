//! The dominator tree, by the iterative method of Cooper, Harvey and Kennedy, numbered so that dominance
//! is two comparisons.

use cranelift_entity::EntityRef;

use crate::{Block, Body, Cfg, refill};

#[derive(Clone, Copy)]
struct Node {
    parent: Block,
    /// Its index in preorder. Its subtree is the `size` blocks from there.
    number: u32,
    size: u32,
    /// The number of the next child, while numbering.
    cursor: u32,
}

/// Covers the reachable blocks only.
#[derive(Default)]
pub struct Dominators {
    nodes: Vec<Node>,
    preorder: Vec<Block>,
}

impl Dominators {
    pub fn of(body: &Body, cfg: &Cfg) -> Self {
        let mut dominators = Self::default();
        dominators.compute(body, cfg);
        dominators
    }

    pub fn compute(&mut self, body: &Body, cfg: &Cfg) {
        refill(
            &mut self.nodes,
            body.block_count(),
            Node { parent: Block::NONE, number: 0, size: 1, cursor: 1 },
        );
        let below_entry = &cfg.reverse_postorder()[1..];
        while self.refine(cfg, below_entry) && cfg.has_loops() {}
        for block in below_entry.iter().rev() {
            let Node { parent, size, .. } = self.nodes[block.index()];
            self.nodes[parent.index()].size += size;
        }
        refill(&mut self.preorder, below_entry.len() + 1, Block::ENTRY);
        for &block in below_entry {
            let Node { parent, size, .. } = self.nodes[block.index()];
            let number = self.nodes[parent.index()].cursor;
            self.nodes[parent.index()].cursor += size;
            self.nodes[block.index()] = Node { parent, number, size, cursor: number + 1 };
            self.preorder[number as usize] = block;
        }
    }

    fn refine(&mut self, cfg: &Cfg, blocks: &[Block]) -> bool {
        let mut changed = false;
        for &block in blocks {
            // Latest first: along a chain of predecessors, as a handler has, each step is then short.
            let sources = cfg.incoming(block).iter().rev().map(|incoming| incoming.from);
            let parent = sources
                .filter(|&from| from == Block::ENTRY || self.nodes[from.index()].parent != Block::NONE)
                .reduce(|a, b| self.common(cfg, a, b))
                .expect("a predecessor comes earlier in reverse postorder");
            changed |= std::mem::replace(&mut self.nodes[block.index()].parent, parent) != parent;
        }
        changed
    }

    /// The nearest block that dominates both.
    pub fn common(&self, cfg: &Cfg, mut a: Block, mut b: Block) -> Block {
        while a != b {
            if cfg.rank(a) > cfg.rank(b) {
                a = self.nodes[a.index()].parent;
            } else {
                b = self.nodes[b.index()].parent;
            }
        }
        a
    }

    /// The immediate dominator.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        Some(self.nodes[block.index()].parent).filter(|&parent| parent != Block::NONE)
    }

    /// A block dominates itself.
    #[inline]
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let above = &self.nodes[above.index()];
        self.nodes[below.index()].number.wrapping_sub(above.number) < above.size
    }

    /// Each block before its subtree, and children in reverse postorder.
    #[inline]
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }
}
