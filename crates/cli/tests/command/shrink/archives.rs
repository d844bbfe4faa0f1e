//! The layouts of archives survive removal and renaming.

use zip::CompressionMethod;

use super::*;
use crate::fixtures::{MANIFEST, zip};

const LABEL: &str = "shop/parts/Cart$Label.class";

fn newer_label() -> Entry {
    let mut variant = find(&classes(), LABEL).clone().under("META-INF/versions/11");
    let text = variant.bytes.windows(6).position(|window| window == b"oldest").unwrap();
    variant.bytes[text..text + 6].copy_from_slice(b"newest");
    variant
}

#[test]
fn multi_release_variants_stay_or_go_together() {
    let head = manifest("Main-Class: shop.Others$Version\nMulti-Release: true");
    let scratch = Scratch::with_jar(&[vec![head, newer_label()], contents()].concat());
    scratch.shrink("--mapping map", "");
    assert_eq!(scratch.jdk("java", "-jar out.jar"), "newest\n");
    assert_eq!(scratch.jdk("java", "-Djdk.util.jar.enableMultiRelease=false -jar out.jar"), "oldest\n");
    let (output, _) = scratch.shrink("--main shop.Main --trust-rules", "");
    assert!(!has(&output, LABEL) && !has(&output, &newer_label().name));
}

#[test]
fn a_variant_in_a_jar_that_is_not_multi_release_is_only_a_file() {
    let input = [vec![manifest("Main-Class: shop.Others$Version"), newer_label()], contents()].concat();
    let scratch = Scratch::with_jar(&input);
    let (output, _) = scratch.shrink("--mapping map", "");
    assert!(output.contains(&newer_label()) && !has(&output, LABEL));
    assert_eq!(scratch.jdk("java", "-jar out.jar"), "oldest\n");
}

#[test]
fn a_signature_is_removed_with_a_warning() {
    const STORE: &str = "-keystore keys.p12 -storepass throwaway";
    let scratch = Scratch::with_jar(&shop(&[]));
    scratch.jdk("keytool", &format!("-genkeypair {STORE} -alias signer -keyalg EC -dname CN=test"));
    scratch.jdk("jarsigner", &format!("{STORE} in.jar signer"));
    let (output, outcome) = scratch.shrink("--mapping map", "");
    assert!(outcome.stderr.contains("in.jar: its signature is removed"), "{outcome}");
    assert!(
        !output.iter().any(|entry| entry.name.contains("SIGNER"))
            && !text(&output, MANIFEST).contains("Digest")
    );
    assert_eq!(scratch.jdk("java", "-jar out.jar"), PRINTS);
}

#[test]
fn zip64_and_a_launch_script_survive() {
    const SCRIPT: &[u8] = b"#!/bin/sh\nexec java -jar \"$0\"\n";
    let many: Vec<_> = (0..66_000).map(|number| Entry::new(&format!("r/{number}"), "").stored()).collect();
    let scratch = Scratch::with_jar(&shop(&many));
    assert!(scratch.shrink("", "").0.ends_with(&many));
    assert_eq!(scratch.jdk("java", "-jar out.jar"), PRINTS);
    scratch.write("in.jar", &[SCRIPT, &zip(&shop(&[]))].concat());
    scratch.shrink("", "");
    assert!(scratch.read("out.jar").starts_with(SCRIPT));
    assert_eq!(scratch.jdk("java", "-jar out.jar"), PRINTS);
}

#[test]
fn the_first_of_two_classes_wins_and_a_misplaced_one_is_copied() {
    let misplaced = Entry { name: "elsewhere/Copy.class".into(), ..find(&classes(), CART).clone() };
    let input = [vec![manifest("Main-Class: shop.Others$Version"), misplaced.clone()], contents()].concat();
    let scratch = Scratch::with_jar(&input);
    scratch.write("second.jar", &zip(&[Entry { name: LABEL.into(), ..newer_label() }]));
    let outcome = scratch.cortado("shrink in.jar second.jar -o out.jar --mapping map");
    assert!(outcome.stderr.contains(&format!("second.jar: {LABEL}: duplicate class")), "{outcome}");
    assert!(outcome.stderr.contains("elsewhere/Copy.class: it holds shop.parts.Cart"), "{outcome}");
    assert!(unzip(&scratch.read("out.jar")).contains(&misplaced));
    assert_eq!(scratch.jdk("java", "-jar out.jar"), "oldest\n");
}

