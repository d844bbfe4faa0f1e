//! The whole program: every class that it may load, linked as the JVM would link it, and the part of that
//! which can run. Native executables are built from the result.

mod annotations;
mod class;
mod closed;
mod editor;
mod initializers;
mod inline;
mod link;
mod narrowing;
mod platform;
mod prepare;
mod reach;
mod reflection;
mod resolve;
mod universe;

pub use class::{Class, Method};
pub use closed::{ClosedWorld, Targets, Unsupported};
pub use editor::{Editor, cold_blocks, map_instructions};
pub use initializers::{StaticArray, StaticValue};
pub use platform::{Directive, Failure, Platform};
pub use prepare::Scratch;
pub use reach::{Analysis, Roots};
pub use universe::{ClassSource, Found, Universe};
