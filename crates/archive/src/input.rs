//! Lists one input: an archive, a jmod, a folder, a class file, a DEX file or a JDK. No entry's data is read, except
//! for the manifest and a lone class.

use std::fs::{self, Metadata};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cortado_model::{Diagnostic, Result, bail};
use foldhash::{HashMap, HashMapExt};

use crate::bytes::Bytes;
use crate::dex::{self, DexEntries, DexInput};
use crate::entry::{Entry, Source};
use crate::image::Image;
use crate::jdk::Library;
use crate::output::TEMPORARY_PREFIX;
use crate::zip::{Archive, Attributes, JMOD_CLASSES, JMOD_MAGIC};
use crate::{class_file, limits, manifest};

/// Says by its name whether an entry is read.
pub type EntryFilter = Arc<dyn Fn(&[u8]) -> bool + Send + Sync>;

/// Where libraries keep their rules for shrinkers.
const RULE_FOLDERS: [&[u8]; 2] = [b"META-INF/proguard/", b"META-INF/com.android.tools/"];
const AAR_CLASSES: &[u8] = b"classes.jar";
const AAR_RULES: &[u8] = b"proguard.txt";

/// What an input has besides its entries.
#[derive(Default)]
pub(crate) struct Input {
    pub path: PathBuf,
    /// Whether it is a class file or a DEX file.
    is_lone_file: bool,
    pub launch_script: Vec<u8>,
    pub comment: Vec<u8>,
    pub manifest: Option<Vec<u8>>,
    /// The entries of a jmod outside `classes/`, under their full names.
    pub jmod_sections: Vec<Entry>,
    /// What may hold keep rules. Merging hides none of these.
    pub rule_files: Vec<(Vec<u8>, Source)>,
    pub dex_files: Vec<DexInput>,
}

/// An input and its entries, whose names are distinct.
#[derive(Default)]
pub(crate) struct Listing {
    pub input: Input,
    pub entries: Vec<Entry>,
    pub warnings: Vec<Diagnostic>,
    /// The jars in `libs/` of an Android library.
    local_jars: Vec<Entry>,
}

impl Input {
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }

    /// With only what names its entries in messages.
    pub fn place_only(&self) -> Self {
        Self { is_lone_file: self.is_lone_file, ..Self::at(&self.path) }
    }

    pub fn place(&self, name: &[u8]) -> String {
        if self.is_lone_file {
            return self.path.display().to_string();
        }
        format!("{}: {}", self.path.display(), String::from_utf8_lossy(name))
    }

    pub fn is_multi_release(&self) -> bool {
        self.manifest.as_deref().is_some_and(manifest::is_multi_release)
    }
}

