//! Reports as single HTML files, which `docs/reports.md` describes. This crate gathers their data, and the scripts in
//! `web` draw it.

mod page;
mod size;
mod stages;

pub use size::{Inventory, Product, SizeReport};
pub use stages::{MethodStages, stages_page};
