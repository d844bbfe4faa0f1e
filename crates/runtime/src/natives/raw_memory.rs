//! The bulk operations of `jdk.internal.misc.Unsafe`. Their Java callers check what can be checked, and answer
//! for the rest. Each takes the receiver first.

use std::ffi::c_void;

use crate::arch;
use crate::object::Object;

/// A null base makes the offset an address.
fn pointer(base: Object, offset: i64) -> *mut u8 {
    base.address().wrapping_add(offset as usize) as *mut u8
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_misc_Unsafe_allocateMemory0(_: Object, size: i64) -> i64 {
    // SAFETY: it has no precondition.
    unsafe { libc::malloc(size as usize) as usize as i64 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn Java_jdk_internal_misc_Unsafe_reallocateMemory0(
    _: Object,
    address: i64,
    size: i64,
) -> i64 {
    // SAFETY: the address came from one of these methods.
    unsafe { libc::realloc(address as usize as *mut c_void, size as usize) as usize as i64 }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn Java_jdk_internal_misc_Unsafe_freeMemory0(_: Object, address: i64) {
    // SAFETY: the address came from one of these methods.
    unsafe { libc::free(address as usize as *mut c_void) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn Java_jdk_internal_misc_Unsafe_setMemory0(
    _: Object,
    base: Object,
    offset: i64,
    size: i64,
    byte: i32,
) {
    // SAFETY: the range is the caller's to write.
    unsafe { pointer(base, offset).write_bytes(byte as u8, size as usize) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn Java_jdk_internal_misc_Unsafe_copyMemory0(
    _: Object,
    source: Object,
    source_offset: i64,
    target: Object,
    target_offset: i64,
    size: i64,
) {
    // SAFETY: the ranges are the caller's to read and write.
    unsafe { pointer(target, target_offset).copy_from(pointer(source, source_offset), size as usize) }
}

/// Reverses each group of `width` bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn Java_jdk_internal_misc_Unsafe_swapBytes(
    base: Object,
    offset: i64,
    size: i64,
    width: i64,
) {
    // SAFETY: the range is the caller's to write.
    let bytes = unsafe { std::slice::from_raw_parts_mut(pointer(base, offset), size as usize) };
    bytes.chunks_exact_mut(width as usize).for_each(<[u8]>::reverse);
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_misc_Unsafe_wordSize() -> i32 {
    arch::WORD as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_misc_Unsafe_systemPageSize() -> i32 {
    // SAFETY: it has no precondition.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as i32 }
}
