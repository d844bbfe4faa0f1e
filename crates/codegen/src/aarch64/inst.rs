//! The machine instructions of AArch64. Most are one real instruction, so that the scheduler can reorder
//! them. None leaves anything in the flags or the scratch registers. A result is always the last operand.

use std::fmt;
use std::ops::Range;

use cortado_ir::low::Location;
use cortado_regalloc::linear_scan::Var;

use super::encode::{Access, Alu, Barrier, Binary, Choice, Convert, Multiply, Unary};
use super::operand::{Address, Flags, Second, Shift, Size};
use crate::Global;
use crate::machine::Target;
use crate::schedule::{Behaviour, Scheduled, Work};
use crate::vector::Kernel;

/// A register that an instruction reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Var(Var),
    Zero,
    Thread,
}

/// Something that holds or not.
#[derive(Clone, Copy, Debug)]
pub struct Predicate {
    /// `Cmp`, `Cmn` or `Tst`. Floats have none, and their `right` is a register or 0.
    pub op: Option<Alu>,
    pub size: Size,
    pub left: Input,
    pub right: Second<Input>,
    pub flags: Flags,
}

/// The card table's address, and the value of a dirty card.
pub type Card = Option<[Input; 2]>;

#[derive(Clone, Copy, Debug)]
pub enum Update {
    Exchange,
    Add,
    /// If the old value is this.
    ExchangeIf(Input),
}

#[derive(Clone, Debug)]
pub enum Inst {
    /// Of the first operand, even within one register.
    ZeroExtend,
    ShiftedAddress(Global),
    Alu(Alu, Size, Input, Second<Input>),
    Binary(Binary, Size, Input, Input),
    Unary(Unary, Size, Input),
    /// The factors, then the addend.
    Multiply(Multiply, Size, [Input; 2], Input),
    /// Of floats, in the same order.
    Fused(Size, [Input; 3]),
    BitCount(Size, Input),
    Shift(Shift, Size, Input, u8),
    Extract {
        is_signed: bool,
        size: Size,
        from: Input,
        start: u8,
        count: u8,
    },
    /// To the first size from the second.
    Convert(Convert, Size, Size, Input),
    /// The predicate is `left < right`. Gives -1, 0 or 1.
    Sign(Predicate),
    Select(Predicate, Choice, Size, [Input; 2]),

    /// If the location is ordered, the address is only a base, here and in a store.
    Load(Access, Location, Address<Input>),
    Store(Location, Address<Input>, Input, Card),
    Atomic {
        update: Update,
        size: Size,
        base: Input,
        operand: Input,
        card: Card,
    },
    Fence(Barrier),
    KeepAlive,
    Kernel(Box<Kernel>),

    Call(Global),
    CallIndirect,
    Trap(Predicate, Global),
    CallIf(Predicate, Global),
    Poll,
    Allocate {
        class: Input,
        size: Second<Input>,
        length: Option<Input>,
    },

    Jump(Target),
    /// Where to go if it holds, then if not.
    Branch(Predicate, [Target; 2]),
    /// The cases are a run of the selection's.
    Switch {
        key: Input,
        default: Target,
        cases: Range<usize>,
    },
    Return,
}

