//! Writes the files that a build has made, such as `classes.dex`, alone or among a bundle's resources.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use cortado_model::{Diagnostic, Result, bail};
use foldhash::HashSet;

use super::{Format, Pending, Staged, at};
use crate::Bundle;
use crate::entry::{Entry, Source};
use crate::input::Input;
use crate::zip::{Attributes, Packed, Writer};

/// A path with `/` between its parts, and the content.
pub type MadeFile = (Vec<u8>, Vec<u8>);

/// What `output` is taken for when DEX is written to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DexOutput {
    File,
    Archive,
    Folder,
}

impl DexOutput {
    pub fn of(output: &Path) -> Result<Self> {
        let is_dex = output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("dex"));
        match Format::of(output).map_err(|error| error.within(output.display()))? {
            Format::Folder => Ok(Self::Folder),
            Format::Zip if is_dex => Ok(Self::File),
            Format::Zip => Ok(Self::Archive),
            Format::Jmod | Format::Class => {
                bail!("{}: DEX is written to a .dex file, an archive or a folder", output.display())
            }
        }
    }
}

/// The name under which Android looks for the file at `position`.
fn numbered_name(position: usize) -> Vec<u8> {
    if position == 0 { "classes.dex".into() } else { format!("classes{}.dex", position + 1).into() }
}

/// The inverse of [`numbered_name`].
fn position_of(name: &[u8]) -> Option<usize> {
    let digits = str::from_utf8(name.strip_prefix(b"classes")?.strip_suffix(b".dex")?).ok()?;
    let position = if digits.is_empty() { 0 } else { digits.parse::<usize>().ok()?.checked_sub(1)? };
    (numbered_name(position) == name).then_some(position)
}

impl Bundle {
    /// Stages `classes.dex`, `classes2.dex` and so on, with every entry that is no class. A `.dex` output has no
    /// room for entries. Committing removes the files of that series that a folder has beyond the last.
    pub fn stage_dex(&self, mut files: Vec<Vec<u8>>, output: &Path) -> Result<Staged> {
        let (kind, count) = (DexOutput::of(output)?, files.len());
        if kind == DexOutput::File {
            let (Some(file), 1) = (files.pop(), count) else {
                bail!(
                    "{}: Cannot fit requested classes in a single dex file ({count} are needed); \
                     write to an archive or a folder",
                    output.display()
                );
            };
            return Staged::file(output, &file);
        }
        let files = files.into_iter().enumerate().map(|(position, file)| (numbered_name(position), file));
        let mut staged = self.with_files(files.collect(), output, kind).stage(output)?;
        if let Pending::Folder { stale, .. } = &mut staged.pending {
            *stale = numbered_from(count, output)?;
        }
        Ok(staged)
    }

    /// Stages an archive or a folder with just these files. No name may lead out of it.
    pub fn stage_files(files: Vec<MadeFile>, output: &Path) -> Result<Staged> {
        let kind = DexOutput::of(output)?;
        if kind == DexOutput::File {
            bail!("{}: several files are written, so this must be an archive or a folder", output.display());
        }
        let is_unsafe = |part: &[u8]| matches!(part, b"" | b"." | b"..") || part.contains(&b'\\');
        if let Some((name, _)) = files.iter().find(|file| file.0.split(|&byte| byte == b'/').any(is_unsafe)) {
            bail!("{}: `{}` cannot be the name of a file in it", output.display(), name.escape_ascii());
        }
        Self::default().with_files(files, output, kind).stage(output)
    }

    fn with_files(&self, files: Vec<MadeFile>, output: &Path, kind: DexOutput) -> Self {
        // Android does not open an archive that starts with a launch script.
        let inputs = self.inputs.iter().map(Input::place_only).chain([Input::at(output)]).collect();
        let attributes = self.code_attributes();
        let made = files.into_iter().map(|(name, content)| {
            let mut entry = Entry::new(name, 0, attributes.clone(), Source::Memory(content.into()));
            entry.input = self.inputs.len();
            entry
        });
        // In a folder, those of the packages would stay empty.
        let is_kept = |entry: &&Entry| {
            !entry.is_class()
                && position_of(entry.name()).is_none()
                && (kind == DexOutput::Archive || !entry.is_directory())
        };
        let kept = self.entries.iter().filter(is_kept).map(|entry| entry.moved(entry.resource_name()));
        let entries = kept.chain(made).collect();
        Self { inputs, entries, signed: self.signed, breaks_signature: true, ..Self::default() }
    }

    /// Clojure takes a source file that is newer than its class, so DEX is as new as the newest class.
    fn code_attributes(&self) -> Attributes {
        let classes = self.entries.iter().filter(|entry| entry.is_class());
        let newest = classes.map(|entry| &entry.attributes).max_by_key(|it| it.modified().to_system());
        newest.map_or_else(Attributes::timeless, Attributes::time_only)
    }
}

fn numbered_from(first: usize, folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let names = folder.read_dir().and_then(|files| files.map(|file| Ok(file?.file_name())).collect());
    let names: HashSet<_> = names.map_err(at(folder))?;
    let mut positions: Vec<_> = names.iter().filter_map(|name| position_of(name.as_bytes())).collect();
    positions.retain(|&position| position >= first);
    positions.sort_unstable();
    let paths =
        positions.into_iter().map(|position| folder.join(OsStr::from_bytes(&numbered_name(position))));
    Ok(paths.filter(|path| !path.is_dir()).collect())
}

/// The bytes of an archive of these files, which are stored.
pub fn zip_of(files: &[MadeFile]) -> Result<Vec<u8>> {
    let (mut bytes, mut attributes) = (Vec::new(), Attributes::timeless());
    attributes.stored = true;
    let mut writer = Writer::new(&mut bytes, b"").map_err(Diagnostic::new)?;
    for (name, content) in files {
        writer.add(name, &attributes, &Packed::new(content.into(), &attributes)).map_err(Diagnostic::new)?;
    }
    writer.finish(b"").map_err(Diagnostic::new)?;
    Ok(bytes)
}
