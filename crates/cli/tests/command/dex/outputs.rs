//! The inputs and outputs of `cortado dex`.

use std::io::Cursor;

use zip::{CompressionMethod, ZipArchive};

use super::{APP_PRINTS, app, classes};
use crate::fixtures::{Entry, Scratch, checked, find, manifest, unzip, zip};
use crate::toolchain::{android, cortado, files, run};

#[test]
fn the_bytes_depend_on_neither_threads_nor_checks_nor_the_kind_of_output() {
    let scratch = app();
    let summary = scratch.cortado("dex in.jar -o one.dex --threads 1").stdout;
    assert!(summary.starts_with("6 classes, "), "{summary}");
    assert_eq!(scratch.run_back("one.dex", "app.App"), APP_PRINTS);
    let timings = scratch.cortado("dex rest.jar greeter.jar -o folder --threads 7 --check --timings").stderr;
    assert!(timings.contains("time desugar") && timings.contains("time write-code"), "{timings}");
    scratch.cortado("dex in.jar -o out.zip");
    assert!(scratch.read("one.dex") == scratch.read("folder/classes.dex"));
    assert!(scratch.read("one.dex") == find(&unzip(&scratch.read("out.zip")), "classes.dex").bytes);
}

#[test]
fn the_level_and_the_mode_are_in_the_file() {
    let scratch = app();
    for (flags, version, mode, level) in [("", 35, "release", 21), ("--min-api 28 --debug", 39, "debug", 28)]
    {
        scratch.cortado(&format!("dex in.jar -o out.dex {flags}"));
        let text = scratch.text_of("out.dex");
        assert!(text.starts_with(&format!("dex\n0{version}")));
        assert!(text.contains(&format!("~~D8{{\"backend\":\"dex\",\"compilation-mode\":\"{mode}\"")));
        assert!(text.contains(&format!("\"min-api\":{level},")));
        assert_eq!(text.contains("peeked"), mode == "debug");
    }
    assert_eq!(scratch.try_cortado("dex in.jar -o out.dex --min-api 19").status, Some(2));
}

#[test]
fn no_jdk_is_needed() {
    let scratch = app();
    let mut command = cortado();
    command.current_dir(scratch.path("")).env_clear().args(["dex", "in.jar", "-o", "out.dex"]);
    assert_eq!(checked(checked(run(&mut command)).success()).stderr, "");
    assert_eq!(scratch.run_back("out.dex", "app.App"), APP_PRINTS);
}

#[test]
fn an_archive_keeps_resources_but_no_signature_and_no_class_file() {
    let broken = ["module-info.class", "META-INF/versions/11/app/App.class"].map(|it| Entry::new(it, "junk"));
    let resources = ["META-INF/KEY.SF", "META-INF/KEY.RSA", "app/data.txt", "assets/plugin.dex"];
    let resources = resources.map(|name| Entry::new(name, "data"));
    let jar = zip(&[&[manifest("Multi-Release: true")][..], &classes("app/"), &broken, &resources].concat());
    let scratch = Scratch::new();
    scratch.write("in.jar", &[b"#!/bin/sh\n", &jar[..]].concat());
    assert!(scratch.cortado("dex in.jar -o out.jar").stderr.contains("its signature is removed"));
    let expected = ["META-INF/MANIFEST.MF", "app/data.txt", "assets/plugin.dex", "classes.dex"];
    assert_eq!(scratch.names_in("out.jar"), expected);
    assert!(scratch.read("out.jar").starts_with(b"PK"));
    scratch.cortado("dex out.jar -o again.jar");
    assert!(scratch.read("again.jar") == scratch.read("out.jar"));
}

#[test]
fn what_an_apk_stores_stays_stored_and_aligned() {
    let scratch = app();
    scratch.cortado("dex greeter.jar -o greeter.dex");
    // With these names, the data of the first entry starts at 44.
    let entries = [
        Entry::new("resources.arsc", "table").stored(),
        Entry::new("odd", "x"),
        Entry::new("classes.dex", scratch.read("greeter.dex")).stored(),
    ];
    scratch.write("in.apk", &zip(&entries));
    scratch.write("extra.jar", &zip(&[&[Entry::new("a", "b")][..], &classes("app/App")].concat()));
    scratch.cortado("dex extra.jar in.apk --classpath greeter.jar -o out.apk");
    let mut archive = ZipArchive::new(Cursor::new(scratch.read("out.apk"))).unwrap();
    for name in ["resources.arsc", "classes.dex"] {
        let entry = archive.by_name(name).unwrap();
        assert_eq!((entry.compression(), entry.data_start().unwrap() % 4), (CompressionMethod::Stored, 0));
    }
    assert_eq!(scratch.run_back("out.apk", "app.App"), APP_PRINTS);
}

#[test]
fn a_folder_loses_only_its_stale_dex_files() {
    let scratch = app();
    for name in ["classes.dex", "classes2.dex", "classes10.dex", "classes02.dex", "other.dex"] {
        scratch.write(&format!("folder/{name}"), b"old");
    }
    scratch.write("bad.class", b"\xCA\xFE\xBA\xBE");
    scratch.refuses("dex in.jar bad.class -o folder", "bad.class");
    assert_eq!(checked(files(&scratch.path("folder"))).len(), 5);
    scratch.cortado("dex in.jar -o folder");
    let left = ["classes.dex", "classes02.dex", "other.dex"].map(std::path::PathBuf::from);
    assert_eq!(checked(files(&scratch.path("folder"))), left);
}

