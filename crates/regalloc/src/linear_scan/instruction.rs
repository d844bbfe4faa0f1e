//! Meets the constraints of one instruction, the tightest first.
//!
//! All its moves form one parallel move, whose sources are the homes as they were before. So a register may
//! be handed on as soon as its tenant is displaced. A fixed or stack operand gets a copy, and its variable
//! stays where it is.

use cranelift_entity::EntityRef;

use super::flow::{early, late};
use super::scan::{Scan, Tenant, Transfer};
use super::{Constraint, Location, Operand, Reg, RegSet, Role, Safepoint, Var};

struct Step<'a> {
    inst: usize,
    operands: &'a [Operand],
    /// The number of its first operand among all.
    first: usize,
    is_call: bool,
    /// Overwritten by a clobber or a fixed result.
    destroyed: RegSet,
    /// What results and temporaries keep out of: fixed results and late uses, and clobbers short of a call's.
    barred: RegSet,
    /// Given to an operand, or filled by a move.
    locked: RegSet,
    /// Locked for more than the early uses of a home.
    exclusive: RegSet,
    /// The homes of the uses.
    read: RegSet,
}

impl Step<'_> {
    /// Where uses that are still to come begin.
    fn after(&self) -> u32 {
        early(self.inst + 1)
    }

    fn is_survived_by(&self, tenant: Tenant) -> bool {
        tenant.until > late(self.inst)
    }

    fn reuses(&self, index: usize) -> bool {
        self.operands.iter().any(|operand| match operand.constraint {
            Constraint::SameAs(first) => index == first.into(),
            Constraint::SameAsEither(first) => index == first.into() || index == usize::from(first) + 1,
            _ => false,
        })
    }
}

impl<'a> Scan<'a> {
    pub fn allocate_instruction(&mut self, inst: usize) {
        let function = self.input.function;
        let (data, operands) = (&function.insts[inst], function.operands(inst));
        let is_call = data.clobbers == RegSet::ALL;
        let step = &mut Step {
            inst,
            operands,
            first: data.operands.start as usize,
            is_call,
            destroyed: data.clobbers,
            barred: if is_call { RegSet::EMPTY } else { data.clobbers },
            locked: RegSet::EMPTY,
            exclusive: RegSet::EMPTY,
            read: RegSet::EMPTY,
        };
        self.state.displaced.clear();
        self.state.sources.clear();
        for operand in operands {
            let home = self.home(operand.var);
            self.state.sources.push(home);
            home.into_iter().for_each(|reg| step.read |= reg);
        }
        self.place_fixed(step);
        let driven_out = self.state.displaced.len();
        self.place_register_uses(step);
        self.place_early_results(step);
        (0..driven_out).for_each(|index| self.relocate(step, index));
        self.place_flexible_uses(step);
        self.state.choices.transfers.close();
        self.finish_reads(step);
        self.place_late_results(step);
        if data.safepoint == Safepoint::SlowPath {
            self.record_survivors(step);
        }
        let is_guarded = inst as u32 >= function.blocks[self.block].first_guarded;
        if data.safepoint == Safepoint::SlowPath || data.safepoint == Safepoint::Trap && is_guarded {
            self.spill_on_slow_path();
        }
        self.state.choices.survivors.close();
        self.state.choices.spills.close();
        self.state.choices.slow_spills.close();
        self.finish_writes(step);
    }

    fn register(&self, step: &Step, index: usize) -> Option<Reg> {
        self.state.choices.registers[step.first + index]
    }

    #[inline]
    fn assign(&mut self, step: &mut Step, index: usize, reg: Reg) {
        self.state.choices.registers[step.first + index] = Some(reg);
        step.locked |= reg;
        if step.operands[index].role != Role::Use {
            step.exclusive |= reg;
            step.barred |= reg;
        }
    }

