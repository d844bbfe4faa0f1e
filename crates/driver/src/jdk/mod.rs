//! The JDK that is compiled into an executable: its modules, their files, and its description.

mod pack;
mod resources;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::OnceLock;

use cortado_archive::ClassPath;
use cortado_classfile::ClassFile;
use cortado_model::{Diagnostic, Origin, Result, Symbol, Type, bail};
use cortado_program::Found;

use self::pack::{Content, pack};
use crate::dex_input;

/// The release whose class library the overlay adapts, and its class-file version.
pub(crate) const RELEASE: u32 = 17;
const CLASS_VERSION: u16 = 61;

/// The JDK's other modules need native libraries or a JVM's own services, and count as missing.
const MODULES: &[&str] = &[
    "java.base",
    "java.compiler",
    "java.logging",
    "java.management",
    "java.naming",
    "java.net.http",
    "java.prefs",
    "java.scripting",
    "java.security.sasl",
    "java.sql",
    "java.sql.rowset",
    "java.transaction.xa",
    "java.xml",
    "jdk.charsets",
    "jdk.crypto.ec",
    "jdk.httpserver",
    "jdk.localedata",
    "jdk.management",
    "jdk.net",
    "jdk.random",
    "jdk.unsupported",
    "jdk.xml.dom",
    "jdk.zipfs",
];

/// Modules of which only the classes whose names start so need no display, network or agent.
const PARTS: &[(&str, &[&str])] = &[
    (
        "java.desktop",
        &[
            "com/sun/beans/",
            "java/awt/Dimension.",
            "java/awt/Insets.",
            "java/awt/Point.",
            "java/awt/Polygon",
            "java/awt/Rectangle.",
            "java/awt/Shape.",
            "java/awt/geom/",
            "java/beans/",
            "javax/swing/SwingContainer.",
            "sun/awt/geom/",
        ],
    ),
    ("java.instrument", &["java/lang/instrument/"]),
    ("java.rmi", &["java/rmi/Remote.", "java/rmi/RemoteException."]),
];

const DESCRIPTOR: &str = "module-info.class";

fn is_compiled_in(module: &[u8], path: &[u8]) -> bool {
    let has_path = |starts: &[&str]| starts.iter().any(|start| path.starts_with(start.as_bytes()));
    MODULES.iter().any(|known| known.as_bytes() == module)
        || PARTS.iter().any(|(known, starts)| known.as_bytes() == module && has_path(starts))
}

/// `module/path`.
struct Name {
    whole: Vec<u8>,
    slash: usize,
}

impl Name {
    fn module(&self) -> &[u8] {
        &self.whole[..self.slash]
    }

    fn path(&self) -> &[u8] {
        &self.whole[self.slash + 1..]
    }
}

pub(crate) struct Jdk {
    library: ClassPath,
    home: PathBuf,
    names: OnceLock<Result<Vec<Name>>>,
    providers: OnceLock<Vec<(Type, Type)>>,
}

impl Jdk {
    pub fn open(libraries: &[PathBuf]) -> Result<Self> {
        const ADVICE: &str = "install JDK 17 (on Debian: apt-get install openjdk-17-jdk-headless), and name its home with JAVA_HOME or `--lib`";
        let Some(home) = libraries.first().cloned() else { bail!("no JDK was found; {ADVICE}") };
        let library = dex_input::class_path(libraries)
            .map_err(|error| Diagnostic::new(format_args!("{error}; {ADVICE}")))?;
        let version = library
            .find(Type::object().name())?
            .first()
            .and_then(|bytes| Some(ClassFile::parse(bytes).ok()?.major_version));
        if version != Some(CLASS_VERSION) || library.module_of(Type::object().name()).is_none() {
            bail!("{} is not the home of a JDK {RELEASE}; {ADVICE}", home.display());
        }
        Ok(Self { library, home, names: OnceLock::new(), providers: OnceLock::new() })
    }

    pub fn find(&self, name: &[u8]) -> Result<Option<Found<'_>>> {
        let path = [name, b".class"].concat();
        let Some(module) = self.library.module_of(name).filter(|module| is_compiled_in(module, &path)) else {
            return Ok(None);
        };
        let found = |bytes| Found { bytes, origin: Origin::Library, module: Some(Symbol::new(module)) };
        Ok(self.library.find(name)?.pop().map(found))
    }

    /// Of all that is compiled in, sorted.
    fn names(&self) -> Result<&[Name]> {
        let name = |whole: Vec<u8>| Some(Name { slash: whole.iter().position(|&byte| byte == b'/')?, whole });
        let names = self.names.get_or_init(|| {
            let all = self.library.module_resource_names()?.into_iter().filter_map(name);
            Ok(all.filter(|name| is_compiled_in(name.module(), name.path())).collect())
        });
        names.as_deref().map_err(Diagnostic::clone)
    }

    fn read_all(&self, names: &[&Name]) -> Result<Vec<Cow<'_, [u8]>>> {
        names
            .iter()
            .map(|name| Ok(self.library.find_module_resource(&name.whole)?.unwrap_or_default()))
            .collect()
    }

    /// The internal names that start with `prefix`.
    pub fn classes(&self, prefix: &[u8]) -> Result<Vec<&[u8]>> {
        let classes = self.names()?.iter().filter_map(|name| name.path().strip_suffix(b".class"));
        Ok(classes.filter(|class| class.starts_with(prefix)).collect())
    }

    /// Each module that is compiled in, wholly or in part, with its descriptor.
    fn descriptors(&self) -> impl Iterator<Item = (&'static str, Cow<'_, [u8]>)> {
        MODULES.iter().copied().chain(PARTS.iter().map(|part| part.0)).filter_map(|module| {
            Some((
                module,
                self.library.find_module_resource(format!("{module}/{DESCRIPTOR}").as_bytes()).ok()??,
            ))
        })
    }

    /// Each service with a provider that a module declares.
    pub fn providers(&self) -> &[(Type, Type)] {
        self.providers.get_or_init(|| {
            let modules =
                self.descriptors().filter_map(|(_, file)| ClassFile::parse(&file).ok()?.module().ok());
            let services = modules.flat_map(|module| module.provides);
            services
                .flat_map(|(service, all)| all.into_iter().map(move |provider| (service, provider)))
                .collect()
        })
    }

    /// As the overlay's `Intrinsics.jdkFile` describes.
    pub fn file(&self, name: &str) -> Result<Option<Cow<'_, [u8]>>> {
        match (name.strip_prefix('/'), name.split_once('*')) {
            (Some(path), _) => Ok(std::fs::read(self.home.join(path)).ok().map(Cow::Owned)),
            _ if name == DESCRIPTOR => {
                let files: Vec<_> = self.descriptors().collect();
                let entries = files.iter().map(|(module, file)| (module.as_bytes(), Content::File(file)));
                Ok(Some(pack(entries.collect()).into()))
            }
            (_, Some((family, word))) => Ok(Some(self.pack_family(family, word)?.into())),
            _ => self.library.find_module_resource(name.as_bytes()),
        }
    }

    pub fn system_properties(&self) -> Vec<[String; 2]> {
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
