//! The classes and files of a program that is shrunk, and its libraries.

use std::borrow::Cow;
use std::sync::Arc;

use cortado_archive::{Bundle, ClassPath, Entry, EntryFilter, service_of, to_modified_utf8};
use cortado_model::{Diagnostic, Origin, Result, Symbol, Type};
use cortado_program::{ClassSource, Found};
use cortado_rules::PathEntry;
use cortado_shrink::resources::providers;
use hashbrown::HashMap;

use super::ShrinkConfig;
use crate::class_index::ClassIndex;
use crate::{Inputs, dex_input, passes};

/// A bundle's position, and an entry's within it.
pub(super) type Place = (usize, usize);

pub(super) struct ShrinkInputs {
    /// One for each group.
    pub bundles: Vec<Bundle>,
    /// The names and texts of the class path's service files, which may name the program's classes.
    pub outside_services: Vec<(Symbol, Vec<u8>)>,
    /// In the order in which they are searched, after the program.
    paths: [(ClassPath, Origin); 2],
    /// Every class file that a loader can find. `classes` has positions in this.
    places: Vec<Place>,
    classes: ClassIndex,
    resource_names: Vec<Symbol>,
    resources: HashMap<Symbol, Vec<Place>>,
}

fn filter_of(entry: &PathEntry) -> EntryFilter {
    let entry = entry.clone();
    Arc::new(move |name| entry.accepts(name))
}

fn symbol(name: &[u8]) -> Symbol {
    Symbol::new(&to_modified_utf8(name))
}

impl ShrinkInputs {
    pub fn open(config: &ShrinkConfig) -> Result<Self> {
        let (mut bundles, mut libraries) = (Vec::new(), ClassPath::default());
        let mut class_path = dex_input::class_path(&config.class_path)?;
        for group in &config.groups {
            let inputs: Vec<_> =
                group.inputs.iter().map(|input| (input.path.clone(), filter_of(input))).collect();
            let bundle = Bundle::open_filtered(&inputs)?;
            class_path.append(bundle.implied_class_path()?, None);
            bundles.push(bundle);
        }
        let around = Inputs {
            program: Vec::new(),
            libraries: config.libraries.iter().map(|library| library.path.clone()).collect(),
            class_path: config.class_path.clone(),
            passes: config.passes.clone(),
        };
        let is_debug = config.dex.as_ref().is_some_and(|dex| dex.is_debug);
        dex_input::add_classes(&mut bundles, around.libraries.iter().chain(&around.class_path), is_debug)?;
        let rewritten = bundles.into_iter().map(|bundle| passes::apply(bundle, &around, is_debug));
        let bundles = rewritten.collect::<Result<Vec<_>>>()?;
        for library in &config.libraries {
            libraries.append(
                dex_input::class_path(std::slice::from_ref(&library.path))?,
                Some(filter_of(library)),
            );
        }
        let mut places = Vec::new();
        for (group, bundle) in bundles.iter().enumerate() {
            let is_multi_release = bundle.is_multi_release();
            let entries = bundle.entries().iter().enumerate();
            let loadable = entries.filter(|(_, entry)| match config.dex {
                Some(_) => entry.android_class_name().is_some(),
                None => entry.is_class() && (is_multi_release || entry.release().is_none()),
            });
            places.extend(loadable.map(|(index, _)| (group, index)));
        }
        let classes = ClassIndex::new(
            places.iter().map(|&(group, index)| &bundles[group].entries()[index]).enumerate(),
        );
        let services = class_path.service_files()?.into_iter();
        let outside_services = services.map(|(name, text)| (symbol(&name), text)).collect();
        let paths = [(libraries, Origin::Library), (class_path, Origin::ClassPath)];
        let (resource_names, resources) = Default::default();
        let mut inputs =
            Self { bundles, outside_services, paths, places, classes, resource_names, resources };
        inputs.index_resources();
        Ok(inputs)
    }

