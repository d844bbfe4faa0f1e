//! sinh, cosh and tanh, from `exp` and `expm1`.

use libm::{exp, expm1};

use super::high_word;

/// Beyond this, `exp(-x)` is too small to count.
const ONE_SIDED: f64 = 22.0;

/// `exp(x) / 2`, which is finite a little further than `exp(x)` is.
fn half_exp(x: f64) -> f64 {
    if high_word(x) < 0x4086_2e42 {
        return 0.5 * exp(x);
    }
    let root = exp(0.5 * x);
    0.5 * root * root
}

pub fn sinh(x: f64) -> f64 {
    let size = x.abs();
    if high_word(x) < 0x3e30_0000 {
        return x;
    }
    let result = if size < ONE_SIDED {
        let t = expm1(size);
        0.5 * if size < 1.0 { 2.0 * t - t * t / (t + 1.0) } else { t + t / (t + 1.0) }
    } else {
        half_exp(size)
    };
    result.copysign(x)
}

pub fn cosh(x: f64) -> f64 {
    let size = x.abs();
    if high_word(x) < 0x3fd6_2e43 {
        let t = expm1(size);
        let w = 1.0 + t;
        if high_word(x) < 0x3c80_0000 { w } else { 1.0 + t * t / (w + w) }
    } else if size < ONE_SIDED {
        let t = exp(size);
        0.5 * t + 0.5 / t
    } else {
        half_exp(size)
    }
}

pub fn tanh(x: f64) -> f64 {
    let size = x.abs();
    if high_word(x) < 0x3c80_0000 {
        return x;
    }
    let result = if size >= ONE_SIDED {
        1.0
    } else if size >= 1.0 {
        1.0 - 2.0 / (expm1(2.0 * size) + 2.0)
    } else {
        let t = expm1(-2.0 * size);
        -t / (t + 2.0)
    };
    result.copysign(x)
}
