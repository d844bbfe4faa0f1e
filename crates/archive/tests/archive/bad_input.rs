//! Damaged input gives a message that names its place, and never a panic.

use cortado_archive::ClassPath;

use crate::fixture::*;

#[test]
fn a_bad_entry_is_named_and_the_old_output_stays() {
    let scratch = Scratch::new();
    scratch.file("out.jar", "old");
    for name in ["a/r.txt", "a/A.class"] {
        let good = deflated(name, "some text, ".repeat(50));
        for (item, message) in [
            (Item { crc: 1, ..good.clone() }, "CRC"),
            (Item { crc: 1, ..stored(name, "text") }, "CRC"),
            (Item { size: 9, ..stored(name, "text") }, "declares a size of 9"),
            (Item { flags: 1, ..good.clone() }, "encrypted"),
            (Item { method: 12, ..good.clone() }, "unknown compression method 12"),
            (Item { size: 4_000_000_000, ..good.clone() }, "cannot hold the declared size"),
            (Item { size: 900_000_000, data: vec![0xFF; 4 << 20], ..good.clone() }, "invalid"),
            (Item { size: 551, ..good.clone() }, "inflates to 550 bytes"),
            (Item { size: 549, ..good.clone() }, "more than the declared 549"),
            (Item { data: good.data[..9].to_vec(), ..good.clone() }, "corrupt"),
        ] {
            scratch.file("in.jar", zip(&[stored("fine", ""), item]));
            let error = scratch.text(scratch.copy("in.jar", "out.jar").unwrap_err());
            assert!(error.starts_with(&format!("in.jar: {name}: ")) && error.contains(message), "{error}");
            assert_eq!(scratch.read("out.jar"), b"old");
            assert_eq!(scratch.list(""), ["in.jar", "out.jar"]);
        }
    }
}

#[test]
fn a_high_compression_ratio_is_no_error() {
    let scratch = Scratch::new();
    scratch.file("in.jar", zip(&[deflated("zeros", vec![0; 5 << 20])]));
    assert_eq!(scratch.open(&["in.jar"]).read(0).unwrap().len(), 5 << 20);
}

#[test]
fn every_truncation_is_an_error_even_after_a_nested_jar() {
    let scratch = Scratch::new();
    let jar = zip(&[deflated("A.class", "a"), stored("lib.jar", zip(&[stored("B.class", "b")]))]);
    let script = [b"#!/bin/sh\n", &jar[..]].concat();
    for (name, file) in [("in.jar", jar), ("in.sh", script), ("A.class", class(b"A"))] {
        for length in 0..file.len() {
            scratch.file(name, &file[..length]);
            let error = scratch.try_open(&[name]).err().unwrap_or_else(|| panic!("{name} opens at {length}"));
            assert!(scratch.text(error).starts_with(&format!("{name}: ")));
        }
    }
    assert!(scratch.text(scratch.copy("missing.jar", "out.jar").unwrap_err()).starts_with("missing.jar: "));
}

#[test]
fn no_damaged_byte_causes_a_panic() {
    let scratch = Scratch::new();
    let items =
        [deflated(MANIFEST, MULTI_RELEASE), stored("A.class", "a"), stored("WEB-INF/lib/l.jar", zip(&[]))];
    for file in [zip(&items), zip_with(&items, "comment", true)] {
        for (position, value) in (0..file.len()).flat_map(|position| [(position, 0), (position, 0xFF)]) {
            let mut damaged = file.clone();
            damaged[position] = value;
            let path = scratch.file("in.jar", damaged);
            let found = ClassPath::open(&[path]).and_then(|class_path| class_path.find(b"A").map(drop));
            for error in [found.err(), scratch.copy("in.jar", "out.jar").err()].into_iter().flatten() {
                assert!(scratch.text(&error).starts_with("in.jar: "), "{error}");
            }
        }
    }
}
