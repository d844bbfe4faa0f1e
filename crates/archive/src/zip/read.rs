//! The central directory: the only list of entries that we believe, as the JVM's class loaders do.

use cortado_model::{Diagnostic, Result, bail};

use super::member::local_header;
use super::{
    Attributes, CENTRAL_HEADER, END, END64, END64_LOCATOR, FLAG_UTF8, LOCAL_HEADER, LOCAL_HEADER_SIZE,
    Member, STORED, extra,
};
use crate::bytes::{Bytes, Cursor};
use crate::limits;

const END_SIZE: usize = 22;
const END64_SIZE: usize = 56;
const END64_LOCATOR_SIZE: usize = 20;

/// An archive whose central directory has been found, but not yet read.
pub(crate) struct Archive {
    bytes: Bytes,
    end: End,
}

/// What the records at the end say, with offsets counted from the start of the file.
struct End {
    /// Where the archive's own offsets start: after a launch script that was simply prepended.
    base: usize,
    directory: std::ops::Range<usize>,
    count: u64,
    comment: std::ops::Range<usize>,
    spans_disks: bool,
}

/// One header of the central directory (section 4.3.12).
pub(crate) struct Record<'a> {
    pub name: &'a [u8],
    /// Gives the record back through [`Archive::record`].
    pub position: usize,
    next: usize,
    made_by: u16,
    pub(super) flags: u16,
    pub(super) method: u16,
    dos_time: u32,
    pub(super) crc: u32,
    pub(super) compressed_size: u64,
    pub(super) size: u64,
    internal: u16,
    external: u32,
    pub(super) header: usize,
    extra: &'a [u8],
    comment: &'a [u8],
}

impl Archive {
    pub fn open(bytes: Bytes) -> Result<Self> {
        let last = bytes.len().saturating_sub(END_SIZE);
        // The signature may also occur in the comment or in an entry's data, so each find is validated.
        let end = (last.saturating_sub(u16::MAX.into())..=last).rev().find_map(|at| End::parse(&bytes, at));
        match end {
            Some(end) if end.spans_disks => bail!("archives split over several files are not supported"),
            Some(end) => Ok(Self { bytes, end }),
            None if bytes.is_empty() => bail!("the file is empty"),
            None if has_local_header(&bytes[..bytes.len().min(1 << 16)]) => {
                bail!("truncated or corrupt archive: its central directory is missing")
            }
            None => bail!("not a jar, zip, jmod or class file"),
        }
    }

    pub fn comment(&self) -> &[u8] {
        &self.bytes[self.end.comment.clone()]
    }

    /// What precedes the entries, given all of their records.
    pub fn preamble(&self, records: &[Record<'_>]) -> &[u8] {
        let length = records.iter().map(|record| record.header).fold(self.end.directory.start, usize::min);
        // What starts like an entry is the remains of a deleted one, or a marker of split archives.
        if self.bytes.starts_with(b"PK") { &[] } else { &self.bytes[..length] }
    }

    /// As [`Archive::records`], and pays for their contents. To be called once, before any is read.
    pub fn records_to_read(&self) -> Result<Vec<Record<'_>>> {
        let records = self.records()?;
        // Entries may share their data, so even those that are stored count. What cannot be read does not.
        let sizes = records.iter().filter(|record| record.member().is_ok()).map(|record| record.size);
        self.bytes.allowance.spend(sizes.fold(0, u64::saturating_add))?;
        Ok(records)
    }

