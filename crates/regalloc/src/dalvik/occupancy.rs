//! Which registers are taken at each position, as masks of 32 registers.
//!
//! Above the first bank, where many long ranges lie side by side, whole strides of positions are handled at once.

use std::ops::Range;

pub(super) const BANK: usize = 32;
/// How many positions are read between two looks at whether a bank is full, or summed up in a [`Stride`].
const STRIDE: usize = 128;

/// The mask of `width` registers from `first` on.
#[inline]
pub fn mask(first: usize, width: usize) -> u32 {
    (((1u64 << width) - 1) << first) as u32
}

/// The registers of `free` at which a value of this width can start.
#[inline]
pub fn starts(free: u32, width: usize) -> u32 {
    if width == 2 { free & free >> 1 } else { free }
}

#[derive(Clone, Copy, Default)]
struct Stride {
    /// Taken at every position. The masks of the positions need not say so.
    throughout: u32,
    somewhere: u32,
}

/// The part of the ranges in each stride that they touch, with the number of that stride.
fn pieces(ranges: &[Range<u32>]) -> impl Iterator<Item = (usize, Range<usize>)> {
    ranges.iter().filter(|range| !range.is_empty()).flat_map(|range| {
        let (start, end) = (range.start as usize, range.end as usize);
        (start / STRIDE..end.div_ceil(STRIDE))
            .map(move |at| (at, start.max(at * STRIDE)..end.min((at + 1) * STRIDE)))
    })
}

struct HighBank {
    masks: Vec<u32>,
    strides: Vec<Stride>,
}

impl HighBank {
    fn new(positions: usize) -> Self {
        let strides = positions.div_ceil(STRIDE);
        Self { masks: vec![0; strides * STRIDE], strides: vec![Stride::default(); strides] }
    }

    fn free(&self, ranges: &[Range<u32>], mut candidates: u32) -> u32 {
        // A full bank is nearly always full in the middle of the range, where it takes one look to tell.
        if let Some(range) = ranges.first().filter(|range| !range.is_empty()) {
            candidates &= !self.at(range.start.midpoint(range.end) as usize);
        }
        for (at, piece) in pieces(ranges) {
            let Stride { throughout, somewhere } = self.strides[at];
            if candidates == 0 {
                break;
            } else if piece.len() == STRIDE {
                candidates &= !somewhere;
            } else {
                candidates &= !self.masks[piece].iter().fold(throughout, |taken, bits| taken | bits);
            }
        }
        candidates
    }

    fn at(&self, position: usize) -> u32 {
        self.masks[position] | self.strides[position / STRIDE].throughout
    }

    fn take(&mut self, ranges: &[Range<u32>], bits: u32) {
        for (at, piece) in pieces(ranges) {
            self.strides[at].somewhere |= bits;
            if piece.len() == STRIDE {
                self.strides[at].throughout |= bits;
            } else {
                self.masks[piece].iter_mut().for_each(|taken| *taken |= bits);
            }
        }
    }

    fn release(&mut self, ranges: &[Range<u32>], bits: u32) {
        for (at, piece) in pieces(ranges) {
            let (stride, whole) = (&mut self.strides[at], at * STRIDE..(at + 1) * STRIDE);
            self.masks[whole.clone()].iter_mut().for_each(|taken| *taken |= stride.throughout);
            self.masks[piece].iter_mut().for_each(|taken| *taken &= !bits);
            *stride = Stride {
                throughout: 0,
                somewhere: self.masks[whole].iter().fold(0, |taken, bits| taken | bits),
            };
        }
    }
}

#[derive(Default)]
pub(super) struct Occupancy {
    positions: usize,
    /// For the first bank, a mask by position.
    masks: Vec<u32>,
    high: Vec<HighBank>,
    /// The registers of the first bank that were ever taken.
    pub used: u32,
    /// One more than the highest register that was ever taken.
    pub end: usize,
}

impl Occupancy {
    pub fn reset(&mut self, positions: usize) {
        (self.positions, self.used, self.end) = (positions, 0, 0);
        self.masks.clear();
        self.high.clear();
        self.masks.resize(positions, 0);
    }

    /// The first bank.
    #[inline]
    pub fn at(&mut self, position: u32) -> &mut u32 {
        &mut self.masks[position as usize]
    }

    #[inline]
    pub fn is_taken(&self, register: usize, position: u32) -> bool {
        let bits = match (register / BANK).checked_sub(1) {
            None => self.masks[position as usize],
            Some(high) => self.high.get(high).map_or(0, |bank| bank.at(position as usize)),
        };
        bits >> (register % BANK) & 1 == 1
    }

    /// Those of the bank's `candidates` that are free all through the ranges.
    #[inline]
    pub fn free(&self, bank: usize, ranges: &[Range<u32>], mut candidates: u32) -> u32 {
        if let Some(high) = bank.checked_sub(1) {
            return self.high.get(high).map_or(candidates, |bank| bank.free(ranges, candidates));
        }
        for range in ranges {
            for chunk in self.masks[range.start as usize..range.end as usize].chunks(STRIDE) {
                candidates &= !chunk.iter().fold(0, |taken, bits| taken | bits);
                if candidates == 0 {
                    return 0;
                }
            }
        }
        candidates
    }

    #[inline]
    pub fn take(&mut self, ranges: &[Range<u32>], first: usize, width: usize) {
        let (bank, offset) = (first / BANK, first % BANK);
        if offset + width > BANK {
            return (first..first + width).for_each(|register| self.take(ranges, register, 1));
        }
        let bits = mask(offset, width);
        self.end = self.end.max(first + width);
        if let Some(high) = bank.checked_sub(1) {
            self.high.resize_with(self.high.len().max(bank), || HighBank::new(self.positions));
            return self.high[high].take(ranges, bits);
        }
        self.used |= bits;
        for range in ranges {
            self.masks[range.start as usize..range.end as usize].iter_mut().for_each(|taken| *taken |= bits);
        }
    }

    pub fn release(&mut self, ranges: &[Range<u32>], first: usize, width: usize) {
        for register in first..first + width {
            let bit = 1 << (register % BANK);
            match (register / BANK).checked_sub(1) {
                Some(high) => self.high[high].release(ranges, bit),
                None => ranges.iter().flat_map(Range::clone).for_each(|at| self.masks[at as usize] &= !bit),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const POSITIONS: u32 = 5 * STRIDE as u32 + 7;

    proptest! {
        #[test]
        fn a_high_bank_answers_as_the_first_does(
            steps in prop::collection::vec((0..POSITIONS, 1..POSITIONS, 0..4usize, any::<bool>()), 1..30),
        ) {
            let mut occupancy = Occupancy::default();
            occupancy.reset(POSITIONS as usize);
            occupancy.take(&[], 2 * BANK, 1);
            for (start, length, register, takes) in steps {
                let ranges = [Range { start, end: POSITIONS.min(start + length) }];
                prop_assert_eq!(occupancy.free(0, &ranges, !0), occupancy.free(2, &ranges, !0));
                prop_assert_eq!(occupancy.is_taken(register, start), occupancy.is_taken(2 * BANK + register, start));
                let step = if takes { Occupancy::take } else { Occupancy::release };
                [register, 2 * BANK + register].into_iter().for_each(|first| step(&mut occupancy, &ranges, first, 1));
            }
        }
    }
}
