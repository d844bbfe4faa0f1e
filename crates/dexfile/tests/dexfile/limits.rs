//! What a file cannot hold goes to the next one, or is refused.

use cortado_dexfile::{Class, DexFile, Reference, WriteOptions, write, write_single};
use cortado_model::{FieldRef, Proto, Type};

use crate::fixture::{add_method, at_level, class, dexdump, method_of, named};

/// A class that names `count` methods, with its own.
fn with_methods(name: &str, count: usize) -> Class {
    let mut class = class(name);
    let calls = (1..count).map(|number| Reference::Method(method_of(named(name), &format!("m{number}"))));
    add_method(&mut class, "run", calls);
    class
}

fn distribution(classes: Vec<Class>, options: &WriteOptions) -> Vec<String> {
    let names = |file: Vec<u8>| {
        dexdump(&file);
        DexFile::parse(file).unwrap().class_types().map(|ty| ty.to_string()).collect::<Vec<_>>().join(" ")
    };
    write(classes, options).unwrap().into_iter().map(names).collect()
}

fn refusal(classes: &[Class], api: u32) -> String {
    write(classes.to_vec(), &at_level(api)).unwrap_err().to_string()
}

#[test]
fn a_file_holds_exactly_65536_methods() {
    let classes = |last| vec![with_methods("A", 65_000), with_methods("B", last)];
    assert_eq!(distribution(classes(536), &at_level(21)), ["A B"]);
    assert_eq!(distribution(classes(537), &at_level(21)), ["A", "B"]);
    let error = write_single(&classes(537), &at_level(21)).unwrap_err().to_string();
    assert_eq!(error, "Cannot fit requested classes in a single dex file (# methods: 65537 > 65536)");
    assert!(refusal(&[class("A"), with_methods("B", 65_537), class("C")], 21).starts_with("B: Cannot fit"));
}

#[test]
fn a_file_holds_one_field_fewer() {
    let with_fields = |name, count| {
        let mut class = class(name);
        let field =
            |number| FieldRef::new(named(name), format!("f{number}").as_str().into(), Type::object(), None);
        add_method(&mut class, "run", (0..count).map(field).map(Reference::Field));
        class
    };
    assert_eq!(distribution(vec![with_fields("A", 65_534), with_fields("B", 1)], &at_level(21)), ["A B"]);
    assert_eq!(distribution(vec![with_fields("A", 65_534), with_fields("B", 2)], &at_level(21)), ["A", "B"]);
}

#[test]
fn old_levels_get_fewer_types() {
    let classes = ["A", "B"].map(|name| {
        let mut class = class(name);
        add_method(
            &mut class,
            "run",
            (0..20_000).map(|number| Reference::Type(named(&format!("{name}{number}")))),
        );
        class
    });
    assert_eq!(distribution(classes.to_vec(), &at_level(25)), ["A", "B"]);
    assert_eq!(distribution(classes.to_vec(), &at_level(26)), ["A B"]);
}

#[test]
fn packages_stay_together_unless_that_wastes_room_and_startup_classes_go_first() {
    let classes =
        |first| vec![with_methods("a/A", first), with_methods("b/A", 10), with_methods("b/B", 40_000)];
    assert_eq!(distribution(classes(60_000), &at_level(21)), ["a/A", "b/A b/B"]);
    assert_eq!(distribution(classes(30_000), &at_level(21)), ["a/A b/A", "b/B"]);
    let options = WriteOptions { startup: vec![named("b/B"), named("Absent")], ..at_level(21) };
    assert_eq!(distribution(classes(60_000), &options), ["b/B", "a/A b/A"]);
}

#[test]
fn names_and_instructions_that_the_level_lacks_are_refused() {
    let using = |reference| {
        let mut class = class("p/A");
        add_method(&mut class, "run", [reference]);
        [class]
    };
    let spaced = using(Reference::Method(method_of(named("B"), "a b")));
    assert_eq!(refusal(&spaced, 29), "p.A: the name `a b` has a space, which needs --min-api 30, not 29");
    dexdump(&write_single(&spaced, &at_level(30)).unwrap());
    assert!(refusal(&using(Reference::Type(named("[La+b;"))), 35).contains("cannot be represented"));
    let constant = using(Reference::Proto(Proto::parse(b"()V").unwrap()));
    assert_eq!(refusal(&constant, 27), "p.A: run()V: const-method-type needs --min-api 28, not 27");
}

#[test]
fn cycles_and_duplicates_are_refused() {
    let extending = |name, superclass| Class { superclass: Some(named(superclass)), ..class(name) };
    assert_eq!(refusal(&[extending("A", "B"), extending("B", "A")], 21), "A: it is its own supertype");
    assert_eq!(refusal(&[class("A"), class("A")], 21), "Type A is defined multiple times");
    let mut twice = with_methods("A", 1);
    add_method(&mut twice, "run", []);
    assert_eq!(refusal(&[twice], 21), "A: method run()V is defined twice");
}
