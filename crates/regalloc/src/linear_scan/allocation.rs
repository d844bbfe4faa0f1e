//! What the allocator decided, in the form in which an emitter walks it.

use std::ops::Range;

use super::Reg;
use super::lists::Lists;
use crate::Var;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Location {
    Register(Reg),
    /// Bytes above the stack pointer, once the frame is made.
    Stack(u32),
    /// The value of this constant variable. Never a destination.
    Constant(Var),
}

/// Never from stack to stack, nor between classes. The scratch registers are free during a move from a
/// constant, and only then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Location,
    pub to: Location,
    /// In bytes: 4 or 8.
    pub size: u8,
}

/// The areas of a frame, as offsets from the stack pointer, from low addresses to high.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub outgoing: Range<u32>,
    /// References, ints, floats, longs, doubles, and then the parameters of handlers.
    pub slots: Range<u32>,
    /// Where slow paths save registers: as large as the largest need.
    pub save_area: Range<u32>,
    /// The distance to the caller's stack pointer, with the return address as its last part. It is a
    /// multiple of the stack's alignment if the function calls.
    pub size: u32,
    /// Whether any instruction calls, on a slow path or not.
    pub has_calls: bool,
}

/// Every list of moves is already in an order in which they can be made one by one.
#[derive(Clone, Default)]
pub struct Allocation {
    pub frame: Frame,
    pub(super) locations: Lists<Location>,
    pub(super) moves: Lists<Move>,
    pub(super) slow_path_entries: Lists<Move>,
    pub(super) slow_path_exits: Lists<Move>,
    pub(super) references: Lists<u32>,
    pub(super) landings: Lists<Move>,
}

impl Allocation {
    /// One for each operand. A slow path's argument is listed where the fast path has it.
    #[inline]
    pub fn locations(&self, inst: usize) -> &[Location] {
        self.locations.get(inst)
    }

    /// All that comes between the previous instruction, or the block's label, and this one: stores of
    /// results and parameters, reloads, fixed operands, and the moves of normal edges. For the first
    /// instruction they follow the prologue. A slow path comes back before those of the next instruction.
    #[inline]
    pub fn moves_before(&self, inst: usize) -> &[Move] {
        self.moves.get(inst)
    }

    /// What a slow path or a trap does before its call: saves live registers, then places its arguments.
    #[inline]
    pub fn slow_path_entry(&self, inst: usize) -> &[Move] {
        self.slow_path_entries.get(inst)
    }

    /// What a slow path does after its call, once it has moved any result to its definition's register:
    /// restores live registers.
    #[inline]
    pub fn slow_path_exit(&self, inst: usize) -> &[Move] {
        self.slow_path_exits.get(inst)
    }

    /// The words above the stack pointer that hold references during the safepoint's call, in increasing
    /// order. Saved registers and incoming arguments count; outgoing arguments do not.
    #[inline]
    pub fn references(&self, inst: usize) -> &[u32] {
        self.references.get(inst)
    }

    /// What the landing stub of a catch edge does before it jumps to the handler. It leaves the exception's
    /// register alone. If there is nothing, the handler itself can be the landing place.
    #[inline]
    pub fn landing_moves(&self, edge: usize) -> &[Move] {
        self.landings.get(edge)
    }
}
