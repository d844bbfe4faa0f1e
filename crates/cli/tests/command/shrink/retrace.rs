//! Mappings and `cortado retrace`, on the program in `tests/command/traces`.

use std::fs::{self, File};
use std::process::Command;

use super::sources_in;
use crate::fixtures::{Scratch, checked};
use crate::toolchain::{cortado, javac, run};

/// The text of a `NullPointerException` is made from the names in the class file.
const JAVA: &str = "-XX:-ShowCodeDetailsInExceptionMessages";
const MAPPING: &str = "shop.Cart -> a:\n    1:2:void clear(int):40:41 -> b\n";

/// Returns the mapping, once the trace has been found to differ and to retrace to the input's.
#[track_caller]
fn check_traces(debug_flag: &str, flags: &str, rules: &str) -> String {
    let scratch = Scratch::new();
    let mut compiler = checked(javac(&scratch.path("in")));
    // javac adds up its `-g` flags.
    let arguments: Vec<_> = compiler.get_args().filter(|&flag| flag != "-g").map(ToOwned::to_owned).collect();
    compiler = Command::new(compiler.get_program());
    checked(
        checked(run(compiler.args(arguments).arg(debug_flag).args(checked(sources_in("traces"))))).success(),
    );
    scratch.write("keep.pro", rules.as_bytes());
    scratch.cortado(&format!(
        "shrink in -o out.jar --main traces.Wrapped --rules keep.pro --mapping map {flags}"
    ));
    let [original, shrunk] =
        ["in", "out.jar"].map(|path| scratch.jdk("java", &format!("{JAVA} -cp {path} traces.Wrapped")));
    assert_ne!(shrunk, original);
    scratch.write("trace", shrunk.as_bytes());
    let (retraced, mapping) =
        (scratch.cortado("retrace --verify-mapping-file-hash map trace"), scratch.read_text("map"));
    assert!(retraced.stdout == original, "{original}\nbecame\n{}\nwith\n{mapping}", retraced.stdout);
    mapping
}

#[test]
fn traces_through_inlined_merged_and_renamed_code_retrace_exactly() {
    for (flags, rules) in [("", ""), ("--trust-rules", "-allowaccessmodification")] {
        let mapping = check_traces("-g", flags, rules);
        // One method was inlined, and one merged with another, and nothing else was left of their classes.
        assert!(mapping.contains("int traces.Secondary.pass(int):"), "{mapping}");
        for class in ["traces.Secondary", "traces.Main$Circle"] {
            assert!(mapping.contains(&format!("{class} -> R8$$REMOVED$$CLASS$$")), "{mapping}");
        }
    }
}

#[test]
fn traces_retrace_without_optimization_or_without_renaming() {
    assert!(!check_traces("-g", "", "-dontoptimize").contains("REMOVED"));
    check_traces("-g", "", "-dontobfuscate -renamesourcefileattribute Hidden");
}

#[test]
fn classes_without_lines_or_source_files_retrace_to_none() {
    for flag in ["-g:none", "-g:source", "-g:lines"] {
        check_traces(flag, "", "");
    }
}

#[test]
fn the_flags_of_both_tools_are_taken() {
    let scratch = Scratch::new();
    scratch.write("map", MAPPING.as_bytes());
    scratch.write("trace", b"x.Y: a\n\tat a.b(SourceFile:2)\n");
    let plain = "x.Y: a\n\tat shop.Cart.clear(Cart.java:41)\n";
    let verbose = plain.replace("clear", "void clear(int)");
    let named = "x.Y: shop.Cart\n\tat a.b(SourceFile:2)\n";
    for (flags, expected) in [
        ("--quiet --info", plain),
        ("--verbose", &verbose),
        ("-verbose", &verbose),
        ("-allclassnames", &plain.replace(": a", ": shop.Cart")),
        (r"-regex x\.Y:\s%c", named),
        (r"--r x\.Y:\s%c", named),
    ] {
        assert_eq!(scratch.cortado(&format!("retrace {flags} map trace")).stdout, expected, "{flags}");
    }
}

#[test]
fn files_may_be_utf16_or_have_only_carriage_returns() {
    let scratch = Scratch::new();
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [fn(&str) -> Vec<u8>; 2] = [utf16, |text| text.replace('\n', "\r").into()];
    for form in forms {
        scratch.write("map", &form(MAPPING));
        scratch.write("trace", &form("x.Y: é\n\tat a.b(SourceFile:2)\n"));
        let retraced = scratch.cortado("retrace map trace").stdout;
        assert_eq!(retraced, "x.Y: é\n\tat shop.Cart.clear(Cart.java:41)\n");
    }
}

#[test]
fn called_as_retrace_it_reads_standard_input() {
    let scratch = Scratch::new();
    scratch.write("map", MAPPING.as_bytes());
    scratch.write("trace", b"\xff\nat a.b(SourceFile:1)");
    let binary = fs::canonicalize(cortado().get_program()).unwrap();
    std::os::unix::fs::symlink(binary, scratch.path("retrace")).unwrap();
    let mut command = Command::new(scratch.path("retrace"));
    let outcome =
        checked(run(command.arg(scratch.path("map")).stdin(File::open(scratch.path("trace")).unwrap())));
    assert_eq!(outcome.stdout, "\u{fffd}\nat shop.Cart.clear(Cart.java:40)\n");
}

#[test]
fn bad_input_is_named() {
    let scratch = Scratch::new();
    scratch.write("map", MAPPING.as_bytes());
    scratch.write("bad", b"a -> b:\n    nonsense\n");
    for (arguments, status, message) in [
        ("absent map", 1, "absent: "),
        ("map absent", 1, "absent: "),
        ("bad map", 1, "bad: line 2: "),
        ("--regex ( map map", 1, "regular expression"),
        ("--verify-mapping-file-hash map map", 1, "pg_map_hash"),
        ("--partition-map map map", 2, "--partition-map"),
    ] {
        let outcome = scratch.try_cortado(&format!("retrace {arguments}"));
        assert!(outcome.status == Some(status) && outcome.stderr.contains(message), "{outcome}");
    }
}
