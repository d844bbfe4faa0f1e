//! Places the consecutive registers of range instructions, and makes as many of their sources as it can live there.
//!
//! A window is taken at one position only. A source that is elsewhere is moved in by the caller, all at once.

use std::ops::Range;

use super::occupancy::{BANK, mask};
use super::{Constraints, FLOATING, LOW, MOVE_UNITS, Registers};
use crate::Var;

type Source = (Option<Var>, u16);

/// Each source with its distance from the first.
fn offsets(sources: &[Source]) -> impl Iterator<Item = (Option<Var>, usize, usize)> {
    sources.iter().scan(0, |next, &(var, width)| {
        *next += usize::from(width);
        Some((var, *next - usize::from(width), width.into()))
    })
}

impl Registers {
    pub(super) fn place_windows(&mut self, constraints: &Constraints) -> bool {
        for (index, window) in constraints.windows.iter().enumerate() {
            let sources = &constraints.sources[window.sources.clone()];
            if let Some(base) = self.forwarded(sources) {
                self.bases[index] = base;
                continue;
            }
            let words: usize = sources.iter().map(|source| usize::from(source.1)).sum();
            self.find_choices(sources);
            let bases = 0..(self.first_argument + self.ins + 1).saturating_sub(words);
            let price = |base: usize| Some((self.price(sources, base, window.position)?, base));
            let near = bases.clone().take(BANK).filter_map(price).min();
            let Some((cost, base)) = near.or_else(|| bases.skip(BANK).find_map(price)) else { return false };
            self.cost = self.cost.saturating_add(cost);
            self.bases[index] = base;
            for (var, offset, _) in offsets(sources) {
                var.into_iter().for_each(|var| self.pin(self.web(var), base + offset));
            }
            self.occupancy.take(&[Range { start: window.position, end: window.position + 1 }], base, words);
        }
        true
    }

    /// The first register, if the sources are arguments in their order and the frame is open.
    fn forwarded(&self, sources: &[Source]) -> Option<usize> {
        let arrival = |var: Option<Var>| self.webs[self.web(var?)].data.fixed.map(usize::from);
        let first = arrival(sources[0].0).filter(|_| self.frame.is_open())?;
        offsets(sources)
            .all(|(var, offset, _)| arrival(var) == Some(first + offset))
            .then_some(FLOATING + first)
    }

    fn find_choices(&mut self, sources: &[Source]) {
        self.choices.clear();
        for &(var, _) in sources {
            let web = var.map(|var| self.web(var)).filter(|&web| self.may_pin(web));
            let choices = web.map_or(0, |web| {
                self.unclaim(web);
                let low = self.room(web, mask(0, LOW));
                self.claim(web);
                low | self.room(web, !mask(0, LOW))
            });
            self.choices.push(choices);
        }
    }

    fn may_pin(&self, web: usize) -> bool {
        self.webs[web].slot.is_none() && self.length(web) <= self.longest_pinned
    }

    /// What a web loses by living in a high register.
    fn loss(&self, web: usize) -> u32 {
        if self.frame.is_limited() { self.gains[web] } else { 0 }
    }

    /// The units that it takes to fill a window at `base`. `None` if something else lives there.
    fn price(&self, sources: &[Source], base: usize, position: u32) -> Option<u32> {
        let mut total = 0;
        for ((var, offset, width), choices) in offsets(sources).zip(&self.choices) {
            let (register, web) = (base + offset, var.map(|var| self.web(var)));
            let is_low = register + width <= LOW;
            if let Some(web) = web {
                let arrival =
                    self.webs[web].data.fixed.map(|offset| self.first_argument + usize::from(offset));
                if [self.webs[web].slot, arrival].contains(&Some(register)) {
                    continue;
                }
            }
            if (register..register + width).any(|word| self.occupancy.is_taken(word, position)) {
                return None;
            }
            let is_near = is_low && web.is_none_or(|web| self.webs[web].slot.is_none() || self.is_low(web));
            let moved = if is_near { 1 } else { MOVE_UNITS };
            total += match web {
                Some(_) if is_low && choices >> register & 1 == 1 => 0,
                Some(web) if register < BANK && choices >> register & 1 == 1 => self.loss(web).min(moved),
                _ => moved,
            };
        }
        Some(total)
    }

    /// Gives the web this home, if it is free and no worse than a move.
    fn pin(&mut self, web: usize, register: usize) {
        let width = self.width(web);
        if !self.may_pin(web) || register % BANK + width > BANK {
            return;
        }
        let (is_low, wanted) = (register + width <= LOW, mask(register % BANK, width));
        if is_low {
            self.unclaim(web);
        } else if self.loss(web) > MOVE_UNITS {
            return;
        }
        if self.occupancy.free(register / BANK, &self.webs[web].ranges, wanted) == wanted {
            self.occupy(web, register);
        } else if is_low {
            self.claim(web);
        }
    }
}
