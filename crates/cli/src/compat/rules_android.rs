//! `desugar`, `dexbuilder` and `dexmerger`: the wrappers of D8 that Bazel's Android rules call. They read only the
//! files that they are given, so no JDK stands in for a missing library.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{ArgAction, Args, Parser, ValueEnum};
use cortado_driver::{Api, DexConfig, DexOptions, Inputs, Layout, Result};
use cortado_model::bail;
use cortado_rules::{Assertions, Dialect};

use super::r8_diagnostics::Reporter;
use super::{Verbatim, flags};

/// Rewrite class files for a level of Android, as rules_android's desugar does
#[derive(Parser)]
#[command(name = "desugar", version, rename_all = "snake_case", args_override_self = true)]
pub(super) struct Desugar {
    /// A jar, which goes to the output at the same position
    #[arg(short, long, value_name = "JAR", required = true)]
    input: Vec<PathBuf>,
    #[arg(short, long, value_name = "JAR")]
    output: Vec<PathBuf>,
    /// Classes that are visible but not written
    #[arg(long, value_name = "JAR")]
    classpath_entry: Vec<PathBuf>,
    /// The platform
    #[arg(long, value_name = "JAR")]
    bootclasspath_entry: Vec<PathBuf>,
    #[command(flatten)]
    level: Level,
    #[arg(long, hide = true, num_args = 0..=1, default_missing_value = "true")]
    desugar_supported_core_libs: Option<bool>,
    /// It counts only with the flag above.
    #[arg(long, hide = true)]
    desugared_lib_config: Vec<PathBuf>,
    /// The output is right with or without these.
    #[arg(short = 'v', long = "verbose", hide = true, num_args = 0..=1, aliases = [
        "noverbose",
        "emit_dependency_metadata_as_needed",
        "noemit_dependency_metadata_as_needed",
        "best_effort_tolerate_missing_deps",
        "nodesugar_supported_core_libs",
    ])]
    ignored: Option<bool>,
}

/// Compile each class of a desugared jar to a DEX file, as rules_android's dexbuilder does
#[derive(Parser)]
#[command(name = "dexbuilder", version, rename_all = "snake_case", args_override_self = true)]
pub(super) struct Builder {
    #[arg(long, value_name = "JAR")]
    input_jar: PathBuf,
    /// It gets a/B.class.dex for each class, and the resources
    #[arg(long, value_name = "ZIP")]
    output_zip: PathBuf,
    #[command(flatten)]
    level: Level,
    /// Optimize, and drop local variables
    #[arg(long)]
    nolocals: bool,
    /// `throwing` and `important` mean --nolocals
    #[arg(long, value_name = "WHICH")]
    positions: Option<String>,
    #[arg(long = "num-threads", value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The original ignores these too.
    #[arg(long = "nooptimize", hide = true, action = ArgAction::Count, aliases = [
        "no-optimize",
        "verify-dex-file",
        "no-verify-dex-file",
        "show_flags",
    ])]
    ignored: u8,
}

/// Merge archives of DEX files, as rules_android's dexmerger does
#[derive(Parser)]
#[command(name = "dexmerger", version, rename_all = "snake_case", args_override_self = true)]
pub(super) struct Merger {
    /// Of two definitions of a class, that of the earlier input is kept
    #[arg(short, long, value_name = "ZIP", required = true)]
    input: Vec<PathBuf>,
    #[arg(short, long, value_name = "ZIP", default_value = "classes.dex.jar")]
    output: PathBuf,
    #[arg(long, value_enum, ignore_case = true, default_value = "off")]
    multidex: Multidex,
    #[command(flatten)]
    level: Level,
    /// The classes that an application has only once, as D8's --globals-output writes them
    #[arg(long, value_name = "FILE")]
    global_synthetics_path: Option<PathBuf>,
    /// The original ignores it from level 21 on, the lowest here.
    #[arg(long = "main-dex-list", hide = true)]
    main_dex_list: Option<PathBuf>,
    #[arg(long, hide = true, value_parser = ["classes"])]
    dex_prefix: Option<String>,
    #[arg(long = "verbose", alias = "noverbose", hide = true, num_args = 0..=1)]
    ignored: Option<bool>,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "snake_case")]
enum Multidex {
    /// Only classes.dex
    Off,
    /// Only classesN.dex, where the input is named N.*
    GivenShard,
    /// As many files as it takes
    #[value(alias = "best_effort")]
    Minimal,
}

#[derive(Args)]
struct Level {
    /// The lowest level of Android to run on [default: 21]
    #[arg(long = "min_sdk_version", value_name = "N")]
    text: Option<String>,
}

