//! DEX registers. Most instructions name only the 16 low registers, the rest of them 256, and arguments arrive in
//! the last ones.
//!
//! A web has one register, its home. Most methods fit in 16, and then no limit matters. In the others the webs that
//! gain most get the low registers, and an operand that its instruction cannot name goes through a temporary, for
//! which `claims` keeps room. An argument may be moved to a lower home on entry.

mod claims;
mod limits;
mod moves;
mod occupancy;
mod windows;

use std::cmp::Reverse;
use std::ops::Range;

use cranelift_entity::EntityRef;

use self::claims::Claims;
pub use self::moves::{ParallelMove, Transfer};
use self::occupancy::{BANK, Occupancy};
pub use self::occupancy::{mask, starts};
use crate::webs::Webs;
use crate::{Function, Liveness, Var};

/// How many registers four bits name.
pub const LOW: usize = 16;
/// How many registers eight bits name.
pub const MIDDLE: usize = 256;
/// In a frame of over 256 registers, those kept for operands of eight bits: a pair for the result, and two more.
pub const SCRATCH: Range<usize> = LOW..LOW + 6;
/// The gain of a variable that must not go through temporaries.
pub const UNMOVED: u32 = 1 << 20;

const LOW_MASK: u32 = (1 << LOW) - 1;
/// The units of a move from or to a high register.
const MOVE_UNITS: u32 = 2;
/// The number of the first argument, while the size of the frame is open.
const FLOATING: usize = 1 << 24;
/// A web that covers at most so many positions is a temporary of one expression.
const SHORT: u32 = 24;

/// An operand or result that has four bits.
#[derive(Clone, Copy, Debug)]
pub struct Narrow {
    pub var: Var,
    /// Where it needs its register: that of the write, or the last before the instruction's reads.
    pub position: u32,
    pub is_result: bool,
}

/// The consecutive registers that an instruction with a range takes.
#[derive(Clone, Debug)]
pub struct Window {
    /// One of its own after the reads of the sources, at which nothing is written or claimed.
    pub position: u32,
    /// In [`Constraints::sources`].
    pub sources: Range<usize>,
}

/// What instructions ask of registers, besides what a [`Function`] says. There, `fixed` counts from the first
/// argument, and an exclusive variable shares its register with no other.
#[derive(Default)]
pub struct Constraints {
    pub narrow: Vec<Narrow>,
    /// By variable: the units that shorter forms save if it is low.
    pub gains: Vec<u32>,
    pub windows: Vec<Window>,
    /// Each with its width. One without a variable is a constant, and is made in its place.
    pub sources: Vec<(Option<Var>, u16)>,
    /// Pairs that are coalesced before all others.
    pub urgent: Vec<(Var, Var)>,
    /// A result and an operand that must be in the same pair or in disjoint ones, and the positions from the read
    /// to the write.
    pub aligned: Vec<(Var, Var, Range<u32>)>,
    /// Variables that must be among the first 256 registers.
    pub locks: Vec<Var>,
}

impl Constraints {
    pub fn clear(&mut self) {
        self.narrow.clear();
        self.gains.clear();
        self.windows.clear();
        self.sources.clear();
        self.urgent.clear();
        self.aligned.clear();
        self.locks.clear();
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Frame {
    /// At most 16 registers.
    #[default]
    Small,
    /// So many registers come before the arguments, of which the first are low.
    Bounded(usize),
    /// At most 256 registers, and all arguments high.
    Open,
    Huge,
}

impl Frame {
    #[inline]
    fn is_limited(self) -> bool {
        self != Self::Small
    }

    fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Huge)
    }
}

/// [`Registers::place`] gives each web a register. Then the caller may put constants in what is left, and
/// [`Registers::finish`] numbers the frame.
#[derive(Default)]
pub struct Registers {
    webs: Webs,
    /// The webs that need a register.
    roots: Vec<usize>,
    /// The same, those that are most worth a low register first.
    ranked: Vec<(Reverse<u32>, usize)>,
    /// By web.
    gains: Vec<u32>,
    occupancy: Occupancy,
    claims: Claims,
    frame: Frame,
    positions: usize,
    ins: usize,
    first_argument: usize,
    spare: Range<usize>,
    /// The registers of the first bank that the frame has.
    usable: u32,
    /// About how many units the limits add to the code.
    cost: u32,
    /// By window: its first register.
    bases: Vec<usize>,
    /// For each source of the present window: where in the first bank it could live.
    choices: Vec<u32>,
    /// The positions of the longest web that may be put in a window.
    longest_pinned: u32,
    /// By variable, once finished.
    homes: Vec<Option<u16>>,
    count: usize,
}