impl Inst {
    /// Those that may be in any register.
    #[inline]
    pub fn for_each_input(&self, mut visit: impl FnMut(Input)) {
        if let Self::Sign(predicate)
        | Self::Select(predicate, ..)
        | Self::Trap(predicate, _)
        | Self::CallIf(predicate, _)
        | Self::Branch(predicate, _) = self
        {
            visit(predicate.left);
            predicate.right.map(&mut visit);
        }
        match *self {
            Self::Alu(_, _, left, right) => {
                visit(left);
                right.map(visit);
            }
            Self::Binary(_, _, left, right) | Self::Select(_, _, _, [left, right]) => {
                [left, right].into_iter().for_each(visit);
            }
            Self::Unary(_, _, from) | Self::Shift(_, _, from, _) | Self::Convert(_, _, _, from) => {
                visit(from)
            }
            Self::Extract { from, .. } | Self::Switch { key: from, .. } => visit(from),
            Self::Multiply(_, _, [left, right], addend) => [left, right, addend].into_iter().for_each(visit),
            Self::Fused(_, inputs) => inputs.into_iter().for_each(visit),
            Self::BitCount(_, from) => visit(from),
            Self::Load(_, _, address) => {
                address.map(visit);
            }
            Self::Store(_, address, from, card) => {
                address.map(&mut visit);
                [from].into_iter().chain(card.into_iter().flatten()).for_each(visit);
            }
            Self::Atomic { update, base, operand, card, .. } => {
                if let Update::ExchangeIf(expected) = update {
                    visit(expected);
                }
                [base, operand].into_iter().chain(card.into_iter().flatten()).for_each(visit);
            }
            Self::Allocate { class, size, length } => {
                size.map(&mut visit);
                [class].into_iter().chain(length).for_each(visit);
            }
            Self::Sign(_) | Self::Trap(..) | Self::CallIf(..) | Self::Branch(..) => {}
            Self::ZeroExtend
            | Self::ShiftedAddress(_)
            | Self::Fence(_)
            | Self::KeepAlive
            | Self::Kernel(_) => {}
            Self::Call(_) | Self::CallIndirect | Self::Poll | Self::Jump(_) | Self::Return => {}
        }
    }
}

impl Scheduled for Inst {
    fn behaviour(&self) -> Behaviour {
        Behaviour::pure(match *self {
            Self::Alu(_, _, _, right) if right.is_shifted() => Work::Shifted,
            Self::ZeroExtend | Self::Alu(..) | Self::Shift(..) | Self::Extract { .. } => Work::Integer,
            Self::Unary(Unary::Rbit | Unary::Rev | Unary::Clz, ..) => Work::Integer,
            Self::Binary(Binary::Lsl | Binary::Lsr | Binary::Asr, ..) => Work::Shifted,
            Self::Binary(Binary::Sdiv, ..) => Work::Divide,
            Self::Binary(Binary::Smulh, ..)
            | Self::Multiply(Multiply::Madd | Multiply::Msub, Size::Double, ..) => Work::LongMultiply,
            Self::Multiply(..) => Work::Multiply,
            Self::Binary(Binary::Fmul, ..) | Self::Fused(..) => Work::FloatMultiply,
            Self::Binary(Binary::Fdiv, Size::Word, ..) => Work::FloatDivide,
            Self::Binary(Binary::Fdiv, ..) | Self::Unary(Unary::Fsqrt, ..) => Work::DoubleDivide,
            Self::Binary(Binary::Fadd | Binary::Fsub | Binary::Fmax | Binary::Fmin, ..) | Self::Unary(..) => {
                Work::FloatAdd
            }
            Self::Convert(..) => Work::Convert,
            Self::BitCount(..) => return Behaviour::pure(Work::Convert).after(3),
            Self::Select(_, Choice::Fcsel, ..) => return Behaviour::pure(Work::FloatAdd).after(1),
            Self::Select(..) | Self::ShiftedAddress(_) => return Behaviour::pure(Work::Integer).after(1),
            Self::Sign(_) => return Behaviour::pure(Work::Integer).after(2),
            Self::Load(_, location, _) => return Behaviour::load(location),
            Self::Store(location, _, _, card) => {
                return Behaviour::store(location).after(if card.is_some() { 3 } else { 0 });
            }
            Self::Trap(..) => return Behaviour::TRAP,
            Self::Atomic { .. } | Self::Fence(_) | Self::KeepAlive | Self::Kernel(_) => {
                return Behaviour::BARRIER;
            }
            Self::Call(_) | Self::CallIndirect | Self::CallIf(..) | Self::Poll | Self::Allocate { .. } => {
                return Behaviour::BARRIER;
            }
            Self::Jump(_) | Self::Branch(..) | Self::Switch { .. } | Self::Return => {
                return Behaviour::BARRIER;
            }
        })
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Var(var) => write!(f, "{var}"),
            Self::Zero => f.write_str("zero"),
            Self::Thread => f.write_str("thread"),
        }
    }
}
