//! Each program alone through `cortado shrink`, compared with its input on HotSpot.
//!
//! Only the chosen programs are built. One JVM runs and links the inputs, and one the outputs of each mode. The
//! runner is no part of a program, so its reflection pins nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::corpus::{Corpus, Step, asm_jar, printed, same_lines, write};
use crate::subjects::{Kind, Subject, write_path};
use crate::toolchain::{cortado, files, javac, jdk_tool, run, run_limited, source};

/// One way to run `cortado shrink`. Its name is also the folder for its output.
pub struct Mode {
    pub name: &'static str,
    /// With a mapping, traces are retraced and must match. Without one, their frames are not compared.
    writes_mapping: bool,
    trusts_rules: bool,
}

pub const MODES: [Mode; 3] = [
    Mode { name: "shrink", writes_mapping: false, trusts_rules: false },
    Mode { name: "shrink_mapping", writes_mapping: true, trusts_rules: false },
    Mode { name: "shrink_trusted", writes_mapping: false, trusts_rules: true },
];

const INPUT: &str = "input";
const FRAME: &str = "\tat ";
/// Programs that print a message in which the JVM names one of their classes.
const NAMED_BY_THE_JVM: &[&str] = &["InitializationRaces"];

impl Mode {
    pub fn suits(&self, subject: &Subject) -> bool {
        let is_renamed = self.writes_mapping || self.trusts_rules;
        !(self.trusts_rules && subject.is_reflective
            || is_renamed && NAMED_BY_THE_JVM.contains(&&*subject.name))
    }
}

/// The state of one mode.
#[derive(Default)]
struct Variant {
    shrunk: BTreeMap<String, Step>,
    ran: Step,
}

pub struct Shrinker {
    root: PathBuf,
    subjects: BTreeMap<String, (Subject, Step)>,
    tools: Step,
    compiled: Step,
    input_ran: Step,
    variants: [Variant; MODES.len()],
}

impl Shrinker {
    pub fn new(corpus: &Corpus) -> Self {
        Self {
            root: corpus.root().join("whole"),
            subjects: BTreeMap::new(),
            tools: Step::new(),
            compiled: Step::new(),
            input_ran: Step::new(),
            variants: Default::default(),
        }
    }

    pub fn choose(&mut self, mode: usize, subject: &Subject) {
        self.subjects.insert(subject.name.clone(), (subject.clone(), Step::new()));
        self.variants[mode].shrunk.insert(subject.name.clone(), Step::new());
    }

    /// Checks that the shrunk program links, and prints what its input prints.
    pub fn compare(&self, corpus: &Corpus, index: usize, program: &str) -> Result<(), String> {
        let (mode, variant) = (&MODES[index], &self.variants[index]);
        let output = self.output(corpus, index, program)?;
        let run_inputs =
            || self.run_all(INPUT, self.subjects.keys().filter(|name| self.input(corpus, name).is_ok()));
        self.input_ran.get_or_init(run_inputs).clone()?;
        let want = printed(&self.root.join(INPUT), program)
            .map_err(|error| format!("the input itself fails: {error}"))?;

        let shrunk = variant.shrunk.keys().filter(|name| self.output(corpus, index, name).is_ok());
        let ran = variant.ran.get_or_init(|| self.run_all(mode.name, shrunk));
        // If the JVM died, the programs before the fatal one still have their verdict.
        let got =
            printed(&self.root.join(mode.name), program).or_else(|error| ran.clone().and(Err(error)))?;
        same_lines(&without_frames(&want), &without_frames(&got))?;
        if mode.writes_mapping {
            same_lines(&only_frames(&want), &only_frames(&retraced(&output)?))?;
        }
        links_as_well(&self.input(corpus, program)?, &output)?;
        if mode.writes_mapping || mode.trusts_rules {
            Ok(())
        } else {
            has_names(&self.subjects[program].0, &output)
        }
    }

    fn input(&self, corpus: &Corpus, program: &str) -> Result<PathBuf, String> {
        let ((subject, finished), input) = (&self.subjects[program], self.root.join(INPUT));
        if subject.kind != Kind::Corpus {
            self.compiled.get_or_init(|| self.compile(&input)).clone()?;
        }
        finished.get_or_init(|| subject.finish(corpus, &input)).clone()?;
        Ok(input.join(program))
    }

    fn compile(&self, input: &Path) -> Result<(), String> {
        let subjects = || self.subjects.values().map(|entry| &entry.0);
        let generated: Vec<_> = subjects()
            .filter(|subject| subject.kind == Kind::Generated)
            .map(|subject| &subject.name)
            .collect();
        if !generated.is_empty() {
            run(self.java("generator.World")?.arg(input).args(generated))?.success()?;
        }
        let lines: Result<String, _> = subjects().map(|subject| subject.compilations(input)).collect();
        let list = self.root.join("compilations");
        write(&list, lines?.as_bytes())?;
        run(self.java("harness.Compile")?.arg(list))?.success().map(drop)
    }

