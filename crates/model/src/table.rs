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

impl<T> TypeTable<T> {
    pub fn get_mut(&mut self, ty: Type) -> Option<&mut T> {
        let (chunk, offset) = locate(ty);
        self.0[chunk].get_mut()?[offset].get_mut()
    }
}

#[inline]
fn locate(ty: Type) -> (usize, usize) {
    let chunk = (ty.index / FIRST_CHUNK + 1).ilog2() as usize;
    (chunk, ty.index + FIRST_CHUNK - (FIRST_CHUNK << chunk))
}

impl<T> std::ops::Index<Type> for TypeTable<T> {
    type Output = OnceLock<T>;

    #[inline]
    fn index(&self, ty: Type) -> &OnceLock<T> {
        let (chunk, offset) = locate(ty);
        &self.0[chunk].get_or_init(|| (0..FIRST_CHUNK << chunk).map(|_| OnceLock::new()).collect())[offset]
    }
}
