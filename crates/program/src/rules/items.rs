//! Shows the universe's classes to the matcher, and turns what it finds into items.

use cortado_classfile::MemberIndex;
use cortado_model::{ClassInfo, FieldId, MethodRef, Type};
use cortado_rules::{ClassFacts, Descriptor, Inherited, Matcher, Member, MemberSpecification, Specification};

use crate::{Item, Universe};

impl ClassFacts for Universe<'_> {
    fn info(&self, ty: Type) -> Option<&ClassInfo> {
        self.get(ty).map(|class| &class.info)
    }

    fn members(&self, ty: Type) -> Vec<Member> {
        let Some(class) = self.get(ty) else { return Vec::new() };
        let fields =
            class.info.fields.iter().map(|field| (field.name, Descriptor::Field(field.ty), field.access));
        let methods = class
            .methods
            .iter()
            .map(|method| (method.reference.name, Descriptor::Method(method.reference.proto), method.access));
        fields.chain(methods).map(|(name, descriptor, access)| Member { name, descriptor, access }).collect()
    }

    fn annotations(&self, ty: Type, member: Option<usize>) -> Vec<Type> {
        let Some(class) = self.get(ty) else { return Vec::new() };
        let index = member.map(|index| match index.checked_sub(class.info.fields.len()) {
            Some(index) => class.methods[index].declared.map(MemberIndex::Method),
            None => (index < class.declared_fields).then_some(MemberIndex::Field(index)),
        });
        match (&class.file, index) {
            (None, _) | (_, Some(None)) => Vec::new(),
            (Some(file), index) => file.annotation_types(index.flatten()),
        }
    }
}

pub(super) fn item_of(universe: &Universe, holder: Type, member: Member) -> Item {
    match member.descriptor {
        Descriptor::Field(ty) => Item::Field(FieldId { holder, name: member.name, ty }),
        Descriptor::Method(proto) => {
            let is_interface = universe.get(holder).is_some_and(|class| class.info.is_interface());
            Item::Method(MethodRef::new(holder, member.name, proto, is_interface))
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Matched<'r> {
    pub item: Item,
    pub specification: &'r Specification,
    /// For a member. It has the values of an assumption.
    pub pattern: Option<&'r MemberSpecification>,
}

/// What the specifications match, in their order: the members that each lists, or the class if it lists none.
/// An item may come more than once.
///
/// Wildcards range over `classes`, such as those that were reached, and an exact name may be that of any class.
/// Ask before a pass has changed the classes, since annotations are found by a member's place in its file.
pub fn matching_items<'r>(
    universe: &Universe,
    classes: &[Type],
    specifications: &'r [Specification],
    inherited: Inherited,
) -> Vec<Matched<'r>> {
    if specifications.is_empty() {
        return Vec::new();
    }
    let (matcher, mut all) = (Matcher::new(universe, classes.to_vec()), Vec::new());
    for specification in specifications {
        for found in matcher.select(specification, inherited) {
            if !specification.has_members() {
                all.push(Matched { item: Item::Class(found.class), specification, pattern: None });
            }
            all.extend(found.members.into_iter().map(|(holder, member, pattern)| Matched {
                item: item_of(universe, holder, member),
                specification,
                pattern: Some(pattern),
            }));
        }
    }
    all
}
