//! Names for fields and methods. Only members with the same descriptor compete for names, so each descriptor is
//! dealt with on its own. Of the names that a group may have, it takes the one that is already in the most pools
//! that will hold it.

use std::cmp::Reverse;

use cortado_model::{Result, Symbol, Type};
use hashbrown::{HashMap, HashSet};

use super::alphabet::{Alphabet, NameSet};
use super::groups::{self, Choice, Group};
use super::hierarchy::Hierarchy;
use super::{Descriptor, Names, Naming};

/// The bytes of a `CONSTANT_Utf8` with one character, and of a `CONSTANT_NameAndType`.
const NAME_COST: u32 = 4;
const NAME_AND_TYPE_COST: u32 = 5;

pub(super) fn choose(naming: &Naming, names: &mut Names) -> Result<()> {
    for (&member, &name) in &naming.applied.members {
        if !naming.program.universe.is_output(member.class()) {
            names.rename_member(member, name);
        }
    }
    let (mut groups, group_of) = groups::find(naming, names)?;
    grant_wishes(naming, &mut groups, names);
    let alphabet = Alphabet::for_members(naming.config.rules.options.member_dictionary.as_deref())?;
    let mut chooser = Chooser::new(naming, alphabet, &groups, names);
    let uses = uses(naming, &groups, &group_of);
    // In DEX, methods that have their names to themselves can share their line tables.
    let overloads = naming.config.dex.is_none() || !naming.config.writes_mapping;
    for bucket in buckets(&groups, &uses, overloads) {
        for &group in &bucket {
            groups[group].choice = Choice::Fixed(chooser.choose(&groups[group], &uses[group]));
        }
        bucket.iter().for_each(|&group| chooser.end_descriptor(&groups[group], &uses[group]));
    }
    for group in &groups {
        let Choice::Fixed(name) = group.choice else { unreachable!("every group has its name") };
        group
            .members
            .iter()
            .for_each(|&it| names.rename_member(naming.hierarchy.members[it as usize].item, name));
    }
    Ok(())
}

fn leaves(hierarchy: &Hierarchy, group: &Group) -> impl Iterator<Item = usize> {
    group.members.iter().flat_map(|&member| hierarchy.leaves(member as usize))
}

/// Leaves no choice but free and fixed ones.
fn grant_wishes(naming: &Naming, groups: &mut [Group], names: &mut Names) {
    let wish = |group: &Group| {
        if let Choice::Wished(name) = group.choice { Some((name, group.descriptor)) } else { None }
    };
    let wished: HashSet<_> = groups.iter().filter_map(wish).collect();
    if wished.is_empty() {
        return;
    }
    let (hierarchy, mut taken) = (&naming.hierarchy, HashSet::new());
    let item = |group: &Group| hierarchy.members[group.members[0] as usize].item;
    for group in groups.iter() {
        if let Choice::Fixed(name) = group.choice
            && wished.contains(&(name, group.descriptor))
        {
            taken.extend(leaves(hierarchy, group).map(|leaf| (leaf, name, group.descriptor)));
        }
    }
    for group in groups {
        let Some((name, descriptor)) = wish(group) else { continue };
        if leaves(hierarchy, group).any(|leaf| taken.contains(&(leaf, name, descriptor))) {
            names.decline(item(group), name, "another member has that name");
            group.choice = Choice::Free;
        } else {
            taken.extend(leaves(hierarchy, group).map(|leaf| (leaf, name, descriptor)));
            group.choice = Choice::Fixed(name);
        }
    }
}

/// A pool that holds a group's name.
#[derive(Clone, Copy)]
struct Use {
    pool: u32,
    /// Whether it needs a `NameAndType` too.
    is_reference: bool,
}

