//! Compiles `jdk17/` as a part of `java.base`, which only JDK 17's own javac can do.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SOURCES: &str = "jdk17";
/// Folders that hold a JDK in each subfolder.
const SYSTEM_FOLDERS: [&str; 5] =
    ["/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt", "/Library/Java/JavaVirtualMachines"];

/// Returns the packed classes, or nothing if there is no JDK 17.
pub fn build(out: &Path) -> Option<Vec<u8>> {
    println!("cargo::rerun-if-changed={SOURCES}");
    println!("cargo::rerun-if-env-changed=JAVA_HOME");
    let Some(javac) = find_javac() else {
        println!("cargo::warning=JDK 17 was not found, so `cortado native` will not work");
        // A file that is missing always counts as changed, so the next build looks for a JDK again.
        println!("cargo::rerun-if-changed={}", out.join("no-jdk").display());
        return None;
    };

    let classes = out.join("classes");
    if classes.exists() {
        fs::remove_dir_all(&classes).expect("OUT_DIR is writable");
    }
    let status = Command::new(&javac)
        .args([
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC",
            "-encoding",
            "UTF-8",
            "-nowarn",
            "-proc:none",
        ])
        .arg("-XDignore.symbol.file")
        .args(["-g:source,lines", "--patch-module", &format!("java.base={SOURCES}"), "-d"])
        .arg(&classes)
        .args(sources())
        .env_remove("JDK_JAVAC_OPTIONS")
        .status()
        .unwrap_or_else(|error| panic!("cannot run {}: {error}", javac.display()));
    assert!(status.success(), "{} could not compile {SOURCES}", javac.display());
    Some(crate::pack::pack_folder(&classes).expect("javac wrote the classes"))
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn sources() -> Vec<PathBuf> {
    let (mut sources, mut pending) = (Vec::new(), vec![PathBuf::from(SOURCES)]);
    while let Some(path) = pending.pop() {
        if path.extension().is_some_and(|extension| extension == "java") {
            sources.push(path);
        } else {
            pending.extend(children(&path));
        }
    }
    sources
}

fn find_javac() -> Option<PathBuf> {
    let named = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin"));
    let path = env::var_os("PATH").unwrap_or_default();
    let installed = SYSTEM_FOLDERS
        .iter()
        .flat_map(|folder| children(Path::new(folder)))
        .flat_map(|home| [home.join("bin"), home.join("Contents/Home/bin")]);
    let folders = named.into_iter().chain(env::split_paths(&path)).chain(installed);
    folders.map(|folder| folder.join("javac")).find(|javac| is_version_17(javac))
}

fn is_version_17(javac: &Path) -> bool {
    Command::new(javac).arg("-version").output().is_ok_and(|output| {
        let text = String::from_utf8_lossy(&output.stdout);
        let version = text.strip_prefix("javac ").and_then(|rest| rest.split(['.', '-', '\n']).next());
        version == Some("17")
    })
}
