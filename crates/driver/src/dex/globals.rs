//! Files of global synthetic classes, in D8's layout: a zip with a DEX file `a/B.global` for each class.

use std::path::{Path, PathBuf};

use cortado_archive::{Bundle, MadeFile, unzip, zip_of};
use cortado_model::{Diagnostic, Result};

use super::merge::Loaded;

pub(super) const CLASS_SUFFIX: &[u8] = b".global";
/// Of a whole file, in a folder or an archive of such files.
pub(super) const FILE_SUFFIX: &[u8] = b".globals";
const KIND: &[u8] = b"kind";

/// `classes` are named with [`CLASS_SUFFIX`].
pub(super) fn write(mut classes: Vec<MadeFile>) -> Result<Vec<u8>> {
    classes.push((b"compilerinfo".into(), b"cortado".into()));
    classes.push((KIND.into(), b"DEX".into()));
    zip_of(&classes)
}

/// Each path is such a file, which may be empty, or a folder or an archive of them.
pub(super) fn read(paths: &[PathBuf]) -> Result<Vec<Loaded<'static>>> {
    let mut all = Vec::new();
    for path in paths.iter().filter(|path| !path.metadata().is_ok_and(|it| it.is_file() && it.len() == 0)) {
        let mut add = |place: String, name: &[u8], bytes: Vec<u8>| {
            let is_class = name.ends_with(CLASS_SUFFIX);
            all.extend(is_class.then(|| Loaded {
                place: place.into(),
                input: usize::MAX,
                bytes: bytes.into(),
                is_global: true,
            }));
        };
        let bundle = open(path)?;
        for (index, entry) in bundle.entries().iter().enumerate() {
            if entry.name().ends_with(CLASS_SUFFIX) {
                add(bundle.place(index), entry.name(), bundle.read(index)?.into_owned());
            } else if entry.name().ends_with(FILE_SUFFIX) && bundle.size(index)? > 0 {
                let files =
                    unzip(bundle.read(index)?.into_owned()).map_err(|it| it.within(bundle.place(index)))?;
                files.into_iter().for_each(|(name, bytes)| add(bundle.place(index), &name, bytes));
            }
        }
    }
    Ok(all)
}

fn open(path: &Path) -> Result<Bundle> {
    let bundle = Bundle::open(&[path.to_owned()])?;
    let mut names = bundle.entries().iter().map(|entry| entry.name());
    let is_empty = bundle.entries().is_empty() && bundle.dex_files().is_empty();
    if path.is_dir() || is_empty || names.any(|name| name == KIND || name.ends_with(FILE_SUFFIX)) {
        return Ok(bundle);
    }
    Err(Diagnostic::new("it is not the output of --globals-output").within(path.display()))
}
