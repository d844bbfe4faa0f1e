//! Look-up by name in a library's jar or jmod.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

use cortado_model::Result;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::bytes::Bytes;
use crate::entry::{VERSIONS, split_version};
use crate::manifest;
use crate::zip::{Archive, JMOD_CLASSES, JMOD_MAGIC};

pub(crate) struct IndexedJar {
    archive: Archive,
    /// The positions of the central directory's records, which hold the keys.
    records: HashTable<usize>,
    hasher: RandomState,
    manifest: Option<usize>,
    /// What precedes a class's name: the base's prefix, then each release's in rising order.
    prefixes: Vec<Vec<u8>>,
}

impl IndexedJar {
    pub fn new(bytes: Bytes) -> Result<Self> {
        let base = if bytes.starts_with(JMOD_MAGIC) { JMOD_CLASSES } else { b"" };
        let archive = Archive::open(bytes)?;
        let list = archive.records_to_read()?;
        let (mut records, hasher) = (HashTable::with_capacity(list.len()), RandomState::default());
        let (mut manifest, mut releases) = (None, BTreeSet::new());
        for record in &list {
            // Of two entries with one name, the JVM loads the later.
            let is_same = |&other: &usize| name_at(&archive, other) == record.name;
            let rehash = |&other: &usize| hasher.hash_one(name_at(&archive, other));
            records.entry(hasher.hash_one(record.name), is_same, rehash).insert(record.position);
            releases.extend(split_version(record.name).map(|(release, _)| release));
            if manifest::is_manifest(record.name) {
                manifest = Some(record.position);
            }
        }
        let mut jar = Self { archive, records, hasher, manifest, prefixes: vec![base.to_vec()] };
        if !releases.is_empty() && manifest::is_multi_release(&jar.manifest()?) {
            jar.prefixes.extend(releases.iter().map(|n| [VERSIONS, format!("{n}/").as_bytes()].concat()));
        }
        Ok(jar)
    }

    /// Empty when there is none.
    pub fn manifest(&self) -> Result<Cow<'_, [u8]>> {
        self.manifest.map_or(Ok(Cow::default()), |position| self.read(position))
    }

    pub fn variants(&self, file_name: &[u8]) -> Result<Vec<Cow<'_, [u8]>>> {
        let positions = self.prefixes.iter().filter_map(|prefix| {
            let name =
                if prefix.is_empty() { Cow::from(file_name) } else { [prefix, file_name].concat().into() };
            self.records.find(self.hasher.hash_one(&*name), |&other| name_at(&self.archive, other) == &*name)
        });
        positions.map(|&position| self.read(position)).collect()
    }

    /// The names and contents of the entries that are wanted, in their order.
    pub fn files(&self, is_wanted: impl Fn(&[u8]) -> bool) -> Result<Vec<(Vec<u8>, Vec<u8>)>> {
        let records = self.archive.records()?.into_iter().filter(|record| is_wanted(record.name));
        records.map(|record| Ok((record.name.to_vec(), self.read(record.position)?.into_owned()))).collect()
    }

    fn read(&self, position: usize) -> Result<Cow<'_, [u8]>> {
        let record = self.archive.record(position).expect("the record was parsed for the index");
        let content = record.member().and_then(|member| member.read(self.archive.data()));
        content.map_err(|error| error.within(String::from_utf8_lossy(record.name)))
    }
}

fn name_at(archive: &Archive, position: usize) -> &[u8] {
    archive.record(position).expect("the record was parsed for the index").name
}
