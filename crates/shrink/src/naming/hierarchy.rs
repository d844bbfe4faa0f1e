//! The classes whose members can meet, and those members. Two members meet if some class has both among its own
//! and its supertypes'. It is enough to look at the leaves, the classes with no subtypes.

use std::ops::Range;

use cortado_model::{Access, Type};
use cortado_program::{Class, Item};
use hashbrown::HashMap;

use crate::Program;

pub(super) struct Node<'a> {
    pub class: &'a Class,
    /// Those at or below it.
    pub leaves: Vec<u32>,
    pub members: Range<usize>,
}

pub(super) struct Member {
    pub item: Item,
    pub access: Access,
    pub node: u32,
}

pub(super) struct Hierarchy<'a> {
    /// First the classes of the output, in order; then the class path's that were reached, and all supertypes.
    pub nodes: Vec<Node<'a>>,
    pub members: Vec<Member>,
    pub leaf_count: usize,
    node_indices: HashMap<Type, u32>,
    member_indices: HashMap<Item, u32>,
}

impl<'a> Hierarchy<'a> {
    /// With `all_meet` there is one leaf, under every class.
    pub fn new(program: &'a Program, all_meet: bool) -> Self {
        let (nodes, members, leaf_count, node_indices, member_indices) = Default::default();
        let mut hierarchy = Self { nodes, members, leaf_count, node_indices, member_indices };
        let find = |&ty: &Type| program.universe.get(ty);
        let outside =
            program.reached.classes.iter().filter_map(find).filter(|it| it.is_program() && !it.is_output());
        program.classes.iter().filter_map(find).chain(outside).for_each(|class| _ = hierarchy.add(class));
        let mut parents: Vec<Vec<usize>> = Vec::new();
        while let Some(class) = hierarchy.nodes.get(parents.len()).map(|node| node.class) {
            let supertypes = class.info.supertypes().filter_map(|ty| find(&ty));
            parents.push(supertypes.map(|parent| hierarchy.add(parent)).collect());
        }
        hierarchy.member_indices = hierarchy.members.iter().map(|member| member.item).zip(0..).collect();
        if all_meet {
            hierarchy.leaf_count = 1;
            hierarchy.nodes.iter_mut().for_each(|node| node.leaves.push(0));
        } else {
            hierarchy.find_leaves(&parents);
        }
        hierarchy
    }

    fn add(&mut self, class: &'a Class) -> usize {
        let node = *self.node_indices.entry(class.info.ty).or_insert(self.nodes.len() as u32);
        if node as usize == self.nodes.len() {
            let fields = class.field_ids().map(Item::Field).zip(class.info.fields.iter().map(|it| it.access));
            let methods = class.methods.iter().map(|method| (Item::Method(method.reference), method.access));
            let start = self.members.len();
            self.members.extend(fields.chain(methods).map(|(item, access)| Member { item, access, node }));
            self.nodes.push(Node { class, leaves: Vec::new(), members: start..self.members.len() });
        }
        node as usize
    }

    fn find_leaves(&mut self, parents: &[Vec<usize>]) {
        let mut is_leaf = vec![true; self.nodes.len()];
        parents.iter().flatten().for_each(|&parent| is_leaf[parent] = false);
        let mut pending = Vec::new();
        for (start, leaf) in (0..self.nodes.len()).filter(|&node| is_leaf[node]).zip(0..) {
            self.leaf_count += 1;
            pending.push(start);
            while let Some(node) = pending.pop() {
                if self.nodes[node].leaves.last() != Some(&leaf) {
                    self.nodes[node].leaves.push(leaf);
                    pending.extend(&parents[node]);
                }
            }
        }
    }

    #[inline]
    pub fn node(&self, ty: Type) -> Option<usize> {
        self.node_indices.get(&ty).map(|&index| index as usize)
    }

    #[inline]
    pub fn member(&self, item: Item) -> Option<usize> {
        self.member_indices.get(&item).map(|&index| index as usize)
    }

    pub fn members_of(&self, node: usize) -> &[Member] {
        &self.members[self.nodes[node].members.clone()]
    }

    /// The leaves that have the member.
    #[inline]
    pub fn leaves(&self, member: usize) -> impl Iterator<Item = usize> {
        self.nodes[self.members[member].node as usize].leaves.iter().map(|&leaf| leaf as usize)
    }
}
