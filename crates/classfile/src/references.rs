//! What a class mentions, found without reading its code into SSA.

use cortado_model::{Access, Classes, FieldRef, MethodRef, Result, Shape, Type};
use hashbrown::{HashMap, HashSet};

use crate::bytes::u16_at;
use crate::class::ClassFile;
use crate::entries::tag;
use crate::opcode::*;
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemberUse {
    Read(FieldRef),
    Write(FieldRef),
    Call(MethodRef),
}

impl ClassFile<'_> {
    /// All that may be a use of a nestmate's private member: the methods that it names in its own package, and
    /// its uses of other classes' private fields. Code is looked at only if it names such a field.
    pub fn possible_nest_uses(&self, classes: &dyn Classes) -> Result<Vec<MemberUse>> {
        let (mut uses, mut fields) = (Vec::new(), HashMap::new());
        let (mut pool, package) = (Pool::for_reading(self, classes), self.ty.package());
        let indices = 1..self.entries.count() as u16;
        for index in indices.clone() {
            let [tag::FIELD..=tag::INTERFACE_METHOD, links @ ..] = self.entries.get(index) else { continue };
            let owner = self.entries.utf8(u16_at(self.entries.payload(u16_at(links, 0), tag::CLASS)?, 0))?;
            if owner.strip_prefix(package).is_none_or(|rest| rest.iter().skip(1).any(|&byte| byte == b'/')) {
                continue;
            }
            let is_foreign = |field: FieldRef| {
                field
                    .declaration
                    .is_some_and(|it| it.holder != self.ty && it.access.contains(Access::PRIVATE))
            };
            match pool.item(index)? {
                Item::Method(method) => uses.push(MemberUse::Call(method)),
                Item::Field(field) if is_foreign(field) => _ = fields.insert(index, field),
                _ => {}
            }
        }
        if fields.is_empty() {
            return Ok(uses);
        }
        let mut access = |index: u16, is_write: bool| {
            let form = if is_write { MemberUse::Write } else { MemberUse::Read };
            uses.extend(fields.get(&index).copied().map(form));
        };
        for index in indices {
            if let [tag::METHOD_HANDLE, kind @ 1..=4, link @ ..] = self.entries.get(index) {
                access(u16_at(link, 0), *kind > 2);
            }
        }
        self.for_each_member_instruction(|opcode, index| {
            if matches!(opcode, GETSTATIC | PUTSTATIC | GETFIELD | PUTFIELD) {
                access(index, matches!(opcode, PUTSTATIC | PUTFIELD));
            }
        })?;
        Ok(uses)
    }

    /// The methods of other interfaces that it calls by `invokespecial`.
    pub fn interface_super_calls(&self, classes: &dyn Classes) -> Result<Vec<MethodRef>> {
        let mut indices = Vec::new();
        self.for_each_member_instruction(|opcode, index| {
            let is_wanted =
                opcode == INVOKESPECIAL && self.entries.payload(index, tag::INTERFACE_METHOD).is_ok();
            indices.extend(is_wanted.then_some(index));
        })?;
        let mut calls = Vec::new();
        for index in indices {
            let owner = self.entries.class(u16_at(self.entries.get(index), 1))?;
            if owner != self.ty
                && let Item::Method(method) = Pool::for_reading(self, classes).item(index)?
            {
                calls.push(method);
            }
        }
        Ok(calls)
    }

    /// Gives the opcode and the index of each instruction that names a field or a method.
    fn for_each_member_instruction(&self, mut visit: impl FnMut(u8, u16)) -> Result<()> {
        for method in 0..self.methods.len() {
            let Some(code) = self.code(method)? else { continue };
            for_each_instruction(code.bytes, |_, bytes| {
                if let opcode @ GETSTATIC..=INVOKEINTERFACE = bytes[0] {
                    visit(opcode, u16_at(bytes, 1));
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Everything, for a class that is copied as it is and so needs it all to stay.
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
