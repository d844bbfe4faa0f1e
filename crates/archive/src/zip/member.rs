//! The data of one entry. Its local header is read only with the data, so that listing an archive touches
//! nothing but the central directory.

use std::borrow::Cow;
use std::ops::Range;

use cortado_model::{Result, bail};

use super::read::Record;
use super::{DEFLATED, FLAG_ENCRYPTED, LOCAL_HEADER, LOCAL_HEADER_SIZE, STORED};
use crate::bytes::{Bytes, Cursor};
use crate::deflate;

/// Where an entry's data is and how it is encoded. Sizes and CRC are the central directory's, which makes
/// data descriptors irrelevant.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    header: usize,
    compressed_size: u64,
    pub size: u64,
    pub(super) crc: u32,
    pub stored: bool,
}

pub(super) struct Local<'a> {
    pub extra: &'a [u8],
    pub data: Range<usize>,
}

impl Member {
    pub(super) fn new(record: &Record<'_>) -> Result<Self> {
        let &Record { header, compressed_size, size, crc, .. } = record;
        if record.flags & FLAG_ENCRYPTED != 0 {
            bail!("the entry is encrypted");
        }
        let stored = match record.method {
            STORED => true,
            // Some tools mark an empty entry as deflated, and write no stream for it.
            DEFLATED => compressed_size == 0 && size == 0,
            method => bail!("unknown compression method {method}: Java reads stored and deflated entries"),
        };
        if stored && size != compressed_size {
            bail!("corrupt: it is stored in {compressed_size} bytes but declares a size of {size}");
        }
        if size > compressed_size.saturating_mul(deflate::MAX_RATIO) {
            bail!("corrupt: {compressed_size} compressed bytes cannot hold the declared size of {size}");
        }
        Ok(Self { header, compressed_size, size, crc, stored })
    }

    pub(super) fn local<'a>(&self, archive: &'a [u8]) -> Result<Local<'a>> {
        let Some((extra, mut input)) = local_header(archive, self.header) else {
            bail!("corrupt: its local header is missing")
        };
        let start = archive.len() - input.0.len();
        let Some(data) = input.take(self.compressed_size) else {
            bail!("truncated: its {} bytes run past the end of the archive's data", self.compressed_size)
        };
        Ok(Local { extra, data: start..start + data.len() })
    }

    pub fn read<'a>(&self, archive: &'a [u8]) -> Result<Cow<'a, [u8]>> {
        let raw = &archive[self.local(archive)?.data];
        let data = if self.stored { Cow::from(raw) } else { deflate::inflate(raw, self.size)?.into() };
        let crc = libdeflater::crc32(&data);
        if crc != self.crc {
            bail!("corrupt: its CRC is {crc:08x}, not the declared {:08x}", self.crc);
        }
        Ok(data)
    }

    /// Reads a nested archive. A stored one is left untouched, since its own entries have CRCs.
    pub fn read_nested(&self, archive: &Bytes) -> Result<Bytes> {
        if self.stored {
            return Ok(archive.slice(self.local(archive)?.data));
        }
        Ok(archive.inflated(self.read(archive)?.into_owned()))
    }
}

/// The extra field of the local header at `position` (section 4.3.7), and what follows it.
pub(super) fn local_header(archive: &[u8], position: usize) -> Option<(&[u8], Cursor<'_>)> {
    let mut input = Cursor::at(archive, position)?;
    input.expect(LOCAL_HEADER)?;
    input.take(LOCAL_HEADER_SIZE - 8)?;
    let (name, extra) = (input.le16()?, input.le16()?);
    input.take(name)?;
    Some((input.take(extra)?, input))
}
