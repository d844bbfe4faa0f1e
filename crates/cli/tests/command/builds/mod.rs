//! The launcher jar, the Gradle plugin, the worker and the Bazel rules.

mod bazel;
mod gradle;
mod launcher;
mod rules_android;
mod worker;

use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::{LazyLock, mpsc};
use std::thread;
use std::time::Duration;

use crate::fixtures::{Entry, Scratch, checked};
use crate::toolchain::{Outcome, cortado, files, run, source};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The app prints its record's name.
const KEEP_APP: &str = "-keep class app.App { public static void main(java.lang.String[]); }
-keep class app.App$Point { <fields>; }
-keepattributes InnerClasses,EnclosingMethod";

/// Runs a function of `scripts/packages.sh`.
fn packages_function(name: &str) -> Command {
    let mut command = Command::new("bash");
    command.args(["-c", r#"source "$0" && "$@""#]).arg(source("../scripts/packages.sh")).arg(name);
    command
}

#[track_caller]
fn succeed(command: &mut Command) -> Outcome {
    checked(run(command).and_then(Outcome::success))
}

fn read_tree(folder: &Path) -> Vec<Entry> {
    let entry = |name: &Path| Entry::new(name.to_str().unwrap(), fs::read(folder.join(name)).unwrap());
    checked(files(folder)).iter().map(|name| entry(name)).collect()
}

/// Fails, where a mere wait would hang, if the work does not end.
#[track_caller]
fn eventually<T: Send + 'static>(what: &str, work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(work()));
    receiver.recv_timeout(Duration::from_secs(60)).unwrap_or_else(|_| panic!("waited in vain until {what}"))
}

/// A pipe ends once every process that holds it has.
#[track_caller]
fn wait_for_end(mut pipe: impl Read + Send + 'static) {
    eventually("every process had ended", move || pipe.read_to_end(&mut Vec::new()).unwrap());
}

fn build_repository() -> Vec<Entry> {
    let scratch = Scratch::new();
    scratch.write_binary("cortado", "");
    succeed(
        Command::new(source("../integrations/build")).args([scratch.path("cortado"), scratch.path("maven")]),
    );
    read_tree(&scratch.path("maven"))
}

fn repository() -> &'static [Entry] {
    static REPOSITORY: LazyLock<Vec<Entry>> = LazyLock::new(build_repository);
    &REPOSITORY
}

impl Scratch {
    fn write_tree(&self, folder: &str, entries: &[Entry]) {
        entries.iter().for_each(|entry| self.write(&format!("{folder}/{}", entry.name), &entry.bytes));
    }

    /// A script stands in for the binary, which would take seconds to pack.
    fn write_binary(&self, name: &str, comment: &str) {
        let binary = fs::canonicalize(cortado().get_program()).unwrap();
        let quoted = binary.to_str().unwrap().replace('\'', r"'\''");
        self.write(name, format!("#!/bin/sh\n# {comment}\nexec '{quoted}' \"$@\"\n").as_bytes());
        fs::set_permissions(self.path(name), Permissions::from_mode(0o755)).unwrap();
    }

    /// A process that reads it waits for [`Scratch::meet_reader`], and then until that file is closed.
    fn make_pipe(&self, name: &str) {
        succeed(Command::new("mkfifo").arg(self.path(name)));
    }

    #[track_caller]
    fn meet_reader(&self, name: &str) -> File {
        let path = self.path(name);
        eventually("the pipe had a reader", move || File::options().write(true).open(path).unwrap())
    }
}

#[test]
fn the_repository_is_reproducible() {
    assert!(build_repository() == repository());
}
