//! Register allocation for native code: linear scan with splitting, and the resolver that turns its choices
//! into moves, a frame and stack maps.
//!
//! Fill a [`Function`], give it to an [`Allocator`], and emit from the [`Allocation`]. Keep both between
//! functions: once warm they allocate no memory. [`check`] replays the result symbolically.

mod allocation;
mod check;
mod choice;
mod describe;
mod entry;
mod flow;
mod function;
mod instruction;
mod intervals;
mod lists;
mod machine;
mod parallel_move;
mod resolve;
mod scan;
mod spill_slots;
mod stores;
#[cfg(test)]
mod tests;

pub use allocation::{Allocation, Frame, Location, Move};
pub use check::check;
pub use function::{Constraint, Function, Incoming, Operand, Role, Safepoint, VarData};
pub use machine::{Class, Machine, Reg, RegSet};

pub use crate::Var;

#[derive(Default)]
pub struct Allocator {
    flow: flow::Flow,
    intervals: intervals::Intervals,
    scan: scan::State,
    slots: spill_slots::SpillSlots,
    resolver: resolve::Buffers,
    allocation: Allocation,
}

impl Allocator {
    /// # Panics
    /// If the function breaks a rule of [`Function`], or one instruction needs more registers than exist.
    pub fn allocate(&mut self, function: &Function, machine: &Machine) -> &Allocation {
        let Self { flow, intervals, scan, slots, resolver, allocation } = self;
        flow.compute(function);
        intervals.compute(function, flow);
        let input = Input { function, machine, flow, intervals };
        let choices = scan.run(input);
        slots.assign(input, choices, &mut allocation.frame);
        resolver.resolve(input, choices, slots, allocation);
        allocation
    }

    /// What [`Self::allocate`] last returned.
    pub fn allocation(&self) -> &Allocation {
        &self.allocation
    }
}

/// What every phase after liveness reads.
#[derive(Clone, Copy)]
struct Input<'a> {
    function: &'a Function,
    machine: &'a Machine,
    flow: &'a flow::Flow,
    intervals: &'a intervals::Intervals,
}
