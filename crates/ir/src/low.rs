//! The operations that native lowering leaves in place of objects, checks and dispatch.
//!
//! A lowered body has only these, arithmetic (an integer division has its zero check cleared, and floats
//! have no `Rem`), `Compare`, `Test`, `Select`, `ClassConstant` with no checks, and terminators. A word is
//! the integer kind that is as wide as the target's addresses. No pass may move a load once bodies are
//! lowered, since nothing ties it to the check that makes it safe.

use cortado_model::{FieldRef, Kind, MethodRef, Symbol};

use crate::{Condition, Effects, Math, Memory};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Low {
    /// Its operands are those of the [`Location`], as are the first of the next four.
    Load(Location),
    /// Then the value.
    Store(Location),
    /// Then the expected and the new value. Gives what was there. Ints, longs and references only.
    CompareExchange(Location),
    /// Then the new value. Gives what was there.
    Exchange(Location),
    /// Then the addend. Gives what was there.
    FetchAdd(Location),
    Fence(Order),
    /// The address of a static field, as a word.
    StaticAddress(FieldRef),
    /// The static object through which Java code finds what the compiler prepared for it.
    ImageRoot,

    /// A compiled method, which may do anything.
    Call(MethodRef),
    /// The first operand is the code's address, as an int.
    CallIndirect,
    /// A symbol of the runtime, which may do anything.
    CallRuntime(Symbol),
    /// `(left, right, arguments...)`: if the comparison holds, calls a method that never returns.
    Trap(Comparison, MethodRef),
    /// As `Trap`, but the method returns nothing and execution goes on. The call is rare.
    CallIf(Comparison, MethodRef),
    /// Lets the runtime stop the thread. It never throws.
    Poll,
    /// `(class, size: word)` for an object, and `(class, size: word, length)` for an array.
    Allocate,
    /// Keeps its operand, a reference, alive up to here.
    KeepAlive,
    /// A vector loop, by its number. Only the code generator makes one, and knows what it does.
    Kernel(u16),

    /// An int's bits as a long.
    ZeroExtend,
    /// The same bits as the result's kind: between int and float, or long and double.
    Reinterpret,
    /// The upper half of the signed product of two longs.
    MultiplyHigh,
    /// Of a float or a double, as is `Abs`.
    SquareRoot,
    Abs,
    /// Only where the target has an instruction for it.
    Math(Math),
    /// Of an int or a long, as an int. Zero has 32 or 64.
    LeadingZeros,
    TrailingZeros,
}

/// Of two ints, two longs or two references.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Comparison {
    pub condition: Condition,
    pub is_unsigned: bool,
}

/// `base + index + offset`. The base is an operand unless it is the thread; then comes the index, if any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub base: Base,
    pub index: Index,
    pub scalar: Scalar,
    pub order: Order,
    pub offset: i32,
}

/// An object begins with its class. Unlike other loads, passes know this one before lowering too.
pub const CLASS_OF_OBJECT: Location = Location {
    base: Base::Object,
    index: Index::None,
    scalar: Scalar::StaticReference,
    order: Order::Immutable,
    offset: 0,
};

impl Location {
    pub fn operand_count(self) -> usize {
        usize::from(self.base != Base::Thread) + usize::from(self.index != Index::None)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Base {
    /// A reference, which is null if the index is an absolute address. Storing a reference marks a card.
    Object,
    /// A word, or an int that holds an address. No card is marked.
    Address,
    /// The running thread's record. No card is marked.
    Thread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Index {
    None,
    /// An int that is not negative, times the size of the scalar.
    Element,
    /// A long, in bytes.
    Bytes,
}

/// What is in memory. Loads extend to an int as Java does, and stores truncate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    /// Four bytes, shifted.
    Reference,
    /// A reference as a four-byte address, as an object's header holds its class.
    StaticReference,
    /// A reference as a whole word.
    WordReference,
}

impl Scalar {
    pub fn kind(self) -> Kind {
        match self {
            Self::Byte | Self::Char | Self::Short | Self::Int => Kind::Int,
            Self::Long => Kind::Long,
            Self::Float => Kind::Float,
            Self::Double => Kind::Double,
            Self::Reference | Self::StaticReference | Self::WordReference => Kind::Reference,
        }
    }

    /// In bytes.
    pub fn size(self, word_size: u32) -> u32 {
        match self {
            Self::Byte => 1,
            Self::Char | Self::Short => 2,
            Self::Int | Self::Float | Self::Reference | Self::StaticReference => 4,
            Self::Long | Self::Double => 8,
            Self::WordReference => word_size,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// A load of what never changes.
    Immutable,
    Plain,
    Acquire,
    Release,
    /// Sequentially consistent; for a fence, a full one.
    Volatile,
}

impl Low {
    pub(crate) fn effects(self) -> Effects {
        let (memory, may_throw, is_pinned) = match self {
            Self::Load(location) => match location.order {
                Order::Immutable => (Memory::None, false, false),
                Order::Plain => (Memory::ReadAll, false, false),
                Order::Acquire | Order::Release | Order::Volatile => (Memory::Barrier, false, true),
            },
            Self::Store(_) | Self::CompareExchange(_) | Self::Exchange(_) | Self::FetchAdd(_) => {
                (Memory::Barrier, false, true)
            }
            Self::Fence(Order::Release) => (Memory::ReleaseFence, false, true),
            Self::Fence(_) | Self::Poll | Self::KeepAlive | Self::Kernel(_) => (Memory::Barrier, false, true),
            Self::Call(_) | Self::CallIndirect | Self::CallRuntime(_) | Self::CallIf(..) => {
                (Memory::Barrier, true, true)
            }
            Self::Trap(..) => (Memory::None, true, true),
            // Other threads may run meanwhile, but nothing synchronizes with them.
            Self::Allocate => (Memory::None, true, true),
            Self::Math(_) => (Memory::None, false, false),
            Self::StaticAddress(_) | Self::ImageRoot | Self::ZeroExtend | Self::Reinterpret => {
                (Memory::None, false, false)
            }
            Self::MultiplyHigh | Self::SquareRoot | Self::Abs | Self::LeadingZeros | Self::TrailingZeros => {
                (Memory::None, false, false)
            }
        };
        Effects { memory, may_throw, is_pinned }
    }
}
