//! The locals and the operand stack while bytecode is interpreted: which value each word holds.

use std::ops::Range;

use cortado_ir::{Body, Value};
use cortado_model::{Kind, Result, bail};

/// The second word of a long or double. [`Value::NONE`] is a word that must not be read.
pub(super) fn upper_half() -> Value {
    Value::from_u32(u32::MAX - 2)
}

/// The kind of the value that starts at a word.
#[inline]
pub(super) fn kind_of(word: Value, body: &Body) -> Option<Kind> {
    (word < upper_half()).then(|| body[word].kind)
}

/// A saved state.
#[derive(Clone, Default)]
pub(super) struct Snapshot {
    locals: usize,
    pub stack: Range<usize>,
}

#[derive(Default)]
pub(super) struct State {
    locals: Vec<Value>,
    pub stack: Vec<Value>,
    saved: Vec<Value>,
    /// Where `saved` holds the present locals, if it does. A try region saves them at every call.
    saved_locals: Option<usize>,
}

impl State {
    pub fn reset(&mut self, local_count: usize) {
        cortado_ir::refill(&mut self.locals, local_count, Value::NONE);
        self.stack.clear();
        self.saved.clear();
        self.saved_locals = None;
    }

    pub fn saved_words(&self) -> usize {
        self.saved.len()
    }

    pub fn locals(&self) -> &[Value] {
        &self.locals
    }

    /// The word at `position`, counting the locals and then the stack.
    #[inline]
    pub fn word(&self, position: usize) -> Value {
        position
            .checked_sub(self.locals.len())
            .map_or_else(|| self.locals[position], |depth| self.stack[depth])
    }

    #[inline]
    pub fn set_word(&mut self, position: usize, value: Value) {
        match position.checked_sub(self.locals.len()) {
            Some(depth) => self.stack[depth] = value,
            None => (self.locals[position], self.saved_locals) = (value, None),
        }
    }

    #[inline]
    pub fn word_count(&self) -> usize {
        self.locals.len() + self.stack.len()
    }

    /// As [`State::word`], in a saved state.
    #[inline]
    pub fn saved_word(&self, snapshot: &Snapshot, position: usize) -> Value {
        let depth = position.checked_sub(self.locals.len());
        self.saved[depth.map_or(snapshot.locals + position, |depth| snapshot.stack.start + depth)]
    }

    /// Handlers start with an empty stack, so they save only the locals.
    pub fn save(&mut self, with_stack: bool) -> Snapshot {
        let locals = *self.saved_locals.get_or_insert_with(|| {
            self.saved.extend_from_slice(&self.locals);
            self.saved.len() - self.locals.len()
        });
        let start = self.saved.len();
        self.saved.extend_from_slice(if with_stack { &self.stack } else { &[] });
        Snapshot { locals, stack: start..self.saved.len() }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        if self.saved_locals != Some(snapshot.locals) {
            let count = self.locals.len();
            self.locals.copy_from_slice(&self.saved[snapshot.locals..][..count]);
            self.saved_locals = Some(snapshot.locals);
        }
        self.stack.clear();
        self.stack.extend_from_slice(&self.saved[snapshot.stack.clone()]);
    }

    /// Calls `visit` with the position and saved word of each place where `snapshot` differs from now.
    #[inline]
    pub fn for_each_difference(&self, snapshot: &Snapshot, mut visit: impl FnMut(usize, Value)) {
        let first = if self.saved_locals == Some(snapshot.locals) { self.locals.len() } else { 0 };
        for position in first..self.word_count() {
            let saved = self.saved_word(snapshot, position);
            if saved != self.word(position) {
                visit(position, saved);
            }
        }
    }

    #[inline]
    pub fn push(&mut self, value: Value, kind: Kind) {
        match kind.width() {
            0 => {}
            1 => self.stack.push(value),
            _ => self.stack.extend([value, upper_half()]),
        }
    }

    #[inline]
    pub fn pop(&mut self, kind: Kind, body: &Body) -> Result<Value> {
        let Some(start) = self.stack.len().checked_sub(kind.width().into()) else {
            bail!("the operand stack is too short: expected {}", kind.name())
        };
        let Some(value) = whole_value(&self.stack[start..], kind, body) else {
            let found = self.stack.iter().rev().find_map(|&word| kind_of(word, body)).unwrap_or(Kind::Void);
            bail!("the operand stack holds the wrong kind: expected {}, found {}", kind.name(), found.name())
        };
        self.stack.truncate(start);
        Ok(value)
    }

    /// The value in a slot, if there is one of this kind.
    #[inline]
    pub fn local(&self, slot: u16, kind: Kind, body: &Body) -> Option<Value> {
        whole_value(&self.locals[slot.into()..], kind, body)
    }

    #[inline]
    pub fn set_local(&mut self, slot: u16, value: Value, kind: Kind) {
        self.set_word(slot.into(), value);
        if kind.width() == 2 {
            self.locals[usize::from(slot) + 1] = upper_half();
        }
    }
}

#[inline]
fn whole_value(words: &[Value], kind: Kind, body: &Body) -> Option<Value> {
    let first = *words.first()?;
    let is_whole = kind.width() == 1 || words.get(1) == Some(&upper_half());
    (kind_of(first, body) == Some(kind) && is_whole).then_some(first)
}
