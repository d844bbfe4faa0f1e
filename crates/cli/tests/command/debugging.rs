//! `cortado native --symbols`, as gdb, perf, valgrind and LLVM read it.

use std::process::Command;

use crate::fixtures::{Scratch, checked, compile};
use crate::toolchain::{Outcome, run_limited, source};

/// A folder whose `out` is `sample.Debugged`.
fn built(flags: &str) -> Scratch {
    let scratch = Scratch::with_jar(&checked(compile([source("command/Debugged.java")])));
    scratch.cortado(&format!("native in.jar --symbols -o out {flags}"));
    scratch
}

/// What it prints on both streams. A bar separates arguments.
#[track_caller]
fn tool(scratch: &Scratch, name: &str, arguments: &str) -> String {
    let mut command = Command::new(name);
    command.args(arguments.split('|')).current_dir(scratch.path("")).env_remove("DEBUGINFOD_URLS");
    let outcome = checked(
        run_limited(&mut command).and_then(Outcome::success).map_err(|error| format!("{name}: {error}")),
    );
    outcome.stdout + &outcome.stderr
}

/// Each group of words must be on a later line than the last.
#[track_caller]
fn assert_lines(text: &str, expected: &[&[&str]]) {
    let mut lines = text.lines();
    for words in expected {
        assert!(lines.any(|line| words.iter().all(|word| line.contains(word))), "no {words:?} in:\n{text}");
    }
}

#[test]
fn gdb_stops_at_a_line_and_unwinds_through_inlined_calls_and_from_the_runtime() {
    let commands =
        ["break Debugged.java:8", "run 5", "backtrace", "delete", "break write", "continue", "backtrace"];
    let text = tool(&built(""), "gdb", &format!("-nx|-batch|-ex|{}|out", commands.join("|-ex|")));
    let (recursion, main) =
        (["sample.Debugged.descend ()", "Debugged.java:13"], ["sample.Debugged.main ()", "Debugged.java:21"]);
    let start =
        [&["#0", "sample.Debugged.mix ()", "sample/Debugged.java:8"][..], &["#1", "descend", "java:15"]];
    let from_c = [&["#0", "write"][..], &["java.io.PrintStream.println", "java/io/PrintStream.java:"], &main];
    assert_lines(&text, &[&start[..], &[&recursion[..]; 3], &[&main], &from_c].concat());
    assert!(!text.contains("??"), "{text}");
}

#[test]
fn perf_names_methods_lines_and_callers() {
    let scratch = built("");
    tool(&scratch, "perf", "record|-N|-e|cpu-clock:u|--call-graph|dwarf|-F|200|./out|100000000");
    let text = tool(&scratch, "perf", "script|--no-inline|-F|ip,sym,srcline");
    assert_lines(
        &text,
        &[
            &["sample/Debugged.descend(II)J"],
            &["Debugged.java:13"],
            &["sample/Debugged.main("],
            &["Debugged.java:21"],
        ],
    );
}

#[test]
fn valgrind_counts_by_method_and_file() {
    let scratch = built("");
    tool(
        &scratch,
        "valgrind",
        "--tool=callgrind|--callgrind-out-file=counts|--compress-strings=no|./out|1000",
    );
    let text = String::from_utf8_lossy(&scratch.read("counts")).into_owned();
    assert_lines(&text, &[&["fl=", "sample/Debugged.java"], &["fn=sample/Debugged.descend(II)J"]]);
}

#[test]
fn every_target_has_valid_lines_and_frames() {
    for target in ["x86_64", "aarch64", "armv7"] {
        let scratch = built(&format!("--target {target}"));
        assert_lines(&tool(&scratch, "llvm-dwarfdump-19", "--verify|out"), &[&["No errors"]]);
        let entry = tool(&scratch, "llvm-dwarfdump-19", "--name=sample.Debugged.main|out");
        let start = entry.split_once("DW_AT_low_pc\t(0x").and_then(|(_, rest)| rest.split_once(')'));
        let start =
            u32::from_str_radix(start.unwrap_or_else(|| panic!("no address in {entry}")).0, 16).unwrap();
        let line = tool(&scratch, "llvm-dwarfdump-19", &format!("--lookup={start:#x}|out"));
        assert_lines(&line, &[&["Line info", "Debugged.java", "line 21"]]);
        let frames = tool(&scratch, "llvm-dwarfdump-19", "--eh-frame|out");
        assert_lines(&frames, &[&["FDE", &format!("pc={start:08x}")]]);
    }
}
