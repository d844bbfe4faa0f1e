//! Runs programs on HotSpot before and after `cortado opt`, `cortado shrink` and a round trip through DEX, and as
//! native executables, and compares what they print.
//!
//! A test is named `MODE::PROGRAM`. The programs are described in `tests/README.md`.

mod builds;
mod corpus;
mod exceptions;
mod generated;
mod jdk;
mod listings;
mod modes;
mod native;
mod observers;
mod outputs;
mod subjects;
#[path = "../toolchain/mod.rs"]
mod toolchain;

use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Trial};

use builds::Builds;
use corpus::{Corpus, MODES};
use modes::{Mode, Tool};

fn trial(
    name: String,
    corpus: &Arc<Corpus>,
    test: impl FnOnce(&Corpus) -> Result<(), String> + Send + 'static,
) -> Trial {
    let corpus = Arc::clone(corpus);
    Trial::test(name, move || Ok(test(&corpus)?))
}

/// Only the tests that will run, since those decide what is built.
fn native_trials(corpus: &Arc<Corpus>, arguments: &Arguments) -> Result<Vec<Trial>, String> {
    let (mut executables, mut chosen) = (native::Executables::default(), Vec::new());
    for mode in native::MODES {
        for (group, program) in native::programs(corpus)? {
            let name = format!("{}::{program}", mode.name);
            if !arguments.is_filtered_out(&Trial::test(&name, || Ok(()))) {
                executables.choose(group, &program);
                chosen.push((name, mode, group, program));
            }
        }
    }
    let executables = Arc::new(executables);
    let trials = chosen.into_iter().map(|(name, mode, group, program)| {
        let executables = Arc::clone(&executables);
        trial(name, corpus, move |corpus| executables.compare(corpus, mode, group, &program))
    });
    Ok(trials.collect())
}

/// A test of a mode as a whole: its name, the mode, the programs that it needs or else all, and the test.
type Survey =
    (&'static str, Tool, &'static [&'static str], fn(&Corpus, &Builds, usize) -> Result<(), String>);

const SURVEYS: [Survey; 2] = [
    ("variables_and_lines", Tool::DexDebug, listings::DEBUGGED, listings::debug_information_is_kept),
    ("coverage", Tool::DexForEnjarify, &[], listings::translations_cover_the_instructions),
];

/// Likewise, only the tests that will run.
fn build_trials(corpus: &Arc<Corpus>, arguments: &Arguments) -> Result<Vec<Trial>, String> {
    type Test = Box<dyn FnOnce(&Corpus, &Builds) -> Result<(), String> + Send>;
    let (mut builds, mut chosen) = (Builds::new(corpus), Vec::<(String, Test)>::new());
    let subjects = subjects::all(corpus)?;
    let runs = |name: &str| !arguments.is_filtered_out(&Trial::test(name, || Ok(())));
    for (index, mode) in modes::MODES.iter().enumerate() {
        for subject in subjects.iter().filter(|subject| mode.suits(subject)) {
            let (name, program) = (format!("{}::{}", mode.name, subject.name), subject.name.clone());
            if runs(&name) {
                builds.choose(index, subject);
                chosen.push((name, Box::new(move |corpus, builds| builds.judge(corpus, index, &program))));
            }
        }
    }
    for (name, tool, programs, test) in SURVEYS {
        let index = Mode::index_of(tool);
        let (mode, name) = (&modes::MODES[index], format!("{}::{name}", modes::MODES[index].name));
        if runs(&name) {
            let needed =
                subjects.iter().filter(|subject| programs.is_empty() || programs.contains(&&*subject.name));
            needed.filter(|subject| mode.suits(subject)).for_each(|subject| builds.choose(index, subject));
            chosen.push((name, Box::new(move |corpus, builds| test(corpus, builds, index))));
        }
    }
    let builds = Arc::new(builds);
    let trials = chosen.into_iter().map(|(name, test)| {
        let builds = Arc::clone(&builds);
        trial(name, corpus, move |corpus| test(corpus, &builds))
    });
    Ok(trials.collect())
}

fn main() -> Result<ExitCode, String> {
    let arguments = Arguments::from_args();
    let mut folder = tempfile::Builder::new()
        .prefix("programs-")
        .tempdir_in(env!("CARGO_TARGET_TMPDIR"))
        .map_err(|error| error.to_string())?;
    let corpus = Arc::new(Corpus::new(folder.path().to_owned())?);

    // The longest test goes first, so that it overlaps with the others.
    let mut trials = vec![trial("patched_jdk".to_owned(), &corpus, jdk::compiles_the_same)];
    for programs in generated::SLICES {
        trials.push(trial(format!("generated::{programs}"), &corpus, |_| generated::agree(programs)));
    }
    for mode in MODES {
        for program in corpus.names() {
            let name = format!("{}::{program}", mode.name);
            trials.push(trial(name, &corpus, move |corpus| corpus.compare(mode, &program)));
        }
        let name = format!("{}::monitors_stay_paired", mode.name);
        trials.push(trial(name, &corpus, move |corpus| observers::monitors_stay_paired(corpus, mode)));
        if mode.flags.contains(&"--debug") {
            let name = format!("{}::stepping", mode.name);
            trials.push(trial(name, &corpus, move |corpus| {
                observers::stepping_is_the_same(corpus, &corpus.output(mode, observers::STEPPED)?)
            }));
        }
    }
    trials.extend(build_trials(&corpus, &arguments)?);
    trials.extend(native_trials(&corpus, &arguments)?);

    let conclusion = libtest_mimic::run(&arguments, trials);
    if conclusion.has_failed() {
        folder.disable_cleanup(true);
        eprintln!("The classes and their output are kept in {}", folder.path().display());
    }
    Ok(conclusion.exit_code())
}
