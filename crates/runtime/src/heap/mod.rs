//! The heap: allocation, and when to collect.
//!
//! Threads allocate from zeroed buffers that they take from eden; large objects go straight to the old space.
//! All objects together stay within the limit, so eden shrinks as the heap fills. A thread holds the heap's
//! lock only in Java state, and never waits for the world to stop while it does.

mod cards;
mod layout;
mod major;
mod minor;
mod references;
mod slots;
mod stress;

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::time::Instant;

pub use cards::{dirty_card, dirty_cards};
use cortado_abi::{ARRAY_LENGTH_OFFSET, LONGEST_ARRAY, OBJECT_ALIGNMENT};
use layout::{CLASS_SPACE, GRANULE, HEAP, Layout, RESERVE};
use slots::Roots;
pub use slots::strong_slots;
pub use stress::{is_stressed, stress};

use crate::error::{Error, ErrorKind, throwing};
use crate::image::Class;
use crate::object::{Object, Reference};
use crate::sync::{self, Permit};
use crate::thread::{Thread, World, blocking};
use crate::{arch, monitor};

/// The range of `-Xmx`. With the young spaces, the largest ends within the 32 GiB that a reference reaches,
/// or within [`cortado_abi::SMALL_HEAP_LIMIT`].
pub const SMALLEST: usize = 2 << 20;
pub const LARGEST: usize = if arch::WORD == 8 { 29 << 10 } else { 896 } << 20;

/// Small enough to be in the cache still when it is used.
const BUFFER: usize = 32 << 10;
const FIRST_EDEN: usize = 4 << 20;
/// Until a program has allocated this much, new memory would cost it more time than a larger eden saves.
const SHORT_RUN: usize = 256 << 20;
/// A heap up to this size has huge pages only in eden. In each other space one would stay mostly empty.
const SMALL_HEAP: usize = 24 << 20;
/// Eden doubles when two minor collections in a row each take more than this part of the time since the last. One
/// may only have lost its processor, and a server's memory would grow with each such accident.
const TOLERATED_SHARE: u32 = 32;
/// The least that the old space grows by between major collections, unless the limit is near.
const OLD_GROWTH: usize = 48 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Collection {
    Minor,
    Major,
    /// A major one that also clears soft references.
    LastResort,
}

struct Heap {
    layout: Layout,
    limit: usize,
    /// The default limit is lowered to suit a container only once that matters, since it means reading files.
    limit_is_provisional: bool,
    /// The parts in use.
    eden: Range<usize>,
    survivors: Range<usize>,
    old_top: usize,
    /// How much of eden may fill before a collection.
    eden_size: usize,
    /// A major collection is due when the old space passes this address.
    old_threshold: usize,
    /// From these addresses on, each space is still zero.
    eden_untouched: usize,
    old_untouched: usize,
    class_top: usize,
    /// How much the collections so far have found in eden.
    allocated: usize,
    uses_huge_pages: bool,
    resumed: Option<Instant>,
    /// Whether the last minor collection took more than its share.
    was_costly: bool,
    roots: Roots,
    has_reference_handler: bool,
}

static HEAP_STATE: Mutex<Heap> = Mutex::new(Heap {
    layout: Layout::EMPTY,
    limit: 0,
    limit_is_provisional: false,
    eden: 0..0,
    survivors: 0..0,
    old_top: HEAP,
    eden_size: 0,
    old_threshold: HEAP,
    eden_untouched: 0,
    old_untouched: HEAP,
    class_top: CLASS_SPACE.start,
    allocated: 0,
    uses_huge_pages: false,
    resumed: None,
    was_costly: false,
    roots: Roots::EMPTY,
    has_reference_handler: false,
});

static REFERENCES_PENDING: Permit = Permit::new();