    fn index_resources(&mut self) {
        let mut add = |name: Symbol, place: Option<Place>| {
            let places = self.resources.entry(name).or_insert_with(|| {
                self.resource_names.push(name);
                Vec::new()
            });
            places.extend(place);
        };
        for (group, bundle) in self.bundles.iter().enumerate() {
            for (index, entry) in bundle.entries().iter().enumerate() {
                if !entry.is_class() && !entry.is_directory() && !entry.is_nested_library() {
                    add(symbol(entry.resource_name()), Some((group, index)));
                }
            }
        }
        self.outside_services.iter().for_each(|&(name, _)| add(name, None));
    }

    pub fn entry(&self, (group, index): Place) -> &Entry {
        &self.bundles[group].entries()[index]
    }

    fn read(&self, (group, index): Place) -> Result<Cow<'_, [u8]>> {
        self.bundles[group].read(index)
    }

    /// The variants of a class in the first group that has it.
    pub fn places_of(&self, class: &[u8]) -> impl Iterator<Item = Place> + Clone {
        let places = self.classes.variants(class).map(|position| self.places[position]);
        let first = places.clone().next();
        places.filter(move |place| first.is_some_and(|(group, _)| group == place.0))
    }

    /// The variant that the oldest JVM would load.
    pub fn base_of(&self, class: &[u8]) -> Option<Place> {
        self.places_of(class).min_by_key(|&place| self.entry(place).release())
    }

    pub fn has_platform(&self) -> Result<bool> {
        Ok(self.find(Type::object().name())?.is_some())
    }

    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.bundles.iter().flat_map(Bundle::warnings).cloned()
    }

    pub fn service_providers(&self) -> Result<Vec<Symbol>> {
        let mut names = Vec::new();
        for &file in self.resource_names.iter().filter(|name| service_of(name.bytes()).is_some()) {
            let text = self.resource(file)?.unwrap_or_default();
            names.extend(providers(&text).map(symbol));
        }
        Ok(names)
    }
}

impl ClassSource for ShrinkInputs {
    fn find(&self, name: &[u8]) -> Result<Option<Found<'_>>> {
        if let Some(place) = self.base_of(name) {
            return Ok(Some(Found { bytes: self.read(place)?, origin: Origin::Program, module: None }));
        }
        for (path, origin) in &self.paths {
            if let Some(bytes) = path.find(name)?.pop() {
                return Ok(Some(Found {
                    bytes,
                    origin: *origin,
                    module: path.module_of(name).map(Symbol::new),
                }));
            }
        }
        Ok(None)
    }

    fn overlay(&self, _name: &[u8]) -> Option<&[u8]> {
        None
    }

    fn place(&self, name: &[u8]) -> String {
        let outside = || String::from_utf8_lossy(name).into_owned();
        self.base_of(name).map_or_else(outside, |(group, index)| self.bundles[group].place(index))
    }

    fn program_classes(&self) -> Vec<Type> {
        self.classes.classes()
    }

    /// A class that only newer JVMs see is a variant of itself: no other class may come to depend on it.
    fn variants(&self, name: &[u8]) -> Result<Vec<Cow<'_, [u8]>>> {
        let base = self.base_of(name).filter(|&base| self.entry(base).release().is_none());
        self.places_of(name).filter(|&place| Some(place) != base).map(|place| self.read(place)).collect()
    }

    fn resource_names(&self) -> Vec<Symbol> {
        self.resource_names.clone()
    }

    /// Several files of one name are joined, since a program can read them all.
    fn resource(&self, name: Symbol) -> Result<Option<Cow<'_, [u8]>>> {
        let Some(places) = self.resources.get(&name) else { return Ok(None) };
        let mut files = places.iter().map(|&place| self.read(place)).collect::<Result<Vec<_>>>()?;
        if service_of(name.bytes()).is_some() {
            files.extend(
                self.outside_services.iter().filter(|file| file.0 == name).map(|file| Cow::from(&file.1)),
            );
        }
        Ok(if files.len() == 1 { files.pop() } else { Some(files.join(&b'\n').into()) })
    }
}
