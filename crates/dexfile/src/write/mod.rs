//! Writing.

use cortado_model::{Result, Symbol, Type};

use crate::{Api, Class};

#[derive(Clone, Debug, Default)]
pub struct WriteOptions {
    pub api: Api,
    /// Strings that every file holds, such as `~~D8{"min-api":21}`.
    pub markers: Vec<Symbol>,
    /// The classes that go into the first file, as far as they fit.
    pub startup: Vec<Type>,
    /// Whether a mapping file counts on ART giving the address for the line in a method without debug information.
    /// If `const-string/jumbo` moves the instructions of such a method, it gets its former addresses as lines.
    pub addresses_are_lines: bool,
}

/// Writes as many files as the classes need, and none for no classes.
pub fn write(_classes: Vec<Class>, _options: &WriteOptions) -> Result<Vec<Vec<u8>>> {
    todo!()
}

/// Writes one file, or fails if the classes need more.
pub fn write_single(_classes: &[Class], _options: &WriteOptions) -> Result<Vec<u8>> {
    todo!()
}
