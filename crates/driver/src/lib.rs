//! The compiler as a library. Work runs on rayon's current pool, and its output does not depend on it.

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
mod shrink;
mod statistics;
mod text;
mod world;

pub use bisect::{Culprit, Stage};
pub use config::{Goal, Inputs, Options};
pub use cortado_archive::{Staged, default_jdk};
pub use cortado_dexfile::Api;
pub use cortado_model::{Diagnostic, Result};
pub use cortado_native::{Cpu, Options as NativeOptions, Schedule, Target};
pub use cortado_rules::Rules;
pub use dex::marker::r8_version;
pub use dex::{DexConfig, DexJob, DexOptions, DexSummary, Layout};
pub use dump::{After, MethodPattern};
pub use job::{Job, Summary};
pub use native::{NativeJob, NativeSummary};
pub use shrink::{ShrinkConfig, ShrinkJob, ShrinkSummary};
pub use statistics::{Outcome, Statistics};
pub use text::read_text;
