//! Chooses the class by which each member reference is named. A DEX file has an id for every declaration, and one
//! more for each other class that a reference names the member by. So references name the declaration.

use cortado_ir::{Body, Checks, Invoke, Op};
use cortado_model::{Access, FieldRef, MethodRef, Type};

use super::Output;
use crate::Program;

impl Output<'_> {
    pub(super) fn rebind(&self, body: &mut Body) {
        let from = body.method.owner;
        for place in 0..body.layout.len() {
            let block = body.layout[place];
            for index in 0..body[block].instructions.len() {
                let value = body[block].instructions[index];
                let data = &mut body[value];
                match &mut data.op {
                    _ if data.checks.contains(Checks::LINK) => {}
                    Op::GetField(it) | Op::PutField(it) | Op::GetStatic(it) | Op::PutStatic(it) => {
                        *it = self.field_declaration(*it, from).unwrap_or(*it);
                    }
                    Op::Invoke(Invoke::Virtual | Invoke::Interface | Invoke::Static, _, it) => {
                        *it = self.method_declaration(*it, from).unwrap_or(*it);
                    }
                    Op::Invoke(invoke @ Invoke::Special, _, it)
                        if it.owner == from && self.is_last_word(*it) =>
                    {
                        *invoke = if it.owner_is_interface { Invoke::Interface } else { Invoke::Virtual };
                    }
                    _ => {}
                }
            }
        }
    }

    /// Whether its class declares the method, and a virtual call can select no other. Merging leaves special calls
    /// of such methods, for which DEX would need a private copy.
    fn is_last_word(&self, method: MethodRef) -> bool {
        let Program { universe, reached, .. } = self.program;
        let Some(declared) = universe.method(method).filter(|it| !it.is_direct() && !it.is_abstract()) else {
            return false;
        };
        let selects_it = |&ty: &Type| universe.select(ty, declared).is_ok_and(|it| it.reference == method);
        !reached.has_foreign_instances(method.owner) && reached.instances(method.owner).iter().all(selects_it)
    }

    /// What is protected has rules for its owner.
    #[inline]
    fn field_declaration(&self, field: FieldRef, from: Type) -> Option<FieldRef> {
        let declared = field.declaration.filter(|declared| declared.holder != field.owner)?;
        let may_name = !declared.access.contains(Access::PROTECTED)
            && self.program.universe.is_output(declared.holder)
            && self.is_nameable(declared.holder, from);
        field.canonical().filter(|_| may_name)
    }

    #[inline]
    fn method_declaration(&self, call: MethodRef, from: Type) -> Option<MethodRef> {
        let universe = &self.program.universe;
        let resolved = universe.resolve(call).ok().filter(|it| it.reference.owner != call.owner)?;
        let (declared, is_public) = (resolved.reference, resolved.access.contains(Access::PUBLIC));
        if !is_public
            || declared.owner_is_interface != call.owner_is_interface
            || call.owner.element().is_some()
        {
            return None;
        } else if universe.is_output(declared.owner) || declared.owner == Type::object() {
            return self.is_nameable(declared.owner, from).then_some(declared);
        }
        // A device may have the method in another class of the library, or only in an interface that ours add.
        let mut chain = universe.superclasses(call.owner);
        let first_outside = chain.find(|class| {
            let mut interfaces = class.info.interfaces.iter().flat_map(|&it| universe.supertypes(it));
            !class.is_output()
                || interfaces.any(|it| it.info.is_interface() && it.method(call.name, call.proto).is_some())
        })?;
        let owner = first_outside.info.ty;
        (!call.owner_is_interface && !first_outside.is_output() && self.is_nameable(owner, from))
            .then(|| MethodRef::new(owner, call.name, call.proto, false))
    }
}