    fn transfer(&mut self, var: Var, from: Option<Reg>, to: Location) {
        if from.is_none() {
            self.require_slot(var);
            self.set_dirty(var, false);
        }
        self.state.choices.transfers.items.push(Transfer { var, from, to });
    }

    fn displace(&mut self, reg: Reg) {
        if self.occupied.contains(reg) {
            self.state.displaced.push((reg, self.tenant(reg)));
            self.release(reg);
        }
    }

    /// Empties a register outside `excluded` for the tenant, and if it can, one outside `unwanted` too.
    fn claim(&mut self, step: &Step, tenant: Tenant, excluded: RegSet, unwanted: RegSet) -> Reg {
        let mut pool = self.pool(tenant.var) - excluded;
        if pool.is_empty() {
            let class = RegSet::of_class(self.input.function.vars[tenant.var].class);
            pool = (self.input.machine.allocatable & class) - excluded;
        }
        let pool = pool.avoiding(unwanted);
        // A home that is read and not yet locked belongs to a use that is still to be placed.
        let reg = self
            .argument_register(tenant, pool - (step.read - step.locked), step.after())
            .or_else(|| self.free_register(tenant, pool, step.read, step.after()))
            .or_else(|| self.victim(pool.avoiding(step.read), step.after()))
            .unwrap_or_else(|| panic!("instruction {} has no register left for {}", step.inst, tenant.var));
        self.displace(reg);
        reg
    }

    fn place_fixed(&mut self, step: &mut Step) {
        for (index, operand) in step.operands.iter().enumerate() {
            let (var, source) = (operand.var, self.state.sources[index]);
            match (operand.constraint, operand.role) {
                (Constraint::Stack(offset), _) => self.transfer(var, source, Location::Stack(offset)),
                (Constraint::Fixed(reg), Role::Def) => {
                    self.state.choices.registers[step.first + index] = Some(reg);
                    step.destroyed |= reg;
                    step.barred |= reg;
                }
                (Constraint::Fixed(reg), _) => {
                    if source != Some(reg) && !step.locked.contains(reg) {
                        self.displace(reg);
                        if operand.is_use() {
                            self.transfer(var, source, Location::Register(reg));
                        }
                    }
                    self.assign(step, index, reg);
                    step.exclusive |= reg;
                }
                _ => {}
            }
        }
        if step.is_call {
            return;
        }
        for reg in (step.destroyed & self.occupied).iter() {
            if step.is_survived_by(self.tenant(reg)) {
                self.displace(reg);
            }
        }
        // A copy that the instruction spares can be the new home.
        for operand in step.operands.iter().filter(|operand| operand.is_use()) {
            if let Constraint::Fixed(reg) = operand.constraint
                && !(step.destroyed | self.occupied).contains(reg)
                && self.home(operand.var).is_none()
            {
                self.settle(reg, self.tenancy(operand.var, early(step.inst)));
            }
        }
    }

    fn needs_register(&self, operand: Operand) -> bool {
        operand.is_use()
            && (operand.constraint == Constraint::Register
                || operand.constraint == Constraint::RegisterOrSlot && self.is_constant(operand.var))
    }

    fn place_register_uses(&mut self, step: &mut Step) {
        let mut is_complete = true;
        for (index, &operand) in step.operands.iter().enumerate() {
            if self.needs_register(operand) && !step.reuses(index) {
                match self.home(operand.var) {
                    Some(reg) => self.assign(step, index, reg),
                    None => is_complete = false,
                }
            }
        }
        // Only now, so that no load drives out another operand.
        for index in (0..step.operands.len()).filter(|_| !is_complete) {
            if self.register(step, index).is_none() && !step.reuses(index) {
                self.load_if_needed(step, index);
            }
        }
    }

