//! Instruction selection for AArch64: operands, calls and terminators.

mod addresses;
mod arithmetic;
mod memory;
mod predicates;

use cortado_ir::low::{Comparison, Low};
use cortado_ir::{Conversion, Op, Value};
use cortado_model::{Kind, MethodRef, Result};
use cortado_regalloc::linear_scan::{Constraint, Reg, RegSet, Role, Safepoint};

pub use self::memory::size_in_memory;
use super::convention::{Arguments, WORD_SIZE, result_register, vector_register};
use super::immediate;
use super::inst::{Input, Inst};
use super::operand::{Second, Size};
use crate::Global;
use crate::machine::Known;
use crate::select::{self, Select};

type Selector<'a> = select::Selector<'a, Inst>;

impl Select for Inst {
    type Arguments = Arguments;
    type State = Vec<addresses::SharedSum>;
    const WORD_SIZE: u8 = WORD_SIZE;
    const ZERO_EXTEND: Self = Self::ZeroExtend;

    fn result_register(kind: Kind) -> Reg {
        result_register(kind)
    }

    fn call(target: Global) -> Self {
        Self::Call(target)
    }

    fn instruction(selector: &mut Selector, value: Value) -> Result<()> {
        let (operands, kind) = (selector.body.operands(value), selector.body[value].kind);
        let inst = match selector.body[value].op {
            Op::Binary(op) if kind.is_float() => selector.float_binary(value, op)?,
            Op::Binary(op) => selector.binary(value, op),
            Op::Negate => selector.negate(operands[0]),
            Op::Convert(conversion) => selector.convert(operands[0], conversion),
            Op::Compare(bias) => selector.three_way(value, bias),
            Op::Test(condition) => selector.set(condition, operands[0], operands[1]),
            Op::Select(_) => selector.select(value),
            Op::Low(low) => match selector.low(value, low) {
                Some(inst) => inst,
                None => return Ok(()),
            },
            op => unreachable!("{op:?} is a constant, or was refused"),
        };
        selector.add_inputs(&inst);
        selector.define(value, Constraint::Register, inst);
        Ok(())
    }

    #[inline]
    fn leave(selector: &mut Selector, value: Value) {
        selector.define_shared_sums(value);
    }

    fn terminator(selector: &mut Selector, value: Value) {
        let (body, operands) = (selector.body, selector.body.operands(value));
        let inst = match body[value].op {
            Op::Goto | Op::Try(_) => Self::Jump(selector.target(0)),
            Op::If(condition) => {
                let predicate = selector.predicate(condition, false, operands[0], operands[1]);
                Self::Branch(predicate, [0, 1].map(|edge| selector.target(edge)))
            }
            Op::Switch(keys) => {
                let (key, cases) = (selector.register(operands[0]), selector.add_cases(&body[keys]));
                Self::Switch { key, default: selector.target(0), cases }
            }
            Op::Return => {
                if let Some(&result) = operands.first() {
                    selector.read(result, Constraint::Fixed(result_register(body[result].kind)));
                }
                Self::Return
            }
            Op::Throw => return selector.throw(operands[0]),
            op => unreachable!("{op:?} is no terminator"),
        };
        selector.perform(inst);
    }
}

fn size_of(kind: Kind) -> Size {
    if matches!(kind, Kind::Int | Kind::Float) { Size::Word } else { Size::Double }
}

