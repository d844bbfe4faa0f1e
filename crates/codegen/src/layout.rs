//! The order of blocks, for any target: the source's fall-through where possible, each loop in one piece,
//! and what rarely runs last. Every block comes after those that dominate it.

use cortado_ir::{Block, Body, Cfg, Loop, Loops, Op, refill};
use cranelift_entity::EntityRef;

const END: u32 = u32::MAX;

#[derive(Default)]
pub struct Layout {
    pub cfg: Cfg,
    pub loops: Loops,
    pub order: Vec<Block>,
    is_cold: Vec<bool>,
    is_seen: Vec<bool>,
    stack: Vec<(Block, usize)>,
    /// Blocks, then loops, then the method are the nodes of a tree: each one's first child and next sibling.
    tree: Vec<(u32, u32)>,
    pending: Vec<u32>,
}

impl Layout {
    pub fn compute(&mut self, body: &Body) {
        self.cfg.compute(body);
        self.loops.compute(body, &self.cfg);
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

    /// Blocks that can only throw, handlers, and whatever only those lead to.
    fn find_cold(&mut self, body: &Body) {
        refill(&mut self.is_cold, body.block_count(), false);
        for &block in self.cfg.reverse_postorder().iter().rev() {
            let mut normal = body[block].edges.iter().filter(|edge| !edge.is_catch());
            self.is_cold[block.index()] =
                body.exit(block) != Op::Return && normal.all(|edge| self.is_cold[edge.target.index()]);
        }
        for &block in &self.cfg.reverse_postorder()[1..] {
            self.is_cold[block.index()] |= self.cfg.incoming(block).iter().all(|incoming| {
                let from = incoming.from;
                self.is_cold[from.index()]
                    || incoming.of(body).is_catch()
                    || self.cfg.is_retreating(from, block)
            });
        }
    }

    /// Reverse postorder. The last edge is searched last, so its target comes next; of an `If`, that is the
    /// one that the source falls into.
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
            let index =
                if matches!(body.exit(*block), Op::If(_)) { *searched } else { edges.len() - 1 - *searched };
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
