//! Look-up in libraries.

use std::os::unix::fs::symlink;

use cortado_archive::ClassPath;

use crate::fixture::*;

fn find(class_path: &ClassPath, name: &str) -> String {
    String::from_utf8(class_path.find(name.as_bytes()).unwrap().join(&b' ')).unwrap()
}

#[test]
fn the_first_element_gives_all_its_variants() {
    let scratch = Scratch::new();
    let [nine, eleven] = [9, 11].map(|release| format!("META-INF/versions/{release}/a/A.class"));
    scratch.file("folder/a/F.class", "folder");
    scratch.file("Outside.class", "outside");
    let paths = [
        scratch.jar("inert.jar", &[(&nine, "inert")]),
        scratch.path("folder"),
        scratch.jar(
            "multi.jar",
            &[(&eleven, "11"), ("a/A.class", "base"), (&nine, "9"), (MANIFEST, MULTI_RELEASE)],
        ),
        scratch.jar("last.jar", &[("a/A.class", "late"), ("a/F.class", "late"), ("\u{10400}.class", "wide")]),
        scratch.file("m.jmod", [b"JM\x01\0", &zip(&[stored("classes/m/M.class", "jmod")])[..]].concat()),
    ];
    let class_path = ClassPath::open(&paths).unwrap();
    let found =
        ["a/A", "a/F", "m/M", "a/Missing", "../Outside", "a/F.class/X"].map(|name| find(&class_path, name));
    assert_eq!(found, ["base 9 11", "folder", "jmod", "", "", ""]);
    assert_eq!(class_path.find(b"\xED\xA0\x81\xED\xB0\x80").unwrap(), [&b"wide"[..]]);
}

#[test]
fn bad_libraries_are_named() {
    let scratch = Scratch::new();
    for path in [scratch.path("lib.jar"), scratch.file("text/lib.jar", "text")] {
        assert!(ClassPath::open(&[path]).err().unwrap().to_string().contains("lib.jar: "));
    }
    let path = scratch.file("lib.jar", zip(&[Item { crc: 1, ..stored("A.class", "a") }]));
    let error = ClassPath::open(&[path]).unwrap().find(b"A").unwrap_err();
    assert!(scratch.text(error).starts_with("lib.jar: A.class: corrupt"));
}

#[test]
fn manifests_are_followed_as_the_jvm_follows_them() {
    let scratch = Scratch::new();
    let absolute = scratch.jar("absolute.jar", &[("D.class", "d"), ("B.class", "late")]);
    let manifest = format!(
        "Class-Path: missing.jar broken.jar lib/wi\n th%20space.jar other:x.jar classes/ no-slash file://{}\n",
        absolute.display()
    );
    scratch.jar("app/app.jar", &[(MANIFEST, &manifest), ("Main.class", "main")]);
    scratch.file("app/broken.jar", "broken");
    scratch.jar("app/other:x.jar", &[("E.class", "e")]);
    scratch.jar("app/lib/with space.jar", &[(MANIFEST, "Class-Path: ../b.jar\n"), ("A.class", "a")]);
    scratch.jar("app/b.jar", &[(MANIFEST, "Class-Path: app.jar lib/with%20space.jar\n"), ("B.class", "b")]);
    scratch.file("app/classes/C.class", "c");
    scratch.file("app/no-slash/E.class", "e");
    symlink("app/app.jar", scratch.path("link.jar")).unwrap();
    let class_path = scratch.open(&["link.jar"]).implied_class_path().unwrap();
    assert_eq!(
        ["A", "B", "C", "D", "E", "Main"].map(|name| find(&class_path, name)),
        ["a", "b", "c", "d", "", ""]
    );
}

#[test]
fn nested_jars_are_libraries() {
    let scratch = Scratch::new();
    let library = |name: &str| zip(&[deflated(&format!("{name}.class"), name)]);
    let items = [
        stored("BOOT-INF/lib/a.jar", library("A")),
        deflated("WEB-INF/lib/b.jar", library("B")),
        stored("data/c.jar", library("C")),
    ];
    scratch.file("app.war", zip(&items));
    scratch.copy("app.war", "exploded").unwrap();
    for input in ["app.war", "exploded"] {
        let class_path = scratch.open(&[input]).implied_class_path().unwrap();
        assert_eq!(["A", "B", "C"].map(|name| find(&class_path, name)), ["A", "B", ""]);
    }
}
