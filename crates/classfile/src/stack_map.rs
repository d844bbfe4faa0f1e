//! Reading the `StackMapTable` attribute (JVMS 4.7.4).

use std::ops::Range;

use cortado_model::{Result, bail};

use crate::bytes::Cursor;

/// The tags of `verification_type_info`.
pub(crate) mod item {
    pub const TOP: u8 = 0;
    pub const INTEGER: u8 = 1;
    pub const FLOAT: u8 = 2;
    pub const DOUBLE: u8 = 3;
    pub const LONG: u8 = 4;
    pub const NULL: u8 = 5;
    pub const UNINITIALIZED_THIS: u8 = 6;
    pub const OBJECT: u8 = 7;
    pub const UNINITIALIZED: u8 = 8;
}

/// The first `frame_type` of each form. Chop and append frames lie either side of `SAME_EXTENDED`.
pub(crate) mod form {
    pub const ONE_STACK_ITEM: u8 = 64;
    pub const ONE_STACK_ITEM_EXTENDED: u8 = 247;
    pub const SAME_EXTENDED: u8 = 251;
    pub const FULL: u8 = 255;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hint {
    /// Nothing that the SSA builder needs: it finds kinds itself.
    None,
    /// The second word of a long or double.
    UpperHalf,
    Uninitialized,
    /// A constant-pool index.
    Class(u16),
    /// The type of the method's argument with this index, counting the receiver.
    Argument(u16),
}

enum Event {
    /// A frame begins, with this many of the previous frame's locals dropped.
    Frame {
        delta: u16,
        dropped: usize,
    },
    Local {
        tag: u8,
        operand_offset: usize,
    },
    Stack {
        tag: u8,
        operand_offset: usize,
    },
}

fn walk(cursor: &mut Cursor, mut visit: impl FnMut(Event) -> Result<()>) -> Result<()> {
    for _ in 0..cursor.u16()? {
        let (delta, dropped, locals, stack) = match cursor.u8()? {
            short @ ..128 => {
                (u16::from(short % form::ONE_STACK_ITEM), 0, 0, Some(short / form::ONE_STACK_ITEM))
            }
            reserved @ ..form::ONE_STACK_ITEM_EXTENDED => bail!("reserved frame type {reserved}"),
            form::ONE_STACK_ITEM_EXTENDED => (cursor.u16()?, 0, 0, Some(1)),
            form::FULL => (cursor.u16()?, usize::MAX, cursor.u16()?, None),
            other => {
                let (dropped, added) =
                    (form::SAME_EXTENDED.saturating_sub(other), other.saturating_sub(form::SAME_EXTENDED));
                (cursor.u16()?, dropped.into(), added.into(), Some(0))
            }
        };
        visit(Event::Frame { delta, dropped })?;
        for _ in 0..locals {
            let (tag, operand_offset) = read_item(cursor)?;
            visit(Event::Local { tag, operand_offset })?;
        }
        for _ in 0..stack.map_or_else(|| cursor.u16(), |count| Ok(count.into()))? {
            let (tag, operand_offset) = read_item(cursor)?;
            visit(Event::Stack { tag, operand_offset })?;
        }
    }
    Ok(())
}

#[inline]
fn read_item(cursor: &mut Cursor) -> Result<(u8, usize)> {
    let (tag, operand_offset) = (cursor.u8()?, cursor.offset);
    match tag {
        ..item::OBJECT => {}
        item::OBJECT | item::UNINITIALIZED => _ = cursor.u16()?,
        _ => bail!("unknown verification type {tag}"),
    }
    Ok((tag, operand_offset))
}

/// Calls `visit` with the offset of each constant-pool index.
pub(crate) fn for_each_class(cursor: &mut Cursor, mut visit: impl FnMut(usize) -> Result<()>) -> Result<()> {
    walk(cursor, |event| match event {
        Event::Local { tag: item::OBJECT, operand_offset }
        | Event::Stack { tag: item::OBJECT, operand_offset } => visit(operand_offset),
        _ => Ok(()),
    })
}

struct Frame {
    offset: u32,
    locals: Range<usize>,
    stack: Range<usize>,
}

/// The frames of one method, a word at a time.
#[derive(Default)]
pub(crate) struct InputFrames {
    frames: Vec<Frame>,
    locals: Vec<Hint>,
    stacks: Vec<Hint>,
}

/// Frames repeat their locals here, so a few bytes could ask for gigabytes.
const WORD_LIMIT: usize = 1 << 26;

impl InputFrames {
    /// `arguments` is the implicit first frame.
    pub fn read(&mut self, table: Option<Cursor>, arguments: impl Iterator<Item = Hint>) -> Result<()> {
        self.frames.clear();
        self.locals.clear();
        self.stacks.clear();
        let Some(mut cursor) = table else { return Ok(()) };
        let whole = cursor;
        self.locals.extend(arguments);
        let push = |words: &mut Vec<Hint>, tag: u8, operand_offset: usize| {
            match tag {
                item::OBJECT => words.push(Hint::Class(whole.moved_to(operand_offset).u16()?)),
                item::UNINITIALIZED | item::UNINITIALIZED_THIS => words.push(Hint::Uninitialized),
                item::LONG | item::DOUBLE => words.extend([Hint::None, Hint::UpperHalf]),
                _ => words.push(Hint::None),
            }
            Ok(words.len())
        };
        walk(&mut cursor, |event| {
            match (event, self.frames.last_mut()) {
                (Event::Frame { delta, dropped }, _) => self.begin_frame(delta, dropped)?,
                (Event::Local { tag, operand_offset }, Some(frame)) => {
                    // Shared with the previous frame until now, and perhaps chopped.
                    if frame.locals.end != self.locals.len() {
                        let start = self.locals.len();
                        self.locals.extend_from_within(frame.locals.clone());
                        frame.locals.start = start;
                    }
                    frame.locals.end = push(&mut self.locals, tag, operand_offset)?;
                }
                (Event::Stack { tag, operand_offset }, Some(frame)) => {
                    frame.stack.end = push(&mut self.stacks, tag, operand_offset)?;
                }
                (_, None) => unreachable!("items follow a frame"),
            }
            Ok(())
        })
    }

    fn begin_frame(&mut self, delta: u16, dropped: usize) -> Result<()> {
        if self.locals.len() > WORD_LIMIT {
            bail!("the frames list more than {WORD_LIMIT} locals");
        }
        let (first, mut locals) = match self.frames.last() {
            Some(previous) => (previous.offset.saturating_add(1), previous.locals.clone()),
            None => (0, 0..self.locals.len()),
        };
        if dropped >= locals.len() {
            locals.end = locals.start;
        }
        for _ in 0..dropped.min(locals.len()) {
            let last = self.locals[locals.clone()].last();
            locals.end -= last.map_or(0, |&hint| if hint == Hint::UpperHalf { 2 } else { 1 });
        }
        let stack = self.stacks.len()..self.stacks.len();
        self.frames.push(Frame { offset: first.saturating_add(delta.into()), locals, stack });
        Ok(())
    }

    /// The locals and the stack at `offset`, if it has a frame.
    pub fn at(&self, offset: u16) -> Option<(&[Hint], &[Hint])> {
        let index = self.frames.binary_search_by_key(&offset.into(), |frame| frame.offset).ok()?;
        let frame = &self.frames[index];
        Some((&self.locals[frame.locals.clone()], &self.stacks[frame.stack.clone()]))
    }
}
