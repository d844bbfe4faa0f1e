//! Where the references are: in an object, and in the roots.

use std::ops::Range;

use cortado_abi::{ARRAY_DATA_OFFSET, KnownField, REFERENCE_SHIFT, REFERENCE_SIZE, class_flags};

use super::cards;
use super::layout::{CARD, CLASS_SPACE};
use crate::image::{self, image};
use crate::monitor;
use crate::object::{Array, Object, Reference};
use crate::thread::World;

const SLOT: usize = REFERENCE_SIZE as usize;

/// A field or element that holds a reference, while the world is stopped.
#[derive(Clone, Copy)]
pub struct Slot(usize);

impl Slot {
    /// The object is an instance of the field's class.
    pub fn field(object: Object, field: KnownField) -> Self {
        Self(object.address() + image::field(field))
    }

    pub fn address(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub fn get(self) -> Object {
        // SAFETY: a slot holds a reference.
        unsafe { Object::load(self.0) }
    }

    /// This leaves the card as it is.
    #[inline(always)]
    pub fn set(self, object: Object) {
        // SAFETY: a slot holds a reference.
        unsafe { *(self.0 as *mut u32) = (object.address() >> REFERENCE_SHIFT) as u32 };
    }
}

/// Visits the object's slots that lie in the range, other than a referent.
#[inline(always)]
fn strong_slots_in(object: Object, range: Option<&Range<usize>>, mut visit: impl FnMut(Slot)) {
    let class = object.class();
    if !class.is_array() {
        for &offset in class.reference_offsets() {
            let slot = object.address() + offset as usize;
            if range.is_none_or(|range| range.contains(&slot)) {
                visit(Slot(slot));
            }
        }
    } else if class.has(class_flags::HOLDS_REFERENCES) {
        let mut slot = object.address() + ARRAY_DATA_OFFSET as usize;
        // SAFETY: its class says so.
        let mut end = slot + unsafe { Array::<Object>::from_object(object) }.len() * SLOT;
        if let Some(range) = range {
            (slot, end) = (slot.max(range.start), end.min(range.end));
        }
        while slot < end {
            visit(Slot(slot));
            slot += SLOT;
        }
    }
}

#[inline(always)]
pub fn strong_slots(object: Object, visit: impl FnMut(Slot)) {
    strong_slots_in(object, None, visit);
}

/// Visits the object's slots that lie in the range, or all of them. A referent counts.
#[inline(always)]
pub fn all_slots(object: Object, range: Option<&Range<usize>>, mut visit: impl FnMut(Slot)) {
    strong_slots_in(object, range, &mut visit);
    if object.class().is_reference() {
        let referent = Slot::field(object, KnownField::Referent);
        if range.is_none_or(|range| range.contains(&referent.0)) {
            visit(referent);
        }
    }
}

/// Everything outside the heap that refers into it.
pub struct Roots {
    /// The static objects that may be written, by address. It is filled at the first collection.
    static_objects: Vec<u32>,
    /// The classes made at run time, by address.
    pub new_classes: Vec<u32>,
    /// The references that await the reference handler, linked through `discovered`.
    pub pending: Object,
}

impl Roots {
    pub const EMPTY: Self =
        Self { static_objects: Vec::new(), new_classes: Vec::new(), pending: Object::NULL };

    /// Replaces each root, null or not, exactly once.
    pub fn update(&mut self, world: &World, mut update: impl FnMut(Object) -> Object) {
        self.pending = update(self.pending);
        world.threads().for_each(|thread| thread.update_roots(&mut update));
        monitor::update_roots(world, &mut update);
        // Skipping what is not in the heap keeps pages that were never written shared with the file.
        let mut visit = |slot: Slot| {
            if slot.get().address() >= CLASS_SPACE.end {
                slot.set(update(slot.get()));
            }
        };
        let fields = image().static_references;
        (0..fields.count as usize).for_each(|index| visit(Slot(fields.start as usize + index * SLOT)));
        if self.static_objects.is_empty() {
            // SAFETY: that is the type of the span's items.
            self.static_objects = unsafe { image::items::<u32>(image().mutable_objects) }.to_vec();
            self.static_objects.sort_unstable();
        }
        written_slots(&self.static_objects, &mut visit);
        written_slots(&self.new_classes, &mut visit);
    }
}

/// The cards of objects outside the heap are never cleaned, so the rest hold what the compiler put there.
fn written_slots(objects: &[u32], visit: &mut impl FnMut(Slot)) {
    // SAFETY: these are the addresses of objects.
    let object = |address: u32| unsafe { Object::at(address as usize) };
    let (Some(&first), Some(&last)) = (objects.first(), objects.last()) else { return };
    let mut rest = first as usize / CARD * CARD..last as usize + object(last).size();
    while let Some(run) = cards::dirty_run(rest.clone()) {
        let from = objects.partition_point(|&address| address as usize <= run.start).saturating_sub(1);
        for &address in objects[from..].iter().take_while(|&&address| (address as usize) < run.end) {
            all_slots(object(address), Some(&run), &mut *visit);
        }
        rest.start = run.end;
    }
}
