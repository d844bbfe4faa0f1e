//! DEX as the input of the commands that read class files. The sources are in `tests/smali`.

use std::fmt::Write;
use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use crate::fixtures::{Entry, MANIFEST, SAMPLE, Scratch, checked, classes, find, manifest, unzip, zip};
use crate::toolchain::{Outcome, android, files, run_limited, source};

fn assemble(sources: &std::path::Path) -> Vec<u8> {
    let scratch = Scratch::new();
    checked(android::smali(sources, 28, &scratch.path("out.dex")));
    scratch.read("out.dex")
}

static RUNS: LazyLock<Vec<u8>> = LazyLock::new(|| assemble(&source("smali/runs")));
static SCREEN: LazyLock<Vec<u8>> = LazyLock::new(|| assemble(&source("smali/missing")));

/// Holds `runs.dex`, the same as `runs.jar`, and the folder `checks`, which calls it.
fn with_checks() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("runs.dex", &RUNS);
    scratch.cortado("opt runs.dex -o runs.jar --check");
    scratch.write("Checks.java", &fs::read(source("smali/Checks.java")).unwrap());
    scratch.jdk("javac", "-cp runs.jar -d checks Checks.java");
    scratch
}

fn names(scratch: &Scratch, jar: &str) -> Vec<String> {
    unzip(&scratch.read(jar)).into_iter().map(|entry| entry.name).collect()
}

#[track_caller]
fn assert_fails(outcome: &Outcome, scratch: &Scratch, parts: &[&str]) {
    assert_eq!(outcome.status, Some(1), "{outcome}");
    assert!(parts.iter().all(|part| outcome.stderr.contains(part)), "{parts:?}: {outcome}");
    assert!(!scratch.path("out.jar").exists());
}

#[test]
fn what_art_accepts_runs_on_hotspot() {
    let scratch = with_checks();
    let complaints = checked(android::art_complaints(&[scratch.path("runs.dex")])).concat();
    // One call is meant to fail when it is linked.
    assert!(complaints.starts_with("soft Derived\n") && complaints.lines().count() == 2, "{complaints}");
    assert_eq!(scratch.jdk("java", "-cp runs.jar:checks Checks all"), "passed\n");
    scratch.cortado("opt runs.dex -o one.jar --check --threads 1");
    assert_eq!(scratch.read("one.jar"), scratch.read("runs.jar"));
}

#[test]
fn it_is_shrunk_and_built_natively() {
    let scratch = with_checks();
    scratch.cortado("shrink runs.dex checks --main Checks --check -o small.jar");
    assert_eq!(scratch.jdk("java", "-cp small.jar Checks"), "passed\n");
    assert!(scratch.cortado("why runs.dex checks --main Checks Kinds").stdout.contains("Checks"));
    scratch.cortado("native checks --classpath runs.dex --main Checks -o checks.bin");
    assert_eq!(checked(run_limited(&mut Command::new(scratch.path("checks.bin")))).stdout, "passed\n");
}

#[test]
fn a_merge_of_constants_is_copied_for_each_kind() {
    let scratch = Scratch::new();
    scratch.write("runs.dex", &RUNS);
    let text = scratch.cortado("ir runs.dex --method Kinds.mergedConstant --after build-ssa").stdout;
    assert!(text.contains("1.5f") && text.contains(&0x3fc0_0000.to_string()), "{text}");
}

#[test]
fn the_flag_takes_the_place_of_plain_locking() {
    let scratch = Scratch::new();
    scratch.write("runs.dex", &RUNS);
    for (method, is_replaced) in [("locked", true), ("afterUnlocking", false)] {
        let text =
            scratch.cortado(&format!("ir runs.dex --method Control.{method} --after build-ssa")).stdout;
        assert_eq!(
            (text.contains("synchronized"), text.contains("monitor_")),
            (is_replaced, !is_replaced),
            "{text}"
        );
        assert!(!text.contains("catch"), "{text}");
    }
}

#[test]
fn a_debug_build_keeps_variables_and_lines() {
    let scratch = with_checks();
    scratch.cortado("opt runs.dex -o debug.jar --debug --check");
    assert_eq!(scratch.jdk("java", "-cp debug.jar:checks Checks all"), "passed\n");
    let [debug, release] =
        ["debug", "runs"].map(|jar| scratch.jdk("javap", &format!("-l -cp {jar}.jar Control")));
    for shown in ["product   J", "factor   J", "line 13:"] {
        assert!(debug.contains(shown) && !release.contains(shown), "{shown}: {debug}{release}");
    }
    assert!(release.contains("count   I") && !debug.contains("wrong"), "{debug}{release}");
}