impl Listing {
    /// Lists each input. An Android library stands for its `classes.jar`, and then for each of its other jars.
    pub fn open_all<'i>(
        inputs: impl Iterator<Item = (&'i PathBuf, Option<&'i EntryFilter>)>,
        dex: DexEntries,
    ) -> Result<Vec<Self>> {
        let mut listings = Vec::new();
        for (path, filter) in inputs {
            let mut listing = Self::at(path);
            listing.add(path).map_err(|error| error.within(path.display()))?;
            if is_android_library(path) {
                listing.unpack_android_library().map_err(|error| error.within(path.display()))?;
            }
            listing.separate_dex_files(listings.len(), dex);
            let local_jars = std::mem::take(&mut listing.local_jars);
            listings.push(listing.finish(listings.len(), filter)?);
            for jar in local_jars {
                let place = format!("{}: {}", path.display(), String::from_utf8_lossy(jar.name()));
                let mut listing = Self::at(Path::new(&place));
                let added = jar.source.read_archive().and_then(|bytes| listing.add_archive(bytes, &[]));
                added.map_err(|error| error.within(&place))?;
                listings.push(listing.finish(listings.len(), filter)?);
            }
        }
        Ok(listings)
    }

    /// The jars of an Android library, `classes.jar` first.
    pub fn android_jars(path: &Path) -> Result<Vec<Entry>> {
        let mut listing = Self::at(path);
        listing.add(path).map_err(|error| error.within(path.display()))?;
        listing.entries.retain(|entry| entry.name() == AAR_CLASSES || is_local_jar(entry.name()));
        listing.entries.sort_by_key(|entry| entry.name() != AAR_CLASSES);
        Ok(listing.entries)
    }

    fn at(path: &Path) -> Self {
        Self { input: Input::at(path), ..Self::default() }
    }

    fn finish(mut self, index: usize, filter: Option<&EntryFilter>) -> Result<Self> {
        if let Some(accepts) = filter {
            self.entries.retain(|entry| accepts(entry.name().strip_suffix(b"/").unwrap_or(entry.name())));
        }
        let Self { input, entries, .. } = &mut self;
        entries.iter_mut().chain(&mut input.jmod_sections).for_each(|entry| entry.input = index);
        if let Some(entry) = entries.iter().rfind(|entry| manifest::is_manifest(entry.name())) {
            input.manifest =
                Some(entry.read().map_err(|error| error.within(input.place(entry.name())))?.into());
        }
        let holds_rules = |entry: &&Entry| {
            !entry.is_directory() && RULE_FOLDERS.iter().any(|folder| entry.name().starts_with(folder))
        };
        let files = entries.iter().filter(holds_rules);
        input.rule_files.extend(files.map(|entry| (entry.name().to_vec(), entry.source.clone())));
        Ok(self)
    }

    /// Replaces the entries by those of `classes.jar`.
    fn unpack_android_library(&mut self) -> Result<()> {
        for entry in std::mem::take(&mut self.entries) {
            match entry.name() {
                AAR_CLASSES => {
                    let added = entry.source.read_archive().and_then(|bytes| self.add_archive(bytes, &[]));
                    added.map_err(|error| error.within(String::from_utf8_lossy(AAR_CLASSES)))?;
                }
                AAR_RULES => self.input.rule_files.push((AAR_RULES.to_vec(), entry.source)),
                name if is_local_jar(name) => self.local_jars.push(entry),
                _ => {}
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        let metadata = fs::metadata(path).map_err(Diagnostic::new)?;
        if metadata.is_dir() {
            return match Library::of(path) {
                Some(library) => self.add_jdk(&library),
                None => self.add_folder(path, &[], &mut vec![(metadata.dev(), metadata.ino())]),
            };
        }
        let bytes = Bytes::map(path)?;
        if bytes.starts_with(class_file::MAGIC) || path.extension().is_some_and(|found| found == "class") {
            self.add_class(bytes, &metadata)
        } else if dex::is_dex_file(path, &bytes) {
            self.entries.push(Entry::new(
                dex::FIRST_FILE.into(),
                0,
                Attributes::timeless(),
                Source::Memory(bytes),
            ));
            self.input.is_lone_file = true;
            Ok(())
        } else if Image::has_magic(&bytes) {
            self.add_image(bytes)
        } else {
            self.add_archive(bytes, &[])
        }
    }

    fn add_class(&mut self, bytes: Bytes, metadata: &Metadata) -> Result<()> {
        let Some(name) = class_file::this_class(&bytes) else {
            bail!("truncated or corrupt class file: its name cannot be read")
        };
        let name = [&class_file::to_utf8(name), &b".class"[..]].concat();
        self.entries.push(Entry::new(name, 0, Attributes::of_file(metadata, false), Source::Memory(bytes)));
        self.input.is_lone_file = true;
        Ok(())
    }

    fn add_jdk(&mut self, library: &Library) -> Result<()> {
        let mut files = library.files()?;
        match library {
            Library::Image(_) | Library::Jars(_) => files.truncate(1),
            Library::Jmods(_) => files.sort(),
        }
        for file in files {
            let added = Bytes::map(&file).and_then(|bytes| match library {
                Library::Image(_) => self.add_image(bytes),
                Library::Jars(_) => self.add_archive(bytes, &[]),
                Library::Jmods(_) => {
                    self.add_archive(bytes, &[file.file_stem().unwrap_or_default().as_bytes(), b"/"].concat())
                }
            });
            added.map_err(|error| {
                error.within(file.strip_prefix(&self.input.path).unwrap_or(&file).display())
            })?;
        }
        // As an input, a JDK stands for what its image would hold.
        self.input.jmod_sections.clear();
        Ok(())
    }

    fn add_image(&mut self, bytes: Bytes) -> Result<()> {
        let image = Arc::new(Image::open(bytes)?);
        for (name, resource) in image.list()? {
            let name = class_file::to_utf8(&name).into_owned();
            let module_length = name.iter().position(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
            let source = Source::Image(image.clone(), resource);
            self.entries.push(Entry::new(name, module_length, Attributes::timeless(), source));
        }
        Ok(())
    }

    fn add_archive(&mut self, bytes: Bytes, module: &[u8]) -> Result<()> {
        let is_jmod = bytes.starts_with(JMOD_MAGIC);
        let archive = Archive::open(bytes)?;
        let records = archive.records_to_read()?;
        if !is_jmod {
            self.input.launch_script = archive.preamble(&records).to_vec();
        }
        self.input.comment = archive.comment().to_vec();
        // Of two entries with one name, the JVM loads the later.
        let mut last = HashMap::with_capacity(records.len());
        last.extend(records.iter().map(|record| (record.name, record.position)));
        let data = archive.shared_data();
        for record in &records {
            let name = || String::from_utf8_lossy(record.name);
            if last.len() < records.len() && last[record.name] != record.position {
                if !record.name.ends_with(b"/") {
                    let warning =
                        Diagnostic::new("duplicate entry: the last one is kept, which the JVM loads");
                    self.warnings.push(warning.within(self.input.place(record.name)));
                }
                continue;
            }
            let source = Source::Zip(data.clone(), record.member().map_err(|error| error.within(name()))?);
            let entry = |name| Entry::new([module, name].concat(), module.len(), record.attributes(), source);
            match record.name.strip_prefix(JMOD_CLASSES) {
                _ if !is_jmod => self.entries.push(entry(record.name)),
                Some([]) => {}
                Some(name) => self.entries.push(entry(name)),
                None => self.input.jmod_sections.push(entry(record.name)),
            }
        }
        Ok(())
    }

    /// Follows symbolic links. `ancestors` identifies the folders that are being listed, to notice a loop.
    fn add_folder(&mut self, folder: &Path, prefix: &[u8], ancestors: &mut Vec<(u64, u64)>) -> Result<()> {
        let within = |error: Diagnostic, name: &[u8]| match name {
            [] => error,
            name => error.within(String::from_utf8_lossy(name)),
        };
        let children =
            fs::read_dir(folder).and_then(|files| files.map(|file| Ok(file?.file_name())).collect());
        let mut children: Vec<_> = children.map_err(|error| within(Diagnostic::new(error), prefix))?;
        // What a killed build has left behind.
        children.retain(|child| !child.as_bytes().starts_with(TEMPORARY_PREFIX.as_bytes()));
        children.sort_unstable();
        // A few links to the same folders can stand for billions of entries.
        limits::check_entry_count((self.entries.len() + children.len()) as u64)?;
        limits::check_name(prefix)?;
        for child in children {
            let (path, mut name) = (folder.join(&child), [prefix, child.as_bytes()].concat());
            let metadata = fs::metadata(&path).map_err(|error| within(Diagnostic::new(error), &name))?;
            if metadata.is_file() {
                // Spring Boot reads nested jars in place, and they would not shrink anyway.
                let attributes = Attributes::of_file(&metadata, name.ends_with(b".jar"));
                self.entries.push(Entry::new(name, 0, attributes, Source::File(path)));
            } else if !metadata.is_dir() {
                return Err(within(Diagnostic::new("neither a file nor a folder"), &name));
            } else if ancestors.contains(&(metadata.dev(), metadata.ino())) {
                return Err(within(Diagnostic::new("a symbolic link to a folder that contains it"), &name));
            } else {
                name.push(b'/');
                self.entries.push(Entry::new(
                    name.clone(),
                    0,
                    Attributes::of_file(&metadata, true),
                    Source::Directory,
                ));
                ancestors.push((metadata.dev(), metadata.ino()));
                self.add_folder(&path, &name, ancestors)?;
                ancestors.pop();
            }
        }
        Ok(())
    }
}

pub(crate) fn is_android_library(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "aar") && path.is_file()
}

fn is_local_jar(name: &[u8]) -> bool {
    name.starts_with(b"libs/") && name.ends_with(b".jar")
}
