//! What the verifier will know at each point: the operand stack, the objects under construction, and frames.

use cortado_ir::{Block, StaticType, Value};
use cortado_model::Kind;
use cranelift_entity::EntityRef;

use crate::write::frames::{Frame, FrameType, Typed};
use crate::write::locals::moves;
use crate::write::plan::{Inputs, Label};
use crate::write::ranges::Event;
use crate::write::schedule::popped_operands;

use super::{Arrival, Emitter};

impl Emitter<'_, '_, '_, '_> {
    #[inline]
    pub(super) fn push(&mut self, value: Value) {
        self.e.stack.push(value);
        self.e.stack_words += usize::from(self.body[value].kind.width());
        self.e.max_stack = self.e.max_stack.max(self.e.stack_words);
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Value {
        let value = self.e.stack.pop().expect("the scheduler pushed it");
        self.e.stack_words -= usize::from(self.body[value].kind.width());
        value
    }

    #[inline]
    pub(super) fn pop_operands(&mut self, user: Value) {
        for &operand in popped_operands(self.body, user).iter().rev() {
            let popped = self.pop();
            assert_eq!(popped, operand, "the stack does not hold the operands of {user}");
        }
    }

    pub(super) fn arrive(&mut self, label: Label, with_stack: bool) {
        if with_stack {
            self.note(|_| Event::Jump(label));
        }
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

    pub(super) fn enter(&mut self, label: Label) {
        let Inputs { body, layout, merges, locals, .. } = *self.inputs;
        let piece = &self.plan.pieces[label];
        self.e.jumps.place(label, self.offset());
        // A stub that only later code reaches starts as the other stubs of its handler do.
        let siblings = piece.edge.map_or(&[][..], |edge| self.plan.stubs(layout.place_of(edge.target)));
        let mut arrivals = [&label].into_iter().chain(siblings).map(|&label| self.e.arrivals[label].clone());
        let Some(arrival) = arrivals.find_map(|arrival| arrival) else { return };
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

    pub(super) fn add_frame(&mut self, live: impl Iterator<Item = Value>) {
        let (body, locals) = (self.body, self.inputs.locals);
        let is_kept = |&argument: &Value| {
            locals
                .slot(argument)
                .is_some_and(|slot| self.lists_arguments && locals.is_untouched(slot, body[argument].kind))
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
    pub(super) fn note(&mut self, event: impl FnOnce(&Self) -> Event) {
        if self.notes_events {
            let event = event(self);
            self.e.ranges.events.push(event);
        }
    }

    pub(super) fn typed(&self, value: Value) -> Typed {
        let (kind, original) = (self.body[value].kind, self.body.original(value));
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
}
