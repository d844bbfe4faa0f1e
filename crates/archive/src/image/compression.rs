//! Undoes `jlink --compress`: zlib, and constant pools whose strings have moved to the image's table.
//! Compressors can be stacked, and each puts a header before its output.

use std::borrow::Cow;

use cortado_model::{Result, bail};

use super::{Image, corrupt, word};
use crate::bytes::{Cursor, big_endian};
use crate::{class_file, deflate, limits};

const MAGIC: u64 = 0xCAFE_FAFA;
const HEADER_SIZE: usize = 29;
/// `jlink` has two compressors. The cap ends a stream that expands to itself.
const MAX_LAYERS: usize = 4;

const SHARED_STRING: u8 = 23;
const SHARED_DESCRIPTOR: u8 = 25;

pub(super) fn expand<'a>(image: &Image, data: &'a [u8], size: u64) -> Result<Cow<'a, [u8]>> {
    let mut data = Cow::from(data);
    for _ in 0..MAX_LAYERS {
        let Some((header, payload)) = data.split_at_checked(HEADER_SIZE) else { break };
        let field = |range| word(&header[range], image.big_endian);
        if field(0..4) != MAGIC {
            break;
        }
        if field(12..20) > limits::FREE_BYTES {
            bail!("it expands to more than {} MB", limits::FREE_BYTES >> 20);
        }
        data = match image.string(field(20..24)).ok_or_else(corrupt)? {
            b"zip" => deflate::inflate_zlib(payload, field(12..20))?,
            b"compact-cp" => restore_strings(image, payload).ok_or_else(corrupt)?,
            name => bail!("unknown JDK image compressor {}", name.escape_ascii()),
        }
        .into();
    }
    if data.len() as u64 != size {
        bail!("corrupt: it expands to {} bytes, not the declared {size}", data.len());
    }
    Ok(data)
}

fn restore_strings(image: &Image, compact: &[u8]) -> Option<Vec<u8>> {
    let mut input = Cursor(compact);
    let mut class = input.take(10)?.to_vec();
    let count = usize::from(Cursor(&class[8..]).be16()?);
    let mut index = 1;
    while index < count {
        let tag = input.byte()?;
        index += class_file::slots(tag);
        let text = match tag {
            SHARED_STRING => Cow::from(image.string(number(&mut input)?)?),
            SHARED_DESCRIPTOR => descriptor(image, &mut input)?.into(),
            _ => {
                class.push(tag);
                class.extend(class_file::constant(tag, &mut input)?);
                continue;
            }
        };
        class.push(class_file::UTF8);
        class.extend(u16::try_from(text.len()).ok()?.to_be_bytes());
        class.extend(&*text);
    }
    class.extend(input.0);
    Some(class)
}

/// A descriptor is shared as its shape, such as `(L;I)V`, and a package and simple name for each `L`.
fn descriptor(image: &Image, input: &mut Cursor<'_>) -> Option<Vec<u8>> {
    let shape = image.string(number(input)?)?;
    let length = number(input)?;
    let mut names = Cursor(input.take(length)?);
    let mut text = Vec::new();
    for &byte in shape {
        text.push(byte);
        if byte == b'L' {
            let package = image.string(number(&mut names)?)?;
            text.extend(package);
            text.extend((!package.is_empty()).then_some(b'/'));
            text.extend(image.string(number(&mut names)?)?);
        }
        u16::try_from(text.len()).ok()?;
    }
    Some(text)
}

/// With its top bit set, a number has its length in the next two bits. Otherwise it has four bytes.
fn number(input: &mut Cursor<'_>) -> Option<u64> {
    let head = input.byte()?;
    let (high, length) = if head & 0x80 == 0 { (head, 4) } else { (head & 0x1F, head >> 5 & 3) };
    let low = input.take(length.checked_sub(1)?)?;
    Some(u64::from(high) << (8 * low.len()) | big_endian(low))
}
