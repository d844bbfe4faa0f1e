//! Spreads the classes over DEX files, and stages those with the reports that go with them.

use std::num::NonZeroUsize;
use std::path::Path;

use cortado_android::Sharing;
use cortado_archive::{Bundle, DexOutput, MadeFile, Staged, to_utf8, zip_of};
use cortado_dexfile::{Class, WriteOptions, write, write_single};
use cortado_mapping::{ClassWriter, Mapping, MappingFile};
use cortado_model::{Result, Symbol, Type, bail};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::marker::{Tool, marker};
use super::profile::Profile;
use super::synthesis::{Follower, Synthesis};
use super::{DexConfig, DexSummary, Layout, globals};
use crate::read_text;

/// All that is written.
pub(super) struct App {
    /// Sorted by name.
    pub classes: Vec<Class>,
    pub synthesis: Synthesis,
    /// Those of the DEX inputs.
    pub markers: Vec<Symbol>,
    pub has_compiled_code: bool,
}

pub(super) fn file_name(class: Type, suffix: &[u8]) -> Vec<u8> {
    [&to_utf8(class.name()), suffix].concat()
}

pub(super) fn stage(
    mut app: App,
    config: &DexConfig,
    bundle: &Bundle,
    summary: &mut DexSummary,
) -> Result<()> {
    let startup = stage_profiles(&app, config, &mut summary.staged)?;
    let types = app.classes.iter().map(|class| class.ty);
    let map_id = stage_mapping(types, &app.synthesis, config, summary)?;
    let mut markers = std::mem::take(&mut app.markers);
    if app.has_compiled_code || markers.is_empty() {
        markers.push(marker(Tool::D8, &config.dex, map_id.as_deref()));
    }
    markers.sort_unstable_by_key(|marker| marker.bytes());
    markers.dedup();
    let options = WriteOptions { api: config.dex.api, markers, startup, ..WriteOptions::default() };
    if let Some(path) = &config.globals_output {
        summary.staged.push(stage_globals(&mut app, path, config.layout, &options)?);
    }
    let staged = if config.layout == Layout::Numbered {
        let files = write(app.classes, &options)?;
        summary.count(files.iter());
        let has_resources = !config.is_drop_in && DexOutput::of(&config.output)? == DexOutput::Archive;
        let resources = if has_resources { bundle } else { &Bundle::default() };
        match config.only_file {
            Some(number) => stage_only_file(files, number, &config.output)?,
            None => resources.stage_dex(files, &config.output)?,
        }
    } else {
        let suffix: &[u8] = if config.is_bazel_archive { b".class.dex" } else { b".dex" };
        let files = write_each(groups(app, config.layout), suffix, &options)?;
        summary.count(files.iter().map(|(_, content)| content));
        stage_each(files, config, bundle)?
    };
    summary.staged.push(staged);
    Ok(())
}

fn stage_only_file(files: Vec<Vec<u8>>, number: NonZeroUsize, output: &Path) -> Result<Staged> {
    if files.len() > 1 {
        bail!("Cannot fit requested classes in a single dex file ({} are needed)", files.len());
    }
    let named = |file| (DexOutput::numbered_name(number.get() - 1), file);
    Bundle::stage_files(files.into_iter().map(named).collect(), output)
}

/// Stages an output with a file for each class.
pub(super) fn stage_each(mut files: Vec<MadeFile>, config: &DexConfig, bundle: &Bundle) -> Result<Staged> {
    if !config.is_bazel_archive {
        return Bundle::stage_files(files, &config.output);
    }
    for (index, entry) in bundle.entries().iter().enumerate().filter(|(_, entry)| !entry.is_class()) {
        files.push((entry.name().to_vec(), bundle.read(index)?.into_owned()));
    }
    Staged::file(&config.output, &zip_of(&files)?)
}

/// Returns the classes that go into the first file.
fn stage_profiles(app: &App, config: &DexConfig, staged: &mut Vec<Staged>) -> Result<Vec<Type>> {
    if !config.dex.has_profiles() {
        return Ok(Vec::new());
    }
    let (follower, mut first) = (Follower::new(&app.classes, &app.synthesis), Vec::new());
    for (input, output) in &config.dex.art_profiles {
        staged.push(Staged::file(output, &follower.follow(&Profile::read(input)?).text())?);
    }
    for path in &config.dex.startup_profiles {
        first.extend(follower.follow(&Profile::read(path)?).rules().map(|(item, _)| item.class()));
    }
    let mut seen = HashSet::new();
    first.retain(|&class| seen.insert(class));
    Ok(first)
}

