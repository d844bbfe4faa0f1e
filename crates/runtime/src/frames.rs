//! Walking a thread's Java frames, from the one that called the runtime outwards.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use cortado_abi::{MethodEntry, MethodRecord, Site};

use crate::arch;
use crate::image::{self, image};
use crate::thread::Thread;

#[derive(Clone, Copy)]
pub struct Method {
    pub code: usize,
    pub record: MethodRecord<'static>,
}

impl Method {
    /// The compiled method that has an instruction at `address`.
    pub fn containing(address: usize) -> Option<Self> {
        if address >= image().text_end as usize {
            return None;
        }
        // SAFETY: that is the type of the span's items.
        let methods = unsafe { image::items::<MethodEntry>(image().methods) };
        let entry =
            &methods[methods.partition_point(|entry| entry.code as usize <= address).checked_sub(1)?];
        // No record says where it ends, and its reader stops by itself.
        let length = i32::MAX as usize - entry.record as usize;
        // SAFETY: only the bytes of the record are read, and they never change.
        let bytes = unsafe { std::slice::from_raw_parts(entry.record as usize as *const u8, length) };
        Some(Self { code: entry.code as usize, record: MethodRecord::new(bytes) })
    }
}

/// A call in compiled code.
#[derive(Clone, Copy)]
pub struct Call {
    pub return_address: usize,
    pub method: Method,
    pub site: Site<'static>,
}

/// Finding a call takes time in proportion to the size of its method, so each thread remembers some.
#[derive(Default)]
pub struct CallCache(Vec<Option<Call>>);

const CACHED_CALLS: usize = 251;

impl Call {
    /// None if the address is outside compiled code.
    pub fn find(return_address: usize) -> Option<Self> {
        // A call that never returns may be the last instruction of its method.
        let method = Method::containing(return_address.wrapping_sub(1))?;
        Some(Self { return_address, method, site: method.record.site((return_address - method.code) as u32) })
    }

    /// As [`Call::find`], through the current thread's cache.
    pub fn returning_to(return_address: usize) -> Option<Self> {
        Thread::current().with_calls(|CallCache(calls)| {
            calls.resize(CACHED_CALLS, None);
            let entry = &mut calls[return_address % CACHED_CALLS];
            if entry.as_ref().is_none_or(|call| call.return_address != return_address) {
                *entry = Some(Self::find(return_address)?);
            }
            *entry
        })
    }
}

pub struct Frame {
    pub sp: usize,
    pub call: Call,
}

impl Frame {
    /// The addresses of the stack slots that hold references.
    pub fn reference_slots(&self) -> impl Iterator<Item = usize> {
        self.call.site.references().map(|word| self.sp + word as usize * arch::WORD)
    }
}

/// A Java frame that is making a call, and where that call returns.
#[derive(Clone, Copy)]
pub struct Caller {
    pub sp: usize,
    pub pc: usize,
}

impl Caller {
    /// The frame that called the runtime, if the thread has Java frames. It is the current one or is stopped.
    pub fn innermost(thread: &Thread) -> Option<Self> {
        // SAFETY: such a thread is in a call of the runtime.
        (thread.java_sp() != 0).then(|| Self { sp: thread.java_sp(), pc: unsafe { arch::java_pc(thread) } })
    }

    /// # Safety
    /// `method` has a whole frame at `sp`, with its return address.
    pub unsafe fn of(method: &Method, sp: usize) -> Self {
        // SAFETY: by the caller's promise.
        unsafe { Self::above(sp + method.record.frame_size as usize) }
    }

    /// # Safety
    /// A whole frame ends at `sp`.
    unsafe fn above(sp: usize) -> Self {
        // SAFETY: by the caller's promise.
        Self { sp, pc: unsafe { arch::return_address(sp) } }
    }
}

/// The thread is the current one or is stopped, and stays so while the iterator is used.
pub fn frames(thread: &Thread) -> impl Iterator<Item = Frame> + use<> {
    let mut next = Caller::innermost(thread);
    std::iter::from_fn(move || {
        let Caller { sp, pc } = next?;
        let call = Call::returning_to(pc)?;
        // SAFETY: the method is making a call.
        next = Some(unsafe { Caller::of(&call.method, sp) });
        Some(Frame { sp, call })
    })
}

/// The sizes of the frames that some calls were made from, each under its return address.
static FRAME_SIZES: [AtomicU64; 509] = [const { AtomicU64::new(0) }; _];

fn frame_size(return_address: usize) -> Option<usize> {
    let entry = &FRAME_SIZES[return_address % FRAME_SIZES.len()];
    let mut known = entry.load(Relaxed);
    if known >> 32 != return_address as u64 || known == 0 {
        let size = Method::containing(return_address.wrapping_sub(1))?.record.frame_size;
        known = (return_address as u64) << 32 | u64::from(size);
        entry.store(known, Relaxed);
    }
    Some(known as u32 as usize)
}

/// The return addresses of a Java frame and of its callers. It reads no sites.
///
/// # Safety
/// The frame is making that call, for as long as the iterator is used.
pub unsafe fn return_addresses(mut next: Option<Caller>) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let Caller { sp, pc } = next?;
        // SAFETY: by the caller's promise, and then because the frame called the one before.
        next = Some(unsafe { Caller::above(sp + frame_size(pc)?) });
        Some(pc)
    })
}
