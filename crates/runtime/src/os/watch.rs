//! inotify, for `WatchService`.

use super::{pointer, restarting};

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_openWatcher() -> i32 {
    // SAFETY: it takes no memory.
    restarting(|| unsafe { libc::inotify_init1(libc::IN_CLOEXEC) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_addWatch(fd: i32, path: i64, events: i32) -> i32 {
    // SAFETY: Java code owns the path, which ends in NUL.
    restarting(|| unsafe { libc::inotify_add_watch(fd, pointer(path), events as u32) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_removeWatch(fd: i32, watch: i32) -> i32 {
    // SAFETY: it takes no memory.
    restarting(|| unsafe { libc::inotify_rm_watch(fd, watch) })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Posix_awaitInput(first: i32, second: i32) -> i32 {
    let mut files = [first, second].map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 });
    // SAFETY: there are two.
    restarting(|| unsafe { libc::poll(files.as_mut_ptr(), 2, -1) })
}