impl Registers {
    /// `spare` more registers are kept free everywhere, for cycles of moves.
    pub fn place(
        &mut self,
        function: &Function,
        liveness: &Liveness,
        constraints: &Constraints,
        spare: usize,
    ) {
        self.form_webs(function, liveness, constraints);
        self.spare = 0..spare;
        let pinned: &[u32] = if constraints.windows.is_empty() { &[0] } else { &[u32::MAX, SHORT, 0] };
        for &longest_pinned in pinned {
            self.longest_pinned = longest_pinned;
            if self.ins + spare <= LOW && self.place_small(constraints) {
                return;
            }
        }
        self.longest_pinned = u32::MAX;
        self.rank(function, constraints, false);
        let bounded = self.place_bounded(constraints).map(|frame| (frame, self.cost));
        if bounded.is_some_and(|(_, cost)| cost <= MOVE_UNITS) {
            return;
        }
        self.place_limited(Frame::Open, constraints);
        match bounded {
            Some((frame, cost)) if cost <= self.cost => _ = self.place_limited(frame, constraints),
            _ if self.occupancy.end.max(BANK) + spare + self.ins > MIDDLE => {
                self.rank(function, constraints, true);
                self.place_limited(Frame::Huge, constraints);
            }
            _ => {}
        }
    }

    fn form_webs(&mut self, function: &Function, liveness: &Liveness, constraints: &Constraints) {
        (self.positions, self.ins) = (liveness.position_count(), 0);
        self.webs.start(function, liveness);
        for &argument in function.params(0) {
            let web = &mut self.webs[argument.index()];
            self.ins += usize::from(web.data.width);
            if web.data.is_exclusive {
                web.ranges.clear();
                web.ranges.push(0..self.positions as u32);
            }
        }
        constraints.urgent.iter().for_each(|&(a, b)| self.webs.unite(a, b));
        self.webs.coalesce(function);
        self.roots.clear();
        for index in 0..function.vars.len() {
            if self.webs.root(index) == index && !self.webs[index].data.is_optional {
                self.roots.push(index);
            }
        }
        for (result, operand, between) in &constraints.aligned {
            let (result, operand) = (self.web(*result), self.web(*operand));
            if result != operand {
                self.webs[operand].ranges.push(between.clone());
            }
        }
    }

    #[inline]
    fn web(&self, var: Var) -> usize {
        self.webs[var.index()].parent
    }

    #[inline]
    fn width(&self, web: usize) -> usize {
        self.webs[web].data.width.into()
    }

    fn length(&self, web: usize) -> u32 {
        self.webs[web].ranges.iter().map(|range| range.end - range.start).sum()
    }

    /// Empties the frame, but for the arguments and the registers that are kept free.
    fn begin(&mut self, frame: Frame, constraints: &Constraints) {
        let (spare, everywhere) = (self.spare.len(), 0..self.positions as u32);
        let everywhere = std::slice::from_ref(&everywhere);
        (self.first_argument, self.spare) = match frame {
            Frame::Small => (LOW - self.ins, LOW - self.ins - spare..LOW - self.ins),
            Frame::Bounded(locals) => (locals, locals - spare..locals),
            Frame::Open | Frame::Huge => (FLOATING, 0..spare),
        };
        (self.frame, self.cost) = (frame, 0);
        self.usable = mask(0, (self.first_argument + self.ins).min(BANK));
        self.occupancy.reset(self.positions);
        self.bases.clear();
        self.bases.resize(constraints.windows.len(), 0);
        match frame {
            Frame::Huge => self.occupancy.take(everywhere, SCRATCH.start, SCRATCH.len()),
            Frame::Small | Frame::Bounded(_) if spare > 0 => {
                self.occupancy.take(everywhere, self.spare.start, spare)
            }
            _ => {}
        }
        for index in 0..self.roots.len() {
            let web = self.roots[index];
            self.webs[web].slot = None;
            match self.webs[web].data.fixed {
                Some(offset) if frame.is_open() => self.webs[web].slot = Some(FLOATING + usize::from(offset)),
                Some(offset) => self.occupy(web, self.first_argument + usize::from(offset)),
                None => {}
            }
        }
    }

    #[inline]
    fn occupy(&mut self, web: usize, register: usize) {
        let web = &mut self.webs[web];
        web.slot = Some(register);
        self.occupancy.take(&web.ranges, register, web.data.width.into());
    }

    /// Where the web could start among the `candidates` of the first bank.
    #[inline]
    fn room(&self, web: usize, candidates: u32) -> u32 {
        starts(self.occupancy.free(0, &self.webs[web].ranges, candidates & self.usable), self.width(web))
    }

