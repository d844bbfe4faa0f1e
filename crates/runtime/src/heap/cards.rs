//! The card table: which parts of the old space and of static data may have had a reference stored in them.

use std::ops::Range;

use cortado_abi::{CARD_TABLE, DIRTY_CARD, REFERENCE_SHIFT};

use super::layout::{CARD, Table};

fn card(address: usize) -> *mut u8 {
    (CARD_TABLE as usize + address / CARD) as *mut u8
}

#[inline(always)]
pub fn dirty_card(address: usize) {
    // SAFETY: every object has cards. Threads that race here store the same byte.
    unsafe { card(address).write_volatile(DIRTY_CARD) };
}

#[inline]
pub fn dirty_cards(range: Range<usize>) {
    let mut address = range.start - range.start % CARD;
    while address < range.end {
        dirty_card(address);
        address += CARD;
    }
}

pub fn is_dirty(address: usize) -> bool {
    // SAFETY: every object has cards.
    unsafe { *card(address) != 0 }
}

/// The range starts at a card. The world is stopped.
pub fn clean(range: Range<usize>) {
    // SAFETY: every object has cards.
    unsafe { card(range.start).write_bytes(0, range.len().div_ceil(CARD)) };
}

/// The first run of dirty cards in the range, which starts at a card, cut off at the range's end.
pub fn dirty_run(range: Range<usize>) -> Option<Range<usize>> {
    let mut start = range.start;
    while start < range.end && !is_dirty(start) {
        // SAFETY: the table is followed by more of the same mapping.
        let group = unsafe { card(start).cast::<[u64; 4]>().read_unaligned() };
        start += if group == [0; 4] { size_of_val(&group) * CARD } else { CARD };
    }
    let mut end = start;
    while end < range.end && is_dirty(end) {
        end += CARD;
    }
    (start < range.end).then(|| start..end.min(range.end))
}

/// Notes an object of the old space in the entries of the cards that begin inside it.
#[inline(always)]
pub fn record_object(first_objects: Table<u32>, address: usize, size: usize) {
    let mut card = address.next_multiple_of(CARD);
    while card < address + size {
        first_objects.set(card, (address >> REFERENCE_SHIFT) as u32);
        card += CARD;
    }
}