    pub fn records(&self) -> Result<Vec<Record<'_>>> {
        limits::check_entry_count(self.end.count)?;
        let mut records: Vec<Record<'_>> = Vec::new();
        let mut position = self.end.directory.start;
        while position < self.end.directory.end {
            let record = self.record(position).ok_or_else(|| match records.last() {
                Some(last) => format!("corrupt central directory after {}", last.name.escape_ascii()),
                None => "corrupt central directory".to_owned(),
            });
            let record = record.map_err(Diagnostic::new)?;
            limits::check_name(record.name)?;
            position = record.next;
            records.push(record);
            limits::check_entry_count(records.len() as u64)?;
        }
        // Tools that predate zip64 let the count wrap around or stick at its maximum.
        if records.len() as u16 != self.end.count as u16 && self.end.count != u64::from(u16::MAX) {
            bail!("corrupt central directory: it has {} entries, not {}", records.len(), self.end.count);
        }
        Ok(records)
    }

    pub fn record(&self, position: usize) -> Option<Record<'_>> {
        let mut input = Cursor::at(&self.bytes[..self.end.directory.end], position)?;
        input.expect(CENTRAL_HEADER)?;
        let (made_by, _needed, flags, method) = (input.le16()?, input.le16()?, input.le16()?, input.le16()?);
        let (dos_time, crc) = (input.le32()?, input.le32()?);
        let (compressed_size, size) = (input.le32()?, input.le32()?);
        let (name, extra, comment) = (input.le16()?, input.le16()?, input.le16()?);
        let (_disk, internal, external, offset) =
            (input.le16()?, input.le16()?, input.le32()?, input.le32()?);
        let (name, extra, comment) = (input.take(name)?, input.take(extra)?, input.take(comment)?);

        // The zip64 field holds just the numbers that overflowed, in this order (section 4.5.3).
        let mut wide =
            extra::fields(extra).find(|(tag, _)| *tag == extra::ZIP64).map(|field| Cursor(field.1));
        let mut widen = |narrow: u32| match &mut wide {
            Some(wide) if narrow == u32::MAX => wide.le64(),
            _ => Some(narrow.into()),
        };
        let (size, compressed_size, offset) = (widen(size)?, widen(compressed_size)?, widen(offset)?);
        Some(Record {
            name,
            position,
            next: self.end.directory.end - input.0.len(),
            made_by,
            flags,
            method,
            dos_time,
            crc,
            compressed_size,
            size,
            internal,
            external,
            header: self.end.base.checked_add(offset.try_into().ok()?)?,
            extra,
            comment,
        })
    }

    /// The part of the file that [`Member`]s point into.
    pub fn data(&self) -> &[u8] {
        &self.bytes[..self.end.directory.start]
    }

    pub fn shared_data(&self) -> Bytes {
        self.bytes.slice(0..self.end.directory.start)
    }
}

impl End {
    fn parse(file: &[u8], position: usize) -> Option<Self> {
        let mut input = Cursor::at(file, position)?;
        input.expect(END)?;
        let (mut disk, _directory_disk) = (u32::from(input.le16()?), input.le16()?);
        let (_count_on_disk, mut count) = (input.le16()?, u64::from(input.le16()?));
        let (mut size, mut offset) = (u64::from(input.le32()?), u64::from(input.le32()?));
        let comment_length = input.le16()?;
        let comment = position + END_SIZE..position + END_SIZE + input.take(comment_length)?.len();

        let mut directory_end = position;
        if let Some(position) = find_end64(file, position) {
            let mut input = Cursor::at(file, position + 16)?;
            disk = input.le32()?;
            let (_directory_disk, _count_on_disk) = (input.le32()?, input.le64()?);
            (count, size, offset) = (input.le64()?, input.le64()?, input.le64()?);
            directory_end = position;
        }
        let directory = directory_end.checked_sub(size.try_into().ok()?)?..directory_end;
        let base = directory.start.checked_sub(offset.try_into().ok()?)?;

        let ends_file = comment.end == file.len();
        let has_directory =
            if size == 0 { ends_file } else { file[directory.clone()].starts_with(CENTRAL_HEADER) };
        // A truncated archive may end with a stored jar, which must not pass for the whole.
        let is_nested = || {
            let before = &file[..base];
            before.starts_with(LOCAL_HEADER)
                || ends_with_local_header(before)
                || !ends_file && has_local_header(before)
        };
        (has_directory && !is_nested()).then_some(Self {
            base,
            directory,
            count,
            comment,
            spans_disks: disk != 0,
        })
    }
}

/// The position of the zip64 end record (section 4.3.14) that belongs to the plain one at `end`.
fn find_end64(file: &[u8], end: usize) -> Option<usize> {
    let locator = end.checked_sub(END64_LOCATOR_SIZE)?;
    let mut input = Cursor::at(file, locator)?;
    input.expect(END64_LOCATOR)?;
    let (_disk, stated) = (input.le32()?, input.le64()?);
    // The stated offset is wrong after a prepended script, but the record rarely has an extension.
    let candidates = [locator.checked_sub(END64_SIZE), stated.try_into().ok()];
    candidates.into_iter().flatten().find(|&at| at < locator && file[at..].starts_with(END64))
}

fn has_local_header(data: &[u8]) -> bool {
    data.windows(LOCAL_HEADER.len()).any(|window| window == LOCAL_HEADER)
}

fn ends_with_local_header(data: &[u8]) -> bool {
    let longest = LOCAL_HEADER_SIZE + 2 * usize::from(u16::MAX);
    (data.len().saturating_sub(longest)..data.len())
        .any(|at| local_header(data, at).is_some_and(|(_, rest)| rest.0.is_empty()))
}

impl Record<'_> {
    pub fn member(&self) -> Result<Member> {
        Member::new(self)
    }

    pub fn attributes(&self) -> Attributes {
        Attributes {
            stored: self.method == STORED,
            made_by: self.made_by,
            utf8: self.flags & FLAG_UTF8 != 0,
            dos_time: self.dos_time,
            internal: self.internal,
            external: self.external,
            extra: self.extra.into(),
            comment: self.comment.into(),
        }
    }
}
