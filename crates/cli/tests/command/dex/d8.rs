//! D8's flags.

use super::{APP_PRINTS, app, classes};
use crate::fixtures::{Entry, Scratch, checked, zip};
use crate::toolchain::android;

#[test]
fn the_defaults_are_debug_and_the_working_directory() {
    let scratch = app();
    scratch.write("data.jar", &zip(&[Entry::new("data.txt", "data")]));
    let outcome = scratch.cortado("d8 -JXmx1g in.jar data.jar --build-metadata-output build.json");
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("", ""));
    assert!(scratch.text_of("classes.dex").contains("peeked") && !scratch.path("data.txt").exists());
    assert!(scratch.text_of("build.json").contains("\"isDebugModeEnabled\":true,\"minApiLevel\":\"21\""));
    let outcome = scratch.cortado("d8 --release --min-api 19 in.jar data.jar --output out.zip");
    assert!(outcome.stderr.starts_with("Warning: --min-api 19 is raised to 21"), "{outcome}");
    assert_eq!(scratch.names_in("out.zip"), ["classes.dex"]);
    scratch.cortado("d8 data.jar --output empty.zip");
    assert!(scratch.names_in("empty.zip").is_empty());
    assert!(scratch.cortado("d8 --version").stdout.starts_with("D8 9."));
}

