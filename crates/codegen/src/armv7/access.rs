//! The encodings of loads, stores and barriers for core registers. Each takes 16 bits if it can.

use super::buffer::Buffer;
use super::operand::{Address, LR, PC, Register, SP};

/// A store ignores the sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Byte,
    SignedByte,
    Half,
    SignedHalf,
    Word,
}

impl Access {
    pub fn size(self) -> u32 {
        1 << (self as u32 / 2)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Store,
    Load,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    All,
    Stores,
}

impl Buffer {
    /// An offset is from -255 to 4095.
    pub fn transfer(&mut self, direction: Direction, access: Access, data: Register, at: Address) {
        let (load, scale) = (direction as u32, access.size().ilog2());
        let is_signed =
            direction == Direction::Load && matches!(access, Access::SignedByte | Access::SignedHalf);
        let text = || {
            let (name, sign) = (["str", "ldr"][load as usize], if is_signed { "s" } else { "" });
            format!("{name}{sign}{} {data}, {at}", ["b", "h", ""][scale as usize])
        };
        let (Address::Offset(base, _) | Address::Indexed(base, ..)) = at;
        let (is_low, registers) = (data.is_low() && base.is_low(), base.bits() << 3 | data.bits());
        let rest = match at {
            Address::Offset(_, offset @ 0..4096) => {
                let (scaled, is_aligned) = (offset as u32 >> scale, offset.trailing_zeros() >= scale);
                if is_low && is_aligned && !is_signed && scaled < 32 {
                    let opcode = [0x7000, 0x8000, 0x6000][scale as usize] | load << 11;
                    return self.narrow(opcode | scaled << 6 | registers, text);
                }
                if base == SP && data.is_low() && is_aligned && access == Access::Word && scaled < 256 {
                    return self.narrow(0x9000 | load << 11 | data.bits() << 8 | scaled, text);
                }
                0x80_0000 | offset as u32
            }
            Address::Offset(_, offset @ -255..0) => 0xc00 | offset.unsigned_abs(),
            Address::Offset(..) => panic!("{at} is out of reach"),
            Address::Indexed(_, index, 0) if is_low && index.is_low() => {
                let opcode = if is_signed { 3 | scale << 2 } else { load << 2 | (2 - scale) };
                return self.narrow(0x5000 | opcode << 9 | index.bits() << 6 | registers, text);
            }
            Address::Indexed(_, index, shift) => u32::from(shift) << 4 | index.bits(),
        };
        let opcode = 0xf800_0000 | u32::from(is_signed) << 24 | scale << 21 | load << 20;
        self.wide(opcode | base.bits() << 16 | data.bits() << 12 | rest, text);
    }

    pub fn ldr(&mut self, to: Register, from: Address) {
        self.transfer(Direction::Load, Access::Word, to, from);
    }

    pub fn str(&mut self, from: Register, to: Address) {
        self.transfer(Direction::Store, Access::Word, from, to);
    }

    /// The address is a multiple of 4.
    pub fn transfer_pair(&mut self, direction: Direction, [low, high]: [Register; 2], at: Address) {
        assert!(direction == Direction::Store || low != high);
        let bits = 0xe940_0000
            | (direction as u32) << 20
            | low.bits() << 12
            | high.bits() << 8
            | word_offset_bits(at);
        self.wide(bits, || format!("{} {low}, {high}, {at}", ["strd", "ldrd"][direction as usize]));
    }

    /// Of a word, or of two.
    pub fn load_exclusive(&mut self, low: Register, high: Option<Register>, base: Register) {
        let registers = base.bits() << 16 | low.bits() << 12;
        match high {
            None => self.wide(0xe850_0f00 | registers, || format!("ldrex {low}, [{base}]")),
            Some(high) => {
                self.wide(0xe8d0_007f | registers | high.bits() << 8, || {
                    format!("ldrexd {low}, {high}, [{base}]")
                });
            }
        }
    }

    /// `status` becomes 0 if it succeeds.
    pub fn store_exclusive(
        &mut self,
        status: Register,
        low: Register,
        high: Option<Register>,
        base: Register,
    ) {
        let registers = base.bits() << 16 | low.bits() << 12;
        match high {
            None => {
                self.wide(0xe840_0000 | registers | status.bits() << 8, || {
                    format!("strex {status}, {low}, [{base}]")
                });
            }
            Some(high) => {
                let bits = 0xe8c0_0070 | registers | high.bits() << 8 | status.bits();
                self.wide(bits, || format!("strexd {status}, {low}, {high}, [{base}]"));
            }
        }
    }

    pub fn dmb(&mut self, barrier: Barrier) {
        self.wide(0xf3bf_8f5b - barrier as u32, || ["dmb ish", "dmb ishst"][barrier as usize].into());
    }

    /// Pushes `lr`, or pops `pc`. With `r3` below it, the stack stays aligned.
    pub fn transfer_link(&mut self, direction: Direction, with_padding: bool) {
        let (name, link) = [("push", LR), ("pop", PC)][direction as usize];
        let text = || format!("{name} {{{}{link}}}", if with_padding { "r3, " } else { "" });
        self.narrow(0xb500 | (direction as u32) << 11 | u32::from(with_padding) << 3, text);
    }
}

/// The base, direction and offset of `ldrd`, `vldr` and their stores.
pub fn word_offset_bits(at: Address) -> u32 {
    match at {
        Address::Offset(base, offset @ -1020..=1020) if offset % 4 == 0 => {
            u32::from(offset >= 0) << 23 | base.bits() << 16 | offset.unsigned_abs() >> 2
        }
        _ => panic!("{at} is out of reach"),
    }
}
