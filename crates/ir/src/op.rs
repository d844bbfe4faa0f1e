//! Operations, and the small enumerations that they carry.

use cortado_model::{
    CallSite, DynamicConstant, FieldRef, Kind, MethodHandle, MethodRef, Proto, Symbol, Type,
};

use crate::low::Low;
use crate::{Local, SwitchKeys, Value};

/// What a value is or does. Operands are listed in the order of the JVM's operand stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Belongs to no block, and is made again at each use. Equal constants are one value.
    Const(Constant),
    /// A block parameter. A reference carries the type that the verifier gives it, when that is known.
    /// The entry block's are the method's arguments; a handler's first is the exception.
    Param(Option<Type>),
    /// Replaced by another value, until [`crate::Body::sweep`] forwards its uses.
    Alias(Value),
    Removed,

    Binary(Binary),
    Negate,
    Convert(Conversion),
    /// -1, 0 or 1 from two longs, floats or doubles. Longs use [`NanBias::Less`].
    Compare(NanBias),
    /// 1 or 0 from two ints or two references.
    Test(Condition),
    /// `(condition, if_nonzero, if_zero)`. A reference carries its type, as a parameter does.
    Select(Option<Type>),
    /// A second name for its operand, which passes do not look through.
    Copy,

    /// Loads a constant operand at this very place. Under a monitor VMs treat that as able to throw.
    Materialize,
    ClassConstant(Type),
    MethodTypeConstant(Proto),
    MethodHandleConstant(MethodHandle),
    DynamicConstant(DynamicConstant),

    /// Its result is also the initialized object, once a constructor has been called on it.
    New(Type),
    /// An array of this type, from one length for each dimension to allocate.
    NewArray(Type),
    ArrayLength,
    ArrayLoad(Element),
    ArrayStore(Element),
    GetField(FieldRef),
    PutField(FieldRef),
    GetStatic(FieldRef),
    PutStatic(FieldRef),
    Invoke(Invoke, CallEffect, MethodRef),
    InvokeDynamic(CallSite),
    /// Its operand, with a new static type. The verifier needs it even when [`Checks::CAST`] is clear.
    CheckCast(Type),
    InstanceOf(Type),
    NullCheck,
    /// Only initializes the class, for a static call that was inlined. It does nothing once that is proved.
    Initialize(Type),
    MonitorEnter,
    MonitorExit,

    /// Only after native lowering.
    Low(Low),

    /// The program cleared a local that held the operand, so that it could be collected. This is a weak
    /// use: it goes when the operand has no other reason to exist.
    Forget,
    /// From here a source variable has the operand as its value. Only in debug bodies, like the next three.
    LocalStart(Local),
    /// The variable, which had the operand as its value, leaves scope or is about to get another.
    LocalEnd(Local),
    /// As `LocalEnd`, but after the block's terminator. Successors start the variable again.
    LocalSuspend(Local),
    /// A debugger must be able to stop here.
    Line,

    /// One edge.
    Goto,
    /// Two ints or two references. Edges: taken when the condition holds, then otherwise.
    If(Condition),
    /// Edges: the default, then one for each key.
    Switch(SwitchKeys),
    Return,
    /// Edges: its handlers, if any.
    Throw,
    /// Gives handlers to the named instruction, the last of the block. Edges: the normal one, which has
    /// no arguments and is its target's only way in, then the handlers. The result exists only on the
    /// normal edge. Once the instruction is removed or safe, [`crate::Body::prune_catch_edges`] tidies up.
    Try(Value),
}

impl Op {
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Goto | Self::If(_) | Self::Switch(_) | Self::Return | Self::Throw | Self::Try(_))
    }

    /// Whether it only annotates the code, and computes nothing.
    #[inline]
    pub fn is_marker(self) -> bool {
        matches!(
            self,
            Self::Forget | Self::LocalStart(_) | Self::LocalEnd(_) | Self::LocalSuspend(_) | Self::Line
        )
    }

    /// Every check that the operation makes until something is proved, given the kind of its result.
    #[inline]
    pub fn checks(self, kind: Kind) -> Checks {
        match self {
            Self::Binary(Binary::Div | Binary::Rem) if matches!(kind, Kind::Int | Kind::Long) => Checks::ZERO,
            Self::ClassConstant(_)
            | Self::MethodTypeConstant(_)
            | Self::MethodHandleConstant(_)
            | Self::DynamicConstant(_)
            | Self::InvokeDynamic(_)
            | Self::InstanceOf(_) => Checks::LINK,
            Self::New(_) | Self::GetStatic(_) | Self::PutStatic(_) | Self::Invoke(Invoke::Static, ..) => {
                Checks::LINK | Checks::INIT
            }
            Self::Initialize(_) => Checks::INIT,
            Self::NewArray(_) => Checks::LINK | Checks::SIZE,
            Self::ArrayLength | Self::NullCheck | Self::MonitorEnter | Self::MonitorExit | Self::Throw => {
                Checks::NULL
            }
            Self::ArrayStore(Element::Reference) => Checks::NULL | Checks::BOUNDS | Checks::STORE,
            Self::ArrayLoad(_) | Self::ArrayStore(_) => Checks::NULL | Checks::BOUNDS,
            Self::GetField(_) | Self::PutField(_) | Self::Invoke(..) => Checks::LINK | Checks::NULL,
            Self::CheckCast(_) => Checks::LINK | Checks::CAST,
            _ => Checks::empty(),
        }
    }

    /// The class that [`Checks::INIT`] is about, once the operation is linked and names the member's holder.
    pub fn initialized_class(self) -> Option<Type> {
        match self {
            Self::GetStatic(field) | Self::PutStatic(field) => Some(field.owner),
            Self::Invoke(Invoke::Static, _, method) => Some(method.owner),
            Self::New(ty) | Self::Initialize(ty) => Some(ty),
            _ => None,
        }
    }

    /// Whether a VM that looks only at the opcode expects it to throw, whatever we have proved.
    #[inline]
    pub fn can_trap(self, kind: Kind) -> bool {
        self == Self::Materialize || !self.checks(kind).is_empty()
    }
}

