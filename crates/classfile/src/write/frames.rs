//! Frames, and their encoding as a `StackMapTable` (JVMS 4.7.4).

use std::ops::Range;

use cortado_ir::Value;
use cortado_model::{Kind, Type};

use super::Unfit;
use crate::output::Output;
use crate::pool::{Item, Pool};
use crate::stack_map::{form, item};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FrameType {
    /// Also the second word of a long or double.
    Top,
    Primitive(Kind),
    Null,
    UninitializedThis,
    /// By the offset of its `new`.
    Uninitialized(u16),
    Class(Type),
    /// A reference whose type depends on a missing class.
    Unknown,
}

#[inline]
pub(super) fn is_wide(ty: FrameType) -> bool {
    matches!(ty, FrameType::Primitive(kind) if kind.width() == 2)
}

/// What a local or a place on the stack holds.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub ty: FrameType,
    pub value: Value,
}

impl Typed {
    pub const TOP: Self = Self { ty: FrameType::Top, value: Value::NONE };
}

#[derive(Clone, Default)]
pub(super) struct Frame {
    pub offset: usize,
    /// In [`Frames::words`], by slot.
    pub locals: Range<usize>,
    /// In [`Frames::words`], by value.
    pub stack: Range<usize>,
}

#[derive(Default)]
pub(super) struct Frames {
    pub words: Vec<Typed>,
    /// In order of offset. Of several at one offset, the last holds.
    pub frames: Vec<Frame>,
    previous: Vec<FrameType>,
    locals: Vec<FrameType>,
}

impl Frames {
    pub fn clear(&mut self) {
        self.words.clear();
        self.frames.clear();
    }

    /// The first frame is the implicit one that the method starts with.
    pub fn write(&mut self, name: u16, out: &mut Output, pool: &mut Pool) -> Result<(), Unfit> {
        let length_at = out.begin_attribute(name);
        let count_at = out.reserve_u16();
        list_locals(&self.words[self.frames[0].locals.clone()], &mut self.previous);
        let (mut count, mut next_offset) = (0, 0);
        for same_offset in self.frames[1..].chunk_by(|a, b| a.offset == b.offset) {
            let frame = &same_offset[same_offset.len() - 1];
            list_locals(&self.words[frame.locals.clone()], &mut self.locals);
            let stack = &self.words[frame.stack.clone()];
            write_frame(out, pool, (frame.offset - next_offset) as u16, &self.previous, &self.locals, stack)?;
            std::mem::swap(&mut self.previous, &mut self.locals);
            (count, next_offset) = (count + 1, frame.offset + 1);
        }
        out.set_u16(count_at, count);
        out.end_attribute(length_at);
        Ok(())
    }
}

/// One item for each value or gap, and none for gaps at the end.
fn list_locals(slots: &[Typed], items: &mut Vec<FrameType>) {
    items.clear();
    let mut slots = slots.iter();
    while let Some(slot) = slots.next() {
        items.push(slot.ty);
        if is_wide(slot.ty) {
            slots.next();
        }
    }
    while items.pop_if(|last| *last == FrameType::Top).is_some() {}
}

fn write_frame(
    out: &mut Output,
    pool: &mut Pool,
    delta: u16,
    previous: &[FrameType],
    locals: &[FrameType],
    stack: &[Typed],
) -> Result<(), Unfit> {
    let shared = previous.len().min(locals.len());
    let growth = locals.len() as isize - previous.len() as isize;
    let is_short = delta < form::ONE_STACK_ITEM.into();
    let (frame_type, listed) = match (previous[..shared] == locals[..shared], growth, stack.len()) {
        (true, 0, 0) if is_short => (delta as u8, &[][..]),
        (true, 0, 1) if is_short => (form::ONE_STACK_ITEM + delta as u8, &[][..]),
        (true, 0, 1) => (form::ONE_STACK_ITEM_EXTENDED, &[][..]),
        (true, -3..=3, 0) => (form::SAME_EXTENDED.wrapping_add_signed(growth as i8), &locals[shared..]),
        _ => (form::FULL, locals),
    };
    out.u8(frame_type);
    if frame_type >= form::ONE_STACK_ITEM_EXTENDED {
        out.u16(delta);
    }
    if frame_type == form::FULL {
        out.u16(locals.len() as u16);
    }
    listed.iter().try_for_each(|&ty| write_item(out, pool, ty))?;
    if frame_type == form::FULL {
        out.u16(stack.len() as u16);
    }
    stack.iter().try_for_each(|word| write_item(out, pool, word.ty))
}

fn write_item(out: &mut Output, pool: &mut Pool, ty: FrameType) -> Result<(), Unfit> {
    match ty {
        FrameType::Top => out.u8(item::TOP),
        FrameType::Primitive(kind) => {
            out.u8([item::INTEGER, item::LONG, item::FLOAT, item::DOUBLE][kind as usize])
        }
        FrameType::Null => out.u8(item::NULL),
        FrameType::UninitializedThis => out.u8(item::UNINITIALIZED_THIS),
        FrameType::Uninitialized(offset) => {
            out.u8(item::UNINITIALIZED);
            out.u16(offset);
        }
        FrameType::Class(ty) => {
            out.u8(item::OBJECT);
            out.index(pool.index_of(Item::Class(ty))?);
        }
        FrameType::Unknown => return Err(Unfit::MissingClass),
    }
    Ok(())
}
