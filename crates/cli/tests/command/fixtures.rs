//! Inputs for the tests, and a scratch folder to run commands in.
//!
//! Archives are read and written by the `zip` crate, so that the product's own reader is not its judge.

use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::PathBuf;
use std::sync::LazyLock;

use tempfile::TempDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use crate::toolchain::{Outcome, cortado, files, javac, jdk_tool, run, source};

pub const SAMPLE: &str = "sample/Sample.class";
pub const SAMPLE_PRINTS: &str = "sample 11 2\n";
pub const MANIFEST: &str = "META-INF/MANIFEST.MF";

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub name: String,
    pub bytes: Vec<u8>,
    pub method: CompressionMethod,
    pub modified: DateTime,
}

impl Entry {
    pub fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let modified = DateTime::from_date_and_time(2001, 2, 3, 4, 5, 6).unwrap();
        Self { name: name.to_owned(), bytes: bytes.into(), method: CompressionMethod::Deflated, modified }
    }

    pub fn stored(self) -> Self {
        Self { method: CompressionMethod::Stored, ..self }
    }

    pub fn under(self, folder: &str) -> Self {
        Self { name: format!("{folder}/{}", self.name), ..self }
    }
}

pub fn manifest(lines: &str) -> Entry {
    Entry::new(MANIFEST, format!("Manifest-Version: 1.0\n{lines}\n\n").replace('\n', "\r\n"))
}

pub fn zip(entries: &[Entry]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for entry in entries {
        let options =
            SimpleFileOptions::default().compression_method(entry.method).last_modified_time(entry.modified);
        if entry.name.ends_with('/') {
            writer.add_directory(&entry.name, options).unwrap();
        } else {
            writer.start_file(&entry.name, options).unwrap();
            writer.write_all(&entry.bytes).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

pub fn unzip(bytes: &[u8]) -> Vec<Entry> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let count = archive.len();
    let read = |index| {
        let mut file = archive.by_index(index).unwrap();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).unwrap();
        Entry {
            name: file.name().unwrap().into_owned(),
            bytes,
            method: file.compression(),
            modified: file.last_modified().unwrap(),
        }
    };
    (0..count).map(read).collect()
}

#[track_caller]
pub fn find<'a>(entries: &'a [Entry], name: &str) -> &'a Entry {
    entries.iter().find(|entry| entry.name == name).unwrap_or_else(|| panic!("there is no entry {name}"))
}

/// Returns the classes of `tests/command` whose names start with `sample/` and then `prefix`.
pub fn classes(prefix: &str) -> Vec<Entry> {
    static COMPILED: LazyLock<Result<Vec<Entry>, String>> = LazyLock::new(|| {
        compile(
            ["Sample", "Client", "Launched", "Ruled", "Tables", "Unsupported"]
                .map(|name| source(&format!("command/{name}.java"))),
        )
    });
    let prefix = format!("sample/{prefix}");
    checked(COMPILED.clone()).into_iter().filter(|entry| entry.name.starts_with(&prefix)).collect()
}

pub fn compile(sources: impl IntoIterator<Item = PathBuf>) -> Result<Vec<Entry>, String> {
    let scratch = Scratch::new();
    run(javac(&scratch.path(""))?.args(sources))?.success()?;
    let names = files(&scratch.path(""))?;
    Ok(names
        .iter()
        .filter_map(|name| name.to_str())
        .map(|name| Entry::new(name, scratch.read(name)))
        .collect())
}

/// Like `unwrap`, but prints the message as text.
#[track_caller]
pub fn checked<T>(result: Result<T, String>) -> T {
    match result {
        Ok(value) => value,
        Err(message) => panic!("{message}"),
    }
}

/// A temporary folder, which is the working directory of the commands that it runs.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Starts with `in.jar`, which holds the entries.
    pub fn with_jar(entries: &[Entry]) -> Self {
        let scratch = Self::new();
        scratch.write("in.jar", &zip(entries));
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Runs cortado with arguments that are separated by spaces.
    pub fn try_cortado(&self, arguments: &str) -> Outcome {
        checked(run(cortado().current_dir(&self.0).args(arguments.split_whitespace())))
    }

    #[track_caller]
    pub fn cortado(&self, arguments: &str) -> Outcome {
        checked(self.try_cortado(arguments).success())
    }

    /// Optimizes `in.jar` into `out.jar` and returns the latter's entries.
    #[track_caller]
    pub fn optimize(&self, flags: &str) -> Vec<Entry> {
        self.cortado(&format!("opt in.jar -o out.jar {flags}"));
        unzip(&self.read("out.jar"))
    }

    /// Runs one of the JDK's tools and returns what it prints.
    #[track_caller]
    pub fn jdk(&self, tool: &str, arguments: &str) -> String {
        let mut command = checked(jdk_tool(tool));
        checked(
            run(command.current_dir(&self.0).args(arguments.split_whitespace())).and_then(Outcome::success),
        )
        .stdout
    }
}
