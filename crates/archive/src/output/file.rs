//! The outputs that are one file: a zip archive, a jmod or a class.

use std::fs::{File, Permissions};
use std::io::{BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use cortado_model::{Diagnostic, Result, bail};
use foldhash::HashMap;

use super::{Pending, Plan, Staged, TEMPORARY_PREFIX, at, create_parent, ordered};
use crate::entry::Entry;
use crate::zip::{JMOD_CLASSES, JMOD_MAGIC, Packed, Writer};

const BUFFER_SIZE: usize = 256 << 10;

pub(super) fn write_zip(plan: &Plan<'_>, output: &Path) -> Result<Staged> {
    let script = plan.bundle.inputs.first().map_or(&[][..], |input| &input.launch_script);
    stage(output, !script.is_empty(), |file| write_archive(plan, output, file, script, b"", &[]))
}

pub(super) fn write_jmod(plan: &mut Plan<'_>, output: &Path) -> Result<Staged> {
    let bundle = plan.bundle;
    if !bundle.entries.iter().any(|entry| entry.name() == b"module-info.class") {
        bail!("{}: a jmod needs a module-info.class, and the inputs have none", output.display());
    }
    // `jlink` takes every entry of a jmod for a file.
    plan.indices.retain(|&index| !bundle.entries[index].is_directory());
    let (mut sections, mut by_name) = (Vec::new(), HashMap::default());
    for entry in bundle.inputs.iter().flat_map(|input| &input.jmod_sections) {
        let first = *by_name.entry(entry.name()).or_insert(entry);
        if first.input == entry.input {
            sections.push(entry);
        } else if bundle.read_entry(first)? != bundle.read_entry(entry)? {
            let message =
                format!("duplicate resource with other content; {} is kept", bundle.place_of(first));
            plan.warnings.push(Diagnostic::new(message).within(bundle.place_of(entry)));
        }
    }
    stage(output, false, |mut file| {
        // A jmod's offsets do not count its magic number.
        file.write_all(JMOD_MAGIC).map_err(at(output))?;
        write_archive(plan, output, file, b"", JMOD_CLASSES, &sections)
    })
}

pub(super) fn write_class(plan: &Plan<'_>, output: &Path) -> Result<Staged> {
    let mut files = plan.indices.iter().filter(|&&index| !plan.entry(index).is_directory());
    let (Some(&index), None) = (files.next().filter(|&&index| plan.entry(index).is_class()), files.next())
    else {
        bail!("{}: the inputs are not exactly one class; write to a jar or a folder", output.display());
    };
    let class = plan.content(index)?;
    let modified = plan.entry(index).attributes.modified().to_system();
    stage(output, false, |mut file| {
        file.write_all(&class).and_then(|()| file.set_modified(modified)).map_err(at(output))
    })
}

/// Writes the planned entries with `prefix` before their names, and then `sections` as they are.
fn write_archive(
    plan: &Plan<'_>,
    output: &Path,
    file: &File,
    preamble: &[u8],
    prefix: &[u8],
    sections: &[&Entry],
) -> Result<()> {
    let bundle = plan.bundle;
    let mut writer =
        Writer::new(BufWriter::with_capacity(BUFFER_SIZE, file), preamble).map_err(at(output))?;
    let entry_at = |position: usize| match plan.indices.get(position) {
        Some(&index) => (plan.entry(index), Some(index)),
        None => (sections[position - plan.indices.len()], None),
    };
    let pack = |position| {
        let (entry, index) = entry_at(position);
        let change = index.map_or(Ok(None), |index| plan.change(index))?;
        entry.pack(change).map_err(|error| error.within(bundle.place_of(entry)))
    };
    ordered::for_each(plan.indices.len() + sections.len(), pack, Packed::footprint, |position, packed| {
        let (entry, index) = entry_at(position);
        let name = [index.map_or(&[][..], |_| prefix), entry.name()].concat();
        let added = writer.add(&name, &entry.attributes, &packed);
        added.map_err(|error| {
            Diagnostic::new(error).within(String::from_utf8_lossy(&name)).within(output.display())
        })
    })?;
    writer.finish(bundle.inputs.first().map_or(&[], |input| &input.comment)).map_err(at(output))
}

/// Makes the file that is to replace `output`, with what `fill` writes.
pub(super) fn stage(
    output: &Path,
    executable: bool,
    fill: impl FnOnce(&File) -> Result<()>,
) -> Result<Staged> {
    // A symbolic link stays, and its target is replaced.
    let target = output.canonicalize().unwrap_or_else(|_| output.to_owned());
    let temporary = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        // The umask narrows these, as for any new file.
        .permissions(Permissions::from_mode(if executable { 0o777 } else { 0o666 }))
        .tempfile_in(create_parent(&target).map_err(at(output))?)
        .map_err(at(output))?;
    fill(temporary.as_file())?;
    let size = temporary.as_file().metadata().map_err(at(output))?.len();
    Ok(Staged::new(output, size, Pending::File { temporary: temporary.into_temp_path(), target }))
}
