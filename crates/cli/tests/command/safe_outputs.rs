//! No name leads out of an output folder, and neither a kill nor a full disk harms an earlier output.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::fixtures::{Entry, SAMPLE, Scratch, checked, classes, find, manifest, zip};
use crate::toolchain::{Outcome, cortado, files, jdk_home, run};

const EARLIER: &[u8] = b"from an earlier run";
const RULES: &[u8] = b"-keep class * { *; } -dontwarn";

/// Every command that writes a folder, here `deep/out`.
const TO_FOLDER: [&str; 9] = [
    "opt in.jar -o deep/out",
    "shrink in.jar -o deep/out --rules keep.pro",
    "shrink in.jar -o deep/out --rules keep.pro --dex",
    "dex in.jar -o deep/out",
    "d8 in.jar --output deep/out --lib JDK --file-per-class",
    "d8 in.jar --output deep/out --lib JDK --classfile",
    "r8 in.jar --output deep/out --lib JDK --pg-conf keep.pro",
    "r8 in.jar --output deep/out --lib JDK --pg-conf keep.pro --classfile",
    "proguard -injars unpacked -outjars deep/out -libraryjars JDK @keep.pro",
];

type Contents = BTreeMap<PathBuf, Vec<u8>>;

fn contents(folder: &Path) -> Contents {
    let read = |name: PathBuf| (name.clone(), fs::read(folder.join(name)).unwrap());
    checked(files(folder)).into_iter().map(read).collect()
}

/// Runs cortado as the last words of `wrapper`.
fn run_under(scratch: &Scratch, wrapper: &[&str], arguments: &str) -> Outcome {
    let jdk = checked(jdk_home());
    let words = arguments.split(' ').map(|word| if word == "JDK" { jdk.as_os_str() } else { word.as_ref() });
    let mut command = Command::new(wrapper[0]);
    checked(run(command
        .args(&wrapper[1..])
        .arg(cortado().get_program())
        .args(words)
        .current_dir(scratch.path(""))))
}

fn with_inputs(entries: &[Entry]) -> Scratch {
    let scratch = Scratch::with_jar(entries);
    scratch.write("keep.pro", RULES);
    scratch.write("deep/out/earlier", EARLIER);
    scratch
}

/// The sample class under another name.
fn class_named(name: &str) -> Entry {
    let text = |text: &str| [&[1], &(text.len() as u16).to_be_bytes()[..], text.as_bytes()].concat();
    let (bytes, old) = (find(&classes("Sample"), SAMPLE).bytes.clone(), text("sample/Sample"));
    let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
    Entry::new("Renamed.class", [&bytes[..at], &text(name), &bytes[at + old.len()..]].concat())
}

#[test]
fn no_name_leads_out_of_the_output_folder() {
    for case in 0..8 {
        let scratch = with_inputs(&[]);
        let absolute = scratch.path("escaped").display().to_string();
        let hostile = match case {
            0 => Entry::new("../escaped", "text"),
            1 => Entry::new("a/../../../escaped/", ""),
            2 => Entry::new(&absolute, "text"),
            3 => Entry::new("..\\escaped", "text"),
            4 => Entry { name: "../escaped.class".into(), ..class_named("../escaped") },
            5 => class_named("../escaped"),
            6 => class_named(&absolute),
            _ => Entry { name: "link/escaped.class".into(), ..class_named("link/escaped") },
        };
        let jar = zip(&[classes("Sample"), vec![hostile.clone()]].concat());
        ["in.jar", "unpacked/in.jar"].iter().for_each(|name| scratch.write(name, &jar));
        scratch.write("lone.class", &hostile.bytes);
        fs::create_dir(scratch.path("elsewhere")).unwrap();
        symlink("../../elsewhere", scratch.path("deep/out/link")).unwrap();
        let outside = || {
            let listed = |folder| fs::read_dir(scratch.path(folder)).unwrap().count();
            ["", "deep", "elsewhere"].map(listed)
        };
        let before = outside();
        for command in TO_FOLDER.iter().chain(&["opt lone.class -o deep/out"]) {
            let outcome = run_under(&scratch, &["env"], command);
            assert!(
                matches!(outcome.status, Some(0 | 1)) && !outcome.stderr.contains("panicked"),
                "{outcome}"
            );
            assert_eq!(outside(), before, "{}: {outcome}", hostile.name);
            if *command == TO_FOLDER[0] && matches!(case, 0..=2 | 4 | 7) {
                assert!(outcome.stderr.contains("would lead out of the output folder"), "{outcome}");
            }
        }
    }
}

#[test]
fn a_renamed_class_stays_in_the_output_folder() {
    let scratch = with_inputs(&[classes("Sample"), vec![manifest("Main-Class: sample.Sample")]].concat());
    scratch.write("names.txt", b"../escaped\n");
    scratch.write("names.map", b"sample.Sample -> ../escaped:\n");
    for rule in ["-repackageclasses '..'", "-classobfuscationdictionary names.txt", "-applymapping names.map"]
    {
        scratch.write("keep.pro", rule.as_bytes());
        let outcome = scratch.try_cortado("shrink in.jar -o deep/out --rules keep.pro");
        assert!(matches!(outcome.status, Some(0 | 1)), "{outcome}");
        assert_eq!(fs::read_dir(scratch.path("deep")).unwrap().count(), 1, "{rule}");
    }
}

