//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use cortado_driver::{Cpu, Goal, NativeOptions, Options, ReportRequest, Schedule, Target, check_page_path};

#[derive(Parser)]
#[command(name = "cortado", version, about, after_long_help = crate::help::OVERVIEW)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Optimize method bodies; every class, member, annotation and stack trace stays
    Opt(Opt),
    /// Remove, inline, merge and rename across a whole program
    Shrink(crate::shrink::Shrink),
    /// Compile to Android's DEX, and merge DEX files
    Dex(crate::dex::Dex),
    /// Explain why `shrink` keeps a class or a member
    Why(crate::shrink::Why),
    /// Turn a stack trace of a shrunk program into that of the original
    Retrace(crate::compat::Verbatim),
    /// Compile to DEX with D8's flags
    D8(crate::compat::Verbatim),
    /// Shrink with R8's flags
    R8(crate::compat::Verbatim),
    /// Shrink with ProGuard's options
    Proguard(crate::compat::Verbatim),
    /// Desugar a jar, for Bazel's Android rules
    Desugar(crate::compat::Verbatim),
    /// Compile a jar to an archive of DEX files, for Bazel's Android rules
    Dexbuilder(crate::compat::Verbatim),
    /// Merge such archives, for Bazel's Android rules
    Dexmerger(crate::compat::Verbatim),
    #[command(hide = true)]
    NamedFiles(crate::compat::NamedFiles),
    /// Compile a program and the JDK's classes to a Linux executable
    Native(Native),
    /// Print methods in SSA form, or as machine code
    Ir(crate::ir::Ir),
    /// Find the method, the pass and the rewrite that make a test fail after `opt`
    Bisect {
        #[command(flatten)]
        opt: Opt,
        /// The test, which uses OUT and exits with status 0 when the program is right
        #[arg(last = true, required = true, value_name = "COMMAND")]
        test: Vec<OsString>,
    },
    /// Print the script that completes cortado's arguments in a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages
    Manual {
        /// Where they go, such as ~/.local/share/man/man1
        folder: PathBuf,
    },
}

#[derive(Args)]
pub struct Opt {
    #[command(flatten)]
    pub shared: Shared,
    #[command(flatten)]
    pub passes: Passes,
    /// A jar, or a folder if the name has no extension
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Write every method from SSA, even where the input is smaller
    #[arg(long)]
    pub reemit: bool,
}

#[derive(Args)]
pub struct Shared {
    /// Jars, folders, jmods, class files or a JDK home
    #[arg(required = true, value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// The platform's classes: a JDK home, jar, jmod or folder [default: the JDK of JAVA_HOME or PATH]
    #[arg(long, value_name = "PATH", value_delimiter = ':')]
    pub lib: Vec<OsString>,
    /// Dependencies that are not compiled, separated by `:`
    #[arg(long, value_name = "PATHS", value_delimiter = ':')]
    pub classpath: Vec<OsString>,
    /// How many threads compile [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Print the time of each phase, and counts of rewrites and methods
    #[arg(long)]
    pub timings: bool,
    /// Check the SSA form after every pass, and every allocation of locals or registers
    #[arg(long)]
    pub check: bool,
}

#[derive(Args)]
pub struct Passes {
    /// Keep every local variable and line, for debuggers
    #[arg(long)]
    pub debug: bool,
    /// What the optimizer aims at
    #[arg(long, value_enum, default_value = "size", conflicts_with = "debug")]
    pub goal: GoalName,
    /// Stop optimizing each method after N rewrites
    #[arg(long, value_name = "N")]
    pub rewrite_limit: Option<u32>,
}

#[derive(Args)]
pub struct Native {
    #[command(flatten)]
    pub shared: Shared,
    /// The executable
    #[arg(short, long, value_name = "EXE")]
    pub output: PathBuf,
    /// The processor to compile for
    #[arg(long, value_parser = target_parser(), default_value = Target::HOST.name())]
    pub target: Target,
    #[command(flatten)]
    pub program: WholeProgram,
    /// Add symbols, line tables and unwind information, for debuggers and profilers
    #[arg(long, short = 'g')]
    pub symbols: bool,
    /// Print the calls that reach each matching method
    #[arg(long, value_name = "PATTERN")]
    pub why: Option<String>,
    #[command(flatten)]
    pub report: Report,
}

#[derive(Args)]
pub struct Report {
    /// Write a page on what the output holds, why, and what each rule and reflective site costs
    #[arg(long = "report", id = "report", value_name = "FILE")]
    path: Option<PathBuf>,
    /// Build at most N more times to measure those costs [default: 8 to 200, by the program's size]
    #[arg(long, value_name = "N", requires = "report")]
    report_trials: Option<usize>,
}

