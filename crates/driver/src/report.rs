//! What the commands that write an HTML page share.

use std::path::{Path, PathBuf};

use cortado_archive::{Bundle, Staged};
use cortado_classfile::{ClassFile, CodeShape};
use cortado_model::{MethodRef, Result, bail};
use cortado_report::{MethodStages, stages_page};
use rayon::prelude::*;

use crate::MethodPattern;
use crate::shrink::outputs::real_path;

/// A page of stages holds this many methods at most.
const METHOD_LIMIT: usize = 32;

/// Asks a whole-program build for a page on what its output holds, and why.
#[derive(Clone, Debug)]
pub struct ReportRequest {
    pub path: PathBuf,
    /// How many more builds may be made, to measure what rules and reflection cost. By default, the more the smaller
    /// the program is.
    pub trials: Option<usize>,
}

/// Fails if a page could not be written to `path`, or would replace one of `taken`.
pub fn check_page_path<'p>(path: &Path, taken: impl IntoIterator<Item = &'p Path>) -> Result<()> {
    let real = real_path(path);
    if (path.is_file() || !path.exists()) && taken.into_iter().any(|other| real_path(other) == real) {
        bail!("{}: a report would overwrite an input or another output", path.display());
    }
    Staged::file(path, b"").map(drop)
}

pub(crate) fn title_of(output: &Path) -> String {
    output.file_name().unwrap_or(output.as_os_str()).to_string_lossy().into_owned()
}

/// `what` says which methods were looked at.
pub(crate) fn check_match_count(count: usize, pattern: &MethodPattern, what: &str) -> Result<()> {
    match count {
        0 => Err(pattern.no_match(what)),
        1..=METHOD_LIMIT => Ok(()),
        _ => bail!(
            "{count} methods match `{pattern}`, and a page holds {METHOD_LIMIT}; name a class or a descriptor too"
        ),
    }
}

/// `stages` gives those of the methods that match in one entry of `bundle`, which are its second argument.
pub(crate) fn page_of_classes(
    bundle: &Bundle,
    pattern: &MethodPattern,
    target: &str,
    mut stages: impl FnMut(usize, &[MethodRef]) -> Result<Vec<MethodStages>>,
) -> Result<String> {
    let matching = |entry: usize| {
        let outlines = ClassFile::parse(&bundle.read(entry)?).and_then(|file| file.method_outlines());
        let with_code = outlines.map_err(|error| error.within(bundle.place(entry)))?.into_iter();
        let methods = with_code.filter(|it| it.code != CodeShape::Absent).map(|it| it.method);
        Ok((entry, methods.filter(|&method| pattern.matches(method)).collect::<Vec<_>>()))
    };
    let classes =
        (0..bundle.entries().len()).into_par_iter().filter(|&entry| bundle.entries()[entry].is_class());
    let found = classes.map(matching).collect::<Vec<Result<_>>>().into_iter().collect::<Result<Vec<_>>>()?;
    check_match_count(found.iter().map(|(_, methods)| methods.len()).sum(), pattern, "method with code")?;
    let mut all = Vec::new();
    for (entry, methods) in found.into_iter().filter(|(_, methods)| !methods.is_empty()) {
        all.extend(stages(entry, &methods)?);
    }
    if all.is_empty() {
        bail!("nothing is left of the methods that match `{pattern}` once they are desugared");
    }
    Ok(stages_page(&all, target))
}
