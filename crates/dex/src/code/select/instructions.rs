//! The choice of an instruction for each operation.

use cortado_dexfile::{Format, Opcode};
use cortado_ir::{Binary, Condition, Constant, Op, Value};
use cortado_model::{Kind, Result, Type, bail};
use cortado_regalloc::dalvik::{Narrow, UNMOVED, Window};
use cortado_regalloc::{Access, Var};
use cranelift_entity::EntityRef;

use super::{ConstantUse, Selector, Shape, opcodes};
use crate::Form;

/// The most words that a call can pass without a range.
const LISTED_WORDS: u16 = 5;

impl Selector<'_> {
    pub(super) fn add_instruction(&mut self, value: Value) -> Result<()> {
        let body = self.method.body;
        let (data, operands, form) = (&body[value], body.operands(value), self.method.forms.of(value));
        match data.op {
            Op::Binary(op) => self.add_binary(value, op, [operands[0], operands[1]]),
            Op::Copy | Op::Materialize => self.add_copy(Shape::Copy, Opcode::Move16, value),
            Op::CheckCast(_) => self.add_copy(Shape::Cast, Opcode::CheckCast, value),
            Op::Forget | Op::Goto | Op::Try(_) => {}
            op if op.is_marker() && form != Form::Nop => self.add_marker(value),
            Op::If(condition) => self.add_if(value, condition, [operands[0], operands[1]]),
            Op::Switch(_) => _ = self.add(Shape::Branch, Opcode::PackedSwitch, value, operands),
            op => {
                let Some(opcode) = opcodes::of(body, value, form) else {
                    bail!("DEX has no instruction for {op:?}")
                };
                match (op, operands) {
                    _ if matches!(opcode.format(), Format::F35c | Format::F45cc) => {
                        self.add_call(value, opcode)
                    }
                    (Op::PutField(_), &[object, stored]) => {
                        _ = self.add(Shape::Fixed, opcode, value, &[stored, object])
                    }
                    (Op::ArrayStore(_), &[array, index, stored]) => {
                        self.add(Shape::Fixed, opcode, value, &[stored, array, index]);
                    }
                    (Op::MonitorEnter | Op::MonitorExit, &[lock]) => {
                        let index = self.add(Shape::Fixed, opcode, value, &[self.locked(lock)]);
                        let lock = self.out.operands(&self.out.instructions[index])[0];
                        self.out.constraints.locks.push(lock);
                    }
                    _ => _ = self.add(Shape::Fixed, opcode, value, operands),
                }
                if op == Op::New(Type::string()) && self.method.api.loses_moved_new_string() {
                    let var = self.var_for(value);
                    self.out.constraints.gains[var.index()] += UNMOVED;
                }
            }
        }
        Ok(())
    }

    /// Makes the constants among the operands, and lists the variables of all. Returns where the list starts.
    #[inline]
    fn add_operands(&mut self, operands: &[Value], is_narrow: bool) -> usize {
        let first = self.out.operands.len();
        for (index, &operand) in operands.iter().enumerate() {
            let var = match self.out.var(operand) {
                Some(var) => var,
                None if self.method.body.constant(operand).is_none() => self.var_for(operand),
                None => match operands[..index].iter().position(|&earlier| earlier == operand) {
                    Some(earlier) => self.out.operands[first + earlier],
                    None => {
                        let var = self.new_var(operand);
                        let definition = self.make_constant(operand, var) as u32;
                        self.out.constant_uses.push(ConstantUse { constant: operand, definition, is_narrow });
                        var
                    }
                },
            };
            self.out.operands.push(var);
        }
        first
    }

    /// Adds an instruction with its reads and its write. Returns its index.
    #[inline]
    fn add(&mut self, shape: Shape, opcode: Opcode, value: Value, operands: &[Value]) -> usize {
        let api = self.method.api;
        let is_narrow = opcodes::is_narrow(opcode) || shape == Shape::Call && operands.len() > 1;
        let first = self.add_operands(operands, is_narrow);
        let index = self.push(shape, opcode, value, first);
        let is_early = match opcode {
            Opcode::LongToInt => api.miscompiles_long_to_int_in_place(),
            Opcode::AgetWide => api.miscompiles_aget_wide_over_its_array(),
            _ => false,
        };
        if is_early {
            self.out.instructions[index].is_early = true;
            self.add_result(index, false);
            self.out.instructions[index].before = self.out.function.last_position();
        }
        let position = self.out.function.last_position();
        for &var in &self.out.operands[first..] {
            self.out.function.add_access(Access::Read(var));
            if is_narrow {
                self.out.constraints.narrow.push(Narrow { var, position, is_result: false });
            }
        }
        if !is_early {
            self.add_result(index, self.is_guarded && shape != Shape::Cast);
        }
        index
    }

    #[inline]
    fn add_result(&mut self, index: usize, is_late: bool) {
        let (value, shape) = (self.out.instructions[index].value, self.out.instructions[index].shape);
        let is_dropped = matches!(shape, Shape::Call | Shape::Range(_)) && !self.out.is_used(value);
        if self.method.body[value].kind != Kind::Void && !is_dropped {
            self.out.instructions[index].result = self.var_for(value).into();
            if is_late { self.late = Some(index) } else { self.write(index) }
        }
    }

    /// Asks that the instruction's result take the register of one of its operands.
    fn hint(&mut self, index: usize, operand: usize) {
        let instruction = &self.out.instructions[index];
        let (result, source) =
            (instruction.result.expect("it has a result"), self.out.operands(instruction)[operand]);
        let value = self.out.values[source.index()];
        // A constant with other uses gains more from sharing their register.
        let is_only_use =
            |used: &mut ConstantUse| used.constant == value && self.out.use_counts[value.index()] == 1;
        if self.method.body.constant(value).is_none() || self.out.constant_uses.pop_if(is_only_use).is_some()
        {
            self.out.function.hints.push((result, source));
        }
    }

    fn add_copy(&mut self, shape: Shape, opcode: Opcode, value: Value) {
        let operand = self.method.body.operands(value)[0];
        let is_unmade = self.method.body.constant(operand).is_some() && self.out.var(operand).is_none();
        if is_unmade || self.method.body[value].op == Op::Materialize {
            self.add(if shape == Shape::Copy { Shape::Constant(operand) } else { shape }, opcode, value, &[]);
        } else {
            let index = self.add(shape, opcode, value, &[operand]);
            self.hint(index, 0);
        }
    }

    fn add_marker(&mut self, marker: Value) {
        let body = self.method.body;
        if !self.method.is_debug {
            return;
        }
        let index = self.add(Shape::Marker, Opcode::Nop, marker, body.operands(marker));
        if let Op::LocalStart(local) = body[marker].op {
            // A variable that keeps one register needs fewer events.
            let var = self.out.operands(&self.out.instructions[index])[0];
            let previous = std::mem::replace(&mut self.out.holders[local.index()], var.into()).expand();
            let width = |var: Var| self.out.function.vars[var].width;
            let previous = previous.filter(|&previous| previous != var && width(previous) == width(var));
            self.out.holder_hints.extend(previous.map(|previous| (previous, var)));
        }
    }

    fn add_binary(&mut self, value: Value, op: Binary, [left, right]: [Value; 2]) {
        let (body, api) = (self.method.body, self.method.api);
        let kind = body[value].kind;
        let commutes = matches!(op, Binary::Add | Binary::Mul | Binary::And | Binary::Or | Binary::Xor);
        let [left, right] =
            if commutes && body.constant(left).is_some() { [right, left] } else { [left, right] };
        if let Some((opcode, operand, literal)) =
            self.literal_form(op, left, right).filter(|_| kind == Kind::Int)
        {
            self.add(Shape::Literal(literal), opcode, value, &[operand]);
            return;
        }
        if op == Binary::Xor && body.constant(right) == Some(Constant::Long(-1)) {
            self.add(Shape::Fixed, Opcode::NotLong, value, &[left]);
            return;
        }
        let opcode = opcodes::binary(op, kind);
        if opcode == Opcode::MulInt && api.miscompiles_two_address_multiply() {
            self.add(Shape::Fixed, opcode, value, &[left, right]);
            return;
        }
        let index = self.add(Shape::Binary { commutes }, opcode, value, &[left, right]);
        (0..1 + usize::from(commutes)).rev().for_each(|operand| self.hint(index, operand));
        let instruction = self.out.instructions[index];
        let (result, operands) =
            (instruction.result.expect("it has a result"), self.out.operands(&instruction));
        let operands = [operands[0], operands[1]];
        [result, operands[1]].into_iter().for_each(|var| self.out.constraints.gains[var.index()] += 1);
        let is_affected = matches!(op, Binary::Add | Binary::Sub | Binary::And | Binary::Or | Binary::Xor);
        if kind == Kind::Long && is_affected && api.miscompiles_half_overlapping_pairs() {
            let between = instruction.before..instruction.written + 1;
            self.out.constraints.aligned.extend(operands.map(|operand| (result, operand, between.clone())));
        }
    }

    fn literal_form(&self, op: Binary, left: Value, right: Value) -> Option<(Opcode, Value, i16)> {
        let (op, operand, literal) =
            match (op, self.method.body.constant(left), self.method.body.constant(right)) {
                (Binary::Sub, _, Some(Constant::Int(literal))) => (Binary::Add, left, literal.wrapping_neg()),
                (_, _, Some(Constant::Int(literal))) => {
                    (op, left, if op.is_shift() { literal & 31 } else { literal })
                }
                // With a literal, the place of `sub` is that of `rsub`.
                (Binary::Sub, Some(Constant::Int(literal)), _) => (op, right, literal),
                _ => return None,
            };
        let family = if i8::try_from(literal).is_ok() { Opcode::AddIntLit8 } else { Opcode::AddIntLit16 };
        let literal = literal.try_into().ok()?;
        Some((family.plus(opcodes::binary_distance(op)), operand, literal))
    }

    fn add_if(&mut self, value: Value, condition: Condition, [left, right]: [Value; 2]) {
        let body = self.method.body;
        let (condition, left, right) = if body.constant(left).is_some() {
            (condition.swapped(), right, left)
        } else {
            (condition, left, right)
        };
        let with_zero = match (condition, body.constant(right).and_then(opcodes::bits)) {
            (_, Some(0)) => Some(condition),
            (Condition::Lt, Some(1)) => Some(Condition::Le),
            (Condition::Ge, Some(1)) => Some(Condition::Gt),
            (Condition::Gt, Some(-1)) => Some(Condition::Ge),
            (Condition::Le, Some(-1)) => Some(Condition::Lt),
            _ => None,
        };
        match with_zero {
            Some(condition) => self.add(Shape::Branch, Opcode::IfEqz.plus(condition as u8), value, &[left]),
            None => self.add(Shape::Branch, Opcode::IfEq.plus(condition as u8), value, &[left, right]),
        };
    }

    fn add_call(&mut self, value: Value, opcode: Opcode) {
        let body = self.method.body;
        let operands = body.operands(value);
        if operands.iter().map(|&operand| body[operand].kind.width()).sum::<u16>() <= LISTED_WORDS {
            self.add(Shape::Call, opcode, value, operands);
            return;
        }
        let shape = Shape::Range(self.out.constraints.windows.len() as u32);
        let index = self.push(shape, opcodes::with_range(opcode), value, self.out.operands.len());
        let first = self.out.constraints.sources.len();
        for &operand in operands {
            let var = if body.constant(operand).is_some() {
                self.out.var(operand)
            } else {
                Some(self.var_for(operand))
            };
            var.into_iter().for_each(|var| self.out.function.add_access(Access::Read(var)));
            self.out.constraints.sources.push((var, body[operand].kind.width()));
        }
        let gap = self.gap.unwrap_or_else(|| self.new_var(body[self.block].terminator));
        (self.gap, self.out.function.vars[gap].is_optional) = (Some(gap), true);
        self.out.function.add_access(Access::Write(gap));
        let (position, sources) = (self.out.function.last_position(), first..first + operands.len());
        self.out.constraints.windows.push(Window { position, sources });
        self.out.function.add_access(Access::Write(gap));
        self.add_result(index, self.is_guarded);
    }
}
