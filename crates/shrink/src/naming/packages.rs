//! The package that each class goes to. Classes that need to share a package move together, or not at all.

use cortado_model::{Access, Result, Symbol, Type};
use cortado_program::{Class, Item, Pin};
use cortado_rules::Packaging;
use hashbrown::{HashMap, HashSet};

use super::Naming;
use super::alphabet::{Alphabet, is_device};
use super::classes::{Standing, folded, qualify};
use super::partition::Partition;

pub(super) fn package_of(ty: Type) -> Symbol {
    Symbol::new(ty.package())
}

/// By class of the output.
pub(super) fn choose(naming: &Naming, standings: &[Standing]) -> Result<Vec<Symbol>> {
    let Naming { program, config, applied, .. } = naming;
    let options = &config.rules.options;
    let mut ties = Ties { naming, partition: Partition::new(program.classes.len()), anchors: Vec::new() };
    for (index, (&ty, standing)) in program.classes.iter().zip(standings).enumerate() {
        let is_kept = options.keep_package_names.matches(ty.package()) && standing.wished.is_none();
        if standing.keeps_name || is_kept || program.pins.has(Item::Class(ty), Pin::PACKAGE) {
            ties.anchors.push((index, package_of(ty)));
        }
        ties.add_class(index, standing);
    }
    ties.add_reflection();
    let Ties { mut partition, mut anchors, .. } = ties;
    anchors
        .extend(standings.iter().enumerate().filter_map(|(index, it)| Some((index, package_of(it.wished?)))));
    let mut settled = vec![None; program.classes.len()];
    let mut destinations = Destinations::new(naming)?;
    for (index, package) in anchors {
        if *settled[partition.first(index)].get_or_insert(package) == package {
            destinations.settle(package_of(program.classes[index]), package);
        }
    }
    applied.classes.values().for_each(|&name| destinations.reserve(name.package()));
    let package =
        |(index, &ty)| settled[partition.first(index)].unwrap_or_else(|| destinations.of(package_of(ty)));
    Ok(program.classes.iter().enumerate().map(package).collect())
}

struct Ties<'a> {
    naming: &'a Naming<'a>,
    partition: Partition,
    /// Classes whose package is decided. Where they disagree, the first counts.
    anchors: Vec<(usize, Symbol)>,
}

impl Ties<'_> {
    fn tie(&mut self, index: usize, other: Type) {
        let Naming { program, hierarchy, applied, .. } = self.naming;
        if other.package() != program.classes[index].package() {
            return;
        }
        match hierarchy.node(other).filter(|&node| node < program.classes.len()) {
            Some(node) => self.partition.join(index, node),
            // It was removed.
            None if program.universe.is_output(other) => {}
            None => {
                self.anchors.push((index, package_of(applied.classes.get(&other).copied().unwrap_or(other))))
            }
        }
    }

    fn add_class(&mut self, index: usize, standing: &Standing) {
        let Naming { program, pools, .. } = self.naming;
        let (ty, class) = (program.classes[index], program.class(program.classes[index]));
        pools[index].ties.iter().for_each(|&other| self.tie(index, other));
        standing.outer.into_iter().for_each(|outer| self.partition.join(index, outer));
        // A missing supertype may be overridden or used through anything that its package has.
        if !program.universe.is_complete(ty) {
            class.info.supertypes().for_each(|parent| self.tie(index, parent));
        }
        if let Some(file) = &class.file {
            let permitted = file.class_list(None, "PermittedSubclasses").ok().flatten().unwrap_or_default();
            let host =
                file.nest_host().ok().flatten().filter(|_| program.pins.has(Item::Class(ty), Pin::NESTING));
            permitted.into_iter().chain(host).for_each(|other| self.tie(index, other));
        }
        // A proxy is defined in its interface's package, if that is not public, and uses the methods' types.
        let is_proxied =
            class.info.access.contains(Access::ANNOTATION) || program.reached.has_foreign_instances(ty);
        if class.info.is_interface() && is_proxied {
            let types =
                class.methods.iter().flat_map(|method| method.reference.proto.types()).map(Type::base);
            let is_hidden =
                |ty| program.universe.get(ty).is_some_and(|it| !it.info.access.contains(Access::PUBLIC));
            types.filter(|&ty| is_hidden(ty)).for_each(|other| self.tie(index, other));
        }
        self.add_overriders(index, class);
    }

    /// A package-private method is overridden from its own package and no other (JVMS 5.4.5).
    fn add_overriders(&mut self, index: usize, class: &Class) {
        let (ty, hierarchy) = (class.info.ty, &self.naming.hierarchy);
        for parent in self.naming.program.universe.superclasses(ty).skip(1) {
            let is_matched =
                parent.methods.iter().filter(|it| it.is_package_private() && !it.is_direct()).any(|it| {
                    class.method(it.reference.name, it.reference.proto).is_some_and(|own| !own.is_direct())
                });
            if is_matched && parent.info.ty.package() == ty.package() {
                self.tie(index, parent.info.ty);
            } else if is_matched && parent.is_program() {
                self.anchors.push((index, package_of(ty)));
                let node = hierarchy.node(parent.info.ty).filter(|_| parent.is_output());
                self.anchors.extend(node.map(|node| (node, package_of(parent.info.ty))));
            }
        }
    }

    /// Reflection lets its caller use what is not public in the caller's package.
    fn add_reflection(&mut self) {
        let Naming { program, hierarchy, pools, .. } = self.naming;
        let mut callers: HashMap<&[u8], usize> = HashMap::new();
        let classes = || program.classes.iter().copied().enumerate();
        classes()
            .filter(|&(index, _)| pools[index].reflects)
            .for_each(|(index, ty)| _ = callers.insert(ty.package(), index));
        let mut exposing = HashSet::new();
        for (index, ty) in classes() {
            let Some(&caller) = callers.get(ty.package()) else { continue };
            let is_hidden = |item, access: Access| {
                program.pins.has(item, Pin::SHAPE | Pin::LIVE) && !access.contains(Access::PUBLIC)
            };
            let class_access = program.class(ty).info.access;
            let mut members = hierarchy.members_of(index).iter();
            if is_hidden(Item::Class(ty), class_access)
                || members.any(|it| is_hidden(it.item, it.access & class_access))
            {
                self.partition.join(index, caller);
                exposing.insert(ty.package());
            }
        }
        for (index, ty) in
            classes().filter(|&(index, ty)| pools[index].reflects && exposing.contains(ty.package()))
        {
            self.partition.join(index, callers[ty.package()]);
        }
    }
}

