//! Jumps, which the buffer sizes last, and the fields that the link fills.

use cortado_abi::{REFERENCE_SHIFT, TEXT_ADDRESS};

use super::encode::NOP;
use super::operand::{Flags, Register, Size, lowercase};
use crate::RelocationKind;
use crate::buffer::{self, Label};

pub type Buffer = buffer::Buffer<Jump>;

pub const BRANCH: u32 = 0x1400_0000;
const BRANCH_BITS: u32 = 26;

#[derive(Clone, Copy)]
pub enum When {
    Always,
    Flags(Flags),
    /// Whether the register is not zero, or the bit set, is as the last field says.
    Register(Size, Register, bool),
    Bit(Register, u8, bool),
}

#[derive(Clone, Copy)]
pub struct Jump {
    when: When,
    /// It is the opposite jump, over an unconditional one.
    is_far: bool,
}

impl From<When> for Jump {
    fn from(when: When) -> Self {
        Self { when, is_far: false }
    }
}

impl From<Flags> for Jump {
    fn from(flags: Flags) -> Self {
        When::Flags(flags).into()
    }
}

impl When {
    /// Of its distance, which counts instructions.
    fn bits(self) -> u32 {
        match self {
            Self::Always => BRANCH_BITS,
            Self::Flags(_) | Self::Register(..) => 19,
            Self::Bit(..) => 14,
        }
    }

    fn reaches(self, distance: i32) -> bool {
        (-2 << self.bits()..2 << self.bits()).contains(&distance)
    }

    fn encode(self, distance: i32) -> u32 {
        assert!(self.reaches(distance), "a jump of {distance} bytes is too far");
        let field = (distance >> 2) as u32 & ((1 << self.bits()) - 1);
        match self {
            Self::Always => BRANCH | field,
            Self::Flags(flags) => 0x5400_0000 | field << 5 | flags as u32,
            Self::Register(size, register, is_set) => {
                0x3400_0000 | size.wide() << 31 | u32::from(is_set) << 24 | field << 5 | register.number()
            }
            Self::Bit(register, bit, is_set) => {
                let bit = u32::from(bit >> 5) << 31 | u32::from(bit & 31) << 19;
                0x3600_0000 | bit | u32::from(is_set) << 24 | field << 5 | register.number()
            }
        }
    }
}

impl buffer::Jump for Jump {
    const ALWAYS: Self = Self { when: When::Always, is_far: false };

    fn negated(self) -> Self {
        Self::from(match self.when {
            When::Always => panic!("the jump has no condition"),
            When::Flags(flags) => When::Flags(flags.negated()),
            When::Register(size, register, is_set) => When::Register(size, register, !is_set),
            When::Bit(register, bit, is_set) => When::Bit(register, bit, !is_set),
        })
    }

    fn size(self) -> u32 {
        if self.is_far { 8 } else { 4 }
    }

    fn grown(self, distance: i32) -> Option<Self> {
        (!self.is_far && !self.when.reaches(distance)).then_some(Self { is_far: true, ..self })
    }

    fn write(self, distance: i32, bytes: &mut Vec<u8>) {
        if self.is_far {
            self.negated().write(8, bytes);
            return Self::ALWAYS.write(distance - 4, bytes);
        }
        bytes.extend(self.when.encode(distance).to_le_bytes());
    }

    fn text(self, Label(target): Label) -> String {
        if self.is_far {
            return format!(
                "{}; b L{target}",
                self.negated().text(Label(target)).replace(&format!("L{target}"), "#8")
            );
        }
        let test = |is_set| if is_set { "nz" } else { "z" };
        match self.when {
            When::Always => format!("b L{target}"),
            When::Flags(flags) => format!("b.{} L{target}", lowercase(flags)),
            When::Register(size, register, is_set) => {
                format!("cb{} {}, L{target}", test(is_set), register.name(size))
            }
            When::Bit(register, bit, is_set) => {
                let size = if bit < 32 { Size::Word } else { Size::Double };
                format!("tb{} {}, #{bit}, L{target}", test(is_set), register.name(size))
            }
        }
    }

    fn pad(bytes: &mut Vec<u8>, end: usize) {
        while bytes.len() < end {
            bytes.extend(NOP.to_le_bytes());
        }
    }
}

/// As [`crate::Target::patch`], of a `b` or a `bl`, or else of a `movz` and a `movk`.
pub fn patch(text: &mut [u8], at: usize, kind: RelocationKind, address: u32) {
    let (words, _) = text[at..].as_chunks_mut::<4>();
    let value = match kind {
        RelocationKind::Branch => {
            let branch = When::Always.encode(address.wrapping_sub(TEXT_ADDRESS + at as u32) as i32);
            words[0] = (u32::from_le_bytes(words[0]) & 1 << 31 | branch).to_le_bytes();
            return;
        }
        RelocationKind::Address => address,
        RelocationKind::ShiftedAddress => address >> REFERENCE_SHIFT,
    };
    for bytes in &mut words[..2] {
        let word = u32::from_le_bytes(*bytes);
        let half = value >> (16 * (word >> 21 & 1)) & 0xffff;
        *bytes = (word & !(0xffff << 5) | half << 5).to_le_bytes();
    }
}