/// Reserves the address space. With a `stress_interval` other than 0, see [`stress`].
pub fn reserve(requested: Option<usize>, stress_interval: usize) -> Result<(), String> {
    let default = || (layout::physical_memory() / 4).clamp(SMALLEST, arch::LARGEST_DEFAULT_HEAP);
    let mut limit = requested.unwrap_or_else(default);
    while !Layout::new(limit).map() {
        if requested.is_some() || limit < 2 * SMALLEST {
            return Err(format!("cannot reserve address space for a heap of {} MB: see -Xmx", limit >> 20));
        }
        limit /= 2;
    }
    let heap = &mut *sync::lock(&HEAP_STATE);
    heap.layout = Layout::new(limit);
    heap.limit = limit / layout::CARD * layout::CARD;
    heap.limit_is_provisional = requested.is_none();
    heap.eden = heap.layout.eden.start..heap.layout.eden.start;
    heap.eden_untouched = heap.eden.start;
    heap.survivors = heap.layout.young..heap.layout.young;
    heap.eden_size = FIRST_EDEN.min(heap.largest_eden());
    heap.set_old_threshold();
    stress::INTERVAL.store(stress_interval, Relaxed);
    Ok(())
}

/// Memory that a thread has taken, and the part of it that it must still clear.
struct Claim {
    memory: Range<usize>,
    stale_end: usize,
}

impl Heap {
    fn spaces(&self) -> [Range<usize>; 3] {
        [HEAP..self.old_top, self.survivors.clone(), self.eden.clone()]
    }

    fn used(&self) -> usize {
        self.old_top - HEAP + self.survivors.len() + self.eden.len()
    }

    fn free(&self) -> usize {
        self.limit.saturating_sub(self.used())
    }

    fn largest_eden(&self) -> usize {
        self.layout.eden.len().min(self.limit / 3 / layout::CARD * layout::CARD)
    }

    fn settle_limit(&mut self) {
        if std::mem::take(&mut self.limit_is_provisional)
            && let Some(memory) = layout::container_memory()
        {
            self.limit = self.limit.min((memory / 4).next_multiple_of(GRANULE).max(SMALLEST));
            self.eden_size = self.eden_size.min(self.largest_eden());
            self.set_old_threshold();
        }
    }

    fn set_old_threshold(&mut self) {
        let live = self.old_top - HEAP;
        let growth = live.max(OLD_GROWTH).max(self.eden_size);
        self.old_threshold = self.old_top + growth.min(self.limit.saturating_sub(live) / 4 * 3);
    }

    fn is_large(&self, size: usize) -> bool {
        size > self.eden_size / 2
    }

    /// At least `size` bytes of eden, and up to `wanted`.
    fn claim_young(&mut self, size: usize, wanted: usize) -> Option<Claim> {
        let room = (self.layout.eden.start + self.eden_size).saturating_sub(self.eden.end).min(self.free());
        let memory = (size <= room).then(|| self.eden.end..self.eden.end + wanted.min(room))?;
        let stale_end = self.eden_untouched.min(memory.end);
        self.eden.end = memory.end;
        self.eden_untouched = self.eden_untouched.max(memory.end);
        Some(Claim { memory, stale_end })
    }

    /// The caller has checked that there is room.
    fn claim_old(&mut self, size: usize) -> Claim {
        let memory = self.old_top..self.old_top + size;
        cards::record_object(self.layout.first_objects(), memory.start, size);
        if size <= cortado_abi::FRESH_OBJECT_SIZE as usize {
            cards::dirty_cards(memory.clone());
        }
        let stale_end = self.old_untouched.min(memory.end);
        self.old_top = memory.end;
        self.old_untouched = self.old_untouched.max(memory.end);
        Claim { memory, stale_end }
    }

    /// Memory for an object, without collecting. A claim of eden may be up to `wanted` bytes.
    fn claim(&mut self, size: usize, wanted: usize, thread: &Thread) -> Option<Claim> {
        if self.resumed.is_none() && self.used() + size > GRANULE / 2 {
            layout::use_huge_pages(self.layout.eden.clone());
            self.resumed = Some(Instant::now());
        }
        if !self.uses_huge_pages && self.used() + size > SMALL_HEAP {
            self.uses_huge_pages = true;
            layout::use_huge_pages(HEAP..self.layout.end);
        }
        if size > self.free() {
            let fits = thread.uses_reserve.load(Relaxed) && self.used() + size <= self.limit + RESERVE;
            fits.then(|| self.claim_old(size))
        } else if self.is_large(size) {
            (self.old_top + size <= self.old_threshold).then(|| self.claim_old(size))
        } else {
            self.claim_young(size, wanted)
        }
    }

