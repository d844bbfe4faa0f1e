//! The part of a class that follows its constant pool, written with provisional indices. Linking keeps
//! the entries that those lead to, numbers them, and patches each index.

use std::ops::Range;

use crate::bytes::{set_u16, u16_at};
use crate::entries::{links, tag};
use crate::pool::Pool;

#[derive(Clone, Copy)]
struct Patch {
    at: u32,
    /// The operand of an `ldc`, which has no room for it. Otherwise 0, and the index is in place.
    narrow: u16,
}

#[derive(Default)]
pub(crate) struct Output {
    bytes: Vec<u8>,
    /// In increasing order.
    patches: Vec<Patch>,
}

impl Output {
    pub fn with_capacity(bytes: usize) -> Self {
        Self { bytes: Vec::with_capacity(bytes), patches: Vec::with_capacity(bytes / 5) }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.bytes.truncate(len);
        while self.patches.pop_if(|patch| patch.at as usize >= len).is_some() {}
    }

    #[inline]
    pub fn u8(&mut self, value: u8) {
        self.bytes.push(value);
    }

    #[inline]
    pub fn array<const N: usize>(&mut self, bytes: [u8; N]) {
        self.bytes.extend_from_slice(&bytes);
    }

    #[inline]
    pub fn u16(&mut self, value: u16) {
        self.array(value.to_be_bytes());
    }

    #[inline]
    pub fn u32(&mut self, value: u32) {
        self.array(value.to_be_bytes());
    }

    #[inline]
    pub fn reserve_u16(&mut self) -> usize {
        self.u16(0);
        self.len() - 2
    }

    #[inline]
    pub fn set_u16(&mut self, at: usize, value: u16) {
        set_u16(&mut self.bytes, at, value);
    }

    #[inline]
    pub fn set_u32(&mut self, at: usize, value: u32) {
        self.bytes[at..at + 4].copy_from_slice(&value.to_be_bytes());
    }

    #[inline]
    pub fn index(&mut self, index: u16) {
        self.patches.push(Patch { at: self.len() as u32, narrow: 0 });
        self.u16(index);
    }

    /// 0 stands for none.
    pub fn optional_index(&mut self, index: Option<u16>) {
        match index {
            Some(index) => self.index(index),
            None => self.u16(0),
        }
    }

    #[inline]
    pub fn narrow_index(&mut self, index: u16) {
        self.patches.push(Patch { at: self.len() as u32, narrow: index });
        self.u8(0);
    }

    /// Appends `source[range]`. `indices` is sorted, and holds the offsets in `source` of pool indices.
    pub fn copy(&mut self, source: &[u8], range: Range<usize>, indices: &[u32]) {
        let shift = (self.len() as u32).wrapping_sub(range.start as u32);
        let first = indices.partition_point(|&offset| (offset as usize) < range.start);
        let inside = indices[first..].iter().take_while(|&&offset| (offset as usize) < range.end);
        self.patches.extend(inside.map(|offset| Patch { at: offset.wrapping_add(shift), narrow: 0 }));
        self.bytes.extend_from_slice(&source[range]);
    }

    /// Returns what [`Output::end_attribute`] needs.
    #[inline]
    pub fn begin_attribute(&mut self, name: u16) -> usize {
        self.index(name);
        self.u32(0);
        self.len()
    }

    #[inline]
    pub fn end_attribute(&mut self, start: usize) {
        self.set_u32(start - 4, (self.len() - start) as u32);
    }

    #[inline]
    fn provisional(&self, patch: Patch) -> u16 {
        if patch.narrow == 0 { u16_at(&self.bytes, patch.at as usize) } else { patch.narrow }
    }

    /// The whole class. `prefix` is its magic and version. With `is_pinned`, the input's entries all keep
    /// their indices.
    pub fn link(mut self, prefix: &[u8], pool: &Pool, is_pinned: bool, size_hint: usize) -> Vec<u8> {
        const UNUSED: u16 = 0;
        const USED: u16 = u16::MAX;
        let mut numbers = vec![UNUSED; pool.count()];
        numbers[..if is_pinned { pool.entries.count() } else { 0 }].fill(USED);
        fn mark(pool: &Pool, numbers: &mut [u16], index: u16) {
            if std::mem::replace(&mut numbers[usize::from(index)], USED) == UNUSED {
                let entry = pool.get(index);
                links(entry[0]).iter().for_each(|&(offset, _)| mark(pool, numbers, u16_at(entry, offset)));
            }
        }
        self.patches.iter().for_each(|&patch| mark(pool, &mut numbers, self.provisional(patch)));

        // Dropping entries only lowers indices, so an `ldc` needs help only if its index was never narrow.
        let narrow = self.patches.iter().map(|patch| patch.narrow).filter(|&index| index != 0);
        let moves_narrow = narrow.clone().any(|index| index > u16::from(u8::MAX));
        let (mut order, mut count) = (Vec::with_capacity(pool.count()), 1);
        for index in narrow.filter(|_| moves_narrow).chain(1..pool.count() as u16) {
            if let (USED, Some(&entry_tag)) = (numbers[usize::from(index)], pool.get(index).first()) {
                numbers[usize::from(index)] = count;
                count += if matches!(entry_tag, tag::LONG | tag::DOUBLE) { 2 } else { 1 };
                order.push(index);
            }
        }

        let mut class = Vec::with_capacity(size_hint);
        class.extend_from_slice(prefix);
        class.extend(count.to_be_bytes());
        for index in order {
            let (entry, start) = (pool.get(index), class.len());
            class.extend_from_slice(entry);
            for &(offset, _) in links(entry[0]) {
                set_u16(&mut class, start + offset, numbers[usize::from(u16_at(entry, offset))]);
            }
        }
        for index in 0..self.patches.len() {
            let patch = self.patches[index];
            let number = numbers[usize::from(self.provisional(patch))];
            match patch.narrow {
                0 => self.set_u16(patch.at as usize, number),
                _ => {
                    self.bytes[patch.at as usize] =
                        u8::try_from(number).expect("at most 255 constants are narrow")
                }
            }
        }
        class.extend_from_slice(&self.bytes);
        class
    }
}
