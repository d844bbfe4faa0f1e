//! The classes that lowering adds. Their names have a hyphen, which no source language's names have, and
//! follow from their origin alone.

use cortado_classfile::Definition;
use cortado_model::Type;

/// The name of every [`Sharing::Shared`] class begins with it.
pub const SHARED_PACKAGE: &str = "-cortado/";
/// What stands for `java.lang.Record`. Descriptors mention it, so it has the name that D8 gives it.
pub(crate) const RECORD_BASE: &str = "com/android/tools/r8/RecordTag";

#[derive(Clone, Debug)]
pub struct Synthetic {
    pub class: Definition,
    /// The class of the input that needed it.
    pub host: Type,
    pub sharing: Sharing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// Only its host gives it.
    Private,
    /// Any number of hosts give equal copies, and one is kept.
    Shared,
    /// As `Shared`, but its identity matters, so it is one of D8's global synthetics.
    Global,
}

impl Sharing {
    /// Tells by its name whether a class that is met twice is a copy. An ordinary class is `Private`.
    pub fn of(ty: Type) -> Self {
        match ty.name() {
            name if name.starts_with(SHARED_PACKAGE.as_bytes()) => Self::Shared,
            name if name == RECORD_BASE.as_bytes() => Self::Global,
            _ => Self::Private,
        }
    }
}
