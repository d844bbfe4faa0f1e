//! sin, cos and tan: polynomials within pi/4 of zero, where an angle is `x + y` with `y` far smaller.

use std::f64::consts::FRAC_PI_4;

use super::reduction::reduce;
use super::{high_word, polynomial};

const SINE: [f64; 6] = [
    -1.66666666666666324348e-01,
    8.33333333332248946124e-03,
    -1.98412698298579493134e-04,
    2.75573137070700676789e-06,
    -2.50507602534068634195e-08,
    1.58969099521155010221e-10,
];
const COSINE: [f64; 6] = [
    4.16666666666666019037e-02,
    -1.38888888888741095749e-03,
    2.48015872894767294178e-05,
    -2.75573143513906633035e-07,
    2.08757232129817482790e-09,
    -1.13596475577881948265e-11,
];
const TANGENT: [f64; 13] = [
    3.33333333333334091986e-01,
    1.33333333333201242699e-01,
    5.39682539762260521377e-02,
    2.18694882948595424599e-02,
    8.86323982359930005737e-03,
    3.59207910759131235356e-03,
    1.45620945432529025516e-03,
    5.88041240820264096874e-04,
    2.46463134818469906812e-04,
    7.81794442939557092300e-05,
    7.14072491382608190305e-05,
    -1.85586374855275456654e-05,
    2.59073051863633712884e-05,
];

/// The high word of pi/4.
const NEEDS_NO_REDUCTION: u32 = 0x3fe9_21fb;
/// The high word of 2^-27, below which the first term of a series is all of it.
const TINY: u32 = 0x3e40_0000;

fn sine_near_zero(x: f64, y: Option<f64>) -> f64 {
    if high_word(x) < TINY {
        return x;
    }
    let [first, rest @ ..] = SINE;
    let z = x * x;
    let (cube, r) = (z * x, polynomial(z, rest));
    match y {
        None => x + cube * (first + z * r),
        Some(y) => x - ((z * (0.5 * y - cube * r) - y) - cube * first),
    }
}

fn cosine_near_zero(x: f64, y: f64) -> f64 {
    if high_word(x) < TINY {
        return 1.0;
    }
    let z = x * x;
    let r = z * polynomial(z, COSINE);
    // A short number near `z / 2`, which both subtractions take exactly.
    let share = match high_word(x) {
        ..0x3fd3_3333 => 0.0,
        0x3fe9_0001.. => 0.28125,
        high => f64::from_bits(u64::from(high - 0x0020_0000) << 32),
    };
    (1.0 - share) - ((0.5 * z - share) - (z * r - x * y))
}

/// `-1 / (x + y)`, without the error of rounding the sum.
fn negative_reciprocal(x: f64, y: f64) -> f64 {
    let shorten = |value: f64| f64::from_bits(value.to_bits() >> 32 << 32);
    let (head, rough) = (shorten(x + y), -1.0 / (x + y));
    let (tail, short) = (y - (head - x), shorten(rough));
    short + rough * (1.0 + short * head + short * tail)
}

/// The tangent, or if `turned` that of the angle a quarter turn further on.
fn tangent_near_zero(x: f64, y: f64, turned: bool) -> f64 {
    const FRAC_PI_4_LOW: f64 = 3.06161699786838301793e-17;
    if high_word(x) < 0x3e30_0000 {
        return if turned { negative_reciprocal(x, y) } else { x };
    }
    // Near pi/4 the series is in the distance from there.
    let (sign, mirrored) = (x.signum(), high_word(x) >= 0x3fe5_9428);
    let (x, y) = if mirrored { ((FRAC_PI_4 - sign * x) + (FRAC_PI_4_LOW - sign * y), 0.0) } else { (x, y) };
    let z = x * x;
    let [odd, even] =
        [1, 2].map(|first| polynomial::<6>(z * z, std::array::from_fn(|n| TANGENT[first + 2 * n])));
    let cube = z * x;
    let r = y + z * (cube * (odd + z * even) + y) + TANGENT[0] * cube;
    let w = x + r;
    if mirrored {
        let unit = if turned { -1.0 } else { 1.0 };
        sign * (unit - 2.0 * (x - (w * w / (w + unit) - r)))
    } else if turned {
        negative_reciprocal(x, r)
    } else {
        w
    }
}

/// The sine of `x` and some quarter turns.
fn turned_sine(x: f64, turns: i32) -> f64 {
    if !x.is_finite() {
        return f64::NAN;
    }
    let (quadrant, x, y) = reduce(x);
    let quadrant = quadrant + turns;
    let size = if quadrant & 1 == 0 { sine_near_zero(x, Some(y)) } else { cosine_near_zero(x, y) };
    if quadrant & 2 == 0 { size } else { -size }
}

pub fn sin(x: f64) -> f64 {
    if high_word(x) <= NEEDS_NO_REDUCTION { sine_near_zero(x, None) } else { turned_sine(x, 0) }
}

pub fn cos(x: f64) -> f64 {
    if high_word(x) <= NEEDS_NO_REDUCTION { cosine_near_zero(x, 0.0) } else { turned_sine(x, 1) }
}

pub fn tan(x: f64) -> f64 {
    if high_word(x) <= NEEDS_NO_REDUCTION {
        return tangent_near_zero(x, 0.0, false);
    }
    if !x.is_finite() {
        return f64::NAN;
    }
    let (quadrant, x, y) = reduce(x);
    tangent_near_zero(x, y, quadrant & 1 != 0)
}
