//! The whole-program optimization of one method: rounds of guarding virtual calls, inlining and optimizing.
//!
//! A callee's body is the one that the analysis kept, and its own calls are offered in turn. So methods
//! can be optimized in any order, on any thread, with the same result.

mod guards;
mod origins;
mod plan;
mod receivers;
mod seldom;
mod summary;
mod temperature;

use cortado_ir::{Body, Constant, Heat, Invoke, Op, Position, StaticType, Value};
use cortado_model::{Classes, Kind, MethodRef, Type};
use cortado_opt::{CallContext, Pipeline, Program, is_boxing};
use hashbrown::{HashMap, HashSet};

use origins::{Origins, made_classes};
pub use plan::Plan;
use plan::{Budget, DEPTH_LIMIT};
use receivers::{Guard, Test};
pub(crate) use summary::Estimator;
use summary::{Summary, source_of};

use crate::profile::count_receiver;
use crate::types::Merges;
use crate::{ClosedWorld, Scratch, Targets, map_instructions};

/// Each round can see through one more virtual call of a chain.
const HOT_ROUND_LIMIT: usize = 5;
const WARM_ROUND_LIMIT: usize = 1;
/// What a guard adds to the size of a call.
const GUARD_SIZE: usize = 5;
/// The share of a merged receiver that must come from one allocation, for a guard to test for that.
const LEAST_MADE_SHARE: f32 = 0.3;

/// How much more than the call is gained if an argument is a constant, an object that was just made, or one of a
/// known class that the callee dispatches on.
const CONSTANT_PROMISE: f32 = 0.4;
const NEW_OBJECT_PROMISE: f32 = 2.0;
const KNOWN_CLASS_PROMISE: f32 = 3.0;

/// The work on one method.
struct Rounds<'r> {
    world: &'r ClosedWorld<'r>,
    plan: &'r Plan<'r>,
    budget: Budget,
    /// How many instructions it may still add.
    room: f32,
    first_room: f32,
    /// Those of the calls that are what is left after guards, or whose receivers are counted.
    settled: HashSet<Position>,
    /// Whether calls that box stay calls, for the optimizer to pair with what unboxes.
    keeps_boxes: bool,
}

impl Plan<'_> {
    /// Leaves the optimized method in `scratch.body`.
    pub fn optimize(
        &self,
        world: &ClosedWorld,
        body: &Body,
        scratch: &mut Scratch,
        after_pass: &mut dyn FnMut(&'static str, &Body),
    ) {
        scratch.body.clone_from(body);
        let mut finish_round = |scratch: &mut Scratch| {
            world.fold_settled_statics(&mut scratch.body);
            after_pass("inline", &scratch.body);
            scratch.optimize(world, Pipeline::Native, after_pass);
        };
        let Some(index) = world.bodies.index_of(body.method) else { return finish_round(scratch) };
        let (budget, room) = self.budget(index, body.heat);
        let mut rounds = Rounds {
            world,
            plan: self,
            budget,
            room,
            first_room: room,
            settled: HashSet::new(),
            keeps_boxes: body.heat == Heat::Hot,
        };
        rounds.inline(scratch);
        finish_round(scratch);
        let round_limit = match body.heat {
            Heat::Hot => HOT_ROUND_LIMIT,
            _ if budget.is_idle() => 0,
            _ => WARM_ROUND_LIMIT,
        };
        for left in (0..round_limit).rev() {
            // What the optimizer made direct goes first: it may show the classes that a guard would only guess.
            let has_inlined = rounds.inline(scratch);
            if has_inlined {
                finish_round(scratch);
            }
            if rounds.guard(scratch, left > 0) {
                rounds.inline(scratch);
                finish_round(scratch);
            } else if !has_inlined {
                break;
            }
        }
        if std::mem::take(&mut rounds.keeps_boxes) && rounds.inline(scratch) {
            finish_round(scratch);
        }
        rounds.count_receivers(scratch);
    }
}

