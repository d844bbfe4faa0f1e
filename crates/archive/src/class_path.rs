//! Libraries, in which classes are looked up by name. A jar is indexed when a look-up first reaches it.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs;
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use cortado_model::{Diagnostic, Result};
use foldhash::{HashMap, HashSet};

use crate::bytes::Bytes;
use crate::dex::{self, ClassMaker, DexInput, MadeClass};
use crate::entry::{SERVICES, Source, service_of};
use crate::image::Image;
use crate::indexed_jar::IndexedJar;
use crate::input::{Input, Listing, is_android_library};
use crate::jdk::Library;
use crate::zip::Archive;
use crate::{EntryFilter, class_file, manifest};

/// Jars, jmods, folders and JDKs, searched in order.
#[derive(Default)]
pub struct ClassPath {
    elements: Vec<Element>,
}

struct Element {
    place: String,
    /// `None` for a nested jar, and for the DEX of inputs.
    path: Option<PathBuf>,
    kind: Kind,
    filter: Option<EntryFilter>,
}

enum Kind {
    Image(Image),
    Folder(PathBuf),
    Jar(Source, OnceLock<Result<IndexedJar>>),
    /// The classes of DEX files, with their numbers.
    Made(Arc<dyn ClassMaker>, HashMap<&'static [u8], usize>),
}

/// Lists the classes of DEX files, under distinct names.
type ReadDex<'r> = &'r dyn Fn(&[DexInput]) -> Result<(Arc<dyn ClassMaker>, Vec<MadeClass>)>;

impl ClassPath {
    /// Fails for a path that is missing or holds no library, whether or not a look-up would reach it.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut class_path = Self::default();
        for path in paths {
            if !path.is_dir() {
                class_path.add_file(path)?;
            } else if let Some(library) = Library::of(path) {
                library.files()?.iter().try_for_each(|file| class_path.add_file(file))?;
            } else {
                class_path.add(path, Kind::Folder(path.clone()));
            }
        }
        Ok(class_path)
    }

    /// As [`ClassPath::open`], where libraries may also be DEX files, or hold them.
    pub fn open_with_dex(paths: &[PathBuf], read: ReadDex<'_>) -> Result<Self> {
        let mut class_path = Self::default();
        for path in paths {
            let files = dex::library_files(path)?;
            if files.is_empty() {
                class_path.elements.extend(Self::open(std::slice::from_ref(path))?.elements);
            } else {
                class_path.add(path, Kind::made(read(&files)?));
            }
        }
        Ok(class_path)
    }

    /// The classes of DEX files that are already open.
    pub fn of_dex(files: &[DexInput], read: ReadDex<'_>) -> Result<Self> {
        let Some(first) = files.first() else { return Ok(Self::default()) };
        let (place, kind) = (first.place.to_string(), Kind::made(read(files)?));
        Ok(Self { elements: vec![Element { place, path: None, kind, filter: None }] })
    }

    /// Adds the elements of `other`, of whose class files only those that `filter` accepts are found.
    pub fn append(&mut self, other: Self, filter: Option<EntryFilter>) {
        let elements = other.elements.into_iter();
        self.elements.extend(elements.map(|element| Element { filter: filter.clone(), ..element }));
    }

