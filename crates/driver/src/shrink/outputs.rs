//! Puts each class where its input was, with the resources around it, and stages each group's outputs.

use std::path::{Path, PathBuf};

use cortado_archive::{Bundle, Edit, Entry, Manifest, Staged, to_utf8};
use cortado_classfile::ClassFile;
use cortado_model::{Diagnostic, Result, Type, bail};
use cortado_program::{ClassSource, Item, Pin};
use cortado_rules::Destination;
use cortado_shrink::resources::Resources;
use cortado_shrink::{Config, Shrunk, WrittenClass};
use rayon::prelude::*;

use super::inputs::{Place, ShrinkInputs};
use super::{ShrinkConfig, ShrinkSummary};

pub(crate) fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}
use crate::Options;
use crate::job::optimize_class;
use crate::statistics::first_few;

/// Refuses paths that would overwrite each other, or an input with a report.
pub(super) fn check_paths<'d>(
    config: &ShrinkConfig,
    reports: impl Iterator<Item = &'d Destination>,
) -> Result<()> {
    let outputs = config.groups.iter().flat_map(|group| &group.outputs).map(|output| &*output.path);
    // The written code would rely on changes to classes that are not written.
    let mut unwritten =
        config.groups.iter().filter(|group| group.outputs.is_empty()).flat_map(|it| &it.inputs);
    if let (Some(input), Some(_)) = (unwritten.next(), outputs.clone().next()) {
        bail!(
            "{}: no -outjars follows this input; add one, or make it one of the -libraryjars",
            input.path.display()
        );
    }
    let mut taken = hashbrown::HashSet::<PathBuf>::new();
    let inputs = config.groups.iter().flat_map(|group| &group.inputs);
    let folders: Vec<PathBuf> =
        inputs.filter(|input| input.path.is_dir()).map(|input| real_path(&input.path)).collect();
    if let Some(output) = outputs.clone().find(|output| folders.contains(&real_path(output))) {
        bail!("{}: this folder is an input, and would keep the classes that are removed", output.display());
    }
    for output in outputs.filter(|path| path.extension().is_some() && !path.is_dir()) {
        if !taken.insert(real_path(output)) {
            bail!("{}: two outputs have this name", output.display());
        }
    }
    taken.extend(
        config
            .groups
            .iter()
            .flat_map(|group| group.inputs.iter().chain(&group.outputs))
            .map(|it| real_path(&it.path)),
    );
    for report in reports {
        if let Destination::File(path) = report
            && (path.is_file() || !path.exists())
            && !taken.insert(real_path(path))
        {
            bail!("{}: a report would overwrite an input or another output", path.display());
        }
    }
    Ok(())
}

pub(super) struct Outputs<'j> {
    pub inputs: &'j ShrinkInputs,
    pub config: &'j ShrinkConfig,
    pub dropped: &'j [Place],
}

