//! The encodings of the scalar instructions of x86-64-v3 that have a VEX prefix, and so a third operand.

use super::buffer::Buffer;
use super::encode::extensions;
use super::operand::{Operand, Register, Size};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Vex {
    name: &'static str,
    /// From 0: none, `66`, `f3` or `f2`.
    prefix: u8,
    /// From 1: `0f`, `0f 38` or `0f 3a`.
    map: u8,
    opcode: u8,
}

impl std::fmt::Debug for Vex {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

pub(super) const fn vex(name: &'static str, prefix: u8, map: u8, opcode: u8) -> Vex {
    Vex { name, prefix, map, opcode }
}

/// For four bytes, then for eight.
macro_rules! scalar {
    ($stem:literal, $opcode:literal) => {
        [vex(concat!($stem, "ss"), 2, 1, $opcode), vex(concat!($stem, "sd"), 3, 1, $opcode)]
    };
}

pub const ADD: [Vex; 2] = scalar!("vadd", 0x58);
pub const MUL: [Vex; 2] = scalar!("vmul", 0x59);
pub const SUB: [Vex; 2] = scalar!("vsub", 0x5c);
pub const DIV: [Vex; 2] = scalar!("vdiv", 0x5e);
/// They add the product of the other two to the result.
pub const MULTIPLY_ADD: [Vex; 2] = [vex("vfmadd231ss", 1, 2, 0xb9), vex("vfmadd231sd", 1, 2, 0xb9)];
/// It inverts the operand that must be a register.
pub const ANDN: Vex = vex("andn", 0, 2, 0xf2);
/// In these three, the operand that must be a register is the distance.
pub const SHLX: Vex = vex("shlx", 1, 2, SHIFT);
pub const SARX: Vex = vex("sarx", 2, 2, SHIFT);
pub const SHRX: Vex = vex("shrx", 3, 2, SHIFT);

const SHIFT: u8 = 0xf7;
const RORX: Vex = vex("rorx", 3, 3, 0xf0);
const ROUND: Vex = vex("vroundsd", 1, 3, 0x0b);

/// Each as `vroundsd` takes it, with the bit that keeps it from signalling an inexact result.
#[derive(Clone, Copy, Debug)]
pub enum Rounding {
    Nearest = 8,
    Down = 9,
    Up = 10,
}

impl Buffer {
    fn encode_vex(&mut self, op: Vex, size: Size, to: Register, second: Register, other: Operand) {
        // In the first map, the prefix says the size.
        self.encode_vex_with(op, [size == Size::Qword && op.map != 1, false], to, second, other);
    }

    /// The flags say whether a general operand has 64 bits, and whether vectors have 256.
    pub(super) fn encode_vex_with(
        &mut self,
        op: Vex,
        [is_wide, is_long]: [bool; 2],
        to: Register,
        second: Register,
        other: Operand,
    ) {
        let (high, last) =
            (extensions(to.0, other), (!second.0 & 15) << 3 | u8::from(is_long) << 2 | op.prefix);
        if op.map == 1 && high & 3 == 0 && !is_wide {
            self.bytes(&[0xc5, (!high & 4) << 5 | last, op.opcode]);
        } else {
            self.bytes(&[0xc4, !high << 5 | op.map, u8::from(is_wide) << 7 | last, op.opcode]);
        }
        self.operands(to.0, other);
    }

    pub fn three(&mut self, op: Vex, size: Size, to: Register, second: Register, other: Operand) {
        self.note(|| {
            let (to, second, other) = (to.name(size), second.name(size), other.text(size));
            match op.opcode {
                SHIFT => format!("{op:?} {to}, {other}, {second}"),
                _ => format!("{op:?} {to}, {second}, {other}"),
            }
        });
        self.encode_vex(op, size, to, second, other);
    }

    pub fn rotate_right(&mut self, size: Size, to: Register, from: Register, distance: u8) {
        self.note(|| format!("{RORX:?} {}, {}, {distance}", to.name(size), from.name(size)));
        self.encode_vex(RORX, size, to, Register(0), from.into());
        self.byte(distance);
    }

    /// The upper half comes from the source too, so that it need not wait for the old result.
    pub fn round(&mut self, rounding: Rounding, to: Register, from: Register) {
        self.note(|| {
            format!(
                "{ROUND:?} {}, {1}, {1}, {2}",
                to.name(Size::Qword),
                from.name(Size::Qword),
                rounding as u8
            )
        });
        self.encode_vex(ROUND, Size::Dword, to, from, from.into());
        self.byte(rounding as u8);
    }
}
