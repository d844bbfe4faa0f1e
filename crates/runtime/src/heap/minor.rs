//! A minor collection. What survives in eden is copied to the empty survivor space while that has room; what
//! survives a second time is promoted. The latest copy is scanned first, so an object lies near what it holds.
//!
//! The heap's limit covers the young objects too, so the old space always has room for them.

use std::ops::Range;

use cortado_abi::{KnownField, REFERENCE_SHIFT, class_flags};

use super::layout::{HEAP, Table};
use super::references::{self, Tracer};
use super::slots::{Slot, all_slots, strong_slots};
use super::{Heap, cards};
use crate::object::Object;
use crate::thread::World;

/// In place of a class, which is aligned. The header's other word then holds the new place.
const FORWARDED: u32 = 1;
/// An object up to this size is copied as if it were this size, which needs no loop.
pub const SMALL: usize = 48;

struct Scavenger {
    condemned: Range<usize>,
    eden: Range<usize>,
    young: usize,
    /// Where the next copy goes in each space.
    survivor_top: usize,
    old_top: usize,
    /// Copies, as shifted references.
    unscanned: Vec<u32>,
    survivor_limit: usize,
    first_objects: Table<u32>,
    discovered: Vec<Object>,
}

pub fn collect(heap: &mut Heap, world: &World) {
    let layout = &heap.layout;
    let (condemned, to) = if heap.survivors.start == layout.young {
        (layout.young..layout.eden.end, layout.eden.end)
    } else {
        (layout.eden.start..layout.end, layout.young)
    };
    let mut scavenger = Scavenger {
        condemned,
        eden: layout.eden.clone(),
        young: layout.young,
        survivor_top: to,
        old_top: heap.old_top,
        unscanned: Vec::new(),
        survivor_limit: to + heap.eden_size / 4,
        first_objects: layout.first_objects(),
        discovered: Vec::new(),
    };
    scavenger.scan_dirty_cards(HEAP..heap.old_top);
    heap.roots
        .update(world, |object| if scavenger.is_condemned(object) { scavenger.copy(object) } else { object });
    scavenger.finish();
    references::process(&mut scavenger, &mut heap.roots.pending);
    heap.survivors = to..scavenger.survivor_top;
    heap.old_top = scavenger.old_top;
}

fn object_at(address: usize) -> Object {
    // SAFETY: each caller has the address of an object.
    unsafe { Object::at(address) }
}

#[inline(always)]
fn forwarded(object: Object) -> Option<Object> {
    // SAFETY: every object has a header.
    let [class, place] = unsafe { *(object.address() as *const [u32; 2]) };
    (class == FORWARDED).then(|| object_at((place as usize) << REFERENCE_SHIFT))
}

impl Scavenger {
    #[inline(always)]
    fn is_condemned(&self, object: Object) -> bool {
        object.address() >= self.condemned.start && object.address() < self.condemned.end
    }

    #[inline(always)]
    fn copy(&mut self, object: Object) -> Object {
        if let Some(copy) = forwarded(object) {
            return copy;
        }
        let (from, size) = (object.address(), object.size());
        let to;
        if self.eden.contains(&from) && self.survivor_top + size <= self.survivor_limit {
            to = self.survivor_top;
            self.survivor_top += size;
        } else {
            to = self.old_top;
            self.old_top += size;
            cards::record_object(self.first_objects, to, size);
        }
        // SAFETY: the memory at `to` is free, and each space has `SMALL` bytes to spare after its last object.
        unsafe {
            if size <= SMALL {
                (to as *mut [u64; SMALL / 8]).write((from as *const [u64; SMALL / 8]).read());
            } else {
                (to as *mut u8).copy_from_nonoverlapping(from as *const u8, size);
            }
            *(from as *mut [u32; 2]) = [FORWARDED, (to >> REFERENCE_SHIFT) as u32];
        }
        let class = object_at(to).class();
        if !class.is_array() || class.has(class_flags::HOLDS_REFERENCES) {
            self.unscanned.push((to >> REFERENCE_SHIFT) as u32);
        }
        object_at(to)
    }

    #[inline(always)]
    fn visit(&mut self, slot: Slot, is_old: bool) {
        let object = slot.get();
        if self.is_condemned(object) {
            let copy = self.copy(object);
            slot.set(copy);
            if is_old && copy.address() >= self.young {
                cards::dirty_card(slot.address());
            }
        }
    }

    /// An old reference may itself be dead, so it must not be enqueued: its referent is kept.
    fn scan_dirty_cards(&mut self, mut rest: Range<usize>) {
        while let Some(run) = cards::dirty_run(rest.clone()) {
            cards::clean(run.clone());
            let mut address = (self.first_objects.get(run.start) as usize) << REFERENCE_SHIFT;
            while address < run.end {
                all_slots(object_at(address), Some(&run), |slot| self.visit(slot, true));
                address += object_at(address).size();
            }
            rest.start = run.end;
        }
    }

    #[cold]
    fn discover(&mut self, reference: Object) {
        let referent = Slot::field(reference, KnownField::Referent);
        if references::is_strong(reference, false) {
            self.keep(referent);
        } else if self.is_condemned(referent.get()) {
            self.discovered.push(reference);
        }
    }
}

impl Tracer for Scavenger {
    fn take_discovered(&mut self) -> Vec<Object> {
        std::mem::take(&mut self.discovered)
    }

    fn survivor(&self, object: Object) -> Option<Object> {
        if self.is_condemned(object) { forwarded(object) } else { Some(object) }
    }

    fn keep(&mut self, slot: Slot) {
        self.visit(slot, slot.address() < self.young);
    }

    fn finish(&mut self) {
        while let Some(shifted) = self.unscanned.pop() {
            let object = object_at((shifted as usize) << REFERENCE_SHIFT);
            let is_old = object.address() < self.young;
            strong_slots(object, |slot| self.visit(slot, is_old));
            if object.class().is_reference() {
                self.discover(object);
            }
        }
    }

    fn store(&mut self, slot: Slot, object: Object) {
        slot.set(object);
        if object.address() >= self.young {
            cards::dirty_card(slot.address());
        }
    }
}
