//! ProGuard's rule language: which classes and members a program reaches in ways that its code does not show.
//!
//! `source` splits files into words, `options` reads the options and `specification` the class specifications in
//! them. `pattern` and `matching` apply those to one class at a time. `docs/rules.md` lists what is accepted.

mod filter;
mod matching;
mod options;
mod pattern;
mod reader;
mod source;
mod specification;

use std::path::PathBuf;

use cortado_model::{Access, ClassInfo, Classes, Proto, Result, Symbol, Type};

pub use filter::Filter;
pub use options::{Destination, Group, NullChecks, Options, Packaging, PathEntry, RemovedLogs, Value};
pub use specification::Specification;

use reader::{Keep, Scope};

/// The options of any number of files.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub options: Options,
    keeps: Vec<Keep>,
}

/// What rules can ask about a class. Its access flags and those of its members include the bits that
/// [`Access`] has no name for.
#[derive(Clone, Copy, Debug)]
pub struct ClassView<'a> {
    pub info: &'a ClassInfo,
    pub annotations: &'a [Type],
    pub members: &'a [MemberView],
}

#[derive(Clone, Debug)]
pub struct MemberView {
    pub name: Symbol,
    pub descriptor: Descriptor,
    pub access: Access,
    pub annotations: Vec<Type>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Descriptor {
    Field(Type),
    Method(Proto),
}

/// What the rules keep of one class. The lists are increasing indices into [`ClassView::members`], and disjoint.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kept {
    pub class: bool,
    pub members: Vec<usize>,
    /// Kept only if something else keeps the class.
    pub members_if_reached: Vec<usize>,
}

impl Rules {
    /// An error gives the file, the line and the column, and quotes the line.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut rules = Self::default();
        for path in paths {
            reader::read(path, &mut rules)?;
        }
        Ok(rules)
    }

    /// Whether no rule can keep anything.
    pub fn is_empty(&self) -> bool {
        self.roots().next().is_none()
    }

    /// The rules that keep things from being removed. The others only keep their names.
    fn roots(&self) -> impl Iterator<Item = &Keep> {
        self.keeps.iter().filter(|keep| !keep.allows_shrinking)
    }

    /// The classes that a rule which can keep a class names without a wildcard, each once, in the order written.
    /// They can be looked up where there are too many classes to try all.
    pub fn exact_class_names(&self) -> Vec<Type> {
        let mut names = Vec::new();
        for keep in self.roots().filter(|keep| keep.scope != Scope::Members) {
            for name in keep.classes.names.exact() {
                if !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        names
    }

    pub fn apply(&self, class: &ClassView, classes: &dyn Classes) -> Kept {
        let mut kept = Kept::default();
        for keep in self.roots() {
            matching::apply(keep, class, classes, &mut kept);
        }
        for list in [&mut kept.members, &mut kept.members_if_reached] {
            list.sort_unstable();
            list.dedup();
        }
        kept.members_if_reached.retain(|index| kept.members.binary_search(index).is_err());
        kept
    }
}