    /// Collects, ever harder, until there is room.
    fn collect_and_claim(&mut self, world: &mut World, size: usize, wanted: usize) -> Option<Claim> {
        let thread = Thread::current();
        // Another thread may have collected while this one waited.
        if let Some(claim) = self.claim(size, wanted, thread) {
            return Some(claim);
        }
        self.settle_limit();
        // With less than this to spare, a program would do little but collect.
        let needed = size + self.limit / 256;
        if !self.is_large(size) && self.old_top <= self.old_threshold {
            self.collect(world, Collection::Minor);
            if self.free() >= needed
                && let Some(claim) = self.claim(size, wanted, thread)
            {
                return Some(claim);
            }
        }
        for collection in [Collection::Major, Collection::LastResort] {
            self.collect(world, collection);
            if self.free() >= needed {
                let young = if self.is_large(size) { None } else { self.claim_young(size, wanted) };
                let claim = young.unwrap_or_else(|| self.claim_old(size));
                self.set_old_threshold();
                return Some(claim);
            }
        }
        self.claim(size, size, thread).filter(|_| thread.uses_reserve.load(Relaxed))
    }

    fn collect(&mut self, world: &mut World, collection: Collection) {
        let _pause = crate::natives::inspection::Pause::begin(collection, self.used());
        let (started, before) = (Instant::now(), self.spaces());
        if is_stressed() {
            stress::verify(self, world, collection);
        }
        world.threads().for_each(Thread::drop_allocation_buffer);
        monitor::deflate_idle(world);
        match collection {
            Collection::Minor => minor::collect(self, world),
            Collection::Major | Collection::LastResort => {
                major::collect(self, world, collection == Collection::LastResort);
                self.set_old_threshold();
            }
        }
        self.old_untouched = self.old_untouched.max(self.old_top + minor::SMALL);
        self.allocated = self.allocated.saturating_add(self.eden.len());
        self.eden = self.layout.eden.start..self.layout.eden.start;
        if is_stressed() {
            self.poison(before);
        } else {
            self.resize(collection, started, self.old_top.saturating_sub(before[0].end));
        }
        if !self.roots.pending.is_null() {
            self.has_reference_handler =
                self.has_reference_handler || cfg!(test) || world.start_reference_handler();
            REFERENCES_PENDING.give();
        }
    }

    fn poison(&mut self, [old, survivors, eden]: [Range<usize>; 3]) {
        // Eden goes on from where it was, so a stale reference finds poison and not the next object.
        if eden.end < self.layout.eden.start + self.eden_size / 8 {
            self.eden = eden.end..eden.end;
        }
        for freed in [self.old_top..old.end, survivors, eden] {
            layout::fill(freed, stress::POISON);
        }
    }

    fn resize(&mut self, collection: Collection, started: Instant, promoted: usize) {
        let now = Instant::now();
        let period = self.resumed.replace(now).map(|resumed| now - resumed);
        if collection == Collection::Minor {
            let is_costly = period.is_some_and(|period| (now - started) * TOLERATED_SHARE > period);
            if std::mem::replace(&mut self.was_costly, is_costly) && is_costly && self.allocated >= SHORT_RUN
            {
                self.eden_size = (self.eden_size * 2).min(self.largest_eden());
                self.was_costly = false;
            }
            let eden = self.eden_untouched..self.eden.start + self.eden_size;
            let old = self.old_untouched..(self.old_top + promoted).min(self.layout.young);
            layout::touch_meanwhile([eden, old]);
            return;
        }
        let kept = self.old_threshold.max(self.old_top + minor::SMALL).next_multiple_of(GRANULE);
        if kept < self.old_untouched && layout::release(kept..self.old_untouched.next_multiple_of(GRANULE)) {
            self.old_untouched = kept;
        }
    }
}

