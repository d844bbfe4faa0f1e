//! Tests a rewrite by running the body from before it and the body from after it in the same worlds.

use cortado_ir::{Body, Expect};
use cortado_model::Classes;

use crate::Stop;
use crate::seeded::{self, Record, Subject};

const WORLDS: u64 = 500;
const FUEL: u64 = 10_000;

/// A rewrite may trade one instruction for several, which should not cost a conclusive run.
const FUEL_MARGIN: u64 = 4;

/// Runs that use up their fuel are nearly all of the time spent. After this many, later ones get little.
const LONG_RUN_LIMIT: u32 = 20;
const SHORT_FUEL: u64 = 500;

/// Returns the first difference that a program could observe: in the result, the exception and its place,
/// the calls and synchronization on the way, or the heap at any of those points. A cleared check that fails
/// in `after` is an error too.
///
/// A run is inconclusive if it runs out of fuel, or if a cleared check fails in `before`, whose cleared checks
/// are taken as promises about its inputs. It is an error if all runs are.
pub fn compare(before: &Body, after: &Body, classes: &dyn Classes) -> Result<(), String> {
    compare_with(before, after, classes, &[], Expect::default())
}

/// As [`compare`], for bodies that pass the checker under other expectations. A call that names one of
/// `callees` runs that body, so that inlining it makes no difference.
pub fn compare_with(
    before: &Body,
    after: &Body,
    classes: &dyn Classes,
    callees: &[Body],
    expect: Expect,
) -> Result<(), String> {
    for (name, body) in [("before", before), ("after", after)] {
        cortado_ir::check_with(body, expect)
            .map_err(|violations| format!("the body from {name} is broken:\n{violations}"))?;
    }
    if before.method.proto != after.method.proto || before.is_static() != after.is_static() {
        return Err(format!("{} and {} take different arguments", before.method, after.method));
    }
    let subject = Subject::of([before, after], callees, classes);
    let (mut is_conclusive, mut long_runs, mut obstacle) = (false, 0, Stop::OutOfFuel);
    for seed in 0..WORLDS {
        let fuel = if long_runs < LONG_RUN_LIMIT { FUEL } else { SHORT_FUEL };
        let old = seeded::record(before, &subject, seed, fuel);
        let new = seeded::record(after, &subject, seed, fuel * FUEL_MARGIN);
        if let Some(difference) = difference(&old, &new) {
            return Err(format!("with arguments ({}) in world {seed}, {difference}", old.arguments));
        }
        match old.stop.or(new.stop) {
            None => is_conclusive = true,
            Some(Stop::OutOfFuel) => long_runs += 1,
            Some(fault) => obstacle = fault,
        }
    }
    match obstacle {
        _ if is_conclusive => Ok(()),
        Stop::OutOfFuel => Err("every run was inconclusive: it ran out of fuel".into()),
        Stop::Fault(fault) => Err(format!("every run was inconclusive: in the body from before, {fault}")),
    }
}

fn difference(old: &Record, new: &Record) -> Option<String> {
    match (&old.stop, &new.stop) {
        // The optimizer was entitled to assume that this world does not exist.
        (Some(Stop::Fault(_)), _) => return None,
        (None, Some(Stop::Fault(fault))) => return Some(fault.clone()),
        _ => {}
    }
    // Even runs that were cut short must agree as far as both got. Complete runs of different lengths differ
    // where the shorter one ends.
    let (index, (old, new)) =
        old.events.iter().zip(&new.events).enumerate().find(|(_, (old, new))| old != new)?;
    Some(format!("event {} differs:\n  before: {old}\n  after:  {new}", index + 1))
}
