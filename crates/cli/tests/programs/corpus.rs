//! The test programs: built once, optimized once in each mode, and run in one JVM for each mode.
//!
//! Every step happens on first need. cortado sees one program at a time, so a failure stays with its program.

use std::collections::BTreeMap;
use std::env;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::toolchain::{cortado, files, javac, jdk_tool, run, source};

/// The flags of one way to run `cortado opt`. Its name is also the folder for its output.
#[derive(Clone, Copy)]
pub struct Mode {
    pub name: &'static str,
    pub flags: &'static [&'static str],
}

pub const MODES: [Mode; 4] = [
    Mode { name: "default", flags: &[] },
    Mode { name: "reemit", flags: &["--reemit", "--check"] },
    Mode { name: "speed", flags: &["--reemit", "--check", "--goal", "speed"] },
    Mode { name: "debug", flags: &["--reemit", "--check", "--debug"] },
];

const INPUT: &str = "input";
const QUICK_SEEDS: Range<u64> = 0..8;

/// Work that is done once, on first need.
pub type Step<T = ()> = OnceLock<Result<T, String>>;

/// The state of one mode.
struct Variant {
    optimized: BTreeMap<String, Step>,
    ran: Step,
}

pub struct Corpus {
    root: PathBuf,
    /// Programs that `tests/bytecode` writes.
    generated: Vec<String>,
    /// More of those, for the DEX modes only.
    large: Vec<String>,
    /// Programs that javac compiles.
    written: Vec<String>,
    built: Step,
    input_ran: Step,
    variants: BTreeMap<&'static str, Variant>,
}

