//! The JDK's `lib/modules` image, read in place through its own perfect hash table.
//!
//! After the header come the hash table's two arrays (redirects, then offsets of locations), the
//! locations, the strings and the resources. Opening reads only the header.

mod compression;

use std::borrow::Cow;

use cortado_model::{Diagnostic, Result, bail};

use crate::bytes::{Bytes, Cursor, big_endian};

const MAGIC: u32 = 0xCAFE_DADA;
const HEADER_SIZE: usize = 28;
const HASH_MULTIPLIER: u32 = 0x0100_0193;

pub(crate) struct Image {
    bytes: Bytes,
    /// Words are in the byte order of the image's target.
    big_endian: bool,
    table_length: usize,
    locations: usize,
    strings: usize,
    resources: usize,
}

/// Where a resource's data is.
#[derive(Clone, Copy)]
pub(crate) struct Resource {
    offset: u64,
    /// Zero when the resource is not compressed.
    compressed_size: u64,
    size: u64,
}

/// A resource's name, `/module/parent/base.extension`, and its data.
struct Location<'a> {
    module: &'a [u8],
    parent: &'a [u8],
    base: &'a [u8],
    extension: &'a [u8],
    resource: Resource,
}

impl Image {
    pub fn has_magic(bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
    }

    pub fn open(bytes: Bytes) -> Result<Self> {
        if !Self::has_magic(&bytes) || bytes.len() < HEADER_SIZE {
            bail!("not a JDK image");
        }
        let big_endian = bytes.starts_with(&MAGIC.to_be_bytes());
        let field = |index: usize| word(&bytes[index * 4..][..4], big_endian);
        if field(1) >> 16 != 1 {
            bail!("unknown JDK image version {}.{}", field(1) >> 16, field(1) & 0xFFFF);
        }
        let locations = HEADER_SIZE as u64 + field(4) * 8;
        let strings = locations + field(5);
        let resources = strings + field(6);
        if resources > bytes.len() as u64 || field(4) == 0 {
            return Err(corrupt());
        }
        let [table_length, locations, strings, resources] =
            [field(4), locations, strings, resources].map(|number| number as usize);
        Ok(Self { bytes, big_endian, table_length, locations, strings, resources })
    }

    /// Every resource under its name `module/path`, sorted.
    pub fn list(&self) -> Result<Vec<(Vec<u8>, Resource)>> {
        let mut resources = Vec::with_capacity(self.table_length);
        for slot in 0..self.table_length {
            let location = self.location(slot).ok_or_else(corrupt)?;
            // These hold the directories of the `jrt:` file system.
            if !matches!(location.module, b"" | b"modules" | b"packages") {
                resources.push((location.name(), location.resource));
            }
        }
        resources.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(resources)
    }

    /// With the name of its module.
    pub fn find_class(&self, internal_name: &[u8]) -> Result<Option<(&[u8], Resource)>> {
        // Modules have no unnamed package.
        let Some(slash) = internal_name.iter().rposition(|&byte| byte == b'/') else { return Ok(None) };
        let mut package = b"/packages/".to_vec();
        package.extend(internal_name[..slash].iter().map(|&byte| if byte == b'/' { b'.' } else { byte }));
        let Some(modules) = self.find(&package)? else { return Ok(None) };
        // Each module that has the package, if only as a parent of others: a word of flags, then its name.
        for pair in self.read(modules)?.chunks_exact(8) {
            let module = self.string(word(&pair[4..], self.big_endian)).ok_or_else(corrupt)?;
            if let Some(class) = self.find(&[b"/", module, b"/", internal_name, b".class"].concat())? {
                return Ok(Some((module, class)));
            }
        }
        Ok(None)
    }

    pub fn read(&self, resource: Resource) -> Result<Cow<'_, [u8]>> {
        let Resource { offset, compressed_size, size } = resource;
        let mut input = Cursor(&self.bytes[self.resources..]);
        let length = if compressed_size == 0 { size } else { compressed_size };
        let Some(data) = input.take(offset).and_then(|_| input.take(length)) else {
            bail!("truncated: its data runs past the end of the JDK image")
        };
        if compressed_size == 0 { Ok(data.into()) } else { compression::expand(self, data, size) }
    }

    pub fn find(&self, name: &[u8]) -> Result<Option<Resource>> {
        let bucket = |seed: u32| {
            let hash = name.iter().fold(seed, |hash, &byte| hash.wrapping_mul(HASH_MULTIPLIER) ^ byte as u32);
            (hash & 0x7FFF_FFFF) as usize % self.table_length
        };
        let slot = match self.table_word(bucket(HASH_MULTIPLIER)) as i32 {
            0 => return Ok(None),
            seed @ 1.. => bucket(seed as u32),
            slot => !slot as usize,
        };
        // The hash is perfect only for the names that are present.
        let location = self.location(slot).ok_or_else(corrupt)?;
        Ok((location.name() == name[1..]).then_some(location.resource))
    }

    fn table_word(&self, index: usize) -> u32 {
        word(&self.bytes[HEADER_SIZE + index * 4..][..4], self.big_endian) as u32
    }

    fn location(&self, slot: usize) -> Option<Location<'_>> {
        let offset = (slot < self.table_length).then(|| self.table_word(self.table_length + slot))?;
        let mut input = Cursor::at(&self.bytes[self.locations..self.strings], offset as usize)?;
        // Each attribute has its kind and length in one byte, then a value that is always big-endian.
        let mut values = [0; 32];
        while let head @ 8.. = input.byte()? {
            values[usize::from(head >> 3)] = big_endian(input.take((head & 7) + 1)?);
        }
        let [_, module, parent, base, extension, offset, compressed_size, size, ..] = values;
        Some(Location {
            module: self.string(module)?,
            parent: self.string(parent)?,
            base: self.string(base)?,
            extension: self.string(extension)?,
            resource: Resource { offset, compressed_size, size },
        })
    }

    /// A string of the image's table, in modified UTF-8.
    fn string(&self, offset: u64) -> Option<&[u8]> {
        let rest = self.bytes[self.strings..self.resources].get(offset.try_into().ok()?..)?;
        Some(&rest[..rest.iter().position(|&byte| byte == 0)?])
    }
}

impl Location<'_> {
    /// The name without its leading slash.
    fn name(&self) -> Vec<u8> {
        let beside = |part: &[u8], separator: &'static [u8]| if part.is_empty() { &[] } else { separator };
        let &Self { module, parent, base, extension, .. } = self;
        [module, beside(module, b"/"), parent, beside(parent, b"/"), base, beside(extension, b"."), extension]
            .concat()
    }
}

fn word(bytes: &[u8], is_big_endian: bool) -> u64 {
    let value = big_endian(bytes);
    if is_big_endian { value } else { value.swap_bytes() >> (64 - 8 * bytes.len()) }
}

fn corrupt() -> Diagnostic {
    Diagnostic::new("truncated or corrupt JDK image")
}
