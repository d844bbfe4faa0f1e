//! The command lines of R8 and ProGuard.

use std::process::Command;

use crate::fixtures::{Entry, Scratch, checked, classes, zip};
use crate::rules::{KEEP_MAIN, RULED_PRINTS, entry_names, ruled};
use crate::toolchain::{cortado, run};

const R8: &str = "r8 --classfile in.jar --pg-conf keep.pro --output out.jar";
const UNUSED: &str = "sample/Ruled$Unused.class";

fn text(scratch: &Scratch, name: &str) -> String {
    String::from_utf8(scratch.read(name)).unwrap()
}

fn has(scratch: &Scratch, jar: &str, entry: &str) -> bool {
    entry_names(scratch, jar).iter().any(|name| name == entry)
}

#[test]
fn r8_reads_argument_files_and_writes_its_reports() {
    let embedded = Entry::new("META-INF/proguard/a.pro", "-keep class **$Unused");
    let scratch = ruled("-outjars ignored.jar", &[embedded, Entry::new("data.txt", "data")]);
    let arguments =
        "\u{feff}--classfile\r\n\r\n in.jar \r\n--output\r\nmy out.jar\r\n--pg-conf\r\nkeep.pro\r\n";
    scratch.write("arguments", arguments.as_bytes());
    let flags =
        "--pg-conf-output all.pro --build-metadata-output build.json --thread-count 1 --no-desugaring";
    let outcome = scratch.cortado(&format!("r8 -J-Xmx1g @arguments {flags}"));
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("", "Warning: Ignoring option: -outjars\n"));
    assert!(has(&scratch, "my out.jar", UNUSED) && has(&scratch, "my out.jar", "data.txt"));
    assert!(
        text(&scratch, "all.pro").ends_with("# From in.jar:META-INF/proguard/a.pro\n-keep class **$Unused\n")
    );
    assert!(text(&scratch, "build.json").contains("\"isShrinkingEnabled\":true"));
}

#[test]
fn r8_flags_turn_phases_off() {
    let scratch = ruled("", &[Entry::new("data.txt", "data")]);
    scratch.cortado(&format!("{R8} --no-tree-shaking --no-minification --no-data-resources"));
    assert!(has(&scratch, "out.jar", UNUSED) && !has(&scratch, "out.jar", "data.txt"));
    scratch.cortado("r8 --classfile in.jar --pg-conf keep.pro");
    assert_eq!(scratch.jdk("java", "-cp . sample.Ruled"), RULED_PRINTS);
    assert!(scratch.path("keep.pro").exists() && !scratch.path(UNUSED).exists());
}

#[test]
fn r8_templates_name_the_mapping_and_the_source_files() {
    let scratch = ruled("-keepattributes SourceFile", &[]);
    scratch.cortado(&format!(
        "{R8} --pg-map-output map --map-id-template v1 --source-file-template app-%MAP_ID"
    ));
    assert!(text(&scratch, "map").contains("# pg_map_id: v1\n"));
    assert!(scratch.jdk("javap", "-cp out.jar sample.Ruled").contains("\"app-v1\""));
}

#[test]
fn r8_forces_assertions_in_their_scope() {
    let scratch = ruled("", &[]);
    let cases = [
        ("--force-ea", "-da", true),
        ("--force-ea --force-da:sample...", "-ea", false),
        ("--force-ea:sample.Ruled", "-da", true),
        ("--force-ea:... --force-ea:sample.Rule --force-ea:samp...", "-da", false),
        ("--force-da --force-pa:sample.Ruled", "-ea", true),
    ];
    for (flags, switch, is_checked) in cases {
        scratch.cortado(&format!("{R8} {flags}"));
        let printed = scratch.jdk("java", &format!("{switch} -cp out.jar sample.Ruled"));
        assert_eq!(printed, format!("called local {is_checked}\n"), "{flags}");
    }
}

#[test]
fn r8_refuses_what_it_cannot_do() {
    let scratch = ruled("", &[]);
    scratch.write("nested", b"@other");
    scratch.write("bad.pro", b"\n -kep");
    let cases = [
        ("--bogus", "Error in Command line:\nUnknown option: --bogus\n"),
        ("--lib", "Missing parameter for --lib."),
        ("--dex", "Cannot compile in both --dex and --classfile mode."),
        ("--debug --release", "Cannot compile in both --debug and --release mode."),
        ("--output other.jar", "Cannot output both to 'out.jar' and 'other.jar'"),
        ("--min-api 21", "--min-api is not supported"),
        ("--force-ah:handle", "Illegal assertion handler"),
        ("--thread-count 0", "Invalid argument to --thread-count: 0"),
        ("--map-id-template %MAP_ID", "Invalid template variable starting with %MAP_ID"),
        ("--source-file-template %MAP_ID", "it needs --pg-map-output"),
        ("@nested", "Error in nested:\nan argument file cannot name another"),
        ("--pg-conf bad.pro", "Error in bad.pro at line 2, column 2:\n`-kep` is not an option"),
    ];
    let others =
        [("r8 --classfile --output gone".to_owned(), "Invalid output: gone"), ("r8".to_owned(), "Usage: r8")];
    for (arguments, message) in
        cases.map(|(flags, message)| (format!("{R8} {flags}"), message)).into_iter().chain(others)
    {
        let outcome = scratch.try_cortado(&arguments);
        assert!(outcome.stderr.contains(message), "{arguments}: {}", outcome.stderr);
        assert!(outcome.status == Some(1) && outcome.stderr.ends_with("Compilation failed\n"), "{arguments}");
    }
    assert!(!scratch.path("out.jar").exists());
}

