//! `cortado native`: its messages, and the options of the executables that it writes.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::fixtures::{Entry, SAMPLE_PRINTS, Scratch, checked, classes, manifest};
use crate::toolchain::{Outcome, cortado, jdk_home, run, run_limited};

/// Runs an executable with no JDK, or anything else, in its environment.
#[track_caller]
fn launch(executable: &Path, arguments: &str) -> Outcome {
    let mut command = Command::new(executable);
    checked(run_limited(command.env_clear().env("VISITOR", "Ada").args(arguments.split_whitespace())))
}

/// Builds `sample.Launched` without rules, once for all tests, and runs it.
#[track_caller]
fn launched(arguments: &str) -> Outcome {
    // A static is never dropped, so a temporary folder would stay behind.
    static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
        let (scratch, kept) = (
            Scratch::with_jar(&classes("Launched")),
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("launched"),
        );
        let mut command = cortado();
        command
            .arg("native")
            .arg(scratch.path("in.jar"))
            .args(["--main", "sample.Launched", "-o"])
            .arg(&kept);
        checked(run(&mut command).and_then(Outcome::success));
        kept
    });
    launch(&BUILT, arguments)
}

#[track_caller]
fn assert_refused(outcome: &Outcome, scratch: &Scratch, advice: &[&str]) {
    assert_eq!(outcome.status, Some(1), "{outcome}");
    assert!(advice.iter().all(|word| outcome.stderr.contains(word)), "no {advice:?} in {outcome}");
    assert!(!scratch.path("out").exists(), "{outcome}");
}

#[test]
fn the_manifest_names_the_main_class_and_threads_do_not_change_the_bytes() {
    let scratch =
        Scratch::with_jar(&[vec![manifest("Main-Class: sample.Sample")], classes("Sample")].concat());
    let outcome = scratch.cortado("native in.jar -o one --threads 1");
    assert!(!outcome.stderr.contains("warning"), "{outcome}");
    scratch.cortado("native in.jar -o many --threads 5");
    assert!(scratch.read("one") == scratch.read("many"));
    assert_eq!(checked(launch(&scratch.path("one"), "").success()).stdout, SAMPLE_PRINTS);
}

#[test]
fn a_pipe_is_written_to_and_not_replaced() {
    let scratch = Scratch::with_jar(&classes("Sample"));
    let pipe = scratch.path("pipe");
    checked(run(Command::new("mkfifo").arg(&pipe)).and_then(Outcome::success));
    let reader = std::thread::spawn(move || std::fs::read(pipe).unwrap());
    scratch.cortado("native in.jar --main sample.Sample -o pipe");
    assert!(!scratch.path("pipe").is_file());
    assert!(reader.join().unwrap().starts_with(b"\x7fELF"));
}

#[test]
fn options_end_at_the_first_argument_of_the_program() {
    assert_eq!(launched("").stdout, "null Ada []\n");
    assert_eq!(
        launched("-Dgreeting=a=b -Xmx20m first -Dgreeting=c -Xss1m").stdout,
        "a=b Ada [first, -Dgreeting=c, -Xss1m]\n"
    );
    assert_eq!(launched("-Dgreeting -v").stdout, " Ada [-v]\n");
}

#[test]
fn xmx_bounds_the_heap() {
    assert_eq!(launched("-Xmx32m heap").stdout, "full\n");
    assert_eq!(launched("-Xmx1G heap").stdout, "48\n");
    let outcome = launched("-Xmxplenty heap");
    assert!(outcome.status == Some(1) && outcome.stderr.contains("-Xmxplenty"), "{outcome}");
}

#[test]
fn xss_bounds_the_stack() {
    let depth = |size| launched(&format!("-Xss{size} stack")).stdout.trim().parse::<u64>().unwrap();
    assert!(depth("32m") > 16 * depth("512k"));
}

#[test]
fn rules_keep_what_the_analysis_cannot_find() {
    const MAKE: &str = "make java.util.concurrent.Phaser";
    let outcome = launched(MAKE);
    assert!(outcome.status == Some(1) && outcome.stderr.contains("java.util.concurrent.Phaser"), "{outcome}");

    let scratch = Scratch::with_jar(&classes("Launched"));
    scratch.write("keep.pro", b"-keep class java.util.concurrent.Phaser { <init>(); }\n");
    scratch.cortado("native in.jar --main sample.Launched --rules keep.pro -o kept");
    assert_eq!(
        checked(launch(&scratch.path("kept"), MAKE).success()).stdout,
        "class java.util.concurrent.Phaser\n"
    );

    scratch.write("bad.pro", b"\n-keep klass A\n");
    let outcome = scratch.try_cortado("native in.jar --main sample.Launched --rules bad.pro -o out");
    assert_refused(&outcome, &scratch, &["bad.pro", "2"]);
}

#[test]
fn a_name_on_the_command_line_finds_a_class_of_the_program() {
    let scratch = Scratch::with_jar(&[classes("Launched"), classes("Client")].concat());
    scratch.cortado("native in.jar --main sample.Launched -o out");
    let outcome = checked(launch(&scratch.path("out"), "make sample.Client").success());
    assert_eq!(outcome.stdout, "class sample.Client\n");
}

