//! Writes files and resource bundles as one block of static data, each compressed alone so that an executable
//! inflates only what it asks for. The overlay's class `Pack` reads it.
//!
//! A pack is a count, the offsets at which its entries start and the last one ends, and the entries, sorted by name.
//! An entry is its name, a zero, its size, and a deflate stream. These numbers are 32-bit and big-endian.
//!
//! A bundle is a count, then keys and values by turns, in LEB128. A key is an index into the array of strings in the
//! entry with no name. A value starts with a number whose two low bits tell what it is.

use cortado_archive::deflate;
use cortado_classfile::{ClassFile, Literal, Literals};
use cortado_model::Result;
use hashbrown::HashMap;
use rayon::prelude::*;

/// That many bytes of modified UTF-8 follow.
const TEXT: usize = 0;
/// That many strings follow.
const ARRAY: usize = 1;
/// The value with that number, among the strings and arrays that the entry has begun.
const REPEAT: usize = 2;

/// What the `getContents` of a bundle class returns.
pub(super) struct Bundle<'a> {
    pub rows: Vec<(&'a [u8], Literal<'a>)>,
    literals: Literals<'a>,
}

impl<'a> Bundle<'a> {
    /// `None` unless the contents are constant strings and arrays of them.
    pub fn read(class: &'a [u8]) -> Result<Option<Self>> {
        let Some((Literal::Array(contents), literals)) =
            ClassFile::parse(class)?.literal_result("getContents")?
        else {
            return Ok(None);
        };
        let is_text = |literal: &Literal| matches!(literal, Literal::Text(_));
        let row = |&row: &Literal| {
            let Literal::Array(pair) = row else { return None };
            match literals.arrays[pair][..] {
                [Literal::Text(key), value @ Literal::Text(_)] => Some((key, value)),
                [Literal::Text(key), value @ Literal::Array(array)] => {
                    literals.arrays[array].iter().all(is_text).then_some((key, value))
                }
                _ => None,
            }
        };
        let rows: Option<_> = literals.arrays[contents].iter().map(row).collect();
        Ok(rows.map(|rows| Self { rows, literals }))
    }

    fn encode(&self, keys: &HashMap<&[u8], usize>) -> Vec<u8> {
        let mut encoder = Encoder::default();
        encoder.number(self.rows.len());
        for &(key, value) in &self.rows {
            encoder.number(keys[key]);
            encoder.value(value, &self.literals.arrays);
        }
        encoder.bytes
    }
}

#[derive(Default)]
struct Encoder<'a> {
    bytes: Vec<u8>,
    numbers: HashMap<Literal<'a>, usize>,
}

impl<'a> Encoder<'a> {
    fn number(&mut self, mut number: usize) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn value(&mut self, value: Literal<'a>, arrays: &[Vec<Literal<'a>>]) {
        let next = self.numbers.len();
        match (*self.numbers.entry(value).or_insert(next), value) {
            (number, _) if number != next => self.number(number << 2 | REPEAT),
            (_, Literal::Text(text)) => {
                self.number(text.len() << 2 | TEXT);
                self.bytes.extend_from_slice(text);
            }
            (_, Literal::Array(array)) => {
                self.number(arrays[array].len() << 2 | ARRAY);
                arrays[array].iter().for_each(|&element| self.value(element, arrays));
            }
            (_, Literal::Null) => unreachable!("a bundle that was read has none"),
        }
    }
}

pub(super) enum Content<'a> {
    File(&'a [u8]),
    Bundle(Bundle<'a>),
}

/// The names are ASCII, distinct and not reserved: only the keys have the empty one.
pub(super) fn pack(mut entries: Vec<(&[u8], Content)>) -> Vec<u8> {
    let (mut numbers, mut keys) = (HashMap::new(), Vec::new());
    for (_, content) in &entries {
        let Content::Bundle(bundle) = content else { continue };
        for &(key, _) in &bundle.rows {
            numbers.entry(key).or_insert_with(|| {
                keys.push(Literal::Text(key));
                keys.len() - 1
            });
        }
    }
    let mut dictionary = Encoder::default();
    dictionary.value(Literal::Array(0), &[keys]);
    entries.sort_unstable_by_key(|entry| entry.0);
    let compress = |name: &[u8], bytes: &[u8]| [name, &[0], &word(bytes.len()), &deflate(bytes)].concat();
    let mut compressed = vec![compress(b"", &dictionary.bytes)];
    compressed.par_extend(entries.par_iter().map(|(name, content)| match content {
        Content::File(bytes) => compress(name, bytes),
        Content::Bundle(bundle) => compress(name, &bundle.encode(&numbers)),
    }));
    let (mut pack, mut offset) = (word(compressed.len()).to_vec(), size_of::<u32>() * (compressed.len() + 2));
    for entry in &compressed {
        pack.extend(word(offset));
        offset += entry.len();
    }
    pack.extend(word(offset));
    compressed.iter().for_each(|entry| pack.extend_from_slice(entry));
    pack
}

fn word(number: usize) -> [u8; 4] {
    u32::try_from(number).expect("a JDK's resources are small").to_be_bytes()
}
