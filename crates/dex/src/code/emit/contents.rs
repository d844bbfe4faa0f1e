//! What the low registers are known to hold, homes and leftover copies alike.

use cortado_ir::Value;
use cortado_regalloc::dalvik::LOW;

const NOTHING: u32 = u32::MAX;
/// The second word of a pair.
const UPPER: u32 = u32::MAX - 1;

#[derive(Clone, Copy)]
pub(super) struct Contents([u32; LOW]);

impl Contents {
    pub const UNKNOWN: Self = Self([NOTHING; LOW]);

    /// `value` may be [`Value::NONE`].
    #[inline]
    pub fn write(&mut self, register: u16, width: u16, value: Value) {
        let (first, end) = (usize::from(register), usize::from(register) + usize::from(width));
        if first >= LOW {
            return;
        }
        if self.0[first] == UPPER {
            self.0[first - 1] = NOTHING;
        }
        if self.0.get(end) == Some(&UPPER) {
            self.0[end] = NOTHING;
        }
        self.0[first] = if end <= LOW { value.as_bits() } else { NOTHING };
        if width == 2 && end <= LOW {
            self.0[first + 1] = UPPER;
        }
    }

    #[inline]
    pub fn holds(&self, register: u16, value: Value) -> bool {
        self.0.get(usize::from(register)) == Some(&value.as_bits())
    }

    #[inline]
    pub fn find(&self, value: Value) -> Option<u16> {
        self.0.iter().position(|&held| held == value.as_bits()).map(|register| register as u16)
    }

    /// Keeps what both know.
    #[inline]
    pub fn meet(&mut self, other: &Self) {
        for (held, other) in self.0.iter_mut().zip(other.0) {
            *held = if *held == other { other } else { NOTHING };
        }
    }
}