/// By group, for the free ones.
fn uses(naming: &Naming, groups: &[Group], group_of: &[u32]) -> Vec<Vec<Use>> {
    let mut uses: Vec<Vec<Use>> = vec![Vec::new(); groups.len()];
    for (scanned, pool) in naming.pools.iter().zip(0..) {
        let referenced = scanned.members.iter().map(|&member| (member as usize, true));
        let declared = naming.hierarchy.nodes[pool as usize].members.clone().map(|member| (member, false));
        for (member, is_reference) in referenced.chain(declared) {
            let group = group_of[member] as usize;
            if groups[group].choice == Choice::Free && uses[group].last().is_none_or(|last| last.pool != pool)
            {
                uses[group].push(Use { pool, is_reference });
            }
        }
    }
    uses
}

/// The free groups by descriptor. Crowded descriptors come first, since they force many names into pools, which
/// the others then have for nothing; and so do the groups that are used most. Unless `overloads`, all methods compete.
fn buckets(groups: &[Group], uses: &[Vec<Use>], overloads: bool) -> Vec<Vec<usize>> {
    let (mut buckets, mut indices) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (index, group) in groups.iter().enumerate().filter(|(_, group)| group.choice == Choice::Free) {
        let key = Some(group.descriptor).filter(|it| overloads || matches!(it, Descriptor::Field(_)));
        let bucket = *indices.entry(key).or_insert(buckets.len());
        buckets.resize_with(buckets.len().max(bucket + 1), Vec::new);
        buckets[bucket].push(index);
    }
    buckets.iter_mut().for_each(|bucket| bucket.sort_by_key(|&group| Reverse(uses[group].len())));
    buckets.sort_by_key(|bucket| Reverse(bucket.len()));
    buckets
}

/// The names to choose from. The short ones are there from the start.
struct NameList {
    alphabet: Alphabet,
    next: usize,
    symbols: Vec<Symbol>,
    indices: HashMap<Symbol, usize>,
    /// Fixed names that are not short, which are passed over.
    excluded: HashSet<Symbol>,
}

impl NameList {
    fn get(&mut self, index: usize) -> Symbol {
        while self.symbols.len() <= index {
            let name = Symbol::from(self.alphabet.name(self.next).as_str());
            self.next += 1;
            if !self.excluded.contains(&name) && self.indices.try_insert(name, self.symbols.len()).is_ok() {
                self.symbols.push(name);
            }
        }
        self.symbols[index]
    }
}

/// The names that one leaf of the hierarchy has. Fields and methods never compete.
#[derive(Clone, Default)]
struct Leaf {
    /// With the present descriptor.
    taken: NameSet,
    /// For methods and for fields. Reflection finds a kept member by its name, so no other may have that.
    fixed: [NameSet; 2],
    listed_fields: NameSet,
}

/// Which of the first 64 names one pool has.
#[derive(Clone, Copy, Default)]
struct PoolNames {
    strings: u64,
    /// In a `NameAndType` with the present descriptor.
    references: u64,
}

struct Chooser<'a> {
    hierarchy: &'a Hierarchy<'a>,
    list: NameList,
    leaves: Vec<Leaf>,
    pools: Vec<PoolNames>,
    /// By parameters, for all classes at once: one proxy may implement any interfaces.
    listed_methods: HashMap<&'static [Type], NameSet>,
    forbidden: NameSet,
}

