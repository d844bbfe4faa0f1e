//! A signature stays while it holds, and goes with its digests when it does not.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::fixture::*;

const SERVICE: &str = "META-INF/services/S";
const SIGNED: &str = "Manifest-Version: 1.0\nMain-Class: a.\n Main\n\n\
    Name: A.cl\n ass\nSHA-256-Digest: ab\n cd\n\nName: a/\nSHA1-Digest: ef\nSealed: true\n\n";
const UNSIGNED: &str = "Manifest-Version: 1.0\nMain-Class: a.\n Main\n\nName: a/\nSealed: true\n\n";
const REMAINING: [&str; 4] = [MANIFEST, "META-INF/keys/K.RSA", SERVICE, "A.class"];

fn signed_jar(scratch: &Scratch, manifest: &str) {
    let files = ["META-INF/K.SF", "META-INF/k.rsa", "META-INF/K.DSA", "META-INF/K.EC", "META-INF/SIG-K"];
    let rest = files.iter().chain(&REMAINING[1..]).map(|name| (*name, "x"));
    scratch.jar("signed.jar", &Vec::from_iter([(MANIFEST, manifest)].into_iter().chain(rest)));
}

#[test]
fn a_changed_class_removes_the_signature() {
    let scratch = Scratch::new();
    for (line_break, output) in [("\n", "out.jar"), ("\r\n", "out.jar"), ("\n", "out")] {
        signed_jar(&scratch, &SIGNED.replace('\n', line_break));
        let warnings = scratch.change("signed.jar", output).warnings;
        assert!(scratch.text(&warnings[0]).starts_with("signed.jar: its signature is removed"));
        let bundle = scratch.open(&[output]);
        assert_eq!(names(&bundle).iter().filter(|name| !name.ends_with('/')).count(), REMAINING.len());
        assert_eq!(content(&bundle, MANIFEST), UNSIGNED.replace('\n', line_break));
        assert_eq!(content(&bundle, "A.class"), "x!");
    }
}

#[test]
fn merging_removes_only_the_signatures_that_it_breaks() {
    let scratch = Scratch::new();
    signed_jar(&scratch, SIGNED);
    scratch.jar("manifest.jar", &[(MANIFEST, "X: 1\n")]);
    scratch.jar("multi.jar", &[(MANIFEST, MULTI_RELEASE)]);
    scratch.jar("service.jar", &[(SERVICE, "y")]);
    scratch.jar("class.jar", &[("A.class", "y")]);
    for (inputs, holds) in [
        (["signed.jar", "manifest.jar"], true),
        (["signed.jar", "class.jar"], true),
        (["manifest.jar", "signed.jar"], false),
        (["signed.jar", "multi.jar"], false),
        (["signed.jar", "service.jar"], false),
        (["class.jar", "signed.jar"], false),
    ] {
        let bundle = scratch.open(&inputs);
        assert_eq!(names(&bundle).contains(&"META-INF/K.SF"), holds, "{inputs:?}");
        assert_eq!(content(&bundle, MANIFEST).contains("Digest"), holds, "{inputs:?}");
        assert_eq!(bundle.warnings().iter().any(|warning| warning.to_string().contains("signature")), !holds);
    }
}

#[test]
fn a_real_signature_holds_until_the_last_class_changes() {
    let scratch = Scratch::new();
    scratch.file("in.jar", zip(&Vec::from_iter((0..500).map(|n| stored(&format!("C{n}.class"), "c")))));
    let store = "-keystore keys -storepass testing";
    scratch.run("keytool", &format!("-genkeypair -keyalg EC -alias k -dname CN=test {store}"));
    scratch.run("jarsigner", &format!("{store} in.jar k"));
    let bundle = scratch.open(&["in.jar"]);
    let same = bundle.write(&scratch.path("same.jar"), |index| Ok(Some(bundle.read(index)?.into()))).unwrap();
    assert_eq!(same.warnings, []);
    assert!(scratch.run("jarsigner", "-J-Duser.language=en -verify same.jar").contains("jar verified"));

    let calls = AtomicUsize::new(0);
    let change_last = |index| {
        calls.fetch_add(1, Ordering::Relaxed);
        Ok((index + 1 == bundle.entries().len()).then(|| b"changed".to_vec()))
    };
    assert_eq!(bundle.write(&scratch.path("out.jar"), change_last).unwrap().warnings.len(), 1);
    assert_eq!(calls.into_inner(), 500);
    assert_eq!(scratch.list_with_java("out.jar", 0).len(), 501);
}
