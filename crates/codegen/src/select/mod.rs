//! Instruction selection for any target: the walk, calls, and the method's own arguments.
//!
//! An int in a 64-bit register has a zero upper half, so that it can serve as an index or an address.
//! Compiled code keeps to that in calls too. C does not, so its results are cleared.

mod cards;
mod patterns;

use std::ops::Range;

use cortado_abi::symbol;
use cortado_ir::low::Low;
use cortado_ir::{Block, Body, Op, Value};
use cortado_model::{Kind, Result, bail};
use cortado_regalloc::linear_scan::{Constraint, Incoming, Reg, RegSet, Role, Safepoint};

pub use self::cards::Cards;
pub use self::patterns::{is_commutative, is_ordered};
use crate::layout::Layout;
use crate::machine::{Builder, Known, Target, has_effect};
use crate::vector::Kernel;
use crate::{Global, Options};

/// A block with this many allocations is taken to fill a table, once.
const TABLE_ALLOCATIONS: usize = 16;

/// Whether the block's allocations are plain calls, which are a third of the size.
pub fn allocates_by_call(body: &Body, layout: &Layout, block: Block) -> bool {
    let allocations =
        body[block].instructions.iter().filter(|&&value| body[value].op == Op::Low(Low::Allocate));
    layout.loops.depth(block) == 0
        && (body.method.is_class_initializer()
            || layout.is_cold(block) && layout.frequencies.is_rare(block)
            || allocations.count() >= TABLE_ALLOCATIONS)
}

pub fn require_lowered(op: Op) -> Result<()> {
    match op {
        Op::Low(_) | Op::Binary(_) | Op::Negate | Op::Convert(_) | Op::Compare(_) => Ok(()),
        Op::Test(_) | Op::Select(_) | Op::ClassConstant(_) => Ok(()),
        _ => bail!("`{op:?}` was not lowered"),
    }
}

/// Of an argument that goes to this place.
pub fn passing(place: Incoming, is_slow_path: bool) -> Constraint {
    match (place, is_slow_path) {
        (Incoming::Register(reg), false) => Constraint::Fixed(reg),
        (Incoming::Stack(offset), false) => Constraint::Stack(offset),
        (Incoming::Register(reg), true) => Constraint::SlowPathRegister(reg),
        (Incoming::Stack(offset), true) => Constraint::SlowPathStack(offset),
    }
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
    pub kernels: Vec<Kernel>,
}

impl<I> Default for Selection<I> {
    fn default() -> Self {
        Self { builder: Builder::default(), cases: Vec::new(), kernels: Vec::new() }
    }
}

/// Each target adds its own methods.
pub struct Selector<'a, I: Select> {
    pub body: &'a Body,
    pub layout: &'a Layout,
    pub options: &'a Options,
    pub out: &'a mut Builder<I>,
    cases: &'a mut Vec<(i32, Target)>,
    kernels: &'a [Kernel],
    pub block: Block,
    /// Those of its instructions that come before the current one.
    pub earlier: &'a [Value],
    pub allocates_by_call: bool,
    pub state: I::State,
}

impl<I: Select> Selection<I> {
    /// Leaves the builder to be finished.
    pub fn run(&mut self, body: &Body, layout: &Layout, options: &Options) -> Result<()> {
        let Self { builder, cases, kernels } = self;
        builder.reset(body, layout, I::WORD_SIZE);
        cases.clear();
        let (block, state) = (Block::ENTRY, I::State::default());
        let mut selector = Selector {
            body,
            layout,
            options,
            out: builder,
            cases,
            kernels,
            block,
            earlier: &[],
            allocates_by_call: false,
            state,
        };
        layout.order.iter().rev().try_for_each(|&block| selector.select_block(block))
    }
}

