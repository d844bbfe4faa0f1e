//! Writes an archive front to back.
//!
//! Sizes and CRCs are known before each header, so there are no data descriptors, which `ZipInputStream`
//! rejects on stored entries. Zip64 records appear only where a number needs them.

use std::borrow::Cow;
use std::io::{self, Write};

use cortado_model::Result;

use super::{
    Attributes, CENTRAL_HEADER, DEFLATED, END, END64, END64_LOCATOR, FLAG_UTF8, LOCAL_HEADER,
    LOCAL_HEADER_SIZE, Member, STORED, extra,
};
use crate::deflate::{deflate, is_dex};

/// The largest page size that libraries are mapped from archives with.
const MAX_ALIGNMENT: usize = 16 << 10;
/// The least that `zipalign` gives every stored entry.
const MIN_ALIGNMENT: usize = 4;

const NARROW_LIMIT: u64 = u32::MAX as u64;
const VERSION_ZIP64: u16 = 45;

/// Appends numbers of any width in little-endian order.
macro_rules! put {
    ($buffer:expr, $($number:expr),+) => {{ $($buffer.extend_from_slice(&$number.to_le_bytes());)+ }};
}

/// An entry's data in its final encoding. Making these is the parallel part of writing.
pub(crate) struct Packed<'a> {
    data: Cow<'a, [u8]>,
    size: u64,
    crc: u32,
    stored: bool,
    local_extra: Cow<'a, [u8]>,
    alignment: usize,
}

impl<'a> Packed<'a> {
    /// Encodes content that does not come from an archive.
    pub fn new(content: Cow<'a, [u8]>, attributes: &Attributes) -> Self {
        let local_extra = extra::modified(&attributes.extra).map(extra::whole_seconds).unwrap_or_default();
        // Android maps a stored DEX file only if it is aligned.
        let alignment = if attributes.stored && is_dex(&content) { MIN_ALIGNMENT } else { 1 };
        Self { local_extra: local_extra.into(), alignment, ..Self::encode(content, attributes.stored) }
    }

    fn encode(content: Cow<'a, [u8]>, stored: bool) -> Self {
        let (size, crc) = (content.len() as u64, libdeflater::crc32(&content));
        let data = if stored { content } else { deflate(&content).into() };
        Self { data, size, crc, stored, local_extra: Cow::default(), alignment: 1 }
    }

    /// Takes a member as it is, without checking its data.
    pub fn copy(member: &Member, archive: &'a [u8]) -> Result<Self> {
        let local = member.local(archive)?;
        // Nothing records that an entry was aligned on purpose. Honouring chance costs a few bytes each.
        let alignment = (1 << local.data.start.trailing_zeros()).min(MAX_ALIGNMENT);
        let is_aligned = member.stored && member.size > 0 && alignment >= MIN_ALIGNMENT;
        Ok(Self {
            data: archive[local.data].into(),
            size: member.size,
            crc: member.crc,
            stored: member.stored,
            local_extra: local.extra.into(),
            alignment: if is_aligned { alignment } else { 1 },
        })
    }

    /// Other content with the same method, extra fields and alignment.
    pub fn with_content(self, content: Cow<'a, [u8]>) -> Self {
        Self {
            local_extra: self.local_extra,
            alignment: self.alignment,
            ..Self::encode(content, self.stored)
        }
    }

    /// The heap memory that this keeps in use until it is written.
    pub fn footprint(&self) -> usize {
        match &self.data {
            Cow::Borrowed(_) => 0,
            Cow::Owned(data) => data.capacity(),
        }
    }
}

pub(crate) struct Writer<W> {
    output: W,
    offset: u64,
    count: u64,
    directory: Vec<u8>,
    header: Vec<u8>,
    extra: Vec<u8>,
}

impl<W: Write> Writer<W> {
    /// Starts an archive whose offsets include `preamble`, as after `zip -A`.
    pub fn new(mut output: W, preamble: &[u8]) -> io::Result<Self> {
        output.write_all(preamble)?;
        let offset = preamble.len() as u64;
        Ok(Self { output, offset, count: 0, directory: Vec::new(), header: Vec::new(), extra: Vec::new() })
    }

