//! Writes entries as the files of a staged tree.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use cortado_model::{Diagnostic, Result, bail};
use foldhash::HashSet;

use super::{Pending, Plan, Staged, Staging, at, ordered};
use crate::entry::Entry;

pub(super) fn write(plan: &mut Plan<'_>, output: &Path) -> Result<Staged> {
    let paths = relative_paths(plan)?;
    let staging = Staging::new(output).map_err(at(output))?;
    let bytes = stage(plan, &paths, &staging.tree(), output)?;
    staging.check(output)?;
    for name in plan.removed_signature() {
        let stale = output.join(OsStr::from_bytes(name));
        if stale.exists() {
            let warning =
                Diagnostic::new("this signature file was already there and no longer holds; delete it");
            plan.warnings.push(warning.within(stale.display()));
        }
    }
    Ok(Staged::new(output, bytes, Pending::Folder(staging)))
}

/// The path of each planned entry. None leaves the folder, and no two files have the same.
fn relative_paths(plan: &Plan<'_>) -> Result<Vec<PathBuf>> {
    let mut files = HashSet::default();
    let relative_path = |&index: &usize| {
        let entry = plan.entry(index);
        let mut path = PathBuf::new();
        for component in Path::new(OsStr::from_bytes(entry.name())).components() {
            match component {
                Component::Normal(part) => path.push(part),
                Component::CurDir => {}
                // Some tools write an entry for the root itself.
                Component::RootDir if entry.name() == b"/" => {}
                _ => bail!("{}: this name would lead out of the output folder", plan.bundle.place(index)),
            }
        }
        if !entry.is_directory() && !files.insert(path.clone()) {
            bail!("{}: another entry is also written to {}", plan.bundle.place(index), path.display());
        }
        Ok(path)
    };
    plan.indices.iter().map(relative_path).collect()
}

fn stage(plan: &Plan<'_>, paths: &[PathBuf], tree: &Path, output: &Path) -> Result<u64> {
    let entries = || plan.indices.iter().map(|&index| plan.entry(index)).zip(paths);
    // All folders come first, so that a file with a folder's name fails in the same way on every run.
    let folders = entries()
        .filter_map(|(entry, path)| if entry.is_directory() { Some(&**path) } else { path.parent() });
    for folder in BTreeSet::from_iter(folders.chain([Path::new("")])) {
        fs::create_dir_all(tree.join(folder)).map_err(|error| at(&output.join(folder))(error))?;
    }
    let write_file = |position: usize| {
        let (index, path) = (plan.indices[position], &paths[position]);
        let (entry, content) = (plan.entry(index), plan.content(index)?);
        if entry.is_directory() {
            return Ok(0);
        }
        let written = File::create_new(tree.join(path)).and_then(|mut file| {
            file.write_all(&content)?;
            set_attributes(&file, entry)
        });
        written.map_err(|error| at(&output.join(path))(error).within(plan.bundle.place(index)))?;
        Ok(content.len() as u64)
    };
    let mut bytes = 0;
    let add = |_, size: u64| {
        bytes += size;
        Ok(())
    };
    ordered::for_each(paths.len(), write_file, |_| 0, add)?;
    // Last, since making a file sets its folder's time.
    for (entry, path) in entries().filter(|(entry, _)| entry.is_directory()) {
        let set = File::open(tree.join(path)).and_then(|folder| set_attributes(&folder, entry));
        set.map_err(|error| at(&output.join(path))(error))?;
    }
    Ok(bytes)
}

fn set_attributes(file: &File, entry: &Entry) -> io::Result<()> {
    if let Some(mode) = entry.attributes.permissions() {
        // The owner must be able to read the output, and to move files into and out of its folders.
        file.set_permissions(Permissions::from_mode(
            mode | if entry.is_directory() { 0o700 } else { 0o400 },
        ))?;
    }
    file.set_modified(entry.attributes.modified().to_system())
}
