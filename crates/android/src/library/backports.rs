//! The methods of `backports/`, whose annotations say what each replaces.
//!
//! Each static method becomes a class of its own, so a program gets only those that it calls. A call that
//! another method of the same source file could replace is meant as written.

use std::sync::{LazyLock, OnceLock};

use cortado_classfile::{
    AttributeKind, AttributeKinds, ClassFile, Content, Definition, DefinitionReader, ElementValue,
    MemberIndex,
};
use cortado_desugar::{digest, proto};
use cortado_dexfile::Api;
use cortado_ir::{Body, Constant, Invoke, Op};
use cortado_model::{
    Access, Answer, ClassInfo, Classes, Declaration, FieldRef, MethodRef, Origin, Proto, Result,
};
use cortado_model::{Symbol, Type, bail};
use hashbrown::HashMap;

use crate::{SHARED_PACKAGE, Source};

static FILES: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/backports.rs"));
static TABLE: LazyLock<Table> = LazyLock::new(|| Table::read().expect("javac wrote the classes"));

struct Backport {
    owners: Vec<Type>,
    below: Api,
    is_static: bool,
    is_final: bool,
    stand_in: MethodRef,
}

/// Where a shared class comes from: a whole file, or one method of it.
struct Template {
    file: usize,
    method: Option<MethodRef>,
    class: OnceLock<Definition>,
}

/// A shared class must not depend on the libraries of a build.
struct NoClasses;

impl Classes for NoClasses {
    fn class(&self, _: Type) -> Option<&ClassInfo> {
        None
    }
}

#[derive(Default)]
struct Table {
    /// By the name and prototype of what they replace.
    backports: HashMap<(Symbol, Proto), Vec<Backport>>,
    templates: HashMap<Type, Template>,
    methods: HashMap<MethodRef, MethodRef>,
    classes: HashMap<Type, Type>,
}

/// The static method that replaces a call in `host`.
#[inline]
pub(super) fn find(
    invoke: Invoke,
    called: MethodRef,
    host: Type,
    source: &dyn Source,
    api: Api,
) -> Option<MethodRef> {
    let table = &*TABLE;
    let is_match = |backport: &&Backport| {
        let names = |&owner: &Type| {
            owner == called.owner
                || backport.is_final && source.is_subtype(called.owner, owner) == Answer::Yes
        };
        api < backport.below
            && backport.is_static == (invoke == Invoke::Static)
            && (invoke != Invoke::Special || backport.is_final)
            && backport.owners.iter().any(names)
    };
    let backport = table.backports.get(&(called.name, called.proto))?.iter().find(is_match)?;
    let file_of = |ty| table.templates.get(&ty).map(|template| template.file);
    // The platform itself is being compiled.
    let is_own = source.class(backport.owners[0]).is_some_and(|owner| owner.origin == Origin::Program);
    (!is_own && file_of(host) != file_of(backport.stand_in.owner)).then_some(backport.stand_in)
}

pub(super) fn names() -> impl Iterator<Item = Symbol> {
    TABLE.backports.keys().map(|&(name, _)| name)
}

/// For a method whose name no other has.
pub(super) fn stand_in_for(name: &str) -> MethodRef {
    *TABLE
        .methods
        .values()
        .find(|method| method.name.bytes() == name.as_bytes())
        .expect("it is in the source")
}

/// A shared class. Its own calls are replaced in turn, and the shared classes that it calls are asked for.
pub(crate) fn class(ty: Type) -> Result<Definition> {
    let Some(template) = TABLE.templates.get(&ty) else { bail!("there is no class {ty}") };
    Ok(template.class.get_or_init(|| extract(ty, template).expect("javac wrote the class")).clone())
}

fn extract(ty: Type, template: &Template) -> Result<Definition> {
    let file = ClassFile::parse(FILES[template.file])?;
    let mut class = DefinitionReader::default().read(&file, &NoClasses, AttributeKinds::NONE, false)?;
    class.methods.retain(|method| template.method.is_none_or(|wanted| wanted == method.reference));
    class.ty = ty;
    class.access = Access::PUBLIC | Access::FINAL | Access::SYNTHETIC;
    for method in &mut class.methods {
        method.reference = TABLE.shared_method(method.reference);
        method.access = method.access.made_public().difference(Access::VARARGS);
        let body = method.body.as_mut().expect("backports have code");
        body.access = method.access;
        TABLE.rename(body);
    }
    Ok(class)
}

#[cfg(test)]
pub(super) fn classes() -> impl Iterator<Item = Type> {
    TABLE.templates.keys().copied()
}

