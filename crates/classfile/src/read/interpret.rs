//! Runs each bytecode instruction on SSA values, appending what it computes to the present block.

use cortado_ir::{Binary, Block, Body, Catch, Condition, Constant, Local, Op, Position, Value};
use cortado_model::{Kind, Result, bail};

use super::decode::Instruction;
use super::operation::{Operation, operation, shuffle};
use super::state::{kind_of, upper_half};
use super::{Reader, STATE_LIMIT, VALUE_LIMIT};
use crate::code::Code;
use crate::opcode::*;
use crate::pool::Pool;

pub(super) struct Builder<'b, 'c, 'a> {
    pub r: &'b mut Reader,
    pub code: &'b Code<'a>,
    pub pool: &'b mut Pool<'c, 'a>,
    pub body: &'b mut Body,
    pub block: Block,
    /// Of the instruction being run.
    pub offset: u16,
    index: usize,
    node: u32,
    pub is_debug: bool,
    keeps_provenance: bool,
    /// The source variables that the present block has started, with their slots and values.
    visible: Vec<(Local, u16, Value)>,
}

impl<'b, 'c, 'a> Builder<'b, 'c, 'a> {
    pub fn new(
        r: &'b mut Reader,
        code: &'b Code<'a>,
        pool: &'b mut Pool<'c, 'a>,
        body: &'b mut Body,
        is_debug: bool,
        keeps_provenance: bool,
    ) -> Self {
        let (block, visible) = (Block::ENTRY, Vec::new());
        Self { r, code, pool, body, block, offset: 0, index: 0, node: 0, is_debug, keeps_provenance, visible }
    }

    /// Returns `false` past our limits.
    pub fn build(mut self) -> Result<bool> {
        self.r.places.clear();
        self.r.state.reset(self.r.listing.local_count);
        self.r.merges.reset(self.r.flow.nodes.len());
        self.add_block(0);
        let mut slot = 0;
        for ty in self.code.argument_types() {
            let param =
                self.body.add_param(Block::ENTRY, ty.kind, Some(ty).filter(|ty| ty.kind == Kind::Reference));
            self.r.state.set_local(slot, param, ty.kind);
            slot += ty.kind.width();
        }
        let mut falls_into = Some(0);
        for rank in 0..self.r.flow.order.len() {
            falls_into = self
                .run_node(self.r.flow.order[rank], falls_into)
                .map_err(|error| error.within(format_args!("offset {}", self.offset)))?;
            if self.is_too_large() {
                return Ok(false);
            }
        }
        falls_into.map_or(Ok(()), |node| self.jump(node))?;
        Ok(true)
    }

    #[inline]
    fn is_too_large(&self) -> bool {
        self.r.state.saved_words() > STATE_LIMIT || self.body.value_count() > VALUE_LIMIT
    }

    pub(super) fn add_block(&mut self, place: u32) -> Block {
        self.r.places.push(place);
        self.body.add_block()
    }

    /// The present block is still open if it falls into a node. Returns the node that this one falls into.
    fn run_node(&mut self, node: u32, falls_into: Option<u32>) -> Result<Option<u32>> {
        let data = &self.r.flow.nodes[node as usize];
        let range = data.instructions.clone();
        let continues = falls_into == Some(node) && data.predecessor_count == 1;
        if !continues {
            falls_into.map_or(Ok(()), |node| self.jump(node))?;
            self.enter(node)?;
        }
        self.node = node;
        if self.is_debug && !range.is_empty() {
            self.offset = self.r.listing.instructions[range.start].offset;
            self.update_variables();
        }
        for index in range.clone() {
            let instruction = self.r.listing.instructions[index];
            (self.index, self.offset) = (index, instruction.offset);
            if self.is_debug && (index == range.start || self.r.lines.starting_at(self.offset).is_some()) {
                self.mark(Op::Line, &[]);
            }
            if matches!(instruction.opcode, IFEQ..=RETURN | ATHROW | IFNULL | IFNONNULL) {
                return self.transfer(instruction).map(|()| None);
            }
            self.run(instruction)?;
            if self.is_too_large() {
                return Ok(None);
            }
        }
        Ok(Some(self.r.flow.node_at[range.end]))
    }

