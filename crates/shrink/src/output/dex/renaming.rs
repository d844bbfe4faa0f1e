//! Gives a compiled class, and all that it mentions, the names of the output.

use cortado_classfile::{Content, Naming, ParsedAttribute, rewrite_signature};
use cortado_dexfile::{
    Annotation, AnnotationItem, CallSite, Class, Code, DebugEvent, EncodedValue, Reference,
};
use cortado_model::{Classes, FieldId, FieldRef, MethodHandle, MethodRef, Proto, Referent, Symbol, Type};
use hashbrown::HashMap;

use super::Output;

/// What one thread has renamed so far.
#[derive(Default)]
pub(super) struct Renamer {
    fields: HashMap<FieldRef, FieldRef>,
    methods: HashMap<MethodRef, MethodRef>,
    protos: HashMap<Proto, Proto>,
}

impl Renamer {
    pub fn class(&mut self, output: &Output, class: &mut Class) {
        let mut walk = Walk { output, known: self };
        let types = [&mut class.ty].into_iter().chain(&mut class.superclass).chain(&mut class.interfaces);
        types.for_each(|ty| walk.ty(ty));
        walk.annotations(&mut class.annotations);
        for field in &mut class.fields {
            walk.field(&mut field.reference);
            field.value.iter_mut().for_each(|value| walk.value(value));
            walk.annotations(&mut field.annotations);
        }
        for method in &mut class.methods {
            walk.method(&mut method.reference);
            method.code.iter_mut().for_each(|code| walk.code(code));
            walk.annotations(&mut method.annotations);
            method.parameter_annotations.iter_mut().for_each(|all| walk.annotations(all));
        }
    }
}

impl Output<'_> {
    /// In DEX a signature is only text, so it is renamed before it is compiled.
    pub(super) fn rename_signatures(&self, attributes: &mut [ParsedAttribute]) {
        for attribute in attributes {
            match &mut attribute.content {
                Content::Signature(signature) => self.rename_signature(signature),
                Content::Record(all) => {
                    all.iter_mut().for_each(|it| self.rename_signatures(&mut it.attributes))
                }
                _ => {}
            }
        }
    }

    fn rename_signature(&self, signature: &mut Symbol) {
        let mut text = Vec::new();
        if rewrite_signature(signature.bytes(), &mut text, &mut |ty| Some(self.names.class(ty))).is_some() {
            *signature = Symbol::new(&text);
        }
    }
}

struct Walk<'w> {
    output: &'w Output<'w>,
    known: &'w mut Renamer,
}

impl Walk<'_> {
    #[inline]
    fn renamed(&self, ty: Type) -> Type {
        ty.map_base(&|ty| self.output.names.class(ty))
    }

    #[inline]
    fn ty(&self, ty: &mut Type) {
        *ty = self.renamed(*ty);
    }

    fn proto(&mut self, proto: &mut Proto) {
        let rename = || proto.map_bases(&|ty| self.output.names.class(ty));
        *proto = *self.known.protos.entry(*proto).or_insert_with(rename);
    }

    #[inline]
    fn field(&mut self, field: &mut FieldRef) {
        let (old, Output { program, names, .. }) = (*field, self.output);
        *field = self.known.fields.get(&old).copied().unwrap_or_else(|| {
            let declared =
                old.declaration.or_else(|| program.universe.resolve_field(old.owner, old.name, old.ty));
            let name = declared.map_or(old.name, |it| {
                names.field(FieldId { holder: it.holder, name: old.name, ty: old.ty })
            });
            let new = FieldRef::new(self.renamed(old.owner), name, self.renamed(old.ty), None);
            *self.known.fields.entry(old).or_insert(new)
        });
    }

    #[inline]
    fn method(&mut self, method: &mut MethodRef) {
        let old = *method;
        *method = self.known.methods.get(&old).copied().unwrap_or_else(|| {
            let mut proto = old.proto;
            self.proto(&mut proto);
            let new = MethodRef::new(
                self.renamed(old.owner),
                self.output.method(old),
                proto,
                old.owner_is_interface,
            );
            *self.known.methods.entry(old).or_insert(new)
        });
    }

    fn handle(&mut self, handle: &mut MethodHandle) {
        let mut referent = handle.referent;
        match &mut referent {
            Referent::Field(field) => self.field(field),
            Referent::Method(method) => self.method(method),
        }
        *handle = MethodHandle::new(handle.reference_kind, referent);
    }

    fn code(&mut self, code: &mut Code) {
        for (_, reference) in &mut code.references {
            match reference {
                Reference::Type(ty) => self.ty(ty),
                Reference::Field(field) => self.field(field),
                Reference::Method(method) => self.method(method),
                Reference::Proto(proto) => self.proto(proto),
                Reference::MethodHandle(handle) => self.handle(handle),
                Reference::String(_) | Reference::CallSite(_) => {}
            }
        }
        code.handlers.iter_mut().flat_map(|handler| &mut handler.catches).for_each(|(ty, _)| self.ty(ty));
        code.call_sites.iter_mut().for_each(|site| self.call_site(site));
        for (_, event) in &mut code.debug.events {
            if let DebugEvent::StartLocal { ty, signature, .. } = event {
                ty.iter_mut().for_each(|ty| self.ty(ty));
                signature.iter_mut().for_each(|signature| self.output.rename_signature(signature));
            }
        }
    }

    /// A lambda's site is named for the method that it implements.
    fn call_site(&mut self, site: &mut CallSite) {
        if let (Referent::Method(factory), Some(&EncodedValue::MethodType(proto))) =
            (site.bootstrap.referent, site.arguments.first())
            && factory.owner.name() == b"java/lang/invoke/LambdaMetafactory"
        {
            site.name = self.output.method(MethodRef::new(site.proto.result, site.name, proto, true));
        }
        self.handle(&mut site.bootstrap);
        self.proto(&mut site.proto);
        site.arguments.iter_mut().for_each(|argument| self.value(argument));
    }

    fn annotations(&mut self, all: &mut [AnnotationItem]) {
        all.iter_mut().for_each(|item| self.annotation(&mut item.annotation));
    }

    /// The names of elements never change.
    fn annotation(&mut self, annotation: &mut Annotation) {
        self.ty(&mut annotation.ty);
        annotation.elements.iter_mut().for_each(|(_, value)| self.value(value));
    }

    fn value(&mut self, value: &mut EncodedValue) {
        match value {
            EncodedValue::MethodType(proto) => self.proto(proto),
            EncodedValue::MethodHandle(handle) => self.handle(handle),
            EncodedValue::Type(ty) => self.ty(ty),
            EncodedValue::Field(field) | EncodedValue::Enum(field) => self.field(field),
            EncodedValue::Method(method) => self.method(method),
            EncodedValue::Array(values) => values.iter_mut().for_each(|value| self.value(value)),
            EncodedValue::Annotation(annotation) => self.annotation(annotation),
            _ => {}
        }
    }
}
