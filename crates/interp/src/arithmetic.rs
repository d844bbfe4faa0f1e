//! Java's arithmetic (JVMS 2.8, 6.5). It shares nothing with the optimizer's folding, which it is there to
//! test. Operands have the kinds that the checker demands.

use std::cmp::Ordering;

use cortado_ir::{Binary, Condition, Conversion, NanBias};

use crate::Datum::{self, Double, Float, Int, Long};

/// `None` for an integer division by zero.
pub(crate) fn binary(op: Binary, lhs: Datum, rhs: Datum) -> Option<Datum> {
    Some(match (lhs, rhs) {
        (Int(lhs), Int(rhs)) => Int(integer(op, lhs.into(), rhs.into(), 32)? as i32),
        (Long(lhs), Long(rhs)) => Long(integer(op, lhs.into(), rhs.into(), 64)? as i64),
        (Long(lhs), Int(distance)) => Long(integer(op, lhs.into(), distance.into(), 64)? as i64),
        (Float(lhs), Float(rhs)) => Float(floating(op, lhs, rhs)),
        (Double(lhs), Double(rhs)) => Double(floating(op, lhs, rhs)),
        _ => panic!("{op:?} of {lhs:?} and {rhs:?}"),
    })
}

/// The exact result, of which Java keeps the low `width` bits.
fn integer(op: Binary, lhs: i128, rhs: i128, width: u32) -> Option<i128> {
    let distance = rhs.rem_euclid(width.into());
    Some(match op {
        Binary::Add => lhs + rhs,
        Binary::Sub => lhs - rhs,
        Binary::Mul => lhs * rhs,
        Binary::Div => lhs.checked_div(rhs)?,
        Binary::Rem => lhs.checked_rem(rhs)?,
        Binary::Shl => lhs << distance,
        Binary::Shr => lhs >> distance,
        Binary::Ushr => lhs.rem_euclid(1 << width) >> distance,
        Binary::And => lhs & rhs,
        Binary::Or => lhs | rhs,
        Binary::Xor => lhs ^ rhs,
    })
}

/// Rust's `%` truncates as Java's does; neither is the remainder of IEEE 754.
fn floating<F>(op: Binary, lhs: F, rhs: F) -> F
where
    F: std::ops::Add<Output = F> + std::ops::Sub<Output = F> + std::ops::Mul<Output = F>,
    F: std::ops::Div<Output = F> + std::ops::Rem<Output = F>,
{
    match op {
        Binary::Add => lhs + rhs,
        Binary::Sub => lhs - rhs,
        Binary::Mul => lhs * rhs,
        Binary::Div => lhs / rhs,
        Binary::Rem => lhs % rhs,
        _ => panic!("{op:?} of floating-point numbers"),
    }
}

pub(crate) fn negate(operand: Datum) -> Datum {
    match operand {
        Int(number) => Int(number.wrapping_neg()),
        Long(number) => Long(number.wrapping_neg()),
        Float(number) => Float(-number),
        Double(number) => Double(-number),
        _ => panic!("negation of {operand:?}"),
    }
}

/// Rust's casts are Java's: they round to nearest, saturate, and turn NaN into zero.
pub(crate) fn convert(conversion: Conversion, operand: Datum) -> Datum {
    match (conversion, operand) {
        (Conversion::ToInt, Long(number)) => Int(number as i32),
        (Conversion::ToInt, Float(number)) => Int(number as i32),
        (Conversion::ToInt, Double(number)) => Int(number as i32),
        (Conversion::ToLong, Int(number)) => Long(number.into()),
        (Conversion::ToLong, Float(number)) => Long(number as i64),
        (Conversion::ToLong, Double(number)) => Long(number as i64),
        (Conversion::ToFloat, Int(number)) => Float(number as f32),
        (Conversion::ToFloat, Long(number)) => Float(number as f32),
        (Conversion::ToFloat, Double(number)) => Float(number as f32),
        (Conversion::ToDouble, Int(number)) => Double(number.into()),
        (Conversion::ToDouble, Long(number)) => Double(number as f64),
        (Conversion::ToDouble, Float(number)) => Double(number.into()),
        (Conversion::ToByte, Int(number)) => Int(number << 24 >> 24),
        (Conversion::ToChar, Int(number)) => Int(number & 0xffff),
        (Conversion::ToShort, Int(number)) => Int(number << 16 >> 16),
        _ => panic!("{conversion:?} of {operand:?}"),
    }
}

pub(crate) fn compare(bias: NanBias, lhs: Datum, rhs: Datum) -> Datum {
    let ordering = match (lhs, rhs) {
        (Long(lhs), Long(rhs)) => lhs.partial_cmp(&rhs),
        (Float(lhs), Float(rhs)) => lhs.partial_cmp(&rhs),
        (Double(lhs), Double(rhs)) => lhs.partial_cmp(&rhs),
        _ => panic!("comparison of {lhs:?} and {rhs:?}"),
    };
    let unordered = if bias == NanBias::Less { Ordering::Less } else { Ordering::Greater };
    Int(ordering.unwrap_or(unordered) as i32)
}

pub(crate) fn holds(condition: Condition, lhs: Datum, rhs: Datum) -> bool {
    match condition {
        Condition::Eq => lhs == rhs,
        Condition::Ne => lhs != rhs,
        Condition::Lt => lhs.int() < rhs.int(),
        Condition::Ge => lhs.int() >= rhs.int(),
        Condition::Gt => lhs.int() > rhs.int(),
        Condition::Le => lhs.int() <= rhs.int(),
    }
}
