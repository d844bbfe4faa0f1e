//! The DEX files of a shrunk program, with its resources and profiles.

use std::path::PathBuf;

use cortado_archive::Staged;
use cortado_dexfile::{Class, WriteOptions};
use cortado_model::{Diagnostic, Result, Type};
use cortado_shrink::resources::Resources;
use cortado_shrink::{Config, Shrunk, Sources};

use super::ShrinkSummary;
use super::outputs::Outputs;
use crate::DexOptions;
use crate::dex::marker::{Tool, marker};
use crate::dex::profile::{Profile, Profiled};
use crate::dex::synthesis::{Follower, Synthesis};

/// In the names of the input.
#[derive(Default)]
pub(super) struct Profiles {
    /// Each with the place that it is written to.
    art: Vec<(Profile, PathBuf)>,
    startup: Vec<Profile>,
}

impl Profiles {
    pub fn read(options: &DexOptions) -> Result<Self> {
        let art =
            options.art_profiles.iter().map(|(input, output)| Ok((Profile::read(input)?, output.clone())));
        let startup = options.startup_profiles.iter().map(|path| Profile::read(path));
        Ok(Self { art: art.collect::<Result<_>>()?, startup: startup.collect::<Result<_>>()? })
    }
}

/// The rules for what holds the items of `profile` now, and for the synthetic code that runs with that.
fn follow(profile: &Profile, sources: &Sources, classes: &[Class]) -> Profile {
    let mut synthesis = Synthesis { added: sources.made_methods.clone(), ..Synthesis::default() };
    sources.made_classes.iter().for_each(|&ty| _ = synthesis.needs.insert(ty, vec![ty]));
    let class_links =
        sources.classes.iter().map(|&(ty, input)| (Profiled::Class(ty), Profiled::Class(input)));
    let links =
        class_links.chain(sources.methods.iter().map(|&(method, input)| (method.into(), input.into())));
    let held = links.filter_map(|(item, input)| Some((item, profile.flags(input)?))).collect();
    Follower::new(classes, &synthesis).follow(&held)
}

impl Outputs<'_> {
    /// Takes the classes out of `shrunk`. There is one group, since only ProGuard's command line makes more.
    pub fn stage_dex(
        &self,
        shrunk: &mut Shrunk,
        config: &Config,
        options: &DexOptions,
        profiles: &Profiles,
        summary: &mut ShrinkSummary,
    ) -> Result<Vec<Staged>> {
        let remarks = std::mem::take(&mut shrunk.remarks);
        if let Some(error) = remarks.unsupported.first().filter(|_| !self.config.is_drop_in) {
            return Err(error.clone());
        }
        // The analysis has reported the missing classes, as far as the rules ask for that.
        let is_reported =
            |class: Type| shrunk.program.reached.missing.iter().any(|missing| missing.0 == class);
        let missing = remarks.missing.iter().filter(|it| !is_reported(it.class)).map(Diagnostic::new);
        summary.warnings.extend(remarks.unsupported.into_iter().chain(missing));

        let (classes, written) = (std::mem::take(&mut shrunk.written.dex_classes), &shrunk.written);
        let follow = |profile| follow(profile, &written.sources, &classes);
        let art = profiles.art.iter().map(|(profile, path)| Staged::file(path, &follow(profile).text()));
        let mut staged = art.collect::<Result<Vec<_>>>()?;
        let startup: Vec<Profile> = profiles.startup.iter().map(follow).collect();
        let startup = startup.iter().flat_map(Profile::rules).map(|(item, _)| item.class()).collect();
        let tool = Tool::R8 { is_compatible: config.is_compatible };
        let markers = vec![marker(tool, options, written.mapping.as_ref().map(|mapping| &*mapping.id))];
        let layout = WriteOptions { api: options.api, markers, startup, addresses_are_lines: false };
        summary.classes[1] = classes.len() as u64;
        let files = cortado_dexfile::write(classes, &layout)?;
        summary.class_bytes[1] = files.iter().map(|file| file.len() as u64).sum();
        shrunk.timings.lap("write-dex");

        let resources = Resources::new(&shrunk.program, &shrunk.names, config);
        let edited = self.edited(&resources, 0, Vec::new(), summary)?;
        if let Some(output) = self.config.groups[0].outputs.first() {
            staged.insert(0, edited.stage_dex(files, &output.path)?);
        }
        Ok(staged)
    }
}