    #[inline]
    fn is_low(&self, web: usize) -> bool {
        self.webs[web].slot.is_some_and(|register| register + self.width(web) <= LOW)
    }

    /// First fit, in the order of the code.
    fn place_small(&mut self, constraints: &Constraints) -> bool {
        self.begin(Frame::Small, constraints);
        if !self.place_windows(constraints) {
            return false;
        }
        for index in 0..self.roots.len() {
            let web = self.roots[index];
            if self.webs[web].slot.is_none() {
                match self.room(web, LOW_MASK) {
                    0 => return false,
                    room => self.occupy(web, room.trailing_zeros() as usize),
                }
            }
        }
        true
    }
}

/// Lets several variables that hold one constant share a register, in what the webs have left free.
impl Registers {
    /// Those of the `candidates` among the first 32 registers that are free all through the range.
    #[inline]
    pub fn free_in(&self, range: Range<u32>, candidates: u32) -> u32 {
        self.occupancy.free(0, &[range], candidates & self.usable)
    }

    /// Frees the register of a variable that is in no move, hint or window. Returns the positions that it covers.
    pub fn vacate(&mut self, var: Var) -> Range<u32> {
        let web = &self.webs[var.index()];
        self.occupancy.release(&web.ranges, web.slot.expect("it was placed"), web.data.width.into());
        web.ranges[0].start..web.ranges[web.ranges.len() - 1].end
    }

    /// Undoes [`Registers::vacate`].
    pub fn reoccupy(&mut self, var: Var) {
        self.occupy(var.index(), self.webs[var.index()].slot.expect("it was placed"));
    }

    /// Gives vacated variables the lowest register of `free` that suits them, all through the ranges.
    pub fn share(&mut self, vars: impl Iterator<Item = Var>, ranges: &[Range<u32>], free: u32, width: u16) {
        let register = starts(free, width.into()).trailing_zeros() as usize;
        self.occupancy.take(ranges, register, width.into());
        vars.for_each(|var| self.webs[var.index()].slot = Some(register));
    }
}

/// The finished allocation.
impl Registers {
    /// Returns `false` if the frame has more than 65,535 registers.
    pub fn finish(&mut self, function: &Function) -> bool {
        if self.frame.is_limited() {
            self.claims.lift(&mut self.occupancy);
        }
        let (used, frame) = (self.occupancy.used, self.frame);
        let locals = match frame {
            Frame::Small => (used & mask(0, self.first_argument)).count_ones() as usize,
            Frame::Bounded(locals) => locals,
            Frame::Open | Frame::Huge => self.occupancy.end.max(LOW) + self.spare.len(),
        };
        let first_argument = std::mem::replace(&mut self.first_argument, locals);
        let number = |register: usize| match frame {
            _ if register >= first_argument => register - first_argument + locals,
            // Closing the gaps keeps pairs and windows together.
            Frame::Small => (used & mask(0, register)).count_ones() as usize,
            _ => register,
        };
        self.homes.clear();
        self.homes
            .extend((0..function.vars.len()).map(|index| {
                self.webs[self.webs[index].parent].slot.map(|register| number(register) as u16)
            }));
        self.bases.iter_mut().for_each(|base| *base = number(*base));
        (self.spare, self.count) = (locals - self.spare.len()..locals, locals + self.ins);
        self.count <= u16::MAX.into()
    }

    /// `None` for an optional variable that was not worth a register.
    #[inline]
    pub fn home(&self, var: Var) -> Option<u16> {
        self.homes[var.index()]
    }

    /// Where an argument arrives. Nothing else is put there while it lives, even if its home is another register.
    #[inline]
    pub fn arrival(&self, function: &Function, var: Var) -> Option<u16> {
        function.vars[var].fixed.map(|offset| self.first_argument as u16 + offset)
    }

    pub fn window(&self, index: usize) -> u16 {
        self.bases[index] as u16
    }

    pub fn count(&self) -> u16 {
        self.count as u16
    }

    pub fn ins(&self) -> u16 {
        self.ins as u16
    }

    pub fn spare(&self) -> Range<u16> {
        self.spare.start as u16..self.spare.end as u16
    }

    /// In a frame of over 16 registers, the low ones that are free for `length` positions. At that of a narrow
    /// operand they include, from register 0 on, as many as the operands there that are not low have words.
    #[inline]
    pub fn temporaries(&self, position: u32, length: u32) -> u32 {
        self.free_in(position..(position + length).min(self.positions as u32), LOW_MASK)
    }
}
