//! Giving variables places. A back end describes its code as a [`Function`], which says only where
//! variables are read and written; this crate knows nothing of instructions.
//!
//! [`Slots`] is the policy for JVM locals, where a variable keeps one place; [`Liveness`] and the symbolic
//! [`check`] go with it, and with [`dalvik`], the policy for DEX registers. [`linear_scan`] is the policy for
//! native code, where variables move, and has its own description of code.

mod check;
pub mod dalvik;
mod function;
pub mod linear_scan;
mod liveness;
mod slots;
mod webs;

pub use check::check;
pub use function::{Access, Function, Move, Var, VarData};
pub use liveness::Liveness;
pub use slots::{FrameHints, FramedBlock, Slots};
