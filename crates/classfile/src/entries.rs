//! The constant pool as it lies in the file (JVMS 4.4): where each entry is, and nothing interned.

use std::sync::LazyLock;

use cortado_ir::Constant;
use cortado_model::{Diagnostic, Result, Symbol, Type, bail};

use crate::bytes::{Cursor, u16_at};

pub(crate) mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

/// Where an entry with this tag refers to others, counted from the tag, and the tags those may have.
#[inline]
pub(crate) fn links(entry_tag: u8) -> &'static [(usize, &'static [u8])] {
    use tag::*;
    match entry_tag {
        CLASS | STRING | METHOD_TYPE | MODULE | PACKAGE => &[(1, &[UTF8])],
        FIELD | METHOD | INTERFACE_METHOD => &[(1, &[CLASS]), (3, &[NAME_AND_TYPE])],
        NAME_AND_TYPE => &[(1, &[UTF8]), (3, &[UTF8])],
        METHOD_HANDLE => &[(2, &[FIELD, METHOD, INTERFACE_METHOD])],
        DYNAMIC | INVOKE_DYNAMIC => &[(3, &[NAME_AND_TYPE])],
        _ => &[],
    }
}

pub(crate) struct Entries<'a> {
    bytes: &'a [u8],
    /// Entry `i` is `bytes[bounds[i]..bounds[i + 1]]`: empty for index 0 and after a long or double.
    bounds: Vec<u32>,
}

impl<'a> Entries<'a> {
    pub fn parse(bytes: &'a [u8], cursor: &mut Cursor<'a>) -> Result<Self> {
        let count = usize::from(cursor.u16()?);
        let mut bounds = Vec::with_capacity(count + 1);
        bounds.extend([cursor.offset as u32; 2]);
        while bounds.len() <= count {
            let entry_tag = cursor.u8()?;
            let len = match entry_tag {
                tag::UTF8 => cursor.u16()?.into(),
                tag::CLASS | tag::STRING | tag::METHOD_TYPE | tag::MODULE | tag::PACKAGE => 2,
                tag::METHOD_HANDLE => 3,
                tag::INTEGER
                | tag::FLOAT
                | tag::FIELD..=tag::NAME_AND_TYPE
                | tag::DYNAMIC
                | tag::INVOKE_DYNAMIC => 4,
                tag::LONG | tag::DOUBLE => {
                    bounds.push(cursor.offset as u32 + 8);
                    8
                }
                _ => bail!("constant #{} has the unknown tag {entry_tag}", bounds.len() - 1),
            };
            cursor.take(len)?;
            bounds.push(cursor.offset as u32);
        }
        if bounds.len() != count + 1 {
            bail!("the constant pool does not have the {count} places that it declares");
        }
        Ok(Self { bytes, bounds })
    }

    pub fn none() -> &'static Entries<'static> {
        static NONE: LazyLock<Entries> = LazyLock::new(|| Entries { bytes: &[], bounds: vec![0; 2] });
        &NONE
    }

    /// `constant_pool_count`: one more than the last index.
    #[inline]
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The bytes of an entry, tag first. Empty when there is none at `index`.
    #[inline]
    pub fn get(&self, index: u16) -> &'a [u8] {
        match self.bounds.get(usize::from(index)..usize::from(index) + 2) {
            Some(&[start, end]) => &self.bytes[start as usize..end as usize],
            _ => &[],
        }
    }

    /// The bytes of an entry after its tag, which must be `expected`.
    #[inline]
    pub fn payload(&self, index: u16, expected: u8) -> Result<&'a [u8]> {
        match self.get(index) {
            [found, payload @ ..] if *found == expected => Ok(payload),
            _ => Err(wrong_entry(index)),
        }
    }

    #[inline]
    pub fn utf8(&self, index: u16) -> Result<&'a [u8]> {
        Ok(&self.payload(index, tag::UTF8)?[2..])
    }

    pub fn class(&self, index: u16) -> Result<Type> {
        let name = self.utf8(u16_at(self.payload(index, tag::CLASS)?, 0))?;
        Type::named(name).ok_or_else(|| malformed("class name", name))
    }

    pub fn constant(&self, index: u16) -> Result<Constant> {
        let mut cursor = Cursor::new(self.get(index));
        Ok(match cursor.u8() {
            Ok(tag::INTEGER) => Constant::Int(cursor.i32()?),
            Ok(tag::FLOAT) => Constant::Float(cursor.u32()?),
            Ok(tag::LONG) => Constant::Long(cursor.u64()? as i64),
            Ok(tag::DOUBLE) => Constant::Double(cursor.u64()?),
            Ok(tag::STRING) => Constant::String(Symbol::new(self.utf8(cursor.u16()?)?)),
            _ => return Err(wrong_entry(index)),
        })
    }

    pub fn name_and_type(&self, index: u16) -> Result<(&'a [u8], &'a [u8])> {
        let payload = self.payload(index, tag::NAME_AND_TYPE)?;
        Ok((self.utf8(u16_at(payload, 0))?, self.utf8(u16_at(payload, 2))?))
    }

    /// Checks every entry, used or not, as the JVM does when it loads the class.
    pub fn validate(&self) -> Result<()> {
        for index in 1..self.count() as u16 {
            match self.get(index) {
                [tag::UTF8, _, _, text @ ..] if !is_modified_utf8(text) => {
                    bail!("constant #{index} is not modified UTF-8")
                }
                entry => self
                    .check_links(entry)
                    .map_err(|error| error.within(format_args!("constant #{index}")))?,
            }
        }
        Ok(())
    }

    /// Checks that an entry refers only to entries of the kinds that its tag allows.
    #[inline]
    pub fn check_links(&self, entry: &[u8]) -> Result<()> {
        for &(offset, allowed) in entry.first().map_or(&[][..], |&entry_tag| links(entry_tag)) {
            let target = u16_at(entry, offset);
            if !self.get(target).first().is_some_and(|found| allowed.contains(found)) {
                return Err(wrong_entry(target));
            }
        }
        Ok(())
    }
}

fn is_modified_utf8(mut text: &[u8]) -> bool {
    // Without an early exit this vectorizes, and nearly every string passes.
    if text.iter().fold(0, |seen, &byte| seen | byte | byte.wrapping_sub(1)) < 0x80 {
        return true;
    }
    loop {
        text = match text {
            [] => return true,
            [0x01..0x80, rest @ ..]
            | [0xc0..0xe0, 0x80..0xc0, rest @ ..]
            | [0xe0..0xf0, 0x80..0xc0, 0x80..0xc0, rest @ ..] => rest,
            _ => return false,
        };
    }
}

#[cold]
pub(crate) fn wrong_entry(index: u16) -> Diagnostic {
    Diagnostic::new(format_args!("constant #{index} is missing or of the wrong kind"))
}

#[cold]
pub(crate) fn malformed(what: &str, text: &[u8]) -> Diagnostic {
    Diagnostic::new(format_args!("malformed {what} `{}`", String::from_utf8_lossy(text)))
}
