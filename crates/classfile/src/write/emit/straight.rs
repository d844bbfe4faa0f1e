//! The code within a block: loads, stores, moves and instructions, with the rewrites that depend on slots.

use cortado_ir::{Constant, Element, Op, Value};
use cortado_model::Kind;
use cranelift_entity::EntityRef;

use crate::opcode::*;
use crate::write::Unfit;
use crate::write::frames::{FrameType, Typed};
use crate::write::locals::access_count;
use crate::write::ranges::Event;
use crate::write::schedule::is_constructor_call;
use crate::write::steps::Step;

use super::Emitter;

impl Emitter<'_, '_, '_, '_> {
    pub(super) fn block_steps(&mut self, place: usize) -> Result<(), Unfit> {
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
            slot.is_none().then(|| self.body.constant(self.body.original(value)).expect("it has no slot"));
        let is_short =
            slot.map_or_else(|| constant.and_then(Constant::immediate_size) == Some(1), |slot| slot <= 3);
        match constant {
            _ if !is_short && self.e.stack.last() == Some(&value) => {
                self.duplicate(value);
                return Ok(());
            }
            Some(constant) => self.asm.constant(constant)?,
            None => {
                let (kind, slot) = (self.body[value].kind, self.slot(value));
                self.asm.load(kind, slot);
                if kind == Kind::Int && (4..256).contains(&slot) {
                    self.e.int_load_end = Some(self.offset());
                }
            }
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
    pub(super) fn parallel_move(&mut self, moves: &[(Value, Value)]) -> Result<(), Unfit> {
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
                let line = self.line(marker);
                if self.e.lines.would_hide(offset, line) {
                    self.asm.out.u8(NOP);
                }
                self.e.lines.note(self.offset(), line);
            }
        }
    }

    #[inline]
    fn line(&mut self, value: Value) -> Option<u16> {
        self.asm.line(self.body, self.body[value].position)
    }

    #[inline]
    pub(super) fn run(&mut self, value: Value, place: usize) -> Result<(), Unfit> {
        let (body, start) = (self.body, self.offset());
        let data = &body[value];
        self.e.offsets[value.index()] = start as u32;
        self.asm.instruction(body, value)?;
        self.pop_operands(value);
        if body.needs_handlers(value) {
            // HotSpot's interpreter fuses `iload` with a following `caload`, and throws from the former.
            let is_fused =
                matches!(data.op, Op::ArrayLoad(Element::Char)) && self.e.int_load_end == Some(start);
            let start = if is_fused { start - 2 } else { start };
            let line = self.line(value);
            self.e.lines.note(start, line);
            self.note(|this| Event::Throw(start..this.offset(), this.handlers(value, place)));
        }
        if data.kind != Kind::Void {
            self.push(value);
        }
        if matches!(data.op, Op::New(_)) {
            self.e.unconstructed.push(value);
        } else if is_constructor_call(data.op) {
            let object = self.body.original(body.operands(value)[0]);
            let before = self.notes_events.then(|| self.typed(object).ty);
            self.e.unconstructed.retain(|&other| other != object);
            before
                .into_iter()
                .for_each(|before| self.note(|this| Event::Construct(before, this.typed(object).ty)));
        }
        Ok(())
    }
}
