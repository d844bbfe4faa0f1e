//! `cortado r8`: R8's flags and argument files.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use cortado_driver::{Diagnostic, Inputs, Result, ShrinkConfig};
use cortado_model::bail;
use cortado_rules::{Assertions, Dialect, R8_VERSION, Rules};

use super::r8_diagnostics::Reporter;
use super::{Verbatim, as_drop_in};

const USAGE: &str = "\
Usage: r8 --classfile [OPTIONS] [@ARGFILE] INPUT...

Shrinks class files as R8 does. An argument file has one argument on each line.

  --classfile                  Write class files; DEX cannot be written
  --output PATH                A .jar, a .zip or a folder that exists [default: .]
  --lib PATH                   The platform [default: the JDK of JAVA_HOME or PATH]
  --classpath PATH             Classes that are visible but not written
  --release, --debug           Whether to optimize [default: --release]
  --pg-conf FILE               Rules
  --pg-compat                  Read the rules as ProGuard does
  --pg-conf-output FILE        Write all rules in force
  --pg-map-output FILE         Write the mapping
  --map-id-template TEXT       The mapping's id, with %MAP_HASH
  --source-file-template TEXT  Every class's source file, with %MAP_ID and %MAP_HASH
  --no-tree-shaking            Remove nothing
  --no-minification            Rename nothing
  --no-data-resources          Write only classes
  --force-ea[:SCOPE], --force-da[:SCOPE], --force-pa[:SCOPE]
                               Turn assertions on or off, or leave them, in `a.B`, `a...` or `...`
  --map-diagnostics[:TYPE] FROM TO
                               Report as another of `error`, `warning`, `info` and `none`
  --build-metadata-output FILE Describe the build in JSON
  --thread-count N             How many threads compile
  --version, --help
";

/// Flags that ask for something that we cannot make, with why.
const REFUSED: &[(&str, &str)] = &[
    (
        "--min-api --desugared-lib --desugared-lib-pg-conf-output --main-dex-rules --main-dex-list \
         --main-dex-list-output --feature --android-resources --android-resources-usage-log --art-profile \
         --startup-profile",
        "it is for DEX output",
    ),
    ("--pg-map", "mappings are not composed; retrace with each in turn"),
    ("--partition-map-output", "write the mapping with --pg-map-output"),
    ("--configuration-analysis-data-output", "ask `cortado why` what a rule keeps"),
    ("--force-assertions-handler --force-ah", "a failed assertion can only throw"),
];

/// These change nothing in class output.
const IGNORED: [&str; 4] = [
    "--no-desugaring",
    "--android-platform-build",
    "--isolated-splits",
    "--optimize-multidex-for-linearalloc",
];

#[derive(Default)]
struct Command {
    inputs: Inputs,
    output: Option<PathBuf>,
    rule_files: Vec<PathBuf>,
    rules: Rules,
    is_debug: Option<bool>,
    writes_classes: Option<bool>,
    drops_resources: bool,
    mapping: Option<PathBuf>,
    configuration_output: Option<PathBuf>,
    metadata_output: Option<PathBuf>,
    threads: Option<NonZeroUsize>,
}

pub fn run(arguments: &Verbatim) -> ExitCode {
    let mut reporter = Reporter::default();
    let result = arguments.split(Dialect::R8).and_then(|(arguments, rules)| {
        let arguments = expand(&arguments)?;
        if arguments.is_empty() {
            bail!("Invalid invocation.\n{}", USAGE.trim_end());
        } else if arguments.iter().any(|argument| argument == "--help") {
            return crate::print(USAGE);
        } else if arguments.iter().any(|argument| argument == "--version") {
            return crate::print(&format!("R8 {} (cortado {})\n", version(), env!("CARGO_PKG_VERSION")));
        }
        let command = Command::parse(&arguments, rules, &mut reporter);
        command.map_err(Reporter::in_command_line)?.execute(&mut reporter)
    });
    reporter.finish(result)
}

