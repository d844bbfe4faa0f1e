//! The runtime's record of a thread, and the list of them.
//!
//! Records are reused and never freed, so waking a thread that has just ended is harmless.

mod safepoint;
pub mod stack;

use std::cell::{Cell, UnsafeCell};
use std::ptr;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicPtr, AtomicU8, AtomicU32, AtomicUsize};

use cortado_abi::{KnownField, KnownMethod, ThreadHeader};
pub use safepoint::{World, blocking};

use crate::frames::{CallCache, frames};
use crate::monitor::Monitor;
use crate::object::{Object, Reference};
use crate::sync::Permit;
use crate::{arch, heap, image};

/// The values of `Thread.threadStatus`, which are JVMTI's.
pub mod status {
    pub const RUNNABLE: u32 = 0x005;
    pub const BLOCKED: u32 = 0x401;
    pub const SLEEPING: u32 = 0x0e1;
    pub const WAITING: u32 = 0x191;
    pub const TIMED_WAITING: u32 = 0x1a1;
}

/// A thin lock has this many bits for its owner.
pub const ID_BITS: u32 = 20;

#[repr(C)]
pub struct Thread {
    pub header: ThreadHeader<AtomicUsize>,
    /// Not 0, and unique among live threads.
    pub id: u32,
    /// Of [`status`].
    pub status: AtomicU32,
    /// The monitor that it sleeps on, if any.
    pub awaited: AtomicPtr<Monitor>,
    /// How often it has waited, and how often it was blocked.
    pub stops: [AtomicUsize; 2],
    /// The kernel's id for it, or 0 until it runs.
    pub system_id: AtomicI32,
    /// For `LockSupport`.
    pub park_permit: Permit,
    /// Ends a sleep or a wait, which then looks for the reason.
    pub wake_permit: Permit,
    pub notified: AtomicBool,
    /// Whether it may allocate a little past the heap's limit, to report an error.
    pub uses_reserve: AtomicBool,
    hash_state: AtomicU32,
    safepoint_state: AtomicU32,
    stack_top: AtomicUsize,
    normal_stack_limit: AtomicUsize,
    handles: UnsafeCell<Vec<Option<Object>>>,
    calls: UnsafeCell<CallCache>,
}

// SAFETY: the cells belong to the thread itself, and to the collector while the thread is stopped.
unsafe impl Sync for Thread {}

thread_local! {
    static CURRENT: Cell<*const Thread> = const { Cell::new(ptr::null()) };
}

pub fn heap_is_shared() -> bool {
    Thread::current().header.has_company.load(Relaxed) != 0
}

pub struct Registry {
    live: Vec<&'static Thread>,
    spare: Vec<&'static Thread>,
}

impl Registry {
    /// The new thread starts outside Java state. None if there are too many.
    fn add(&mut self, java_thread: Object) -> Option<&'static Thread> {
        let id = self.live.len() as u32 + 1;
        if id >> ID_BITS != 0 {
            return None;
        }
        let thread = self.spare.pop().unwrap_or_else(|| Box::leak(Box::new(Thread::new(id))));
        thread.header.java_thread.store(java_thread.address(), Relaxed);
        thread.header.poll.store(if heap::is_stressed() { safepoint::STRESS } else { 0 }, Relaxed);
        thread.status.store(status::RUNNABLE, Relaxed);
        thread.stops.iter().for_each(|count| count.store(0, Relaxed));
        thread.system_id.store(0, Relaxed);
        thread.uses_reserve.store(false, Relaxed);
        thread.safepoint_state.store(safepoint::OUTSIDE, SeqCst);
        thread.park_permit.try_take();
        if let Some(first) = self.live.first() {
            [first, thread].iter().for_each(|it| it.header.has_company.store(1, SeqCst));
        }
        self.live.push(thread);
        Some(thread)
    }

    fn remove(&mut self, thread: &'static Thread) {
        thread.drop_allocation_buffer();
        self.live.retain(|&other| !ptr::eq(other, thread));
        self.spare.push(thread);
    }
}

impl Thread {
    fn new(id: u32) -> Self {
        let word = AtomicUsize::default;
        Self {
            header: ThreadHeader {
                allocation_top: word(),
                allocation_end: word(),
                stack_limit: word(),
                java_sp: word(),
                java_thread: word(),
                poll: word(),
                java_pc: word(),
                thin_lock: AtomicUsize::new((id << (u32::BITS - ID_BITS)) as usize),
                has_company: word(),
            },
            id,
            status: AtomicU32::default(),
            awaited: AtomicPtr::default(),
            stops: Default::default(),
            system_id: AtomicI32::default(),
            park_permit: Permit::new(),
            wake_permit: Permit::new(),
            notified: AtomicBool::default(),
            uses_reserve: AtomicBool::default(),
            hash_state: AtomicU32::new(id.wrapping_mul(0x9e37_79b9)),
            safepoint_state: AtomicU32::default(),
            stack_top: word(),
            normal_stack_limit: word(),
            handles: UnsafeCell::default(),
            calls: UnsafeCell::default(),
        }
    }

