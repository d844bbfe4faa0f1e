//! Exact liveness, irreducible loops included: bit sets by block, then ranges by variable.
//!
//! A block has one position for its parameters and one for each access. A range ends just before the read
//! that kills it, so a variable that is read and one that is then written may share a slot.
//!
//! A long method has many variables, of which few are live at once. So a set is divided into up to 64 parts, and only
//! those that may have members are visited.

use std::ops::Range;

use cranelift_entity::EntityRef;

use crate::{Access, Function, Var};

#[derive(Default)]
pub struct Liveness {
    words: usize,
    /// Without the block's own parameters.
    live_in: Vec<u64>,
    live: Vec<u64>,
    /// A part has two to this power of words.
    part_shift: u32,
    /// By block, and for `live`: a bit for each part that may have members.
    parts_in: Vec<u64>,
    live_parts: u64,
    /// By access: whether the variable is dead afterwards.
    is_last: Vec<bool>,
    /// Each with the one that follows it for the same variable.
    ranges: Vec<(Range<u32>, u32)>,
    first_range: Vec<u32>,
    position_count: usize,
}

const END: u32 = u32::MAX;

#[inline]
fn bit(var: Var) -> (usize, u64) {
    (var.index() / 64, 1 << (var.index() % 64))
}

#[inline]
fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The indices of the words in these parts.
#[inline]
fn words_of(parts: u64, shift: u32) -> impl Iterator<Item = usize> {
    ones(parts).flat_map(move |part| part << shift..(part + 1) << shift)
}

#[inline]
fn members(set: &[u64], parts: u64, shift: u32) -> impl Iterator<Item = Var> {
    words_of(parts, shift).flat_map(|word| ones(set[word]).map(move |bit| Var::new(word * 64 + bit)))
}

impl Liveness {
    pub fn compute(&mut self, function: &Function) {
        let words = function.vars.len().div_ceil(64);
        self.part_shift = words.div_ceil(64).next_power_of_two().ilog2();
        self.words = words.next_multiple_of(1 << self.part_shift);
        self.live_in.clear();
        self.live_in.resize(function.block_count() * self.words, 0);
        self.parts_in.clear();
        self.parts_in.resize(function.block_count(), 0);
        self.live.clear();
        self.live.resize(self.words, 0);
        self.live_parts = 0;
        // Without loops, the walk that builds ranges meets every block after its successors.
        while function.has_loops && self.propagate(function) {}
        self.is_last.resize(function.access_count(), false);
        self.ranges.clear();
        self.first_range.clear();
        self.first_range.resize(function.vars.len(), END);
        self.position_count = function.access_count() + function.block_count();
        (0..function.block_count()).rev().for_each(|block| self.add_ranges(function, block));
    }

    fn propagate(&mut self, function: &Function) -> bool {
        let mut changed = false;
        for block in (0..function.block_count()).rev() {
            self.start_from_exit(function, block);
            for &access in function.accesses(block).iter().rev() {
                self.step_back(access);
            }
            changed |= self.finish_at_entry(function, block);
        }
        changed
    }

    fn start_from_exit(&mut self, function: &Function, block: usize) {
        words_of(std::mem::take(&mut self.live_parts), self.part_shift).for_each(|word| self.live[word] = 0);
        for (target, moves) in function.edges(block) {
            let (there, parts) = (&self.live_in[target * self.words..], self.parts_in[target]);
            words_of(parts, self.part_shift).for_each(|word| self.live[word] |= there[word]);
            self.live_parts |= parts;
            moves.iter().filter_map(|step| step.from).for_each(|var| _ = self.step_back(Access::Read(var)));
        }
    }

    /// Returns whether the variable was live after the access.
    #[inline]
    fn step_back(&mut self, access: Access) -> bool {
        let (Access::Read(var) | Access::Write(var)) = access;
        let (word, mask) = bit(var);
        let before = self.live[word];
        self.live[word] = if matches!(access, Access::Read(_)) { before | mask } else { before & !mask };
        self.live_parts |= 1 << (word >> self.part_shift);
        before & mask != 0
    }

    /// Returns whether the block's set grew.
    fn finish_at_entry(&mut self, function: &Function, block: usize) -> bool {
        for &param in function.params(block) {
            self.step_back(Access::Write(param));
        }
        // Sets only grow, so the stored one has nothing outside these parts.
        let (stored, mut parts, mut changed) = (&mut self.live_in[block * self.words..], 0, false);
        words_of(self.live_parts, self.part_shift).for_each(|word| {
            let live = self.live[word];
            changed |= std::mem::replace(&mut stored[word], live) != live;
            parts |= u64::from(live != 0) << (word >> self.part_shift);
        });
        self.parts_in[block] = parts;
        changed
    }

    fn add_ranges(&mut self, function: &Function, block: usize) {
        let (first, accesses) = (function.first_access(block), function.accesses(block));
        let start = function.position(block);
        self.start_from_exit(function, block);
        let live = std::mem::take(&mut self.live);
        members(&live, self.live_parts, self.part_shift)
            .for_each(|var| self.prepend(var, start..start + 1 + accesses.len() as u32));
        self.live = live;
        for (index, &access) in accesses.iter().enumerate().rev() {
            let (position, is_live) = (start + 1 + index as u32, self.step_back(access));
            self.is_last[first + index] = !is_live;
            match access {
                Access::Read(_) if is_live => {}
                Access::Read(var) => self.prepend(var, start..position),
                Access::Write(var) if is_live => {
                    self.ranges[self.first_range[var.index()] as usize].0.start = position
                }
                Access::Write(var) => self.prepend(var, position..position + 1),
            }
        }
        for &param in function.params(block) {
            let (word, mask) = bit(param);
            if self.live[word] & mask == 0 {
                self.prepend(param, start..start + 1);
            }
        }
        self.finish_at_entry(function, block);
    }

    #[inline]
    fn prepend(&mut self, var: Var, range: Range<u32>) {
        let first = self.first_range[var.index()];
        match self.ranges.get_mut(first as usize) {
            Some((next, _)) if next.start == range.end => next.start = range.start,
            _ => {
                self.first_range[var.index()] = self.ranges.len() as u32;
                self.ranges.push((range, first));
            }
        }
    }

    /// Without the block's own parameters.
    #[inline]
    pub fn live_in(&self, block: usize) -> impl Iterator<Item = Var> {
        members(&self.live_in[block * self.words..][..self.words], self.parts_in[block], self.part_shift)
    }

    /// Whether the variable is dead after the access with this number.
    #[inline]
    pub fn is_last(&self, access: usize) -> bool {
        self.is_last[access]
    }

    /// In increasing order.
    #[inline]
    pub fn ranges(&self, var: Var) -> impl Iterator<Item = Range<u32>> {
        let first = self.ranges.get(self.first_range[var.index()] as usize);
        std::iter::successors(first, |(_, next)| self.ranges.get(*next as usize))
            .map(|(range, _)| range.clone())
    }

    /// For listings: as [`Self::ranges`], but each takes in the read that ends it.
    pub fn ranges_through_reads(&self, function: &Function, var: Var) -> Vec<Range<u32>> {
        let is_read_at = |position: u32| {
            let block = function.block_at(position);
            let index = (position - function.position(block)).checked_sub(1);
            index.and_then(|index| function.accesses(block).get(index as usize)) == Some(&Access::Read(var))
        };
        self.ranges(var).map(|range| range.start..range.end + u32::from(is_read_at(range.end))).collect()
    }

    pub(crate) fn position_count(&self) -> usize {
        self.position_count
    }
}
