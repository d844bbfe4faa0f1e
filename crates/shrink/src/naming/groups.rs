//! Members that meet and have one name and descriptor keep having one name, and those that do not stay apart. So
//! whatever overrode, hid or resolved to something still does, and nothing else.

use cortado_model::{Access, Answer, Classes, Result, Symbol, Type, bail};
use cortado_program::{Item, Pin};
use hashbrown::HashMap;

use super::partition::Partition;
use super::{Descriptor, Names, Naming, signature};

/// Members that get one name.
pub(super) struct Group {
    pub members: Vec<u32>,
    pub descriptor: Descriptor,
    pub choice: Choice,
    /// Whether reflection may list it, and tell it from others without looking at its type or result.
    pub is_listed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Choice {
    Free,
    /// From `-applymapping`, if nothing else has the name.
    Wished(Symbol),
    Fixed(Symbol),
}

/// Also returns the group of each member.
pub(super) fn find(naming: &Naming, names: &mut Names) -> Result<(Vec<Group>, Vec<u32>)> {
    let members = &naming.hierarchy.members;
    let (mut partition, is_listed) = (partition(naming), listed_members(naming));
    let (mut groups, mut group_of) = (Vec::<Group>::new(), Vec::with_capacity(members.len()));
    for (index, member) in members.iter().enumerate() {
        let first = partition.first(index);
        group_of.push(if first == index { groups.len() as u32 } else { group_of[first] });
        if first == index {
            let descriptor = signature(member.item).1;
            groups.push(Group { members: Vec::new(), descriptor, choice: Choice::Free, is_listed: false });
        }
        let group = &mut groups[group_of[index] as usize];
        group.members.push(index as u32);
        group.is_listed |= is_listed[index];
    }
    let is_kept = kept_members(naming);
    for group in &mut groups {
        group.choice = choice(naming, &group.members, &is_kept, names)?;
    }
    Ok((groups, group_of))
}

fn is_initializer(member: Item) -> bool {
    matches!(member, Item::Method(method) if method.name.bytes().starts_with(b"<"))
}

fn partition(naming: &Naming) -> Partition {
    const END: u32 = u32::MAX;
    let (hierarchy, count) = (&naming.hierarchy, naming.hierarchy.members.len());
    // A list through the members of each signature.
    let (mut heads, mut next) = (HashMap::with_capacity(count), vec![END; count]);
    for (index, member) in hierarchy.members.iter().enumerate().filter(|(_, it)| !is_initializer(it.item)) {
        next[index] = heads.insert(signature(member.item), index as u32).unwrap_or(END);
    }
    let (mut partition, mut found) = (Partition::new(count), vec![(END, 0); hierarchy.leaf_count]);
    for head in heads.into_values().filter(|&head| next[head as usize] != END) {
        let list = std::iter::successors(Some(head), |&it| Some(next[it as usize]).filter(|&it| it != END));
        for member in list.map(|member| member as usize) {
            for leaf in hierarchy.leaves(member) {
                match found[leaf] {
                    (list, other) if list == head => partition.join(member, other),
                    _ => found[leaf] = (head, member),
                }
            }
        }
    }
    partition
}

/// By member: whether something other than a reference depends on its name.
fn kept_members(naming: &Naming) -> Vec<bool> {
    let Naming { program, hierarchy, .. } = naming;
    let mut is_kept = Vec::with_capacity(hierarchy.members.len());
    for (index, node) in hierarchy.nodes.iter().enumerate() {
        let (class, members) = (node.class, hierarchy.members_of(index));
        let is_record = class.info.superclass.is_some_and(|parent| parent.name() == b"java/lang/Record");
        // The `Record` attribute finds a component's field and accessor by one name.
        let is_component = |name| {
            is_record
                && class.info.fields.iter().any(|it| it.name == name && !it.access.contains(Access::STATIC))
        };
        let is_editable = program.is_editable(class.info.ty);
        is_kept.extend(members.iter().map(|member| {
            !is_editable
                || is_initializer(member.item)
                || program.pins.has(member.item, Pin::NAME)
                || class.info.access.contains(Access::ANNOTATION) && matches!(member.item, Item::Method(_))
                || is_component(signature(member.item).0)
        }));
    }
    let joint = naming.pools.iter().flat_map(|pool| &pool.joint_interfaces);
    for node in
        joint.flat_map(|&ty| program.universe.supertypes(ty)).filter_map(|it| hierarchy.node(it.info.ty))
    {
        is_kept[hierarchy.nodes[node].members.clone()].fill(true);
    }
    is_kept
}

/// Serializers refuse two fields of one name in an object, and proxies two methods that differ only in their
/// results.
fn listed_members(naming: &Naming) -> Vec<bool> {
    let Naming { program, hierarchy, .. } = naming;
    let seen = Pin::SHAPE | Pin::MEMBERS | Pin::INSTANTIATED | Pin::SUBCLASSED | Pin::ATTRIBUTES;
    let serializable = Type::named(b"java/io/Serializable").expect("a valid name");
    let mut is_leaf_seen = vec![false; hierarchy.leaf_count];
    for (index, node) in hierarchy.nodes.iter().enumerate().filter(|(_, node)| node.class.is_output()) {
        let info = &node.class.info;
        let is_seen = program.pins.has(Item::Class(info.ty), seen)
            || hierarchy.members_of(index).iter().any(|member| {
                matches!(member.item, Item::Method(_)) == info.is_interface()
                    && !program.pins.is_free(member.item)
            });
        if is_seen || !info.is_interface() && program.universe.is_subtype(info.ty, serializable) != Answer::No
        {
            node.leaves.iter().for_each(|&leaf| is_leaf_seen[leaf as usize] = true);
        }
    }
    let mut is_listed = Vec::with_capacity(hierarchy.members.len());
    for (index, node) in hierarchy.nodes.iter().enumerate() {
        let (info, is_seen) = (&node.class.info, node.leaves.iter().any(|&leaf| is_leaf_seen[leaf as usize]));
        let lists_all = program.pins.has(Item::Class(info.ty), Pin::MEMBERS);
        is_listed.extend(hierarchy.members_of(index).iter().map(|member| match member.item {
            _ if lists_all || !program.pins.is_free(member.item) => true,
            _ if member.access.contains(Access::STATIC) => false,
            Item::Field(_) => is_seen,
            _ => is_seen && info.is_interface() && program.reached.has_foreign_instances(info.ty),
        }));
    }
    is_listed
}

/// A class outside the output decides, then a pin, then the applied mapping.
fn choice(naming: &Naming, members: &[u32], is_kept: &[bool], names: &mut Names) -> Result<Choice> {
    let Naming { program, hierarchy, applied, .. } = naming;
    let old = signature(hierarchy.members[members[0] as usize].item).0;
    let is_kept = members.iter().any(|&member| is_kept[member as usize]);
    let unmapped = if is_kept || !naming.config.renames { Choice::Fixed(old) } else { Choice::Free };
    if applied.members.is_empty() {
        return Ok(unmapped);
    }
    let items = || members.iter().map(|&member| hierarchy.members[member as usize].item);
    let mapped = |item| applied.members.get(&program.origin(item)?).copied();
    let outside = items().filter(|&item| !program.is_editable(item.class()) || is_initializer(item));
    let mut outside = outside.map(|item| match program.universe.is_output(item.class()) {
        true => (item, old),
        false => (item, mapped(item).unwrap_or(old)),
    });
    if let Some((item, name)) = outside.next() {
        if let Some((other, other_name)) = outside.find(|other| other.1 != name) {
            bail!("-applymapping: {item} is named {name} and {other} {other_name}, but they need one name");
        }
        return Ok(Choice::Fixed(name));
    }
    let wishes = || items().filter_map(|item| Some((item, mapped(item)?)));
    let Some((_, wished)) = wishes().next() else { return Ok(unmapped) };
    let (name, reason) =
        if is_kept { (old, "it keeps its name") } else { (wished, "it overrides or hides another") };
    wishes().filter(|wish| wish.1 != name).for_each(|(item, wish)| names.decline(item, wish, reason));
    Ok(if is_kept { unmapped } else { Choice::Wished(name) })
}
