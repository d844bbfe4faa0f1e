//! JVM locals: coalesce, then first fit.
//!
//! Variables joined by moves or hints form a web when their ranges do not overlap, and a web has one slot.
//! The busiest webs get the slots with one-byte loads and stores. The rest are placed in the order in which
//! they begin, as scopes would place them, which keeps successive frames alike.

mod framed;

use std::cmp::Reverse;
use std::ops::Range;

use cranelift_entity::EntityRef;

use self::framed::FrameModel;
pub use self::framed::{FrameHints, FramedBlock};
use crate::{Access, Function, Liveness, Var, VarData};

/// Slots below this have instructions of their own (`iload_3`).
const SHORT_SLOTS: usize = 4;
/// Leaves room for a second word.
const SLOT_LIMIT: usize = u16::MAX as usize - 1;

#[derive(Default)]
struct Web {
    /// Itself, for the variable that represents a web. The other fields hold only there.
    parent: usize,
    data: VarData,
    weight: u32,
    /// Sorted and disjoint.
    ranges: Vec<Range<u32>>,
    slot: Option<usize>,
}

#[derive(Default)]
pub struct Slots {
    /// By variable. Those past the function's last keep their memory for later.
    webs: Vec<Web>,
    order: Vec<usize>,
    /// For each slot, `words` of bits by position.
    occupied: Vec<u64>,
    words: usize,
    slot_count: usize,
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
            order.iter().all(|&index| this.place(index, SHORT_SLOTS..SLOT_LIMIT))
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
        self.start_webs(function, liveness);
        self.coalesce(function);
        let count = function.vars.len();
        (self.words, self.slot_count) = (liveness.position_count().div_ceil(64), 0);
        self.occupied.clear();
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
            let root = self.root(index);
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

    fn start_webs(&mut self, function: &Function, liveness: &Liveness) {
        if self.webs.len() < function.vars.len() {
            self.webs.resize_with(function.vars.len(), Web::default);
        }
        for (var, &data) in function.vars.iter() {
            let web = &mut self.webs[var.index()];
            (web.parent, web.data, web.weight, web.slot) = (var.index(), data, 0, None);
            web.ranges.clear();
            web.ranges.extend(liveness.ranges(var));
        }
        for block in 0..function.block_count() {
            for &(Access::Read(var) | Access::Write(var)) in function.accesses(block) {
                self.webs[var.index()].weight += 1;
            }
        }
    }

    fn coalesce(&mut self, function: &Function) {
        // Optional variables come last: leaving one out costs no more than its constant.
        for is_optional in [false, true] {
            for step in &function.moves {
                match step.from {
                    Some(from) if function.vars[from].is_optional == is_optional => self.unite(step.to, from),
                    _ => {}
                }
            }
            if !is_optional {
                function.hints.iter().for_each(|&(a, b)| self.unite(a, b));
            }
        }
        for step in &function.moves {
            let (to, from) = (self.root(step.to.index()), step.from.map(|from| self.root(from.index())));
            if from != Some(to) {
                self.webs[to].weight += 1;
                from.into_iter().for_each(|from| self.webs[from].weight += 1);
            }
        }
    }

    fn root(&mut self, index: usize) -> usize {
        let mut root = index;
        while self.webs[root].parent != root {
            root = self.webs[root].parent;
        }
        self.webs[index].parent = root;
        root
    }

    fn unite(&mut self, a: Var, b: Var) {
        let (a, b) = (self.root(a.index()), self.root(b.index()));
        let Ok([mut large, mut small]) = self.webs.get_disjoint_mut([a, b]) else { return };
        if large.ranges.len() < small.ranges.len() {
            (large, small) = (small, large);
        }
        let place = |ranges: &[Range<u32>], range: &Range<u32>| {
            ranges.partition_point(|other| other.end <= range.start)
        };
        let overlaps = |range: &Range<u32>| {
            large.ranges.get(place(&large.ranges, range)).is_some_and(|other| other.start < range.end)
        };
        if large.data.fixed.is_some() && small.data.fixed.is_some() || small.ranges.iter().any(overlaps) {
            return;
        }
        for range in small.ranges.drain(..) {
            large.ranges.insert(place(&large.ranges, &range), range);
        }
        small.parent = large.parent;
        large.weight += small.weight;
        large.data.fixed = large.data.fixed.or(small.data.fixed);
        large.data.is_exclusive |= small.data.is_exclusive;
        large.data.is_optional &= small.data.is_optional;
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
