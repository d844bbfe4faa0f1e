//! The programs as native executables, compared with HotSpot. Those for ARM run under qemu.
//!
//! Most of a build goes to the JDK, so the chosen programs of a group share one executable, whose first argument
//! names the one to run. A test that is run alone has an executable to itself.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::corpus::{Corpus, Step, class_names, copy_files, same_lines, write};
use crate::toolchain::{Outcome, cortado, javac, jdk_tool, run, run_limited, source};

#[derive(Clone, Copy)]
pub struct Mode {
    pub name: &'static str,
    /// An index into [`BUILDS`].
    build: usize,
    /// Collects at every safepoint.
    stresses_collector: bool,
}

/// Emulation is slow, so one mode on each ARM target has all the stresses.
pub const MODES: [Mode; 7] = [
    Mode { name: "native", build: 0, stresses_collector: false },
    Mode { name: "native_few_registers", build: 1, stresses_collector: false },
    Mode { name: "native_gc_stress", build: 0, stresses_collector: true },
    Mode { name: "aarch64", build: 2, stresses_collector: false },
    Mode { name: "aarch64_stress", build: 3, stresses_collector: true },
    Mode { name: "armv7", build: 4, stresses_collector: false },
    Mode { name: "armv7_stress", build: 5, stresses_collector: true },
];

/// The target, or none for the host, and the flags beside `--check`.
const BUILDS: [(Option<&str>, &[&str]); 6] = [
    (None, &[]),
    (None, &["--few-registers"]),
    (Some("aarch64"), &[]),
    (Some("aarch64"), &["--few-registers", "--random-schedule", "1"]),
    (Some("armv7"), &[]),
    (Some("armv7"), &["--few-registers", "--random-schedule", "2", "--hardware-division"]),
];

/// Programs that collect N times less often. Two fill the stack, which each collection scans, and the others
/// load large tables.
const STRESS_INTERVALS: &[(&str, u32)] = &[
    ("EndlessRecursion", 1000),
    ("Exhaustion", 1000),
    ("AllCharsets", 5000),
    ("Certificates", 20_000),
    ("Cryptography", 5000),
    ("Web", 1000),
    ("SerialForms", 100),
    ("Sockets", 50),
    ("Selectors", 50),
    ("Children", 50),
    ("JdkModules", 1000),
    ("JdkServices", 500),
    ("Locales", 500),
    ("PlainPatterns", 200),
    ("WorldLocales", 20_000),
    ("XmlProcessing", 2000),
];

/// The heap of the programs that have a process to themselves, one of which fills it.
const SMALL_HEAP: &str = "-Xmx32m";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Generated,
    Written,
    /// From `tests/processes`. HotSpot too runs each in its own process, and the status is compared.
    Processes,
}

#[derive(Default)]
struct Bundle {
    programs: BTreeSet<String>,
    classes: Step<PathBuf>,
    executables: [Step<PathBuf>; BUILDS.len()],
}

#[derive(Default)]
pub struct Executables {
    bundles: BTreeMap<Group, Bundle>,
    on_hotspot: BTreeMap<String, Step<String>>,
}

pub fn programs(corpus: &Corpus) -> Result<Vec<(Group, String)>, String> {
    let group =
        |name: String| (if corpus.is_generated(&name) { Group::Generated } else { Group::Written }, name);
    let processes = class_names(&source("processes"))?.into_iter().map(|name| (Group::Processes, name));
    Ok(corpus.names().into_iter().map(group).chain(processes).collect())
}

impl Executables {
    pub fn choose(&mut self, group: Group, program: &str) {
        self.bundles.entry(group).or_default().programs.insert(program.to_owned());
        self.on_hotspot.entry(program.to_owned()).or_default();
    }

    pub fn compare(&self, corpus: &Corpus, mode: Mode, group: Group, program: &str) -> Result<(), String> {
        let mut command = launcher(BUILDS[mode.build].0, &self.executable(corpus, group, mode.build)?)?;
        if mode.stresses_collector {
            let interval =
                STRESS_INTERVALS.iter().find(|entry| entry.0 == program).map_or(1, |entry| entry.1);
            command.env("CORTADO_GC_STRESS", interval.to_string());
        }
        let want = match group {
            Group::Processes => {
                command.arg(SMALL_HEAP);
                self.on_hotspot[program].get_or_init(|| self.run_on_hotspot(corpus, program)).clone()?
            }
            Group::Generated | Group::Written => corpus.expected(program)? + &ending(0),
        };
        let outcome = run_program(command.arg(program), corpus.root())?;
        same_lines(&want, &transcript(&outcome)?)
            .map_err(|difference| format!("{difference}{}\n{command:?}", outcome.stderr))
    }

