//! The rules and the worker in a real Bazel, which gets no registry and downloads nothing.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use super::{packages_function, read_tree, succeed};
use crate::dex::{APP_PRINTS, app};
use crate::fixtures::{Scratch, checked};
use crate::toolchain::{cortado, jdk_home, run, source};

const TARGETS: [&str; 2] = ["app", "debug"];

/// A workspace with a server of its own.
struct Bazel(Scratch);

impl Bazel {
    fn new() -> Self {
        let scratch = app();
        scratch.write_tree("cortado", &read_tree(&source("../integrations/bazel")));
        fs::create_dir(scratch.path("cortado/bin")).unwrap();
        fs::copy(cortado().get_program(), scratch.path("cortado/bin/cortado")).unwrap();
        scratch.write_tree("project", &read_tree(&source("builds/bazel")));
        for name in ["greeter.jar", "rest.jar"] {
            scratch.write(&format!("project/{name}"), &scratch.read(name));
        }
        fs::copy(checked(jdk_home()).join("jmods/java.base.jmod"), scratch.path("project/java.base.jmod"))
            .unwrap();
        // These are Bazel's own tools, without the modules that they would fetch.
        scratch.write("bazel_tools/MODULE.bazel", br#"module(name = "bazel_tools")"#);
        symlink("../output/install/embedded_tools/tools", scratch.path("bazel_tools/tools")).unwrap();
        Self(scratch)
    }

    fn client(&self, command: &str) -> Command {
        let mut client = packages_function("run_bazel");
        client.current_dir(self.0.path("project")).args(["--nosystem_rc", "--nohome_rc"]);
        client.arg(format!("--output_base={}", self.0.path("output").display())).arg(command);
        client.arg(format!("--override_repository=bazel_tools={}", self.0.path("bazel_tools").display()));
        client
    }

    fn command(&self, flags: &str) -> Command {
        let mut client = self.client("build");
        client.args(flags.split_whitespace()).args(TARGETS);
        client
    }

    /// Expects that many actions to run in that way, and returns the outputs.
    #[track_caller]
    fn build(&self, flags: &str, actions: &str) -> [Vec<u8>; 2] {
        let outcome = succeed(&mut self.command(flags));
        let summary = outcome.stderr.lines().find(|line| line.contains(" processes: ")).unwrap_or_default();
        assert!(summary.replace("processwrapper-", "").replace("linux-", "").contains(actions), "{outcome}");
        TARGETS.map(|target| self.0.read(&format!("project/bazel-bin/{target}.zip")))
    }

    fn remove_outputs(&self) {
        for configuration in fs::read_dir(self.0.path("project/bazel-out")).unwrap() {
            _ = fs::remove_dir_all(configuration.as_ref().unwrap().path().join("bin"));
        }
    }
}

impl Drop for Bazel {
    fn drop(&mut self) {
        _ = run(self.client("clean").arg("--expunge"));
    }
}

#[test]
fn every_strategy_and_folder_gives_the_same_bytes() {
    let bazel = Bazel::new();
    let outputs = bazel.build("--spawn_strategy=worker", " 8 worker");
    for target in TARGETS {
        assert_eq!(bazel.0.run_back(&format!("project/bazel-bin/{target}.zip"), "app.App"), APP_PRINTS);
    }
    let sandboxed_workers = "--spawn_strategy=worker --worker_sandboxing";
    for (flags, actions) in [
        ("--spawn_strategy=sandboxed", " 8 sandbox"),
        (&format!("{sandboxed_workers} --noworker_multiplex"), " 8 worker"),
        (&format!("{sandboxed_workers} --experimental_worker_multiplex_sandboxing"), " 8 worker"),
    ] {
        bazel.remove_outputs();
        assert!(bazel.build(flags, actions) == outputs, "{flags}");
    }

    bazel.0.write("project/rest.jar", b"no archive");
    let outcome = checked(run(&mut bazel.command("--spawn_strategy=worker")));
    assert!(outcome.status == Some(1) && outcome.stderr.contains("Error in rest.jar"), "{outcome}");
    bazel.0.write("project/rest.jar", &bazel.0.read("rest.jar"));
    assert!(bazel.build("--spawn_strategy=worker", " worker") == outputs);

    drop(bazel);
    assert!(Bazel::new().build("--spawn_strategy=local", " 8 local") == outputs);
}
