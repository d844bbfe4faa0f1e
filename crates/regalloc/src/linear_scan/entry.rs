//! What is in registers when a block starts.
//!
//! A block takes over the registers of one predecessor, and the other edges adapt to it. A loop's header also
//! looks ahead, so that spills and reloads happen before the loop and not in it. Nothing is in a register at
//! a handler but the exception.

use cranelift_entity::EntityRef;

use super::flow::early;
use super::function::Edge;
use super::lists::refill;
use super::scan::{LoopState, Scan, Tenant};
use super::{Class, Constraint, Incoming, Input, Reg, RegSet, Var};

/// How many instructions of a loop its header looks at, so that deep nests stay linear.
const MAX_SURVEYED: usize = 2000;
/// A variable with this many uses in a loop is taken to be worth its register.
const MAX_WEIGHED_USES: usize = 64;
/// Edges with less than this share of a merge load and store whatever suits the others.
const MINOR_SHARE: f32 = 0.2;

#[derive(Default)]
pub(super) struct LoopScratch {
    /// What the loop reads but does not define, in order of first use.
    invariants: Vec<Var>,
    /// By block of the loop: whether the header reaches it without a call.
    is_reached: Vec<bool>,
}

#[derive(Default)]
struct Survey {
    can_avoid_calls: bool,
    demands: RegSet,
    /// By class: the most variables that are live at once.
    pressure: [i32; 2],
}

impl<'a> Scan<'a> {
    pub fn enter(&mut self) {
        let Input { function, flow, intervals, .. } = self.input;
        let start = self.start();
        for &(var, place) in function.incoming(self.block) {
            match (place, intervals.live_until(var, start)) {
                (_, None) => {}
                (Incoming::Register(reg), Some(until)) => {
                    self.settle(reg, Tenant { var, until });
                    self.set_dirty(var, true);
                }
                (Incoming::Stack(_), Some(_)) => self.require_slot(var),
            }
        }
        if self.block != 0 && !flow.is_handler(function, self.block) {
            let model = self.model_edge();
            model.into_iter().for_each(|edge| self.inherit(edge));
            match flow.loop_of(self.block).filter(|&number| flow.loops[number].blocks.start == self.block) {
                Some(number) => self.enter_loop(number, model),
                None => self.place_params(model),
            }
        }
        for &param in function.params(self.block) {
            self.set_dirty(param, self.home(param).is_some());
            match self.home(param) {
                None => self.require_slot(param),
                home => self.state.vars[param.index()].preferred = home,
            }
        }
    }

    fn start(&self) -> u32 {
        early(self.input.function.insts(self.block).start)
    }

    /// The edges from blocks that were scanned already, leaving out cold ones into hot code.
    fn known_edges(&self) -> impl Iterator<Item = &'a Edge> + use<'a> {
        let (Input { function, flow, .. }, block) = (self.input, self.block);
        let is_cold = move |block: usize| function.blocks[block].is_cold;
        let earlier = flow.edges_to(function, block).take_while(move |edge| (edge.source as usize) < block);
        let takes_cold = is_cold(block) || earlier.clone().all(|edge| is_cold(edge.source as usize));
        earlier.filter(move |edge| takes_cold || !is_cold(edge.source as usize))
    }

