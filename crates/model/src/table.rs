//! A side table by type that threads fill on demand, without locking to read.

use std::sync::OnceLock;

use crate::Type;

const FIRST_CHUNK: usize = 1024;

/// Each chunk is twice as long as the one before, so that entries never move.
pub struct TypeTable<T>([OnceLock<Box<[OnceLock<T>]>>; 32]);

impl<T> Default for TypeTable<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T> std::ops::Index<Type> for TypeTable<T> {
    type Output = OnceLock<T>;

    #[inline]
    fn index(&self, ty: Type) -> &OnceLock<T> {
        let chunk = (ty.index / FIRST_CHUNK + 1).ilog2();
        let len = FIRST_CHUNK << chunk;
        let slots = self.0[chunk as usize].get_or_init(|| (0..len).map(|_| OnceLock::new()).collect());
        &slots[ty.index + FIRST_CHUNK - len]
    }
}
