//! What the constant pool of one class will name, and which of that the class can use only from its package.

use cortado_ir::{Bootstrap, Catch, Loadable, Op};
use cortado_model::{
    Access, Answer, CallSite, Classes, DynamicConstant, FieldRef, MethodHandle, MethodRef, Proto, Referent,
    Shape, Symbol, Type,
};
use cortado_program::{Item, is_linked_by};
use hashbrown::HashSet;

use super::hierarchy::Hierarchy;
use super::{Descriptor, signature};
use crate::Program;

#[derive(Default)]
pub(super) struct Pool {
    /// Each class as often as its name is spelled.
    pub classes: Vec<Type>,
    /// The members of the hierarchy that it refers to.
    pub members: Vec<u32>,
    /// The primitive types of fields, whose descriptors can serve as names.
    pub primitives: Vec<Type>,
    /// Classes of the same package, which must stay in one package with this one.
    pub ties: Vec<Type>,
    /// The owners and names of references that lead nowhere, and must go on doing so.
    pub unresolved: Vec<(Type, Symbol)>,
    /// The interfaces of lambdas that implement several methods under the one name of their call site.
    pub joint_interfaces: Vec<Type>,
    /// Whether it calls reflection that checks the caller's access.
    pub reflects: bool,
}

/// What a pool holds once, however often code uses it.
#[derive(PartialEq, Eq, Hash)]
enum Entry {
    Class(Type),
    Descriptor(Descriptor),
    Field(FieldRef),
    Method(MethodRef),
    Site(CallSite),
    Dynamic(DynamicConstant),
}

struct Scan<'a> {
    program: &'a Program<'a>,
    hierarchy: &'a Hierarchy<'a>,
    from: Type,
    seen: HashSet<Entry>,
    pool: Pool,
}

impl Pool {
    pub fn scan(program: &Program, hierarchy: &Hierarchy, from: Type) -> Self {
        let mut scan =
            Scan { program, hierarchy, from, seen: HashSet::with_capacity(100), pool: Self::default() };
        let class = program.class(from);
        class.info.supertypes().chain([from]).for_each(|ty| scan.class(ty));
        class.info.fields.iter().for_each(|field| scan.descriptor(Descriptor::Field(field.ty)));
        for method in &class.methods {
            scan.descriptor(Descriptor::Method(method.reference.proto));
            let Some(body) = program.bodies.get(method.reference) else { continue };
            body.instructions().for_each(|value| scan.instruction(body[value].op));
            for edge in body.layout.iter().flat_map(|&block| &body[block].edges) {
                if let Catch::Class(ty) = edge.catch {
                    scan.class(ty);
                }
            }
        }
        scan.pool
    }
}

