//! Comma-separated lists of names with wildcards, as the options other than the keep rules take them.

use cortado_model::Result;

use crate::pattern::{Bindings, Name, NameList, Syntax, Wildcards};
use crate::source::Source;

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
        self.0.iter().any(|list| list.matches(name, &mut Bindings::default()))
    }

    /// Reads the argument of an option. Without one, every name passes.
    pub(crate) fn read(&mut self, source: &mut Source, syntax: Syntax) -> Result<()> {
        self.0.push(if source.at_option() {
            NameList(vec![(false, Name::any())])
        } else {
            name_list(source, syntax, "a name", &mut Wildcards::default())?
        });
        Ok(())
    }
}

/// Quotes may surround an item, with or without its `!`, or the whole list.
pub(crate) fn name_list(
    source: &mut Source,
    syntax: Syntax,
    what: &str,
    all: &mut Wildcards,
) -> Result<NameList> {
    let mut names = Vec::new();
    while names.is_empty() || source.eat(',') {
        let (mut is_negated, start) = (source.eat('!'), source.offset());
        let text = if syntax == Syntax::File { source.text(what, ",;()")? } else { source.word(what)? };
        for item in text.split(',').map(str::trim) {
            is_negated |= item.starts_with('!');
            let name = Name::parse(item.trim_start_matches('!'), syntax, is_negated, all);
            names.push((
                std::mem::take(&mut is_negated),
                name.or_else(|problem| source.error_at(start, problem))?,
            ));
        }
    }
    Ok(NameList(names))
}
