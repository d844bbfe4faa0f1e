//! Stopping the world. A thread in Java state may touch objects, and stops only when it polls; one outside
//! touches none, and need only be kept from coming back.
//!
//! The thread that stops the world holds the registry's lock throughout. When it resumes the others, it puts
//! those that were waiting into Java state itself, so each gets to run before the world can stop again.

use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::{Mutex, MutexGuard};

use super::{Registry, Thread};
use crate::object::Object;
use crate::{heap, sync};

const IN_JAVA: u32 = 0;
pub(super) const OUTSIDE: u32 = 1;
/// Outside, while the world is stopped.
const HELD: u32 = 2;
/// Asleep until the world resumes.
const WAITING: u32 = 3;

/// Bits of the word that compiled code polls.
const STOP: usize = 1;
pub(super) const STRESS: usize = 2;

/// About as long as a sleep and a wake-up would take.
const SPINS: u32 = 200;

static REGISTRY: Mutex<Registry> = Mutex::new(Registry { live: Vec::new(), spare: Vec::new() });
static AWAITING_REGISTRY: AtomicUsize = AtomicUsize::new(0);

/// Objects may move during this call, but not while the lock is held.
pub(super) fn lock_registry() -> MutexGuard<'static, Registry> {
    REGISTRY.try_lock().unwrap_or_else(|_| {
        AWAITING_REGISTRY.fetch_add(1, SeqCst);
        let registry = blocking(|| sync::lock(&REGISTRY));
        AWAITING_REGISTRY.fetch_sub(1, SeqCst);
        registry
    })
}

/// Runs `call` outside Java state. Objects may move meanwhile, and it must touch none. It keeps `errno`.
pub fn blocking<T>(call: impl FnOnce() -> T) -> T {
    let Some(thread) = Thread::try_current() else { return call() };
    thread.safepoint_state.store(OUTSIDE, SeqCst);
    if thread.must_stop() {
        sync::wake(&thread.safepoint_state);
    }
    let result = call();
    // SAFETY: the location is this thread's own.
    let (location, errno) = unsafe { (libc::__errno_location(), *libc::__errno_location()) };
    thread.enter_java();
    // SAFETY: as above.
    unsafe { *location = errno };
    result
}

#[unsafe(no_mangle)]
pub extern "C" fn cortado_poll() {
    let thread = Thread::current();
    if thread.must_stop() {
        thread.stop();
    } else if heap::is_stressed() {
        heap::stress();
    }
}

impl Thread {
    pub fn must_stop(&self) -> bool {
        self.header.poll.load(SeqCst) & STOP != 0
    }

    fn change_state(&self, from: u32, to: u32) -> bool {
        self.safepoint_state.compare_exchange(from, to, SeqCst, SeqCst).is_ok()
    }

    fn sleep_while(&self, state: u32) {
        for _ in 0..SPINS {
            if self.safepoint_state.load(SeqCst) != state {
                return;
            }
            std::hint::spin_loop();
        }
        while self.safepoint_state.load(SeqCst) == state {
            sync::wait(&self.safepoint_state, state, None);
        }
    }

    /// Stops if another thread is asking for that.
    pub fn poll(&self) {
        if self.must_stop() {
            self.stop();
        }
    }

    #[cold]
    fn stop(&self) {
        self.safepoint_state.store(WAITING, SeqCst);
        sync::wake(&self.safepoint_state);
        self.sleep_while(WAITING);
    }

    pub(super) fn enter_java(&self) {
        loop {
            if self.change_state(OUTSIDE, IN_JAVA) {
                return self.poll();
            }
            if self.change_state(HELD, WAITING) {
                return self.sleep_while(WAITING);
            }
        }
    }
}

/// While this exists, only the thread that made it touches objects.
pub struct World(MutexGuard<'static, Registry>);

impl World {
    /// Objects may move during this call.
    pub fn stop() -> Self {
        Self::with_lock(lock_registry())
    }

    /// Gives way to any thread that wants the registry, which collections at every safepoint would starve.
    pub fn try_stop() -> Option<Self> {
        (AWAITING_REGISTRY.load(Relaxed) == 0)
            .then(|| REGISTRY.try_lock().ok())
            .flatten()
            .map(Self::with_lock)
    }

    fn with_lock(registry: MutexGuard<'static, Registry>) -> Self {
        let world = Self(registry);
        for thread in world.others() {
            thread.header.poll.fetch_or(STOP, SeqCst);
        }
        for thread in world.others() {
            while !thread.change_state(OUTSIDE, HELD) && thread.safepoint_state.load(SeqCst) != WAITING {
                thread.sleep_while(IN_JAVA);
            }
        }
        world
    }

    pub fn threads(&self) -> impl Iterator<Item = &'static Thread> {
        self.0.live.iter().copied()
    }

    fn others(&self) -> impl Iterator<Item = &'static Thread> {
        self.threads().filter(|&thread| !ptr::eq(thread, Thread::current()))
    }

    /// Starts a thread that has no `java.lang.Thread` yet. It runs once the world resumes.
    pub fn start_reference_handler(&mut self) -> bool {
        let Some(thread) = self.0.add(Object::NULL) else { return false };
        thread.safepoint_state.store(HELD, SeqCst);
        let started = thread.start(0);
        if !started {
            self.0.remove(thread);
        }
        started
    }
}

impl Drop for World {
    fn drop(&mut self) {
        for thread in self.others() {
            thread.header.poll.fetch_and(!STOP, SeqCst);
            if !thread.change_state(HELD, OUTSIDE) {
                thread.safepoint_state.store(IN_JAVA, SeqCst);
                sync::wake(&thread.safepoint_state);
            }
        }
    }
}
