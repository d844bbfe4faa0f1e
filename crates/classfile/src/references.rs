//! Everything that a class mentions, for one that is copied as it is and so needs it all to stay.

use cortado_model::{Classes, FieldRef, MethodRef, Result, Shape, Type};
use hashbrown::HashSet;

use crate::class::ClassFile;
use crate::entries::tag;
use crate::pool::{Item, Pool};
use crate::signature::visit_signature;

/// In the order of the constant pool.
#[derive(Default)]
pub struct PoolReferences {
    /// Each once, and no arrays. A string that only looks like a descriptor counts too, so some may not exist.
    pub classes: Vec<Type>,
    /// As they are named: the owner may only inherit the member.
    pub fields: Vec<FieldRef>,
    pub methods: Vec<MethodRef>,
}

impl ClassFile<'_> {
    /// With the classes in every descriptor and generic signature, those of annotations included.
    pub fn pool_references(&self, classes: &dyn Classes) -> Result<PoolReferences> {
        let (mut references, mut seen) = (PoolReferences::default(), HashSet::new());
        let mut pool = Pool::for_reading(self, classes);
        let mut mention = |ty: Type| {
            references.classes.extend((ty.shape == Shape::Class && seen.insert(ty)).then_some(ty));
        };
        for index in 1..self.entries.count() as u16 {
            match self.entries.get(index) {
                [tag::UTF8, _, _, text @ ..] if text.contains(&b';') => {
                    _ = visit_signature(text, &mut mention)
                }
                [tag::CLASS | tag::FIELD..=tag::INTERFACE_METHOD, ..] => match pool.item(index)? {
                    Item::Class(ty) => mention(ty.base()),
                    Item::Field(field) => references.fields.push(field),
                    Item::Method(method) => references.methods.push(method),
                    item => unreachable!("the tag is not that of {item:?}"),
                },
                _ => {}
            }
        }
        Ok(references)
    }
}
