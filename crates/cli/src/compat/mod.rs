//! The command lines of D8, R8, ProGuard and Bazel's Android tools, translated to a run of `dex` or `shrink`. Like
//! those tools, they exit with 1 for any failure. `docs/compatibility.md` lists the differences.

mod d8;
mod flags;
mod folders;
mod launcher;
mod named_files;
mod proguard;
mod r8;
mod r8_diagnostics;
mod rules_android;

use std::ffi::OsString;
use std::path::Path;

use clap::{Args, Command, CommandFactory};
use cortado_driver::{Diagnostic, Result, ShrinkConfig, default_jdk};
use cortado_rules::{Dialect, PathEntry, Rules};

pub use self::d8::run as d8;
use self::flags::Tool;
pub use self::launcher::end_with_parent;
pub use self::named_files::NamedFiles;
pub use self::proguard::run as proguard;
pub use self::r8::run as r8;
pub use self::rules_android::{desugar, dexbuilder, dexmerger};

/// The binary acts as one of these when it has that name.
const TOOLS: [&str; 7] = ["d8", "r8", "proguard", "retrace", "desugar", "dexbuilder", "dexmerger"];

#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Verbatim {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    pub arguments: Vec<OsString>,
}

/// Fills in a command that takes its arguments verbatim, for the manual and for completions.
pub fn describe(command: Command) -> Command {
    match command.get_name() {
        "d8" => command.long_about(d8::D8::usage()),
        "r8" => command.long_about(r8::R8::usage()),
        "proguard" => command.long_about(proguard::USAGE),
        "retrace" => crate::retrace::Arguments::command(),
        "desugar" => rules_android::Desugar::command(),
        "dexbuilder" => rules_android::Builder::command(),
        "dexmerger" => rules_android::Merger::command(),
        _ => command,
    }
}

/// The arguments of the process, with the command put in if the binary was called by that name.
pub fn arguments() -> Vec<OsString> {
    let mut arguments = launcher::arguments();
    let name = arguments.first().and_then(|path| Path::new(path).file_stem()?.to_str());
    if let Some(command) = TOOLS.into_iter().find(|&command| name == Some(command)) {
        arguments.insert(1, command.into());
    }
    arguments
}

impl Verbatim {
    /// Returns the tool's own arguments, and rules with the properties that were meant for its JVM.
    fn split(&self, dialect: Dialect) -> Result<(Vec<&str>, Rules)> {
        let (mut own, mut rules) = (Vec::new(), crate::shrink::empty_rules());
        rules.dialect = dialect;
        let mut define = |property: &str| {
            let (name, value) = property.split_once('=').unwrap_or((property, ""));
            rules.properties.push((name.into(), value.into()));
        };
        launcher::properties().iter().for_each(|property| define(property));
        for argument in &self.arguments {
            let text = argument
                .to_str()
                .ok_or_else(|| Diagnostic::new("it is not UTF-8 text").within(argument.display()))?;
            let option = text.strip_prefix("-J").map(|option| option.strip_prefix('-').unwrap_or(option));
            match option.or(text.strip_prefix('-')).and_then(|option| option.strip_prefix('D')) {
                Some(property) => define(property),
                None if option.is_some() => {}
                None => own.push(text),
            }
        }
        Ok((own, rules))
    }
}

/// With no library at all the other tools can only fail, so the JDK stands in.
fn as_drop_in(mut config: ShrinkConfig) -> ShrinkConfig {
    if config.libraries.is_empty() {
        config.libraries.extend(default_jdk().map(PathEntry::new));
    }
    ShrinkConfig { trusts_rules: true, is_drop_in: true, ..config }
}
