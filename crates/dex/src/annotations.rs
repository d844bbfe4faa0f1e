//! Annotations, and the attributes that DEX holds as annotations of `dalvik.annotation`, in the form that ART's
//! reflection reads. DEX has no place for annotations of types, nor for the `Deprecated` attribute.

use cortado_classfile::{
    AttributeKind, Content, Definition, ElementValue, InnerClass, ParsedAttribute, RecordComponent,
};
use cortado_dexfile::{Annotation, AnnotationItem, Api, EncodedValue, SystemAnnotation, Visibility};
use cortado_model::{Access, FieldRef, Symbol, Type};

use crate::class::encoded;

/// Those that a class, a field, a method and a record component have alike, and those of methods.
pub(crate) fn of_member(attributes: &[ParsedAttribute]) -> Vec<AnnotationItem> {
    let mut items = Vec::new();
    for attribute in attributes {
        match &attribute.content {
            Content::Annotations(annotations) => items.extend(declared(attribute.kind, annotations)),
            Content::Signature(text) => items.push(signature(*text)),
            Content::Classes(thrown) if attribute.kind == AttributeKind::Exceptions && !thrown.is_empty() => {
                items.push(SystemAnnotation::Throws.with([types(thrown.iter().copied())]));
            }
            Content::Parameters(parameters) if !parameters.is_empty() => {
                let flags = array(parameters, |&(_, access)| flags(access));
                let names = array(parameters, |&(name, _)| string_or_null(name));
                items.push(SystemAnnotation::MethodParameters.with([flags, names]));
            }
            _ => {}
        }
    }
    finished(items)
}

/// Where a type occurs twice, a file keeps the first. That must be the one that reflection shows.
fn finished(mut items: Vec<AnnotationItem>) -> Vec<AnnotationItem> {
    items.sort_by_key(|item| item.visibility == Visibility::Build);
    items.shrink_to_fit();
    items
}

pub(crate) fn of_parameters(attributes: &[ParsedAttribute]) -> Vec<Vec<AnnotationItem>> {
    let mut sets: Vec<Vec<AnnotationItem>> = Vec::new();
    for attribute in attributes {
        if let Content::ParameterAnnotations(parameters) = &attribute.content {
            sets.resize_with(sets.len().max(parameters.len()), Vec::new);
            sets.iter_mut()
                .zip(parameters)
                .for_each(|(set, more)| set.extend(declared(attribute.kind, more)));
        }
    }
    if sets.iter().all(Vec::is_empty) { Vec::new() } else { sets.into_iter().map(finished).collect() }
}

pub(crate) fn of_class(class: &Definition, api: Api) -> Vec<AnnotationItem> {
    let mut items = of_member(&class.attributes);
    let (mut inner_classes, mut enclosing) = (&[][..], None);
    for attribute in &class.attributes {
        match (attribute.kind, &attribute.content) {
            (_, Content::InnerClasses(rows)) => inner_classes = rows,
            (_, &Content::Enclosing(outer, method)) => {
                enclosing = Some(match method {
                    Some(method) => SystemAnnotation::EnclosingMethod.with([EncodedValue::Method(method)]),
                    None => SystemAnnotation::EnclosingClass.with([EncodedValue::Type(outer)]),
                });
            }
            (AttributeKind::SourceDebugExtension, Content::Bytes(bytes)) => {
                items.push(
                    SystemAnnotation::SourceDebugExtension.with([EncodedValue::String(Symbol::new(bytes))]),
                );
            }
            (AttributeKind::PermittedSubclasses, Content::Classes(permitted))
                if api >= Api::SEALED_CLASSES =>
            {
                items.push(SystemAnnotation::PermittedSubclasses.with([types(permitted.iter().copied())]));
            }
            (_, Content::Record(components)) if api >= Api::RECORDS => items.push(record(components)),
            _ => {}
        }
    }
    nesting(class.ty, inner_classes, enclosing, &mut items);
    items.extend(defaults(class));
    finished(items)
}

