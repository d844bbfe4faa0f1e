//! The DEX front end: a class of a DEX file becomes a class file that a JVM verifies, and runs in the same way.
//!
//! A [`Survey`] first gathers the little that one class must know of the others. After that each is translated on
//! its own, on any thread. `docs/dex-input.md` states the rules that users see.

mod attributes;
mod class;
mod code;
mod flags;
mod survey;
mod synchronized;
mod values;

pub use class::{Translator, info};
pub use survey::Survey;
