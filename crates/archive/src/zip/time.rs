//! Modification times, and their DOS, Unix and NTFS encodings.
//!
//! A DOS time names no zone. We take it as UTC, so that output does not depend on the machine.

use std::time::{Duration, SystemTime};

const TICKS_PER_SECOND: i64 = 10_000_000;
const NTFS_EPOCH: i64 = -11_644_473_600 * TICKS_PER_SECOND;
const SECONDS_PER_DAY: i64 = 86_400;

/// Units of 100 ns since 1970, the finest that an archive can hold.
#[derive(Clone, Copy)]
pub(crate) struct Time(i64);

impl Time {
    pub fn from_unix(seconds: i64, nanoseconds: i64) -> Self {
        Self(seconds.saturating_mul(TICKS_PER_SECOND).saturating_add(nanoseconds / 100))
    }

    pub fn from_ntfs(ticks: i64) -> Self {
        Self(ticks.saturating_add(NTFS_EPOCH))
    }

    /// Fields that are out of range carry over, as in `java.util.zip`.
    pub fn from_dos(dos: u32) -> Self {
        let field = |shift: u32, bits: u32| i64::from(dos >> shift & ((1 << bits) - 1));
        let days = first_day((1980 + field(25, 7)) * 12 + field(21, 4) - 1) + field(16, 5) - 1;
        Self::from_unix(days * SECONDS_PER_DAY + field(11, 5) * 3600 + field(5, 6) * 60 + field(0, 5) * 2, 0)
    }

    pub fn seconds(self) -> i64 {
        self.0.div_euclid(TICKS_PER_SECOND)
    }

    pub fn has_fraction(self) -> bool {
        self.0 % TICKS_PER_SECOND != 0
    }

    pub fn to_ntfs(self) -> i64 {
        self.0.saturating_sub(NTFS_EPOCH)
    }

    /// Clamps to the years 1980 to 2107.
    pub fn to_dos(self) -> u32 {
        let [start, end] = [1980, 2108].map(|year| first_day(year * 12) * SECONDS_PER_DAY);
        let seconds = self.seconds().clamp(start, end - 1);
        let (day, second) = (seconds / SECONDS_PER_DAY, seconds % SECONDS_PER_DAY);
        let mut month = 1970 * 12 + day / 31;
        while first_day(month + 1) <= day {
            month += 1;
        }
        let date = (month / 12 - 1980) << 9 | (month % 12 + 1) << 5 | (day - first_day(month) + 1);
        (date << 16 | (second / 3600) << 11 | (second / 60 % 60) << 5 | (second % 60 / 2)) as u32
    }

    pub fn to_system(self) -> SystemTime {
        let distance = Duration::from_nanos_u128(u128::from(self.0.unsigned_abs()) * 100);
        if self.0 < 0 { SystemTime::UNIX_EPOCH - distance } else { SystemTime::UNIX_EPOCH + distance }
    }
}

/// The days from 1970 to the start of a month, which is counted from January of year 0.
fn first_day(month: i64) -> i64 {
    // In years that start in March, the leap day comes last.
    let (year, month) = ((month - 2) / 12, (month - 2) % 12);
    year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 - 719_468
}
