//! The order of the whole-program passes.

use cortado_model::Result;

use crate::{Config, Program, Timings, access, assumptions, distrust, enums, merging, methods, signatures};

/// Returns whether it changed anything.
type Pass = fn(&mut Program, &Config) -> Result<bool>;

/// Most passes need [`Program::reached`] up to date, so an analysis follows those that leave it stale.
const PASSES: &[(&str, Pass)] = &[
    ("assume", assumptions::collect),
    ("distrust", distrust::pin_oddities),
    // Before inlining hides their shape.
    ("remove-switch-maps", enums::remove_switch_maps),
    ("widen-access", access::widen),
    ("optimize-methods", methods::optimize),
    ("reanalyze", reanalyze),
    ("trim-signatures", signatures::trim),
    // After a round, which removes many escapes, and before one, which tidies up.
    ("unbox-enums", enums::unbox),
    ("reanalyze", reanalyze),
    ("merge-vertically", merging::merge_vertically),
    ("reanalyze", reanalyze),
    // Again, for what the first round made constant, unused or small.
    ("optimize-methods", methods::optimize),
    ("reanalyze", reanalyze),
    ("trim-signatures", signatures::trim),
    ("reanalyze", reanalyze),
    ("merge-horizontally", merging::merge_horizontally),
    ("reanalyze", reanalyze),
];

fn reanalyze(program: &mut Program, config: &Config) -> Result<bool> {
    program.reanalyze(config).map(|()| true)
}

pub(crate) fn optimize(program: &mut Program, config: &Config, timings: &mut Timings) -> Result<()> {
    let custom: Option<Vec<_>> = std::env::var("T_PASSES")
        .ok()
        .map(|it| it.split(' ').map(|n| PASSES.iter().find(|p| p.0.starts_with(n)).unwrap()).collect());
    for (name, pass) in custom.unwrap_or(PASSES.iter().collect()) {
        if std::env::var("T_SKIP").is_ok_and(|it| it.contains(name)) {
            continue;
        }
        pass(program, config)?;
        timings.lap(name);
    }
    Ok(())
}
