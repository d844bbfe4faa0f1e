//! The instructions that refer to labels, in each of their lengths, and those that the link patches.

use cortado_abi::{REFERENCE_SHIFT, TEXT_ADDRESS};

use super::access::Direction;
use super::encode::half_word_bits;
use super::operand::{Address, Cond, Flags, PC, Register, Vfp};
use super::vfp::transfer_bits;
use crate::buffer::{self, Label};
use crate::{Global, RelocationKind};

pub type Buffer = buffer::Buffer<Jump>;

/// The longest of any [`Jump`].
pub const MAX_JUMP_SIZE: u32 = 8;
pub const NOP: u32 = 0xbf00;
const B: u32 = 0xf000_9000;
const BL: u32 = 0xf000_d000;

/// A `u8` is the size in bytes.
#[derive(Clone, Copy, Debug)]
pub enum Jump {
    Always(u8),
    /// Beyond a megabyte, it skips an unconditional one.
    If(Cond, u8),
    /// `Eq` or `Ne`, of a low register and zero. Beyond the reach of `cbz`, it compares.
    IfZero(Cond, Register, u8),
    /// These load a literal that comes later, at a multiple of 4.
    Word(Register, u8),
    Float(Vfp),
}

impl Jump {
    pub fn word(to: Register) -> Self {
        Self::Word(to, if to.is_low() { 2 } else { 4 })
    }
}

impl From<Cond> for Jump {
    fn from(cond: Cond) -> Self {
        Self::If(cond, 2)
    }
}

/// Whether a branch with this many bits of offset gets there. The program counter reads four bytes ahead.
fn reaches(distance: i32, bits: u32) -> bool {
    (-1 << (bits - 1)..(1 << (bits - 1)) - 1).contains(&(distance - 4))
}

/// The offset of a 32-bit `b` or `bl`.
fn branch_bits(distance: i32) -> u32 {
    assert!(reaches(distance, 25), "a branch cannot go {distance} bytes");
    let offset = (distance - 4) as u32;
    let (sign, flipped) = (offset >> 31, if distance < 4 { offset } else { !offset });
    sign << 26
        | (offset >> 12 & 0x3ff) << 16
        | (flipped >> 23 & 1) << 13
        | (flipped >> 22 & 1) << 11
        | offset >> 1 & 0x7ff
}

fn write_narrow(bytes: &mut Vec<u8>, bits: u32) {
    bytes.extend((bits as u16).to_le_bytes());
}

fn write_wide(bytes: &mut Vec<u8>, bits: u32) {
    bytes.extend(bits.rotate_left(16).to_le_bytes());
}

impl buffer::Jump for Jump {
    const ALWAYS: Self = Self::Always(2);

    fn negated(self) -> Self {
        match self {
            Self::If(cond, size) => Self::If(cond.negated(), size),
            Self::IfZero(cond, register, size) => Self::IfZero(cond.negated(), register, size),
            Self::Always(_) | Self::Word(..) | Self::Float(_) => panic!("{self:?} has no condition"),
        }
    }

    #[inline]
    fn size(self) -> u32 {
        match self {
            Self::Always(size) | Self::If(_, size) | Self::IfZero(_, _, size) | Self::Word(_, size) => {
                size.into()
            }
            Self::Float(_) => 4,
        }
    }

    #[inline]
    fn grown(self, distance: i32) -> Option<Self> {
        match self {
            Self::Always(2) if !reaches(distance, 12) => Some(Self::Always(4)),
            Self::If(cond, 2) if !reaches(distance, 9) => Some(Self::If(cond, 4)),
            Self::If(cond, 4) if !reaches(distance, 21) => Some(Self::If(cond, 6)),
            // It cannot go to the very next instruction, which 5 is if its padding comes to nothing.
            Self::IfZero(cond, register, 2) => {
                (!matches!(distance, 4 | 6..=130)).then_some(Self::IfZero(cond, register, 4))
            }
            Self::IfZero(cond, register, size) => {
                Self::If(cond, size - 2).grown(distance - 2).map(|_| Self::IfZero(cond, register, size + 2))
            }
            Self::Word(to, 2) if distance > 1024 => Some(Self::Word(to, 4)),
            _ => None,
        }
    }

