//! One file or directory of an input, and what its name means to a class loader.

use std::borrow::Cow;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cortado_model::{Diagnostic, Result};

use crate::bytes::Bytes;
use crate::class_file;
use crate::dex::ClassMaker;
use crate::image::{Image, Resource};
use crate::zip::{Attributes, Member, Packed};

pub(crate) const VERSIONS: &[u8] = b"META-INF/versions/";
pub const SERVICES: &[u8] = b"META-INF/services/";
const CLASS_ROOTS: [&[u8]; 2] = [b"BOOT-INF/classes/", b"WEB-INF/classes/"];
const LIBRARY_FOLDERS: [&[u8]; 3] = [b"BOOT-INF/lib/", b"WEB-INF/lib/", b"WEB-INF/lib-provided/"];

/// A class, resource or directory of a [`Bundle`](crate::Bundle).
pub struct Entry {
    name: Box<[u8]>,
    /// Where the name that a loader asks for starts.
    resource_start: usize,
    /// The number of `META-INF/versions/N/`, and where in the name that part lies.
    version: Option<(u32, std::ops::Range<usize>)>,
    class_name: Option<Box<[u8]>>,
    /// The position of its input on the command line.
    pub input: usize,
    pub(crate) attributes: Attributes,
    pub(crate) source: Source,
    /// Content that merging has put in place of the source's.
    pub(crate) replacement: Option<Vec<u8>>,
    /// Spares a class that was read and left unchanged from being inflated again for its CRC.
    verified: AtomicBool,
}

#[derive(Clone)]
pub(crate) enum Source {
    Zip(Bytes, Member),
    Image(Arc<Image>, Resource),
    File(PathBuf),
    Memory(Bytes),
    /// A class of a DEX file, with its number and the place of that file.
    Made(Arc<dyn ClassMaker>, usize, Arc<str>),
    Directory,
}

impl Source {
    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        match self {
            Self::Zip(archive, member) => member.read(archive),
            Self::Image(image, resource) => image.read(*resource),
            Self::File(path) => fs::read(path).map(Cow::from).map_err(Diagnostic::new),
            Self::Memory(bytes) => Ok(Cow::Borrowed(bytes)),
            Self::Made(maker, number, _) => maker.class_file(*number).map(Cow::from),
            Self::Directory => Ok(Cow::default()),
        }
    }

    /// Reads an archive, of which only a little may be needed.
    pub fn read_archive(&self) -> Result<Bytes> {
        match self {
            Self::Zip(archive, member) => member.read_nested(archive),
            Self::File(path) => Bytes::map(path),
            Self::Memory(bytes) => Ok(bytes.clone()),
            Self::Image(..) | Self::Made(..) | Self::Directory => Ok(self.read()?.into_owned().into()),
        }
    }
}

impl Entry {
    /// `module_length` is the length of the `module/` that the names in a JDK start with, or else zero.
    pub(crate) fn new(name: Vec<u8>, module_length: usize, attributes: Attributes, source: Source) -> Self {
        let root_length = |start: usize| {
            CLASS_ROOTS.iter().find(|root| name[start..].starts_with(root)).map_or(0, |root| root.len())
        };
        let mut start = module_length + root_length(module_length);
        let version =
            split_version(&name[start..]).map(|(release, rest)| (release, start..name.len() - rest.len()));
        if let Some((_, part)) = &version {
            start = part.end + root_length(part.end);
        }
        let class_name = name[start..].strip_suffix(b".class").map(class_file::to_modified_utf8);
        Self {
            class_name: class_name.map(Box::from),
            name: name.into(),
            resource_start: start,
            version,
            input: 0,
            attributes,
            source,
            replacement: None,
            verified: AtomicBool::new(false),
        }
    }

    /// The path in the output, with `/` between its parts and after a directory.
    pub fn name(&self) -> &[u8] {
        &self.name
    }

    /// The name that a loader is asked for: without the prefixes that [`class_name`](Self::class_name) lists.
    pub fn resource_name(&self) -> &[u8] {
        &self.name[self.resource_start..]
    }

    /// Whether it lies in `BOOT-INF/classes/` or `WEB-INF/classes/`.
    pub fn is_under_class_root(&self) -> bool {
        CLASS_ROOTS.iter().any(|root| self.name.starts_with(root))
    }

    pub(crate) fn prefix(&self) -> &[u8] {
        &self.name[..self.resource_start]
    }

