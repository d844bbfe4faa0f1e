//! Notes the source position and the frame of each stretch of code, if debug information was asked for.

use cortado_ir::{Body, Position};

use super::{Emit, Emitter};
use crate::buffer::{Buffer, Jump, Mark};
use crate::source::{DebugInfo, FrameState, Scopes};

#[derive(Default)]
pub struct DebugNotes {
    positions: Vec<(Mark, Position)>,
    frames: Vec<(Mark, FrameState)>,
}

impl DebugNotes {
    /// Leaves the notes empty.
    pub fn finish(&mut self, body: &Body, buffer: &Buffer<impl Jump>, length: u32) -> DebugInfo {
        let mut scopes = Scopes::default();
        // The prologue belongs to the method's first line.
        let lines = body.positions.values().filter(|position| position.caller.is_none());
        let (own, _) = scopes.place(body, Position::UNKNOWN);
        let mut places = vec![(0, (own, lines.filter_map(|position| position.line).min()))];
        for (mark, position) in self.positions.drain(..) {
            let (offset, place) = (buffer.offset(mark), scopes.place(body, position));
            places.pop_if(|last| last.0 == offset);
            // A debugger takes the second entry for the end of the prologue.
            if offset < length && (places.len() < 2 || places[places.len() - 1].1 != place) {
                places.push((offset, place));
            }
        }
        let frames = self.frames.drain(..).map(|(mark, state)| (buffer.offset(mark), state));
        DebugInfo {
            scopes: scopes.list,
            places,
            frames: frames.filter(|&(offset, _)| offset < length).collect(),
        }
    }
}

impl<I: Emit> Emitter<'_, I> {
    /// The code that follows belongs to this instruction. One with no position continues the last.
    #[inline]
    pub(super) fn note_position(&mut self, index: usize) {
        let position = self.ir.instructions[index].position;
        if self.options.has_debug_info && position != Position::UNKNOWN {
            self.notes.positions.push((self.out.mark(), position));
        }
    }

    /// Just after the stack pointer has moved.
    pub fn note_frame(&mut self, depth: u32, holds_return_address: bool) {
        if self.options.has_debug_info {
            self.notes.frames.push((self.out.mark(), FrameState { depth, holds_return_address }));
        }
    }

    /// For code that changes the frame and does not go on to what follows it.
    pub(super) fn keeping_frame(&mut self, emit: impl FnOnce(&mut Self)) {
        let whole = self.notes.frames.last().map(|note| note.1);
        emit(self);
        self.notes.frames.extend(whole.map(|state| (self.out.mark(), state)));
    }
}
