//! The commands' arguments, and what each flag promises.

use crate::fixtures::{Entry, SAMPLE_PRINTS, Scratch, checked, classes, manifest, zip};
use crate::toolchain::{Outcome, cortado, jdk_home, run};

/// Returns the number that ends the line of `--timings` which starts with `label`.
#[track_caller]
fn counter(outcome: &Outcome, label: &str) -> u64 {
    let number = outcome.stderr.lines().find_map(|line| line.trim().strip_prefix(label));
    number
        .and_then(|text| text.trim().replace(',', "").parse().ok())
        .unwrap_or_else(|| panic!("no counter `{label}`: {outcome}"))
}

#[test]
fn bad_usage_has_status_2() {
    let scratch = Scratch::with_jar(&classes("Sample"));
    for arguments in [
        "",
        "brew in.jar",
        "opt",
        "opt in.jar",
        "opt -o out.jar",
        "opt in.jar -o out.jar --no-such-flag",
        "opt in.jar -o out.jar --threads many",
        "opt in.jar -o out.jar --goal beauty",
        "ir in.jar",
        "ir in.jar --method wasteful --after no-such-pass",
    ] {
        let outcome = scratch.try_cortado(arguments);
        assert!(outcome.status == Some(2) && !outcome.stderr.is_empty(), "{outcome}");
        assert!(!scratch.path("out.jar").exists(), "{outcome}");
    }
}

#[test]
fn help_lists_the_commands() {
    let help = Scratch::new().cortado("--help").stdout;
    for command in ["opt", "ir"] {
        assert!(help.lines().any(|line| line.split_whitespace().next() == Some(command)), "{help}");
    }
}

#[test]
fn success_prints_one_line() {
    let outcome = Scratch::with_jar(&classes("Sample")).cortado("opt in.jar -o out.jar");
    assert!(outcome.stdout.lines().count() == 1 && outcome.stderr.is_empty(), "{outcome}");
}

#[test]
fn reemit_keeps_no_method() {
    let scratch = Scratch::with_jar(&classes("Sample"));
    let [default, reemit] = ["", "--reemit"].map(|flag| {
        let outcome = scratch.cortado(&format!("opt in.jar -o out.jar --timings {flag}"));
        ["rewritten", "kept (no smaller)", "kept (missing class)"]
            .map(|kind| counter(&outcome, &format!("methods {kind}")))
    });
    assert!(default[0] > 0 && default[2] == 0, "{default:?}");
    assert_eq!(reemit, [default[0] + default[1], 0, 0]);
}

#[test]
fn threads_do_not_change_the_bytes() {
    let scratch = Scratch::new();
    let module = checked(jdk_home()).join("jmods/java.logging.jmod");
    for flags in [&[][..], &["--reemit", "--goal", "speed"]] {
        let [one, four] = ["1", "4"].map(|threads| {
            let mut command = cortado();
            command.arg("opt").arg(&module).arg("-o").arg(scratch.path("out.jar"));
            checked(run(command.args(["--threads", threads]).args(flags)).and_then(Outcome::success));
            scratch.read("out.jar")
        });
        assert!(one == four, "the outputs differ with {flags:?}");
    }
}

#[test]
fn parameter_names_and_annotations_survive() {
    let scratch = Scratch::with_jar(&classes("Sample"));
    for flags in ["", "--reemit", "--reemit --debug"] {
        scratch.optimize(flags);
        let listing = scratch.jdk("javap", "-v -p -cp out.jar sample.Sample");
        let members = &listing[listing.find("\n{").unwrap()..];
        let has_row = |ending: &[&str]| {
            members.lines().any(|line| line.split_whitespace().collect::<Vec<_>>().ends_with(ending))
        };
        assert!(
            has_row(&["1", "firstParameter", "I"]) && has_row(&["2", "secondParameter", "J"]),
            "{members}"
        );
        assert_eq!(has_row(&["plainLocal", "I"]), flags.contains("--debug"), "{flags}: {members}");
        for text in [
            "MethodParameters",
            "\"on the field\"",
            "\"on the method\"",
            "\"on the parameter\"",
            "value=4711",
        ] {
            assert!(members.contains(text), "{text} is lost with `{flags}`: {members}");
        }
    }
}

/// Makes `in.jar` with the client alone, and `library.jar` with the classes that it merges.
fn client_and_library(extra: Vec<Entry>) -> Scratch {
    let scratch = Scratch::with_jar(&[extra, classes("Client.class")].concat());
    scratch.write("library.jar", &zip(&classes("Client$")));
    scratch
}

#[test]
fn missing_library_class_does_not_stop_it() {
    let scratch = client_and_library(Vec::new());
    for flags in ["", "--reemit --check"] {
        scratch.optimize(flags);
        assert_eq!(scratch.jdk("java", "-cp out.jar:library.jar sample.Client"), "woof\n");
    }
}

#[test]
fn class_path_supplies_classes_without_copying_them() {
    for (extra, flags) in
        [(vec![], "--classpath library.jar"), (vec![manifest("Class-Path: library.jar")], "")]
    {
        let scratch = client_and_library(extra);
        let outcome = scratch.cortado(&format!("opt in.jar -o out.jar --timings --reemit {flags}"));
        assert_eq!(counter(&outcome, "methods kept (missing class)"), 0);
        assert!(!scratch.jdk("jar", "-tf out.jar").contains("Animal"));
        assert_eq!(scratch.jdk("java", "-cp out.jar:library.jar sample.Client"), "woof\n");
    }
}

#[test]
fn lib_replaces_the_jdk() {
    let scratch = Scratch::with_jar(&classes("Sample"));
    let mut command = cortado();
    command.current_dir(scratch.path("")).env_remove("JAVA_HOME").env("PATH", "");
    command.args(["opt", "in.jar", "-o", "out.jar", "--lib"]).arg(checked(jdk_home()));
    checked(run(&mut command).and_then(Outcome::success));
    assert_eq!(scratch.jdk("java", "-cp out.jar sample.Sample"), SAMPLE_PRINTS);
}

#[test]
fn ir_prints_only_the_matching_method() {
    let text = Scratch::with_jar(&classes("Sample")).cortado("ir in.jar --method *wasteful*").stdout;
    assert!(text.contains("wasteful") && text.contains("field") && !text.contains("branches"), "{text}");
}

#[test]
fn ir_says_when_nothing_matches() {
    let outcome = Scratch::with_jar(&classes("Sample")).try_cortado("ir in.jar --method noSuchMethod");
    assert!(matches!(outcome.status, Some(1 | 2)) && outcome.stderr.contains("noSuchMethod"), "{outcome}");
}
