//! The program to compile: the merged entries of all inputs.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cortado_model::{Diagnostic, Result};

use crate::dex::DexEntries;
use crate::entry::{Entry, Source};
use crate::input::{Input, Listing};
use crate::{ClassPath, EntryFilter, Manifest, Staged, Written, manifest, merge, output};

/// The entries of all inputs, in the order of the output and with distinct names.
#[derive(Default)]
pub struct Bundle {
    pub(crate) inputs: Arc<[Input]>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// For each class that merging has hidden: the name, and the places of both definitions.
    pub(crate) duplicates: Vec<(Vec<u8>, [String; 2])>,
    /// The input whose signature is among the entries, and holds unless one of its classes changes.
    pub(crate) signed: Option<usize>,
    /// Whether edits have already changed what that signature covers.
    pub(crate) breaks_signature: bool,
}

/// In the words of D8, which people search for.
pub fn defined_twice(class: &str, first: &str, second: &str) -> Diagnostic {
    Diagnostic::new(format_args!("Type {class} is defined multiple times: {first}, {second}"))
}

type RuleFile<'a> = (&'a [u8], Result<Cow<'a, [u8]>>);

impl Bundle {
    /// Lists and merges jars, jmods, Android libraries, folders, class files and JDK homes.
    pub fn open(inputs: &[PathBuf]) -> Result<Self> {
        merge::merge(Listing::open_all(inputs.iter().map(|path| (path, None)), DexEntries::Numbered)?)
    }

    /// Lists only the entries that each input's filter accepts. It sees a directory's name without the final
    /// slash.
    pub fn open_filtered(inputs: &[(PathBuf, EntryFilter)]) -> Result<Self> {
        merge::merge(Listing::open_all(
            inputs.iter().map(|(path, filter)| (path, Some(filter))),
            DexEntries::Numbered,
        )?)
    }

    /// As [`Bundle::open`], without the class files that Android has no use for. A DEX file of any name is code,
    /// unless it is beside class files or `classes.dex`.
    pub fn open_for_dex(inputs: &[PathBuf], keeps_resources: bool) -> Result<Self> {
        Self::merge_for_dex(inputs, DexEntries::NumberedOrAll, keeps_resources)
    }

    /// Without resources. Outside an APK every DEX file is code, and none may be beside a class file.
    pub fn open_as_d8(inputs: &[PathBuf]) -> Result<Self> {
        Self::merge_for_dex(inputs, DexEntries::All, false)
    }

    fn merge_for_dex(inputs: &[PathBuf], dex: DexEntries, keeps_resources: bool) -> Result<Self> {
        let mut listings = Listing::open_all(inputs.iter().map(|path| (path, None)), dex)?;
        for Listing { input, entries, .. } in &mut listings {
            entries.retain(|entry| match entry.class_name() {
                Some(_) => entry.android_class_name().is_some(),
                None => keeps_resources || entry.is_nested_library() || manifest::is_manifest(entry.name()),
            });
            if dex == DexEntries::All && !input.dex_files.is_empty() && entries.iter().any(Entry::is_class) {
                let message =
                    "Cannot create android app from an archive containing both DEX and Java-bytecode content";
                return Err(Diagnostic::new(message).within(input.path.display()));
            }
        }
        merge::merge(listings)
    }

    /// Each input with the names and contents of its files that may hold keep rules.
    pub fn rule_files(&self) -> impl Iterator<Item = (&Path, Vec<RuleFile<'_>>)> {
        self.inputs.iter().map(|input| {
            let files = input.rule_files.iter().map(|(name, source)| {
                (&name[..], source.read().map_err(|error| error.within(input.place(name))))
            });
            (&*input.path, files.collect())
        })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// What merging has dropped.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Fails as D8 and R8 do if two inputs define one class, unless its internal name shows it to be a copy.
    pub fn refuse_duplicates(&self, is_copy: impl Fn(&[u8]) -> bool) -> Result<()> {
        match self.duplicates.iter().find(|(name, _)| !is_copy(name)) {
            Some((name, [first, second])) => {
                Err(defined_twice(&String::from_utf8_lossy(name).replace('/', "."), first, second))
            }
            None => Ok(()),
        }
    }

    /// An entry's content, with its CRC checked. An error already names the entry's [`place`](Self::place).
    pub fn read(&self, index: usize) -> Result<Cow<'_, [u8]>> {
        self.read_entry(&self.entries[index])
    }

