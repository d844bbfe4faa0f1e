//! Each command builds a program that is at a limit, and refuses one that is past it.

use crate::fixtures::{Entry, Scratch, checked, manifest};
use crate::toolchain::run;

const CLASS: u16 = 0x21;
const INTERFACE: u16 = 0x601;
const OBJECT: &str = "java/lang/Object";

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_be_bytes()).collect()
}

/// A class whose `main` initializes it and returns, with a handler for each class that it `catches`.
fn class(access: u16, name: &str, supertypes: &[String], catches: &[String]) -> Entry {
    let text = |text: &str| [&[1], &words(&[text.len() as u16])[..], text.as_bytes()].concat();
    let mut pool = ["main", "([Ljava/lang/String;)V", "Code"].map(text).to_vec();
    let mut add = |name: &str| {
        pool.push(text(name));
        pool.push([&[7], &words(&[pool.len() as u16])[..]].concat());
        pool.len() as u16
    };
    let (this, above) = (add(name), Vec::from_iter(supertypes.iter().map(|name| add(name))));
    let handlers = Vec::from_iter(catches.iter().flat_map(|name| [0, 1, 1, add(name)]));
    // `return`, and `athrow` for the handlers.
    let code = [words(&[1, 1, 0, 2, 0xb1bf, catches.len() as u16]), words(&handlers), words(&[0])].concat();
    let method = [words(&[1, 0x9, 1, 2, 1, 3, 0, code.len() as u16]), code].concat();
    let parts = [
        words(&[0xcafe, 0xbabe, 0, 49, pool.len() as u16 + 1]),
        pool.concat(),
        words(&[&[access, this, above[0], above.len() as u16 - 1], &above[1..], &[0]].concat()),
        if access == CLASS { method } else { words(&[0]) },
        words(&[0]),
    ];
    Entry::new(&format!("{name}.class"), parts.concat())
}

fn program(classes: impl Iterator<Item = Entry>, main: Entry) -> Scratch {
    Scratch::with_jar(&Vec::from_iter([manifest("Main-Class: Main"), main].into_iter().chain(classes)))
}

/// With `Main` and `Object`.
fn hierarchy(levels: usize) -> Scratch {
    let name = |level: usize| if level == 1 { OBJECT.to_owned() } else { format!("C{level}") };
    let chain = (2..levels).map(|level| class(CLASS, &name(level), &[name(level - 1)], &[]));
    program(chain, class(CLASS, "Main", &[name(levels - 1)], &[]))
}

#[track_caller]
fn assert_builds(scratch: &Scratch) {
    for command in
        ["opt in.jar -o a.jar", "dex in.jar -o a.zip", "shrink in.jar -o a.jar", "native in.jar -o app"]
    {
        scratch.cortado(command);
    }
    checked(checked(run(&mut std::process::Command::new(scratch.path("app")))).success());
}

/// `opt` has no need to refuse, since it may leave what it does not understand.
#[track_caller]
fn assert_refused(scratch: &Scratch, message: &str) {
    scratch.cortado("opt in.jar -o a.jar");
    for command in ["dex", "shrink", "native"] {
        let outcome = scratch.try_cortado(&format!("{command} in.jar -o out.zip"));
        let is_explained =
            outcome.stderr.contains("in.jar: Main.class: ") && outcome.stderr.contains(message);
        assert!(outcome.status == Some(1) && is_explained && !scratch.path("out.zip").exists(), "{outcome}");
    }
}

#[test]
fn a_hierarchy_has_at_most_a_thousand_levels() {
    assert_builds(&hierarchy(1000));
    for levels in [1001, 5000] {
        assert_refused(&hierarchy(levels), "its hierarchy is more than 1000 levels deep");
    }
}

#[test]
fn the_paths_through_interfaces_are_not_limited() {
    let pair = |level: usize| ["L", "R"].map(|side| format!("{side}{level}"));
    let above =
        |level: usize| Vec::from_iter([OBJECT.into()].into_iter().chain((level..100).take(1).flat_map(pair)));
    let lattice =
        (0..100).flat_map(|level| pair(level).map(|name| class(INTERFACE, &name, &above(level + 1), &[])));
    assert_builds(&program(lattice, class(CLASS, "Main", &above(0), &[])));
}

#[test]
fn a_method_catches_at_most_1024_classes() {
    let catching = |count: usize| {
        let names = Vec::from_iter((0..count).map(|number| format!("E{number}")));
        let exceptions = names.iter().map(|name| class(CLASS, name, &["java/lang/Error".into()], &[]));
        program(exceptions, class(CLASS, "Main", &[OBJECT.into()], &names))
    };
    catching(1024).cortado("dex in.jar -o a.zip");
    assert_refused(&catching(1025), "too large to turn into SSA");
}
