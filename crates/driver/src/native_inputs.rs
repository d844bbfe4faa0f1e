//! The classes and files that an executable is made from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use cortado_archive::{Bundle, ClassPath, service_of, to_modified_utf8};
use cortado_classfile::ClassFile;
use cortado_embedded::Overlay;
use cortado_model::{Diagnostic, Origin, Result, Symbol, Type, bail};
use cortado_native::Environment;
use cortado_program::{ClassSource, Found};
use cortado_shrink::resources::providers;

use crate::class_index::ClassIndex;
use crate::{Inputs, dex_input};

/// The release whose class library the overlay adapts, and its class-file version.
const RELEASE: u32 = 17;
const CLASS_VERSION: u16 = 61;

/// The JDK's other modules need native libraries or a JVM's own services, and count as missing.
const MODULES: [&str; 17] = [
    "java.base",
    "java.compiler",
    "java.logging",
    "java.naming",
    "java.net.http",
    "java.prefs",
    "java.scripting",
    "java.security.sasl",
    "java.sql",
    "java.sql.rowset",
    "java.transaction.xa",
    "java.xml",
    "jdk.httpserver",
    "jdk.net",
    "jdk.random",
    "jdk.unsupported",
    "jdk.zipfs",
];

pub(crate) struct NativeInputs {
    pub bundle: Bundle,
    library: ClassPath,
    home: PathBuf,
    overlay: Overlay,
    /// Of the entries that JDK 17 may load.
    entries: ClassIndex,
}

impl NativeInputs {
    pub fn open(inputs: &Inputs) -> Result<Self> {
        const ADVICE: &str = "install JDK 17 (on Debian: apt-get install openjdk-17-jdk-headless), and name its home with JAVA_HOME or `--lib`";
        let Some(home) = inputs.libraries.first().cloned() else { bail!("no JDK was found; {ADVICE}") };
        let library = dex_input::class_path(&inputs.libraries)
            .map_err(|error| Diagnostic::new(format_args!("{error}; {ADVICE}")))?;
        let version = library
            .find(Type::object().name())?
            .first()
            .and_then(|bytes| Some(ClassFile::parse(bytes).ok()?.major_version));
        if version != Some(CLASS_VERSION) || library.module_of(Type::object().name()).is_none() {
            bail!("{} is not the home of a JDK {RELEASE}; {ADVICE}", home.display());
        }
        let mut bundle =
            open_with_dependencies(inputs.program.iter().chain(&inputs.class_path).cloned().collect())?;
        dex_input::add_classes(std::slice::from_mut(&mut bundle), &inputs.libraries, false)?;
        let newest = if bundle.is_multi_release() { RELEASE } else { 0 };
        let loadable =
            bundle.entries().iter().enumerate().filter(|(_, entry)| entry.release() <= Some(newest));
        let entries = ClassIndex::new(loadable);
        Ok(Self {
            bundle,
            library,
            home,
            overlay: cortado_embedded::overlay().map_err(Diagnostic::new)?,
            entries,
        })
    }

    fn entry(&self, class: &[u8]) -> Option<usize> {
        self.entries.variants(class).max_by_key(|&index| self.bundle.entries()[index].release())
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        self.bundle.warnings()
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
        if let Some(module) = self
            .library
            .module_of(name)
            .filter(|module| MODULES.iter().any(|known| known.as_bytes() == *module))
        {
            let found = |bytes| Found { bytes, origin: Origin::Library, module: Some(Symbol::new(module)) };
            return Ok(self.library.find(name)?.pop().map(found));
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
        let class_name = |name: &Vec<u8>| {
            let path =
                MODULES.iter().find_map(|module| name.strip_prefix(module.as_bytes())?.strip_prefix(b"/"))?;
            path.strip_suffix(b".class").filter(|class| class.starts_with(b"java")).map(<[u8]>::to_vec)
        };
        Ok(self.library.module_resource_names()?.iter().filter_map(class_name).collect())
    }

    fn jdk_file(&self, name: &str) -> Result<Option<Cow<'_, [u8]>>> {
        match name.strip_prefix('/') {
            Some(path) => Ok(std::fs::read(self.home.join(path)).ok().map(Cow::Owned)),
            None => self.library.find_module_resource(name.as_bytes()),
        }
    }

    fn system_properties(&self) -> Vec<[String; 2]> {
        let names = [
            ("JAVA_VERSION", "java.version"),
            ("JAVA_RUNTIME_VERSION", "java.runtime.version"),
            ("JAVA_VERSION_DATE", "java.version.date"),
            ("IMPLEMENTOR", "java.vendor"),
        ];
        let release = std::fs::read_to_string(self.home.join("release")).unwrap_or_default();
        let property = |line: &str| {
            let (key, value) = line.split_once('=')?;
            Some([
                names.iter().find(|name| name.0 == key)?.1.to_owned(),
                value.trim().trim_matches('"').to_owned(),
            ])
        };
        let home = self.home.canonicalize().unwrap_or_else(|_| self.home.clone());
        let home = ["java.home".to_owned(), home.to_string_lossy().into_owned()];
        release.lines().filter_map(property).chain([home]).collect()
    }
}
