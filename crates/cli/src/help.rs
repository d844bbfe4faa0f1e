//! Shell completions and manual pages, both made from the definition of the command line.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use cortado_driver::{Diagnostic, Result};

use crate::arguments::Arguments;

pub const OVERVIEW: &str = "\
Examples:
  cortado shrink app.jar lib.jar -o small.jar --mapping small.map
  cortado dex app.jar lib.aar -o app.zip --min-api 26
  cortado native app.jar -o app

JAVA_HOME names the JDK, by default that of `java` on PATH. CC names the C compiler that `native` links with.

The status is 0 for success, 1 for bad input and 2 for bad usage. After a failure, an existing output is as it was.";

fn definition() -> clap::Command {
    Arguments::command().mut_subcommands(crate::compat::describe)
}

pub fn completions(shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut definition(), "cortado", &mut script);
    String::from_utf8(script).expect("it is made of text")
}

/// One page for `cortado`, and one for each command.
pub fn write_manual(folder: &Path) -> Result<String> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(definition(), folder))
        .map_err(|error| Diagnostic::new(error).within(folder.display()))?;
    Ok(String::new())
}
