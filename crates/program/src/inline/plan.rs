//! How much each method may inline.
//!
//! A call's yield is how often it runs, times what inlining it gains, for each instruction that this adds. Calls are
//! inlined down to one yield for the whole program: the lowest at which the growth fits the budget. A method that
//! would then grow too large gets a higher one, so that it spends its room on its best calls and not on its first.

use cortado_ir::{Body, Heat};
use cortado_model::Kind;
use rayon::prelude::*;

use super::receivers::Receivers;
use super::seldom::weigh_known_branches;
use super::summary::{Call, Estimator, Summary};
use super::temperature::{softened, spread};
use crate::profile::{Guidance, Origin, Runs, count_branches};
use crate::{Class, ClosedWorld};

/// What a call costs in instructions, besides one for each argument. A callee of that size adds nothing.
const CALL_SIZE: f32 = 3.0;
/// The costliest callee, and the costliest for which the call's arguments promise more than a saved call.
const LARGEST_CALLEE: f32 = 130.0;
const LARGEST_PROMISING_CALLEE: f32 = 260.0;
/// A callee that runs this many instructions gains half as much from losing its call.
const BUSY_CALLEE: f32 = 200.0;
pub(super) const DEPTH_LIMIT: u32 = 14;
/// The size to which a method may plan to grow, and what one that is larger to begin with may still add.
const METHOD_LIMIT: f32 = 1600.0;
const LEAST_ROOM: f32 = 0.8;
/// What all methods together may add. It bounds the build's time.
const GROWTH_LIMIT: f32 = 250_000.0;
/// Bytes of machine code for an instruction, on the high side.
const BYTES_PER_INSTRUCTION: f32 = 22.0;

/// The temperature of the program's methods that no loop is known to call.
const PROGRAM_TEMPERATURE: f32 = 24.0;
/// What a method of the library that seems never to run counts for in type flow.
const COLD_LIBRARY_WEIGHT: f32 = 0.01;
const LOWEST_GUESSED_YIELD: f32 = 0.5;
/// With a profile: of all instructions that ran.
const LOWEST_MEASURED_YIELD: f32 = 4e-9;
/// How many instructions a call that runs once for each call of its method may add, however cold that seems.
const ALLOWED_IN_LIBRARY: f32 = 2.0;
const ALLOWED_IN_PROGRAM: f32 = 4.0;
/// What a loop multiplies those by, at most.
const ALLOWED_IN_LOOPS: f32 = 3.0;
/// What the plan cannot foresee, such as the calls that guards make direct, may add this much to what it does.
const OVERRUN: f32 = 1.3;
/// What hot methods may share beyond that, and what any method may add.
const SLACK: f32 = 150_000.0;
const LEAST_SLACK: f32 = 30.0;
/// A method is hot if its busiest block could pay for inlining this many instructions.
const HOT: f32 = 100.0;

pub struct Plan<'p> {
    pub(super) receivers: Receivers<'p>,
    /// By the index of a body, and then of a virtual call.
    pub(super) summaries: Vec<Summary>,
    methods: Vec<Usage>,
    lowest_yield: f32,
    /// A hot method's share of [`SLACK`].
    slack: f32,
    /// The kind of an address, if the code is to count what it does.
    pub(super) instrumented_word: Option<Kind>,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    /// How often it is called, by a profile or by a guess.
    temperature: f32,
    is_measured: bool,
    /// One of the `ALLOWED` constants, or 0.
    allowed: f32,
}

/// What one method may inline.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// Its temperature over the lowest yield.
    scale: f32,
    is_measured: bool,
    allowed: f32,
}

impl Budget {
    /// Whether the method seems never to run.
    pub fn is_idle(self) -> bool {
        self.scale == 0.0 && self.allowed < ALLOWED_IN_PROGRAM
    }

    pub fn reduced(self, factor: f32) -> Self {
        Self { scale: self.scale / factor, allowed: self.allowed / factor, ..self }
    }

