//! The encodings of VFPv3-D16.

use super::access::{Direction, word_offset_bits};
use super::buffer::Buffer;
use super::operand::{Address, Cond, Register, Vfp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatBinary {
    Add,
    Sub,
    Mul,
    Div,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatUnary {
    Abs,
    Neg,
    Sqrt,
}

/// What a VFP register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    S32,
    U32,
    F32,
    F64,
}

fn destination(register: Vfp) -> u32 {
    register.bits(12, 22)
}

fn first(register: Vfp) -> u32 {
    register.bits(16, 7)
}

fn second(register: Vfp) -> u32 {
    register.bits(0, 5)
}

/// With the bit that selects doubles.
fn sized_destination(register: Vfp) -> u32 {
    destination(register) | u32::from(register.is_double()) << 8
}

pub fn transfer_bits(direction: Direction, data: Vfp, at: Address) -> u32 {
    0xed00_0a00 | (direction as u32) << 20 | sized_destination(data) | word_offset_bits(at)
}

impl Buffer {
    pub fn float_binary(&mut self, op: FloatBinary, to: Vfp, left: Vfp, right: Vfp) {
        let (name, opcode) =
            [("vadd", 0xee30_0a00), ("vsub", 0xee30_0a40), ("vmul", 0xee20_0a00), ("vdiv", 0xee80_0a00)]
                [op as usize];
        let bits = opcode | sized_destination(to) | first(left) | second(right);
        self.wide(bits, || format!("{name}.{} {to}, {left}, {right}", to.suffix()));
    }

    pub fn float_unary(&mut self, op: FloatUnary, to: Vfp, from: Vfp) {
        let (name, opcode) =
            [("vabs", 0xeeb0_0ac0), ("vneg", 0xeeb1_0a40), ("vsqrt", 0xeeb1_0ac0)][op as usize];
        self.wide(opcode | sized_destination(to) | second(from), || {
            format!("{name}.{} {to}, {from}", to.suffix())
        });
    }

    /// With the condition of its IT block, if it is in one.
    pub fn vmov(&mut self, cond: Option<Cond>, to: Vfp, from: Vfp) {
        let text = || format!("vmov{}.{} {to}, {from}", cond.map_or("", Cond::name), to.suffix());
        self.wide(0xeeb0_0a40 | sized_destination(to) | second(from), text);
    }

    /// `byte` is from [`super::operand::float_immediate`].
    pub fn vmov_immediate(&mut self, to: Vfp, byte: u32) {
        let text = || {
            let magnitude = f64::from((16 + (byte & 15)) << (byte >> 4 & 7 ^ 4)) / 128.0;
            format!("vmov.{} {to}, #{:?}", to.suffix(), if byte < 128 { magnitude } else { -magnitude })
        };
        self.wide(0xeeb0_0a00 | sized_destination(to) | byte >> 4 << 16 | byte & 15, text);
    }

    /// Loads the VFP register from core registers, or stores it there. A float ignores the second.
    pub fn vmov_core(&mut self, direction: Direction, vfp: Vfp, [low, high]: [Register; 2]) {
        let bits = match vfp {
            Vfp::Single(_) => 0xee00_0a10 | first(vfp),
            Vfp::Double(_) => 0xec40_0b10 | high.bits() << 16 | second(vfp),
        };
        self.wide(bits | u32::from(direction == Direction::Store) << 20 | low.bits() << 12, || {
            let core = if vfp.is_double() { format!("{low}, {high}") } else { low.to_string() };
            match direction {
                Direction::Load => format!("vmov {vfp}, {core}"),
                Direction::Store => format!("vmov {core}, {vfp}"),
            }
        });
    }

    /// To an int, it rounds towards zero.
    pub fn vcvt(&mut self, (to, result): (Vfp, Number), (from, source): (Vfp, Number)) {
        let (opcode, is_double) = match (result, source) {
            (Number::S32, _) => (0xeebd_0ac0, from.is_double()),
            (Number::U32, _) => (0xeebc_0ac0, from.is_double()),
            (_, Number::S32) => (0xeeb8_0ac0, to.is_double()),
            (_, Number::U32) => (0xeeb8_0a40, to.is_double()),
            _ => (0xeeb7_0ac0, from.is_double()),
        };
        let name = |number: Number| ["s32", "u32", "f32", "f64"][number as usize];
        let bits = opcode | u32::from(is_double) << 8 | destination(to) | second(from);
        self.wide(bits, || format!("vcvt.{}.{} {to}, {from}", name(result), name(source)));
    }

    /// With another register or else with zero, into the processor's own flags.
    pub fn vcmp(&mut self, left: Vfp, right: Option<Vfp>) {
        let bits = 0xeeb4_0a40 | sized_destination(left) | right.map_or(1 << 16, second);
        let other = || right.map_or("#0".into(), |right| right.to_string());
        self.wide(bits, || format!("vcmp.{} {left}, {}", left.suffix(), other()));
        self.wide(0xeef1_fa10, || "vmrs APSR_nzcv, fpscr".into());
    }

    /// The address is a multiple of 4.
    pub fn transfer_float(&mut self, direction: Direction, data: Vfp, at: Address) {
        let text = || format!("{} {data}, {at}", ["vstr", "vldr"][direction as usize]);
        self.wide(transfer_bits(direction, data, at), text);
    }
}
