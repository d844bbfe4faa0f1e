//! Selection for calls, those on slow paths included.

use cortado_ir::Value;
use cortado_ir::low::Comparison;
use cortado_model::MethodRef;
use cortado_regalloc::linear_scan::{Constraint, RegSet, Role, Safepoint};

use super::Selector;
use crate::Global;
use crate::x86_64::inst::Inst;

impl Selector<'_> {
    pub(super) fn call_if(&mut self, value: Value, comparison: Comparison, method: MethodRef, returns: bool) {
        let (operands, method) = (self.body.operands(value), Global::Method(method));
        let predicate =
            self.predicate(comparison.condition, comparison.is_unsigned, operands[0], operands[1]);
        self.pass(&operands[2..], true);
        self.out
            .push_conditional_call(returns, [Inst::CallIf(predicate, method), Inst::Trap(predicate, method)]);
    }

    pub(super) fn allocate(&mut self, value: Value) {
        let operands = self.body.operands(value);
        if self.allocates_by_call {
            return self.call_allocator(value);
        }
        let (class, size) =
            (self.register_or_immediate(operands[0]), self.register_or_immediate(operands[1]));
        let length = operands.get(2).map(|&length| self.register_or_immediate(length));
        self.pass(operands, true);
        let object = self.out.var(self.body, value);
        self.out.operand(object, Role::EarlyDef, Constraint::Register);
        self.out.push_with(Inst::Allocate { class, size, length }, RegSet::EMPTY, Safepoint::SlowPath);
    }
}
