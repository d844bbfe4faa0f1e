//! Each backport against the method that it replaces, on a JDK that has them all.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn java_25() -> PathBuf {
    let cache =
        env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    let installed = cache.map(|cache| cache.join("cortado-workloads/jdk25/lib/jvm"));
    let system = fs::read_dir("/usr/lib/jvm").into_iter().flatten().flatten().map(|entry| entry.path());
    let homes = system.filter(|home| home.to_string_lossy().contains("-25-")).chain(installed);
    (env::var_os("JAVA25_HOME").map(PathBuf::from).into_iter().chain(homes))
        .map(|home| home.join("bin/java"))
        .find(|java| java.exists())
        .expect("JDK 25 is missing. Run scripts/test, or set JAVA25_HOME")
}

#[test]
fn backports_behave_as_the_jdk_does() {
    let classes = env!("OUT_DIR");
    let output = Command::new(java_25())
        .args([
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            classes,
            "tests/CompareBackports.java",
            classes,
        ])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report = String::from_utf8_lossy(&output.stdout);
    let (compared, differences): (Vec<_>, Vec<_>) =
        report.lines().partition(|line| line.starts_with("compared"));
    assert_eq!(differences, [""; 0]);
    assert!(compared.len() > 250, "only {} methods were compared", compared.len());
}
