//! 32-bit ARM: `r10` holds the thread, and a call leaves its return address in `lr`. Java code is Thumb-2, so
//! a jump to it sets bit 0 of the address. This code assembles as ARM or as Thumb.

use std::arch::{asm, naked_asm};
use std::sync::atomic::Ordering::Relaxed;

use crate::object::Object;
use crate::thread::Thread;

/// As `os.arch`.
pub const NAME: &str = "arm";
pub const THUMB_BIT: usize = 1;
/// The most that the heap's limit is without `-Xmx`. A 32-bit kernel has less than 1 GiB above the heap's start.
pub const LARGEST_DEFAULT_HEAP: usize = 512 << 20;

/// Calls a Java method on the stack that ends at `stack_top`, or on this one if that is 0.
///
/// # Safety
/// `code` takes `argument` or nothing and never throws, and `thread` is this thread, in Java state.
#[unsafe(naked)]
pub unsafe extern "C" fn call_java(argument: Object, code: usize, thread: &Thread, stack_top: usize) {
    naked_asm!(
        ".fpu vfpv3-d16",
        "push {{r4-r12, lr}}",
        "vpush {{d8-d15}}",
        "mov r10, r2",
        "mov r2, sp",
        "cmp r3, #0",
        "it eq",
        "moveq r3, r2",
        "bic r3, r3, #7",
        "sub r3, r3, #8",
        "mov sp, r3",
        // Java code preserves no register, so the way back is kept on its stack.
        "str r2, [sp]",
        "orr r1, r1, #1",
        "blx r1",
        "ldr r2, [sp]",
        "mov sp, r2",
        "vpop {{d8-d15}}",
        "pop {{r4-r12, pc}}",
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
            "mov sp, r2",
            "bx r3",
            in("r0") arguments[0],
            in("r1") arguments[1],
            in("r2") thread.java_sp(),
            in("r3") code | THUMB_BIT,
            in("r10") thread,
            in("lr") thread.header.java_pc.load(Relaxed),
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
            "mov sp, r2",
            "bx r3",
            in("r0") exception.address(),
            in("r2") sp,
            in("r3") code | THUMB_BIT,
            in("r10") thread,
            options(noreturn),
        )
    }
}

/// The method has made no frame, so its veneer recorded the call that entered the method.
#[unsafe(no_mangle)]
extern "C" fn cortado_stack_overflow() -> ! {
    crate::thread::stack::overflow()
}

/// Where the thread's call of the runtime will return, with no Thumb bit.
///
/// # Safety
/// Java code of the thread is calling the runtime.
pub unsafe fn java_pc(thread: &Thread) -> usize {
    thread.header.java_pc.load(Relaxed) & !THUMB_BIT
}

/// The program counter and stack pointer that a signal interrupted, and the link register.
pub fn interrupted_at(context: &libc::ucontext_t) -> (usize, usize, Option<usize>) {
    let registers = &context.uc_mcontext;
    (registers.arm_pc as usize, registers.arm_sp as usize, Some(registers.arm_lr as usize & !THUMB_BIT))
}

/// Makes the interrupted code go on at `pc` when the signal's handler returns.
pub fn resume_at(context: &mut libc::ucontext_t, pc: usize) {
    context.uc_mcontext.arm_pc = pc as _;
}
