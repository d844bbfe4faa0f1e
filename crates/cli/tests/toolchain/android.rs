//! Other people's readers and writers of DEX: ART's verifier, dexdump, smali and enjarify.
//!
//! An app is a `.dex` file, or an archive or folder of them.

#![allow(dead_code, reason = "each test binary uses a part")]

use std::path::{Path, PathBuf};
use std::process::Command;

use super::{files, jdk_tool, run, source};

const SMALI_JARS: [&str; 7] =
    ["smali", "baksmali", "dexlib2", "smali-util", "antlr3-runtime", "guava", "jcommander"];

/// Returns what ART's verifier has against each app: the rejected classes, and the soft failures that no missing
/// class explains. The text is empty for a clean app. ART starts once for all.
pub fn art_complaints(apps: &[impl AsRef<Path>]) -> Result<Vec<String>, String> {
    let outcome = run(Command::new(source("art/verify")).args(apps.iter().map(AsRef::as_ref)))?;
    let (mut reports, mut complaints) = (Vec::new(), String::new());
    for line in outcome.stdout.split_inclusive('\n').filter(|line| !line.starts_with("== ")) {
        // The counts end the report on an app.
        if line.starts_with(|first: char| first.is_ascii_digit()) {
            reports.push(std::mem::take(&mut complaints));
        } else {
            complaints += line;
        }
    }
    if reports.len() == apps.len() { Ok(reports) } else { Err(outcome.to_string()) }
}

/// Fails unless dexdump reads the app and ART's verifier has nothing against it.
pub fn verify(app: &Path) -> Result<(), String> {
    let complaints = art_complaints(&[app])?.concat();
    if complaints.is_empty() { dexdump(app).map(drop) } else { Err(complaints) }
}

/// Returns dexdump's listing, with code, debug information and annotations.
pub fn dexdump(app: &Path) -> Result<String, String> {
    let outcome = run(Command::new("dexdump").args(["-d", "-a"]).args(dex_files(app)?))
        .map_err(|error| format!("{error}: `scripts/test` installs dexdump"))?;
    // It only logs what is wrong with debug information.
    if outcome.stderr.is_empty() { Ok(outcome.success()?.stdout) } else { Err(outcome.to_string()) }
}

/// Assembles a `.smali` file, or a folder of them, into one `.dex` file.
pub fn smali(sources: &Path, api: u32, output: &Path) -> Result<(), String> {
    let mut java = smali_tool("org.jf.smali.Main")?;
    java.args(["assemble", "--api", &api.to_string(), "-o"]).arg(output).arg(sources);
    let outcome = run(&mut java)?.success()?;
    // Its status is 0 after a syntax error too.
    if outcome.stderr.is_empty() && output.exists() { Ok(()) } else { Err(outcome.to_string()) }
}

/// Disassembles a `.dex` file, or a folder of them, into a `.smali` file for each class.
pub fn baksmali(app: &Path, folder: &Path) -> Result<(), String> {
    dex_files(app)?.iter().try_for_each(|file| {
        let mut java = smali_tool("org.jf.baksmali.Main")?;
        let outcome = run(java.args(["disassemble", "-o"]).arg(folder).arg(file))?.success()?;
        if outcome.stderr.is_empty() { Ok(()) } else { Err(outcome.to_string()) }
    })
}

/// Translates each app into a folder of classes. The reasons for a failure are also beside that folder,
/// with the extension `err`.
pub fn enjarify(apps_and_folders: &[(PathBuf, PathBuf)]) -> Result<(), String> {
    let paths = apps_and_folders.iter().flat_map(|(app, folder)| [app, folder]);
    run(Command::new(source("art/translate")).args(paths))?.success().map(drop)
}

fn dex_files(app: &Path) -> Result<Vec<PathBuf>, String> {
    if !app.is_dir() {
        return Ok(vec![app.to_owned()]);
    }
    let is_dex = |file: &PathBuf| file.extension().is_some_and(|extension| extension == "dex");
    Ok(files(app)?.into_iter().filter(is_dex).map(|file| app.join(file)).collect())
}

fn smali_tool(main: &str) -> Result<Command, String> {
    let jars = SMALI_JARS.map(|name| format!("/usr/share/java/{name}.jar"));
    if let Some(jar) = jars.iter().find(|jar| !Path::new(jar).exists()) {
        return Err(format!("{jar} is missing: `scripts/test` installs libsmali-java"));
    }
    let mut java = jdk_tool("java")?;
    java.args(["-cp", &jars.join(":"), main]);
    Ok(java)
}
