//! Each job through the library: `compile opt|dex|shrink|shrink-dex|native INPUT OUTPUT [RULES|MAIN]`.

use std::path::{Path, PathBuf};

use cortado_driver::{
    Api, DexConfig, DexJob, DexOptions, Diagnostic, Inputs, Job, NativeJob, NativeOptions, Options, Result,
    Rules, ShrinkConfig, ShrinkJob, Target,
};

/// As in the command. The system's allocator makes every job slower.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Returns the warnings.
fn compile(job: &str, inputs: Inputs, output: &Path, rest: &[PathBuf]) -> Result<Vec<Diagnostic>> {
    let dex = DexOptions { api: Api(26), ..DexOptions::default() };
    match job {
        "opt" => Ok(Job::open(&inputs)?.optimize(output, &Options::default(), &|| {})?.warnings),
        "dex" => {
            let mut summary =
                DexJob::open(DexConfig { dex, ..DexConfig::new(inputs, output.into()) })?.build(&|| {})?;
            summary.commit()?;
            Ok(summary.warnings)
        }
        "shrink" | "shrink-dex" => {
            let config = ShrinkConfig {
                trusts_rules: !rest.is_empty(),
                dex: (job == "shrink-dex").then_some(dex),
                ..ShrinkConfig::new(inputs, Some(output.into()), Rules::read(rest)?)
            };
            Ok(ShrinkJob::open(config)?.shrink()?.warnings)
        }
        "native" => {
            let main = rest.first().and_then(|name| name.to_str());
            let job = NativeJob::open(&inputs, main, &[], NativeOptions::new(Target::HOST))?;
            Ok(job.build(output, false, None)?.warnings)
        }
        _ => Err(Diagnostic::new(format_args!("there is no job `{job}`"))),
    }
}

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [job, input, output, rest @ ..] = &arguments[..] else {
        return Err(Diagnostic::new("usage: compile JOB INPUT OUTPUT [RULES|MAIN]"));
    };
    for warning in compile(&job.to_string_lossy(), Inputs::new([input]), output, rest)? {
        eprintln!("warning: {warning}");
    }
    Ok(())
}