impl Table {
    fn read() -> Result<Self> {
        let mut table = Self::default();
        for (index, bytes) in FILES.iter().enumerate() {
            let file = ClassFile::parse(bytes)?;
            // Other code gives another name, so builds by different releases can be merged.
            let version = digest(&[bytes]).to_le_bytes();
            let mut add_class = |name: &[u8], method: Option<MethodRef>| {
                let descriptor = method.as_ref().map_or(&[][..], |it| &it.proto.descriptor);
                let hash = digest(&[&version, descriptor]) >> 32;
                let ty = Type::known(&format!("{SHARED_PACKAGE}{}${hash:x}", Symbol::new(name)));
                table.templates.insert(ty, Template { file: index, method, class: OnceLock::new() });
                ty
            };
            if file.access.contains(Access::PUBLIC) {
                let shared = add_class(&file.ty.name()[file.ty.package().len() + 1..], None);
                table.classes.insert(file.ty, shared);
                continue;
            }
            let outlines = file.method_outlines()?.into_iter().enumerate();
            let stand_ins: Vec<_> = (outlines.filter(|(_, it)| it.access.contains(Access::STATIC)))
                .map(|(position, it)| {
                    (position, it.method, add_class(it.method.name.bytes(), Some(it.method)))
                })
                .collect();
            let default_owners = Annotations::of(&file, None).owners;
            for (position, method, ty) in stand_ins {
                let stand_in = MethodRef::new(ty, method.name, method.proto, false);
                table.methods.insert(method, stand_in);
                table.add(
                    stand_in,
                    Annotations::of(&file, Some(MemberIndex::Method(position))),
                    &default_owners,
                );
            }
        }
        Ok(table)
    }

    fn add(&mut self, stand_in: MethodRef, annotations: Annotations, default_owners: &[Type]) {
        let Annotations { below: Some(below), owners, is_final } = annotations else { return };
        let owners = if owners.is_empty() { default_owners.to_vec() } else { owners };
        let (name, whole) = (stand_in.name, stand_in.proto);
        let on_receiver = whole.parameters().split_first().filter(|(first, _)| **first == owners[0]);
        let instance = on_receiver.map(|(_, rest)| (proto(rest, whole.result), false));
        for (proto, is_static) in [(whole, true)].into_iter().chain(instance) {
            let backport = Backport { owners: owners.clone(), below, is_static, is_final, stand_in };
            self.backports.entry((name, proto)).or_default().push(backport);
        }
    }

    fn shared_class(&self, ty: Type) -> Type {
        self.classes.get(&ty).copied().unwrap_or(ty)
    }

    fn shared_method(&self, method: MethodRef) -> MethodRef {
        let moved = || {
            MethodRef::new(
                self.shared_class(method.owner),
                method.name,
                method.proto,
                method.owner_is_interface,
            )
        };
        self.methods.get(&method).copied().unwrap_or_else(moved)
    }

    fn shared_field(&self, field: FieldRef) -> FieldRef {
        let Some(&holder) = self.classes.get(&field.owner) else { return field };
        let declaration = Declaration { holder, access: Access::PRIVATE | Access::FINAL };
        FieldRef::new(holder, field.name, field.ty, Some(declaration))
    }

    fn rename(&self, body: &mut Body) {
        body.method = self.shared_method(body.method);
        body.positions.values_mut().for_each(|position| position.method = body.method);
        let parameters = body.layout.iter().flat_map(|&block| body[block].params.iter().copied());
        for value in parameters.chain(body.instructions()).collect::<Vec<_>>() {
            body[value].op = match body[value].op {
                Op::Param(ty) => Op::Param(ty.map(|ty| self.shared_class(ty))),
                Op::New(ty) => Op::New(self.shared_class(ty)),
                Op::GetField(field) => Op::GetField(self.shared_field(field)),
                Op::PutField(field) => Op::PutField(self.shared_field(field)),
                Op::Invoke(invoke, effect, method) => Op::Invoke(invoke, effect, self.shared_method(method)),
                other => other,
            };
        }
    }
}

/// What `@Below`, `@Of` and `@Final` say.
#[derive(Default)]
struct Annotations {
    below: Option<Api>,
    owners: Vec<Type>,
    is_final: bool,
}

impl Annotations {
    fn of(file: &ClassFile, member: Option<MemberIndex>) -> Self {
        let mut found = Self::default();
        let wanted = AttributeKinds::of(&[AttributeKind::RuntimeVisibleAnnotations]);
        let Some(Content::Annotations(all)) =
            file.parsed_attributes(member, wanted).pop().map(|it| it.content)
        else {
            return found;
        };
        let owner = |value: &ElementValue| match value {
            ElementValue::String(name) => Type::named(name.bytes()),
            _ => None,
        };
        for annotation in all {
            match annotation.elements.first() {
                Some((_, ElementValue::Number(_, Constant::Int(level)))) => {
                    found.below = Some(Api(level.cast_unsigned()));
                }
                Some((_, ElementValue::Array(names))) => {
                    found.owners = names.iter().filter_map(owner).collect()
                }
                _ => found.is_final = true,
            }
        }
        found
    }
}
