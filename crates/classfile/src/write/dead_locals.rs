//! Chooses the dead locals that frames go on listing. A frame is short only if its locals are those of the
//! frame before it, give or take a few at the end, so dropping a local as soon as it dies often costs a full one.
//!
//! A dead slot may keep the type that the previous frame gave it while every edge brings that type. Within
//! those bounds, a beam search picks where each is dropped. Sets of slots are bit masks.

use cortado_ir::{Value, refill};

use super::frames::{FrameType, Frames, Typed, is_wide};
use super::plan::{Label, Plan};
use super::ranges::{Event, store};

type Mask = u128;

/// How many choices the search keeps for each frame.
const BEAM_WIDTH: usize = 6;
/// A search does not see edges, so it is repeated without what they turned out to forbid.
const SEARCH_LIMIT: usize = 3;
/// Each round settles one more level of loops.
const ROUND_LIMIT: usize = 16;
/// The most locals that a frame can append or chop.
const SHORT_GROWTH: u32 = 3;

/// One for each frame that is written, and one for the implicit first.
#[derive(Clone, Copy, Default)]
struct Row {
    /// In [`Frames::frames`].
    frame: usize,
    live: Mask,
    /// The dead slots that it may list.
    allowed: Mask,
    /// Those that it does.
    chosen: Mask,
    /// The allowed slots that come to life again with the same type.
    revived: Mask,
    /// The slots whose type is not the previous row's.
    changed: Mask,
    second_words: Mask,
    /// The slots whose item takes three bytes.
    long_items: Mask,
    stack_height: usize,
}

#[derive(Clone, Copy)]
struct Choice {
    listed: Mask,
    bytes: u32,
    /// In [`DeadLocals::choices`].
    previous: usize,
}

pub(super) struct Flow<'f> {
    pub events: &'f [Event],
    pub plan: &'f Plan,
    /// By label: 0 if it has no frame.
    pub frame_of: &'f [usize],
}

#[derive(Default)]
pub(super) struct DeadLocals {
    rows: Vec<Row>,
    /// By frame. Frames at one offset share a row.
    row_of: Vec<usize>,
    /// By row and slot: the type that it has if it is listed.
    types: Vec<FrameType>,
    width: usize,
    locals: Vec<Typed>,
    choices: Vec<Choice>,
}

impl DeadLocals {
    /// Adds the chosen locals to `frames`.
    pub fn list(&mut self, frames: &mut Frames, flow: &Flow, slot_count: u16) {
        self.width = slot_count.into();
        if self.width >= Mask::BITS as usize || !self.describe(frames) {
            return;
        }
        self.rows.iter_mut().for_each(|row| row.chosen = row.allowed);
        self.settle(flow);
        let mut is_settled = false;
        for _ in 0..SEARCH_LIMIT {
            self.search();
            let outcome = self.settle(flow);
            is_settled = outcome.is_some();
            if outcome != Some(true) {
                break;
            }
        }
        if is_settled {
            self.apply(frames);
        }
    }

    /// Returns whether any dead local could be listed.
    fn describe(&mut self, frames: &Frames) -> bool {
        self.rows.clear();
        self.row_of.clear();
        self.types.clear();
        for (index, frame) in frames.frames.iter().enumerate() {
            self.row_of.push(self.rows.len());
            if index == 0 || frames.frames.get(index + 1).is_none_or(|next| next.offset != frame.offset) {
                let row = Row { frame: index, stack_height: frame.stack.len(), ..Row::default() };
                self.add_row(row, &frames.words[frame.locals.clone()]);
            }
        }
        self.rows.iter().any(|row| row.allowed != 0)
    }

    fn add_row(&mut self, mut row: Row, words: &[Typed]) {
        let start = self.types.len();
        self.types.extend(words.iter().map(|word| word.ty));
        self.types.resize(start + self.width, FrameType::Top);
        let (earlier, types) = self.types.split_at_mut(start);
        let previous = &earlier[start.saturating_sub(self.width)..];
        row.live = types.iter().enumerate().fold(0, |live, (slot, &ty)| live | words_of(slot, ty));
        for (slot, ty) in types.iter_mut().enumerate() {
            let before = previous.get(slot).copied().unwrap_or(FrameType::Top);
            let may_last = matches!(before, FrameType::Primitive(_) | FrameType::Class(_) | FrameType::Null);
            if may_last && words_of(slot, before) & row.live == 0 {
                (*ty, row.allowed) = (before, row.allowed | words_of(slot, before));
            }
            row.changed |= Mask::from(*ty != before) << slot;
            row.second_words |= Mask::from(is_wide(*ty)) << (slot + 1);
            row.long_items |=
                Mask::from(matches!(ty, FrameType::Class(_) | FrameType::Uninitialized(_))) << slot;
        }
        self.rows.push(row);
    }

    /// Forbids the chosen slots that some edge does not bring. Returns whether there were any, or `None` if
    /// there still are.
    fn settle(&mut self, flow: &Flow) -> Option<bool> {
        (0..ROUND_LIMIT).position(|_| !self.check_edges(flow)).map(|rounds| rounds > 0)
    }

