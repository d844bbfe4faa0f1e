//! `CORTADO_GC_STRESS=N`: a collection at every Nth allocation or poll, to find references that the compiler
//! or the runtime failed to declare. Freed memory is poisoned, and references are checked before each one.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cortado_abi::{DATA_ADDRESS, KnownClass, OBJECT_ALIGNMENT};

use super::layout::HEAP;
use super::slots::all_slots;
use super::{Collection, HEAP_STATE, Heap, cards};
use crate::object::Object;
use crate::signals::fatal;
use crate::thread::{Thread, World};
use crate::{image, sync};

/// As a class or a reference it points at nothing, and as a length it is negative.
pub const POISON: u8 = 0xfb;

/// A stack that is N times this deep gets 1/N of the collections, or overflowing it would take quadratic time.
const SHALLOW: usize = 8 << 10;

pub static INTERVAL: AtomicUsize = AtomicUsize::new(0);
static SAFEPOINTS: AtomicUsize = AtomicUsize::new(0);
static SINCE_MAJOR: AtomicUsize = AtomicUsize::new(0);

#[inline]
pub fn is_stressed() -> bool {
    INTERVAL.load(Relaxed) != 0
}

/// Counts a safepoint, and collects if it is time.
#[cold]
pub fn stress() {
    let interval = INTERVAL.load(Relaxed).saturating_mul((Thread::current().stack_in_use() / SHALLOW).max(1));
    if !SAFEPOINTS.fetch_add(1, Relaxed).is_multiple_of(interval) {
        return;
    }
    let Some(mut world) = World::try_stop() else { return Thread::current().poll() };
    let mut heap = sync::lock(&HEAP_STATE);
    // A major collection takes time in proportion to the heap, so a larger one gets fewer.
    let is_major = SINCE_MAJOR.fetch_add(1, Relaxed) >= 7 + (heap.old_top - HEAP) / 1024;
    if is_major {
        SINCE_MAJOR.store(0, Relaxed);
    }
    heap.collect(&mut world, if is_major { Collection::Major } else { Collection::Minor });
}

fn is_object(object: Object, spaces: &[Range<usize>]) -> bool {
    let is_aligned = |address: usize| address.is_multiple_of(OBJECT_ALIGNMENT as usize);
    let is_static = |address: usize| (DATA_ADDRESS as usize..HEAP).contains(&address) && is_aligned(address);
    let address = object.address();
    (is_static(address) || is_aligned(address) && spaces.iter().any(|space| space.contains(&address)))
        && is_static(object.class().address() as usize)
        && object.class().object().class() == image::class(KnownClass::String).object().class()
}

/// Checks the roots and the young objects, and before a major collection the old ones and their cards.
pub fn verify(heap: &mut Heap, world: &World, collection: Collection) {
    let (spaces, young) = (heap.spaces(), heap.layout.young);
    let is_valid = |object: Object| object == Object::NULL || is_object(object, &spaces);
    heap.roots.update(world, |root| {
        if !is_valid(root) {
            fatal(format_args!("a root holds {:#x}, which is no object", root.address()));
        }
        root
    });
    // Under stress there are no allocation buffers, so eden has no gaps either.
    for space in spaces.iter().filter(|space| space.start >= young || collection != Collection::Minor) {
        let mut address = space.start;
        while address < space.end {
            // SAFETY: objects lie end to end, and this one is checked before it is used.
            let object = unsafe { Object::at(address) };
            if !is_valid(object) {
                fatal(format_args!("the header at {address:#x} is damaged"));
            }
            all_slots(object, None, |slot| {
                let (target, offset) = (slot.get().address(), slot.address() - address);
                let problem = if !is_valid(slot.get()) {
                    "is no object"
                } else if address < young && target >= young && !cards::is_dirty(slot.address()) {
                    "is young, and the card is clean"
                } else {
                    return;
                };
                let class = object.class().name();
                fatal(format_args!("offset {offset} of a {class} holds {target:#x}, which {problem}"));
            });
            address += object.size();
        }
    }
}
