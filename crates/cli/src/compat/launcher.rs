//! What the launcher jar passes on. Up to JDK 17, a JVM encodes a command line by `file.encoding`, which may not be the
//! encoding of file names, so the launcher percent-encodes what is not ASCII.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use percent_encoding::{percent_decode, percent_decode_str};
use rustix::process::{Signal, set_parent_process_death_signal};

/// The launcher's first argument.
const LAUNCHED: &str = "--from_launcher";
/// The system properties of its JVM, as a line `name=value` for each.
const PROPERTIES: &str = "CORTADO_PROPERTIES";

/// Those of this process, as the launcher got them if it is the parent.
pub fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<OsString> = std::env::args_os().collect();
    if arguments.get(1).is_some_and(|first| first == LAUNCHED) {
        end_with_parent();
        arguments.remove(1);
        for argument in &mut arguments[1..] {
            *argument = OsString::from_vec(percent_decode(argument.as_encoded_bytes()).collect());
        }
    }
    arguments
}

pub fn properties() -> Vec<String> {
    let lines = std::env::var(PROPERTIES).unwrap_or_default();
    lines.lines().map(|line| percent_decode_str(line).decode_utf8_lossy().into_owned()).collect()
}

/// Has the kernel end this process with the thread that started it, even if that is killed with no chance to clean up.
pub fn end_with_parent() {
    // Where a sandbox forbids this, the work runs to its end.
    _ = set_parent_process_death_signal(Some(Signal::KILL));
}
