//! The endless lists that names are taken from, shortest first. All names are Java identifiers: the JVM allows
//! more, but tools that read stack traces and mapping files do not.

use std::path::Path;

use cortado_model::{Diagnostic, Result};
use hashbrown::HashSet;

/// The characters of names. The last ten, the digits, cannot come first.
const MEMBER_CHARACTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$0123456789";
/// Some file systems ignore case, and libraries take a `$` for the mark of a nested or generated class.
const FILE_CHARACTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyz_0123456789";
const DIGITS: usize = 10;

pub(super) struct Alphabet {
    /// From a dictionary. They come first.
    words: Vec<String>,
    characters: &'static [u8],
}

impl Alphabet {
    pub fn for_members(dictionary: Option<&Path>) -> Result<Self> {
        Ok(Self { words: read_words(dictionary)?, characters: MEMBER_CHARACTERS })
    }

    /// For classes and packages.
    pub fn for_files(dictionary: Option<&Path>) -> Result<Self> {
        Ok(Self { words: read_words(dictionary)?, characters: FILE_CHARACTERS })
    }

    /// How many names are words, or have one or two characters.
    pub fn short_count(&self) -> usize {
        self.words.len() + (self.characters.len() - DIGITS) * (self.characters.len() + 1)
    }

    /// A name may come twice, if it is a word too.
    pub fn name(&self, index: usize) -> String {
        let Some(index) = index.checked_sub(self.words.len()) else { return self.words[index].clone() };
        let (base, initials) = (self.characters.len(), self.characters.len() - DIGITS);
        let mut name = String::from(char::from(self.characters[index % initials]));
        let mut rest = index / initials;
        while rest > 0 {
            name.push(char::from(self.characters[(rest - 1) % base]));
            rest = (rest - 1) / base;
        }
        name
    }
}

/// The identifiers in a file, outside `#` comments.
fn read_words(path: Option<&Path>) -> Result<Vec<String>> {
    let Some(path) = path else { return Ok(Vec::new()) };
    let (text, mut seen) = (read_text(path)?, HashSet::new());
    let lines = text.lines().filter_map(|line| line.split('#').next());
    let words = lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$'));
    let is_new = |word: &&str| word.starts_with(|c: char| !c.is_numeric()) && seen.insert(word.to_string());
    Ok(words.filter(is_new).map(str::to_owned).collect())
}

pub(super) fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|error| Diagnostic::new(error).within(path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Windows opens a device for such a file, whatever its extension.
pub(super) fn is_device(name: &str) -> bool {
    matches!(
        name.to_ascii_lowercase().as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    )
}

/// Names, by their places in a list. Few sets reach past the first word.
#[derive(Clone, Default)]
pub(super) struct NameSet {
    pub first_word: u64,
    later_words: Vec<u64>,
}

impl NameSet {
    pub fn clear(&mut self) {
        self.first_word = 0;
        self.later_words.clear();
    }

    pub fn insert(&mut self, index: usize) {
        let Some(word) = (index / 64).checked_sub(1) else { return self.first_word |= 1 << index };
        self.later_words.resize(self.later_words.len().max(word + 1), 0);
        self.later_words[word] |= 1 << (index % 64);
    }

    pub fn extend(&mut self, other: &Self) {
        self.first_word |= other.first_word;
        if !other.later_words.is_empty() {
            self.later_words.resize(self.later_words.len().max(other.later_words.len()), 0);
            self.later_words.iter_mut().zip(&other.later_words).for_each(|(word, other)| *word |= other);
        }
    }

    pub fn first_absent(&self) -> usize {
        let words = || [&self.first_word].into_iter().chain(&self.later_words);
        let full = words().take_while(|&&word| word == u64::MAX).count();
        full * 64 + words().nth(full).map_or(0, |word| word.trailing_ones() as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_distinct_and_never_get_shorter() {
        for alphabet in [Alphabet::for_members(None).unwrap(), Alphabet::for_files(None).unwrap()] {
            let names: Vec<String> = (0..50_000).map(|index| alphabet.name(index)).collect();
            assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len());
            assert!(names.is_sorted_by_key(String::len));
            assert_eq!(names.iter().position(|name| name.len() == 3), Some(alphabet.short_count()));
        }
    }

    #[test]
    fn a_set_finds_its_first_gap() {
        let mut set = NameSet::default();
        set.insert(201);
        for index in 0..=200 {
            assert_eq!(set.first_absent(), index);
            set.insert(index);
        }
        assert_eq!(set.first_absent(), 202);
    }
}
