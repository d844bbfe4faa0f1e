//! What the scheduler believes about a core. Both are in order and issue two instructions a cycle: code
//! that suits those loses nothing on a core that reorders by itself.

use super::Work;
use crate::Target;

/// What an instruction occupies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// There are two, so the issue width is the only limit.
    Integer,
    Multiplier,
    Memory,
    Branch,
    Float,
    Divider,
}

impl Unit {
    pub const COUNT: usize = 6;
}

#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub unit: Unit,
    /// Cycles until the result can be used.
    pub latency: u32,
}

pub struct Core {
    /// How many integer and floating-point registers the allocator has.
    pub registers: [u32; 2],
    /// In the order of [`Work`].
    latencies: [u8; 13],
}

impl Core {
    /// After the Cortex-A53 and A55.
    pub const AARCH64: Self =
        Self { registers: [26, 31], latencies: [1, 2, 3, 4, 8, 4, 1, 1, 5, 5, 15, 26, 5] };
    /// After the Cortex-A7, R52 and M7.
    pub const ARMV7: Self =
        Self { registers: [11, 15], latencies: [1, 2, 3, 3, 8, 3, 1, 1, 4, 5, 16, 30, 4] };

    pub fn of(target: Target) -> &'static Self {
        if target.word_size() == 4 { &Self::ARMV7 } else { &Self::AARCH64 }
    }

    pub fn timing(&self, work: Work) -> Timing {
        let unit = match work {
            Work::Integer | Work::Shifted => Unit::Integer,
            Work::Multiply | Work::LongMultiply => Unit::Multiplier,
            Work::Load | Work::Store => Unit::Memory,
            Work::Branch => Unit::Branch,
            Work::FloatAdd | Work::FloatMultiply | Work::Convert => Unit::Float,
            Work::Divide | Work::FloatDivide | Work::DoubleDivide => Unit::Divider,
        };
        Timing { unit, latency: self.latencies[work as usize].into() }
    }
}

/// The issue stage. Time may run either way.
#[derive(Clone, Copy, Default)]
pub struct Pipeline {
    /// In half cycles: each is a place for one instruction.
    slot: u32,
    /// The first cycle in which each unit is free.
    free: [u32; Unit::COUNT],
}

impl Pipeline {
    #[inline]
    pub fn cycle(&self) -> u32 {
        self.slot / 2
    }

    /// The first cycle from `ready` on in which `unit` could take an instruction.
    #[inline]
    pub fn earliest(&self, unit: Unit, ready: u32) -> u32 {
        self.cycle().max(ready).max(self.free[unit as usize])
    }

    /// Issues one instruction in `cycle`.
    #[inline]
    pub fn issue(&mut self, timing: Timing, cycle: u32) {
        self.slot = self.slot.max(2 * cycle) + 1;
        self.free[timing.unit as usize] = match timing.unit {
            Unit::Integer => 0,
            Unit::Divider => cycle + timing.latency,
            Unit::Multiplier | Unit::Memory | Unit::Branch | Unit::Float => cycle + 1,
        };
    }
}
