//! The constants that instructions can hold. Each function gives the bits of the field, if there are any.

use super::operand::Size;

/// For a sum: twelve bits, perhaps shifted by twelve.
#[inline]
pub fn arithmetic(value: i64) -> Option<u32> {
    match value {
        0..0x1000 => Some(value as u32),
        0x1000..0x100_0000 if value & 0xfff == 0 => Some(1 << 12 | value as u32 >> 12),
        _ => None,
    }
}

/// For a logical operation: a rotated run of ones, repeated every 2, 4, 8, 16, 32 or 64 bits.
pub fn bitmask(size: Size, value: i64) -> Option<u32> {
    let bits = size.truncate(value);
    let bits = if size == Size::Double { bits } else { bits << 32 | bits };
    if bits == 0 || bits == u64::MAX {
        return None;
    }
    // The start of a run: the lowest one that has a zero below it.
    let rotation = (bits & !bits.rotate_left(1)).trailing_zeros();
    let aligned = bits.rotate_right(rotation);
    let ones = aligned.trailing_ones();
    let period = ones + aligned.leading_zeros();
    (bits.rotate_right(period) == bits).then(|| {
        let lengths = (period.wrapping_neg() << 1 | (ones - 1)) & 63;
        (period >> 6) << 12 | (rotation.wrapping_neg() & (period - 1)) << 6 | lengths
    })
}

/// For `fmov`: a sign, an exponent from -3 to 4, and four bits of fraction.
pub fn float(size: Size, bits: u64) -> Option<u32> {
    let (fraction, bias) = if size == Size::Double { (52, 1023) } else { (23, 127) };
    let exponent = (bits >> fraction & (2 * bias + 1)) as i32 - bias as i32;
    ((-3..=4).contains(&exponent) && bits.trailing_zeros() >= fraction - 4)
        .then(|| ((bits >> (size.bits() - 1)) << 7 | bits >> (fraction - 4) & 0x7f) as u32)
}

/// Whether a load or store can hold the offset: twelve bits times its size, or else nine signed bits.
#[inline]
pub fn is_offset(size: Size, offset: i32) -> bool {
    scaled_offset(size, offset).is_some() || (-256..256).contains(&offset)
}

#[inline]
pub fn scaled_offset(size: Size, offset: i32) -> Option<u32> {
    let scaled = offset >> size as u8;
    (scaled << size as u8 == offset && (0..0x1000).contains(&scaled)).then_some(scaled as u32)
}
