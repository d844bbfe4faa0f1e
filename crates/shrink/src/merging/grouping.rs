//! Divides classes that may all be merged into groups that share the most of their constant pools.

use std::hash::Hash;

use cortado_model::Type;
use hashbrown::HashMap;
use rayon::prelude::*;

use super::profile::{Entry, Profile};

/// Classes are compared only with this many neighbours by name, which keeps the search linear.
const WINDOW: usize = 256;
/// Loading any member of a group loads and verifies them all. This is about 20 kB of code.
const SIZE_LIMIT: usize = 5000;
/// With what they point to, still far below the 65,535 of a class file.
const ENTRY_LIMIT: usize = 4000;

/// Classes with equal keys may be merged. `fits` tells whether a group can take one more. Returns groups of at least two.
pub(super) fn group<K: Eq + Hash>(
    mut candidates: Vec<(K, Profile)>,
    fits: impl Fn(&[&Profile], &Profile) -> bool + Sync,
) -> Vec<Vec<Type>> {
    candidates.sort_unstable_by_key(|(_, profile)| profile.ty.name());
    let (mut indices, mut buckets) = (HashMap::new(), Vec::<Vec<Profile>>::new());
    for (key, profile) in candidates {
        let index = *indices.entry((key, profile.place)).or_insert(buckets.len());
        buckets.resize_with(buckets.len().max(index + 1), Vec::new);
        buckets[index].push(profile);
    }
    let windows: Vec<&[Profile]> =
        buckets.iter().flat_map(|bucket| bucket.chunks(WINDOW)).filter(|window| window.len() > 1).collect();
    windows.into_par_iter().flat_map_iter(|window| divide(window, &fits)).collect()
}

/// Grows one group at a time from the largest class that is left, by the class that shares the most with it.
fn divide(profiles: &[Profile], fits: &impl Fn(&[&Profile], &Profile) -> bool) -> Vec<Vec<Type>> {
    // For each entry: the classes that have it, and the latest group that does.
    let mut users: HashMap<Entry, (Vec<usize>, usize)> = HashMap::new();
    for (index, profile) in profiles.iter().enumerate() {
        profile.entries.iter().for_each(|&(entry, _)| users.entry(entry).or_default().0.push(index));
    }
    let mut left: Vec<usize> = (0..profiles.len()).collect();
    left.sort_by_key(|&index| profiles[index].size);
    let (mut groups, mut serial) = (Vec::new(), 0);
    while let Some(seed) = left.pop() {
        let (mut members, mut shared, mut open) = (Vec::new(), vec![0; profiles.len()], left.clone());
        let (mut size, mut entries, mut next) = (0, 0, Some(seed));
        serial += 1;
        while let Some(index) = next {
            members.push(&profiles[index]);
            size += profiles[index].size;
            left.retain(|&other| other != index);
            for &(entry, bytes) in &profiles[index].entries {
                let (others, latest) = users.get_mut(&entry).expect("all were listed");
                if std::mem::replace(latest, serial) != serial {
                    others.iter().for_each(|&other| shared[other] += bytes);
                    entries += 1;
                }
            }
            open.retain(|&other| {
                let profile = &profiles[other];
                other != index
                    && size + profile.size <= SIZE_LIMIT
                    && entries + profile.entries.len() <= ENTRY_LIMIT
                    && fits(&members, profile)
            });
            next = open.iter().copied().max_by_key(|&other| shared[other]);
        }
        groups.extend((members.len() > 1).then(|| members.iter().map(|member| member.ty).collect()));
    }
    groups
}
