//! `cortado d8`: the flags that are D8's own.

use std::path::PathBuf;
use std::process::ExitCode;

use cortado_driver::{DexConfig, Layout, Result, Staged, default_jdk};
use cortado_model::bail;

use super::Verbatim;
use super::flags::{self, Flags, Refused, Tool, Values};
use super::r8_diagnostics::Reporter;

#[derive(Default)]
pub(super) struct D8 {
    layout: Layout,
    is_intermediate: bool,
    globals: Vec<PathBuf>,
    globals_output: Option<PathBuf>,
    input_mapping: Option<PathBuf>,
}

pub fn run(arguments: &Verbatim) -> ExitCode {
    flags::run(arguments, |_| D8::default())
}

impl Tool for D8 {
    const NAME: &str = "D8";

    const USAGE: &str = "\
Usage: d8 [OPTIONS] [@ARGFILE] INPUT...

Compiles class files to DEX, and merges DEX files, as D8 does. An argument file has one argument on each line.

  --debug, --release           Whether to keep local variables [default: --debug]
  --intermediate               The output will be merged with others
  --file-per-class             Write a/B.dex for each class
  --file-per-class-file        The same, with synthetic classes in the file of their origin
  --globals-output PATH        Write the classes that an application has only once here
  --globals PATH               Merge such classes in
  --verbose-synthetic-names    Name the classes of lambdas `A$$ExternalSyntheticLambda0`
  --pg-map FILE                The mapping that the inputs were renamed by
";

    const REFUSED: Refused = &[];

    fn flag(&mut self, flag: &str, value: Values) -> Result<bool> {
        match flag {
            "--intermediate" => self.is_intermediate = true,
            "--file-per-class" => self.layout = Layout::PerClass,
            "--file-per-class-file" => self.layout = Layout::PerClassFile,
            "--globals" => self.globals.push(value()?.into()),
            "--globals-output" => {
                let path = value()?;
                if let Some(earlier) = self.globals_output.replace(path.into()) {
                    bail!("Cannot output globals both to '{}' and '{path}'", earlier.display());
                }
            }
            "--pg-map" => self.input_mapping = Some(value()?.into()),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn validate(&self, flags: &Flags) -> Result<()> {
        let for_dex = [
            ("--file-per-class", self.layout == Layout::PerClass),
            ("--file-per-class-file", self.layout == Layout::PerClassFile),
            ("--globals", !self.globals.is_empty()),
            ("--globals-output", self.globals_output.is_some()),
        ];
        flags.refuse_with_classes(&for_dex)?;
        if self.is_for_merging() && !flags.dex.startup_profiles.is_empty() {
            bail!("D8 startup layout is not supported in intermediate mode");
        }
        if !self.is_for_merging() && self.globals_output.is_some() {
            bail!("--globals-output needs --intermediate.");
        }
        if flags.inputs.program.is_empty() && self.globals.is_empty() {
            bail!("There are no input files.");
        }
        Ok(())
    }

    fn execute(self, mut flags: Flags, reporter: &mut Reporter) -> Result<()> {
        crate::start_threads(flags.threads)?;
        let is_debug = flags.is_debug != Some(false);
        let metadata = flags.stage_metadata(&[("isDebugModeEnabled", is_debug)])?;
        if flags.inputs.libraries.is_empty() {
            flags.inputs.libraries.extend(default_jdk());
        }
        let mut summary = crate::dex::run(DexConfig {
            output: flags.output(),
            dex: flags.dex_options(is_debug),
            is_drop_in: true,
            infers_api: flags.api.is_none(),
            layout: if flags.writes_classes() { Layout::ClassFiles } else { self.layout },
            is_intermediate: self.is_for_merging(),
            globals: self.globals,
            globals_output: self.globals_output,
            assertions: flags.assertions(),
            input_mapping: self.input_mapping,
            mapping: flags.mapping,
            partitioned_mapping: flags.partitioned_mapping,
            inputs: flags.inputs,
            ..DexConfig::default()
        })?;
        summary.warnings.iter().for_each(|warning| reporter.warn(warning));
        if !reporter.has_failed() {
            summary.commit()?;
            metadata.map(Staged::commit).transpose()?;
        }
        Ok(())
    }
}

impl D8 {
    fn is_for_merging(&self) -> bool {
        self.is_intermediate || self.layout != Layout::Numbered
    }
}
