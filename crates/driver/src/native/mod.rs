//! `native`: a program and the JDK's classes as one executable.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cortado_ir::Body;
use cortado_model::{Diagnostic, MethodRef, Result, Type};
use cortado_native::{Analyzed, Built, NativePlatform, Options};
use cortado_program::{Class, ClosedWorld, Failure, Guidance, Profile, Roots, Universe};
use cortado_report::{MethodStages, stages_page};
use cortado_rules::Rules;

use crate::dump::select_stages;
use crate::native_inputs::NativeInputs;
use crate::native_metadata::add_metadata;
use crate::report::{check_match_count, check_page_path};
use crate::statistics::write_phases;
use crate::{After, Inputs, MethodPattern, ReportRequest};

mod report;

pub struct NativeJob {
    inputs: NativeInputs,
    rules: Rules,
    main_class: Type,
    runtime: Cow<'static, [u8]>,
    options: Options,
    guidance: Guidance,
    report: Option<ReportRequest>,
}

pub struct NativeSummary {
    pub built: Built,
    pub reached_classes: usize,
    pub reached_methods: usize,
    pub analysis_time: Duration,
    pub warnings: Vec<Diagnostic>,
    /// The paths to the methods that were asked about.
    pub explanation: String,
}

impl std::fmt::Display for NativeSummary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write_phases(f, &[&[("analyze", self.analysis_time)], &self.built.phases[..]].concat())?;
        let counts = [
            ("classes reached", self.reached_classes),
            ("classes laid out", self.built.classes),
            ("methods reached", self.reached_methods),
            ("methods compiled", self.built.methods.len()),
            ("code bytes", self.built.code_bytes),
            ("data bytes", self.built.data_bytes),
        ];
        counts.iter().try_for_each(|(what, count)| writeln!(f, "{what:<31}{count:>12}"))
    }
}

impl NativeJob {
    /// `main` is a binary name, and defaults to the manifest's.
    pub fn open(inputs: &Inputs, main: Option<&str>, rules: &[PathBuf], options: Options) -> Result<Self> {
        let inputs = NativeInputs::open(inputs)?;
        let runtime = cortado_embedded::runtime(options.target.name()).map_err(Diagnostic::new)?;
        let mut rules = Rules::read(rules)?;
        add_metadata(&inputs.bundle, &mut rules)?;
        Ok(Self {
            main_class: inputs.main_class(main)?,
            inputs,
            rules,
            runtime,
            options,
            guidance: Guidance::None,
            report: None,
        })
    }

    /// `package` is as `java --add-opens` takes it, with or without `=ALL-UNNAMED`.
    pub fn open_package(&mut self, package: &str) -> Result<()> {
        self.inputs.open_package(package)
    }

    /// Makes the executable write a profile when it runs.
    pub fn instrument(&mut self) {
        self.guidance = Guidance::Instrument;
    }

    /// Optimizes by the sum of these profiles.
    pub fn use_profiles(&mut self, paths: &[PathBuf]) -> Result<()> {
        let mut profile = Profile::default();
        for path in paths {
            let added = std::fs::read(path).map_err(Diagnostic::new).and_then(|bytes| profile.add(&bytes));
            added.map_err(|error| error.within(path.display()))?;
        }
        self.guidance = Guidance::Use(profile);
        Ok(())
    }

    /// Makes [`Self::build`] write a report too.
    pub fn report_to(&mut self, request: ReportRequest) {
        self.report = Some(request);
    }

    fn profile_warning(&self, analyzed: &Analyzed) -> Option<Diagnostic> {
        let is_program =
            |body: &Body| analyzed.world.universe.get(body.method.owner).is_some_and(Class::is_program);
        let is_foreign = matches!(self.guidance, Guidance::Use(_))
            && !analyzed.plan.measured_methods(&analyzed.world).any(is_program);
        is_foreign
            .then(|| Diagnostic::new("the profile has none of this program's methods; is it another's?"))
    }

    fn with_analysis<T>(&self, rules: &Rules, work: impl FnOnce(&mut Analyzed) -> Result<T>) -> Result<T> {
        let (universe, platform) =
            (Universe::new(&self.inputs), NativePlatform::new(self.options, &self.runtime)?);
        let roots = Roots {
            rules,
            service_providers: self.inputs.service_providers()?,
            trusts_rules: false,
            is_compatible: true,
        };
        let analyzed = Analyzed::new(&universe, &platform, roots, self.main_class, &self.guidance);
        self.inputs.bundle.check_made_classes()?;
        let mut analyzed = analyzed?;
        let result = work(&mut analyzed);
        // Freeing them takes a thirtieth of a large build, and nothing need wait for it.
        let bodies = std::mem::take(&mut analyzed.world.bodies);
        rayon::spawn(move || drop(bodies));
        result
    }

