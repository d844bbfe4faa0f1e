//! The order of the whole-program passes.

use cortado_model::Result;

use crate::{
    Config, Program, Timings, access, assumptions, distrust, enums, kotlin, merging, methods, prototypes,
    signatures,
};

/// Returns whether it changed anything.
type Pass = fn(&mut Program, &Config) -> Result<bool>;

/// What a pass needs of [`Program::reached`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Analysis {
    /// It allows for what the passes before it in its table have changed.
    Any,
    Fresh,
}

type Step = (&'static str, Pass, Analysis);

const FIRST: &[Step] = &[
    ("assume", assumptions::collect, Analysis::Any),
    ("distrust", distrust::pin_oddities, Analysis::Any),
    // Before inlining hides the shapes that these three look for.
    ("kotlin-entries", kotlin::drop_unread_entries, Analysis::Any),
    ("kotlin-null-checks", kotlin::process_null_checks, Analysis::Any),
    ("remove-switch-maps", enums::remove_switch_maps, Analysis::Any),
    ("widen-access", access::widen, Analysis::Any),
    ("optimize-methods", methods::optimize, Analysis::Any),
    ("trim-signatures", signatures::trim, Analysis::Fresh),
    // After a round, which removes many escapes.
    ("unbox-enums", enums::unbox, Analysis::Any),
    ("merge-vertically", merging::merge_vertically, Analysis::Fresh),
];

/// For what the first round made constant, unused or small.
const AGAIN: &[Step] = &[
    ("optimize-methods", methods::optimize, Analysis::Fresh),
    ("trim-signatures", signatures::trim, Analysis::Fresh),
];

const LAST: &[Step] = &[
    ("tidy-methods", methods::tidy_changed, Analysis::Any),
    ("merge-horizontally", merging::merge_horizontally, Analysis::Fresh),
    ("share-prototypes", prototypes::share, Analysis::Fresh),
];

/// A second round takes a quarter of the time, and gains about 0.3% on a program that the first left much as
/// it was. So it is for programs with fewer methods than this, or that lost one class in [`MUCH_LOST`].
const SMALL_PROGRAM: usize = 4000;
const MUCH_LOST: usize = 8;

struct Run<'r, 'a> {
    program: &'r mut Program<'a>,
    config: &'r Config<'r>,
    timings: &'r mut Timings,
    is_stale: bool,
}

pub(crate) fn optimize(program: &mut Program, config: &Config, timings: &mut Timings) -> Result<()> {
    if program.bodies.all.is_empty() {
        return Ok(());
    }
    let classes = program.classes.len();
    let mut run = Run { program, config, timings, is_stale: false };
    run.steps(FIRST)?;
    let lost = classes.saturating_sub(run.program.classes.len());
    let is_worth_repeating = run.program.bodies.all.len() < SMALL_PROGRAM || lost * MUCH_LOST >= classes;
    run.steps(if is_worth_repeating { AGAIN } else { &[] })?;
    run.steps(LAST)?;
    run.refresh()
}

impl Run<'_, '_> {
    fn steps(&mut self, steps: &[Step]) -> Result<()> {
        for &(name, pass, analysis) in steps {
            if analysis == Analysis::Fresh {
                self.refresh()?;
            }
            self.is_stale |= pass(self.program, self.config)?;
            self.timings.lap(name);
        }
        Ok(())
    }

    fn refresh(&mut self) -> Result<()> {
        if std::mem::take(&mut self.is_stale) {
            self.program.reanalyze(self.config)?;
            self.timings.lap("reanalyze");
        }
        Ok(())
    }
}
