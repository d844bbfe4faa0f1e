//! The rule language of ProGuard and R8: what a program needs that its code does not show, and the options of a build.
//!
//! `source` splits a text into words, `reader` reads the options that `table` lists, and `specification` the class
//! specifications in them. `pattern` matches names, `index` narrows down the classes to try, and `matching` tries
//! them. `docs/rules.md` lists what is accepted.

mod embedded;
mod filter;
mod index;
mod matching;
mod options;
mod pattern;
mod reader;
mod restrictions;
mod source;
mod specification;
mod table;
mod unmatched;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cortado_model::{Diagnostic, Result};

pub use embedded::{R8_VERSION, embedded_entries};
pub use filter::Filter;
pub use index::{ClassFacts, Descriptor, Matcher, Member};
pub use matching::{Inherited, Match};
pub use options::{
    Assertions, Destination, Group, NullChecks, Options, Packaging, PathEntry, RemovedLogs, Value,
};
pub use pattern::Bindings;
pub use restrictions::{Narrowing, Restriction};
pub use source::Place;
pub use specification::{MemberSpecification, Specification};

use source::Text;

/// The options of any number of texts. They add up, and of those with one value the last wins.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub options: Options,
    pub keeps: Vec<Keep>,
    /// What was read and deserves a remark.
    pub warnings: Vec<Diagnostic>,
    /// The files that `-include` and `@` have read.
    pub included: Vec<PathBuf>,
    /// Set these two before any text is added. The properties are what `<name>` stands for in a file name.
    pub dialect: Dialect,
    pub properties: Vec<(String, OsString)>,
    /// Whether rules keep all that ProGuard's do, as in R8's compatibility mode, or only what they say.
    pub is_compatible: bool,
    configuration: String,
    written: Vec<restrictions::Written>,
    /// How many times a file has been included.
    inclusions: usize,
}

/// The tool whose command line the rules came by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Cortado,
    R8,
    /// The names of options may be cut short.
    ProGuard,
}

#[derive(Clone, Debug)]
pub struct Keep {
    pub scope: Scope,
    pub modifiers: Modifiers,
    /// The `-if` before it.
    pub condition: Option<Specification>,
    pub classes: Specification,
}

impl Keep {
    /// Whether it keeps classes, and spells out their method `main`.
    pub fn names_entry_point(&self) -> bool {
        let is_main = |member: &MemberSpecification| match &member.name {
            Some((false, name)) => {
                !name.has_wildcard() && name.matches(b"main", &mut self.classes.unbound.clone())
            }
            _ => false,
        };
        self.scope != Scope::Members
            && self.condition.is_none()
            && !self.modifiers.contains(Modifiers::ALLOW_SHRINKING)
            && self.classes.members.iter().any(is_main)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    ClassAndMembers,
    /// Only if something else keeps the class.
    Members,
    /// Only where every member specification finds a match.
    ClassWithMembers,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Modifiers: u8 {
        const ALLOW_SHRINKING = 1;
        const ALLOW_OPTIMIZATION = 1 << 1;
        const ALLOW_OBFUSCATION = 1 << 2;
        const INCLUDE_DESCRIPTOR_CLASSES = 1 << 3;
        const INCLUDE_CODE = 1 << 4;
        /// Of the access flags.
        const DISALLOW_MODIFICATION = 1 << 5;
    }
}

impl Rules {
    /// An error gives the file, the line and the column, and quotes the line.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut rules = Self::default();
        paths.iter().try_for_each(|path| rules.add_file(path))?;
        Ok(rules)
    }

    pub fn add_file(&mut self, path: &Path) -> Result<()> {
        let text = Text::load(path).map_err(|problem| Diagnostic::new(problem).within(path.display()))?;
        reader::read(&text, path.parent(), 0, self)
    }

    /// Rules of the user's that are in no file. Their relative file names start at the working directory.
    pub fn add_text(&mut self, name: &str, text: &str) -> Result<()> {
        reader::read(&Text::decode(name.into(), text.as_bytes()), Some(Path::new("")), 0, self)
    }

    /// An entry that [`embedded_entries`] chose.
    pub fn add_embedded(&mut self, library: &str, entry: &str, bytes: &[u8]) -> Result<()> {
        reader::read(&Text::decode(format!("{library}:{entry}"), bytes), None, 0, self)
    }

    /// Every option in force, as written, under comments that say where it came from.
    pub fn configuration(&self) -> &str {
        &self.configuration
    }
}
