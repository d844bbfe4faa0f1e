//! A run that fails says why, and leaves every output as it was.

use super::*;

const EARLIER: &[u8] = b"from an earlier run";

#[track_caller]
pub fn assert_fails(input: &[Entry], arguments: &str, rules: &str, mention: &str) {
    let scratch = Scratch::with_jar(input);
    scratch.write("keep.pro", rules.as_bytes());
    ["out.jar", "map", "folder/file"].iter().for_each(|name| scratch.write(name, EARLIER));
    let contents = || {
        Vec::from_iter(
            checked(files(&scratch.path(""))).into_iter().map(|name| scratch.read(name.to_str().unwrap())),
        )
    };
    let before = contents();
    let outcome = scratch.try_cortado(&format!("shrink in.jar --rules keep.pro {arguments}"));
    assert!(
        outcome.status == Some(1) && outcome.stdout.is_empty() && outcome.stderr.contains(mention),
        "{outcome}"
    );
    assert!(contents() == before, "a file was changed, or left behind");
}

pub const OUTPUTS: &str = "-o out.jar --mapping map";

#[test]
fn something_must_be_kept() {
    assert_fails(&classes(), OUTPUTS, "", "--main CLASS");
    assert_fails(&classes(), OUTPUTS, "-keep class shop.Absent", "nothing would be kept");
    let embedded = Entry::new("META-INF/proguard/a.pro", "-keep class shop.Main");
    assert_fails(&[classes(), vec![embedded]].concat(), OUTPUTS, "", "nothing would be kept");
}

#[test]
fn the_main_class_must_be_one() {
    assert_fails(&classes(), "-o out.jar --main shop.Absent", "", "shop.Absent is not among the inputs");
    assert_fails(&classes(), "-o out.jar --main shop.parts.Cart", "", "has no `main` method");
    assert_fails(&classes(), "-o out.jar --main [I", "", "not the name of a class");
    assert_fails(
        &[classes(), vec![manifest("Main-Class: Stale")]].concat(),
        OUTPUTS,
        "",
        "Stale is not among",
    );
}

#[test]
fn a_damaged_class_is_named_whether_it_is_live_or_not() {
    for name in ["shop/Main.class", CART, "shop/Others$Agent.class"] {
        let mut input = shop(&[]);
        input.iter_mut().filter(|entry| entry.name == name).for_each(|entry| entry.bytes.truncate(200));
        assert_fails(&input, OUTPUTS, "", &format!("in.jar: {name}: truncated"));
    }
    let descriptor = Entry { name: "module-info.class".into(), ..find(&classes(), CART).clone() };
    assert_fails(&shop(&[descriptor]), OUTPUTS, "", "in.jar: module-info.class: it is not a module");
}

#[test]
fn bad_rules_are_placed() {
    assert_fails(&shop(&[]), OUTPUTS, "\n-kept class A", "keep.pro:2");
    assert_fails(
        &shop(&[Entry::new("META-INF/proguard/a.pro", "-keep {")]),
        OUTPUTS,
        "",
        "META-INF/proguard/a.pro:1",
    );
}

#[test]
fn a_platform_is_needed() {
    assert_fails(&shop(&[]), "-o out.jar --lib folder", "", "java.lang.Object");
    assert_fails(&shop(&[]), "-o out.jar --classpath absent.jar", "", "absent.jar");
}

#[test]
fn one_output_that_cannot_be_written_stops_all() {
    assert_fails(&shop(&[]), OUTPUTS, "-printseeds folder", "folder: it is a folder");
    assert_fails(&shop(&[]), "-o out.jar --mapping map/below", "", "map/below");
    assert_fails(&shop(&[Entry::new("../outside", "")]), "-o folder --mapping map", "", "would lead out");
}

#[test]
fn outputs_do_not_overwrite_inputs_or_each_other() {
    assert_fails(&shop(&[]), "-o out.jar --mapping in.jar", "", "would overwrite");
    assert_fails(&shop(&[]), OUTPUTS, "-printusage map", "would overwrite");
    assert_fails(&shop(&[]), "-o folder", "-injars folder", "this folder is an input");
}

#[test]
fn bad_usage_has_status_two() {
    let scratch = Scratch::with_jar(&shop(&[]));
    for arguments in
        ["shrink in.jar", "shrink -o out.jar", "why in.jar", "shrink in.jar -o out.jar --threads 0"]
    {
        assert_eq!(scratch.try_cortado(arguments).status, Some(2), "{arguments}");
    }
}