    fn write(self, distance: i32, bytes: &mut Vec<u8>) {
        // A literal's offset is from the program counter rounded down to a multiple of 4.
        let (offset, literal) = ((distance - 4) as u32, (distance - 2) & !3);
        match self {
            Self::Always(2) => write_narrow(bytes, 0xe000 | offset >> 1 & 0x7ff),
            Self::Always(_) => write_wide(bytes, B | branch_bits(distance)),
            Self::If(cond, 2) => write_narrow(bytes, 0xd000 | (cond as u32) << 8 | offset >> 1 & 0xff),
            Self::If(cond, 4) => {
                let high = (offset >> 31) << 26 | (offset >> 19 & 1) << 11 | (offset >> 18 & 1) << 13;
                let low = (offset >> 12 & 0x3f) << 16 | offset >> 1 & 0x7ff;
                write_wide(bytes, 0xf000_8000 | (cond as u32) << 22 | high | low);
            }
            Self::If(cond, _) => {
                Self::If(cond.negated(), 2).write(6, bytes);
                Self::Always(4).write(distance - 2, bytes);
            }
            Self::IfZero(cond, register, 2) => {
                let opcode = 0xb100 | u32::from(cond == Cond::Ne) << 11;
                write_narrow(
                    bytes,
                    opcode | (offset >> 6) << 9 | (offset >> 1 & 0x1f) << 3 | register.bits(),
                );
            }
            Self::IfZero(cond, register, size) => {
                write_narrow(bytes, 0x2800 | register.bits() << 8);
                Self::If(cond, size - 2).write(distance - 2, bytes);
            }
            Self::Word(to, 2) => write_narrow(bytes, 0x4800 | to.bits() << 8 | literal as u32 >> 2),
            Self::Word(to, _) => {
                assert!((0..4096).contains(&literal), "a literal is {distance} bytes away");
                write_wide(bytes, 0xf8df_0000 | to.bits() << 12 | literal as u32);
            }
            Self::Float(to) => {
                write_wide(bytes, transfer_bits(Direction::Load, to, Address::Offset(PC, literal)))
            }
        }
    }

    fn text(self, target: Label) -> String {
        let (label, width) = (target.0, if self.size() == 2 { "" } else { ".w" });
        match self {
            Self::Always(_) => format!("b{width} L{label}"),
            Self::If(cond, 6) => format!("b{} 1f; b.w L{label}; 1:", cond.negated().name()),
            Self::If(cond, _) => format!("b{}{width} L{label}", cond.name()),
            Self::IfZero(Cond::Eq, register, 2) => format!("cbz {register}, L{label}"),
            Self::IfZero(_, register, 2) => format!("cbnz {register}, L{label}"),
            Self::IfZero(cond, register, size) => {
                format!("cmp {register}, #0; {}", Self::If(cond, size - 2).text(target))
            }
            Self::Word(to, _) => format!("ldr{width} {to}, L{label}"),
            Self::Float(to) => format!("vldr {to}, L{label}"),
        }
    }

    fn pad(bytes: &mut Vec<u8>, end: usize) {
        while bytes.len() < end {
            write_narrow(bytes, NOP);
        }
    }
}

impl Buffer {
    pub fn call(&mut self, target: Global) {
        self.relocate(RelocationKind::Branch, target, 0);
        self.wide(BL, || format!("bl {:?}", target.to_string()));
    }

    /// To another function, with `lr` as it is.
    pub fn jump_out(&mut self, cond: Cond, target: Global) {
        self.it(cond, false);
        self.relocate(RelocationKind::Branch, target, 0);
        self.wide(B, || format!("b{}.w {:?}", cond.name(), target.to_string()));
    }

    /// Without a literal. It leaves the flags alone.
    pub fn mov_address(&mut self, to: Register, kind: RelocationKind, target: Global) {
        self.note(|| format!("@ {kind:?} of {target}"));
        self.relocate(kind, target, 0);
        self.move_half(false, Flags::Kept, to, 0);
        self.move_half(true, Flags::Kept, to, 0);
    }
}

/// An address goes into a `movw` and a `movt`, or into a literal, which is still zero. So does an island's branch.
pub fn patch(text: &mut [u8], at: usize, kind: RelocationKind, address: u32) {
    let mut update = |at: usize, change: &dyn Fn(u32) -> u32| {
        let field: &mut [u8; 4] = text[at..].first_chunk_mut().expect("a relocation is inside the code");
        let old = u32::from_le_bytes(*field).rotate_left(16);
        *field = change(old).rotate_left(16).to_le_bytes();
        old
    };
    if kind == RelocationKind::Branch {
        let distance = (address & !1).wrapping_sub(TEXT_ADDRESS + at as u32) as i32;
        update(at, &|old| {
            if old == 0 { (address | 1).rotate_left(16) } else { old & BL | branch_bits(distance) }
        });
        return;
    }
    let value = if kind == RelocationKind::ShiftedAddress { address >> REFERENCE_SHIFT } else { address };
    if update(at, &|old| if old == 0 { value.rotate_left(16) } else { old | half_word_bits(value) }) != 0 {
        update(at + 4, &|old| old | half_word_bits(value >> 16));
    }
}
