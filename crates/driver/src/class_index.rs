//! Finds a program's classes among its entries, by name.

use cortado_archive::Entry;
use cortado_model::Type;
use hashbrown::HashMap;

pub(crate) struct ClassIndex {
    /// The position of the first entry, then those of the others with the same class name.
    entries: HashMap<Box<[u8]>, (usize, Vec<usize>)>,
}

impl ClassIndex {
    pub fn new<'e>(entries: impl Iterator<Item = (usize, &'e Entry)>) -> Self {
        let mut index = HashMap::<_, (usize, Vec<usize>)>::with_capacity(entries.size_hint().1.unwrap_or(0));
        for (position, name) in entries.filter_map(|(position, entry)| Some((position, entry.class_name()?)))
        {
            index
                .entry(name.into())
                .and_modify(|(_, others)| others.push(position))
                .or_insert((position, Vec::new()));
        }
        Self { entries: index }
    }

    /// For an entry whose path is not its class's name. It yields to any other entry of that class.
    pub fn add_misplaced(&mut self, class: Type, position: usize) {
        self.entries.entry(class.name().into()).or_insert((position, Vec::new()));
    }

    /// A class has several entries in a multi-release jar. They come in the order of the input.
    pub fn variants(&self, name: &[u8]) -> impl Iterator<Item = usize> + Clone {
        let found = self.entries.get(name).into_iter();
        found.flat_map(|(first, others)| [first].into_iter().chain(others).copied())
    }

    /// In the order of the input, and without module descriptors.
    pub fn classes(&self) -> Vec<Type> {
        let classes = self.entries.iter().filter(|(name, _)| !is_module_descriptor(name));
        let mut names: Vec<_> = classes.map(|(name, (first, _))| (first, name)).collect();
        names.sort_unstable_by_key(|&(first, _)| first);
        names.into_iter().filter_map(|(_, name)| Type::named(name)).collect()
    }
}

pub(crate) fn is_module_descriptor(class_name: &[u8]) -> bool {
    class_name.rsplit(|&byte| byte == b'/').next() == Some(b"module-info")
}
