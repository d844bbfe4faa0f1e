//! The header and the map: where the tables are, and that they lie within the file.

use std::ops::Range;

use cortado_model::{Result, bail};

use super::cursor::{Cursor, u16_at, u32_at};
use crate::format::{ENDIAN_TAG, HEADER_SIZE, header, section};

/// From this version on, a file may hold several headers, whose offsets count from the start of the first.
const CONTAINER: u32 = 41;

pub(super) struct Header {
    pub version: u32,
    /// Where the next header of a container is.
    pub end: usize,
    /// The bytes of each table, by its type code.
    pub tables: [Range<usize>; 9],
}

/// Whether bytes start as some kind of DEX file does, also one that [`DexFile`](crate::DexFile) refuses.
pub fn is_dex(bytes: &[u8]) -> bool {
    matches!(bytes.first_chunk(), Some(b"dex\n" | b"dey\n" | b"cdex" | b"vdex"))
}

fn version(bytes: &[u8]) -> Result<u32> {
    match *bytes {
        [b'd', b'e', b'x', b'\n', a, b, c, 0, ..] if [a, b, c].iter().all(u8::is_ascii_digit) => {
            match [a, b, c].iter().fold(0, |number, digit| 10 * number + u32::from(digit - b'0')) {
                version @ 35..=CONTAINER => Ok(version),
                version => bail!("DEX version {version:03} is not supported, only 035 to 041"),
            }
        }
        _ if is_dex(bytes) && !bytes.starts_with(b"dex") => {
            bail!("it is compact DEX, ODEX or VDEX, made for one device: give the original DEX file")
        }
        _ => bail!("it is not a DEX file: the magic number is wrong"),
    }
}

impl Header {
    pub fn parse(bytes: &[u8], start: usize) -> Result<Self> {
        let own = &bytes[start..];
        let version = version(own)?;
        let header_size = if version == CONTAINER { HEADER_SIZE + 8 } else { HEADER_SIZE };
        if own.len() < header_size {
            bail!("the file ends within its header");
        }
        let word = |at| u32_at(own, at) as usize;
        let size = word(header::FILE_SIZE);
        let (whole, offset) =
            if version == CONTAINER { (word(HEADER_SIZE), word(HEADER_SIZE + 4)) } else { (size, 0) };
        if word(header::FILE_SIZE + 8) != ENDIAN_TAG as usize {
            bail!("the header's byte order is not little-endian");
        }
        if whole != bytes.len() {
            bail!("the header gives a size of {whole} bytes, but there are {}", bytes.len());
        }
        if word(header::FILE_SIZE + 4) != header_size
            || offset != start
            || size < header_size
            || size > own.len()
        {
            bail!("the header's sizes are wrong");
        }
        if libdeflater::adler32(&own[header::SIGNATURE..size]) != u32_at(own, header::CHECKSUM) {
            bail!("the checksum is wrong");
        }
        let tables = read_map(bytes, u32_at(own, header::MAP)).map_err(|error| error.within("map"))?;
        for kind in section::STRINGS..=section::CLASSES {
            let (at, table) = (header::TABLES + 8 * usize::from(kind - 1), &tables[usize::from(kind)]);
            let count = table.len() / section::ROW_SIZES[usize::from(kind)];
            if word(at) != count || (count > 0 && word(at + 4) != table.start) {
                bail!("the header and the map disagree on section {kind}");
            }
        }
        let (data_size, data) = (word(HEADER_SIZE - 8), word(HEADER_SIZE - 4));
        if version != CONTAINER && data.saturating_add(data_size) > size {
            bail!("the data section runs past the end of the file");
        }
        Ok(Self { version, end: start + size, tables })
    }
}

fn read_map(bytes: &[u8], offset: u32) -> Result<[Range<usize>; 9]> {
    let mut cursor = Cursor::aligned(bytes, offset)?;
    let count = cursor.u32()?;
    let mut tables: [Range<usize>; 9] = Default::default();
    let mut seen = Vec::new();
    for row in cursor.rows::<12>(count)? {
        let (kind, count, start) = (u16_at(row, 0), u32_at(row, 4), u32_at(row, 8));
        let row_size = match kind {
            ..=section::METHOD_HANDLES => section::ROW_SIZES[usize::from(kind)],
            section::MAP..=section::ANNOTATION_SETS
            | section::CLASS_DATA..=section::ANNOTATION_DIRECTORIES
            | section::HIDDEN_API => 1,
            _ => bail!("section type {kind:#x} is unknown"),
        };
        let end = u64::from(start) + u64::from(count) * row_size as u64;
        if seen.contains(&kind) || end > bytes.len() as u64 {
            bail!("section {kind:#x} is listed twice, or runs past the end of the file");
        }
        seen.push(kind);
        if let Some(table) = tables.get_mut(usize::from(kind)) {
            *table = start as usize..end as usize;
        }
    }
    Ok(tables)
}
