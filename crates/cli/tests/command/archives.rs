//! Everything in an archive that is not a method body survives.

use zip::{CompressionMethod, DateTime};

use crate::fixtures::{
    Entry, MANIFEST, SAMPLE, SAMPLE_PRINTS, Scratch, checked, classes, find, manifest, unzip, zip,
};
use crate::toolchain::{Outcome, jdk_tool, run};

fn runnable() -> Vec<Entry> {
    [vec![manifest("Main-Class: sample.Sample")], classes("Sample")].concat()
}

fn names(entries: &[Entry]) -> Vec<&str> {
    let mut names: Vec<_> = entries.iter().map(|entry| entry.name.as_str()).collect();
    names.sort_unstable();
    names
}

#[track_caller]
fn assert_shrank(input: &[Entry], output: &[Entry], name: &str) {
    assert!(find(output, name).bytes.len() < find(input, name).bytes.len(), "{name} was not optimized");
}

#[test]
fn resources_and_timestamps_survive() {
    let mut input = runnable();
    input.extend([
        Entry::new("data/", ""),
        Entry::new("data/empty", ""),
        Entry::new("data/größe.bin", [0, 255, 1]).stored(),
        Entry::new("META-INF/services/java.lang.Runnable", "# comment\nsample.Sample\n"),
    ]);
    for (day, entry) in (1..).zip(&mut input) {
        entry.modified = DateTime::from_date_and_time(2010, 3, day, 2, 30, 58).unwrap();
    }
    let scratch = Scratch::with_jar(&input);
    let output = scratch.optimize("");
    assert_eq!(names(&output), names(&input));
    assert_eq!(output[0].name, MANIFEST);
    for entry in &input {
        let written = find(&output, &entry.name);
        assert_eq!(written.modified, entry.modified, "{}", entry.name);
        assert!(entry.name.ends_with(".class") || written.bytes == entry.bytes, "{}", entry.name);
    }
    assert_shrank(&input, &output, SAMPLE);
    assert_eq!(scratch.jdk("java", "-jar out.jar"), SAMPLE_PRINTS);
}

#[test]
fn output_can_be_read_as_a_stream() {
    let scratch = Scratch::with_jar(&[runnable(), vec![Entry::new("stored.txt", "text").stored()]].concat());
    let output = scratch.optimize("");
    // Without `-f`, jar reads its standard input with `ZipInputStream`, which trusts only local headers.
    let mut jar = checked(jdk_tool("jar"));
    jar.arg("-t").stdin(std::fs::File::open(scratch.path("out.jar")).unwrap());
    let listed = checked(run(&mut jar).and_then(Outcome::success));
    assert_eq!(listed.stdout.lines().count(), output.len());
}

#[test]
fn folders_work_as_input_and_output() {
    let scratch = Scratch::new();
    for entry in classes("Sample") {
        scratch.write(&format!("in/{}", entry.name), &entry.bytes);
    }
    scratch.write("in/notes/a.txt", b"text");
    scratch.cortado("opt in -o out");
    assert_eq!(scratch.read("out/notes/a.txt"), b"text");
    assert_eq!(scratch.jdk("java", "-cp out sample.Sample"), SAMPLE_PRINTS);
    scratch.cortado("opt in -o out.jar");
    assert_eq!(find(&unzip(&scratch.read("out.jar")), SAMPLE).bytes, scratch.read(&format!("out/{SAMPLE}")));
}

#[test]
fn output_may_replace_the_input() {
    let scratch = Scratch::with_jar(&runnable());
    scratch.cortado("opt in.jar -o in.jar");
    assert_eq!(scratch.jdk("java", "-jar in.jar"), SAMPLE_PRINTS);
}

#[test]
fn launch_script_may_precede_the_archive() {
    let scratch = Scratch::new();
    scratch.write("in.jar", &[b"#!/bin/sh\nexec java -jar \"$0\"\n", &zip(&runnable())[..]].concat());
    scratch.optimize("");
    assert_eq!(scratch.jdk("java", "-jar out.jar"), SAMPLE_PRINTS);
}

#[test]
fn more_entries_than_plain_zip_can_count() {
    let mut input = runnable();
    input.extend((0..66_000).map(|number| Entry::new(&format!("r/{number}"), "").stored()));
    let scratch = Scratch::with_jar(&input);
    assert_eq!(scratch.optimize("").len(), input.len());
    assert_eq!(scratch.jdk("java", "-jar out.jar"), SAMPLE_PRINTS);
}

