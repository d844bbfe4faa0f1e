//! Chooses the rule files that a library ships for its users.

/// The release of R8 whose rules are read, and whose command line is accepted.
pub const R8_VERSION: [u32; 3] = [9, 5, 0];

/// Which of the entries of one input hold rules, as increasing indices.
///
/// R8 reads `META-INF/proguard` only if an input has no rules written for R8. In a jar merged from several
/// libraries that drops the rules of most, so here a file for R8 hides only the ProGuard file of its own name.
pub fn embedded_entries<'a>(names: impl IntoIterator<Item = &'a [u8]>) -> Vec<usize> {
    let (mut specific, mut general, mut archive_rules, mut is_aar) = (Vec::new(), Vec::new(), None, false);
    for (index, name) in names.into_iter().enumerate() {
        let file = name.rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        match name {
            _ if file.is_empty() => {}
            b"proguard.txt" => archive_rules = Some(index),
            b"AndroidManifest.xml" | b"classes.jar" => is_aar = true,
            _ if name.starts_with(b"META-INF/proguard/") => general.push((index, file)),
            _ if is_for_this_version(name) == Some(true) => specific.push((index, file)),
            _ => {}
        }
    }
    general.retain(|(_, file)| specific.iter().all(|(_, other)| other != file));
    let mut indices: Vec<usize> = specific.into_iter().chain(general).map(|(index, _)| index).collect();
    indices.extend(archive_rules.filter(|_| is_aar));
    indices.sort_unstable();
    indices
}

/// `None` unless the folder is `r8`, `r8-from-X`, `r8-upto-Y` or `r8-from-X-upto-Y`.
fn is_for_this_version(name: &[u8]) -> Option<bool> {
    let (range, _) =
        str::from_utf8(name.strip_prefix(b"META-INF/com.android.tools/r8")?).ok()?.split_once('/')?;
    let (from, is_below) = match range.split_once("-upto-") {
        Some((from, upto)) => (from, R8_VERSION < version(upto)?),
        None => (range, true),
    };
    Some(is_below && (from.is_empty() || version(from.strip_prefix("-from-")?)? <= R8_VERSION))
}

fn version(text: &str) -> Option<[u32; 3]> {
    text.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u32>>>()?.try_into().ok()
}
