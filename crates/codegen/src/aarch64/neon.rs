//! The encodings of a kernel's steps, in Advanced SIMD with vectors of 16 bytes.

use cortado_ir::Binary;

use super::convention::FLOAT_SCRATCH;
use super::encode::{fields, two_fields};
use super::jump::Buffer;
use super::operand::{Register, Size};
use crate::vector::{Lane, Operation};

const LETTERS: [char; 5] = ['b', 'h', 's', 'd', 'q'];

fn name(register: Register, lane: Lane, bytes: u8) -> String {
    format!("v{}.{}{}", register.number(), bytes / lane.size(), LETTERS[lane as usize])
}

fn text(op: &str, lane: Lane, registers: &[Register]) -> String {
    let names: Vec<_> = registers.iter().map(|&register| name(register, lane, 16)).collect();
    format!("{op} {}", names.join(", "))
}

fn wider(lane: Lane) -> Lane {
    Lane::of_size(2 * u32::from(lane.size()))
}

/// The name, the word with its width, and the lanes that it is written with.
fn binary(operation: Operation, lane: Lane) -> (&'static str, u32, Lane) {
    let integer = |name, word: u32| (name, word | (lane as u32) << 22, lane);
    let real = |name, word: u32| (name, word | u32::from(lane == Lane::Long) << 22, lane);
    match operation {
        Operation::Integer(Binary::Add) => integer("add", 0x4e20_8400),
        Operation::Integer(Binary::Sub) => integer("sub", 0x6e20_8400),
        Operation::Integer(Binary::Mul) => integer("mul", 0x4e20_9c00),
        Operation::Integer(Binary::And) => ("and", 0x4e20_1c00, Lane::Byte),
        Operation::Integer(Binary::Or) => ("orr", 0x4ea0_1c00, Lane::Byte),
        Operation::Integer(Binary::Xor) => ("eor", 0x6e20_1c00, Lane::Byte),
        Operation::Float(Binary::Add) => real("fadd", 0x4e20_d400),
        Operation::Float(Binary::Sub) => real("fsub", 0x4ea0_d400),
        Operation::Float(Binary::Mul) => real("fmul", 0x6e20_dc00),
        Operation::Float(Binary::Div) => real("fdiv", 0x6e20_fc00),
        Operation::Equal => integer("cmeq", 0x6e20_8c00),
        Operation::Greater => integer("cmgt", 0x4e20_3400),
        _ => unreachable!("{operation:?} has no instruction with two inputs"),
    }
}

impl Buffer {
    fn three_vectors(
        &mut self,
        (op, word, lane): (&str, u32, Lane),
        to: Register,
        left: Register,
        right: Register,
    ) {
        self.word(word | fields(to, left, right), || text(op, lane, &[to, left, right]));
    }

    /// A step that only reads and writes vectors.
    pub fn lanewise(&mut self, operation: Operation, lane: Lane, to: Register, from: [Register; 3]) {
        let (both, bits) = (two_fields(to, from[0]), u32::from(lane.bits()));
        let unary = |op| text(op, lane, &[to, from[0]]);
        match operation {
            Operation::Copy => self.lanewise(Operation::Integer(Binary::Or), lane, to, [from[0]; 3]),
            Operation::SquareRoot => {
                self.word(0x6ea1_f800 | u32::from(lane == Lane::Long) << 22 | both, || unary("fsqrt"));
            }
            Operation::IntToFloat => self.word(0x4e21_d800 | both, || unary("scvtf")),
            Operation::UpperHalf(size) => {
                let word = 0x6e00_0000 | u32::from(size / 2) << 11 | fields(to, from[0], from[0]);
                self.word(word, || {
                    format!("{}, #{}", text("ext", Lane::Byte, &[to, from[0], from[0]]), size / 2)
                });
            }
            Operation::Shift(op, distance) => {
                let (op, word, field) = match op {
                    Binary::Shl => ("shl", 0x4f00_5400, bits + u32::from(distance)),
                    Binary::Shr => ("sshr", 0x4f00_0400, 2 * bits - u32::from(distance)),
                    _ => ("ushr", 0x6f00_0400, 2 * bits - u32::from(distance)),
                };
                self.word(word | field << 16 | both, || format!("{}, #{distance}", unary(op)));
            }
            Operation::Narrow(lane) => {
                let half = Lane::of_size(u32::from(lane.size()) / 2);
                let text = || format!("xtn {}, {}", name(to, half, 8), name(from[0], lane, 16));
                self.word(0x0e21_2800 | (half as u32) << 22 | both, text);
            }
            // The instruction overwrites its mask.
            Operation::Blend if to == from[0] => {
                self.three_vectors(("bsl", 0x6e60_1c00, Lane::Byte), to, from[1], from[2])
            }
            Operation::Blend => {
                self.lanewise(Operation::Copy, lane, FLOAT_SCRATCH, from);
                self.lanewise(operation, lane, FLOAT_SCRATCH, [FLOAT_SCRATCH, from[1], from[2]]);
                self.lanewise(Operation::Copy, lane, to, [FLOAT_SCRATCH; 3]);
            }
            _ => self.three_vectors(binary(operation, lane), to, from[0], from[1]),
        }
    }

    /// From a register of either class.
    pub fn splat(&mut self, lane: Lane, to: Register, from: Register) {
        let word = 0x4e00_0400 | u32::from(!from.is_float()) << 11 | u32::from(lane.size()) << 16;
        self.word(word | two_fields(to, from), || match from.is_float() {
            true => format!("{}, v{}.{}[0]", text("dup", lane, &[to]), from.number(), LETTERS[lane as usize]),
            false => {
                let size = if lane == Lane::Long { Size::Double } else { Size::Word };
                format!("{}, {}", text("dup", lane, &[to]), from.name(size))
            }
        });
    }

    /// The low elements become whole lanes.
    pub fn widen(&mut self, register: Register, mut element: Lane, lane: Lane, is_signed: bool) {
        while element < lane {
            let (op, word) = if is_signed { ("sxtl", 0x0f00_a400) } else { ("uxtl", 0x2f00_a400) };
            let text =
                || format!("{}, {}", text(op, wider(element), &[register]), name(register, element, 8));
            self.word(word | u32::from(element.bits()) << 16 | two_fields(register, register), text);
            element = wider(element);
        }
    }

    /// Of so many bytes, at an offset of nine bits.
    pub fn transfer_vector(
        &mut self,
        is_load: bool,
        size: u8,
        register: Register,
        base: Register,
        offset: i32,
    ) {
        let log = size.ilog2();
        let word = 0x3c00_0000 | (log & 3) << 30 | (log >> 2) << 23 | u32::from(is_load) << 22;
        self.word(word | (offset as u32 & 0x1ff) << 12 | two_fields(register, base), || {
            let (op, base) = (if is_load { "ldur" } else { "stur" }, base.name(Size::Double));
            format!("{op} {}{}, [{base}, #{offset}]", LETTERS[log as usize], register.number())
        });
    }

    pub fn greatest_byte(&mut self, to: Register, from: Register) {
        self.word(0x6e30_a800 | two_fields(to, from), || {
            format!("umaxv b{}, {}", to.number(), name(from, Lane::Byte, 16))
        });
    }
}
