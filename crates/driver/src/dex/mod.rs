//! `dex` and `d8`: class files compiled one by one, and merged with any DEX inputs.

mod back_ends;
mod compile;
mod config;
mod d8_synthetics;
mod globals;
pub(crate) mod marker;
pub(crate) mod merge;
pub(crate) mod outputs;
pub(crate) mod profile;
mod source;
mod stages;
pub(crate) mod synthesis;

use std::path::PathBuf;

use cortado_archive::{Bundle, ClassPath, DexOutput, Staged};
use cortado_dexfile::Api;
use cortado_model::{Diagnostic, Origin, Result, bail};
use hashbrown::HashSet;
use rayon::prelude::*;

use self::compile::{BackEnd, Build, Unit};
pub use self::config::{DexConfig, DexOptions, Layout};
use self::merge::{Merged, Part, Place};
use self::outputs::App;
use self::synthesis::Synthesis;
use crate::Statistics;
use crate::dex_input::{class_path, own_class_path};
use crate::shrink::outputs::real_path;
use crate::statistics::first_few;
use crate::world::World;

/// Inputs for [`build`](Self::build), as in `cortado dex`.
pub struct DexJob {
    config: DexConfig,
    bundle: Bundle,
    paths: Vec<(ClassPath, Origin)>,
    /// The entries to compile.
    classes: Vec<usize>,
}

/// A build whose outputs are made, but not yet in their places.
#[derive(Default)]
pub struct DexSummary {
    /// It counts the classes of DEX inputs too, and their bytes.
    pub statistics: Statistics,
    pub warnings: Vec<Diagnostic>,
    staged: Vec<Staged>,
}

impl DexSummary {
    fn count<'f>(&mut self, files: impl Iterator<Item = &'f Vec<u8>>) {
        self.statistics.class_bytes[1] = files.map(|file| file.len() as u64).sum();
        self.statistics.lap("write-dex");
    }

    /// Replaces the outputs.
    pub fn commit(&mut self) -> Result<()> {
        self.staged.drain(..).try_for_each(|staged| staged.commit().map(drop))
    }
}

impl DexJob {
    pub fn open(config: DexConfig) -> Result<Self> {
        let keeps_resources = DexOutput::of(&config.output)? == DexOutput::Archive;
        check_reports(&config)?;
        let bundle = match config.is_drop_in {
            true if config.allows_duplicates => Bundle::open_as_d8(&config.inputs.program)?,
            true if !config.is_bazel_archive => Bundle::open_as_d8(&config.inputs.program)
                .and_then(|it| merge::refuse_duplicates(&it).map(|()| it))?,
            _ => Bundle::open_for_dex(&config.inputs.program, keeps_resources)?,
        };
        if let Some(file) = bundle.dex_files().first().filter(|_| config.layout == Layout::ClassFiles) {
            bail!("{}: --classfile takes no DEX input; `cortado opt` turns it into class files", file.place);
        }
        if let Some(file) = bundle.dex_files().first().filter(|_| !config.inputs.passes.is_empty()) {
            bail!("{}: DEX input is only merged, so the added passes cannot see it", file.place);
        }
        let bundle = crate::passes::apply(bundle, &config.inputs, config.dex.is_debug)?;
        let entries = bundle.entries().iter().enumerate();
        let classes: Vec<_> = entries.filter(|(_, entry)| entry.is_class()).map(|(index, _)| index).collect();
        let mut paths = vec![
            (class_path(&config.inputs.libraries)?, Origin::Library),
            (class_path(&config.inputs.class_path)?, Origin::ClassPath),
            (
                if config.is_drop_in { ClassPath::default() } else { bundle.implied_class_path()? },
                Origin::ClassPath,
            ),
        ];
        // The class files may implement or call the interfaces of the DEX inputs.
        if !classes.is_empty() && config.dex.api < Api::INTERFACE_METHODS {
            paths.push((own_class_path(&bundle)?, Origin::ClassPath));
        }
        Ok(Self { config, bundle, paths, classes })
    }

    pub fn class_count(&self) -> usize {
        self.classes.len()
    }

    /// Calls `progress` for each class file.
    pub fn build(&mut self, progress: &(dyn Fn() + Sync)) -> Result<DexSummary> {
        let mut summary = DexSummary::default();
        // D8 copies no resources, and refuses duplicate classes.
        if !self.config.is_drop_in {
            summary.warnings.extend(first_few(self.bundle.warnings().to_vec(), "about entries"));
        }
        match self.config.layout {
            Layout::ClassFiles => self.build_class_files(progress, &mut summary)?,
            _ => self.build_dex(progress, &mut summary)?,
        }
        summary.warnings.extend(summary.staged.iter_mut().flat_map(Staged::take_warnings));
        Ok(summary)
    }

    fn build_dex(&mut self, progress: &(dyn Fn() + Sync), summary: &mut DexSummary) -> Result<()> {
        self.start_clock(summary);
        let merged = Merged::read(&self.bundle, globals::read(&self.config.globals)?)?;
        self.config.dex.api = merged.level(self.config.dex.api, self.config.infers_api)?;
        summary.statistics.lap("read-dex");
        let (mut parts, synthesis) = self.compile::<cortado_dex::Compiler>(progress, summary)?;
        self.start_clock(summary);
        summary.statistics.classes += merged.parts.len() as u64;
        summary.statistics.class_bytes[0] += merged.bytes;
        parts.extend(merged.parts);
        let mut classes = self.keep_first(parts, summary)?;
        if classes.is_empty() && !self.config.is_drop_in {
            bail!("the inputs have no classes");
        }
        if !self.config.is_intermediate {
            d8_synthetics::finish(&mut classes);
            if merged.bytes > 0 {
                classes.par_iter_mut().for_each(cortado_dexfile::Class::drop_build_annotations);
            }
        }
        summary.statistics.lap("merge");
        let app =
            App { classes, synthesis, markers: merged.markers, has_compiled_code: !self.classes.is_empty() };
        outputs::stage(app, &self.config, &self.bundle, summary)?;
        summary.statistics.lap("write-archive");
        Ok(())
    }