impl Level {
    /// What the three tools share.
    fn config(&self, reporter: &mut Reporter) -> Result<DexConfig> {
        let mut warnings = Vec::new();
        let parse = |text| flags::parse_min_api("--min_sdk_version", text, &mut warnings);
        let api: Option<Api> = self.text.as_deref().map(parse).transpose()?;
        warnings.iter().for_each(|warning| reporter.warn(warning));
        let (is_debug, skips_desugaring) = (true, true);
        Ok(DexConfig {
            dex: DexOptions {
                api: api.unwrap_or_default(),
                is_debug,
                skips_desugaring,
                ..DexOptions::default()
            },
            infers_api: api.is_none(),
            is_drop_in: true,
            assertions: vec![Assertions::OFF],
            ..DexConfig::default()
        })
    }
}

pub fn desugar(arguments: &Verbatim) -> ExitCode {
    run(arguments, |desugar: Desugar, reporter| {
        if desugar.desugar_supported_core_libs == Some(true) {
            bail!("the core library is not desugared; build with --nodesugar_java8_libs");
        } else if desugar.input.len() != desugar.output.len() {
            bail!("each --input needs one --output");
        }
        crate::start_threads(None)?;
        let shared = desugar.level.config(reporter)?;
        desugar.input.into_iter().zip(desugar.output).try_for_each(|(input, output)| {
            let (libraries, class_path) =
                (desugar.bootclasspath_entry.clone(), desugar.classpath_entry.clone());
            let config = DexConfig {
                inputs: Inputs { program: vec![input], libraries, class_path, passes: Vec::new() },
                output,
                dex: DexOptions { skips_desugaring: false, has_long_names: true, ..shared.dex.clone() },
                layout: Layout::ClassFiles,
                is_intermediate: true,
                is_bazel_archive: true,
                assertions: Vec::new(),
                ..shared.clone()
            };
            build(config, reporter)
        })
    })
}

pub fn dexbuilder(arguments: &Verbatim) -> ExitCode {
    run(arguments, |builder: Builder, reporter| {
        crate::start_threads(builder.threads)?;
        let shared = builder.level.config(reporter)?;
        let drops_lines = |which: String| which.starts_with("throwing") || which.starts_with("important");
        let is_debug = !builder.nolocals && !builder.positions.is_some_and(drops_lines);
        let config = DexConfig {
            inputs: Inputs { program: vec![builder.input_jar], ..Inputs::default() },
            output: builder.output_zip,
            dex: DexOptions { is_debug, ..shared.dex.clone() },
            layout: Layout::PerClassFile,
            is_intermediate: true,
            is_bazel_archive: true,
            ..shared
        };
        build(config, reporter)
    })
}

pub fn dexmerger(arguments: &Verbatim) -> ExitCode {
    run(arguments, |merger: Merger, reporter| {
        crate::start_threads(None)?;
        let only_file = match merger.multidex {
            Multidex::Off => Some(NonZeroUsize::MIN),
            Multidex::GivenShard => Some(shard_number(&merger.input)?),
            Multidex::Minimal => None,
        };
        let config = DexConfig {
            inputs: Inputs { program: merger.input, ..Inputs::default() },
            output: merger.output,
            globals: Vec::from_iter(merger.global_synthetics_path),
            allows_duplicates: true,
            only_file,
            ..merger.level.config(reporter)?
        };
        build(config, reporter)
    })
}

fn shard_number(inputs: &[PathBuf]) -> Result<NonZeroUsize> {
    let number = |path: &PathBuf| path.file_name()?.to_str()?.split_once('.')?.0.parse().ok();
    match inputs.first().filter(|_| inputs.len() == 1).and_then(number) {
        Some(number) => Ok(number),
        None => bail!("--multidex=given_shard needs one --input, with a name such as 2.shard.zip"),
    }
}

fn run<T: Parser>(arguments: &Verbatim, execute: impl FnOnce(T, &mut Reporter) -> Result<()>) -> ExitCode {
    let mut reporter = Reporter::default();
    let result = arguments.split(Dialect::R8).and_then(|(arguments, _)| {
        let (name, arguments) = (T::command().get_name().to_owned(), flags::expand(&arguments)?);
        let arguments = arguments.into_iter().filter(|it| !it.is_empty()).map(unquote);
        match T::try_parse_from([name].into_iter().chain(arguments)) {
            Ok(parsed) => execute(parsed, &mut reporter),
            Err(error) if error.use_stderr() => {
                error.print().ok();
                bail!("Invalid invocation.")
            }
            Err(help) => crate::print(&help.to_string()),
        }
    });
    reporter.finish(result)
}

/// Bazel's default format for a file of arguments quotes them for a shell.
fn unquote(argument: String) -> String {
    let quoted = argument.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
    quoted.map(|text| text.replace(r"'\''", "'")).unwrap_or(argument)
}

fn build(config: DexConfig, reporter: &mut Reporter) -> Result<()> {
    let mut summary = crate::dex::run(config)?;
    summary.warnings.iter().for_each(|warning| reporter.warn(warning));
    summary.commit()
}
