//! Lets one instruction make a constant for many uses, where a register is free all the way.
//!
//! This comes after allocation, so sharing never costs another value its register. The uses of a constant are taken
//! in order, and each joins the present group if some register stays free along every path to it. Otherwise it
//! starts the next group. No group reaches into a handler, so try ranges need not know of them.

use std::cmp::Reverse;
use std::ops::Range;

use cortado_ir::{Block, Constant, refill};
use cortado_regalloc::Var;
use cortado_regalloc::dalvik::{LOW, Registers, mask, starts};
use cranelift_entity::EntityRef;

use super::Method;
use super::select::{ConstantUse, Selection, opcodes};

/// The most blocks and positions that a group grows by to reach one use.
const MOST_BLOCKS: usize = 512;
const MOST_POSITIONS: u32 = 8192;

/// The bits and the width, or for a string its value and no width.
type Key = (i64, u16);

#[derive(Default)]
pub(super) struct Sharing {
    /// By instruction, or empty: whether it makes a constant that its register already holds.
    pub is_redundant: Vec<bool>,
    /// Constants to make at the anchor of the block with this place, in order.
    pub hoisted: Vec<(u32, Var)>,
    uses: Vec<(Key, u32)>,
    /// The uses of each constant that has several, those that save most first.
    constants: Vec<(Reverse<u32>, usize, usize)>,
    /// Of the present group.
    members: Vec<u32>,
    ranges: Vec<Range<u32>>,
    /// By block: the last group that was live at its end, and the last that was live at its start.
    marks: Vec<[u32; 2]>,
    group_count: u32,
    stack: Vec<Block>,
}

#[derive(Clone, Copy)]
struct Group {
    /// Where the constant is made: at the first member's own instruction, or else at the block's anchor.
    block: Block,
    start: u32,
    is_hoisted: bool,
    /// The block of the last member, and the position up to which the group is live there.
    reached: (Block, u32),
    free: u32,
}

struct Search<'s> {
    method: Method<'s>,
    selection: &'s Selection,
    registers: &'s mut Registers,
    s: &'s mut Sharing,
    constant: Constant,
}

impl Sharing {
    pub fn compute(&mut self, method: Method, selection: &Selection, registers: &mut Registers) {
        self.is_redundant.clear();
        self.hoisted.clear();
        if method.is_debug || selection.constant_uses.len() < 2 {
            return;
        }
        let constant_of = |index: u32| {
            method.body.constant(selection.constant_uses[index as usize].constant).expect("it is a constant")
        };
        let mut uses = std::mem::take(&mut self.uses);
        uses.clear();
        for (used, index) in selection.constant_uses.iter().zip(0..) {
            match opcodes::bits(constant_of(index)) {
                Some(bits) => uses.push(((bits, constant_of(index).kind().width()), index)),
                // A string under a lock needs the handlers of its user.
                None if method.body.has_monitors => {}
                None => uses.push(((used.constant.index() as i64, 0), index)),
            }
        }
        uses.sort_unstable();
        self.constants.clear();
        let mut first = 0;
        for run in uses.chunk_by(|a, b| a.0 == b.0) {
            let saving = (run.len() as u32 - 1) * opcodes::constant_units(constant_of(run[0].1));
            self.constants.extend((saving > 0).then_some((Reverse(saving), first, first + run.len())));
            first += run.len();
        }
        if !self.constants.is_empty() {
            self.constants.sort_unstable();
            refill(&mut self.is_redundant, selection.instructions.len(), false);
            refill(&mut self.marks, method.body.block_count(), [0; 2]);
            self.group_count = 0;
        }
        for index in 0..self.constants.len() {
            let run = &uses[self.constants[index].1..self.constants[index].2];
            let mut search =
                Search { method, selection, registers, s: self, constant: constant_of(run[0].1) };
            search.share(run.iter().map(|used| selection.constant_uses[used.1 as usize]));
        }
        self.hoisted.sort_unstable();
        self.uses = uses;
    }
}