impl Scan<'_> {
    #[inline]
    fn instruction(&mut self, op: Op) {
        match op {
            Op::New(ty)
            | Op::NewArray(ty)
            | Op::ClassConstant(ty)
            | Op::CheckCast(ty)
            | Op::InstanceOf(ty)
            | Op::Initialize(ty) => self.class(ty),
            Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
                self.field(field, false)
            }
            Op::Invoke(_, _, method) => self.method(method, false),
            Op::MethodTypeConstant(proto) => self.method_type(proto),
            Op::MethodHandleConstant(handle) => self.handle(handle),
            Op::DynamicConstant(constant) => self.loadable(Loadable::Dynamic(constant)),
            Op::InvokeDynamic(site) if self.seen.insert(Entry::Site(site)) => self.call_site(site),
            _ => {}
        }
    }

    fn class(&mut self, ty: Type) {
        if self.seen.insert(Entry::Class(ty)) {
            self.spell(ty);
            self.resolve(ty);
        }
    }

    fn spell(&mut self, ty: Type) {
        self.pool.classes.extend(Some(ty.base()).filter(|base| base.shape == Shape::Class));
    }

    /// Resolution checks that the class is accessible. A missing one may not be public.
    fn resolve(&mut self, ty: Type) {
        let (base, universe) = (ty.base(), &self.program.universe);
        if self.is_neighbour(base)
            && !universe.get(base).is_some_and(|it| it.info.access.contains(Access::PUBLIC))
        {
            self.pool.ties.push(base);
        }
    }

    fn is_neighbour(&self, ty: Type) -> bool {
        ty != self.from && ty.shape == Shape::Class && ty.package() == self.from.package()
    }

    fn descriptor(&mut self, descriptor: Descriptor) {
        if self.seen.insert(Entry::Descriptor(descriptor)) {
            match descriptor {
                Descriptor::Field(ty) if matches!(ty.shape, Shape::Primitive(_)) => {
                    self.pool.primitives.push(ty)
                }
                Descriptor::Field(ty) => self.spell(ty),
                Descriptor::Method(proto) => proto.types().for_each(|ty| self.spell(ty)),
            }
        }
    }

    fn method_type(&mut self, proto: Proto) {
        self.descriptor(Descriptor::Method(proto));
        proto.types().for_each(|ty| self.resolve(ty));
    }

    fn field(&mut self, field: FieldRef, is_handle: bool) {
        if self.seen.insert(Entry::Field(field)) || is_handle {
            let resolved = field.id().map(Item::Field).zip(field.declaration.map(|declared| declared.access));
            self.member(field.owner, (field.name, Descriptor::Field(field.ty)), resolved, is_handle);
        }
    }

    fn method(&mut self, method: MethodRef, is_handle: bool) {
        if self.seen.insert(Entry::Method(method)) || is_handle {
            let resolved = self.program.universe.resolve(method).ok();
            let resolved = resolved.map(|found| (Item::Method(found.reference), found.access));
            if resolved.is_none() && method.owner.name().starts_with(b"java/lang/invoke/") {
                // A signature-polymorphic call resolves its descriptor.
                self.method_type(method.proto);
            }
            self.pool.reflects |= checks_caller(method);
            self.member(method.owner, signature(Item::Method(method)), resolved, is_handle);
        }
    }

    /// JVMS 5.4.4, and the verifier's check of a protected member's receiver (JVMS 4.10.1.8).
    fn member(
        &mut self,
        owner: Type,
        signature: (Symbol, Descriptor),
        resolved: Option<(Item, Access)>,
        is_handle: bool,
    ) {
        self.class(owner);
        self.descriptor(signature.1);
        let Some((item, access)) = resolved else {
            self.pool.ties.extend(Some(owner).filter(|&owner| self.is_neighbour(owner)));
            return self.pool.unresolved.push((owner, signature.0));
        };
        let index = self.hierarchy.member(item);
        self.pool.members.extend(index.map(|index| index as u32));
        // A reference has the flags that its field had when the code was read.
        let (access, holder) =
            (index.map_or(access, |index| self.hierarchy.members[index].access), item.class());
        if access.contains(Access::PUBLIC) || !self.is_neighbour(holder) {
            return;
        }
        let universe = &self.program.universe;
        let is_subtype = |ty, parent| universe.is_subtype(ty, parent) == Answer::Yes;
        let is_abstract = || universe.get(owner).is_some_and(|it| it.info.access.contains(Access::ABSTRACT));
        let is_inherited = access.contains(Access::PROTECTED)
            && !is_handle
            && is_subtype(self.from, holder)
            && (access.contains(Access::STATIC)
                || is_subtype(owner, self.from)
                || signature.0.bytes() == b"<init>" && is_abstract());
        if !is_inherited {
            self.pool.ties.push(holder);
        }
    }

    fn handle(&mut self, handle: MethodHandle) {
        match handle.referent {
            Referent::Field(field) => {
                self.field(field, true);
                self.resolve(field.ty);
            }
            Referent::Method(method) => {
                self.method(method, true);
                self.method_type(method.proto);
            }
        }
    }

    fn loadable(&mut self, constant: Loadable) {
        match constant {
            Loadable::Constant(_) => {}
            Loadable::Class(ty) => self.class(ty),
            Loadable::MethodType(proto) => self.method_type(proto),
            Loadable::MethodHandle(handle) => self.handle(handle),
            Loadable::Dynamic(constant) => {
                self.resolve(constant.ty);
                if let Some((_, bootstrap)) = self.program.bodies.dynamic_constants.get(&constant)
                    && self.seen.insert(Entry::Dynamic(constant))
                {
                    self.bootstrap(bootstrap);
                }
            }
        }
    }

    fn bootstrap(&mut self, bootstrap: &Bootstrap) {
        self.handle(bootstrap.method);
        bootstrap.arguments.iter().for_each(|&argument| self.loadable(argument));
    }

    fn call_site(&mut self, site: CallSite) {
        let (bootstrap, universe) = (self.program.bodies.bootstrap(site), &self.program.universe);
        self.method_type(site.proto);
        self.bootstrap(bootstrap);
        if !is_linked_by(bootstrap, "LambdaMetafactory") {
            return;
        }
        // The alternative metafactory's flags, markers and bridges come after the three usual arguments.
        let (mut interfaces, mut is_joint) = (vec![site.proto.result], false);
        for &argument in bootstrap.arguments.iter().skip(3) {
            match argument {
                Loadable::Class(marker) => {
                    let parents = universe.supertypes(marker);
                    is_joint |= parents.is_empty()
                        || parents.iter().any(|it| it.info.is_interface() && !it.methods.is_empty());
                    interfaces.push(marker);
                }
                Loadable::MethodType(_) => is_joint = true,
                _ => {}
            }
        }
        if is_joint {
            self.pool.joint_interfaces.extend(interfaces);
        }
    }
}

fn checks_caller(method: MethodRef) -> bool {
    let name = method.name.bytes();
    match method.owner.name() {
        b"java/lang/Class" | b"java/lang/reflect/Constructor" => name == b"newInstance",
        b"java/lang/reflect/Method" => name == b"invoke",
        b"java/lang/reflect/Field" => {
            method.proto.parameters.first() == Some(&Type::object()) && name != b"equals"
        }
        b"java/lang/reflect/Proxy" => name == b"newProxyInstance",
        b"java/lang/invoke/MethodHandles" => name == b"lookup",
        b"java/util/ServiceLoader" => name.starts_with(b"load"),
        owner => name == b"newUpdater" && owner.starts_with(b"java/util/concurrent/atomic/"),
    }
}
