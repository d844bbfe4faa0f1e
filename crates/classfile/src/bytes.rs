//! Big-endian reading and writing.

use cortado_model::{Diagnostic, Result};

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    bytes: &'a [u8],
    pub offset: usize,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::at(bytes, 0)
    }

    #[inline]
    pub fn at(bytes: &'a [u8], offset: usize) -> Self {
        Self { bytes, offset }
    }

    #[inline]
    pub fn moved_to(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    #[inline]
    pub fn is_at_end(&self) -> bool {
        self.offset == self.bytes.len()
    }

    #[inline]
    pub fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        let end = self.offset.saturating_add(len);
        let taken = self.bytes.get(self.offset..end).ok_or_else(truncated)?;
        self.offset = end;
        Ok(taken)
    }

    /// The next `len` bytes, as a cursor that keeps counting from the same origin.
    #[inline]
    pub fn section(&mut self, len: usize) -> Result<Self> {
        let start = self.offset;
        self.take(len)?;
        Ok(Self::at(&self.bytes[..self.offset], start))
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.offset..]
    }

    /// The offset just past the last byte.
    #[inline]
    pub fn end(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.try_into().expect("the length was just checked"))
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_be_bytes)
    }

    #[inline]
    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    #[inline]
    pub fn u64(&mut self) -> Result<u64> {
        self.array().map(u64::from_be_bytes)
    }

    /// A table with a `u2` count and rows of `N` bytes.
    #[inline]
    pub fn table<const N: usize>(&mut self) -> Result<&'a [[u8; N]]> {
        let count = usize::from(self.u16()?);
        Ok(self.take(count * N)?.as_chunks().0)
    }
}

#[cold]
fn truncated() -> Diagnostic {
    Diagnostic::new("truncated: the data ends in the middle of a structure")
}

#[inline]
pub(crate) fn u16_at(bytes: &[u8], offset: usize) -> u16 {
    u16::from_be_bytes([bytes[offset], bytes[offset + 1]])
}

#[inline]
pub(crate) fn set_u16(bytes: &mut [u8], offset: usize, value: u16) {
    bytes[offset..offset + 2].copy_from_slice(&value.to_be_bytes());
}
