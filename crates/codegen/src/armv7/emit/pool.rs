//! Literal pools. A pool follows the loads from it: after the method if that is near enough, else after a
//! return, or else in the middle of the code behind a branch.

use super::Emitter;
use crate::armv7::buffer::{Jump, MAX_JUMP_SIZE};
use crate::buffer::{Jump as _, Label, Mark};
use crate::{Global, RelocationKind};

/// Loads reach 1020 bytes. This leaves room for one more machine instruction or move.
const MAX_SPAN: u32 = 860;
/// What a branch or a load of a literal is taken to need. If that is too little, loads of words grow, and
/// then reach four times as far; `vldr` cannot.
const USUAL_JUMP_SIZE: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Literal {
    Address(RelocationKind, Global),
    /// The bits, and their size in bytes.
    Float(u64, u8),
}

#[derive(Default)]
pub struct Pool {
    literals: Vec<(Literal, Label)>,
    size: u32,
    first_load: Option<Mark>,
    first_float_load: Option<Mark>,
}

impl Emitter<'_> {
    pub(super) fn load_literal(&mut self, load: Jump, literal: Literal) {
        let pool = &mut self.state.pool;
        pool.first_load.get_or_insert(self.out.mark());
        let size = match literal {
            Literal::Address(..) => 4,
            Literal::Float(_, size) => {
                pool.first_float_load.get_or_insert(self.out.mark());
                size
            }
        };
        let label =
            pool.literals.iter().find(|entry| entry.0 == literal).map(|entry| entry.1).unwrap_or_else(|| {
                let label = self.out.new_label();
                pool.literals.push((literal, label));
                pool.size += u32::from(size);
                label
            });
        self.out.jump(load, label);
    }

    /// How far the loads would be from the end of the pool, were it placed now.
    #[inline]
    fn pool_span(&self) -> Option<u32> {
        let pool = &self.state.pool;
        let words = self.out.size_since(pool.first_load?, USUAL_JUMP_SIZE);
        let floats = pool.first_float_load.map_or(0, |mark| self.out.size_since(mark, MAX_JUMP_SIZE));
        Some(words.max(floats) + pool.size)
    }

    /// Places the pool unless it can wait for one instruction and `more` bytes. The flags survive.
    #[inline]
    pub(super) fn keep_pool_in_reach(&mut self, more: u32) {
        if self.pool_span().is_some_and(|span| span + more > MAX_SPAN) {
            let after = self.out.new_label();
            self.out.jump(Jump::ALWAYS, after);
            self.place_pool();
            self.out.bind(after);
        }
    }

    /// Where control does not fall through.
    pub(super) fn offer_pool(&mut self) {
        if self.pool_span().is_some_and(|span| span > MAX_SPAN * 2 / 3) {
            self.place_pool();
        }
    }

    pub(super) fn place_pool(&mut self) {
        let pool = &mut self.state.pool;
        if pool.first_load.take().is_some() {
            self.out.align(4);
        }
        (pool.size, pool.first_float_load) = (0, None);
        for (literal, label) in pool.literals.drain(..) {
            self.out.bind(label);
            match literal {
                Literal::Address(kind, global) => {
                    self.out.note(|| format!(".long 0 @ {kind:?} of {global}"));
                    self.out.relocate(kind, global, 0);
                    self.out.bytes(&[0; 4]);
                }
                Literal::Float(bits, size) => {
                    self.out.note(|| format!("{} {bits:#x}", if size == 8 { ".quad" } else { ".long" }));
                    self.out.bytes(&bits.to_le_bytes()[..size.into()]);
                }
            }
        }
    }
}