    fn run_on_hotspot(&self, corpus: &Corpus, program: &str) -> Result<String, String> {
        let classes = self.classes(corpus, Group::Processes)?;
        let mut java = jdk_tool("java")?;
        java.args([SMALL_HEAP, "--enable-preview", "-cp"]).arg(classes).args([DISPATCHER, program]);
        transcript(&run_program(&mut java, corpus.root())?)
    }

    fn executable(&self, corpus: &Corpus, group: Group, build: usize) -> Result<PathBuf, String> {
        let link = || {
            let classes = self.classes(corpus, group)?;
            let executable = classes.with_extension(build.to_string());
            let mut command = cortado();
            let (target, flags) = BUILDS[build];
            command
                .arg("native")
                .arg(classes)
                .args(["--main", DISPATCHER, "--symbols", "--check"])
                .args(flags);
            command.args(target.iter().flat_map(|target| ["--target", target]));
            let outcome = run(command.arg("-o").arg(&executable))?.success()?;
            write(&executable.with_extension(format!("{build}.log")), outcome.stderr.as_bytes())?;
            Ok(executable)
        };
        self.bundles[&group].executables[build].get_or_init(link).clone()
    }

    /// Returns one folder with the group's classes and resources, and the dispatcher.
    fn classes(&self, corpus: &Corpus, group: Group) -> Result<PathBuf, String> {
        let bundle = &self.bundles[&group];
        let gather = || {
            let folder = corpus.root().join(format!("native/{group:?}"));
            let dispatcher = corpus.root().join(format!("native/{group:?}-source/{DISPATCHER}.java"));
            write(&dispatcher, dispatcher_source(&bundle.programs).as_bytes())?;
            let mut compile = javac(&folder)?;
            compile.arg("-cp").arg(&folder).arg(dispatcher);
            if group == Group::Processes {
                copy_files(&source("processes/resources"), &folder)?;
                let sources = bundle.programs.iter().map(|name| source(&format!("processes/{name}.java")));
                compile.arg("--enable-preview").args(sources);
            } else {
                for program in &bundle.programs {
                    let input = corpus.input(program)?;
                    let parts = [input.with_extension("lib"), input];
                    parts
                        .iter()
                        .filter(|part| part.exists())
                        .try_for_each(|part| copy_files(part, &folder))?;
                }
            }
            run(&mut compile)?.success()?;
            Ok(folder)
        };
        bundle.classes.get_or_init(gather).clone()
    }
}

/// A command that runs the executable, under qemu unless it is the host's.
fn launcher(target: Option<&str>, executable: &Path) -> Result<Command, String> {
    let emulator = match target {
        Some("aarch64") if !cfg!(target_arch = "aarch64") => "qemu-aarch64",
        Some("armv7") if !cfg!(target_arch = "arm") => "qemu-arm",
        _ => return Ok(Command::new(executable)),
    };
    if !env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(emulator).is_file())
    {
        return Err(format!("{emulator} is missing: `apt-get install qemu-user`"));
    }
    let mut command = Command::new(emulator);
    command.arg(executable);
    Ok(command)
}

const DISPATCHER: &str = "Dispatcher";

fn dispatcher_source(programs: &BTreeSet<String>) -> String {
    let call = |name: &String| format!("if (args[0].equals(\"{name}\")) {name}.main(new String[0]);\n");
    let calls: String = programs.iter().map(call).collect();
    format!(
        "public class {DISPATCHER} {{ public static void main(String[] args) throws Throwable {{\n{calls}}} }}"
    )
}

fn run_program(command: &mut Command, folder: &Path) -> Result<Outcome, String> {
    run_limited(command.current_dir(folder).env("LC_ALL", "C.UTF-8"))
}

fn ending(status: i32) -> String {
    format!("(status {status})\n")
}

/// Fails if a signal ended the process, which nothing excuses.
fn transcript(outcome: &Outcome) -> Result<String, String> {
    let status = outcome.status.ok_or_else(|| outcome.to_string())?;
    Ok(outcome.stdout.clone() + &ending(status))
}
