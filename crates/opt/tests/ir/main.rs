//! The optimizer's tests: the files in `cases`, random bodies, and bodies at the caps. `docs/optimizer.md`
//! describes the files.

mod files;
mod generator;
mod inlining;
mod random;
mod scale;
mod trial;

use libtest_mimic::{Arguments, Trial};

fn main() {
    let mut trials = Vec::new();
    for path in files::paths() {
        let name = path.file_stem().expect("a file name").to_string_lossy().into_owned();
        trials.push(Trial::test(name, move || files::test(&path)));
    }
    trials.push(Trial::test("every_rewrite_has_both_kinds_of_case", files::test_coverage));
    trials.push(Trial::test("random_bodies", random::test));
    trials.push(Trial::test("random_loops", random::test_loops));
    trials.push(Trial::test("random_objects", random::test_objects));
    trials.push(Trial::test("random_webs", random::test_webs));
    trials.push(Trial::test("random_lowered_bodies", random::test_lowered));
    trials.push(Trial::test("random_inlining", random::test_inlining));
    trials.push(Trial::test("inlining_cases", inlining::cases));
    trials.push(Trial::test("inlining_contexts", inlining::contexts));
    trials.push(Trial::test("inlining_is_linear", inlining::is_linear));
    trials.push(Trial::test("queries_past_the_cap", scale::queries_past_the_cap));
    trials.push(Trial::test("huge_bodies", scale::huge_bodies));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
