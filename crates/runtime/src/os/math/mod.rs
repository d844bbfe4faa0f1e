//! `StrictMath`, whose results are specified to be those of fdlibm 5.3, bit for bit.
//!
//! The `libm` crate descends from fdlibm and still agrees with it on some functions. For the others, the
//! modules here do fdlibm's operations in fdlibm's order, which no one may rearrange.

#![expect(clippy::excessive_precision, reason = "the constants have the digits that fdlibm publishes")]

mod circular;
mod hyperbolic;
mod logarithm;
mod reduction;

use std::f64::consts::{FRAC_PI_2, PI};

/// The upper half of `|x|`, by which fdlibm chooses a range.
fn high_word(x: f64) -> u32 {
    (x.abs().to_bits() >> 32) as u32
}

fn with_high_word(x: f64, high: u32) -> f64 {
    f64::from_bits(u64::from(high) << 32 | x.to_bits() & 0xffff_ffff)
}

/// By Horner's rule, from the constant term up.
fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    coefficients.into_iter().rev().reduce(|sum, coefficient| coefficient + x * sum).unwrap_or_default()
}

fn atan2(y: f64, x: f64) -> f64 {
    const PI_LOW: f64 = 1.2246467991473531772e-16;
    // Left of the vertical axis, however near it, fdlibm subtracts from pi and lands one unit further out.
    if x < 0.0 && x.is_finite() && y.is_finite() && high_word(y) > high_word(x) + (60 << 20) && y != 0.0 {
        return (PI - (FRAC_PI_2 - PI_LOW)).copysign(y);
    }
    libm::atan2(y, x)
}

/// Near large multiples of a right angle, the C library is further off than `Math` may be.
const SMALL_ANGLE: f64 = 1024.0;

fn quick_sin(x: f64) -> f64 {
    if x.abs() < SMALL_ANGLE { x.sin() } else { circular::sin(x) }
}

fn quick_cos(x: f64) -> f64 {
    if x.abs() < SMALL_ANGLE { x.cos() } else { circular::cos(x) }
}

/// C makes 1 of 1 to any power, and of -1 to an infinite one. Java makes NaN of those that are not finite.
fn pow(base: f64, exponent: f64) -> f64 {
    if !exponent.is_finite() && base.abs() == 1.0 { f64::NAN } else { base.powf(exponent) }
}

macro_rules! natives {
    ($($symbol:ident($($argument:ident),*) = $function:path;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $symbol($($argument: f64),*) -> f64 {
            $function($($argument),*)
        }
    )*};
}

natives! {
    Java_java_lang_StrictMath_sin(x) = circular::sin;
    Java_java_lang_StrictMath_cos(x) = circular::cos;
    Java_java_lang_StrictMath_tan(x) = circular::tan;
    Java_java_lang_StrictMath_asin(x) = libm::asin;
    Java_java_lang_StrictMath_acos(x) = libm::acos;
    Java_java_lang_StrictMath_atan(x) = libm::atan;
    Java_java_lang_StrictMath_atan2(y, x) = atan2;
    Java_java_lang_StrictMath_sinh(x) = hyperbolic::sinh;
    Java_java_lang_StrictMath_cosh(x) = hyperbolic::cosh;
    Java_java_lang_StrictMath_tanh(x) = hyperbolic::tanh;
    Java_java_lang_StrictMath_log(x) = logarithm::log;
    Java_java_lang_StrictMath_log10(x) = logarithm::log10;
    Java_java_lang_StrictMath_log1p(x) = logarithm::log1p;
    Java_java_lang_StrictMath_expm1(x) = libm::expm1;
    Java_java_lang_StrictMath_sqrt(x) = f64::sqrt;
    Java_java_lang_StrictMath_IEEEremainder(x, y) = libm::remainder;
    Java_java_lang_Math_sinInC(x) = quick_sin;
    Java_java_lang_Math_cosInC(x) = quick_cos;
    Java_java_lang_Math_expInC(x) = f64::exp;
    Java_java_lang_Math_logInC(x) = f64::ln;
    Java_java_lang_Math_powInC(x, y) = pow;
    Java_java_lang_Math_fusedDouble(x, y, z) = libm::fma;
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_Math_fusedFloat(x: f32, y: f32, z: f32) -> f32 {
    libm::fmaf(x, y, z)
}
