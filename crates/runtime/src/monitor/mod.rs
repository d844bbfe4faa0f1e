//! Locks, waiting and identity hashes, which share the second word of an object's header.
//!
//! | Low bits | The rest |
//! |---|---|
//! | 00 | A thin lock: its owner's id, then how many more times it was entered. 0 is unlocked |
//! | 01 | The hash of an object that is not locked |
//! | 10 | The index of a [`Monitor`], which has room for everything |
//!
//! Only its owner changes a thin lock, so entering it again and leaving it need no atomic instruction. Another
//! thread that tires of waiting stops the world, and inflates it on the owner's behalf. Each collection deflates
//! the idle monitors, so the table keeps no object alive that a thread is not using.
//!
//! The header word and a monitor's state carry all the ordering. A monitor's other fields are written before the
//! word names it, or by its owner, and the collector reads them only after it has stopped every thread.

use std::collections::VecDeque;
use std::ptr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use crate::error::{Error, ErrorKind, throwing};
use crate::handle::Handle;
use crate::object::Object;
use crate::sync;
use crate::thread::{ID_BITS, Thread, World, blocking, heap_is_shared, status};

const TAG_BITS: u32 = 2;
const TAG: u32 = (1 << TAG_BITS) - 1;
const THIN: u32 = 0;
const HASHED: u32 = 1;
const INFLATED: u32 = 2;
const OWNER_SHIFT: u32 = 32 - ID_BITS;
const ONE_ENTRY: u32 = 1 << TAG_BITS;
const ENTRIES: u32 = (1 << OWNER_SHIFT) - ONE_ENTRY;

const FREE: u32 = 0;
const HELD: u32 = 1;
const CONTENDED: u32 = 2;

/// How often a thread looks again at a held lock before it sleeps.
const SPINS: u32 = 60;
/// How often it then gives way to the owner of a thin lock, which may be waiting for a processor.
const YIELDS: u32 = 24;

#[derive(Default)]
pub struct Monitor {
    state: AtomicU32,
    /// A thread's id, or 0.
    owner: AtomicU32,
    /// Entries after the first.
    entries: AtomicUsize,
    /// 0 until there is one.
    hash: AtomicU32,
    /// Threads that are asleep on it, or about to be.
    sleepers: AtomicU32,
    object: AtomicUsize,
    has_waiters: AtomicBool,
    waiters: Mutex<VecDeque<&'static Thread>>,
}

/// Chunk `n` has the monitors from `2^n`, so none ever moves.
static CHUNKS: [OnceLock<Box<[Monitor]>>; 32 - TAG_BITS as usize] = [const { OnceLock::new() }; _];
static INDICES: Mutex<Indices> = Mutex::new(Indices { used: Vec::new(), free: Vec::new() });

struct Indices {
    used: Vec<u32>,
    free: Vec<u32>,
}

fn monitor(index: u32) -> &'static Monitor {
    let (chunk, first) = (index.ilog2(), 1 << index.ilog2());
    let monitors = CHUNKS[chunk as usize].get_or_init(|| (0..first).map(|_| Monitor::default()).collect());
    &monitors[(index - first) as usize]
}

fn thin(thread: &Thread) -> u32 {
    thread.header.thin_lock.load(Relaxed) as u32
}

#[inline(always)]
fn replace(word: &AtomicU32, from: u32, to: u32) -> bool {
    if heap_is_shared() {
        return word.compare_exchange(from, to, AcqRel, Relaxed).is_ok();
    }
    let matches = word.load(Relaxed) == from;
    if matches {
        word.store(to, Relaxed);
    }
    matches
}

/// Objects may move during this call, unless this thread holds the lock.
fn inflate(object: Object) -> &'static Monitor {
    inflate_if(object, |word| word & !ENTRIES == thin(Thread::current())).unwrap_or_else(|| {
        let (object, _world) = (Handle::new(object), World::stop());
        inflate_if(object.get(), |_| true).expect("any lock will do")
    })
}

