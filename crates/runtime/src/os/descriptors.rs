//! Calls on an open file: reading, writing, seeking, locking and controlling it.

use std::mem::{MaybeUninit, zeroed};
use std::sync::Once;

use super::{CText, interruptible, pointer, restarting, status};
use crate::{Array, Handle};

/// The collector may move an array while a call blocks, so its bytes go through a buffer. One of up to this
/// size is on the stack.
const STACK_BUFFER: usize = 32 * 1024;
/// A longer write is cut short, to bound its buffer. A read is not, since many programs expect a whole file.
const LONGEST_WRITE: usize = 1 << 20;

fn with_buffer(size: usize, body: impl FnOnce(*mut u8) -> i32) -> i32 {
    let (mut stack, mut heap) = (MaybeUninit::<[u8; STACK_BUFFER]>::uninit(), Vec::new());
    if size > STACK_BUFFER && heap.try_reserve_exact(size).is_err() {
        return -libc::ENOMEM;
    }
    body(if size > STACK_BUFFER { heap.as_mut_ptr() } else { stack.as_mut_ptr().cast() })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_read(
    fd: i32,
    bytes: Array<u8>,
    offset: i32,
    length: i32,
) -> i32 {
    let (bytes, length) = (Handle::new(bytes), length as usize);
    with_buffer(length, |buffer| {
        // SAFETY: the buffer holds `length` bytes.
        let count = restarting(|| unsafe { libc::read(fd, buffer.cast(), length) } as i32);
        if let Ok(count) = usize::try_from(count) {
            // SAFETY: the call wrote that many, and `pointer` checks the bounds.
            unsafe { bytes.get().pointer(offset as usize, count).copy_from_nonoverlapping(buffer, count) };
        }
        count
    })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_write(
    fd: i32,
    bytes: Array<u8>,
    offset: i32,
    length: i32,
) -> i32 {
    let length = LONGEST_WRITE.min(length as usize);
    with_buffer(length, |buffer| {
        // SAFETY: the buffer holds `length` bytes, and `pointer` checks the bounds.
        unsafe {
            buffer.copy_from_nonoverlapping(bytes.pointer(offset as usize, length), length);
            restarting(|| libc::write(fd, buffer.cast(), length) as i32)
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_readMemory(
    fd: i32,
    address: i64,
    length: i32,
    position: i64,
) -> i32 {
    let (buffer, length) = (pointer(address), length as usize);
    // SAFETY: Java code owns that memory.
    interruptible(|| unsafe {
        (if position < 0 {
            libc::read(fd, buffer, length)
        } else {
            libc::pread64(fd, buffer, length, position)
        }) as i64
    }) as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_writeMemory(
    fd: i32,
    address: i64,
    length: i32,
    position: i64,
) -> i32 {
    let (buffer, length) = (pointer(address), length as usize);
    // SAFETY: Java code owns that memory.
    interruptible(|| unsafe {
        (if position < 0 {
            libc::write(fd, buffer, length)
        } else {
            libc::pwrite64(fd, buffer, length, position)
        }) as i64
    }) as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_readVectors(fd: i32, vectors: i64, count: i32) -> i64 {
    // SAFETY: Java code owns the vectors and their memory.
    interruptible(|| unsafe { libc::readv(fd, pointer(vectors), count) } as i64)
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_writeVectors(fd: i32, vectors: i64, count: i32) -> i64 {
    // SAFETY: Java code owns the vectors and their memory.
    interruptible(|| unsafe { libc::writev(fd, pointer(vectors), count) } as i64)
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_transfer(
    to: i32,
    from: i32,
    mut position: i64,
    count: i32,
) -> i32 {
    let position = if position < 0 { std::ptr::null_mut() } else { &raw mut position };
    // SAFETY: the position is null or a local.
    interruptible(|| unsafe { libc::sendfile64(to, from, position, count as usize) } as i64) as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_close(fd: i32) -> i32 {
    // SAFETY: Java code owns the descriptor.
    let result = interruptible(|| unsafe { libc::close(fd) }.into()) as i32;
    // Linux has closed it even then, and another thread may have its number already.
    if result == -libc::EINTR { 0 } else { result }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_duplicate(fd: i32, onto: i32) -> i32 {
    // SAFETY: Java code owns both descriptors.
    restarting(|| unsafe {
        if onto < 0 { libc::fcntl(fd, libc::F_DUPFD_CLOEXEC, 0) } else { libc::dup2(fd, onto) }
    })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_seek(fd: i32, offset: i64, whence: i32) -> i64 {
    // SAFETY: it takes no memory.
    interruptible(|| unsafe { libc::lseek64(fd, offset, whence) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_truncate(fd: i32, size: i64) -> i32 {
    // SAFETY: it takes no memory.
    restarting(|| unsafe { libc::ftruncate64(fd, size) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_sync(fd: i32, metadata: i32) -> i32 {
    // SAFETY: they take no memory.
    restarting(|| unsafe { if metadata != 0 { libc::fsync(fd) } else { libc::fdatasync(fd) } })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_pending(fd: i32) -> i32 {
    let mut count = 0;
    // SAFETY: this request writes an int.
    let result = restarting(|| unsafe { libc::ioctl(fd, libc::FIONREAD, &raw mut count) });
    if result < 0 { result } else { count }
}

/// Linux numbers two flags by processor. Java code has x86's numbers, whatever the target.
pub(super) fn open_flags(flags: i32) -> i32 {
    const DIRECT: i32 = 0o4_0000;
    const NO_FOLLOW: i32 = 0o40_0000;
    let translate = |java, native| if flags & java == 0 { 0 } else { native };
    flags & !(DIRECT | NO_FOLLOW) | translate(DIRECT, libc::O_DIRECT) | translate(NO_FOLLOW, libc::O_NOFOLLOW)
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_hasFlag(fd: i32, flag: i32) -> i32 {
    // SAFETY: it takes no memory.
    let flags = unsafe { libc::fcntl(fd, libc::F_GETFL) };
    (flags != -1 && flags & open_flags(flag) != 0).into()
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_setFlag(fd: i32, flag: i32, on: i32) -> i32 {
    let flag = open_flags(flag);
    // SAFETY: they take no memory.
    restarting(|| unsafe {
        match libc::fcntl(fd, libc::F_GETFL) {
            -1 => -1,
            flags => libc::fcntl(fd, libc::F_SETFL, if on != 0 { flags | flag } else { flags & !flag }),
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_lock(
    fd: i32,
    kind: i32,
    wait: i32,
    start: i64,
    size: i64,
) -> i32 {
    // With 32-bit words, the commands for 64-bit offsets are others: `F_SETLK64` and `F_SETLKW64`.
    let commands = if cfg!(target_pointer_width = "64") { [libc::F_SETLK, libc::F_SETLKW] } else { [13, 14] };
    // SAFETY: the structure is plain numbers, and these commands read one.
    unsafe {
        let range = libc::flock64 { l_type: kind as i16, l_start: start, l_len: size, ..zeroed() };
        interruptible(|| libc::fcntl(fd, commands[usize::from(wait != 0)], &raw const range).into()) as i32
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_getAttribute(
    fd: i32,
    name: Array<u8>,
    value: i64,
    size: i32,
) -> i32 {
    let name = CText::new(name);
    // SAFETY: Java code owns the value's memory.
    restarting(|| unsafe { libc::fgetxattr(fd, name.pointer(), pointer(value), size as usize) } as i32)
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_setAttribute(
    fd: i32,
    name: Array<u8>,
    value: i64,
    size: i32,
) -> i32 {
    let name = CText::new(name);
    // SAFETY: Java code owns the value's memory.
    restarting(|| unsafe { libc::fsetxattr(fd, name.pointer(), pointer(value), size as usize, 0) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_removeAttribute(fd: i32, name: Array<u8>) -> i32 {
    let name = CText::new(name);
    // SAFETY: the name ends in NUL.
    restarting(|| unsafe { libc::fremovexattr(fd, name.pointer()) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_listAttributes(fd: i32, names: i64, size: i32) -> i32 {
    // SAFETY: Java code owns that memory.
    restarting(|| unsafe { libc::flistxattr(fd, pointer(names), size as usize) } as i32)
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_isTerminal(fd: i32) -> i32 {
    // SAFETY: it takes no memory.
    unsafe { libc::isatty(fd) }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_setEcho(fd: i32, on: i32) -> i32 {
    // SAFETY: the structure is plain numbers, which one call fills and the other reads.
    restarting(|| unsafe {
        let mut modes: libc::termios = zeroed();
        if libc::tcgetattr(fd, &raw mut modes) == -1 {
            return -1;
        }
        let was_on = modes.c_lflag & libc::ECHO != 0;
        modes.c_lflag = if on != 0 { modes.c_lflag | libc::ECHO } else { modes.c_lflag & !libc::ECHO };
        if libc::tcsetattr(fd, libc::TCSANOW, &raw const modes) == -1 { -1 } else { was_on.into() }
    })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_currentThread() -> i64 {
    // SAFETY: it cannot fail.
    unsafe { libc::pthread_self() as i64 }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_interrupt(thread: i64) -> i32 {
    extern "C" fn do_nothing(_: i32) {}
    static HANDLER: Once = Once::new();
    let signal = libc::SIGRTMAX() - 2;
    // SAFETY: the handler is safe anywhere, and the JDK names only a thread that is in a call on a channel.
    unsafe {
        // Without `SA_RESTART`, so that the call fails with `EINTR`.
        let action = libc::sigaction { sa_sigaction: do_nothing as *const () as usize, ..zeroed() };
        HANDLER.call_once(|| _ = libc::sigaction(signal, &raw const action, std::ptr::null_mut()));
        -libc::pthread_kill(thread as libc::pthread_t, signal)
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_random(bytes: Array<u8>, offset: i32, length: i32) -> i32 {
    let (bytes, mut buffer) = (Handle::new(bytes), [0u8; 256]);
    let length = buffer.len().min(length as usize);
    // SAFETY: the buffer holds `length` bytes.
    let count = restarting(|| unsafe { libc::getrandom(buffer.as_mut_ptr().cast(), length, 0) } as i32);
    bytes.get().write(offset as usize, &buffer[..count.max(0) as usize]);
    count
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_socketPair(ends: Array<i32>) -> i32 {
    let kind = libc::SOCK_STREAM | libc::SOCK_CLOEXEC;
    // SAFETY: it writes two ints, and does not block.
    status(unsafe { libc::socketpair(libc::AF_UNIX, kind, 0, ends.pointer(0, 2)) }.into()) as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_pipe(ends: Array<i32>) -> i32 {
    // SAFETY: it writes two ints, and does not block.
    status(unsafe { libc::pipe2(ends.pointer(0, 2), libc::O_CLOEXEC) }.into()) as i32
}

fn descriptor_limit() -> Option<libc::rlimit64> {
    let mut limit = libc::rlimit64 { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: it fills in the structure.
    (unsafe { libc::getrlimit64(libc::RLIMIT_NOFILE, &raw mut limit) } == 0).then_some(limit)
}

/// As HotSpot does, so that a server is not held to the usual soft limit of 1,024 connections.
pub fn raise_descriptor_limit() {
    if let Some(limit) = descriptor_limit().filter(|limit| limit.rlim_cur < limit.rlim_max) {
        // SAFETY: it reads the structure.
        unsafe {
            libc::setrlimit64(libc::RLIMIT_NOFILE, &libc::rlimit64 { rlim_cur: limit.rlim_max, ..limit })
        };
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_sun_nio_ch_IOUtil_fdLimit() -> i32 {
    descriptor_limit().and_then(|limit| limit.rlim_max.try_into().ok()).unwrap_or(i32::MAX)
}
