//! `cortado dex`.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use cortado_driver::{Api, DexConfig, DexJob, DexOptions, DexSummary, Options, Result};

use crate::arguments::Shared;
use crate::{size_summary, start, with_progress};

#[derive(Args)]
pub struct Dex {
    #[command(flatten)]
    shared: Shared,
    /// A .dex file, an archive, which gets the resources too, or a folder if the name has no extension
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The lowest level of Android to run on
    #[arg(long, value_name = "N", value_parser = parse_api, default_value = "21")]
    min_api: Api,
    /// Keep every local variable and line, for debuggers
    #[arg(long)]
    debug: bool,
    /// Stop optimizing each method after N rewrites
    #[arg(long, value_name = "N")]
    rewrite_limit: Option<u32>,
}

/// A minor version, as in `36.1`, adds nothing that we rely on.
pub fn parse_level(text: &str) -> Option<Api> {
    let (major, minor) = text.trim().split_once('.').unwrap_or((text.trim(), "0"));
    minor.parse::<u32>().ok().and(major.parse().ok()).filter(|&level| level > 0).map(Api)
}

pub fn parse_api(text: &str) -> Result<Api, String> {
    let expected = || format!("expected a level of Android from {} on", Api::LOWEST.0);
    parse_level(text).filter(|&api| api >= Api::LOWEST).ok_or_else(expected)
}

pub fn run(config: DexConfig) -> Result<DexSummary> {
    let mut job = DexJob::open(config)?;
    let summary = with_progress(job.class_count(), |step| job.build(step));
    // The process is about to end, which frees it sooner.
    std::mem::forget(job);
    summary
}

pub fn dex(arguments: &Dex) -> Result<String> {
    let (started, shared) = (Instant::now(), &arguments.shared);
    let (check, timings, rewrite_limit) = (shared.check, shared.timings, arguments.rewrite_limit);
    let mut summary = run(DexConfig {
        dex: DexOptions { api: arguments.min_api, is_debug: arguments.debug, ..DexOptions::default() },
        options: Options { check, timings, rewrite_limit, ..Options::default() },
        ..DexConfig::new(start(shared)?, arguments.output.clone())
    })?;
    summary.commit()?;
    summary.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    if timings {
        eprint!("{}", summary.statistics);
    }
    Ok(size_summary(summary.statistics.classes, summary.statistics.class_bytes, started))
}
