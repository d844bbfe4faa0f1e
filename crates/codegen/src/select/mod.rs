//! Instruction selection for any target: the walk, calls, and the method's own arguments.
//!
//! An int in a 64-bit register has a zero upper half, so that it can serve as an index or an address.
//! Arguments and the results of calls may come from C, which does not promise that, so they are cleared if a
//! use cares.

mod patterns;

use std::ops::Range;

use cortado_abi::symbol;
use cortado_ir::low::Low;
use cortado_ir::{Block, Body, Op, Value, refill};
use cortado_model::{Kind, Result, bail};
use cortado_regalloc::linear_scan::{Constraint, Incoming, Reg, RegSet, Role, Safepoint, Var};
use cranelift_entity::EntityRef;

pub use self::patterns::{is_commutative, is_equality, is_float, is_ordered};
use crate::layout::Layout;
use crate::machine::{Builder, Known, Target, has_effect};
use crate::{Global, Options};

/// A block with this many allocations is taken to fill a table, once.
const TABLE_ALLOCATIONS: usize = 16;

/// Where code rarely runs, a plain call is a third of the size. The block has this many `allocations`.
pub fn prefers_allocation_call(body: &Body, layout: &Layout, block: Block, allocations: usize) -> bool {
    let is_rare =
        body.method.is_class_initializer() || layout.is_cold(block) || allocations >= TABLE_ALLOCATIONS;
    is_rare && layout.loops.depth(block) == 0
}

/// Gives places to the arguments of one call, first to last.
pub trait Places: Default {
    fn place(&mut self, kind: Kind) -> Incoming;
}

/// A target's machine instruction, and how to choose it.
pub trait Select: Sized {
    type Arguments: Places;
    /// What the target keeps while it selects one block.
    type State: Default;
    const WORD_SIZE: u8;
    /// Clears the upper half of its only input, in place.
    const ZERO_EXTEND: Self;

    fn result_register(kind: Kind) -> Reg;
    fn call(target: Global) -> Self;
    fn instruction(selector: &mut Selector<Self>, value: Value) -> Result<()>;
    /// The walk is done with `value`, whether or not it was selected.
    fn leave(_: &mut Selector<Self>, _: Value) {}
    fn terminator(selector: &mut Selector<Self>, value: Value);
}

pub struct Selection<I> {
    pub builder: Builder<I>,
    /// Of all switches, each by key.
    pub cases: Vec<(i32, Target)>,
    needs_clearing: Vec<bool>,
}

impl<I> Default for Selection<I> {
    fn default() -> Self {
        Self { builder: Builder::default(), cases: Vec::new(), needs_clearing: Vec::new() }
    }
}

/// Each target adds its own methods.
pub struct Selector<'a, I: Select> {
    pub body: &'a Body,
    pub layout: &'a Layout,
    pub options: &'a Options,
    pub out: &'a mut Builder<I>,
    cases: &'a mut Vec<(i32, Target)>,
    pub needs_clearing: &'a mut [bool],
    pub block: Block,
    /// Those of its instructions that come before the current one.
    pub earlier: &'a [Value],
    /// How many the block has.
    allocations: usize,
    pub state: I::State,
}

impl<I: Select> Selection<I> {
    /// Leaves the builder to be finished.
    pub fn run(&mut self, body: &Body, layout: &Layout, options: &Options) -> Result<()> {
        let Self { builder, cases, needs_clearing } = self;
        builder.reset(body, layout, I::WORD_SIZE);
        cases.clear();
        refill(needs_clearing, body.value_count(), false);
        let (block, state) = (Block::ENTRY, I::State::default());
        let mut selector = Selector {
            body,
            layout,
            options,
            out: builder,
            cases,
            needs_clearing,
            block,
            earlier: &[],
            allocations: 0,
            state,
        };
        layout.order.iter().rev().try_for_each(|&block| selector.select_block(block))
    }
}

