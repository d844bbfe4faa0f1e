//! Each program alone through `cortado shrink` or `cortado dex`, compared with its input on HotSpot.
//!
//! Only the chosen programs are built. One JVM runs and links the inputs, and one the outputs of each mode. The
//! runner is no part of a program, so its reflection pins nothing. DEX is first judged by ART's verifier and dexdump,
//! and then turned back into classes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::corpus::{Corpus, Step, asm_jar, printed, write};
use crate::modes::{MODES, Tool, class_path};
use crate::subjects::{Kind, Subject, write_path};
use crate::toolchain::{android, cortado, files, javac, jdk_tool, run, run_limited, source};
use crate::{exceptions, outputs};

const INPUT: &str = "input";
const REFUSALS: [&str; 2] = ["needs --min-api", "cannot be expressed in DEX"];

/// The state of one program in one mode.
#[derive(Default)]
struct Build {
    compiled: Step,
    read_back: Step,
}

/// The state of one mode.
#[derive(Default)]
struct Variant {
    builds: BTreeMap<String, Build>,
    complaints: Step<BTreeMap<String, String>>,
    enjarified: Step,
    ran: Step,
}

pub struct Builds {
    root: PathBuf,
    subjects: BTreeMap<String, (Subject, Step)>,
    tools: Step,
    compiled: Step,
    input_ran: Step,
    variants: [Variant; MODES.len()],
}

