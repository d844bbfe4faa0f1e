//! Entries that are dropped, renamed and changed, filters, and outputs that are replaced together.

use std::sync::Arc;

use cortado_archive::{Bundle, ClassPath, Edit, EntryFilter, Manifest, Staged};

use crate::fixture::*;

fn edit(bundle: &Bundle, from: &str, name: Option<&str>, content: Option<&str>) -> Edit {
    let from = names(bundle).iter().position(|found| *found == from).expect(from);
    Edit { from, name: name.map(Vec::from), content: content.map(Vec::from) }
}

fn open(scratch: &Scratch, entries: &[&str]) -> Bundle {
    let entries = entries.iter().map(|name| (*name, if name.ends_with('/') { "" } else { *name }));
    scratch.jar("in.jar", &Vec::from_iter(entries));
    scratch.open(&["in.jar"])
}

fn filter(accepts: fn(&[u8]) -> bool) -> EntryFilter {
    Arc::new(accepts)
}

#[test]
fn edits_keep_order_prefixes_and_the_encoding_of_what_is_untouched() {
    let scratch = Scratch::new();
    let (class, text) = ("BOOT-INF/classes/p/A.class", "same ".repeat(99));
    let items = [stored(class, "a"), deflated("gone", "b"), deflated("same", text), deflated("changed", "c")];
    scratch.file("in.jar", zip(&items));
    let bundle = scratch.open(&["in.jar"]);
    let edits = vec![
        edit(&bundle, "changed", None, Some("new")),
        edit(&bundle, "same", None, None),
        edit(&bundle, class, Some("é.class"), Some("b")),
        edit(&bundle, class, Some("added.class"), Some("c")),
    ];
    bundle.edited(edits, &|_| true).unwrap().stage(&scratch.path("out.jar")).unwrap().commit().unwrap();
    let output = scratch.open(&["out.jar"]);
    let expected = ["BOOT-INF/classes/é.class", "BOOT-INF/classes/added.class", "same", "changed"];
    assert_eq!(names(&output), expected);
    assert_eq!([0, 1, 3].map(|index| content(&output, expected[index])), ["b", "c", "new"]);
    let (written, _) = unzip(&scratch.path("out.jar"));
    assert_eq!((written[0].method, written[0].time, written[0].flags), (0, DOS_TIME, 1 << 11));
    assert_eq!(written[2], items[2]);
}

#[test]
fn directories_stay_or_follow_their_files() {
    let scratch = Scratch::new();
    let bundle =
        open(&scratch, &["empty/", "p/", "p/q/", "p/q/A.class", "r/", "r/B.class", "s/", "s/C.class"]);
    let edits = || {
        vec![edit(&bundle, "p/q/A.class", Some("a/b/c.class"), None), edit(&bundle, "s/C.class", None, None)]
    };
    let all = bundle.edited(edits(), &|_| true).unwrap();
    assert_eq!(names(&all), ["empty/", "a/", "a/b/", "a/b/c.class", "r/", "s/", "s/C.class"]);
    let some = bundle.edited(edits(), &|name| name == b"s").unwrap();
    assert_eq!(names(&some), ["a/b/c.class", "s/", "s/C.class"]);
}

#[test]
fn the_directories_of_class_roots_always_stay() {
    let scratch = Scratch::new();
    let entries = ["BOOT-INF/", "BOOT-INF/classes/", "BOOT-INF/classes/p/", "BOOT-INF/classes/p/A.class"];
    let bundle = open(&scratch, &entries);
    let edited = bundle.edited(vec![Edit::copy(3)], &|_| false).unwrap();
    assert_eq!(names(&edited), [entries[0], entries[1], entries[3]]);
}

#[test]
fn a_new_name_never_hides_another_entry() {
    let scratch = Scratch::new();
    let bundle = open(&scratch, &["x", "y", "A.class", "B.class"]);
    let edited = bundle.edited(vec![edit(&bundle, "x", Some("y"), None), Edit::copy(1)], &|_| true).unwrap();
    assert_eq!((names(&edited), content(&edited, "y")), (vec!["y"], "y".to_owned()));
    assert_eq!(scratch.text(&edited.warnings()[0]), "in.jar: x: dropped, since in.jar: y is written as y");
    let clash =
        bundle.edited(vec![edit(&bundle, "A.class", Some("B.class"), None), Edit::copy(3)], &|_| true);
    assert!(scratch.text(clash.err().unwrap()).starts_with("in.jar: A.class: its new name, B.class,"));
}