impl<I: Select> Selector<'_, I> {
    fn select_block(&mut self, block: Block) -> Result<()> {
        let (body, data) = (self.body, &self.body[block]);
        (self.block, self.state) = (block, I::State::default());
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
        self.earlier = &data.instructions;
        I::terminator(self, data.terminator);
        let guarded = body.guarded(block);
        while let Some((&value, earlier)) = self.earlier.split_last() {
            self.earlier = earlier;
            let op = body[value].op;
            if !matches!(op, Op::Low(_) | Op::Binary(_) | Op::Negate | Op::Convert(_) | Op::Compare(_))
                && !matches!(op, Op::Test(_) | Op::Select(_) | Op::ClassConstant(_))
            {
                bail!("`{op:?}` was not lowered");
            }
            if has_effect(op) || self.out.is_needed(value) && self.known(value).is_none() {
                self.out.begin(body, value, guarded == Some(value));
                I::instruction(self, value)?;
            }
            I::leave(self, value);
        }
        if block == Block::ENTRY {
            self.out.begin(body, data.terminator, false);
            self.receive_arguments();
        }
        self.out.end_block();
        Ok(())
    }

    /// Of the block's edge with this index.
    pub fn target(&self, edge: usize) -> Target {
        Target(self.out.block_number(self.body[self.block].edges[edge].target))
    }

    /// Those of the block's switch.
    pub fn add_cases(&mut self, keys: &[i32]) -> Range<usize> {
        for (&key, edge) in keys.iter().zip(1..) {
            self.cases.push((key, self.target(edge)));
        }
        self.cases.len() - keys.len()..self.cases.len()
    }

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
            self.define(value, Constraint::SameAs(0), I::ZERO_EXTEND);
        }
    }

    fn receive_arguments(&mut self) {
        let mut places = I::Arguments::default();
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

    pub fn pass(&mut self, arguments: &[Value], is_slow_path: bool) {
        let mut places = I::Arguments::default();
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

    pub fn end_call(&mut self, value: Value, inst: I) {
        let arrival = self.arrival(value);
        if let Some(var) = arrival {
            self.out.operand(var, Role::Def, Constraint::Fixed(I::result_register(self.body[value].kind)));
        }
        self.out.push_with(inst, RegSet::ALL, Safepoint::Call);
        arrival.into_iter().for_each(|arrival| self.clear_arrival(value, arrival));
    }

    /// `indirect` calls the address in `callee`.
    pub fn call(&mut self, value: Value, low: Low, callee: Reg, indirect: I) {
        let mut arguments = self.body.operands(value);
        let inst = match low {
            Low::Call(method) => I::call(Global::Method(method)),
            Low::CallRuntime(name) => I::call(Global::Runtime(name)),
            _ => {
                let code = self.cleared(arguments[0]);
                self.out.operand(code, Role::Use, Constraint::Fixed(callee));
                arguments = &arguments[1..];
                indirect
            }
        };
        self.pass(arguments, false);
        self.end_call(value, inst);
    }

    pub fn throw(&mut self, exception: Value) {
        self.pass(&[exception], false);
        self.out.push_with(I::call(Global::Runtime(symbol::THROW.into())), RegSet::ALL, Safepoint::Call);
    }

    /// Whether the block's allocations are plain calls, which are a third of the size.
    pub fn allocates_by_call(&self) -> bool {
        let is_rare = self.body.method.is_class_initializer()
            || self.layout.is_cold(self.block)
            || self.allocations >= TABLE_ALLOCATIONS;
        is_rare && self.layout.loops.depth(self.block) == 0
    }

    pub fn call_allocator(&mut self, value: Value) {
        self.pass(self.body.operands(value), false);
        self.end_call(value, I::call(Global::Runtime(symbol::ALLOCATE.into())));
    }

    #[inline]
    pub fn known(&self, value: Value) -> Option<Known> {
        Known::of(self.body, value)
    }

    #[inline]
    pub fn integer(&self, value: Value) -> Option<i64> {
        match self.known(value)? {
            Known::Integer(integer) => Some(integer),
            _ => None,
        }
    }

    /// An integer that fits an int.
    #[inline]
    pub fn small(&self, value: Value) -> Option<i32> {
        self.integer(value)?.try_into().ok()
    }

    /// Its variable, for a use that reads the whole register even of an int.
    #[inline]
    pub fn cleared(&mut self, value: Value) -> Var {
        self.needs_clearing[value.index()] = self.body[value].kind == Kind::Int;
        self.out.var(self.body, value)
    }

    #[inline]
    pub fn read(&mut self, value: Value, constraint: Constraint) -> u16 {
        let var = self.out.var(self.body, value);
        self.out.operand(var, Role::Use, constraint)
    }

    /// Ends an instruction with its result.
    #[inline]
    pub fn define(&mut self, value: Value, constraint: Constraint, inst: I) {
        let var = self.out.var(self.body, value);
        self.out.operand(var, Role::Def, constraint);
        self.out.push(inst);
    }
}
