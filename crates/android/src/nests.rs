//! Private access within a nest, which ART does not have, through accessors with the names that D8 gives them.
//!
//! A nest's accessors are worked out once, from the outlines of all its classes. So a class and its nestmates
//! agree on them whether they are compiled together or apart.

use cortado_classfile::{AttributeKind, Content, MemberUse, MethodDefinition};
use cortado_desugar::{Target, describe, proto};
use cortado_ir::{Body, CallEffect, Constant, Invoke, Loadable, Op, Value};
use cortado_model::{
    Access, FieldRef, Kind, MethodHandle, MethodRef, Proto, Referent, Result, Type, TypeTable,
};
use hashbrown::{HashMap, HashSet};

use crate::Need;
use crate::code::{for_each_instruction, function, prefixed, set_op, splice, void, with_receiver};
use crate::hierarchy::{Hierarchy, Resolution};
use crate::host::Host;
use crate::outline::member_use;
use crate::synthetic::{empty_class, suffixed};

const REF_INVOKE_STATIC: u8 = 6;

#[derive(Clone, Copy)]
struct Accessor {
    method: MethodRef,
    /// What it does with its arguments.
    op: Op,
    is_varargs: bool,
}

#[derive(Default)]
pub(crate) struct Nest {
    members: HashSet<Type>,
    missing: Vec<Type>,
    /// By use, as an instruction names the member.
    by_use: HashMap<MemberUse, MethodRef>,
    by_holder: HashMap<Type, Vec<Accessor>>,
}

/// By nest host.
pub(crate) type Nests = TypeTable<Box<Nest>>;

impl Nest {
    fn of(host: Type, hierarchy: Hierarchy) -> Self {
        let mut nest = Self::default();
        // A class that is already lowered no longer tells what its nestmates need.
        let outline_of =
            |ty: Type| hierarchy.outline(ty).filter(|it| it.is_in_nest() || !hierarchy.is_on_class_path(ty));
        let Some(listed) = outline_of(host).map(|outline| &outline.nest_members) else {
            return Self { missing: vec![host], ..nest };
        };
        // JVMS 5.4.4: both ends must agree.
        let mut members = vec![host];
        for &member in listed.iter().filter(|member| member.package() == host.package()) {
            match outline_of(member) {
                Some(outline) => members.extend((outline.nest_host == Some(host)).then_some(member)),
                None => nest.missing.push(member),
            }
        }
        nest.members.extend(&members);
        let mut made = HashSet::new();
        for user in members {
            for &used in hierarchy.outline(user).map_or(&[][..], |outline| &outline.uses) {
                if let Some(accessor) = nest.accessor(user, used, hierarchy) {
                    nest.by_use.insert(used, accessor.method);
                    if made.insert(accessor.method) {
                        nest.by_holder.entry(accessor.method.owner).or_default().push(accessor);
                    }
                }
            }
        }
        nest
    }

    fn accessor(&self, user: Type, used: MemberUse, hierarchy: Hierarchy) -> Option<Accessor> {
        let is_mate = |ty: Type| ty != user && self.members.contains(&ty);
        let is_shared = |holder, access: Access| access.contains(Access::PRIVATE) && is_mate(holder);
        match used {
            MemberUse::Read(field) | MemberUse::Write(field) => {
                let declared = field.declaration.filter(|it| is_shared(it.holder, it.access))?;
                field_accessor(field.canonical()?, declared.access, used == MemberUse::Write(field))
            }
            MemberUse::Call(method) if hierarchy.chain(Some(method.owner)).any(is_mate) => {
                match hierarchy.resolve(method) {
                    Resolution::Found(found, access) if is_shared(found.owner, access) => {
                        method_accessor(found, access)
                    }
                    _ => None,
                }
            }
            MemberUse::Call(_) => None,
        }
    }

