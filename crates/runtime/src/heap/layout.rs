//! The address space. One mapping holds, in order: the card table, classes made at run time, the old space,
//! a survivor space, eden, the other survivor space, and the collector's tables. So eden and either survivor
//! space are one range, and compaction only ever moves objects down.

use std::ops::Range;

use cortado_abi::{CARD_SHIFT, CARD_TABLE, HEAP_ADDRESS, SMALL_HEAP_LIMIT};

use crate::arch::WORD;

pub const HEAP: usize = HEAP_ADDRESS as usize;
pub const CARD: usize = 1 << CARD_SHIFT;
/// Past the cards of all that a reference can reach.
pub const CLASS_SPACE: Range<usize> = 0x7800_0000..HEAP;
/// The size of a huge page, and a multiple of every other page size.
pub const GRANULE: usize = 2 << 20;
/// How far past its limit the heap may grow while an error is being reported.
pub const RESERVE: usize = 1 << 20;
const LARGEST_EDEN: usize = if WORD == 8 { 256 << 20 } else { 32 << 20 };

const _: () = assert!(WORD == 8 || Layout::new(super::LARGEST).end - HEAP < SMALL_HEAP_LIMIT as usize);

pub struct Layout {
    /// Where the old space's reservation ends, and the first survivor space begins.
    pub young: usize,
    pub eden: Range<usize>,
    /// Where the second survivor space ends.
    pub end: usize,
}

impl Layout {
    pub const EMPTY: Self = Self { young: 0, eden: 0..0, end: 0 };

    pub const fn new(limit: usize) -> Self {
        // The extra card is for the collector, which copies a little more than a small object.
        let young = HEAP + (limit + RESERVE + CARD).next_multiple_of(GRANULE);
        let eden = if limit / 3 < LARGEST_EDEN { limit / 3 } else { LARGEST_EDEN }.next_multiple_of(GRANULE);
        let survivor = (eden / 2).next_multiple_of(GRANULE);
        let eden = young + survivor..young + survivor + eden;
        Self { young, end: eden.end + survivor, eden }
    }

    fn cards(&self) -> usize {
        (self.end - HEAP) / CARD
    }

    /// A `u64` for each card of the heap: a bit for each of its words.
    pub fn mark_bits(&self) -> Table<u64> {
        Table(self.end as *mut u64)
    }

    /// For each card, where its first live word moves to, as a shifted reference.
    pub fn destinations(&self) -> Table<u32> {
        Table((self.end + self.cards() * 8) as *mut u32)
    }

    /// For each card of the old space, the object that has its first byte, as a shifted reference.
    pub fn first_objects(&self) -> Table<u32> {
        Table((self.end + self.cards() * 12) as *mut u32)
    }

    /// Reserves address space. No memory is used until it is touched.
    pub fn map(&self) -> bool {
        let range = CARD_TABLE as usize..self.end + self.cards() * 16;
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_FIXED_NOREPLACE;
        let access = libc::PROT_READ | libc::PROT_WRITE;
        // SAFETY: this replaces no mapping.
        let mapped = unsafe { libc::mmap(range.start as *mut _, range.len(), access, flags, -1, 0) };
        if mapped as usize != range.start {
            if mapped != libc::MAP_FAILED {
                // SAFETY: it is the new mapping. Old kernels and qemu take the address only as a hint.
                unsafe { libc::munmap(mapped, range.len()) };
            }
            return false;
        }
        // A small program would pay for clearing a whole huge page in each part that it touches.
        advise(range, libc::MADV_NOHUGEPAGE);
        true
    }
}

/// For a program that has shown that it allocates much.
pub fn use_huge_pages(range: Range<usize>) {
    advise(range, libc::MADV_HUGEPAGE);
}

fn advise(range: Range<usize>, advice: libc::c_int) -> bool {
    // SAFETY: the range is in our mapping, and holds nothing if the advice discards it.
    unsafe { libc::madvise(range.start as *mut _, range.len(), advice) == 0 }
}

/// Has the kernel clear pages that will soon be used on another processor, if there are enough to pay for a thread.
pub fn touch_meanwhile(ranges: [Range<usize>; 2]) {
    if ranges.iter().map(Range::len).sum::<usize>() >= 4 * GRANULE {
        let touch = |range: Range<usize>| {
            // In small steps, since each holds a lock that making a thread or a mapping needs.
            let starts = (range.start / GRANULE * GRANULE..range.end).step_by(GRANULE);
            starts.for_each(|start| _ = advise(start..start + GRANULE, libc::MADV_POPULATE_WRITE));
        };
        _ = std::thread::Builder::new()
            .stack_size(64 << 10)
            .spawn(move || ranges.into_iter().for_each(touch));
    }
}

/// Gives free memory back to the system. If that succeeds, it reads as zero.
pub fn release(range: Range<usize>) -> bool {
    advise(range, libc::MADV_DONTNEED)
}

/// The range is free memory of the heap.
pub fn fill(range: Range<usize>, byte: u8) {
    // SAFETY: the whole heap is mapped.
    unsafe { (range.start as *mut u8).write_bytes(byte, range.len()) };
}

/// An entry for each card of the heap, found by an address in the card. Only the holder of the heap's lock
/// uses one.
#[derive(Clone, Copy)]
pub struct Table<T>(*mut T);

impl<T: Copy> Table<T> {
    #[inline(always)]
    pub fn get(self, address: usize) -> T {
        // SAFETY: the address is in the heap, so its entry is mapped.
        unsafe { *self.0.add((address - HEAP) / CARD) }
    }

    #[inline(always)]
    pub fn set(self, address: usize, entry: T) {
        // SAFETY: as for `get`.
        unsafe { *self.0.add((address - HEAP) / CARD) = entry }
    }
}

/// A quarter of this is the default limit.
pub fn physical_memory() -> usize {
    // SAFETY: these have no precondition.
    let [pages, size] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    (pages as usize).saturating_mul(size as usize)
}

/// The memory that a container allows, under either version of control groups.
pub fn container_memory() -> Option<usize> {
    let files = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    files.iter().find_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok())
}
