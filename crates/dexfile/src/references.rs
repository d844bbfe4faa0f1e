//! Walks over everything that a class names.

use cortado_model::Referent;

use crate::{Annotation, AnnotationItem, Class, Code, DebugEvent, EncodedValue, Reference};

impl From<Referent> for Reference {
    fn from(referent: Referent) -> Self {
        match referent {
            Referent::Field(field) => Self::Field(field),
            Referent::Method(method) => Self::Method(method),
        }
    }
}

impl Reference {
    /// What a file must also hold to hold this, but for descriptors and shorties.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        use Reference::*;
        let (parts, parameters) = match self {
            String(_) | Type(_) | CallSite(_) => ([None; 3], &[][..]),
            Field(field) => ([Type(field.owner), String(field.name), Type(field.ty)].map(Some), &[][..]),
            Method(method) => {
                ([Type(method.owner), String(method.name), Proto(method.proto)].map(Some), &[][..])
            }
            Proto(proto) => ([Some(Type(proto.result)), None, None], proto.parameters()),
            MethodHandle(handle) => ([Some(handle.referent.into()), None, None], &[][..]),
        };
        parts.into_iter().flatten().chain(parameters.iter().copied().map(Type))
    }
}

impl Class {
    /// Visits every use, with repeats, and not the [`parts`](Reference::parts) of each. A call site is visited,
    /// and then what it holds.
    pub fn for_each_reference(&self, visit: &mut impl FnMut(Reference)) {
        visit(Reference::Type(self.ty));
        self.superclass.iter().chain(&self.interfaces).for_each(|&ty| visit(Reference::Type(ty)));
        self.source_file.into_iter().for_each(|name| visit(Reference::String(name)));
        annotations(&self.annotations, visit);
        for field in &self.fields {
            visit(Reference::Field(field.reference));
            field.value.iter().for_each(|constant| value(constant, visit));
            annotations(&field.annotations, visit);
        }
        for method in &self.methods {
            visit(Reference::Method(method.reference));
            annotations(&method.annotations, visit);
            method.parameter_annotations.iter().for_each(|set| annotations(set, visit));
            method.code.iter().for_each(|body| code(body, visit));
        }
    }
}

fn code(code: &Code, visit: &mut impl FnMut(Reference)) {
    for &(_, reference) in &code.references {
        if !matches!(reference, Reference::CallSite(_)) {
            visit(reference);
        }
    }
    code.handlers.iter().flat_map(|handler| &handler.catches).for_each(|&(ty, _)| visit(Reference::Type(ty)));
    for (position, site) in code.call_sites.iter().enumerate() {
        visit(Reference::CallSite(position as u32));
        visit(Reference::MethodHandle(site.bootstrap));
        visit(Reference::String(site.name));
        visit(Reference::Proto(site.proto));
        site.arguments.iter().for_each(|argument| value(argument, visit));
    }
    code.debug.parameter_names.iter().flatten().for_each(|&name| visit(Reference::String(name)));
    for &(_, event) in &code.debug.events {
        match event {
            DebugEvent::StartLocal { name, ty, signature, .. } => {
                name.into_iter().chain(signature).for_each(|text| visit(Reference::String(text)));
                ty.into_iter().for_each(|ty| visit(Reference::Type(ty)));
            }
            DebugEvent::SourceFile(Some(name)) => visit(Reference::String(name)),
            _ => {}
        }
    }
}

fn annotations(items: &[AnnotationItem], visit: &mut impl FnMut(Reference)) {
    items.iter().for_each(|item| annotation(&item.annotation, visit));
}

fn annotation(annotation: &Annotation, visit: &mut impl FnMut(Reference)) {
    visit(Reference::Type(annotation.ty));
    for (name, element) in &annotation.elements {
        visit(Reference::String(*name));
        value(element, visit);
    }
}

fn value(constant: &EncodedValue, visit: &mut impl FnMut(Reference)) {
    match constant {
        EncodedValue::MethodType(proto) => visit(Reference::Proto(*proto)),
        EncodedValue::MethodHandle(handle) => visit(Reference::MethodHandle(*handle)),
        EncodedValue::String(text) => visit(Reference::String(*text)),
        EncodedValue::Type(ty) => visit(Reference::Type(*ty)),
        EncodedValue::Field(field) | EncodedValue::Enum(field) => visit(Reference::Field(*field)),
        EncodedValue::Method(method) => visit(Reference::Method(*method)),
        EncodedValue::Array(elements) => elements.iter().for_each(|element| value(element, visit)),
        EncodedValue::Annotation(inner) => annotation(inner, visit),
        _ => {}
    }
}
