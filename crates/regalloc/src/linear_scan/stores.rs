//! Where a variable's slot is written: once at its definition, or late, wherever it leaves its register while
//! dirty. The one that runs less often wins, so a call on a rare path costs the common path no store.

use cranelift_entity::EntityRef;

use super::flow::{NONE, early};
use super::function::Edge;
use super::scan::{Choices, Scan, State};
use super::{Input, Reg, RegSet, Var};

impl Choices {
    /// Whether the slot lacks the variable, which the register holds as the block ends.
    #[inline]
    pub fn is_unstored_at_exit(&self, block: u32, reg: Reg, var: Var) -> bool {
        self.is_stored_late[var.index()] && self.dirty_exits[block as usize].contains(reg)
    }

    /// Whether a variable that is live into the block, in this home, is taken to be in its slot there.
    #[inline]
    pub fn is_clean_at_entry(&self, block: u32, home: Option<Reg>) -> bool {
        home.is_none_or(|reg| !self.dirty_entries[block as usize].contains(reg))
    }
}

impl Scan<'_> {
    #[inline]
    pub fn is_dirty(&self, var: Var) -> bool {
        self.state.vars[var.index()].is_dirty
    }

    #[inline]
    pub fn set_dirty(&mut self, var: Var, is_dirty: bool) {
        self.state.vars[var.index()].is_dirty = is_dirty;
    }

    pub fn dirty_registers(&self) -> RegSet {
        let dirty = self.occupied.iter().filter(|&reg| self.is_dirty(self.tenant(reg).var));
        dirty.fold(RegSet::EMPTY, |set, reg| set | reg)
    }

    fn defining_frequency(&self, var: Var) -> f32 {
        let Input { function, flow, intervals, .. } = self.input;
        function.blocks[flow.block_at(intervals.definition(var))].frequency
    }

    fn charge(&mut self, var: Var, frequency: f32) {
        self.state.vars[var.index()].late_stores +=
            frequency + self.input.function.size_cost * self.defining_frequency(var);
    }

    /// The variable, which `reg` held before the current instruction's moves, must be in its slot after them.
    pub fn spill(&mut self, reg: Reg, var: Var) {
        self.require_slot(var);
        if self.is_dirty(var) {
            self.set_dirty(var, false);
            self.state.choices.spills.items.push((reg, var));
            self.charge(var, self.input.function.blocks[self.block].frequency);
        }
    }

    /// The collector and handlers look in slots. The variables stay dirty, since the slow path may not run.
    pub fn spill_on_slow_path(&mut self) {
        for reg in self.dirty_registers().iter() {
            let var = self.tenant(reg).var;
            self.state.choices.slow_spills.items.push((reg, var));
            self.charge(var, 0.0);
        }
    }

    /// Gives a slot to what is in a register at the start of an edge, and taken to be in its slot at its end.
    pub fn find_spills_on_edges(&mut self) {
        let Input { function, flow, .. } = self.input;
        for block in 1..function.block_count() {
            let State { choices, vars, .. } = self.state;
            choices.entries.get(block).iter().for_each(|&(reg, var)| vars[var.index()].home = Some(reg));
            flow.edges_to(function, block).for_each(|edge| self.spill_on_edge(edge));
            let State { choices, vars, .. } = self.state;
            choices.entries.get(block).iter().for_each(|&(_, var)| vars[var.index()].home = None);
        }
    }

    fn spill_on_edge(&mut self, edge: &Edge) {
        let Input { function, intervals, .. } = self.input;
        let (source, start) = (edge.source as usize, early(function.insts(edge.target as usize).start));
        for index in 0..self.state.choices.exits.get(source).len() {
            let choices = &self.state.choices;
            let (reg, var) = choices.exits.get(source)[index];
            if choices.dirty_exits[source].contains(reg)
                && choices.is_clean_at_entry(edge.target, self.home(var))
                && intervals.live_in_until(var, start).is_some()
            {
                self.require_slot(var);
                self.charge(var, if edge.is_catch { 0.0 } else { function.edge_frequency(edge) });
            }
        }
        if edge.is_catch {
            function.args(edge).iter().for_each(|&arg| self.require_slot(arg));
        }
    }

    pub fn place_stores(&mut self) {
        self.state.choices.is_stored_late.clear();
        for var in self.input.function.vars.keys() {
            let is_late = self.state.choices.needs_slot[var.index()]
                && self.input.intervals.definition(var) != NONE
                && self.state.vars[var.index()].late_stores < self.defining_frequency(var);
            self.state.choices.is_stored_late.push(is_late);
        }
    }
}
