//! Makes one list of entries out of several inputs.
//!
//! The result loads as the inputs would in that order on a class path, on every Java release.

use std::borrow::Cow;

use cortado_model::{Diagnostic, Result};
use foldhash::HashMap;

use crate::entry::Entry;
use crate::input::{Input, Listing};
use crate::{Bundle, manifest, signature};

struct Merger {
    bundle: Bundle,
    multi_release: bool,
    /// The input whose manifest wins.
    manifest_owner: Option<usize>,
    /// Whether one of that input's names has other content in the output.
    altered: bool,
    /// For each name that a loader can ask for, the lowest release from which an earlier input answers
    /// (zero for all), and the entry that does.
    claims: HashMap<Vec<u8>, (u32, usize)>,
}

pub(crate) fn merge(listings: Vec<Listing>) -> Result<Bundle> {
    let (mut inputs, mut warnings, mut lists) = (Vec::new(), Vec::new(), Vec::new());
    for listing in listings {
        inputs.push(listing.input);
        warnings.extend(listing.warnings);
        lists.push(listing.entries);
    }
    let mut bundle = Bundle { inputs: inputs.into(), warnings, ..Bundle::default() };
    let multi_release = bundle.inputs.iter().any(Input::is_multi_release);
    let manifest_owner = bundle.inputs.iter().position(|input| input.manifest.is_some());
    bundle.signed = manifest_owner.filter(|&owner| signature::is_signed(&lists[owner]));
    let mut merger =
        Merger { bundle, multi_release, manifest_owner, altered: false, claims: HashMap::default() };
    for (index, entries) in lists.into_iter().enumerate() {
        merger.add(index, entries)?;
    }
    Ok(merger.finish())
}

impl Merger {
    fn add(&mut self, index: usize, mut entries: Vec<Entry>) -> Result<()> {
        let input = &self.bundle.inputs[index];
        if self.manifest_owner.is_some_and(|owner| owner != index) {
            if signature::is_signed(&entries) {
                self.bundle.warnings.push(signature::removal_warning(input, "another manifest is kept"));
                entries.retain(|entry| !signature::is_signature_file(entry.name()));
            }
            entries.retain(|entry| !manifest::is_manifest(entry.name()));
        }
        if self.multi_release && !input.is_multi_release() {
            let count = entries.len();
            entries.retain(|entry| entry.base_name().is_none());
            if entries.len() < count {
                let message =
                    "META-INF/versions is dropped: this input is not multi-release, but the output is";
                self.bundle.warnings.push(Diagnostic::new(message).within(input.path.display()));
            }
        }

        let start = self.bundle.entries.len();
        for entry in entries {
            let (name, release) = self.claim(&entry);
            match self.claims.get(&*name) {
                Some(&(lowest, winner)) if lowest <= release => self.resolve(winner, &entry)?,
                _ => self.bundle.entries.push(entry),
            }
        }
        // Claims are made only now, since the variants within one input do not compete.
        if index + 1 < self.bundle.inputs.len() {
            for (position, entry) in self.bundle.entries.iter().enumerate().skip(start) {
                let (name, release) = self.claim(entry);
                let claim = self.claims.entry(name.into_owned()).or_insert((release, position));
                *claim = (release, position).min(*claim);
            }
        }
        Ok(())
    }

    /// The name that `entry` answers to, and the release from which it does.
    fn claim<'a>(&self, entry: &'a Entry) -> (Cow<'a, [u8]>, u32) {
        match entry.base_name().zip(entry.release()) {
            Some((name, release)) if self.multi_release => (name.into(), release),
            _ => (entry.name().into(), 0),
        }
    }

    /// Deals with an entry that is hidden by the one at `winner`.
    fn resolve(&mut self, winner: usize, loser: &Entry) -> Result<()> {
        if loser.is_directory() {
            return Ok(());
        }
        let bundle = &mut self.bundle;
        let (kept, dropped) = (bundle.read(winner)?, bundle.read_entry(loser)?);
        let differs = kept != dropped;
        self.altered |= differs && self.manifest_owner == Some(loser.input);
        if differs && loser.is_service_file() {
            let is_open = kept.last().is_some_and(|byte| !b"\r\n".contains(byte));
            let merged = [&kept[..], if is_open { b"\n" } else { b"" }, &dropped].concat();
            bundle.entries[winner].replacement = Some(merged);
            self.altered |= self.manifest_owner == Some(bundle.entries[winner].input);
        } else if differs || loser.is_class() {
            let what = if loser.is_class() { "class" } else { "resource with other content" };
            let warning = Diagnostic::new(format_args!("duplicate {what}; {} is kept", bundle.place(winner)));
            bundle.warnings.push(warning.within(bundle.place_of(loser)));
            if let Some(name) = loser.android_class_name() {
                bundle.duplicates.push((name.to_vec(), [bundle.place(winner), bundle.place_of(loser)]));
            }
        }
        Ok(())
    }

    fn finish(self) -> Bundle {
        let Self { mut bundle, multi_release, manifest_owner, altered, .. } = self;
        let Some(owner) = manifest_owner else { return bundle };
        let entries = &mut bundle.entries;
        let position = entries.iter().rposition(|entry| manifest::is_manifest(entry.name()));
        let position = position.expect("the first manifest is hidden by nothing");
        // `JarInputStream` looks for the manifest in the first entry, or in the second after `META-INF/`.
        entries[..=position].rotate_right(1);
        let mut first = 0;
        if let Some(folder) = entries[..=position].iter().position(|entry| entry.name() == b"META-INF/") {
            entries[..=folder].rotate_right(1);
            first = 1;
        }

        let input = &bundle.inputs[owner];
        let original = input.manifest.as_deref().expect("the owner has a manifest");
        let mut edited =
            (multi_release && !input.is_multi_release()).then(|| manifest::with_multi_release(original));
        let loses_signature = bundle.signed.is_some() && (altered || edited.is_some());
        if loses_signature {
            edited = Some(manifest::without_digests(edited.as_deref().unwrap_or(original)));
        }
        entries[first].replacement = edited;
        if loses_signature {
            entries.retain(|entry| !signature::is_signature_file(entry.name()));
            bundle.warnings.push(signature::removal_warning(input, "merging changes what it signs"));
            bundle.signed = None;
        }
        bundle
    }
}
