//! The SSA form that every front end builds and every back end reads.
//!
//! A [`Body`] is blocks of instructions. Blocks take parameters where other compilers have phis. Inside a
//! try region an instruction that can throw ends its block, with [`Op::Try`] as the terminator.

mod body;
mod bootstrap;
mod cfg;
mod check;
mod dominators;
mod edit;
mod effects;
mod frequencies;
pub mod listing;
mod loops;
pub mod low;
mod math;
mod op;
mod parameters;
mod text;
mod types;

pub use body::{Block, BlockData, Body, Catch, Edge, Local, LocalData, Position, PositionData};
pub use body::{SwitchKeys, Value, ValueData, ValueList};
pub use bootstrap::{Bootstrap, Loadable};
pub use cfg::{Cfg, Incoming};
pub use check::{Expect, Violations, check, check_with, fingerprint, monitors_are_covered};
pub use dominators::Dominators;
pub use effects::{AliasClass, Effects, Memory};
pub use frequencies::{Frequencies, Heat};
pub use loops::{Loop, LoopData, Loops};
pub use math::Math;
pub use op::{Binary, CallEffect, Checks, Condition, Constant, Conversion, Element, Invoke, NanBias, Op};
pub use parameters::RedundantParameters;
pub use text::{Module, literal_of, parse};
pub use types::StaticType;

/// Empties a side table and refills it, keeping its memory.
#[inline]
pub fn refill<T: Clone>(table: &mut Vec<T>, len: usize, value: T) {
    table.clear();
    table.resize(len, value);
}