#[test]
fn argument_files_are_read_as_editors_and_shells_save_them() {
    let scratch = app();
    let text = "\u{feff}--min-api \r\n26\r\n\r\n\tin.jar\r\n--output\r\nmy é.zip \r\n";
    let encodings: [Vec<u8>; 4] = [
        text.into(),
        text.replace('\n', "").into(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in encodings {
        scratch.write("arguments", &bytes);
        scratch.cortado("d8 @arguments");
        std::fs::remove_file(scratch.path("my é.zip")).unwrap();
    }
}

#[test]
fn bad_flags_are_refused() {
    let scratch = app();
    scratch.write("joined", b"--min-api 21");
    scratch.write("binary", b"\xC3\x28");
    scratch.write("bad.txt", b"# a comment\nLa;\nHLa/**->**(**)**");
    for (flags, message) in [
        ("--pg-conf a", "Error in Command line:\nUnknown option: --pg-conf\nCompilation failed\n"),
        ("@joined", "take two lines of an argument file"),
        ("@binary", "Error in binary:\nit is not UTF-8 text"),
        ("--min-api", "Missing parameter for --min-api."),
        ("--min-api x", "Invalid argument to --min-api: x"),
        ("--min-api 21 --min-api 21", "Cannot set multiple --min-api options"),
        ("--desugared-lib a.json", "the core library is not desugared"),
        ("--main-dex-list a.txt", "--main-dex-list is not supported"),
        ("--intermediate --startup-profile bad.txt", "not supported in intermediate mode"),
        ("--classfile --file-per-class", "--file-per-class is not supported when compiling to class files"),
        ("--globals-output out.globals", "--globals-output needs --intermediate"),
        ("--art-profile bad.txt out.txt", "Error in bad.txt at line 3, column 1:\nexpected a rule"),
        ("--pg-map bad.txt", "Error in bad.txt:\nline 2: "),
        ("--pg-map-output in.jar", "a report would overwrite an input"),
    ] {
        scratch.refuses(&format!("d8 in.jar --output out.zip {flags}"), message);
    }
    scratch.refuses("d8 --output out.zip", "There are no input files.");
    scratch.refuses("d8 in.jar --output out.dex", "Invalid output: out.dex");
}

#[test]
fn what_the_level_cannot_express_throws() {
    let scratch = Scratch::with_jar(&classes("handles/"));
    let raised = "d8 in.jar --output out.zip --map-diagnostics:UnsupportedFeatureDiagnostic warning error";
    scratch.refuses(raised, "Error in in.jar:\nhandles/Handles.class: call(");
    let warning = scratch.cortado("d8 in.jar --output old.zip").stderr;
    assert!(
        warning.starts_with("Warning in in.jar:\n") && warning.contains("needs --min-api 26"),
        "{warning}"
    );
    assert_eq!(scratch.run_back("old.zip", "handles.Handles"), "thrown\n");
    assert_eq!(scratch.cortado("d8 in.jar --min-api 26 --output new.zip").stderr, "");
    assert_eq!(scratch.run_back("new.zip", "handles.Handles"), "3\n");
}

#[test]
fn desugaring_can_be_done_first_and_alone() {
    let scratch = app();
    for half in ["greeter", "rest"] {
        scratch.cortado(&format!("d8 --classfile {half}.jar --classpath in.jar --output {half}-7.jar"));
    }
    assert_eq!(scratch.jdk("java", "-cp rest-7.jar:greeter-7.jar app.App"), APP_PRINTS);
    let listing = scratch.jdk("javap", "-v -cp rest-7.jar app.App");
    assert!(listing.contains("major version: 51") && !listing.contains("invokedynamic"), "{listing}");
    scratch.cortado("d8 --no-desugaring rest-7.jar greeter-7.jar --output out.zip");
    assert_eq!(scratch.run_back("out.zip", "app.App"), APP_PRINTS);
    scratch.cortado("d8 --no-desugaring --min-api 26 greeter.jar");
    assert!(checked(android::dexdump(&scratch.path("classes.dex"))).contains("invoke-custom"));
}

#[test]
fn assertions_are_off_unless_a_flag_says_otherwise() {
    let scratch = Scratch::with_jar(&classes("checked/"));
    let handled = "false false reported first, reported second, 10reported second,  no assertion\n";
    for (flags, switch, printed) in [
        ("", "-ea", "false false 10 no assertion\n"),
        ("--force-ea", "-da", "true true -1 second\n"),
        ("--force-pa", "-ea", "true true -1 second\n"),
        ("--force-ah:checked.Checked.report --force-da:checked.Checked$Derived", "-da", handled),
        (
            "--release --force-ah:checked.Checked.report:checked... --force-da:checked.Checked$Derived",
            "-da",
            handled,
        ),
    ] {
        scratch.cortado(&format!("d8 in.jar {flags}"));
        assert_eq!(scratch.run_back("classes.dex", &format!("{switch} checked.Checked")), printed, "{flags}");
    }
}

#[test]
fn a_profile_follows_code_into_synthetic_classes() {
    let scratch = app();
    let rules = "Lapp/App;\nLapp/Gone;\nHSLapp/App;->wrap(I)I\nHLapp/App;->lambda$wrap$0(I)I\n\
                 PLapp/Greeter;->greet(I)Ljava/lang/String;\nHLapp/App;->gone()V\n";
    scratch.write("in.txt", rules.as_bytes());
    scratch.cortado("d8 in.jar --verbose-synthetic-names --art-profile in.txt out.txt");
    let profile = scratch.text_of("out.txt");
    for rule in [
        "Lapp/App;",
        "HSLapp/App;->wrap(I)I",
        "Lapp/App$$ExternalSyntheticLambda0;",
        "HSLapp/App$$ExternalSyntheticLambda0;-><init>(I)V",
        "HLapp/App$$ExternalSyntheticLambda0;->getAsInt()I",
        "Lapp/Greeter$-CC;",
        "PLapp/Greeter$-CC;->$default$greet(Lapp/Greeter;I)Ljava/lang/String;",
        "PLapp/App$English;->greet(I)Ljava/lang/String;",
    ] {
        assert!(profile.lines().any(|line| line == rule), "{rule} is not in\n{profile}");
    }
    assert!(profile.contains("HPL-cortado/"), "{profile}");
    assert!(["one", "main", "Nest", "Record"].iter().all(|word| !profile.contains(word)), "{profile}");
}

#[test]
fn a_mapping_names_moved_code_or_is_the_earlier_one() {
    let scratch = app();
    scratch.cortado("d8 in.jar --pg-map-output own.map");
    let mapping = scratch.text_of("own.map");
    assert!(mapping.contains("    java.lang.String app.Greeter.greet(int) -> $default$greet\n"), "{mapping}");
    let id = mapping.lines().find_map(|line| line.strip_prefix("# pg_map_id: ")).unwrap();
    assert!(scratch.text_of("classes.dex").contains(&format!("\"pg-map-id\":\"{id}\"")));
    scratch.write("earlier.map", b"shop.Cart -> app.App:\n");
    scratch.cortado("d8 in.jar --pg-map earlier.map --pg-map-output both.map --partition-map-output map.zip");
    assert_eq!(scratch.names_in("map.zip"), ["app.App", "METADATA"]);
    assert_eq!(scratch.text_of("both.map"), "shop.Cart -> app.App:\n");
}