    fn build_class_files(&self, progress: &(dyn Fn() + Sync), summary: &mut DexSummary) -> Result<()> {
        let (parts, synthesis) = self.compile::<cortado_classfile::Writer>(progress, summary)?;
        let classes = self.keep_first(parts, summary)?;
        outputs::stage_mapping(classes.iter().map(|&(class, _)| class), &synthesis, &self.config, summary)?;
        summary.count(classes.iter().map(|(_, bytes)| bytes));
        let files = classes.into_iter().map(|(class, bytes)| (outputs::file_name(class, b".class"), bytes));
        summary.staged.push(outputs::stage_each(files.collect(), &self.config, &self.bundle)?);
        Ok(())
    }

    fn start_clock(&self, summary: &mut DexSummary) {
        if self.config.options.timings {
            summary.statistics.start_clock();
        }
    }

    fn keep_first<C>(&self, parts: Vec<Part<C>>, summary: &mut DexSummary) -> Result<Vec<C>> {
        let mut warnings = Vec::new();
        let is_strict = self.config.is_drop_in && !self.config.allows_duplicates;
        let classes = merge::keep_first(parts, &self.bundle, is_strict, &mut warnings)?;
        if !self.config.allows_duplicates {
            summary.warnings.extend(first_few(warnings, "duplicate classes"));
        }
        Ok(classes)
    }

    fn compile<B: BackEnd>(
        &self,
        progress: &(dyn Fn() + Sync),
        summary: &mut DexSummary,
    ) -> Result<(Vec<Part<B::Class>>, Synthesis)> {
        let run = |world: &World, statistics: &mut Statistics| {
            Build::new(&self.config, &self.bundle, world).compile::<B>(&self.classes, progress, statistics)
        };
        let (world, mut statistics) =
            (World::for_android(&self.bundle, &self.paths, &[]), Statistics::default());
        let mut units = run(&world, &mut statistics)?;
        // A class is known by the name inside it, whatever its path. That is seen only once it has been read.
        let is_misplaced =
            |unit: &&Unit<_>| self.bundle.entries()[unit.entry].class_name() != Some(unit.ty.name());
        let misplaced: Vec<_> = units.iter().filter(is_misplaced).map(|unit| (unit.ty, unit.entry)).collect();
        if misplaced.iter().any(|&(class, _)| world.has_missed(class)) {
            statistics = Statistics::default();
            units = run(&World::for_android(&self.bundle, &self.paths, &misplaced), &mut statistics)?;
        }
        summary.statistics.add(&statistics);
        self.warn(&units, summary);
        Ok(self.parts(units))
    }

    fn warn<C>(&self, units: &[Unit<C>], summary: &mut DexSummary) {
        let (mut seen, mut missing) = (HashSet::new(), Vec::new());
        for unit in units {
            let place = || self.bundle.place(unit.entry);
            for unsupported in &unit.unsupported {
                let message = format_args!("{unsupported}; it throws instead");
                summary.warnings.push(
                    compile::within(Diagnostic::new(message), Some(unsupported.method)).within(place()),
                );
            }
            let new = unit.missing.iter().filter(|missing| seen.insert(missing.class));
            missing.extend(new.map(|missing| Diagnostic::new(missing).within(place())));
        }
        summary.warnings.extend(if self.config.is_drop_in {
            missing
        } else {
            first_few(missing, "missing classes")
        });
    }

    fn parts<C>(&self, units: Vec<Unit<C>>) -> (Vec<Part<C>>, Synthesis) {
        let (mut shared, mut parts, mut synthesis) = (Vec::new(), Vec::new(), Synthesis::default());
        for Unit { entry, ty, class, synthetics, needs, moves, added, .. } in units {
            let (input, place) = (self.bundle.entries()[entry].input, Place::Entry(entry));
            let part = |ty, class, is_synthetic| Part {
                ty,
                class,
                input,
                place: place.clone(),
                is_synthetic,
                is_copy: merge::is_shared(ty),
            };
            parts.push(part(ty, class, false));
            for part in synthetics.into_iter().map(|(ty, class)| part(ty, class, true)) {
                // Which unit has a shared class depends on the threads, so its place must not matter.
                if part.is_copy { shared.push(Part { input: 0, ..part }) } else { parts.push(part) }
            }
            synthesis.needs.extend((!needs.is_empty()).then_some((ty, needs)));
            synthesis.moves.extend(moves);
            synthesis.added.extend(added);
        }
        shared.extend(parts);
        (shared, synthesis)
    }
}

/// Refuses a report that would overwrite an input or another output.
fn check_reports(config: &DexConfig) -> Result<()> {
    let inputs =
        [&config.inputs.program, &config.inputs.libraries, &config.inputs.class_path, &config.globals];
    let profiles = config.dex.art_profiles.iter().map(|(_, output)| output);
    let mut reports = config
        .mapping
        .iter()
        .chain(&config.partitioned_mapping)
        .chain(&config.globals_output)
        .chain(profiles)
        .peekable();
    if reports.peek().is_none() {
        return Ok(());
    }
    let mut taken: HashSet<PathBuf> =
        inputs.into_iter().flatten().chain([&config.output]).map(|it| real_path(it)).collect();
    match reports.find(|path| (path.is_file() || !path.exists()) && !taken.insert(real_path(path))) {
        Some(path) => bail!("{}: a report would overwrite an input or another output", path.display()),
        None => Ok(()),
    }
}