impl Report {
    /// `others` are the files that the command reads or writes, besides those of `shared`.
    pub fn request<'p>(
        &self,
        shared: &'p Shared,
        others: impl Iterator<Item = &'p PathBuf>,
    ) -> cortado_driver::Result<Option<ReportRequest>> {
        let Some(path) = self.path.clone() else { return Ok(None) };
        shared.check_page_path(&path, others)?;
        Ok(Some(ReportRequest { path, trials: self.report_trials }))
    }
}

impl Shared {
    pub fn check_page_path<'p>(
        &'p self,
        path: &Path,
        others: impl Iterator<Item = &'p PathBuf>,
    ) -> cortado_driver::Result<()> {
        let libraries = self.lib.iter().chain(&self.classpath).map(Path::new);
        check_page_path(path, self.inputs.iter().chain(others).map(PathBuf::as_path).chain(libraries))
    }
}

#[derive(Args)]
pub struct WholeProgram {
    /// The class whose `main` runs [default: the manifest's]
    #[arg(long, value_name = "CLASS")]
    pub main: Option<String>,
    /// Keep rules, for what reflection needs and the analysis cannot find
    #[arg(long, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
    /// Open one of the JDK's packages to the program's reflection, as a manifest's `Add-Opens` does
    #[arg(long, value_name = "MODULE/PACKAGE")]
    pub add_opens: Vec<String>,
    /// Make the executable write a profile of its run, to `cortado.profile` or the file in CORTADO_PROFILE
    #[arg(long, conflicts_with = "pgo")]
    pub pgo_instrument: bool,
    /// Optimize by a profile that an instrumented executable wrote. Several are added up
    #[arg(long, value_name = "FILE")]
    pub pgo: Vec<PathBuf>,
    /// Allocate as few registers as possible, to test spilling
    #[arg(long)]
    pub few_registers: bool,
    /// Leave ARM instructions in the order of the source
    #[arg(long)]
    pub no_schedule: bool,
    /// Put ARM instructions in a random legal order, to test the scheduler
    #[arg(long, value_name = "SEED", conflicts_with = "no_schedule")]
    pub random_schedule: Option<u64>,
    /// On armv7, divide with `sdiv`, which the Cortex-A8 and A9 lack
    #[arg(long)]
    pub hardware_division: bool,
    /// On x86-64, the instructions to use. `baseline` runs on any processor
    #[arg(long, value_parser = cpu_parser(), default_value = "x86-64-v3")]
    pub cpu: Cpu,
    /// Test for null with a branch, so that a debugger sees no SIGSEGV for a NullPointerException
    #[arg(long)]
    pub explicit_null_checks: bool,
    /// Make no vector code
    #[arg(long)]
    pub no_vectorize: bool,
}

impl WholeProgram {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.rules.iter().chain(&self.pgo)
    }

    pub fn options(&self, shared: &Shared, target: Target) -> NativeOptions {
        let Self { few_registers, hardware_division, cpu, explicit_null_checks, .. } = *self;
        let ordinary = if self.no_schedule { Schedule::Off } else { Schedule::CriticalPath };
        let schedule = self.random_schedule.map_or(ordinary, Schedule::Random);
        NativeOptions {
            vectorizes: !self.no_vectorize,
            check: shared.check,
            few_registers,
            schedule,
            hardware_division,
            cpu,
            explicit_null_checks,
            ..NativeOptions::new(target)
        }
    }
}

fn cpu_parser() -> impl TypedValueParser<Value = Cpu> {
    PossibleValuesParser::new([
        PossibleValue::new("x86-64-v3"),
        PossibleValue::new("baseline").alias("x86-64"),
    ])
    .map(|name| if name == "x86-64-v3" { Cpu::Modern } else { Cpu::Baseline })
}

pub fn target_parser() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::ALL.map(Target::name)).try_map(|name| name.parse::<Target>())
}

#[derive(Clone, Copy, ValueEnum)]
pub enum GoalName {
    /// Only rewrites that save bytes
    Size,
    /// Every rewrite
    Speed,
}

impl Passes {
    pub fn options(&self, shared: &Shared) -> Options {
        let goal = match self.goal {
            GoalName::Size => Goal::Size,
            GoalName::Speed => Goal::Speed,
        };
        let (&Self { debug, rewrite_limit, .. }, &Shared { check, timings, .. }) = (self, shared);
        Options { goal, debug, reemit: false, check, timings, rewrite_limit }
    }
}

impl Opt {
    pub fn options(&self) -> Options {
        Options { reemit: self.reemit, ..self.passes.options(&self.shared) }
    }
}
