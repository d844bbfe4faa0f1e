//! One round of optimizing every method with what is known of the whole program.
//!
//! Methods go in waves, callees that may be inlined before their callers. A wave reads only what earlier waves
//! have finished, so the result does not depend on threads.

mod constants;
mod construction;
mod dex_bytes;
mod inline;
mod objects;
mod order;
mod propagate;
mod scope;

use std::hash::{BuildHasher, Hash, Hasher};

use cortado_ir::{Body, Position, Value};
use cortado_model::{Diagnostic, Result};
use cortado_opt::Pipeline;
use cortado_program::{SCRATCH, Scratch};
use cranelift_entity::EntityRef;
use hashbrown::HashMap;
use rayon::prelude::*;

use crate::effects::Effects;
use crate::values::Values;
use crate::{Config, Program};
use inline::Callee;
use order::Census;

/// What every method of a round may read.
struct Round<'r, 'a> {
    program: &'r Program<'a>,
    config: &'r Config<'r>,
    effects: Effects,
    values: Values,
    census: Census,
    /// Whether a field that is never read may be what keeps an object from being collected.
    watches_collection: bool,
    /// By the index of the body: those of earlier waves that may be inlined.
    callees: Vec<Option<Callee>>,
}

pub(crate) fn optimize(program: &mut Program, config: &Config) -> Result<bool> {
    let effects = Effects::compute(program);
    let (values, census) = rayon::join(|| Values::compute(program, &effects), || Census::take(program));
    let waves = census.waves();
    let mut bodies: Vec<Option<Body>> =
        std::mem::take(&mut program.bodies.all).into_iter().map(Some).collect();
    let callees = bodies.iter().map(|_| None).collect();
    let watches_collection = propagate::watches_collection(program);
    let mut round = Round { program, config, effects, values, census, watches_collection, callees };
    let mut tidied = HashMap::with_capacity(bodies.len());
    for wave in waves {
        let take = |&index: &usize| (index, bodies[index].take().expect("each is in one wave"));
        let mut work: Vec<(usize, Body)> = wave.iter().map(take).collect();
        let improve = |(index, body): &mut (usize, Body)| {
            SCRATCH.with_borrow_mut(|scratch| round.improve(body, scratch))?;
            let summary = round.census.is_candidate(*index).then(|| inline::Summary::of(&round, body));
            Ok((summary.flatten(), summarize(body)))
        };
        let summaries: Vec<_> = work.par_iter_mut().with_max_len(16).map(improve).collect::<Vec<Result<_>>>();
        for ((index, body), summary) in work.into_iter().zip(summaries) {
            let (summary, hash) = summary?;
            tidied.insert(body.method, hash);
            match summary {
                Some(summary) => round.callees[index] = Some(Callee { body, summary }),
                None => bodies[index] = Some(body),
            }
        }
    }
    let finished = bodies.into_iter().zip(round.callees);
    program.bodies.all =
        finished.filter_map(|(body, callee)| body.or(callee.map(|callee| callee.body))).collect();
    program.tidied = tidied;
    Ok(true)
}

/// Runs the optimizer on the bodies that other passes have changed since the last round.
pub(crate) fn tidy_changed(program: &mut Program, config: &Config) -> Result<bool> {
    let mut bodies = std::mem::take(&mut program.bodies.all);
    let has_changed = |body: &&mut Body| program.has_changed(body);
    let tidy = |body| SCRATCH.with_borrow_mut(|scratch| tidy(program, config, body, scratch));
    let results: Vec<Result<()>> = bodies.par_iter_mut().filter(has_changed).map(tidy).collect();
    program.bodies.all = bodies;
    let is_any = !results.is_empty();
    results.into_iter().collect::<Result<()>>().map(|()| is_any)
}

impl Program<'_> {
    fn has_changed(&self, body: &Body) -> bool {
        self.tidied.get(&body.method).is_none_or(|&hash| hash != summarize(body))
    }
}

impl Round<'_, '_> {
    fn improve(&self, body: &mut Body, scratch: &mut Scratch) -> Result<()> {
        self.propagate(body, &mut scratch.cfg);
        self.inline_calls(body, scratch);
        self.narrow_calls(body);
        if self.program.has_changed(body) {
            tidy(self.program, self.config, body, scratch)?;
        }
        let mut has_changed = self.replace_objects(body, scratch);
        has_changed |= self.fold_builders(body) | self.remove_unused_results(body);
        if has_changed {
            body.prune_catch_edges();
            scratch.cfg.compute(body);
            body.remove_unreachable(&scratch.cfg);
            tidy(self.program, self.config, body, scratch)?;
        }
        Ok(())
    }

    fn fold_builders(&self, body: &mut Body) -> bool {
        /// From how many builders in a class the shorter code pays for a reference to another constructor.
        const BUILDERS_FOR_CONSTRUCTOR: u32 = 4;
        let class = body.method.owner;
        cortado_opt::fold_builders(body, &mut |constructor| {
            self.config.rules.options.allows_optimization("code/simplification/string")
                && constructor.is_none_or(|it| {
                    self.census.uses(class, order::Entry::Method(it)) >= BUILDERS_FOR_CONSTRUCTOR
                })
        })
    }
}

/// Tells whether a body has changed. The seed is fixed, but addresses count, so a collision could make the
/// output vary. At 64 bits that does not happen.
fn summarize(body: &Body) -> u64 {
    let state = &mut foldhash::fast::FixedState::default().build_hasher();
    for &block in &body.layout {
        let data = &body[block];
        for &value in data.params.iter().chain(&data.instructions).chain([&data.terminator]) {
            (body[value].op, body[value].checks, body.operands(value)).hash(state);
        }
        data.edges.iter().for_each(|edge| body[edge.arguments].hash(state));
    }
    state.finish()
}

/// Runs the optimizer on a body that is swept and has only reachable blocks.
pub(crate) fn tidy(program: &Program, config: &Config, body: &mut Body, scratch: &mut Scratch) -> Result<()> {
    if !config.keeps_positions() {
        forget_positions(body);
    }
    let mut failure = config.check.then(|| check(body, "a whole-program rewrite").err()).flatten();
    run_pipeline(program, body, scratch, config.pipeline(), &mut |pass, body| {
        if config.check && failure.is_none() {
            failure = check(body, pass).err();
        }
    });
    failure.map_or(Ok(()), Err)
}

fn run_pipeline(
    program: &Program,
    body: &mut Body,
    scratch: &mut Scratch,
    pipeline: Pipeline,
    after_pass: &mut dyn FnMut(&'static str, &Body),
) {
    std::mem::swap(body, &mut scratch.body);
    scratch.optimize(&program.universe, pipeline, after_pass);
    std::mem::swap(body, &mut scratch.body);
}

pub(crate) fn check(body: &Body, after: &str) -> Result<()> {
    // Positions go on naming the method that the code came from.
    let mut moved = body.clone();
    moved
        .positions
        .values_mut()
        .filter(|frame| frame.caller.is_none())
        .for_each(|frame| frame.method = body.method);
    cortado_ir::check(&moved).map_err(|violations| {
        Diagnostic::new(format_args!("the check after {after} failed:\n{violations}\n{body}"))
            .within(body.method)
    })
}

/// Code that differs only in its lines can then be shared.
fn forget_positions(body: &mut Body) {
    if body.positions.len() > 1 {
        for index in 0..body.value_count() {
            body[Value::new(index)].position = Position::UNKNOWN;
        }
        let first = body.positions[Position::UNKNOWN];
        body.positions.clear();
        body.positions.push(first);
    }
}