#[test]
fn a_signature_goes_only_when_an_edit_changes_something() {
    let scratch = Scratch::new();
    let manifest = "Manifest-Version: 1.0\n\nName: r\nSHA-256-Digest: ab\n\n";
    scratch.jar("in.jar", &[(MANIFEST, manifest), ("META-INF/K.SF", "k"), ("r", "old")]);
    let bundle = scratch.open(&["in.jar"]);
    for (name, text, holds) in [("r", "old", true), ("r", "new", false), ("s", "old", false)] {
        let edits = vec![Edit::copy(0), Edit::copy(1), edit(&bundle, "r", Some(name), Some(text))];
        let staged = bundle.edited(edits, &|_| true).unwrap().stage(&scratch.path("out.jar")).unwrap();
        assert_eq!(staged.commit().unwrap().warnings.is_empty(), holds);
        let output = scratch.open(&["out.jar"]);
        assert_eq!(names(&output).contains(&"META-INF/K.SF"), holds);
        assert_eq!(content(&output, MANIFEST).contains("Digest"), holds);
    }
}

#[test]
fn what_is_staged_and_dropped_leaves_nothing() {
    let scratch = Scratch::new();
    let bundle = open(&scratch, &["A.class"]);
    scratch.file("report", "old");
    let report = Staged::file(&scratch.path("report"), b"new");
    drop(
        [bundle.stage(&scratch.path("out.jar")), bundle.stage(&scratch.path("out")), report]
            .map(Result::unwrap),
    );
    assert_eq!(scratch.list(""), ["in.jar", "report"]);
    assert_eq!(scratch.read("report"), b"old");
}

#[test]
fn filters_choose_what_is_read_found_and_written() {
    let scratch = Scratch::new();
    open(&scratch, &["A.class", "B.class", "c.gif", "d.txt"]);
    let mut bundle =
        Bundle::open_filtered(&[(scratch.path("in.jar"), filter(|name| name != b"c.gif"))]).unwrap();
    let classes = bundle.split_off(|name| name.ends_with(b".class"));
    assert_eq!((names(&classes), names(&bundle)), (vec!["A.class", "B.class"], vec!["d.txt"]));
    let mut libraries = ClassPath::default();
    libraries
        .append(ClassPath::open(&[scratch.path("in.jar")]).unwrap(), Some(filter(|name| name != b"A.class")));
    assert_eq!([b"A", b"B"].map(|name| libraries.find(name).unwrap().len()), [0, 1]);
}

#[test]
fn an_android_library_gives_its_classes_and_all_rule_files_survive_merging() {
    let scratch = Scratch::new();
    let classes = zip(&[deflated("A.class", "a"), deflated("META-INF/proguard/r.pro", "1")]);
    scratch.file(
        "in.aar",
        zip(&[deflated("classes.jar", classes), deflated("proguard.txt", "2"), stored("R.txt", "")]),
    );
    scratch.jar("in.jar", &[("META-INF/proguard/r.pro", "3")]);
    let bundle =
        Bundle::open_filtered(&["in.aar", "in.jar"].map(|name| (scratch.path(name), filter(|_| true))))
            .unwrap();
    assert_eq!(names(&bundle), ["A.class", "META-INF/proguard/r.pro"]);
    let texts = bundle.rule_files().flat_map(|(_, files)| files).map(|(_, text)| text.unwrap()[0]);
    assert_eq!(Vec::from_iter(texts), b"213");
    assert_eq!(ClassPath::open(&[scratch.path("in.aar")]).unwrap().find(b"A").unwrap().len(), 1);
}

#[test]
fn a_manifest_attribute_is_replaced_and_wrapped() {
    let mut manifest = Manifest::new(b"A: 1\r\nmain-class: x\r\n y\r\nB: 2\r\n\r\nName: n\r\n");
    let name = "é".repeat(40);
    manifest.set("Main-Class", &name);
    assert_eq!(manifest.get("Main-Class").as_ref(), Some(&name));
    let expected =
        format!("A: 1\r\nB: 2\r\nMain-Class: {}\r\n {}\r\n\r\nName: n\r\n", &name[..60], &name[60..]);
    assert_eq!(String::from_utf8(manifest.into_bytes()).unwrap(), expected);
}
