//! Translates a loop's work into the steps of a kernel whose lanes all have one width.
//!
//! A lane narrower than an int holds a value's low bits, which is enough to store it. To be compared, the value must be
//! known to be the lane's extension. In lanes of eight bytes an int is extended by its sign, and has only logic.

use std::collections::HashMap;

use cortado_abi::ARRAY_DATA_OFFSET;
use cortado_ir::low::{Low, Scalar};
use cortado_ir::{Binary, Body, Condition, Conversion, Op, Value};
use cortado_model::Kind;

use super::kernel::{Kernel, Lane, MAX_REGISTERS, Operation, Source, Step, Stream};
use super::reduction::{Fold, Reduction, compared};
use super::survey::{Access, Form, Survey, Work, split};
use crate::machine::Known;

/// With the count and the result, they leave x86-64 one register.
const MAX_INTEGER_INPUTS: usize = 10;

/// An operand of a kernel, as it is in the first iteration.
#[derive(Clone, Copy)]
pub enum Input {
    Scalar(Value),
    /// The address of the element, less the size of an array's header.
    Address(Access),
}

pub struct Plan {
    pub kernel: Kernel,
    /// Those after the count.
    pub inputs: Vec<Input>,
    /// Invariants that the kernel compares in narrow lanes, and that must fit them: signed if the flag is set.
    pub narrow: Vec<(Value, bool)>,
}

#[derive(Clone, Copy)]
struct Vector {
    register: u16,
    /// Whether each value is its lane extended by the sign, and whether by zeros.
    is_signed: bool,
    is_unsigned: bool,
}

/// All ones where something holds or, if it is inverted, where it does not.
#[derive(Clone, Copy)]
struct Mask {
    register: u16,
    is_inverted: bool,
}

struct Translation<'a> {
    body: &'a Body,
    survey: &'a Survey,
    lane: Lane,
    plan: Plan,
    vectors: HashMap<Value, Vector>,
    masks: HashMap<Value, Mask>,
    /// What goes from one round to the next: each register, and what it gets.
    carried: Vec<(u16, u16)>,
}

pub fn plan(body: &Body, survey: &Survey, lane: Lane, lanes: u8) -> Option<Plan> {
    if survey.accesses().any(|access| access.size > lane.size().into()) {
        return None;
    }
    let kernel =
        Kernel { lane, lanes, before: Vec::new(), each: Vec::new(), after: Vec::new(), registers: 0 };
    let (plan, (vectors, masks, carried)) =
        (Plan { kernel, inputs: Vec::new(), narrow: Vec::new() }, Default::default());
    let mut translation = Translation { body, survey, lane, plan, vectors, masks, carried };
    translation.run()?;
    let mut plan = translation.plan;
    plan.kernel.assign_registers();
    let is_real = |input: &&Input| matches!(input, Input::Scalar(value) if body[*value].kind.is_float());
    let floats = plan.inputs.iter().filter(is_real).count();
    let fits = usize::from(plan.kernel.registers) + floats <= MAX_REGISTERS;
    (fits && plan.inputs.len() - floats <= MAX_INTEGER_INPUTS).then_some(plan)
}

fn lane_of(kind: Kind) -> Lane {
    if matches!(kind, Kind::Int | Kind::Float) { Lane::Int } else { Lane::Long }
}