    pub fn add(&mut self, name: &[u8], attributes: &Attributes, packed: &Packed<'_>) -> io::Result<()> {
        let name_length = length(name, "name")?;
        let sizes = [packed.size, packed.data.len() as u64];
        // A local header has either both sizes in its zip64 field or neither (section 4.5.3).
        let wide_sizes: &[u64] = if sizes.iter().any(|&size| size >= NARROW_LIMIT) { &sizes } else { &[] };
        let wide_offset: &[u64] = if self.offset >= NARROW_LIMIT { &[self.offset] } else { &[] };
        let [size, compressed_size] = if wide_sizes.is_empty() { sizes.map(narrow) } else { [u32::MAX; 2] };
        let (method, needed) = if packed.stored { (STORED, 10) } else { (DEFLATED, 20) };
        let needed = if wide_sizes.is_empty() && wide_offset.is_empty() { needed } else { VERSION_ZIP64 };
        let flags = if attributes.utf8 { FLAG_UTF8 } else { 0 };
        let put_shared = |buffer: &mut Vec<u8>| {
            put!(buffer, needed, flags, method, attributes.dos_time, packed.crc);
            put!(buffer, compressed_size, size, name_length);
        };

        self.start_extra(wide_sizes, &packed.local_extra);
        self.pad_extra(LOCAL_HEADER_SIZE + name.len(), packed.alignment);
        self.header.clear();
        self.header.extend(LOCAL_HEADER);
        put_shared(&mut self.header);
        put!(self.header, length(&self.extra, "extra field")?);
        self.header.extend(name);
        self.header.extend(&self.extra);
        self.output.write_all(&self.header)?;
        self.output.write_all(&packed.data)?;

        self.start_extra(&[wide_sizes, wide_offset].concat(), &attributes.extra);
        self.directory.extend(CENTRAL_HEADER);
        put!(self.directory, attributes.made_by);
        put_shared(&mut self.directory);
        put!(self.directory, length(&self.extra, "extra field")?, length(&attributes.comment, "comment")?);
        put!(self.directory, 0u16, attributes.internal, attributes.external, narrow(self.offset));
        for part in [name, &self.extra, &attributes.comment] {
            self.directory.extend(part);
        }
        self.offset += (self.header.len() + packed.data.len()) as u64;
        self.count += 1;
        Ok(())
    }

    fn start_extra(&mut self, wide: &[u64], original: &[u8]) {
        self.extra.clear();
        if !wide.is_empty() {
            let value: Vec<u8> = wide.iter().flat_map(|number| number.to_le_bytes()).collect();
            extra::push(&mut self.extra, extra::ZIP64, &value);
        }
        extra::push_lasting(&mut self.extra, original);
    }

    fn pad_extra(&mut self, header_length: usize, alignment: usize) {
        const EMPTY_FIELD: u64 = 6;
        let data = self.offset + (header_length + self.extra.len()) as u64;
        if !data.is_multiple_of(alignment as u64) {
            let zeros = (data + EMPTY_FIELD).next_multiple_of(alignment as u64) - (data + EMPTY_FIELD);
            let mut value = (alignment as u16).to_le_bytes().to_vec();
            value.resize(value.len() + zeros as usize, 0);
            extra::push(&mut self.extra, extra::ALIGNMENT, &value);
        }
    }

    pub fn finish(mut self, comment: &[u8]) -> io::Result<()> {
        let (count, size, offset) = (self.count, self.directory.len() as u64, self.offset);
        let tail = &mut self.directory;
        if count >= u16::MAX.into() || size >= NARROW_LIMIT || offset >= NARROW_LIMIT {
            tail.extend(END64);
            put!(tail, 44u64, VERSION_ZIP64, VERSION_ZIP64, 0u32, 0u32, count, count, size, offset);
            tail.extend(END64_LOCATOR);
            put!(tail, 0u32, offset + size, 1u32);
        }
        let count = u16::try_from(count).unwrap_or(u16::MAX);
        tail.extend(END);
        put!(tail, 0u16, 0u16, count, count, narrow(size), narrow(offset), length(comment, "comment")?);
        tail.extend(comment);
        self.output.write_all(tail)?;
        self.output.flush()
    }
}

/// The largest value tells readers to look in a zip64 record.
fn narrow(number: u64) -> u32 {
    number.try_into().unwrap_or(u32::MAX)
}

fn length(field: &[u8], what: &str) -> io::Result<u16> {
    field.len().try_into().map_err(|_| io::Error::other(format!("the {what} is longer than 65,535 bytes")))
}
