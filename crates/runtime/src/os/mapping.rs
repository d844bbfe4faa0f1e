//! Files mapped into memory. Java code owns each mapping, and passes only whole pages of one.

use super::{interruptible, pointer, restarting};

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_pageSize() -> i32 {
    // SAFETY: it takes no memory.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as i32 }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_map(
    fd: i32,
    protection: i32,
    flags: i32,
    position: i64,
    size: i64,
) -> i64 {
    let Ok(size) = usize::try_from(size) else { return (-libc::ENOMEM).into() };
    interruptible(|| {
        // SAFETY: the kernel chooses an address that is free.
        let address = unsafe { libc::mmap64(std::ptr::null_mut(), size, protection, flags, fd, position) };
        if address == libc::MAP_FAILED { -1 } else { address as usize as i64 }
    })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_unmap(address: i64, size: i64) -> i32 {
    // SAFETY: Java code has finished with the mapping.
    restarting(|| unsafe { libc::munmap(pointer(address), size as usize) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_syncMapping(address: i64, size: i64) -> i32 {
    // SAFETY: it changes no memory.
    restarting(|| unsafe { libc::msync(pointer(address), size as usize, libc::MS_SYNC) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_advise(address: i64, size: i64, needed: i32) -> i32 {
    let advice = if needed != 0 { libc::MADV_WILLNEED } else { libc::MADV_DONTNEED };
    // SAFETY: the pages are a file's, not the runtime's.
    restarting(|| unsafe { libc::madvise(pointer(address), size as usize, advice) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_isResident(address: i64, size: i64) -> i32 {
    let mut pages = vec![0u8; (size as usize).div_ceil(Java_jdk_internal_cortado_Posix_pageSize() as usize)];
    // SAFETY: the call writes a byte for each page.
    let result = restarting(|| unsafe { libc::mincore(pointer(address), size as usize, pages.as_mut_ptr()) });
    if result < 0 { result } else { pages.iter().all(|page| page & 1 != 0).into() }
}
