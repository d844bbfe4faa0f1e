//! The programs that the end-to-end tests start: cortado, the tools of the JDK, and those for DEX.
//!
//! `CORTADO` and `JAVA_HOME` override where they are found. A missing one is an error that names it.

pub mod android;

use std::env;
use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(60);
const SHOWN_CHARACTERS: usize = 4000;
const OUTPUT_LIMIT: u64 = 1 << 24;

/// Test JVMs are short-lived and share few cores, so they skip the optimizing JIT and the parallel collector.
const JVM_OPTIONS: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];

/// What a finished process left behind.
pub struct Outcome {
    /// `None` when a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    command: String,
}

impl Outcome {
    /// Fails, showing the command and its output, unless the status is 0.
    pub fn success(self) -> Result<Self, String> {
        if self.status == Some(0) { Ok(self) } else { Err(self.to_string()) }
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { command, status, stdout, stderr } = self;
        write!(
            f,
            "{command}\nended with status {status:?}\n{stdout:.SHOWN_CHARACTERS$}{stderr:.SHOWN_CHARACTERS$}"
        )
    }
}

pub fn run(command: &mut Command) -> Result<Outcome, String> {
    let output =
        command.output().map_err(|error| format!("cannot start {:?}: {error}", command.get_program()))?;
    Ok(Outcome {
        status: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        command: format!("{command:?}"),
    })
}

/// As [`run`], for a program that we compiled and that may so hang: an error, after the time limit.
pub fn run_limited(command: &mut Command) -> Result<Outcome, String> {
    let mut attempt = || -> io::Result<_> {
        let (mut stdout, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut child =
            command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
        let start = Instant::now();
        while child.try_wait()?.is_none() && start.elapsed() < TIME_LIMIT {
            thread::sleep(Duration::from_millis(2));
        }
        let ended = child.try_wait()?;
        child.kill()?;
        child.wait()?;
        let read = |file: &mut fs::File| -> io::Result<String> {
            let mut bytes = Vec::new();
            file.rewind()?;
            file.take(OUTPUT_LIMIT).read_to_end(&mut bytes)?;
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        };
        Ok((ended, read(&mut stdout)?, read(&mut stderr)?))
    };
    let (ended, stdout, stderr) = attempt().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    let status = ended.and_then(|status| status.code());
    let outcome = Outcome { status, stdout, stderr, command: format!("{command:?}") };
    if ended.is_some() { Ok(outcome) } else { Err(format!("it did not end in {TIME_LIMIT:?}: {outcome}")) }
}

pub fn cortado() -> Command {
    Command::new(env::var_os("CORTADO").unwrap_or_else(|| env!("CARGO_BIN_EXE_cortado").into()))
}

pub fn jdk_home() -> Result<PathBuf, String> {
    if let Some(home) = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        return Ok(home.into());
    }
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .find_map(|folder| Some(folder.join("javac").canonicalize().ok()?.parent()?.parent()?.to_owned()))
        .ok_or_else(|| "JDK 17 is missing: javac is not on PATH and JAVA_HOME is not set".to_owned())
}

/// Returns a command for `java`, `javac` or another program in the JDK's `bin`.
pub fn jdk_tool(name: &str) -> Result<Command, String> {
    let mut command = Command::new(jdk_home()?.join("bin").join(name));
    let prefix = if name == "java" { "" } else { "-J" };
    command.args(JVM_OPTIONS.map(|option| format!("{prefix}{option}")));
    Ok(command)
}

/// Returns a javac command that writes Java 17 classes, with all debug information, into `folder`.
pub fn javac(folder: &Path) -> Result<Command, String> {
    let mut command = jdk_tool("javac")?;
    command.args(["-source", "17", "-target", "17", "-g", "-parameters", "-proc:none", "-encoding", "UTF-8"]);
    command.arg("-d").arg(folder);
    Ok(command)
}

/// Returns a path under the repository's `tests` folder.
pub fn source(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests").join(path)
}

/// Lists the files under `root`, sorted, as paths relative to it.
pub fn files(root: &Path) -> Result<Vec<PathBuf>, String> {
    let mut found = Vec::new();
    let mut pending = vec![PathBuf::new()];
    while let Some(folder) = pending.pop() {
        let describe = |error: std::io::Error| format!("{}: {error}", root.join(&folder).display());
        for entry in fs::read_dir(root.join(&folder)).map_err(describe)? {
            let entry = entry.map_err(describe)?;
            let list = if entry.path().is_dir() { &mut pending } else { &mut found };
            list.push(folder.join(entry.file_name()));
        }
    }
    found.sort();
    Ok(found)
}
