//! Instruction selection: the walk, the forms that operands take, and terminators.
//!
//! An int in a register has a zero upper half, so that it can serve as an index or an address. Arguments and
//! the results of calls may come from C, which does not promise that, so they are cleared if a use cares.

mod arithmetic;
mod calls;
mod memory;
mod predicates;

use cortado_ir::low::Low;
use cortado_ir::{Block, Body, Op, Value, refill};
use cortado_model::{Kind, Result, bail};
use cortado_regalloc::linear_scan::{Constraint, Role, Var};
use cranelift_entity::EntityRef;

use super::convention::{WORD_SIZE, is_float, result_register};
use super::inst::{Arg, Inst, Target};
use super::operand::Size;
use crate::RelocationKind;
use crate::layout::Layout;
use crate::machine::{Builder, Known, has_effect};

#[derive(Default)]
pub struct Selection {
    pub builder: Builder<Inst>,
    /// Of all switches, each by key.
    pub cases: Vec<(i32, Target)>,
    needs_clearing: Vec<bool>,
}

struct Selector<'a> {
    body: &'a Body,
    layout: &'a Layout,
    out: &'a mut Builder<Inst>,
    cases: &'a mut Vec<(i32, Target)>,
    needs_clearing: &'a mut [bool],
    block: Block,
    /// How many the block has.
    allocations: usize,
}

impl Selection {
    pub fn run(&mut self, body: &Body, layout: &Layout) -> Result<()> {
        let Self { builder, cases, needs_clearing } = self;
        builder.reset(body, layout, WORD_SIZE);
        cases.clear();
        refill(needs_clearing, body.value_count(), false);
        let mut selector = Selector {
            body,
            layout,
            out: builder,
            cases,
            needs_clearing,
            block: Block::ENTRY,
            allocations: 0,
        };
        layout.order.iter().rev().try_for_each(|&block| selector.select_block(block))?;
        builder.finish(body, layout, result_register(Kind::Reference));
        Ok(())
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
    fn select_block(&mut self, block: Block) -> Result<()> {
        let (body, data) = (self.body, &self.body[block]);
        self.block = block;
        let is_allocation = |value: &&Value| body[**value].op == Op::Low(Low::Allocate);
        self.allocations = data.instructions.iter().filter(is_allocation).count();
        for edge in &data.edges {
            // The uses of an earlier block's parameters have not all been seen.
            let is_backward = self.out.block_number(edge.target) <= self.out.block_number(block);
            for (&argument, param) in body[edge.arguments].iter().zip(body.edge_params(edge)) {
                match is_backward || self.needs_clearing[param.index()] {
                    true => self.cleared(argument),
                    false => self.out.var(body, argument),
                };
            }
        }
        self.out.begin(body, data.terminator, body.exit(block) == Op::Throw && !data.edges.is_empty());
        self.terminator(data.terminator);
        let guarded = body.guarded(block);
        for &value in data.instructions.iter().rev() {
            let op = body[value].op;
            if !matches!(op, Op::Low(_) | Op::Binary(_) | Op::Negate | Op::Convert(_) | Op::Compare(_))
                && !matches!(op, Op::Test(_) | Op::Select(_) | Op::ClassConstant(_))
            {
                bail!("`{op:?}` was not lowered");
            }
            if has_effect(op) || self.out.is_needed(value) && self.known(value).is_none() {
                self.out.begin(body, value, guarded == Some(value));
                self.instruction(value)?;
            }
        }
        if block == Block::ENTRY {
            self.out.begin(body, data.terminator, false);
            self.receive_arguments();
        }
        self.out.end_block();
        Ok(())
    }

    fn instruction(&mut self, value: Value) -> Result<()> {
        let (operands, kind) = (self.body.operands(value), self.body[value].kind);
        match self.body[value].op {
            Op::Binary(op) if is_float(kind) => self.float_binary(value, op)?,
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
            Op::Low(low @ (Low::Call(_) | Low::CallIndirect | Low::CallRuntime(_))) => self.call(value, low),
            Op::Low(Low::Trap(comparison, method)) => self.call_if(value, comparison, method, false),
            Op::Low(Low::CallIf(comparison, method)) => self.call_if(value, comparison, method, true),
            Op::Low(Low::Poll) => self.poll(),
            Op::Low(Low::Allocate) => self.allocate(value),
            Op::Low(low) => self.intrinsic(value, low),
            op => unreachable!("{op:?} is a constant, or was refused"),
        }
        Ok(())
    }

    fn terminator(&mut self, value: Value) {
        let (body, operands) = (self.body, self.body.operands(value));
        let edges = &body[self.block].edges;
        let target = |out: &Builder<Inst>, index: usize| Target(out.block_number(edges[index].target));
        let inst = match body[value].op {
            Op::Goto | Op::Try(_) => Inst::Jump(target(self.out, 0)),
            Op::If(condition) => {
                let predicate = self.predicate(condition, false, operands[0], operands[1]);
                Inst::Branch(predicate, [0, 1].map(|index| target(self.out, index)))
            }
            Op::Switch(keys) => {
                let start = self.cases.len();
                self.cases
                    .extend(body[keys].iter().zip(1..).map(|(&key, edge)| (key, target(self.out, edge))));
                self.register(operands[0]);
                let temporary = self.out.temporary(Kind::Long);
                self.out.operand(temporary, Role::Temporary, Constraint::Register);
                Inst::Switch { default: target(self.out, 0), cases: start..self.cases.len() }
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
    fn known(&self, value: Value) -> Option<Known> {
        Known::of(self.body, value)
    }

    #[inline]
    fn integer(&self, value: Value) -> Option<i64> {
        match self.known(value)? {
            Known::Integer(integer) => Some(integer),
            _ => None,
        }
    }

    /// An integer that an instruction can hold.
    #[inline]
    fn small(&self, value: Value) -> Option<i32> {
        self.integer(value)?.try_into().ok()
    }

    #[inline]
    fn immediate(&self, value: Value) -> Option<Arg> {
        match self.known(value)? {
            Known::Integer(integer) => integer.try_into().ok().map(Arg::Immediate),
            Known::Address(global) => Some(Arg::Global(global, RelocationKind::Address)),
            Known::Float(_) => None,
        }
    }

    /// Its variable, for a use that reads the whole register even of an int.
    #[inline]
    fn cleared(&mut self, value: Value) -> Var {
        self.needs_clearing[value.index()] = self.body[value].kind == Kind::Int;
        self.out.var(self.body, value)
    }

    #[inline]
    fn read(&mut self, value: Value, constraint: Constraint) -> u16 {
        let var = self.out.var(self.body, value);
        self.out.operand(var, Role::Use, constraint)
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

    /// Ends an instruction with its result.
    #[inline]
    fn define(&mut self, value: Value, constraint: Constraint, inst: Inst) {
        let var = self.out.var(self.body, value);
        self.out.operand(var, Role::Def, constraint);
        self.out.push(inst);
    }

    /// The operands of a binary operation that only the current instruction uses, and may take over.
    fn sole_use_of(&self, value: Value, op: cortado_ir::Binary) -> Option<(Value, Value)> {
        let data = &self.body[value];
        (data.op == Op::Binary(op) && data.block == self.block && self.out.has_one_use(value))
            .then(|| (self.body.operands(value)[0], self.body.operands(value)[1]))
    }
}
