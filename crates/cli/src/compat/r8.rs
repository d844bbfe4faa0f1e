//! `cortado r8`: the flags that are R8's own.

use std::path::PathBuf;
use std::process::ExitCode;

use cortado_driver::{Diagnostic, Result, ShrinkConfig, Staged};
use cortado_model::bail;
use cortado_rules::Rules;

use super::flags::{self, Flags, Refused, Tool, Values};
use super::r8_diagnostics::Reporter;
use super::{Verbatim, as_drop_in};

#[derive(Default)]
pub(super) struct R8 {
    rule_files: Vec<PathBuf>,
    rules: Rules,
    drops_resources: bool,
    configuration_output: Option<PathBuf>,
}

pub fn run(arguments: &Verbatim) -> ExitCode {
    flags::run(arguments, |rules| R8 { rules, ..R8::default() })
}

impl Tool for R8 {
    const NAME: &str = "R8";

    const USAGE: &str = "\
Usage: r8 [OPTIONS] [@ARGFILE] INPUT...

Shrinks class files as R8 does. An argument file has one argument on each line.

  --release, --debug           Whether to optimize [default: --release]
  --pg-conf FILE               Rules
  --pg-compat                  Read the rules as ProGuard does
  --pg-conf-output FILE        Write all rules in force
  --map-id-template TEXT       The mapping's id, with %MAP_HASH
  --source-file-template TEXT  Every class's source file, with %MAP_ID and %MAP_HASH
  --no-tree-shaking            Remove nothing
  --no-minification            Rename nothing
  --no-data-resources          Write only classes
";

    const REFUSED: Refused = &[
        ("--feature", "an application cannot be split into feature modules"),
        ("--android-resources --android-resources-usage-log", "Android's resources are not shrunk"),
        ("--pg-map", "mappings are not composed; retrace with each in turn"),
        ("--configuration-analysis-data-output", "ask `cortado why` what a rule keeps"),
    ];

    fn flag(&mut self, flag: &str, value: Values) -> Result<bool> {
        let options = &mut self.rules.options;
        match flag {
            "--pg-conf" => self.rule_files.push(value()?.into()),
            "--pg-compat" => self.rules.is_compatible = true,
            "--pg-conf-output" => self.configuration_output = Some(value()?.into()),
            "--map-id-template" => options.map_id_template = Some(template(value()?, &["%MAP_HASH"])?),
            "--source-file-template" => {
                options.source_file_template = Some(template(value()?, &["%MAP_ID", "%MAP_HASH"])?)
            }
            "--no-tree-shaking" => options.dont_shrink = true,
            "--no-minification" => options.dont_obfuscate = true,
            "--no-data-resources" => self.drops_resources = true,
            // It is about feature modules, of which there are none.
            "--isolated-splits" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn validate(&self, flags: &Flags) -> Result<()> {
        flags.refuse_with_classes(&[("--min-api", flags.api.is_some())])
    }

    fn execute(mut self, flags: Flags, reporter: &mut Reporter) -> Result<()> {
        self.read_rules(&flags, reporter)?;
        crate::start_threads(flags.threads)?;
        let (metadata, output) = (self.stage_metadata(&flags)?, flags.output());
        let config = as_drop_in(ShrinkConfig {
            dex: (!flags.writes_classes()).then(|| flags.dex_options(flags.is_debug == Some(true))),
            drops_resources: self.drops_resources,
            mapping: flags.mapping,
            partitioned_mapping: flags.partitioned_mapping,
            configuration_output: self.configuration_output,
            ..ShrinkConfig::new(flags.inputs, Some(output), self.rules)
        });
        if config.groups.iter().all(|group| group.inputs.is_empty()) {
            return Err(Reporter::in_command_line(Diagnostic::new("There are no input files.")));
        }
        let summary = crate::shrink::run(config)?;
        summary.warnings.iter().for_each(|warning| reporter.warn(warning));
        metadata.map(Staged::commit).transpose()?;
        crate::print(&summary.printed)
    }
}

impl R8 {
    fn read_rules(&mut self, flags: &Flags, reporter: &mut Reporter) -> Result<()> {
        let rules = &mut self.rules;
        self.rule_files.iter().try_for_each(|path| rules.add_file(path))?;
        if flags.is_debug == Some(true) {
            rules.add_text("--debug", "-dontoptimize -keepattributes LineNumberTable,SourceFile")?;
            let warning = Diagnostic::new("--debug keeps lines, but not the names of local variables");
            rules.warnings.extend(flags.writes_classes().then_some(warning));
        }
        rules.options.assertions = flags.assertions();
        for handler in flags.assertions().iter().filter_map(|assertions| assertions.handler) {
            let (class, name) = (handler.owner.source_name(), handler.name);
            let rule = format!(
                "-keep,allowobfuscation class {class} {{ static void {name}(java.lang.Throwable); }}"
            );
            rules.add_text("--force-assertions-handler", &rule)?;
        }
        let options = &mut rules.options;
        let has_mapping =
            flags.mapping.is_some() || flags.partitioned_mapping.is_some() || options.print_mapping.is_some();
        if !has_mapping && options.source_file_template.as_ref().is_some_and(|text| text.contains('%')) {
            bail!("--source-file-template refers to the mapping, so it needs --pg-map-output.");
        }
        options.allow_access_modification |= !rules.is_compatible && !options.dont_optimize;
        for group in &mut options.groups {
            if !std::mem::take(&mut group.outputs).is_empty() {
                rules.warnings.push(Diagnostic::new("Ignoring option: -outjars"));
            }
        }
        // R8 reads only the last of an entry's filters.
        let inputs = options.groups.iter_mut().flat_map(|group| &mut group.inputs);
        inputs.chain(&mut options.library_jars).for_each(|entry| entry.archives.clear());
        reporter.relax(options);
        Ok(())
    }

    fn stage_metadata(&self, flags: &Flags) -> Result<Option<Staged>> {
        let options = &self.rules.options;
        flags.stage_metadata(&[
            ("isDebugModeEnabled", flags.is_debug == Some(true)),
            ("isProGuardCompatibilityModeEnabled", self.rules.is_compatible),
            ("isShrinkingEnabled", !options.dont_shrink),
            ("isOptimizationsEnabled", !options.dont_optimize),
            ("isObfuscationEnabled", !options.dont_obfuscate),
            ("isAccessModificationEnabled", options.allow_access_modification),
        ])
    }
}

fn template(text: &str, variables: &[&str]) -> Result<String> {
    let mut uses = text.match_indices('%').map(|(start, _)| &text[start..]);
    if let Some(rest) = uses.find(|rest| !variables.iter().any(|variable| rest.starts_with(variable))) {
        bail!("Invalid template variable starting with {rest}");
    }
    Ok(text.into())
}
