//! The opcodes that compute a number from numbers, as a table.

use cortado_dexfile::Opcode;
use cortado_ir::{Binary, Conversion, NanBias, Op};
use cortado_model::{Primitive, Type};

use Primitive::{Double, Float, Int, Long};

/// In the order of the opcodes. Floats have the first five, and `rsub` takes the place of `sub` with a literal.
const BINARY: [Binary; 11] = {
    use Binary::*;
    [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr, Ushr]
};

/// From `int-to-long` on.
const CONVERSIONS: [(Primitive, Conversion, Primitive); 15] = {
    use Conversion::*;
    [
        (Int, ToLong, Long),
        (Int, ToFloat, Float),
        (Int, ToDouble, Double),
        (Long, ToInt, Int),
        (Long, ToFloat, Float),
        (Long, ToDouble, Double),
        (Float, ToInt, Int),
        (Float, ToLong, Long),
        (Float, ToDouble, Double),
        (Double, ToInt, Int),
        (Double, ToLong, Long),
        (Double, ToFloat, Float),
        (Int, ToByte, Int),
        (Int, ToChar, Int),
        (Int, ToShort, Int),
    ]
};

/// Where the operands are. The result goes to the first register.
#[derive(Clone, Copy)]
pub(super) enum Operands {
    /// The second register.
    One,
    /// The second register, and -1.
    Complement,
    /// The second and the third register.
    Two,
    /// The first and the second register.
    InPlace,
    /// The second register, and the literal.
    Literal,
    /// The literal, and the second register.
    Reversed,
}

pub(super) struct Arithmetic {
    pub op: Op,
    pub operands: Operands,
    pub left: Type,
    pub right: Type,
    pub result: Type,
}

pub(super) fn arithmetic(opcode: Opcode) -> Option<Arithmetic> {
    use Opcode::*;
    let from = |first: Opcode| usize::from(opcode as u8 - first as u8);
    let is_in = |first: Opcode, last: Opcode| (first..=last).contains(&opcode);
    let (op, operands, left, result) = match opcode {
        CmplFloat => (Op::Compare(NanBias::Less), Operands::Two, Float, Int),
        CmpgFloat => (Op::Compare(NanBias::Greater), Operands::Two, Float, Int),
        CmplDouble => (Op::Compare(NanBias::Less), Operands::Two, Double, Int),
        CmpgDouble => (Op::Compare(NanBias::Greater), Operands::Two, Double, Int),
        CmpLong => (Op::Compare(NanBias::Less), Operands::Two, Long, Int),
        NegInt => (Op::Negate, Operands::One, Int, Int),
        NegLong => (Op::Negate, Operands::One, Long, Long),
        NegFloat => (Op::Negate, Operands::One, Float, Float),
        NegDouble => (Op::Negate, Operands::One, Double, Double),
        NotInt => (Op::Binary(Binary::Xor), Operands::Complement, Int, Int),
        NotLong => (Op::Binary(Binary::Xor), Operands::Complement, Long, Long),
        RsubInt | RsubIntLit8 => (Op::Binary(Binary::Sub), Operands::Reversed, Int, Int),
        _ if is_in(IntToLong, IntToShort) => {
            let (source, conversion, result) = CONVERSIONS[from(IntToLong)];
            (Op::Convert(conversion), Operands::One, source, result)
        }
        _ if is_in(AddInt, RemDouble) => binary(from(AddInt), Operands::Two),
        _ if is_in(AddInt2addr, RemDouble2addr) => binary(from(AddInt2addr), Operands::InPlace),
        _ if is_in(AddIntLit16, XorIntLit16) => binary(from(AddIntLit16), Operands::Literal),
        _ if is_in(AddIntLit8, UshrIntLit8) => binary(from(AddIntLit8), Operands::Literal),
        _ => return None,
    };
    let right = if matches!(op, Op::Binary(binary) if binary.is_shift()) { Int } else { left };
    let [left, right, result] = [left, right, result].map(Type::primitive);
    Some(Arithmetic { op, operands, left, right, result })
}

fn binary(index: usize, operands: Operands) -> (Op, Operands, Primitive, Primitive) {
    let (primitive, first) = match index {
        0..11 => (Int, 0),
        11..22 => (Long, 11),
        22..27 => (Float, 22),
        _ => (Double, 27),
    };
    (Op::Binary(BINARY[index - first]), operands, primitive, primitive)
}
