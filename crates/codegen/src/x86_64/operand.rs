//! What x86-64 instructions operate on, and how each is written in Intel's syntax.

use std::fmt;

use crate::buffer::Label;
use crate::{Global, RelocationKind};

/// The general registers by their numbers, then the sixteen SSE registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register(pub u8);

pub const RAX: Register = Register(0);
pub const RCX: Register = Register(1);
pub const RDX: Register = Register(2);
pub const RSP: Register = Register(4);
pub const RSI: Register = Register(6);
pub const RDI: Register = Register(7);
pub const R8: Register = Register(8);
pub const R9: Register = Register(9);
pub const R11: Register = Register(11);
pub const R15: Register = Register(15);

pub const fn xmm(number: u8) -> Register {
    Register(16 + number)
}

impl Register {
    #[inline]
    pub fn is_sse(self) -> bool {
        self.0 >= 16
    }

    pub fn name(self, size: Size) -> String {
        let stem = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"][usize::from(self.0 & 7)];
        match (self.0, size) {
            (16.., _) => format!("xmm{}", self.0 - 16),
            (8.., _) => format!("r{}{}", self.0, ["b", "w", "d", ""][size as usize]),
            (_, Size::Byte) => format!("{}l", stem.trim_end_matches('x')),
            _ => format!("{}{stem}", ["", "", "e", "r"][size as usize]),
        }
    }
}

/// Its number is log2 of its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Byte,
    Word,
    Dword,
    Qword,
}

/// A test of the flags, in the order of its encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flags {
    Overflow,
    NoOverflow,
    Below,
    AboveOrEqual,
    Equal,
    NotEqual,
    BelowOrEqual,
    Above,
    Sign,
    NoSign,
    Parity,
    NoParity,
    Less,
    GreaterOrEqual,
    LessOrEqual,
    Greater,
}

impl Flags {
    pub const ALL: [Self; 16] = [
        Self::Overflow,
        Self::NoOverflow,
        Self::Below,
        Self::AboveOrEqual,
        Self::Equal,
        Self::NotEqual,
        Self::BelowOrEqual,
        Self::Above,
        Self::Sign,
        Self::NoSign,
        Self::Parity,
        Self::NoParity,
        Self::Less,
        Self::GreaterOrEqual,
        Self::LessOrEqual,
        Self::Greater,
    ];

    #[inline]
    #[must_use]
    pub fn negated(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    pub fn name(self) -> &'static str {
        ["o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"]
            [self as usize]
    }
}

/// `base + (index << shift) + displacement + global`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Address {
    pub base: Option<Register>,
    pub index: Option<Register>,
    pub shift: u8,
    pub displacement: i32,
    pub global: Option<Global>,
}

impl Address {
    #[inline]
    pub const fn at(base: Register, displacement: i32) -> Self {
        Self { base: Some(base), index: None, shift: 0, displacement, global: None }
    }

    #[inline]
    pub fn indexed(base: Option<Register>, index: Register, shift: u8) -> Self {
        Self { base, index: Some(index), shift, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    Memory(Address),
    /// Memory in the method's own code. The instruction must have no immediate.
    Local(Label),
    Immediate(i32),
    /// An immediate of four bytes.
    Global(Global, RelocationKind),
}

impl From<Register> for Operand {
    #[inline]
    fn from(register: Register) -> Self {
        Self::Register(register)
    }
}

impl From<Address> for Operand {
    #[inline]
    fn from(address: Address) -> Self {
        Self::Memory(address)
    }
}

impl From<i32> for Operand {
    #[inline]
    fn from(value: i32) -> Self {
        Self::Immediate(value)
    }
}

impl Operand {
    #[inline]
    pub fn is_immediate(self) -> bool {
        matches!(self, Self::Immediate(_) | Self::Global(..))
    }

    pub fn text(self, size: Size) -> String {
        let width = ["byte", "word", "dword", "qword"][size as usize];
        match self {
            Self::Register(register) => register.name(size),
            Self::Memory(address) => format!("{width} {address}"),
            Self::Local(label) => format!("{width} [L{}]", label.0),
            Self::Immediate(value) => value.to_string(),
            Self::Global(global, RelocationKind::ShiftedAddress) => format!("shifted {global}"),
            Self::Global(global, _) => global.to_string(),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = [
            self.global.map(|global| global.to_string()),
            self.base.map(|base| base.name(Size::Qword)),
            self.index.map(|index| format!("{}*{}", index.name(Size::Qword), 1 << self.shift)),
        ];
        match (terms.into_iter().flatten().collect::<Vec<_>>().join("+").as_str(), self.displacement) {
            ("", displacement) => write!(f, "[{displacement}]"),
            (terms, 0) => write!(f, "[{terms}]"),
            (terms, displacement) => write!(f, "[{terms}{displacement:+}]"),
        }
    }
}
