//! Turns the scan's choices into locations, ordered moves and stack maps.
//!
//! A block is laid out as: the moves of its only incoming edge, unless they went before a jump; the stores
//! of its parameters; for each instruction its late stores, its parallel move, itself and the stores of its results; and
//! just before a closing jump, the moves of that edge.

use cranelift_entity::EntityRef;

use super::flow::{early, ends_in_plain_jump, late};
use super::function::{Edge, indices};
use super::lists::refill;
use super::parallel_move::ParallelMove;
use super::scan::Choices;
use super::spill_slots::SpillSlots;
use super::{Allocation, Constraint, Input, Location, Move, Reg, Safepoint, Var};

#[derive(Default)]
pub(super) struct Buffers {
    parallel: ParallelMove,
    /// By variable: its register at the start of the edge in hand, and at its end.
    homes: Vec<[Option<Reg>; 2]>,
    /// The safepoints that have a stack map.
    safepoints: Vec<u32>,
    /// Instructions, each with a word of its stack map.
    words: Vec<(u32, u32)>,
}

struct Resolver<'a> {
    input: Input<'a>,
    choices: &'a Choices,
    slots: &'a SpillSlots,
    buffers: &'a mut Buffers,
}

impl Buffers {
    pub fn resolve(&mut self, input: Input, choices: &Choices, slots: &SpillSlots, out: &mut Allocation) {
        let function = input.function;
        refill(&mut self.homes, function.vars.len(), [None; 2]);
        self.safepoints.clear();
        self.words.clear();
        out.locations.clear();
        for moves in [&mut out.moves, &mut out.slow_path_entries, &mut out.slow_path_exits, &mut out.landings]
        {
            moves.clear();
        }
        let mut resolver = Resolver { input, choices, slots, buffers: self };
        (0..function.block_count()).for_each(|block| resolver.block(block, out));
        for edge in &function.edges {
            if edge.is_catch {
                resolver.edge(edge, &mut out.landings.items);
            }
            out.landings.close();
        }
        resolver.stack_maps(out);
    }
}

