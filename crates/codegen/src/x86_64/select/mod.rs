//! Instruction selection for x86-64, and the forms that operands take.

mod arithmetic;
mod calls;
mod math;
mod memory;
mod predicates;

use cortado_ir::low::Low;
use cortado_ir::{Op, Value};
use cortado_model::{Kind, Result};
use cortado_regalloc::linear_scan::{Constraint, Reg, Role};

use super::convention::{Arguments, WORD_SIZE, result_register, vector_register};
use super::inst::{Arg, Inst};
use super::operand::Size;
use crate::machine::Known;
use crate::select::{self, Select};
use crate::{Global, RelocationKind};

type Selector<'a> = select::Selector<'a, Inst>;

impl Select for Inst {
    type Arguments = Arguments;
    type State = ();
    const WORD_SIZE: u8 = WORD_SIZE;
    const ZERO_EXTEND: Self = Self::Move(Size::Dword, Arg::Operand(0));

    fn result_register(kind: Kind) -> Reg {
        result_register(kind)
    }

    fn call(target: Global) -> Self {
        Self::Call(target)
    }

    #[inline]
    fn instruction(selector: &mut Selector, value: Value) -> Result<()> {
        selector.instruction(value)
    }

    #[inline]
    fn terminator(selector: &mut Selector, value: Value) {
        selector.terminator(value);
    }
}

fn size_of(kind: Kind) -> Size {
    if matches!(kind, Kind::Int | Kind::Float) { Size::Dword } else { Size::Qword }
}

/// The index of a [`super::encode::Pair`].
fn is_wide(kind: Kind) -> usize {
    usize::from(size_of(kind) == Size::Qword)
}

impl Selector<'_> {
    fn instruction(&mut self, value: Value) -> Result<()> {
        let (operands, kind) = (self.body.operands(value), self.body[value].kind);
        match self.body[value].op {
            Op::Binary(op) if kind.is_float() => self.float_binary(value, op)?,
            Op::Binary(op) => self.binary(value, op),
            Op::Negate => self.negate(value),
            Op::Convert(conversion) => self.convert(value, conversion),
            Op::Compare(bias) => self.three_way(value, bias),
            Op::Test(condition) => {
                let predicate = self.predicate(condition, false, operands[0], operands[1]);
                self.define(value, Constraint::Register, Inst::Set(predicate));
            }
            Op::Select(_) => self.select(value),
            Op::Low(Low::Load(location)) => self.load(value, location),
            Op::Low(Low::Store(location)) => self.store(value, location),
            Op::Low(low @ (Low::CompareExchange(at) | Low::Exchange(at) | Low::FetchAdd(at))) => {
                self.atomic(value, low, at);
            }
            Op::Low(Low::Fence(order)) => self.fence(order),
            Op::Low(Low::KeepAlive) => {
                self.read(operands[0], Constraint::Anywhere);
                self.out.push(Inst::KeepAlive);
            }
            Op::Low(low @ (Low::Call(_) | Low::CallIndirect | Low::CallRuntime(_))) => {
                self.call(value, low, Inst::CallIndirect)
            }
            Op::Low(Low::Trap(comparison, method)) => self.call_if(value, comparison, method, false),
            Op::Low(Low::CallIf(comparison, method)) => self.call_if(value, comparison, method, true),
            Op::Low(Low::Math(math)) => self.math(value, math),
            Op::Low(Low::Kernel(number)) => {
                self.kernel(value, number, |number| vector_register(number).into(), Inst::Kernel)
            }
            Op::Low(Low::Poll) => self.out.push_poll(Inst::Poll),
            Op::Low(Low::Allocate) => self.allocate(value),
            Op::Low(low) => self.intrinsic(value, low),
            op => unreachable!("{op:?} is a constant, or was refused"),
        }
        Ok(())
    }

    fn terminator(&mut self, value: Value) {
        let (body, operands) = (self.body, self.body.operands(value));
        let inst = match body[value].op {
            Op::Goto | Op::Try(_) => Inst::Jump(self.target(0)),
            Op::If(condition) => {
                let predicate = self.predicate(condition, false, operands[0], operands[1]);
                Inst::Branch(predicate, [0, 1].map(|index| self.target(index)))
            }
            Op::Switch(keys) => {
                self.register(operands[0]);
                let temporary = self.out.temporary(Kind::Long);
                self.out.operand(temporary, Role::Temporary, Constraint::Register);
                Inst::Switch { default: self.target(0), cases: self.add_cases(&body[keys]) }
            }
            Op::Return => {
                if let Some(&result) = operands.first() {
                    self.read(result, Constraint::Fixed(result_register(body[result].kind)));
                }
                Inst::Return
            }
            Op::Throw => return self.throw(operands[0]),
            op => unreachable!("{op:?} is no terminator"),
        };
        self.out.push(inst);
    }

    #[inline]
    fn immediate(&self, value: Value) -> Option<Arg> {
        match self.known(value)? {
            Known::Integer(integer) => integer.try_into().ok().map(Arg::Immediate),
            Known::Address(global) => Some(Arg::Global(global, RelocationKind::Address)),
            Known::Float(_) => None,
        }
    }

    #[inline]
    fn register(&mut self, value: Value) -> Arg {
        Arg::Operand(self.read(value, Constraint::Register))
    }

    fn register_or_immediate(&mut self, value: Value) -> Arg {
        self.immediate(value).unwrap_or_else(|| self.register(value))
    }

    fn register_or_memory(&mut self, value: Value) -> Arg {
        if let Some(Known::Float(bits)) = self.known(value) {
            return Arg::Literal(bits, size_of(self.body[value].kind));
        }
        match self.whole_load(value) {
            Some(location) => Arg::Memory(self.place(value, location)),
            None => Arg::Operand(self.read(value, Constraint::RegisterOrSlot)),
        }
    }

    fn any(&mut self, value: Value) -> Arg {
        self.immediate(value).unwrap_or_else(|| self.register_or_memory(value))
    }
}