    /// The length of an entry's content.
    pub fn size(&self, index: usize) -> Result<u64> {
        match &self.entries[index] {
            Entry { replacement: None, source: Source::Zip(_, member), .. } => Ok(member.size),
            Entry { replacement: None, source: Source::File(path), .. } => {
                let length = path.metadata().map(|metadata| metadata.len());
                length.map_err(|error| Diagnostic::new(error).within(self.place(index)))
            }
            _ => Ok(self.read(index)?.len() as u64),
        }
    }

    /// Stops what has been read of the archives from counting as memory of the process.
    pub fn release_pages(&self) {
        for entries in self.entries.chunk_by(|a, b| a.input == b.input) {
            if let Source::Zip(archive, _) = &entries[0].source {
                archive.release_pages();
            }
        }
    }

    /// Names an entry for messages, as in `app.jar: a/B.class`.
    pub fn place(&self, index: usize) -> String {
        self.place_of(&self.entries[index])
    }

    fn manifests(&self) -> impl Iterator<Item = &[u8]> {
        self.inputs.iter().filter_map(|input| input.manifest.as_deref())
    }

    /// The manifest that the output gets.
    pub fn manifest(&self) -> Option<Manifest> {
        self.manifests().next().map(Manifest::new)
    }

    /// That of the input which has the entry.
    pub fn manifest_of(&self, index: usize) -> Option<Manifest> {
        self.inputs.get(self.entries[index].input)?.manifest.as_deref().map(Manifest::new)
    }

    /// The first manifest's `Main-Class`.
    pub fn main_class(&self) -> Option<String> {
        self.manifest()?.get("Main-Class")
    }

    pub fn is_multi_release(&self) -> bool {
        self.manifests().any(manifest::is_multi_release)
    }

    /// The libraries that the inputs bring along: nested jars, then each manifest's `Class-Path`.
    pub fn implied_class_path(&self) -> Result<ClassPath> {
        let mut class_path = ClassPath::default();
        for entry in self.entries.iter().filter(|entry| entry.is_nested_library()) {
            class_path.add_nested(self.place_of(entry), entry.source.clone());
        }
        class_path.follow_manifests(&self.inputs)?;
        Ok(class_path)
    }

    /// Writes an archive, a folder or a class file, as `output`'s name and present kind suggest.
    ///
    /// `transform` is called once with the index of each class, on rayon's pool, and returns the new
    /// content, or `None` to keep the class. Of several errors, that of the lowest index is returned as it
    /// is. After any error, what was at `output` is untouched.
    pub fn write(
        &self,
        output: &Path,
        transform: impl Fn(usize) -> Result<Option<Vec<u8>>> + Sync,
    ) -> Result<Written> {
        output::stage(self, output, &transform)?.commit()
    }

    /// Does all that [`write`](Self::write) does with no change to any class, short of replacing `output`.
    pub fn stage(&self, output: &Path) -> Result<Staged> {
        output::stage(self, output, &|_| Ok(None))
    }

    pub(crate) fn read_entry<'a>(&self, entry: &'a Entry) -> Result<Cow<'a, [u8]>> {
        entry.read().map_err(|error| error.within(self.place_of(entry)))
    }

    pub(crate) fn place_of(&self, entry: &Entry) -> String {
        match &entry.source {
            Source::Made(_, _, file) => {
                format!("{file}: {}", String::from_utf8_lossy(entry.class_name().unwrap_or(entry.name())))
            }
            _ => self.inputs[entry.input].place(entry.name()),
        }
    }
}