fn version() -> String {
    R8_VERSION.map(|part| part.to_string()).join(".")
}

/// Replaces each `@file` by its lines.
fn expand(arguments: &[&str]) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for &argument in arguments {
        let Some(path) = argument.strip_prefix('@') else {
            all.push(argument.to_owned());
            continue;
        };
        let text = std::fs::read_to_string(path).map_err(|error| Diagnostic::new(error).within(path))?;
        for line in text.trim_start_matches('\u{feff}').lines() {
            if line.starts_with('@') {
                bail!("{path}: an argument file cannot name another: {line}");
            }
            all.push(line.to_owned());
        }
    }
    Ok(all)
}

/// For a pair of flags that exclude each other.
fn choose(choice: &mut Option<bool>, value: bool, flags: &str) -> Result<()> {
    if choice.replace(value) == Some(!value) {
        bail!("Cannot compile in both {flags} mode.");
    }
    Ok(())
}

impl Command {
    fn parse(arguments: &[String], rules: Rules, reporter: &mut Reporter) -> Result<Self> {
        let (mut command, mut arguments) = (Self { rules, ..Self::default() }, arguments.iter());
        while let Some(argument) = arguments.next().map(|argument| argument.trim()) {
            let missing = || Diagnostic::new(format_args!("Missing parameter for {argument}."));
            if argument.starts_with("--") {
                command.flag(
                    argument,
                    &mut || arguments.next().map(String::as_str).ok_or_else(missing),
                    reporter,
                )?;
            } else if !argument.is_empty() {
                command.inputs.program.push(argument.into());
            }
        }
        if command.writes_classes != Some(true) {
            bail!("DEX output is not supported. Pass --classfile, and give the classes to d8.");
        }
        Ok(command)
    }