    /// The accessor through which code of `user` must go.
    #[inline]
    fn detour(&self, user: Type, used: MemberUse) -> Option<MethodRef> {
        self.by_use.get(&used).copied().filter(|accessor| accessor.owner != user)
    }
}

fn field_accessor(field: FieldRef, access: Access, is_write: bool) -> Option<Accessor> {
    let (prefix, op, proto) = match (access.contains(Access::STATIC), is_write) {
        // Not even a nestmate may.
        (_, true) if access.contains(Access::FINAL) => return None,
        (false, false) => ("-$$Nest$fget", Op::GetField(field), proto(&[field.owner], field.ty)),
        (false, true) => ("-$$Nest$fput", Op::PutField(field), proto(&[field.owner, field.ty], void())),
        (true, false) => ("-$$Nest$sfget", Op::GetStatic(field), proto(&[], field.ty)),
        (true, true) => ("-$$Nest$sfput", Op::PutStatic(field), proto(&[field.ty], void())),
    };
    let method = MethodRef::new(field.owner, prefixed(prefix, field.name), proto, false);
    Some(Accessor { method, op, is_varargs: false })
}

/// A constructor's accessor is another constructor, told apart by a last parameter of a class of its own.
fn method_accessor(target: MethodRef, access: Access) -> Option<Accessor> {
    let (invoke, name, proto) = if target.is_constructor() {
        let parameters = target.proto.parameters().iter().copied().chain([suffixed(target.owner, "-IA")]);
        (Invoke::Special, target.name, Proto::new(parameters, void()).filter(|it| it.parameter_words < 255)?)
    } else if access.contains(Access::STATIC) {
        (Invoke::Static, prefixed("-$$Nest$sm", target.name), target.proto)
    } else {
        (Invoke::Special, prefixed("-$$Nest$m", target.name), with_receiver(target)?)
    };
    Some(Accessor {
        method: MethodRef::new(target.owner, name, proto, target.owner_is_interface),
        op: Op::Invoke(invoke, CallEffect::Unknown, target),
        is_varargs: access.contains(Access::VARARGS) && !target.is_constructor(),
    })
}

pub(crate) fn lower(host: &mut Host, nests: &Nests) -> Result<()> {
    let (ty, mut nest_host) = (host.class.ty, None);
    host.class.attributes.retain(|attribute| {
        match (attribute.kind, &attribute.content) {
            (AttributeKind::NestHost, Content::Class(named)) => nest_host = Some(*named),
            (AttributeKind::NestMembers, _) => nest_host = nest_host.or(Some(ty)),
            _ => return true,
        }
        false
    });
    let Some(nest_host) = nest_host else { return Ok(()) };
    host.lowered.is_changed = true;
    let nest = nests[nest_host].get_or_init(|| Box::new(Nest::of(nest_host, host.hierarchy)));
    nest.missing.iter().for_each(|&class| host.lowered.miss(class, Need::Nest));
    if nest.by_use.is_empty() || !nest.members.contains(&ty) {
        return Ok(());
    }
    // A handle for a constructor adds a method, which is rewritten in its turn.
    let mut index = 0;
    while index < host.class.methods.len() {
        if let Some(mut body) = host.class.methods[index].body.take() {
            let rewritten = rewrite(host, nest, &mut body);
            host.class.methods[index].body = Some(body);
            rewritten?;
        }
        index += 1;
    }
    for &accessor in nest.by_holder.get(&ty).into_iter().flatten() {
        if host.find(accessor.method).is_none() {
            let method = define(host, accessor);
            host.add_method(method);
        }
    }
    Ok(())
}

fn define(host: &mut Host, Accessor { method, op, is_varargs }: Accessor) -> MethodDefinition {
    if method.is_constructor() {
        let marker = *method.proto.parameters().last().expect("that is what tells it apart");
        if !host.has_added(marker) {
            host.add_class(empty_class(marker));
        }
        return function(method, Access::SYNTHETIC, |code, arguments| {
            code.emit(op, Kind::Void, &arguments[..arguments.len() - 1])
        });
    }
    let mut access = host.visible() | Access::STATIC | Access::SYNTHETIC;
    access.set(Access::VARARGS, is_varargs);
    function(method, access, |code, arguments| code.emit(op, method.proto.result.kind, arguments))
}

