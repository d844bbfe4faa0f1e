//! Rewrites bodies and bootstraps. It runs while the classes are still as they were, and resolves against those.

use cortado_ir::{Block, Body, Bootstrap, Catch, Constant, Invoke, Loadable, Op, Value};
use cortado_model::{CallSite, Declaration, FieldRef, Kind, MethodHandle, MethodRef, Referent, Type};
use cortado_program::{Bodies, Universe, handle_operation, is_linked_by};
use rayon::prelude::*;

use super::Table;
use super::table::Target;
use crate::Program;

struct Rewriter<'r> {
    universe: &'r Universe<'r>,
    table: &'r Table,
}

pub(super) fn rewrite(program: &mut Program, table: &Table) {
    let rewriter = Rewriter { universe: &program.universe, table };
    let mut all = std::mem::take(&mut program.bodies.all);
    let has_twin = |method| table.targets.get(&method).is_some_and(|target| target.how.twin.is_some());
    let stays: Vec<bool> = all
        .par_iter_mut()
        .map(|body| {
            let new = table.method(body.method).filter(|_| !has_twin(body.method));
            new.map(|new| rewriter.body(body, new, &program.bodies)).is_some()
        })
        .collect();
    let mut stays = stays.into_iter();
    all.retain(|_| stays.next() == Some(true));
    program.bodies.all = all;
    program.bodies.reindex();
    let Bodies { bootstraps, dynamic_constants, .. } = &mut program.bodies;
    bootstraps.iter_mut().for_each(|(&(holder, _), bootstrap)| rewriter.bootstrap(holder, bootstrap));
    dynamic_constants.iter_mut().for_each(|(key, (_, bootstrap))| rewriter.bootstrap(key.holder, bootstrap));
}