#[test]
fn the_spring_boot_layout_survives() {
    const LIBRARY: &str = "BOOT-INF/lib/library.jar";
    let named = |part: &str| Vec::from_iter(classes().into_iter().filter(|entry| entry.name.contains(part)));
    let mut input =
        vec![manifest("Start-Class: shop.Others$Client"), Entry::new("BOOT-INF/classpath.idx", LIBRARY)];
    input.extend(
        ["BOOT-INF/", "BOOT-INF/classes/", "BOOT-INF/lib/"].map(|name| Entry::new(name, "").stored()),
    );
    input.push(Entry::new(LIBRARY, zip(&named("$Library"))).stored());
    // This class stands for the launcher, which has a loader of its own.
    input.extend(named("$Idle"));
    let fixed = input.len();
    input.extend(
        [named("$Client"), named("Cart")].concat().into_iter().map(|entry| entry.under("BOOT-INF/classes")),
    );
    let scratch = Scratch::with_jar(&input);
    for flags in ["--trust-rules", "--mapping map"] {
        let (output, _) = scratch.shrink(flags, "-keep class **$Client { *** name(int); }");
        assert_eq!(output[..fixed], input[..fixed]);
        assert!(has(&output, "BOOT-INF/classes/shop/Others$Client.class") && output.len() < input.len());
    }
    scratch.jdk("jar", "-xf out.jar");
    assert_eq!(
        scratch.jdk("java", &format!("-cp BOOT-INF/classes:{LIBRARY} shop.Others$Client")),
        "client 7\n"
    );
}

#[test]
fn the_manifest_comes_first_and_entries_keep_their_times_and_compression() {
    let mut input: Vec<_> = shop(&[Entry::new("stored.bin", "s").stored(), Entry::new("loose.bin", "l")]);
    input.reverse();
    let scratch = Scratch::with_jar(&input);
    let (output, _) = scratch.shrink("--mapping map", "-dontcompress loose.*");
    assert_eq!(output[0].name, MANIFEST);
    assert!(output.iter().all(|entry| entry.modified == input[0].modified));
    let stored = output.iter().filter(|entry| entry.method == CompressionMethod::Stored);
    assert_eq!(Vec::from_iter(stored.map(|entry| &entry.bytes[..])), [b"l", b"s"]);
}

#[test]
fn directories_follow_their_package_or_the_rules() {
    let scratch =
        Scratch::with_jar(&shop(&["empty/", "shop/data/", "shop/parts/"].map(|name| Entry::new(name, ""))));
    let folders = |flags: &str, rules: &str| {
        let names = scratch.shrink(flags, rules).0.into_iter().map(|entry| entry.name);
        Vec::from_iter(std::collections::BTreeSet::from_iter(names.filter(|name| name.ends_with('/'))))
    };
    assert_eq!(folders("", ""), ["empty/", "shop/data/", "shop/parts/"]);
    assert_eq!(folders("--mapping map", "-repackageclasses p"), ["empty/", "p/", "shop/data/"]);
    assert_eq!(folders("--trust-rules", ""), [""; 0]);
    assert_eq!(folders("--trust-rules", "-keepdirectories empty"), ["empty/"]);
}

#[test]
fn folders_and_android_libraries_are_read_and_a_jar_may_replace_itself() {
    let scratch = Scratch::new();
    let rules = Entry::new("proguard.txt", "-keep class shop.Others$Agent");
    scratch.write("in.aar", &zip(&[Entry::new("classes.jar", zip(&contents())), rules]));
    scratch.cortado("shrink in.aar -o first --main shop.Main");
    assert!(scratch.path("first/shop/Others$Agent.class").exists());
    scratch.cortado("shrink first -o out.jar --main shop.Main");
    scratch.cortado("shrink out.jar -o out.jar --main shop.Main --mapping map");
    assert_eq!(scratch.jdk("java", "-cp out.jar shop.Main"), PRINTS);
}
