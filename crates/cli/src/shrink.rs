//! `cortado shrink` and `cortado why`.

use std::path::PathBuf;
use std::time::Instant;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory};
use cortado_driver::{
    Api, DexOptions, Options, Result, Rules, ShrinkConfig, ShrinkJob, ShrinkSummary, default_jdk,
};
use cortado_rules::Assertions;

use crate::arguments::{Arguments, Report, Shared};
use crate::{size_summary, start, with_spinner};

#[derive(Args)]
pub struct Shrink {
    #[command(flatten)]
    shared: Shared,
    /// A jar, or a folder if the name has no extension
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    roots: Roots,
    /// Rename classes and members, and write the mapping that `cortado retrace` reads
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    /// Write DEX for Android; OUT may then be a .dex file too
    #[arg(long)]
    dex: bool,
    /// The lowest level of Android to run on [default: 21]
    #[arg(long, value_name = "N", requires = "dex", value_parser = crate::dex::parse_api)]
    min_api: Option<Api>,
    #[command(flatten)]
    report: Report,
}

// NAME is the last of the inputs, since a second positional argument could not follow a flag.
#[derive(Args)]
#[command(
    override_usage = "cortado why [OPTIONS] <INPUT>... <NAME>",
    after_help = "NAME is `a.B`, `a.B.member` or `a.B.method(int,long)`; the package may be left out"
)]
pub struct Why {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    roots: Roots,
}

#[derive(Args)]
struct Roots {
    /// The class whose `main` runs [default: the manifest's]
    #[arg(long, value_name = "CLASS")]
    main: Option<String>,
    /// Rules in the language of ProGuard and R8
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
    /// Leave unbounded reflection and the choice of attributes to the rules, and rename, as R8 does
    #[arg(long)]
    trust_rules: bool,
}

impl Roots {
    fn config(&self, shared: &Shared, output: Option<PathBuf>) -> Result<ShrinkConfig> {
        let mut rules = empty_rules();
        self.rules.iter().try_for_each(|path| rules.add_file(path))?;
        Ok(ShrinkConfig {
            main: self.main.clone(),
            trusts_rules: self.trust_rules,
            options: Options { check: shared.check, ..Options::default() },
            ..ShrinkConfig::new(start(shared)?, output, rules)
        })
    }
}

pub fn empty_rules() -> Rules {
    let mut rules = Rules::default();
    rules.properties.extend(default_jdk().map(|home| ("java.home".to_owned(), home.into())));
    rules
}

pub fn run(config: ShrinkConfig) -> Result<ShrinkSummary> {
    with_spinner("shrinking", || ShrinkJob::open(config)?.shrink())
}

pub fn shrink(arguments: &Shrink) -> Result<String> {
    let started = Instant::now();
    let mut config = arguments.roots.config(&arguments.shared, Some(arguments.output.clone()))?;
    if arguments.dex && config.trusts_rules {
        // As under `r8`, since Android never enables them.
        config.rules.options.assertions.push(Assertions::OFF);
    }
    let files = arguments.roots.rules.iter().chain(&config.rules.included).chain([&arguments.output]);
    config.report = arguments.report.request(&arguments.shared, files)?;
    let api = arguments.min_api.unwrap_or_default();
    let dex = arguments.dex.then(|| DexOptions { api, ..DexOptions::default() });
    let summary = run(ShrinkConfig { mapping: arguments.mapping.clone(), dex, ..config })?;
    summary.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    if arguments.shared.timings {
        eprint!("{summary}");
    }
    let [before, after] = summary.classes;
    Ok(format!("{}{after} of {}", summary.printed, size_summary(before, summary.class_bytes, started)))
}

pub fn why(mut arguments: Why) -> Result<String> {
    let Some(name) = arguments.shared.inputs.pop().filter(|_| !arguments.shared.inputs.is_empty()) else {
        let message = "give the inputs, and then the NAME of a class or member";
        Arguments::command().error(ErrorKind::MissingRequiredArgument, message).exit()
    };
    let config = arguments.roots.config(&arguments.shared, None)?;
    with_spinner("analysing", || ShrinkJob::open(config)?.explain(&name.to_string_lossy()))
}
