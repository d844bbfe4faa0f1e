//! Selection for calls, those on slow paths included, and for the method's own arguments.

use cortado_abi::symbol;
use cortado_ir::low::{Comparison, Low};
use cortado_ir::{Block, Value};
use cortado_model::{MethodRef, Result, bail};
use cortado_regalloc::linear_scan::{Constraint, Reg, RegSet, Role, Safepoint};

use super::Selector;
use super::words::{Word, halves, own_words};
use crate::Global;
use crate::armv7::convention::{Arguments, CALLEE, CALLER_SAVED, FLOAT_SCRATCH, Packing, result_register};
use crate::armv7::inst::Inst;
use crate::armv7::operand::Second;
use crate::select::passing;

fn runtime_call(name: &str) -> Inst {
    Inst::Call(Global::Runtime(name.into()), Packing::default())
}

impl Selector<'_> {
    pub(super) fn receive_arguments(&mut self) {
        let mut places = Arguments::default();
        for &param in &self.body[Block::ENTRY].params {
            for (half, place) in halves(self.body[param].kind).zip(places.place(self.body[param].kind)) {
                if self.needs(param, half) {
                    let var = self.var(own_words(param)[half]);
                    self.out.arguments.push((var, place));
                }
            }
        }
    }

    fn pass(&mut self, arguments: &[Value], is_slow_path: bool) {
        self.pass_in(Arguments::default(), arguments, is_slow_path);
    }

    fn pass_in(&mut self, mut places: Arguments, arguments: &[Value], is_slow_path: bool) -> Packing {
        for &argument in arguments {
            for (half, place) in halves(self.body[argument].kind).zip(places.place(self.body[argument].kind))
            {
                self.constrain(self.pair(argument)[half], passing(place, is_slow_path));
            }
        }
        places.floats
    }

    fn end_call(&mut self, value: Value, inst: Inst) {
        let kind = self.body[value].kind;
        for half in halves(kind) {
            if self.needs(value, half) {
                self.operand(
                    own_words(value)[half],
                    Role::Def,
                    Constraint::Fixed(result_register(kind, half)),
                );
            }
        }
        self.out.push_with(inst, RegSet::ALL, Safepoint::Call);
    }

    pub(super) fn call(&mut self, value: Value, low: Low) -> Result<()> {
        let arguments = self.body.operands(value);
        let inst = match low {
            Low::Call(method) => {
                self.pass(arguments, false);
                Inst::Call(Global::Method(method), Packing::default())
            }
            Low::CallRuntime(name) => {
                let packing = self.pass_in(Arguments::of_c(), arguments, false);
                if packing.count > FLOAT_SCRATCH {
                    bail!("`{name}` takes more than {FLOAT_SCRATCH} floats, which armv7 code cannot pass");
                }
                Inst::Call(Global::Runtime(name), packing)
            }
            _ => {
                self.constrain(self.word(arguments[0]), Constraint::Fixed(CALLEE));
                self.pass(&arguments[1..], false);
                Inst::CallIndirect
            }
        };
        self.end_call(value, inst);
        Ok(())
    }

    /// Calls a C function whose arguments start at `r0`, and whose results start at register `first`.
    pub(super) fn compute(&mut self, name: &'static str, arguments: &[Word], first: u8, results: &[Word]) {
        for (&argument, number) in arguments.iter().zip(0..) {
            self.constrain(argument, Constraint::Fixed(Reg::integer(number)));
        }
        for (&result, number) in results.iter().zip(first..) {
            self.operand(result, Role::Def, Constraint::Fixed(Reg::integer(number)));
        }
        self.out.push_with(Inst::Compute(name), CALLER_SAVED, Safepoint::None);
    }

    pub(super) fn throw(&mut self, exception: Value) {
        self.pass(&[exception], false);
        self.out.push_with(runtime_call(symbol::THROW), RegSet::ALL, Safepoint::Call);
    }

    pub(super) fn call_if(&mut self, value: Value, comparison: Comparison, method: MethodRef, returns: bool) {
        let (operands, method) = (self.body.operands(value), Global::Method(method));
        let predicate =
            self.predicate(comparison.condition, comparison.is_unsigned, operands[0], operands[1]);
        let predicate = self.read_predicate(predicate);
        self.pass(&operands[2..], true);
        self.out
            .push_conditional_call(returns, [Inst::CallIf(predicate, method), Inst::Trap(predicate, method)]);
    }

    pub(super) fn allocate(&mut self, value: Value) {
        let operands = self.body.operands(value);
        if self.allocates_by_call {
            self.pass(operands, false);
            return self.end_call(value, runtime_call(symbol::ALLOCATE));
        }
        self.read(self.word(operands[0]));
        let size = match self.word(operands[1]) {
            Word::Constant(size @ 0..=4095) => Second::Immediate(size as u32),
            size => Second::Plain(self.read(size)),
        };
        let length = operands.get(2).map(|&length| self.read(self.word(length)));
        self.pass(operands, true);
        self.operand(self.word(value), Role::EarlyDef, Constraint::Register);
        self.out.push_with(Inst::Allocate { size, length }, RegSet::EMPTY, Safepoint::SlowPath);
    }
}