impl Search<'_> {
    fn var(&self, definition: u32) -> Var {
        self.selection.instructions[definition as usize].result.expect("it makes a constant")
    }

    fn share(&mut self, uses: impl Iterator<Item = ConstantUse>) {
        let mut group: Option<Group> = None;
        for used in uses {
            let (var, block) =
                (self.var(used.definition), self.selection.instructions[used.definition as usize].block);
            let range = self.registers.vacate(var);
            // A high register would lengthen `const/4`, and cannot serve a narrow operand.
            let is_low = used.is_narrow || opcodes::constant_units(self.constant) == 1;
            let candidates = if is_low { mask(0, LOW) } else { u32::MAX };
            let kept = self.s.ranges.len();
            let grown = group
                .and_then(|group| self.grow(Group { free: group.free & candidates, ..group }, block, &range));
            if grown.is_none() {
                self.s.ranges.truncate(kept);
                group.into_iter().for_each(|group| self.close(group));
                self.s.group_count += 1;
                self.s.ranges.push(range.clone());
            }
            self.s.members.push(used.definition);
            group = grown.or_else(|| {
                let free = self.registers.free_in(range.clone(), candidates);
                Some(Group {
                    block,
                    start: range.start,
                    is_hoisted: false,
                    reached: (block, range.end),
                    free,
                })
            });
        }
        group.into_iter().for_each(|group| self.close(group));
    }

    /// The group with one more use, which has its own `range` in `block`. After `None` the group must be closed.
    fn grow(&mut self, mut group: Group, block: Block, range: &Range<u32>) -> Option<Group> {
        let flow = self.method.flow;
        let (before, last) = (group, std::mem::replace(&mut group.reached, (block, range.end)));
        if block == last.0 {
            return self.cover(&mut group, last.1.min(range.start)..range.end).then_some(group);
        }
        let top = flow.common(group.block, block);
        let is_string = matches!(self.constant, Constant::String(_));
        // A hoisted string would split a try range.
        if top == block || top != group.block && is_string && self.selection.has_handlers {
            return None;
        }
        self.s.stack.clear();
        if top != group.block {
            (group.block, group.is_hoisted) = (top, true);
            group.start = self.selection.spans[flow.place(top)].anchor.1;
            self.enter(&mut group, before.block, before.start + 1)?;
        }
        self.enter(&mut group, block, range.end)?;
        let mut budget = MOST_BLOCKS;
        while let Some(source) = self.s.stack.pop() {
            if std::mem::replace(&mut self.s.marks[source.index()][0], self.s.group_count)
                == self.s.group_count
            {
                continue;
            }
            budget = budget.checked_sub(1)?;
            let end = self.selection.spans[flow.place(source)].end_position;
            if source == top {
                let start = group.start;
                self.cover(&mut group, start..end).then_some(())?;
            } else {
                self.enter(&mut group, source, end)?;
            }
        }
        Some(group)
    }

    /// Makes the group live from the start of the block to `end`, and so at the end of its predecessors.
    fn enter(&mut self, group: &mut Group, block: Block, end: u32) -> Option<()> {
        let Method { body, flow, .. } = self.method;
        let start = self.selection.function.position(flow.place(block));
        if flow.cfg.is_handler(body, block) || !self.cover(group, start..end) {
            return None;
        }
        if std::mem::replace(&mut self.s.marks[block.index()][1], self.s.group_count) != self.s.group_count {
            self.s.stack.extend(flow.cfg.incoming(block).iter().map(|incoming| incoming.from));
        }
        Some(())
    }

    /// Returns whether a register is still free.
    fn cover(&mut self, group: &mut Group, range: Range<u32>) -> bool {
        if range.end - range.start > MOST_POSITIONS {
            return false;
        }
        group.free = self.registers.free_in(range.clone(), group.free);
        self.s.ranges.push(range);
        starts(group.free, self.constant.kind().width().into()) != 0
    }

    fn close(&mut self, group: Group) {
        let first = self.var(self.s.members[0]);
        if self.s.members.len() == 1 {
            self.registers.reoccupy(first);
        } else {
            let vars = self
                .s
                .members
                .iter()
                .filter_map(|&member| self.selection.instructions[member as usize].result.expand());
            self.registers.share(vars, &self.s.ranges, group.free, self.constant.kind().width());
            for &member in &self.s.members[usize::from(!group.is_hoisted)..] {
                self.s.is_redundant[member as usize] = true;
            }
            if group.is_hoisted {
                self.s.hoisted.push((self.method.flow.place(group.block) as u32, first));
            }
        }
        self.s.members.clear();
        self.s.ranges.clear();
    }
}
