//! DEX as the input of `dex` and `d8`.

use super::{APP_PRINTS, app};
use crate::fixtures::{Entry, Scratch, checked, zip};
use crate::toolchain::{android, source};

#[test]
fn merged_parts_equal_the_whole() {
    let scratch = app();
    for mode in ["--debug", "--release"] {
        scratch.cortado(&format!("d8 {mode} in.jar --output whole.zip"));
        for layout in ["--intermediate", "--file-per-class", "--file-per-class-file"] {
            let flags = format!("{mode} {layout} --classpath in.jar");
            scratch.cortado(&format!("d8 {flags} greeter.jar --output greeter.zip"));
            scratch.cortado(&format!("d8 {flags} rest.jar --output rest.zip"));
            scratch.cortado(&format!("d8 {mode} rest.zip greeter.zip --output merged.zip"));
            assert!(scratch.read("merged.zip") == scratch.read("whole.zip"), "{flags}");
        }
    }
    assert_eq!(scratch.run_back("merged.zip", "app.App"), APP_PRINTS);
}

#[test]
fn only_intermediate_output_has_annotations_that_reflection_cannot_see() {
    let scratch = app();
    for (flags, count) in [("--intermediate", 2), ("", 0)] {
        scratch.cortado(&format!("d8 in.jar {flags}"));
        let listing = checked(android::dexdump(&scratch.path("classes.dex")));
        assert_eq!(listing.matches("VISIBILITY_BUILD Lapp/App$Hint;").count(), count);
    }
}

#[test]
fn a_file_is_written_for_each_class_or_each_class_file() {
    let scratch = app();
    scratch.cortado("d8 --file-per-class-file in.jar --output files.zip");
    let hosts = ["App", "App$English", "App$Hint", "App$Inner", "App$Point", "Greeter"]
        .map(|it| format!("app/{it}.dex"));
    assert_eq!(scratch.names_in("files.zip"), hosts);
    scratch.cortado("d8 --file-per-class greeter.jar");
    assert_eq!(scratch.defined_in("app/Greeter.dex"), ["Lapp/Greeter;"]);
    assert_eq!(scratch.defined_in("app/Greeter$-CC.dex"), ["Lapp/Greeter$-CC;"]);
}

#[test]
fn global_classes_travel_apart() {
    const RECORD_BASE: &str = "Lcom/android/tools/r8/RecordTag;";
    let scratch = app();
    let has_base = |name: &str| scratch.defined_in(name).iter().any(|class| class == RECORD_BASE);
    scratch.write("parts/keep", b"");
    for (flags, globals) in [
        ("--intermediate --globals-output one", "one"),
        ("--intermediate --globals-output parts", "parts/classes.globals"),
        ("--file-per-class-file --globals-output each.zip", "each.zip"),
        ("--file-per-class-file --globals-output parts", "parts/app/App$Point.globals"),
    ] {
        scratch.cortado(&format!("d8 in.jar {flags} --output part.zip"));
        scratch.cortado("d8 part.zip");
        assert!(!has_base("classes.dex"), "{flags}");
        scratch.cortado(&format!("d8 part.zip --globals {globals} --globals {globals}"));
        assert!(has_base("classes.dex"), "{flags}");
    }
    scratch
        .refuses("d8 part.zip --globals in.jar --output out.zip", "it is not the output of --globals-output");
}

#[test]
fn a_duplicate_class_fails_d8_and_r8_but_not_dex() {
    let scratch = app();
    scratch.cortado("dex in.jar -o whole.dex");
    scratch.cortado("dex greeter.jar -o greeter.dex");
    for (inputs, places) in [
        ("d8 in.jar greeter.jar", "in.jar: app/Greeter.class, greeter.jar: app/Greeter.class"),
        ("r8 in.jar greeter.jar", "in.jar: app/Greeter.class, greeter.jar: app/Greeter.class"),
        ("r8 --classfile greeter.jar in.jar", "greeter.jar: app/Greeter.class, in.jar: app/Greeter.class"),
        ("d8 whole.dex greeter.jar", "whole.dex, greeter.jar: app/Greeter.class"),
        ("d8 greeter.dex whole.dex", "greeter.dex, whole.dex"),
    ] {
        let message =
            format!("Error: Type app.Greeter is defined multiple times: {places}\nCompilation failed\n");
        scratch.refuses(&format!("{inputs} --output out.zip"), &message);
    }
    let warning = scratch.cortado("dex greeter.jar whole.dex -o again.dex").stderr;
    assert_eq!(
        warning,
        "warning: whole.dex: duplicate class app.Greeter; greeter.jar: app/Greeter.class is kept\n"
    );
    assert!(scratch.read("again.dex") == scratch.read("whole.dex"));
}

