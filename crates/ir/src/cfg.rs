//! Predecessors and reverse postorder, computed on demand. Any change to an edge makes them stale.

use cranelift_entity::EntityRef;

use crate::{Block, Body, Edge, refill};

/// An edge, seen from its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Incoming {
    pub from: Block,
    /// Its index among the edges of `from`.
    pub edge: u32,
}

impl Incoming {
    #[inline]
    pub fn of(self, body: &Body) -> &Edge {
        &body[self.from].edges[self.edge as usize]
    }
}

const UNREACHABLE: u32 = u32::MAX;

/// Covers the reachable blocks only, and counts catch edges like any other.
#[derive(Default)]
pub struct Cfg {
    order: Vec<Block>,
    rank: Vec<u32>,
    /// Block `b` owns `incoming[starts[b]..starts[b + 1]]`.
    starts: Vec<u32>,
    incoming: Vec<Incoming>,
    stack: Vec<(Block, u32)>,
    has_loops: bool,
}

impl Cfg {
    pub fn of(body: &Body) -> Self {
        let mut cfg = Self::default();
        cfg.compute(body);
        cfg
    }

    pub fn compute(&mut self, body: &Body) {
        refill(&mut self.rank, body.block_count(), UNREACHABLE);
        refill(&mut self.starts, body.block_count() + 2, 0);
        self.order.clear();
        self.rank[0] = 0;
        self.stack.push((Block::ENTRY, body[Block::ENTRY].edges.len() as u32));
        let mut edge_count = 0;
        while let Some((block, remaining)) = self.stack.last_mut() {
            let Some(next) = remaining.checked_sub(1) else {
                self.order.push(*block);
                self.stack.pop();
                continue;
            };
            *remaining = next;
            let target = body[*block].edges[next as usize].target;
            edge_count += 1;
            self.starts[target.index() + 2] += 1;
            if self.rank[target.index()] == UNREACHABLE {
                self.rank[target.index()] = 0;
                self.stack.push((target, body[target].edges.len() as u32));
            }
        }
        self.order.reverse();
        for (rank, block) in self.order.iter().enumerate() {
            self.rank[block.index()] = rank as u32;
        }
        self.collect_incoming(body, edge_count);
    }

    /// A counting sort. The counts sit two places up, so that filling leaves each start in its own place.
    fn collect_incoming(&mut self, body: &Body, edge_count: usize) {
        for index in 2..self.starts.len() {
            self.starts[index] += self.starts[index - 1];
        }
        refill(&mut self.incoming, edge_count, Incoming { from: Block::ENTRY, edge: 0 });
        self.has_loops = false;
        for &from in &self.order {
            for (index, edge) in body[from].edges.iter().enumerate() {
                let next = &mut self.starts[edge.target.index() + 1];
                self.incoming[*next as usize] = Incoming { from, edge: index as u32 };
                *next += 1;
                self.has_loops |= self.rank[edge.target.index()] <= self.rank[from.index()];
            }
        }
    }

    #[inline]
    pub fn reverse_postorder(&self) -> &[Block] {
        &self.order
    }

    /// The block's index in reverse postorder.
    #[inline]
    pub fn rank(&self, block: Block) -> u32 {
        self.rank[block.index()]
    }

    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.rank(block) != UNREACHABLE
    }

    /// One entry for each edge, sources in reverse postorder.
    #[inline]
    pub fn incoming(&self, block: Block) -> &[Incoming] {
        &self.incoming[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    /// Whether the edge closes a cycle, reducible or not.
    #[inline]
    pub fn is_retreating(&self, from: Block, to: Block) -> bool {
        self.rank(to) <= self.rank(from)
    }

    #[inline]
    pub fn is_loop_header(&self, block: Block) -> bool {
        self.incoming(block).last().is_some_and(|last| self.is_retreating(last.from, block))
    }

    #[inline]
    pub fn has_loops(&self) -> bool {
        self.has_loops
    }

    #[inline]
    pub fn is_handler(&self, body: &Body, block: Block) -> bool {
        self.incoming(block).first().is_some_and(|first| first.of(body).is_catch())
    }
}