    fn load_if_needed(&mut self, step: &mut Step, index: usize) {
        let var = step.operands[index].var;
        if !self.needs_register(step.operands[index]) {
            return;
        }
        let reg = self.home(var).unwrap_or_else(|| {
            let tenant = self.tenancy(var, early(step.inst));
            let is_read_late = step
                .operands
                .iter()
                .any(|&other| other.var == var && other.role == Role::LateUse && self.needs_register(other));
            let excluded = if is_read_late { step.locked | step.destroyed } else { step.locked };
            let unwanted = if step.is_survived_by(tenant) { step.destroyed } else { RegSet::EMPTY };
            let reg = self.claim(step, tenant, excluded, unwanted);
            self.transfer(var, self.state.sources[index], Location::Register(reg));
            self.settle(reg, tenant);
            reg
        });
        self.assign(step, index, reg);
    }

    /// The home of a use, if a result may overwrite it.
    fn expiring_home(&self, step: &Step, index: usize) -> Option<Reg> {
        self.home(step.operands[index].var).filter(|&reg| {
            !(step.exclusive | step.barred).contains(reg) && !step.is_survived_by(self.tenant(reg))
        })
    }

    /// Of two uses that commute, the one to overwrite and the other.
    fn order_of(&self, step: &Step, result: Var, first: usize) -> (usize, usize) {
        let is_swapped = match (self.expiring_home(step, first), self.expiring_home(step, first + 1)) {
            (Some(left), Some(right)) => {
                self.hint(result, RegSet::from(left) | right, step.after()) == Some(right)
            }
            (Some(_), None) => false,
            (None, Some(_)) => true,
            // A copy is needed anyway, so let it be the load.
            (None, None) => {
                self.home(step.operands[first + 1].var).is_none()
                    && self.home(step.operands[first].var).is_some()
            }
        };
        if is_swapped { (first + 1, first) } else { (first, first + 1) }
    }

    /// Results whose registers are taken before the instruction has read its operands.
    fn place_early_results(&mut self, step: &mut Step) {
        for (index, operand) in step.operands.iter().enumerate() {
            let input = match operand.constraint {
                Constraint::SameAs(input) => input.into(),
                Constraint::SameAsEither(first) => {
                    let (input, other) = self.order_of(step, operand.var, first.into());
                    self.load_if_needed(step, other);
                    input
                }
                _ => continue,
            };
            let reg = self.expiring_home(step, input).unwrap_or_else(|| {
                let tenant = self.tenancy(operand.var, late(step.inst));
                let reg = self.claim(step, tenant, step.locked | step.barred, RegSet::EMPTY);
                self.transfer(step.operands[input].var, self.state.sources[input], Location::Register(reg));
                reg
            });
            self.assign(step, input, reg);
            self.assign(step, index, reg);
        }
        for (index, operand) in step.operands.iter().enumerate() {
            if matches!(operand.role, Role::EarlyDef | Role::Temporary)
                && self.register(step, index).is_none()
            {
                let tenant = self.tenancy(operand.var, late(step.inst));
                let reg = self.claim(step, tenant, step.locked | step.barred, RegSet::EMPTY);
                self.assign(step, index, reg);
            }
        }
    }

    /// Moves what a fixed register or a clobber drove out to another register, if it deserves one.
    fn relocate(&mut self, step: &mut Step, index: usize) {
        let (from, tenant) = self.state.displaced[index];
        let var = tenant.var;
        if step.is_call || !step.is_survived_by(tenant) || self.home(var).is_some() || self.is_constant(var) {
            return;
        }
        let pool = self.pool(var) - step.locked - step.destroyed - (step.read & self.occupied);
        if let Some(reg) = self.deserved_register(tenant, pool, step.after()) {
            self.displace(reg);
            self.transfer(var, Some(from), Location::Register(reg));
            self.settle(reg, tenant);
            step.locked |= reg;
        }
    }

