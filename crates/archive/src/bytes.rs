//! The bytes of a file, mapped and shared, and checked reading of the numbers in them.

use std::fs::File;
use std::io::Read;
use std::ops::{Deref, Range};
use std::path::Path;
use std::sync::Arc;

use cortado_model::{Diagnostic, Result};
use memmap2::{Mmap, UncheckedAdvice};

use crate::limits::Allowance;

enum Storage {
    Mapped(Mmap),
    Owned(Vec<u8>),
}

/// A part of a mapped file or of a buffer. Clones share the storage.
#[derive(Clone)]
pub(crate) struct Bytes {
    storage: Arc<Storage>,
    range: Range<usize>,
    /// That of the file which these bytes are in, or were inflated from.
    pub allowance: Arc<Allowance>,
}

impl Bytes {
    fn new(length: usize, storage: Storage) -> Self {
        Self {
            storage: Arc::new(storage),
            range: 0..length,
            allowance: Arc::new(Allowance::for_file(length)),
        }
    }

    /// For what was inflated from a part of these bytes.
    pub fn inflated(&self, buffer: Vec<u8>) -> Self {
        Self { allowance: self.allowance.clone(), ..buffer.into() }
    }

    #[allow(unsafe_code)]
    pub fn map(path: &Path) -> Result<Self> {
        let mut file = File::open(path).map_err(Diagnostic::new)?;
        // SAFETY: the mapping is read-only, and we replace files by renaming, never by writing into them.
        // Like the JVM, we rely on other processes not to rewrite a file that is in use.
        if let Ok(map) = unsafe { Mmap::map(&file) }
            && !map.is_empty()
        {
            return Ok(Self::new(map.len(), Storage::Mapped(map)));
        }
        // Pipes and some network file systems cannot be mapped.
        let mut buffer = Vec::new();
        file.read_to_end(&mut buffer).map_err(Diagnostic::new)?;
        Ok(buffer.into())
    }

    /// Gives back the memory of the whole file's pages. Those that are read again return from the system's cache.
    #[allow(unsafe_code)]
    pub fn release_pages(&self) {
        if let Storage::Mapped(map) = &*self.storage {
            // SAFETY: the mapping is shared and read-only, so every page comes back with the bytes that it had.
            _ = unsafe { map.unchecked_advise(UncheckedAdvice::DontNeed) };
        }
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        assert!(range.start <= range.end && range.end <= self.len());
        let start = self.range.start;
        Self { range: start + range.start..start + range.end, ..self.clone() }
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(buffer: Vec<u8>) -> Self {
        Self::new(buffer.len(), Storage::Owned(buffer))
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &*self.storage {
            Storage::Mapped(map) => &map[self.range.clone()],
            Storage::Owned(buffer) => &buffer[self.range.clone()],
        }
    }
}

/// The bytes that are still to be read. Every method returns `None` where they run out.
pub(crate) struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    pub fn at(data: &'a [u8], offset: usize) -> Option<Self> {
        data.get(offset..).map(Self)
    }

    pub fn take(&mut self, length: impl TryInto<usize>) -> Option<&'a [u8]> {
        self.0.split_off(..length.try_into().ok()?)
    }

    pub fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N)?.try_into().ok()
    }

    pub fn expect(&mut self, signature: &[u8]) -> Option<()> {
        (self.take(signature.len())? == signature).then_some(())
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn be16(&mut self) -> Option<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn le16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn le32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn le64(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }
}

pub(crate) fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |value, &byte| value << 8 | u64::from(byte))
}
