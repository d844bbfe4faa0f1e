//! The machine IR of any target, and the bookkeeping of making it.
//!
//! Selection walks the body backwards, so it meets all uses of a value before its definition. A use either
//! asks for the value's variable or folds the value into its own instruction, and what has no variable and
//! no effect is never computed.

use std::collections::HashMap;
use std::fmt::{Debug, Write};
use std::ops::Range;

use cortado_ir::low::{Low, Order};
use cortado_ir::{Block, Body, Catch, Constant, Heat, Op, Position, Value, refill};
use cortado_model::Kind;
use cortado_regalloc::linear_scan::{Class, Constraint, Function, Incoming, Operand, Reg, RegSet};
use cortado_regalloc::linear_scan::{Role, Safepoint, Var, VarData};
use cranelift_entity::EntityRef;

use crate::description::Description;
use crate::layout::Layout;
use crate::schedule::{Core, Method, Scheduled, Scheduler};
use crate::select::Cards;
use crate::{Global, Options, Schedule};

/// A value that needs no computing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Known {
    /// Null is 0.
    Integer(i64),
    /// The bits of a float or a double.
    Float(u64),
    Address(Global),
}

impl Known {
    #[inline]
    pub fn of(body: &Body, value: Value) -> Option<Self> {
        Some(match body[value].op {
            Op::Const(Constant::Int(value)) => Self::Integer(value.into()),
            Op::Const(Constant::Long(value)) => Self::Integer(value),
            Op::Const(Constant::Float(bits)) => Self::Float(bits.into()),
            Op::Const(Constant::Double(bits)) => Self::Float(bits),
            Op::Const(Constant::Null) => Self::Integer(0),
            Op::Const(Constant::String(text)) => Self::Address(Global::String(text)),
            Op::ClassConstant(class) => Self::Address(Global::Class(class)),
            Op::Low(Low::StaticAddress(field)) => Self::Address(Global::StaticField(field)),
            Op::Low(Low::ImageRoot) => Self::Address(Global::ImageRoot),
            _ => return None,
        })
    }
}

impl std::fmt::Display for Known {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Integer(value) => write!(f, "{value}"),
            Self::Float(bits) => write!(f, "bits {bits:#x}"),
            Self::Address(global) => write!(f, "{global}"),
        }
    }
}

/// A block's number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Target(pub u32);

impl Debug for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "L{}", self.0)
    }
}

pub struct Instruction<I> {
    pub op: I,
    pub position: Position,
    /// Whether its block's handlers are its own.
    pub is_guarded: bool,
}

#[derive(Clone, Copy)]
pub struct CatchEdge {
    pub catch: Catch,
    /// The allocator's number for it.
    pub edge: usize,
    pub target: u32,
}

/// Blocks are numbered as in [`Layout::order`]. Instructions name their operands by index in `function`.
pub struct MachineIr<I> {
    pub function: Function,
    pub instructions: Vec<Instruction<I>>,
    /// Where a call leaves a reference, and a handler finds its exception.
    pub reference_result: Reg,
    /// By variable.
    pub constants: Vec<Option<Known>>,
    catches: Vec<CatchEdge>,
    catch_ranges: Vec<Range<usize>>,
}

impl<I> MachineIr<I> {
    #[inline]
    pub fn constant(&self, var: Var) -> Known {
        self.constants[var.index()].expect("the variable is a constant")
    }

    #[inline]
    pub fn catches(&self, block: usize) -> &[CatchEdge] {
        &self.catches[self.catch_ranges[block].clone()]
    }
}

pub struct Selected<I> {
    pub instruction: Instruction<I>,
    /// What it was selected for.
    pub value: Value,
    pub operands: Range<usize>,
    pub clobbers: RegSet,
    pub safepoint: Safepoint,
}

pub struct Builder<I> {
    pub ir: MachineIr<I>,
    word_size: u8,
    /// By value. Where longs are halved it has their low halves, and then by value again their high ones.
    pub vars: Vec<Option<Var>>,
    constant_vars: HashMap<(Known, Kind), Var>,
    uses: Vec<u32>,
    /// Nothing writes memory, orders it or calls between two values with the same number.
    epochs: Vec<u32>,
    /// Of the loads that may be folded now.
    epoch: Option<u32>,
    block_numbers: Vec<u32>,
    /// Last first, but for those of the current value, from `first_selected`.
    selected: Vec<Selected<I>>,
    first_selected: usize,
    block_ends: Vec<usize>,
    /// Those of the next instruction start at `first_operand`.
    operands: Vec<Operand>,
    first_operand: usize,
    value: Value,
    position: Position,
    is_guarded: bool,
    pub arguments: Vec<(Var, Incoming)>,
    /// The last block to have an edge to each.
    last_sources: Vec<usize>,
    scheduler: Scheduler,
    pub cards: Cards,
}

