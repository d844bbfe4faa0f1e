//! Generations of memory: whether what the walk remembered about a location still holds.
//!
//! One counter gives every event a time. The last write of each alias class, the last barrier and the last
//! merge on the way down the dominator tree are kept apart. A write or barrier since is final; a merge only
//! means that other paths exist, and memory SSA is asked about those.

use cortado_ir::{AliasClass, Block, Body, Memory};

use super::memory_ssa::MemorySsa;
use super::table::ScopedTable;
use crate::context::Graph;

#[derive(Clone, Copy, Default)]
pub(super) struct Clock {
    barrier: u32,
    merge: u32,
    /// The last write of any class, or barrier.
    write: u32,
}

#[derive(Default)]
pub(super) struct Generations {
    pub now: u32,
    pub clock: Clock,
    writes: ScopedTable<AliasClass, u32>,
    ssa: MemorySsa,
}

impl Generations {
    pub fn reset(&mut self, collide_hashes: bool) {
        (self.now, self.clock) = (0, Clock::default());
        self.writes.reset(collide_hashes);
        self.ssa.reset();
    }

    pub fn open(&mut self, depth: u32) {
        self.writes.open(depth);
    }

    /// Goes on from the end of a block's immediate dominator.
    pub fn enter(&mut self, clock: Clock, is_merge: bool) {
        self.clock = clock;
        if is_merge {
            self.now += 1;
            self.clock.merge = self.now;
        }
    }

    /// A release fence changes nothing that this thread can read.
    #[inline]
    pub fn advance(&mut self, memory: Memory) {
        match memory {
            Memory::None | Memory::Read(_) | Memory::ReadAll | Memory::ReleaseFence => return,
            Memory::Write(class) => self.writes.insert(class, self.now + 1),
            Memory::Barrier => self.clock.barrier = self.now + 1,
        }
        self.now += 1;
        self.clock.write = self.now;
    }

    /// Whether `class`, or with `None` all of memory, is in block `here` as it was at `time` in block `there`.
    pub fn is_unchanged(
        &mut self,
        body: &Body,
        graph: &Graph,
        class: Option<AliasClass>,
        (time, there): (u32, Block),
        here: Block,
    ) -> bool {
        let spares =
            |class| time >= self.clock.barrier && self.writes.get(&class).is_none_or(|write| time >= write);
        (time >= self.clock.write || class.is_some_and(spares))
            && (time >= self.clock.merge || self.ssa.is_unchanged(body, graph, class, there, here))
    }
}
