//! JVM locals: coalesce, then first fit.
//!
//! A web has one slot. The busiest webs get the slots with one-byte loads and stores. The rest are placed
//! in the order in which they begin, as scopes would place them, which keeps successive frames alike.

mod framed;

use std::cmp::Reverse;
use std::ops::Range;

use cranelift_entity::EntityRef;

use self::framed::FrameModel;
pub use self::framed::{FrameHints, FramedBlock};
use crate::webs::Webs;
use crate::{Function, Liveness, Var};

/// Slots below this have instructions of their own (`iload_3`).
const SHORT_SLOTS: usize = 4;
/// So many are quickly tried one by one.
const FEW_SLOTS: usize = 32;
/// Leaves room for a second word.
const SLOT_LIMIT: usize = u16::MAX as usize - 1;

#[derive(Default)]
pub struct Slots {
    webs: Webs,
    order: Vec<usize>,
    /// For each slot, `words` of bits by position.
    occupied: Vec<u64>,
    words: usize,
    slot_count: usize,
    /// A position, and how many slots from the first long one on are known to be taken there.
    crowd: (u32, usize),
    model: FrameModel,
}

impl Slots {
    /// Returns `false` when the variables do not fit in 65,535 slots.
    pub fn allocate(&mut self, function: &Function, liveness: &Liveness) -> bool {
        self.allocate_with(function, liveness, |this, order| {
            order.sort_unstable_by_key(|&index| (Reverse(this.webs[index].weight), index));
            order.retain(|&index| !this.place(index, 0..SHORT_SLOTS));
            order.sort_unstable_by_key(|&index| {
                (this.webs[index].ranges.first().map(|range| range.start), index)
            });
            order.iter().all(|&index| {
                let first = this.first_long_candidate(index);
                this.place(index, first..SLOT_LIMIT)
            })
        })
    }

    /// As [`Slots::allocate`], but slower, and mindful of the size of frames as well as that of the code.
    pub fn allocate_for_frames(
        &mut self,
        function: &Function,
        liveness: &Liveness,
        hints: &FrameHints,
    ) -> bool {
        self.allocate_with(function, liveness, |this, order| {
            this.place_for_frames(order, function, liveness, hints)
        })
    }

    /// `place` is given the webs that have no fixed slot.
    fn allocate_with(
        &mut self,
        function: &Function,
        liveness: &Liveness,
        place: impl FnOnce(&mut Self, &mut Vec<usize>) -> bool,
    ) -> bool {
        self.webs.start(function, liveness);
        self.webs.coalesce(function);
        let count = function.vars.len();
        (self.words, self.slot_count) = (liveness.position_count().div_ceil(64), 0);
        self.occupied.clear();
        self.crowd = (0, 0);
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        for index in 0..count {
            let web = &mut self.webs[index];
            if web.parent != index || web.data.is_optional {
                continue;
            }
            if web.data.is_exclusive {
                web.ranges.clear();
                web.ranges.push(0..liveness.position_count() as u32);
            }
            match web.data.fixed {
                Some(slot) => self.occupy(index, slot.into()),
                None => order.push(index),
            }
        }
        let fits = place(self, &mut order);
        self.order = order;
        for index in 0..count {
            let root = self.webs.root(index);
            self.webs[index].slot = self.webs[root].slot;
        }
        fits
    }

    /// `None` for an optional variable that was not worth a slot.
    #[inline]
    pub fn slot(&self, var: Var) -> Option<u16> {
        self.webs[var.index()].slot.map(|slot| slot as u16)
    }

    #[inline]
    pub fn are_coalesced(&self, a: Var, b: Var) -> bool {
        self.webs[a.index()].parent == self.webs[b.index()].parent
    }

    /// `max_locals`.
    pub fn count(&self) -> u16 {
        self.slot_count as u16
    }

    /// No slot from [`SHORT_SLOTS`] up to this one is free for the web. Where many webs are live together, they share a
    /// position, and each goes on counting the taken slots there from where the last one stopped.
    #[inline]
    fn first_long_candidate(&mut self, index: usize) -> usize {
        let ranges = &self.webs[index].ranges;
        let Some(first) = ranges.first().filter(|_| self.slot_count > FEW_SLOTS) else { return SHORT_SLOTS };
        if !ranges.iter().any(|range| range.contains(&self.crowd.0)) {
            self.crowd = (first.start.midpoint(first.end), 0);
        }
        let (word, mask) = (self.crowd.0 as usize / 64, 1 << (self.crowd.0 % 64));
        let slots = SHORT_SLOTS + self.crowd.1..self.slot_count;
        self.crowd.1 += slots.take_while(|slot| self.occupied[slot * self.words + word] & mask != 0).count();
        SHORT_SLOTS + self.crowd.1
    }

    fn place(&mut self, index: usize, mut candidates: Range<usize>) -> bool {
        let found = candidates.find(|&slot| self.is_free(index, slot));
        found.map(|slot| self.occupy(index, slot)).is_some()
    }

    #[inline]
    fn is_free(&self, index: usize, first: usize) -> bool {
        let web = &self.webs[index];
        let is_free = |slot: usize| {
            let Some(bits) = self.occupied.get(slot * self.words..(slot + 1) * self.words) else {
                return true;
            };
            web.ranges.iter().all(|range| masks(range).all(|(word, mask)| bits[word] & mask == 0))
        };
        (first..first + usize::from(web.data.width)).all(is_free)
    }

    fn occupy(&mut self, index: usize, first: usize) {
        let web = &mut self.webs[index];
        let slots = first..first + usize::from(web.data.width);
        web.slot = Some(first);
        if slots.end > self.slot_count {
            self.slot_count = slots.end;
            self.occupied.resize(slots.end * self.words, 0);
        }
        for slot in slots {
            for (word, mask) in web.ranges.iter().flat_map(masks) {
                self.occupied[slot * self.words + word] |= mask;
            }
        }
    }
}

/// The words of a bit set that a range touches, each with the bits that it covers.
#[inline]
fn masks(range: &Range<u32>) -> impl Iterator<Item = (usize, u64)> + use<> {
    let (first, last) = (range.start as usize, range.end as usize - 1);
    (first / 64..last / 64 + 1).map(move |word| {
        let from = if word == first / 64 { u64::MAX << (first % 64) } else { u64::MAX };
        let to = if word == last / 64 { u64::MAX >> (63 - last % 64) } else { u64::MAX };
        (word, from & to)
    })
}
