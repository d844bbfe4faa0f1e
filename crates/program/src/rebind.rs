//! Resolves the references of code that a JVM will link. One that is sure to link loses its [`Checks::LINK`].
//! A field access, or a call that selects no method, then names the class that declares its target, if that
//! is ours and the code may name it. A library's hierarchy may differ at run time, so those stay as written.

use cortado_ir::{Body, Cfg, Checks, Constant, Invoke, Op, Value};
use cortado_model::{Access, Classes, FieldRef, MethodRef, Shape, Type};

use crate::Universe;

pub fn rebind(universe: &Universe, body: &mut Body, cfg: &mut Cfg) {
    for place in 0..body.layout.len() {
        for index in 0..body[body.layout[place]].instructions.len() {
            let value = body[body.layout[place]].instructions[index];
            if body[value].checks.contains(Checks::NULL) && is_never_null(body, body.operands(value)[0]) {
                body[value].checks -= Checks::NULL;
            }
            if !body[value].checks.contains(Checks::LINK) {
                continue;
            }
            let Some((op, owner)) = universe.linked(body.method, body[value].op) else { continue };
            body[value].op = op;
            if universe.is_loadable(owner) {
                body[value].checks -= Checks::LINK;
            }
        }
    }
    if body.prune_catch_edges() {
        cfg.compute(body);
        body.remove_unreachable(cfg);
    }
}

#[inline]
fn is_never_null(body: &Body, value: Value) -> bool {
    matches!(
        body[value].op,
        Op::New(_) | Op::NewArray(_) | Op::ClassConstant(_) | Op::Const(Constant::String(_))
    ) || body.receiver() == Some(value)
}

impl Universe<'_> {
    /// The operation as it is best written and the class that it loads, if it links in `from` once that loads.
    pub fn linked(&self, from: MethodRef, op: Op) -> Option<(Op, Type)> {
        let is_usable = |ty: Type| self.exists(ty) && self.is_class_accessible(ty, from.owner);
        let field = |field: FieldRef, is_static: bool, is_write: bool, make: fn(FieldRef) -> Op| {
            let linked =
                self.linked_field(from, field, is_static, is_write).filter(|_| is_usable(field.owner))?;
            Some((make(linked), field.owner))
        };
        match op {
            Op::New(ty) => {
                let is_concrete = !self.class(ty)?.access.intersects(Access::ABSTRACT | Access::INTERFACE);
                (is_concrete && is_usable(ty)).then_some((op, ty))
            }
            Op::NewArray(ty) | Op::ClassConstant(ty) | Op::CheckCast(ty) | Op::InstanceOf(ty) => {
                is_usable(ty).then_some((op, ty))
            }
            Op::GetField(it) => field(it, false, false, Op::GetField),
            Op::PutField(it) => field(it, false, true, Op::PutField),
            Op::GetStatic(it) => field(it, true, false, Op::GetStatic),
            Op::PutStatic(it) => field(it, true, true, Op::PutStatic),
            Op::Invoke(invoke, effect, call) if is_usable(call.owner) => {
                Some((Op::Invoke(invoke, effect, self.linked_call(from.owner, invoke, call)?), call.owner))
            }
            _ => None,
        }
    }

    fn may_rebind_to(&self, holder: Type, from: Type) -> bool {
        self.is_output(holder) && self.is_class_accessible(holder, from)
    }

    fn linked_field(
        &self,
        from: MethodRef,
        field: FieldRef,
        is_static: bool,
        is_write: bool,
    ) -> Option<FieldRef> {
        let declared = field.declaration?;
        let may_write_final = || {
            let is_initializer = if is_static { from.is_class_initializer() } else { from.is_constructor() };
            declared.holder == from.owner
                && (is_initializer || self.class(from.owner).is_some_and(|class| !class.has_strict_finals))
        };
        let links = declared.access.contains(Access::STATIC) == is_static
            && self.is_member_accessible(declared.holder, declared.access, from.owner)
            && (!is_write || !declared.access.contains(Access::FINAL) || may_write_final());
        let rebinds = declared.holder != field.owner
            && !declared.access.contains(Access::PROTECTED)
            && self.may_rebind_to(declared.holder, from.owner);
        if rebinds { field.canonical() } else { Some(field) }.filter(|_| links)
    }

    fn linked_call(&self, from: Type, invoke: Invoke, call: MethodRef) -> Option<MethodRef> {
        let resolved = self.resolve(call).ok()?;
        if call.owner.shape != Shape::Class {
            return Some(call);
        }
        let is_interface = self.class(call.owner)?.is_interface();
        let links = is_interface == call.owner_is_interface
            && resolved.is_static() == (invoke == Invoke::Static)
            && self.is_member_accessible(resolved.reference.owner, resolved.access, from);
        let target = match invoke {
            _ if !links => return None,
            Invoke::Static => resolved,
            Invoke::Special if !resolved.is_direct() => self.super_target(from, call, resolved).ok()?,
            Invoke::Special | Invoke::Virtual | Invoke::Interface => return Some(call),
        };
        // Only a direct superinterface may be named, and a static method of one is not inherited.
        let rebinds = !target.reference.owner_is_interface
            && self.may_rebind_to(target.reference.owner, from)
            && self.is_member_accessible(target.reference.owner, target.access, from);
        Some(if rebinds { target.reference } else { call })
    }
}