/// Fails if the object has a thin lock that `may_take` refuses.
fn inflate_if(object: Object, may_take: impl Fn(u32) -> bool) -> Option<&'static Monitor> {
    let word = object.lock_word().load(Acquire);
    if word & TAG == INFLATED {
        return Some(monitor(word >> TAG_BITS));
    }
    let mut indices = sync::lock(&INDICES);
    let index = indices.free.pop().unwrap_or(indices.used.len() as u32 + 1);
    let new = monitor(index);
    new.object.store(object.address(), Relaxed);
    loop {
        let word = object.lock_word().load(Acquire);
        let (lock, hash) = match word & TAG {
            THIN if word == 0 || may_take(word) => (word, 0),
            HASHED => (0, word >> TAG_BITS),
            tag => {
                indices.free.push(index);
                return (tag == INFLATED).then(|| monitor(word >> TAG_BITS));
            }
        };
        new.state.store(if lock == 0 { FREE } else { HELD }, Relaxed);
        new.owner.store(lock >> OWNER_SHIFT, Relaxed);
        new.entries.store(((lock & ENTRIES) >> TAG_BITS) as usize, Relaxed);
        new.hash.store(hash, Relaxed);
        if replace(object.lock_word(), word, index << TAG_BITS | INFLATED) {
            indices.used.push(index);
            return Some(new);
        }
    }
}

impl Monitor {
    /// Objects may move during this call.
    fn acquire(&self, thread: &Thread) {
        let acquired = (0..SPINS).any(|_| {
            let acquired = self.state.load(Relaxed) == FREE && replace(&self.state, FREE, HELD);
            if !acquired {
                std::hint::spin_loop();
            }
            acquired
        });
        if !acquired {
            self.sleepers.fetch_add(1, Relaxed);
            let sleep = || {
                while self.state.swap(CONTENDED, Acquire) != FREE {
                    sync::wait(&self.state, CONTENDED, None);
                }
            };
            thread.awaited.store(ptr::from_ref(self).cast_mut(), Relaxed);
            thread.with_status(status::BLOCKED, || blocking(sleep));
            self.sleepers.fetch_sub(1, Relaxed);
        }
        self.owner.store(thread.id, Relaxed);
    }

