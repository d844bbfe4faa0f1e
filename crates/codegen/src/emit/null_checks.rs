//! Null checks that the next access makes by faulting. The runtime resumes such a fault at the trap's stub.
//!
//! A trap with a handler in its own method stays a branch: there null is expected, and a signal is slow. Any other
//! abandons the frame, so what the instructions before the access did to it does not matter.

use cortado_abi::NULL_PAGE;
use cortado_regalloc::linear_scan::Var;

use super::{Emit, Emitter, Flow};
use crate::Global;

/// How many instructions after a check its access may come.
const MAX_DISTANCE: usize = 6;

#[derive(Clone, Copy)]
pub enum Nullness {
    /// It traps to this method if the variable is zero.
    Checks(Var, Global),
    /// Its first real instruction reads or writes this far from the variable.
    Accesses(Var, i32),
    /// It only changes registers.
    Computes,
    Other,
}

impl<I: Emit> Emitter<'_, I> {
    fn nullness(&self, index: usize) -> Nullness {
        match self.ir.instructions[index].op.flow() {
            // Such a branch is not emitted.
            Flow::Branch([taken, other]) if self.label(taken) == self.label(other) => Nullness::Other,
            _ => self.ir.instructions[index].op.nullness(self.ir.function.operands(index)),
        }
    }

    /// If the current instruction is a null check that a later one of its block, before `end`, can make: that one,
    /// and the method to trap to.
    pub(super) fn implicit_check(&self, end: usize) -> Option<(usize, Global)> {
        let Nullness::Checks(checked, method) = self.nullness(self.index) else { return None };
        if self.options.explicit_null_checks
            || self.ir.instructions[self.index].is_guarded
            || !self.ir.function.vars[checked].is_reference
            || !self.allocation.slow_path_entry(self.index).is_empty()
        {
            return None;
        }
        let mut later = (self.index + 1..end).take(MAX_DISTANCE).map(|index| (index, self.nullness(index)));
        match later.find(|(_, nullness)| !matches!(nullness, Nullness::Computes))? {
            (index, Nullness::Accesses(base, offset)) if base == checked && (offset as u32) < NULL_PAGE => {
                Some((index, method))
            }
            _ => None,
        }
    }
}