impl Selector<'_> {
    /// Gives the last instruction, if it defines the value in any register.
    fn low(&mut self, value: Value, low: Low) -> Option<Inst> {
        match low {
            Low::Load(location) => return Some(self.load(value, location)),
            Low::Store(location) => self.store(value, location),
            Low::CompareExchange(at) | Low::Exchange(at) | Low::FetchAdd(at) => {
                return self.atomic(value, low, at);
            }
            Low::Fence(order) => self.fence(order),
            Low::KeepAlive => {
                self.read(self.body.operands(value)[0], Constraint::Anywhere);
                self.out.push(Inst::KeepAlive);
            }
            Low::Call(_) | Low::CallIndirect | Low::CallRuntime(_) => {
                self.call(value, low, Inst::CallIndirect);
            }
            Low::Trap(comparison, method) => self.call_if(value, comparison, method, false),
            Low::CallIf(comparison, method) => self.call_if(value, comparison, method, true),
            Low::Kernel(number) => {
                self.kernel(value, number, |number| vector_register(number).into(), Inst::Kernel)
            }
            Low::Poll => self.out.push_poll(Inst::Poll),
            Low::Allocate => self.allocate(value),
            _ => return Some(self.intrinsic(value, low)),
        }
        None
    }

    #[inline]
    fn size(&self, value: Value) -> Size {
        size_of(self.body[value].kind)
    }

    /// For a use that reads only the low half of an int's register, which may then be a long's.
    #[inline]
    fn register(&mut self, mut value: Value) -> Input {
        let data = &self.body[value];
        if data.op == Op::Convert(Conversion::ToInt) && data.block == self.block {
            let source = self.body.operands(value)[0];
            if self.body[source].kind == Kind::Long && self.out.has_one_use(value) {
                value = source;
            }
        }
        Input::Var(self.out.var(self.body, value))
    }

    /// Only for a field in which register 31 is not `sp`.
    #[inline]
    fn register_or_zero(&mut self, value: Value) -> Input {
        if self.integer(value) == Some(0) { Input::Zero } else { self.register(value) }
    }

    fn constant(&mut self, value: i64, kind: Kind) -> Input {
        Input::Var(self.out.constant(Known::Integer(value), kind))
    }

    #[inline]
    fn add_inputs(&mut self, inst: &Inst) {
        inst.for_each_input(|input| {
            if let Input::Var(var) = input {
                self.out.operand(var, Role::Use, Constraint::Register);
            }
        });
    }

    /// Pushes an instruction that has no result.
    fn perform(&mut self, inst: Inst) {
        self.add_inputs(&inst);
        self.out.push(inst);
    }

    /// Pushes an instruction whose result is no value of the body, and is hidden from the collector.
    fn compute(&mut self, kind: Kind, inst: Inst) -> Input {
        let result = self.out.temporary(kind);
        self.add_inputs(&inst);
        self.out.operand(result, Role::Def, Constraint::Register);
        self.out.push(inst);
        Input::Var(result)
    }

    fn call_if(&mut self, value: Value, comparison: Comparison, method: MethodRef, returns: bool) {
        let (operands, method) = (self.body.operands(value), Global::Method(method));
        let predicate =
            self.predicate(comparison.condition, comparison.is_unsigned, operands[0], operands[1]);
        let forms = [Inst::CallIf(predicate, method), Inst::Trap(predicate, method)];
        self.add_inputs(&forms[0]);
        self.pass(&operands[2..], true);
        self.out.push_conditional_call(returns, forms);
    }

    fn allocate(&mut self, value: Value) {
        if self.allocates_by_call {
            return self.call_allocator(value);
        }
        let operands = self.body.operands(value);
        let size = match self.integer(operands[1]) {
            Some(size) if immediate::arithmetic(size).is_some() => Second::Immediate(size),
            _ => self.register(operands[1]).into(),
        };
        // New memory is zero.
        let length = operands.get(2).copied().filter(|&length| self.integer(length) != Some(0));
        let (class, length) = (self.register(operands[0]), length.map(|length| self.register(length)));
        let inst = Inst::Allocate { class, size, length };
        self.add_inputs(&inst);
        self.pass(operands, true);
        let object = self.out.var(self.body, value);
        self.out.operand(object, Role::EarlyDef, Constraint::Register);
        self.out.push_with(inst, RegSet::EMPTY, Safepoint::SlowPath);
    }
}
