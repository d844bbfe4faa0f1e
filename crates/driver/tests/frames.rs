//! How far the optimizer may believe the frames of its input.

use std::fs;
use std::path::Path;
use std::process::Command;

use cortado_driver::{Inputs, Job, Options, default_jdk};

fn utf8_entry(text: &str) -> Vec<u8> {
    [&[1], &(text.len() as u16).to_be_bytes()[..], text.as_bytes()].concat()
}

/// The JVM infers the types of a class of version 50 whose frames fail to check (JVMS 4.10).
#[test]
fn a_wrong_frame_of_version_50_does_not_remove_a_cast() {
    let (folder, jdk) =
        (tempfile::tempdir().unwrap(), default_jdk().expect("`javac` is needed: set JAVA_HOME or PATH"));
    let (input, output) = (folder.path().join("input"), folder.path().join("output"));
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/WrongFrame.java");
    let status = Command::new(jdk.join("bin/javac")).args(["-g:none", source, "-d"]).arg(&input).status();
    assert!(status.expect("`javac` cannot be run").success());

    let file = input.join("WrongFrame.class");
    let (mut class, old) = (fs::read(&file).unwrap(), utf8_entry("java/lang/Comparable"));
    let at = class.windows(old.len()).position(|window| window == old).expect("the pool has the text");
    class.splice(at..at + old.len(), utf8_entry("java/lang/String"));
    class[6..8].copy_from_slice(&50u16.to_be_bytes());
    fs::write(file, class).unwrap();

    let java = jdk.join("bin/java");
    let check = |classes: &Path| {
        let run = Command::new(&java).args(["-Xverify:all", "-cp"]).arg(classes).arg("WrongFrame").output();
        let run = run.expect("`java` cannot be run");
        assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
        assert_eq!(String::from_utf8_lossy(&run.stdout).lines().collect::<Vec<_>>(), ["4", "refused"]);
    };
    check(&input);
    let job = Job::open(&Inputs::new([input]));
    job.unwrap().optimize(&output, &Options { reemit: true, ..Options::default() }, &|| {}).unwrap();
    check(&output);
}
