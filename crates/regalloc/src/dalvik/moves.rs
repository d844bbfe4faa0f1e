//! Puts moves that happen at once into an order in which no source is overwritten before it is read. Unlike native
//! locations, pairs may overlap by one register, so one move can hold up two, and cycles can interlock.

use std::ops::Range;

/// One move. `tag` is the caller's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer<T> {
    pub to: u16,
    pub from: u16,
    pub width: u16,
    pub tag: T,
}

fn words(first: u16, width: u16) -> Range<usize> {
    usize::from(first)..usize::from(first) + usize::from(width)
}

const NONE: u32 = u32::MAX;

pub struct ParallelMove<T> {
    pending: Vec<Option<Transfer<T>>>,
    ordered: Vec<Transfer<T>>,
    /// By register: how many pending moves read it, and which writes it. All are unset between uses.
    readers: Vec<u32>,
    writers: Vec<u32>,
    ready: Vec<u32>,
}

impl<T> Default for ParallelMove<T> {
    fn default() -> Self {
        let (pending, ordered) = Default::default();
        Self { pending, ordered, readers: Vec::new(), writers: Vec::new(), ready: Vec::new() }
    }
}

impl<T: Copy> ParallelMove<T> {
    /// No two destinations may overlap.
    #[inline]
    pub fn add(&mut self, step: Transfer<T>) {
        if step.to != step.from {
            self.pending.push(Some(step));
        }
    }

    /// The moves that the last call of [`ParallelMove::sequence`] put in order.
    #[inline]
    pub fn ordered(&self) -> &[Transfer<T>] {
        &self.ordered
    }

    /// Orders the moves that were added, and forgets them. Returns how many registers from `spare` on it takes to
    /// break their cycles. If the frame has fewer, the order is of no use.
    #[inline]
    pub fn sequence(&mut self, spare: u16) -> u16 {
        self.ordered.clear();
        if self.pending.len() <= 1 {
            self.ordered.extend(self.pending.pop().flatten());
            return 0;
        }
        self.count_readers();
        self.ready.extend((0..self.pending.len() as u32).rev());
        self.make_ready_moves();
        let (mut taken, mut most, mut waiting) = (0u16, 0, Vec::new());
        for index in 0..self.pending.len() {
            let is_in_the_way = |step: &mut Transfer<T>| {
                words(step.from, step.width).any(|word| ![NONE, index as u32].contains(&self.writers[word]))
            };
            let Some(step) = self.pending[index].take_if(is_in_the_way) else { continue };
            let aside = spare.wrapping_add(taken);
            self.ordered.push(Transfer { to: aside, ..step });
            (taken, most) = (taken + step.width, most.max(taken + step.width));
            words(step.to, step.width).for_each(|word| self.writers[word] = NONE);
            waiting.push(Transfer { from: aside, ..step });
            self.note_read(step);
            self.make_ready_moves();
            if waiting.iter().all(|step| words(step.to, step.width).all(|word| self.readers[word] == 0)) {
                self.ordered.append(&mut waiting);
                taken = 0;
            }
        }
        self.pending.clear();
        most
    }

    fn count_readers(&mut self) {
        for (index, step) in self.pending.iter().flatten().enumerate() {
            let end = words(step.to.max(step.from), step.width).end;
            if self.readers.len() < end {
                self.readers.resize(end, 0);
                self.writers.resize(end, NONE);
            }
            words(step.from, step.width).for_each(|word| self.readers[word] += 1);
            words(step.to, step.width).for_each(|word| self.writers[word] = index as u32);
        }
    }

    /// Makes those of the `ready` moves that nothing holds up, and then those that only they held up.
    fn make_ready_moves(&mut self) {
        while let Some(index) = self.ready.pop() {
            // A move reads both its words before it writes one.
            let is_free = |step: &mut Transfer<T>| {
                let own = words(step.from, step.width);
                words(step.to, step.width).all(|word| self.readers[word] == u32::from(own.contains(&word)))
            };
            if let Some(step) = self.pending[index as usize].take_if(is_free) {
                self.ordered.push(step);
                words(step.to, step.width).for_each(|word| self.writers[word] = NONE);
                self.note_read(step);
            }
        }
    }

    fn note_read(&mut self, step: Transfer<T>) {
        for word in words(step.from, step.width) {
            self.readers[word] -= 1;
            self.ready.extend(Some(self.writers[word]).filter(|&writer| writer != NONE));
        }
    }
}
