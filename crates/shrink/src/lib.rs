//! Makes a whole program smaller. What is live is found, optimized as a whole, renamed, and written afresh.
//!
//! Rules and reflection restrict all of that through [`cortado_program::Pins`] alone.

mod access;
mod assertions;
mod assumptions;
mod config;
mod devices;
mod distrust;
mod effects;
mod enums;
mod families;
mod kotlin;
mod lines;
mod lowering;
mod merging;
mod methods;
mod naming;
mod output;
mod passes;
mod program;
mod prototypes;
mod prune;
pub mod reports;
pub mod resources;
mod signatures;
mod substitute;
mod values;

use std::time::{Duration, Instant};

use cortado_model::{Diagnostic, Result, Type};
use cortado_program::{ClassSource, ClosedWorld};

pub use assertions::{force_assertions, may_have_assertions};
pub use config::{Config, DexTarget};
pub use lowering::Remarks;
pub use naming::Names;
pub use output::{Sources, Written, WrittenClass};
pub use program::Program;

pub struct Shrunk<'a> {
    /// Without its bodies.
    pub program: Program<'a>,
    pub names: Names,
    pub written: Written,
    pub warnings: Vec<Diagnostic>,
    /// Only for DEX.
    pub remarks: Remarks,
    pub timings: Timings,
}

/// The wall time of each phase, in order.
pub struct Timings {
    pub phases: Vec<(&'static str, Duration)>,
    lap_start: Instant,
}

impl Timings {
    pub fn lap(&mut self, phase: &'static str) {
        let start = std::mem::replace(&mut self.lap_start, Instant::now());
        self.phases.push((phase, self.lap_start - start));
    }
}

/// `inspect` sees the first analysis, before anything is removed. If a class turns out not to be writable, all
/// starts again with that class intact, and `inspect` is called again.
pub fn shrink<'a>(
    source: &'a dyn ClassSource,
    config: &Config,
    inspect: &mut dyn FnMut(&ClosedWorld) -> Result<()>,
) -> Result<Shrunk<'a>> {
    let mut timings = Timings { phases: Vec::new(), lap_start: Instant::now() };
    let mut intact: Vec<Type> = Vec::new();
    loop {
        let mut program = Program::analyze(source, config, &intact, inspect)?;
        assertions::force(&mut program, config);
        timings.lap("analyze");
        let mut remarks = Remarks::default();
        if let Some(target) = config.dex {
            remarks = lowering::lower_code(&mut program, config, target)?;
            timings.lap("lower-code");
        }
        if config.optimizes {
            passes::optimize(&mut program, config, &mut timings)?;
        } else if config.dex.is_some() {
            methods::tidy_changed(&mut program, config)?;
            timings.lap("tidy-methods");
        }
        let mut lowered = None;
        if let Some(target) = config.dex {
            lowered = Some((target, lowering::lower_members(&mut program, target, &mut remarks)?));
            timings.lap("lower-members");
        }
        let mut names = Names::choose(&program, config)?;
        timings.lap("name");
        let written = match &lowered {
            Some((target, step)) => {
                output::write_dex(&mut program, &names, config, (*target, step), &mut remarks)?
            }
            None => output::write_classes(&mut program, &names, config)?,
        };
        timings.lap("write-classes");
        if written.unfit.is_empty() {
            let warnings = std::mem::take(&mut names.warnings);
            return Ok(Shrunk { program, names, written, warnings, remarks, timings });
        }
        intact.extend(written.unfit);
    }
}