impl Rounds<'_> {
    fn inline(&mut self, scratch: &mut Scratch) -> bool {
        let world = self.world;
        scratch.inliner.estimates_frequencies = true;
        scratch.inliner.run(&mut scratch.body, &mut |caller, call, context: CallContext| {
            let target = world.only_target(caller, call).filter(|&it| !self.keeps_boxes || !is_boxing(it))?;
            let index = world.bodies.index_of(target)?;
            let (callee, summary) = (&world.bodies.all[index], &self.plan.summaries[index]);
            let is_chosen = self.admits(caller, call, (callee.method, summary), context.frequency, None);
            self.room -= if is_chosen { (summary.size - 2.0).max(0.1) } else { 0.0 };
            is_chosen.then_some(callee)
        })
    }

    /// `guard` is the test that would give the receiver its class.
    fn admits(
        &self,
        caller: &Body,
        call: Value,
        (target, callee): (MethodRef, &Summary),
        frequency: f32,
        guard: Option<Test>,
    ) -> bool {
        let arguments = caller.operands(call);
        let is_free = callee.size <= arguments.len() as f32 + 1.0 && self.room > -4000.0;
        // Inlined, a proxy's method would lend its receiver all the interfaces of the template.
        if !is_free && callee.size > self.room + self.first_room || self.world.is_proxy_template(target.owner)
        {
            return false;
        }
        // Calls are offered in the order of the code, so the last of the room is kept for those that yield the most.
        let budget = match (self.room - callee.size) / self.first_room {
            _ if is_free => self.budget,
            0.4.. => self.budget,
            0.0.. => self.budget.reduced(4.0),
            _ => self.budget.reduced(60.0),
        };
        let promises = arguments.iter().enumerate().map(|(place, &argument)| {
            let is_dispatched =
                callee.dispatches_on.checked_shr(place as u32).is_some_and(|bits| bits & 1 == 1);
            self.promise(caller, argument, is_dispatched, place == 0 && guard.is_some())
        });
        let promise = callee.promise() + promises.sum::<f32>();
        let saved = arguments.len().saturating_sub(if guard.is_some() { GUARD_SIZE } else { 0 });
        let frames = || {
            let first = &caller.positions[caller[call].position];
            std::iter::successors(Some(first), |frame| Some(&caller.positions[frame.caller?]))
        };
        // A method may be inlined into itself once, which halves the depth of its recursion.
        budget.admits(callee, saved, frequency, promise)
            && frames().count() <= 2 * DEPTH_LIMIT as usize
            && frames().filter(|frame| frame.method == target).count() <= usize::from(frequency > 0.1)
    }

    fn promise(&self, caller: &Body, argument: Value, is_dispatched: bool, is_guarded: bool) -> f32 {
        let has_leaf_type = || match caller.static_type(argument) {
            StaticType::Of(ty) => self.world.instances(ty).len() == 1 && self.world.class(ty).is_some(),
            _ => false,
        };
        match caller[source_of(caller, argument)].op {
            Op::New(_) | Op::Const(Constant::String(_)) if is_dispatched => KNOWN_CLASS_PROMISE + 1.0,
            Op::Invoke(Invoke::Static, _, method) if is_boxing(method) && is_dispatched => {
                KNOWN_CLASS_PROMISE + 1.0
            }
            Op::New(_) | Op::NewArray(_) => NEW_OBJECT_PROMISE,
            Op::Const(_) | Op::ClassConstant(_) => CONSTANT_PROMISE,
            _ if is_dispatched
                && caller[argument].kind == Kind::Reference
                && (is_guarded || has_leaf_type()) =>
            {
                KNOWN_CLASS_PROMISE
            }
            _ => 0.0,
        }
    }

    fn is_open(&self, body: &Body, value: Value) -> bool {
        matches!(body[value].op, Op::Invoke(Invoke::Virtual | Invoke::Interface, ..))
            && !self.settled.contains(&body[value].position)
            && self.world.only_target(body, value).is_none()
    }

    /// Guards the virtual calls whose likely targets would then be inlined.
    fn guard(&mut self, scratch: &mut Scratch, has_next_round: bool) -> bool {
        let body = &mut scratch.body;
        if !body.instructions().any(|value| self.is_open(body, value)) {
            return false;
        }
        let frequencies = scratch.estimator.estimate(body);
        let merges = Merges::of(body, |block, edge| frequencies.of_edge(block, edge));
        let (mut chosen, mut merged) = (HashMap::new(), Vec::new());
        scratch.cfg.compute(body);
        for &call in scratch.cfg.reverse_postorder().iter().flat_map(|&block| &body[block].instructions) {
            let frequency = frequencies.of_block(body[call].block);
            if !self.is_open(body, call) || !self.budget.admits_any(frequency) {
                continue;
            }
            let receiver = source_of(body, body.operands(call)[0]);
            // The next round may see the receiver being made.
            let makes_object = |guard: &Guard| {
                self.world
                    .bodies
                    .index_of(guard.target)
                    .is_some_and(|it| self.plan.summaries[it].returns_new_object)
            };
            if has_next_round
                && chosen.get(&receiver).is_some_and(|it: &Vec<Guard>| it.iter().any(makes_object))
            {
                continue;
            }
            let classes = made_classes(body, &scratch.cfg, receiver, |edge| {
                frequencies.of_edge(edge.from, edge.edge as usize)
            });
            let by_origin = self
                .guards_by_origin(body, call, &classes)
                .filter(|it| self.paying(body, call, frequency, it) == it.len());
            if let Some(guards) = by_origin {
                merged.push((call, receiver, classes));
                chosen.insert(call, guards);
                continue;
            }
            let mut guards = self.plan.receivers.forecast(self.world, body, call, Some(&merges)).guards;
            // Each test relies on those before it. The one that needs no test comes free.
            let paying = self.paying(body, call, frequency, &guards);
            let is_last_free = matches!(guards[paying..], [Guard { test: Test::Otherwise(_), .. }]);
            guards.truncate(paying + usize::from(is_last_free));
            if paying > 0 {
                chosen.insert(call, guards);
            }
        }
        let (mut split, mut origins) = (HashMap::new(), HashMap::new());
        for (call, receiver, classes) in merged {
            let found =
                split.entry(receiver).or_insert_with(|| Origins::new(body, &scratch.cfg, receiver, &classes));
            origins.insert(call, found.clone());
        }
        if !chosen.is_empty() {
            self.settle(scratch, &chosen, &origins);
        }
        !chosen.is_empty()
    }

    /// How many of the guards there are, up to the last whose target would be inlined.
    fn paying(&self, body: &Body, call: Value, frequency: f32, guards: &[Guard]) -> usize {
        let pays = |guard: &Guard| {
            let Some(index) = self.world.bodies.index_of(guard.target) else { return false };
            let callee = (guard.target, &self.plan.summaries[index]);
            self.admits(body, call, callee, frequency * guard.share, Some(guard.test))
        };
        guards.iter().rposition(pays).map_or(0, |last| last + 1)
    }

    /// An instrumented build must count every receiver.
    fn guards_by_origin(&self, body: &Body, call: Value, classes: &[(Type, f32)]) -> Option<Vec<Guard>> {
        let Op::Invoke(invoke, _, method) = body[call].op else { return None };
        let guard = |&(class, share): &(Type, f32)| {
            Some(Guard {
                test: Test::Exact(class),
                target: self.world.devirtualize(invoke, method, class, true)?,
                share,
            })
        };
        let is_likely = classes.first()?.1 >= LEAST_MADE_SHARE && self.plan.instrumented_word.is_none();
        classes.iter().map(guard).collect::<Option<_>>().filter(|_| is_likely)
    }

    fn count_receivers(&mut self, scratch: &mut Scratch) {
        if self.plan.instrumented_word.is_some() {
            let open = scratch.body.instructions().filter(|&value| self.is_open(&scratch.body, value));
            let unguarded = open.map(|call| (call, Vec::new())).collect();
            self.settle(scratch, &unguarded, &HashMap::new());
        }
    }

    fn settle(
        &mut self,
        scratch: &mut Scratch,
        calls: &HashMap<Value, Vec<Guard>>,
        origins: &HashMap<Value, Origins>,
    ) {
        map_instructions(&mut scratch.body, &mut scratch.cfg, |editor, _, call| {
            let Some(guards) = calls.get(&call) else { return editor.keep(call) };
            if let Some(word) = self.plan.instrumented_word {
                let contexts = self.plan.receivers.contexts(self.world, editor.body, call);
                count_receiver(editor, word, contexts, editor.body.operands(call)[0]);
            }
            if guards.is_empty() {
                return editor.keep(call);
            }
            editor.position = editor.body.positions.push(editor.body.positions[editor.position]);
            self.settled.insert(editor.position);
            self.room -= (GUARD_SIZE * guards.len()) as f32;
            guards::guard(editor, call, guards, origins.get(&call));
        });
    }
}

impl ClosedWorld<'_> {
    /// The one method that a call can run.
    pub fn only_target(&self, body: &Body, call: Value) -> Option<MethodRef> {
        match body[call].op {
            Op::Invoke(Invoke::Static | Invoke::Special, _, method) => Some(method),
            Op::Invoke(invoke, _, method) => {
                match (self.targets(method)?, body[body.resolve(body.operands(call)[0])].op) {
                    (Targets::One(target), _) => Some(target),
                    (_, Op::New(receiver)) => self.devirtualize(invoke, method, receiver, true),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn fold_settled_statics(&self, body: &mut Body) {
        for place in 0..body.layout.len() {
            for index in 0..body[body.layout[place]].instructions.len() {
                let value = body[body.layout[place]].instructions[index];
                if let Op::GetStatic(field) = body[value].op
                    && let Some(constant) = self.final_constant(field)
                {
                    let constant = body.intern(constant);
                    body.replace(value, constant);
                }
            }
        }
        body.sweep();
    }
}
