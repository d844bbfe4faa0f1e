//! ProGuard's reading of folders: the archives in an input folder are inputs, and an output folder gets an archive
//! for each archive that was read.

use std::path::{Path, PathBuf};

use cortado_driver::{Diagnostic, Result};
use cortado_rules::{Filter, Group, PathEntry};

/// An input, with the name that it has in an output folder if it is an archive.
type Input = (PathEntry, Option<PathBuf>);

fn is_archive(path: &Path) -> bool {
    PathEntry::archive_kind(path.as_os_str().as_encoded_bytes()).is_some() && !path.is_dir()
}

pub fn expand_entries(entries: Vec<PathEntry>) -> Result<Vec<PathEntry>> {
    Ok(inputs_of(entries)?.into_iter().map(|(entry, _)| entry).collect())
}

pub fn expand_groups(groups: Vec<Group>) -> Result<Vec<Group>> {
    let mut all = Vec::new();
    for Group { inputs, outputs } in groups {
        if outputs.iter().all(|output| is_archive(&output.path)) {
            all.push(Group { inputs: expand_entries(inputs)?, outputs });
            continue;
        }
        if let Some(archive) = outputs.iter().find(|output| is_archive(&output.path)) {
            let error = Diagnostic::new("the outputs of one group must be all archives or all folders");
            return Err(error.within(archive.path.display()));
        }
        // With a slash at its end, a name is a folder's even if it has a dot.
        let within = |name: &Path| -> Vec<_> {
            outputs
                .iter()
                .map(|output| PathEntry { path: output.path.join(name), ..output.clone() })
                .collect()
        };
        let mut loose = Vec::new();
        for (input, name) in inputs_of(inputs)? {
            match name {
                Some(name) => all.push(Group { inputs: vec![input], outputs: within(&name) }),
                None => loose.push(input),
            }
        }
        all.extend((!loose.is_empty()).then(|| Group { inputs: loose, outputs: within(Path::new("")) }));
    }
    Ok(all)
}

fn inputs_of(entries: Vec<PathEntry>) -> Result<Vec<Input>> {
    let mut all = Vec::new();
    for entry in entries {
        // A JDK home is read whole.
        if !entry.path.is_dir() || entry.path.join("lib/modules").is_file() {
            let name = entry.path.file_name().filter(|_| is_archive(&entry.path)).map(PathBuf::from);
            all.push((entry, name));
            continue;
        }
        let archives = PathEntry::ARCHIVES.map(|kind| (kind, Filter::default())).into();
        all.push((PathEntry { archives, ..entry.clone() }, None));
        for name in
            archives_in(&entry.path).map_err(|error| Diagnostic::new(error).within(entry.path.display()))?
        {
            if entry.archive_filter(name.as_os_str().as_encoded_bytes()) != Some(false) {
                all.push((PathEntry { path: entry.path.join(&name), ..entry.clone() }, Some(name)));
            }
        }
    }
    Ok(all)
}

/// Relative to the folder, and sorted. Links to folders are not followed.
fn archives_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let (mut archives, mut pending) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(relative) = pending.pop() {
        for child in folder.join(&relative).read_dir()? {
            let child = child?;
            if child.file_type()?.is_dir() {
                pending.push(relative.join(child.file_name()));
            } else if is_archive(&child.path()) {
                archives.push(relative.join(child.file_name()));
            }
        }
    }
    archives.sort_unstable();
    Ok(archives)
}