impl<I> Default for Builder<I> {
    fn default() -> Self {
        Self {
            ir: MachineIr {
                function: Function::default(),
                instructions: Vec::new(),
                reference_result: Reg::integer(0),
                constants: Vec::new(),
                catches: Vec::new(),
                catch_ranges: Vec::new(),
            },
            word_size: 0,
            vars: Vec::new(),
            constant_vars: HashMap::new(),
            uses: Vec::new(),
            epochs: Vec::new(),
            epoch: None,
            block_numbers: Vec::new(),
            selected: Vec::new(),
            first_selected: 0,
            block_ends: Vec::new(),
            operands: Vec::new(),
            first_operand: 0,
            value: Value::NONE,
            position: Position::UNKNOWN,
            is_guarded: false,
            arguments: Vec::new(),
            last_sources: Vec::new(),
            scheduler: Scheduler::default(),
            cards: Cards::default(),
        }
    }
}

/// Whether it must run even if nothing uses it.
#[inline]
pub fn has_effect(op: Op) -> bool {
    matches!(op, Op::Low(Low::Trap(..))) || ends_epoch(op)
}

/// A load may move down past a trap, which either does nothing or leaves.
#[inline]
fn ends_epoch(op: Op) -> bool {
    let Op::Low(low) = op else { return false };
    match low {
        Low::Load(location) => !matches!(location.order, Order::Immutable | Order::Plain),
        Low::Store(_) | Low::CompareExchange(_) | Low::Exchange(_) | Low::FetchAdd(_) | Low::Fence(_) => true,
        Low::Call(_) | Low::CallIndirect | Low::CallRuntime(_) | Low::CallIf(..) => true,
        Low::Poll | Low::Allocate | Low::KeepAlive | Low::Kernel(_) => true,
        Low::Math(_) => false,
        Low::Trap(..) | Low::StaticAddress(_) | Low::ImageRoot | Low::ZeroExtend | Low::Reinterpret => false,
        Low::MultiplyHigh | Low::SquareRoot | Low::Abs | Low::LeadingZeros | Low::TrailingZeros => false,
    }
}

impl<I> Builder<I> {
    pub fn reset(&mut self, body: &Body, layout: &Layout, word_size: u8) {
        self.ir.function.clear();
        self.ir.function.size_cost = match body.heat {
            Heat::Hot => 0.005,
            Heat::Warm => 0.1,
            Heat::Cold => 1.0,
        };
        self.ir.instructions.clear();
        self.ir.constants.clear();
        self.ir.catches.clear();
        self.ir.catch_ranges.clear();
        self.constant_vars.clear();
        // Clearing costs the capacity, which one huge method must not leave to all that follow.
        self.constant_vars.shrink_to(256);
        self.selected.clear();
        self.block_ends.clear();
        self.operands.clear();
        self.arguments.clear();
        (self.word_size, self.first_selected, self.first_operand) = (word_size, 0, 0);
        refill(&mut self.vars, body.value_count() * usize::from(8 / word_size), None);
        refill(&mut self.epochs, body.value_count(), 0);
        refill(&mut self.block_numbers, body.block_count(), 0);
        body.count_uses(&mut self.uses);
        self.cards.compute(body, layout);
        let mut epoch = 0;
        for (number, &block) in layout.order.iter().enumerate() {
            self.block_numbers[block.index()] = number as u32;
            epoch += 1;
            for &value in body[block].instructions.iter().chain([&body[block].terminator]) {
                self.epochs[value.index()] = epoch;
                epoch += u32::from(ends_epoch(body[value].op));
            }
        }
    }

    #[inline]
    pub fn block_number(&self, block: Block) -> u32 {
        self.block_numbers[block.index()]
    }

    /// What is pushed from now on stands for `value`, and comes before all that was pushed so far.
    #[inline]
    pub fn begin(&mut self, body: &Body, value: Value, is_guarded: bool) {
        self.settle();
        self.epoch = Some(self.epochs[value.index()]);
        (self.value, self.position, self.is_guarded) = (value, body[value].position, is_guarded);
    }

    #[inline]
    fn settle(&mut self) {
        self.selected[self.first_selected..].reverse();
        self.first_selected = self.selected.len();
    }

    /// Its instructions are all there.
    pub fn end_block(&mut self) {
        self.settle();
        self.block_ends.push(self.selected.len());
    }

