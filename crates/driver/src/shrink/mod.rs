//! `shrink` and `why`: a whole program made smaller, with its resources and reports.

mod config;
mod dex;
mod inputs;
pub(crate) mod outputs;
mod report;
mod roots;

use std::sync::Arc;
use std::time::{Duration, Instant};

use cortado_archive::Staged;
use cortado_model::{Diagnostic, Result, bail};
use cortado_program::{ClassSource, ClosedWorld, Item, matching_items};
use cortado_report::Inventory;
use cortado_rules::{Destination, Dialect, Inherited, Specification};
use cortado_shrink::reports::{self, Checks};
use cortado_shrink::{Config, DexTarget, Program, Shrunk};

pub use self::config::ShrinkConfig;
use self::inputs::ShrinkInputs;
use self::outputs::Outputs;
use self::roots::{NOTHING_KEPT, Roots};

pub struct ShrinkJob {
    config: ShrinkConfig,
    inputs: Arc<ShrinkInputs>,
    roots: Roots,
    opening_time: Duration,
}

#[derive(Default)]
pub struct ShrinkSummary {
    /// Before and after, as are the bytes.
    pub classes: [u64; 2],
    pub class_bytes: [u64; 2],
    pub warnings: Vec<Diagnostic>,
    /// The reports that go to standard output.
    pub printed: String,
    /// The wall time of each phase, in order.
    pub phases: Vec<(&'static str, Duration)>,
}

/// The timings.
impl std::fmt::Display for ShrinkSummary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        crate::statistics::write_phases(f, &self.phases)
    }
}

/// What is learnt from the first analysis. A report that nobody asked for is empty.
#[derive(Default)]
struct Findings {
    seeds: String,
    usage: String,
    explanation: String,
    checks: Checks,
    warnings: Vec<Diagnostic>,
    inventory: Option<Inventory>,
}

#[derive(Clone, Copy, PartialEq)]
enum Report {
    Configuration,
    Seeds,
    Usage,
    Mapping,
}

impl ShrinkJob {
    pub fn open(mut config: ShrinkConfig) -> Result<Self> {
        let start = Instant::now();
        let inputs = ShrinkInputs::open(&config)?;
        if !inputs.has_platform()? {
            bail!(
                "no library has java.lang.Object; set JAVA_HOME, or name a JDK with `--lib` or -libraryjars"
            );
        }
        if config.rules.dialect == Dialect::R8 {
            inputs.bundles.iter().try_for_each(crate::dex::merge::refuse_duplicates)?;
        }
        let roots = Roots::find(&inputs, &config)?;
        if !config.ignores_embedded_rules {
            roots::add_embedded_rules(&inputs, &mut config.rules)?;
        }
        Ok(Self { config, inputs: Arc::new(inputs), roots, opening_time: start.elapsed() })
    }