    #[inline]
    fn position(&mut self) -> Position {
        self.r.lines.at(self.offset)
    }

    #[inline]
    fn pop(&mut self, kind: Kind) -> Result<Value> {
        self.r.state.pop(kind, self.body)
    }

    #[inline]
    fn load(&mut self, slot: u16, kind: Kind) -> Result<Value> {
        match self.r.state.local(slot, kind, self.body) {
            Some(value) => Ok(value),
            None => bail!("local {slot} does not hold a value of kind {} on every path", kind.name()),
        }
    }

    #[inline]
    fn run(&mut self, instruction: Instruction) -> Result<()> {
        let Instruction { opcode, index: slot, operand, .. } = instruction;
        match opcode {
            NOP => {}
            ILOAD..=ALOAD => {
                let kind = KINDS[usize::from(opcode - ILOAD)];
                let value = self.load(slot, kind)?;
                self.r.state.push(value, kind);
            }
            ISTORE..=ASTORE => {
                let value = self.pop(KINDS[usize::from(opcode - ISTORE)])?;
                self.store(slot, value);
            }
            IINC => {
                let (operands, at) = (
                    [self.load(slot, Kind::Int)?, self.body.intern(Constant::Int(operand))],
                    self.position(),
                );
                let sum = self.body.append(self.block, Op::Binary(Binary::Add), Kind::Int, &operands, at);
                self.store(slot, sum);
            }
            POP..=SWAP => shuffle(opcode, &mut self.r.state.stack, |word| word == upper_half())?,
            _ => {
                let operation = operation(instruction, self.pool)?;
                let value = self.compute(&operation, opcode)?;
                self.r.state.push(value, operation.result);
            }
        }
        Ok(())
    }

    #[inline]
    fn compute(&mut self, operation: &Operation, opcode: u8) -> Result<Value> {
        let &Operation { mut op, leading, parameters, result } = operation;
        self.r.operands.clear();
        if let Op::Const(constant) = op {
            let constant = self.body.intern(constant);
            if !(self.r.listing.has_monitors && matches!(opcode, LDC | LDC2_W)) {
                return Ok(constant);
            }
            op = Op::Materialize;
            self.r.operands.push(constant);
        }
        for kind in parameters.iter().rev().map(|ty| ty.kind).chain(leading.iter().rev().copied()) {
            let value = self.pop(kind)?;
            self.r.operands.push(value);
        }
        self.r.operands.reverse();
        let at = self.position();
        let value = self.body.append(self.block, op, result, &self.r.operands, at);
        if self.keeps_provenance {
            self.r.provenance.instructions.push((self.offset, value));
        }
        if !self.r.flow.handlers(self.node).is_empty() && op.can_trap(result) {
            let next = self.add_block(self.index as u32 * 2 + 1);
            self.body.terminate(self.block, Op::Try(value), &[], at);
            self.body.add_edge(self.block, next, &[], Catch::Nothing);
            self.add_catch_edges()?;
            self.block = next;
        }
        Ok(value)
    }

    fn add_catch_edges(&mut self) -> Result<()> {
        for rank in 0..self.r.flow.handlers(self.node).len() {
            let (catch, landing) = self.r.flow.handlers(self.node)[rank];
            self.add_edge(landing, catch)?;
        }
        Ok(())
    }

    #[inline]
    fn store(&mut self, slot: u16, mut value: Value) {
        let kind = self.body[value].kind;
        if self.r.variables.is_named(slot) {
            self.stop_variables(Op::LocalSuspend, |_, held_in| held_in == slot);
            let at = self.position();
            value = self.body.append(self.block, Op::Copy, kind, &[value], at);
            self.r.state.set_local(slot, value, kind);
            return self.update_variables();
        }
        if self.r.listing.clears_locals
            && self.index > 0
            && self.r.listing.instructions[self.index - 1].opcode == ACONST_NULL
        {
            let old = self.r.state.word(slot.into());
            let is_only_holder = || self.r.state.locals().iter().filter(|&&word| word == old).count() == 1;
            if kind_of(old, self.body) == Some(Kind::Reference)
                && self.body.constant(old).is_none()
                && is_only_holder()
            {
                self.mark(Op::Forget, &[old]);
            }
        }
        self.r.state.set_local(slot, value, kind);
    }

