//! The order of the whole-program passes.

use cortado_model::Result;

use crate::{Config, Program, Timings};

/// Returns whether it changed anything.
type Pass = fn(&mut Program, &Config) -> Result<bool>;

/// Each pass finds [`Program::reached`] up to date, unless the table says otherwise.
const PASSES: &[(&str, Pass)] = &[("reanalyze", reanalyze)];

fn reanalyze(program: &mut Program, config: &Config) -> Result<bool> {
    program.reanalyze(config).map(|()| true)
}

pub(crate) fn optimize(program: &mut Program, config: &Config, timings: &mut Timings) -> Result<()> {
    for (name, pass) in PASSES {
        pass(program, config)?;
        timings.lap(name);
    }
    Ok(())
}
