//! The optimizer: passes over one [`Body`](cortado_ir::Body) at a time, and the pipelines that order them.
//!
//! A body comes in, and leaves every pass, swept and with only reachable blocks. `docs/optimizer.md` lists
//! what the passes assume.

mod builders;
mod context;
mod cost;
mod cse;
mod dead_code;
mod devices;
mod escapes;
mod flow;
mod fold;
mod inline;
mod linkage;
mod loops;
mod null_checks;
mod pipeline;
mod platform;
mod program;
mod prune;
mod range;
mod regions;
mod results;
mod rewrites;
mod scalars;
mod sccp;
mod variables;

pub use builders::{MayFold, fold_builders};
pub use cost::estimate_bytes;
pub use fold::{narrowing, zero};
pub use inline::{CallContext, Inliner};
pub use pipeline::{Optimizer, Pipeline, Request};
pub use platform::is_boxing;
pub use program::{Program, Returned};
pub use rewrites::rewrite_names;
