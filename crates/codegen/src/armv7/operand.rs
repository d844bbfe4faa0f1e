//! What Thumb-2 instructions are made of: registers, conditions, shifts and immediates.

use std::fmt;

pub use crate::arm_condition::Cond;

/// A core register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Register(pub u8);

pub const IP: Register = Register(12);
pub const SP: Register = Register(13);
pub const LR: Register = Register(14);
pub const PC: Register = Register(15);

impl Register {
    /// Most 16-bit encodings name only these.
    #[inline]
    pub fn is_low(self) -> bool {
        self.0 < 8
    }

    #[inline]
    pub fn bits(self) -> u32 {
        self.0.into()
    }
}

/// A VFP register. `Single(2 * n)` is the low half of `Double(n)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vfp {
    Single(u8),
    Double(u8),
}

impl Vfp {
    /// The double register with this number, or its low half.
    pub fn within(number: u8, is_double: bool) -> Self {
        if is_double { Self::Double(number) } else { Self::Single(2 * number) }
    }

    pub fn is_double(self) -> bool {
        matches!(self, Self::Double(_))
    }

    pub fn suffix(self) -> &'static str {
        if self.is_double() { "f64" } else { "f32" }
    }

    /// An encoding has four bits of the number in one place, and the fifth in another.
    pub fn bits(self, four: u32, fifth: u32) -> u32 {
        match self {
            Self::Single(number) => u32::from(number >> 1) << four | u32::from(number & 1) << fifth,
            Self::Double(number) => u32::from(number) << four,
        }
    }
}

impl Cond {
    pub fn name(self) -> &'static str {
        ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"][self as usize]
    }
}

/// What an instruction may do to the flags. Most 16-bit encodings set them, except in an IT block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flags {
    Dead,
    Set,
    Kept,
    /// It is in an IT block, with this condition, and leaves them alone.
    Inside(Cond),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Lsl,
    Lsr,
    Asr,
    Ror,
}

impl Shift {
    pub fn name(self) -> &'static str {
        ["lsl", "lsr", "asr", "ror"][self as usize]
    }
}

/// The flexible second operand. `R` is a register, or what will get one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Second<R = Register> {
    Immediate(u32),
    Plain(R),
    /// By 1 to 31.
    Shifted(R, Shift, u8),
}

impl<R> Second<R> {
    #[inline]
    pub fn map<T>(self, place: impl FnOnce(R) -> T) -> Second<T> {
        match self {
            Self::Immediate(value) => Second::Immediate(value),
            Self::Plain(register) => Second::Plain(place(register)),
            Self::Shifted(register, shift, distance) => Second::Shifted(place(register), shift, distance),
        }
    }

    pub fn scaled(register: R, distance: u8) -> Self {
        if distance == 0 { Self::Plain(register) } else { Self::Shifted(register, Shift::Lsl, distance) }
    }
}

impl From<Register> for Second {
    fn from(register: Register) -> Self {
        Self::Plain(register)
    }
}

impl From<u32> for Second {
    fn from(value: u32) -> Self {
        Self::Immediate(value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address<R = Register> {
    Offset(R, i32),
    /// The index is shifted left by at most 3.
    Indexed(R, R, u8),
}

/// The twelve bits that stand for `value` in a data-processing instruction: a byte that is repeated or
/// shifted.
pub fn modified_immediate(value: u32) -> Option<u32> {
    let (first, second) = (value & 0xff, value >> 8 & 0xff);
    match value {
        0..=0xff => Some(value),
        _ if value == first * 0x0001_0001 => Some(0x100 | first),
        _ if value == second * 0x0100_0100 => Some(0x200 | second),
        _ if value == first * 0x0101_0101 => Some(0x300 | first),
        _ => {
            let rotation = value.leading_zeros() + 8;
            let byte = value.rotate_left(rotation);
            (byte <= 0xff).then_some(rotation << 7 | byte & 0x7f)
        }
    }
}

/// The eight bits that stand for a constant in `vmov`: 16 to 31 sixteenths, times 1/8 to 16, of either sign.
pub fn float_immediate(bits: u64, is_double: bool) -> Option<u32> {
    let (width, zeros) = if is_double { (64, 48) } else { (32, 19) };
    let repeated = width - zeros - 8;
    let exponent = bits >> (zeros + 6) & ((2 << repeated) - 1);
    let fits =
        bits.trailing_zeros() >= zeros && (exponent == 1 << repeated || exponent == (1 << repeated) - 1);
    fits.then_some((bits >> (width - 1) << 7 | bits >> zeros & 0x7f) as u32)
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            SP => f.write_str("sp"),
            LR => f.write_str("lr"),
            PC => f.write_str("pc"),
            Self(number) => write!(f, "r{number}"),
        }
    }
}

impl fmt::Display for Vfp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Single(number) => write!(f, "s{number}"),
            Self::Double(number) => write!(f, "d{number}"),
        }
    }
}

impl fmt::Display for Second {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Immediate(value @ 0..=0xffff) => write!(f, "#{value}"),
            Self::Immediate(value) => write!(f, "#{value:#x}"),
            Self::Plain(register) => write!(f, "{register}"),
            Self::Shifted(register, shift, distance) => write!(f, "{register}, {} #{distance}", shift.name()),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Offset(base, 0) => write!(f, "[{base}]"),
            Self::Offset(base, offset) => write!(f, "[{base}, #{offset}]"),
            Self::Indexed(base, index, distance) => {
                write!(f, "[{base}, {}]", Second::scaled(index, distance))
            }
        }
    }
}
