//! Changes to a body that several passes make.
//!
//! There are no use lists. A replaced value forwards to its replacement and a removed one stays in its
//! block, until [`Body::sweep`] makes one walk for all of them. Every pass ends swept.

use cranelift_entity::EntityRef;

use crate::{Block, Body, Cfg, Edge, Op, Position, Value, ValueList};

impl Body {
    /// Makes every use of `old`, an instruction or parameter, mean `new`. A parameter's arguments go too.
    #[inline]
    pub fn replace(&mut self, old: Value, new: Value) {
        debug_assert_ne!(old, self.resolve(new));
        self[old].op = Op::Alias(new);
        self.needs_sweep = true;
    }

    /// Deletes an instruction or parameter that nothing uses.
    #[inline]
    pub fn remove(&mut self, value: Value) {
        self[value].op = Op::Removed;
        self.needs_sweep = true;
    }

    /// Whether it was replaced or removed.
    #[inline]
    pub fn is_gone(&self, value: Value) -> bool {
        matches!(self[value].op, Op::Alias(_) | Op::Removed)
    }

    /// What `value` now stands for.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Op::Alias(next) = self[value].op {
            value = next;
        }
        value
    }

    /// Brings one list up to date, for a pass that reads it before the sweep.
    #[inline]
    pub fn resolve_list(&mut self, list: ValueList) {
        if self.needs_sweep {
            for index in 0..list.len() {
                self[list][index] = self.resolve(self[list][index]);
            }
        }
    }

    /// Forwards all uses of replaced values, and drops what is gone from blocks and edges.
    pub fn sweep(&mut self) {
        if !std::mem::take(&mut self.needs_sweep) {
            return;
        }
        for index in 0..self.operands.len() {
            let operand = self.operands[index];
            // The SSA builder leaves holes in the unused ends of lists.
            if let Some(Op::Alias(next)) = self.values.get(operand.index()).map(|data| data.op) {
                self.operands[index] = self.resolve(next);
                self[operand].op = Op::Alias(self.operands[index]);
            }
        }
        for index in 0..self.layout.len() {
            let block = self.layout[index];
            for edge in 0..self[block].edges.len() {
                self.sweep_arguments(block, edge);
            }
        }
        for index in 0..self.layout.len() {
            let block = self.layout[index];
            let (mut params, mut instructions) =
                (std::mem::take(&mut self[block].params), std::mem::take(&mut self[block].instructions));
            params.retain(|&param| !self.is_gone(param));
            instructions.retain(|&value| !self.is_gone(value));
            (self[block].params, self[block].instructions) = (params, instructions);
        }
    }

    fn sweep_arguments(&mut self, block: Block, index: usize) {
        let edge = self[block].edges[index];
        let mut kept = 0;
        for position in 0..edge.arguments.len() {
            if !self.is_gone(self.edge_params(&edge)[position]) {
                self[edge.arguments][kept] = self[edge.arguments][position];
                kept += 1;
            }
        }
        self[block].edges[index].arguments.truncate(kept);
    }

    /// Whether an instruction in a try region must keep its catch edges.
    #[inline]
    pub fn needs_handlers(&self, value: Value) -> bool {
        self.effects(value).may_throw || self.has_monitors && self[value].op.can_trap(self[value].kind)
    }

    /// Turns each [`Op::Try`] whose instruction is gone or safe into a jump. Returns whether any was.
    pub fn prune_catch_edges(&mut self) -> bool {
        let mut changed = false;
        for index in 0..self.layout.len() {
            let block = self.layout[index];
            if matches!(self.exit(block), Op::Try(guarded) if !self.needs_handlers(guarded)) {
                let terminator = self[block].terminator;
                self[terminator].op = Op::Goto;
                self[block].edges.truncate(1);
                changed = true;
            }
        }
        changed
    }

    /// Drops the blocks that `cfg` did not reach, which leaves it valid. Returns whether there were any.
    pub fn remove_unreachable(&mut self, cfg: &Cfg) -> bool {
        let before = self.layout.len();
        self.layout.retain(|&block| cfg.is_reachable(block));
        self.layout.len() != before
    }

    /// Puts a new block, last in the layout, on a normal edge. The arguments move to its jump.
    pub fn split_edge(&mut self, from: Block, index: usize) -> Block {
        let edge = self[from].edges[index];
        debug_assert!(!edge.is_catch());
        let middle = self.add_block();
        self.terminate(middle, Op::Goto, &[], Position::UNKNOWN);
        self[middle].edges.push(Edge::normal(edge.target, edge.arguments));
        self[from].edges[index] = Edge { target: middle, arguments: ValueList::default(), ..edge };
        middle
    }

    /// Gives `to` the terminator and edges of `from`, which then needs new ones. It takes constant time, so a
    /// pass that deals instructions out to blocks as it goes can split one block any number of times.
    #[inline]
    pub fn move_exit(&mut self, from: Block, to: Block) {
        let terminator = self[from].terminator;
        self[terminator].block = to;
        self[to].terminator = terminator;
        let edges = std::mem::take(&mut self[from].edges);
        self[from].edges = std::mem::replace(&mut self[to].edges, edges);
        self[from].edges.clear();
    }

    /// Calls `visit` with every operand and edge argument in the block, in order.
    #[inline]
    pub fn for_each_use(&self, block: Block, mut visit: impl FnMut(Value)) {
        let data = &self[block];
        for &value in &data.instructions {
            self.operands(value).iter().copied().for_each(&mut visit);
        }
        self.operands(data.terminator).iter().copied().for_each(&mut visit);
        for edge in &data.edges {
            self[edge.arguments].iter().copied().for_each(&mut visit);
        }
    }

    /// Counts the uses of every value, markers included, indexed by value.
    pub fn count_uses(&self, counts: &mut Vec<u32>) {
        crate::refill(counts, self.value_count(), 0);
        for &block in &self.layout {
            self.for_each_use(block, |value| counts[value.index()] += 1);
        }
    }
}
