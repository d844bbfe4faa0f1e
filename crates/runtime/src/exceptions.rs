//! Throwing: the innermost frame with a handler for the exception's class resumes there.

use crate::arch;
use crate::error::{Error, ErrorKind};
use crate::frames::frames;
use crate::image::Class;
use crate::object::{Object, Reference};
use crate::signals::fatal;
use crate::thread::Thread;

#[unsafe(no_mangle)]
extern "C" fn cortado_throw(exception: Object) -> ! {
    if exception.is_null() {
        Error::from(ErrorKind::NullPointer).raise();
    }
    let (thread, class) = (Thread::current(), exception.class());
    // SAFETY: a handler names a class, or none.
    let catches = |caught: u32| caught == 0 || class.extends(unsafe { Class::at(caught) });
    for frame in frames(thread) {
        if let Some(handler) = frame.call.site.handlers().find(|handler| catches(handler.class)) {
            let code = frame.call.method.code + handler.offset as usize;
            // SAFETY: the handler is the frame's. Compiled code unlocks monitors in handlers of its own.
            unsafe { arch::enter_handler(thread, frame.sp, code, exception) }
        }
    }
    fatal(format_args!("an exception escaped from a thread's first method"))
}
