//! `cortado retrace`, which takes the flags of R8's and of ProGuard's `retrace`.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Parser;
use cortado_driver::{Diagnostic, Result, decode_text};
use cortado_mapping::{Mapping, RetraceOptions, retrace, verify_hash};

/// ProGuard spells these with one dash.
const PROGUARD_FLAGS: [&str; 3] = ["-verbose", "-regex", "-allclassnames"];

/// Turn a stack trace of a shrunk program into that of the original
#[derive(Parser)]
#[command(name = "retrace", version)]
pub struct Arguments {
    /// The mapping file of the build that printed the trace
    mapping: PathBuf,
    /// The trace, or a log that holds traces [default: standard input]
    trace: Option<PathBuf>,
    /// What lines look like: %c class, %C class with slashes, %m method, %f field, %t type, %a arguments,
    /// %s file, %l line, %S file and line
    #[arg(long, alias = "r", value_name = "REGEX", allow_hyphen_values = true)]
    regex: Option<String>,
    /// Show the types of methods and fields
    #[arg(long)]
    verbose: bool,
    /// Replace class names in messages too
    #[arg(long = "allclassnames")]
    all_class_names: bool,
    /// Fail unless the mapping has the hash that its header states. Without TRACE, do only that
    #[arg(long)]
    verify_mapping_file_hash: bool,
    /// Print no warnings
    #[arg(long)]
    quiet: bool,
    /// Accepted as R8 accepts it; there are no further messages to show
    #[arg(long)]
    info: bool,
}

/// Returns the retraced text.
pub fn run(arguments: &[OsString]) -> Result<String> {
    let respell = |argument: &OsString| match argument.to_str().filter(|flag| PROGUARD_FLAGS.contains(flag)) {
        Some(flag) => format!("-{flag}").into(),
        None => argument.clone(),
    };
    let arguments =
        Arguments::parse_from(["retrace".into()].into_iter().chain(arguments.iter().map(respell)));
    let within = |error: Diagnostic| error.within(arguments.mapping.display());
    let text = read(Some(&arguments.mapping))?;
    if arguments.verify_mapping_file_hash {
        verify_hash(&text).map_err(within)?;
        if arguments.trace.is_none() {
            return Ok(String::new());
        }
    }
    let mapping = Mapping::parse(&text).map_err(within)?;
    for warning in mapping.warnings.iter().filter(|_| !arguments.quiet) {
        eprintln!("warning: {}", within(warning.clone()));
    }
    let options = RetraceOptions {
        regex: arguments.regex,
        is_verbose: arguments.verbose,
        all_class_names: arguments.all_class_names,
    };
    retrace(&mapping, &read(arguments.trace.as_deref())?, &options)
}

/// A file or standard input. Logs are not always valid UTF-8.
fn read(path: Option<&Path>) -> Result<String> {
    let mut bytes = Vec::new();
    let result = match path {
        Some(path) => std::fs::File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
        None => std::io::stdin().read_to_end(&mut bytes),
    };
    result.map_err(|error| {
        Diagnostic::new(error).within(path.unwrap_or(Path::new("standard input")).display())
    })?;
    Ok(decode_text(bytes).unwrap_or_else(|inexact| inexact))
}