#[test]
fn missing_classes_cost_casts_and_a_dex_library_spares_them() {
    let scratch = Scratch::new();
    scratch.write("screen.dex", &SCREEN);
    scratch.write("Platform.java", &fs::read(source("smali/Platform.java")).unwrap());
    scratch.jdk("javac", "-d platform Platform.java");
    scratch.cortado("dex platform --min-api 26 -o platform.zip");
    for (flags, has_casts) in
        [("", true), ("--classpath platform", false), ("--classpath platform.zip", false)]
    {
        scratch.cortado(&format!("opt screen.dex -o out.jar --check {flags}"));
        assert_eq!(scratch.jdk("java", "-cp out.jar:platform Screen"), "Button\nLabel\nButton\nheard\n");
        let text = scratch.cortado(&format!("ir screen.dex --method Screen.choose {flags}")).stdout;
        assert_eq!(text.contains("check_cast"), has_casts, "{text}");
    }
}

#[test]
fn what_art_rejects_is_an_error() {
    let (scratch, folder) = (Scratch::new(), source("smali/refused"));
    let sources = checked(files(&folder));
    let apps: Vec<_> = sources.iter().map(|name| scratch.path("").join(name).with_extension("dex")).collect();
    checked(android::smali(&folder, 28, &scratch.path("all.dex")));
    scratch.cortado("d8 all.dex --file-per-class --output .");
    for (name, complaint) in sources.iter().zip(checked(android::art_complaints(&apps))) {
        let (class, text) =
            (name.file_stem().unwrap().display(), fs::read_to_string(folder.join(name)).unwrap());
        assert!(complaint.starts_with(&format!("rejected {class}")), "{class}: {complaint}");
        let reason = text.lines().next().unwrap().trim_start_matches("# ");
        let method = if text.contains("<init>()V\n    .registers") { "<init>" } else { "run" };
        let outcome = scratch.try_cortado(&format!("opt {class}.dex -o out.jar"));
        assert_fails(&outcome, &scratch, &[&format!("{class}.dex: {class}: {method}("), reason]);
    }
    scratch.write("Finder.java", b"class Finder { public static void main(String[] a) throws Exception { Class.forName(\"NoResult\"); } }");
    scratch.jdk("javac", "-d finder Finder.java");
    for command in ["shrink", "native"] {
        let outcome = scratch.try_cortado(&format!("{command} finder NoResult.dex --main Finder -o out.jar"));
        assert_fails(&outcome, &scratch, &["error: NoResult.dex: NoResult: run()I: move-result at 0x0001: "]);
    }
}

#[test]
fn a_corrupt_file_is_named() {
    let scratch = Scratch::with_jar(&classes("Sample"));
    let mut flipped = RUNS.clone();
    flipped[RUNS.len() / 2] ^= 0x10;
    for bytes in [&RUNS[..0], &RUNS[..60], &RUNS[..RUNS.len() - 9], &flipped] {
        scratch.write("bad.dex", bytes);
        scratch.write(
            "app.apk",
            &zip(&[Entry::new("classes.dex", SCREEN.clone()), Entry::new("classes2.dex", bytes)]),
        );
        for (arguments, place) in [
            ("opt bad.dex", "bad.dex: "),
            ("opt app.apk", "app.apk: classes2.dex: "),
            ("opt in.jar --classpath app.apk", "app.apk: classes2.dex: "),
            ("shrink bad.dex --main Screen", "bad.dex: "),
            ("native app.apk --main Screen", "app.apk: classes2.dex: "),
        ] {
            assert_fails(&scratch.try_cortado(&format!("{arguments} -o out.jar")), &scratch, &[place]);
        }
    }
}

#[test]
fn an_apk_keeps_its_resources_and_loses_its_dex_files() {
    let scratch = Scratch::new();
    let kept = [manifest("Main-Class: Screen"), Entry::new("assets/plugin.dex", RUNS.clone())];
    let code = [Entry::new("classes2.dex", RUNS.clone()), Entry::new("classes.dex", SCREEN.clone())];
    scratch.write("app.apk", &zip(&[&kept[..], &code].concat()));
    code.iter().chain(&kept).for_each(|entry| scratch.write(&format!("app/{}", entry.name), &entry.bytes));
    for input in ["app.apk", "app"] {
        assert_eq!(scratch.cortado(&format!("opt {input} -o out.jar")).stderr, "");
        let entries = unzip(&scratch.read("out.jar"));
        assert!(kept.iter().all(|entry| find(&entries, &entry.name).bytes == entry.bytes));
        let (all, is_there) = (names(&scratch, "out.jar"), |name| entries.iter().any(|it| it.name == name));
        assert!([MANIFEST, "Screen.class", "Kinds.class"].into_iter().all(is_there), "{all:?}");
        assert!(!is_there("classes.dex") && !is_there("classes2.dex"), "{all:?}");
    }
}

