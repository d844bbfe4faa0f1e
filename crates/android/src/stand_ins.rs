//! Compilers of Java name `Record` and `MatchException` by themselves. Where the level lacks one, a class of the app
//! stands for it wherever it is named.

use std::sync::LazyLock;

use cortado_classfile::{Annotation, AttributeKind, Content, Definition, ElementValue, MethodDefinition};
use cortado_classfile::{ParsedAttribute, rewrite_signature};
use cortado_desugar::{Builder, method};
use cortado_dexfile::Api;
use cortado_ir::{Body, Catch, Invoke, Op};
use cortado_model::{Access, CallSite, FieldRef, MethodHandle, MethodRef, Proto, Referent, Symbol, Type};
use memchr::memmem::Finder;

use crate::code::{finish, for_each_instruction, function, rehome};
use crate::host::Host;
use crate::synthetic::{RECORD_BASE, empty_class};

const RECORD_NAME: &str = "java/lang/Record";
static RECORD: LazyLock<Type> = LazyLock::new(|| Type::known(RECORD_NAME));
static MATCH_EXCEPTION: LazyLock<Type> = LazyLock::new(|| Type::known("java/lang/MatchException"));
/// Builds by different releases share it, so another content needs another name.
const MATCH_STAND_IN: &str = "-cortado/MatchException";

pub(crate) fn lower(host: &mut Host) {
    // What lowering has added may come from other classes.
    let is_as_read = !host.lowered.is_changed && host.lowered.classes.is_empty();
    if is_as_read
        && ![*RECORD, *MATCH_EXCEPTION].iter().any(|ty| host.hierarchy.source.may_mention(ty.name()))
    {
        return;
    }
    let record = (host.options.api < Api::RECORDS).then(|| *RECORD);
    let mut renaming = Renaming { record, match_exception: *MATCH_EXCEPTION, used: Vec::new() };
    let class = &mut *host.class;
    if renaming.is_absent(class.ty) {
        return;
    }
    class.attributes.retain(|attribute| attribute.kind != AttributeKind::Record || record.is_none());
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
    for absent in renaming.used {
        host.lowered.is_changed = true;
        if !host.has_added(stand_in(absent)) {
            host.add_class(if absent == *RECORD { base_class() } else { exception_class() });
        }
    }
}

fn stand_in(absent: Type) -> Type {
    Type::known(if absent == *RECORD { RECORD_BASE } else { MATCH_STAND_IN })
}

fn exception_class() -> Definition {
    let constructor = |owner| method(owner, "<init>", "(Ljava/lang/String;Ljava/lang/Throwable;)V");
    let inherited = constructor("java/lang/RuntimeException");
    let mut class = empty_class(Type::known(MATCH_STAND_IN));
    class.superclass = Some(inherited.owner);
    class.methods.push(function(constructor(MATCH_STAND_IN), Access::PUBLIC, |code, arguments| {
        code.call(Invoke::Special, inherited, arguments)
    }));
    class
}

fn base_class() -> Definition {
    let mut class = empty_class(Type::known(RECORD_BASE));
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

/// What mentions neither class costs only comparisons.
struct Renaming {
    record: Option<Type>,
    match_exception: Type,
    /// Those of the two that were met.
    used: Vec<Type>,
}

impl Renaming {
    #[inline]
    fn is_absent(&self, class: Type) -> bool {
        Some(class) == self.record || class == self.match_exception
    }

    #[inline]
    fn ty(&mut self, ty: Type) -> Type {
        if !self.is_absent(ty.base()) {
            return ty;
        }
        if !self.used.contains(&ty.base()) {
            self.used.push(ty.base());
        }
        ty.map_base(&stand_in)
    }

    #[inline]
    fn proto(&mut self, proto: Proto) -> Proto {
        if proto.types().all(|ty| !self.is_absent(ty.base())) {
            return proto;
        }
        proto.types().for_each(|ty| _ = self.ty(ty));
        proto.map_bases(&|ty| if self.is_absent(ty) { stand_in(ty) } else { ty })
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
            for edge in &mut body[block].edges {
                if let Catch::Class(ty) = &mut edge.catch {
                    *ty = self.ty(*ty);
                }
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
            Op::Param(Some(ty)) | Op::Select(Some(ty)) | Op::New(ty) | Op::NewArray(ty) => *ty = self.ty(*ty),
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