    fn output(&self, corpus: &Corpus, index: usize, program: &str) -> Result<PathBuf, String> {
        let (mode, subject) = (&MODES[index], &self.subjects[program].0);
        let (input, output) = (self.input(corpus, program)?, self.root.join(mode.name).join(program));
        let shrink = || {
            write_path(&output, &subject.class_path)?;
            let mut command = cortado();
            command.arg("shrink").arg(&input).args(&subject.jars).args(["--main", program, "--check"]);
            if !subject.class_path.is_empty() {
                let path = env::join_paths(&subject.class_path).map_err(|error| error.to_string())?;
                command.arg("--classpath").arg(path);
            }
            if mode.writes_mapping {
                command.arg("--mapping").arg(output.with_extension("map"));
            }
            let mut rules = subject.rules.clone();
            if mode.trusts_rules {
                command.arg("--trust-rules");
                rules.extend(
                    subject.trusted_rules.iter().cloned().chain(["-allowaccessmodification".to_owned()]),
                );
            }
            if !rules.is_empty() {
                write(&output.with_extension("pro"), rules.join("\n").as_bytes())?;
                command.arg("--rules").arg(output.with_extension("pro"));
            }
            let outcome = run_limited(command.arg("-o").arg(&output))?.success()?;
            write(&output.with_extension("log"), outcome.to_string().as_bytes())
        };
        self.variants[index].shrunk[program].get_or_init(shrink).clone()?;
        Ok(output)
    }

    fn java(&self, main: &str) -> Result<std::process::Command, String> {
        let (tools, asm) = (self.root.join("tools"), asm_jar()?);
        let build = || {
            let mut compile = javac(&tools)?;
            for folder in ["harness", "generator"].map(source) {
                compile.args(files(&folder)?.iter().map(|file| folder.join(file)));
            }
            run(compile.arg("-cp").arg(&asm))?.success().map(drop)
        };
        self.tools.get_or_init(build).clone()?;
        let mut java = jdk_tool("java")?;
        java.current_dir(&self.root).arg("-cp");
        java.arg(env::join_paths([tools, asm]).map_err(|error| error.to_string())?);
        // The JVM's message for a null pointer names variables and members.
        java.args(["-XX:-ShowCodeDetailsInExceptionMessages", "-Dretraced", "-Xverify:all", main]);
        Ok(java)
    }

    fn run_all<'a>(&self, folder: &str, programs: impl Iterator<Item = &'a String>) -> Result<(), String> {
        run(self.java("harness.LinkPrograms")?.args([folder, INPUT]).args(programs))?.success().map(drop)
    }
}

fn retraced(output: &Path) -> Result<String, String> {
    let files = ["map", "out"].map(|extension| output.with_extension(extension));
    Ok(run(cortado().arg("retrace").args(files))?.success()?.stdout)
}

fn without_frames(text: &str) -> String {
    text.split_inclusive('\n').filter(|line| !line.starts_with(FRAME)).collect()
}

/// Other lines are left empty: retracing takes a line such as `a` for the name of an exception.
fn only_frames(text: &str) -> String {
    text.split_inclusive('\n').map(|line| if line.starts_with(FRAME) { line } else { "\n" }).collect()
}

/// Names may have changed, so the output may have only the kinds of link errors that the input has.
fn links_as_well(input: &Path, output: &Path) -> Result<(), String> {
    let read = |folder: &Path| {
        fs::read_to_string(folder.with_extension("link")).map_err(|error| format!("not linked: {error}"))
    };
    let (known, found) = (read(input)?, read(output)?);
    let kind = |line: &str| line.split(':').next().map(str::to_owned);
    match found.lines().find(|line| !known.lines().any(|old| kind(old) == kind(line))) {
        Some(error) => Err(error.to_owned()),
        None => Ok(()),
    }
}

/// Checks the `gone` and `stays` directives.
fn has_names(subject: &Subject, output: &Path) -> Result<(), String> {
    let mut text = String::new();
    for file in files(output)? {
        text += &String::from_utf8_lossy(&fs::read(output.join(file)).map_err(|error| error.to_string())?);
    }
    let left: Vec<_> = subject.gone.iter().filter(|name| text.contains(*name)).collect();
    let lost: Vec<_> = subject.stays.iter().filter(|name| !text.contains(*name)).collect();
    if left.is_empty() && lost.is_empty() {
        Ok(())
    } else {
        Err(format!("it behaves the same, but still has {left:?} and has lost {lost:?}"))
    }
}
