//! Mapping files in the format of R8 and ProGuard, and the retracing of stack traces with them.

mod information;
mod partition;
mod read;
mod retrace;
mod write;

pub use partition::partitions;
pub use read::{ClassMapping, Mapping, MemberMapping};
pub use retrace::{RetraceOptions, retrace};
pub use write::{ClassWriter, Frame, MappingFile, verify_hash};

/// The version of the format that is written, and the latest that is understood.
const VERSION: &str = "2.2";

/// The names that the format gives to classes that survive only in frames, each with a number after it.
pub const REMOVED_CLASS_PREFIX: &str = "R8$$REMOVED$$CLASS$$";

/// What the JVM prints in place of the file of a class that names none.
pub const UNKNOWN_SOURCE: &str = "Unknown Source";

/// Consecutive lines, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lines {
    pub first: u32,
    pub last: u32,
}

impl Lines {
    /// Stands for any line of a method, and for none.
    pub const ALL: Self = Self { first: 0, last: 65535 };

    pub fn single(line: u32) -> Self {
        Self { first: line, last: line }
    }

    pub fn contains(self, line: u32) -> bool {
        (self.first..=self.last).contains(&line)
    }
}
