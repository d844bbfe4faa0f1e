//! The vocabulary that every other crate shares.

mod diagnostic;

pub use diagnostic::{Diagnostic, Result};