    /// With `has_symbols`, it has symbols and debug information. On failure `output` is untouched.
    pub fn build(
        &self,
        output: &Path,
        has_symbols: bool,
        explain: Option<&MethodPattern>,
    ) -> Result<NativeSummary> {
        let start = Instant::now();
        self.report.iter().try_for_each(|request| check_page_path(&request.path, [output]))?;
        let mut inventory = None;
        let summary = self.with_analysis(&self.rules, |analyzed| {
            analyzed.itemizes = self.report.is_some();
            let (world, analysis_time) = (&analyzed.world, start.elapsed());
            let built = analyzed.build(&self.inputs, &self.options, has_symbols, &self.runtime, output)?;
            inventory = analyzed.itemizes.then(|| report::inventory(analyzed, &built));
            let explained = world
                .methods
                .iter()
                .filter(|&&method| explain.is_some_and(|pattern| pattern.matches(method)));
            Ok(NativeSummary {
                built,
                reached_classes: world.classes.len(),
                reached_methods: world.methods.len(),
                analysis_time,
                warnings: self
                    .inputs
                    .warnings()
                    .iter()
                    .chain(&self.rules.warnings)
                    .chain(&world.rules.warnings)
                    .cloned()
                    .chain(self.profile_warning(analyzed))
                    .chain(unsupported(world))
                    .collect(),
                explanation: explained
                    .map(|&method| {
                        format!("{method}{}\n", world.path_to(method).skip(1).map(line).collect::<String>())
                    })
                    .collect(),
            })
        })?;
        if let (Some(request), Some(inventory)) = (&self.report, inventory) {
            self.write_report(request, inventory, output, has_symbols)?;
        }
        Ok(summary)
    }

    /// The reachable methods that match: after a pass, or else as machine IR, intervals and code.
    pub fn dump(&self, pattern: &MethodPattern, after: &After) -> Result<String> {
        self.with_analysis(&self.rules, |analyzed| {
            let mut text = String::new();
            for &method in analyzed.world.methods.iter().filter(|&&method| pattern.matches(method)) {
                let mut stages: Vec<(&str, String)> = Vec::new();
                let code = analyzed.describe(method, &self.options, &mut |pass, body: &Body| {
                    stages.push((pass, body.to_string()))
                })?;
                text += &select_stages(stages, after, &Self::stage_names());
                if !matches!(after, After::Pass(_)) {
                    _ = writeln!(text, "{}", code.text);
                }
            }
            if text.is_empty() { Err(pattern.no_match("reachable method")) } else { Ok(text) }
        })
    }

    /// A page that shows the reachable methods that match at every stage. Nothing is written.
    pub fn dump_html(&self, pattern: &MethodPattern) -> Result<String> {
        self.with_analysis(&self.rules, |analyzed| {
            let methods: Vec<_> =
                analyzed.world.methods.iter().copied().filter(|&it| pattern.matches(it)).collect();
            check_match_count(methods.len(), pattern, "reachable method")?;
            let trace = |method| {
                let mut stages = MethodStages::new(method);
                let code = analyzed
                    .describe(method, &self.options, &mut |pass, body| stages.add_body(pass, body))?;
                code.listings.into_iter().for_each(|listing| stages.add(listing));
                Ok(stages)
            };
            let all = methods.into_iter().map(trace).collect::<Result<Vec<_>>>()?;
            Ok(stages_page(&all, self.options.target.name()))
        })
    }

    pub fn stage_names() -> Vec<&'static str> {
        use cortado_opt::Pipeline;
        let stages = [
            vec!["link", "inline"],
            Pipeline::Native.pass_names(),
            Pipeline::Loops.pass_names(),
            vec!["lower"],
            Pipeline::Lowered.pass_names(),
        ];
        let mut names = Vec::new();
        for name in stages.concat() {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }
}

/// How many of the JDK's own methods a warning shows at each end of a run of them.
const SHOWN_IN_JDK: usize = 2;

fn line(method: MethodRef) -> String {
    format!("\n    from {}", method.to_string().replace('/', "."))
}

/// Without the middle of long stretches inside the JDK, which `--why` shows.
fn short_path(world: &ClosedWorld, method: MethodRef) -> String {
    let is_program = |method: &MethodRef| world.universe.get(method.owner).is_some_and(Class::is_program);
    let (path, mut text) = (world.path_to(method).collect::<Vec<_>>(), String::new());
    for run in path.chunk_by(|a, b| is_program(a) == is_program(b)) {
        if is_program(&run[0]) || run.len() <= 2 * SHOWN_IN_JDK + 1 {
            text.extend(run.iter().copied().map(line));
            continue;
        }
        text.extend(run[..SHOWN_IN_JDK].iter().copied().map(line));
        _ = write!(text, "\n    through {} more methods of the JDK", run.len() - 2 * SHOWN_IN_JDK);
        text.extend(run[run.len() - SHOWN_IN_JDK..].iter().copied().map(line));
    }
    text
}

/// One warning for each distinct thing, with the first path that reached it.
fn unsupported(world: &ClosedWorld) -> impl Iterator<Item = Diagnostic> {
    let mut seen = hashbrown::HashSet::new();
    world.unsupported.iter().filter(move |item| seen.insert(item.what.clone())).map(|item| {
        let what = match item.failure {
            Failure::NoClass => format!("missing class {}", item.what.replace('/', ".")),
            Failure::NoNativeCode => format!("unsupported native method {}", item.what),
            Failure::Unsupported => format!("unsupported: {}", item.what),
            _ => format!("cannot be linked: {}", item.what),
        };
        Diagnostic::new(format_args!(
            "{what}; it throws an error if it runs{}",
            short_path(world, item.method)
        ))
    })
}
