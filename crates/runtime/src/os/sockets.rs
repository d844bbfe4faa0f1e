//! Sockets and waiting on them, for `jdk.internal.cortado.Sockets`. An address is the bytes of a `sockaddr`.

use std::mem::offset_of;

use libc::{epoll_event, socklen_t};

use super::{interruptible, pointer, restarting};
use crate::{Array, Handle};

/// Lends a call a copy of `out` and its length, and copies back what the call says that it filled.
fn filling(out: Array<u8>, call: impl FnOnce(*mut u8, *mut socklen_t) -> i32) -> i32 {
    let (mut buffer, out) = (out.to_vec(), Handle::new(out));
    let mut length = buffer.len() as socklen_t;
    let result = interruptible(|| call(buffer.as_mut_ptr(), &raw mut length).into()) as i32;
    out.get().write(0, &buffer[..buffer.len().min(length as usize)]);
    result
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_open(family: i32, kind: i32) -> i32 {
    // SAFETY: it takes no memory.
    restarting(|| unsafe { libc::socket(family, kind | libc::SOCK_CLOEXEC, 0) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_bind(fd: i32, address: Array<u8>) -> i32 {
    let address = address.to_vec();
    // SAFETY: the address has that length.
    restarting(|| unsafe { libc::bind(fd, address.as_ptr().cast(), address.len() as socklen_t) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_listen(fd: i32, backlog: i32) -> i32 {
    // SAFETY: it takes no memory.
    restarting(|| unsafe { libc::listen(fd, backlog) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_connect(fd: i32, address: Array<u8>) -> i32 {
    let address = address.to_vec();
    // SAFETY: the address has that length.
    interruptible(|| unsafe { libc::connect(fd, address.as_ptr().cast(), address.len() as socklen_t) }.into())
        as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_accept(fd: i32, peer: Array<u8>) -> i32 {
    // SAFETY: the buffer has that length.
    filling(peer, |buffer, length| unsafe { libc::accept4(fd, buffer.cast(), length, libc::SOCK_CLOEXEC) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_address(fd: i32, of_peer: i32, out: Array<u8>) -> i32 {
    let call = if of_peer != 0 { libc::getpeername } else { libc::getsockname };
    // SAFETY: the buffer has that length.
    filling(out, |buffer, length| unsafe { call(fd, buffer.cast(), length) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_shutdown(fd: i32, how: i32) -> i32 {
    // SAFETY: it takes no memory.
    restarting(|| unsafe { libc::shutdown(fd, how) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_getOption(
    fd: i32,
    level: i32,
    name: i32,
    out: Array<u8>,
) -> i32 {
    // SAFETY: the buffer has that length.
    filling(out, |buffer, length| unsafe { libc::getsockopt(fd, level, name, buffer.cast(), length) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_setOption(
    fd: i32,
    level: i32,
    name: i32,
    value: Array<u8>,
) -> i32 {
    let value = value.to_vec();
    // SAFETY: the value has that length.
    restarting(|| unsafe {
        libc::setsockopt(fd, level, name, value.as_ptr().cast(), value.len() as socklen_t)
    })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_receive(
    fd: i32,
    address: i64,
    length: i32,
    sender: i64,
    sender_length: i32,
) -> i32 {
    let mut room = sender_length as socklen_t;
    // SAFETY: Java code owns both ranges of memory.
    interruptible(|| unsafe {
        libc::recvfrom(fd, pointer(address), length as usize, 0, pointer(sender), &raw mut room) as i64
    }) as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_send(
    fd: i32,
    address: i64,
    length: i32,
    target: i64,
    target_length: i32,
) -> i32 {
    // SAFETY: Java code owns both ranges of memory.
    interruptible(|| unsafe {
        libc::sendto(fd, pointer(address), length as usize, 0, pointer(target), target_length as socklen_t)
            as i64
    }) as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_sendUrgent(fd: i32, byte: i32) -> i32 {
    let byte = byte as u8;
    // SAFETY: it reads one byte.
    interruptible(|| unsafe { libc::send(fd, (&raw const byte).cast(), 1, libc::MSG_OOB) } as i64) as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_poll(fd: i32, events: i32, timeout: i32) -> i32 {
    let mut file = libc::pollfd { fd, events: events as i16, revents: 0 };
    // SAFETY: there is one.
    let result = interruptible(|| unsafe { libc::poll(&raw mut file, 1, timeout) }.into()) as i32;
    if result < 0 { result } else { file.revents.into() }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_pollAll(files: i64, count: i32, timeout: i32) -> i32 {
    // SAFETY: Java code owns that many.
    interruptible(|| unsafe { libc::poll(pointer(files), count as libc::nfds_t, timeout) }.into()) as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_openCounter() -> i32 {
    // SAFETY: it takes no memory.
    restarting(|| unsafe { libc::eventfd(0, libc::EFD_CLOEXEC) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_openPoller() -> i32 {
    // SAFETY: it takes no memory.
    restarting(|| unsafe { libc::epoll_create1(libc::EPOLL_CLOEXEC) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_controlPoller(
    poller: i32,
    operation: i32,
    fd: i32,
    events: i32,
) -> i32 {
    let mut event = epoll_event { events: events as u32, u64: fd as u64 };
    // SAFETY: it reads one event.
    restarting(|| unsafe { libc::epoll_ctl(poller, operation, fd, &raw mut event) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_awaitEvents(
    poller: i32,
    events: i64,
    count: i32,
    timeout: i32,
) -> i32 {
    // SAFETY: Java code owns room for that many.
    interruptible(|| unsafe { libc::epoll_wait(poller, pointer(events), count, timeout) }.into()) as i32
}

/// An event is packed on x86-64 only.
#[unsafe(no_mangle)]
extern "C" fn Java_sun_nio_ch_EPoll_eventSize() -> i32 {
    size_of::<epoll_event>() as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_sun_nio_ch_EPoll_dataOffset() -> i32 {
    offset_of!(epoll_event, u64) as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Sockets_wordSize() -> i32 {
    size_of::<usize>() as i32
}
