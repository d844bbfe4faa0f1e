//! Native methods for what lies outside the process, and for mathematics and compression.
//!
//! Most belong to `jdk.internal.cortado.Posix`, which documents them. Each is one system call, and returns its
//! result or minus `errno`: the JDK's exceptions are made in Java. Java code has checked every array and range,
//! and answers for every address. Nothing here loads a library, as `getpwuid` and `iconv` would.

mod accounts;
mod descriptors;
mod environment;
mod hosts;
mod locale;
mod mapping;
mod math;
mod paths;
mod processes;
mod sockets;
mod time;
mod watch;
mod zip;

pub use descriptors::raise_descriptor_limit;

pub use time::clock_nanos;

use crate::{Array, Handle, blocking};

/// Turns C's -1 into minus `errno`.
fn status(result: i64) -> i64 {
    // SAFETY: it is the address of this thread's `errno`.
    if result == -1 { -i64::from(unsafe { *libc::__errno_location() }) } else { result }
}

/// Makes a call that may block, and that a signal may cut short. The collector may run meanwhile.
fn interruptible(call: impl FnOnce() -> i64) -> i64 {
    blocking(|| status(call()))
}

/// Makes a call that may block, again after each signal. The collector may run meanwhile.
fn restarting(mut call: impl FnMut() -> i32) -> i32 {
    blocking(|| {
        loop {
            let result = status(call().into()) as i32;
            if result != -libc::EINTR {
                return result;
            }
        }
    })
}

/// A copy of a `byte[]` that ends in NUL and does not move.
struct CText(Vec<u8>);

impl CText {
    fn new(bytes: Array<u8>) -> Self {
        let mut copy = vec![0; bytes.len() + 1];
        bytes.read(0, &mut copy[..bytes.len()]);
        Self(copy)
    }

    fn pointer(&self) -> *const libc::c_char {
        self.0.as_ptr().cast()
    }
}

/// Copies a name into `out`, and returns its length.
fn give_name(name: &[u8], out: &Handle<Array<u8>>) -> i32 {
    if name.len() > out.get().len() {
        return -libc::ENAMETOOLONG;
    }
    out.get().write(0, name);
    name.len() as i32
}

/// The text before the first NUL.
fn until_nul(buffer: &[u8]) -> &[u8] {
    buffer.split(|&byte| byte == 0).next().unwrap_or_default()
}

/// Native memory, which Java code holds as a `long`.
fn pointer<T>(address: i64) -> *mut T {
    address as usize as *mut T
}
