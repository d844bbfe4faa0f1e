//! Profile-guided builds.

use std::process::Command;

use crate::fixtures::{Scratch, checked};
use crate::toolchain::{Outcome, run_limited, source};

/// `tests/profiles` has the records that are not zero from a run with the argument `square`.
const SHAPES: &[u8] = br#"
public class Shapes {
    interface Shape { int corners(); }
    static class Square implements Shape { public int corners() { return 4; } }
    static class Circle implements Shape { public int corners() { return 0; } }
    static class Star implements Shape { public int corners() { return 10; } }
    static class Line implements Shape { public int corners() { return 2; } }
    static Shape[] shapes = {new Circle(), new Star(), new Line(), new Square(), new Star(), new Line()};
    static int count(int index) {
        int total = 0;
        for (int i = 0; i < 100_000; i++) total += shapes[index].corners();
        return total;
    }
    public static void main(String[] args) {
        System.out.println(count(args[0].equals("square") ? 3 : 1));
        if (args.length > 1) Runtime.getRuntime().halt(3);
    }
}"#;

fn with_shapes() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("Shapes.java", SHAPES);
    scratch.jdk("javac", "-d classes Shapes.java");
    scratch
}

fn launch(scratch: &Scratch, words: &[&str]) -> Outcome {
    let mut command = Command::new(scratch.path(words[0]));
    checked(run_limited(
        command.current_dir(scratch.path("")).env_remove("CORTADO_PROFILE").args(&words[1..]),
    ))
}

/// Whether the executable would test the receiver in `count` for being a square.
fn expects_square(scratch: &Scratch, flags: &str) -> bool {
    let arguments =
        format!("ir classes --main Shapes --target x86_64 --method Shapes.count --after dce {flags}");
    scratch.cortado(&arguments).stdout.contains("class_constant Shapes$Square")
}

#[test]
fn a_profile_chooses_the_guard_and_other_inputs_still_work() {
    let scratch = with_shapes();
    scratch.cortado("native classes --main Shapes -o counting --pgo-instrument");
    assert_eq!(launch(&scratch, &["counting", "square", "halt"]).status, Some(3));
    assert!(!expects_square(&scratch, "") && expects_square(&scratch, "--pgo cortado.profile"));
    scratch.cortado(
        "native classes --main Shapes -o guided --check --pgo cortado.profile --pgo cortado.profile",
    );
    assert_eq!(launch(&scratch, &["guided", "square"]).stdout, "400000\n");
    assert_eq!(launch(&scratch, &["guided", "star"]).stdout, "1000000\n");
}

#[test]
fn a_stored_profile_of_version_1_opens() {
    let scratch = with_shapes();
    scratch.write("stored.profile", &std::fs::read(source("profiles/shapes-1.profile")).unwrap());
    assert!(expects_square(&scratch, "--pgo stored.profile"));
}

#[test]
fn a_bad_profile_is_named_and_another_programs_is_reported() {
    let (scratch, stored) = (with_shapes(), std::fs::read(source("profiles/shapes-1.profile")).unwrap());
    let newer = [&stored[..8], &[9], &stored[9..]].concat();
    for (bytes, cause) in
        [(&b"text"[..], "not a profile"), (&stored[..40], "cut short"), (&newer, "version 9")]
    {
        scratch.write("bad.profile", bytes);
        let outcome = scratch.try_cortado("native classes --main Shapes -o out --pgo bad.profile");
        assert!(
            outcome.status == Some(1)
                && outcome.stderr.contains("bad.profile")
                && outcome.stderr.contains(cause),
            "{outcome}"
        );
    }
    scratch.write("stored.profile", &stored);
    scratch.write("Other.java", b"public class Other { public static void main(String[] args) {} }");
    scratch.jdk("javac", "-d other Other.java");
    assert!(
        scratch
            .cortado("native other -o out --pgo stored.profile")
            .stderr
            .contains("none of this program's methods")
    );
}
