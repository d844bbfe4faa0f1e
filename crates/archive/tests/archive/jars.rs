//! What survives from jar to jar.

use std::borrow::Cow;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::fixture::*;

const SCRIPT: &str = "#!/bin/sh\nexec java -jar \"$0\" \"$@\"\n";

fn varied_items() -> Vec<Item> {
    let central_time = b"UT\x05\0\x03\x01\0\0\x50".to_vec();
    let local_time = b"UT\x09\0\x03\x01\0\0\x50\x02\0\0\x50".to_vec();
    vec![
        Item { extra: b"\xFE\xCA\0\0".to_vec(), ..stored("META-INF/", "") },
        deflated(MANIFEST, "Manifest-Version: 1.0\n\n"),
        Item { extra: central_time, local_extra: local_time, ..deflated("z/Z.class", "z".repeat(99)) },
        Item { time: DOS_TIME + 1, ..stored("a/A.class", "a") },
        Item { mode: 0o100_755, flags: 0x800, ..deflated("bin/é.sh", "echo") },
        stored("BOOT-INF/lib/nested.jar", zip(&[deflated("N.class", "n")])),
        deflated("empty", ""),
    ]
}

#[test]
fn an_unchanged_jar_keeps_every_field_and_its_comment() {
    let scratch = Scratch::new();
    scratch.file("in.jar", zip_with(&varied_items(), "a comment", false));
    let written = scratch.copy("in.jar", "new/folder/out.war").unwrap();
    let output = scratch.read("new/folder/out.war");
    assert_eq!(unzip(&scratch.path("new/folder/out.war")).0, varied_items());
    assert!(output.ends_with(b"\x09\0a comment"));
    assert_eq!((written.bytes, written.warnings), (output.len() as u64, vec![]));
}

#[test]
fn changed_classes_keep_their_method_and_times() {
    let scratch = Scratch::new();
    scratch.file("in.jar", zip(&varied_items()));
    scratch.change("in.jar", "out.jar");
    for (old, new) in varied_items().into_iter().zip(unzip(&scratch.path("out.jar")).0) {
        assert_eq!((old.method, old.time, old.mode, old.extra), (new.method, new.time, new.mode, new.extra));
        assert!(new.local_extra.starts_with(&old.local_extra));
    }
    let bundle = scratch.open(&["out.jar"]);
    assert_eq!(content(&bundle, "z/Z.class"), "z".repeat(99) + "!");
    assert!(matches!(bundle.read(3), Ok(Cow::Borrowed(b"a!"))));
    assert_eq!(scratch.text(bundle.place(3)), "out.jar: a/A.class");
    assert_eq!(scratch.list_with_java("out.jar", 0)[2], "z/Z.class 1342177281000");
}

#[test]
fn launch_scripts_descriptors_and_zip64_fields_are_read() {
    let scratch = Scratch::new();
    let items =
        [stored("A.class", "a"), deflated("b.txt", "b")].map(|item| Item { flags: DESCRIPTOR, ..item });
    for zip64 in [false, true] {
        scratch.file("app", [SCRIPT.as_bytes(), &zip_with(&items, "", zip64)].concat());
        scratch.change("app", "app");
        scratch.change("app", "app");
        assert!(scratch.read("app").starts_with(format!("{SCRIPT}PK").as_bytes()));
        assert_eq!(content(&scratch.open(&["app"]), "A.class"), "a!!");
    }
    assert_ne!(fs::metadata(scratch.path("app")).unwrap().permissions().mode() & 0o100, 0);
    assert_eq!(scratch.list_with_java("app", SCRIPT.len()).len(), 2);
    assert!(scratch.copy("app", "folder").unwrap().warnings[0].to_string().contains("launch script"));
}

#[test]
fn more_entries_than_sixteen_bits_can_count() {
    let scratch = Scratch::new();
    let items = Vec::from_iter((0..66_000).map(|n| stored(&n.to_string(), "")));
    scratch.file("wrapped.jar", zip(&items));
    scratch.copy("wrapped.jar", "out.jar").unwrap();
    assert_eq!(scratch.open(&["out.jar"]).entries().len(), 66_000);
    assert!(scratch.read("out.jar").windows(4).any(|window| window == b"PK\x06\x06"));
    assert_eq!(scratch.list_with_java("out.jar", 0).len(), 66_000);
}

