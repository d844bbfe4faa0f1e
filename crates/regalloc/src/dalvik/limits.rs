//! Frames of over 16 registers, where webs compete for the low ones.

use std::cmp::Reverse;
use std::ops::Range;

use cranelift_entity::EntityRef;

use super::occupancy::{BANK, mask, starts};
use super::{Constraints, Frame, LOW, LOW_MASK, MIDDLE, MOVE_UNITS, Registers, SHORT, UNMOVED};
use crate::{Function, Var};

/// How many sizes of frame are tried that keep the first arguments low.
const BOUNDED_ATTEMPTS: usize = 3;

impl Registers {
    pub(super) fn rank(&mut self, function: &Function, constraints: &Constraints, is_huge: bool) {
        let Self { webs, gains, claims, .. } = self;
        gains.clear();
        gains.resize(function.vars.len(), 0);
        for (index, gain) in constraints.gains.iter().enumerate() {
            gains[webs[index].parent] = gains[webs[index].parent].saturating_add(*gain);
        }
        let mut add = |var: Var, gain: u32| {
            let web = webs[var.index()].parent;
            gains[web] = gains[web].saturating_add(gain);
            web
        };
        claims.collect(&constraints.narrow, function.vars.len(), |operand| add(operand.var, MOVE_UNITS));
        for step in &function.moves {
            let from = step.from.filter(|from| !webs[webs[from.index()].parent].data.is_optional);
            if from.is_none_or(|from| webs[from.index()].parent != webs[step.to.index()].parent) {
                from.into_iter().chain([step.to]).for_each(|var| _ = add(var, 1));
            }
        }
        constraints.locks.iter().filter(|_| is_huge).for_each(|&lock| _ = add(lock, UNMOVED));
        self.ranked.clear();
        for &web in &self.roots {
            // A long web keeps more others out of its register, but far fewer than its length suggests.
            let room = ((self.length(web) + SHORT) * self.width(web) as u32).isqrt();
            self.ranked.push((Reverse(self.gains[web].min(UNMOVED) * 1024 / room), web));
        }
        self.ranked.sort_unstable();
    }

    /// Tries the smallest frames in which an argument is still low. Returns the first that has room.
    pub(super) fn place_bounded(&mut self, constraints: &Constraints) -> Option<Frame> {
        if self.ins == 0 || self.ins + LOW > MIDDLE {
            return None;
        }
        let needed = (self.pressure(constraints) + 1).max(LOW + 1).saturating_sub(self.ins).max(2);
        let sizes = (needed + self.spare.len()..LOW).step_by(2).take(BOUNDED_ATTEMPTS);
        sizes.map(Frame::Bounded).find(|&frame| self.place_limited(frame, constraints))
    }

    /// The most words that are live at once.
    fn pressure(&mut self, constraints: &Constraints) -> usize {
        self.occupancy.reset(self.positions + 1);
        let mut add = |range: &Range<u32>, words: u16| {
            for (position, change) in [(range.start, words.into()), (range.end, -i32::from(words))] {
                let sum = self.occupancy.at(position);
                *sum = sum.wrapping_add_signed(change);
            }
        };
        for web in self.roots.iter().map(|&web| &self.webs[web]) {
            web.ranges.iter().for_each(|range| add(range, web.data.width));
        }
        for window in &constraints.windows {
            let constants = constraints.sources[window.sources.clone()].iter().filter(|it| it.0.is_none());
            add(&(window.position..window.position + 1), constants.map(|it| it.1).sum());
        }
        let sums = (0..self.positions as u32).scan(0u32, |live, position| {
            *live = live.wrapping_add(*self.occupancy.at(position));
            Some(*live)
        });
        sums.max().unwrap_or(0) as usize
    }

    /// Cannot fail in an open frame.
    pub(super) fn place_limited(&mut self, frame: Frame, constraints: &Constraints) -> bool {
        self.begin(frame, constraints);
        self.claims.reset(self.positions);
        for index in 0..self.roots.len() {
            let web = self.roots[index];
            if !self.is_low(web) && !self.claim(web) {
                return false;
            }
        }
        // Windows come between the webs that they should make way for, and those that can be made in them.
        if !constraints.windows.is_empty() {
            for rank in 0..self.ranked.len() {
                let web = self.ranked[rank].1;
                if self.length(web) > SHORT && self.gains[web] >= 4 * MOVE_UNITS {
                    self.place_low(web);
                }
            }
        }
        if !self.place_windows(constraints) {
            return false;
        }
        for rank in 0..self.ranked.len() {
            let web = self.ranked[rank].1;
            if self.gains[web] > 0 {
                self.place_low(web);
            }
        }
        (0..self.roots.len()).all(|index| self.place_anywhere(self.roots[index]))
    }

    fn place_low(&mut self, web: usize) {
        let is_argument = self.webs[web].data.fixed.is_some();
        let is_settled = match self.webs[web].slot {
            Some(_) => !is_argument || self.is_low(web) || self.gains[web] <= MOVE_UNITS,
            None => false,
        };
        if is_settled {
            return;
        }
        self.unclaim(web);
        let room = self.room(web, LOW_MASK);
        if room == 0 {
            self.claim(web);
            return;
        }
        // Claims break up the lowest registers, which leaves them to short webs.
        let register = if self.length(web) > SHORT { room.ilog2() } else { room.trailing_zeros() };
        self.occupy(web, register as usize);
        self.cost += if is_argument { MOVE_UNITS } else { 0 };
    }

    /// High if possible, since what is left of the low registers serves constants and copies.
    fn place_anywhere(&mut self, web: usize) -> bool {
        if self.webs[web].slot.is_none() {
            let end = self.first_argument + self.ins;
            let found = (0..end.div_ceil(BANK)).find_map(|bank| {
                let candidates =
                    mask(0, (end - bank * BANK).min(BANK)) & if bank == 0 { !LOW_MASK } else { !0 };
                let room =
                    starts(self.occupancy.free(bank, &self.webs[web].ranges, candidates), self.width(web));
                (room != 0).then(|| bank * BANK + room.trailing_zeros() as usize)
            });
            match found {
                Some(register) => self.occupy(web, register),
                None => self.place_low(web),
            }
        }
        if !self.is_low(web) {
            self.cost = self.cost.saturating_add(self.gains[web]);
        }
        self.webs[web].slot.is_some()
    }
}
