//! The remainder of an angle after whole quarter turns, to about twice a double's precision.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use libm::scalbn;

use super::high_word;

/// Ever finer pieces of pi/2, each of 33 bits so that a small multiple is exact, and what each leaves over.
const PIECES: [(f64, f64); 3] = [
    (1.57079632673412561417e+00, 6.07710050650619224932e-11),
    (6.07710050630396597660e-11, 2.02226624879595063154e-21),
    (2.02226624871116645580e-21, 8.47842766036889956997e-32),
];

const RADIX: f64 = (1 << 24) as f64;
/// The digits of 2/pi after the point, in base 2^24.
const TWO_OVER_PI: [i32; 66] = [
    0xa2f983, 0x6e4e44, 0x1529fc, 0x2757d1, 0xf534dd, 0xc0db62, 0x95993c, 0x439041, 0xfe5163, 0xabdebb,
    0xc561b7, 0x246e3a, 0x424dd2, 0xe00649, 0x2eea09, 0xd1921c, 0xfe1deb, 0x1cb129, 0xa73ee8, 0x8235f5,
    0x2ebb44, 0x84e99c, 0x7026b4, 0x5f7e41, 0x3991d6, 0x398353, 0x39f49c, 0x845f8b, 0xbdf928, 0x3b1ff8,
    0x97ffde, 0x05980f, 0xef2f11, 0x8b5a0a, 0x6d1f6d, 0x367ecf, 0x27cb09, 0xb74f46, 0x3f669e, 0x5fea2d,
    0x7527ba, 0xc7ebe5, 0xf17b3d, 0x0739f7, 0x8a5292, 0xea6bfb, 0x5fb11f, 0x8d5d08, 0x560330, 0x46fc7b,
    0x6babf0, 0xcfbc20, 0x9af436, 0x1da9e3, 0x91615e, 0xe61b08, 0x659985, 0x5f14a0, 0x68408d, 0xffd880,
    0x4d7327, 0x310606, 0x1556ca, 0x73a8c9, 0x60e27b, 0xc08c6b,
];
/// The digits of pi/2, the first of them worth 2^-23.
const PI_OVER_TWO: [i32; 5] = [0xc90fda, 0xa22168, 0xc234c4, 0xc6628b, 0x80dc1c];

/// The number of quarter turns, modulo 4 at least, and the rest as a sum. `x` is finite and beyond pi/4.
pub fn reduce(x: f64) -> (i32, f64, f64) {
    let (turns, head, tail) = match high_word(x) {
        ..0x4002_d97c => reduce_once(x.abs()),
        0x4139_21fc.. => reduce_large(x.abs()),
        _ => reduce_medium(x.abs()),
    };
    if x < 0.0 { (-turns, -head, -tail) } else { (turns, head, tail) }
}

fn reduce_once(x: f64) -> (i32, f64, f64) {
    let (mut rough, mut rest) = (x - PIECES[0].0, PIECES[0].1);
    if high_word(x) == high_word(FRAC_PI_2) {
        (rough, rest) = (rough - PIECES[1].0, PIECES[1].1);
    }
    let head = rough - rest;
    (1, head, (rough - head) - rest)
}

/// Cody and Waite's method, with a further piece for as long as the subtraction cancels many bits.
fn reduce_medium(x: f64) -> (i32, f64, f64) {
    let turns = (x * FRAC_2_PI + 0.5) as i32;
    let n = f64::from(turns);
    let (mut rough, mut rest) = (x - n * PIECES[0].0, n * PIECES[0].1);
    if turns >= 32 || high_word(x) == high_word(n * FRAC_PI_2) {
        for ((piece, left_over), spare_bits) in [(PIECES[1], 16), (PIECES[2], 49)] {
            if high_word(x) >> 20 <= (high_word(rough - rest) >> 20) + spare_bits {
                break;
            }
            let finer = rough - n * piece;
            (rough, rest) = (finer, n * left_over - ((rough - finer) - n * piece));
        }
    }
    let head = rough - rest;
    (turns, head, (rough - head) - rest)
}

