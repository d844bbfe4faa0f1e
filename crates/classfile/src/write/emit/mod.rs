//! Turns the plan into bytes, following the operand stack as the verifier will.

mod straight;
mod verifier;

use std::ops::Range;

use cortado_ir::{Block, Body, Catch, Condition, Op, Value, refill};
use cortado_model::{Kind, Type};

use super::Unfit;
use super::assembler::Assembler;
use super::debug_info::{LineTable, VariableTable};
use super::frames::Frames;
use super::jumps::Jumps;
use super::plan::{Exit, Inputs, Label, Plan};
use super::ranges::Ranges;
use super::schedule::compares_with_zero;
use super::steps::Steps;
use crate::opcode::*;

/// The stack, then the objects that are not constructed yet, as the first edge to a piece brings them.
#[derive(Clone)]
struct Arrival {
    stack: Range<usize>,
    unconstructed: Range<usize>,
}

/// What emission yields besides the code, and the memory that it reuses.
#[derive(Default)]
pub(super) struct Emission {
    pub jumps: Jumps,
    pub frames: Frames,
    pub ranges: Ranges,
    pub lines: LineTable,
    pub variables: VariableTable,
    pub max_stack: usize,
    /// By value: the offset of its instruction.
    pub offsets: Vec<u32>,
    /// By slot of an argument: the offset from which it may hold something else.
    pub argument_ends: Vec<usize>,
    /// By label.
    pub frame_of: Vec<usize>,
    arrivals: Vec<Option<Arrival>>,
    arrived: Vec<Value>,
    stack: Vec<Value>,
    stack_words: usize,
    /// The offset just past the last two-byte `iload`.
    int_load_end: Option<usize>,
    unconstructed: Vec<Value>,
    /// Values that the program has cleared from their local, and that are still to be loaded.
    forgotten: Vec<Value>,
}

pub(super) const NOT_EMITTED: u32 = u32::MAX;

pub(super) struct Emitter<'e, 'o, 'c, 'a> {
    pub inputs: &'e Inputs<'e>,
    pub body: &'e Body,
    pub steps: &'e Steps,
    pub plan: &'e Plan,
    pub asm: &'e mut Assembler<'o, 'c, 'a>,
    pub e: &'e mut Emission,
    /// Where the code starts in the output.
    pub origin: usize,
    /// Whether anything will follow the locals through the code.
    pub notes_events: bool,
    /// Whether frames list the dead arguments that are never overwritten, a cheap way to keep them alike.
    pub lists_arguments: bool,
}

impl Emitter<'_, '_, '_, '_> {
    pub fn emit(&mut self) -> Result<(), Unfit> {
        self.start();
        for (index, &label) in self.plan.order.iter().enumerate() {
            self.enter(label);
            let piece = &self.plan.pieces[label];
            if piece.edge.is_none() {
                self.block_steps(label)?;
            }
            self.parallel_move(&self.plan.moves[piece.moves.clone()])?;
            self.exit(label, self.plan.order.get(index + 1).copied())?;
            self.e.variables.end_block(self.offset());
        }
        self.e.variables.finish(self.offset());
        Ok(())
    }

    fn start(&mut self) {
        let (body, e) = (self.body, &mut *self.e);
        e.frames.clear();
        e.ranges.events.clear();
        e.ranges.table.clear();
        e.lines.clear();
        e.variables.clear();
        e.jumps.start(self.plan.pieces.len());
        refill(&mut e.offsets, body.value_count(), NOT_EMITTED);
        refill(&mut e.argument_ends, usize::from(body.method.proto.parameter_words) + 1, usize::MAX);
        refill(&mut e.frame_of, self.plan.pieces.len(), 0);
        refill(&mut e.arrivals, self.plan.pieces.len(), None);
        e.arrived.clear();
        e.stack.clear();
        e.forgotten.clear();
        e.unconstructed.clear();
        let constructs = body.method.is_constructor() && body.method.owner != Type::object();
        e.unconstructed.extend(body.receiver().filter(|_| constructs));
        (e.max_stack, e.stack_words, e.int_load_end) = (0, 0, None);
        if self.plan.pieces.len() > 1 {
            self.add_frame(body[Block::ENTRY].params.iter().copied());
        }
    }

    #[inline]
    fn offset(&self) -> usize {
        self.asm.out.len() - self.origin
    }

    /// The rows of [`Plan::targets`] that guard `value`.
    fn handlers(&self, value: Value, place: usize) -> Range<usize> {
        match &self.plan.pieces[place].exit {
            Exit::Terminator(terminator, targets) if self.body[*terminator].op == Op::Try(value) => {
                targets.start + 1..targets.end
            }
            Exit::Terminator(terminator, targets) if *terminator == value => targets.clone(),
            _ => 0..0,
        }
    }

    fn exit(&mut self, label: Label, next: Option<Label>) -> Result<(), Unfit> {
        let (terminator, targets) = match self.plan.pieces[label].exit.clone() {
            Exit::Jump(target) => {
                self.arrive(target, true);
                self.jump(label, target, next);
                return Ok(());
            }
            Exit::Terminator(terminator, targets) => (terminator, &self.plan.targets[targets]),
        };
        match self.body[terminator].op {
            Op::Return | Op::Throw => self.run(terminator, label)?,
            _ => self.pop_operands(terminator),
        }
        targets.iter().for_each(|&(catch, target)| self.arrive(target, catch == Catch::Nothing));
        match (self.body[terminator].op, targets) {
            (Op::If(condition), &[(_, yes), (_, no)]) => {
                let inverts = Some(yes) == next && Some(no) != next;
                let (condition, taken, other) =
                    if inverts { (condition.negated(), no, yes) } else { (condition, yes, no) };
                let opcode = self.branch_opcode(terminator, condition);
                self.e.jumps.branch(self.asm.out, self.origin, opcode, label, taken);
                self.jump(label, other, next);
            }
            (Op::Switch(keys), _) => {
                self.e.jumps.switch(self.asm.out, self.origin, &self.body[keys], targets)
            }
            _ => {}
        }
        Ok(())
    }

    fn jump(&mut self, from: Label, target: Label, next: Option<Label>) {
        if Some(target) != next {
            self.e.jumps.branch(self.asm.out, self.origin, GOTO, from, target);
        }
    }

    fn branch_opcode(&self, branch: Value, condition: Condition) -> u8 {
        let is_reference = self.body[self.body.operands(branch)[0]].kind == Kind::Reference;
        let family = match (is_reference, compares_with_zero(self.body, branch)) {
            (false, true) => IFEQ,
            (false, false) => IF_ICMPEQ,
            (true, true) => IFNULL,
            (true, false) => IF_ACMPEQ,
        };
        family + condition as u8
    }
}
