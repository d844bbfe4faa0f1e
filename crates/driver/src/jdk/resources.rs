//! Chooses the JDK's resources and bundles that an executable carries.

use cortado_model::{Result, Symbol, bail};
use hashbrown::HashSet;
use rayon::prelude::*;

use super::pack::{Bundle, Content, pack};
use super::{Jdk, Name};

/// The data of locales lies below these, and is packed by family.
const LOCALE_PACKAGES: [&[u8]; 2] = [b"sun/text/resources/", b"sun/util/resources/"];
/// A shorter literal is not taken for the start of a file's name.
const SHORTEST_NAME: usize = 8;

fn is_class(name: &Name) -> bool {
    name.path().ends_with(b".class")
}

/// The name of a bundle's class or file without its locale and extension.
fn family(path: &[u8]) -> &[u8] {
    let start = path.len() - file_name(path).len();
    let length = path[start..].iter().position(|byte| matches!(byte, b'_' | b'.'));
    length.map_or(path, |length| &path[..start + length])
}

fn file_name(path: &[u8]) -> &[u8] {
    path.rsplit(|&byte| byte == b'/').next().unwrap_or(path)
}

impl Jdk {
    /// The bundle classes of every locale, under their simple names, for a family such as
    /// `sun/text/resources/FormatData`. Only the keys that contain `word` are kept.
    pub(super) fn pack_family(&self, wanted: &str, word: &str) -> Result<Vec<u8>> {
        let (package, simple_name) = wanted.rsplit_once('/').unwrap_or_default();
        let families = [wanted.to_owned(), format!("{package}/ext/{simple_name}")];
        let is_member = |name: &&Name| families.iter().any(|it| it.as_bytes() == family(name.path()));
        let names: Vec<&Name> = self.names()?.iter().filter(is_member).collect();
        let files = self.read_all(&names)?;
        let entries = names.par_iter().zip(&files).map(|(name, file)| {
            let Some(mut bundle) = Bundle::read(file)? else {
                bail!("the JDK's bundle {} is not constant", String::from_utf8_lossy(name.path()));
            };
            let has_word = |key: &[u8]| key.windows(word.len()).any(|part| part == word.as_bytes());
            bundle.rows.retain(|&(key, _)| word.is_empty() || has_word(key));
            let class = file_name(name.path());
            Ok((class.strip_suffix(b".class").unwrap_or(class), Content::Bundle(bundle)))
        });
        Ok(pack(entries.collect::<Result<_>>()?))
    }

    /// What the strings of an executable name, under its path. A bundle is named by its base name, and a file by
    /// that or by the start of its own name.
    pub fn pack_resources(&self, literals: &[Symbol]) -> Result<Vec<u8>> {
        let texts = literals.iter().map(|text| text.bytes()).filter(|text| text.len() >= SHORTEST_NAME);
        let (mut families, mut starts) = (HashSet::new(), HashSet::new());
        for text in texts.filter(|text| text.iter().all(u8::is_ascii_graphic)) {
            if text.contains(&b'.') {
                families
                    .insert(text.iter().map(|&it| if it == b'.' { b'/' } else { it }).collect::<Vec<_>>());
            }
            starts.insert(file_name(text));
        }
        let is_named = |name: &&Name| {
            let (path, file) = (name.path(), file_name(name.path()));
            let is_started = || (SHORTEST_NAME..=file.len()).any(|length| starts.contains(&file[..length]));
            !LOCALE_PACKAGES.iter().any(|package| path.starts_with(package))
                && (families.contains(family(path)) || !is_class(name) && is_started())
        };
        let names: Vec<&Name> = self.names()?.iter().filter(is_named).collect();
        let (files, mut entries) = (self.read_all(&names)?, Vec::new());
        for (name, file) in names.iter().zip(&files) {
            let content = if is_class(name) {
                Bundle::read(file)?.map(Content::Bundle)
            } else {
                Some(Content::File(file))
            };
            entries.extend(content.map(|content| (name.path(), content)));
        }
        Ok(pack(entries))
    }
}