    /// The edge that brings the most in registers most often, which is likely one without a call before it.
    fn model_edge(&self) -> Option<&'a Edge> {
        let worth = |edge: &Edge| {
            let held = self.state.choices.exits.get(edge.source as usize).len();
            self.input.function.edge_frequency(edge) * (1 + held) as f32
        };
        self.known_edges().max_by(|left, right| worth(left).total_cmp(&worth(right)))
    }

    fn inherit(&mut self, model: &Edge) {
        let (start, source) = (self.start(), model.source as usize);
        for index in 0..self.state.choices.exits.get(source).len() {
            let (reg, var) = self.state.choices.exits.get(source)[index];
            let hoisted = Some(self.state.vars[var.index()].hoisted_until).filter(|&until| until > start);
            if let Some(until) = hoisted.or_else(|| self.input.intervals.live_in_until(var, start)) {
                self.settle(reg, Tenant { var, until });
                self.set_dirty(var, self.state.choices.dirty_exits[source].contains(reg));
            }
        }
        if self.known_edges().nth(1).is_some() {
            self.merge();
        }
    }

    /// Gives up what common edges would have to load in vain, and decides what counts as stored.
    fn merge(&mut self) {
        let (mut total, mut held, mut dirty) = (0.0, [0.0; Reg::COUNT], [0.0; Reg::COUNT]);
        for edge in self.known_edges() {
            let (source, frequency) = (edge.source as usize, self.input.function.edge_frequency(edge));
            total += frequency;
            for &(there, var) in self.state.choices.exits.get(source) {
                let Some(reg) = self.home(var) else { continue };
                held[reg.index()] += frequency;
                if self.state.choices.dirty_exits[source].contains(there) {
                    dirty[reg.index()] += frequency;
                }
            }
        }
        for reg in self.occupied.iter() {
            let var = self.tenant(reg).var;
            self.set_dirty(var, dirty[reg.index()] > MINOR_SHARE * total);
            if held[reg.index()] < (1.0 - MINOR_SHARE) * total
                && !self.is_used_before_call(var, self.start())
                && !self.is_used_in_fast_loop(var)
            {
                self.set_dirty(var, false);
                self.release(reg);
            }
        }
    }

    /// Whether the innermost loop can go round without a call, and reads it often enough.
    fn is_used_in_fast_loop(&self, var: Var) -> bool {
        self.input.flow.loop_of(self.block).is_some_and(|number| {
            self.state.loops[number].can_avoid_calls
                && self.distance(var, self.start()).loops_left == 0
                && self.repays_reloads(var, number)
        })
    }

    /// Whether the loop reads it at least as often as its calls would drive it out. Passing it on is no reading, since
    /// that can leave it in its slot.
    fn repays_reloads(&self, var: Var, number: usize) -> bool {
        let Input { function, flow, intervals, .. } = self.input;
        let (span, mut owed) = (&flow.loops[number].positions, self.state.loops[number].reloads);
        let uses = intervals.uses_from(var, span.start).iter().take_while(|next| next.position < span.end);
        let mut reads = uses.enumerate().map(|(count, next)| {
            let block = flow.block_at(next.position);
            match next.position + 1 == early(function.insts(block).end) {
                _ if count == MAX_WEIGHED_USES => f32::INFINITY,
                true => 0.0,
                false => function.blocks[block].frequency,
            }
        });
        owed <= 0.0
            || reads.any(|frequency| {
                owed -= frequency;
                owed <= 0.0
            })
    }

    /// Leaves in their slots those that a call would drive there before their first use.
    fn place_params(&mut self, model: Option<&Edge>) {
        let (Input { function, flow, intervals, .. }, start) = (self.input, self.start());
        // Those that can stay where their arguments are go first.
        for is_first_round in [true, false] {
            for (index, &var) in function.params(self.block).iter().enumerate() {
                let Some(until) = intervals.live_until(var, start) else { continue };
                let is_wanted = until <= flow.next_call(start).saturating_add(1)
                    || self.is_used_before_call(var, start)
                    || self.is_used_in_fast_loop(var);
                if !is_wanted || self.home(var).is_some() {
                    continue;
                }
                let tenant = Tenant { var, until };
                let reg = if is_first_round {
                    model.and_then(|edge| {
                        let there = self.state.choices.exits.get(edge.source as usize);
                        let (reg, _) = there.iter().find(|&&(_, held)| held == function.args(edge)[index])?;
                        Some(*reg).filter(|&reg| (self.usable - self.occupied).contains(reg))
                    })
                } else {
                    self.deserved_register(tenant, self.pool(var), start)
                };
                let Some(reg) = reg else { continue };
                if self.occupied.contains(reg) {
                    self.release(reg);
                }
                self.settle(reg, tenant);
            }
        }
    }

    fn enter_loop(&mut self, number: usize, model: Option<&Edge>) {
        let survey = self.survey(number);
        let Input { function, flow, .. } = self.input;
        let calls = flow.calls_in(&flow.loops[number]);
        self.state.loops[number].can_avoid_calls = survey.can_avoid_calls;
        self.state.loops[number].reloads = calls.min(function.blocks[self.block].frequency);
        let calls_often = model.is_some_and(|edge| calls >= function.edge_frequency(edge));
        // The back edge would have to reload whatever a call in the loop drives out.
        for reg in self.occupied.iter() {
            let var = self.tenant(reg).var;
            let is_kept = match survey.can_avoid_calls {
                true => !calls_often || self.is_used_in_fast_loop(var),
                false => self.is_used_before_call(var, self.start()),
            };
            if calls_often {
                self.set_dirty(var, false);
            }
            if !is_kept {
                self.release(reg);
            }
        }
        self.place_params(model);
        if survey.can_avoid_calls {
            [Class::Integer, Class::Float]
                .into_iter()
                .for_each(|class| self.fill_for_loop(number, class, &survey));
        }
        for reg in (self.occupied & survey.demands).iter() {
            let tenant = self.tenant(reg);
            if let Some(quiet) = (self.pool(tenant.var) - self.occupied - survey.demands).first() {
                self.release(reg);
                self.settle(quiet, tenant);
            }
        }
        for reg in self.occupied.iter() {
            let var = self.tenant(reg).var;
            self.state.vars[var.index()].preferred = Some(reg);
        }
        self.state.loops[number] = LoopState { registers: self.occupied, ..self.state.loops[number] };
    }

    /// Shares out the registers that the loop's own values leave: first to the values that it reads, then to
    /// its constants, then to what merely lives through it.
    fn fill_for_loop(&mut self, number: usize, class: Class, survey: &Survey) {
        let (Input { function, flow, intervals, .. }, start) = (self.input, self.start());
        let pool = self.usable & RegSet::of_class(class);
        let is_own = |var: Var| function.vars[var].class == class && !intervals.ranges(var).is_empty();
        let params = function.params(self.block).iter().filter(|&&param| is_own(param)).count() as i32;
        let through = intervals.pressure[start as usize][class as usize] - params;
        // One more is for what the ranges do not show: a copy for a two-address instruction, or a constant.
        let mut room = pool.len() as i32 - (survey.pressure[class as usize] - through) - 1;
        let mut idle = RegSet::EMPTY;
        for reg in (self.occupied & RegSet::of_class(class)).iter() {
            let var = self.tenant(reg).var;
            if intervals.definition(var) != start {
                if self.is_used_in_fast_loop(var) { room -= 1 } else { idle |= reg }
            }
        }
        for wants_constants in [false, true] {
            for index in 0..self.state.loop_scratch.invariants.len() {
                let var = self.state.loop_scratch.invariants[index];
                let data = function.vars[var];
                if room <= 0
                    || data.class != class
                    || data.is_constant != wants_constants
                    || self.home(var).is_some()
                    || !self.repays_reloads(var, number)
                {
                    continue;
                }
                let end = data.is_constant.then_some(flow.loops[number].positions.end);
                let Some(until) = end.or_else(|| intervals.live_in_until(var, start)) else { continue };
                let tenant = Tenant { var, until };
                let free = self.free_register(tenant, pool, RegSet::EMPTY, start);
                let Some(reg) = free.or_else(|| self.victim(idle & pool, start)) else { continue };
                if free.is_none() {
                    self.release(reg);
                    idle -= reg;
                }
                if data.is_constant {
                    let hoisted_until = &mut self.state.vars[var.index()].hoisted_until;
                    *hoisted_until = until.max(*hoisted_until);
                }
                self.settle(reg, tenant);
                // An edge that still has it dirty stores it.
                self.set_dirty(var, false);
                room -= 1;
            }
        }
        while idle.len() as i32 > room
            && let Some(reg) = self.victim(idle, start)
        {
            self.release(reg);
            idle -= reg;
        }
    }

    fn survey(&mut self, number: usize) -> Survey {
        let Input { function, flow, intervals, .. } = self.input;
        let (span, header) = (&flow.loops[number], self.block);
        let limit = function.insts(header).start + MAX_SURVEYED;
        let (scratch, vars) = (&mut self.state.loop_scratch, &mut self.state.vars);
        scratch.invariants.clear();
        refill(&mut scratch.is_reached, span.blocks.len().min(MAX_SURVEYED + 1), false);
        scratch.is_reached[0] = true;
        let mut survey = Survey::default();
        for block in span.blocks.clone().take_while(|&block| function.insts(block).start < limit) {
            if function.blocks[block].is_cold && !function.blocks[header].is_cold {
                continue;
            }
            let mut is_reached = scratch.is_reached[block - header];
            for inst in function.insts(block).take(MAX_SURVEYED) {
                if function.insts[inst].clobbers == RegSet::ALL {
                    is_reached = false;
                    continue;
                }
                survey.demands |= flow.demands(inst);
                for live in &intervals.pressure[early(inst) as usize..][..2] {
                    survey.pressure = [0, 1].map(|class| survey.pressure[class].max(live[class]));
                }
                for operand in function.operands(inst).iter().filter(|operand| operand.is_use()) {
                    let (var, stamp) = (operand.var, number as u32 + 1);
                    if matches!(operand.constraint, Constraint::Register | Constraint::RegisterOrSlot)
                        && !span.positions.contains(&intervals.definition(var))
                        && std::mem::replace(&mut vars[var.index()].surveyed, stamp) != stamp
                    {
                        scratch.invariants.push(var);
                    }
                }
            }
            let onward = function.edges_from(block).iter().filter(|edge| is_reached && !edge.is_catch);
            for target in
                onward.map(|edge| edge.target as usize).filter(|target| span.blocks.contains(target))
            {
                if target == header || function.insts(target).start >= limit {
                    survey.can_avoid_calls = true;
                } else {
                    scratch.is_reached[target - header] = true;
                }
            }
        }
        survey
    }
}
