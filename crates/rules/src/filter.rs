//! Comma-separated lists of names with wildcards, as the options other than the keep rules take them.

use crate::pattern::NameList;

/// The lists of all the options of one kind. A name passes if it passes any, so the default lets none pass.
#[derive(Clone, Debug, Default)]
pub struct Filter(pub(crate) Vec<NameList>);

impl Filter {
    /// Whether the option is absent.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Classes and packages are named as in class files, with slashes.
    pub fn matches(&self, name: &[u8]) -> bool {
        self.0.iter().any(|list| list.matches(name))
    }
}
