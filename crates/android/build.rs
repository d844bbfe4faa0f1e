//! Compiles the backports, and lists their class files for the library to include.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const PACKAGE: &str = "cortado/backports";

fn main() {
    println!("cargo::rerun-if-changed=backports");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    let classes = out.join(PACKAGE);
    if classes.exists() {
        fs::remove_dir_all(&classes).expect("OUT_DIR is writable");
    }
    let javac = env::var_os("JAVA_HOME").map_or("javac".into(), |home| Path::new(&home).join("bin/javac"));
    // Java 8 has no nests, and concatenates without `invokedynamic`.
    let output = Command::new(&javac)
        .args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "--release", "8", "-g:none", "-proc:none"])
        .args(["-sourcepath", "backports/stubs", "-d"])
        .arg(&out)
        .args(files_in(&Path::new("backports").join(PACKAGE)))
        .env_remove("JDK_JAVAC_OPTIONS")
        .output()
        .unwrap_or_else(|error| {
            panic!("cannot run {}: {error}. Install a JDK, or set JAVA_HOME to one", javac.display())
        });
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let entries: String =
        files_in(&classes).iter().map(|path| format!("include_bytes!({path:?}),")).collect();
    fs::write(out.join("backports.rs"), format!("&[{entries}]")).expect("OUT_DIR is writable");
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the folder exists");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("it can be listed").path()).collect();
    paths.sort();
    paths
}
