//! The order in which blocks are selected and allocated, for any target: the likelier way first, each loop in
//! one piece, and what rarely runs last. Every block comes after those that dominate it.

use cortado_ir::{Block, Body, Cfg, Frequencies, Loop, Loops, Op, refill};
use cranelift_entity::EntityRef;

const END: u32 = u32::MAX;

/// A way that is taken less often than this, beside the likeliest, leads to cold code.
const UNLIKELY: f32 = 0.02;

#[derive(Default)]
pub struct Layout {
    pub cfg: Cfg,
    pub loops: Loops,
    pub frequencies: Frequencies,
    pub order: Vec<Block>,
    is_cold: Vec<bool>,
    is_seen: Vec<bool>,
    /// By block: the odds of its likeliest edge.
    best_odds: Vec<f32>,
    stack: Vec<(Block, usize)>,
    /// Blocks, then loops, then the method are the nodes of a tree: each one's first child and next sibling.
    tree: Vec<(u32, u32)>,
    pending: Vec<u32>,
}

impl Layout {
    pub fn compute(&mut self, body: &Body) {
        self.cfg.compute(body);
        self.loops.compute(body, &self.cfg);
        self.frequencies.compute(body, &self.cfg, &self.loops);
        self.find_cold(body);
        self.search(body);
        if self.cfg.has_loops() {
            self.gather_loops(body);
        }
        let is_cold = &self.is_cold;
        self.order.sort_by_key(|block| is_cold[block.index()]);
    }

    #[inline]
    pub fn is_cold(&self, block: Block) -> bool {
        self.is_cold[block.index()]
    }

    /// How often the block with this place in the order runs.
    #[inline]
    pub fn frequency(&self, number: u32) -> f32 {
        self.frequencies.of_block(self.order[number as usize])
    }

    /// Blocks that can only throw, and whatever only those, catch edges and unlikely edges lead to.
    fn find_cold(&mut self, body: &Body) {
        refill(&mut self.is_cold, body.block_count(), false);
        refill(&mut self.best_odds, body.block_count(), 0.0);
        for &block in self.cfg.reverse_postorder().iter().rev() {
            let mut normal = body[block].edges.iter().filter(|edge| !edge.is_catch());
            self.is_cold[block.index()] =
                body.exit(block) != Op::Return && normal.all(|edge| self.is_cold[edge.target.index()]);
            let odds = (0..body[block].edges.len()).map(|edge| self.frequencies.odds(block, edge));
            self.best_odds[block.index()] = odds.fold(0.0, f32::max);
        }
        for &block in &self.cfg.reverse_postorder()[1..] {
            self.is_cold[block.index()] |= self.cfg.incoming(block).iter().all(|incoming| {
                let from = incoming.from;
                self.is_cold[from.index()]
                    || incoming.of(body).is_catch()
                    || self.cfg.is_retreating(from, block)
                    || self.is_unlikely(from, incoming.edge as usize, block)
            });
        }
    }

    /// The way out of a loop is measured against the way in.
    fn is_unlikely(&self, from: Block, edge: usize, to: Block) -> bool {
        let around = std::iter::successors(self.loops.innermost(from), |&id| self.loops[id].parent);
        let left = around.take_while(|&id| !self.loops.contains(id, to));
        let chances: f32 = left.map(|id| self.frequencies.iterations(self.loops[id].header)).product();
        self.frequencies.odds(from, edge) * chances < UNLIKELY * self.best_odds[from.index()]
    }

    /// Reverse postorder. What is searched last comes next: of an `If`, the likelier edge, or else the one that
    /// the source falls into.
    fn search(&mut self, body: &Body) {
        refill(&mut self.is_seen, body.block_count(), false);
        self.order.clear();
        self.stack.push((Block::ENTRY, 0));
        while let Some((block, searched)) = self.stack.last_mut() {
            let edges = &body[*block].edges;
            if *searched == edges.len() {
                self.order.push(*block);
                self.stack.pop();
                continue;
            }
            let falls = matches!(body.exit(*block), Op::If(_)) && self.frequencies.odds(*block, 0) <= 0.5;
            let index = if falls { *searched } else { edges.len() - 1 - *searched };
            *searched += 1;
            let target = edges[index].target;
            if !std::mem::replace(&mut self.is_seen[target.index()], true) {
                self.stack.push((target, 0));
            }
        }
        self.order.reverse();
    }

    /// Moves the blocks of each loop up to its first.
    fn gather_loops(&mut self, body: &Body) {
        let (blocks, root) = (body.block_count(), body.block_count() + self.loops.iter().count());
        let node = |id: Option<Loop>| id.map_or(root, |id| blocks + id.index());
        refill(&mut self.tree, root + 1, (END, END));
        // Each list of children ends up reversed, and the stack below reverses it again.
        for block in self.order.drain(..) {
            let (mut child, mut around) = (block.index(), self.loops.innermost(block));
            loop {
                let parent = node(around);
                self.tree[child].1 = std::mem::replace(&mut self.tree[parent].0, child as u32);
                match around {
                    Some(id) if self.tree[child].1 == END => {
                        (child, around) = (parent, self.loops[id].parent)
                    }
                    _ => break,
                }
            }
        }
        self.pending.push(root as u32);
        while let Some(next) = self.pending.pop() {
            if (next as usize) < blocks {
                self.order.push(Block::new(next as usize));
            }
            let mut child = self.tree[next as usize].0;
            while child != END {
                self.pending.push(child);
                child = self.tree[child as usize].1;
            }
        }
    }
}