impl Outputs<'_> {
    /// Takes the bytes of the classes out of `shrunk`.
    pub fn stage(
        &self,
        shrunk: &mut Shrunk,
        config: &Config,
        summary: &mut ShrinkSummary,
    ) -> Result<Vec<Staged>> {
        let (edits, mut staged) = (self.class_edits(shrunk), Vec::new());
        let resources = Resources::new(&shrunk.program, &shrunk.names, config);
        for (group, edits) in edits.into_iter().enumerate() {
            let mut edited = self.edited(&resources, group, edits, summary)?;
            count_classes(&edited, 1, summary)?;
            for output in &self.config.groups[group].outputs {
                staged.push(edited.split_off(|name| output.accepts(name)).stage(&output.path)?);
            }
        }
        Ok(staged)
    }

    /// One group's entries, with `edits` for its classes, and what has become of its resources.
    pub fn edited(
        &self,
        resources: &Resources,
        group: usize,
        mut edits: Vec<Edit>,
        summary: &mut ShrinkSummary,
    ) -> Result<Bundle> {
        let (bundle, options) = (&self.inputs.bundles[group], &self.config.rules.options);
        let is_left_out = |entry: &Entry| self.config.dex.is_some() && entry.is_class();
        let mut is_done: Vec<bool> = bundle.entries().iter().map(is_left_out).collect();
        edits.iter().for_each(|edit| is_done[edit.from] = true);
        let follow = |index| {
            let mut warnings = Vec::new();
            Ok((self.other_edit(resources, group, index, &mut warnings)?, warnings))
        };
        let others: Vec<Result<_>> =
            (0..is_done.len()).into_par_iter().filter(|&index| !is_done[index]).map(follow).collect();
        let mut all_warnings = Vec::new();
        for other in others {
            let (edit, warnings) = other?;
            edits.extend(edit);
            all_warnings.extend(warnings);
        }
        summary.warnings.extend(match options.verbose {
            true => all_warnings,
            false => first_few(all_warnings, "about entries, which the rule -verbose lists"),
        });
        let is_kept = |name: &[u8]| !self.config.trusts_rules || options.keep_directories.matches(name);
        let mut edited = bundle.edited(edits, &is_kept)?;
        summary.warnings.extend(edited.warnings().iter().cloned());
        edited.store(|name| options.dont_compress.matches(name));
        count_classes(bundle, 0, summary)?;
        Ok(edited)
    }

    pub fn optimize_intact_classes(&self, shrunk: &mut Shrunk) -> Result<()> {
        let (program, options) = (&shrunk.program, Options { timings: false, ..self.config.options });
        let optimize = |class: &mut WrittenClass| {
            let is_left =
                class.bytes.is_some() || program.pins.of(Item::Class(class.ty)).contains(Pin::VERBATIM);
            if let Some(file) = program.class(class.ty).file.as_ref().filter(|_| !is_left) {
                class.bytes = optimize_class(file.bytes(), &program.universe, &options)
                    .map_err(|error| error.within(self.inputs.place(class.ty.name())))?;
            }
            Ok(())
        };
        shrunk.written.classes.par_iter_mut().map(optimize).collect::<Vec<_>>().into_iter().collect()
    }

    /// By group. A class that a pass made goes beside its host, or else beside the first class that is written.
    fn class_edits(&self, shrunk: &mut Shrunk) -> Vec<Vec<Edit>> {
        let (inputs, classes) = (self.inputs, std::mem::take(&mut shrunk.written.classes));
        let mut edits = vec![Vec::new(); inputs.bundles.len()];
        let first = classes
            .iter()
            .filter(|class| class.bytes.is_some())
            .find_map(|class| inputs.base_of(class.ty.name()));
        let is_unloadable = |&ty: &Type| shrunk.program.universe.unloadable(ty).is_some();
        let unloadable = inputs.program_classes().into_iter().filter(is_unloadable);
        for ty in classes.iter().filter(|class| class.bytes.is_none()).map(|class| class.ty).chain(unloadable)
        {
            inputs.places_of(ty.name()).for_each(|(group, index)| edits[group].push(Edit::copy(index)));
        }
        for WrittenClass { ty, bytes, .. } in classes.into_iter().filter(|class| class.bytes.is_some()) {
            let own_or_host = [Some(ty), shrunk.program.class(ty).host].into_iter().flatten();
            let place = own_or_host.filter_map(|ty| inputs.base_of(ty.name())).next().or(first);
            let (group, from) = place.expect("a pass makes a class only for code that is written");
            let name = [&to_utf8(shrunk.names.class(ty).name()), &b".class"[..]].concat();
            edits[group].push(Edit { from, name: Some(name), content: bytes });
        }
        edits
    }

    /// For an entry that is not the class file of a live class.
    fn other_edit(
        &self,
        resources: &Resources,
        group: usize,
        index: usize,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Edit>> {
        let bundle = &self.inputs.bundles[group];
        let entry = &bundle.entries()[index];
        let mut warn = |message: String| warnings.push(Diagnostic::new(message).within(bundle.place(index)));
        let name = match entry.class_name() {
            _ if entry.is_directory() || self.dropped.contains(&(group, index)) => return Ok(None),
            None | Some(b"module-info") => {
                let is_needed = Manifest::is_named(entry.name())
                    && bundle.is_multi_release()
                    && self.config.dex.is_none();
                let is_dropped = self.config.drops_resources && !is_needed;
                return if is_dropped { Ok(None) } else { resources.follow(bundle, index, warnings) };
            }
            Some(name) => name,
        };
        let bytes = bundle.read(index)?;
        let declared = ClassFile::parse(&bytes).map_err(|error| error.within(bundle.place(index)))?.ty;
        if declared.name() != name {
            warn(format!(
                "it holds {}, which no loader finds here; it is copied as it is",
                declared.source_name()
            ));
            return Ok(Some(Edit::copy(index)));
        }
        if entry.release().is_some() && !bundle.is_multi_release() {
            return Ok(Some(Edit::copy(index)));
        }
        if let Some((winner, kept)) = self.inputs.base_of(name).filter(|&(winner, _)| winner != group) {
            warn(format!("duplicate class; {} is kept", self.inputs.bundles[winner].place(kept)));
        }
        Ok(None)
    }
}

/// `side` is 0 for the input and 1 for the output.
fn count_classes(bundle: &Bundle, side: usize, summary: &mut ShrinkSummary) -> Result<()> {
    for (index, _) in bundle.entries().iter().enumerate().filter(|(_, entry)| entry.is_class()) {
        summary.classes[side] += 1;
        summary.class_bytes[side] += bundle.size(index)?;
    }
    Ok(())
}