/// ART takes a class with `InnerClass` for nested and then needs what encloses it, so neither comes alone.
fn nesting(
    ty: Type,
    rows: &[InnerClass],
    enclosing: Option<AnnotationItem>,
    items: &mut Vec<AnnotationItem>,
) {
    if let Some(own) = rows.iter().find(|row| row.inner == ty) {
        let declaring =
            own.outer.map(|outer| SystemAnnotation::EnclosingClass.with([EncodedValue::Type(outer)]));
        if let Some(around) = enclosing.or(declaring) {
            let name = string_or_null(own.simple_name);
            items.extend([around, SystemAnnotation::InnerClass.with([flags(own.access), name])]);
        }
    }
    let members = rows.iter().filter(|row| row.outer == Some(ty) && row.inner != ty).map(|row| row.inner);
    if members.clone().next().is_some() {
        items.push(SystemAnnotation::MemberClasses.with([types(members)]));
    }
}

fn defaults(class: &Definition) -> Option<AnnotationItem> {
    let mut elements = Vec::new();
    for method in &class.methods {
        for attribute in &method.attributes {
            if let Content::Value(default) = &attribute.content {
                elements.push((method.reference.name, value(default)));
            }
        }
    }
    let all = (!elements.is_empty()).then_some(Annotation { ty: class.ty, elements })?;
    Some(SystemAnnotation::AnnotationDefault.with([EncodedValue::Annotation(all)]))
}

fn record(components: &[RecordComponent]) -> AnnotationItem {
    let is_declared = |item: &AnnotationItem| item.visibility != Visibility::System;
    let split =
        |component: &RecordComponent| of_member(&component.attributes).into_iter().partition(is_declared);
    let items: Vec<(Vec<AnnotationItem>, Vec<AnnotationItem>)> = components.iter().map(split).collect();
    let nested = |item: &AnnotationItem| EncodedValue::Annotation(item.annotation.clone());
    SystemAnnotation::Record.with([
        array(components, |component| EncodedValue::String(component.name)),
        types(components.iter().map(|component| component.ty)),
        array(&items, |(_, signature)| signature.first().map_or(EncodedValue::Null, nested)),
        array(&items, |(declared, _)| array(declared, |item| EncodedValue::Byte(item.visibility as i8))),
        array(&items, |(declared, _)| array(declared, nested)),
    ])
}

fn signature(text: Symbol) -> AnnotationItem {
    let mut pieces = Vec::with_capacity(signature_pieces(text.bytes()).count());
    pieces.extend(signature_pieces(text.bytes()).map(|piece| EncodedValue::String(Symbol::new(piece))));
    SystemAnnotation::Signature.with([EncodedValue::Array(pieces)])
}

/// Cuts before each class and after its name, so that most pieces are descriptors or recur in other signatures.
fn signature_pieces(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = match rest.first()? {
            b'L' => rest.iter().position(|byte| matches!(byte, b';' | b'<')).map(|last| last + 1),
            _ => rest.iter().position(|&byte| byte == b'L'),
        };
        rest.split_off(..end.unwrap_or(rest.len()))
    })
}

fn declared(
    kind: AttributeKind,
    annotations: &[cortado_classfile::Annotation],
) -> impl Iterator<Item = AnnotationItem> {
    use AttributeKind::{RuntimeVisibleAnnotations, RuntimeVisibleParameterAnnotations};
    let is_visible = matches!(kind, RuntimeVisibleAnnotations | RuntimeVisibleParameterAnnotations);
    let visibility = if is_visible { Visibility::Runtime } else { Visibility::Build };
    annotations.iter().map(move |it| AnnotationItem { visibility, annotation: annotation(it) })
}

fn annotation(annotation: &cortado_classfile::Annotation) -> Annotation {
    Annotation {
        ty: annotation.ty,
        elements: annotation.elements.iter().map(|(name, it)| (*name, value(it))).collect(),
    }
}

