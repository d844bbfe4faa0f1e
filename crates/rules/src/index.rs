//! The classes that rules are matched against. What is asked about one is worked out once, when first asked, and
//! a specification is tried only on the classes that its names, its supertype or its annotation allow.

use std::sync::OnceLock;

use cortado_model::{Access, ClassInfo, Proto, Symbol, Type, TypeTable};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use crate::Specification;
use crate::pattern::{Bindings, Name};

/// What rules can ask about classes. Access flags include the bits that [`Access`] has no name for.
pub trait ClassFacts: Sync {
    fn info(&self, ty: Type) -> Option<&ClassInfo>;
    /// Those that the class declares.
    fn members(&self, ty: Type) -> Vec<Member>;
    /// Those of the class, or of the member at that index.
    fn annotations(&self, ty: Type, member: Option<usize>) -> Vec<Type>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    pub name: Symbol,
    pub descriptor: Descriptor,
    pub access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Descriptor {
    Field(Type),
    Method(Proto),
}

#[derive(Default)]
struct View {
    supertypes: OnceLock<Box<[Type]>>,
    annotations: OnceLock<Box<[Type]>>,
    members: OnceLock<Box<[Member]>>,
    /// Empty if no member has any.
    member_annotations: OnceLock<Box<[Box<[Type]>]>>,
}

pub struct Matcher<'a> {
    pub(crate) facts: &'a dyn ClassFacts,
    /// Those that wildcards range over, by name.
    pub(crate) classes: Vec<Type>,
    views: TypeTable<View>,
    by_supertype: OnceLock<HashMap<Type, Vec<Type>>>,
    by_annotation: OnceLock<HashMap<Type, Vec<Type>>>,
}

impl<'a> Matcher<'a> {
    /// Wildcards range over `classes`. A name without any may be that of any class that `facts` knows.
    pub fn new(facts: &'a dyn ClassFacts, mut classes: Vec<Type>) -> Self {
        classes.sort_unstable_by_key(|ty| ty.name());
        classes.dedup();
        Self {
            facts,
            classes,
            views: TypeTable::default(),
            by_supertype: OnceLock::new(),
            by_annotation: OnceLock::new(),
        }
    }

    fn view(&self, ty: Type) -> &View {
        self.views[ty].get_or_init(View::default)
    }

    pub fn members(&self, ty: Type) -> &[Member] {
        self.view(ty).members.get_or_init(|| self.facts.members(ty).into())
    }

    pub(crate) fn annotations(&self, ty: Type) -> &[Type] {
        self.view(ty).annotations.get_or_init(|| self.facts.annotations(ty, None).into())
    }

    pub(crate) fn member_annotations(&self, ty: Type) -> &[Box<[Type]>] {
        self.view(ty).member_annotations.get_or_init(|| {
            let of = |index| self.facts.annotations(ty, Some(index)).into();
            let all: Box<[Box<[Type]>]> = (0..self.members(ty).len()).map(of).collect();
            if all.iter().all(|annotations| annotations.is_empty()) { Box::default() } else { all }
        })
    }

    /// The superclasses from the nearest, then the interfaces, missing ones included. Corrupt input may have cycles.
    pub(crate) fn supertypes(&self, ty: Type) -> &[Type] {
        self.view(ty).supertypes.get_or_init(|| {
            let mut seen = HashSet::new();
            let chain = std::iter::successors(Some(ty), |&ty| self.facts.info(ty)?.superclass);
            let mut found: Vec<Type> = chain.take_while(|&ty| seen.insert(ty)).collect();
            let mut next = 0;
            while let Some(&ty) = found.get(next) {
                let interfaces = self.facts.info(ty).into_iter().flat_map(|info| &info.interfaces);
                found.extend(interfaces.filter(|&&interface| seen.insert(interface)));
                next += 1;
            }
            found[1..].into()
        })
    }

    /// All the classes that the specification matches, and perhaps more, in the order of their names.
    pub(crate) fn candidates(&self, wanted: &Specification, bindings: &Bindings) -> Vec<Type> {
        let prefix = |name: &Name| name.prefix(bindings, wanted.first_wildcard);
        let prefixes: Vec<_> = match wanted.names.is_open() {
            true => vec![(Vec::new(), false)],
            false => wanted.names.0.iter().filter(|item| !item.0).map(|item| prefix(&item.1)).collect(),
        };
        let mut named = Vec::new();
        let mut ranges = Vec::new();
        for (text, is_whole) in &prefixes {
            if *is_whole {
                named.extend(
                    Type::named(text).filter(|&ty| ty.element().is_none() && self.facts.info(ty).is_some()),
                );
            } else {
                let rest = &self.classes[self.classes.partition_point(|ty| ty.name() < &text[..])..];
                ranges.push(&rest[..rest.partition_point(|ty| ty.name().starts_with(text))]);
            }
        }
        let count: usize = ranges.iter().map(|range| range.len()).sum();
        if let Some(related) =
            (count > 0).then(|| self.related(wanted, prefix)).flatten().filter(|list| list.len() < count)
        {
            ranges = vec![related];
        }
        ranges.into_iter().for_each(|range| named.extend(range));
        if prefixes.len() > 1 {
            named.sort_unstable_by_key(|ty| ty.name());
            named.dedup();
        }
        named
    }

    /// The classes with the supertype or the annotation, if the specification names one exactly.
    fn related(&self, wanted: &Specification, prefix: impl Fn(&Name) -> (Vec<u8>, bool)) -> Option<&[Type]> {
        let exact = |name: &Name| Some(prefix(name)).filter(|prefix| prefix.1).map(|prefix| prefix.0);
        let supertype = match wanted.supertype.as_ref().map(|(_, names)| &names.0[..]) {
            Some([(false, name)]) => exact(name),
            _ => None,
        };
        let (name, index) = match supertype {
            Some(name) => (name, self.by_supertype.get_or_init(|| self.invert(Self::supertypes))),
            None => {
                let name = wanted.annotations.iter().find_map(exact)?;
                (name, self.by_annotation.get_or_init(|| self.invert(Self::annotations)))
            }
        };
        Some(Type::named(&name).and_then(|ty| index.get(&ty)).map_or(&[], Vec::as_slice))
    }

    fn invert(&self, relatives: impl Fn(&Self, Type) -> &[Type] + Sync) -> HashMap<Type, Vec<Type>> {
        // This is where most classes are first read.
        self.classes.par_iter().for_each(|&ty| _ = relatives(self, ty));
        let mut index: HashMap<Type, Vec<Type>> = HashMap::new();
        for &ty in &self.classes {
            relatives(self, ty).iter().for_each(|&relative| index.entry(relative).or_default().push(ty));
        }
        index
    }
}
