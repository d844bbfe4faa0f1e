//! The exception table.
//!
//! A range must cover each guarded instruction, and may cover whatever cannot throw. But the verifier
//! checks the handler's frame against every covered instruction, so a range stretches over a gap only while
//! the locals suit that frame. Open ranges form a stack, outermost handler first, and close from the top:
//! that lists inner handlers before outer ones, and lets an outer range span its inner ones.

use std::ops::Range;

use cortado_ir::{Body, Catch, Value};
use cortado_model::Type;
use hashbrown::HashSet;

use super::frames::{FrameType, Frames, Typed, is_wide};
use super::plan::{Label, Plan};

/// What happens to the locals as the verifier reads the code from first byte to last.
pub(super) enum Event {
    /// An index into [`Frames::frames`].
    Frame(usize),
    Store(u16, Typed),
    /// Control may go there, by a jump or by falling through.
    Jump(Label),
    /// A constructor call gives every local of the first type the second.
    Construct(FrameType, FrameType),
    /// The offsets of an instruction that can throw, and its handlers in [`Plan::targets`].
    Throw(Range<usize>, Range<usize>),
}

#[derive(Clone)]
pub(super) struct TryRange {
    pub offsets: Range<usize>,
    pub catch: Catch,
    pub handler: Label,
}

#[derive(Default)]
pub(super) struct Ranges {
    pub events: Vec<Event>,
    pub table: Vec<TryRange>,
    open: Vec<TryRange>,
    locals: Vec<Typed>,
    /// Pairs of argument and parameter of catch edges. The one suits the other's type.
    arguments: HashSet<(Value, Value)>,
}

impl Ranges {
    /// `frame_of` gives each handler's index in `frames`.
    pub fn compute(
        &mut self,
        body: &Body,
        plan: &Plan,
        frames: &Frames,
        frame_of: impl Fn(Label) -> usize,
        slot_count: u16,
    ) {
        self.arguments.clear();
        for edge in body.layout.iter().flat_map(|&block| &body[block].edges).filter(|edge| edge.is_catch()) {
            self.arguments
                .extend(body[edge.arguments].iter().copied().zip(body.edge_params(edge).iter().copied()));
        }
        let events = std::mem::take(&mut self.events);
        for event in &events {
            let changed = match *event {
                Event::Frame(index) => {
                    self.locals.clear();
                    self.locals.extend_from_slice(&frames.words[frames.frames[index].locals.clone()]);
                    self.locals.resize(slot_count.into(), Typed::TOP);
                    0..self.locals.len()
                }
                Event::Store(slot, word) => store(&mut self.locals, slot.into(), word),
                Event::Jump(_) => continue,
                Event::Construct(before, after) => {
                    self.locals
                        .iter_mut()
                        .filter(|local| local.ty == before)
                        .for_each(|local| local.ty = after);
                    0..self.locals.len()
                }
                Event::Throw(ref offsets, ref handlers) => {
                    self.cover(offsets.clone(), &plan.targets[handlers.clone()]);
                    continue;
                }
            };
            let is_broken = |range: &TryRange| {
                let wanted = &frames.words[frames.frames[frame_of(range.handler)].locals.clone()];
                changed
                    .clone()
                    .any(|slot| !self.suits(self.locals[slot], wanted.get(slot).unwrap_or(&Typed::TOP)))
            };
            self.close_above(self.open.iter().position(is_broken).unwrap_or(self.open.len()));
        }
        self.events = events;
        self.close_above(0);
    }

    fn suits(&self, held: Typed, wanted: &Typed) -> bool {
        let is_initialized = matches!(held.ty, FrameType::Null | FrameType::Class(_) | FrameType::Unknown);
        match wanted.ty {
            // A frame from before `super()` cannot flow to one from after it.
            FrameType::Top => held.ty != FrameType::UninitializedThis,
            FrameType::Class(_) | FrameType::Unknown if is_initialized => {
                held.value == wanted.value && held.value != Value::NONE
                    || held.ty == wanted.ty && held.ty != FrameType::Unknown
                    || held.ty == FrameType::Null
                    || wanted.ty == FrameType::Class(Type::object())
                    || self.arguments.contains(&(held.value, wanted.value))
            }
            _ => held.ty == wanted.ty,
        }
    }

    fn cover(&mut self, offsets: Range<usize>, handlers: &[(Catch, Label)]) {
        let outermost_first = handlers.iter().rev();
        let is_same =
            |(range, handler): &(&TryRange, &(Catch, Label))| (range.catch, range.handler) == **handler;
        let shared = self.open.iter().zip(outermost_first.clone()).take_while(is_same).count();
        self.close_above(shared);
        self.open.iter_mut().for_each(|range| range.offsets.end = offsets.end);
        let start =
            |&(catch, handler): &(Catch, Label)| TryRange { offsets: offsets.clone(), catch, handler };
        self.open.extend(outermost_first.skip(shared).map(start));
    }

    fn close_above(&mut self, depth: usize) {
        self.table.extend(self.open.drain(depth..).rev());
    }
}

/// Returns the slots that changed.
pub(super) fn store(locals: &mut [Typed], slot: usize, word: Typed) -> Range<usize> {
    let start = slot - usize::from(slot > 0 && is_wide(locals[slot - 1].ty));
    let end = slot + 1 + usize::from(is_wide(word.ty));
    locals[start..end].fill(Typed::TOP);
    locals[slot] = word;
    start..end
}
