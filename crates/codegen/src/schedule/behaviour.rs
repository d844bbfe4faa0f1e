//! What a back end tells the scheduler about an instruction, beyond its operands, clobbers and safepoint.

use cortado_ir::low::Location;

pub trait Scheduled {
    fn behaviour(&self) -> Behaviour;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Behaviour {
    /// Of the machine instruction that gives the result.
    pub work: Work,
    /// How many machine instructions come before that one.
    pub leading: u8,
    pub effect: Effect,
}

impl Behaviour {
    pub const BARRIER: Self = Self::pure(Work::Integer).with(Effect::Barrier);
    /// A comparison and a branch that is not taken.
    pub const TRAP: Self = Self::pure(Work::Branch).after(1).with(Effect::Trap);

    #[inline]
    pub const fn pure(work: Work) -> Self {
        Self { work, leading: 0, effect: Effect::None }
    }

    #[inline]
    pub const fn load(location: Location) -> Self {
        Self::pure(Work::Load).with(Effect::Load(location))
    }

    #[inline]
    pub const fn store(location: Location) -> Self {
        Self::pure(Work::Store).with(Effect::Store(location))
    }

    /// For a composite, which emits `leading` machine instructions first.
    #[inline]
    pub const fn after(self, leading: u8) -> Self {
        Self { leading, ..self }
    }

    #[inline]
    pub const fn with(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }
}

/// The classes of instructions that a core times alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Also moves, selects, extensions and shifts by a constant.
    Integer,
    /// With a shifted or extended operand, or a shift by a register.
    Shifted,
    /// With or without accumulation.
    Multiply,
    /// With a product of 64 bits or more.
    LongMultiply,
    Divide,
    Load,
    Store,
    Branch,
    /// Also negation, comparison and selection, of floats and doubles.
    FloatAdd,
    FloatMultiply,
    FloatDivide,
    /// Also a square root.
    DoubleDivide,
    /// A conversion, or a move between the register files.
    Convert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    None,
    /// The location is the lowered one, whatever the addressing mode. An ordered access is a barrier.
    Load(Location),
    Store(Location),
    /// It may throw, and otherwise does nothing. [`super::Safepoint::Trap`] implies this.
    Trap,
    /// Nothing crosses it. Calls, slow paths and a block's last instruction are barriers anyway.
    Barrier,
    /// It reads the flags that the instruction before it set, and stays right behind that.
    ReadsFlags,
}
