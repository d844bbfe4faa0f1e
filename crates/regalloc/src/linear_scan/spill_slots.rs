//! Gives slots to the variables that need them, and lays out the frame.
//!
//! A variable owns its slot wherever it is live. Slots are shared within a kind, by exact ranges, and
//! numbered within it until the counts are known.

use cranelift_entity::EntityRef;

use super::flow::{NONE, early};
use super::intervals::LiveRange;
use super::lists::refill;
use super::scan::Choices;
use super::{Class, Constraint, Frame, Incoming, Input, Reg, RegSet, Safepoint, Var};

/// How many slots a variable tries before it takes a new one.
const MAX_PROBES: usize = 32;
/// A slot with this many ranges still ahead takes no more.
const MAX_RANGES: usize = 256;

/// From low addresses to high. References come first to keep stack maps short.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Reference,
    Int,
    Float,
    Long,
    Double,
    CatchParam,
}

#[derive(Default)]
struct Pool {
    /// By slot: when it is taken, latest first. Those from `count` on only keep their memory.
    slots: Vec<Vec<LiveRange>>,
    count: usize,
    /// Where the last search ended.
    cursor: usize,
}

#[derive(Default)]
pub(super) struct SpillSlots {
    pools: [Pool; 6],
    /// The variables that take a slot of the frame, each with its start.
    spilled: Vec<(u32, Var)>,
    /// By variable: the slot that it has or would like.
    numbers: Vec<Option<(Kind, u32)>>,
    /// By variable: from the stack pointer, or [`NONE`].
    offsets: Vec<u32>,
    /// Breaks cycles of moves between slots. There is one only if there can be such a cycle.
    pub spare: Option<u32>,
}

impl SpillSlots {
    pub fn assign(&mut self, input: Input, choices: &Choices, frame: &mut Frame) {
        let Input { function, intervals, .. } = input;
        refill(&mut self.numbers, function.vars.len(), None);
        refill(&mut self.offsets, function.vars.len(), NONE);
        self.pools.iter_mut().for_each(|pool| (pool.count, pool.cursor) = (0, 0));
        for &(var, place) in function.incoming(0) {
            if let Incoming::Stack(offset) = place {
                self.offsets[var.index()] = offset;
            }
        }
        self.spilled.clear();
        for var in function.vars.keys().filter(|var| choices.needs_slot[var.index()]) {
            if let (Some(first), NONE) = (intervals.ranges(var).first(), self.offsets[var.index()]) {
                self.spilled.push((first.start, var));
            }
        }
        self.spilled.sort_unstable();
        (0..self.spilled.len()).for_each(|index| self.number(input, self.spilled[index].1));
        self.lay_out(input, choices, frame);
    }

    fn number(&mut self, input: Input, var: Var) {
        let (kind, ranges) = (kind(input, var), input.intervals.ranges(var));
        let pool = &mut self.pools[kind as usize];
        let hints = input.intervals.lineage(var).filter_map(|heir| self.numbers[heir.index()]);
        let mut hints = hints.filter(|&(other, _)| other == kind).map(|(_, slot)| slot as usize);
        let slot = hints.find(|&slot| pool.try_take(slot, ranges)).unwrap_or_else(|| pool.take_any(ranges));
        self.numbers[var.index()] = Some((kind, slot as u32));
        for heir in input.intervals.lineage(var) {
            self.numbers[heir.index()].get_or_insert((kind, slot as u32));
        }
    }

    fn lay_out(&mut self, input: Input, choices: &Choices, frame: &mut Frame) {
        let Input { function, machine, .. } = input;
        let outgoing = function.operands.iter().filter_map(|operand| match operand.constraint {
            Constraint::Stack(offset) | Constraint::SlowPathStack(offset) => {
                Some(offset + u32::from(function.vars[operand.var].size))
            }
            _ => None,
        });
        frame.outgoing = 0..outgoing.max().unwrap_or(0).next_multiple_of(machine.word_size);
        let mut end = frame.outgoing.end;
        let mut reserve = |count: usize, size: u32| {
            let start = if count == 0 { end } else { end.next_multiple_of(size) };
            end = start + count as u32 * size;
            start
        };
        let sizes = [machine.word_size, 4, 4, 8, 8, 8];
        let bases: [u32; 6] = std::array::from_fn(|kind| reserve(self.pools[kind].count, sizes[kind]));
        for &(_, var) in &self.spilled {
            let (kind, slot) = self.numbers[var.index()].expect("each was given a slot");
            self.offsets[var.index()] = bases[kind as usize] + slot * sizes[kind as usize];
        }
        self.spare = (0..function.block_count())
            .any(|block| self.may_cycle(input, choices, block))
            .then(|| reserve(1, 8));
        frame.slots = frame.outgoing.end..end;
        frame.save_area = end..end;
        frame.has_calls = false;
        for (inst, data) in function.insts.iter().enumerate() {
            frame.has_calls |= data.safepoint != Safepoint::None || data.clobbers == RegSet::ALL;
            for (_, var, offset) in self.save_slots(input, choices.survivors.get(inst), frame.save_area.start)
            {
                end = end.max(offset + u32::from(function.vars[var].size));
            }
        }
        frame.save_area.end = end;
        let has_wide_slots = !frame.slots.is_empty() && machine.word_size < 8;
        let alignment =
            if frame.has_calls || has_wide_slots { machine.stack_alignment } else { machine.word_size };
        frame.size = (end + machine.return_address_size).next_multiple_of(alignment);
        for &(var, place) in function.incoming(0) {
            if let Incoming::Stack(_) = place {
                self.offsets[var.index()] += frame.size;
            }
        }
    }

