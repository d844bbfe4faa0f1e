//! Prints diagnostics in the form of D8 and R8, at the levels that `--map-diagnostics` gives them.

use std::process::ExitCode;

use cortado_driver::{Diagnostic, Result};
use cortado_model::bail;
use cortado_rules::Options;

const COMMAND_LINE: &str = "Command line";

/// R8's names for the kinds of diagnostic that we tell apart.
const MISSING: &str = "MissingDefinitionsDiagnostic";
const CHECK_DISCARD: &str = "CheckDiscardDiagnostic";
const MISSING_FOR_DESUGARING: &str = "InterfaceDesugarMissingTypeDiagnostic";
/// It stands for all its subclasses too, whose names begin with `Unsupported`.
const UNSUPPORTED: &str = "UnsupportedFeatureDiagnostic";
const OTHER: &str = "StringDiagnostic";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    Error,
    Warning,
    Info,
    None,
}

#[derive(Default)]
pub struct Reporter {
    /// They apply in order, each to the result of those before it. One without a kind applies to all.
    mappings: Vec<(Option<String>, Level, Level)>,
    /// That of missing classes, once the rules are known.
    missing: Option<Level>,
    has_failed: bool,
}

impl Reporter {
    pub fn in_command_line(error: Diagnostic) -> Diagnostic {
        error.within(COMMAND_LINE)
    }

    pub fn map(&mut self, kind: Option<&str>, from: &str, to: &str) -> Result<()> {
        let level = |name| match name {
            "error" => Ok(Level::Error),
            "warning" => Ok(Level::Warning),
            "info" => Ok(Level::Info),
            "none" => Ok(Level::None),
            _ => bail!(
                "Invalid diagnostics level '{name}'. Valid levels are 'error', 'warning', 'info' and 'none'."
            ),
        };
        let simple_name = kind.and_then(|kind| kind.rsplit('.').next());
        let known = simple_name.map(|name| match name {
            "DesugarDiagnostic" => MISSING_FOR_DESUGARING,
            _ if name.starts_with("Unsupported") => UNSUPPORTED,
            _ => name,
        });
        self.mappings.push((known.map(str::to_owned), level(from)?, level(to)?));
        Ok(())
    }

    fn level(&self, kind: &str, level: Level) -> Level {
        let mappings =
            self.mappings.iter().filter(|(only, ..)| only.as_ref().is_none_or(|only| only == kind));
        mappings.fold(level, |level, &(_, from, to)| if level == from { to } else { level })
    }

    /// Keeps what is no longer an error from stopping the build.
    pub fn relax(&mut self, options: &mut Options) {
        let missing =
            self.level(MISSING, if options.ignore_warnings { Level::Warning } else { Level::Error });
        options.ignore_warnings = missing != Level::Error;
        self.missing = Some(missing);
        if self.level(CHECK_DISCARD, Level::Error) != Level::Error {
            options.check_discard.clear();
        }
    }

    pub fn warn(&mut self, warning: &Diagnostic) {
        let text = warning.to_string();
        let missing = self.missing.filter(|_| text.starts_with("Missing class "));
        let kind = match &text {
            text if text.contains(" is needed to desugar ") => MISSING_FOR_DESUGARING,
            text if text.contains(" needs --min-api ") || text.contains(" cannot be expressed in DEX") => {
                UNSUPPORTED
            }
            _ => OTHER,
        };
        self.print(
            missing.filter(|_| kind == OTHER).unwrap_or_else(|| self.level(kind, Level::Warning)),
            &text,
        );
    }

    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    pub fn finish(mut self, result: Result<()>) -> ExitCode {
        if let Err(error) = result {
            self.print(Level::Error, &error.to_string());
        }
        if self.has_failed {
            eprintln!("Compilation failed");
        }
        ExitCode::from(u8::from(self.has_failed))
    }

    fn print(&mut self, level: Level, text: &str) {
        let text = match split_origin(text) {
            Some((origin, message)) => format!("{level:?} in {origin}:\n{message}\n"),
            None => format!("{level:?}: {text}\n"),
        };
        self.has_failed |= level == Level::Error;
        match level {
            Level::Error | Level::Warning => eprint!("{text}"),
            Level::Info => _ = crate::print(&text),
            Level::None => {}
        }
    }
}

/// An origin is the command line, a place in a rule file, or a file that exists.
fn split_origin(text: &str) -> Option<(String, &str)> {
    let (origin, message) = text.split_once(": ")?;
    let place = || {
        let (rest, column) = origin.rsplit_once(':')?;
        let (file, line) = rest.rsplit_once(':')?;
        Some(format!("{file} at line {}, column {}", line.parse::<u32>().ok()?, column.parse::<u32>().ok()?))
    };
    let whole =
        || (origin == COMMAND_LINE || std::path::Path::new(origin).exists()).then(|| origin.to_owned());
    Some((place().or_else(whole)?, message))
}
