//! `dex` and `d8`.

mod config;
pub(crate) mod marker;
pub(crate) mod profile;

pub use self::config::{DexConfig, DexOptions, Layout};
