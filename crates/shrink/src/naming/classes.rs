//! Names for classes: the shortest go to those that are spelled most often.

use std::cmp::Reverse;

use cortado_classfile::AttributeKind;
use cortado_model::{Origin, Result, Symbol, Type};
use cortado_program::{Item, Pin, Retention};
use hashbrown::{HashMap, HashSet};

use super::alphabet::{Alphabet, is_device};
use super::packages::{self, package_of};
use super::{Names, Naming};

/// What restricts the name of a class of the output.
pub(super) struct Standing {
    pub keeps_name: bool,
    /// From `-applymapping`.
    pub wished: Option<Type>,
    /// The class whose name must start this one's, as Java 8 and libraries demand of a nested class.
    pub outer: Option<usize>,
}

pub(super) fn choose(naming: &Naming, names: &mut Names) -> Result<()> {
    let Naming { program, applied, .. } = naming;
    names.classes.extend(applied.classes.iter().filter(|(ty, _)| !program.universe.is_output(**ty)));
    let standings = standings(naming, names);
    let packages = packages::choose(naming, &standings)?;
    let alphabet = Alphabet::for_files(naming.config.rules.options.class_dictionary.as_deref())?;
    let mut supply = Supply { naming, alphabet, taken: HashSet::new(), counters: HashMap::new() };
    let mut spellings = vec![0; program.classes.len()];
    let mut others = HashSet::new();
    for &ty in naming.pools.iter().flat_map(|pool| &pool.classes) {
        match naming.hierarchy.node(ty).filter(|&node| node < spellings.len() && !standings[node].keeps_name)
        {
            Some(node) => spellings[node] += 1,
            None => _ = others.insert(ty),
        }
    }
    others.extend(program.reached.missing.iter().map(|missing| missing.0));
    supply.taken.extend(others.into_iter().map(|ty| folded(names.class(ty).name())));
    // A mapping may have come from a build that allowed names to differ by case alone.
    let mut granted = HashSet::new();
    let mut pending = Vec::new();
    for (index, &ty) in program.classes.iter().enumerate().filter(|&(index, _)| !standings[index].keeps_name)
    {
        match standings[index].wished {
            Some(name) if package_of(name) != packages[index] => {
                names.decline(
                    Item::Class(ty),
                    name.binary_name(),
                    "it must share a package with another class",
                );
            }
            Some(name) if supply.taken.contains(&folded(name.name())) || !granted.insert(name) => {
                names.decline(Item::Class(ty), name.binary_name(), "another class has that name");
            }
            Some(name) => {
                names.classes.insert(ty, name);
                continue;
            }
            None => {}
        }
        pending.push(index);
    }
    supply.taken.extend(applied.classes.values().map(|name| folded(name.name())));
    // An outer class's name is the shorter, so it is chosen first.
    pending.sort_by_key(|&index| {
        let name = program.classes[index].name();
        (standings[index].outer.map(|_| name.len()), Reverse(spellings[index]), name)
    });
    for index in pending {
        let (ty, outer) =
            (program.classes[index], standings[index].outer.map(|outer| program.classes[outer]));
        let name = match outer {
            Some(outer) => supply.nested(names.class(outer), &ty.name()[outer.name().len() + 1..])?,
            None => supply.next(Symbol::new(&qualify(packages[index], "")), false)?,
        };
        names.classes.insert(ty, name);
    }
    names.classes.retain(|old, new| old != new);
    Ok(())
}

fn standings(naming: &Naming, names: &mut Names) -> Vec<Standing> {
    let Naming { program, config, applied, hierarchy, .. } = naming;
    let retention = Retention::new(&config.roots());
    let mut standings = Vec::with_capacity(program.classes.len());
    for &ty in &program.classes {
        let (pins, name) = (program.pins.of(Item::Class(ty)), ty.name());
        let wished = applied.classes.get(&ty).copied();
        let keeps_name = pins.intersects(Pin::NAME | Pin::INTACT)
            || name.ends_with(b"package-info")
            || !config.renames && wished.is_none();
        let ends = (ty.package().len() + 1..name.len() - 1).rev().filter(|&end| name[end] == b'$');
        let ends = ends.filter(|_| retention.kinds(pins).contains(AttributeKind::InnerClasses));
        let mut outers = ends.filter_map(|end| hierarchy.node(Type::named(&name[..end])?));
        standings.push(Standing {
            keeps_name,
            wished,
            outer: outers.find(|&node| node < program.classes.len()),
        });
    }
    for index in 0..standings.len() {
        let mut outer = standings[index].outer.filter(|_| standings[index].keeps_name && config.renames);
        while let Some(next) = outer {
            (standings[next].keeps_name, outer) = (true, standings[next].outer);
        }
    }
    for (standing, &ty) in standings.iter_mut().zip(&program.classes).filter(|(it, _)| it.keeps_name) {
        if let Some(name) = standing.wished.take().filter(|&name| name != ty) {
            names.decline(Item::Class(ty), name.binary_name(), "it keeps its name");
        }
    }
    standings
}

/// A name as a file system that ignores case compares it.
pub(super) fn folded(name: &[u8]) -> String {
    String::from_utf8_lossy(name).to_lowercase()
}

pub(super) fn qualify(package: Symbol, name: &str) -> Vec<u8> {
    let separator: &[u8] = if package.bytes().is_empty() { b"" } else { b"/" };
    [package.bytes(), separator, Symbol::from(name).bytes()].concat()
}

/// The names that no class has.
struct Supply<'a> {
    naming: &'a Naming<'a>,
    alphabet: Alphabet,
    taken: HashSet<String>,
    /// By prefix, and by whether numbers follow it.
    counters: HashMap<(Symbol, bool), usize>,
}

impl Supply<'_> {
    /// An anonymous class has a number, and a local one a number and a name (JLS 13.1).
    fn nested(&mut self, outer: Type, old_suffix: &[u8]) -> Result<Type> {
        let is_anonymous = old_suffix.iter().all(u8::is_ascii_digit);
        let separator: &[u8] = if old_suffix[0].is_ascii_digit() && !is_anonymous { b"$1" } else { b"$" };
        self.next(Symbol::new(&[outer.name(), separator].concat()), is_anonymous)
    }

    fn next(&mut self, prefix: Symbol, is_number: bool) -> Result<Type> {
        let counter = self.counters.entry((prefix, is_number)).or_default();
        loop {
            let word = if is_number { (*counter + 1).to_string() } else { self.alphabet.name(*counter) };
            *counter += 1;
            let name = [prefix.bytes(), Symbol::from(word.as_str()).bytes()].concat();
            if is_device(&word) || !self.taken.insert(folded(&name)) {
                continue;
            }
            // A class of the program that is not taken has been renamed or removed.
            let found = self.naming.program.universe.source.find(&name)?;
            if found.is_none_or(|found| found.origin == Origin::Program) {
                return Ok(Type::named(&name).expect("a valid name"));
            }
        }
    }
}
