//! JDK homes in each layout, and jmods.

use std::fs;

use cortado_archive::{Bundle, ClassPath};

use crate::fixture::*;

#[test]
fn the_hash_table_finds_every_class_that_jimage_lists() {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink(jdk().join("lib/modules"), scratch.path("modules")).unwrap();
    let (mut expected, mut module) = (Vec::new(), String::new());
    for line in scratch.run("jimage", "list modules").lines() {
        if let Some(name) = line.strip_prefix("Module: ") {
            module = name.to_owned();
        } else if let Some(name) = line.strip_prefix("    ") {
            expected.push(format!("{module}/{name}"));
        }
    }
    expected.sort();
    let (bundle, class_path) = (Bundle::open(&[jdk()]).unwrap(), ClassPath::open(&[jdk()]).unwrap());
    assert!(names(&bundle) == expected);
    for (index, entry) in bundle.entries().iter().enumerate() {
        if let Some(name) = entry.class_name().filter(|&name| name != b"module-info") {
            assert!(
                class_path.find(name).unwrap() == [bundle.read(index).unwrap()],
                "{}",
                bundle.place(index)
            );
        }
    }
    for absent in ["java/lang/Absent", "absent/Object", "Object", "java/Object", "/", ""] {
        assert!(class_path.find(absent.as_bytes()).unwrap().is_empty());
    }
}

fn compressed_image_has_the_same_classes(level: u8) -> Scratch {
    let scratch = Scratch::new();
    scratch.run("jlink", &format!("--add-modules java.base --compress={level} --output home"));
    let [plain, compressed] = [jdk(), scratch.path("home")].map(|home| ClassPath::open(&[home]).unwrap());
    let bundle = scratch.open(&["home"]);
    // `jlink` generates some classes of other packages anew.
    let names = bundle.entries().iter().filter_map(|entry| entry.class_name());
    let names = Vec::from_iter(names.filter(|name| name.starts_with(b"java/util/")));
    assert!(names.len() > 1000);
    assert!(names.iter().all(|name| plain.find(name).unwrap() == compressed.find(name).unwrap()));
    scratch
}

#[test]
fn an_image_with_shared_strings() {
    compressed_image_has_the_same_classes(1);
}

#[test]
fn an_image_with_zlib_streams_which_may_not_claim_any_size() {
    let scratch = compressed_image_has_the_same_classes(2);
    let mut image = fs::read(scratch.path("home/lib/modules")).unwrap();
    let magic = 0xcafe_fafa_u32.to_ne_bytes();
    for header in Vec::from_iter((0..image.len()).filter(|&at| image[at..].starts_with(&magic))) {
        image[header + 12..header + 20].copy_from_slice(&(513_u64 << 20).to_ne_bytes());
    }
    scratch.file("modules", &image);
    let error = scratch.text(scratch.copy("modules", "out.jar").unwrap_err());
    assert!(error.ends_with("it expands to more than 512 MB"), "{error}");
}

#[test]
fn a_truncated_image_is_an_error() {
    let scratch = Scratch::new();
    let image = fs::read(jdk().join("lib/modules")).unwrap();
    for length in [4, 28, 100_000, 4 << 20] {
        scratch.file("modules", &image[..length]);
        let error = scratch.text(scratch.copy("modules", "out.jar").unwrap_err());
        assert!(error.starts_with("modules: ") && error.contains("JDK image"), "{error}");
    }
}

#[test]
fn homes_without_an_image() {
    let scratch = Scratch::new();
    let jmod = |name| [b"JM\x01\0", &zip(&[stored(name, "x"), stored("bin/tool", "")])[..]].concat();
    scratch.file("new/jmods/java.base.jmod", jmod("classes/a/A.class"));
    scratch.file("new/jmods/java.sql.jmod", jmod("classes/b/B.class"));
    scratch.jar("old/jre/lib/rt.jar", &[("a/A.class", "x")]);
    scratch.jar("old/jre/lib/jce.jar", &[("a/A.class", "late"), ("b/B.class", "x")]);
    let bundle = scratch.open(&["new"]);
    assert_eq!(names(&bundle), ["java.base/a/A.class", "java.sql/b/B.class"]);
    assert_eq!(bundle.entries()[1].class_name(), Some(&b"b/B"[..]));
    assert_eq!(names(&scratch.open(&["old"])), ["a/A.class"]);
    for home in ["new", "old", "old/jre"] {
        let class_path = ClassPath::open(&[scratch.path(home)]).unwrap();
        assert_eq!([b"a/A", b"b/B"].map(|name| class_path.find(name).unwrap().concat()), [b"x"; 2]);
    }
}

#[test]
fn a_jmod_keeps_its_sections_only_in_a_jmod() {
    let scratch = Scratch::new();
    scratch.file("module-info.java", "module m {}");
    scratch.file("config/m.properties", "a=b");
    scratch.file("classes/p/r.txt", "r");
    scratch.run("javac", "-d classes module-info.java");
    scratch.run("jmod", "create --class-path classes --config config m.jmod");
    assert_eq!(scratch.copy("m.jmod", "out.jmod").unwrap().warnings, []);
    assert_eq!(
        scratch.run("jmod", "list out.jmod"),
        "classes/module-info.class\nclasses/p/r.txt\nconf/m.properties\n"
    );

    assert!(
        scratch
            .text(&scratch.copy("m.jmod", "out.jar").unwrap().warnings[0])
            .starts_with("m.jmod: its sections")
    );
    assert_eq!(names(&scratch.open(&["out.jar"])), ["module-info.class", "p/r.txt"]);
    scratch.copy("classes", "folder.jmod").unwrap();
    assert!(scratch.run("jmod", "describe folder.jmod").starts_with("m\n"));
    assert!(scratch.copy("config", "no.jmod").unwrap_err().to_string().contains("needs a module-info.class"));
}