    /// The name and content of each file in `META-INF/services` of the jars and folders, in their order.
    pub fn service_files(&self) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let mut files = Vec::new();
        for Element { place, kind, .. } in &self.elements {
            files.extend(kind.service_files().map_err(|error| error.within(place))?);
        }
        Ok(files)
    }

    /// Every variant of a class in the first element that has it: the base, then those of a multi-release
    /// jar by rising release. Empty when the class is absent. The name is in modified UTF-8.
    pub fn find(&self, internal_name: &[u8]) -> Result<Vec<Cow<'_, [u8]>>> {
        let file_name = [&class_file::to_utf8(internal_name), &b".class"[..]].concat();
        for Element { place, kind, filter, .. } in &self.elements {
            if filter.as_ref().is_some_and(|accepts| !accepts(&file_name)) {
                continue;
            }
            let variants = kind.find(internal_name, &file_name).map_err(|error| error.within(place))?;
            if !variants.is_empty() {
                return Ok(variants);
            }
        }
        Ok(Vec::new())
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.elements.iter().filter_map(|element| element.path.as_deref())
    }

    fn images(&self) -> impl Iterator<Item = &Image> {
        self.elements.iter().filter_map(|element| match &element.kind {
            Kind::Image(image) => Some(image),
            Kind::Folder(_) | Kind::Jar(..) | Kind::Made(..) => None,
        })
    }

    /// The module that has the class, in a JDK's image.
    pub fn module_of(&self, internal_name: &[u8]) -> Option<&[u8]> {
        self.images().find_map(|image| Some(image.find_class(internal_name).ok()??.0))
    }

    /// The names, as `module/path`, of all that a JDK's image holds.
    pub fn module_resource_names(&self) -> Result<Vec<Vec<u8>>> {
        let resources = self.images().next().map(Image::list).transpose()?;
        Ok(resources.into_iter().flatten().map(|(name, _)| name).collect())
    }

    /// `module/path`, in a JDK's image.
    pub fn find_module_resource(&self, name: &[u8]) -> Result<Option<Cow<'_, [u8]>>> {
        let Some(image) = self.images().next() else { return Ok(None) };
        image.find(&[b"/", name].concat())?.map(|resource| image.read(resource)).transpose()
    }

    fn add(&mut self, path: &Path, kind: Kind) {
        let (place, path) = (path.display().to_string(), Some(path.to_owned()));
        self.elements.push(Element { place, path, kind, filter: None });
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        if is_android_library(path) {
            for jar in Listing::android_jars(path)? {
                self.add(path, Kind::Jar(jar.source, OnceLock::new()));
            }
            return Ok(());
        }
        let kind = Bytes::map(path).and_then(|bytes| {
            if Image::has_magic(&bytes) {
                return Ok(Kind::Image(Image::open(bytes)?));
            }
            Archive::open(bytes.clone())?;
            Ok(Kind::Jar(Source::Memory(bytes), OnceLock::new()))
        });
        self.add(path, kind.map_err(|error| error.within(path.display()))?);
        Ok(())
    }

    pub(crate) fn add_nested(&mut self, place: String, source: Source) {
        let kind = Kind::Jar(source, OnceLock::new());
        self.elements.push(Element { place, path: None, kind, filter: None });
    }

    /// Adds what the inputs' manifests name, depth first. Like the JVM, this passes over whatever cannot be
    /// opened, and resolves symbolic links only in the path of the jar that it starts from.
    pub(crate) fn follow_manifests(&mut self, inputs: &[Input]) -> Result<()> {
        let (mut seen, mut pending) = (HashSet::default(), Vec::new());
        for input in inputs.iter().filter(|input| input.path.is_file()) {
            let Ok(jar) = input.path.canonicalize() else { continue };
            pending.extend(manifest::class_path(input.manifest.as_deref().unwrap_or_default(), &jar));
            seen.insert(jar);
        }
        pending.reverse();
        while let Some((path, is_folder)) = pending.pop() {
            let has_its_kind = if is_folder { path.is_dir() } else { path.is_file() };
            if !has_its_kind || !path.canonicalize().is_ok_and(|real| seen.insert(real)) {
                continue;
            }
            if is_folder {
                self.add(&path, Kind::Folder(path.clone()));
            } else if let Ok(jar) = Bytes::map(&path).and_then(IndexedJar::new) {
                let manifest = jar.manifest().map_err(|error| error.within(path.display()))?;
                pending.extend(manifest::class_path(&manifest, &path).into_iter().rev());
                self.add(&path, Kind::Jar(Source::File(path.clone()), OnceLock::from(Ok(jar))));
            }
        }
        Ok(())
    }
}

impl Kind {
    fn made((maker, classes): (Arc<dyn ClassMaker>, Vec<MadeClass>)) -> Self {
        Self::Made(maker, classes.iter().map(|it| (it.name, it.number)).collect())
    }

    fn find(&self, internal_name: &[u8], file_name: &[u8]) -> Result<Vec<Cow<'_, [u8]>>> {
        let class = match self {
            Self::Jar(source, index) => return indexed(source, index)?.variants(file_name),
            Self::Image(image) => {
                image.find_class(internal_name)?.map(|(_, class)| image.read(class)).transpose()
            }
            Self::Folder(folder) => read_in_folder(folder, file_name),
            Self::Made(maker, numbers) => {
                numbers.get(internal_name).map(|&number| maker.class_file(number).map(Cow::from)).transpose()
            }
        };
        Ok(Vec::from_iter(class.map_err(|error| error.within(String::from_utf8_lossy(file_name)))?))
    }

    fn service_files(&self) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let folder = match self {
            Self::Image(_) | Self::Made(..) => return Ok(Vec::new()),
            Self::Jar(source, index) => {
                return indexed(source, index)?.files(|name| service_of(name).is_some());
            }
            Self::Folder(folder) => folder,
        };
        let children = fs::read_dir(folder.join(OsStr::from_bytes(SERVICES))).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            children.map(|child| [SERVICES, child.file_name().as_bytes()].concat()).collect();
        names.sort_unstable();
        let read = |name: Vec<u8>| Ok(read_in_folder(folder, &name)?.map(|text| (name, text.into_owned())));
        names.into_iter().map(read).filter_map(Result::transpose).collect()
    }
}

fn indexed<'j>(source: &Source, index: &'j OnceLock<Result<IndexedJar>>) -> Result<&'j IndexedJar> {
    index.get_or_init(|| IndexedJar::new(source.read_archive()?)).as_ref().map_err(Diagnostic::clone)
}

fn read_in_folder(folder: &Path, file_name: &[u8]) -> Result<Option<Cow<'static, [u8]>>> {
    use ErrorKind::{InvalidFilename, InvalidInput, IsADirectory, NotADirectory, NotFound};
    // Names come from class files, and must not lead out of the folder.
    if file_name.split(|&byte| byte == b'/').any(|part| matches!(part, b"" | b"." | b"..")) {
        return Ok(None);
    }
    match fs::read(folder.join(OsStr::from_bytes(file_name))) {
        Ok(class) => Ok(Some(class.into())),
        Err(error) => match error.kind() {
            NotFound | NotADirectory | IsADirectory | InvalidFilename | InvalidInput => Ok(None),
            _ => Err(Diagnostic::new(error)),
        },
    }
}