    /// Uses that can do without a register.
    fn place_flexible_uses(&mut self, step: &mut Step) {
        for (index, operand) in step.operands.iter().enumerate() {
            let is_placed =
                self.register(step, index).is_some() || matches!(operand.constraint, Constraint::Stack(_));
            if is_placed || !operand.is_use() {
                continue;
            }
            let (var, source) = (operand.var, self.state.sources[index]);
            let has_slot = self.state.choices.needs_slot[var.index()] || self.is_constant(var);
            // A load pays if a later use shares it, and a move if it saves the variable a slot.
            let gains = |scan: &Self| {
                !has_slot
                    || operand.constraint == Constraint::RegisterOrSlot
                        && scan.is_used_before_call(var, step.after())
            };
            if self.home(var).is_none() && !step.is_call && gains(self) {
                let tenant = self.tenancy(var, early(step.inst));
                let pool = self.pool(var) - step.locked - step.destroyed;
                if (source.is_some() || step.is_survived_by(tenant))
                    && let Some(reg) = self.free_register(tenant, pool, RegSet::EMPTY, step.after())
                {
                    self.transfer(var, source, Location::Register(reg));
                    self.settle(reg, tenant);
                }
            }
            let lasts = |reg| !step.destroyed.contains(reg) && step.is_survived_by(self.tenant(reg));
            match (self.home(var).filter(|&reg| operand.role == Role::Use || lasts(reg)), source) {
                (Some(reg), _) => self.assign(step, index, reg),
                (None, Some(reg)) => self.spill(reg, var),
                (None, None) => self.require_slot(var),
            }
        }
    }

    fn finish_reads(&mut self, step: &Step) {
        for reg in ((step.read | step.locked | step.destroyed) & self.occupied).iter() {
            let tenant = self.tenant(reg);
            if !step.is_survived_by(tenant) {
                self.release(reg);
            } else if step.destroyed.contains(reg) {
                self.displace(reg);
            }
        }
    }

    fn place_late_results(&mut self, step: &mut Step) {
        for (index, operand) in step.operands.iter().enumerate() {
            if operand.role == Role::Def && self.register(step, index).is_none() {
                let reg =
                    self.claim(step, self.tenancy(operand.var, late(step.inst)), step.barred, RegSet::EMPTY);
                self.assign(step, index, reg);
            }
        }
        for index in 0..self.state.displaced.len() {
            let (reg, tenant) = self.state.displaced[index];
            if step.is_survived_by(tenant) && self.home(tenant.var).is_none() {
                self.spill(reg, tenant.var);
            }
        }
    }

    fn record_survivors(&mut self, step: &Step) {
        self.record(|choices| &mut choices.survivors);
        let mut recorded = self.occupied;
        for (index, operand) in step.operands.iter().enumerate() {
            if operand.role == Role::LateUse
                && let Some(reg) = self.register(step, index).filter(|&reg| !recorded.contains(reg))
            {
                self.state.choices.survivors.items.push((reg, operand.var));
                recorded |= reg;
            }
        }
    }

    fn finish_writes(&mut self, step: &Step) {
        // At the end of a block, a range that ends here may be one that goes on along an edge.
        let is_last = step.inst + 1 == self.input.function.insts(self.block).end;
        for (index, operand) in step.operands.iter().enumerate() {
            if operand.is_use() {
                let home = self.home(operand.var).filter(|&reg| self.tenant(reg).until <= step.after());
                home.into_iter().filter(|_| !is_last).for_each(|reg| self.release(reg));
                continue;
            }
            let (tenant, reg) = (self.tenancy(operand.var, late(step.inst)), self.register(step, index));
            if tenant.until > step.after() {
                assert!(!is_last, "{} is defined by the last instruction of a block", operand.var);
                self.settle(reg.expect("every result has a register"), tenant);
                self.set_dirty(operand.var, true);
                // So that the other arguments of the same parameter gather there.
                if let Some(heir) = self.input.intervals.lineage(operand.var).nth(1)
                    && self.input.intervals.is_param(heir)
                {
                    let preferred = &mut self.state.vars[heir.index()].preferred;
                    *preferred = preferred.or(reg);
                }
            }
        }
    }
}