    #[inline]
    pub fn is_needed(&self, value: Value) -> bool {
        self.vars[value.index()].is_some()
    }

    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        self.uses[value.index()] == 1
    }

    /// Whether a load gives the same here, and no other instruction will repeat it.
    #[inline]
    pub fn may_fold(&self, load: Value) -> bool {
        self.has_one_use(load) && self.epoch == Some(self.epochs[load.index()])
    }

    /// Says that the current instruction takes over the work of `value`. If others do as well, no load may
    /// be folded any more: under a race they could disagree.
    #[inline]
    pub fn absorb(&mut self, value: Value) {
        self.epoch = self.epoch.filter(|_| self.has_one_use(value));
    }

    fn add_var(&mut self, kind: Kind, constant: Option<Known>) -> Var {
        let (class, size) = match kind {
            Kind::Int => (Class::Integer, 4),
            Kind::Long => (Class::Integer, self.word_size),
            Kind::Float => (Class::Float, 4),
            Kind::Double => (Class::Float, 8),
            Kind::Reference => (Class::Integer, self.word_size),
            Kind::Void => panic!("an instruction with no result is used"),
        };
        self.ir.constants.push(constant);
        let (is_reference, is_constant) = (kind == Kind::Reference, constant.is_some());
        self.ir.function.add_var(VarData { class, size, is_reference, is_constant })
    }

    #[inline]
    pub fn temporary(&mut self, kind: Kind) -> Var {
        self.add_var(kind, None)
    }

    pub fn constant(&mut self, known: Known, kind: Kind) -> Var {
        if let Some(&var) = self.constant_vars.get(&(known, kind)) {
            return var;
        }
        let var = self.add_var(kind, Some(known));
        self.constant_vars.insert((known, kind), var);
        var
    }

    #[inline]
    pub fn var(&mut self, body: &Body, value: Value) -> Var {
        if let Some(var) = self.vars[value.index()] {
            return var;
        }
        let var = match Known::of(body, value) {
            Some(known) => self.constant(known, body[value].kind),
            None => self.temporary(body[value].kind),
        };
        self.vars[value.index()] = Some(var);
        var
    }

    /// The index in `vars` of one half of a long, on a target that halves them.
    #[inline]
    fn half_index(&self, value: Value, is_high: bool) -> usize {
        value.index() + if is_high { self.uses.len() } else { 0 }
    }

    /// The `is_high` of each variable that the value has.
    #[inline]
    fn halves(&self, body: &Body, value: Value) -> &'static [bool] {
        if body[value].kind == Kind::Long && self.word_size < 8 { &[false, true] } else { &[false] }
    }

    #[inline]
    pub fn is_half_needed(&self, value: Value, is_high: bool) -> bool {
        self.vars[self.half_index(value, is_high)].is_some()
    }

    /// As `var`. A long constant must have had its halves set.
    #[inline]
    pub fn half(&mut self, body: &Body, value: Value, is_high: bool) -> Var {
        if !is_high {
            return self.var(body, value);
        }
        let var = self.vars[self.half_index(value, true)].unwrap_or_else(|| self.temporary(Kind::Int));
        self.set_half(value, true, var);
        var
    }

    /// Says which variable edges pass for it.
    #[inline]
    pub fn set_half(&mut self, value: Value, is_high: bool, var: Var) {
        let index = self.half_index(value, is_high);
        self.vars[index] = Some(var);
    }

    /// Adds to the next instruction, and gives the operand's index in it.
    #[inline]
    pub fn operand(&mut self, var: Var, role: Role, constraint: Constraint) -> u16 {
        self.operands.push(Operand::new(var, role, constraint));
        (self.operands.len() - 1 - self.first_operand) as u16
    }

    #[inline]
    pub fn push(&mut self, op: I) {
        self.push_with(op, RegSet::EMPTY, Safepoint::None);
    }

    #[inline]
    pub fn push_with(&mut self, op: I, clobbers: RegSet, safepoint: Safepoint) {
        let instruction = Instruction { op, position: self.position, is_guarded: self.is_guarded };
        let operands = std::mem::replace(&mut self.first_operand, self.operands.len())..self.operands.len();
        self.selected.push(Selected { instruction, value: self.value, operands, clobbers, safepoint });
    }

    /// Ends a conditional call, whose arguments were passed for the slow path: the first instruction if it returns, and
    /// else the second, a trap.
    pub fn push_conditional_call(&mut self, returns: bool, [call, trap]: [I; 2]) {
        let (op, safepoint) = if returns { (call, Safepoint::SlowPath) } else { (trap, Safepoint::Trap) };
        self.push_with(op, RegSet::EMPTY, safepoint);
    }

    pub fn push_poll(&mut self, op: I) {
        self.push_with(op, RegSet::EMPTY, Safepoint::SlowPath);
    }

    /// Puts everything in running order. Edge arguments must have their variables by now.
    pub fn finish(&mut self, body: &Body, layout: &Layout, exception: Reg) {
        refill(&mut self.last_sources, layout.order.len(), usize::MAX);
        self.block_ends.pop();
        self.ir.reference_result = exception;
        for (number, &block) in layout.order.iter().enumerate() {
            self.ir.function.add_block(layout.is_cold(block));
            self.ir.function.set_frequency(layout.frequency(number as u32));
            self.add_params(body, layout, block, exception);
            let mut is_guarded = false;
            let start = self.block_ends.pop().unwrap_or(0);
            for selected in self.selected.drain(start..).rev() {
                let Selected { instruction, operands, clobbers, safepoint, .. } = selected;
                if instruction.is_guarded && !std::mem::replace(&mut is_guarded, true) {
                    self.ir.function.begin_guarded();
                }
                self.ir.function.add_inst(self.operands[operands].iter().copied(), clobbers, safepoint);
                self.ir.instructions.push(instruction);
            }
            let first_catch = self.ir.catches.len();
            for edge in &body[block].edges {
                let target = self.block_number(edge.target);
                let (vars, count, is_halved) = (&self.vars, self.uses.len(), self.word_size < 8);
                let arguments = body[edge.arguments].iter().flat_map(|&value| {
                    let halves = 0..1 + usize::from(is_halved && body[value].kind == Kind::Long);
                    halves.map(move |half| vars[value.index() + half * count].expect("it has a variable"))
                });
                if edge.is_catch() {
                    let number = self.ir.function.add_catch_edge(target as usize, arguments);
                    self.ir.catches.push(CatchEdge { catch: edge.catch, edge: number, target });
                } else if std::mem::replace(&mut self.last_sources[target as usize], number) != number {
                    self.ir.function.add_edge(target as usize, arguments);
                }
            }
            self.ir.catch_ranges.push(first_catch..self.ir.catches.len());
        }
    }

    fn add_params(&mut self, body: &Body, layout: &Layout, block: Block, exception: Reg) {
        if block == Block::ENTRY {
            return self.arguments.iter().for_each(|&(var, place)| self.ir.function.add_incoming(var, place));
        }
        let is_handler = layout.cfg.is_handler(body, block);
        for (index, &param) in body[block].params.iter().enumerate() {
            for &is_high in self.halves(body, param) {
                let var = self.half(body, param, is_high);
                match index {
                    0 if is_handler => self.ir.function.add_incoming(var, Incoming::Register(exception)),
                    _ => self.ir.function.add_param(var),
                }
            }
        }
    }
}

