//! x86-64: `r15` holds the thread, and a call pushes its return address.

use std::arch::{asm, naked_asm};
use std::mem::offset_of;

use cortado_abi::ThreadHeader;

use crate::object::Object;
use crate::thread::Thread;

/// As `os.arch`.
pub const NAME: &str = "amd64";
pub const THUMB_BIT: usize = 0;
/// The most that the heap's limit is without `-Xmx`.
pub const LARGEST_DEFAULT_HEAP: usize = crate::heap::LARGEST;

/// Comes before any compiled code, since an older processor takes `lzcnt` for another instruction.
pub fn check_processor() -> Result<(), String> {
    let features = [
        ("AVX2", is_x86_feature_detected!("avx2")),
        ("BMI1", is_x86_feature_detected!("bmi1")),
        ("BMI2", is_x86_feature_detected!("bmi2")),
        ("FMA", is_x86_feature_detected!("fma")),
        ("LZCNT", is_x86_feature_detected!("lzcnt")),
        ("MOVBE", is_x86_feature_detected!("movbe")),
    ];
    match features.into_iter().find(|&(_, is_present)| !is_present) {
        Some((name, _)) if crate::image::image().needs_x86_64_v3 != 0 => Err(format!(
            "this program needs an x86-64-v3 processor, and this one lacks {name}: build it with `--cpu baseline`"
        )),
        _ => Ok(()),
    }
}

/// Calls a Java method on the stack that ends at `stack_top`, or on this one if that is 0.
///
/// # Safety
/// `code` takes `argument` or nothing and never throws, and `thread` is this thread, in Java state.
#[unsafe(naked)]
pub unsafe extern "C" fn call_java(argument: Object, code: usize, thread: &Thread, stack_top: usize) {
    naked_asm!(
        // Debuggers stop here, where a thread's Java frames begin.
        ".cfi_startproc",
        ".cfi_undefined rip",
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
        ".cfi_endproc",
    )
}

/// Enters `code` as if Java code had called it in place of the runtime.
///
/// # Safety
/// Java code of this thread called the runtime, and no frame of the runtime needs dropping.
pub unsafe fn replace_call(thread: &Thread, code: usize, arguments: [usize; 2]) -> ! {
    // SAFETY: the return address is still just below `java_sp`.
    unsafe {
        asm!(
            "lea rsp, [{sp} - 8]",
            "jmp {code}",
            sp = in(reg) thread.java_sp(),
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

/// Where the thread's call of the runtime will return.
///
/// # Safety
/// Java code of the thread is calling the runtime.
pub unsafe fn java_pc(thread: &Thread) -> usize {
    // SAFETY: the call pushed it.
    unsafe { super::return_address(thread.java_sp()) }
}

/// The program counter and stack pointer that a signal interrupted. There is no link register.
pub fn interrupted_at(context: &libc::ucontext_t) -> (usize, usize, Option<usize>) {
    let registers = &context.uc_mcontext.gregs;
    (registers[libc::REG_RIP as usize] as usize, registers[libc::REG_RSP as usize] as usize, None)
}

/// Makes the interrupted code go on at `pc` when the signal's handler returns.
pub fn resume_at(context: &mut libc::ucontext_t, pc: usize) {
    context.uc_mcontext.gregs[libc::REG_RIP as usize] = pc as _;
}
