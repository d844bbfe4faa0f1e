//! Which register a variable gets, and which one gives way. Nothing here affects correctness.

use cranelift_entity::EntityRef;

use super::flow::NONE;
use super::scan::{Scan, Tenant};
use super::{Input, Reg, RegSet, Var};

/// How many loops out a search for the next use goes.
const MAX_LOOP_LEVELS: usize = 4;
/// How many uses ahead a fixed register still attracts a variable.
const MAX_HINTING_USES: usize = 3;

/// How far off a variable's next use is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Distance {
    pub loops_left: u32,
    positions: u32,
}

impl Distance {
    const NEVER: Self = Self { loops_left: u32::MAX, positions: u32::MAX };
}

impl Scan<'_> {
    /// A use earlier in a loop counts, by way of the back edge.
    pub fn distance(&self, var: Var, from: u32) -> Distance {
        let intervals = self.input.intervals;
        let next = intervals.uses_from(var, from).first().map_or(NONE, |next| next.position);
        let mut loops_left = 0;
        for around in self.input.flow.loops_around(self.block).take(MAX_LOOP_LEVELS) {
            let span = &around.positions;
            if next < span.end {
                break;
            }
            if !span.contains(&intervals.definition(var))
                && let Some(first) = intervals.uses_from(var, span.start).first()
                && first.position < from
            {
                return Distance { loops_left, positions: span.end - from + first.position - span.start };
            }
            loops_left += 1;
        }
        if next == NONE { Distance::NEVER } else { Distance { loops_left, positions: next - from } }
    }

    /// The distance, stretched for what is cheap to give up: a constant, or a value that is stored anyway.
    fn dispensability(&self, tenant: Tenant, from: u32) -> Distance {
        if tenant.until < from {
            return Distance::NEVER;
        }
        let is_stored = !self.is_dirty(tenant.var);
        let weight = if self.is_constant(tenant.var) { 4 } else { 1 + u32::from(is_stored) };
        let distance = self.distance(tenant.var, from);
        Distance { positions: distance.positions.saturating_add(1).saturating_mul(weight), ..distance }
    }

    pub fn is_used_before_call(&self, var: Var, from: u32) -> bool {
        let next = self.input.intervals.uses_from(var, from).first();
        next.is_some_and(|next| next.position < self.input.flow.next_call(from))
    }

    /// The usable registers of the variable's class.
    #[inline]
    pub fn pool(&self, var: Var) -> RegSet {
        self.usable & RegSet::of_class(self.input.function.vars[var].class)
    }

    /// One of `among` that would save a move later.
    pub fn hint(&self, var: Var, among: RegSet, from: u32) -> Option<Reg> {
        let intervals = self.input.intervals;
        intervals.lineage(var).find_map(|heir| {
            let from = if heir == var { from } else { intervals.definition(heir) };
            let call = self.input.flow.next_call(from);
            let uses = intervals.uses_from(heir, from).iter().take(MAX_HINTING_USES);
            let fixed = uses.take_while(|next| next.position <= call).find_map(|next| next.fixed);
            let preferred = self.state.vars[heir.index()].preferred;
            let hints = if heir == var { [fixed, preferred] } else { [preferred, fixed] };
            hints.into_iter().flatten().find(|&reg| among.contains(reg))
        })
    }

    /// Of the registers that suit equally, it takes one of `favoured`.
    pub fn free_register(&self, tenant: Tenant, pool: RegSet, favoured: RegSet, from: u32) -> Option<Reg> {
        let free = pool - self.occupied;
        if free.len() <= 1 {
            return free.first();
        }
        self.hint(tenant.var, free, from).or_else(|| {
            let innermost = self.input.flow.loop_of(self.block);
            let reserved = innermost.map_or(RegSet::EMPTY, |number| self.state.loops[number].registers);
            let quiet = free.avoiding(self.input.flow.demands_within(from..tenant.until)).avoiding(reserved);
            (quiet & favoured).first().or(quiet.first())
        })
    }

    /// The register in which the block's next call wants the variable, if its tenant only waits for that
    /// call to drive it out.
    pub fn argument_register(&self, tenant: Tenant, pool: RegSet, from: u32) -> Option<Reg> {
        let Input { flow, intervals, .. } = self.input;
        let call = flow.next_call(from);
        if call == NONE || tenant.until <= call || flow.block_at(call) != self.block {
            return None;
        }
        let argument = intervals.uses_from(tenant.var, call).first().filter(|next| next.position == call)?;
        argument.fixed.filter(|&reg| (pool & self.occupied).contains(reg)).filter(|&reg| {
            let Tenant { var, until } = self.tenant(reg);
            until > call + 1
                && intervals.uses_from(var, from).first().is_none_or(|next| next.position >= call)
        })
    }

    /// The register, of these occupied ones, whose tenant is missed least.
    pub fn victim(&self, pool: RegSet, from: u32) -> Option<Reg> {
        pool.iter().max_by_key(|&reg| self.dispensability(self.tenant(reg), from))
    }

    /// For a variable that can do without: a free register, or one whose tenant needs it less.
    pub fn deserved_register(&self, tenant: Tenant, pool: RegSet, from: u32) -> Option<Reg> {
        self.free_register(tenant, pool, RegSet::EMPTY, from).or_else(|| {
            let own = self.dispensability(tenant, from);
            self.victim(pool, from).filter(|&reg| self.dispensability(self.tenant(reg), from) > own)
        })
    }
}
