//! What the command lines of D8 and R8 share: argument files, most flags, and the way a run ends.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use cortado_driver::{Api, DexOptions, Diagnostic, Inputs, Result, Staged, r8_version, read_text};
use cortado_model::bail;
use cortado_rules::{Assertions, Dialect, Rules};

use super::Verbatim;
use super::r8_diagnostics::Reporter;

const SHARED_USAGE: &str = "  \
  --output PATH                A .jar, a .zip or a folder that exists [default: .]
  --lib PATH                   The platform [default: the JDK of JAVA_HOME or PATH]
  --classpath PATH             Classes that are visible but not written
  --min-api N                  The lowest level of Android to run on [default: 21]
  --classfile                  Write class files instead of DEX
  --no-desugaring              Rewrite nothing for the sake of older levels
  --pg-map-output FILE         Write the mapping
  --partition-map-output FILE  Write the mapping as an archive, with an entry for each class
  --art-profile IN OUT         Carry a baseline profile over to the output
  --startup-profile FILE       Put the classes of this profile into the first DEX file
  --force-ea[:SCOPE], --force-da[:SCOPE], --force-pa[:SCOPE]
                               Turn assertions on or off, or leave them, in `a.B`, `a...` or `...`
  --force-ah:a.B.method[:SCOPE]
                               Turn assertions on, and pass each failure to a static method
  --map-diagnostics[:TYPE] FROM TO
                               Report as another of `error`, `warning`, `info` and `none`
  --build-metadata-output FILE Describe the build in JSON
  --thread-count N             How many threads compile
  --version, --help
";

/// Flags that ask for something that we cannot make, with why.
pub type Refused = &'static [(&'static str, &'static str)];

const REFUSED: Refused = &[
    ("--desugared-lib --desugared-lib-pg-conf-output", "the core library is not desugared"),
    (
        "--main-dex-rules --main-dex-list --main-dex-list-output",
        "from API level 21, the lowest that cortado compiles for, Android loads every DEX file itself",
    ),
];

/// The output is right with or without these.
const IGNORED: [&str; 2] = ["--android-platform-build", "--optimize-multidex-for-linearalloc"];

/// Gives the argument after a flag.
pub type Values<'v, 'a> = &'v mut dyn FnMut() -> Result<&'a str>;

/// D8 or R8, with the flags that are its own.
pub trait Tool: Sized {
    const NAME: &str;
    /// What the help says before the shared flags.
    const USAGE: &str;
    const REFUSED: Refused;

    fn usage() -> String {
        [Self::USAGE, SHARED_USAGE].concat()
    }

    /// Returns whether it knows the flag.
    fn flag(&mut self, flag: &str, value: Values) -> Result<bool>;

    /// Refuses flags that do not go together.
    fn validate(&self, flags: &Flags) -> Result<()>;

    fn execute(self, flags: Flags, reporter: &mut Reporter) -> Result<()>;
}

#[derive(Default)]
pub struct Flags {
    pub inputs: Inputs,
    output: Option<PathBuf>,
    pub is_debug: Option<bool>,
    writes_classes: Option<bool>,
    pub api: Option<Api>,
    /// Without the level and the mode.
    pub dex: DexOptions,
    assertions: Vec<Assertions>,
    pub mapping: Option<PathBuf>,
    pub partitioned_mapping: Option<PathBuf>,
    metadata_output: Option<PathBuf>,
    pub threads: Option<NonZeroUsize>,
    warnings: Vec<Diagnostic>,
}

pub fn run<T: Tool>(arguments: &Verbatim, new: impl FnOnce(Rules) -> T) -> ExitCode {
    let mut reporter = Reporter::default();
    let result = arguments.split(Dialect::R8).and_then(|(arguments, rules)| {
        let (arguments, usage) = (expand(&arguments)?, T::usage());
        if arguments.is_empty() {
            bail!("Invalid invocation.\n{}", usage.trim_end());
        } else if arguments.iter().any(|argument| argument == "--help") {
            return crate::print(&usage);
        } else if arguments.iter().any(|argument| argument == "--version") {
            return crate::print(&format!(
                "{} {} (cortado {})\n",
                T::NAME,
                r8_version(),
                env!("CARGO_PKG_VERSION")
            ));
        }
        let mut tool = new(rules);
        let flags = Flags::parse(&arguments, &mut tool, &mut reporter).map_err(Reporter::in_command_line)?;
        flags.warnings.iter().for_each(|warning| reporter.warn(warning));
        if reporter.has_failed() { Ok(()) } else { tool.execute(flags, &mut reporter) }
    });
    reporter.finish(result)
}

