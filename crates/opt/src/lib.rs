//! The optimizer: passes over one [`Body`](cortado_ir::Body) at a time, and the pipelines that order them.
//!
//! A body comes in, and leaves every pass, swept and with only reachable blocks. `docs/optimizer.md` lists
//! what the passes assume.

mod context;
mod cost;
mod cse;
mod dead_code;
mod flow;
mod fold;
mod linkage;
mod pipeline;
mod platform;
mod program;
mod range;
mod rewrites;
mod sccp;

pub use pipeline::{Optimizer, Pipeline, Request};
pub use program::Program;
pub use rewrites::rewrite_names;