/// The address of `size` bytes of zeros, which must be made an object before the next safepoint.
#[inline(never)]
fn allocate_slowly(thread: &Thread, size: usize) -> Result<usize, Error> {
    if is_stressed() {
        stress();
    }
    // A loop that only allocates, as in a recursion, has no other safepoint.
    thread.poll();
    let takes_buffer = size <= BUFFER / 8 && !is_stressed();
    let wanted = if takes_buffer { BUFFER } else { size };
    let claim = sync::lock(&HEAP_STATE).claim(size, wanted, thread);
    let claim = claim.or_else(|| {
        let mut world = World::stop();
        sync::lock(&HEAP_STATE).collect_and_claim(&mut world, size, wanted)
    });
    let Claim { memory, stale_end } = claim.ok_or(ErrorKind::HeapExhausted)?;
    layout::fill(memory.start..stale_end, 0);
    if memory.len() > size {
        thread.header.allocation_top.store(memory.start + size, Relaxed);
        thread.header.allocation_end.store(memory.end, Relaxed);
    }
    Ok(memory.start)
}

/// A zeroed instance. The length is ignored unless it is an array. This may collect.
#[inline]
pub fn allocate(class: Class, length: usize) -> Result<Object, Error> {
    if class.is_array() && length > LONGEST_ARRAY as usize {
        return Err(Error::new(ErrorKind::OutOfMemory, "Requested array size exceeds VM limit"));
    }
    // An array's size may pass what a 32-bit word holds. Any size that no heap has room for fails alike.
    let within_word = || length.min((LARGEST + 2 * RESERVE) >> class.element_shift());
    let (thread, size) = (Thread::current(), class.size_of(within_word));
    let mut address = thread.header.allocation_top.load(Relaxed);
    if size <= thread.header.allocation_end.load(Relaxed) - address {
        thread.header.allocation_top.store(address + size, Relaxed);
    } else {
        address = allocate_slowly(thread, size)?;
    }
    // SAFETY: the memory is this thread's, and with this header it is an object.
    unsafe {
        *(address as *mut u32) = class.address();
        if class.is_array() {
            *((address + ARRAY_LENGTH_OFFSET as usize) as *mut u32) = length as u32;
        }
        // Another thread that sees the reference must see the header.
        std::sync::atomic::fence(Release);
        Ok(Object::at(address))
    }
}

#[unsafe(no_mangle)]
extern "C" fn cortado_allocate(class: u32, _size: usize, length: u32) -> Object {
    // SAFETY: compiled code passes a class.
    throwing(|| allocate(unsafe { Class::at(class) }, length as usize))
}

/// The address of zeroed memory that never moves, which must be made a class before the next safepoint.
pub fn allocate_class(size: usize) -> Result<usize, Error> {
    let mut heap = sync::lock(&HEAP_STATE);
    let (address, size) = (heap.class_top, size.next_multiple_of(OBJECT_ALIGNMENT as usize));
    if size > CLASS_SPACE.end - address {
        return Err(Error::new(ErrorKind::OutOfMemory, "Metaspace"));
    }
    heap.class_top += size;
    heap.roots.new_classes.push(address as u32);
    Ok(address)
}

pub fn collect(collection: Collection) {
    let mut world = World::stop();
    sync::lock(&HEAP_STATE).collect(&mut world, collection);
}

/// In bytes, as `java.lang.Runtime` reports them.
pub struct Usage {
    pub used: usize,
    pub total: usize,
    pub limit: usize,
}

pub fn usage() -> Usage {
    let mut heap = sync::lock(&HEAP_STATE);
    heap.settle_limit();
    let header = &Thread::current().header;
    let unused_buffer = header.allocation_end.load(Relaxed) - header.allocation_top.load(Relaxed);
    let total = (heap.old_threshold - HEAP + heap.eden_size).max(heap.used()).min(heap.limit);
    Usage { used: (heap.used() - unused_buffer).min(total), total, limit: heap.limit }
}

pub fn has_pending_references() -> bool {
    !sync::lock(&HEAP_STATE).roots.pending.is_null()
}

/// For the reference handler.
pub fn await_pending_references() {
    while !has_pending_references() {
        blocking(|| REFERENCES_PENDING.take(None));
    }
}

/// The head of a list that is linked through `Reference.discovered`.
pub fn take_pending_references() -> Object {
    std::mem::replace(&mut sync::lock(&HEAP_STATE).roots.pending, Object::NULL)
}

#[cfg(test)]
mod tests;