#[test]
fn dex_beside_class_files_is_a_resource() {
    let scratch =
        Scratch::with_jar(&[classes("Sample"), vec![Entry::new("classes.dex", SCREEN.clone())]].concat());
    let entries = scratch.optimize("");
    assert_eq!(find(&entries, "classes.dex").bytes, *SCREEN);
    assert!(
        entries.iter().any(|entry| entry.name == SAMPLE)
            && entries.iter().all(|it| it.name != "Screen.class")
    );
}

#[test]
fn class_files_may_not_use_an_interface_that_lost_its_code() {
    let scratch = Scratch::new();
    scratch.write(
        "Named.java",
        b"interface Named { default int name() { return 1; } } interface Titled extends Named {}",
    );
    scratch.write("User.java", b"class User implements Titled {}");
    scratch.jdk("javac", "-d library Named.java");
    scratch.jdk("javac", "-cp library -d user User.java");
    scratch.cortado("dex library --min-api 21 -o old.zip");
    let outcome = scratch.try_cortado("opt old.zip user -o out.jar");
    assert_fails(&outcome, &scratch, &["User.class", "Named", "--min-api 24"]);
    scratch.cortado("dex library --min-api 24 -o new.zip");
    scratch.cortado("opt new.zip user -o out.jar");
}

#[test]
fn the_first_definition_wins() {
    let scratch = Scratch::new();
    scratch.write("a.dex", &SCREEN);
    scratch.write("b.dex", &SCREEN);
    scratch.write("Screen.java", b"class Screen { int onlyInJava; }");
    scratch.jdk("javac", "-d java Screen.java");
    for (inputs, warning, is_java) in [
        ("a.dex b.dex", "b.dex: Screen: duplicate class; a.dex: Screen is kept", false),
        ("a.dex java", "java: Screen.class: duplicate class; a.dex: Screen is kept", false),
        ("java a.dex", "a.dex: Screen: duplicate class; java: Screen.class is kept", true),
    ] {
        assert_eq!(
            scratch.cortado(&format!("opt {inputs} -o out.jar")).stderr,
            format!("warning: {warning}\n")
        );
        let [class] = &unzip(&scratch.read("out.jar"))[..] else { panic!("{inputs}") };
        assert_eq!(String::from_utf8_lossy(&class.bytes).contains("onlyInJava"), is_java);
    }
}

/// The class `Large`, each of whose methods returns arrays of `count` elements, the multiples of an odd number.
fn large_class(shapes: &[(&str, u32, u64)], text: &str) -> String {
    let mut smali = format!(
        ".class public LLarge;\n.super Ljava/lang/Object;\n.field public static text:Ljava/lang/String; = \"{text}\"\n"
    );
    for &(element, width, count) in shapes {
        let suffix = ["t", "s", "", "L"][width.ilog2() as usize];
        let unused = 64 - 8 * width;
        let values = (0..count).map(|it| {
            format!("{}{suffix}\n", (it.wrapping_mul(0x9e37_79b9_7f4a_7c15) as i64) << unused >> unused)
        });
        write!(
            smali,
            ".method public static of{element}()[{element}\n.registers 1\nconst v0, {count}\nnew-array v0, v0, [{element}\n\
             fill-array-data v0, :data\nfill-array-data v0, :data\nreturn-object v0\n\
             :data\n.array-data {width}\n{}.end array-data\n.end method\n",
            values.collect::<String>()
        )
        .unwrap();
    }
    smali
}

#[test]
fn data_may_pass_the_limits_of_a_class_file() {
    let scratch = Scratch::new();
    // The shorts are too many only because they are stored twice.
    let shapes = [("B", 1, 70_000), ("S", 2, 7_000), ("C", 2, 30_000), ("I", 4, 20_000), ("D", 8, 9_000)];
    scratch.write("Large.smali", large_class(&shapes, &"\\u20ac".repeat(50_000)).as_bytes());
    scratch.write("large.dex", &assemble(&scratch.path("Large.smali")));
    scratch.cortado("opt large.dex -o out.jar --check");
    scratch.write("LargeChecks.java", &fs::read(source("smali/LargeChecks.java")).unwrap());
    assert_eq!(scratch.jdk("java", "-cp out.jar LargeChecks.java"), "70000 7000 30000 20000 9000 true\n");
}
