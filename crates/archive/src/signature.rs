//! Recognizes the files that sign a jar (JAR File Specification, "Signed JAR File").

use cortado_model::Diagnostic;

use crate::entry::Entry;
use crate::input::Input;

pub(crate) fn is_signature_file(name: &[u8]) -> bool {
    file_in_meta_inf(name).is_some_and(|file| {
        file.starts_with(b"SIG-")
            || [&b".SF"[..], b".RSA", b".DSA", b".EC"].iter().any(|end| file.ends_with(end))
    })
}

/// A key or certificate without a `.SF` file is an ordinary resource.
pub(crate) fn is_signed(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| file_in_meta_inf(entry.name()).is_some_and(|file| file.ends_with(b".SF")))
}

pub(crate) fn removal_warning(input: &Input, reason: &str) -> Diagnostic {
    Diagnostic::new(format_args!("its signature is removed because {reason}; sign the output again"))
        .within(input.path.display())
}

/// The name in upper case, for a file directly in `META-INF`.
fn file_in_meta_inf(name: &[u8]) -> Option<Vec<u8>> {
    let (folder, file) = name.split_at_checked("META-INF/".len())?;
    (folder.eq_ignore_ascii_case(b"META-INF/") && !file.contains(&b'/')).then(|| file.to_ascii_uppercase())
}
