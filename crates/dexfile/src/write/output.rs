//! The bytes of a file as they grow: numbers, and items counted by section.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use sha1::{Digest, Sha1};

use crate::format::{header, section};

pub(super) trait Put {
    fn u16(&mut self, value: u16);
    fn u32(&mut self, value: u32);
    fn uleb(&mut self, value: u32);
    fn sleb(&mut self, value: i32);
    fn set_u32(&mut self, at: usize, value: u32);
}

impl Put for Vec<u8> {
    #[inline]
    fn u16(&mut self, value: u16) {
        self.extend_from_slice(&value.to_le_bytes());
    }

    #[inline]
    fn u32(&mut self, value: u32) {
        self.extend_from_slice(&value.to_le_bytes());
    }

    #[inline]
    fn uleb(&mut self, mut value: u32) {
        while value >= 0x80 {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8);
    }

    #[inline]
    fn sleb(&mut self, mut value: i32) {
        while !(-0x40..0x40).contains(&value) {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8 & 0x7f);
    }

    #[inline]
    fn set_u32(&mut self, at: usize, value: u32) {
        self[at..at + 4].copy_from_slice(&value.to_le_bytes());
    }
}

#[derive(Clone, Copy)]
pub(super) struct Section {
    pub kind: u16,
    pub count: u32,
    pub offset: u32,
}

/// The items of a section must be added one after another.
#[derive(Default)]
pub(super) struct Output {
    pub bytes: Vec<u8>,
    pub sections: Vec<Section>,
    /// The shared items of the last section, each with its hash.
    shared: HashTable<(u64, Range<u32>)>,
}

impl Output {
    /// Adds an item, and returns its offset.
    #[inline]
    pub fn item(&mut self, kind: u16, write: impl FnOnce(&mut Vec<u8>)) -> u32 {
        use section::*;
        if !matches!(kind, CLASS_DATA | STRING_DATA | DEBUG_INFO | ANNOTATIONS | ENCODED_ARRAYS) {
            self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        }
        let offset = self.bytes.len() as u32;
        match self.sections.last_mut() {
            Some(last) if last.kind == kind => last.count += 1,
            _ => {
                self.sections.push(Section { kind, count: 1, offset });
                self.shared.clear();
            }
        }
        write(&mut self.bytes);
        offset
    }

    /// Adds an item unless its section has an equal one.
    #[inline]
    pub fn shared_item(&mut self, kind: u16, write: impl FnOnce(&mut Vec<u8>)) -> u32 {
        let before = self.bytes.len();
        let offset = self.item(kind, write);
        let item = &self.bytes[offset as usize..];
        let hash = foldhash::fast::FixedState::default().hash_one(item);
        let is_it = |(other, at): &(u64, Range<u32>)| {
            *other == hash && self.bytes.get(at.start as usize..at.end as usize) == Some(item)
        };
        match self.shared.entry(hash, is_it, |entry| entry.0) {
            Entry::Vacant(entry) => entry.insert((hash, offset..self.bytes.len() as u32)).get().1.start,
            Entry::Occupied(entry) => {
                self.bytes.truncate(before);
                self.sections.last_mut().expect("the item opened it").count -= 1;
                entry.get().1.start
            }
        }
    }

    /// Adds a table of zeros, to be filled in, and returns its offset.
    pub fn table(&mut self, kind: u16, count: usize) -> usize {
        let offset = self.bytes.len();
        if count > 0 {
            self.sections.push(Section { kind, count: count as u32, offset: offset as u32 });
            self.bytes.resize(offset + count * section::ROW_SIZES[usize::from(kind)], 0);
        }
        offset
    }

    /// Adds sections that were written as if at offset zero, and need no alignment.
    pub fn append(&mut self, other: &Self) {
        let base = self.bytes.len() as u32;
        self.sections.extend(
            other.sections.iter().map(|&section| Section { offset: section.offset + base, ..section }),
        );
        self.bytes.extend_from_slice(&other.bytes);
    }

    pub fn set_row(&mut self, at: usize, words: impl IntoIterator<Item = u32>) {
        words.into_iter().enumerate().for_each(|(word, value)| self.bytes.set_u32(at + 4 * word, value));
    }
}

/// Fills in the signature and the checksum.
pub(super) fn seal(mut file: Vec<u8>) -> Vec<u8> {
    let signature = Sha1::digest(&file[header::FILE_SIZE..]);
    file[header::SIGNATURE..header::FILE_SIZE].copy_from_slice(&signature);
    let checksum = libdeflater::adler32(&file[header::SIGNATURE..]);
    file.set_u32(header::CHECKSUM, checksum);
    file
}
