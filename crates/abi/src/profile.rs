//! A profile, as it lies in an instrumented executable and in the file that this maps over it: little-endian
//! 64-bit words. After [`MAGIC`] and [`VERSION`] come records, and then zeros. A record is a word with its
//! [`RecordKind`] in the lower half and the number of further words in the upper, then its keys, then its counts.

pub const MAGIC: u64 = u64::from_le_bytes(*b"CORTPROF");
pub const VERSION: u64 = 1;
/// The profile starts and ends at a multiple of the largest size of a page.
pub const ALIGNMENT: u32 = 64 * 1024;

/// How many frames, from the call outwards, tell one record of receivers from another.
pub const CONTEXT_DEPTH: usize = 4;
/// How many classes such a record counts.
pub const CLASS_LIMIT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    /// A method's key, and how often it was called.
    Entry = 1,
    /// A branch's key, and how often each edge was taken.
    Branch = 2,
    /// A virtual call's key in ever longer contexts, padded with zeros, and [`Receivers`].
    Receivers = 3,
    /// A class's key and its address.
    Class = 4,
}

#[repr(C)]
#[derive(Default)]
pub struct Receivers {
    pub total: u64,
    /// The address of a class, and at least how often it came.
    pub classes: [[u64; 2]; CLASS_LIMIT],
}

impl Receivers {
    /// When the table is full, a newcomer wears down the rarest class until it takes its place.
    pub fn count(&mut self, class: u64) {
        self.total += 1;
        if let Some([_, count]) = self.classes.iter_mut().find(|[known, _]| *known == class) {
            *count += 1;
        } else if let Some(rarest) = self.classes.iter_mut().min_by_key(|[_, count]| *count) {
            *rarest = if rarest[1] > 1 { [rarest[0], rarest[1] - 1] } else { [class, 1] };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_that_comes_late_and_often_is_counted() {
        let mut receivers = Receivers::default();
        let early = (1..=4).flat_map(|class| [class; 3]);
        early.chain([9; 100]).for_each(|class| receivers.count(class));
        assert_eq!((receivers.total, receivers.classes), (112, [[9, 98], [2, 3], [3, 3], [4, 3]]));
    }
}
