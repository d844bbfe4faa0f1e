//! Replaces the constants of an enum by their ordinals plus one, and null by zero.
//!
//! The enum's classes stay as plain holders of static methods, for inlining and merging to do away with.

use cortado_ir::Checks;
use cortado_model::{FieldId, Result};
use cortado_program::Item;
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::candidates::Candidates;
use super::helpers::Helpers;
use super::members::Members;
use super::rewrite::Rewrite;
use super::uses::{Action, Uses, scan};
use crate::{Config, Program};

/// Roughly, in class files: what an enum and each of its constants cost.
const ENUM_BYTES: usize = 250;
const CONSTANT_BYTES: usize = 40;
/// And what we add: a test for null, a method with a switch, and each case of that.
const TEST_BYTES: usize = 8;
const TABLE_BYTES: usize = 60;
const CASE_BYTES: usize = 9;
/// A switch with more cases might not fit in a method.
const CONSTANT_LIMIT: usize = 2000;

/// How the program uses a static field of a candidate, outside the initializer.
#[derive(Clone, Copy, Default)]
pub(super) struct StaticUse {
    pub is_read: bool,
    pub is_written: bool,
    /// Other than to be cloned.
    pub is_shared: bool,
}

#[derive(Default)]
struct Summary {
    escapes: bool,
    has_obstacle: bool,
    /// Whether `Enum.valueOf` may run for it.
    is_looked_up: bool,
    is_compared: bool,
    tests: usize,
    reads: usize,
    tables: HashSet<Option<Item>>,
}

pub(crate) fn unbox(program: &mut Program, config: &Config) -> Result<bool> {
    if !config.rules.options.allows_optimization("class/unboxing/enum") {
        return Ok(false);
    }
    let mut candidates = Candidates::find(program);
    if candidates.remaining().next().is_none() {
        return Ok(false);
    }
    let uses: Vec<Uses> =
        program.bodies.all.par_iter().map(|body| scan(program, &candidates, body)).collect();
    let (summaries, statics) = summarize(program, &candidates, &uses);
    let mut hidden = HashSet::new();
    for (index, summary) in summaries.iter().enumerate() {
        if !summary.escapes && !summary.is_looked_up {
            hidden.extend(candidates.all[index].classes.first().copied());
        }
        // These throw beneath a frame of `Enum`, which no mapping could restore.
        let loses_frames = config.writes_mapping && (summary.is_looked_up || summary.is_compared);
        if loses_frames || !is_worth_unboxing(&candidates, index, summary) {
            candidates.reject(index);
        }
    }
    let mut members = Members::choose(program, &mut candidates);
    hidden.extend(candidates.remaining().map(|(_, candidate)| candidate.ty));
    // Their only pins are those that `candidates` disregards.
    program.pins.release(|item| hidden.contains(&item.class()));
    if candidates.remaining().next().is_none() {
        return Ok(!hidden.is_empty());
    }
    let helpers = Helpers::make(program, &candidates, &mut members, &uses, &statics);
    let rewrite = Rewrite { candidates: &candidates, members: &members, helpers: &helpers };
    let affected = program.bodies.all.par_iter_mut().zip(&uses).filter(|(_, uses)| uses.is_affected);
    affected.for_each(|(body, uses)| rewrite.body(body, uses));
    members.declare(program, &candidates, &helpers);
    helpers.declare(program);
    Ok(true)
}

fn summarize(
    program: &Program,
    candidates: &Candidates,
    uses: &[Uses],
) -> (Vec<Summary>, HashMap<FieldId, StaticUse>) {
    let mut summaries: Vec<Summary> = candidates.all.iter().map(|_| Summary::default()).collect();
    let mut statics: HashMap<FieldId, StaticUse> = HashMap::new();
    for (body, uses) in program.bodies.all.iter().zip(uses) {
        for &(value, candidate, action) in &uses.actions {
            let (summary, enumeration) = (&mut summaries[candidate], &candidates.all[candidate]);
            match action {
                Action::Escape => summary.escapes = true,
                Action::Obstacle => summary.has_obstacle = true,
                Action::ReadStatic(field, is_cloned) => {
                    let usage = statics.entry(field).or_default();
                    (usage.is_read, usage.is_shared) = (true, usage.is_shared || !is_cloned);
                    summary.reads += 1;
                }
                Action::WriteStatic(field) => statics.entry(field).or_default().is_written = true,
                Action::ValueOf
                    if body.method.owner == enumeration.ty && candidates.is_standard(body.method) => {}
                Action::ValueOf | Action::LookUp => summary.is_looked_up = true,
                Action::CompareTo => summary.is_compared = true,
                Action::Field(field) => _ = summary.tables.insert(Some(Item::Field(field))),
                Action::Name | Action::Text(_) => _ = summary.tables.insert(None),
                _ => {}
            }
            let tests_receiver = action.takes_receiver() && body[value].checks.contains(Checks::NULL);
            let tests_more = matches!(action, Action::Guard | Action::Equals | Action::CompareTo);
            summary.tests += usize::from(tests_receiver) + usize::from(tests_more);
        }
    }
    (summaries, statics)
}

fn is_worth_unboxing(candidates: &Candidates, index: usize, summary: &Summary) -> bool {
    let Some(constants) = &candidates.all[index].constants else { return false };
    let count = constants.objects.len();
    // A read of a constant loses two bytes or so, and its share of the pool.
    let saved = ENUM_BYTES + count * CONSTANT_BYTES + summary.reads * 4;
    let added = summary.tests * TEST_BYTES + summary.tables.len() * (TABLE_BYTES + count * CASE_BYTES);
    !summary.escapes && !summary.has_obstacle && count <= CONSTANT_LIMIT && added < saved
}
