//! The programs that `cortado shrink` and `cortado dex` are tested on, and how their classes come about.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::corpus::{Corpus, class_names, copy_files, seeds, write};
use crate::toolchain::{files, source};

const QUICK_SEEDS: Range<u64> = 0..12;

/// Programs of the corpus that print the names of their classes, or reflect in ways that need rules.
const REFLECTIVE: &[&str] = &[
    "ArrayOperations",
    "DataTypes",
    "Declarations",
    "DynamicConstants",
    "EarlyInitializers",
    "Frames",
    "InitializationRaces",
    "Introspection",
    "SerializedLambdas",
    "Streams",
    "UnknownAttributes",
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    /// Also a test of `opt` and `native`.
    #[default]
    Corpus,
    /// From `tests/bytecode/large`, which passes the limits of one DEX file.
    Large,
    /// From `tests/whole`.
    Written,
    /// From `tests/generator`.
    Generated,
}

/// A program, with the directives at the top of its source, which `tests/README.md` describes.
#[derive(Clone, Default)]
pub struct Subject {
    pub name: String,
    pub kind: Kind,
    pub is_reflective: bool,
    pub jars: Vec<PathBuf>,
    pub class_path: Vec<PathBuf>,
    pub rules: Vec<String>,
    pub trusted_rules: Vec<String>,
    pub gone: Vec<String>,
    pub stays: Vec<String>,
    release: Option<String>,
    /// The program whose folder this one shares.
    sources: Option<String>,
    absent: Vec<String>,
    hidden: Vec<String>,
}

pub fn all(corpus: &Corpus) -> Result<Vec<Subject>, String> {
    let mut subjects = Vec::new();
    for name in class_names(&source("whole"))? {
        subjects.push(Subject::read(name)?);
    }
    let generated = seeds("CORTADO_WORLDS", QUICK_SEEDS)?.map(|seed| format!("World{seed}"));
    subjects.extend(generated.map(|name| Subject { name, kind: Kind::Generated, ..Subject::default() }));
    subjects.extend(corpus.names().into_iter().map(|name| Subject {
        is_reflective: REFLECTIVE.contains(&name.as_str()),
        name,
        ..Subject::default()
    }));
    let large = corpus.large().iter().cloned();
    subjects.extend(large.map(|name| Subject { name, kind: Kind::Large, ..Subject::default() }));
    let mut names = BTreeSet::new();
    match subjects.iter().find(|subject| !names.insert(&subject.name)) {
        Some(second) => Err(format!("two programs are named {}", second.name)),
        None => Ok(subjects),
    }
}

impl Subject {
    fn read(name: String) -> Result<Self, String> {
        let path = source(&format!("whole/{name}.java"));
        let text = fs::read_to_string(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        let mut subject = Self { name, kind: Kind::Written, ..Self::default() };
        for line in text.lines().map_while(|line| line.strip_prefix("// ")) {
            let (key, value) = line.split_once(": ").unwrap_or((line, ""));
            let words = value.split_whitespace().map(str::to_owned);
            let jar = |name| PathBuf::from(format!("/usr/share/java/{name}.jar"));
            match key {
                "reflective" => subject.is_reflective = true,
                "jars" => subject.jars.extend(words.map(jar)),
                "classpath" => subject.class_path.extend(words.map(jar)),
                "rule" => subject.rules.push(value.to_owned()),
                "trusted rule" => subject.trusted_rules.push(value.to_owned()),
                "gone" => subject.gone.extend(words),
                "stays" => subject.stays.extend(words),
                "release" => subject.release = Some(value.to_owned()),
                "sources" => subject.sources = Some(value.to_owned()),
                "absent" => subject.absent.extend(words),
                "hidden" => subject.hidden.extend(words),
                _ => return Err(format!("{}: unknown directive `{key}`", path.display())),
            }
        }
        Ok(subject)
    }

    /// Returns the lines that make `harness.Compile` write the program into its folder under `input`.
    pub fn compilations(&self, input: &Path) -> Result<String, String> {
        let output = input.join(&self.name);
        let mut path = output.display().to_string();
        for jar in self.jars.iter().chain(&self.class_path) {
            if !jar.exists() {
                return Err(format!("{} is missing: `scripts/test` installs it", jar.display()));
            }
            path += &format!(":{}", jar.display());
        }
        let (mut first, mut later) = (vec![source("whole/check/Check.java")], Vec::new());
        let folder = match self.kind {
            Kind::Corpus | Kind::Large => return Ok(String::new()),
            Kind::Generated => output.with_extension("source"),
            Kind::Written => {
                first.push(source(&format!("whole/{}.java", self.name)));
                source("whole").join(self.sources.as_ref().unwrap_or(&self.name))
            }
        };
        for file in if folder.exists() { files(&folder)? } else { Vec::new() } {
            if file.extension().is_some_and(|extension| extension == "java") {
                if file.starts_with("later") { &mut later } else { &mut first }.push(folder.join(file));
            } else {
                write(
                    &output.join(&file),
                    &fs::read(folder.join(&file)).map_err(|error| error.to_string())?,
                )?;
            }
        }
        let rounds = [(first, self.release.as_deref().unwrap_or("17")), (later, "17")];
        let lines = rounds.into_iter().filter(|round| !round.0.is_empty()).map(|(sources, release)| {
            let sources: String = sources.iter().map(|file| format!("\t{}", file.display())).collect();
            format!("{}\t-source\t{release}\t-target\t{release}\t-cp\t{path}{sources}\n", output.display())
        });
        Ok(lines.collect())
    }

    /// Completes the program's folder under `input`, after its compilations.
    pub fn finish(&self, corpus: &Corpus, input: &Path) -> Result<(), String> {
        let (folder, library) = (input.join(&self.name), input.join(format!("{}.lib", self.name)));
        if let Ok(errors) = fs::read_to_string(folder.with_extension("javac")) {
            return Err(errors);
        }
        if matches!(self.kind, Kind::Corpus | Kind::Large) {
            let classes = corpus.input(&self.name)?;
            if classes.with_extension("lib").exists() {
                copy_files(&classes.with_extension("lib"), &library)?;
            }
            return copy_files(&classes, &folder);
        }
        for class in self.absent.iter().chain(&self.hidden) {
            let file = format!("{class}.class");
            let describe = |error| format!("{file}: {error}");
            if self.hidden.contains(class) {
                write(&library.join(&file), &fs::read(folder.join(&file)).map_err(describe)?)?;
            }
            fs::remove_file(folder.join(&file)).map_err(describe)?;
        }
        write_path(&folder, self.jars.iter().chain(&self.class_path))
    }
}

/// Tells `harness.RunPrograms` which jars the classes of `folder` need.
pub fn write_path<'a>(folder: &Path, jars: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), String> {
    let lines: String = jars.into_iter().map(|jar| format!("{}\n", jar.display())).collect();
    write(&folder.with_extension("path"), lines.as_bytes())
}