fn rewrite(host: &mut Host, nest: &Nest, body: &mut Body) -> Result<()> {
    let (user, home) = (host.class.ty, body.method);
    let (mut detours, mut refused) = (Vec::new(), Vec::new());
    for value in body.instructions() {
        if let Op::InvokeDynamic(site) = body[value].op {
            let bootstrap = host.hierarchy.source.bootstrap(site.holder, site.bootstrap)?;
            let arguments = bootstrap.arguments.iter().filter_map(|argument| match *argument {
                Loadable::MethodHandle(handle) => Some(handle),
                _ => None,
            });
            let is_private =
                |&it: &MethodHandle| detour_of(nest, user, Op::MethodHandleConstant(it)).is_some();
            refused
                .extend(arguments.chain([bootstrap.method]).find(is_private).map(|handle| (value, handle)));
        }
        detours.extend(detour_of(nest, user, body[value].op).map(|accessor| (value, accessor)));
    }
    for (value, accessor) in detours {
        redirect(host, body, value, accessor);
    }
    splice(body, refused, |mut splice, handle| {
        let what = format!("invokedynamic with a handle for the private {}", describe(handle));
        host.lowered.refuse(&mut splice, home, what, None);
    });
    Ok(())
}

#[inline]
fn detour_of(nest: &Nest, user: Type, op: Op) -> Option<MethodRef> {
    nest.detour(user, member_use(op)?)
}

fn redirect(host: &mut Host, body: &mut Body, value: Value, mut accessor: MethodRef) {
    match body[value].op {
        Op::MethodHandleConstant(handle) => {
            if let Some(target) = Target::of(handle).filter(|target| target.invoke.is_none()) {
                accessor = host.fresh("new", "", proto(&target.parameters, target.result));
                let access = Access::PRIVATE | Access::STATIC | Access::SYNTHETIC;
                host.add_method(function(accessor, access, |code, arguments| target.call(code, arguments)));
            }
            body[value].op =
                Op::MethodHandleConstant(MethodHandle::new(REF_INVOKE_STATIC, Referent::Method(accessor)));
        }
        _ if accessor.is_constructor() => {
            let null = body.intern(Constant::Null);
            body[value].operands = body.extend_list(body[value].operands, &[null]);
            set_op(body, value, Op::Invoke(Invoke::Special, CallEffect::Unknown, accessor));
        }
        // An instruction that takes a static member for an instance's, or the reverse, fails as it did.
        _ if body.operands(value).len() != accessor.proto.parameters.len() => {}
        _ => cortado_desugar::redirect(body, value, accessor),
    }
}

/// Since Java 11 a class calls its private methods as it does virtual ones. In DEX they are direct.
pub(crate) fn call_directly(host: &mut Host) {
    let is_direct =
        |it: &&MethodDefinition| it.access & (Access::PRIVATE | Access::STATIC) == Access::PRIVATE;
    let methods = host.class.methods.iter().filter(is_direct).map(|method| method.reference);
    let private: HashSet<MethodRef> = methods.filter(|method| !method.is_constructor()).collect();
    if private.is_empty() {
        return;
    }
    let ty = host.class.ty;
    for body in host.class.methods.iter_mut().filter_map(|method| method.body.as_deref_mut()) {
        for_each_instruction(body, |body, value| {
            if let Op::Invoke(invoke @ (Invoke::Virtual | Invoke::Interface), _, method) = &mut body[value].op
                && method.owner == ty
                && private.contains(&*method)
            {
                *invoke = Invoke::Special;
                host.lowered.is_changed = true;
            }
        });
    }
}