/// Two classes whose methods are too many for one file.
fn write_large_app(scratch: &Scratch) {
    for class in ["A", "B"] {
        let methods: String = (0..33_000).map(|number| format!("void m{number}();")).collect();
        scratch.write(&format!("{class}.java"), format!("interface {class} {{{methods}}}").as_bytes());
    }
    scratch.jdk("javac", "-d large A.java B.java");
}

#[test]
fn too_many_methods_need_several_files() {
    let scratch = Scratch::new();
    write_large_app(&scratch);
    scratch.refuses("dex large -o out.dex", "Cannot fit requested classes in a single dex file");
    scratch.cortado("dex large -o out.zip");
    assert_eq!(scratch.names_in("out.zip"), ["classes.dex", "classes2.dex"]);
    scratch.write("startup.txt", b"LB;\n");
    scratch.cortado("d8 large --startup-profile startup.txt");
    assert_eq!([scratch.defined_in("classes.dex"), scratch.defined_in("classes2.dex")], [["LB;"], ["LA;"]]);
}

#[test]
fn a_class_is_known_by_its_name_whatever_its_path() {
    let scratch = app();
    let moved: Vec<_> = classes("app/").into_iter().map(|class| class.under("build/classes")).collect();
    scratch.write("moved.jar", &zip(&moved));
    assert_eq!(scratch.cortado("dex moved.jar -o moved.dex").stderr, "");
    scratch.cortado("dex in.jar -o out.dex");
    assert!(scratch.read("moved.dex") == scratch.read("out.dex"));
}

#[test]
fn an_android_library_gives_all_its_jars() {
    let scratch = app();
    let jars = [("classes.jar", "rest.jar"), ("libs/greeter.jar", "greeter.jar"), ("lint.jar", "in.jar")];
    scratch.write("in.aar", &zip(&jars.map(|(name, file)| Entry::new(name, scratch.read(file)))));
    assert_eq!(scratch.cortado("dex in.aar -o out.dex").stderr, "");
    assert_eq!(scratch.run_back("out.dex", "app.App"), APP_PRINTS);
    assert_eq!(scratch.cortado("dex rest.jar --classpath in.aar -o rest.dex").stderr, "");
    scratch.cortado("opt in.aar -o optimized.jar");
    assert_eq!(scratch.jdk("java", "-cp optimized.jar app.App"), APP_PRINTS);
    assert!(scratch.try_cortado("opt in.aar -o new.aar").stderr.contains("cannot be written"));
}

#[test]
fn assertions_are_as_on_a_jvm_without_ea() {
    let scratch = Scratch::with_jar(&classes("checked/"));
    scratch.cortado("dex in.jar -o out.dex --check");
    assert_eq!(
        scratch.run_back("out.dex", "-ea checked.Checked"),
        scratch.jdk("java", "-cp in.jar checked.Checked")
    );
    assert!(!checked(android::dexdump(&scratch.path("out.dex"))).contains("second"));
}

#[test]
fn bad_input_is_named_and_leaves_no_output() {
    let scratch = app();
    let mut entries = classes("app/");
    for entry in &mut entries[1..] {
        entry.bytes.truncate(entry.bytes.len() - 9);
    }
    scratch.write("cut.jar", &zip(&entries));
    scratch.write("handles.jar", &zip(&classes("handles/")));
    scratch.write("empty.jar", &zip(&[Entry::new("a.txt", "a")]));
    scratch.refuses("dex cut.jar -o out.zip --threads 4", &format!("error: cut.jar: {}: ", entries[1].name));
    scratch.refuses(
        "dex handles.jar -o out.zip",
        "handles/Handles.class: call(Ljava/lang/invoke/MethodHandle;)I: ",
    );
    scratch.refuses("dex handles.jar -o out.zip --min-api 25", "needs --min-api 26 or higher");
    scratch.refuses("dex empty.jar -o out.zip", "the inputs have no classes");
    scratch.refuses("dex gone.jar -o out.zip", "gone.jar: ");
    scratch.refuses("dex in.jar -o out.class", "DEX is written to");
    assert!(scratch.cortado("dex rest.jar -o rest.dex").stderr.contains("Missing class app.Greeter"));
}

#[test]
fn a_method_with_too_many_variables_for_a_debug_build_does_without_them() {
    let scratch = Scratch::new();
    let variables: String = (0..500).map(|it| format!("int v{it} = x;")).collect();
    let branches: String = (0..3500).map(|it| format!("if (x == {it}) x++;")).collect();
    let main = "public static void main(String[] a) { System.out.println(f(1)); }";
    let class =
        format!("class Big {{ static int f(int x) {{ {variables} {branches} return x + v499; }} {main} }}");
    scratch.write("Big.java", class.as_bytes());
    scratch.jdk("javac", "-g -d big Big.java");
    scratch.cortado("dex big --debug -o big.zip");
    scratch.cortado("opt big.zip -o big.jar");
    assert_eq!(scratch.jdk("java", "-cp big.jar Big"), "3501\n");
}