    /// A copy with `resource_name` after the same prefix.
    pub(crate) fn moved(&self, resource_name: &[u8]) -> Self {
        let name = [self.prefix(), resource_name].concat();
        let class_name = resource_name.strip_suffix(b".class").map(class_file::to_modified_utf8);
        Self {
            attributes: if *name == *self.name {
                self.attributes.clone()
            } else {
                self.attributes.renamed(&name)
            },
            name: name.into(),
            class_name: class_name.map(Box::from),
            version: self.version.clone(),
            source: self.source.clone(),
            replacement: self.replacement.clone(),
            verified: self.verified.load(Ordering::Relaxed).into(),
            ..*self
        }
    }

    pub fn is_class(&self) -> bool {
        self.class_name.is_some()
    }

    pub fn is_directory(&self) -> bool {
        self.name.ends_with(b"/")
    }

    /// The internal name that a loader finds this class under, in a class file's modified UTF-8: the
    /// entry's name without `.class` and without `META-INF/versions/N/`, `BOOT-INF/classes/`,
    /// `WEB-INF/classes/` or a JDK module's prefix.
    pub fn class_name(&self) -> Option<&[u8]> {
        self.class_name.as_deref()
    }

    /// As [`class_name`](Self::class_name), unless it is a module descriptor or under `META-INF/`, which
    /// Android has no use for.
    pub fn android_class_name(&self) -> Option<&[u8]> {
        let is_meta = self.name.get(..9).is_some_and(|folder| folder.eq_ignore_ascii_case(b"META-INF/"));
        let is_module = |name: &[u8]| name.rsplit(|&byte| byte == b'/').next() == Some(b"module-info");
        self.class_name().filter(|name| !is_meta && self.version.is_none() && !is_module(name))
    }

    /// The `N` of `META-INF/versions/N/`.
    pub fn release(&self) -> Option<u32> {
        self.version.as_ref().map(|(release, _)| *release)
    }

    /// The name of the entry that this one stands in for in a multi-release jar, if it can do so.
    pub(crate) fn base_name(&self) -> Option<Vec<u8>> {
        let (_, part) = self.version.as_ref()?;
        let rest = &self.name[part.end..];
        (!self.is_directory() && !rest.starts_with(b"META-INF/"))
            .then(|| [&self.name[..part.start], rest].concat())
    }

    pub(crate) fn is_service_file(&self) -> bool {
        service_of(self.resource_name()).is_some() && !self.is_class()
    }

    pub fn is_nested_library(&self) -> bool {
        self.name.ends_with(b".jar") && LIBRARY_FOLDERS.iter().any(|folder| self.name.starts_with(folder))
    }

    pub(crate) fn read(&self) -> Result<Cow<'_, [u8]>> {
        if let Some(content) = &self.replacement {
            return Ok(content.into());
        }
        let content = self.source.read()?;
        self.verified.store(true, Ordering::Relaxed);
        Ok(content)
    }

    /// Encodes the entry for an archive, with `changed` as its content if that is given.
    pub(crate) fn pack(&self, changed: Option<Vec<u8>>) -> Result<Packed<'_>> {
        let changed = changed.map(Cow::from).or(self.replacement.as_deref().map(Cow::from));
        match (&self.source, changed) {
            (Source::Zip(_, member), changed) if self.attributes.stored && !member.stored => {
                Ok(Packed::new(changed.map_or_else(|| self.read(), Ok)?, &self.attributes))
            }
            (Source::Zip(archive, member), Some(content)) => {
                Ok(Packed::copy(member, archive)?.with_content(content))
            }
            (Source::Zip(archive, member), None) => {
                if !self.verified.load(Ordering::Relaxed) {
                    self.read()?;
                }
                Packed::copy(member, archive)
            }
            (_, Some(content)) => Ok(Packed::new(content, &self.attributes)),
            (_, None) => Ok(Packed::new(self.read()?, &self.attributes)),
        }
    }
}

/// The binary name of the service that a resource lists the providers of.
pub fn service_of(resource: &[u8]) -> Option<&[u8]> {
    resource.strip_prefix(SERVICES).filter(|service| !service.is_empty() && !service.contains(&b'/'))
}

/// Splits `META-INF/versions/N/rest`. Loaders build such names from a number, so `N` must be in its
/// shortest form.
pub(crate) fn split_version(name: &[u8]) -> Option<(u32, &[u8])> {
    let rest = name.strip_prefix(VERSIONS)?;
    let (digits, rest) = rest.split_at(rest.iter().position(|byte| !byte.is_ascii_digit())?);
    let release = str::from_utf8(digits).ok().filter(|digits| !digits.starts_with('0'))?.parse().ok()?;
    Some((release, rest.strip_prefix(b"/")?))
}