    /// How many instructions a saved call is worth.
    fn worth(self, frequency: f32) -> f32 {
        let guessed = softened(frequency);
        (self.scale * if self.is_measured { frequency } else { guessed })
            .max(self.allowed * guessed.min(ALLOWED_IN_LOOPS))
    }

    /// Whether a call that runs this often could pay for a test of its receiver.
    pub fn admits_any(self, frequency: f32) -> bool {
        self.worth(frequency) > ALLOWED_IN_PROGRAM
    }

    /// `promise` is above 1 if inlining should gain more than the call.
    pub fn admits(self, callee: &Summary, arguments: usize, frequency: f32, promise: f32) -> bool {
        let growth = callee.cost - CALL_SIZE - arguments as f32;
        let largest = if promise >= 3.0 { LARGEST_PROMISING_CALLEE } else { LARGEST_CALLEE };
        let worth = self.worth(frequency);
        let gain = (promise - 1.0) + 1.0 / (1.0 + callee.work / BUSY_CALLEE);
        callee.size <= 1.0 || worth > 0.0 && callee.cost <= largest && growth <= worth * gain
    }
}

impl<'p> Plan<'p> {
    /// Gives the world's bodies their weights and heat, and their counters if they are to have any. `word` is the
    /// kind of an address, and `code_limit` the most bytes of code that the target allows.
    pub fn new(world: &mut ClosedWorld, guidance: &'p Guidance, word: Kind, code_limit: usize) -> Self {
        world.trusted_interfaces = world.find_trusted_interfaces();
        let profile = if let Guidance::Use(profile) = guidance { Some(profile) } else { None };
        let is_instrumented = matches!(guidance, Guidance::Instrument);
        let origin = |body: &Body| {
            if matches!(guidance, Guidance::None) { Origin::default() } else { Origin::of(body) }
        };
        let origins: Vec<Origin> = world.bodies.all.par_iter().map(origin).collect();
        let bodies = world.bodies.all.par_iter_mut().zip(&origins);
        let weigh = |(body, &origin): (&mut Body, &Origin)| {
            weigh_known_branches(body);
            profile?.weigh(body, origin)
        };
        let runs: Vec<Option<Runs>> = bodies.map(weigh).collect();
        let receivers = Receivers::new(world, profile, origins);
        let (summaries, methods) = survey(world, &receivers, &runs);
        let instrumented_word = is_instrumented.then_some(word);
        let mut plan = Self {
            receivers,
            summaries,
            methods,
            lowest_yield: LOWEST_GUESSED_YIELD,
            slack: 0.0,
            instrumented_word,
        };
        plan.find_dispatch();
        if profile.is_some() {
            let work =
                plan.methods.iter().zip(&plan.summaries).map(|(usage, it)| usage.temperature * it.work);
            plan.lowest_yield = (work.sum::<f32>() * LOWEST_MEASURED_YIELD).max(1.0);
        } else {
            plan.guess_temperatures(world);
        }
        let weight = |(usage, body): (&Usage, &Body)| {
            usage.temperature + if is_program(world, body) { 1.0 } else { COLD_LIBRARY_WEIGHT }
        };
        let weights: Vec<f32> = plan.methods.iter().zip(&world.bodies.all).map(weight).collect();
        plan.receivers.follow_types(world, &weights);
        let size: f32 = plan.summaries.iter().map(|summary| summary.size).sum();
        plan.fit(GROWTH_LIMIT.min((code_limit as f32 / BYTES_PER_INSTRUCTION - size) / 2.0));
        world.bodies.all.par_iter_mut().enumerate().for_each(|(index, body)| {
            body.heat = plan.heat(index, body);
            if is_instrumented {
                count_branches(body, plan.receivers.origins[index], word);
            }
        });
        plan.slack =
            SLACK / world.bodies.all.iter().filter(|body| body.heat == Heat::Hot).count().max(1) as f32;
        plan
    }

