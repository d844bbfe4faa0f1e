//! AArch64: `x28` holds the thread, and a call leaves its return address in `x30`.

use std::arch::{asm, naked_asm};
use std::sync::atomic::Ordering::Relaxed;

use crate::object::Object;
use crate::thread::Thread;

/// As `os.arch`.
pub const NAME: &str = "aarch64";
pub const THUMB_BIT: usize = 0;
/// The most that the heap's limit is without `-Xmx`. qemu spends 7 MB on each GiB that is reserved.
pub const LARGEST_DEFAULT_HEAP: usize = 8 << 30;

/// Calls a Java method on the stack that ends at `stack_top`, or on this one if that is 0.
///
/// # Safety
/// `code` takes `argument` or nothing and never throws, and `thread` is this thread, in Java state.
#[unsafe(naked)]
pub unsafe extern "C" fn call_java(argument: Object, code: usize, thread: &Thread, stack_top: usize) {
    naked_asm!(
        // Debuggers stop here, where a thread's Java frames begin.
        ".cfi_startproc",
        ".cfi_undefined x30",
        "stp x29, x30, [sp, #-160]!",
        "stp x19, x20, [sp, #16]; stp x21, x22, [sp, #32]; stp x23, x24, [sp, #48]",
        "stp x25, x26, [sp, #64]; stp x27, x28, [sp, #80]",
        "stp d8, d9, [sp, #96]; stp d10, d11, [sp, #112]; stp d12, d13, [sp, #128]; stp d14, d15, [sp, #144]",
        "mov x28, x2",
        "mov x9, sp",
        "cmp x3, #0",
        "csel x3, x9, x3, eq",
        "and sp, x3, #-16",
        // Java code preserves no register, so the way back is kept on its stack.
        "str x9, [sp, #-16]!",
        "blr x1",
        "ldr x9, [sp]",
        "mov sp, x9",
        "ldp x19, x20, [sp, #16]; ldp x21, x22, [sp, #32]; ldp x23, x24, [sp, #48]",
        "ldp x25, x26, [sp, #64]; ldp x27, x28, [sp, #80]",
        "ldp d8, d9, [sp, #96]; ldp d10, d11, [sp, #112]; ldp d12, d13, [sp, #128]; ldp d14, d15, [sp, #144]",
        "ldp x29, x30, [sp], #160",
        "ret",
        ".cfi_endproc",
    )
}

/// Enters `code` as if Java code had called it in place of the runtime.
///
/// # Safety
/// Java code of this thread called the runtime, and no frame of the runtime needs dropping.
pub unsafe fn replace_call(thread: &Thread, code: usize, arguments: [usize; 2]) -> ! {
    // SAFETY: the veneer recorded the call.
    unsafe {
        asm!(
            "mov sp, x2",
            "br x16",
            in("x0") arguments[0],
            in("x1") arguments[1],
            in("x2") thread.java_sp(),
            in("x16") code,
            in("x28") thread,
            in("x30") thread.header.java_pc.load(Relaxed),
            options(noreturn),
        )
    }
}

/// # Safety
/// `code` is a handler of this thread's Java frame at `sp`, and nothing below that needs dropping.
pub unsafe fn enter_handler(thread: &Thread, sp: usize, code: usize, exception: Object) -> ! {
    // SAFETY: by the caller's promise.
    unsafe {
        asm!(
            "mov sp, x2",
            "br x16",
            in("x0") exception.address(),
            in("x2") sp,
            in("x16") code,
            in("x28") thread,
            options(noreturn),
        )
    }
}

/// The method has made no frame, so its veneer recorded the call that entered the method.
#[unsafe(no_mangle)]
extern "C" fn cortado_stack_overflow() -> ! {
    crate::thread::stack::overflow()
}

/// Where the thread's call of the runtime will return.
///
/// # Safety
/// Java code of the thread is calling the runtime.
pub unsafe fn java_pc(thread: &Thread) -> usize {
    thread.header.java_pc.load(Relaxed)
}

/// The program counter and stack pointer that a signal interrupted, and the link register.
pub fn interrupted_at(context: &libc::ucontext_t) -> (usize, usize, Option<usize>) {
    let registers = &context.uc_mcontext;
    (registers.pc as usize, registers.sp as usize, Some(registers.regs[30] as usize))
}

/// Makes the interrupted code go on at `pc` when the signal's handler returns.
pub fn resume_at(context: &mut libc::ucontext_t, pc: usize) {
    context.uc_mcontext.pc = pc as _;
}
