//! `cortado ir`.

use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory};
use cortado_driver::{
    After, Api, DexConfig, DexJob, DexOptions, MethodPattern, NativeJob, Result, Staged, Target,
};

use crate::arguments::{Arguments, Passes, Shared, WholeProgram, target_parser};
use crate::{open, open_native, start};

#[derive(Args)]
pub struct Ir {
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    passes: Passes,
    /// `name`, `Class.name` or `package.Class.name`, perhaps with a descriptor; `*` matches any text
    #[arg(long, value_name = "PATTERN")]
    method: String,
    /// A pass, `build-ssa` for before them all, or `all` [default: the last pass]
    #[arg(long, value_name = "PASS")]
    after: Option<String>,
    /// Write a page with every stage side by side, from the first pass to the final code
    #[arg(long, value_name = "FILE", conflicts_with = "after")]
    html: Option<PathBuf>,
    /// With --html, compile as `dex` does
    #[arg(long, requires = "html", conflicts_with_all = ["target", "goal"])]
    dex: bool,
    /// The lowest level of Android to run on [default: 21]
    #[arg(long, value_name = "N", requires = "dex", value_parser = crate::dex::parse_api)]
    min_api: Option<Api>,
    /// Compile as `native` does, and show machine IR, live intervals and code
    #[arg(long, value_parser = target_parser(), conflicts_with_all = ["debug", "goal", "rewrite_limit"])]
    target: Option<Target>,
    #[command(flatten)]
    program: WholeProgram,
}

impl Ir {
    pub fn run(&self) -> Result<String> {
        let (pattern, options) = (self.method.as_str().into(), self.passes.options(&self.shared));
        if let Some(path) = &self.html {
            self.shared.check_page_path(path, self.program.files())?;
            Staged::file(path, self.page(&pattern)?.as_bytes())?.commit()?;
            return Ok(String::new());
        }
        if let Some(target) = self.target {
            let after = self.stage(&NativeJob::stage_names());
            return self.native_job(target)?.dump(&pattern, &after);
        }
        let after = self.stage(&[vec![After::BUILD], options.pass_names()].concat());
        open(&self.shared, options.debug)?.dump(&pattern, &after, &options)
    }

    fn native_job(&self, target: Target) -> Result<NativeJob> {
        open_native(&self.shared, &self.program, self.program.options(&self.shared, target))
    }

    fn page(&self, pattern: &MethodPattern) -> Result<String> {
        let options = self.passes.options(&self.shared);
        match self.target {
            Some(target) => self.native_job(target)?.dump_html(pattern),
            None if self.dex => {
                let dex = DexOptions {
                    api: self.min_api.unwrap_or_default(),
                    is_debug: options.debug,
                    ..DexOptions::default()
                };
                // The name says only that no resources are needed.
                let config = DexConfig::new(start(&self.shared)?, Path::new("classes.dex").into());
                DexJob::open(DexConfig { dex, options, ..config })?.dump_html(pattern)
            }
            None => open(&self.shared, options.debug)?.dump_html(pattern, &options),
        }
    }

    fn stage(&self, stages: &[&str]) -> After {
        match self.after.as_deref() {
            None => After::LastPass,
            Some("all") => After::EveryPass,
            Some(name) if stages.contains(&name) => After::Pass(name.to_owned()),
            Some(name) => {
                let message = format!("there is no pass `{name}`; choose from {}, all", stages.join(", "));
                Arguments::command().error(clap::error::ErrorKind::InvalidValue, message).exit()
            }
        }
    }
}
