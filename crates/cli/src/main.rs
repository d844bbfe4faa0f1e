//! The `cortado` command. It exits with 0 for success, 1 for bad input and 2 for bad usage.

mod arguments;

use std::ffi::OsString;
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};
use std::time::{Duration, Instant};

use clap::{CommandFactory, Parser};
use cortado_driver::{After, Diagnostic, Inputs, Job, Result, Stage, default_jdk};
use indicatif::{ProgressBar, ProgressDrawTarget};

use crate::arguments::{Arguments, Command, Opt, Shared};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Shorter work is over before a progress bar could be read.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Opt(opt) => optimize(&opt),
        Command::Ir { shared, method, after } => print_ir(&shared, &method, after),
        Command::Bisect { opt, test } => bisect(&opt, &test),
    };
    match result.and_then(|text| print(&text)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(1)
        }
    }
}

/// A reader such as `head` may leave early.
fn print(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(error).within("standard output"))
        }
        _ => Ok(()),
    }
}

fn open(shared: &Shared) -> Result<Job> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(shared.threads.map_or(0, usize::from));
    pool.build_global().map_err(|error| Diagnostic::new(error).within("cannot start threads"))?;
    let paths = |list: &[OsString]| {
        list.iter().filter(|path| !path.is_empty()).map(PathBuf::from).collect::<Vec<_>>()
    };
    let libraries = if shared.lib.is_empty() { Vec::from_iter(default_jdk()) } else { paths(&shared.lib) };
    if libraries.is_empty() && shared.lib.is_empty() {
        eprintln!("warning: no JDK was found, so less can be optimized; set JAVA_HOME or pass --lib");
    }
    Job::open(&Inputs { program: shared.inputs.clone(), libraries, class_path: paths(&shared.classpath) })
}

fn optimize(opt: &Opt) -> Result<String> {
    let start = Instant::now();
    let job = open(&opt.shared)?;
    let bar = ProgressBar::with_draw_target(Some(job.class_count() as u64), ProgressDrawTarget::hidden());
    let is_watched = std::io::stderr().is_terminal();
    let summary = job.optimize(&opt.output, &opt.options(), &|| {
        if is_watched {
            if bar.is_hidden() && start.elapsed() > PROGRESS_DELAY {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(1);
        }
    });
    bar.finish_and_clear();
    let summary = summary?;
    summary.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let statistics = summary.statistics;
    if opt.shared.timings {
        eprint!("{statistics}");
    }
    let ([before, after], classes) = (statistics.class_bytes, statistics.classes);
    Ok(format!(
        "{classes} {}, {before} -> {after} bytes ({:+.1}%), {} ms\n",
        if classes == 1 { "class" } else { "classes" },
        (after as f64 - before as f64) * 100.0 / before.max(1) as f64,
        start.elapsed().as_millis()
    ))
}

fn print_ir(shared: &Shared, pattern: &str, after: Option<String>) -> Result<String> {
    let options = shared.options();
    let stages = [vec![After::BUILD], options.pass_names()].concat();
    let after = match after {
        None => After::LastPass,
        Some(name) if name == "all" => After::EveryPass,
        Some(name) if stages.contains(&name.as_str()) => After::Pass(name),
        Some(name) => {
            let message = format!("there is no pass `{name}`; choose from {}, all", stages.join(", "));
            Arguments::command().error(clap::error::ErrorKind::InvalidValue, message).exit()
        }
    };
    open(shared)?.dump(&pattern.into(), &after, &options)
}

fn bisect(opt: &Opt, test: &[OsString]) -> Result<String> {
    let mut runs = 0;
    let culprit = open(&opt.shared)?.bisect(&opt.output, &opt.options(), || {
        let mut command = std::process::Command::new(&test[0]);
        let status = command
            .args(&test[1..])
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
        let passed = status.map_err(|error| Diagnostic::new(error).within(test[0].display()))?.success();
        runs += 1;
        eprintln!("run {runs} {}", if passed { "passes" } else { "fails" });
        Ok(passed)
    })?;
    let stage = match culprit.stage {
        Stage::Translation => "none: the test fails when the method only goes to SSA and back".to_owned(),
        Stage::Rewrite { number, pass, kind } => {
            format!(
                "{pass}, rewrite {number} ({kind}); compare `cortado ir --rewrite-limit {}` with {number}",
                number - 1
            )
        }
    };
    Ok(format!("method: {}\npass: {stage}\n", Diagnostic::new(culprit.method)))
}