bitflags::bitflags! {
    /// What an instruction must still verify when it runs. Passes clear a bit once it is proved at that
    /// place, so moving an instruction needs its checks proved again.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Checks: u8 {
        /// The symbolic reference resolves, and access is allowed.
        const LINK = 1;
        /// The first operand is not null.
        const NULL = 2;
        const BOUNDS = 4;
        /// The divisor is not zero.
        const ZERO = 8;
        const CAST = 16;
        /// The stored reference fits the array's element type.
        const STORE = 32;
        /// No array length is negative.
        const SIZE = 64;
        /// The class that declares the member is initialized, which may run any code.
        const INIT = 128;
    }
}

/// Floats are held as bits, so that NaNs and zeros compare exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    Null,
    String(Symbol),
}

impl Constant {
    #[inline]
    pub fn kind(self) -> Kind {
        match self {
            Self::Int(_) => Kind::Int,
            Self::Long(_) => Kind::Long,
            Self::Float(_) => Kind::Float,
            Self::Double(_) => Kind::Double,
            Self::Null | Self::String(_) => Kind::Reference,
        }
    }

    /// The bytes of the JVM instruction that pushes it, or `None` when it needs the constant pool.
    #[inline]
    pub fn immediate_size(self) -> Option<u32> {
        match self {
            Self::Null | Self::Int(-1..=5) | Self::Long(0 | 1) => Some(1),
            Self::Float(bits) if [0.0, 1.0, 2.0].map(f32::to_bits).contains(&bits) => Some(1),
            Self::Double(bits) if [0.0, 1.0].map(f64::to_bits).contains(&bits) => Some(1),
            Self::Int(-128..=127) => Some(2),
            Self::Int(-32768..=32767) => Some(3),
            _ => None,
        }
    }
}

/// In the order of the JVM's opcodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    Ushr,
    And,
    Or,
    Xor,
}

impl Binary {
    /// The distance of a shift is an int, whatever is shifted.
    #[inline]
    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr | Self::Ushr)
    }
}

/// The target of a conversion. The source is the operand's kind, and an int for the last three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Conversion {
    ToInt,
    ToLong,
    ToFloat,
    ToDouble,
    ToByte,
    ToChar,
    ToShort,
}

impl Conversion {
    #[inline]
    pub fn result(self) -> Kind {
        match self {
            Self::ToInt | Self::ToByte | Self::ToChar | Self::ToShort => Kind::Int,
            Self::ToLong => Kind::Long,
            Self::ToFloat => Kind::Float,
            Self::ToDouble => Kind::Double,
        }
    }
}

/// What a three-way compare gives when an operand is NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NanBias {
    Less,
    Greater,
}

/// In the order of the JVM's opcodes. References allow only the first two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

impl Condition {
    pub const ALL: [Self; 6] = [Self::Eq, Self::Ne, Self::Lt, Self::Ge, Self::Gt, Self::Le];

    #[inline]
    #[must_use]
    pub fn negated(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    #[inline]
    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// The same test with its operands exchanged.
    #[inline]
    #[must_use]
    pub fn swapped(self) -> Self {
        [Self::Eq, Self::Ne, Self::Gt, Self::Le, Self::Lt, Self::Ge][self as usize]
    }

    #[inline]
    pub fn holds(self, ordering: std::cmp::Ordering) -> bool {
        match self {
            Self::Eq => ordering.is_eq(),
            Self::Ne => ordering.is_ne(),
            Self::Lt => ordering.is_lt(),
            Self::Ge => ordering.is_ge(),
            Self::Gt => ordering.is_gt(),
            Self::Le => ordering.is_le(),
        }
    }
}

/// In the order of the JVM's opcodes. `Byte` serves arrays of booleans too, whose stores keep one bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    Int,
    Long,
    Float,
    Double,
    Reference,
    Byte,
    Char,
    Short,
}

impl Element {
    pub const ALL: [Self; 8] = [
        Self::Int,
        Self::Long,
        Self::Float,
        Self::Double,
        Self::Reference,
        Self::Byte,
        Self::Char,
        Self::Short,
    ];

    #[inline]
    pub fn kind(self) -> Kind {
        match self {
            Self::Int | Self::Byte | Self::Char | Self::Short => Kind::Int,
            Self::Long => Kind::Long,
            Self::Float => Kind::Float,
            Self::Double => Kind::Double,
            Self::Reference => Kind::Reference,
        }
    }
}

/// In the order of the JVM's opcodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Invoke {
    Virtual,
    Special,
    Static,
    Interface,
}

/// What a callee does once the call's own checks have passed. All but `Unknown` return, throw nothing,
/// and yield no fresh object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CallEffect {
    Unknown,
    /// The result depends on the arguments alone.
    Pure,
    /// The result depends on the arguments and on plain reads of memory.
    ReadOnly,
    /// Orders earlier accesses before later stores, and does nothing else.
    ReleaseFence,
}