    fn core_config(&self) -> Result<Config<'_>> {
        let ShrinkConfig { ref rules, trusts_rules, is_drop_in, .. } = self.config;
        let options = &rules.options;
        let writes_mapping = self.config.mapping.is_some()
            || self.config.partitioned_mapping.is_some()
            || options.print_mapping.is_some();
        let dex = self.config.dex.as_ref().map(|dex| DexTarget {
            api: dex.api,
            desugars: !dex.skips_desugaring,
            is_debug: dex.is_debug,
            traces_sources: dex.has_profiles(),
        });
        let is_debug = dex.is_some_and(|dex| dex.is_debug);
        Ok(Config {
            rules,
            dex,
            main_classes: self.roots.main_classes.clone(),
            other_roots: self.roots.others.clone(),
            service_providers: self.inputs.service_providers()?,
            trusts_rules,
            is_compatible: rules.is_compatible,
            removes: !options.dont_shrink,
            optimizes: !options.dont_optimize && !is_debug,
            renames: !options.dont_obfuscate && (trusts_rules || writes_mapping),
            repackages: !is_drop_in || dex.is_some() && !is_debug,
            is_module: self.roots.is_module,
            widens_access: !is_drop_in || options.allow_access_modification,
            writes_mapping,
            keeps_lines: !trusts_rules
                || is_debug
                || writes_mapping
                || options.keep_attributes.matches(b"LineNumberTable"),
            check: self.config.options.check,
        })
    }

    fn destinations(&self) -> Vec<(Report, Destination)> {
        let (config, options) = (&self.config, &self.config.rules.options);
        let all = [
            (Report::Configuration, config.configuration_output.clone().map(Destination::File)),
            (Report::Configuration, options.print_configuration.clone()),
            (Report::Seeds, options.print_seeds.clone()),
            (Report::Usage, options.print_usage.clone()),
            (Report::Mapping, config.mapping.clone().map(Destination::File)),
            (Report::Mapping, options.print_mapping.clone()),
        ];
        let mut wanted: Vec<_> =
            all.into_iter().filter_map(|(report, place)| Some((report, place?))).collect();
        wanted.dedup_by_key(|(report, place)| match place {
            Destination::File(path) => (*report, Some(outputs::real_path(path))),
            Destination::StandardOutput => (*report, None),
        });
        wanted
    }

    fn inspect(&self, world: &ClosedWorld) -> Result<Findings> {
        self.inputs.bundles.iter().try_for_each(|bundle| bundle.check_made_classes())?;
        let options = &self.config.rules.options;
        if !world.classes.iter().any(|&ty| world.universe.is_output(ty)) {
            let remarks: String = world.rules.warnings.iter().map(|warning| format!("\n{warning}")).collect();
            match self.config.rules.dialect {
                Dialect::Cortado => bail!("{NOTHING_KEPT}{remarks}"),
                Dialect::ProGuard => bail!("the output has no classes, since no -keep option matches any"),
                Dialect::R8 => {}
            }
        }
        let classes = self.inputs.program_classes();
        let missing = reports::missing_classes(world, options, self.config.is_drop_in)?;
        let matching = |specifications: &[Specification]| -> Vec<Item> {
            let matched =
                matching_items(world.universe, &classes, specifications, Inherited::None).into_iter();
            matched
                .map(|matched| matched.item)
                .filter(|item| world.universe.is_output(item.class()))
                .collect()
        };
        Ok(Findings {
            inventory: self.config.report.as_ref().map(|_| Inventory::new(world, self.product())),
            warnings: world
                .rules
                .warnings
                .iter()
                .chain(&world.open_reflection)
                .cloned()
                .chain(missing)
                .collect(),
            seeds: options.print_seeds.as_ref().map(|_| reports::seeds(world)).unwrap_or_default(),
            usage: options.print_usage.as_ref().map(|_| reports::usage(world)).unwrap_or_default(),
            explanation: reports::explain(world, &matching(&options.why_are_you_keeping)),
            checks: Checks::new(
                world,
                &matching(&options.check_discard),
                &matching(&options.check_enum_unboxed),
                &matching(&options.check_kotlin_metadata_discarded),
            ),
        })
    }

    /// Writes the outputs and the reports. None is replaced until all are made.
    pub fn shrink(&self) -> Result<ShrinkSummary> {
        let (config, destinations) = (self.core_config()?, self.destinations());
        let profiles = self.config.dex.iter().flat_map(|dex| &dex.art_profiles).map(|(_, output)| output);
        let page = self.config.report.as_ref().map(|request| &request.path);
        let others: Vec<_> = profiles
            .chain(&self.config.partitioned_mapping)
            .chain(page)
            .cloned()
            .map(Destination::File)
            .collect();
        outputs::check_paths(
            &self.config,
            destinations.iter().map(|(_, destination)| destination).chain(&others),
        )?;
        let profiles = self.config.dex.as_ref().map(dex::Profiles::read).transpose()?.unwrap_or_default();
        let mut findings = Findings::default();
        let mut inspect = |world: &ClosedWorld| self.inspect(world).map(|found| findings = found);
        let mut shrunk = cortado_shrink::shrink(&*self.inputs, &config, &mut inspect)?;
        findings.checks.verify(&shrunk.program, &config)?;

        let mut summary = ShrinkSummary { printed: findings.explanation, ..ShrinkSummary::default() };
        summary.warnings.extend(self.inputs.warnings().chain(config.rules.warnings.iter().cloned()));
        summary.warnings.extend(findings.warnings.into_iter().chain(shrunk.warnings.drain(..)));
        let mut staged =
            self.stage(&mut shrunk, &config, &profiles, &mut summary, findings.inventory.as_mut())?;
        for (report, destination) in destinations {
            let text = match report {
                Report::Configuration => config.rules.configuration(),
                Report::Seeds => &findings.seeds,
                Report::Usage => &findings.usage,
                Report::Mapping => shrunk.written.mapping.as_ref().map_or("", |mapping| &mapping.text),
            };
            match destination {
                Destination::StandardOutput => summary.printed += text,
                Destination::File(path) => staged.push(Staged::file(&path, text.as_bytes())?),
            }
        }
        if let (Some(path), Some(mapping)) = (&self.config.partitioned_mapping, &shrunk.written.mapping) {
            staged.push(crate::dex::outputs::stage_partitions(&mapping.text, path)?);
        }
        if let (Some(request), Some(inventory)) = (&self.config.report, findings.inventory) {
            staged.push(self.stage_report(request, inventory, summary.class_bytes, &profiles)?);
            shrunk.timings.lap("report");
        }
        for output in staged {
            summary.warnings.extend(output.commit()?.warnings);
        }
        // Each output of a group repeats what it had to say of the inputs.
        let mut seen = hashbrown::HashSet::new();
        summary.warnings.retain(|warning| seen.insert(warning.to_string()));
        shrunk.timings.lap("write-archives");
        summary.phases = [vec![("open", self.opening_time)], shrunk.timings.phases].concat();
        Ok(summary)
    }

    /// Makes the outputs, and charges their bytes to any inventory.
    fn stage(
        &self,
        shrunk: &mut Shrunk,
        config: &Config,
        profiles: &dex::Profiles,
        summary: &mut ShrinkSummary,
        inventory: Option<&mut Inventory>,
    ) -> Result<Vec<Staged>> {
        let outputs =
            Outputs { inputs: &self.inputs, config: &self.config, dropped: &self.roots.dropped_modules };
        if let Some(options) = &self.config.dex {
            inventory.into_iter().for_each(|inventory| inventory.charge_dex(shrunk, options.api));
            return outputs.stage_dex(shrunk, config, options, profiles, summary);
        }
        if config.optimizes {
            outputs.optimize_intact_classes(shrunk)?;
        }
        inventory.into_iter().try_for_each(|inventory| inventory.charge_class_files(shrunk))?;
        outputs.stage(shrunk, config, summary)
    }

    /// Why the classes or members that `name` stands for are kept. Nothing is written.
    pub fn explain(&self, name: &str) -> Result<String> {
        let mut text = String::new();
        Program::analyze(&*self.inputs, &self.core_config()?, &[], &mut |world| {
            text = reports::explain(world, &reports::items_named(world, name)?);
            Ok(())
        })?;
        // Names come from the input, and must not steer the terminal.
        Ok(Diagnostic::new(text).to_string())
    }
}
