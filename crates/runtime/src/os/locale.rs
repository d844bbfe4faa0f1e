//! The locale that the environment asks for, read without `setlocale`: that maps a dozen files, in a format
//! that belongs to the system's C library and not to the one linked in.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

const FOLDER: &str = "/usr/lib/locale";

/// The parts of `language[_country][.codeset][@modifier]`, empty where missing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Locale<'a> {
    language: &'a str,
    country: &'a str,
    codeset: &'a str,
    modifier: &'a str,
}

impl<'a> Locale<'a> {
    /// Those for characters and for messages. As `setlocale` does, it ignores both if one is not installed.
    pub fn chosen(variable: impl Fn(&str) -> Option<&'a str>) -> [Self; 2] {
        let [characters, messages] = ["LC_CTYPE", "LC_MESSAGES"].map(|category| {
            let mut names = ["LC_ALL", category, "LANG"].into_iter().filter_map(&variable);
            Self::parse(names.find(|name| !name.is_empty()).unwrap_or("C"))
        });
        let installed = characters.is_installed() && (messages == characters || messages.is_installed());
        if installed { [characters, messages] } else { [Self::parse("C"); 2] }
    }

    fn parse(name: &'a str) -> Self {
        let (name, modifier) = name.split_once('@').unwrap_or((name, ""));
        let (name, codeset) = name.split_once('.').unwrap_or((name, ""));
        let (language, country) = name.split_once('_').unwrap_or((name, ""));
        Self { language, country, codeset, modifier }
    }

    fn is_portable(&self) -> bool {
        matches!(self.language, "C" | "POSIX")
    }

    /// As the C library spells it in the names of its files.
    fn plain_codeset(&self) -> String {
        self.codeset.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
    }

    fn is_installed(&self) -> bool {
        if self.is_portable() {
            return matches!(self.plain_codeset().as_str(), "" | "utf8");
        }
        let mut name = self.language.to_owned();
        for (mark, part) in [('_', self.country), ('.', &self.plain_codeset()), ('@', self.modifier)] {
            if !part.is_empty() {
                name.push(mark);
                name.push_str(part);
            }
        }
        let archived = archived_names().unwrap_or_default();
        archived.split(|&byte| byte == 0).any(|other| other == name.as_bytes())
            || Path::new(FOLDER).join(name).is_dir()
    }

    pub fn language(&self) -> &'a str {
        if self.is_portable() { "en" } else { self.language }
    }

    pub fn country(&self) -> &'a str {
        if self.is_portable() && self.codeset.is_empty() { "US" } else { self.country }
    }

    pub fn script(&self) -> &'static str {
        match self.modifier {
            "arabic" => "Arab",
            "cyrillic" => "Cyrl",
            "devanagari" => "Deva",
            "latin" | "iqtelif" => "Latn",
            _ => "",
        }
    }

    pub fn encoding(&self) -> &'a str {
        match self.plain_codeset().as_str() {
            "utf8" => "UTF-8",
            "" if self.is_portable() => "ANSI_X3.4-1968",
            "" if self.modifier == "euro" => "ISO-8859-15",
            "iso885915" => "ISO-8859-15",
            "" | "iso88591" => "ISO-8859-1",
            _ => self.codeset,
        }
    }
}

/// The names in the archive of locales, each ending in NUL. Its sixth and seventh words say where they are.
fn archived_names() -> Option<Vec<u8>> {
    const MOST_BYTES: u32 = 1 << 20;
    let (archive, mut header) = (File::open(Path::new(FOLDER).join("locale-archive")).ok()?, [0; 28]);
    archive.read_exact_at(&mut header, 0).ok()?;
    let [start, length] = [5, 6].map(|index| u32::from_ne_bytes(header.as_chunks().0[index]));
    let mut names = vec![0; length.min(MOST_BYTES) as usize];
    archive.read_exact_at(&mut names, start.into()).ok()?;
    Some(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_the_properties() {
        for (name, expected) in [
            ("POSIX", ["en", "US", "", "ANSI_X3.4-1968"]),
            ("C.utf8", ["en", "", "", "UTF-8"]),
            ("de_AT@euro", ["de", "AT", "", "ISO-8859-15"]),
            ("sr_RS.UTF-8@latin", ["sr", "RS", "Latn", "UTF-8"]),
            ("ru_RU.KOI8-R", ["ru", "RU", "", "KOI8-R"]),
        ] {
            let locale = Locale::parse(name);
            assert_eq!([locale.language(), locale.country(), locale.script(), locale.encoding()], expected);
        }
    }

    #[test]
    fn the_strongest_variable_wins_if_it_is_installed() {
        let encoding = |variables: &[(&str, &'static str)]| {
            Locale::chosen(|name| variables.iter().find(|pair| pair.0 == name).map(|pair| pair.1))[0]
                .encoding()
        };
        assert_eq!(encoding(&[]), "ANSI_X3.4-1968");
        assert_eq!(encoding(&[("LC_ALL", ""), ("LC_CTYPE", "C.UTF-8"), ("LANG", "C")]), "UTF-8");
        assert_eq!(encoding(&[("LC_ALL", "C"), ("LC_CTYPE", "C.UTF-8")]), "ANSI_X3.4-1968");
        assert_eq!(encoding(&[("LC_CTYPE", "C.UTF-8"), ("LANG", "zz_ZZ.UTF-8")]), "ANSI_X3.4-1968");
    }
}