impl Builds {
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
        self.variants[mode].builds.insert(subject.name.clone(), Build::default());
    }

    pub fn chosen(&self, mode: usize) -> impl Iterator<Item = &String> {
        self.variants[mode].builds.keys()
    }

    /// The test of one program in one mode.
    pub fn judge(&self, corpus: &Corpus, index: usize, program: &str) -> Result<(), String> {
        let mode = &MODES[index];
        if exceptions::is_inexpressible(mode, program) {
            return match self.compiled(corpus, index, program) {
                Err(error) if REFUSALS.iter().any(|text| error.contains(text)) => Ok(()),
                Err(error) => Err(format!("it must be refused with the level that it needs, but: {error}")),
                Ok(_) => Err("it is listed as inexpressible, but compiles".to_owned()),
            };
        }
        if mode.api.is_some() && mode.tool != Tool::DexForEnjarify {
            self.verify(corpus, index, program)?;
        }
        let Some(reason) = exceptions::failure(mode, program) else {
            return self.compare(corpus, index, program);
        };
        self.compiled(corpus, index, program)?;
        match self.compare(corpus, index, program) {
            Ok(()) => Err(format!("it runs, so this exception is no longer needed: {reason}")),
            Err(_) => Ok(()),
        }
    }

    fn verify(&self, corpus: &Corpus, index: usize, program: &str) -> Result<(), String> {
        android::dexdump(&self.compiled(corpus, index, program)?)?;
        let verify_all = || {
            let (names, apps) = self.all_compiled(corpus, index);
            Ok(names.into_iter().cloned().zip(android::art_complaints(&apps)?).collect())
        };
        let found = &self.variants[index].complaints.get_or_init(verify_all).as_ref()?[program];
        // A line that is not indented names the class of those that follow.
        let messages: String = found.split_inclusive('\n').filter(|line| line.starts_with(' ')).collect();
        let has_rejected_code = found.contains("rejected ") && !found.contains("Superclass ");
        match exceptions::excuse(&exceptions::complaints(&MODES[index], program), "", &messages)? {
            [_, left] if left.is_empty() && !has_rejected_code => Ok(()),
            _ => Err(format!("ART's verifier says:\n{found:.4000}")),
        }
    }

    /// Checks that the output links, and prints what the input prints.
    fn compare(&self, corpus: &Corpus, index: usize, program: &str) -> Result<(), String> {
        let (mode, variant) = (&MODES[index], &self.variants[index]);
        let output = self.classes(corpus, index, program)?;
        let run_inputs =
            || self.run_all(INPUT, self.subjects.keys().filter(|name| self.input(corpus, name).is_ok()));
        self.input_ran.get_or_init(run_inputs).clone()?;
        let want = printed(&self.root.join(INPUT), program)
            .map_err(|error| format!("the input itself fails: {error}"))?;

        let built = self.chosen(index).filter(|name| self.classes(corpus, index, name).is_ok());
        let ran = variant.ran.get_or_init(|| self.run_all(mode.name, built));
        // If the JVM died, the programs before the fatal one still have their verdict.
        let got =
            printed(&self.root.join(mode.name), program).or_else(|error| ran.clone().and(Err(error)))?;
        outputs::prints_the_same(mode, program, &want, &got, &output)?;
        outputs::links_as_well(&self.input(corpus, program)?, &output)?;
        if mode.tool == Tool::Shrink {
            outputs::has_names(&self.subjects[program].0, &output)
        } else {
            Ok(())
        }
    }

    pub fn input(&self, corpus: &Corpus, program: &str) -> Result<PathBuf, String> {
        let ((subject, finished), input) = (&self.subjects[program], self.root.join(INPUT));
        if matches!(subject.kind, Kind::Written | Kind::Generated) {
            self.compiled.get_or_init(|| self.compile_inputs(&input)).clone()?;
        }
        finished.get_or_init(|| subject.finish(corpus, &input)).clone()?;
        Ok(input.join(program))
    }

    fn compile_inputs(&self, input: &Path) -> Result<(), String> {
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

    fn folder(&self, index: usize, program: &str) -> PathBuf {
        self.root.join(MODES[index].name).join(program)
    }

    /// Returns what the mode's command writes: a folder of classes, or an archive of DEX.
    pub fn compiled(&self, corpus: &Corpus, index: usize, program: &str) -> Result<PathBuf, String> {
        let (mode, subject) = (&MODES[index], &self.subjects[program].0);
        let (input, folder) = (self.input(corpus, program)?, self.folder(index, program));
        let output = if mode.api.is_some() { folder.with_extension("zip") } else { folder.clone() };
        let compile = || {
            write_path(&folder, &subject.class_path)?;
            let mut command = mode.command(subject, &input, &folder)?;
            let outcome = run_limited(command.arg("-o").arg(&output))?.success()?;
            write(&folder.with_extension("log"), outcome.to_string().as_bytes())
        };
        self.variants[index].builds[program].compiled.get_or_init(compile).clone()?;
        Ok(output)
    }

    fn all_compiled(&self, corpus: &Corpus, index: usize) -> (Vec<&String>, Vec<PathBuf>) {
        self.chosen(index).filter_map(|name| Some((name, self.compiled(corpus, index, name).ok()?))).unzip()
    }

    /// Returns the folder of classes that HotSpot runs.
    pub fn classes(&self, corpus: &Corpus, index: usize, program: &str) -> Result<PathBuf, String> {
        let (mode, variant) = (&MODES[index], &self.variants[index]);
        let (compiled, folder) = (self.compiled(corpus, index, program)?, self.folder(index, program));
        let read_back = || match mode.tool {
            _ if mode.api.is_none() => Ok(()),
            Tool::DexForEnjarify => {
                let translated = variant.enjarified.get_or_init(|| {
                    let (names, apps) = self.all_compiled(corpus, index);
                    let folders = names.iter().map(|name| self.folder(index, name));
                    android::enjarify(&apps.into_iter().zip(folders).collect::<Vec<_>>())
                });
                match fs::read_to_string(folder.with_extension("err")) {
                    Ok(reasons) => Err(reasons),
                    Err(_) if folder.exists() => Ok(()),
                    Err(_) => translated.clone(),
                }
            }
            tool => {
                let mut command = cortado();
                command.arg("opt").arg(&compiled).args(class_path(&self.subjects[program].0)?).arg("--check");
                command.args((tool == Tool::DexDebug).then_some("--debug")).arg("-o").arg(&folder);
                run_limited(&mut command)?.success().map(drop)
            }
        };
        variant.builds[program].read_back.get_or_init(read_back).clone()?;
        Ok(folder)
    }

    fn java(&self, main: &str) -> Result<Command, String> {
        let (tools, asm) = (self.root.join("tools"), asm_jar()?);
        let build = || {
            let mut compile = javac(&tools)?;
            for folder in ["harness", "generator"].map(source) {
                let is_java = |file: &&PathBuf| file.extension().is_some_and(|extension| extension == "java");
                compile.args(files(&folder)?.iter().filter(is_java).map(|file| folder.join(file)));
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
