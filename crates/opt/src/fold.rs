//! Evaluates operations on constants, by Java's rules (JVMS 2.8, 6.5).
//!
//! Nothing folds to a NaN: its bits depend on the processor, and a program can read them.

use std::cmp::Ordering;

use cortado_ir::low::Low;
use cortado_ir::{Binary, Constant, Conversion, NanBias, Op};
use cortado_model::{Kind, Primitive, Shape, Type};

/// The result of an arithmetic operation. `None` when it throws, or an operand is missing.
pub(crate) fn evaluate(op: Op, first: Constant, second: Option<Constant>) -> Option<Constant> {
    match op {
        Op::Binary(op) => binary(op, first, second?),
        Op::Negate => negate(first),
        Op::Convert(conversion) => convert(conversion, first),
        Op::Compare(bias) => Some(Constant::Int(order(first, second?).unwrap_or(nan_order(bias)) as i32)),
        Op::Test(condition) => Some(Constant::Int(condition.holds(order(first, second?)?).into())),
        Op::Low(low) => lowered(low, first, second),
        _ => None,
    }
}

fn lowered(low: Low, first: Constant, second: Option<Constant>) -> Option<Constant> {
    Some(match (low, first) {
        (Low::ZeroExtend, Constant::Int(a)) => Constant::Long((a as u32).into()),
        (Low::Reinterpret, Constant::Int(a)) => float(f32::from_bits(a as u32))?,
        (Low::Reinterpret, Constant::Long(a)) => double(f64::from_bits(a as u64))?,
        (Low::Reinterpret, Constant::Float(bits)) => Constant::Int(bits as i32),
        (Low::Reinterpret, Constant::Double(bits)) => Constant::Long(bits as i64),
        (Low::MultiplyHigh, Constant::Long(a)) => {
            Constant::Long(((i128::from(a) * i128::from(integer(second?)?)) >> 64) as i64)
        }
        (Low::SquareRoot, Constant::Double(bits)) => double(f64::from_bits(bits).sqrt())?,
        (Low::Math(math), _) => match math.evaluate(&[&[first], second.as_slice()].concat())? {
            Constant::Float(bits) => float(f32::from_bits(bits))?,
            Constant::Double(bits) => double(f64::from_bits(bits))?,
            integer => integer,
        },
        (Low::Abs, Constant::Float(bits)) => float(f32::from_bits(bits).abs())?,
        (Low::Abs, Constant::Double(bits)) => double(f64::from_bits(bits).abs())?,
        (Low::LeadingZeros, Constant::Int(a)) => Constant::Int(a.leading_zeros() as i32),
        (Low::LeadingZeros, Constant::Long(a)) => Constant::Int(a.leading_zeros() as i32),
        (Low::TrailingZeros, Constant::Int(a)) => Constant::Int(a.trailing_zeros() as i32),
        (Low::TrailingZeros, Constant::Long(a)) => Constant::Int(a.trailing_zeros() as i32),
        _ => return None,
    })
}

/// What a three-way compare makes of NaN.
pub(crate) fn nan_order(bias: NanBias) -> Ordering {
    match bias {
        NanBias::Less => Ordering::Less,
        NanBias::Greater => Ordering::Greater,
    }
}

/// `None` for NaN, and for two strings that are spelled differently: old class files have several
/// spellings of one string. Null comes before any object.
pub(crate) fn order(a: Constant, b: Constant) -> Option<Ordering> {
    match (a, b) {
        (Constant::Float(a), Constant::Float(b)) => f32::from_bits(a).partial_cmp(&f32::from_bits(b)),
        (Constant::Double(a), Constant::Double(b)) => f64::from_bits(a).partial_cmp(&f64::from_bits(b)),
        _ if a == b => Some(Ordering::Equal),
        (Constant::Null, _) => Some(Ordering::Less),
        (_, Constant::Null) => Some(Ordering::Greater),
        _ => Some(integer(a)?.cmp(&integer(b)?)),
    }
}

/// An int or a long, widened.
#[inline]
pub(crate) fn integer(constant: Constant) -> Option<i64> {
    match constant {
        Constant::Int(value) => Some(value.into()),
        Constant::Long(value) => Some(value),
        _ => None,
    }
}

/// `value` as a long, or wrapped to an int.
#[inline]
pub(crate) fn wrap(kind: Kind, value: i64) -> Constant {
    if kind == Kind::Long { Constant::Long(value) } else { Constant::Int(value as i32) }
}