/// Where the classes of a package go if nothing holds them.
enum Layout {
    Unchanged,
    /// Each part of a package's name is renamed.
    Tree,
    /// Each package is renamed to one under this.
    Flat(Symbol),
    Single(Symbol),
}

struct Destinations {
    layout: Layout,
    alphabet: Alphabet,
    by_package: HashMap<Symbol, Symbol>,
    /// Packages that exist, without case.
    taken: HashSet<String>,
    /// By parent: the place in the alphabet of its next package.
    counters: HashMap<Symbol, usize>,
}

impl Destinations {
    fn new(naming: &Naming) -> Result<Self> {
        let Naming { program, config, .. } = naming;
        let options = &config.rules.options;
        // A module has no unnamed package.
        let is_module = config.is_module;
        let layout = match &options.packaging {
            _ if !config.renames => Layout::Unchanged,
            Packaging::Repackage(name) if !(is_module && name.is_empty()) => {
                Layout::Single(name.as_str().into())
            }
            Packaging::Flatten(name) => Layout::Flat(name.as_str().into()),
            Packaging::Unspecified if config.repackages && !is_module => Layout::Single("".into()),
            _ => Layout::Tree,
        };
        let alphabet = Alphabet::for_files(options.package_dictionary.as_deref())?;
        let (by_package, taken, counters) = Default::default();
        let mut destinations = Self { layout, alphabet, by_package, taken, counters };
        let outside = program.reached.classes.iter().filter(|&&ty| !program.universe.is_output(ty));
        let packages: HashSet<&[u8]> = outside.map(|ty| ty.package()).collect();
        packages.into_iter().for_each(|package| destinations.reserve(package));
        Ok(destinations)
    }

    fn reserve(&mut self, mut package: &[u8]) {
        while self.taken.insert(folded(package)) {
            package = parent(package);
        }
    }

    /// Some class of the package `old` is bound to be in `new`.
    fn settle(&mut self, old: Symbol, new: Symbol) {
        self.reserve(new.bytes());
        if matches!(self.layout, Layout::Tree) {
            self.by_package.entry(old).or_insert(new);
        }
    }

    fn of(&mut self, package: Symbol) -> Symbol {
        let under = match (&self.layout, self.by_package.get(&package)) {
            (Layout::Unchanged, _) => return package,
            (&Layout::Single(known), _) | (_, Some(&known)) => return known,
            (Layout::Tree, None) if package.bytes().is_empty() => return package,
            (Layout::Tree, None) => self.of(Symbol::new(parent(package.bytes()))),
            (&Layout::Flat(under), None) => under,
        };
        let counter = self.counters.entry(under).or_default();
        loop {
            let word = self.alphabet.name(*counter);
            *counter += 1;
            let name = qualify(under, &word);
            if !is_device(&word) && self.taken.insert(folded(&name)) {
                return *self.by_package.entry(package).or_insert(Symbol::new(&name));
            }
        }
    }
}

fn parent(package: &[u8]) -> &[u8] {
    &package[..package.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
}
