//! Numbers from bytes that may end at any point.

use cortado_model::{Diagnostic, Result, bail};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub &'a [u8]);

#[cold]
fn past_the_end() -> Diagnostic {
    Diagnostic::new("an item runs past the end of the file")
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn at(bytes: &'a [u8], offset: u32) -> Result<Self> {
        match bytes.get(offset as usize..) {
            Some(rest) if offset as usize >= crate::format::HEADER_SIZE => Ok(Self(rest)),
            _ => bail!("offset {offset:#x} is outside the file's data"),
        }
    }

    #[inline]
    pub fn aligned(bytes: &'a [u8], offset: u32) -> Result<Self> {
        if !offset.is_multiple_of(4) {
            bail!("offset {offset:#x} is not aligned");
        }
        Self::at(bytes, offset)
    }

    /// `count` rows of `N` bytes.
    #[inline]
    pub fn rows<const N: usize>(&mut self, count: u32) -> Result<&'a [[u8; N]]> {
        let rows = self.0.as_chunks().0.get(..count as usize).ok_or_else(past_the_end)?;
        self.0 = &self.0[N * rows.len()..];
        Ok(rows)
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk().ok_or_else(past_the_end)?;
        self.0 = rest;
        Ok(*first)
    }

    #[inline]
    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    #[inline]
    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    #[inline]
    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// The bits, and how many were read. As in ART, those past 32 in a fifth byte are ignored.
    #[inline]
    fn leb(&mut self) -> Result<(u32, u32)> {
        let mut bits = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.u8()?;
            bits |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok((bits, shift + 7));
            }
        }
        bail!("a LEB128 number is longer than five bytes")
    }

    #[inline]
    pub fn uleb(&mut self) -> Result<u32> {
        Ok(self.leb()?.0)
    }

    #[inline]
    pub fn sleb(&mut self) -> Result<i32> {
        let (bits, len) = self.leb()?;
        let unused = 32u32.saturating_sub(len);
        Ok((bits << unused) as i32 >> unused)
    }

    /// A count of things that follow, each of at least a byte.
    #[inline]
    pub fn count(&mut self) -> Result<usize> {
        let count = self.uleb()? as usize;
        if count > self.0.len() { Err(past_the_end()) } else { Ok(count) }
    }
}

#[inline]
pub(super) fn u16_at(row: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([row[at], row[at + 1]])
}

#[inline]
pub(super) fn u32_at(row: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(row[at..at + 4].try_into().expect("four bytes"))
}