impl Resolver<'_> {
    fn location(&self, var: Var, reg: Option<Reg>) -> Location {
        match (reg, self.slots.offset(var)) {
            (Some(reg), _) => Location::Register(reg),
            (None, Some(offset)) => Location::Stack(offset),
            (None, None) => {
                assert!(
                    self.input.function.vars[var].is_constant,
                    "{var} is read in code that nothing reaches"
                );
                Location::Constant(var)
            }
        }
    }

    fn add_move(&mut self, var: Var, from: Location, to: Location) {
        self.buffers.parallel.add(from, to, self.input.function.vars[var]);
    }

    fn finish_moves(&mut self, out: &mut Vec<Move>) {
        self.buffers.parallel.finish(self.input.machine, self.slots.spare, out);
    }

    /// Stores a variable that has a slot, if this is the kind of place where it does that.
    fn store(&self, var: Var, reg: Reg, is_late: bool, out: &mut Vec<Move>) {
        if let Some(offset) = self.slots.offset(var)
            && self.choices.is_stored_late[var.index()] == is_late
        {
            let size = self.input.function.vars[var].size;
            out.push(Move { from: Location::Register(reg), to: Location::Stack(offset), size });
        }
    }

    fn block(&mut self, block: usize, out: &mut Allocation) {
        let Input { function, flow, .. } = self.input;
        if let Some(edge) = flow.edges_to(function, block).next()
            && !edge.is_catch
            && !ends_in_plain_jump(function, edge.source as usize)
        {
            self.edge(edge, &mut out.moves.items);
        }
        self.store_params(block, &mut out.moves.items);
        let insts = function.insts(block);
        for inst in insts.clone() {
            for &(reg, var) in self.choices.spills.get(inst) {
                self.store(var, reg, true, &mut out.moves.items);
            }
            for transfer in self.choices.transfers.get(inst) {
                self.add_move(transfer.var, self.location(transfer.var, transfer.from), transfer.to);
            }
            self.finish_moves(&mut out.moves.items);
            if inst + 1 == insts.end && ends_in_plain_jump(function, block) {
                let edge = function.edges_from(block).iter().find(|edge| !edge.is_catch);
                self.edge(edge.expect("a jump has an edge"), &mut out.moves.items);
            }
            out.moves.close();
            self.operands(inst, out);
            self.safepoint(block, inst, out);
        }
    }

    fn store_params(&self, block: usize, out: &mut Vec<Move>) {
        let Input { function, flow, intervals, .. } = self.input;
        let start = early(function.insts(block).start);
        for &(reg, var) in self.choices.entries.get(block) {
            if intervals.definition(var) != start || self.slots.offset(var).is_none() {
                continue;
            }
            // Arguments that share the parameter's slot have stored it already.
            let is_stored =
                function.params(block).iter().position(|&param| param == var).is_some_and(|index| {
                    flow.edges_to(function, block).all(|edge| {
                        self.slot_at_exit(edge, function.args(edge)[index]) == self.slots.offset(var)
                    })
                });
            if !is_stored {
                self.store(var, reg, false, out);
            }
        }
    }

    /// The variable's slot, if it is there as the edge starts.
    fn slot_at_exit(&self, edge: &Edge, var: Var) -> Option<u32> {
        let is_unstored = |&(reg, held): &(Reg, Var)| {
            held == var && !edge.is_catch && self.choices.is_unstored_at_exit(edge.source, reg, var)
        };
        self.slots
            .offset(var)
            .filter(|_| !self.choices.exits.get(edge.source as usize).iter().any(is_unstored))
    }

    /// Also begins the next instruction's moves with the stores of this one's results.
    fn operands(&self, inst: usize, out: &mut Allocation) {
        let function = self.input.function;
        let registers = &self.choices.registers[indices(&function.insts[inst].operands)];
        for (operand, &reg) in function.operands(inst).iter().zip(registers) {
            out.locations.items.push(match operand.constraint {
                Constraint::Stack(offset) => Location::Stack(offset),
                _ => self.location(operand.var, reg),
            });
            if let Some(reg) = reg.filter(|_| !operand.is_use()) {
                self.store(operand.var, reg, false, &mut out.moves.items);
            }
        }
        out.locations.close();
    }

    fn safepoint(&mut self, block: usize, inst: usize, out: &mut Allocation) {
        let function = self.input.function;
        let safepoint = function.insts[inst].safepoint;
        // After a trap, only a handler looks at the frame again.
        let is_abandoned =
            safepoint == Safepoint::Trap && (inst as u32) < function.blocks[block].first_guarded;
        if safepoint != Safepoint::None && !is_abandoned {
            self.buffers.safepoints.push(inst as u32);
        }
        if matches!(safepoint, Safepoint::SlowPath | Safepoint::Trap) {
            self.slow_path(inst, out);
        }
        out.slow_path_entries.close();
        out.slow_path_exits.close();
    }

    fn slow_path(&mut self, inst: usize, out: &mut Allocation) {
        let Input { function, machine, .. } = self.input;
        let survivors = self.choices.survivors.get(inst);
        for &(reg, var) in self.choices.slow_spills.get(inst) {
            self.store(var, reg, true, &mut out.slow_path_entries.items);
        }
        for (reg, var, offset) in self.slots.save_slots(self.input, survivors, out.frame.save_area.start) {
            let (from, to, data) = (Location::Register(reg), Location::Stack(offset), function.vars[var]);
            out.slow_path_entries.items.push(Move { from, to, size: data.size });
            out.slow_path_exits.items.push(Move { from: to, to: from, size: data.size });
            if data.is_reference {
                self.buffers.words.push((inst as u32, offset / machine.word_size));
            }
        }
        for &(reg, var) in survivors {
            if function.vars[var].is_constant || self.slots.offset(var).is_some() {
                self.add_move(var, self.location(var, None), Location::Register(reg));
            }
        }
        self.finish_moves(&mut out.slow_path_exits.items);
        for (operand, &from) in function.operands(inst).iter().zip(out.locations.get(inst)) {
            match operand.constraint {
                Constraint::SlowPathRegister(reg) => {
                    self.add_move(operand.var, from, Location::Register(reg))
                }
                Constraint::SlowPathStack(offset) => {
                    self.add_move(operand.var, from, Location::Stack(offset))
                }
                _ => {}
            }
        }
        self.finish_moves(&mut out.slow_path_entries.items);
    }

    fn edge(&mut self, edge: &Edge, out: &mut Vec<Move>) {
        let Input { function, intervals, .. } = self.input;
        let target = edge.target as usize;
        // No register outlives a throw.
        let exit = if edge.is_catch { &[] } else { self.choices.exits.get(edge.source as usize) };
        let (entry, start) = (self.choices.entries.get(target), early(function.insts(target).start));
        for (end, held) in [exit, entry].into_iter().enumerate() {
            held.iter().for_each(|&(reg, var)| self.buffers.homes[var.index()][end] = Some(reg));
        }
        for &(reg, var) in entry.iter().filter(|&&(_, var)| intervals.definition(var) != start) {
            self.add_move(
                var,
                self.location(var, self.buffers.homes[var.index()][0]),
                Location::Register(reg),
            );
        }
        for &(reg, var) in exit {
            if self.choices.is_unstored_at_exit(edge.source, reg, var)
                && self.choices.is_clean_at_entry(edge.target, self.buffers.homes[var.index()][1])
                && intervals.live_in_until(var, start).is_some()
            {
                self.store(var, reg, true, out);
            }
        }
        for (&arg, &param) in function.args(edge).iter().zip(function.params(target)) {
            if intervals.ranges(param).is_empty() {
                continue;
            }
            let to = self.location(param, self.buffers.homes[param.index()][1]);
            if self.slot_at_exit(edge, arg).map(Location::Stack) != Some(to) {
                self.add_move(param, self.location(arg, self.buffers.homes[arg.index()][0]), to);
            }
        }
        exit.iter().chain(entry).for_each(|&(_, var)| self.buffers.homes[var.index()] = [None; 2]);
        self.finish_moves(out);
    }

    fn stack_maps(&mut self, out: &mut Allocation) {
        let Input { function, machine, intervals, .. } = self.input;
        let Buffers { safepoints, words, .. } = self.buffers;
        for (var, _) in function.vars.iter().filter(|(_, data)| data.is_reference) {
            let Some(offset) = self.slots.offset(var) else { continue };
            for range in intervals.ranges(var) {
                let first = safepoints.partition_point(|&inst| early(inst as usize) < range.start);
                let crossed = safepoints[first..].iter().take_while(|&&inst| late(inst as usize) < range.end);
                words.extend(crossed.map(|&inst| (inst, offset / machine.word_size)));
            }
        }
        out.references.group(function.inst_count(), words);
        safepoints.iter().for_each(|&inst| out.references.get_mut(inst as usize).sort_unstable());
    }
}
