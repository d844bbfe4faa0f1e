//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use cortado_driver::{Goal, Options};

#[derive(Parser)]
#[command(name = "cortado", version, about)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Optimize method bodies; every class, member, annotation and stack trace stays
    Opt(Opt),
    /// Print methods in SSA form
    Ir {
        #[command(flatten)]
        shared: Shared,
        /// `name`, `Class.name` or `package.Class.name`, perhaps with a descriptor; `*` matches any text
        #[arg(long, value_name = "PATTERN")]
        method: String,
        /// A pass, `build-ssa` for before them all, or `all` [default: the last pass]
        #[arg(long, value_name = "PASS")]
        after: Option<String>,
    },
    /// Find the method, the pass and the rewrite that make a test fail after `opt`
    Bisect {
        #[command(flatten)]
        opt: Opt,
        /// The test, which uses OUT and exits with status 0 when the program is right
        #[arg(last = true, required = true, value_name = "COMMAND")]
        test: Vec<OsString>,
    },
}

#[derive(Args)]
pub struct Opt {
    #[command(flatten)]
    pub shared: Shared,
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
    /// Keep every local variable and line, for debuggers
    #[arg(long)]
    pub debug: bool,
    /// What the optimizer aims at
    #[arg(long, value_enum, default_value = "size", conflicts_with = "debug")]
    pub goal: GoalName,
    /// How many threads compile [default: one for each core]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZeroUsize>,
    /// Print the time of each phase, and counts of rewrites and methods
    #[arg(long)]
    pub timings: bool,
    /// Check the SSA form after every pass, and every allocation of locals
    #[arg(long)]
    pub check: bool,
    /// Stop optimizing each method after N rewrites
    #[arg(long, value_name = "N")]
    pub rewrite_limit: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum GoalName {
    /// Only rewrites that save bytes
    Size,
    /// Every rewrite
    Speed,
}

impl Shared {
    pub fn options(&self) -> Options {
        let goal = match self.goal {
            GoalName::Size => Goal::Size,
            GoalName::Speed => Goal::Speed,
        };
        let Self { debug, check, timings, rewrite_limit, .. } = *self;
        Options { goal, debug, reemit: false, check, timings, rewrite_limit }
    }
}

impl Opt {
    pub fn options(&self) -> Options {
        Options { reemit: self.reemit, ..self.shared.options() }
    }
}
