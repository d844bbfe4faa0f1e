//! Which registers are taken at each position, as masks of 32 registers.

use std::ops::Range;

pub(super) const BANK: usize = 32;
/// How many positions are read between two looks at whether a bank is full.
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

#[derive(Default)]
pub(super) struct Occupancy {
    positions: usize,
    /// For each bank, a mask by position.
    masks: Vec<u32>,
    /// The registers of the first bank that were ever taken.
    pub used: u32,
    /// One more than the highest register that was ever taken.
    pub end: usize,
}

impl Occupancy {
    pub fn reset(&mut self, positions: usize) {
        (self.positions, self.used, self.end) = (positions, 0, 0);
        self.masks.clear();
        self.masks.resize(positions, 0);
    }

    /// The first bank.
    #[inline]
    pub fn at(&mut self, position: u32) -> &mut u32 {
        &mut self.masks[position as usize]
    }

    #[inline]
    pub fn is_taken(&self, register: usize, position: u32) -> bool {
        let bits = self.masks.get(register / BANK * self.positions + position as usize);
        bits.is_some_and(|bits| bits >> (register % BANK) & 1 == 1)
    }

    /// Those of the bank's `candidates` that are free all through the ranges.
    #[inline]
    pub fn free(&self, bank: usize, ranges: &[Range<u32>], mut candidates: u32) -> u32 {
        let Some(masks) = self.masks.get(bank * self.positions..(bank + 1) * self.positions) else {
            return candidates;
        };
        for range in ranges {
            for chunk in masks[range.start as usize..range.end as usize].chunks(STRIDE) {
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
        if bank == 0 {
            self.used |= bits;
        } else if self.masks.len() <= bank * self.positions {
            self.masks.resize((bank + 1) * self.positions, 0);
        }
        let masks = &mut self.masks[bank * self.positions..];
        for range in ranges {
            masks[range.start as usize..range.end as usize].iter_mut().for_each(|taken| *taken |= bits);
        }
    }

    pub fn release(&mut self, ranges: &[Range<u32>], first: usize, width: usize) {
        for register in first..first + width {
            let masks = &mut self.masks[register / BANK * self.positions..];
            for position in ranges.iter().flat_map(Range::clone) {
                masks[position as usize] &= !(1 << (register % BANK));
            }
        }
    }
}
