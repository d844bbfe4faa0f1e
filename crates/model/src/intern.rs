//! Process-wide interning. A handle is a reference to data that is never freed, so reading it takes no
//! lock and comparing it is one instruction. Addresses vary between runs, so no handle is `Ord`.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use once_cell::race::{OnceBox, OnceRef};

const SHARDS: usize = 256;
const PLACES_PER_BUCKET: usize = 4;

struct Entry<T> {
    hash: u64,
    data: T,
}

/// Aligned so that two threads on different shards never share a cache line.
#[repr(align(64))]
struct Shard<T: 'static>(Mutex<HashTable<(u64, &'static T)>>);

/// Each place is written once, in order, so threads that add equal entries meet at the same place.
#[repr(align(32))]
struct Bucket<T: 'static>([OnceRef<'static, Entry<T>>; PLACES_PER_BUCKET]);

/// The first entries, which are the busiest, are found without a lock. Those of a full bucket go to a shard.
/// It starts as zeros, and so costs only the pages that are used.
pub(crate) struct Interner<T: 'static, const BUCKETS: usize> {
    buckets: [Bucket<T>; BUCKETS],
    shards: OnceBox<[Shard<T>; SHARDS]>,
}

impl<T, const BUCKETS: usize> Interner<T, BUCKETS> {
    pub(crate) const fn new() -> Self {
        let buckets = [const { Bucket([const { OnceRef::new() }; PLACES_PER_BUCKET]) }; BUCKETS];
        Self { buckets, shards: OnceBox::new() }
    }

    /// Finds the entry that `matches`, or adds the one that `create` makes. No lock is held during
    /// `create`, which may intern its parts.
    #[inline]
    pub(crate) fn get_or_create(
        &self,
        key: impl Hash,
        matches: impl Fn(&T) -> bool,
        create: impl FnOnce() -> Option<T>,
    ) -> Option<&'static T> {
        let hash = foldhash::quality::FixedState::default().hash_one(key);
        let places = &self.buckets[(hash >> 40) as usize % BUCKETS].0;
        let is_it = |entry: &Entry<T>| entry.hash == hash && matches(&entry.data);
        for (index, place) in places.iter().enumerate() {
            match place.get() {
                Some(entry) if is_it(entry) => return Some(&entry.data),
                Some(_) => {}
                None => {
                    let new: &Entry<T> = Box::leak(Box::new(Entry { hash, data: create()? }));
                    let winners = places[index..].iter().map(|place| place.get_or_init(|| new));
                    let entry = { winners }.find(|entry| is_it(entry));
                    return entry
                        .map(|it| &it.data)
                        .or_else(|| self.overflow(hash, &matches, || Some(&new.data)));
                }
            }
        }
        self.overflow(hash, &matches, || create().map(|data| &*Box::leak(Box::new(data))))
    }

    fn overflow(
        &self,
        hash: u64,
        matches: &impl Fn(&T) -> bool,
        create: impl FnOnce() -> Option<&'static T>,
    ) -> Option<&'static T> {
        let shards =
            self.shards.get_or_init(|| Box::new([const { Shard(Mutex::new(HashTable::new())) }; SHARDS]));
        let lock = || shards[(hash >> 32) as usize % SHARDS].0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |entry: &(u64, &T)| entry.0 == hash && matches(entry.1);
        if let Some(entry) = lock().find(hash, is_it) {
            return Some(entry.1);
        }
        let data = create()?;
        Some(lock().entry(hash, is_it, |entry| entry.0).or_insert((hash, data)).get().1)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_agree_on_one_entry_also_past_a_full_bucket() {
        static NUMBERS: Interner<u32, 64> = Interner::new();
        let intern_all = || (0..2000).map(|number| NUMBERS.intern(number)).collect::<Vec<_>>();
        let [first, second] = std::thread::scope(|scope| {
            [(); 2].map(|()| scope.spawn(intern_all)).map(|it| it.join().unwrap())
        });
        for (number, (first, second)) in (0..).zip(first.into_iter().zip(second)) {
            assert!(*first == number && std::ptr::eq(first, second));
        }
    }
}
