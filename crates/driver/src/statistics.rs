//! What a run did, and where its time went.

use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, Instant};

use cortado_model::Diagnostic;

/// What became of a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Rewritten,
    NoSmaller,
    MissingClass,
    /// Its new body would pass a limit of the class-file format, or its old one passes one of ours.
    TooLarge,
    /// Another tool depends on its very instructions.
    ReliedOn,
}

const OUTCOMES: [&str; 5] =
    ["rewritten", "kept (no smaller)", "kept (missing class)", "kept (too large)", "kept (relied on)"];

#[derive(Clone, Debug, Default)]
pub struct Statistics {
    pub classes: u64,
    /// Before and after.
    pub class_bytes: [u64; 2],
    pub code_bytes: [u64; 2],
    pub(crate) methods: [u64; OUTCOMES.len()],
    /// Summed over threads, in the order in which the phases first ran. Only with timings.
    phases: Vec<(&'static str, Duration)>,
    pub(crate) rewrites: BTreeMap<&'static str, u64>,
    last_lap: Option<Instant>,
}

impl Statistics {
    pub fn methods(&self, outcome: Outcome) -> u64 {
        self.methods[outcome as usize]
    }

    pub(crate) fn start_clock(&mut self) {
        self.last_lap = Some(Instant::now());
    }

    /// Charges the time since the last lap to `phase`, if the clock runs.
    #[inline]
    pub(crate) fn lap(&mut self, phase: &'static str) {
        if let Some(last) = self.last_lap {
            let now = Instant::now();
            self.charge(phase, now - last);
            self.last_lap = Some(now);
        }
    }

    fn charge(&mut self, phase: &'static str, time: Duration) {
        match self.phases.iter_mut().find(|(name, _)| *name == phase) {
            Some((_, total)) => *total += time,
            None => self.phases.push((phase, time)),
        }
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.classes += other.classes;
        let sum = |totals: &mut [u64], parts: &[u64]| {
            totals.iter_mut().zip(parts).for_each(|(total, part)| *total += part)
        };
        sum(&mut self.class_bytes, &other.class_bytes);
        sum(&mut self.code_bytes, &other.code_bytes);
        sum(&mut self.methods, &other.methods);
        other.phases.iter().for_each(|&(phase, time)| self.charge(phase, time));
        other.rewrites.iter().for_each(|(kind, count)| *self.rewrites.entry(kind).or_default() += count);
    }
}

/// A jar may have hundreds of entries with the same fault.
pub(crate) fn first_few(mut warnings: Vec<Diagnostic>, what: &str) -> Vec<Diagnostic> {
    const SHOWN: usize = 8;
    if warnings.len() > SHOWN + 1 {
        let more = warnings.drain(SHOWN..).len();
        warnings.push(Diagnostic::new(format_args!("and {more} more {what}")));
    }
    warnings
}

pub(crate) fn write_phases(f: &mut fmt::Formatter<'_>, phases: &[(&str, Duration)]) -> fmt::Result {
    phases
        .iter()
        .try_for_each(|(phase, time)| writeln!(f, "time {phase:<26}{:>12.1} ms", time.as_secs_f64() * 1000.0))
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_phases(f, &self.phases)?;
        for (kind, count) in &self.rewrites {
            writeln!(f, "rewrites {kind:<22}{count:>12}")?;
        }
        // Only `opt` chooses between two codes.
        if self.methods == [0; OUTCOMES.len()] {
            return Ok(());
        }
        for (outcome, count) in OUTCOMES.iter().zip(self.methods) {
            writeln!(f, "methods {outcome:<23}{count:>12}")?;
        }
        writeln!(f, "code bytes before              {:>12}", self.code_bytes[0])?;
        writeln!(f, "code bytes after               {:>12}", self.code_bytes[1])
    }
}
