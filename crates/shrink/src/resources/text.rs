//! `-adaptresourcefilenames` and `-adaptresourcefilecontents`: the names of classes in paths and in text.

use cortado_archive::{to_modified_utf8, to_utf8};

use super::{Fate, Resources, spelled};

/// How much of a word is searched for a name. Each dot in it costs one look-up of all that comes before.
const NAME_LIMIT: usize = 1024;

fn is_identifier_part(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

impl Resources<'_> {
    /// `a/B_fr.properties` follows the class `a.B`. A file that is named after no class follows its package, or the
    /// nearest one above it, if all of that package's classes went to one other.
    pub(super) fn adapt_file_name(&self, path: &[u8]) -> Option<Vec<u8>> {
        let file = path.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
        let ends = (file + 1..=path.len())
            .rev()
            .filter(|&end| path.get(end).is_none_or(|byte| !byte.is_ascii_alphanumeric() && byte.is_ascii()));
        for end in ends {
            if let Some(Some(renamed)) = self.classes.get(&path[..end]) {
                return Some([&to_utf8(renamed.name()), &path[end..]].concat());
            }
        }
        let mut slashes = (0..file).rev().filter(|&slash| path[slash] == b'/');
        let (slash, targets) = slashes
            .find_map(|slash| Some((slash, self.packages.get(&*to_modified_utf8(&path[..slash]))?)))?;
        match targets[..] {
            [[]] => Some(path[slash + 1..].to_vec()),
            [package] => Some([&to_utf8(package), &path[slash..]].concat()),
            _ => None,
        }
    }

    /// Replaces each binary name that stands as a word, or at the start of a longer dotted name such as `a.B.field`.
    pub(super) fn adapt_text(&self, text: &[u8]) -> Option<Vec<u8>> {
        let is_name_part = |byte: &u8| is_identifier_part(*byte) || *byte == b'.';
        let mut adapted = Vec::with_capacity(text.len());
        for word in text.chunk_by(|a, b| is_name_part(a) == is_name_part(b)) {
            let (dots, word) = word.split_at(word.iter().take_while(|&&byte| byte == b'.').count());
            let length = if word.first().is_some_and(is_name_part) { word.len().min(NAME_LIMIT) } else { 0 };
            let mut ends = (1..=length).rev().filter(|&end| word.get(end).is_none_or(|&byte| byte == b'.'));
            adapted.extend(dots);
            match ends.find_map(|end| {
                Some((end, self.fate(&word[..end]))).filter(|(_, fate)| *fate != Fate::Foreign)
            }) {
                Some((end, Fate::Named(renamed))) => {
                    adapted.extend([&spelled(renamed), &word[end..]].concat())
                }
                _ => adapted.extend(word),
            }
        }
        Some(adapted).filter(|adapted| adapted != text)
    }
}
