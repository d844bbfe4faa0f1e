//! Writes a bundle. Everything is first made under a temporary name beside its destination, and then
//! renamed, so a failure changes nothing and the output may replace an input that is still mapped.

mod file;
mod folder;
mod ordered;
mod plan;

use std::fs;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use cortado_model::{Diagnostic, Result, bail};

use crate::Bundle;
use plan::Plan;

const TEMPORARY_PREFIX: &str = ".cortado-";

type Transform<'a> = &'a (dyn Fn(usize) -> Result<Option<Vec<u8>>> + Sync);

/// The result of [`Bundle::write`].
#[derive(Debug)]
pub struct Written {
    /// The size of the output file, or the sum over the files written to a folder.
    pub bytes: u64,
    /// What could not be carried over into this output.
    pub warnings: Vec<Diagnostic>,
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
            (_, Some(extension)) if extension == "jmod" => Self::Jmod,
            (_, Some(extension)) if extension == "class" => Self::Class,
            _ => Self::Zip,
        })
    }
}

pub(crate) fn write(bundle: &Bundle, output: &Path, transform: Transform<'_>) -> Result<Written> {
    let format = Format::of(output).map_err(|error| error.within(output.display()))?;
    let mut plan = Plan::new(bundle, transform);
    let bytes = match format {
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
    Ok(Written { bytes, warnings })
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
