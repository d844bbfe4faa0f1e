//! The products of `BigInteger`. Its magnitudes are ints with the most significant first; here they become
//! 64-bit limbs with the least significant first.

use std::mem::MaybeUninit;

use crate::object::Array;

/// Of a factor, which has at most 512 ints.
const MOST_LIMBS: usize = 256;

type Room<const N: usize> = [MaybeUninit<u64>; N];

fn filled(room: &mut [MaybeUninit<u64>], count: usize, limb: impl Fn(usize) -> u64) -> &mut [u64] {
    room[..count].iter_mut().enumerate().for_each(|(index, slot)| _ = slot.write(limb(index)));
    // SAFETY: these were just written.
    unsafe { std::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), count) }
}

fn limbs(ints: Array<i32>, length: usize, room: &mut Room<MOST_LIMBS>) -> &[u64] {
    // SAFETY: `pointer` checks the bounds, and nothing here allocates.
    let ints = unsafe { std::slice::from_raw_parts(ints.pointer(0, length), length) };
    let from_end = |place: usize| length.checked_sub(place + 1).map_or(0, |at| u64::from(ints[at] as u32));
    filled(room, length.div_ceil(2), |index| from_end(2 * index) | from_end(2 * index + 1) << 32)
}

fn store(limbs: &[u64], ints: Array<i32>, length: usize) {
    // SAFETY: as in `limbs`, whose slices have gone.
    let ints = unsafe { std::slice::from_raw_parts_mut(ints.pointer(0, length), length) };
    for (place, int) in ints.iter_mut().rev().enumerate() {
        *int = (limbs[place / 2] >> (place % 2 * 32)) as i32;
    }
}

/// `sum += limbs * factor`. Returns the carry.
#[inline(always)]
fn add_product(sum: &mut [u64], limbs: &[u64], factor: u64) -> u64 {
    sum.iter_mut().zip(limbs).fold(0, |carry, (sum, &limb)| {
        let total = u128::from(limb) * u128::from(factor) + u128::from(*sum) + u128::from(carry);
        *sum = total as u64;
        (total >> 64) as u64
    })
}

fn multiply<'r>(x: &[u64], y: &[u64], room: &'r mut Room<{ 2 * MOST_LIMBS }>) -> &'r mut [u64] {
    let (short, long) = if x.len() < y.len() { (x, y) } else { (y, x) };
    let product = filled(room, x.len() + y.len(), |_| 0);
    for (index, &factor) in short.iter().enumerate() {
        product[index + long.len()] = add_product(&mut product[index..], long, factor);
    }
    product
}

/// Each product of two different limbs is made once, and doubled.
fn square<'r>(x: &[u64], room: &'r mut Room<{ 2 * MOST_LIMBS }>) -> &'r mut [u64] {
    let product = filled(room, 2 * x.len(), |_| 0);
    for (index, &factor) in x.iter().enumerate() {
        product[index + x.len()] = add_product(&mut product[2 * index + 1..], &x[index + 1..], factor);
    }
    let mut carry = 0;
    for (pair, &limb) in product.as_chunks_mut::<2>().0.iter_mut().zip(x) {
        let own = u128::from(limb) * u128::from(limb);
        for (sum, part) in pair.iter_mut().zip([own as u64, (own >> 64) as u64]) {
            let total = 2 * u128::from(*sum) + u128::from(part) + carry;
            (*sum, carry) = (total as u64, total >> 64);
        }
    }
    product
}

fn with_product(x: (Array<i32>, usize), y: (Array<i32>, usize), finish: impl FnOnce(&mut [u64])) {
    let [mut first, mut second] = [[MaybeUninit::uninit(); MOST_LIMBS]; 2];
    let mut room = [MaybeUninit::uninit(); 2 * MOST_LIMBS];
    let is_square = (x.0.pointer(0, 0), x.1) == (y.0.pointer(0, 0), y.1);
    let x = limbs(x.0, x.1, &mut first);
    finish(if is_square {
        square(x, &mut room)
    } else {
        multiply(x, limbs(y.0, y.1, &mut second), &mut room)
    });
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_math_BigInteger_multiplyLimbs(
    x: Array<i32>,
    x_length: u32,
    y: Array<i32>,
    y_length: u32,
    product: Array<i32>,
) {
    let (x_length, y_length) = (x_length as usize, y_length as usize);
    with_product((x, x_length), (y, y_length), |limbs| store(limbs, product, x_length + y_length));
}

/// Montgomery's product. `inverse` is minus that of the modulus's last limb, and `length` is even.
#[unsafe(no_mangle)]
extern "C" fn Java_java_math_BigInteger_multiplyModulo(
    a: Array<i32>,
    b: Array<i32>,
    modulus: Array<i32>,
    length: u32,
    inverse: u64,
    product: Array<i32>,
) {
    let (length, mut room) = (length as usize, [MaybeUninit::uninit(); MOST_LIMBS]);
    let modulus = limbs(modulus, length, &mut room);
    with_product((a, length), (b, length), |whole| {
        let mut excess = 0;
        for index in 0..modulus.len() {
            let factor = whole[index].wrapping_mul(inverse);
            let carry = add_product(&mut whole[index..], modulus, factor);
            let total = u128::from(whole[index + modulus.len()]) + u128::from(carry) + u128::from(excess);
            (whole[index + modulus.len()], excess) = (total as u64, (total >> 64) as u64);
        }
        let reduced = &mut whole[modulus.len()..];
        while excess != 0 || reduced.iter().rev().ge(modulus.iter().rev()) {
            let borrow = reduced.iter_mut().zip(modulus).fold(0, |borrow, (limb, &other)| {
                let difference = i128::from(*limb) - i128::from(other) - borrow;
                *limb = difference as u64;
                i128::from(difference < 0)
            });
            excess -= borrow as u64;
        }
        store(reduced, product, length);
    });
}
