//! Writes the files that a build has made, such as `classes.dex`, alone or among a bundle's resources.

use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use cortado_model::{Diagnostic, Result, bail};

use super::{Format, Pending, Staged, at};
use crate::Bundle;
use crate::dex::file_number;
use crate::entry::{Entry, Source};
use crate::input::Input;
use crate::zip::{Archive, Attributes, Packed, Writer};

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

    /// The name under which Android looks for the file at `position`.
    pub fn numbered_name(position: usize) -> Vec<u8> {
        if position == 0 { "classes.dex".into() } else { format!("classes{}.dex", position + 1).into() }
    }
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
        let files =
            files.into_iter().enumerate().map(|(position, file)| (DexOutput::numbered_name(position), file));
        let mut staged = self.with_files(files.collect(), output, kind).stage(output)?;
        if let Pending::Folder(staging) = &mut staged.pending {
            staging.stale = numbered_after(count, output)?;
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
                && file_number(entry.name()).is_none()
                && (kind == DexOutput::Archive || !entry.is_directory())
        };
        let kept = self.entries.iter().filter(is_kept).map(|entry| entry.moved(entry.resource_name()));
        let entries = kept.chain(made).collect();
        Self { inputs, entries, signed: self.signed, breaks_signature: true, ..Self::default() }
    }

    /// Clojure takes a source file that is newer than its class, so DEX is as new as the newest code. An APK that
    /// stores its DEX does so to have it mapped.
    fn code_attributes(&self) -> Attributes {
        let classes = self.entries.iter().filter(|entry| entry.is_class()).map(|entry| &entry.attributes);
        let files = || self.dex_files().into_iter().map(|file| &file.attributes);
        let newest = classes.chain(files()).max_by_key(|attributes| attributes.modified().to_system());
        let mut attributes = newest.map_or_else(Attributes::timeless, Attributes::time_only);
        attributes.stored = files().any(|attributes| attributes.stored);
        attributes
    }
}

/// The numbered files that `folder` has after the first `count`.
fn numbered_after(count: usize, folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let names = folder.read_dir().and_then(|files| files.map(|file| Ok(file?.file_name())).collect());
    let names: Vec<_> = names.map_err(at(folder))?;
    let is_later =
        |name: &&OsString| file_number(name.as_bytes()).is_some_and(|number| number as usize > count);
    Ok(names.iter().filter(is_later).map(|name| folder.join(name)).filter(|path| !path.is_dir()).collect())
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

/// The inverse of [`zip_of`].
pub fn unzip(bytes: Vec<u8>) -> Result<Vec<MadeFile>> {
    let archive = Archive::open(bytes.into())?;
    let (data, records) = (archive.shared_data(), archive.records_to_read()?);
    records
        .iter()
        .map(|record| Ok((record.name.to_vec(), record.member()?.read(&data)?.into_owned())))
        .collect()
}
