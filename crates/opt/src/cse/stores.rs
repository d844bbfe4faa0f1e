//! Removes plain stores that change nothing, and those that are overwritten before anything can see them.

use cortado_ir::{Checks, Conversion, Effects, Element, Memory, Op, Value};

use super::Walk;
use super::key::Key;
use super::reuse::implied_checks;
use crate::Pipeline;
use crate::context::may_place;
use crate::rewrites::Rewrite;

/// How many of a block's latest stores are watched.
const UNREAD_STORE_LIMIT: usize = 8;

/// A store in the current block that nothing has been able to observe yet.
#[derive(Clone, Copy)]
pub(super) struct UnreadStore {
    store: Value,
    key: Key,
    /// Whether only arithmetic has followed, which neither has an effect nor relies on the store's checks.
    is_latest: bool,
}

impl Walk<'_, '_> {
    pub fn simplify_store(&mut self, store: Value, key: Key) {
        self.skip_narrowing(store);
        let Some(earlier) = self.state.available.get(&key) else { return };
        self.clear_checks(store, implied_checks(key));
        let leader = |value| self.state.facts.leader(self.body, value);
        // What was loaded is narrow already, and what was stored narrows the same way again.
        let is_same =
            self.body.operands(store).last().is_some_and(|&stored| leader(stored) == leader(earlier.value));
        if is_same && self.body[store].checks.is_empty() && self.is_current(key, earlier) {
            self.remove(Rewrite::RedundantStore, store);
        }
    }

    /// An array store narrows its value itself.
    fn skip_narrowing(&mut self, store: Value) {
        let Op::ArrayStore(element) = self.body[store].op else { return };
        let (operands, stored) = (self.body[store].operands, self.body.operands(store)[2]);
        if let (Element::Byte, Op::Convert(Conversion::ToByte))
        | (Element::Char | Element::Short, Op::Convert(Conversion::ToChar | Conversion::ToShort)) =
            (element, self.body[stored].op)
            && let wide = self.body.resolve(self.body.operands(stored)[0])
            && may_place(self.body, wide)
            && self.state.costs.bypass_pays(self.body, stored)
            && self.cx.rewrites.allow(Rewrite::Simplify)
        {
            self.body[operands][2] = wide;
        }
    }

    /// Notes what an instruction that stays can observe, and removes the store that it overwrites.
    #[inline]
    pub fn track_stores(&mut self, value: Value, key: Option<Key>, effects: Effects) {
        let unread = &mut self.state.unread_stores;
        match effects.memory {
            _ if unread.is_empty() => {}
            Memory::ReadAll | Memory::ReleaseFence | Memory::Barrier => unread.clear(),
            _ if effects.may_throw => unread.clear(),
            Memory::Read(class) => {
                unread.retain(|it| !matches!(it.key, Key::Location(stored, _) if stored == class))
            }
            Memory::Write(_) => {
                if let Some(index) = unread.iter().position(|it| Some(it.key) == key) {
                    let dead = unread.remove(index);
                    self.remove_overwritten(dead, value);
                }
            }
            Memory::None => {}
        }
        let unread = &mut self.state.unread_stores;
        if let Some(last) = unread.last_mut() {
            last.is_latest &= !self.body[value].op.can_trap(self.body[value].kind);
        }
        if let (Memory::Write(_), Some(key)) = (effects.memory, key) {
            if unread.len() == UNREAD_STORE_LIMIT {
                unread.remove(0);
            }
            unread.push(UnreadStore { store: value, key, is_latest: true });
        }
    }

    /// The dead store's pending checks must still fail with its position, and before any later effect.
    fn remove_overwritten(&mut self, dead: UnreadStore, later: Value) {
        let data = self.body[dead.store];
        let is_guarded = self.body.exit(self.block) == Op::Try(later);
        let may_move_checks = dead.is_latest
            && !is_guarded
            && data.op == self.body[later].op
            && !data.checks.contains(Checks::STORE);
        if data.checks.is_empty() || may_move_checks {
            if self.cx.rewrites.allow(Rewrite::DeadStore) {
                self.body.remove(dead.store);
                if !data.checks.is_empty() {
                    (self.body[later].checks, self.body[later].position) = (data.checks, data.position);
                    self.state.unread_stores.clear();
                }
            }
        } else if data.checks == Checks::NULL
            && matches!(self.cx.pipeline, Pipeline::Speed | Pipeline::Native | Pipeline::Loops)
            && self.cx.rewrites.allow(Rewrite::DeadStore)
        {
            self.body[dead.store].op = Op::NullCheck;
            self.body[dead.store].operands.truncate(1);
        }
    }
}
