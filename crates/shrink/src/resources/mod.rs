//! The files beside the classes. Some name classes that the platform then loads, which makes those roots. All that
//! are understood follow removal and renaming.

mod manifest;
mod module;
mod services;
mod text;

use cortado_archive::{Bundle, Edit, Manifest, service_of, to_modified_utf8, to_utf8};
use cortado_model::{Diagnostic, Result, Symbol, Type};
use cortado_program::{Analysis, Item, Pin, Reason, Retention};
use cortado_rules::Options;
use hashbrown::{HashMap, HashSet};

pub use self::manifest::{Launch, manifest_roots};
pub use self::module::module_roots;
pub use self::services::providers;
use crate::kotlin::Outcome;
use crate::{Config, Names, Program};

/// A class that something other than code names.
#[derive(Clone, Copy, Debug)]
pub struct Root {
    pub class: Type,
    pub pin: Pin,
    /// The names of the methods through which the platform enters it. `<init>` takes no arguments.
    pub entries: &'static [&'static str],
    /// What names it, in words.
    pub reason: Symbol,
}

pub(crate) fn pin_roots(analysis: &mut Analysis, roots: &[Root]) {
    let universe = analysis.world.universe;
    for &Root { class, pin, entries, reason } in roots {
        if !universe.get(class).is_some_and(|class| class.is_program()) {
            continue;
        }
        analysis.pin(Item::Class(class), pin, Reason::Root(reason));
        let holders = universe.supertypes(class).into_iter().filter(|holder| holder.is_program());
        for method in holders.flat_map(|holder| &holder.methods).map(|method| method.reference) {
            let is_callable =
                !method.is_constructor() || method.owner == class && method.proto.parameters.is_empty();
            if is_callable && entries.iter().any(|name| name.as_bytes() == method.name.bytes()) {
                analysis.pin(Item::Method(method), Pin::KEPT, Reason::Root(reason));
            }
        }
    }
}

/// What became of the input's classes and packages.
pub struct Resources<'s> {
    program: &'s Program<'s>,
    options: &'s Options,
    names: &'s Names,
    retention: Retention,
    /// By the name in the input, as an archive spells it. `None` for a class that is gone.
    classes: HashMap<Vec<u8>, Option<Type>>,
    /// Each package that keeps a class, with those that its classes are now in: itself first, if it is one.
    packages: HashMap<&'static [u8], Vec<&'static [u8]>>,
}

/// A class that a file names.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    /// It is no class of the program.
    Foreign,
    Removed,
    Named(Type),
}

impl<'s> Resources<'s> {
    pub fn new(program: &'s Program<'s>, names: &'s Names, config: &Config<'s>) -> Self {
        let survivors: HashSet<Type> = program.classes.iter().copied().collect();
        let (mut classes, mut packages) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        let mut moves = HashSet::new();
        for ty in program.universe.source.program_classes() {
            let renamed = survivors.contains(&ty).then(|| names.class(ty));
            classes.insert(to_utf8(ty.name()).into_owned(), renamed);
        }
        for &ty in &program.classes {
            let (old, new) = (ty.package(), names.class(ty).package());
            if moves.insert((old, new)) {
                let targets = packages.entry(old).or_default();
                targets.insert(if old == new { 0 } else { targets.len() }, new);
            }
        }
        Self {
            program,
            options: &config.rules.options,
            names,
            retention: Retention::new(&config.roots()),
            classes,
            packages,
        }
    }

    /// `name` has slashes or dots.
    fn fate(&self, name: &[u8]) -> Fate {
        match self.classes.get(&replaced(name, b'.', b'/')) {
            None => Fate::Foreign,
            Some(None) => Fate::Removed,
            Some(&Some(renamed)) => Fate::Named(renamed),
        }
    }

    /// The name in the output, unless the class is gone.
    fn follow_class(&self, class: Type) -> Option<Type> {
        match self.fate(&to_utf8(class.name())) {
            Fate::Foreign => Some(class),
            Fate::Removed => None,
            Fate::Named(renamed) => Some(renamed),
        }
    }

    /// What is written for a resource or a module descriptor, if anything.
    pub fn follow(
        &self,
        bundle: &Bundle,
        index: usize,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Option<Edit>> {
        let (entry, mut edit) = (&bundle.entries()[index], Edit::copy(index));
        let (path, name) = (entry.name(), entry.resource_name());
        let mut warn = |message: &str| warnings.push(Diagnostic::new(message).within(bundle.place(index)));
        if entry.is_class() {
            let followed = self.follow_module(&bundle.read(index)?, bundle, &mut warn);
            edit.content = followed.map_err(|error| error.within(bundle.place(index)))?;
        } else if let Some(service) = service_of(name) {
            return Ok(self.follow_service(service, &bundle.read(index)?, edit));
        } else if name.starts_with(b"META-INF/")
            && name.ends_with(b".kotlin_module")
            && !self.options.dont_process_kotlin_metadata
        {
            match Outcome::new(self.program, self.names, self.retention).update_module(&bundle.read(index)?) {
                Ok(None) => return Ok(None),
                Ok(content) => edit.content = content,
                Err(problem) => warn(&format!("{problem}, so it is copied as it is")),
            }
        } else if Manifest::is_named(path) {
            let adapts = self.options.adapt_resource_file_contents.matches(path);
            edit.content = self.follow_manifest(&bundle.read(index)?, adapts, &mut warn);
        } else if !entry.is_nested_library() {
            if self.options.adapt_resource_file_names.matches(path) {
                edit.name = self.adapt_file_name(name);
            }
            if self.options.adapt_resource_file_contents.matches(path) {
                edit.content = self.adapt_text(&bundle.read(index)?);
            }
        }
        Ok(Some(edit))
    }
}

fn replaced(text: &[u8], from: u8, to: u8) -> Vec<u8> {
    text.iter().map(|&byte| if byte == from { to } else { byte }).collect()
}

/// The class that a binary name in a file stands for.
pub fn class_named(name: &[u8]) -> Option<Type> {
    Type::from_binary_name(&to_modified_utf8(name.trim_ascii())).filter(|_| !name.contains(&b'['))
}

/// A binary name as a file spells it.
fn spelled(class: Type) -> Vec<u8> {
    replaced(&to_utf8(class.name()), b'/', b'.')
}
