//! Errors of native methods, which become Java exceptions once no Rust frame has anything left to drop.

use std::borrow::Cow;

use cortado_abi::KnownMethod;

use crate::object::{Array, Reference};
use crate::thread::Thread;
use crate::{arch, image};

/// `Support.raise` has a case for each, by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The heap is full. Java code makes the error in the heap's reserve, if that is not full too.
    HeapExhausted = 0,
    StackOverflow = 1,
    OutOfMemory = 2,
    NullPointer = 3,
    IllegalMonitorState = 4,
    IllegalArgument = 5,
    IndexOutOfBounds = 6,
    Internal = 7,
    Io = 8,
    ArrayIndexOutOfBounds = 9,
    ArrayStore = 10,
    Interrupted = 11,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: Option<Cow<'static, str>>,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<Cow<'static, str>>) -> Self {
        Self { kind, message: Some(message.into()) }
    }

    /// Abandons every Rust frame, and enters `Support.raise` as if it had been called in their place.
    #[cold]
    pub(crate) fn raise(self) -> ! {
        let Self { kind, message } = self;
        let bytes = message.and_then(|text| Array::from_slice(text.as_bytes()).ok());
        let arguments = [kind as usize, bytes.map_or(0, |bytes| bytes.object().address())];
        let thread = Thread::current();
        // SAFETY: Java code called the runtime at `java_sp`, and `Support.raise` never returns.
        unsafe { arch::replace_call(thread, image::method(KnownMethod::Raise), arguments) }
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self { kind, message: None }
    }
}

/// Runs the whole body of a native method, and throws its error. What the caller owns is not dropped then.
#[inline]
pub fn throwing<T>(body: impl FnOnce() -> Result<T, Error>) -> T {
    body().unwrap_or_else(|error| error.raise())
}
