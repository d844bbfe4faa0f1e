//! `jdk.internal.cortado.Inspection`: what `java.lang.management` reports of threads and of the collector.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Instant;

use super::threads::Peer;
use crate::heap::{self, Collection};
use crate::monitor;
use crate::object::Object;
use crate::os::clock_nanos;
use crate::thread::World;

/// Of minor collections, then of major ones.
static COLLECTIONS: [AtomicU64; 2] = [const { AtomicU64::new(0) }; 2];
static PAUSED_NANOS: [AtomicU64; 2] = [const { AtomicU64::new(0) }; 2];
/// The heap is fullest when a collection begins.
static PEAK_USAGE: AtomicUsize = AtomicUsize::new(0);

/// Counts a collection, and its time until this is dropped.
pub struct Pause {
    kind: usize,
    started: Instant,
}

impl Pause {
    pub fn begin(collection: Collection, used: usize) -> Self {
        PEAK_USAGE.fetch_max(used, Relaxed);
        Self { kind: usize::from(collection != Collection::Minor), started: Instant::now() }
    }
}

impl Drop for Pause {
    fn drop(&mut self) {
        COLLECTIONS[self.kind].fetch_add(1, Relaxed);
        PAUSED_NANOS[self.kind].fetch_add(self.started.elapsed().as_nanos() as u64, Relaxed);
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Inspection_collections(is_major: i32) -> i64 {
    COLLECTIONS[usize::from(is_major != 0)].load(Relaxed) as i64
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Inspection_pausedNanos(is_major: i32) -> i64 {
    PAUSED_NANOS[usize::from(is_major != 0)].load(Relaxed) as i64
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Inspection_peakUsage(resets: i32) -> i64 {
    let used = heap::usage().used;
    if resets != 0 {
        PEAK_USAGE.store(0, Relaxed);
    }
    PEAK_USAGE.fetch_max(used, Relaxed).max(used) as i64
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Inspection_awaitedMonitor(peer: Peer) -> Object {
    monitor::awaited_by(&World::stop(), peer.thread()).map_or(Object::NULL, |(object, _)| object)
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Inspection_ownerOfAwaitedMonitor(peer: Peer) -> Object {
    let world = World::stop();
    let id = monitor::awaited_by(&world, peer.thread()).map(|(_, id)| id);
    world.threads().find(|thread| Some(thread.id) == id).map_or(Object::NULL, |owner| owner.java_thread())
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Inspection_stops(peer: Peer, is_blocked: i32) -> i64 {
    peer.thread().stops[usize::from(is_blocked != 0)].load(Relaxed) as i64
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Inspection_threadNanos(peer: Peer, is_user_only: i32) -> i64 {
    // Linux's `MAKE_THREAD_CPUCLOCK`: 4 marks a thread's clock, 1 its time in user mode, 2 all its time.
    let clock = |kind: i32| clock_nanos(!peer.thread().system_id.load(Relaxed) << 3 | 4 | kind);
    match peer.thread().system_id.load(Relaxed) {
        0 => 0,
        // User time is sampled, so it may run ahead.
        _ if is_user_only != 0 => clock(1).min(clock(2)),
        _ => clock(2),
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Inspection_processNanos() -> i64 {
    clock_nanos(libc::CLOCK_PROCESS_CPUTIME_ID)
}
