//! All that depends on the processor. On x86-64, `r15` holds the thread and a call pushes its return address.

use std::arch::{asm, naked_asm};
use std::mem::offset_of;

use cortado_abi::ThreadHeader;

use crate::object::Object;
use crate::thread::Thread;

pub const WORD: usize = size_of::<usize>();

/// Calls a Java method on the stack that ends at `stack_top`, or on this one if that is 0.
///
/// # Safety
/// `code` takes `argument` or nothing and never throws, and `thread` is this thread, in Java state.
#[unsafe(naked)]
pub unsafe extern "C" fn call_java(argument: Object, code: usize, thread: &Thread, stack_top: usize) {
    naked_asm!(
        "push rbx; push rbp; push r12; push r13; push r14; push r15",
        "mov r15, rdx",
        "mov rax, rsp",
        "test rcx, rcx",
        "cmovz rcx, rsp",
        "and rcx, -16",
        "lea rsp, [rcx - 16]",
        // Java code preserves no register, so the way back is kept on its stack.
        "mov [rsp], rax",
        "call rsi",
        "mov rsp, [rsp]",
        "pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx",
        "ret",
    )
}

/// Enters `code` as if the frame at `sp` had called it in place of what it did call.
///
/// # Safety
/// `sp` is that of a Java frame of this thread, and nothing below it needs dropping.
pub unsafe fn replace_call(thread: &Thread, sp: usize, code: usize, arguments: [usize; 2]) -> ! {
    // SAFETY: the return address is still just below `sp`.
    unsafe {
        asm!(
            "lea rsp, [{sp} - 8]",
            "jmp {code}",
            sp = in(reg) sp,
            code = in(reg) code,
            in("rdi") arguments[0],
            in("rsi") arguments[1],
            in("r15") thread,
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
            "mov rsp, {sp}",
            "jmp {code}",
            sp = in(reg) sp,
            code = in(reg) code,
            in("rax") exception.address(),
            in("r15") thread,
            options(noreturn),
        )
    }
}

#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn cortado_stack_overflow() -> ! {
    naked_asm!(
        "lea rax, [rsp + 8]",
        "mov [r15 + {java_sp}], rax",
        "jmp {overflow}",
        java_sp = const offset_of!(ThreadHeader<usize>, java_sp),
        overflow = sym crate::thread::stack::overflow,
    )
}

/// Where the call that the Java frame at `sp` is making will return.
///
/// # Safety
/// The frame is making a call.
pub unsafe fn return_address(sp: usize) -> usize {
    // SAFETY: the call pushed it.
    unsafe { *((sp - WORD) as *const usize) }
}

/// The program counter and stack pointer that a signal interrupted.
pub fn interrupted_at(context: &libc::ucontext_t) -> (usize, usize) {
    let registers = &context.uc_mcontext.gregs;
    (registers[libc::REG_RIP as usize] as usize, registers[libc::REG_RSP as usize] as usize)
}