/// Payne and Hanek's method: multiplies by only those digits of 2/pi that bear on the fraction.
fn reduce_large(x: f64) -> (i32, f64, f64) {
    // `x` is these three digits, the first of them worth 2^exponent.
    let exponent = (high_word(x) >> 20) as i32 - 1046;
    let significand = u128::from(x.to_bits() & ((1 << 52) - 1) | 1 << 52) << 19;
    let parts = [48, 24, 0].map(|shift| (significand >> shift) as i64 & 0xff_ffff);
    // Earlier digits of 2/pi add only whole turns. Term `n` of the product is worth 2^(scale - 24 n).
    let skipped = ((exponent - 3) / 24).max(0) as usize;
    let scale = exponent - 24 * (skipped as i32 + 1);
    let term = |n: usize| -> i64 {
        let digit = |part: usize| (skipped + n).checked_sub(part).map_or(0, |index| TWO_OVER_PI[index]);
        (0..3).map(|part| parts[part] * i64::from(digit(part))).sum()
    };

    let mut last = 4;
    loop {
        let (turns, negative, digits) = split_product(term, last, scale);
        // If the leading digits cancelled, as many more are needed at the end.
        if digits[1..=last - 4].iter().all(|&digit| digit == 0) && digits[0] == 0 {
            last += digits[last - 3..=last].iter().take_while(|&&digit| digit == 0).count() + 1;
            continue;
        }
        let (head, tail) = times_half_pi(&digits[..=last], scale);
        return if negative { (turns, -head, -tail) } else { (turns, head, tail) };
    }
}

/// Adds up terms 0 to `last`. Returns the nearest whole number modulo 8, whether the sum is below it, and the
/// digits of the distance, digit `n` worth 2^(scale - 24 n).
fn split_product(term: impl Fn(usize) -> i64, last: usize, scale: i32) -> (i32, bool, [i64; 20]) {
    let (mut digits, mut carry) = ([0; 20], 0);
    for n in (1..=last).rev() {
        let sum = term(n) + carry;
        (digits[n], carry) = (sum & 0xff_ffff, sum >> 24);
    }
    // `scale` is at most 2, so the point lies within the first two digits.
    let (top, point) = (i128::from(term(0) + carry) << 24 | i128::from(digits[1]), 24 - scale);
    let (mut fraction, negative) = (top & ((1 << point) - 1), top >> (point - 1) & 1 != 0);
    if negative {
        let mut borrow = 0;
        for digit in digits[2..=last].iter_mut().rev() {
            let difference = borrow - *digit;
            (*digit, borrow) = (difference & 0xff_ffff, difference >> 24);
        }
        fraction = (1 << point) - fraction + i128::from(borrow);
    }
    (digits[0], digits[1]) = ((fraction >> 24) as i64, fraction as i64 & 0xff_ffff);
    (((top >> point) as i32 + i32::from(negative)) & 7, negative, digits)
}

fn times_half_pi(digits: &[i64], scale: i32) -> (f64, f64) {
    // The first digit may have up to 27 bits. How the terms are grouped decides how their sum rounds.
    let digit = |n: usize| if n == 0 { digits[0] >> 24 } else { digits[n - 1] & 0xff_ffff };
    let (mut terms, mut worth) = ([0.0; 21], scalbn(1.0, scale + 1));
    let terms = &mut terms[..=digits.len()];
    for (n, term) in terms.iter_mut().enumerate() {
        let products = PI_OVER_TWO.iter().zip((0..=n).rev().map(digit));
        *term = products.map(|(&factor, digit)| i64::from(factor) * digit).sum::<i64>() as f64 * worth;
        worth /= RADIX;
    }
    let head: f64 = terms.iter().rev().sum();
    (head, terms.iter().fold(-head, |rest, term| rest + term))
}
