//! Child processes, for `jdk.internal.cortado.Processes`.

use std::ffi::{c_char, c_int};
use std::mem::zeroed;
use std::ptr::null_mut;

use super::{CText, restarting, status};
use crate::{Array, Reference, blocking};

/// The start of each text in a block where each ends in NUL, and then null.
fn texts(block: &mut [u8]) -> Vec<*mut c_char> {
    let starts = block.split_inclusive_mut(|&byte| byte == 0).map(|text| text.as_mut_ptr().cast());
    starts.chain([null_mut()]).collect()
}

/// Keeps the first of the error numbers that the calls of `posix_spawn`'s family return.
struct FirstError(c_int);

impl FirstError {
    fn note(&mut self, error: c_int) {
        if self.0 == 0 {
            self.0 = error;
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Processes_spawn(
    path: Array<u8>,
    arguments: Array<u8>,
    environment: Array<u8>,
    directory: Array<u8>,
    streams: Array<i32>,
) -> i32 {
    unsafe extern "C" {
        static environ: *const *mut c_char;
    }
    let (path, directory) = (CText::new(path), (!directory.is_null()).then(|| CText::new(directory)));
    let (mut arguments, streams) = (arguments.to_vec(), streams.to_vec());
    let mut environment = (!environment.is_null()).then(|| environment.to_vec());
    let (arguments, environment) = (texts(&mut arguments), environment.as_deref_mut().map(texts));
    // SAFETY: each structure is initialized before it is used, and every text and list outlives the call.
    blocking(|| unsafe {
        let (mut actions, mut attributes, mut signals, mut pid) = (zeroed(), zeroed(), zeroed(), 0);
        let mut error = FirstError(libc::posix_spawn_file_actions_init(&raw mut actions));
        error.note(libc::posix_spawnattr_init(&raw mut attributes));
        for (number, &fd) in (0..).zip(&streams) {
            error.note(libc::posix_spawn_file_actions_adddup2(&raw mut actions, fd, number));
        }
        // Ours close by themselves, but those that this process inherited would not.
        error.note(libc::posix_spawn_file_actions_addclosefrom_np(&raw mut actions, 3));
        if let Some(directory) = &directory {
            error.note(libc::posix_spawn_file_actions_addchdir_np(&raw mut actions, directory.pointer()));
        }
        libc::sigemptyset(&raw mut signals);
        crate::signals::IGNORED.into_iter().for_each(|signal| _ = libc::sigaddset(&raw mut signals, signal));
        error.note(libc::posix_spawnattr_setsigdefault(&raw mut attributes, &raw const signals));
        error.note(libc::posix_spawnattr_setflags(&raw mut attributes, libc::POSIX_SPAWN_SETSIGDEF as _));
        if error.0 == 0 {
            let environment = environment.as_ref().map_or(environ, Vec::as_ptr);
            let (actions, attributes) = (&raw const actions, &raw const attributes);
            let arguments = arguments.as_ptr();
            error.note(libc::posix_spawn(
                &raw mut pid,
                path.pointer(),
                actions,
                attributes,
                arguments,
                environment,
            ));
        }
        libc::posix_spawn_file_actions_destroy(&raw mut actions);
        libc::posix_spawnattr_destroy(&raw mut attributes);
        if error.0 == 0 { pid } else { -error.0 }
    })
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Processes_await(pid: i32, reaps: i32) -> i32 {
    let options = libc::WEXITED | if reaps != 0 { 0 } else { libc::WNOWAIT };
    // SAFETY: the structure is plain numbers, and the call fills in a child's status.
    unsafe {
        let mut end: libc::siginfo_t = zeroed();
        match restarting(|| libc::waitid(libc::P_PID, pid as libc::id_t, &raw mut end, options)) {
            0 if end.si_code == libc::CLD_EXITED => end.si_status(),
            0 => 128 + end.si_status(),
            error => error,
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Processes_signal(pid: i32, signal: i32) -> i32 {
    // SAFETY: it takes no memory.
    status(unsafe { libc::kill(pid, signal) }.into()) as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Processes_ownId() -> i32 {
    std::process::id() as i32
}

#[unsafe(no_mangle)]
extern "C" fn Java_jdk_internal_cortado_Processes_parentId() -> i32 {
    std::os::unix::process::parent_id() as i32
}