    fn transfer(&mut self, instruction: Instruction) -> Result<()> {
        let Instruction { opcode, operand, .. } = instruction;
        let node_at = |builder: &Self, index: usize| builder.r.flow.node_at[index];
        match opcode {
            GOTO => self.jump(node_at(self, operand as usize)),
            LOOKUPSWITCH => {
                let selector = self.pop(Kind::Int)?;
                let keys = self
                    .body
                    .add_switch_keys(self.r.listing.cases_of(instruction)[1..].iter().map(|case| case.0));
                self.terminate(Op::Switch(keys), &[selector]);
                (0..usize::from(instruction.index)).try_for_each(|row| {
                    let (_, target) = self.r.listing.cases_of(instruction)[row];
                    self.add_edge(node_at(self, target as usize), Catch::Nothing)
                })
            }
            IRETURN..=RETURN => {
                let (kind, declared) =
                    (KINDS[usize::from(opcode - IRETURN)], self.code.method.proto.result.kind);
                if kind != declared {
                    bail!("the wrong kind is returned: expected {}, found {}", declared.name(), kind.name());
                }
                let result = (kind != Kind::Void).then(|| self.pop(kind)).transpose()?;
                self.terminate(Op::Return, result.as_slice());
                Ok(())
            }
            ATHROW => {
                let exception = self.pop(Kind::Reference)?;
                self.terminate(Op::Throw, &[exception]);
                self.add_catch_edges()
            }
            _ => {
                let (first, kind, against) = match opcode {
                    IFEQ..=IFLE => (IFEQ, Kind::Int, Some(Constant::Int(0))),
                    IF_ICMPEQ..=IF_ICMPLE => (IF_ICMPEQ, Kind::Int, None),
                    IF_ACMPEQ..=IF_ACMPNE => (IF_ACMPEQ, Kind::Reference, None),
                    _ => (IFNULL, Kind::Reference, Some(Constant::Null)),
                };
                let right = match against {
                    Some(constant) => self.body.intern(constant),
                    None => self.pop(kind)?,
                };
                let left = self.pop(kind)?;
                self.terminate(Op::If(Condition::ALL[usize::from(opcode - first)]), &[left, right]);
                self.add_edge(node_at(self, operand as usize), Catch::Nothing)?;
                self.add_edge(node_at(self, self.index + 1), Catch::Nothing)
            }
        }
    }

    fn jump(&mut self, node: u32) -> Result<()> {
        self.terminate(Op::Goto, &[]);
        self.add_edge(node, Catch::Nothing)
    }

    fn terminate(&mut self, op: Op, operands: &[Value]) {
        self.stop_variables(Op::LocalSuspend, |_, _| true);
        let at = self.position();
        self.body.terminate(self.block, op, operands, at);
    }

    fn mark(&mut self, op: Op, operands: &[Value]) {
        let at = self.position();
        self.body.append(self.block, op, Kind::Void, operands, at);
    }

    #[inline]
    fn stop_variables(&mut self, marker: fn(Local) -> Op, is_stopped: impl Fn(Local, u16) -> bool) {
        for (local, _, value) in self.visible.extract_if(.., |&mut (local, slot, _)| is_stopped(local, slot))
        {
            self.body.append(self.block, marker(local), Kind::Void, &[value], Position::UNKNOWN);
        }
    }

    /// Ends the variables that are out of scope here, and starts those in scope that have a value.
    fn update_variables(&mut self) {
        let all = &self.r.variables.all;
        let in_scope = all.iter().filter(|variable| variable.scope.contains(&self.offset.into()));
        let wanted: Vec<(Local, u16, Value)> = in_scope
            .filter_map(|variable| {
                Some((
                    variable.local,
                    variable.slot,
                    self.r.state.local(variable.slot, variable.kind, self.body)?,
                ))
            })
            .collect();
        self.stop_variables(Op::LocalEnd, |local, _| {
            wanted.binary_search_by_key(&local, |row| row.0).is_err()
        });
        self.visible.sort_unstable();
        for row in wanted.iter().filter(|row| self.visible.binary_search(row).is_err()) {
            self.body.append(self.block, Op::LocalStart(row.0), Kind::Void, &[row.2], Position::UNKNOWN);
        }
        self.visible = wanted;
    }
}
