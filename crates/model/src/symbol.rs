//! Interned strings, kept in the modified UTF-8 of class and DEX files (JVMS 4.4.7) so that lone
//! surrogates survive and nothing is converted on the way through.

use std::fmt;

use crate::intern::{Interner, handle};

handle! {
    /// An interned string. Its address varies between runs, so it is not `Ord`: sort by text.
    Symbol => Box<[u8]>
}

static SYMBOLS: Interner<Box<[u8]>, 512> = Interner::new();

impl Symbol {
    /// Interns bytes that are already modified UTF-8, as ASCII without NUL is.
    pub fn new(bytes: &[u8]) -> Self {
        let data = SYMBOLS.get_or_create(bytes, |other| **other == *bytes, || Some(bytes.into()));
        Self(data.expect("creation cannot fail"))
    }

    pub fn from_utf16(units: impl IntoIterator<Item = u16>) -> Self {
        let mut bytes = Vec::new();
        for unit in units {
            let tail = |shift: u16| 0x80 | (unit >> shift) as u8 & 0x3f;
            match unit {
                0x01..0x80 => bytes.push(unit as u8),
                0 | 0x80..0x800 => bytes.extend([0xc0 | (unit >> 6) as u8, tail(0)]),
                _ => bytes.extend([0xe0 | (unit >> 12) as u8, tail(6), tail(0)]),
            }
        }
        Self::new(&bytes)
    }

    #[inline]
    pub fn bytes(self) -> &'static [u8] {
        self.0
    }

    /// The code units that Java sees.
    pub fn utf16(self) -> impl Iterator<Item = u16> {
        decode(self.bytes())
    }
}

fn decode(bytes: &[u8]) -> impl Iterator<Item = u16> {
    let mut bytes = bytes.iter().map(|&byte| u16::from(byte));
    std::iter::from_fn(move || {
        let lead = bytes.next()?;
        let mut tail = || bytes.next().unwrap_or(0) & 0x3f;
        Some(match lead {
            ..0x80 => lead,
            0x80..0xe0 => (lead & 0x1f) << 6 | tail(),
            _ => lead << 12 | tail() << 6 | tail(),
        })
    })
}

/// Writes modified UTF-8 for people to read.
pub(crate) fn write_text(bytes: &[u8], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.write_str(&String::from_utf16_lossy(&decode(bytes).collect::<Vec<_>>()))
}

impl From<&str> for Symbol {
    fn from(text: &str) -> Self {
        Self::from_utf16(text.encode_utf16())
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_text(self.bytes(), f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nul_and_surrogates_take_the_modified_form_and_come_back() {
        let units = [0, 0x41, 0x7ff, 0xd800];
        let symbol = Symbol::from_utf16(units);
        assert_eq!(symbol.bytes(), [0xc0, 0x80, 0x41, 0xdf, 0xbf, 0xed, 0xa0, 0x80]);
        assert_eq!(symbol.utf16().collect::<Vec<_>>(), units);
        assert_eq!(Symbol::from("a😀").to_string(), "a😀");
    }
}
