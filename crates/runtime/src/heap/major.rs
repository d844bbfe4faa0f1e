//! A major collection: it marks every live word of the heap in a bitmap, then slides all live objects to the
//! bottom of the old space. An object's new address follows from the bitmap and one number for each card, so
//! one pass both updates and moves (Kermany and Petrank's Compressor), and no header is disturbed.

use std::ops::Range;

use cortado_abi::{KnownField, OBJECT_ALIGNMENT, REFERENCE_SHIFT};

use super::layout::{CARD, HEAP, Table};
use super::references::{self, Tracer};
use super::slots::{Slot, all_slots, strong_slots};
use super::{Heap, cards};
use crate::object::Object;
use crate::thread::World;

const WORD: usize = OBJECT_ALIGNMENT as usize;
const _: () = assert!(CARD / WORD == u64::BITS as usize);

/// Which bit of its card's entry stands for the word.
fn bit(address: usize) -> usize {
    address % CARD / WORD
}

struct Marker {
    bits: Table<u64>,
    /// Objects whose first word is marked, as shifted references.
    unscanned: Vec<u32>,
    clears_soft: bool,
    discovered: Vec<Object>,
}

impl Marker {
    fn is_marked(&self, object: Object) -> bool {
        object.address() < HEAP || self.bits.get(object.address()) >> bit(object.address()) & 1 != 0
    }

    #[inline(always)]
    fn reach(&mut self, object: Object) {
        if !self.is_marked(object) {
            let address = object.address();
            self.bits.set(address, self.bits.get(address) | 1 << bit(address));
            self.unscanned.push((address >> REFERENCE_SHIFT) as u32);
        }
    }

    fn mark_words(&mut self, mut address: usize, size: usize) {
        let end = address + size;
        while address < end {
            let words = ((end - address) / WORD).min(CARD / WORD - bit(address));
            self.bits
                .set(address, self.bits.get(address) | u64::MAX >> (CARD / WORD - words) << bit(address));
            address += words * WORD;
        }
    }
}

impl Tracer for Marker {
    fn take_discovered(&mut self) -> Vec<Object> {
        std::mem::take(&mut self.discovered)
    }

    fn survivor(&self, object: Object) -> Option<Object> {
        self.is_marked(object).then_some(object)
    }

    fn keep(&mut self, slot: Slot) {
        self.reach(slot.get());
    }

    fn finish(&mut self) {
        while let Some(shifted) = self.unscanned.pop() {
            // SAFETY: `reach` pushed an object.
            let object = unsafe { Object::at((shifted as usize) << REFERENCE_SHIFT) };
            self.mark_words(object.address(), object.size());
            strong_slots(object, |slot| self.keep(slot));
            if object.class().is_reference() {
                let referent = Slot::field(object, KnownField::Referent);
                if references::is_strong(object, self.clears_soft) {
                    self.keep(referent);
                } else if !self.is_marked(referent.get()) {
                    self.discovered.push(object);
                }
            }
        }
    }

    fn store(&mut self, slot: Slot, object: Object) {
        slot.set(object);
    }
}

struct Compactor {
    bits: Table<u64>,
    destinations: Table<u32>,
    /// Nothing below this moves.
    dense_end: usize,
}

fn cards_of(space: &Range<usize>) -> impl Iterator<Item = usize> + use<> {
    (space.start / CARD * CARD..space.end).step_by(CARD)
}

impl Compactor {
    /// Returns where the live objects will end.
    fn plan(&mut self, spaces: &[Range<usize>]) -> usize {
        let mut top = HEAP;
        for card in spaces.iter().flat_map(cards_of) {
            self.destinations.set(card, (top >> REFERENCE_SHIFT) as u32);
            top += self.bits.get(card).count_ones() as usize * WORD;
            if top == card + CARD {
                self.dense_end = top;
            }
        }
        top
    }

    #[inline(always)]
    fn destination(&self, object: Object) -> Object {
        let address = object.address();
        if address < self.dense_end {
            return object;
        }
        let words_before = (self.bits.get(address) & ((1 << bit(address)) - 1)).count_ones();
        // SAFETY: the object will be there before anything reads it.
        unsafe { Object::at(((self.destinations.get(address) + words_before) as usize) << REFERENCE_SHIFT) }
    }

    /// The first live word from `address`, or something not below `end`.
    #[inline(always)]
    fn next_live(&self, mut address: usize, end: usize) -> usize {
        while address < end {
            let bits = self.bits.get(address) >> bit(address);
            if bits != 0 {
                return address + bits.trailing_zeros() as usize * WORD;
            }
            address += CARD - address % CARD;
        }
        address
    }

    fn slide(&self, spaces: &[Range<usize>], first_objects: Table<u32>) {
        let mut to = HEAP;
        for space in spaces {
            let mut from = self.next_live(space.start, space.end);
            while from < space.end {
                // SAFETY: a live word that follows a dead one, or a whole object, begins an object.
                let object = unsafe { Object::at(from) };
                let size = object.size();
                all_slots(object, None, |slot| slot.set(self.destination(slot.get())));
                if to != from {
                    // SAFETY: all that was at `to` is dead or has moved.
                    unsafe { (to as *mut u8).copy_from(from as *const u8, size) };
                }
                cards::record_object(first_objects, to, size);
                to += size;
                from = self.next_live(from + size, space.end);
            }
        }
    }
}

pub fn collect(heap: &mut Heap, world: &World, clears_soft: bool) {
    let bits = heap.layout.mark_bits();
    let mut marker = Marker { bits, unscanned: Vec::new(), clears_soft, discovered: Vec::new() };
    heap.roots.update(world, |object| {
        marker.reach(object);
        object
    });
    marker.finish();
    references::process(&mut marker, &mut heap.roots.pending);

    let mut spaces = heap.spaces();
    spaces.sort_by_key(|space| space.start);
    let mut compactor = Compactor { bits, destinations: heap.layout.destinations(), dense_end: HEAP };
    let top = compactor.plan(&spaces);
    heap.roots.update(world, |object| compactor.destination(object));
    compactor.slide(&spaces, heap.layout.first_objects());

    spaces.iter().flat_map(cards_of).for_each(|card| bits.set(card, 0));
    cards::clean(HEAP..heap.old_top.max(top));
    heap.old_top = top;
    heap.survivors.end = heap.survivors.start;
}