impl Rewriter<'_> {
    fn body(&self, body: &mut Body, new: MethodRef, bodies: &Bodies) {
        for place in 0..body.layout.len() {
            let block = body.layout[place];
            for index in 0..body[block].params.len() {
                let param = body[block].params[index];
                if let Op::Param(Some(ty)) = &mut body[param].op {
                    *ty = self.table.ty(*ty);
                }
            }
            for index in 0..body[block].instructions.len() {
                self.instruction(body, body[block].instructions[index], bodies);
            }
            for edge in &mut body[block].edges {
                if let Catch::Class(ty) = &mut edge.catch {
                    *ty = self.table.ty(*ty);
                }
            }
        }
        for _ in body.method.proto.parameters.len()..new.proto.parameters.len() {
            body.add_param(Block::ENTRY, Kind::Int, None);
        }
        body.method = new;
    }

    #[inline]
    fn instruction(&self, body: &mut Body, value: Value, bodies: &Bodies) {
        let from = body.method.owner;
        match &mut body[value].op {
            Op::New(ty)
            | Op::NewArray(ty)
            | Op::ClassConstant(ty)
            | Op::CheckCast(ty)
            | Op::InstanceOf(ty)
            | Op::Initialize(ty)
            | Op::Select(Some(ty)) => *ty = self.table.ty(*ty),
            Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
                *field = self.field(*field);
            }
            Op::MethodTypeConstant(proto) => *proto = self.table.proto(*proto),
            Op::MethodHandleConstant(handle) => *handle = self.handle(from, *handle),
            Op::InvokeDynamic(site) => *site = self.site(*site, bodies.bootstrap(*site)),
            Op::Invoke(invoke, _, call) => {
                let old = *call;
                (*invoke, *call) = self.call(from, *invoke, old);
                let gained = call.proto.parameters.len() - old.proto.parameters.len();
                if gained > 0 {
                    let tag = self.table.targets[&old].how.tag;
                    let numbers = tag.into_iter().chain(std::iter::repeat(0)).take(gained);
                    let extra: Vec<Value> =
                        numbers.map(|number| body.intern(Constant::Int(number))).collect();
                    body[value].operands = body.extend_list(body[value].operands, &extra);
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn field(&self, field: FieldRef) -> FieldRef {
        let (Some(old), Some(Declaration { access, .. })) = (field.id(), field.declaration) else {
            return field;
        };
        let new = self.table.field(old);
        let has_left = new.holder != self.table.ty(old.holder);
        let owner = if has_left { new.holder } else { self.table.ty(field.owner) };
        if (new, owner) == (old, field.owner) {
            return field;
        }
        FieldRef::new(owner, new.name, new.ty, Some(Declaration { holder: new.holder, access }))
    }

    #[inline]
    fn call(&self, from: Type, invoke: Invoke, call: MethodRef) -> (Invoke, MethodRef) {
        let is_virtual = matches!(invoke, Invoke::Virtual | Invoke::Interface);
        let (mut owner, (mut name, proto)) =
            (self.table.ty(call.owner), self.table.signature(call.name, call.proto));
        match self.target(from, invoke, call) {
            Some(target) if !is_virtual => return (invoke, target.method),
            Some(target) if !target.how.is_overridden => name = target.method.name,
            // It passed through the superclass that has become the caller's own class.
            None if invoke == Invoke::Special && call.owner != from && owner == from => {
                owner = self.universe.get(call.owner).and_then(|it| it.info.superclass).unwrap_or(owner);
            }
            _ => {}
        }
        if (owner, name, proto) == (call.owner, call.name, call.proto) {
            return (invoke, call);
        }
        let is_interface = self.universe.get(owner).is_some_and(|class| class.info.is_interface());
        let invoke = match invoke {
            Invoke::Virtual | Invoke::Interface if is_interface => Invoke::Interface,
            Invoke::Virtual | Invoke::Interface => Invoke::Virtual,
            Invoke::Static | Invoke::Special => invoke,
        };
        (invoke, MethodRef::new(owner, name, proto, is_interface))
    }

    #[inline]
    fn target(&self, from: Type, invoke: Invoke, call: MethodRef) -> Option<&Target> {
        if !self.table.target_names.contains(&call.name) {
            return None;
        }
        let mut method = self.universe.resolve(call).ok()?;
        if invoke == Invoke::Special && !method.is_direct() {
            method = self.universe.super_target(from, call, method).ok()?;
            // From further down it is still a call of a superclass's method, which may name no interface.
            let is_own = self.table.ty(method.reference.owner) == self.table.ty(from);
            return self.table.targets.get(&method.reference).filter(|_| is_own);
        }
        self.table.targets.get(&method.reference)
    }

    /// A lambda's site is named for the method that it implements.
    fn site(&self, site: CallSite, bootstrap: &Bootstrap) -> CallSite {
        let name = match bootstrap.arguments.first() {
            Some(&Loadable::MethodType(proto)) if is_linked_by(bootstrap, "LambdaMetafactory") => {
                self.table.signature(site.name, proto).0
            }
            _ => site.name,
        };
        match self.table.proto(site.proto) {
            proto if (name, proto) == (site.name, site.proto) => site,
            proto => CallSite::new(site.holder, site.bootstrap, name, proto),
        }
    }

    fn handle(&self, from: Type, handle: MethodHandle) -> MethodHandle {
        const INVOKE_VIRTUAL: u8 = 5;
        const INVOKE_INTERFACE: u8 = 9;
        let (kind, referent) = match (handle.referent, handle_operation(handle)) {
            (Referent::Field(field), _) => (handle.reference_kind, Referent::Field(self.field(field))),
            (_, Op::Invoke(invoke, _, call)) => match self.call(from, invoke, call) {
                (Invoke::Virtual, call) => (INVOKE_VIRTUAL, Referent::Method(call)),
                (Invoke::Interface, call) => (INVOKE_INTERFACE, Referent::Method(call)),
                (Invoke::Static | Invoke::Special, call) => (handle.reference_kind, Referent::Method(call)),
            },
            _ => unreachable!("the handle of a method behaves as a call"),
        };
        MethodHandle::new(kind, referent)
    }

    fn bootstrap(&self, from: Type, bootstrap: &mut Bootstrap) {
        bootstrap.method = self.handle(from, bootstrap.method);
        for argument in &mut bootstrap.arguments {
            match argument {
                Loadable::Class(ty) => *ty = self.table.ty(*ty),
                Loadable::MethodType(proto) => *proto = self.table.proto(*proto),
                Loadable::MethodHandle(handle) => *handle = self.handle(from, *handle),
                Loadable::Constant(_) | Loadable::Dynamic(_) => {}
            }
        }
    }
}
