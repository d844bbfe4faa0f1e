//! `jdk.internal.cortado.Threads`. Java code names a thread by the address of its record, which is never freed.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};

use crate::error::{Error, ErrorKind, throwing};
use crate::object::{Object, Reference};
use crate::thread::{Thread, blocking, status};
use crate::{monitor, sync};

/// A `long` in Java.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Peer(i64);

impl Peer {
    fn new(thread: Option<&'static Thread>) -> Self {
        Self(thread.map_or(0, |thread| std::ptr::from_ref(thread) as usize as i64))
    }

    pub fn thread(self) -> &'static Thread {
        // SAFETY: Java code passes only what `new` gave it, and not 0.
        unsafe { &*(self.0 as usize as *const Thread) }
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Threads_currentId() -> i32 {
    Thread::current().id as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Threads_adopt(java_thread: Object) -> Peer {
    Thread::current().header.java_thread.store(java_thread.address(), Relaxed);
    Peer::new(Some(Thread::current()))
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Threads_reserve(java_thread: Object) -> Peer {
    Peer::new(Thread::reserve(java_thread))
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Threads_start(peer: Peer, stack_size: i64) -> i32 {
    let started = peer.thread().start(usize::try_from(stack_size.max(0)).unwrap_or(usize::MAX));
    if !started {
        peer.thread().cancel();
    }
    started.into()
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Threads_status(peer: Peer) -> i32 {
    peer.thread().status.load(SeqCst) as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Threads_interrupt(peer: Peer) {
    peer.thread().wake_permit.give();
    peer.thread().park_permit.give();
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Threads_unpark(peer: Peer) {
    peer.thread().park_permit.give();
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Threads_park(nanos: i64) {
    let thread = Thread::current();
    if !thread.park_permit.try_take() && nanos != 0 && !thread.is_interrupted() {
        let status = if nanos < 0 { status::WAITING } else { status::TIMED_WAITING };
        thread.with_status(status, || blocking(|| thread.park_permit.take(sync::deadline(nanos))));
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Threads_sleep(nanos: i64) {
    let (thread, deadline) = (Thread::current(), sync::deadline(nanos));
    thread.with_status(status::SLEEPING, || {
        while !thread.is_interrupted() && blocking(|| thread.wake_permit.take(deadline)) {}
    });
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_Thread_yield() {
    blocking(std::thread::yield_now);
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_Thread_holdsLock(object: Object) -> i32 {
    throwing(|| Ok(monitor::holds_lock(object.non_null()?).into()))
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Threads_await(object: Object, nanos: i64, interruptible: i32) -> i32 {
    throwing(|| monitor::wait(object, sync::deadline(nanos), interruptible != 0)).into()
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_Object_wait(object: Object, millis: i64) {
    throwing(|| {
        if millis < 0 {
            return Err(Error::new(ErrorKind::IllegalArgument, "timeout value is negative"));
        }
        let deadline = (millis != 0).then(|| sync::deadline(millis.saturating_mul(1_000_000))).flatten();
        let notified = monitor::wait(object, deadline, true)?;
        if !notified && Thread::current().clear_interrupt() {
            Err(ErrorKind::Interrupted.into())
        } else {
            Ok(())
        }
    });
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_Object_notify(object: Object) {
    throwing(|| monitor::notify(object, 1));
}

#[unsafe(no_mangle)]
extern "C" fn Java_java_lang_Object_notifyAll(object: Object) {
    throwing(|| monitor::notify(object, usize::MAX));
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Threads_borrowStack() -> i32 {
    Thread::current().lend_stack_margin(1).into()
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Threads_returnStack() {
    Thread::current().return_stack_margin();
}
