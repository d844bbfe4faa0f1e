//! `cortado dex` and `cortado d8`: what they write, merge and refuse.

mod d8;
mod desugared;
mod merging;
mod outputs;

use std::sync::LazyLock;

use crate::fixtures::{Entry, Scratch, checked, compile, unzip, zip};
use crate::toolchain::{android, source};

pub const APP_PRINTS: &str = "hello at 23 3 Point[x=1, y=2]\n";

/// The classes of `tests/command/dex` whose paths start with `prefix`.
fn classes(prefix: &str) -> Vec<Entry> {
    static COMPILED: LazyLock<Result<Vec<Entry>, String>> = LazyLock::new(|| {
        compile(
            ["App", "Checked", "Greeter", "Handles"].map(|name| source(&format!("command/dex/{name}.java"))),
        )
    });
    checked(COMPILED.clone()).into_iter().filter(|entry| entry.name.starts_with(prefix)).collect()
}

/// Has `in.jar` with the whole app, and its halves `greeter.jar` and `rest.jar`.
pub fn app() -> Scratch {
    let scratch = Scratch::with_jar(&classes("app/"));
    scratch.write("greeter.jar", &zip(&classes("app/Greeter")));
    scratch.write("rest.jar", &zip(&classes("app/App")));
    scratch
}

impl Scratch {
    pub fn text_of(&self, name: &str) -> String {
        String::from_utf8_lossy(&self.read(name)).into_owned()
    }

    pub fn names_in(&self, archive: &str) -> Vec<String> {
        unzip(&self.read(archive)).into_iter().map(|entry| entry.name).collect()
    }

    /// The descriptors of the classes that a DEX file defines.
    #[track_caller]
    fn defined_in(&self, name: &str) -> Vec<String> {
        let listing = checked(android::dexdump(&self.path(name)));
        let lines = listing.lines().filter_map(|line| line.strip_prefix("  Class descriptor  : '"));
        lines.map(|line| line.trim_end_matches('\'').to_owned()).collect()
    }

    /// Has ART verify the DEX, and returns what it prints once it is a jar again.
    #[track_caller]
    pub fn run_back(&self, name: &str, arguments: &str) -> String {
        checked(android::verify(&self.path(name)));
        self.cortado(&format!("opt {name} -o back.jar"));
        self.jdk("java", &format!("-cp back.jar {arguments}"))
    }

    /// Expects status 1 and `message`, and no file named `out.*`.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, message: &str) {
        let outcome = self.try_cortado(arguments);
        assert!(outcome.status == Some(1) && outcome.stderr.contains(message), "{outcome}");
        let mut names = self.path("").read_dir().unwrap().map(|file| file.unwrap().file_name());
        assert!(
            !names.any(|name| ["out.", ".cortado"].iter().any(|it| name.to_string_lossy().starts_with(it)))
        );
    }
}