    /// Follows the code as the verifier will. Returns whether it forbade anything.
    fn check_edges(&mut self, flow: &Flow) -> bool {
        let (mut has_forbidden, mut is_written) = (false, true);
        for event in flow.events {
            match event {
                &Event::Frame(frame) => {
                    let index = self.row_of[frame];
                    let (row, types) = (&self.rows[index], &self.types[index * self.width..][..self.width]);
                    is_written = row.frame == frame;
                    refill(&mut self.locals, self.width, Typed::TOP);
                    slots(row.live | row.chosen).for_each(|slot| self.locals[slot].ty = types[slot]);
                }
                _ if !is_written => {}
                &Event::Store(slot, word) => _ = store(&mut self.locals, slot.into(), word),
                &Event::Jump(label) => has_forbidden |= self.check_edge(flow, label),
                Event::Throw(_, handlers) => {
                    for &(_, label) in &flow.plan.targets[handlers.clone()] {
                        has_forbidden |= self.check_edge(flow, label);
                    }
                }
                // What was uninitialized is then taken to suit no type.
                Event::Construct(..) => {}
            }
        }
        has_forbidden
    }

    fn check_edge(&mut self, flow: &Flow, target: Label) -> bool {
        let index = self.row_of[flow.frame_of[target]];
        let (row, types) = (&self.rows[index], &self.types[index * self.width..][..self.width]);
        let suits = |&slot: &usize| match (self.locals[slot].ty, types[slot]) {
            (FrameType::Null, FrameType::Class(_)) => true,
            (held, wanted) => held == wanted,
        };
        let misfits = slots(row.chosen & !row.second_words).filter(|slot| !suits(slot));
        let mut forbidden = misfits.fold(0, |mask, slot| mask | words_of(slot, types[slot]));
        let has_forbidden = forbidden != 0;
        for row in &mut self.rows[index..] {
            forbidden &= row.allowed;
            if forbidden == 0 {
                break;
            }
            (row.allowed, row.chosen) = (row.allowed & !forbidden, row.chosen & !forbidden);
        }
        has_forbidden
    }

    fn search(&mut self) {
        let mut wanted = 0;
        for row in self.rows.iter_mut().rev() {
            row.revived = row.allowed & wanted;
            wanted = row.revived | row.live & !row.changed;
        }
        self.choices.clear();
        self.choices.push(Choice { listed: self.rows[0].live, bytes: 0, previous: 0 });
        let mut beam = 0..1;
        for index in 1..self.rows.len() {
            let start = self.choices.len();
            beam.for_each(|previous| self.extend(index, previous, start));
            self.choices[start..].sort_by_key(|choice| choice.bytes);
            self.choices.truncate(start + BEAM_WIDTH);
            beam = start..self.choices.len();
        }
        let mut best = beam.start;
        for row in self.rows.iter_mut().rev() {
            (row.chosen, best) = (self.choices[best].listed & !row.live, self.choices[best].previous);
        }
    }

    /// Adds to the choices from `start` on those that can follow `previous` in a row.
    fn extend(&mut self, index: usize, previous: usize, start: usize) {
        let (above, row, from) = (self.rows[index - 1], self.rows[index], self.choices[previous]);
        let mut offer = |dead: Mask| {
            let listed = row.live | dead;
            let short = short_frame_bytes((&above, from.listed), (&row, listed));
            let bytes = from.bytes + short.unwrap_or_else(|| 7 + row.bytes(listed, 0));
            match self.choices[start..].iter_mut().find(|choice| choice.listed == listed) {
                Some(known) if known.bytes <= bytes => {}
                Some(known) => *known = Choice { listed, bytes, previous },
                None => self.choices.push(Choice { listed, bytes, previous }),
            }
            short.is_some()
        };
        let mut dead = from.listed & row.allowed;
        if !offer(dead) && dead != 0 {
            offer(dead & row.revived);
            offer(0);
        }
        for _ in 0..SHORT_GROWTH {
            if dead <= row.live {
                break;
            }
            let last = height(dead) - 1;
            dead &= below(last - (row.second_words >> last & 1) as u32);
            offer(dead);
        }
    }

    fn apply(&self, frames: &mut Frames) {
        for (frame, &index) in frames.frames.iter_mut().zip(&self.row_of) {
            let (chosen, start) = (self.rows[index].chosen, frames.words.len());
            if chosen != 0 {
                frames.words.extend_from_within(frame.locals.clone());
                frames.words.resize(frames.words.len().max(start + height(chosen) as usize), Typed::TOP);
                for slot in slots(chosen) {
                    frames.words[start + slot] =
                        Typed { ty: self.types[index * self.width + slot], value: Value::NONE };
                }
                frame.locals = start..frames.words.len();
            }
        }
    }
}

impl Row {
    /// How many items the list has from slot `first` on.
    fn items(&self, listed: Mask, first: u32) -> u32 {
        height(listed) - first - ((listed & self.second_words) >> first).count_ones()
    }

    fn bytes(&self, listed: Mask, first: u32) -> u32 {
        self.items(listed, first) + 2 * ((listed & self.long_items) >> first).count_ones()
    }
}

/// Without its stack, and for a small offset. `None` if the frame must be a full one.
fn short_frame_bytes((above, before): (&Row, Mask), (row, listed): (&Row, Mask)) -> Option<u32> {
    let shared = height(before).min(height(listed));
    if (before ^ listed | row.changed & listed) & below(shared) != 0 {
        return None;
    }
    match (above.items(before, shared), row.items(listed, shared), row.stack_height) {
        (0, 0, 0 | 1) => Some(1),
        (..=SHORT_GROWTH, ..=SHORT_GROWTH, 0) => Some(3 + row.bytes(listed, shared)),
        _ => None,
    }
}

#[inline]
fn words_of(slot: usize, ty: FrameType) -> Mask {
    (Mask::from(ty != FrameType::Top) | Mask::from(is_wide(ty)) << 1) << slot
}

/// One more than the highest slot.
#[inline]
fn height(mask: Mask) -> u32 {
    Mask::BITS - mask.leading_zeros()
}

#[inline]
fn below(slot: u32) -> Mask {
    (1 << slot) - 1
}

#[inline]
fn slots(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        slot
    })
}
