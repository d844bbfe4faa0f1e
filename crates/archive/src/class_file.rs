//! The little that archives need to know about class files: a class's name, and how names are encoded.

use std::borrow::Cow;

use crate::bytes::Cursor;

pub(crate) const MAGIC: &[u8] = b"\xCA\xFE\xBA\xBE";
pub(crate) const UTF8: u8 = 1;
const CLASS: u8 = 7;

/// Reads what follows `tag` in a constant pool (JVMS 4.4).
pub(crate) fn constant<'a>(tag: u8, input: &mut Cursor<'a>) -> Option<&'a [u8]> {
    let length = match tag {
        UTF8 => 2 + usize::from(Cursor(input.0).be16()?),
        CLASS | 8 | 16 | 19 | 20 => 2,
        15 => 3,
        3 | 4 | 9..=12 | 17 | 18 => 4,
        5 | 6 => 8,
        _ => return None,
    };
    input.take(length)
}

/// Longs and doubles take two indices of the pool (JVMS 4.4.5).
pub(crate) fn slots(tag: u8) -> usize {
    if matches!(tag, 5 | 6) { 2 } else { 1 }
}

/// The internal name that a class file gives itself.
pub(crate) fn this_class(class: &[u8]) -> Option<&[u8]> {
    let mut input = Cursor(class);
    input.expect(MAGIC)?;
    let _version = input.take(4)?;
    let count = usize::from(input.be16()?);
    let mut pool = vec![None];
    while pool.len() < count {
        let tag = input.byte()?;
        pool.push(Some((tag, constant(tag, &mut input)?)));
        pool.resize(pool.len() + slots(tag) - 1, None);
    }
    let _access_flags = input.be16()?;
    let get = |index: u16| *pool.get(usize::from(index))?;
    let (CLASS, class) = get(input.be16()?)? else { return None };
    let (UTF8, name) = get(Cursor(class).be16()?)? else { return None };
    Some(&name[2..])
}

/// Converts a name in a class file to a file name. They differ beyond U+FFFF, where modified UTF-8 has
/// surrogate pairs (JVMS 4.4.7).
pub fn to_utf8(name: &[u8]) -> Cow<'_, [u8]> {
    if !name.contains(&0xED) {
        return name.into();
    }
    let (mut converted, mut rest) = (Vec::new(), name);
    while let [first, tail @ ..] = rest {
        rest = if let [0xED, a @ 0xA0..=0xAF, b, 0xED, c @ 0xB0..=0xBF, d, tail @ ..] = rest {
            let bits = |high: u8, low: u8| u32::from(high & 0x0F) << 6 | u32::from(low & 0x3F);
            let scalar = char::from_u32(0x10000 + (bits(*a, *b) << 10 | bits(*c, *d)));
            converted.extend(scalar.expect("a pair encodes a scalar").encode_utf8(&mut [0; 4]).bytes());
            tail
        } else {
            converted.push(*first);
            tail
        };
    }
    converted.into()
}

/// The inverse of [`to_utf8`].
pub fn to_modified_utf8(name: &[u8]) -> Cow<'_, [u8]> {
    if name.is_ascii() {
        return name.into();
    }
    let Ok(text) = str::from_utf8(name) else { return name.into() };
    let mut converted = Vec::new();
    for unit in text.encode_utf16() {
        match char::from_u32(unit.into()) {
            Some(scalar) => converted.extend(scalar.encode_utf8(&mut [0; 4]).bytes()),
            None => converted.extend([0xED, 0x80 | (unit >> 6) as u8 & 0x3F, 0x80 | unit as u8 & 0x3F]),
        }
    }
    converted.into()
}
