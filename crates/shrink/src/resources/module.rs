//! Module descriptors. What a module provides is a root, and all that it lists follows the output.

use cortado_archive::{Bundle, to_modified_utf8};
use cortado_classfile::{ClassFile, Export, Module};
use cortado_model::{Result, Symbol, Type};
use cortado_program::Pin;
use hashbrown::HashSet;

use super::{Resources, Root};

/// `classes` are those of the module's own archive, if they must stay in their packages.
pub fn module_roots(module: &Module, classes: &[Type]) -> Vec<Root> {
    let reason = "the module descriptor".into();
    let root = |pin, entries| move |&class| Root { class, pin, entries, reason };
    let services = module.provides.iter().map(|(service, _)| service);
    let providers = module.provides.iter().flat_map(|(_, providers)| providers);
    // Another module may load or provide a service, and knows it by name.
    let mut roots: Vec<Root> =
        services.chain(&module.uses).map(root(Pin::NAME | Pin::SHAPE | Pin::SUBCLASSED, &[])).collect();
    roots.extend(providers.map(root(Pin::LIVE | Pin::SHAPE, &["<init>", "provider"])));
    roots.extend(classes.iter().map(root(Pin::PACKAGE, &[])));
    roots
}

impl Resources<'_> {
    pub(super) fn follow_module(
        &self,
        bytes: &[u8],
        bundle: &Bundle,
        warn: &mut dyn FnMut(&str),
    ) -> Result<Option<Vec<u8>>> {
        let file = ClassFile::parse(bytes)?;
        let old = file.module()?;
        let resource_packages = packages_of_resources(bundle);
        let provides = old.provides.iter().filter_map(|(service, providers)| {
            let providers: Vec<Type> = providers.iter().filter_map(|&it| self.follow_class(it)).collect();
            Some((self.follow_class(*service)?, providers)).filter(|(_, providers)| !providers.is_empty())
        });
        let mut seen = HashSet::new();
        let packages =
            old.packages.iter().flat_map(|&package| self.follow_package(package, &resource_packages));
        let new = Module {
            exports: self.follow_exports(&old.exports, &HashSet::new()),
            opens: self.follow_exports(&old.opens, &resource_packages),
            uses: old.uses.iter().filter_map(|&service| self.follow_class(service)).collect(),
            provides: provides.collect(),
            packages: packages.filter(|&package| seen.insert(package)).collect(),
            main_class: old.main_class.and_then(|class| self.follow_class(class)),
        };
        if self.packages.iter().any(|(old, new)| !old.is_empty() && new.contains(&&b""[..])) {
            warn("classes have moved to the unnamed package, so the output runs only on a class path");
        }
        if new == old { Ok(None) } else { file.with_module(&new, &self.program.universe).map(Some) }
    }

    /// The named packages that now hold what `package` held. Those in `staying` hold something in any case.
    fn follow_package(&self, package: Symbol, staying: &HashSet<Symbol>) -> impl Iterator<Item = Symbol> {
        let targets =
            self.packages.get(package.bytes()).into_iter().flatten().filter(|name| !name.is_empty());
        staying.get(&package).copied().into_iter().chain(targets.map(|name| Symbol::new(name)))
    }

    /// A package may be listed only once, and only if it exists.
    fn follow_exports(&self, exports: &[Export], staying: &HashSet<Symbol>) -> Vec<Export> {
        let (mut followed, mut positions) = (Vec::<Export>::new(), hashbrown::HashMap::new());
        for export in exports {
            for package in self.follow_package(export.package, staying) {
                let position = *positions.entry(package).or_insert(followed.len());
                if position == followed.len() {
                    followed.push(export.clone());
                    followed[position].package = package;
                }
                followed[position].widen(export);
            }
        }
        followed
    }
}

fn packages_of_resources(bundle: &Bundle) -> HashSet<Symbol> {
    let names = bundle
        .entries()
        .iter()
        .filter(|entry| !entry.is_class() && !entry.is_directory())
        .map(|entry| entry.resource_name());
    let folders = names.filter_map(|name| Some(&name[..name.iter().rposition(|&byte| byte == b'/')?]));
    folders.map(|folder| Symbol::new(&to_modified_utf8(folder))).collect()
}
