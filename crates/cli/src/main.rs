//! The `cortado` command. It exits with 0 for success, 1 for bad input and 2 for bad usage.

mod arguments;
mod compat;
mod dex;
mod help;
mod ir;
mod retrace;
mod shrink;
mod worker;

use std::ffi::OsString;
use std::io::{ErrorKind, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};
use std::time::{Duration, Instant};

use clap::Parser;
use cortado_driver::{
    Diagnostic, Inputs, Job, MethodPattern, NativeJob, NativeOptions, Result, Stage, default_jdk,
};
use indicatif::{ProgressBar, ProgressDrawTarget};

use crate::arguments::{Arguments, Command, Native, Opt, Shared, WholeProgram};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Shorter work is over before a progress bar could be read.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

fn main() -> ExitCode {
    let arguments = match worker::intercept(compat::arguments()) {
        ControlFlow::Continue(arguments) => arguments,
        ControlFlow::Break(status) => return status,
    };
    let result = match Arguments::parse_from(arguments).command {
        Command::D8(arguments) => return compat::d8(&arguments),
        Command::R8(arguments) => return compat::r8(&arguments),
        Command::Proguard(arguments) => return compat::proguard(&arguments),
        Command::Desugar(arguments) => return compat::desugar(&arguments),
        Command::Dexbuilder(arguments) => return compat::dexbuilder(&arguments),
        Command::Dexmerger(arguments) => return compat::dexmerger(&arguments),
        Command::NamedFiles(files) => files.list(),
        Command::Opt(opt) => optimize(&opt),
        Command::Shrink(arguments) => shrink::shrink(&arguments),
        Command::Dex(arguments) => dex::dex(&arguments),
        Command::Why(arguments) => shrink::why(arguments),
        Command::Retrace(verbatim) => retrace::run(&verbatim.arguments),
        Command::Native(native) => build_native(&native),
        Command::Ir(arguments) => arguments.run(),
        Command::Bisect { opt, test } => bisect(&opt, &test),
        Command::Completions { shell } => Ok(help::completions(shell)),
        Command::Manual { folder } => help::write_manual(&folder),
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

fn start_threads(count: Option<NonZeroUsize>) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.map_or(0, usize::from));
    pool.build_global().map_err(|error| Diagnostic::new(error).within("cannot start threads"))
}

/// Starts the threads, and says what to read.
fn start(shared: &Shared) -> Result<Inputs> {
    start_threads(shared.threads)?;
    let paths = |list: &[OsString]| {
        list.iter().filter(|path| !path.is_empty()).map(PathBuf::from).collect::<Vec<_>>()
    };
    let libraries = if shared.lib.is_empty() { Vec::from_iter(default_jdk()) } else { paths(&shared.lib) };
    Ok(Inputs {
        program: shared.inputs.clone(),
        libraries,
        class_path: paths(&shared.classpath),
        passes: Vec::new(),
    })
}

fn open(shared: &Shared, is_debug: bool) -> Result<Job> {
    let inputs = start(shared)?;
    if inputs.libraries.is_empty() && shared.lib.is_empty() {
        eprintln!("warning: no JDK was found, so less can be optimized; set JAVA_HOME or pass --lib");
    }
    Job::open_with(&inputs, is_debug)
}

fn open_native(shared: &Shared, program: &WholeProgram, options: NativeOptions) -> Result<NativeJob> {
    let mut job = NativeJob::open(&start(shared)?, program.main.as_deref(), &program.rules, options)?;
    program.add_opens.iter().try_for_each(|package| job.open_package(package))?;
    if program.pgo_instrument {
        job.instrument();
    } else if !program.pgo.is_empty() {
        job.use_profiles(&program.pgo)?;
    }
    Ok(job)
}

/// For work whose amount is known only at its end. This draws nothing unless on a terminal.
fn with_spinner<T>(message: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = ProgressBar::new_spinner().with_message(message);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let result = work();
    spinner.finish_and_clear();
    result
}

fn build_native(native: &Native) -> Result<String> {
    let (started, shared) = (Instant::now(), &native.shared);
    let options = native.program.options(shared, native.target);
    let why = native.why.as_deref().map(MethodPattern::from);
    let report = native.report.request(shared, native.program.files())?;
    let mut job = open_native(shared, &native.program, options)?;
    report.into_iter().for_each(|request| job.report_to(request));
    let summary = with_spinner("compiling", || job.build(&native.output, native.symbols, why.as_ref()))?;
    summary.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    if shared.timings {
        eprint!("{summary}");
    }
    let (built, bytes) = (&summary.built, std::fs::metadata(&native.output).map_or(0, |file| file.len()));
    let (classes, methods, time) = (built.classes, built.methods.len(), started.elapsed().as_millis());
    Ok(format!("{}{classes} classes, {methods} methods, {bytes} bytes, {time} ms\n", summary.explanation))
}

/// `work` reports each of `count` steps. This draws nothing unless on a terminal.
fn with_progress<T>(count: usize, work: impl FnOnce(&(dyn Fn() + Sync)) -> T) -> T {
    let (start, is_watched) = (Instant::now(), std::io::stderr().is_terminal());
    let bar = ProgressBar::with_draw_target(Some(count as u64), ProgressDrawTarget::hidden());
    let result = work(&|| {
        if is_watched {
            if bar.is_hidden() && start.elapsed() > PROGRESS_DELAY {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(1);
        }
    });
    bar.finish_and_clear();
    result
}

fn optimize(opt: &Opt) -> Result<String> {
    let start = Instant::now();
    let job = open(&opt.shared, opt.options().debug)?;
    let summary = with_progress(job.class_count(), |step| job.optimize(&opt.output, &opt.options(), step))?;
    summary.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let statistics = summary.statistics;
    if opt.shared.timings {
        eprint!("{statistics}");
    }
    Ok(size_summary(statistics.classes, statistics.class_bytes, start))
}

fn size_summary(classes: u64, [before, after]: [u64; 2], start: Instant) -> String {
    format!(
        "{classes} {}, {before} -> {after} bytes ({:+.1}%), {} ms\n",
        if classes == 1 { "class" } else { "classes" },
        (after as f64 - before as f64) * 100.0 / before.max(1) as f64,
        start.elapsed().as_millis()
    )
}

fn bisect(opt: &Opt, test: &[OsString]) -> Result<String> {
    let mut runs = 0;
    let culprit = open(&opt.shared, opt.options().debug)?.bisect(&opt.output, &opt.options(), || {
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