fn value(element: &ElementValue) -> EncodedValue {
    match *element {
        ElementValue::Number(descriptor, constant) => {
            encoded(constant, Type::parse(&[descriptor]).expect("the tag of a number is a descriptor"))
        }
        ElementValue::String(text) => EncodedValue::String(text),
        ElementValue::Enum(ty, name) => EncodedValue::Enum(FieldRef::new(ty, name, ty, None)),
        ElementValue::Class(ty) => EncodedValue::Type(ty),
        ElementValue::Annotation(ref nested) => EncodedValue::Annotation(annotation(nested)),
        ElementValue::Array(ref elements) => array(elements, value),
    }
}

fn array<T>(elements: &[T], convert: impl Fn(&T) -> EncodedValue) -> EncodedValue {
    EncodedValue::Array(elements.iter().map(convert).collect())
}

fn types(types: impl Iterator<Item = Type>) -> EncodedValue {
    EncodedValue::Array(types.map(EncodedValue::Type).collect())
}

fn flags(access: Access) -> EncodedValue {
    EncodedValue::Int(access.bits().into())
}

fn string_or_null(text: Option<Symbol>) -> EncodedValue {
    text.map_or(EncodedValue::Null, EncodedValue::String)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(name: &str) -> Type {
        Type::named(name.as_bytes()).unwrap()
    }

    fn kinds(attributes: &[ParsedAttribute], api: u32) -> Vec<SystemAnnotation> {
        let class = Definition {
            ty: named("A"),
            access: Access::PUBLIC,
            superclass: Some(Type::object()),
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            attributes: attributes.to_vec(),
        };
        of_class(&class, Api(api)).iter().filter_map(SystemAnnotation::of).collect()
    }

    #[test]
    fn signatures_are_cut_around_classes() {
        let pieces: Vec<_> = signature_pieces(b"<L:La/B;>(ILa/C<TL;>.D;)V").collect();
        let expected = ["<", "L:La/B;", ">(I", "La/C<", "T", "L;", ">.D;)V"];
        assert_eq!(pieces, expected.map(str::as_bytes));
        assert!(signature_pieces(b"Lbroken").eq([b"Lbroken"]));
    }

    #[test]
    fn a_class_is_nested_only_if_something_encloses_it() {
        use SystemAnnotation::{EnclosingClass, MemberClasses};
        let rows = |inner: &str, outer: Option<&str>| {
            let row = InnerClass {
                inner: named(inner),
                outer: outer.map(named),
                simple_name: None,
                access: Access::STATIC,
            };
            AttributeKind::InnerClasses.with(Content::InnerClasses(vec![row]))
        };
        let enclosing = AttributeKind::EnclosingMethod.with(Content::Enclosing(named("B"), None));
        let nested = [EnclosingClass, SystemAnnotation::InnerClass];
        assert_eq!(kinds(&[rows("A", Some("B"))], 21), nested);
        assert_eq!(kinds(&[rows("A", None), enclosing.clone()], 21), nested);
        assert_eq!(kinds(&[rows("B", Some("A"))], 21), [MemberClasses]);
        for alone in [rows("A", None), rows("B", Some("C")), enclosing] {
            assert_eq!(kinds(&[alone], 21), []);
        }
    }

    #[test]
    fn records_and_sealed_classes_wait_for_their_levels() {
        use SystemAnnotation::{PermittedSubclasses, Record};
        let attributes = [
            AttributeKind::PermittedSubclasses.with(Content::Classes(vec![named("B")])),
            AttributeKind::Record.with(Content::Record(Vec::new())),
        ];
        assert_eq!(kinds(&attributes, 33), []);
        assert_eq!(kinds(&attributes, 34), [PermittedSubclasses]);
        assert_eq!(kinds(&attributes, 35), [PermittedSubclasses, Record]);
    }
}