/// What storing or returning an int as `ty` does to it (JVMS 6.5, `putfield` and `ireturn`), with the second
/// operand if that takes one.
pub fn narrowing(ty: Type) -> Option<(Op, Option<Constant>)> {
    Some(match ty.shape {
        Shape::Primitive(Primitive::Boolean) => (Op::Binary(Binary::And), Some(Constant::Int(1))),
        Shape::Primitive(Primitive::Byte) => (Op::Convert(Conversion::ToByte), None),
        Shape::Primitive(Primitive::Char) => (Op::Convert(Conversion::ToChar), None),
        Shape::Primitive(Primitive::Short) => (Op::Convert(Conversion::ToShort), None),
        _ => return None,
    })
}

/// What a field of this kind holds at first.
pub fn zero(kind: Kind) -> Constant {
    match kind {
        Kind::Int | Kind::Long => wrap(kind, 0),
        Kind::Float => Constant::Float(0),
        Kind::Double => Constant::Double(0),
        Kind::Reference | Kind::Void => Constant::Null,
    }
}

/// The bits of a shift distance that count.
pub(crate) fn shift_mask(kind: Kind) -> i64 {
    if kind == Kind::Long { 63 } else { 31 }
}

fn float(value: f32) -> Option<Constant> {
    (!value.is_nan()).then_some(Constant::Float(value.to_bits()))
}

fn double(value: f64) -> Option<Constant> {
    (!value.is_nan()).then_some(Constant::Double(value.to_bits()))
}

macro_rules! floating {
    ($op:expr, $a:expr, $b:expr) => {
        match $op {
            Binary::Add => $a + $b,
            Binary::Sub => $a - $b,
            Binary::Mul => $a * $b,
            Binary::Div => $a / $b,
            Binary::Rem => $a % $b,
            _ => return None,
        }
    };
}

fn binary(op: Binary, a: Constant, b: Constant) -> Option<Constant> {
    match (a, b) {
        (Constant::Float(a), Constant::Float(b)) => {
            float(floating!(op, f32::from_bits(a), f32::from_bits(b)))
        }
        (Constant::Double(a), Constant::Double(b)) => {
            double(floating!(op, f64::from_bits(a), f64::from_bits(b)))
        }
        _ => Some(wrap(a.kind(), integral(op, a.kind(), integer(a)?, integer(b)?)?)),
    }
}

/// The low half of a long result is the int result, except for the shifts, which look at the width.
fn integral(op: Binary, kind: Kind, a: i64, b: i64) -> Option<i64> {
    let distance = b & shift_mask(kind);
    Some(match op {
        Binary::Div | Binary::Rem if b == 0 => return None,
        Binary::Add => a.wrapping_add(b),
        Binary::Sub => a.wrapping_sub(b),
        Binary::Mul => a.wrapping_mul(b),
        Binary::Div => a.wrapping_div(b),
        Binary::Rem => a.wrapping_rem(b),
        Binary::Shl => a << distance,
        Binary::Shr => a >> distance,
        Binary::Ushr if kind == Kind::Long => (a as u64 >> distance) as i64,
        Binary::Ushr => (a as u32 >> distance).into(),
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
    })
}

fn negate(a: Constant) -> Option<Constant> {
    match a {
        Constant::Float(bits) => float(-f32::from_bits(bits)),
        Constant::Double(bits) => double(-f64::from_bits(bits)),
        _ => Some(wrap(a.kind(), integer(a)?.wrapping_neg())),
    }
}

/// Rust's `as` is Java's cast: it rounds once, saturates, and takes NaN to zero.
fn convert(conversion: Conversion, a: Constant) -> Option<Constant> {
    macro_rules! cast {
        ($value:expr) => {
            match conversion {
                Conversion::ToInt => Some(Constant::Int($value as i32)),
                Conversion::ToLong => Some(Constant::Long($value as i64)),
                Conversion::ToFloat => float($value as f32),
                Conversion::ToDouble => double($value as f64),
                Conversion::ToByte => Some(Constant::Int(($value as i32 as i8).into())),
                Conversion::ToChar => Some(Constant::Int(($value as i32 as u16).into())),
                Conversion::ToShort => Some(Constant::Int(($value as i32 as i16).into())),
            }
        };
    }
    match a {
        Constant::Float(bits) => cast!(f32::from_bits(bits)),
        Constant::Double(bits) => cast!(f64::from_bits(bits)),
        _ => cast!(integer(a)?),
    }
}

/// The index of the edge that a switch takes.
pub(crate) fn switch_edge(keys: &[i32], selector: i32) -> usize {
    keys.binary_search(&selector).map_or(0, |index| index + 1)
}
