//! The machine instructions of x86-64. Each is a few real ones that no move may come between, so none
//! leaves anything in the flags or the scratch registers. A result is always the last operand.

use std::fmt;
use std::ops::Range;

use super::encode::{Alu, Opcode, Shift, Unary};
use super::operand::{Flags, Size};
use super::vex::{Rounding, Vex};
use crate::machine::Target;
use crate::vector::Kernel;
use crate::{Global, RelocationKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arg {
    /// The operand with this index, wherever the allocator puts it.
    Operand(u16),
    Immediate(i32),
    Global(Global, RelocationKind),
    Memory(Place),
    /// The bits of a float or a double, which follow the code.
    Literal(u64, Size),
}

/// An address whose registers are operands.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub base: Option<u16>,
    /// In place of a base.
    pub is_thread: bool,
    pub index: Option<u16>,
    pub shift: u8,
    pub displacement: i32,
    pub global: Option<Global>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparer {
    Cmp,
    Test,
    /// Of floats, with the flags of unsigned numbers. NaN is below, and never equal.
    Ucomi,
}

/// Something that holds or not.
#[derive(Clone, Copy)]
pub struct Predicate {
    pub comparer: Comparer,
    pub size: Size,
    pub left: Arg,
    pub right: Arg,
    pub flags: Flags,
}

#[derive(Clone, Debug)]
pub enum Inst {
    /// Of integers. It is made even within one register, to clear the upper half.
    Move(Size, Arg),
    Op(Opcode, Size, Arg),
    /// An `Op` that writes only part of its register, which is cleared first so that it need not wait.
    Merge(Opcode, Size, Arg),
    Lea(Size, Place),
    /// The first operand plus this, into any register.
    Add(Size, i32),
    /// The first two operands, likewise.
    Sum(Size),
    /// The result has the register of the first operand or, if the order is free, of this one.
    Alu(Alu, Size, Arg),
    /// As `Alu`.
    Combine(Opcode, Size, Arg),
    /// The first operand and this, into any register.
    Three(Vex, Size, Arg),
    /// The second operand times this, added to the first.
    MultiplyAdd(Size, Arg),
    /// The greater of two floats, or else the less.
    Extreme {
        is_maximum: bool,
        size: Size,
    },
    Round(Rounding),
    RotateRight(Size, u8),
    SwapBytes(Size),
    MultiplyBy(Size, Arg, i32),
    Unary(Unary, Size),
    /// With no distance, it is in `cl`.
    Shift(Shift, Size, Option<u8>),
    /// `rax` by the second operand, which may be -1 only if that is said.
    Divide {
        size: Size,
        may_overflow: bool,
    },
    MultiplyHigh(Arg),
    LeadingZeros(Size, Arg),
    TrailingZeros(Size, Arg),
    /// From the first operand, a float, saturating.
    Truncate {
        from: Size,
        to: Size,
    },
    /// The first operand's bits, into a general register.
    ToBits(Size),
    /// The predicate is `left > right`. Gives -1, 0 or 1, negated if asked.
    Sign(Predicate, bool),
    Set(Predicate),
    /// Between the two operands before the result: the first if it holds.
    Select(Predicate, Size),

    /// Four bytes, shifted into an address.
    LoadReference(Place),
    Store {
        size: Size,
        to: Place,
        from: Arg,
        marks_card: bool,
    },
    Update(Alu, Size, Place, Arg),
    /// The new value is the first operand.
    Atomic {
        opcode: Opcode,
        size: Size,
        to: Place,
        marks_card: bool,
    },
    Fence,
    KeepAlive,
    Kernel(Box<Kernel>),

    Call(Global),
    /// The address is the first operand.
    CallIndirect,
    Trap(Predicate, Global),
    CallIf(Predicate, Global),
    Poll,
    Allocate {
        class: Arg,
        size: Arg,
        length: Option<Arg>,
    },

    Jump(Target),
    /// Where to go if it holds, then if not.
    Branch(Predicate, [Target; 2]),
    /// The operands are the key and a temporary. The cases are a run of the selector's.
    Switch {
        default: Target,
        cases: Range<usize>,
    },
    Return,
}

impl fmt::Debug for Arg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Operand(index) => write!(f, "%{index}"),
            Self::Immediate(value) => write!(f, "{value}"),
            Self::Global(global, RelocationKind::ShiftedAddress) => write!(f, "shifted {global}"),
            Self::Global(global, _) => write!(f, "{global}"),
            Self::Memory(place) => write!(f, "{place:?}"),
            Self::Literal(bits, _) => write!(f, "bits {bits:#x}"),
        }
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = [
            self.is_thread.then(|| "thread".into()),
            self.global.map(|global| global.to_string()),
            self.base.map(|base| format!("%{base}")),
            self.index.map(|index| format!("%{index}*{}", 1 << self.shift)),
            Some(self.displacement.to_string()),
        ];
        write!(f, "[{}]", terms.into_iter().flatten().collect::<Vec<String>>().join(" + "))
    }
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { comparer, size, left, right, flags } = self;
        write!(f, "{flags:?} after {comparer:?}({size:?}, {left:?}, {right:?})")
    }
}