impl<'a> Chooser<'a> {
    fn new(naming: &'a Naming, alphabet: Alphabet, groups: &[Group], names: &Names) -> Self {
        let (hierarchy, short_count) = (&naming.hierarchy, alphabet.short_count());
        let (next, symbols, indices, excluded) = Default::default();
        let mut list = NameList { alphabet, next, symbols, indices, excluded };
        list.get(short_count - 1);
        let mut all = vec![Leaf::default(); hierarchy.leaf_count];
        let mut reserve =
            |name, is_field: bool, leaves: &mut dyn Iterator<Item = usize>| match list.indices.get(&name) {
                Some(&index) => leaves.for_each(|leaf| all[leaf].fixed[usize::from(is_field)].insert(index)),
                None => _ = list.excluded.insert(name),
            };
        for group in groups {
            if let Choice::Fixed(name) = group.choice {
                reserve(
                    name,
                    matches!(group.descriptor, Descriptor::Field(_)),
                    &mut leaves(hierarchy, group),
                );
            }
        }
        for &(owner, name) in naming.pools.iter().flat_map(|pool| &pool.unresolved) {
            let leaves = hierarchy.node(owner).map_or(&[][..], |node| &hierarchy.nodes[node].leaves);
            for is_field in [false, true] {
                reserve(name, is_field, &mut leaves.iter().map(|&leaf| leaf as usize));
            }
        }
        // The name of a class or the descriptor of a primitive can be a member's name too.
        let bits: HashMap<&[u8], u64> =
            list.symbols.iter().zip(0..64).map(|(it, bit)| (it.bytes(), 1 << bit)).collect();
        let pools = naming.pools.iter().map(|pool| {
            let types = pool.classes.iter().map(|&ty| names.class(ty)).chain(pool.primitives.iter().copied());
            let strings = types.filter(|ty| ty.name().len() == 1).filter_map(|ty| bits.get(ty.name()));
            PoolNames { strings: strings.fold(0, |all, bit| all | bit), references: 0 }
        });
        let (listed_methods, forbidden) = Default::default();
        Self { hierarchy, pools: pools.collect(), list, leaves: all, listed_methods, forbidden }
    }

    fn choose(&mut self, group: &Group, uses: &[Use]) -> Symbol {
        let is_field = matches!(group.descriptor, Descriptor::Field(_));
        let mut listed_methods = match group.descriptor {
            Descriptor::Method(proto) if group.is_listed => {
                Some(self.listed_methods.entry(proto.parameters()).or_default())
            }
            _ => None,
        };
        self.forbidden.clear();
        listed_methods.iter().for_each(|listed| self.forbidden.extend(listed));
        for leaf in leaves(self.hierarchy, group).map(|leaf| &self.leaves[leaf]) {
            self.forbidden.extend(&leaf.taken);
            self.forbidden.extend(&leaf.fixed[usize::from(is_field)]);
            if is_field && group.is_listed {
                self.forbidden.extend(&leaf.listed_fields);
            }
        }
        let index = best_present(&self.pools, uses, !self.forbidden.first_word);
        let index = index.unwrap_or_else(|| self.forbidden.first_absent());
        listed_methods.iter_mut().for_each(|listed| listed.insert(index));
        for leaf in leaves(self.hierarchy, group) {
            self.leaves[leaf].taken.insert(index);
            if is_field && group.is_listed {
                self.leaves[leaf].listed_fields.insert(index);
            }
        }
        let bit = 1u64.checked_shl(index as u32).unwrap_or(0);
        for used in uses {
            let pool = &mut self.pools[used.pool as usize];
            pool.strings |= bit;
            pool.references |= if used.is_reference { bit } else { 0 };
        }
        self.list.get(index)
    }

    fn end_descriptor(&mut self, group: &Group, uses: &[Use]) {
        leaves(self.hierarchy, group).for_each(|leaf| self.leaves[leaf].taken.clear());
        uses.iter().for_each(|used| self.pools[used.pool as usize].references = 0);
    }
}

/// The `allowed` name that saves the most bytes, if any saves some.
fn best_present(pools: &[PoolNames], uses: &[Use], allowed: u64) -> Option<usize> {
    let mut savings = [0; 64];
    let mut add = |mut names: u64, saving: u32| {
        while names != 0 {
            savings[names.trailing_zeros() as usize] += saving;
            names &= names - 1;
        }
    };
    for used in uses {
        let pool = pools[used.pool as usize];
        add(pool.strings & allowed, NAME_COST);
        add(if used.is_reference { pool.references & allowed } else { 0 }, NAME_AND_TYPE_COST);
    }
    (0..64).min_by_key(|&index| Reverse(savings[index])).filter(|&index| savings[index] > 0)
}
