//! The allocator's view of code: blocks of accesses to SSA variables, joined by edges that carry moves.

use std::ops::Range;

use cranelift_entity::{PrimaryMap, entity_impl};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u32);
entity_impl!(Var, "var");

#[derive(Clone, Copy, Debug, Default)]
pub struct VarData {
    /// How many consecutive slots it takes.
    pub width: u16,
    /// Where the caller puts it.
    pub fixed: Option<u16>,
    /// Whether nothing unrelated may use its slot, even while it is dead.
    pub is_exclusive: bool,
    /// It only holds a constant for moves, and gets no slot unless it can share their destination's.
    pub is_optional: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read(Var),
    Write(Var),
}

/// All moves of an edge happen at once. One without a source makes a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub to: Var,
    pub from: Option<Var>,
}

#[derive(Clone, Default)]
struct Block {
    params: Range<usize>,
    accesses: Range<usize>,
    edges: Range<usize>,
}

/// Blocks are numbered as they are added, in the order of the code. The first is the entry.
#[derive(Default)]
pub struct Function {
    pub vars: PrimaryMap<Var, VarData>,
    /// Pairs that gain from sharing a slot, besides those of moves, which come first.
    pub hints: Vec<(Var, Var)>,
    blocks: Vec<Block>,
    params: Vec<Var>,
    accesses: Vec<Access>,
    edges: Vec<(usize, Range<usize>)>,
    pub(crate) moves: Vec<Move>,
    pub(crate) has_loops: bool,
}

impl Function {
    pub fn clear(&mut self) {
        self.vars.clear();
        self.hints.clear();
        self.blocks.clear();
        self.params.clear();
        self.accesses.clear();
        self.edges.clear();
        self.moves.clear();
        self.has_loops = false;
    }

    /// Begins the next block, which the methods below add to.
    pub fn add_block(&mut self) {
        let empty = |len: usize| len..len;
        self.blocks.push(Block {
            params: empty(self.params.len()),
            accesses: empty(self.accesses.len()),
            edges: empty(self.edges.len()),
        });
    }

    #[inline]
    fn last_block(&mut self) -> &mut Block {
        self.blocks.last_mut().expect("a block was added")
    }

    pub fn add_param(&mut self, var: Var) {
        self.params.push(var);
        self.last_block().params.end += 1;
    }

    #[inline]
    pub fn add_access(&mut self, access: Access) {
        self.accesses.push(access);
        self.last_block().accesses.end += 1;
    }

    pub fn add_edge(&mut self, target: usize) {
        self.has_loops |= target < self.blocks.len();
        self.edges.push((target, self.moves.len()..self.moves.len()));
        self.last_block().edges.end += 1;
    }

    /// Adds to the last edge. Each parameter of its target needs one move.
    pub fn add_move(&mut self, to: Var, from: Option<Var>) {
        self.moves.push(Move { to, from });
        self.edges.last_mut().expect("an edge was added").1.end += 1;
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub fn params(&self, block: usize) -> &[Var] {
        &self.params[self.blocks[block].params.clone()]
    }

    #[inline]
    pub fn accesses(&self, block: usize) -> &[Access] {
        &self.accesses[self.blocks[block].accesses.clone()]
    }

    /// Each edge's target and moves.
    #[inline]
    pub fn edges(&self, block: usize) -> impl Iterator<Item = (usize, &[Move])> {
        self.edges[self.blocks[block].edges.clone()]
            .iter()
            .map(|(target, moves)| (*target, &self.moves[moves.clone()]))
    }

    /// The number of the block's first access among all of them.
    #[inline]
    pub fn first_access(&self, block: usize) -> usize {
        self.blocks[block].accesses.start
    }

    /// Where the block begins, as live ranges count. Past the last block, the greatest number.
    #[inline]
    pub fn position(&self, block: usize) -> u32 {
        self.blocks.get(block).map_or(u32::MAX, |data| (data.accesses.start + block) as u32)
    }

    /// The last block that begins at or before the position.
    pub(crate) fn block_at(&self, position: u32) -> usize {
        let (mut low, mut high) = (0, self.blocks.len());
        while high - low > 1 {
            let middle = low.midpoint(high);
            if self.position(middle) <= position { low = middle } else { high = middle }
        }
        low
    }

    /// The position of the last access, or of the start of the last block if that has none.
    #[inline]
    pub fn last_position(&self) -> u32 {
        (self.accesses.len() + self.blocks.len() - 1) as u32
    }

    pub(crate) fn access_count(&self) -> usize {
        self.accesses.len()
    }
}