    fn flag<'a>(
        &mut self,
        flag: &str,
        value: &mut dyn FnMut() -> Result<&'a str>,
        reporter: &mut Reporter,
    ) -> Result<()> {
        let (name, scope) = flag.split_once(':').map_or((flag, None), |(name, scope)| (name, Some(scope)));
        let options = &mut self.rules.options;
        let mut force =
            |are_enabled| Assertions::new(scope, are_enabled).map(|it| options.assertions.push(it));
        match name {
            "--force-enable-assertions" | "--force-ea" => force(Some(true))?,
            "--force-disable-assertions" | "--force-da" => force(Some(false))?,
            "--force-passthrough-assertions" | "--force-pa" => force(None)?,
            "--map-diagnostics" => reporter.map(scope, value()?, value()?)?,
            _ if let Some((_, why)) =
                REFUSED.iter().find(|(flags, _)| flags.split(' ').any(|it| it == name)) =>
            {
                bail!("{name} is not supported: {why}.")
            }
            _ if scope.is_some() => bail!("Unknown option: {flag}"),
            "--debug" | "--release" => {
                choose(&mut self.is_debug, name == "--debug", "--debug and --release")?
            }
            "--classfile" | "--dex" => {
                choose(&mut self.writes_classes, name == "--classfile", "--dex and --classfile")?
            }
            "--output" => self.set_output(value()?)?,
            "--lib" => self.inputs.libraries.push(value()?.into()),
            "--classpath" => self.inputs.class_path.push(value()?.into()),
            "--pg-conf" => self.rule_files.push(value()?.into()),
            "--pg-compat" => self.rules.is_compatible = true,
            "--pg-conf-output" => self.configuration_output = Some(value()?.into()),
            "--pg-map-output" => self.mapping = Some(value()?.into()),
            "--build-metadata-output" => self.metadata_output = Some(value()?.into()),
            "--map-id-template" => options.map_id_template = Some(template(value()?, &["%MAP_HASH"])?),
            "--source-file-template" => {
                options.source_file_template = Some(template(value()?, &["%MAP_ID", "%MAP_HASH"])?)
            }
            "--no-tree-shaking" => options.dont_shrink = true,
            "--no-minification" => options.dont_obfuscate = true,
            "--no-data-resources" => self.drops_resources = true,
            "--thread-count" => {
                let count = value()?;
                let Ok(count) = count.trim().parse() else { bail!("Invalid argument to {name}: {count}") };
                self.threads = Some(count);
            }
            "--api-database" => _ = value()?,
            "--dumpinputtofile" | "--dumpinputtodirectory" => {
                self.rules
                    .warnings
                    .push(Diagnostic::new(format_args!("{name} is ignored: {} is not written", value()?)));
            }
            _ if IGNORED.contains(&name) => {}
            _ => bail!("Unknown option: {flag}"),
        }
        Ok(())
    }

    fn set_output(&mut self, name: &str) -> Result<()> {
        let path = Path::new(name);
        if let Some(earlier) = self.output.replace(path.into()) {
            bail!("Cannot output both to '{}' and '{name}'", earlier.display());
        }
        let is_archive =
            |extension: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension));
        if !is_archive("jar") && !is_archive("zip") && !path.is_dir() {
            bail!("Invalid output: {name}\nOutput must be a .zip or .jar archive or an existing directory");
        }
        Ok(())
    }

    fn read_rules(&mut self, reporter: &mut Reporter) -> Result<()> {
        let rules = &mut self.rules;
        self.rule_files.iter().try_for_each(|path| rules.add_file(path))?;
        if self.is_debug == Some(true) {
            rules.add_text("--debug", "-dontoptimize -keepattributes LineNumberTable,SourceFile")?;
            rules.warnings.push(Diagnostic::new("--debug keeps lines, but not the names of local variables"));
        }
        let options = &mut rules.options;
        let has_mapping = self.mapping.is_some() || options.print_mapping.is_some();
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

    fn execute(mut self, reporter: &mut Reporter) -> Result<()> {
        self.read_rules(reporter)?;
        crate::start_threads(self.threads)?;
        let metadata = self.metadata_output.take().map(|path| (path, self.metadata()));
        let output = self.output.unwrap_or_else(|| ".".into());
        let config = as_drop_in(ShrinkConfig {
            drops_resources: self.drops_resources,
            mapping: self.mapping,
            configuration_output: self.configuration_output,
            ..ShrinkConfig::new(self.inputs, Some(output), self.rules)
        });
        if config.groups.iter().all(|group| group.inputs.is_empty()) {
            return Err(Reporter::in_command_line(Diagnostic::new("There are no input files.")));
        }
        let summary = crate::shrink::run(config)?;
        summary.warnings.iter().for_each(|warning| reporter.warn(warning));
        if let Some((path, text)) = metadata {
            std::fs::write(&path, text).map_err(|error| Diagnostic::new(error).within(path.display()))?;
        }
        crate::print(&summary.printed)
    }

    fn metadata(&self) -> String {
        let options = &self.rules.options;
        let switches = [
            ("isDebugModeEnabled", self.is_debug == Some(true)),
            ("isProGuardCompatibilityModeEnabled", self.rules.is_compatible),
            ("isShrinkingEnabled", !options.dont_shrink),
            ("isOptimizationsEnabled", !options.dont_optimize),
            ("isObfuscationEnabled", !options.dont_obfuscate),
            ("isAccessModificationEnabled", options.allow_access_modification),
        ];
        let switches = switches.map(|(name, is_on)| format!("\"{name}\":{is_on}")).join(",");
        format!("{{\"options\":{{{switches}}},\"version\":\"{}\"}}\n", version())
    }
}

fn template(text: &str, variables: &[&str]) -> Result<String> {
    let mut uses = text.match_indices('%').map(|(start, _)| &text[start..]);
    if let Some(rest) = uses.find(|rest| !variables.iter().any(|variable| rest.starts_with(variable))) {
        bail!("Invalid template variable starting with {rest}");
    }
    Ok(text.into())
}