/// Returns the mapping's id. No name and no line of the input changes, so an earlier mapping still holds.
pub(super) fn stage_mapping(
    classes: impl Iterator<Item = Type>,
    synthesis: &Synthesis,
    config: &DexConfig,
    summary: &mut DexSummary,
) -> Result<Option<String>> {
    let mut earlier = None;
    if let Some(path) = &config.input_mapping {
        let text = read_text(path)?;
        let mapping = Mapping::parse(&text).map_err(|error| error.within(path.display()))?;
        summary.warnings.extend(mapping.warnings.into_iter().map(|warning| warning.within(path.display())));
        let id = text.lines().find_map(|line| Some(line.strip_prefix("# pg_map_id:")?.trim().to_owned()));
        earlier = Some((text, id));
    }
    if config.mapping.is_none() && config.partitioned_mapping.is_none() {
        return Ok(None);
    }
    let (text, id) = earlier.unwrap_or_else(|| {
        let mut writers: Vec<_> = classes.map(|class| (class, ClassWriter::new(class, class))).collect();
        let positions: HashMap<_, _> = writers.iter().map(|&(class, _)| class).zip(0..).collect();
        for (old, new) in synthesis.moves.iter().filter(|(_, new)| positions.contains_key(&new.owner)) {
            writers[positions[&new.owner]].1.method(*old, new.name);
        }
        let file = MappingFile::new(&Vec::from_iter(writers.into_iter().map(|(_, writer)| writer)), None);
        (file.text, Some(file.id))
    });
    let whole = config.mapping.iter().map(|path| Staged::file(path, text.as_bytes()));
    for staged in whole.chain(config.partitioned_mapping.iter().map(|path| stage_partitions(&text, path))) {
        summary.staged.push(staged?);
    }
    Ok(id)
}

pub(crate) fn stage_partitions(mapping: &str, path: &Path) -> Result<Staged> {
    Staged::file(path, &zip_of(&cortado_mapping::partitions(mapping)?)?)
}

/// Takes the global classes out of `app`. With a file for each class, each class that needs any gets a file of them.
fn stage_globals(app: &mut App, path: &Path, layout: Layout, options: &WriteOptions) -> Result<Staged> {
    let classes = app.classes.extract_if(.., |class| Sharing::of(class.ty) == Sharing::Global);
    let files = write_each(classes.map(|class| vec![class]).collect(), globals::CLASS_SUFFIX, options)?;
    if layout == Layout::Numbered {
        let path = if path.is_dir() { &path.join("classes.globals") } else { path };
        return Staged::file(path, &globals::write(files)?);
    }
    let mut per_class = Vec::new();
    for host in app.classes.iter().map(|class| class.ty) {
        let needs = app.synthesis.needs.get(&host).into_iter().flatten();
        let names: Vec<_> = needs.map(|&class| file_name(class, globals::CLASS_SUFFIX)).collect();
        let needed: Vec<_> = files.iter().filter(|(name, _)| names.contains(name)).cloned().collect();
        if !needed.is_empty() {
            per_class.push((file_name(host, globals::FILE_SUFFIX), globals::write(needed)?));
        }
    }
    Bundle::stage_files(per_class, path)
}

/// The classes of each file, first the one that it is named after.
fn groups(app: App, layout: Layout) -> Vec<Vec<Class>> {
    let needs = &app.synthesis.needs;
    let follows_host: HashSet<Type> =
        needs.values().flatten().copied().filter(|_| layout == Layout::PerClassFile).collect();
    let (followers, hosts): (Vec<_>, Vec<_>) =
        app.classes.into_iter().partition(|class| follows_host.contains(&class.ty));
    let followers: HashMap<_, _> = followers.into_iter().map(|class| (class.ty, class)).collect();
    let group = |host: Class| {
        let needed = needs.get(&host.ty).into_iter().flatten().filter_map(|class| followers.get(class));
        [host].into_iter().chain(needed.cloned()).collect()
    };
    hosts.into_iter().map(group).collect()
}

fn write_each(groups: Vec<Vec<Class>>, suffix: &[u8], options: &WriteOptions) -> Result<Vec<MadeFile>> {
    let write_one =
        |classes: Vec<Class>| Ok((file_name(classes[0].ty, suffix), write_single(&classes, options)?));
    groups.into_par_iter().map(write_one).collect::<Vec<_>>().into_iter().collect()
}
