//! Brings values into registers that their instructions can name, and results home from there.

use cortado_dexfile::Opcode;
use cortado_ir::Value;
use cortado_regalloc::Var;
use cortado_regalloc::dalvik::{LOW, MIDDLE, SCRATCH, Transfer, mask, starts};

use super::Emitter;
use crate::code::select::{Selected, opcodes};

/// A temporary is best put where it will survive for so many positions, to serve again.
const LOOKAHEADS: [u32; 3] = [96, 24, 1];

/// The registers of up to five operands, and after them that of an early result.
type Plan = [u16; 6];

impl Emitter<'_> {
    #[inline]
    pub(super) fn is_low(&self, var: Var) -> bool {
        usize::from(self.home(var) + self.selection.function.vars[var].width) <= LOW
    }

    /// Its home, or a copy.
    #[inline]
    pub(super) fn low_register(&self, var: Var) -> Option<u16> {
        if self.is_low(var) { Some(self.home(var)) } else { self.contents.find(self.value(var)) }
    }

    /// One move, or none.
    pub(super) fn transfer(&mut self, value: Value, from: u16, to: u16) {
        if from != to {
            let length =
                if usize::from(to | from) < LOW { 0 } else { 1 + u8::from(usize::from(to) >= MIDDLE) };
            let opcode = Opcode::Move.plus(3 * opcodes::kind_distance(self.body[value].kind) + length);
            self.reads(value, from);
            self.push(opcode, opcodes::encode(opcode, [to, from, 0], 0), Value::NONE);
            self.wrote(value, to);
        }
    }

    pub(super) fn copy(&mut self, var: Var, to: u16) {
        if self.home(var) != to && !self.contents.holds(to, self.value(var)) {
            self.transfer(self.value(var), self.low_register(var).unwrap_or(self.home(var)), to);
        }
    }

    pub(super) fn constant(&mut self, value: Value, to: u16) {
        if self.contents.holds(to, value) {
            return;
        }
        let is_long = |constant| usize::from(to) < LOW && opcodes::constant_units(constant) > 1;
        match self
            .body
            .constant(value)
            .filter(|&constant| is_long(constant))
            .and_then(|_| self.contents.find(value))
        {
            Some(copy) => self.transfer(value, copy, to),
            None => self.load_constant(value, to),
        }
    }

    pub(super) fn load_constant(&mut self, value: Value, to: u16) {
        let register = if usize::from(to) < MIDDLE { to } else { SCRATCH.start as u16 };
        let (opcode, units) =
            opcodes::constant(self.body.constant(value).expect("it is a constant"), register);
        self.push(opcode, units, value);
        self.wrote(value, register);
        self.transfer(value, register, to);
    }

    /// Adds to a parallel move. Without a variable that has a register, the value is a constant.
    pub(super) fn add_move(&mut self, value: Value, var: Option<Var>, to: u16) {
        let Some(var) = var.filter(|&var| self.registers.home(var).is_some()) else {
            return self.e.constants.push((value, to));
        };
        let arrival = self.registers.arrival(&self.selection.function, var);
        if self.home(var) != to && arrival != Some(to) && !self.contents.holds(to, value) {
            let from = self.low_register(var).unwrap_or(self.home(var));
            self.e.moves.add(Transfer { to, from, width: self.width(value), tag: value });
        }
    }

    /// The first `taken` spare registers hold sources.
    pub(super) fn finish_moves(&mut self, taken: u16) {
        let spare = self.registers.spare();
        let needed = taken + self.e.moves.sequence(spare.start.wrapping_add(taken));
        self.spare_needed = self.spare_needed.max(needed);
        for index in 0..self.e.moves.ordered().len() {
            let step = self.e.moves.ordered()[index];
            self.transfer(step.tag, step.from, step.to);
            if spare.contains(&step.to) {
                // The next cycle may need it at any time.
                self.contents.write(step.to, step.width, Value::NONE);
            }
        }
        for index in 0..self.e.constants.len() {
            let (value, to) = self.e.constants[index];
            self.constant(value, to);
        }
        self.e.constants.clear();
    }

    /// The registers of an instruction that is no call, that of the result first.
    #[inline]
    pub(super) fn fetch(&mut self, instruction: &Selected) -> [u16; 3] {
        let (operands, first) =
            (self.selection.operands(instruction), usize::from(instruction.result.is_some()));
        let mut registers = [0; 3];
        if opcodes::is_narrow(instruction.opcode) {
            let plan = self.fetch_low(instruction);
            registers[first..first + 2].copy_from_slice(&plan[..2]);
            registers[first + operands.len()..].fill(0);
            match instruction.result.expand() {
                Some(result) if self.is_low(result) => registers[0] = self.home(result),
                Some(_) if instruction.is_early => registers[0] = plan[operands.len()],
                Some(_) => {
                    let width = self.width(instruction.value);
                    registers[0] = self.temporary(instruction.written, width, 0).expect("it was claimed");
                }
                None => {}
            }
            return registers;
        }
        let mut scratch = SCRATCH.start as u16 + 2;
        for (&var, register) in operands.iter().zip(&mut registers[first..]) {
            *register = self.home(var);
            if usize::from(*register) >= MIDDLE {
                self.transfer(self.value(var), *register, scratch);
                (*register, scratch) = (scratch, scratch + self.width(self.value(var)));
            }
            self.reads(self.value(var), *register);
        }
        if first == 1 {
            registers[0] = self.result_register(instruction);
        }
        registers
    }

    /// For an instruction that has eight bits for it.
    #[inline]
    pub(super) fn result_register(&self, instruction: &Selected) -> u16 {
        let home = self.home(instruction.result.expect("it has a result"));
        if usize::from(home) < MIDDLE { home } else { SCRATCH.start as u16 }
    }

    /// After the instruction has written its result, if any, to `register`.
    #[inline]
    pub(super) fn store(&mut self, instruction: &Selected, register: u16) {
        if let Some(result) = instruction.result.expand() {
            self.wrote(instruction.value, register);
            if register != self.home(result) && self.selection.is_used(instruction.value) {
                self.transfer(instruction.value, register, self.home(result));
            }
        }
    }

    /// Low registers with the instruction's operands in them.
    #[inline]
    pub(super) fn fetch_low(&mut self, instruction: &Selected) -> Plan {
        let operands = self.selection.operands(instruction);
        let mut plan = [0; 6];
        if usize::from(self.registers.count()) <= LOW {
            operands.iter().zip(&mut plan).for_each(|(&var, register)| *register = self.home(var));
        } else {
            plan = self.plan_with_copies(instruction).unwrap_or_else(|| self.plan_in_claims(instruction));
            for (&var, register) in operands.iter().zip(plan) {
                if register != self.home(var) && !self.contents.holds(register, self.value(var)) {
                    self.transfer(self.value(var), self.home(var), register);
                }
            }
        }
        if self.replay.is_some() {
            operands.iter().zip(plan).for_each(|(&var, register)| self.reads(self.value(var), register));
        }
        plan
    }

    /// Uses the copies that are left, and makes new ones where they will last. That can leave no room for a pair.
    fn plan_with_copies(&mut self, instruction: &Selected) -> Option<Plan> {
        if instruction.is_early {
            return None;
        }
        let operands = self.selection.operands(instruction);
        let (mut found, mut taken) = ([None; 6], 0);
        for (&var, found) in operands.iter().zip(&mut found) {
            *found = self.low_register(var);
            if let Some(register) = *found {
                taken |= mask(register.into(), self.width(self.value(var)).into());
                self.last_uses[usize::from(register)] = self.origin;
            }
        }
        for (index, &var) in operands.iter().enumerate() {
            let earlier = operands[..index].iter().position(|&earlier| earlier == var);
            found[index] = found[index].or(earlier.and_then(|earlier| found[earlier]));
            if found[index].is_none() {
                let width = self.width(self.value(var));
                let register = self.temporary(instruction.before, width, taken)?;
                (found[index], taken) = (Some(register), taken | mask(register.into(), width.into()));
            }
        }
        Some(found.map(|register| register.unwrap_or(0)))
    }

    /// Uses the registers that the allocator has kept free, from register 0 on.
    fn plan_in_claims(&self, instruction: &Selected) -> Plan {
        let early = instruction.result.expand().filter(|_| instruction.is_early);
        let (mut plan, mut next) = ([0; 6], 0);
        for (var, register) in
            self.selection.operands(instruction).iter().copied().chain(early).zip(&mut plan)
        {
            *register = self.home(var);
            if !self.is_low(var) {
                (*register, next) = (next, next + self.width(self.value(var)));
            }
        }
        plan
    }

    fn temporary(&mut self, position: u32, width: u16, taken: u32) -> Option<u16> {
        let free = |length| starts(self.registers.temporaries(position, length) & !taken, width.into());
        let free = LOOKAHEADS.into_iter().map(free).find(|&free| free != 0)?;
        let candidates = (0..LOW).filter(|register| free >> register & 1 == 1);
        let register = candidates.min_by_key(|&register| self.last_uses[register])?;
        self.last_uses[register..register + usize::from(width)].fill(self.origin);
        Some(register as u16)
    }
}
