//! The machine instructions of armv7. Most are one real instruction, so that the scheduler can move them.
//!
//! Operands are what is read, in order, and then the results. Nothing lives in the scratch registers from
//! one to the next, nor in the flags, except the carry between the two halves of a sum or difference.

use std::ops::Range;

use cortado_ir::low::Location;

use super::access::Access;
use super::convention::Packing;
use super::encode::{Alu, Extension, LongProduct, Product};
use super::operand::{Address, Cond, Second, Shift};
use super::vfp::{FloatBinary, FloatUnary, Number};
use crate::Global;
use crate::machine::Target;
use crate::schedule::{Behaviour, Effect, Scheduled, Work};

/// Its register is the operand with this index.
pub type Arg = Second<u16>;
/// With no operand, the base is the thread.
pub type Place = Address<Option<u16>>;

/// What sets the flags. `R` is an operand's index, or what will become one.
#[derive(Clone, Copy, Debug)]
pub enum Comparer<R = u16> {
    Words(Alu, R, Second<R>),
    /// Low halves first. It suits equality and the unsigned order.
    Pairs([R; 2], [Second<R>; 2]),
    /// By subtraction, which suits only `Lt` and `Ge`.
    SignedPairs([R; 2], [Second<R>; 2]),
    PairIsZero([R; 2]),
    /// With no second operand, against zero. NaN is less as if signed, and greater as if unsigned.
    Floats(R, Option<R>),
}

/// Something that holds or not.
#[derive(Clone, Copy, Debug)]
pub struct Predicate<R = u16>(pub Cond, pub Comparer<R>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    CompareExchange,
    Exchange,
    FetchAdd,
}

#[derive(Clone, Debug)]
pub enum Inst {
    Move(Arg),
    Not(Arg),
    /// Of the first operand and this. `Adc` and `Sbc` directly follow a `Carry`.
    Alu(Alu, Arg),
    /// An `Alu` that leaves its carry.
    Carry(Alu, Arg),
    ShiftBy(Shift),
    Extend(Extension),
    /// The first operand plus the second, extended.
    ExtendAdd(Extension),
    /// Unsigned: the lowest bit, and how many.
    Extract(u8, u8),
    LeadingZeros,
    ReverseBits,
    ReverseBytes,
    /// An addend comes third.
    Product(Product),
    /// Addends come third and fourth, in the registers of the results.
    LongProduct(LongProduct),
    /// The address of its record.
    Thread,
    /// A reference as objects hold it.
    ShiftedAddress(Global),
    /// The first if it holds. Floats are `Plain`.
    Select(Predicate, [Arg; 2]),

    FloatBinary(FloatBinary, Number),
    FloatUnary(FloatUnary),
    /// An int is in the low half of a float's register.
    Convert(Number, Number),
    /// From one or two core registers.
    FromBits,
    ToBits,

    /// Of a float, a word or less, or, with two results, a long.
    Load(Access, Place, Location),
    /// Likewise of the first one or two operands.
    Store {
        access: Access,
        to: Place,
        is_pair: bool,
        location: Location,
    },
    /// A `Store` of a reference and a `MarkCard`.
    StoreReference(Place, Location),
    /// The last two operands are the mark and a temporary.
    MarkCard(Place),
    /// Both halves at once, from the address in the first operand.
    LoadAtomicPair,
    /// The address; the new value or the addend; the expected value, or temporaries for a sum; the old value.
    /// Each value is one operand, or two for a long.
    Atomic {
        op: Atomic,
        is_pair: bool,
    },
    Fence,
    KeepAlive,

    Call(Global, Packing),
    CallIndirect,
    /// Arithmetic in a C function, which is no safepoint.
    Compute(&'static str),
    Trap(Predicate, Global),
    CallIf(Predicate, Global),
    Poll,
    /// The class is the first operand.
    Allocate {
        size: Arg,
        length: Option<u16>,
    },

    Jump(Target),
    /// Where to go if it holds, then if not.
    Branch(Predicate, [Target; 2]),
    /// The cases are a run of the selector's.
    Switch {
        default: Target,
        cases: Range<usize>,
    },
    Return,
}

impl Predicate {
    /// How many instructions set the flags.
    fn length(self) -> u8 {
        match self.1 {
            Comparer::Words(..) | Comparer::PairIsZero(_) => 1,
            Comparer::SignedPairs(..) | Comparer::Floats(..) => 2,
            Comparer::Pairs(..) => 3,
        }
    }
}

impl Scheduled for Inst {
    fn behaviour(&self) -> Behaviour {
        Behaviour::pure(match *self {
            Self::Alu(Alu::Adc | Alu::Sbc, _) => {
                return Behaviour::pure(Work::Integer).with(Effect::ReadsFlags);
            }
            Self::Not(Second::Shifted(..))
            | Self::Alu(_, Second::Shifted(..))
            | Self::Carry(_, Second::Shifted(..))
            | Self::ShiftBy(_)
            | Self::ExtendAdd(_) => Work::Shifted,
            Self::Move(_) | Self::Not(_) | Self::Alu(..) | Self::Carry(..) | Self::Extend(_) => Work::Integer,
            Self::Extract(..) | Self::LeadingZeros | Self::ReverseBits | Self::ReverseBytes => Work::Integer,
            Self::Thread | Self::ShiftedAddress(_) => Work::Integer,
            Self::Product(Product::Sdiv) => Work::Divide,
            Self::Product(_) => Work::Multiply,
            Self::LongProduct(_) => Work::LongMultiply,
            Self::Select(predicate, _) => {
                return Behaviour::pure(Work::Integer).after(predicate.length() + 1);
            }
            Self::FloatBinary(FloatBinary::Div, Number::F32) => Work::FloatDivide,
            Self::FloatBinary(FloatBinary::Div, _) | Self::FloatUnary(FloatUnary::Sqrt) => Work::DoubleDivide,
            Self::FloatBinary(FloatBinary::Mul, _) => Work::FloatMultiply,
            Self::FloatBinary(..) | Self::FloatUnary(_) => Work::FloatAdd,
            Self::Convert(..) | Self::FromBits | Self::ToBits => Work::Convert,
            Self::Load(_, _, location) => return Behaviour::load(location),
            Self::Store { location, .. } => return Behaviour::store(location),
            Self::StoreReference(_, location) => return Behaviour::store(location).after(4),
            Self::Trap(predicate, _) => return Behaviour::TRAP.after(predicate.length()),
            Self::MarkCard(_)
            | Self::LoadAtomicPair
            | Self::Atomic { .. }
            | Self::Fence
            | Self::KeepAlive => {
                return Behaviour::BARRIER;
            }
            // The C library's division must stay behind the check of its divisor.
            Self::Call(..) | Self::CallIndirect | Self::Compute(_) | Self::CallIf(..) => {
                return Behaviour::BARRIER;
            }
            Self::Poll | Self::Allocate { .. } => return Behaviour::BARRIER,
            Self::Jump(_) | Self::Branch(..) | Self::Switch { .. } | Self::Return => {
                return Behaviour::BARRIER;
            }
        })
    }
}