    /// How many of the methods that ran were in the profile. None are if it is another program's.
    pub fn measured_methods<'w>(&self, world: &'w ClosedWorld) -> impl Iterator<Item = &'w Body> {
        let bodies = world.bodies.all.iter().zip(&self.methods);
        bodies.filter(|(_, usage)| usage.is_measured).map(|(body, _)| body)
    }

    /// Smaller for a method that should lie earlier in the executable, beside those that run as often.
    pub fn rank(&self, world: &ClosedWorld, method: cortado_model::MethodRef) -> u8 {
        let Some(index) = world.bodies.index_of(method) else { return 3 };
        match (world.bodies.all[index].heat, self.methods[index].temperature > 0.0) {
            (Heat::Hot, _) => 0,
            (_, true) => 1,
            (Heat::Warm, false) => 2,
            (Heat::Cold, false) => 3,
        }
    }

    /// A parameter that is passed to one that is dispatched on, a few calls deep, is dispatched on too.
    fn find_dispatch(&mut self) {
        for _ in 0..3 {
            let passed_on = |call: &Call| {
                let dispatched = self.summaries[call.callee as usize].dispatches_on;
                let places =
                    call.parameters.iter().enumerate().filter(|(place, _)| dispatched >> place & 1 == 1);
                places
                    .filter_map(|(_, &parameter)| parameter)
                    .fold(0, |bits, parameter| bits | 1 << parameter)
            };
            let all = |summary: &Summary| {
                summary.calls.iter().filter(|call| call.is_direct).map(passed_on).fold(0, |a: u32, b| a | b)
            };
            let found: Vec<u32> = self.summaries.par_iter().map(all).collect();
            self.summaries.iter_mut().zip(found).for_each(|(summary, bits)| summary.dispatches_on |= bits);
        }
    }

    fn guess_temperatures(&mut self, world: &ClosedWorld) {
        let start = |body: &Body| match body.method.name.bytes() {
            _ if !is_program(world, body) => 0.0,
            b"main" | b"<clinit>" => 1.0,
            _ => PROGRAM_TEMPERATURE,
        };
        let mut temperatures: Vec<f32> = world.bodies.all.iter().map(start).collect();
        temperatures.resize(self.summaries.len(), 0.0);
        spread(&world.bodies.all, &self.summaries, &mut temperatures);
        self.methods.iter_mut().zip(temperatures).for_each(|(usage, found)| usage.temperature = found);
    }

    /// Raises the lowest yield until all methods together add at most `room`.
    fn fit(&mut self, room: f32) {
        const STEP: f32 = 1.5;
        loop {
            let growth = |index: usize| {
                let budget = self.first_budget(index);
                let growth = |budget| self.growth(index, budget, self.room(index)).min(self.room(index));
                if budget.scale <= budget.allowed && !budget.is_measured || budget.scale < 1e-3 {
                    return 0;
                }
                (growth(budget) - growth(Budget { scale: 0.0, ..budget })) as u64
            };
            let total = (0..self.methods.len()).into_par_iter().map(growth).sum::<u64>() as f32;
            if total <= room.max(0.0) {
                return;
            }
            self.lowest_yield *= (total / room.max(1.0)).clamp(STEP, 8.0);
        }
    }

    fn heat(&self, index: usize, body: &Body) -> Heat {
        let (summary, usage) = (&self.summaries[index], self.methods[index]);
        let peak = if usage.is_measured { summary.peak } else { softened(summary.peak) };
        let runs_once = body.method.is_class_initializer() || summary.is_table;
        if runs_once && !summary.has_loops {
            Heat::Cold
        } else if usage.temperature * peak >= HOT * self.lowest_yield {
            Heat::Hot
        } else {
            Heat::Warm
        }
    }

    fn first_budget(&self, index: usize) -> Budget {
        let Usage { temperature, is_measured, allowed } = self.methods[index];
        Budget { scale: temperature / self.lowest_yield, is_measured, allowed }
    }

    fn room(&self, index: usize) -> f32 {
        let size = self.summaries[index].size;
        (METHOD_LIMIT - size).max((size * LEAST_ROOM).min(2.0 * METHOD_LIMIT))
    }

    /// With the number of instructions that the method may add.
    pub(super) fn budget(&self, index: usize, heat: Heat) -> (Budget, f32) {
        let (mut budget, room) = (self.first_budget(index), self.room(index));
        let mut growth = self.growth(index, budget, room);
        while budget.scale.max(budget.allowed) > 1e-3 && growth > room {
            budget.scale /= 1.5;
            budget.allowed = budget.allowed.min(budget.scale.max(budget.allowed / 1.5));
            growth = self.growth(index, budget, room);
        }
        let slack = if heat == Heat::Hot { self.slack.max(LEAST_SLACK) } else { LEAST_SLACK };
        (budget, (growth * OVERRUN + slack).min(room * OVERRUN * OVERRUN))
    }

    /// What inlining would add to a method, as far as summaries tell. It stops counting past `enough`.
    fn growth(&self, root: usize, budget: Budget, enough: f32) -> f32 {
        let (mut total, mut pending) = (0.0, vec![(root, 1.0, 0)]);
        while let Some((index, frequency, depth)) = pending.pop().filter(|_| total <= enough) {
            for call in self.summaries[index].calls.iter().filter(|call| call.is_direct) {
                let (callee, frequency) = (&self.summaries[call.callee as usize], frequency * call.frequency);
                let is_recursive = depth > 0 && [root, index].contains(&(call.callee as usize));
                if depth < DEPTH_LIMIT
                    && !is_recursive
                    && budget.admits(callee, 1, frequency, callee.promise())
                {
                    total += (callee.size - CALL_SIZE).max(0.1);
                    pending.push((call.callee as usize, frequency, depth + 1));
                }
            }
        }
        total
    }
}