    /// Only threads of the runtime run Java code and native methods.
    #[inline(always)]
    pub fn current() -> &'static Self {
        debug_assert!(!CURRENT.get().is_null());
        // SAFETY: such a thread has a record, and records are never freed.
        unsafe { &*CURRENT.get() }
    }

    pub fn try_current() -> Option<&'static Self> {
        // SAFETY: records are never freed.
        unsafe { CURRENT.get().as_ref() }
    }

    /// Gives the calling thread a record, and puts it in Java state.
    pub fn attach() -> &'static Self {
        let thread = safepoint::lock_registry().add(Object::NULL).expect("there are few threads");
        thread.become_current();
        thread
    }

    fn become_current(&'static self) {
        CURRENT.set(self);
        // SAFETY: it has no arguments, and cannot fail.
        self.system_id.store(unsafe { libc::gettid() }, Relaxed);
        self.enter_java();
    }

    /// The calling thread, which has no Java frame left, gives up its record.
    pub fn detach() {
        let thread = Self::current();
        thread.header.java_sp.store(0, Relaxed);
        safepoint::lock_registry().remove(thread);
        CURRENT.set(ptr::null());
    }

    /// A record for a thread that is about to be started.
    pub fn reserve(java_thread: Object) -> Option<&'static Self> {
        let java_thread = crate::Handle::new(java_thread);
        let mut registry = safepoint::lock_registry();
        registry.add(java_thread.get())
    }

    /// Gives back a record whose thread could not be started.
    pub fn cancel(&'static self) {
        safepoint::lock_registry().remove(self);
    }

    /// Runs `Support.runThread` on a new thread. A `stack_size` of 0 asks for the default.
    pub fn start(&'static self, stack_size: usize) -> bool {
        let size = stack::usable_size(stack_size);
        let run = move || {
            self.become_current();
            self.set_stack(ptr::addr_of!(size) as usize, size);
            // SAFETY: the method takes the thread's object, and catches everything.
            unsafe { arch::call_java(self.java_thread(), image::method(KnownMethod::RunThread), self, 0) };
            Self::detach();
        };
        stack::spawn(size, run)
    }

    pub fn java_sp(&self) -> usize {
        self.header.java_sp.load(Relaxed)
    }

    /// Null until Java code has made it, in the first thread and the reference handler.
    pub fn java_thread(&self) -> Object {
        // SAFETY: the collector keeps it up to date.
        unsafe { Object::at(self.header.java_thread.load(Relaxed)) }
    }

    /// For the current thread, in Java state, until objects next move.
    fn interrupt_flag(&self) -> Option<&AtomicU8> {
        let object = Some(self.java_thread()).filter(|object| !object.is_null())?;
        // SAFETY: that is a volatile field of the object.
        Some(unsafe {
            AtomicU8::from_ptr((object.address() + image::field(KnownField::Interrupted)) as *mut u8)
        })
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupt_flag().is_some_and(|flag| flag.load(SeqCst) != 0)
    }

    /// Returns whether the flag was set.
    pub fn clear_interrupt(&self) -> bool {
        self.interrupt_flag().is_some_and(|flag| flag.swap(0, SeqCst) != 0)
    }

    /// For a status other than runnable.
    pub fn set_status(&self, status: u32) {
        // A thread that was notified is blocked already. The count is right by the time that the status shows.
        if self.status.load(SeqCst) != status {
            self.stops[usize::from(status == status::BLOCKED)].fetch_add(1, Relaxed);
        }
        self.status.store(status, SeqCst);
    }

    /// Runs `wait` while `Thread.getState` reports `status`.
    pub fn with_status<T>(&self, status: u32, wait: impl FnOnce() -> T) -> T {
        self.set_status(status);
        let result = wait();
        self.awaited.store(ptr::null_mut(), Relaxed);
        self.status.store(status::RUNNABLE, SeqCst);
        result
    }

    /// Marsaglia's xorshift generator.
    pub fn next_hash(&self) -> u32 {
        let mut state = self.hash_state.load(Relaxed);
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        self.hash_state.store(state, Relaxed);
        state
    }

    pub fn drop_allocation_buffer(&self) {
        self.header.allocation_top.store(0, Relaxed);
        self.header.allocation_end.store(0, Relaxed);
    }

    /// For the thread itself in Java state, or for the collector. `access` must not call this again.
    pub fn with_handles<T>(&self, access: impl FnOnce(&mut Vec<Option<Object>>) -> T) -> T {
        // SAFETY: those two never run at once.
        access(unsafe { &mut *self.handles.get() })
    }

    /// For the thread itself. `access` must not call this again.
    pub fn with_calls<T>(&self, access: impl FnOnce(&mut CallCache) -> T) -> T {
        // SAFETY: no other thread touches it.
        access(unsafe { &mut *self.calls.get() })
    }

    /// Replaces each reference that the thread holds, null or not. The world is stopped.
    pub fn update_roots(&self, update: &mut dyn FnMut(Object) -> Object) {
        self.header.java_thread.store(update(self.java_thread()).address(), Relaxed);
        self.with_handles(|handles| handles.iter_mut().flatten().for_each(|root| *root = update(*root)));
        for frame in frames(self) {
            for slot in frame.reference_slots().map(|slot| slot as *mut Object) {
                // SAFETY: the compiler says that the slot holds a reference at this call.
                unsafe { *slot = update(*slot) };
            }
        }
    }
}
