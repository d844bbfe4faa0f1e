//! The optional attributes of each item: those of its origin that are retained, less what no longer fits.

use cortado_classfile::AttributeKind::{self, *};
use cortado_classfile::{
    Annotation, AttributeKinds, Content, ElementValue, MemberIndex, ParameterName, ParsedAttribute,
    rewrite_signature,
};
use cortado_model::{Access, FieldId, Origin, Symbol, Type};
use cortado_program::{Class, Item, Method, Pin};

use super::{Output, origin_file};
use crate::kotlin::Outcome;

/// Those that describe an item's type, parameters or supertypes, and so are wrong once these change.
const BOUND_TO_SHAPE: AttributeKinds = AttributeKinds::of(&[
    Signature,
    MethodParameters,
    RuntimeVisibleParameterAnnotations,
    RuntimeInvisibleParameterAnnotations,
    RuntimeVisibleTypeAnnotations,
    RuntimeInvisibleTypeAnnotations,
    Record,
]);

impl Output<'_> {
    pub(super) fn pin(&self, item: Item) -> Pin {
        self.program.pins.of(item)
    }

    pub(super) fn kinds(&self, item: Item) -> AttributeKinds {
        self.retention.kinds(self.pin(item))
    }

    pub(super) fn field_attributes(&self, field: FieldId, access: Access) -> Vec<ParsedAttribute> {
        let item = Item::Field(field);
        let index = || match self.program.origin(item)? {
            Item::Field(origin) => origin_file(self.program, item)?.field_index(origin.name, origin.ty),
            _ => None,
        };
        let is_same = || self.program.origin(item) == Some(item);
        let mut attributes = self.retained(item, || Some(Some(MemberIndex::Field(index()?))), is_same);
        // Compilers read that of an instance field, and the JVM does not.
        attributes.retain(|attribute| attribute.kind != ConstantValue || !access.contains(Access::STATIC));
        attributes
    }

    pub(super) fn method_attributes(&self, method: &Method) -> Vec<ParsedAttribute> {
        let index = || Some(Some(MemberIndex::Method(method.declared?)));
        self.retained(Item::Method(method.reference), index, || self.is_as_declared(method))
    }

    fn is_as_declared(&self, method: &Method) -> bool {
        let item = Item::Method(method.reference);
        self.program.origin(item) == Some(item)
    }

    pub(super) fn parameter_names(&self, method: &Method) -> Vec<ParameterName> {
        let item = Item::Method(method.reference);
        if !self.retention.keeps_parameter_names
            || !self.pin(item).contains(Pin::MATCHED)
            || !self.is_as_declared(method)
        {
            return Vec::new();
        }
        let place = origin_file(self.program, item).zip(method.declared);
        let mut names = place.map_or_else(Vec::new, |(file, index)| file.parameter_names(index));
        for name in &mut names {
            name.signature = name.signature.map(|signature| self.without_gone_classes(signature));
        }
        names
    }

    /// Without those of its source file and its nest.
    pub(super) fn class_attributes(&self, class: &Class) -> Vec<ParsedAttribute> {
        let (info, item) = (&class.info, Item::Class(class.info.ty));
        let is_same = || {
            let input = origin_file(self.program, item).and_then(|file| file.info(Origin::Program).ok());
            input.is_some_and(|input| {
                // Desugaring gives a record another superclass, which its signature need not tell.
                let is_record = input.superclass.is_some_and(|it| it.name() == b"java/lang/Record");
                input.interfaces == info.interfaces && (is_record || input.superclass == info.superclass)
            })
        };
        self.retained(item, || Some(None), is_same)
    }

    pub(super) fn source_file(&self, class: Item, has_lines: bool) -> Option<Symbol> {
        let (config, is_asked) = (self.config, self.retention.keeps_source_file);
        // The JVM prints a line only after the name of a file.
        let is_needed = if config.writes_mapping { has_lines } else { !config.trusts_rules };
        let is_in_mapping = config.writes_mapping && !(is_asked && config.is_compatible);
        match self.source_file {
            _ if !is_asked && !is_needed => None,
            Some(name) => Some(name),
            // The attribute's own name is in the pool anyway.
            None if is_in_mapping => Some(SourceFile.name().into()),
            None => {
                let host = || origin_file(self.program, Item::Class(self.program.class(class.class()).host?));
                origin_file(self.program, class)
                    .or_else(host)?
                    .text_attribute(None, SourceFile.name())
                    .ok()?
            }
        }
    }

    /// `place` finds the item in its origin's file, and `is_same` tells whether it still has that shape.
    fn retained(
        &self,
        item: Item,
        place: impl FnOnce() -> Option<Option<MemberIndex>>,
        is_same: impl Fn() -> bool,
    ) -> Vec<ParsedAttribute> {
        let mut kinds = self.kinds(item);
        if self.config.writes_mapping {
            // It describes the input's lines.
            kinds = kinds - AttributeKinds::of(&[SourceDebugExtension]);
        }
        let file = (kinds != AttributeKinds::NONE).then(|| origin_file(self.program, item)).flatten();
        let Some((file, member)) = file.and_then(|file| Some((file, place()?))) else { return Vec::new() };
        let mut attributes = file.parsed_attributes(member, kinds);
        attributes.retain_mut(|it| {
            (!BOUND_TO_SHAPE.contains(it.kind) || is_same()) && self.update(item.class(), it)
        });
        attributes
    }

    /// Returns whether anything is left of it.
    fn update(&self, class: Type, attribute: &mut ParsedAttribute) -> bool {
        let kind: AttributeKind = attribute.kind;
        match &mut attribute.content {
            Content::Signature(signature) => *signature = self.without_gone_classes(*signature),
            Content::Classes(types) if kind == PermittedSubclasses => {
                return self.update_permitted(class, types);
            }
            Content::Classes(types) => return retain_some(types, |ty| !self.is_gone(*ty)),
            Content::Annotations(all) => return retain_some(all, |it| self.update_annotation(class, it)),
            Content::TypeAnnotations(all) => return retain_some(all, |it| self.is_whole(&it.annotation)),
            Content::ParameterAnnotations(parameters) => {
                parameters.iter_mut().for_each(|all| all.retain(|it| self.is_whole(it)));
                return parameters.iter().any(|all| !all.is_empty());
            }
            Content::Value(value) => return self.is_whole_value(value),
            Content::InnerClasses(rows) => {
                self.update_inner_classes(class, rows);
                return !rows.is_empty();
            }
            Content::Enclosing(_, method) => {
                *method = method.and_then(|method| self.enclosing_method(method));
                return self.retained_surrounding(class).is_some();
            }
            Content::Record(components) => {
                components.iter_mut().for_each(|it| it.attributes.retain_mut(|it| self.update(class, it)));
                let field = |name, ty| self.program.universe.field(FieldId { holder: class, name, ty });
                return components.iter().all(|it| field(it.name, it.ty).is_some());
            }
            Content::Bytes(_)
            | Content::Constant(_)
            | Content::Text(_)
            | Content::Class(_)
            | Content::Parameters(_) => {}
        }
        true
    }

    /// No object is of a class that is gone, and `Object` is what erasure would leave.
    fn without_gone_classes(&self, signature: Symbol) -> Symbol {
        let (mut text, mut has_gone) = (Vec::new(), false);
        let mut replace = |ty| {
            has_gone |= self.is_gone(ty);
            (!self.is_gone(ty)).then_some(ty)
        };
        let is_valid = rewrite_signature(signature.bytes(), &mut text, &mut replace).is_some();
        if is_valid && has_gone { Symbol::new(&text) } else { signature }
    }

    /// One of a declaration in `class`. Returns whether it stays.
    fn update_annotation(&self, class: Type, annotation: &mut Annotation) -> bool {
        self.is_whole(annotation)
            && (!cortado_kotlin::is_metadata(annotation.ty) || self.update_kotlin_metadata(class, annotation))
    }

    /// Its values repeat the names of the class and its members.
    fn update_kotlin_metadata(&self, class: Type, metadata: &mut Annotation) -> bool {
        self.config.rules.options.dont_process_kotlin_metadata
            || Outcome::new(self.program, self.names, self.retention).update_metadata(class, metadata)
    }

    fn is_whole(&self, annotation: &Annotation) -> bool {
        !self.is_gone(annotation.ty)
            && annotation.elements.iter().all(|(_, value)| self.is_whole_value(value))
    }

    fn is_whole_value(&self, value: &ElementValue) -> bool {
        match value {
            ElementValue::Number(..) | ElementValue::String(_) => true,
            ElementValue::Enum(ty, _) | ElementValue::Class(ty) => !self.is_gone(*ty),
            ElementValue::Annotation(annotation) => self.is_whole(annotation),
            ElementValue::Array(values) => values.iter().all(|value| self.is_whole_value(value)),
        }
    }
}

/// Returns whether any are left.
fn retain_some<T>(rows: &mut Vec<T>, keep: impl FnMut(&mut T) -> bool) -> bool {
    rows.retain_mut(keep);
    !rows.is_empty()
}