impl<I: Select> Selector<'_, I> {
    fn select_block(&mut self, block: Block) -> Result<()> {
        let (body, data) = (self.body, &self.body[block]);
        (self.block, self.state) = (block, I::State::default());
        self.allocates_by_call = allocates_by_call(body, self.layout, block);
        for &argument in data.edges.iter().flat_map(|edge| &body[edge.arguments]) {
            self.out.var(body, argument);
        }
        self.out.begin(body, data.terminator, body.exit(block) == Op::Throw && !data.edges.is_empty());
        self.earlier = &data.instructions;
        I::terminator(self, data.terminator);
        let guarded = body.guarded(block);
        while let Some((&value, earlier)) = self.earlier.split_last() {
            self.earlier = earlier;
            let op = body[value].op;
            require_lowered(op)?;
            if has_effect(op) || self.out.is_needed(value) && self.known(value).is_none() {
                self.out.begin(body, value, guarded == Some(value));
                I::instruction(self, value)?;
            }
            I::leave(self, value);
        }
        if block == Block::ENTRY {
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

    fn receive_arguments(&mut self) {
        let mut places = I::Arguments::default();
        for &param in &self.body[Block::ENTRY].params {
            let place = places.place(self.body[param].kind);
            if self.out.is_needed(param) {
                let var = self.out.var(self.body, param);
                self.out.arguments.push((var, place));
            }
        }
    }

    pub fn pass(&mut self, arguments: &[Value], is_slow_path: bool) {
        let mut places = I::Arguments::default();
        for &argument in arguments {
            self.read(argument, passing(places.place(self.body[argument].kind), is_slow_path));
        }
    }

    fn end_call(&mut self, value: Value, inst: I) {
        if !self.out.is_needed(value) {
            return self.out.push_with(inst, RegSet::ALL, Safepoint::Call);
        }
        let data = &self.body[value];
        let is_dirty = data.kind == Kind::Int && matches!(data.op, Op::Low(Low::CallRuntime(_)));
        let arrival = if is_dirty { self.out.temporary(Kind::Int) } else { self.out.var(self.body, value) };
        self.out.operand(arrival, Role::Def, Constraint::Fixed(I::result_register(data.kind)));
        self.out.push_with(inst, RegSet::ALL, Safepoint::Call);
        if is_dirty {
            self.out.operand(arrival, Role::Use, Constraint::Register);
            self.define(value, Constraint::SameAs(0), I::ZERO_EXTEND);
        }
    }

    /// `indirect` calls the address in its first operand.
    pub fn call(&mut self, value: Value, low: Low, indirect: I) {
        let mut arguments = self.body.operands(value);
        let inst = match low {
            Low::Call(method) => I::call(Global::Method(method)),
            Low::CallRuntime(name) => I::call(Global::Runtime(name)),
            _ => {
                self.read(arguments[0], Constraint::Register);
                arguments = &arguments[1..];
                indirect
            }
        };
        self.pass(arguments, false);
        self.end_call(value, inst);
    }

    /// `register` gives the place of each of the kernel's vectors.
    pub fn kernel(
        &mut self,
        value: Value,
        number: u16,
        register: fn(u16) -> Reg,
        inst: fn(Box<Kernel>) -> I,
    ) {
        for &operand in self.body.operands(value) {
            // A float must keep out of the vectors.
            let role = if self.body[operand].kind.is_float() { Role::LateUse } else { Role::Use };
            let var = self.out.var(self.body, operand);
            self.out.operand(var, role, Constraint::Register);
        }
        let (result, kernel) = (self.out.var(self.body, value), &self.kernels[usize::from(number)]);
        self.out.operand(result, Role::EarlyDef, Constraint::Register);
        let clobbers = (0..kernel.registers).fold(RegSet::EMPTY, |set, number| set | register(number));
        self.out.push_with(inst(Box::new(kernel.clone())), clobbers, Safepoint::None);
    }

    pub fn throw(&mut self, exception: Value) {
        self.pass(&[exception], false);
        self.out.push_with(I::call(Global::Runtime(symbol::THROW.into())), RegSet::ALL, Safepoint::Call);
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
