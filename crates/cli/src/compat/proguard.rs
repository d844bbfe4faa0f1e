//! `cortado proguard`: the arguments are rules, each on a line of its own.

use std::process::ExitCode;

use cortado_driver::{Result, ShrinkConfig};
use cortado_model::bail;
use cortado_rules::Dialect;

use super::{Verbatim, as_drop_in, folders};

/// The release whose options are accepted.
const VERSION: &str = "7.9.1";

pub fn run(arguments: &Verbatim) -> ExitCode {
    let result = execute(arguments).inspect_err(|error| eprintln!("Error: {error}"));
    ExitCode::from(u8::from(result.is_err()))
}

pub(super) const USAGE: &str = "\
Usage: proguard [OPTION | @FILE]...

Each argument is one line of a ProGuard configuration:

  proguard -injars app.jar -outjars small.jar @keep.pro
";

fn banner() -> String {
    format!("ProGuard, version {VERSION} (cortado {})\n", env!("CARGO_PKG_VERSION"))
}

fn execute(arguments: &Verbatim) -> Result<()> {
    let (arguments, mut rules) = arguments.split(Dialect::ProGuard)?;
    if matches!(arguments[..], [] | ["--help" | "--version"]) {
        crate::print(&format!("{}{USAGE}", banner()))?;
        return if arguments.is_empty() { bail!("there are no options") } else { Ok(()) };
    }
    rules.is_compatible = true;
    rules.add_text("arguments", &arguments.join("\n"))?;
    let options = &mut rules.options;
    if options.verbose {
        crate::print(&banner())?;
    }
    if options.groups.first().is_none_or(|group| group.inputs.is_empty()) {
        bail!("the input is empty; name it with -injars, before any -outjars");
    }
    if rules.keeps.is_empty() && !options.dont_shrink {
        bail!("nothing would be kept; add -keep options, or -dontshrink");
    }
    let groups = folders::expand_groups(std::mem::take(&mut options.groups))?;
    let libraries = folders::expand_entries(std::mem::take(&mut options.library_jars))?;
    crate::start_threads(None)?;
    let config =
        ShrinkConfig { groups, libraries, rules, ignores_embedded_rules: true, ..ShrinkConfig::default() };
    let summary = crate::shrink::run(as_drop_in(config))?;
    summary.warnings.iter().for_each(|warning| eprintln!("Warning: {warning}"));
    crate::print(&summary.printed)
}
