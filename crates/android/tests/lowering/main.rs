//! That lowered classes do what they did, and have no more than they need.

mod harness;
mod shapes;

use std::sync::LazyLock;

use cortado_android::Options;
use cortado_dexfile::Api;

use crate::harness::{COMPILED, PROGRAMS, World, run};

fn mains() -> Vec<&'static str> {
    PROGRAMS.into_iter().chain(["Evolved"]).collect()
}

#[track_caller]
fn assert_same_behaviour(options: Options) {
    static EXPECTED: LazyLock<Vec<String>> = LazyLock::new(|| run(&COMPILED, &mains()));
    let printed = run(&World::default().lower_all(options, false), &mains());
    for ((printed, expected), main) in printed.iter().zip(&*EXPECTED).zip(mains()) {
        assert_eq!(printed, expected, "{main}");
    }
}

#[test]
fn programs_print_the_same_without_interface_methods() {
    assert_same_behaviour(Options::new(Api::LOWEST));
}

#[test]
fn programs_print_the_same_with_interface_methods_and_variables() {
    assert_same_behaviour(Options { is_debug: true, merges_lambdas: false, ..Options::new(Api(26)) });
}

#[test]
fn a_class_comes_out_the_same_alone_as_among_others() {
    let lower = |is_apart| World::default().lower_all(Options::new(Api::LOWEST), is_apart);
    assert!(lower(true) == lower(false));
}
