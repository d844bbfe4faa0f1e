//! Jumps and padding, which the buffer sizes last.

use super::operand::Flags;
use crate::buffer::{self, Label};
use crate::{Global, RelocationKind};

pub type Buffer = buffer::Buffer<Jump>;

const SHORT_JUMP: u32 = 2;

/// The multi-byte forms of `nop` that processor manuals recommend, by length.
const NOPS: [&[u8]; 8] = [
    &[0x90],
    &[0x66, 0x90],
    &[0x0f, 0x1f, 0x00],
    &[0x0f, 0x1f, 0x40, 0x00],
    &[0x0f, 0x1f, 0x44, 0x00, 0x00],
    &[0x66, 0x0f, 0x1f, 0x44, 0x00, 0x00],
    &[0x0f, 0x1f, 0x80, 0x00, 0x00, 0x00, 0x00],
    &[0x0f, 0x1f, 0x84, 0x00, 0x00, 0x00, 0x00, 0x00],
];

#[derive(Clone, Copy)]
pub struct Jump {
    /// With none it is always taken.
    flags: Option<Flags>,
    is_long: bool,
}

impl From<Option<Flags>> for Jump {
    fn from(flags: Option<Flags>) -> Self {
        Self { flags, is_long: false }
    }
}

impl From<Flags> for Jump {
    fn from(flags: Flags) -> Self {
        Some(flags).into()
    }
}

impl buffer::Jump for Jump {
    const ALWAYS: Self = Self { flags: None, is_long: false };

    fn negated(self) -> Self {
        self.flags.map(Flags::negated).into()
    }

    fn size(self) -> u32 {
        if self.is_long { 5 + u32::from(self.flags.is_some()) } else { SHORT_JUMP }
    }

    fn grown(self, distance: i32) -> Option<Self> {
        (!self.is_long && i8::try_from(distance - SHORT_JUMP as i32).is_err())
            .then_some(Self { is_long: true, ..self })
    }

    fn write(self, distance: i32, bytes: &mut Vec<u8>) {
        let distance = distance - self.size() as i32;
        match self.flags {
            flags if !self.is_long => {
                return bytes.extend([flags.map_or(0xeb, |flags| 0x70 | flags as u8), distance as u8]);
            }
            Some(flags) => bytes.extend([0x0f, 0x80 | flags as u8]),
            None => bytes.push(0xe9),
        }
        bytes.extend(distance.to_le_bytes());
    }

    fn text(self, target: Label) -> String {
        format!("j{} L{}", self.flags.map_or("mp", Flags::name), target.0)
    }

    fn pad(bytes: &mut Vec<u8>, end: usize) {
        while bytes.len() < end {
            bytes.extend(NOPS[(end - bytes.len()).min(NOPS.len()) - 1]);
        }
    }
}

impl Buffer {
    /// A field of four bytes.
    pub fn relocation(&mut self, kind: RelocationKind, target: Global, addend: i32) {
        self.relocate(kind, target, addend);
        self.bytes(&[0; 4]);
    }
}