#[test]
fn dex_for_a_higher_level_is_refused_unless_none_was_chosen() {
    let scratch = app();
    scratch.cortado("dex in.jar -o new.dex --min-api 26");
    scratch.refuses("dex new.dex -o out.dex", "new.dex: Dex file with version '38' cannot be used");
    scratch.refuses("d8 new.dex --min-api 24 --output out.zip", "it needs --min-api 26 or higher");
    scratch.cortado("d8 new.dex");
    assert!(scratch.read("classes.dex") == scratch.read("new.dex"));
}

#[test]
fn corrupt_dex_is_named_and_leaves_no_output() {
    let scratch = app();
    scratch.cortado("dex in.jar -o good.dex");
    let good = scratch.read("good.dex");
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 0x55;
    for bytes in [&good[..good.len() / 2], &good[..40], &flipped, b"", b"text"] {
        scratch.write("bad.dex", bytes);
        scratch
            .write("bad.apk", &zip(&[Entry::new("classes.dex", &*good), Entry::new("classes2.dex", bytes)]));
        scratch.refuses("dex bad.dex -o out.zip", "error: bad.dex: ");
        scratch.refuses("d8 bad.apk --output out.zip", "Error in bad.apk:\nclasses2.dex: ");
    }
    let mixed = [&super::classes("app/Greeter")[..], &[Entry::new("a.dex", good)]].concat();
    scratch.write("mixed.jar", &zip(&mixed));
    scratch.refuses("d8 mixed.jar --output out.zip", "containing both DEX and Java-bytecode content");
}

/// A class of D8's kind whose one method returns `body`, and a class that calls it.
fn write_user_of_synthetic(scratch: &Scratch, user: &str, body: &str) {
    let synthetic = format!("L{user}$$InternalSyntheticBackport$0;");
    let method =
        |name, code| format!(".method public static {name}()I\n.registers 1\n{code}\nreturn v0\n.end method");
    let mark =
        ".annotation build Lcom/android/tools/r8/annotations/SynthesizedClassV2;\nkind = 23\n.end annotation";
    let call = format!("invoke-static {{}}, {synthetic}->m()I\nmove-result v0");
    let texts = [
        format!(
            ".class public final synthetic {synthetic}\n.super Ljava/lang/Object;\n{mark}\n{}",
            method("m", body)
        ),
        format!(".class public L{user};\n.super Ljava/lang/Object;\n{}", method("call", &call)),
    ];
    for (number, text) in texts.iter().enumerate() {
        scratch.write(&format!("smali/{user}{number}.smali"), text.as_bytes());
    }
}

#[test]
fn equal_synthetic_classes_of_d8_become_one() {
    let scratch = Scratch::new();
    for (user, body) in [("A", "const/4 v0, 1"), ("B", "const/4 v0, 1"), ("C", "const/4 v0, 2")] {
        write_user_of_synthetic(&scratch, user, body);
    }
    checked(android::smali(&scratch.path("smali"), 21, &scratch.path("in.dex")));
    scratch.cortado("d8 in.dex --intermediate");
    assert_eq!(scratch.defined_in("classes.dex").len(), 6);
    scratch.cortado("d8 in.dex");
    checked(android::verify(&scratch.path("classes.dex")));
    let text = scratch.text_of("classes.dex");
    assert!(text.contains("LA$$Internal") && !text.contains("LB$$Internal") && text.contains("LC$$Internal"));
    assert!(!text.contains("SynthesizedClass"));
}

/// Build caches outlive a release. Never make the stored file again: add another if the conventions grow.
#[test]
fn intermediate_output_of_the_first_release_still_merges() {
    let scratch = app();
    scratch.write("old.zip", &std::fs::read(source("command/dex/intermediate.zip")).unwrap());
    scratch.cortado("d8 --intermediate rest.jar --classpath greeter.jar --output rest.zip");
    scratch.write("old.globals", &std::fs::read(source("command/dex/intermediate.globals")).unwrap());
    scratch.cortado("d8 old.zip rest.zip --globals old.globals --output merged.zip");
    assert_eq!(scratch.run_back("merged.zip", "app.App"), APP_PRINTS);
}
