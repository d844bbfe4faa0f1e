//! Produces items on all threads and consumes them in order, with bounded memory.
//!
//! Threads claim indices in rising order, and whichever finishes the next one due does the consuming, so
//! no thread is set aside for it. A thread that finds too much waiting ends its job rather than block:
//! blocking could deadlock when the producer itself uses rayon, or when the pool is shared.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard};

use cortado_model::{Diagnostic, Result};

/// The bytes that finished items may hold while an earlier one is still being produced.
const MAX_BACKLOG: usize = 32 << 20;

struct Queue<T, C> {
    /// A slot for each claimed index that is not yet consumed, filled with its result and footprint.
    slots: VecDeque<Option<(Result<T>, usize)>>,
    claimed: usize,
    /// No index from here on is claimed. An error lowers it.
    end: usize,
    backlog: usize,
    /// Absent while a thread is using it, and after an error.
    consumer: Option<C>,
    error: Option<Diagnostic>,
}

/// Calls `consume(index, produce(index)?)` for `0..count`, and stops at the error of the lowest index.
pub(super) fn for_each<T: Send>(
    count: usize,
    produce: impl Fn(usize) -> Result<T> + Sync,
    footprint: impl Fn(&T) -> usize + Sync,
    consume: impl FnMut(usize, T) -> Result<()> + Send,
) -> Result<()> {
    let queue = Queue {
        slots: VecDeque::new(),
        claimed: 0,
        end: count,
        backlog: 0,
        consumer: Some(consume),
        error: None,
    };
    let queue = Mutex::new(queue);
    let work = || {
        let mut state = lock(&queue);
        while state.claimed < state.end && state.backlog < MAX_BACKLOG {
            let index = state.claimed;
            state.claimed += 1;
            state.slots.push_back(None);
            drop(state);
            let item = produce(index);
            let size = item.as_ref().map_or(0, &footprint);
            state = deliver(&queue, index, item, size);
        }
    };
    loop {
        rayon::in_place_scope(|scope| {
            for _ in 0..rayon::current_num_threads().min(count) {
                scope.spawn(|_| work());
            }
        });
        let mut state = lock(&queue);
        if let Some(error) = state.error.take() {
            return Err(error);
        }
        if state.claimed == count {
            return Ok(());
        }
    }
}

fn deliver<T, C: FnMut(usize, T) -> Result<()>>(
    queue: &Mutex<Queue<T, C>>,
    index: usize,
    item: Result<T>,
    size: usize,
) -> MutexGuard<'_, Queue<T, C>> {
    let mut state = lock(queue);
    if item.is_err() {
        // All lower indices are claimed already, so their errors still come first.
        state.end = 0;
    }
    let slot = state.slots.len() - (state.claimed - index);
    state.slots[slot] = Some((item, size));
    state.backlog += size;
    let Some(mut consume) = state.consumer.take() else { return state };
    loop {
        let due = state.claimed - state.slots.len();
        let Some((item, size)) = state.slots.pop_front_if(|slot| slot.is_some()).flatten() else { break };
        drop(state);
        let result = item.and_then(|item| consume(due, item));
        state = lock(queue);
        state.backlog -= size;
        if let Err(error) = result {
            (state.error, state.end) = (Some(error), 0);
            return state;
        }
    }
    state.consumer = Some(consume);
    state
}

fn lock<T>(queue: &Mutex<T>) -> MutexGuard<'_, T> {
    queue.lock().expect("nothing that can panic runs under the lock")
}
