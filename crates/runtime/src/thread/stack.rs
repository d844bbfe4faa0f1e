//! Stacks and their limits.
//!
//! Below the normal limit lie two margins that Java code is lent: one to initialize a JDK class, which must
//! not fail for good just because its first use was deep, and one to make a `StackOverflowError`. Below those
//! is room for the frames that compiled code does not check, and for the runtime's own.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use cortado_abi::UNCHECKED_STACK;

use super::Thread;
use crate::error::{Error, ErrorKind};
use crate::signals::fatal;

const MARGIN: usize = 48 << 10;
const NATIVE_FRAMES: usize = 160 << 10;
/// A multiple of every page size.
const GUARD: usize = 64 << 10;
const BELOW_LIMIT: usize = 2 * MARGIN + 2 * UNCHECKED_STACK as usize + NATIVE_FRAMES + GUARD;
const SMALLEST: usize = 64 << 10;
pub const LARGEST: usize = 1 << 30;

/// Twice HotSpot's, since inlining makes some frames larger.
static DEFAULT_SIZE: AtomicUsize = AtomicUsize::new(2 << 20);

pub fn set_default_size(size: usize) {
    DEFAULT_SIZE.store(size, Relaxed);
}

/// What Java frames may fill when `requested` is asked for, or 0 for the default.
pub fn usable_size(requested: usize) -> usize {
    let size = if requested == 0 { DEFAULT_SIZE.load(Relaxed) } else { requested };
    size.clamp(SMALLEST, LARGEST).next_multiple_of(GUARD)
}

/// Maps a stack for the first thread, whose own is only as large as `ulimit` says, and returns its top.
pub fn map(size: usize) -> Option<usize> {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE | libc::MAP_STACK;
    let length = size + BELOW_LIMIT;
    // SAFETY: the mapping is new, and the guard is part of it.
    unsafe {
        let start = libc::mmap(ptr::null_mut(), length, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0);
        (start != libc::MAP_FAILED && libc::mprotect(start, GUARD, libc::PROT_NONE) == 0)
            .then(|| start as usize + length)
    }
}

/// Starts a detached thread with `size` bytes of stack above its limit.
pub(super) fn spawn<F: FnOnce() + Send + 'static>(size: usize, run: F) -> bool {
    extern "C" fn start<F: FnOnce()>(run: *mut c_void) -> *mut c_void {
        // SAFETY: `spawn` gave up this box.
        let run = unsafe { Box::from_raw(run.cast::<F>()) };
        run();
        ptr::null_mut()
    }
    let run = Box::into_raw(Box::new(run));
    let (mut attributes, mut id) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: the attributes are initialized before use, and the box is taken back only if no thread has it.
    unsafe {
        libc::pthread_attr_init(attributes.as_mut_ptr());
        libc::pthread_attr_setdetachstate(attributes.as_mut_ptr(), libc::PTHREAD_CREATE_DETACHED);
        libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), size + BELOW_LIMIT);
        let started = libc::pthread_create(id.as_mut_ptr(), attributes.as_ptr(), start::<F>, run.cast()) == 0;
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        if !started {
            drop(Box::from_raw(run));
        }
        started
    }
}

impl Thread {
    pub fn set_stack(&self, top: usize, size: usize) {
        self.stack_top.store(top, Relaxed);
        self.normal_stack_limit.store(top - size, Relaxed);
        self.header.stack_limit.store(top - size, Relaxed);
    }

    /// By Java frames, in bytes.
    pub fn stack_in_use(&self) -> usize {
        self.stack_top.load(Relaxed).saturating_sub(self.java_sp())
    }

    /// Lowers the limit by a margin, unless `most` are lent already.
    pub fn lend_stack_margin(&self, most: usize) -> bool {
        let limit = self.header.stack_limit.load(Relaxed);
        let available = self.normal_stack_limit.load(Relaxed) - limit < most * MARGIN;
        if available {
            self.header.stack_limit.store(limit - MARGIN, Relaxed);
        }
        available
    }

    pub fn return_stack_margin(&self) {
        self.header.stack_limit.store(self.header.stack_limit.load(Relaxed) + MARGIN, Relaxed);
    }
}

/// `Support.raise` returns the margin once it has made the error.
pub extern "C" fn overflow() -> ! {
    if !Thread::current().lend_stack_margin(2) {
        fatal(format_args!("the stack overflowed while a StackOverflowError was being made"));
    }
    Error::from(ErrorKind::StackOverflow).raise()
}
