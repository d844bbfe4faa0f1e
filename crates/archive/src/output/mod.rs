//! Writes a bundle. Everything is first made under a temporary name beside its destination, and then
//! renamed, so a failure changes nothing and the output may replace an input that is still mapped.

mod dex;
mod file;
mod folder;
mod ordered;
mod plan;
mod replace;

use std::fs;
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use cortado_model::{Diagnostic, Result, bail};
use tempfile::TempPath;

use crate::Bundle;
pub use dex::{DexOutput, MadeFile, unzip, zip_of};
use plan::Plan;
use replace::Staging;

pub(crate) const TEMPORARY_PREFIX: &str = ".cortado-";

type Transform<'a> = &'a (dyn Fn(usize) -> Result<Option<Vec<u8>>> + Sync);

/// The result of [`Bundle::write`].
#[derive(Debug)]
pub struct Written {
    /// The size of the output file, or the sum over the files written to a folder.
    pub bytes: u64,
    /// What could not be carried over into this output.
    pub warnings: Vec<Diagnostic>,
}

/// A finished output under a temporary name. Dropping it leaves the destination as it was, so several outputs
/// can be replaced only once all are made.
#[must_use]
pub struct Staged {
    output: PathBuf,
    written: Written,
    pending: Pending,
}

enum Pending {
    File {
        temporary: TempPath,
        target: PathBuf,
    },
    Folder(Staging),
    /// For a device or a pipe, which renaming would replace.
    Stream(Vec<u8>),
}

impl Staged {
    fn new(output: &Path, bytes: u64, pending: Pending) -> Self {
        Self { output: output.to_owned(), written: Written { bytes, warnings: Vec::new() }, pending }
    }

    /// A plain file, such as a report.
    pub fn file(output: &Path, content: &[u8]) -> Result<Self> {
        match fs::metadata(output) {
            Ok(existing) if existing.is_dir() => bail!("{}: it is a folder", output.display()),
            Ok(existing) if !existing.is_file() => {
                Ok(Self::new(output, content.len() as u64, Pending::Stream(content.to_vec())))
            }
            _ => file::stage(output, false, |mut file| file.write_all(content).map_err(at(output))),
        }
    }

    /// What [`commit`](Self::commit) would warn of.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.written.warnings)
    }

    /// Puts the output in its place.
    pub fn commit(self) -> Result<Written> {
        let at = at(&self.output);
        match self.pending {
            Pending::File { temporary, target } => {
                temporary.persist(target).map_err(|failure| at(failure.error))?
            }
            Pending::Folder(staging) => staging.commit(&self.output)?,
            Pending::Stream(content) => fs::write(&self.output, content).map_err(at)?,
        }
        Ok(self.written)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Zip,
    Jmod,
    Class,
    Folder,
}

impl Format {
    fn of(output: &Path) -> Result<Self> {
        let ends_in_slash = output.as_os_str().as_bytes().ends_with(b"/");
        let existing = fs::metadata(output.components().as_path()).ok();
        Ok(match (existing, output.extension()) {
            (Some(existing), _) if existing.is_dir() => Self::Folder,
            (Some(_), _) if ends_in_slash => bail!("it exists and is not a folder"),
            // Renaming would replace the device or pipe itself.
            (Some(existing), _) if !existing.is_file() => {
                bail!("it exists and is neither a file nor a folder")
            }
            (None, extension) if ends_in_slash || extension.is_none() => Self::Folder,
            (_, Some(extension)) if extension == "aar" => {
                bail!("an Android library cannot be written; write its classes to a jar")
            }
            (_, Some(extension)) if extension == "jmod" => Self::Jmod,
            (_, Some(extension)) if extension == "class" => Self::Class,
            _ => Self::Zip,
        })
    }
}

pub(crate) fn stage(bundle: &Bundle, output: &Path, transform: Transform<'_>) -> Result<Staged> {
    let format = Format::of(output).map_err(|error| error.within(output.display()))?;
    let mut plan = Plan::new(bundle, transform);
    let mut staged = match format {
        Format::Zip => file::write_zip(&plan, output)?,
        Format::Jmod => file::write_jmod(&mut plan, output)?,
        Format::Class => file::write_class(&plan, output)?,
        Format::Folder => folder::write(&mut plan, output)?,
    };
    let mut warnings = plan.warnings;
    for (index, input) in bundle.inputs.iter().enumerate() {
        let mut warn = |message: &str| warnings.push(Diagnostic::new(message).within(input.path.display()));
        if !input.jmod_sections.is_empty() && format != Format::Jmod {
            warn("its sections other than classes/ are dropped, since the output is not a jmod");
        }
        if !input.launch_script.is_empty() && (format != Format::Zip || index > 0) {
            warn("its launch script is dropped; only a jar keeps one, and only the first input's");
        }
    }
    staged.written.warnings = warnings;
    Ok(staged)
}

/// Makes an I/O error name `path`.
fn at(path: &Path) -> impl Fn(io::Error) -> Diagnostic + Copy {
    move |error| Diagnostic::new(error).within(path.display())
}

/// Creates the folder that is to contain `path`, and returns it.
fn create_parent(path: &Path) -> io::Result<&Path> {
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(parent)?;
    Ok(parent)
}
