//! Looking inside the compiler: `ir` at chosen stages, `--why` and `--symbols`.

use std::process::Command;

use crate::fixtures::{Scratch, checked, classes};
use crate::toolchain::run_limited;

#[test]
fn ir_shows_the_body_after_the_pass_that_is_named() {
    let scratch = Scratch::with_jar(&classes("Tables"));
    let after = |pass: &str| scratch.cortado(&format!("ir in.jar --method Tables.sum --after {pass}")).stdout;
    assert!(!after("build-ssa").contains("checks("), "every check is still pending");
    assert!(after("early-cse").contains("checks()"), "the divisor is not zero");
    assert!(after("all").starts_with("// after build-ssa\n"));
}

#[test]
fn ir_with_a_target_shows_machine_code_without_checks_or_division() {
    let scratch = Scratch::with_jar(&classes("Tables"));
    let text = scratch.cortado("ir in.jar --main sample.Tables --method Tables.sum --target x86_64").stdout;
    assert!(["; machine IR", "intervals", "; code", "imul"].iter().all(|part| text.contains(part)), "{text}");
    assert!(!text.contains("idiv") && !text.contains("throwIndex"), "{text}");
}

#[test]
fn only_an_initializer_with_no_inputs_runs_at_build_time() {
    let scratch = Scratch::with_jar(&classes("Tables"));
    let outcome = scratch.cortado("native in.jar --main sample.Tables -o out --symbols --why Tables.sum");
    assert!(outcome.stdout.starts_with("sample/Tables.sum([I)I\n    from sample.Tables.main("), "{outcome}");
    let executable = scratch.read("out");
    let has_symbol = |name: &str| executable.windows(name.len()).any(|bytes| bytes == name.as_bytes());
    assert!(has_symbol("Tables$Started.<clinit>") && !has_symbol("Tables$Squares.<clinit>"));
    assert_eq!(checked(run_limited(&mut Command::new(scratch.path("out")))).stdout, "38\n");
}
