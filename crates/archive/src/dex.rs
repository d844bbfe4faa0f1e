//! The DEX files of an input, which are held apart from its entries, and the class entries that can take their
//! place. Nothing here reads their format.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cortado_model::{Diagnostic, Result};
use foldhash::HashSet;

use crate::bytes::Bytes;
use crate::entry::{Entry, Source};
use crate::input::Listing;
use crate::zip::{Archive, Attributes};
use crate::{Bundle, class_file};

const MAGIC: &[u8] = b"dex\n";
pub(crate) const FIRST_FILE: &str = "classes.dex";

/// Which entries of an archive or a folder are code. In an APK it is always the numbered ones.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum DexEntries {
    /// `classes.dex`, `classes2.dex` and so on, unless the input has class files.
    Numbered,
    /// Those, or all in an input that has neither those nor class files.
    NumberedOrAll,
    /// Each that is named `*.dex`.
    All,
}

#[derive(Clone)]
pub struct DexInput {
    /// For messages, as in `app.apk: classes2.dex`.
    pub place: Arc<str>,
    /// The position of its input on the command line.
    pub input: usize,
    source: Source,
    pub(crate) attributes: Attributes,
}

impl DexInput {
    /// An error already names the place.
    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        self.source.read().map_err(|error| error.within(&self.place))
    }
}

/// Makes class files when they are first read.
pub trait ClassMaker: Send + Sync {
    fn class_file(&self, number: usize) -> Result<&[u8]>;

    /// Whether it was asked for the class, and could not make it.
    fn has_failed(&self, number: usize) -> bool;
}

/// A class of a DEX file.
#[derive(Clone)]
pub struct MadeClass {
    /// The internal name, in modified UTF-8.
    pub name: &'static [u8],
    /// The position of its file in the list of DEX files.
    pub file: usize,
    /// What the [`ClassMaker`] knows it by.
    pub number: usize,
}

pub(crate) fn is_dex_file(path: &Path, bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || path.extension().is_some_and(|found| found == "dex")
}

/// 1 for `classes.dex`, 2 for `classes2.dex`, and so on.
pub(crate) fn file_number(name: &[u8]) -> Option<u32> {
    match name.strip_prefix(b"classes")?.strip_suffix(b".dex")? {
        [] => Some(1),
        digits @ [b'1'..=b'9', ..] => str::from_utf8(digits).ok()?.parse().ok(),
        _ => None,
    }
}

impl Listing {
    /// Moves the entries that are code out of the list, in the order in which Android searches them.
    pub(crate) fn separate_dex_files(&mut self, index: usize, wanted: DexEntries) {
        let is_apk = self.input.path.extension().is_some_and(|found| found == "apk");
        let is_loose = || !self.entries.iter().any(|it| it.is_class() || file_number(it.name()).is_some());
        let takes_all =
            !is_apk && (wanted == DexEntries::All || wanted == DexEntries::NumberedOrAll && is_loose());
        let is_code = |entry: &Entry| match takes_all {
            true => entry.name().ends_with(b".dex"),
            false => file_number(entry.name()).is_some(),
        };
        if !self.entries.iter().any(is_code)
            || !takes_all && !is_apk && self.entries.iter().any(Entry::is_class)
        {
            return;
        }
        let mut files: Vec<Entry> = self.entries.extract_if(.., |entry| is_code(entry)).collect();
        files.sort_by_key(|entry| file_number(entry.name()).unwrap_or(u32::MAX));
        let held = |entry: Entry| DexInput {
            place: self.input.place(entry.name()).into(),
            input: index,
            source: entry.source,
            attributes: entry.attributes,
        };
        self.input.dex_files = files.into_iter().map(held).collect();
    }
}

/// The DEX files of a library. This lists it only if it may have any.
pub(crate) fn library_files(path: &PathBuf) -> Result<Vec<DexInput>> {
    let has_numbered_entry = |bytes: Bytes| {
        let records =
            |archive: Archive| Ok(archive.records()?.iter().any(|it| file_number(it.name).is_some()));
        Archive::open(bytes).and_then(records).unwrap_or(false)
    };
    let may_have_any = match path.is_dir() {
        true => path.join(FIRST_FILE).is_file(),
        false => {
            path.is_file()
                && Bytes::map(path).is_ok_and(|it| is_dex_file(path, &it) || has_numbered_entry(it))
        }
    };
    if !may_have_any {
        return Ok(Vec::new());
    }
    let listings = Listing::open_all([(path, None)].into_iter(), DexEntries::Numbered)?;
    Ok(listings.into_iter().flat_map(|listing| listing.input.dex_files).collect())
}

impl Bundle {
    /// The DEX files that are code, in the order of the inputs. They are not among the entries.
    pub fn dex_files(&self) -> Vec<&DexInput> {
        self.inputs.iter().flat_map(|input| &input.dex_files).collect()
    }

    /// The error of the first class that was read from a DEX file and refused, even if its reader went on without it.
    pub fn check_made_classes(&self) -> Result<()> {
        let has_failed = |entry: &&Entry| matches!(&entry.source, Source::Made(maker, number, _) if maker.has_failed(*number));
        self.entries.iter().find(has_failed).map_or(Ok(()), |entry| self.read_entry(entry).map(drop))
    }

    /// Adds an entry for each of the classes, which have distinct names, in place of any class file of that name.
    pub fn add_made_classes(
        &mut self,
        maker: &Arc<dyn ClassMaker>,
        classes: &[MadeClass],
        warnings: Vec<Diagnostic>,
    ) {
        let names: HashSet<&[u8]> = classes.iter().map(|class| class.name).collect();
        self.entries.retain(|entry| entry.class_name().is_none_or(|name| !names.contains(name)));
        let files = self.dex_files();
        let entry = |class: &MadeClass| {
            let (name, file) =
                ([&class_file::to_utf8(class.name), &b".class"[..]].concat(), files[class.file]);
            let source = Source::Made(maker.clone(), class.number, file.place.clone());
            let mut entry = Entry::new(name, 0, file.attributes.time_only(), source);
            entry.input = file.input;
            entry
        };
        let (entries, has_files): (Vec<Entry>, _) = (classes.iter().map(entry).collect(), !files.is_empty());
        self.entries.extend(entries);
        self.breaks_signature |= has_files;
        self.warnings.extend(warnings);
    }
}
