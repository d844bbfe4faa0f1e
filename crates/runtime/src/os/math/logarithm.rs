//! Logarithms. An argument is split into `2^k * (1 + f)` with `1 + f` near 1, and the logarithm of that is a
//! series in `s = f / (2 + f)`.

use super::{high_word, polynomial, with_high_word};

const LN2_HIGH: f64 = 6.93147180369123816490e-01;
const LN2_LOW: f64 = 1.90821492927058770002e-10;
const SERIES: [f64; 7] = [
    6.666666666666735130e-01,
    3.999999999940941908e-01,
    2.857142874366239149e-01,
    2.222219843214978396e-01,
    1.818357216161805012e-01,
    1.531383769920937332e-01,
    1.479819860511658591e-01,
];
const FRACTION: u32 = 0x000f_ffff;
const ONE: u32 = 0x3ff0_0000;
const HALF: u32 = 0x3fe0_0000;

/// The logarithm of anything but a positive, finite number.
fn special(x: f64) -> Option<f64> {
    if x == 0.0 {
        Some(f64::NEG_INFINITY)
    } else if x < 0.0 {
        Some(f64::NAN)
    } else {
        (!x.is_finite()).then_some(x)
    }
}

/// The exponent of `x`, and a normal number with its fraction.
fn split(x: f64) -> (i32, f64) {
    let (scale, x) = if x.is_normal() { (0, x) } else { (-54, x * (1u64 << 54) as f64) };
    ((high_word(x) >> 20) as i32 - 1023 + scale, x)
}

pub fn log(x: f64) -> f64 {
    if let Some(result) = special(x) {
        return result;
    }
    let (exponent, x) = split(x);
    let fraction = high_word(x) & FRACTION;
    let (k, scale) = if fraction >= 0x6_a09c { (exponent + 1, HALF) } else { (exponent, ONE) };
    let (k, f) = (f64::from(k), with_high_word(x, fraction | scale) - 1.0);
    if (fraction + 2) & FRACTION < 3 {
        let r = f * f * (0.5 - 0.33333333333333333 * f);
        return k * LN2_HIGH - ((r - k * LN2_LOW) - f);
    }
    let s = f / (2.0 + f);
    let z = s * s;
    let w = z * z;
    let r = z * polynomial(w, [SERIES[0], SERIES[2], SERIES[4], SERIES[6]])
        + w * polynomial(w, [SERIES[1], SERIES[3], SERIES[5]]);
    if (0x6_147a..=0x6_b851).contains(&fraction) {
        let half_square = 0.5 * f * f;
        k * LN2_HIGH - ((half_square - (s * (half_square + r) + k * LN2_LOW)) - f)
    } else {
        k * LN2_HIGH - ((s * (f - r) - k * LN2_LOW) - f)
    }
}

pub fn log10(x: f64) -> f64 {
    const LOG10_2_HIGH: f64 = 3.01029995663611771306e-01;
    const LOG10_2_LOW: f64 = 3.69423907715893078616e-13;
    if let Some(result) = special(x) {
        return result;
    }
    let (exponent, x) = split(x);
    let (k, scale) = if exponent < 0 { (exponent + 1, HALF) } else { (exponent, ONE) };
    let (k, rest) = (f64::from(k), with_high_word(x, high_word(x) & FRACTION | scale));
    k * LOG10_2_LOW + std::f64::consts::LOG10_E * log(rest) + k * LOG10_2_HIGH
}

pub fn log1p(x: f64) -> f64 {
    if let Some(result) = special(1.0 + x) {
        return result;
    }
    let high = high_word(x);
    if high < 0x3e20_0000 {
        return if high < 0x3c90_0000 { x } else { x - x * x * 0.5 };
    }
    // `lost` is what rounding `1 + x` took from the logarithm.
    let (mut k, mut f, mut lost, mut tiny) = (0, x, 0.0, false);
    if if x < 0.0 { high > 0x3fd2_bec3 } else { high >= 0x3fda_827a } {
        let huge = high >= 0x4340_0000;
        let sum = if huge { x } else { 1.0 + x };
        k = split(sum).0;
        if !huge {
            lost = (if k > 0 { 1.0 - (sum - x) } else { x - (sum - 1.0) }) / sum;
        }
        let fraction = high_word(sum) & FRACTION;
        let halve = fraction >= 0x6_a09e;
        k += i32::from(halve);
        f = with_high_word(sum, fraction | if halve { HALF } else { ONE }) - 1.0;
        tiny = fraction == 0 || fraction > FRACTION - 3;
    }
    let low = if k == 0 { 0.0 } else { f64::from(k) * LN2_LOW + lost };
    let (high, half_square) = (f64::from(k) * LN2_HIGH, 0.5 * f * f);
    if tiny {
        return high - ((half_square * (1.0 - 0.66666666666666666 * f) - low) - f);
    }
    let s = f / (2.0 + f);
    let z = s * s;
    high - ((half_square - (s * (half_square + z * polynomial(z, SERIES)) + low)) - f)
}
