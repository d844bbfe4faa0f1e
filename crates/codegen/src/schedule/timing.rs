//! What the scheduler believes about a core. Both issue two instructions a cycle, and issue and complete
//! them in order: code that suits those loses nothing on a core that reorders by itself.

use super::{Behaviour, Work};
use crate::Target;

/// What an instruction occupies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Unit {
    /// There are two, so the issue width is the only limit.
    Integer,
    Multiplier,
    Memory,
    Branch,
    Float,
    Divider,
}

const UNITS: usize = Unit::Divider as usize + 1;

/// In cycles.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    unit: Unit,
    /// From the start of a composite to its last machine instruction, which the rest is about.
    pub internal: u32,
    /// Until it is complete, and anything can use its result.
    pub latency: u32,
    /// Whether arithmetic can have its result sooner.
    forwards: bool,
    /// By how much, if this is the user.
    slack: u32,
}

impl Timing {
    /// From its last machine instruction to the first of one that uses its result.
    #[inline]
    pub fn delay(&self, user: &Self) -> u32 {
        self.latency.saturating_sub(if self.forwards { user.slack } else { 0 })
    }

    /// Of two instructions that stay together, the second waiting for the first.
    pub fn then(self, next: Self) -> Self {
        Self { internal: self.internal + self.delay(&next) + next.internal, slack: self.slack, ..next }
    }
}

pub struct Core {
    /// How many integer and floating-point registers the allocator has.
    pub registers: [u32; 2],
    /// In the order of [`Work`].
    latencies: [u8; 13],
    /// Of plain arithmetic. A shifter or a multiplier needs its operands a cycle sooner.
    slack: u32,
    forwards_loads: bool,
}

impl Core {
    /// After the Cortex-A53 and A55.
    const AARCH64: Self = Self {
        registers: [26, 31],
        latencies: [3, 3, 4, 4, 8, 4, 4, 0, 6, 6, 16, 28, 6],
        slack: 2,
        forwards_loads: false,
    };
    /// After the Cortex-R52 and M7.
    const ARMV7: Self = Self {
        registers: [11, 15],
        latencies: [3, 3, 4, 4, 8, 4, 4, 0, 6, 6, 14, 26, 5],
        slack: 1,
        forwards_loads: true,
    };

    pub fn of(target: Target) -> &'static Self {
        if target == Target::Armv7 { &Self::ARMV7 } else { &Self::AARCH64 }
    }

    pub fn timing(&self, Behaviour { work, leading, .. }: Behaviour) -> Timing {
        let (unit, forwards, slack) = match work {
            Work::Integer => (Unit::Integer, true, self.slack),
            Work::Shifted => (Unit::Integer, true, self.slack - 1),
            Work::Multiply | Work::LongMultiply => (Unit::Multiplier, true, self.slack - 1),
            Work::Load | Work::Store => (Unit::Memory, self.forwards_loads, 0),
            // Its operands go to a comparison, if it has one.
            Work::Branch => (Unit::Branch, false, if leading > 0 { self.slack } else { 0 }),
            Work::FloatAdd | Work::FloatMultiply | Work::Convert => (Unit::Float, false, 0),
            Work::Divide | Work::FloatDivide | Work::DoubleDivide => (Unit::Divider, false, 0),
        };
        // Each leading instruction is taken to be plain arithmetic that the next one waits for.
        let integer = u32::from(self.latencies[Work::Integer as usize]);
        let last_step = integer - if work == Work::Branch { 0 } else { slack };
        let internal =
            leading.checked_sub(1).map_or(0, |rest| u32::from(rest) * (integer - self.slack) + last_step);
        Timing { unit, internal, latency: self.latencies[work as usize].into(), forwards, slack }
    }
}

/// The issue stage. Time may run either way.
#[derive(Clone, Copy, Default)]
pub struct Pipeline {
    /// In half cycles: each is a place for one instruction.
    slot: u32,
    /// The first cycle in which each unit is free.
    free: [u32; UNITS],
}

impl Pipeline {
    #[inline]
    pub fn cycle(&self) -> u32 {
        self.slot / 2
    }

    /// The first cycle from `ready` on in which the instruction could issue.
    #[inline]
    pub fn earliest(&self, timing: &Timing, ready: u32) -> u32 {
        self.cycle().max(ready).max(self.free[timing.unit as usize])
    }

    #[inline]
    pub fn issue(&mut self, timing: &Timing, cycle: u32) {
        self.slot = self.slot.max(2 * cycle) + 1;
        self.free[timing.unit as usize] = match timing.unit {
            Unit::Integer => 0,
            Unit::Divider => cycle + timing.latency,
            Unit::Multiplier | Unit::Memory | Unit::Branch | Unit::Float => cycle + 1,
        };
    }
}
