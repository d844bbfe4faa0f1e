//! Process-wide interning. A handle is a reference to data that is never freed, so reading it takes no
//! lock and comparing it is one instruction. Addresses vary between runs, so no handle is `Ord`.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;

const SHARDS: usize = 256;

/// Aligned so that two threads on different shards never share a cache line.
#[repr(align(64))]
struct Shard<T: 'static>(Mutex<HashTable<(u64, &'static T)>>);

pub(crate) struct Interner<T: 'static>([Shard<T>; SHARDS]);

impl<T> Interner<T> {
    pub(crate) const fn new() -> Self {
        Self([const { Shard(Mutex::new(HashTable::new())) }; SHARDS])
    }

    /// Finds the entry that `matches`, or adds the one that `create` makes. No lock is held during
    /// `create`, which may intern its parts.
    pub(crate) fn get_or_create(
        &self,
        key: impl Hash,
        matches: impl Fn(&T) -> bool,
        create: impl FnOnce() -> Option<T>,
    ) -> Option<&'static T> {
        let hash = foldhash::quality::FixedState::default().hash_one(key);
        let shard = &self.0[(hash >> 32) as usize % SHARDS].0;
        let lock = || shard.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |entry: &(u64, &T)| entry.0 == hash && matches(entry.1);
        if let Some(entry) = lock().find(hash, is_it) {
            return Some(entry.1);
        }
        let data = create()?;
        let mut table = lock();
        let entry = table.entry(hash, is_it, |entry| entry.0);
        Some(entry.or_insert_with(|| (hash, Box::leak(Box::new(data)))).get().1)
    }

    pub(crate) fn intern(&self, data: T) -> &'static T
    where
        T: Copy + Eq + Hash,
    {
        self.get_or_create(data, |other| *other == data, || Some(data)).expect("creation cannot fail")
    }
}

/// Defines a copyable handle that compares by address and dereferences to its data.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident => $data:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name(&'static $data);

        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                std::ptr::eq(self.0, other.0)
            }
        }

        impl Eq for $name {}

        impl std::hash::Hash for $name {
            #[inline]
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                std::ptr::hash(self.0, state);
            }
        }

        impl std::ops::Deref for $name {
            type Target = $data;

            #[inline]
            fn deref(&self) -> &$data {
                self.0
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Display::fmt(self, f)
            }
        }
    };
}

pub(crate) use handle;
