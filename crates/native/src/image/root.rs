//! The overlay's `Image` object. As with classes, a field is filled only if some code reads it.

use cortado_model::{Primitive, Result, Symbol, Type};
use hashbrown::HashSet;

use super::classes::{binary_name, primitive_types};
use super::{ImageBuilder, Owner};
use crate::roots::IMAGE_CLASS;

/// In the order in which `ClassLoader.definePackage` takes them.
const PACKAGE_ATTRIBUTES: [&str; 6] = [
    "Specification-Title",
    "Specification-Version",
    "Specification-Vendor",
    "Implementation-Title",
    "Implementation-Version",
    "Implementation-Vendor",
];

/// In the order of `String.compareTo`.
fn sort_by_text<T>(items: &mut [T], text: impl Fn(&T) -> Symbol) {
    items.sort_by_cached_key(|item| text(item).utf16().collect::<Vec<u16>>());
}

impl ImageBuilder<'_> {
    fn wanted_in_root(&self, name: &str) -> Option<u32> {
        let class = Type::known(IMAGE_CLASS);
        self.field(self.root?, class, name).filter(|_| self.cx.world.is_read(class, name.into()))
    }

    fn fill_root(&mut self, name: &str, value: impl FnOnce(&mut Self) -> u32) {
        if let Some(at) = self.wanted_in_root(name) {
            let object = value(self);
            self.write_reference(at, object);
        }
    }

    fn string_array(&mut self, texts: impl IntoIterator<Item = Symbol>) -> u32 {
        let strings: Vec<u32> = texts.into_iter().map(|text| self.string(text)).collect();
        self.references(Type::string(), &strings)
    }

    /// For each of the program's packages whose manifest describes it: its name, then [`PACKAGE_ATTRIBUTES`].
    fn package_versions(&mut self) -> u32 {
        let (world, mut seen, mut strings) = (self.cx.world, HashSet::new(), Vec::new());
        let is_own =
            |ty: &&Type| world.universe.get(**ty).is_some_and(|it| it.is_program() && it.file.is_some());
        for &class in world.classes.iter().filter(is_own).filter(|ty| seen.insert(ty.package())) {
            let values = self.environment.manifest_values(class, &PACKAGE_ATTRIBUTES);
            if values.iter().any(Option::is_some) {
                strings.push(self.string(Symbol::new(&binary_name(class).bytes()[..class.package().len()])));
                strings.extend(
                    values.iter().map(|value| value.as_deref().map_or(0, |it| self.string(it.into()))),
                );
            }
        }
        self.references(Type::string(), &strings)
    }

    pub(super) fn root(&mut self) -> Result<u32> {
        if let Some(root) = self.root {
            return Ok(root);
        }
        let (root, world, environment) =
            (self.instance(Type::known(IMAGE_CLASS)), self.cx.world, self.environment);
        self.root = Some(root);
        if let Some(at) = self.wanted_in_root("mainCode") {
            self.write_code(at, self.main.1, false);
        }
        self.fill_root("mainClass", |image| image.class(image.main.0));
        if let Some(&template) = world.proxy_templates.last() {
            self.fill_root("proxyTemplate", |image| image.class(template));
            if let Some(at) = self.wanted_in_root("proxyTemplateSize") {
                self.write_u32(at, self.cx.dispatch.class_size(template));
            }
        }
        self.fill_root("packageVersions", Self::package_versions);
        self.fill_root("primitives", |image| image.class_array(primitive_types()));
        self.fill_root("classes", |image| {
            let mut classes = world.classes.clone();
            classes.retain(|&ty| world.universe.get(ty).is_some_and(|class| class.file.is_some()));
            sort_by_text(&mut classes, |&ty| binary_name(ty));
            image.class_array(classes)
        });
        self.fill_root("absentClasses", |image| {
            let absent = world
                .universe
                .source
                .program_classes()
                .into_iter()
                .filter(|&ty| !world.is_reached(ty) && world.universe.exists(ty));
            let mut names: Vec<Symbol> = absent.map(binary_name).collect();
            sort_by_text(&mut names, |&name| name);
            image.string_array(names)
        });
        if let Some(at) = self.wanted_in_root("libraryClassHashes") {
            // As `String.hashCode` of the binary name, which is ASCII.
            let step = |hash: u32, &byte: &u8| {
                hash.wrapping_mul(31).wrapping_add(if byte == b'/' { b'.' } else { byte }.into())
            };
            let names = environment.library_classes()?;
            let hashes: Vec<u8> =
                names.iter().flat_map(|name| name.iter().fold(0, step).to_be_bytes()).collect();
            let array = self.bytes(&hashes);
            self.write_reference(at, array);
        }
        self.fill_root("openPackages", |image| {
            image.string_array(environment.open_packages().iter().copied())
        });
        self.fill_root("moduleProviders", |image| {
            let declared = world.universe.source.library_providers().iter();
            let is_kept = |ty| world.is_instantiated(ty) && world.has_members(ty);
            let kept = declared.filter(|it| world.is_reached(it.0) && is_kept(it.1));
            image.class_array(kept.flat_map(|it| [it.0, it.1]).collect::<Vec<_>>())
        });
        self.fill_root("systemProperties", |image| {
            image.string_array(
                environment.system_properties().iter().flatten().map(|text| text.as_str().into()),
            )
        });
        if self.wanted_in_root("resourceNames").or(self.wanted_in_root("resources")).is_some() {
            let mut resources = environment.resources()?;
            resources.extend(world.class_files.iter().filter(|&&ty| world.is_reached(ty)).filter_map(
                |&ty| {
                    let bytes = world.universe.get(ty)?.file.as_ref()?.bytes();
                    Some((Symbol::new(&[ty.name(), b".class"].concat()), bytes.into()))
                },
            ));
            sort_by_text(&mut resources, |resource| resource.0);
            resources.dedup_by_key(|resource| resource.0);
            self.fill_root("resourceNames", |image| {
                image.string_array(resources.iter().map(|resource| resource.0))
            });
            self.fill_root("resources", |image| {
                let mut contents = Vec::new();
                for (name, content) in &resources {
                    contents.push(image.charging(Owner::Resource(*name), |image| image.bytes(content)));
                }
                image.references(
                    Type::primitive(Primitive::Byte).array_of().expect("one dimension"),
                    &contents,
                )
            });
        }
        // The list of strings is made last, when it is too late for a new class.
        self.class(Type::string().array_of().expect("one dimension"));
        Ok(root)
    }

    /// Once no more code can name one.
    pub(super) fn pack_jdk_resources(&mut self) -> Result<()> {
        if let Some(at) = self.wanted_in_root("jdkResources") {
            let pack = self.environment.jdk_resources(&self.strings.keys().copied().collect::<Vec<_>>())?;
            let array = self.charging(Owner::JDK_FILES, |image| image.bytes(&pack));
            self.write_reference(at, array);
        }
        Ok(())
    }

    /// Once nothing can add a string.
    pub(super) fn list_strings(&mut self) {
        self.fill_root("strings", |image| {
            let mut texts: Vec<Symbol> = image.strings.keys().copied().collect();
            sort_by_text(&mut texts, |&text| text);
            image.string_array(texts)
        });
    }
}
