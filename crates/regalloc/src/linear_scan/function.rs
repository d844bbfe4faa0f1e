//! The allocator's view of machine code: blocks of instructions that are only their operands.
//!
//! An instruction happens in this order: its moves; its early writes; its reads; its clobbers and its
//! safepoint; its writes; its late reads.

use std::ops::Range;

use cranelift_entity::PrimaryMap;

use super::{Class, Reg, RegSet};
use crate::Var;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VarData {
    pub class: Class,
    /// In bytes: 4 or 8. A reference is a word.
    pub size: u8,
    /// Whether stack maps report it.
    pub is_reference: bool,
    /// Nothing defines it and it has no slot: a move from [`super::Location::Constant`] makes it wherever
    /// it is needed, before the loop if that pays. A constant reference must not move.
    pub is_constant: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its register may also be that of a `Def`, or be clobbered.
    Use,
    /// It outlasts the instruction's writes and clobbers, and is reported at its safepoint.
    LateUse,
    Def,
    /// Its register is that of no other operand.
    EarlyDef,
    /// An `EarlyDef` that nothing reads. It needs a variable of its own.
    Temporary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    Register,
    /// For uses. A constant always gets a register.
    RegisterOrSlot,
    /// For uses: wherever it is, [`super::Location::Constant`] included. It costs nothing, and so suits a
    /// use that only keeps a value alive.
    Anywhere,
    Fixed(Reg),
    /// For a `Def`: the register of the `Use` with this index, which gets a copy if its value lives on. No
    /// other operand has that register, except a `Use` of the same variable.
    SameAs(u8),
    /// As `SameAs`, of this `Use` or the next, whichever saves a move. Compare locations to learn which.
    SameAsEither(u8),
    /// For a `Use`: an outgoing argument, at this offset from the stack pointer.
    Stack(u32),
    /// For a `Use`: an argument that only the slow path needs, and that
    /// [`super::Allocation::slow_path_entry`] puts in this register.
    SlowPathRegister(Reg),
    /// The same, at this offset from the stack pointer.
    SlowPathStack(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub var: Var,
    pub role: Role,
    pub constraint: Constraint,
}

impl Operand {
    #[inline]
    pub fn new(var: Var, role: Role, constraint: Constraint) -> Self {
        Self { var, role, constraint }
    }

    #[inline]
    pub fn is_use(self) -> bool {
        matches!(self.role, Role::Use | Role::LateUse)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Safepoint {
    #[default]
    None,
    /// The instruction calls, and so clobbers every register.
    Call,
    /// It may branch to code that calls and comes back. Before the branch it may write only its early
    /// definitions and temporaries; the slow path's call destroys those, and it must write every result.
    SlowPath,
    /// It may branch, likewise, to code that calls and can only throw.
    Trap,
}

/// Where a parameter is when control arrives from outside the function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Incoming {
    Register(Reg),
    /// At this offset from the caller's stack pointer.
    Stack(u32),
}

#[derive(Clone)]
pub(super) struct Block {
    pub is_cold: bool,
    pub frequency: f32,
    pub params: Range<u32>,
    pub incoming: Range<u32>,
    pub insts: Range<u32>,
    pub edges: Range<u32>,
    pub first_guarded: u32,
}

#[derive(Clone)]
pub(super) struct Inst {
    pub operands: Range<u32>,
    pub clobbers: RegSet,
    pub safepoint: Safepoint,
}

#[derive(Clone)]
pub(super) struct Edge {
    pub source: u32,
    pub target: u32,
    pub is_catch: bool,
    pub args: Range<u32>,
}

/// Blocks, instructions and edges are each numbered from 0 as they are added.
///
/// - Variables are in SSA form. The first block is the entry: no edge leads to it, and it reaches all.
/// - Blocks are in the order of the code. Any order is correct; the best has each block after one of its
///   predecessors, each loop in one piece, and cold blocks last. Loops are found from the order.
/// - A block's last instruction is its jump, branch, return or throw, and defines only temporaries.
/// - A normal edge is either its target's only way in, or the only normal edge of a block whose last
///   instruction is a plain jump: no operands, clobbers or safepoint.
/// - A block that a catch edge reaches has no normal edge into it.
#[derive(Default)]
pub struct Function {
    pub vars: PrimaryMap<Var, VarData>,
    /// What one more store of a variable costs for its size, as a share of the time of one at its definition.
    pub size_cost: f32,
    pub(super) blocks: Vec<Block>,
    pub(super) insts: Vec<Inst>,
    pub(super) edges: Vec<Edge>,
    pub(super) operands: Vec<Operand>,
    params: Vec<Var>,
    incoming: Vec<(Var, Incoming)>,
    args: Vec<Var>,
}

#[inline]
pub(super) fn indices(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Range<u32> {
    let start = list.len() as u32;
    list.extend(items);
    start..list.len() as u32
}

impl Function {
    pub fn clear(&mut self) {
        self.vars.clear();
        self.blocks.clear();
        self.insts.clear();
        self.edges.clear();
        self.operands.clear();
        self.params.clear();
        self.incoming.clear();
        self.args.clear();
    }

    #[inline]
    pub fn add_var(&mut self, data: VarData) -> Var {
        self.vars.push(data)
    }

    /// Begins the next block, which the methods below add to.
    pub fn add_block(&mut self, is_cold: bool) -> usize {
        let empty = |len: usize| len as u32..len as u32;
        self.blocks.push(Block {
            is_cold,
            frequency: if is_cold { 0.01 } else { 1.0 },
            params: empty(self.params.len()),
            incoming: empty(self.incoming.len()),
            insts: empty(self.insts.len()),
            edges: empty(self.edges.len()),
            first_guarded: u32::MAX,
        });
        self.blocks.len() - 1
    }

    #[inline]
    fn last_block(&mut self) -> &mut Block {
        self.blocks.last_mut().expect("a block was added")
    }

    /// How often the block runs, beside the others. Without this, all that are not cold count alike.
    pub fn set_frequency(&mut self, frequency: f32) {
        self.last_block().frequency = frequency;
    }

    /// A parameter that every edge to the block passes.
    pub fn add_param(&mut self, var: Var) {
        self.params.push(var);
        self.last_block().params.end += 1;
    }

    /// A parameter that no edge passes: an argument of the entry block, or a handler's exception.
    pub fn add_incoming(&mut self, var: Var, place: Incoming) {
        self.incoming.push((var, place));
        self.last_block().incoming.end += 1;
    }

    /// `clobbers` matter only without [`Safepoint::Call`]. [`RegSet::ALL`] marks a call that is no
    /// safepoint. Short of that, only a `Use` or a fixed operand is ever in a clobbered register.
    #[inline]
    pub fn add_inst(
        &mut self,
        operands: impl IntoIterator<Item = Operand>,
        clobbers: RegSet,
        safepoint: Safepoint,
    ) -> usize {
        let clobbers = if safepoint == Safepoint::Call { RegSet::ALL } else { clobbers };
        self.insts.push(Inst { operands: append(&mut self.operands, operands), clobbers, safepoint });
        self.last_block().insts.end += 1;
        self.insts.len() - 1
    }

    /// The safepoints of the block's instructions from the next one on may leave by its catch edges. A
    /// block with catch edges needs this. What they pass or keep alive is defined before those safepoints.
    pub fn begin_guarded(&mut self) {
        self.last_block().first_guarded = self.insts.len() as u32;
    }

    pub fn add_edge(&mut self, target: usize, args: impl IntoIterator<Item = Var>) -> usize {
        self.push_edge(target, false, args)
    }

    /// Returns the number that [`super::Allocation::landing_moves`] takes.
    pub fn add_catch_edge(&mut self, target: usize, args: impl IntoIterator<Item = Var>) -> usize {
        self.push_edge(target, true, args)
    }

    fn push_edge(&mut self, target: usize, is_catch: bool, args: impl IntoIterator<Item = Var>) -> usize {
        self.last_block().edges.end += 1;
        let (source, target) = (self.blocks.len() as u32 - 1, target as u32);
        self.edges.push(Edge { source, target, is_catch, args: append(&mut self.args, args) });
        self.edges.len() - 1
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    #[inline]
    pub fn insts(&self, block: usize) -> Range<usize> {
        indices(&self.blocks[block].insts)
    }

    #[inline]
    pub fn operands(&self, inst: usize) -> &[Operand] {
        &self.operands[indices(&self.insts[inst].operands)]
    }

    #[inline]
    pub fn params(&self, block: usize) -> &[Var] {
        &self.params[indices(&self.blocks[block].params)]
    }

    #[inline]
    pub(super) fn incoming(&self, block: usize) -> &[(Var, Incoming)] {
        &self.incoming[indices(&self.blocks[block].incoming)]
    }

    #[inline]
    pub(super) fn edges_from(&self, block: usize) -> &[Edge] {
        &self.edges[indices(&self.blocks[block].edges)]
    }

    /// Exact for a normal edge, which is the only one at one of its ends.
    #[inline]
    pub(super) fn edge_frequency(&self, edge: &Edge) -> f32 {
        self.blocks[edge.source as usize].frequency.min(self.blocks[edge.target as usize].frequency)
    }

    #[inline]
    pub(super) fn args(&self, edge: &Edge) -> &[Var] {
        &self.args[indices(&edge.args)]
    }
}
