//! The compiler as a library. `docs/api.md` is its guide, and `examples` has programs that use it.
//!
//! | Command | Opens its [`Inputs`] | Writes the output |
//! |---|---|---|
//! | `opt` | [`Job::open`] | [`Job::optimize`] |
//! | `shrink` | [`ShrinkJob::open`], by a [`ShrinkConfig`] | [`ShrinkJob::shrink`] |
//! | `dex` | [`DexJob::open`], by a [`DexConfig`] | [`DexJob::build`], then [`DexSummary::commit`] |
//! | `native` | [`NativeJob::open`] | [`NativeJob::build`] |
//!
//! A [`Pass`] adds a rewrite of your own to any of them. Work runs on rayon's current pool, and its output does not
//! depend on it. Nothing is printed: bad input is a [`Diagnostic`], and warnings are in each job's summary.

mod bisect;
mod class_index;
mod config;
mod dex;
mod dex_input;
mod dump;
mod jdk;
mod job;
mod method;
mod native;
mod native_inputs;
mod native_metadata;
mod passes;
mod report;
mod shrink;
mod statistics;
mod text;
mod world;

pub use bisect::{Culprit, Stage};
pub use config::{Goal, Inputs, Options};
pub use cortado_archive::{Staged, default_jdk};
pub use cortado_dexfile::Api;
/// The SSA form, which a [`Pass`] rewrites.
pub use cortado_ir as ir;
/// Names, types, members and the class hierarchy.
pub use cortado_model as model;
pub use cortado_model::{Diagnostic, Result};
pub use cortado_native::{Cpu, Options as NativeOptions, Schedule, Target};
pub use cortado_rules::{Assertions, Rules};
pub use dex::marker::r8_version;
pub use dex::{DexConfig, DexJob, DexOptions, DexSummary, Layout};
pub use dump::{After, MethodPattern};
pub use job::{Job, Summary};
pub use native::{NativeJob, NativeSummary};
pub use passes::Pass;
pub use report::{ReportRequest, check_page_path};
pub use shrink::{ShrinkConfig, ShrinkJob, ShrinkSummary};
pub use statistics::{Outcome, Statistics};
pub use text::{decode_text, read_text};