#[test]
fn metadata_keeps_what_its_conditions_allow() {
    const FILE: &str = "META-INF/native-image/a/b/reachability-metadata.json";
    let with = |json: &str| {
        let mut entries = classes("Launched");
        entries.push(Entry::new(FILE, json));
        Scratch::with_jar(&entries)
    };
    let scratch = with(
        r#"{"reflection": [
        {"type": "java.util.concurrent.Phaser", "condition": {"typeReached": "sample.Launched"},
         "methods": [{"name": "<init>", "parameterTypes": []}]},
        {"type": "java.util.concurrent.Exchanger", "condition": {"typeReached": "sample.Gone"},
         "allDeclaredConstructors": true}]}"#,
    );
    scratch.cortado("native in.jar --main sample.Launched -o out");
    let make = |name: &str| launch(&scratch.path("out"), &format!("make java.util.concurrent.{name}"));
    assert_eq!(checked(make("Phaser").success()).stdout, "class java.util.concurrent.Phaser\n");
    assert_eq!(make("Exchanger").status, Some(1));

    let scratch = with("{\n\"reflection\": [");
    let outcome = scratch.try_cortado("native in.jar --main sample.Launched -o out");
    assert_refused(&outcome, &scratch, &[FILE, "line 2"]);
}

#[test]
fn what_is_unsupported_is_listed_with_its_path_and_throws_by_name() {
    let scratch = Scratch::with_jar(&classes("Unsupported"));
    let listed = scratch.cortado("native in.jar --main sample.Unsupported -o out").stderr;
    for name in ["foreign", "onTheWay", "defineClass", "defineFromBytes", "Unsupported.main"] {
        assert!(listed.contains(name), "no {name} in {listed}");
    }
    assert!(!listed.contains("neverReached"), "{listed}");

    let printed = checked(launch(&scratch.path("out"), "").success()).stdout;
    let [foreign, defining] = printed.lines().collect::<Vec<_>>()[..] else { panic!("{printed}") };
    assert!(
        foreign.starts_with("java.lang.UnsatisfiedLinkError") && foreign.contains("foreign"),
        "{printed}"
    );
    assert!(defining.contains("defin"), "{printed}");
}

#[test]
fn a_missing_main_class_says_what_to_pass() {
    let scratch = Scratch::with_jar(&classes("Sample"));
    assert_refused(&scratch.try_cortado("native in.jar -o out"), &scratch, &["--main"]);
    assert_refused(
        &scratch.try_cortado("native in.jar --main sample.Gone -o out"),
        &scratch,
        &["sample.Gone"],
    );
    let outcome = scratch.try_cortado("native in.jar --main java.lang.Object -o out");
    assert_refused(&outcome, &scratch, &["java.lang.Object", "main"]);
}

#[test]
fn a_missing_jdk_or_linker_says_what_to_install() {
    let scratch = Scratch::with_jar(&classes("Sample"));
    let mut command = cortado();
    command.current_dir(scratch.path("")).env_clear().env("PATH", scratch.path("empty"));
    command.args(["native", "in.jar", "--main", "sample.Sample", "-o", "out"]);
    assert_refused(&checked(run(&mut command)), &scratch, &["JDK", "JAVA_HOME"]);
    command.env("JAVA_HOME", checked(jdk_home()));
    assert_refused(&checked(run(&mut command)), &scratch, &["gcc", "nstall"]);
}

/// The targets that are not the host, with Rust's name and Debian's packages for each.
fn cross_targets() -> impl Iterator<Item = [&'static str; 3]> {
    let targets = [
        ["aarch64", "aarch64-unknown-linux-gnu", "gcc-aarch64-linux-gnu libc6-dev-arm64-cross"],
        ["armv7", "armv7-unknown-linux-gnueabihf", "gcc-arm-linux-gnueabihf libc6-dev-armhf-cross"],
    ];
    targets.into_iter().filter(|[name, ..]| !name.starts_with(std::env::consts::ARCH))
}

fn cross_build(scratch: &Scratch, target: &str) -> Command {
    let mut command = cortado();
    command.current_dir(scratch.path(""));
    command.args(["native", "in.jar", "--main", "sample.Sample", "-o", "out", "--target", target]);
    command
}

#[test]
fn a_missing_runtime_says_which_rust_target_to_add() {
    let scratch = Scratch::with_jar(&classes("Sample"));
    for [target, triple, _] in cross_targets() {
        let outcome = run(cross_build(&scratch, target).env("CORTADO_RUNTIME", scratch.path("runtime.a")));
        let advice = format!("`rustup target add {triple}`");
        assert_refused(&checked(outcome), &scratch, &[&advice, "build cortado again"]);
    }
}

#[test]
fn a_missing_cross_compiler_says_what_to_install() {
    let scratch = Scratch::with_jar(&classes("Sample"));
    for [target, _, packages] in cross_targets() {
        let (mut command, variable) = (cross_build(&scratch, target), format!("CC_{target}"));
        command
            .env("PATH", scratch.path("empty"))
            .env("JAVA_HOME", checked(jdk_home()))
            .env_remove(&variable);
        let advice = format!("`apt-get install {packages}`");
        assert_refused(&checked(run(&mut command)), &scratch, &[&advice, &variable]);
    }
}
