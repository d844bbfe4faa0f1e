//! Applies keep rules.

use cortado_classfile::MemberIndex;
use cortado_model::{ClassInfo, Type};
use cortado_rules::{ClassFacts, Descriptor, Inherited, Matcher, Member, Modifiers, Scope};

use crate::{Analysis, Universe};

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

impl Analysis<'_> {
    pub(crate) fn apply_rules(&mut self) {
        let (universe, rules) = (self.world.universe, self.roots.rules);
        if rules.keeps.is_empty() {
            return;
        }
        let matcher = Matcher::new(universe, universe.source.program_classes());
        for keep in rules.keeps.iter().filter(|keep| !keep.modifiers.contains(Modifiers::ALLOW_SHRINKING)) {
            for found in matcher.kept(keep, None, Inherited::Visible) {
                let class = universe.get(found.class).expect("it matched");
                self.initialize(found.class);
                self.show_members(class);
                for (index, method) in class.methods.iter().enumerate() {
                    let (name, proto) = (method.reference.name, method.reference.proto);
                    let is_listed = found.members.iter().any(|(_, member, _)| {
                        (member.name, member.descriptor) == (name, Descriptor::Method(proto))
                    });
                    if is_listed
                        || keep.scope != Scope::Members
                            && method.reference.is_constructor()
                            && proto.parameters.is_empty()
                    {
                        self.keep_member(class, MemberIndex::Method(index));
                    }
                }
            }
        }
    }
}