#[test]
fn r8_maps_the_level_of_missing_classes() {
    let scratch = ruled("", &[]);
    let rest: Vec<_> = classes("Ruled").into_iter().filter(|class| !class.name.contains("Cast")).collect();
    scratch.write("in.jar", &zip(&rest));
    let missing = "Missing class sample.Ruled$Cast (referenced from: ";
    let outcome = scratch.try_cortado(R8);
    assert!(outcome.status == Some(1) && outcome.stderr.starts_with(&format!("Error: {missing}")));
    let outcome = scratch.cortado(&format!("{R8} --map-diagnostics:MissingDefinitionsDiagnostic error info"));
    assert!(outcome.stdout.starts_with(&format!("Info: {missing}")) && outcome.stderr.is_empty());
    scratch.write("lenient.pro", b"-ignorewarnings");
    assert!(scratch.cortado(&format!("{R8} --pg-conf lenient.pro")).stderr.starts_with("Warning: Missing"));
    let outcome = scratch.try_cortado(&format!("{R8} --pg-conf lenient.pro --map-diagnostics warning error"));
    assert_eq!(outcome.status, Some(1));
}

#[test]
fn the_binary_acts_on_its_name() {
    let scratch = Scratch::new();
    for (name, flag, printed) in [
        ("r8", "--version", "R8 9."),
        ("r8", "--help", "Usage: r8"),
        ("proguard", "--help", "ProGuard, version 7."),
    ] {
        _ = std::os::unix::fs::symlink(cortado().get_program(), scratch.path(name));
        let outcome = checked(run(Command::new(scratch.path(name)).arg(flag)));
        assert!(outcome.status == Some(0) && outcome.stdout.starts_with(printed), "{}", outcome.stdout);
    }
}

#[test]
fn proguard_sends_each_group_to_its_outputs() {
    let (services, rest): (Vec<_>, Vec<_>) =
        classes("Ruled").into_iter().partition(|class| class.name.contains("Service"));
    let resources = ["a.txt", "b.gif"].map(|name| Entry::new(name, "data"));
    let embedded = Entry::new("META-INF/proguard/a.pro", "-keep class **$Unused");
    let scratch = Scratch::with_jar(&[&rest[..], &resources, &[embedded]].concat());
    scratch.write("api.jar", &zip(&services));
    let rules = "-injar in.jar(!**.gif) -outjar code.jar(**.class) -outjars rest.jar\n\
        -injars api.jar -outjars <out>/api.jar -libraryjars <java.home> -keep interface **$Service";
    scratch.write("app.pro", format!("{rules}\n{KEEP_MAIN}").as_bytes());
    let outcome = scratch.cortado("proguard -Dout=shrunk @app.pro -printseeds");
    assert!(outcome.stdout.contains("sample.Ruled: void main(java.lang.String[])\n"), "{}", outcome.stdout);
    assert_eq!(entry_names(&scratch, "shrunk/api.jar"), ["sample/Ruled$Service.class"]);
    assert!(has(&scratch, "rest.jar", "a.txt") && !has(&scratch, "rest.jar", "b.gif"));
    assert!(!has(&scratch, "code.jar", UNUSED) && !has(&scratch, "code.jar", "a.txt"));
    assert_eq!(scratch.jdk("java", "-cp code.jar:shrunk/api.jar sample.Ruled"), RULED_PRINTS);
}

#[test]
fn proguard_mirrors_folders_of_archives() {
    let scratch = ruled("", &[]);
    scratch.write("all/lib/app.jar", &scratch.read("in.jar"));
    scratch.write("all/skipped.jar", &zip(&classes("Sample")));
    scratch.write("all/notes.txt", b"notes");
    scratch.cortado("proguard -injars all(lib/*.jar;) -outjars out.v1 -include keep.pro");
    assert_eq!(scratch.jdk("java", "-cp out.v1/lib/app.jar sample.Ruled"), RULED_PRINTS);
    assert!(scratch.path("out.v1/notes.txt").exists() && !scratch.path("out.v1/skipped.jar").exists());
}

#[test]
fn proguard_fails_with_status_one() {
    let scratch = ruled("", &[]);
    let cases = [
        ("", "there are no options"),
        ("@keep.pro", "the input is empty"),
        ("-injars in.jar -outjars out.jar", "nothing would be kept"),
        ("-injars in.jar -outjars out.jar -keep class Gone", "the output has no classes"),
        ("-injars in.jar -outjars a.jar -outjars b @keep.pro", "a.jar: the outputs of one group"),
        ("-injars in.jar -bogus", "arguments:3:1: `-bogus` is not an option"),
    ];
    for (arguments, message) in cases {
        let outcome = scratch.try_cortado(&format!("proguard {arguments}"));
        assert!(outcome.stderr.starts_with(&format!("Error: {message}")), "{arguments}: {}", outcome.stderr);
        assert_eq!(outcome.status, Some(1));
    }
}