#[test]
fn aligned_entries_stay_aligned() {
    let scratch = Scratch::new();
    let padded = |name, zeros| Item { local_extra: vec![0; zeros], ..stored(name, "data") };
    let input =
        scratch.file("in.jar", zip(&[stored("A.class", "a"), padded("x.so", 4024), padded("y.bin", 5)]));
    assert_eq!(unzip(&input).1[1..], [4096, 4140]);
    scratch.change("in.jar", "out.jar");
    let offsets = unzip(&scratch.path("out.jar")).1;
    assert_eq!((offsets[1] % 4096, offsets[2] % 4), (0, 0));
}

#[test]
fn the_manifest_moves_to_the_front() {
    let scratch = Scratch::new();
    scratch.jar("a.jar", &[("A.class", ""), ("META-INF/", ""), ("b", ""), (MANIFEST, ""), ("c", "")]);
    assert_eq!(names(&scratch.open(&["a.jar"])), ["META-INF/", MANIFEST, "A.class", "b", "c"]);
    scratch.jar("b.jar", &[("A.class", ""), ("meta-inf/manifest.mf", ""), ("META-INF/", "")]);
    assert_eq!(names(&scratch.open(&["b.jar"])), ["meta-inf/manifest.mf", "A.class", "META-INF/"]);
}

#[test]
fn class_names_lose_their_prefixes() {
    let cases = [
        ("a/B.class", Some(&b"a/B"[..]), None),
        ("META-INF/versions/11/a/B.class", Some(b"a/B"), Some(11)),
        ("META-INF/versions/09/B.class", Some(b"META-INF/versions/09/B"), None),
        ("META-INF/versions/9/r.txt", None, Some(9)),
        ("BOOT-INF/classes/a/B.class", Some(b"a/B"), None),
        ("WEB-INF/classes/META-INF/versions/17/a/B.class", Some(b"a/B"), Some(17)),
        ("\u{10400}.class", Some(b"\xED\xA0\x81\xED\xB0\x80"), None),
        ("folder.class/", None, None),
    ];
    let scratch = Scratch::new();
    scratch.jar("in.jar", &cases.map(|case| (case.0, "")));
    for (entry, (name, class, release)) in scratch.open(&["in.jar"]).entries().iter().zip(cases) {
        assert_eq!(
            (entry.class_name(), entry.release(), entry.is_class()),
            (class, release, class.is_some()),
            "{name}"
        );
    }
}

#[test]
fn a_lone_class_is_named_by_its_constant_pool() {
    let scratch = Scratch::new();
    let bytes = class(b"a/\xED\xA0\x81\xED\xB0\x80");
    scratch.file("Other.class", &bytes);
    assert_eq!(names(&scratch.open(&["Other.class"])), ["a/\u{10400}.class"]);
    scratch.change("Other.class", "Out.class");
    assert_eq!(scratch.read("Out.class"), [&bytes[..], b"!"].concat());
    scratch.jar("two.jar", &[("A.class", ""), ("B.class", "")]);
    assert!(scratch.copy("two.jar", "Out.class").unwrap_err().to_string().contains("not exactly one class"));
}

#[test]
fn the_output_is_an_ordinary_file_and_links_to_it_stay() {
    let scratch = Scratch::new();
    let mode = |name| fs::metadata(scratch.path(name)).unwrap().permissions().mode();
    scratch.file("empty.jar", zip(&[]));
    symlink(scratch.file("out.jar", "old"), scratch.path("link.jar")).unwrap();
    scratch.copy("empty.jar", "link.jar").unwrap();
    assert_eq!((scratch.read("out.jar"), mode("out.jar")), (zip(&[]), mode("empty.jar")));
    assert!(scratch.path("link.jar").is_symlink());
}
