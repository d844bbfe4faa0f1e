//! Makes the bundle to write out of the one that was read: entries are dropped, renamed, changed and added, and
//! directory entries follow the files.

use cortado_model::{Diagnostic, Result, bail};
use foldhash::{HashMap, HashSet};

use crate::entry::Entry;
use crate::{Bundle, signature};

/// One file of the output. It has the place, prefix, time and compression of the entry that it is made from.
#[derive(Clone, Debug)]
pub struct Edit {
    pub from: usize,
    /// The new [`Entry::resource_name`].
    pub name: Option<Vec<u8>>,
    pub content: Option<Vec<u8>>,
}

impl Edit {
    pub fn copy(from: usize) -> Self {
        Self { from, name: None, content: None }
    }
}

/// Says by its name in the input, without the final slash, whether a directory entry is written.
pub type Folders<'a> = &'a dyn Fn(&[u8]) -> bool;

impl Bundle {
    /// The files that `edits` describe, in the order of the entries that they are made from. No edit may be made
    /// from a directory.
    ///
    /// A directory entry that `folders` accepts stays, unless files have moved out of it and none is left. The
    /// folders that they move to get entries. Those that hold a class loader's root, such as `BOOT-INF/classes/`,
    /// always stay.
    pub fn edited(&self, mut edits: Vec<Edit>, folders: Folders<'_>) -> Result<Self> {
        edits.sort_by_key(|edit| edit.from);
        let mut bundle = self.with_entries(Vec::new());
        bundle.breaks_signature |= self.signed.is_some_and(|input| self.changes_files_of(input, &edits));
        let files = edits.into_iter().map(|Edit { from, name, content }| {
            let entry = &self.entries[from];
            let mut file = entry.moved(name.as_deref().unwrap_or(entry.resource_name()));
            file.replacement = content.or(file.replacement);
            (from, file)
        });
        let files = self.without_clashes(files.collect(), &mut bundle.warnings)?;
        let mut entries = self.directories_for(&files, folders);
        entries.extend(files);
        entries.sort_by_key(|&(position, _)| position);
        bundle.entries = entries.into_iter().map(|(_, entry)| entry).collect();
        Ok(bundle)
    }

    /// Gives an entry other content.
    pub fn replace(&mut self, index: usize, content: Vec<u8>) {
        self.breaks_signature |= self.signed == Some(self.entries[index].input);
        self.entries[index].replacement = Some(content);
    }

    /// Has the files that `accepts` picks by name written without compression.
    pub fn store(&mut self, accepts: impl Fn(&[u8]) -> bool) {
        self.entries
            .iter_mut()
            .filter(|entry| accepts(entry.name()))
            .for_each(|entry| entry.attributes.stored = true);
    }

    /// Moves the entries that `accepts` picks by name into a bundle of their own.
    pub fn split_off(&mut self, accepts: impl Fn(&[u8]) -> bool) -> Self {
        let is_picked = |entry: &mut Entry| accepts(entry.name().strip_suffix(b"/").unwrap_or(entry.name()));
        let picked = self.entries.extract_if(.., is_picked).collect();
        self.with_entries(picked)
    }

    fn with_entries(&self, entries: Vec<Entry>) -> Self {
        Self { inputs: self.inputs.clone(), entries, warnings: Vec::new(), duplicates: Vec::new(), ..*self }
    }

    fn changes_files_of(&self, input: usize, edits: &[Edit]) -> bool {
        let is_signed = |entry: &Entry| {
            entry.input == input && !entry.is_directory() && !signature::is_signature_file(entry.name())
        };
        let is_change = |edit: &&Edit| {
            let is_new = |content: &Vec<u8>| self.read(edit.from).is_ok_and(|old| *old != **content);
            edit.name.as_ref().is_some_and(|name| name != self.entries[edit.from].resource_name())
                || edit.content.as_ref().is_some_and(is_new)
        };
        let signed = || edits.iter().filter(|edit| is_signed(&self.entries[edit.from]));
        signed().count() != self.entries.iter().filter(|entry| is_signed(entry)).count()
            || signed().any(|edit| is_change(&edit))
    }

    /// Of two resources with one name, the one that had it in the input stays, or else the first.
    fn without_clashes(&self, files: Vec<Placed>, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Placed>> {
        let (mut owners, mut losers) = (HashMap::default(), HashSet::default());
        for (position, (from, file)) in files.iter().enumerate() {
            let owner: &mut usize = owners.entry(file.name()).or_insert(position);
            if *owner == position {
                continue;
            }
            let is_renamed = file.name() != self.entries[*from].name();
            let loser = if is_renamed { position } else { std::mem::replace(owner, position) };
            let (lost, kept) = (self.place(files[loser].0), self.place(files[*owner].0));
            let name = String::from_utf8_lossy(file.name());
            if file.is_class() {
                bail!("{lost}: its new name, {name}, is also that of {kept}");
            }
            warnings
                .push(Diagnostic::new(format_args!("{lost}: dropped, since {kept} is written as {name}")));
            losers.insert(loser);
        }
        let kept = files.into_iter().enumerate().filter(|(position, _)| !losers.contains(position));
        Ok(kept.map(|(_, file)| file).collect())
    }

    fn directories_for(&self, files: &[Placed], folders: Folders<'_>) -> Vec<Placed> {
        let (mut occupied, mut left, mut roots) =
            (HashSet::default(), HashSet::default(), HashSet::default());
        let moved = || files.iter().filter(|(from, file)| file.name() != self.entries[*from].name());
        for (_, file) in files {
            add_folders(&mut occupied, file.name());
            add_folders(&mut roots, if file.is_nested_library() { file.name() } else { file.prefix() });
        }
        moved().for_each(|(from, _)| add_folders(&mut left, self.entries[*from].name()));
        let (mut directories, mut accepted, mut written) =
            (Vec::new(), HashMap::default(), HashSet::default());
        for (index, entry) in self.entries.iter().enumerate().filter(|(_, entry)| entry.is_directory()) {
            let name = entry.name();
            let is_root = roots.contains(name) && !name.starts_with(b"META-INF/");
            if is_root || folders(&name[..name.len() - 1]) {
                accepted.insert(name, entry);
                if occupied.contains(name) || !left.contains(name) {
                    written.insert(name);
                    directories.push((index, entry.moved(entry.resource_name())));
                }
            }
        }
        for (from, file) in moved() {
            let Some(old) = folders_of(self.entries[*from].name()).next_back() else { continue };
            if folders_of(file.name()).next_back() == Some(old) {
                continue;
            }
            let Some(model) = accepted.get(old).filter(|model| model.prefix() == file.prefix()) else {
                continue;
            };
            for name in folders_of(file.name()).filter(|name| name.len() > file.prefix().len()) {
                if written.insert(name) {
                    directories.push((*from, model.moved(&name[file.prefix().len()..])));
                }
            }
        }
        directories
    }
}

/// An entry of the output, with the index of the input's entry whose place it takes.
type Placed = (usize, Entry);

/// The names of the directory entries above `name`, outermost first.
fn folders_of(name: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    name.iter().enumerate().filter(|(_, byte)| **byte == b'/').map(|(slash, _)| &name[..=slash])
}

fn add_folders<'a>(set: &mut HashSet<&'a [u8]>, name: &'a [u8]) {
    // Once one is known, so are those above it.
    _ = folders_of(name).rev().all(|folder| set.insert(folder));
}