    fn release(&self) {
        self.owner.store(0, Relaxed);
        if !heap_is_shared() {
            self.state.store(FREE, Relaxed);
        } else if self.state.swap(FREE, SeqCst) == CONTENDED {
            sync::wake(&self.state);
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn cortado_monitor_enter(object: Object) {
    if enter_thin(object, Thread::current()) != Some(true) {
        enter_slowly(object, Thread::current());
    }
}

/// Whether this thread now holds the lock, or `None` if it cannot be thin.
#[inline(always)]
fn enter_thin(object: Object, thread: &Thread) -> Option<bool> {
    match object.lock_word().load(Relaxed) {
        0 => Some(replace(object.lock_word(), 0, thin(thread))),
        word if word & TAG != THIN || word & ENTRIES == ENTRIES => None,
        word if word & !ENTRIES == thin(thread) => {
            object.lock_word().store(word + ONE_ENTRY, Relaxed);
            Some(true)
        }
        _ => Some(false),
    }
}

#[inline(never)]
fn enter_slowly(object: Object, thread: &Thread) {
    for attempt in 0..SPINS + YIELDS {
        match enter_thin(object, thread) {
            Some(true) => return,
            Some(false) if attempt < SPINS => std::hint::spin_loop(),
            // The owner may be the thread that is stopping the world.
            Some(false) if !thread.must_stop() => std::thread::yield_now(),
            _ => break,
        }
    }
    let monitor = inflate(object);
    if monitor.owner.load(Relaxed) == thread.id {
        monitor.entries.store(monitor.entries.load(Relaxed) + 1, Relaxed);
    } else {
        monitor.acquire(thread);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn cortado_monitor_exit(object: Object) {
    let word = object.lock_word().load(Relaxed);
    if word & !ENTRIES != thin(Thread::current()) {
        return throwing(|| exit_inflated(object));
    }
    object.lock_word().store(if word & ENTRIES == 0 { 0 } else { word - ONE_ENTRY }, Release);
}

#[inline(never)]
fn exit_inflated(object: Object) -> Result<(), Error> {
    check_owner(object)?;
    let monitor = inflate(object);
    match monitor.entries.load(Relaxed) {
        0 => monitor.release(),
        entries => monitor.entries.store(entries - 1, Relaxed),
    }
    Ok(())
}

pub fn holds_lock(object: Object) -> bool {
    let (word, id) = (object.lock_word().load(Acquire), Thread::current().id);
    match word & TAG {
        THIN => word >> OWNER_SHIFT == id,
        HASHED => false,
        _ => monitor(word >> TAG_BITS).owner.load(Relaxed) == id,
    }
}

fn check_owner(object: Object) -> Result<(), Error> {
    let error = || Error::new(ErrorKind::IllegalMonitorState, "current thread is not owner");
    if holds_lock(object) { Ok(()) } else { Err(error()) }
}

/// Whether a notification ended the wait. It never ends for no reason.
pub fn wait(object: Object, deadline: Option<Instant>, interruptible: bool) -> Result<bool, Error> {
    check_owner(object)?;
    let thread = Thread::current();
    let interrupted = || interruptible && thread.is_interrupted();
    if interrupted() {
        return Ok(false);
    }
    let monitor = inflate(object);
    monitor.sleepers.fetch_add(1, Relaxed);
    thread.notified.store(false, Relaxed);
    monitor.has_waiters.store(true, Relaxed);
    sync::lock(&monitor.waiters).push_back(thread);
    let entries = monitor.entries.swap(0, Relaxed);
    thread.awaited.store(ptr::from_ref(monitor).cast_mut(), Relaxed);
    thread.with_status(if deadline.is_some() { status::TIMED_WAITING } else { status::WAITING }, || {
        monitor.release();
        while !thread.notified.load(SeqCst) && !interrupted() {
            if !blocking(|| thread.wake_permit.take(deadline)) {
                break;
            }
        }
        monitor.acquire(thread);
    });
    monitor.entries.store(entries, Relaxed);
    monitor.sleepers.fetch_sub(1, Relaxed);
    // Only an owner notifies, so this is final: no notification is lost to an interrupt (JLS 17.2.4).
    let notified = thread.notified.load(SeqCst);
    if !notified {
        sync::lock(&monitor.waiters).retain(|&waiter| !ptr::eq(waiter, thread));
    }
    Ok(notified)
}

/// Wakes up to `count` threads, in the order in which they began to wait.
pub fn notify(object: Object, count: usize) -> Result<(), Error> {
    check_owner(object)?;
    let word = object.lock_word().load(Acquire);
    let Some(monitor) = (word & TAG == INFLATED).then(|| monitor(word >> TAG_BITS)) else { return Ok(()) };
    if monitor.has_waiters.load(Relaxed) {
        let mut waiters = sync::lock(&monitor.waiters);
        for waiter in std::iter::from_fn(|| waiters.pop_front()).take(count) {
            waiter.set_status(status::BLOCKED);
            waiter.notified.store(true, SeqCst);
            waiter.wake_permit.give();
        }
        monitor.has_waiters.store(!waiters.is_empty(), Relaxed);
    }
    Ok(())
}

/// Positive, and the same for the life of the object. Objects may move during this call.
#[inline]
pub fn identity_hash(object: Object) -> u32 {
    let word = object.lock_word().load(Relaxed);
    if word & TAG == HASHED { word >> TAG_BITS } else { hash_slowly(object) }
}

#[inline(never)]
fn hash_slowly(object: Object) -> u32 {
    let new = (Thread::current().next_hash() >> TAG_BITS).max(1);
    if replace(object.lock_word(), 0, new << TAG_BITS | HASHED) {
        return new;
    }
    let hash = &inflate(object).hash;
    if hash.load(Relaxed) == 0 && replace(hash, 0, new) { new } else { hash.load(Relaxed) }
}

pub fn deflate_idle(_: &World) {
    let Indices { used, free } = &mut *sync::lock(&INDICES);
    let is_idle = |index: &mut u32| {
        monitor(*index).sleepers.load(Relaxed) == 0 && monitor(*index).state.load(Relaxed) == FREE
    };
    for index in used.extract_if(.., is_idle) {
        let (object, hash) = (monitor(index).object(), monitor(index).hash.load(Relaxed));
        object.lock_word().store(if hash == 0 { 0 } else { hash << TAG_BITS | HASHED }, Relaxed);
        free.push(index);
    }
}

/// The object that a thread is waiting on or for, and the id of its owner or 0.
pub fn awaited_by(_: &World, thread: &Thread) -> Option<(Object, u32)> {
    // SAFETY: monitors are never freed, and one that has a sleeper is not deflated.
    let monitor = unsafe { thread.awaited.load(Relaxed).as_ref() }?;
    Some((monitor.object(), monitor.owner.load(Relaxed)))
}

pub fn update_roots(_: &World, update: &mut dyn FnMut(Object) -> Object) {
    for monitor in sync::lock(&INDICES).used.iter().map(|&index| monitor(index)) {
        monitor.object.store(update(monitor.object()).address(), Relaxed);
    }
}

impl Monitor {
    fn object(&self) -> Object {
        // SAFETY: the collector keeps it up to date while the monitor is in use.
        unsafe { Object::at(self.object.load(Relaxed)) }
    }
}

#[cfg(test)]
mod tests;
