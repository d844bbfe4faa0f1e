//! The classes and files that an executable is made from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use cortado_archive::{Bundle, service_of, to_modified_utf8};
use cortado_embedded::Overlay;
use cortado_model::{Diagnostic, Origin, Result, Symbol, Type, bail};
use cortado_native::Environment;
use cortado_program::{ClassSource, Found};
use cortado_shrink::resources::providers;

use crate::class_index::ClassIndex;
use crate::jdk::{Jdk, RELEASE};
use crate::statistics::first_few;
use crate::{Inputs, dex_input, passes};

pub(crate) struct NativeInputs {
    pub bundle: Bundle,
    jdk: Jdk,
    overlay: Overlay,
    /// Of the entries that JDK 17 may load.
    entries: ClassIndex,
    /// Each as `module/package`.
    open_packages: Vec<Symbol>,
}

impl NativeInputs {
    pub fn open(inputs: &Inputs) -> Result<Self> {
        let jdk = Jdk::open(&inputs.libraries)?;
        let mut bundle =
            open_with_dependencies(inputs.program.iter().chain(&inputs.class_path).cloned().collect())?;
        dex_input::add_classes(std::slice::from_mut(&mut bundle), &inputs.libraries, false)?;
        let bundle = passes::apply(bundle, inputs, false)?;
        let newest = if bundle.is_multi_release() { RELEASE } else { 0 };
        let loadable =
            bundle.entries().iter().enumerate().filter(|(_, entry)| entry.release() <= Some(newest));
        let entries = ClassIndex::new(loadable);
        let opened = bundle.manifest().and_then(|manifest| manifest.get("Add-Opens")).unwrap_or_default();
        let open_packages = opened.split_whitespace().map(Symbol::from).collect();
        Ok(Self {
            bundle,
            jdk,
            overlay: cortado_embedded::overlay().map_err(Diagnostic::new)?,
            entries,
            open_packages,
        })
    }

    pub fn open_package(&mut self, given: &str) -> Result<()> {
        let package = given.strip_suffix("=ALL-UNNAMED").unwrap_or(given);
        if package.contains('=') || package.split('/').map(str::is_empty).ne([false, false]) {
            bail!("`--add-opens {given}` names no package; write it as `java.base/java.util`");
        }
        self.open_packages.push(package.into());
        Ok(())
    }

    fn entry(&self, class: &[u8]) -> Option<usize> {
        self.entries.variants(class).max_by_key(|&index| self.bundle.entries()[index].release())
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        first_few(self.bundle.warnings().to_vec(), "about entries")
    }

    pub fn main_class(&self, given: Option<&str>) -> Result<Type> {
        let name = given.map(str::to_owned).or_else(|| self.bundle.main_class());
        let named =
            name.map(|name| Type::named(Symbol::from(name.trim().replace('.', "/").as_str()).bytes()));
        match (named, &self.program_classes()[..]) {
            (Some(Some(class)), _) | (None, &[class]) => Ok(class),
            _ => {
                bail!("no main class is given; pass `--main CLASS`, or a jar whose manifest has a Main-Class")
            }
        }
    }

    pub fn service_providers(&self) -> Result<Vec<Symbol>> {
        let mut names = Vec::new();
        for (index, entry) in self.bundle.entries().iter().enumerate() {
            if service_of(entry.name()).is_some() {
                names.extend(
                    providers(&self.bundle.read(index)?).map(|name| Symbol::new(&to_modified_utf8(name))),
                );
            }
        }
        Ok(names)
    }
}

/// What the manifests' `Class-Path` names belongs to the program.
fn open_with_dependencies(mut paths: Vec<PathBuf>) -> Result<Bundle> {
    let bundle = Bundle::open(&paths)?;
    let given: Vec<PathBuf> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let is_new = |path: &&Path| path.canonicalize().is_ok_and(|real| !given.contains(&real));
    let count = paths.len();
    paths.extend(bundle.implied_class_path()?.paths().filter(is_new).map(Path::to_owned));
    if paths.len() == count { Ok(bundle) } else { Bundle::open(&paths) }
}

impl ClassSource for NativeInputs {
    /// As on the JVM, a package of a JDK module is that module's alone.
    fn find(&self, name: &[u8]) -> Result<Option<Found<'_>>> {
        if let Some(found) = self.jdk.find(name)? {
            return Ok(Some(found));
        }
        let bytes = self.entry(name).map(|entry| self.bundle.read(entry)).transpose()?;
        Ok(bytes.map(|bytes| Found { bytes, origin: Origin::Program, module: None }))
    }

    fn overlay(&self, name: &[u8]) -> Option<&[u8]> {
        self.overlay.find(name)
    }

    fn place(&self, name: &[u8]) -> String {
        self.entry(name)
            .map_or_else(|| String::from_utf8_lossy(name).into_owned(), |entry| self.bundle.place(entry))
    }

    fn program_classes(&self) -> Vec<Type> {
        self.entries.classes()
    }

    fn library_providers(&self) -> &[(Type, Type)] {
        self.jdk.providers()
    }

    fn library_package(&self, package: &[u8]) -> Vec<Type> {
        let classes = self.jdk.classes(package).unwrap_or_default().into_iter().filter_map(Type::named);
        classes.filter(|class| class.package() == package).collect()
    }
}

impl Environment for NativeInputs {
    fn resources(&self) -> Result<Vec<(Symbol, Cow<'_, [u8]>)>> {
        let entries = self
            .bundle
            .entries()
            .iter()
            .enumerate()
            .filter(|(_, entry)| !entry.is_class() && !entry.is_directory());
        entries
            .map(|(index, entry)| {
                Ok((Symbol::from(&*String::from_utf8_lossy(entry.name())), self.bundle.read(index)?))
            })
            .collect()
    }

    fn library_classes(&self) -> Result<Vec<Vec<u8>>> {
        Ok(self.jdk.classes(b"java")?.into_iter().map(<[u8]>::to_vec).collect())
    }

    fn jdk_file(&self, name: &str) -> Result<Option<Cow<'_, [u8]>>> {
        self.jdk.file(name)
    }

    fn jdk_resources(&self, literals: &[Symbol]) -> Result<Vec<u8>> {
        self.jdk.pack_resources(literals)
    }

    fn open_packages(&self) -> &[Symbol] {
        &self.open_packages
    }

    fn manifest_values(&self, class: Type, names: &[&str]) -> Vec<Option<String>> {
        let manifest = self.entry(class.name()).and_then(|entry| self.bundle.manifest_of(entry));
        names.iter().map(|name| manifest.as_ref()?.get(name)).collect()
    }

    fn system_properties(&self) -> Vec<[String; 2]> {
        self.jdk.system_properties()
    }
}
