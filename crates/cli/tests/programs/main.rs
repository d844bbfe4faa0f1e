//! Runs programs on HotSpot before and after `cortado opt` and `cortado shrink`, and as native executables, and
//! compares what they print.
//!
//! A test is named `MODE::PROGRAM`. The programs are described in `tests/README.md`.

mod corpus;
mod jdk;
mod native;
mod observers;
mod shrink;
mod subjects;
#[path = "../toolchain/mod.rs"]
mod toolchain;

use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Trial};

use corpus::{Corpus, MODES};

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
            let remark = native::unsupported(&program).map(|what| format!(" (unsupported: {what})"));
            let name = format!("{}::{program}{}", mode.name, remark.unwrap_or_default());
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

/// Likewise, only the tests that will run.
fn shrink_trials(corpus: &Arc<Corpus>, arguments: &Arguments) -> Result<Vec<Trial>, String> {
    let (mut shrinker, mut chosen) = (shrink::Shrinker::new(corpus), Vec::new());
    let subjects = subjects::all(corpus)?;
    for (index, mode) in shrink::MODES.iter().enumerate() {
        for subject in subjects.iter().filter(|subject| mode.suits(subject)) {
            let name = format!("{}::{}", mode.name, subject.name);
            if !arguments.is_filtered_out(&Trial::test(&name, || Ok(()))) {
                shrinker.choose(index, subject);
                chosen.push((name, index, subject.name.clone()));
            }
        }
    }
    let shrinker = Arc::new(shrinker);
    let trials = chosen.into_iter().map(|(name, mode, program)| {
        let shrinker = Arc::clone(&shrinker);
        trial(name, corpus, move |corpus| shrinker.compare(corpus, mode, &program))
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
    for mode in MODES {
        for program in corpus.names() {
            let name = format!("{}::{program}", mode.name);
            trials.push(trial(name, &corpus, move |corpus| corpus.compare(mode, &program)));
        }
        let name = format!("{}::monitors_stay_paired", mode.name);
        trials.push(trial(name, &corpus, move |corpus| observers::monitors_stay_paired(corpus, mode)));
        if mode.flags.contains(&"--debug") {
            let name = format!("{}::stepping", mode.name);
            trials.push(trial(name, &corpus, move |corpus| observers::stepping_is_the_same(corpus, mode)));
        }
    }
    trials.extend(shrink_trials(&corpus, &arguments)?);
    trials.extend(native_trials(&corpus, &arguments)?);

    let conclusion = libtest_mimic::run(&arguments, trials);
    if conclusion.has_failed() {
        folder.disable_cleanup(true);
        eprintln!("The classes and their output are kept in {}", folder.path().display());
    }
    Ok(conclusion.exit_code())
}
