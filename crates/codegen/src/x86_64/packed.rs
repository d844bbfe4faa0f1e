//! The encodings of a kernel's steps, in AVX2. Sizes are in bytes, and a vector of fewer than 32 is an `xmm` register.

use cortado_ir::Binary;

use super::buffer::Buffer;
use super::convention::FLOAT_SCRATCH;
use super::operand::{Address, Register, Size};
use super::vex::{Vex, vex};
use crate::vector::{Lane, Operation};

/// For each width of lane, with the map and opcode of each.
macro_rules! lanes {
    ($stem:literal: $($suffix:literal $map:literal $opcode:literal),*) => {
        [$(vex(concat!($stem, $suffix), 1, $map, $opcode)),*]
    };
}

/// For floats, then for doubles.
macro_rules! reals {
    ($stem:literal, $opcode:literal) => {
        [vex(concat!($stem, "ps"), 0, 1, $opcode), vex(concat!($stem, "pd"), 1, 1, $opcode)]
    };
}

const ADD: [Vex; 4] = lanes!("vpadd": "b" 1 0xfc, "w" 1 0xfd, "d" 1 0xfe, "q" 1 0xd4);
const SUB: [Vex; 4] = lanes!("vpsub": "b" 1 0xf8, "w" 1 0xf9, "d" 1 0xfa, "q" 1 0xfb);
const EQUAL: [Vex; 4] = lanes!("vpcmpeq": "b" 1 0x74, "w" 1 0x75, "d" 1 0x76, "q" 2 0x29);
const GREATER: [Vex; 4] = lanes!("vpcmpgt": "b" 1 0x64, "w" 1 0x65, "d" 1 0x66, "q" 2 0x37);
const BROADCAST: [Vex; 4] = lanes!("vpbroadcast": "b" 2 0x78, "w" 2 0x79, "d" 2 0x58, "q" 2 0x59);
/// These five start with shorts.
const MUL: [Vex; 2] = lanes!("vpmull": "w" 1 0xd5, "d" 2 0x40);
const PACK: [Vex; 2] = lanes!("vpackus": "wb" 1 0x67, "dw" 2 0x2b);
const SHL: [Vex; 3] = lanes!("vpsll": "w" 1 0x71, "d" 1 0x72, "q" 1 0x73);
const USHR: [Vex; 3] = lanes!("vpsrl": "w" 1 0x71, "d" 1 0x72, "q" 1 0x73);
const SHR: [Vex; 2] = lanes!("vpsra": "w" 1 0x71, "d" 1 0x72);
/// By zeros, then by the sign.
const EXTEND: [[Vex; 6]; 2] = [
    lanes!("vpmovzx": "bw" 2 0x30, "bd" 2 0x31, "bq" 2 0x32, "wd" 2 0x33, "wq" 2 0x34, "dq" 2 0x35),
    lanes!("vpmovsx": "bw" 2 0x20, "bd" 2 0x21, "bq" 2 0x22, "wd" 2 0x23, "wq" 2 0x24, "dq" 2 0x25),
];
const XOR: Vex = vex("vpxor", 1, 1, 0xef);
const NONE: Register = Register(0);

fn name(register: Register, size: u8) -> String {
    format!("{}mm{}", if size == 32 { 'y' } else { 'x' }, register.0 & 15)
}

fn memory(address: Address, size: u8) -> String {
    format!("{} {address}", ["dword", "qword", "xmmword", "ymmword"][size.ilog2() as usize - 2])
}

fn binary(operation: Operation, lane: Lane) -> Vex {
    let (lane, is_double) = (lane as usize, usize::from(lane == Lane::Long));
    match operation {
        Operation::Integer(Binary::Add) => ADD[lane],
        Operation::Integer(Binary::Sub) => SUB[lane],
        Operation::Integer(Binary::Mul) => MUL[lane - 1],
        Operation::Integer(Binary::And) => vex("vpand", 1, 1, 0xdb),
        Operation::Integer(Binary::Or) => vex("vpor", 1, 1, 0xeb),
        Operation::Integer(Binary::Xor) => XOR,
        Operation::Float(Binary::Add) => reals!("vadd", 0x58)[is_double],
        Operation::Float(Binary::Mul) => reals!("vmul", 0x59)[is_double],
        Operation::Float(Binary::Sub) => reals!("vsub", 0x5c)[is_double],
        Operation::Float(Binary::Div) => reals!("vdiv", 0x5e)[is_double],
        Operation::Equal => EQUAL[lane],
        Operation::Greater => GREATER[lane],
        _ => unreachable!("{operation:?} has no instruction with two inputs"),
    }
}

impl Buffer {
    fn packed(&mut self, op: Vex, size: u8, to: Register, left: Register, right: Register) {
        self.note(|| format!("{op:?} {}", [to, left, right].map(|register| name(register, size)).join(", ")));
        self.encode_vex_with(op, [false, size == 32], to, left, right.into());
    }

    fn packed_unary(&mut self, op: Vex, (to, size): (Register, u8), (from, from_size): (Register, u8)) {
        self.note(|| format!("{op:?} {}, {}", name(to, size), name(from, from_size)));
        self.encode_vex_with(op, [false, size == 32], to, NONE, from.into());
    }

    /// `kind` is the rest of the opcode.
    fn packed_shift(&mut self, (op, kind): (Vex, u8), size: u8, to: Register, from: Register, distance: u8) {
        self.note(|| format!("{op:?} {}, {}, {distance}", name(to, size), name(from, size)));
        self.encode_vex_with(op, [false, size == 32], Register(kind), to, from.into());
        self.byte(distance);
    }

