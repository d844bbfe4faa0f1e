//! Giving variables places. A back end describes its code as a [`Function`], which says only where
//! variables are read and written; this crate knows nothing of instructions.
//!
//! [`Liveness`] and the symbolic [`check`] serve every allocation policy. [`Slots`] is the policy for JVM
//! locals.

mod check;
mod function;
mod liveness;
mod slots;

pub use check::check;
pub use function::{Access, Function, Move, Var, VarData};
pub use liveness::Liveness;
pub use slots::Slots;
