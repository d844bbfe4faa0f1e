//! The scan: one pass over the code in order, which splits each interval into stays in registers.
//!
//! It is linear scan in its second-chance form (Traub, Holloway and Smith, 1998): an interval is split where
//! its register is taken, and competes again at its next use. Intervals may also split at any block
//! boundary, so there is no list of inactive intervals to search.
//!
//! A live variable is in at most one register, its home. Whenever it has none it is in its slot. The scan
//! notes where that slot would have to be written, and `stores` decides whether once at the definition is cheaper.

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::ReservedValue;

use super::entry::LoopScratch;
use super::flow::early;
use super::lists::{Lists, refill};
use super::{Input, Location, Reg, RegSet, Var};

/// A move that an instruction needs first.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub var: Var,
    /// Without a register: from its slot, or as a constant.
    pub from: Option<Reg>,
    pub to: Location,
}

#[derive(Default)]
pub(super) struct Choices {
    /// By variable.
    pub needs_slot: Vec<bool>,
    /// By variable: whether it is stored where it must be, and not at its definition.
    pub is_stored_late: Vec<bool>,
    /// By instruction: what such variables store before it, and what on its slow path.
    pub spills: Lists<(Reg, Var)>,
    pub slow_spills: Lists<(Reg, Var)>,
    /// By operand, over all instructions.
    pub registers: Vec<Option<Reg>>,
    /// By instruction.
    pub transfers: Lists<Transfer>,
    /// By instruction: the registers that must survive its slow path.
    pub survivors: Lists<(Reg, Var)>,
    /// By block: the registers in use as it starts, and as it ends.
    pub entries: Lists<(Reg, Var)>,
    pub exits: Lists<(Reg, Var)>,
    /// By block: which of those are dirty.
    pub dirty_entries: Vec<RegSet>,
    pub dirty_exits: Vec<RegSet>,
}

#[derive(Clone, Copy)]
pub(super) struct Tenant {
    pub var: Var,
    /// The end of its current range.
    pub until: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct VarState {
    pub home: Option<Reg>,
    /// Whether only its home has it, unless it is stored at its definition.
    pub is_dirty: bool,
    /// How often it would be stored if that were done late.
    pub late_stores: f32,
    /// Where other paths have it, or will look for it.
    pub preferred: Option<Reg>,
    /// For a constant: the end of the loop before which it was loaded.
    pub hoisted_until: u32,
    /// The last loop, counted from 1, whose survey met it.
    pub surveyed: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct LoopState {
    /// In use at the header. Other values keep out of them, so that the back edge needs no moves.
    pub registers: RegSet,
    /// Whether some way round it makes no call.
    pub can_avoid_calls: bool,
    /// How often its calls would make it load a value again that its header has in a register.
    pub reloads: f32,
}

#[derive(Default)]
pub(super) struct State {
    pub choices: Choices,
    pub vars: Vec<VarState>,
    pub loops: Vec<LoopState>,
    /// By operand of the current instruction: its home before the instruction's moves.
    pub sources: Vec<Option<Reg>>,
    /// What lost its register to the current instruction.
    pub displaced: Vec<(Reg, Tenant)>,
    pub loop_scratch: LoopScratch,
}

pub(super) struct Scan<'a> {
    pub input: Input<'a>,
    pub state: &'a mut State,
    pub usable: RegSet,
    pub block: usize,
    pub occupied: RegSet,
    tenants: [Tenant; Reg::COUNT],
}

impl State {
    pub fn run(&mut self, input: Input) -> &Choices {
        let function = input.function;
        refill(&mut self.vars, function.vars.len(), VarState::default());
        refill(&mut self.loops, input.flow.loops.len(), LoopState::default());
        let choices = &mut self.choices;
        refill(&mut choices.needs_slot, function.vars.len(), false);
        refill(&mut choices.registers, function.operands.len(), None);
        choices.transfers.clear();
        choices.dirty_entries.clear();
        choices.dirty_exits.clear();
        [&mut choices.spills, &mut choices.slow_spills].into_iter().for_each(Lists::clear);
        [&mut choices.survivors, &mut choices.entries, &mut choices.exits].into_iter().for_each(Lists::clear);
        let tenants = [Tenant { var: Var::reserved_value(), until: 0 }; Reg::COUNT];
        let usable = input.machine.usable();
        let mut scan = Scan { input, state: self, usable, block: 0, occupied: RegSet::EMPTY, tenants };
        (0..function.block_count()).for_each(|block| scan.visit(block));
        scan.find_spills_on_edges();
        scan.place_stores();
        &self.choices
    }
}

impl Scan<'_> {
    fn visit(&mut self, block: usize) {
        self.block = block;
        self.enter();
        self.record(|choices| &mut choices.entries);
        self.state.choices.entries.close();
        self.state.choices.dirty_entries.push(self.dirty_registers());
        self.input.function.insts(block).for_each(|inst| self.allocate_instruction(inst));
        self.record(|choices| &mut choices.exits);
        self.state.choices.exits.close();
        self.state.choices.dirty_exits.push(self.dirty_registers());
        for reg in self.occupied.iter() {
            self.set_dirty(self.tenant(reg).var, false);
            self.release(reg);
        }
    }

    /// Adds the registers in use to an open list.
    pub fn record(&mut self, list: impl FnOnce(&mut Choices) -> &mut Lists<(Reg, Var)>) {
        let held = self.occupied.iter().map(|reg| (reg, self.tenants[reg.index()].var));
        list(&mut self.state.choices).items.extend(held);
    }

    #[inline]
    pub fn home(&self, var: Var) -> Option<Reg> {
        self.state.vars[var.index()].home
    }

    #[inline]
    pub fn tenant(&self, reg: Reg) -> Tenant {
        self.tenants[reg.index()]
    }

    #[inline]
    pub fn settle(&mut self, reg: Reg, tenant: Tenant) {
        let state = &mut self.state.vars[tenant.var.index()];
        debug_assert!(state.home.is_none() && !self.occupied.contains(reg));
        state.home = Some(reg);
        state.preferred.get_or_insert(reg);
        self.tenants[reg.index()] = tenant;
        self.occupied |= reg;
    }

    #[inline]
    pub fn release(&mut self, reg: Reg) {
        self.state.vars[self.tenants[reg.index()].var.index()].home = None;
        self.occupied -= reg;
    }

    #[inline]
    pub fn require_slot(&mut self, var: Var) {
        self.state.choices.needs_slot[var.index()] = true;
    }

    #[inline]
    pub fn is_constant(&self, var: Var) -> bool {
        self.input.function.vars[var].is_constant
    }

    /// The variable, which is live at the position, with how long a register would be of use to it. A
    /// constant lasts through the loop that it was hoisted from, or else to its last use in the block.
    #[inline]
    pub fn tenancy(&self, var: Var, position: u32) -> Tenant {
        let until = if self.is_constant(var) {
            let (uses, end) =
                (self.input.intervals.uses(var), early(self.input.function.insts(self.block).end));
            let last = uses[..uses.partition_point(|found| found.position < end)].last();
            let last = last.map_or(position, |last| last.position.max(position));
            self.state.vars[var.index()].hoisted_until.max(last + 1)
        } else {
            self.input.intervals.live_until(var, position).expect("a variable is live where it is named")
        };
        Tenant { var, until }
    }
}