impl Summary {
    /// Of any call: an object that is made in the caller may never need to exist.
    pub(super) fn promise(&self) -> f32 {
        if self.returns_new_object { 2.0 } else { 1.0 }
    }
}

fn is_program(world: &ClosedWorld, body: &Body) -> bool {
    world.universe.get(body.method.owner).is_some_and(Class::is_program)
}

/// The summaries of the bodies, then those of the virtual calls, and how each body is used by the profile.
fn survey(world: &ClosedWorld, receivers: &Receivers, runs: &[Option<Runs>]) -> (Vec<Summary>, Vec<Usage>) {
    let of_body = |estimator: &mut Estimator, (body, runs): (&Body, &Option<Runs>)| {
        let frequencies = estimator.estimate(body);
        let summary = Summary::of(body, world, receivers, frequencies);
        // Weights cannot say how long a very long loop is, but the count of its busiest branch can.
        let temperature = runs.as_ref().map_or(0.0, |runs| {
            let busiest = runs.branches.iter().max_by(|a, b| a.1.total_cmp(&b.1));
            busiest
                .map_or(0.0, |&(block, count)| count / frequencies.of_block(block).max(1.0))
                .max(runs.entries)
        });
        let allowed = match is_program(world, body) {
            _ if (body.method.is_class_initializer() || summary.is_table) && !summary.has_loops => 0.0,
            true => ALLOWED_IN_PROGRAM,
            false => ALLOWED_IN_LIBRARY,
        };
        (summary, Usage { temperature, is_measured: runs.is_some(), allowed })
    };
    let (mut summaries, methods): (Vec<Summary>, Vec<Usage>) =
        world.bodies.all.par_iter().zip(runs).map_init(Estimator::default, of_body).unzip();
    summaries.extend(receivers.by_declared_type.iter().map(|forecast| {
        let call = |&(target, frequency)| {
            let callee = world.bodies.index_of(target)? as u32;
            Some(Call { callee, frequency, is_direct: false, parameters: Default::default() })
        };
        Summary { calls: forecast.others.iter().flatten().filter_map(call).collect(), ..Summary::default() }
    }));
    (summaries, methods)
}
