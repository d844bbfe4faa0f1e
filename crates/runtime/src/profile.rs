//! The counters of an instrumented executable. They are a mapping of the profile's file, so it is whole however
//! the process ends.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use cortado_abi::profile::Receivers;

use crate::image::{image, items};
use crate::object::{Object, Reference};

pub fn start() -> Result<(), String> {
    if image().profile.count == 0 {
        return Ok(());
    }
    let named = std::env::var_os("CORTADO_PROFILE").filter(|path| !path.is_empty());
    let path = named.map_or_else(|| "cortado.profile".into(), PathBuf::from);
    map_counters(&path).map_err(|error| format!("cannot write the profile {}: {error}", path.display()))
}

fn map_counters(path: &Path) -> io::Result<()> {
    // SAFETY: the span is of bytes, which no Java code has begun to write.
    let counters: &[u8] = unsafe { items(image().profile) };
    // Another process may have the old file mapped, and would crash if that were cut short.
    match fs::symlink_metadata(path) {
        Ok(old) if old.is_file() => fs::remove_file(path)?,
        Ok(_) => return Err(io::Error::other("it is not a regular file")),
        Err(error) if error.kind() == ErrorKind::NotFound => {}
        Err(error) => return Err(error),
    }
    let mut file = File::create_new(path)?;
    file.write_all(counters)?;
    let (start, access) = (counters.as_ptr().cast_mut().cast(), libc::PROT_READ | libc::PROT_WRITE);
    let flags = libc::MAP_SHARED | libc::MAP_FIXED;
    // SAFETY: these are whole pages that hold nothing else, and the file has the same bytes.
    let mapped = unsafe { libc::mmap(start, counters.len(), access, flags, file.as_raw_fd(), 0) };
    if mapped == start { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// Threads race here, as they do for all counters. That only loses counts.
#[unsafe(no_mangle)]
unsafe extern "C" fn cortado_count_receiver(receivers: *mut Receivers, receiver: Object) {
    if !receiver.is_null() {
        // SAFETY: compiled code passes a record of the profile, in which any bits are valid.
        let mut copy = unsafe { receivers.read_volatile() };
        copy.count(receiver.class().address().into());
        // SAFETY: as above.
        unsafe { receivers.write_volatile(copy) };
    }
}