    /// Whether some edge moves from slot to slot for two of the block's parameters.
    fn may_cycle(&self, input: Input, choices: &Choices, block: usize) -> bool {
        let Input { function, flow, .. } = input;
        let params = function.params(block);
        let is_in_register = |param: Var| choices.entries.get(block).iter().any(|&(_, var)| var == param);
        params.len() >= 2
            && flow.edges_to(function, block).any(|edge| {
                let moved = function.args(edge).iter().zip(params).filter(|&(&arg, &param)| {
                    let slots = self.offset(arg).zip(self.offset(param));
                    slots.is_some_and(|(from, to)| from != to) && !is_in_register(param)
                });
                moved.take(2).count() == 2
            })
    }

    #[inline]
    pub fn offset(&self, var: Var) -> Option<u32> {
        Some(self.offsets[var.index()]).filter(|&offset| offset != NONE)
    }

    /// Where a slow path saves those of its registers that no slot or constant can restore: floats lowest.
    pub fn save_slots(
        &self,
        input: Input,
        survivors: &[(Reg, Var)],
        mut end: u32,
    ) -> impl Iterator<Item = (Reg, Var, u32)> {
        let vars = &input.function.vars;
        let unsaved =
            survivors.iter().rev().filter(|&&(_, var)| !vars[var].is_constant && self.offset(var).is_none());
        unsaved.map(move |&(reg, var)| {
            let size = u32::from(vars[var].size);
            let offset = end.next_multiple_of(size);
            end = offset + size;
            (reg, var, offset)
        })
    }
}

fn kind(input: Input, var: Var) -> Kind {
    let Input { function, flow, intervals, .. } = input;
    let (data, definition) = (function.vars[var], intervals.definition(var));
    let block = flow.block_at(definition);
    let is_catch_param = definition == early(function.insts(block).start)
        && flow.is_handler(function, block)
        && function.incoming(block).iter().all(|&(incoming, _)| incoming != var);
    match (data.class, data.size) {
        _ if is_catch_param => Kind::CatchParam,
        _ if data.is_reference => Kind::Reference,
        (Class::Integer, 4) => Kind::Int,
        (Class::Integer, _) => Kind::Long,
        (Class::Float, 4) => Kind::Float,
        (Class::Float, _) => Kind::Double,
    }
}

impl Pool {
    /// Variables come in order of their starts, so what ends before this one is forgotten.
    fn try_take(&mut self, slot: usize, ranges: &[LiveRange]) -> bool {
        let taken = &mut self.slots[slot];
        while taken.pop_if(|past| past.end <= ranges[0].start).is_some() {}
        let place =
            |taken: &[LiveRange], range: &LiveRange| taken.partition_point(|other| other.start >= range.end);
        let is_free = |range| taken.get(place(taken, range)).is_none_or(|before| before.end <= range.start);
        if taken.len() >= MAX_RANGES || !ranges.iter().all(is_free) {
            return false;
        }
        ranges.iter().rev().for_each(|range| taken.insert(place(taken, range), *range));
        true
    }

    fn take_any(&mut self, ranges: &[LiveRange]) -> usize {
        for _ in 0..self.count.min(MAX_PROBES) {
            if self.try_take(self.cursor, ranges) {
                return self.cursor;
            }
            self.cursor = (self.cursor + 1) % self.count;
        }
        if self.count == self.slots.len() {
            self.slots.push(Vec::new());
        }
        self.slots[self.count].clear();
        self.slots[self.count].extend(ranges.iter().rev());
        self.cursor = self.count;
        self.count += 1;
        self.cursor
    }
}
