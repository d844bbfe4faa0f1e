//! All that depends on the processor, with a file for each.
//!
//! A Java frame that is making a call has its own return address as its last word on every target. They differ
//! in the innermost frame: x86-64's call pushes where it returns to, and on ARM a veneer stores that in `java_pc`.

#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
#[cfg_attr(target_arch = "arm", path = "armv7.rs")]
#[cfg_attr(target_arch = "x86_64", path = "x86_64.rs")]
mod processor;

pub use processor::*;

pub const WORD: usize = size_of::<usize>();

/// Where the call that the Java frame at `sp` is making will return, with no Thumb bit.
///
/// # Safety
/// The frame has called a Java method, which has made its own frame.
pub unsafe fn return_address(sp: usize) -> usize {
    // SAFETY: it is the last word of the callee's frame.
    unsafe { *((sp - WORD) as *const usize) & !THUMB_BIT }
}
