//! What AArch64 instructions operate on, and how each is written.

pub use crate::arm_condition::Cond as Flags;

use std::fmt;

/// `x0` to `x30`, the zero register, the 32 float registers, and `sp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(pub u8);

pub const LINK: Register = Register(30);
/// These two share a number, and each field of an instruction can name only one of them.
pub const ZERO: Register = Register(31);
pub const SP: Register = Register(64 + 31);

pub const fn float(number: u8) -> Register {
    Register(32 + number)
}

impl Register {
    #[inline]
    pub fn is_float(self) -> bool {
        self.0 / 32 == 1
    }

    #[inline]
    pub fn number(self) -> u32 {
        u32::from(self.0 % 32)
    }

    pub fn name(self, size: Size) -> String {
        let wide = size.wide() as usize;
        match self {
            SP => ["wsp", "sp"][wide].into(),
            ZERO => ["wzr", "xzr"][wide].into(),
            _ => format!("{}{}", if self.is_float() { ['s', 'd'] } else { ['w', 'x'] }[wide], self.number()),
        }
    }
}

/// Its number is log2 of its bytes. Only memory has the first two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    Byte,
    Half,
    Word,
    Double,
}

impl Size {
    #[inline]
    pub fn of_bytes(bytes: u32) -> Self {
        [Self::Byte, Self::Half, Self::Word, Self::Double][bytes.ilog2() as usize]
    }

    #[inline]
    pub fn bits(self) -> u8 {
        8 << self as u8
    }

    /// The bit that selects 64-bit registers.
    #[inline]
    pub fn wide(self) -> u32 {
        u32::from(self == Self::Double)
    }

    /// The bits of `value` that an operand of this size has.
    #[inline]
    pub fn truncate(self, value: i64) -> u64 {
        value as u64 & u64::MAX >> (64 - self.bits())
    }

    pub fn suffix(self) -> &'static str {
        ["b", "h", "", ""][self as usize]
    }
}

/// In the order of its encoding, as is the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Lsl,
    Lsr,
    Asr,
    /// Not for sums.
    Ror,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extend {
    Uxtb,
    Uxth,
    Uxtw,
    Uxtx,
    Sxtb,
    Sxth,
    Sxtw,
}

impl Extend {
    pub fn source(self) -> Size {
        Size::of_bytes(1 << (self as u8 % 4))
    }

    pub fn is_signed(self) -> bool {
        self as u8 >= Self::Sxtb as u8
    }
}

/// Variants are named as the assembler names them.
pub fn lowercase(name: impl fmt::Debug) -> String {
    format!("{name:?}").to_lowercase()
}

/// The last operand of a sum, a logical operation or a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Second<R> {
    Immediate(i64),
    Shifted(R, Shift, u8),
    /// Then shifted left by at most 4. Only for sums.
    Extended(R, Extend, u8),
}

impl<R> From<R> for Second<R> {
    #[inline]
    fn from(register: R) -> Self {
        Self::Shifted(register, Shift::Lsl, 0)
    }
}

impl<R> Second<R> {
    #[inline]
    pub fn map<T>(self, convert: impl FnOnce(R) -> T) -> Second<T> {
        match self {
            Self::Immediate(value) => Second::Immediate(value),
            Self::Shifted(register, shift, distance) => Second::Shifted(convert(register), shift, distance),
            Self::Extended(register, extend, shift) => Second::Extended(convert(register), extend, shift),
        }
    }

    pub fn is_shifted(&self) -> bool {
        matches!(self, Self::Shifted(_, _, 1..) | Self::Extended(..))
    }
}

impl Second<Register> {
    pub fn text(self, size: Size) -> String {
        match self {
            Self::Immediate(value @ 0..0x1000) => format!("#{value}"),
            Self::Immediate(value) => format!("#{:#x}", size.truncate(value)),
            Self::Shifted(register, Shift::Lsl, 0) => register.name(size),
            Self::Shifted(register, shift, distance) => {
                format!("{}, {} #{distance}", register.name(size), lowercase(shift))
            }
            Self::Extended(register, extend, shift) => {
                format!("{}, {} #{shift}", register.name(extend.source()), lowercase(extend))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address<R> {
    Offset(R, i32),
    /// The index is a `Word`, which is unsigned, or a `Double`. The shift is 0 or the size of the access.
    Indexed(R, R, Size, u8),
}

impl<R> Address<R> {
    #[inline]
    pub fn map<T>(self, mut convert: impl FnMut(R) -> T) -> Address<T> {
        match self {
            Self::Offset(base, offset) => Address::Offset(convert(base), offset),
            Self::Indexed(base, index, size, shift) => {
                Address::Indexed(convert(base), convert(index), size, shift)
            }
        }
    }
}

impl fmt::Display for Address<Register> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Offset(base, _) | Self::Indexed(base, ..)) = self;
        write!(f, "[{}", base.name(Size::Double))?;
        match *self {
            Self::Offset(_, 0) => write!(f, "]"),
            Self::Offset(_, offset) => write!(f, ", #{offset}]"),
            Self::Indexed(_, index, Size::Double, 0) => write!(f, ", {}]", index.name(Size::Double)),
            Self::Indexed(_, index, size, 0) => write!(f, ", {}, uxtw]", index.name(size)),
            Self::Indexed(_, index, size, shift) => {
                write!(f, ", {}, {} #{shift}]", index.name(size), ["uxtw", "lsl"][size.wide() as usize])
            }
        }
    }
}
