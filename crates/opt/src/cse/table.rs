//! A hash table whose changes are undone when the walk leaves the scope that made them.
//!
//! A scope is known by its depth. Slots form a stack and each chain starts with its newest slot, so undoing
//! an insertion pops both. A table with few slots, as most are, is searched without hashing.

use std::hash::{BuildHasher, Hash};

use cortado_ir::refill;
use foldhash::fast::FixedState;

const LINEAR_SEARCH_LIMIT: usize = 8;
const END: u32 = u32::MAX;

struct Slot<K, V> {
    key: K,
    value: V,
    depth: u32,
    hash: u32,
    next: u32,
}

pub(super) struct ScopedTable<K, V> {
    slots: Vec<Slot<K, V>>,
    /// Empty until there are too many slots to search. Then its length is a power of two.
    chains: Vec<u32>,
    /// Values that were overwritten: the depth at which that happened, the slot, and what it held.
    overwritten: Vec<(u32, u32, V)>,
    depth: u32,
    collides: bool,
}

impl<K, V> Default for ScopedTable<K, V> {
    fn default() -> Self {
        Self { slots: Vec::new(), chains: Vec::new(), overwritten: Vec::new(), depth: 0, collides: false }
    }
}

impl<K: Copy + Eq + Hash, V: Copy> ScopedTable<K, V> {
    pub fn reset(&mut self, collides: bool) {
        self.slots.clear();
        self.chains.clear();
        self.overwritten.clear();
        (self.depth, self.collides) = (0, collides);
    }

    /// Closes every scope at this depth or deeper, and opens a new one.
    #[inline]
    pub fn open(&mut self, depth: u32) {
        self.depth = depth;
        while let Some((_, slot, value)) = self.overwritten.pop_if(|(made, ..)| *made >= depth) {
            self.slots[slot as usize].value = value;
        }
        while let Some(slot) = self.slots.pop_if(|slot| slot.depth >= depth) {
            if let Some(mask) = self.chains.len().checked_sub(1) {
                self.chains[slot.hash as usize & mask] = slot.next;
            }
        }
    }

    #[inline]
    pub fn get(&self, key: &K) -> Option<V> {
        self.find(key).ok().map(|slot| self.slots[slot].value)
    }

    pub fn insert(&mut self, key: K, value: V) {
        match self.find(&key) {
            Ok(slot) => {
                let old = std::mem::replace(&mut self.slots[slot].value, value);
                self.overwritten.push((self.depth, slot as u32, old));
            }
            Err(hash) => {
                self.slots.push(Slot { key, value, depth: self.depth, hash, next: END });
                if self.slots.len() > self.chains.len().max(LINEAR_SEARCH_LIMIT) {
                    self.grow();
                } else if !self.chains.is_empty() {
                    self.link(self.slots.len() - 1);
                }
            }
        }
    }

    /// The key's slot, or else its hash.
    #[inline]
    fn find(&self, key: &K) -> Result<usize, u32> {
        let Some(mask) = self.chains.len().checked_sub(1) else {
            return self.slots.iter().position(|slot| slot.key == *key).ok_or(0);
        };
        let hash = self.hash(key);
        let mut index = self.chains[hash as usize & mask];
        while let Some(slot) = self.slots.get(index as usize) {
            if slot.hash == hash && slot.key == *key {
                return Ok(index as usize);
            }
            index = slot.next;
        }
        Err(hash)
    }

    #[inline]
    fn hash(&self, key: &K) -> u32 {
        if self.collides { 0 } else { FixedState::default().hash_one(key) as u32 }
    }

    fn link(&mut self, index: usize) {
        let chain = self.slots[index].hash as usize & (self.chains.len() - 1);
        self.slots[index].next = std::mem::replace(&mut self.chains[chain], index as u32);
    }

    #[cold]
    fn grow(&mut self) {
        let has_hashes = !self.chains.is_empty();
        refill(&mut self.chains, 4 * self.slots.len().next_power_of_two(), END);
        for index in 0..self.slots.len() {
            if !has_hashes {
                self.slots[index].hash = self.hash(&self.slots[index].key);
            }
            self.link(index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closing_a_scope_undoes_it_however_the_table_grew() {
        for collides in [false, true] {
            let mut table = ScopedTable::default();
            table.reset(collides);
            (0..5).for_each(|key| table.insert(key, 0));
            table.open(1);
            (3..200).for_each(|key| table.insert(key, 1));
            table.open(2);
            table.insert(4, 2);
            assert_eq!([2, 3, 4, 199].map(|key| table.get(&key)), [Some(0), Some(1), Some(2), Some(1)]);
            table.open(1);
            assert_eq!([2, 3, 4, 199].map(|key| table.get(&key)), [Some(0), Some(0), Some(0), None]);
        }
    }
}