/// Replaces each `@file` by its lines.
pub fn expand(arguments: &[&str]) -> Result<Vec<String>> {
    let mut all = Vec::new();
    for &argument in arguments {
        let Some(path) = argument.strip_prefix('@') else {
            all.push(argument.to_owned());
            continue;
        };
        for line in read_text(Path::new(path))?.lines().map(str::trim) {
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

pub fn parse_min_api(flag: &str, text: &str, warnings: &mut Vec<Diagnostic>) -> Result<Api> {
    let Some(api) = crate::dex::parse_level(text) else { bail!("Invalid argument to {flag}: {text}") };
    if api < Api::LOWEST {
        warnings.push(Diagnostic::new(format_args!(
            "{flag} {} is raised to {}, the lowest that cortado compiles for; \
             the output may fail on older devices",
            api.0,
            Api::LOWEST.0
        )));
    }
    Ok(api.max(Api::LOWEST))
}

fn unknown(flag: &str) -> Diagnostic {
    let hint = if flag.contains([' ', '\t', '=']) {
        "\nA flag and its value are two arguments, and take two lines of an argument file."
    } else {
        ""
    };
    Diagnostic::new(format_args!("Unknown option: {flag}{hint}"))
}

impl Flags {
    fn parse<T: Tool>(arguments: &[String], tool: &mut T, reporter: &mut Reporter) -> Result<Self> {
        let (mut flags, mut arguments) = (Self::default(), arguments.iter());
        while let Some(argument) = arguments.next().map(|argument| argument.trim()) {
            let missing = || Diagnostic::new(format_args!("Missing parameter for {argument}."));
            let value = &mut || arguments.next().map(String::as_str).ok_or_else(missing);
            let mut refused = REFUSED.iter().chain(T::REFUSED);
            if let Some((_, why)) = refused.find(|(names, _)| names.split(' ').any(|name| name == argument)) {
                bail!("{argument} is not supported: {why}.");
            } else if !argument.starts_with("--") {
                flags.inputs.program.extend((!argument.is_empty()).then(|| argument.into()));
            } else if !tool.flag(argument, value)? {
                flags.flag(argument, value, reporter)?;
            }
        }
        flags.refuse_with_classes(&[
            ("--art-profile", !flags.dex.art_profiles.is_empty()),
            ("--startup-profile", !flags.dex.startup_profiles.is_empty()),
        ])?;
        tool.validate(&flags)?;
        Ok(flags)
    }

    fn flag(&mut self, flag: &str, value: Values, reporter: &mut Reporter) -> Result<()> {
        let (name, scope) = flag.split_once(':').map_or((flag, None), |(name, scope)| (name, Some(scope)));
        let mut force = |are_enabled| Assertions::new(scope, are_enabled).map(|it| self.assertions.push(it));
        match name {
            "--force-enable-assertions" | "--force-ea" => force(Some(true))?,
            "--force-disable-assertions" | "--force-da" => force(Some(false))?,
            "--force-passthrough-assertions" | "--force-pa" => force(None)?,
            "--force-assertions-handler" | "--force-ah" => {
                self.assertions.push(Assertions::with_handler(scope.unwrap_or_default())?)
            }
            "--map-diagnostics" => reporter.map(scope, value()?, value()?)?,
            _ if scope.is_some() => return Err(unknown(flag)),
            "--debug" | "--release" => {
                choose(&mut self.is_debug, name == "--debug", "--debug and --release")?
            }
            "--classfile" | "--dex" => {
                choose(&mut self.writes_classes, name == "--classfile", "--dex and --classfile")?
            }
            "--output" => self.set_output(value()?)?,
            "--lib" => self.inputs.libraries.push(value()?.into()),
            "--classpath" => self.inputs.class_path.push(value()?.into()),
            "--min-api" => self.set_api(value()?)?,
            "--no-desugaring" => self.dex.skips_desugaring = true,
            "--verbose-synthetic-names" => self.dex.has_long_names = true,
            "--art-profile" => self.dex.art_profiles.push((value()?.into(), value()?.into())),
            "--startup-profile" => self.dex.startup_profiles.push(value()?.into()),
            "--pg-map-output" => self.mapping = Some(value()?.into()),
            "--partition-map-output" => self.partitioned_mapping = Some(value()?.into()),
            "--build-metadata-output" => self.metadata_output = Some(value()?.into()),
            "--thread-count" => {
                let count = value()?;
                let Ok(count) = count.trim().parse() else { bail!("Invalid argument to {name}: {count}") };
                self.threads = Some(count);
            }
            "--api-database" => _ = value()?,
            "--dumpinputtofile" | "--dumpinputtodirectory" => {
                let message = format!("{name} is ignored: {} is not written", value()?);
                self.warnings.push(Diagnostic::new(message));
            }
            _ if IGNORED.contains(&name) => {}
            _ => return Err(unknown(flag)),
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

    fn set_api(&mut self, text: &str) -> Result<()> {
        if self.api.replace(parse_min_api("--min-api", text, &mut self.warnings)?).is_some() {
            bail!("Cannot set multiple --min-api options");
        }
        Ok(())
    }

    pub fn output(&self) -> PathBuf {
        self.output.clone().unwrap_or_else(|| ".".into())
    }

    pub fn writes_classes(&self) -> bool {
        self.writes_classes == Some(true)
    }

    /// Takes flags that are only for DEX, each with whether it was given.
    pub fn refuse_with_classes(&self, flags: &[(&str, bool)]) -> Result<()> {
        match flags.iter().find(|&&(_, is_given)| is_given && self.writes_classes()) {
            Some((flag, _)) => bail!("{flag} is not supported when compiling to class files."),
            None => Ok(()),
        }
    }

    pub fn dex_options(&self, is_debug: bool) -> DexOptions {
        DexOptions { api: self.api.unwrap_or_default(), is_debug, ..self.dex.clone() }
    }

    /// Android never enables assertions, so in DEX they are off unless a flag says otherwise.
    pub fn assertions(&self) -> Vec<Assertions> {
        let default = (!self.writes_classes()).then_some(Assertions::OFF);
        default.into_iter().chain(self.assertions.iter().cloned()).collect()
    }

    /// The file of `--build-metadata-output`, to be committed once the build has succeeded.
    pub fn stage_metadata(&self, switches: &[(&str, bool)]) -> Result<Option<Staged>> {
        let mut options: Vec<_> =
            switches.iter().map(|(name, is_on)| format!("\"{name}\":{is_on}")).collect();
        if !self.writes_classes() {
            options.push(format!("\"minApiLevel\":\"{}\"", self.api.unwrap_or_default().0));
        }
        let text = format!("{{\"options\":{{{}}},\"version\":\"{}\"}}\n", options.join(","), r8_version());
        self.metadata_output.as_ref().map(|path| Staged::file(path, text.as_bytes())).transpose()
    }
}
