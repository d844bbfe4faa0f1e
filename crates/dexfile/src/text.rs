//! The order and the encoding of strings, and the names that a file can hold.

use std::cmp::Ordering;

use cortado_model::{Kind, Proto, Result, Shape, Symbol, Type, bail};

use crate::{Api, Class, Reference};

/// By UTF-16 units. That is the order of the bytes, but for NUL, which is written `c0 80`.
#[inline]
pub(crate) fn compare(left: &[u8], right: &[u8]) -> Ordering {
    let words = left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0);
    let skipped = 8 * words.take_while(|(left, right)| left == right).count();
    left[skipped..].iter().map(rank).cmp(right[skipped..].iter().map(rank))
}

#[inline]
pub(crate) fn rank(&byte: &u8) -> u8 {
    if byte == 0xc0 { 0 } else { byte }
}

/// `None` unless every unit has its one proper encoding. The caller has looked for zero bytes.
#[inline]
pub(crate) fn utf16_len(mut bytes: &[u8]) -> Option<usize> {
    if bytes.is_ascii() {
        return Some(bytes.len());
    }
    let mut len = 0;
    while !bytes.is_empty() {
        bytes = match bytes {
            [..0x80, rest @ ..]
            | [0xc0, 0x80, rest @ ..]
            | [0xc2..0xe0, 0x80..0xc0, rest @ ..]
            | [0xe0, 0xa0..0xc0, 0x80..0xc0, rest @ ..]
            | [0xe1..0xf0, 0x80..0xc0, 0x80..0xc0, rest @ ..] => rest,
            _ => return None,
        };
        len += 1;
    }
    Some(len)
}

/// The first level whose files can hold this `SimpleName`. `None` if none can.
fn level_of_simple_name(name: &[u8]) -> Option<Api> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() | (byte == b'$') | (byte == b'_') | (byte == b'-');
    if name.iter().fold(true, |all, &byte| all & is_plain(byte)) {
        return (!name.is_empty()).then_some(Api(1));
    }
    char::decode_utf16(Symbol::new(name).utf16()).try_fold(Api(1), |level, c| match u32::from(c.ok()?) {
        0x20 | 0xa0 | 0x2000..=0x200a | 0x202f => Some(Api::SPACES_IN_NAMES),
        ascii @ ..0x80 => is_plain(ascii as u8).then_some(level),
        0xa1..=0x1fff | 0x2010..=0x2027 | 0x2030..=0xffef | 0x1_0000.. => Some(level),
        _ => None,
    })
}

/// The first level whose files can hold a field or a method of this name. `None` if none can.
pub fn level_of_member_name(name: Symbol) -> Option<Api> {
    match name.bytes() {
        [b'<', name @ .., b'>'] | name => level_of_simple_name(name),
    }
}

/// The first level whose files can name this type. `None` if none can.
pub fn level_of_type(ty: Type) -> Option<Api> {
    let base = ty.base();
    let mut parts = base.name().split(|&byte| byte == b'/').filter(|_| base.shape == Shape::Class);
    parts.try_fold(Api(1), |level, part| Some(level.max(level_of_simple_name(part)?)))
}

/// Refuses a class that defines or uses a name that files for `api` cannot hold. Writing checks this too.
pub fn check_names(class: &Class, api: Api) -> Result<()> {
    let mut outcome = Ok(());
    class.for_each_reference(&mut |reference| {
        if outcome.is_ok() {
            outcome = check_reference(reference, api);
        }
    });
    outcome.map_err(|error| error.within(class.ty.source_name()))
}

fn check_reference(reference: Reference, api: Api) -> Result<()> {
    let check = |level: Option<Api>, name: &dyn std::fmt::Display| match level {
        Some(level) if level <= api => Ok(()),
        Some(Api(level)) => {
            bail!("the name `{name}` has a space, which needs --min-api {level}, not {}", api.0)
        }
        None => bail!("the name `{name}` cannot be represented in DEX at any API level"),
    };
    match reference {
        Reference::Type(ty) => check(level_of_type(ty), &ty)?,
        Reference::Field(field) => check(level_of_member_name(field.name), &field.name)?,
        Reference::Method(method) => check(level_of_member_name(method.name), &method.name)?,
        _ => {}
    }
    reference.parts().try_for_each(|part| check_reference(part, api))
}

/// The result and then the parameters, a letter each.
pub(crate) fn shorty(proto: Proto) -> impl Iterator<Item = u8> {
    let letter = |ty: Type| if ty.kind == Kind::Reference { b'L' } else { ty.name()[0] };
    [proto.result].into_iter().chain(proto.parameters().iter().copied()).map(letter)
}