    fn upper_half(&mut self, size: u8, to: Register, from: Register) {
        if size < 32 {
            return self.packed_shift((vex("vpsrldq", 1, 1, 0x73), 3), size, to, from, size / 2);
        }
        self.note(|| format!("vextracti128 {}, {}, 1", name(to, 16), name(from, 32)));
        self.encode_vex_with(vex("vextracti128", 1, 3, 0x39), [false, true], from, NONE, to.into());
        self.byte(1);
    }

    /// A step that only reads and writes vectors.
    pub fn lanewise(
        &mut self,
        operation: Operation,
        (lane, lanes): (Lane, u8),
        to: Register,
        from: [Register; 3],
    ) {
        let size = lanes * lane.size();
        let unary = |out: &mut Self, op| out.packed_unary(op, (to, size), (from[0], size));
        match operation {
            Operation::Copy => unary(self, vex("vmovdqa", 1, 1, 0x6f)),
            Operation::SquareRoot => unary(self, reals!("vsqrt", 0x51)[usize::from(lane == Lane::Long)]),
            Operation::IntToFloat => unary(self, vex("vcvtdq2ps", 0, 1, 0x5b)),
            Operation::UpperHalf(size) => self.upper_half(size, to, from[0]),
            Operation::Shift(op, distance) => {
                let (forms, kind): (&[Vex], u8) = match op {
                    Binary::Shl => (&SHL, 6),
                    Binary::Shr => (&SHR, 4),
                    _ => (&USHR, 2),
                };
                self.packed_shift((forms[lane as usize - 1], kind), size, to, from[0], distance);
            }
            // Packing works within halves, so it is given the two as whole operands.
            Operation::Narrow(lane) if lanes * lane.size() == 32 => {
                self.upper_half(32, FLOAT_SCRATCH, from[0]);
                self.packed(PACK[lane as usize - 1], 16, to, from[0], FLOAT_SCRATCH);
            }
            Operation::Narrow(lane) => self.packed(PACK[lane as usize - 1], 16, to, from[0], from[0]),
            Operation::Blend => {
                let [mask, yes, no] = from;
                self.note(|| {
                    format!("vpblendvb {}", [to, no, yes, mask].map(|it| name(it, size)).join(", "))
                });
                self.encode_vex_with(vex("vpblendvb", 1, 3, 0x4c), [false, size == 32], to, no, yes.into());
                self.byte(mask.0 << 4);
            }
            _ => self.packed(binary(operation, lane), size, to, from[0], from[1]),
        }
    }

    /// Between a general register and the low lane, by the order of the two.
    pub fn move_lane(&mut self, size: Size, to: Register, from: Register) {
        let (is_wide, (vector, general)) =
            (size == Size::Qword, if to.is_sse() { (to, from) } else { (from, to) });
        let op = vex(if is_wide { "vmovq" } else { "vmovd" }, 1, 1, if to.is_sse() { 0x6e } else { 0x7e });
        self.note(|| format!("{op:?} {}, {}", to.name(size), from.name(size)));
        self.encode_vex_with(op, [is_wide, false], vector, NONE, general.into());
    }

    /// From a register of either class.
    pub fn splat(&mut self, (lane, lanes): (Lane, u8), to: Register, mut from: Register) {
        if !from.is_sse() {
            self.move_lane(if lane == Lane::Long { Size::Qword } else { Size::Dword }, to, from);
            from = to;
        }
        self.packed_unary(BROADCAST[lane as usize], (to, lanes * lane.size()), (from, 16));
    }

    pub fn clear_vector(&mut self, register: Register) {
        self.packed(XOR, 16, register, register, register);
    }

    /// The eight lowest bytes become ints.
    pub fn widen_bytes(&mut self, register: Register) {
        self.packed_unary(EXTEND[0][1], (register, 32), (register, 16));
    }

    pub fn load_vector(
        &mut self,
        (lane, lanes): (Lane, u8),
        (element, is_signed): (Lane, bool),
        to: Register,
        from: Address,
    ) {
        let (op, size) = match element == lane {
            true => (vex("vmovdqu", 2, 1, 0x6f), lanes * lane.size()),
            false => (
                EXTEND[usize::from(is_signed)][[0, 2, 3][element as usize] + lane as usize - 1],
                lanes * lane.size(),
            ),
        };
        self.note(|| format!("{op:?} {}, {}", name(to, size), memory(from, lanes * element.size())));
        self.encode_vex_with(op, [false, size == 32], to, NONE, from.into());
    }

    pub fn store_vector(&mut self, size: u8, to: Address, from: Register) {
        let op = if size == 8 { vex("vmovq", 1, 1, 0xd6) } else { vex("vmovdqu", 2, 1, 0x7f) };
        self.note(|| format!("{op:?} {}, {}", memory(to, size), name(from, size)));
        self.encode_vex_with(op, [false, size == 32], from, NONE, to.into());
    }

    /// Gathers the top bit of each byte.
    pub fn byte_signs(&mut self, size: u8, to: Register, from: Register) {
        self.note(|| format!("vpmovmskb {}, {}", to.name(Size::Dword), name(from, size)));
        self.encode_vex_with(vex("vpmovmskb", 1, 1, 0xd7), [false, size == 32], to, NONE, from.into());
    }

    /// Without it, the SSE instructions that follow would be slow.
    pub fn clear_upper_halves(&mut self) {
        self.note(|| "vzeroupper".into());
        self.bytes(&[0xc5, 0xf8, 0x77]);
    }
}