#[test]
fn several_inputs_merge() {
    const SERVICE: &str = "META-INF/services/java.lang.Runnable";
    let scratch = Scratch::with_jar(&[runnable(), vec![Entry::new(SERVICE, "a.First")]].concat());
    let others = vec![manifest("Main-Class: sample.Client"), Entry::new(SERVICE, "b.Second\n")];
    scratch.write("second.jar", &zip(&[others, classes("")].concat()));
    let outcome = scratch.cortado("opt in.jar second.jar -o out.jar");
    assert!(outcome.stderr.contains("Sample"), "no warning of the duplicate class: {outcome}");
    let output = unzip(&scratch.read("out.jar"));
    let providers = String::from_utf8_lossy(&find(&output, SERVICE).bytes);
    assert_eq!(providers.split_whitespace().collect::<Vec<_>>(), ["a.First", "b.Second"]);
    assert_eq!(output.len(), classes("").len() + 2);
    assert_eq!(scratch.jdk("java", "-jar out.jar"), SAMPLE_PRINTS);
}

#[test]
fn multi_release_variants_are_each_optimized() {
    const VERSIONED: &str = "META-INF/versions/17";
    let mut variant = find(&classes("Sample"), SAMPLE).clone().under(VERSIONED);
    let greeting = variant.bytes.windows(8).position(|window| window == b"sample \x01").unwrap();
    variant.bytes[greeting..greeting + 6].copy_from_slice(b"recent");
    let head = vec![manifest("Main-Class: sample.Sample\nMulti-Release: true"), variant];
    let input = [head, classes("Sample")].concat();
    let scratch = Scratch::with_jar(&input);
    let output = scratch.optimize("");
    assert_shrank(&input, &output, SAMPLE);
    assert_shrank(&input, &output, &format!("{VERSIONED}/{SAMPLE}"));
    assert_eq!(scratch.jdk("java", "-jar out.jar"), SAMPLE_PRINTS.replace("sample", "recent"));
    assert_eq!(scratch.jdk("java", "-Djdk.util.jar.enableMultiRelease=false -jar out.jar"), SAMPLE_PRINTS);
}

#[test]
fn spring_boot_layout_survives() {
    const CLASSES: &str = "BOOT-INF/classes";
    const LIBRARY: &str = "BOOT-INF/lib/library.jar";
    let mut input = vec![
        manifest("Start-Class: sample.Sample\nSpring-Boot-Classes: BOOT-INF/classes/"),
        Entry::new("BOOT-INF/", ""),
        Entry::new("BOOT-INF/classes/", ""),
        Entry::new("BOOT-INF/classes/sample/", ""),
        Entry::new("BOOT-INF/classpath.idx", format!("- \"{LIBRARY}\"\n")),
        Entry::new(LIBRARY, zip(&classes("Client"))).stored(),
    ];
    input.extend(classes("Sample").into_iter().map(|entry| entry.under(CLASSES)));
    let scratch = Scratch::with_jar(&input);
    let output = scratch.optimize("");
    assert_eq!(names(&output), names(&input));
    assert_eq!(find(&output, LIBRARY).method, CompressionMethod::Stored);
    assert_shrank(&input, &output, &format!("{CLASSES}/{SAMPLE}"));
    scratch.jdk("jar", "-xf out.jar");
    assert_eq!(scratch.jdk("java", &format!("-cp {CLASSES} sample.Sample")), SAMPLE_PRINTS);
    assert_eq!(scratch.jdk("java", &format!("-cp {LIBRARY} sample.Client")), "woof\n");
}

#[test]
fn stale_signature_is_removed_with_a_message() {
    const STORE: &str = "-keystore keys.p12 -storepass throwaway";
    let scratch = Scratch::with_jar(&runnable());
    scratch.jdk("keytool", &format!("-genkeypair {STORE} -alias signer -keyalg EC -dname CN=test"));
    scratch.jdk("jarsigner", &format!("{STORE} in.jar signer"));
    find(&unzip(&scratch.read("in.jar")), "META-INF/SIGNER.SF");
    let outcome = scratch.cortado("opt in.jar -o out.jar");
    assert!(outcome.stderr.to_lowercase().contains("sign"), "{outcome}");
    let output = unzip(&scratch.read("out.jar"));
    assert!(!output.iter().any(|entry| entry.name.starts_with("META-INF/SIGNER.")));
    assert!(!String::from_utf8_lossy(&find(&output, MANIFEST).bytes).contains("-Digest"));
    assert_eq!(scratch.jdk("java", "-jar out.jar"), SAMPLE_PRINTS);
}
