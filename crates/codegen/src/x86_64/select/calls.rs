//! Selection for calls, those on slow paths included, and for the method's own arguments.

use cortado_abi::symbol;
use cortado_ir::low::{Comparison, Low};
use cortado_ir::{Block, Value};
use cortado_model::{Kind, MethodRef};
use cortado_regalloc::linear_scan::{Constraint, Incoming, RegSet, Role, Safepoint, Var};
use cranelift_entity::EntityRef;

use super::Selector;
use crate::Global;
use crate::x86_64::convention::{Arguments, result_register};
use crate::x86_64::inst::{Arg, Inst};
use crate::x86_64::operand::{RAX, Size};

/// A block with this many allocations is taken to fill a table, once.
const TABLE_ALLOCATIONS: usize = 16;

impl Selector<'_> {
    /// The variable in which a value arrives from other code, if it is needed.
    fn arrival(&mut self, value: Value) -> Option<Var> {
        match self.needs_clearing[value.index()] {
            true => Some(self.out.temporary(Kind::Int)),
            false => self.out.is_needed(value).then(|| self.out.var(self.body, value)),
        }
    }

    fn clear_arrival(&mut self, value: Value, arrival: Var) {
        if self.needs_clearing[value.index()] {
            self.out.operand(arrival, Role::Use, Constraint::Register);
            self.define(value, Constraint::SameAs(0), Inst::Move(Size::Dword, Arg::Operand(0)));
        }
    }

    pub(super) fn receive_arguments(&mut self) {
        let mut places = Arguments::default();
        for &param in &self.body[Block::ENTRY].params {
            let place = places.place(self.body[param].kind);
            // From the stack, an int is loaded by four bytes.
            self.needs_clearing[param.index()] &= matches!(place, Incoming::Register(_));
            if let Some(arrival) = self.arrival(param) {
                self.out.arguments.push((arrival, place));
                self.clear_arrival(param, arrival);
            }
        }
    }

    fn pass(&mut self, arguments: &[Value], is_slow_path: bool) {
        let mut places = Arguments::default();
        for &argument in arguments {
            let constraint = match (places.place(self.body[argument].kind), is_slow_path) {
                (Incoming::Register(reg), false) => Constraint::Fixed(reg),
                (Incoming::Stack(offset), false) => Constraint::Stack(offset),
                (Incoming::Register(reg), true) => Constraint::SlowPathRegister(reg),
                (Incoming::Stack(offset), true) => Constraint::SlowPathStack(offset),
            };
            self.read(argument, constraint);
        }
    }

    fn end_call(&mut self, value: Value, inst: Inst) {
        let arrival = self.arrival(value);
        if let Some(var) = arrival {
            self.out.operand(var, Role::Def, Constraint::Fixed(result_register(self.body[value].kind)));
        }
        self.out.push_with(inst, RegSet::ALL, Safepoint::Call);
        arrival.into_iter().for_each(|arrival| self.clear_arrival(value, arrival));
    }

    pub(super) fn call(&mut self, value: Value, low: Low) {
        let mut arguments = self.body.operands(value);
        let inst = match low {
            Low::Call(method) => Inst::Call(Global::Method(method)),
            Low::CallRuntime(name) => Inst::Call(Global::Runtime(name)),
            _ => {
                let code = self.cleared(arguments[0]);
                self.out.operand(code, Role::Use, Constraint::Fixed(RAX.into()));
                arguments = &arguments[1..];
                Inst::CallIndirect
            }
        };
        self.pass(arguments, false);
        self.end_call(value, inst);
    }

    pub(super) fn throw(&mut self, exception: Value) {
        self.pass(&[exception], false);
        self.out.push_with(Inst::Call(Global::Runtime(symbol::THROW.into())), RegSet::ALL, Safepoint::Call);
    }

    pub(super) fn call_if(&mut self, value: Value, comparison: Comparison, method: MethodRef, returns: bool) {
        let (operands, method) = (self.body.operands(value), Global::Method(method));
        let predicate =
            self.predicate(comparison.condition, comparison.is_unsigned, operands[0], operands[1]);
        self.pass(&operands[2..], true);
        match returns {
            true => self.out.push_with(Inst::CallIf(predicate, method), RegSet::EMPTY, Safepoint::SlowPath),
            false => self.out.push_with(Inst::Trap(predicate, method), RegSet::EMPTY, Safepoint::Trap),
        }
    }

    pub(super) fn poll(&mut self) {
        self.out.push_with(Inst::Poll, RegSet::EMPTY, Safepoint::SlowPath);
    }

    pub(super) fn allocate(&mut self, value: Value) {
        let operands = self.body.operands(value);
        // Where code rarely runs, a plain call is a third of the size.
        let is_rare = self.body.method.is_class_initializer()
            || self.layout.is_cold(self.block)
            || self.allocations >= TABLE_ALLOCATIONS;
        if is_rare && self.layout.loops.depth(self.block) == 0 {
            self.pass(operands, false);
            return self.end_call(value, Inst::Call(Global::Runtime(symbol::ALLOCATE.into())));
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
