//! Calls that name a file, and directories.
//!
//! A path is relative to the descriptor before it. Where a path may be null, that means the descriptor itself.

use std::ffi::CStr;
use std::mem::zeroed;

use super::descriptors::open_flags;
use super::time::{futimens, utimensat};
use super::{CText, give_name, pointer, restarting, until_nul};
use crate::{Array, Handle, Reference};

const PATH_MAX: usize = libc::PATH_MAX as usize;

/// The path and flags for a call that takes `AT_EMPTY_PATH`.
fn path_or_descriptor(path: Array<u8>, flags: i32) -> (CText, i32) {
    if path.is_null() { (CText(vec![0]), flags | libc::AT_EMPTY_PATH) } else { (CText::new(path), flags) }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_open(at: i32, path: Array<u8>, flags: i32, mode: i32) -> i32 {
    let path = CText::new(path);
    // SAFETY: the path ends in NUL.
    restarting(|| unsafe { libc::openat64(at, path.pointer(), open_flags(flags) | libc::O_CLOEXEC, mode) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_status(
    at: i32,
    path: Array<u8>,
    flags: i32,
    out: Array<i64>,
) -> i32 {
    let ((path, flags), out) = (path_or_descriptor(path, flags), Handle::new(out));
    // SAFETY: the structure is plain numbers.
    let mut file: libc::statx = unsafe { zeroed() };
    let wanted = libc::STATX_BASIC_STATS | libc::STATX_BTIME;
    // SAFETY: the path ends in NUL.
    let result = restarting(|| unsafe { libc::statx(at, path.pointer(), flags, wanted, &raw mut file) });
    out.get().write(
        0,
        &[
            file.stx_mode.into(),
            file.stx_ino as i64,
            libc::makedev(file.stx_dev_major, file.stx_dev_minor) as i64,
            libc::makedev(file.stx_rdev_major, file.stx_rdev_minor) as i64,
            file.stx_nlink.into(),
            file.stx_uid.into(),
            file.stx_gid.into(),
            file.stx_size as i64,
        ],
    );
    let created = if file.stx_mask & libc::STATX_BTIME == 0 { file.stx_mtime } else { file.stx_btime };
    let times = [file.stx_atime, file.stx_mtime, file.stx_ctime, created];
    out.get().write(8, times.map(|time| [time.tv_sec, time.tv_nsec.into()]).as_flattened());
    result
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_volume(fd: i32, path: Array<u8>, out: Array<i64>) -> i32 {
    let (path, out) = ((!path.is_null()).then(|| CText::new(path)), Handle::new(out));
    // SAFETY: the structure is plain numbers.
    let mut volume: libc::statvfs64 = unsafe { zeroed() };
    // SAFETY: the path ends in NUL.
    let result = restarting(|| unsafe {
        match &path {
            Some(path) => libc::statvfs64(path.pointer(), &raw mut volume),
            None => libc::fstatvfs64(fd, &raw mut volume),
        }
    });
    let blocks = [volume.f_blocks, volume.f_bfree, volume.f_bavail].map(|count| count as i64);
    out.get().write(0, &[volume.f_frsize as i64, blocks[0], blocks[1], blocks[2], volume.f_namemax as i64]);
    result
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_access(path: Array<u8>, mode: i32) -> i32 {
    let path = CText::new(path);
    // SAFETY: the path ends in NUL.
    restarting(|| unsafe { libc::access(path.pointer(), mode) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_makeDirectory(path: Array<u8>, mode: i32) -> i32 {
    let path = CText::new(path);
    // SAFETY: the path ends in NUL.
    restarting(|| unsafe { libc::mkdir(path.pointer(), mode as u32) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_makeNode(path: Array<u8>, mode: i32, device: i64) -> i32 {
    let path = CText::new(path);
    // SAFETY: the path ends in NUL.
    restarting(|| unsafe { libc::mknod(path.pointer(), mode as u32, device as u64) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_unlink(at: i32, path: Array<u8>, flags: i32) -> i32 {
    let path = CText::new(path);
    // SAFETY: the path ends in NUL.
    restarting(|| unsafe { libc::unlinkat(at, path.pointer(), flags) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_rename(
    from_at: i32,
    from: Array<u8>,
    to_at: i32,
    to: Array<u8>,
) -> i32 {
    let (from, to) = (CText::new(from), CText::new(to));
    // SAFETY: the paths end in NUL.
    restarting(|| unsafe { libc::renameat(from_at, from.pointer(), to_at, to.pointer()) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_link(target: Array<u8>, path: Array<u8>, symbolic: i32) -> i32 {
    let (target, path) = (CText::new(target), CText::new(path));
    let link = if symbolic != 0 { libc::symlink } else { libc::link };
    // SAFETY: the paths end in NUL.
    restarting(|| unsafe { link(target.pointer(), path.pointer()) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_readLink(path: Array<u8>, out: Array<u8>) -> i32 {
    let (path, out, mut buffer) = (CText::new(path), Handle::new(out), [0u8; PATH_MAX]);
    // SAFETY: the path ends in NUL, and the buffer has that size.
    let length =
        restarting(|| unsafe { libc::readlink(path.pointer(), buffer.as_mut_ptr().cast(), PATH_MAX) } as i32);
    if length < 0 { length } else { give_name(&buffer[..length as usize], &out) }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_realPath(path: Array<u8>, out: Array<u8>) -> i32 {
    let (path, out, mut buffer) = (CText::new(path), Handle::new(out), [0u8; PATH_MAX]);
    let result = restarting(|| {
        // SAFETY: the path ends in NUL, and the call writes at most `PATH_MAX` bytes.
        -i32::from(unsafe { libc::realpath(path.pointer(), buffer.as_mut_ptr().cast()) }.is_null())
    });
    if result < 0 { result } else { give_name(until_nul(&buffer), &out) }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_workingDirectory(out: Array<u8>) -> i32 {
    let (out, mut buffer) = (Handle::new(out), [0u8; PATH_MAX]);
    // SAFETY: the buffer has that size.
    let result =
        restarting(|| -i32::from(unsafe { libc::getcwd(buffer.as_mut_ptr().cast(), PATH_MAX) }.is_null()));
    if result < 0 { result } else { give_name(until_nul(&buffer), &out) }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_setMode(fd: i32, path: Array<u8>, mode: i32) -> i32 {
    let path = (!path.is_null()).then(|| CText::new(path));
    // SAFETY: the path ends in NUL.
    restarting(|| unsafe {
        match &path {
            Some(path) => libc::fchmodat(fd, path.pointer(), mode as u32, 0),
            None => libc::fchmod(fd, mode as u32),
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_setOwner(
    at: i32,
    path: Array<u8>,
    flags: i32,
    user: i32,
    group: i32,
) -> i32 {
    let (path, flags) = path_or_descriptor(path, flags);
    // SAFETY: the path ends in NUL.
    restarting(|| unsafe { libc::fchownat(at, path.pointer(), user as u32, group as u32, flags) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_setTimes(
    at: i32,
    path: Array<u8>,
    flags: i32,
    times: Array<i64>,
) -> i32 {
    let path = (!path.is_null()).then(|| CText::new(path));
    let times = [0, 2].map(|index| [times.get(index), times.get(index + 1)]);
    // SAFETY: the path ends in NUL, and both calls read two times.
    restarting(|| unsafe {
        match &path {
            Some(path) => utimensat(at, path.pointer(), times.as_ptr(), flags),
            None => futimens(at, times.as_ptr()),
        }
    })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_openDirectory(fd: i32, path: Array<u8>) -> i64 {
    let (path, mut stream) = ((!path.is_null()).then(|| CText::new(path)), std::ptr::null_mut());
    let result = restarting(|| {
        // SAFETY: the path ends in NUL, and Java code gives up the descriptor.
        stream = unsafe {
            path.as_ref().map_or_else(|| libc::fdopendir(fd), |path| libc::opendir(path.pointer()))
        };
        -i32::from(stream.is_null())
    });
    if result < 0 { result.into() } else { stream as usize as i64 }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_readDirectory(stream: i64, out: Array<u8>) -> i32 {
    let (out, mut entry) = (Handle::new(out), std::ptr::null_mut());
    // SAFETY: the stream is open and one thread uses it at a time, so its entry lasts until this returns.
    unsafe {
        // Only `errno` tells the end from a failure, so the end comes out as 0.
        let result = restarting(|| {
            *libc::__errno_location() = 0;
            entry = libc::readdir64(pointer(stream));
            -i32::from(entry.is_null())
        });
        if entry.is_null() {
            result
        } else {
            give_name(CStr::from_ptr((&raw const (*entry).d_name).cast()).to_bytes(), &out)
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_closeDirectory(stream: i64) -> i32 {
    // SAFETY: the stream is open, and is not used again.
    super::interruptible(|| unsafe { libc::closedir(pointer(stream)) }.into()) as i32
}
