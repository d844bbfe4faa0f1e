//! The loop forest, by Havlak's method. Any change to an edge makes it stale.
//!
//! A loop's header is the target of a retreating edge, and the loop holds the blocks from there on in
//! reverse postorder that lead back to it. An irreducible loop can also be entered past its header, which
//! is then merely the entry that the search met first.

use std::ops::Index;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};

use crate::{Block, Body, Cfg, Op, refill};

/// An inner loop has a smaller number than the loops around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

#[derive(Clone, Debug)]
pub struct LoopData {
    pub header: Block,
    pub parent: Option<Loop>,
    /// 1 for an outermost loop.
    pub depth: u32,
    /// Whether the header fails to dominate some block of the loop.
    pub is_irreducible: bool,
    /// The sources of the edges that enter past the header, as a run of `Loops::side_entries`.
    side_entries: std::ops::Range<usize>,
}

/// Covers the reachable blocks only, and counts catch edges like any other.
#[derive(Default)]
pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: Vec<Option<Loop>>,
    /// A union-find forest, whose roots are the headers of the outermost loops found so far.
    merged_into: Vec<Block>,
    side_entries: Vec<Block>,
    worklist: Vec<Block>,
}

impl Loops {
    pub fn of(body: &Body, cfg: &Cfg) -> Self {
        let mut loops = Self::default();
        loops.compute(body, cfg);
        loops
    }

    pub fn compute(&mut self, body: &Body, cfg: &Cfg) {
        self.loops.clear();
        self.side_entries.clear();
        refill(&mut self.innermost, body.block_count(), None);
        if !cfg.has_loops() {
            return;
        }
        self.merged_into.clear();
        self.merged_into.extend((0..body.block_count()).map(Block::new));
        for &header in cfg.reverse_postorder().iter().rev().filter(|&&block| cfg.is_loop_header(block)) {
            self.collect(cfg, header);
        }
        for id in self.loops.keys().rev() {
            self.loops[id].depth = self.loops[id].parent.map_or(1, |parent| self.loops[parent].depth + 1);
        }
    }

    /// Walks back from the retreating edges, taking each inner loop as one block.
    fn collect(&mut self, cfg: &Cfg, header: Block) {
        let (id, first_entry) = (self.loops.next_key(), self.side_entries.len());
        let sources = |block| cfg.incoming(block).iter().map(|incoming| incoming.from);
        self.innermost[header.index()] = Some(id);
        self.worklist.extend(sources(header).filter(|&from| cfg.is_retreating(from, header)));
        while let Some(source) = self.worklist.pop() {
            if cfg.rank(source) < cfg.rank(header) {
                self.side_entries.push(source);
                continue;
            }
            let block = self.root(source);
            if block == header {
                continue;
            }
            self.merged_into[block.index()] = header;
            self.worklist.extend(sources(block));
            match self.innermost[block.index()] {
                None => self.innermost[block.index()] = Some(id),
                Some(inner) => {
                    self.loops[inner].parent = Some(id);
                    self.worklist.extend(&self.side_entries[self.loops[inner].side_entries.clone()]);
                }
            }
        }
        let side_entries = first_entry..self.side_entries.len();
        let is_irreducible = !side_entries.is_empty();
        self.loops.push(LoopData { header, parent: None, depth: 0, is_irreducible, side_entries });
    }

    fn root(&mut self, mut block: Block) -> Block {
        while self.merged_into[block.index()] != block {
            let above = self.merged_into[self.merged_into[block.index()].index()];
            self.merged_into[block.index()] = above;
            block = above;
        }
        block
    }

    /// Inner loops first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Loop> + use<> {
        self.loops.keys()
    }

    #[inline]
    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block.index()]
    }

    /// How many loops hold the block.
    #[inline]
    pub fn depth(&self, block: Block) -> u32 {
        self.innermost(block).map_or(0, |id| self[id].depth)
    }

    /// Whether the block is in the loop, or in one nested in it.
    pub fn contains(&self, id: Loop, block: Block) -> bool {
        let mut around = std::iter::successors(self.innermost(block), |&inner| self[inner].parent);
        around.find(|&other| other >= id) == Some(id)
    }

    /// The block whose jump is the only way into the loop, if there is one.
    pub fn preheader(&self, body: &Body, cfg: &Cfg, id: Loop) -> Option<Block> {
        let LoopData { header, is_irreducible, .. } = self[id];
        let [entry, next, ..] = cfg.incoming(header) else { return None };
        let is_only_entry = !is_irreducible && cfg.is_retreating(next.from, header);
        (is_only_entry && body.exit(entry.from) == Op::Goto).then_some(entry.from)
    }
}

impl Index<Loop> for Loops {
    type Output = LoopData;

    #[inline]
    fn index(&self, id: Loop) -> &LoopData {
        &self.loops[id]
    }
}