/// Each command, with the files that it replaces. Some file of each is larger than 512 bytes.
const REPLACING: [(&str, &[&str]); 10] = [
    ("opt in.jar -o out/a.jar", &["a.jar"]),
    ("opt in.jar -o out/classes", &["classes/sample/Sample.class", "classes/META-INF/MANIFEST.MF"]),
    ("opt Sample.class -o out/Sample.class", &["Sample.class"]),
    ("dex in.jar -o out/a.zip", &["a.zip"]),
    ("dex in.jar -o out/a.dex", &["a.dex"]),
    ("dex in.jar -o out/dex", &["dex/classes.dex", "dex/classes2.dex"]),
    ("d8 in.jar --lib JDK --output out/a.zip --pg-map-output out/map", &["a.zip", "map"]),
    (
        "shrink in.jar -o out/a.jar --mapping out/map --rules reports.pro",
        &["a.jar", "map", "seeds", "usage", "all"],
    ),
    (
        "r8 in.jar --lib JDK --pg-conf keep.pro --output out/a.zip --pg-map-output out/map \
         --partition-map-output out/parts.zip --build-metadata-output out/build.json",
        &["a.zip", "map", "parts.zip", "build.json"],
    ),
    ("native in.jar -o out/app", &["app"]),
];

/// A write past the limit of `ulimit -f` kills the process. If it ignores that signal, the write fails as on a full disk.
#[test]
fn a_kill_or_a_full_disk_while_writing_leaves_every_earlier_output() {
    let input = [classes("Sample"), vec![manifest("Main-Class: sample.Sample")]].concat();
    for (command, outputs) in REPLACING {
        let scratch = with_inputs(&input);
        scratch.write("Sample.class", &find(&input, SAMPLE).bytes);
        scratch
            .write("reports.pro", b"-printseeds out/seeds -printusage out/usage -printconfiguration out/all");
        outputs.iter().for_each(|name| scratch.write(&format!("out/{name}"), EARLIER));
        let (before, now) = (contents(&scratch.path("out")), || contents(&scratch.path("out")));

        let full =
            run_under(&scratch, &["sh", "-c", "trap '' XFSZ; ulimit -f 1; exec \"$@\"", "sh"], command);
        assert!(
            full.status == Some(1) && full.stderr.contains("out/") && full.stderr.contains("too large"),
            "{full}"
        );
        assert!(now() == before, "a file was changed, or left behind: {full}");

        let killed =
            run_under(&scratch, &["sh", "-c", "ulimit -c 0; ulimit -f 1; exec \"$@\"", "sh"], command);
        let mut left = now();
        left.retain(|name, _| !name.to_string_lossy().starts_with(".cortado"));
        assert!(killed.status.is_none() && left == before, "{killed}");

        checked(run_under(&scratch, &["env"], command).success());
        assert!(now().values().all(|content| content != EARLIER), "{command}");
    }
}

#[test]
fn a_side_file_that_does_not_fit_stops_the_main_output_too() {
    let scratch = with_inputs(&classes("Sample"));
    scratch.write(
        "keep.pro",
        &[RULES, &b" -dontnote a".repeat(20_000), b" -printconfiguration out/all"].concat(),
    );
    ["out/a.jar", "out/all"].iter().for_each(|name| scratch.write(name, EARLIER));
    let limited = ["sh", "-c", "trap '' XFSZ; ulimit -f 100; exec \"$@\"", "sh"];
    let outcome = run_under(&scratch, &limited, "shrink in.jar -o out/a.jar --rules keep.pro");
    assert!(outcome.status == Some(1) && outcome.stderr.contains("out/all"), "{outcome}");
    assert_eq!(Vec::from_iter(contents(&scratch.path("out")).into_values()), [EARLIER, EARLIER]);
}

/// What a kill would leave in `deep/out`: gdb copies it before and after each system call that changes a name.
fn states_while_running(scratch: &Scratch, command: &str) -> Vec<Contents> {
    let old_calls = if cfg!(target_arch = "x86_64") { "rename unlink link" } else { "" };
    let script = format!(
        "catch syscall renameat renameat2 unlinkat linkat {old_calls}\n\
         commands\nshell cp -r deep/out $(mktemp -d states/XXXXXX)\ncontinue\nend\nrun\n"
    );
    scratch.write("watch.gdb", script.as_bytes());
    fs::create_dir(scratch.path("states")).unwrap();
    let gdb = ["gdb", "--batch", "--nx", "--readnever", "--command=watch.gdb", "--args"];
    let outcome = run_under(scratch, &gdb, command);
    assert!(outcome.stdout.contains("exited normally"), "{outcome}");
    fs::read_dir(scratch.path("states"))
        .unwrap()
        .map(|it| contents(&it.unwrap().path().join("out")))
        .collect()
}

#[test]
fn a_folder_is_the_old_or_the_new_at_every_moment() {
    let input = [classes("Sample"), vec![Entry::new("added/a.txt", "text")]].concat();
    for (command, outputs) in [
        ("opt in.jar -o deep/out", &[SAMPLE][..]),
        ("dex in.jar -o deep/out", &["classes.dex", "classes2.dex"]),
        ("dex in.jar -o deep/out", &["classes.dex"]),
    ] {
        let scratch = with_inputs(&input);
        outputs.iter().for_each(|name| scratch.write(&format!("deep/out/{name}"), EARLIER));
        let old = contents(&scratch.path("deep/out"));
        let (states, new) = (states_while_running(&scratch, command), contents(&scratch.path("deep/out")));
        assert!(old != new && states.contains(&old) && states.contains(&new), "{command}");
        assert!(states.iter().all(|state| [&old, &new].contains(&state)), "{command}");
        assert_eq!(new[Path::new("earlier")], EARLIER);
    }
}
