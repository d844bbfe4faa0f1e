//! Below the level that has `java.lang.Record`, a class of the app stands for it wherever it is named.

use std::sync::LazyLock;

use cortado_classfile::{Annotation, AttributeKind, Content, Definition, ElementValue, MethodDefinition};
use cortado_classfile::{ParsedAttribute, rewrite_signature};
use cortado_desugar::{Builder, method, named};
use cortado_ir::{Body, Op};
use cortado_model::{Access, CallSite, FieldRef, MethodHandle, MethodRef, Proto, Referent, Symbol, Type};
use memchr::memmem::Finder;

use crate::code::{finish, for_each_instruction, rehome};
use crate::host::Host;
use crate::synthetic::{RECORD_BASE, empty_class};

const RECORD_NAME: &str = "java/lang/Record";
static RECORD: LazyLock<Type> = LazyLock::new(|| named(RECORD_NAME));

pub(crate) fn lower(host: &mut Host) {
    let mut renaming = Renaming { record: *RECORD, is_used: false };
    let class = &mut *host.class;
    if class.ty == renaming.record {
        return;
    }
    class.attributes.retain(|attribute| attribute.kind != AttributeKind::Record);
    class.superclass = class.superclass.map(|ty| renaming.ty(ty));
    renaming.attributes(&mut class.attributes);
    for field in &mut class.fields {
        field.info.ty = renaming.ty(field.info.ty);
        renaming.attributes(&mut field.attributes);
    }
    for method in &mut class.methods {
        let (old, new) = (method.reference, renaming.method(method.reference));
        if old != new {
            host.lowered.moves.push((old, new));
            rehome(method, new, method.access, host.options.keeps_origins);
        }
        renaming.attributes(&mut method.attributes);
        method.body.iter_mut().for_each(|body| renaming.body(body));
    }
    host.lowered.is_changed |= renaming.is_used;
    if renaming.is_used && !host.has_added(named(RECORD_BASE)) {
        host.add_class(base_class());
    }
}

fn base_class() -> Definition {
    let mut class = empty_class(named(RECORD_BASE));
    class.access = Access::PUBLIC | Access::ABSTRACT | Access::SYNTHETIC;
    class.methods.push(finish(Builder::storing_constructor(class.ty, &[], Access::PROTECTED)));
    let methods =
        [("equals", "(Ljava/lang/Object;)Z"), ("hashCode", "()I"), ("toString", "()Ljava/lang/String;")];
    class.methods.extend(methods.map(|(name, descriptor)| MethodDefinition {
        reference: method(RECORD_BASE, name, descriptor),
        access: Access::PUBLIC | Access::ABSTRACT,
        body: None,
        attributes: Vec::new(),
    }));
    class
}

/// What does not mention the class costs only comparisons.
struct Renaming {
    record: Type,
    is_used: bool,
}

impl Renaming {
    #[inline]
    fn ty(&mut self, ty: Type) -> Type {
        if ty.base() != self.record {
            return ty;
        }
        self.is_used = true;
        ty.map_base(&|_| named(RECORD_BASE))
    }

    #[inline]
    fn proto(&mut self, proto: Proto) -> Proto {
        if proto.types().all(|ty| ty.base() != self.record) {
            return proto;
        }
        self.is_used = true;
        proto.map_bases(&|ty| if ty == self.record { named(RECORD_BASE) } else { ty })
    }

    #[inline]
    fn method(&mut self, method: MethodRef) -> MethodRef {
        match (self.ty(method.owner), self.proto(method.proto)) {
            same if same == (method.owner, method.proto) => method,
            (owner, proto) => MethodRef::new(owner, method.name, proto, method.owner_is_interface),
        }
    }

    #[inline]
    fn field(&mut self, field: FieldRef) -> FieldRef {
        match self.ty(field.ty) {
            same if same == field.ty => field,
            ty => FieldRef::new(field.owner, field.name, ty, field.declaration),
        }
    }

    fn body(&mut self, body: &mut Body) {
        for_each_instruction(body, |body, value| self.op(&mut body[value].op));
        for place in 0..body.layout.len() {
            let block = body.layout[place];
            for index in 0..body[block].params.len() {
                let param = body[block].params[index];
                self.op(&mut body[param].op);
            }
        }
        body.locals.values_mut().for_each(|local| local.ty = self.ty(local.ty));
    }

    #[inline]
    fn op(&mut self, op: &mut Op) {
        match op {
            Op::Invoke(_, _, method) => *method = self.method(*method),
            Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
                *field = self.field(*field);
            }
            Op::Param(Some(ty)) | Op::Select(Some(ty)) | Op::NewArray(ty) => *ty = self.ty(*ty),
            Op::ClassConstant(ty) | Op::CheckCast(ty) | Op::InstanceOf(ty) => *ty = self.ty(*ty),
            Op::MethodTypeConstant(proto) => *proto = self.proto(*proto),
            Op::MethodHandleConstant(handle) => {
                let referent = match handle.referent {
                    Referent::Field(field) => Referent::Field(self.field(field)),
                    Referent::Method(method) => Referent::Method(self.method(method)),
                };
                *handle = MethodHandle::new(handle.reference_kind, referent);
            }
            Op::InvokeDynamic(site) => {
                *site = CallSite::new(site.holder, site.bootstrap, site.name, self.proto(site.proto))
            }
            _ => {}
        }
    }

    fn attributes(&mut self, attributes: &mut [ParsedAttribute]) {
        for attribute in attributes {
            match &mut attribute.content {
                Content::Signature(signature) => self.signature(signature),
                Content::Annotations(all) => all.iter_mut().for_each(|it| self.annotation(it)),
                Content::ParameterAnnotations(all) => {
                    all.iter_mut().flatten().for_each(|it| self.annotation(it))
                }
                Content::Value(value) => self.value(value),
                Content::Enclosing(_, Some(method)) => *method = self.method(*method),
                _ => {}
            }
        }
    }

    fn signature(&mut self, signature: &mut Symbol) {
        static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(RECORD_NAME));
        let mut text = Vec::new();
        if FINDER.find(signature.bytes()).is_some()
            && rewrite_signature(signature.bytes(), &mut text, &mut |ty| Some(self.ty(ty))).is_some()
        {
            *signature = Symbol::new(&text);
        }
    }

    fn annotation(&mut self, annotation: &mut Annotation) {
        annotation.elements.iter_mut().for_each(|(_, value)| self.value(value));
    }

    /// The reader bounds how deeply values nest.
    fn value(&mut self, value: &mut ElementValue) {
        match value {
            ElementValue::Class(ty) => *ty = self.ty(*ty),
            ElementValue::Annotation(annotation) => self.annotation(annotation),
            ElementValue::Array(values) => values.iter_mut().for_each(|value| self.value(value)),
            ElementValue::Number(..) | ElementValue::String(_) | ElementValue::Enum(..) => {}
        }
    }
}
