//! Process-wide interning. A handle is a reference to data that is never freed, so reading it takes no
//! lock and comparing it is one instruction. Addresses vary between runs, so no handle is `Ord`.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use once_cell::race::{OnceBox, OnceRef};

const SHARDS: usize = 256;
const PLACES_PER_BUCKET: usize = 7;
/// The groups of buckets that make each level. A level is used once the one before is crowded, so that a small job
/// touches few pages.
const LEVELS: [Range<usize>; 3] = [0..1, 1..9, 9..GROUPS];
const GROUPS: usize = 73;
const BUCKETS_PER_PAGE: usize = 64;
const MOST_PAGES_PER_GROUP: usize = 8;

struct Entry<T> {
    hash: u64,
    data: T,
}

/// Aligned so that two threads on different shards never share a cache line.
#[repr(align(64))]
struct Shard<T: 'static>(Mutex<HashTable<(u64, &'static T)>>);

/// Each place is written once, in order, so threads that add equal entries meet at the same place.
#[repr(align(64))]
struct Bucket<T: 'static> {
    places: [OnceRef<'static, Entry<T>>; PLACES_PER_BUCKET],
    /// A byte of each entry's hash, which saves reading other entries. Zero says nothing.
    tags: [AtomicU8; PLACES_PER_BUCKET],
    /// Only written, to make the page exist.
    touch: AtomicBool,
}

impl<T> Bucket<T> {
    const fn new() -> Self {
        Self {
            places: [const { OnceRef::new() }; PLACES_PER_BUCKET],
            tags: [const { AtomicU8::new(0) }; PLACES_PER_BUCKET],
            touch: AtomicBool::new(false),
        }
    }
}

/// Entries are found without a lock, until their bucket is full at every level. They then go to a shard.
/// It starts as zeros, and so costs only the pages that are used.
#[repr(C, align(4096))]
pub(crate) struct Interner<T: 'static, const BUCKETS_PER_GROUP: usize> {
    groups: [[Bucket<T>; BUCKETS_PER_GROUP]; GROUPS],
    /// By page. Reading a page before writing it costs a second fault, which interrupts every other core.
    is_written: [AtomicBool; GROUPS * MOST_PAGES_PER_GROUP],
    shards: OnceBox<[Shard<T>; SHARDS]>,
}

impl<T, const BUCKETS_PER_GROUP: usize> Interner<T, BUCKETS_PER_GROUP> {
    pub(crate) const fn new() -> Self {
        const { assert!(BUCKETS_PER_GROUP.is_power_of_two()) };
        const { assert!(BUCKETS_PER_GROUP <= MOST_PAGES_PER_GROUP * BUCKETS_PER_PAGE) };
        let groups = [const { [const { Bucket::new() }; BUCKETS_PER_GROUP] }; GROUPS];
        Self { groups, is_written: [const { AtomicBool::new(false) }; _], shards: OnceBox::new() }
    }

    /// With whether its page is written.
    #[inline]
    fn bucket(&self, level: Range<usize>, hash: u64) -> (&Bucket<T>, &AtomicBool) {
        let within = (hash >> 40) as usize & (level.len() * BUCKETS_PER_GROUP - 1);
        let index = level.start * BUCKETS_PER_GROUP + within;
        (&self.groups.as_flattened()[index], &self.is_written[index / BUCKETS_PER_PAGE])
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
        let is_it = |entry: &Entry<T>| entry.hash == hash && matches(&entry.data);
        'search: for level in LEVELS {
            let (bucket, is_written) = self.bucket(level, hash);
            if !is_written.load(Ordering::Relaxed) {
                break;
            }
            for (place, tag) in bucket.places.iter().zip(&bucket.tags) {
                match tag.load(Ordering::Relaxed) {
                    0 => break 'search,
                    tag if tag != tag_of(hash) => {}
                    _ if let Some(entry) = place.get().filter(|entry| is_it(entry)) => {
                        return Some(&entry.data);
                    }
                    _ => {}
                }
            }
        }
        self.add(hash, matches, create)
    }

    /// Another thread may be adding the same, and a tag may lag behind its place.
    #[inline(never)]
    fn add(
        &self,
        hash: u64,
        matches: impl Fn(&T) -> bool,
        create: impl FnOnce() -> Option<T>,
    ) -> Option<&'static T> {
        let (mut create, mut made) = (Some(create), None);
        let mut make = || {
            if let Some(create) = create.take() {
                made = create().map(|data| &*Box::leak(Box::new(Entry { hash, data })));
            }
            made
        };
        for level in LEVELS {
            let (bucket, is_written) = self.bucket(level, hash);
            if !is_written.load(Ordering::Relaxed) {
                bucket.touch.store(true, Ordering::SeqCst);
                is_written.store(true, Ordering::Relaxed);
            }
            for (place, tag) in bucket.places.iter().zip(&bucket.tags) {
                if ![0, tag_of(hash)].contains(&tag.load(Ordering::Relaxed)) {
                    continue;
                }
                let entry = place.get_or_try_init(|| make().ok_or(())).ok()?;
                tag.store(tag_of(entry.hash), Ordering::Relaxed);
                if entry.hash == hash && matches(&entry.data) {
                    return Some(&entry.data);
                }
            }
        }
        self.overflow(hash, &matches, || make().map(|entry| &entry.data))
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

#[inline]
fn tag_of(hash: u64) -> u8 {
    (hash as u8).max(1)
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
    fn threads_agree_on_one_entry_at_every_level_and_past_them() {
        static NUMBERS: Interner<u32, 2> = Interner::new();
        let intern_all = || (0..2000).map(|number| NUMBERS.intern(number)).collect::<Vec<_>>();
        let [first, second] = std::thread::scope(|scope| {
            [(); 2].map(|()| scope.spawn(intern_all)).map(|it| it.join().unwrap())
        });
        for (number, (first, second)) in (0..).zip(first.into_iter().zip(second)) {
            assert!(*first == number && std::ptr::eq(first, second));
        }
    }
}