impl Corpus {
    pub fn new(root: PathBuf) -> Result<Self, String> {
        let mut generated = class_names(&source("bytecode/cases"))?;
        generated.extend(seeds("CORTADO_SEEDS", QUICK_SEEDS)?.map(|seed| format!("Random{seed}")));
        let written = class_names(&source("programs"))?;
        let variant = || Variant {
            optimized: generated.iter().chain(&written).map(|name| (name.clone(), Step::new())).collect(),
            ran: Step::new(),
        };
        let variants = MODES.iter().map(|mode| (mode.name, variant())).collect();
        let large = class_names(&source("bytecode/large"))?;
        Ok(Self { root, generated, large, written, built: Step::new(), input_ran: Step::new(), variants })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn names(&self) -> Vec<String> {
        self.generated.iter().chain(&self.written).cloned().collect()
    }

    pub fn large(&self) -> &[String] {
        &self.large
    }

    pub fn is_generated(&self, program: &str) -> bool {
        self.generated.iter().any(|name| name == program)
    }

    /// Returns the class path of `tests/harness`.
    pub fn harness(&self) -> Result<PathBuf, String> {
        self.built.get_or_init(|| self.build()).clone()?;
        Ok(self.root.join("classes"))
    }

    /// Returns the folder of a program's classes.
    pub fn input(&self, program: &str) -> Result<PathBuf, String> {
        self.harness()?;
        Ok(self.root.join(INPUT).join(program))
    }

    /// Returns the folder of a program's optimized classes.
    pub fn output(&self, mode: Mode, program: &str) -> Result<PathBuf, String> {
        let (input, output) = (self.input(program)?, self.root.join(mode.name).join(program));
        let optimize = || {
            fs::create_dir_all(self.root.join(mode.name)).map_err(|error| error.to_string())?;
            run(cortado().arg("opt").arg(&input).arg("-o").arg(&output).args(mode.flags))?.success()?;
            if files(&input)? == files(&output)? {
                Ok(())
            } else {
                Err("the set of files changed".to_owned())
            }
        };
        self.variants[mode.name].optimized[program].get_or_init(optimize).clone()?;
        Ok(output)
    }

    /// Returns what the input prints on HotSpot.
    pub fn expected(&self, program: &str) -> Result<String, String> {
        self.input_ran.get_or_init(|| self.run_all(INPUT, self.names())).clone()?;
        printed(&self.root.join(INPUT), program).map_err(|error| format!("the input itself fails: {error}"))
    }

    /// Checks that the optimized program prints what its input prints.
    pub fn compare(&self, mode: Mode, program: &str) -> Result<(), String> {
        self.output(mode, program)?;
        let want = self.expected(program)?;
        let run_optimized = || {
            let compiled = self.names().into_iter().filter(|name| self.output(mode, name).is_ok());
            self.run_all(mode.name, compiled.collect())
        };
        let ran = self.variants[mode.name].ran.get_or_init(run_optimized);
        // If the JVM died, the programs before the fatal one still have their verdict.
        printed(&self.root.join(mode.name), program).and_then(|got| same_lines(&want, &got)).or_else(
            |error| {
                ran.clone()?;
                Err(error)
            },
        )
    }

    fn build(&self) -> Result<(), String> {
        let (classes, input, asm) = (self.root.join("classes"), self.root.join(INPUT), asm_jar()?);
        let mut compile = javac(&classes)?;
        for folder in ["programs", "bytecode", "harness"].map(source) {
            compile.args(files(&folder)?.iter().map(|file| folder.join(file)));
        }
        run(compile.arg("-cp").arg(&asm))?.success()?;

        // The programs are the classes in the unnamed package. `Name$Inner` belongs to `Name`.
        for file in files(&classes)?.iter().filter(|file| file.components().count() == 1) {
            let name = file.to_string_lossy();
            let folder = input.join(name.split(['$', '.']).next().unwrap_or_default());
            fs::create_dir_all(&folder)
                .and_then(|()| fs::rename(classes.join(file), folder.join(file)))
                .map_err(|error| format!("{name}: {error}"))?;
        }

        let path = env::join_paths([&classes, &asm]).map_err(|error| error.to_string())?;
        let mut java = jdk_tool("java")?;
        java.arg("-cp").arg(path).arg("bytecode.Generate").arg(input);
        run(java.args(&self.generated).args(&self.large))?.success().map(drop)
    }

    fn run_all(&self, folder: &str, programs: Vec<String>) -> Result<(), String> {
        let mut java = jdk_tool("java")?;
        java.current_dir(&self.root).args(["-Xverify:all", "-cp"]).arg(self.harness()?);
        run(java.args(["harness.RunPrograms", folder, INPUT]).args(programs))?.success().map(drop)
    }
}

/// Returns what `harness.RunPrograms` recorded for a program of the folder, or fails with what it threw.
pub fn printed(folder: &Path, program: &str) -> Result<String, String> {
    let path = folder.join(program);
    match fs::read_to_string(path.with_extension("err")) {
        Ok(trace) => Err(trace),
        Err(_) => {
            fs::read_to_string(path.with_extension("out")).map_err(|error| format!("no output: {error}"))
        }
    }
}

/// Fails with the first few lines that differ.
pub fn same_lines(want: &str, got: &str) -> Result<(), String> {
    const SHOWN: usize = 6;
    if want == got {
        return Ok(());
    }
    let (want, got): (Vec<_>, Vec<_>) = (want.lines().collect(), got.lines().collect());
    let differences =
        (0..want.len().max(got.len())).filter(|&i| want.get(i) != got.get(i)).take(SHOWN).map(|i| {
            let [want, got] = [&want, &got].map(|lines| lines.get(i).copied().unwrap_or("(ended)"));
            format!("line {}\n   input: {want}\n  output: {got}\n", i + 1)
        });
    Err(differences.collect())
}

pub fn class_names(folder: &Path) -> Result<Vec<String>, String> {
    Ok(files(folder)?
        .iter()
        .filter(|file| file.components().count() == 1)
        .filter_map(|file| Some(file.to_str()?.strip_suffix(".java")?.to_owned()))
        .collect())
}

pub fn seeds(variable: &str, default: Range<u64>) -> Result<Range<u64>, String> {
    let Ok(text) = env::var(variable) else { return Ok(default) };
    text.split_once("..")
        .and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?))
        .ok_or_else(|| format!("{variable} is `{text}`, but must look like 0..500"))
}

pub fn asm_jar() -> Result<PathBuf, String> {
    let jar = PathBuf::from(env::var_os("ASM_JAR").unwrap_or_else(|| "/usr/share/java/asm.jar".into()));
    jar.canonicalize()
        .map_err(|_| format!("ASM is missing at {}: install libasm-java or set ASM_JAR", jar.display()))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let folder = path.parent().expect("a file in a folder");
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(path, bytes))
        .map_err(|error| format!("{}: {error}", path.display()))
}

pub fn copy_files(from: &Path, to: &Path) -> Result<(), String> {
    files(from)?.iter().try_for_each(|file| {
        write(&to.join(file), &fs::read(from.join(file)).map_err(|error| error.to_string())?)
    })
}