impl Translation<'_> {
    fn run(&mut self) -> Option<()> {
        let total = match self.survey.reduction {
            Some(reduction) => Some((reduction, self.start_reduction(reduction)?)),
            None => None,
        };
        for work in &self.survey.work {
            match *work {
                Work::Compute(value) => self.compute(value)?,
                Work::Access(access) => self.access(access)?,
                Work::Require(test) => {
                    let mask = self.compare(test.comparison.condition.negated(), test.left, test.right)?;
                    let mask = if mask.is_inverted {
                        self.with(Binary::Xor, mask.register, -1)
                    } else {
                        mask.register
                    };
                    self.step(Operation::LeaveIf, &[mask]);
                }
            }
        }
        if let Some((reduction, total)) = total {
            let next = self.vector(self.survey.next[reduction.index])?;
            self.carried.push((total, next.register));
        }
        let copies = self.carried.iter().map(|&(to, from)| Step {
            operation: Operation::Copy,
            to,
            from: [from, 0, 0],
        });
        self.plan.kernel.each.extend(copies);
        total.into_iter().for_each(|(reduction, total)| self.end_reduction(reduction.fold, total));
        Some(())
    }

    fn new_step(&mut self, operation: Operation, inputs: &[u16]) -> Step {
        self.plan.kernel.registers += 1;
        let from = std::array::from_fn(|index| inputs.get(index).copied().unwrap_or(0));
        Step { operation, to: self.plan.kernel.registers - 1, from }
    }

    fn step(&mut self, operation: Operation, inputs: &[u16]) -> u16 {
        let step = self.new_step(operation, inputs);
        self.plan.kernel.each.push(step);
        step.to
    }

    fn step_before(&mut self, operation: Operation, inputs: &[u16]) -> u16 {
        let step = self.new_step(operation, inputs);
        self.plan.kernel.before.push(step);
        step.to
    }

    fn constant(&mut self, bits: i64) -> u16 {
        let splat = Operation::Splat(Source::Bits(bits));
        let is_fixed = |step: &&Step| step.operation == splat && !self.is_total(step.to);
        let known = self.plan.kernel.before.iter().find(is_fixed).map(|step| step.to);
        known.unwrap_or_else(|| self.step_before(splat, &[]))
    }

    /// A reduction's register is the first.
    fn is_total(&self, register: u16) -> bool {
        register == 0 && self.survey.reduction.is_some()
    }

    fn with(&mut self, op: Binary, register: u16, bits: i64) -> u16 {
        let constant = self.constant(bits);
        self.step(Operation::Integer(op), &[register, constant])
    }

    fn input(&mut self, input: Input) -> u16 {
        self.plan.inputs.push(input);
        self.plan.inputs.len() as u16
    }

    fn splat(&mut self, value: Value) -> u16 {
        let operand = self.input(Input::Scalar(value));
        self.step_before(Operation::Splat(Source::Operand(operand)), &[])
    }

    /// Of a value whose lanes are as wide as it is, or else have only its low bits.
    fn plain(&self, register: u16) -> Vector {
        Vector { register, is_signed: self.lane >= Lane::Int, is_unsigned: false }
    }

    fn vector(&mut self, value: Value) -> Option<Vector> {
        if let Some(&vector) = self.vectors.get(&value) {
            return Some(vector);
        }
        let (kind, bits) = (self.body[value].kind, self.lane.bits());
        let is_whole = lane_of(kind) == self.lane;
        let vector = match (Known::of(self.body, value), self.survey.form(value)) {
            _ if kind == Kind::Reference || !is_whole && kind != Kind::Int => return None,
            (Some(Known::Integer(number)), _) => {
                let is_signed = matches!(number >> (bits - 1), -1 | 0);
                Vector {
                    register: self.constant(number),
                    is_signed,
                    is_unsigned: bits < 32 && number >> bits == 0,
                }
            }
            (Some(Known::Float(bits)), _) => {
                let register = self.constant(bits as i64);
                self.plain(register)
            }
            (_, Form::Invariant) if is_whole || self.lane < Lane::Int => {
                let register = self.splat(value);
                self.plain(register)
            }
            (_, Form::Linear(step)) if is_whole => self.counter(value, step),
            (_, Form::Varying) => {
                let Mask { register, is_inverted } = *self.masks.get(&value)?;
                let register = if is_inverted {
                    self.with(Binary::Add, register, 1)
                } else {
                    self.with(Binary::And, register, 1)
                };
                Vector { register, is_signed: true, is_unsigned: self.lane < Lane::Int }
            }
            _ => return None,
        };
        self.vectors.insert(value, vector);
        Some(vector)
    }

    fn counter(&mut self, value: Value, step: i32) -> Vector {
        let (count, factor) = (self.step_before(Operation::Count, &[]), self.constant(step.into()));
        let (offsets, start) =
            (self.step_before(Operation::Integer(Binary::Mul), &[count, factor]), self.splat(value));
        let register = self.step_before(Operation::Integer(Binary::Add), &[start, offsets]);
        let next = self.with(Binary::Add, register, step.wrapping_mul(self.plan.kernel.lanes.into()).into());
        self.carried.push((register, next));
        self.plain(register)
    }

    /// Accesses at nearby indices of one array share an address.
    fn stream(&mut self, access: Access) -> Stream {
        let (element, (root, addend)) = (Lane::of_size(access.size), split(self.body, access.index));
        let shared = self.plan.inputs.iter().zip(1..).find_map(|(input, operand)| {
            let Input::Address(other) = *input else { return None };
            let (other_root, other_addend) = split(self.body, other.index);
            let elements = i64::from(addend) + i64::from(access.offset)
                - i64::from(other_addend)
                - i64::from(other.offset);
            let offset =
                i32::try_from(elements * i64::from(access.size) + i64::from(ARRAY_DATA_OFFSET)).ok()?;
            ((other.array, other_root, other.size) == (access.array, root, access.size)
                && Stream::OFFSETS.contains(&offset))
            .then_some(Stream { operand, offset, element })
        });
        shared.unwrap_or_else(|| Stream {
            operand: self.input(Input::Address(access)),
            offset: ARRAY_DATA_OFFSET as i32,
            element,
        })
    }

    fn access(&mut self, access: Access) -> Option<()> {
        let (Op::Low(Low::Load(at) | Low::Store(at)), stream) =
            (self.body[access.value].op, self.stream(access))
        else {
            unreachable!("it is an access")
        };
        if stream.element != self.lane && at.scalar.kind() != Kind::Int {
            return None;
        }
        if !access.is_store {
            let is_char = at.scalar == Scalar::Char;
            let register = self.step(Operation::Load(stream, !is_char), &[]);
            let is_unsigned = is_char && self.lane == Lane::Short;
            self.vectors.insert(access.value, Vector { register, is_signed: !is_unsigned, is_unsigned });
            return Some(());
        }
        let mut stored = self.body.operands(access.value)[2];
        if let Op::Convert(Conversion::ToByte | Conversion::ToChar | Conversion::ToShort) =
            self.body[stored].op
            && (self.body[stored].op != Op::Convert(Conversion::ToByte) || stream.element == Lane::Byte)
            && stream.element < Lane::Int
        {
            stored = self.body.operands(stored)[0];
        }
        let (mut register, mut lane) = (self.vector(stored)?.register, self.lane);
        if stream.element < lane {
            register = self.with(Binary::And, register, (1 << stream.element.bits()) - 1);
        }
        while stream.element < lane {
            register =
                self.step(Operation::Narrow(Some(lane).filter(|&lane| lane < Lane::Long)?), &[register]);
            lane = Lane::of_size(u32::from(lane.size()) / 2);
        }
        self.step(Operation::Store(stream), &[register]);
        Some(())
    }

    fn compute(&mut self, value: Value) -> Option<()> {
        let (data, operands) = (&self.body[value], self.body.operands(value));
        if data.kind != Kind::Int && lane_of(data.kind) != self.lane {
            return None;
        }
        let vector = match data.op {
            // Its test looks through it.
            Op::Compare(_) => return Some(()),
            Op::Test(condition) => {
                let mask = self.compare(condition, operands[0], operands[1])?;
                self.masks.insert(value, mask);
                return Some(());
            }
            Op::Select(_) => self.select(operands[0], [operands[1], operands[2]])?,
            Op::Binary(op) if op.is_shift() => self.shift(op, data.kind, operands[0], operands[1])?,
            Op::Binary(op) => self.binary(op, data.kind, operands[0], operands[1])?,
            _ => self.unary(data.op, data.kind, operands[0])?,
        };
        self.vectors.insert(value, vector);
        Some(())
    }

    fn binary(&mut self, op: Binary, kind: Kind, left: Value, right: Value) -> Option<Vector> {
        let (left, right) = (self.vector(left)?, self.vector(right)?);
        let operation = match op {
            _ if kind.is_float() => Operation::Float(op),
            Binary::And | Binary::Or | Binary::Xor => {
                let register = self.step(Operation::Integer(op), &[left.register, right.register]);
                let masks = op == Binary::And && (left.is_unsigned || right.is_unsigned);
                let is_unsigned = masks || left.is_unsigned && right.is_unsigned;
                return Some(Vector { register, is_signed: left.is_signed && right.is_signed, is_unsigned });
            }
            _ if lane_of(kind) < self.lane => return None,
            Binary::Mul if matches!(self.lane, Lane::Byte | Lane::Long) => return None,
            _ => Operation::Integer(op),
        };
        let register = self.step(operation, &[left.register, right.register]);
        Some(self.plain(register))
    }

    fn shift(&mut self, op: Binary, kind: Kind, shifted: Value, distance: Value) -> Option<Vector> {
        let (Some(Known::Integer(distance)), shifted) =
            (Known::of(self.body, distance), self.vector(shifted)?)
        else {
            return None;
        };
        let distance = distance as u8 & (lane_of(kind).bits() - 1);
        let (op, shape) = match (op, self.lane) {
            _ if distance == 0 => return Some(shifted),
            _ if distance >= self.lane.bits() || lane_of(kind) < self.lane => return None,
            (Binary::Shl, Lane::Short) | (_, Lane::Int) | (Binary::Shl | Binary::Ushr, Lane::Long) => {
                (op, self.plain(0))
            }
            (_, Lane::Short) if shifted.is_unsigned => (Binary::Ushr, Vector { is_signed: true, ..shifted }),
            (Binary::Shr, Lane::Short) if shifted.is_signed => (op, shifted),
            _ => return None,
        };
        Some(Vector { register: self.step(Operation::Shift(op, distance), &[shifted.register]), ..shape })
    }

    fn unary(&mut self, op: Op, kind: Kind, operand: Value) -> Option<Vector> {
        let (from, vector, sign) =
            (self.body[operand].kind, self.vector(operand)?, 1 << (self.lane.bits() - 1));
        let register = match (op, from) {
            (Op::Negate, Kind::Float | Kind::Double) => self.with(Binary::Xor, vector.register, sign),
            (Op::Negate, _) if lane_of(kind) >= self.lane => {
                let zero = self.constant(0);
                self.step(Operation::Integer(Binary::Sub), &[zero, vector.register])
            }
            (Op::Low(Low::Abs), _) => self.with(Binary::And, vector.register, !sign),
            (Op::Low(Low::SquareRoot), _) => self.step(Operation::SquareRoot, &[vector.register]),
            (Op::Low(Low::Reinterpret), _) | (Op::Convert(Conversion::ToLong), Kind::Int) => vector.register,
            (Op::Low(Low::ZeroExtend), _) => self.with(Binary::And, vector.register, u32::MAX.into()),
            (Op::Convert(Conversion::ToFloat), Kind::Int) => {
                self.step(Operation::IntToFloat, &[vector.register])
            }
            (Op::Convert(Conversion::ToByte), _) => return self.truncate(vector, Lane::Byte, true),
            (Op::Convert(Conversion::ToShort), _) => return self.truncate(vector, Lane::Short, true),
            (Op::Convert(Conversion::ToChar), _) => return self.truncate(vector, Lane::Short, false),
            _ => return None,
        };
        Some(self.plain(register))
    }

    fn truncate(&mut self, vector: Vector, to: Lane, is_signed: bool) -> Option<Vector> {
        let register = match self.lane {
            lane if lane < to => return Some(Vector { is_signed: is_signed && vector.is_signed, ..vector }),
            lane if lane == to => return Some(Vector { is_signed, is_unsigned: !is_signed, ..vector }),
            _ if !is_signed => self.with(Binary::And, vector.register, (1 << to.bits()) - 1),
            Lane::Long => return None,
            lane => [Binary::Shl, Binary::Shr].into_iter().fold(vector.register, |register, op| {
                self.step(Operation::Shift(op, lane.bits() - to.bits()), &[register])
            }),
        };
        Some(Vector { register, is_signed: true, is_unsigned: false })
    }

    fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Option<Mask> {
        let values = compared(self.body, left, right);
        if self.body[values[0]].kind.is_float() {
            return None;
        }
        let mut sides = [self.vector(values[0])?, self.vector(values[1])?];
        for (index, value) in values.into_iter().enumerate() {
            if self.lane < Lane::Int
                && self.survey.form(value) == Form::Invariant
                && self.body.constant(value).is_none()
            {
                let is_signed = sides[1 - index].is_signed;
                self.plan.narrow.push((value, is_signed));
                sides[index] = Vector { is_signed, is_unsigned: !is_signed, ..sides[index] };
            }
        }
        let mut registers = sides.map(|side| side.register);
        if !sides.iter().all(|side| side.is_signed) {
            if !sides.iter().all(|side| side.is_unsigned) {
                return None;
            } else if !condition.is_equality() {
                registers =
                    registers.map(|register| self.with(Binary::Xor, register, 1 << (self.lane.bits() - 1)));
            }
        }
        if matches!(condition, Condition::Lt | Condition::Ge) {
            registers.reverse();
        }
        let operation = if condition.is_equality() { Operation::Equal } else { Operation::Greater };
        let is_inverted = matches!(condition, Condition::Ne | Condition::Le | Condition::Ge);
        Some(Mask { register: self.step(operation, &registers), is_inverted })
    }

    fn select(&mut self, condition: Value, [if_true, if_false]: [Value; 2]) -> Option<Vector> {
        let mask = match self.masks.get(&condition) {
            Some(&mask) => mask,
            None => {
                let flag = self.vector(condition).filter(|flag| flag.is_signed || flag.is_unsigned)?;
                let zero = self.constant(0);
                Mask { register: self.step(Operation::Equal, &[flag.register, zero]), is_inverted: true }
            }
        };
        let (yes, no) = (self.vector(if_true)?, self.vector(if_false)?);
        let (first, second) = if mask.is_inverted { (no, yes) } else { (yes, no) };
        let register = self.step(Operation::Blend, &[mask.register, first.register, second.register]);
        Some(Vector {
            register,
            is_signed: yes.is_signed && no.is_signed,
            is_unsigned: yes.is_unsigned && no.is_unsigned,
        })
    }

    fn start_reduction(&mut self, Reduction { index, fold }: Reduction) -> Option<u16> {
        let param = self.body[self.survey.header].params[index];
        let register = match fold.counting() {
            Some(_) => self.step_before(Operation::Splat(Source::Bits(0)), &[]),
            None => self.splat(param),
        };
        self.vectors.insert(param, self.plain(register));
        (lane_of(self.body[param].kind) == self.lane).then_some(register)
    }

    /// Folds the halves onto each other until one lane is left.
    fn end_reduction(&mut self, fold: Fold, mut total: u16) {
        let (start, mut size) = (self.plan.kernel.each.len(), self.plan.kernel.size());
        while size > self.lane.size() {
            let upper = self.step(Operation::UpperHalf(size), &[total]);
            total = match fold {
                Fold::By(op) => self.step(Operation::Integer(op), &[total, upper]),
                Fold::Least | Fold::Greatest => {
                    let order = if fold == Fold::Greatest { [total, upper] } else { [upper, total] };
                    let keeps = self.step(Operation::Greater, &order);
                    self.step(Operation::Blend, &[keeps, total, upper])
                }
            };
            size /= 2;
        }
        self.step(Operation::Result, &[total]);
        self.plan.kernel.after = self.plan.kernel.each.split_off(start);
    }
}
