//! Turns the plan into bytes, following the operand stack as the verifier will.

use std::ops::Range;

use cortado_ir::{Block, Body, Catch, Condition, Constant, Op, StaticType, Value, refill};
use cortado_model::{Kind, Type};
use cranelift_entity::EntityRef;

use super::Unfit;
use super::assembler::Assembler;
use super::debug_info::{LineTable, VariableTable};
use super::frames::{Frame, FrameType, Frames, Typed};
use super::jumps::Jumps;
use super::locals::{access_count, moves};
use super::plan::{Exit, Inputs, Label, Plan};
use super::ranges::{Event, Ranges};
use super::schedule::{compares_with_zero, is_constructor_call, popped_operands};
use super::steps::{Step, Steps};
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
    pub has_handlers: bool,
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
        (e.max_stack, e.stack_words) = (0, 0);
        if self.plan.pieces.len() > 1 {
            self.add_frame(body[Block::ENTRY].params.iter().copied());
        }
    }

    #[inline]
    fn offset(&self) -> usize {
        self.asm.out.len() - self.origin
    }

    #[inline]
    fn push(&mut self, value: Value) {
        self.e.stack.push(value);
        self.e.stack_words += usize::from(self.body[value].kind.width());
        self.e.max_stack = self.e.max_stack.max(self.e.stack_words);
    }

    #[inline]
    fn pop(&mut self) -> Value {
        let value = self.e.stack.pop().expect("the scheduler pushed it");
        self.e.stack_words -= usize::from(self.body[value].kind.width());
        value
    }

    #[inline]
    fn pop_operands(&mut self, user: Value) {
        for &operand in popped_operands(self.body, user).iter().rev() {
            let popped = self.pop();
            assert_eq!(popped, operand, "the stack does not hold the operands of {user}");
        }
    }

    fn arrive(&mut self, label: Label, with_stack: bool) {
        let e = &mut *self.e;
        e.arrivals[label].get_or_insert_with(|| {
            let mut save = |values: &[Value]| {
                e.arrived.extend_from_slice(values);
                e.arrived.len() - values.len()..e.arrived.len()
            };
            Arrival {
                stack: save(if with_stack { &e.stack } else { &[] }),
                unconstructed: save(&e.unconstructed),
            }
        });
    }

    fn enter(&mut self, label: Label) {
        let Inputs { body, layout, merges, locals, .. } = *self.inputs;
        let piece = &self.plan.pieces[label];
        self.e.jumps.place(label, self.offset());
        let Some(arrival) = self.e.arrivals[label].clone() else { return };
        (self.e.stack_words, _) = (0, self.e.stack.clear());
        arrival.stack.for_each(|index| self.push(self.e.arrived[index]));
        self.e.unconstructed.clear();
        self.e.unconstructed.extend_from_slice(&self.e.arrived[arrival.unconstructed]);
        let block = piece.edge.map_or_else(|| layout.order[label], |edge| edge.target);
        let stacked = merges.stacked(block);
        if piece.is_handler {
            self.push(stacked);
        } else if stacked != Value::NONE && piece.edge.is_none() {
            self.pop();
            self.push(stacked);
        }
        // HotSpot refuses a backward jump while any local holds a new object, dead or not.
        let may_hold_new = !self.e.unconstructed.is_empty()
            && body[block]
                .edges
                .iter()
                .any(|edge| !edge.is_catch() && layout.place_of(edge.target) <= layout.place_of(block));
        if piece.is_target || may_hold_new {
            self.e.frame_of[label] = self.e.frames.frames.len();
            let live = locals.live_in(layout.place_of(block));
            match piece.edge {
                Some(edge) => {
                    self.add_frame(live.chain(moves(body, &edge, merges).map(|(_, argument)| argument)))
                }
                None => self.add_frame(
                    live.chain(body[block].params.iter().copied().filter(|&param| param != stacked)),
                ),
            }
            let offset = self.offset();
            for (slot, end) in self.e.argument_ends.iter_mut().enumerate() {
                let listed = self.e.frames.words[self.e.frames.frames[self.e.frame_of[label]].locals.clone()]
                    .get(slot);
                if listed.is_none_or(|word| word.ty == FrameType::Top) {
                    *end = offset.min(*end);
                }
            }
        }
    }

    /// Arguments that are never overwritten are listed even when dead, which keeps frames alike.
    fn add_frame(&mut self, live: impl Iterator<Item = Value>) {
        let (body, locals) = (self.body, self.inputs.locals);
        let is_kept = |&argument: &Value| {
            locals.slot(argument).is_some_and(|slot| locals.is_untouched(slot, body[argument].kind))
                || self.e.unconstructed.contains(&argument)
        };
        let mut words = std::mem::take(&mut self.e.frames.words);
        let first = words.len();
        for value in body[Block::ENTRY].params.iter().copied().filter(is_kept).chain(live) {
            let Some(slot) = locals.slot(value) else { continue };
            words.resize(words.len().max(first + usize::from(slot) + 1), Typed::TOP);
            words[first + usize::from(slot)] = self.typed(value);
        }
        let middle = words.len();
        words.extend(self.e.stack.iter().map(|&value| self.typed(value)));
        self.e.frames.frames.push(Frame {
            offset: self.offset(),
            locals: first..middle,
            stack: middle..words.len(),
        });
        self.e.frames.words = words;
        self.note(|this| Event::Frame(this.e.frames.frames.len() - 1));
    }

    #[inline]
    fn note(&mut self, event: impl FnOnce(&Self) -> Event) {
        if self.has_handlers {
            let event = event(self);
            self.e.ranges.events.push(event);
        }
    }

    fn original(&self, mut value: Value) -> Value {
        while self.body[value].op == Op::Copy {
            value = self.body.operands(value)[0];
        }
        value
    }

    fn typed(&self, value: Value) -> Typed {
        let (kind, original) = (self.body[value].kind, self.original(value));
        let ty = if kind != Kind::Reference {
            FrameType::Primitive(kind)
        } else if !self.e.unconstructed.contains(&original) {
            match self.body.static_type(value) {
                StaticType::Null => FrameType::Null,
                StaticType::Of(ty) => FrameType::Class(ty),
                StaticType::Unknown => FrameType::Unknown,
            }
        } else if self.body.receiver() == Some(original) {
            FrameType::UninitializedThis
        } else {
            FrameType::Uninitialized(self.e.offsets[original.index()] as u16)
        };
        Typed { ty, value }
    }

    fn block_steps(&mut self, place: usize) -> Result<(), Unfit> {
        let (body, locals) = (self.body, self.inputs.locals);
        let mut access = locals.function.first_access(place);
        let mut steps = self.steps.of(place);
        while let [step, rest @ ..] = steps {
            let is_last = |ahead: usize| locals.liveness.is_last(access + ahead);
            let taken = match (*step, rest) {
                // An optional copy without a slot.
                (Step::Push(_), &[Step::Run(copy), Step::Store(stored), ..])
                    if copy == stored && locals.slot(copy).is_none() =>
                {
                    3
                }
                (Step::Load(source), &[Step::Run(copy), Step::Store(stored), ..])
                    if copy == stored
                        && body[copy].op == Op::Copy
                        && locals.slot(copy) == locals.slot(source) =>
                {
                    self.note(|this| Event::Store(this.slot(copy), this.typed(copy)));
                    3
                }
                (Step::Store(stored), &[Step::Load(value), ..])
                    if stored == value && is_last(1) && body.locals.is_empty() =>
                {
                    2
                }
                (Step::Store(stored), &[Step::Load(value), ..])
                    if stored == value && self.slot(value) > 3 =>
                {
                    self.duplicate(value);
                    self.store(value);
                    2
                }
                (step, _) => {
                    self.step(step, place, access_count(body, step) > 0 && is_last(0))?;
                    1
                }
            };
            access += steps[..taken].iter().map(|&step| access_count(body, step)).sum::<usize>();
            steps = &steps[taken..];
        }
        Ok(())
    }

    #[inline]
    fn step(&mut self, step: Step, place: usize, is_last: bool) -> Result<(), Unfit> {
        match step {
            Step::Load(value) => {
                self.load(value)?;
                if is_last && self.e.forgotten.contains(&value) {
                    self.clear(value);
                }
            }
            Step::Push(value) => self.load(value)?,
            Step::Store(value) => self.store(value),
            Step::Run(value) => self.run(value, place)?,
            Step::Pop => {
                let width = self.body[self.pop()].kind.width();
                self.asm.out.u8(if width == 1 { POP } else { POP2 });
            }
            Step::Dup(value) => self.duplicate(value),
            Step::DupPair => {
                self.asm.out.u8(DUP2);
                (0..2).for_each(|_| self.push(self.e.stack[self.e.stack.len() - 2]));
            }
            Step::Swap => {
                self.asm.out.u8(SWAP);
                let top = self.e.stack.len() - 1;
                self.e.stack.swap(top - 1, top);
            }
            Step::Increment { from, to, by } => self.increment(from, to, by)?,
            Step::Mark(marker) => self.mark(marker),
            Step::Forget { value, is_stored: true } if is_last => self.clear(value),
            Step::Forget { value, .. } => self.e.forgotten.push(value),
        }
        Ok(())
    }

    #[inline]
    fn slot(&self, value: Value) -> u16 {
        self.inputs.locals.slot(value).expect("the allocator saw it stored")
    }

    #[inline]
    fn load(&mut self, value: Value) -> Result<(), Unfit> {
        let slot = self.inputs.locals.slot(value);
        // An optional copy without a slot is its constant.
        let constant =
            slot.is_none().then(|| self.body.constant(self.original(value)).expect("it has no slot"));
        let is_short =
            slot.map_or_else(|| constant.and_then(Constant::immediate_size) == Some(1), |slot| slot <= 3);
        match constant {
            _ if !is_short && self.e.stack.last() == Some(&value) => {
                self.duplicate(value);
                return Ok(());
            }
            Some(constant) => self.asm.constant(constant)?,
            None => self.asm.load(self.body[value].kind, self.slot(value)),
        }
        self.push(value);
        Ok(())
    }

    fn duplicate(&mut self, value: Value) {
        assert_eq!(self.e.stack.last(), Some(&value), "`dup` does not find its value on top");
        self.asm.out.u8(if self.body[value].kind.width() == 1 { DUP } else { DUP2 });
        self.push(value);
    }

    /// Stores the top of the stack in the slot of `value`.
    #[inline]
    fn store(&mut self, value: Value) {
        let stored = self.pop();
        let (kind, slot) = (self.body[value].kind, self.slot(value));
        self.asm.store(kind, slot);
        self.overwrite(slot, kind);
        self.note(|this| Event::Store(slot, Typed { value, ..this.typed(stored) }));
    }

    #[inline]
    fn overwrite(&mut self, slot: u16, kind: Kind) {
        let offset = self.offset();
        for slot in slot..slot + kind.width() {
            self.e.variables.overwrite(slot, offset);
            self.e
                .argument_ends
                .get_mut(usize::from(slot))
                .into_iter()
                .for_each(|end| *end = offset.min(*end));
        }
    }

    /// The interpreter's collector keeps whatever a local holds, dead or not.
    fn clear(&mut self, value: Value) {
        self.e.forgotten.retain(|&other| other != value);
        if self.e.unconstructed.contains(&value) {
            return;
        }
        let slot = self.slot(value);
        self.asm.out.u8(ACONST_NULL);
        self.asm.store(Kind::Reference, slot);
        self.e.max_stack = self.e.max_stack.max(self.e.stack_words + 1);
        self.overwrite(slot, Kind::Reference);
        self.note(|_| Event::Store(slot, Typed { ty: FrameType::Null, value: Value::NONE }));
    }

    fn increment(&mut self, from: Value, to: Value, by: i16) -> Result<(), Unfit> {
        if self.slot(from) == self.slot(to) {
            self.asm.increment(self.slot(to), by);
            return Ok(());
        }
        self.load(from)?;
        self.asm.constant(Constant::Int(by.into()))?;
        self.asm.out.u8(IADD);
        self.e.max_stack = self.e.max_stack.max(self.e.stack_words + 1);
        self.store(to);
        Ok(())
    }

    /// The operand stack holds all the sources before any is stored, so cycles need no care.
    fn parallel_move(&mut self, moves: &[(Value, Value)]) -> Result<(), Unfit> {
        moves.iter().try_for_each(|&(_, argument)| self.load(argument))?;
        moves.iter().rev().for_each(|&(param, _)| self.store(param));
        Ok(())
    }

    fn mark(&mut self, marker: Value) {
        let offset = self.offset();
        match self.body[marker].op {
            Op::LocalStart(local) => {
                self.e.variables.start(local, self.slot(self.body.operands(marker)[0]), offset)
            }
            Op::LocalEnd(local) => self.e.variables.end(local, offset),
            Op::LocalSuspend(local) => self.e.variables.suspend(local),
            _ => {
                if self.e.lines.would_hide(offset, self.line(marker)) {
                    self.asm.out.u8(NOP);
                }
                self.e.lines.note(self.offset(), self.line(marker));
            }
        }
    }

    #[inline]
    fn line(&self, value: Value) -> Option<u16> {
        self.body.positions[self.body[value].position].line
    }

    #[inline]
    fn run(&mut self, value: Value, place: usize) -> Result<(), Unfit> {
        let (body, start) = (self.body, self.offset());
        let data = &body[value];
        self.e.offsets[value.index()] = start as u32;
        self.asm.instruction(body, value)?;
        self.pop_operands(value);
        if body.needs_handlers(value) {
            self.e.lines.note(start, self.line(value));
            self.note(|this| Event::Throw(start..this.offset(), this.handlers(value, place)));
        }
        if data.kind != Kind::Void {
            self.push(value);
        }
        if matches!(data.op, Op::New(_)) {
            self.e.unconstructed.push(value);
        } else if is_constructor_call(data.op) {
            let object = self.original(body.operands(value)[0]);
            let before = self.has_handlers.then(|| self.typed(object).ty);
            self.e.unconstructed.retain(|&other| other != object);
            before
                .into_iter()
                .for_each(|before| self.note(|this| Event::Construct(before, this.typed(object).ty)));
        }
        Ok(())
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