impl<I: Scheduled + Debug> Builder<I> {
    /// Reorders the instructions of each block. It comes between the last `end_block` and `finish`.
    pub fn schedule(
        &mut self,
        body: &Body,
        layout: &Layout,
        options: &Options,
        description: Option<&mut Description>,
    ) {
        if options.schedule == Schedule::Off
            || options.schedule == Schedule::CriticalPath && !layout.cfg.has_loops()
        {
            return;
        }
        let Self { ir, operands, vars, block_ends, selected, scheduler, .. } = self;
        let method = Method { body, layout, function: &ir.function, operands, vars, block_ends };
        selected.reverse();
        scheduler.run(method, selected, Core::of(options.target), options.schedule, description);
        selected.reverse();
    }
}

impl<I: Debug> MachineIr<I> {
    /// One line for each instruction: its number, what it does, and its operands, which it calls `%0` on.
    pub fn describe(&self) -> String {
        let mut out = String::new();
        for (var, known) in self.constants.iter().enumerate() {
            known.iter().for_each(|known| _ = writeln!(out, "var{var} = {known}"));
        }
        for block in 0..self.function.block_count() {
            let _ = write!(out, "L{block}{:?}:", self.function.params(block));
            self.catches(block).iter().for_each(|catch| out += &format!(" catch L{}", catch.target));
            for index in self.function.insts(block) {
                let _ = write!(out, "\n  {index:4}  {:?}", self.instructions[index].op);
                for (number, operand) in self.function.operands(index).iter().enumerate() {
                    let Operand { var, role, constraint } = operand;
                    let _ = write!(out, "{} {role:?} {var}", if number == 0 { "  ;" } else { "," });
                    if *constraint != Constraint::Register {
                        let _ = write!(out, " {constraint:?}");
                    }
                }
            }
            out.push('\n');
        }
        out
    }
}
