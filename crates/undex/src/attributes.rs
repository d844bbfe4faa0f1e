//! Annotations as attributes. Those in `dalvik.annotation` stand for what a class file says in other ways. ART
//! reads them only for reflection, so one that is malformed is left out.

use cortado_classfile::{
    Annotation, AttributeKind, Content, InnerClass, ParameterName, ParsedAttribute, RecordComponent,
};
use cortado_dexfile::{
    AnnotationItem, Class, Code, DebugEvent, EncodedValue, Method, SystemAnnotation as System, Visibility,
};
use cortado_model::{Access, Kind, MethodRef, Shape, Symbol, Type};

use crate::{flags, values};

/// A system annotation, whose elements are in the order that its kind lists them.
#[derive(Clone, Copy)]
struct Elements<'a>(System, &'a cortado_dexfile::Annotation);

impl<'a> Elements<'a> {
    fn find(items: &'a [AnnotationItem], kind: System) -> Option<Self> {
        items.iter().find(|item| System::of(item) == Some(kind)).map(|item| Self(kind, &item.annotation))
    }

    fn get(self, position: usize) -> Option<&'a EncodedValue> {
        self.0.element(self.1, position)
    }

    fn array(self, position: usize) -> Option<&'a [EncodedValue]> {
        array(self.get(position)?)
    }

    fn classes(self) -> Option<Vec<Type>> {
        self.array(0)?.iter().map(class).collect()
    }

    /// A signature is cut into pieces, so that a file can share them.
    fn signature(self) -> Option<ParsedAttribute> {
        let pieces = self.array(0)?.iter().map(|piece| Some(text(piece)?.bytes()));
        let joined = Symbol::new(&pieces.collect::<Option<Vec<_>>>()?.concat());
        values::fits_class_file(joined).then(|| AttributeKind::Signature.with(Content::Signature(joined)))
    }
}

fn array(value: &EncodedValue) -> Option<&[EncodedValue]> {
    if let EncodedValue::Array(values) = value { Some(values) } else { None }
}

fn text(value: &EncodedValue) -> Option<Symbol> {
    if let EncodedValue::String(text) = *value { Some(text) } else { None }
}

fn class(value: &EncodedValue) -> Option<Type> {
    if let EncodedValue::Type(ty) = *value { Some(ty).filter(|ty| ty.shape == Shape::Class) } else { None }
}

fn access(value: &EncodedValue) -> Option<Access> {
    if let EncodedValue::Int(bits) = *value { Some(Access::from_bits_retain(bits as u16)) } else { None }
}

/// JVMS 4.2.2.
pub(crate) fn is_variable_name(name: Symbol) -> bool {
    !name.bytes().is_empty()
        && values::fits_class_file(name)
        && !name.bytes().iter().any(|byte| b".;[/".contains(byte))
}

fn annotations(items: &[AnnotationItem], visibility: Visibility) -> Vec<Annotation> {
    let shown = items.iter().filter(|item| item.visibility == visibility);
    shown.filter_map(|item| values::annotation(&item.annotation)).collect()
}

/// What a class, a field and a method may all have.
pub(crate) fn of_item(items: &[AnnotationItem]) -> Vec<ParsedAttribute> {
    let mut attributes =
        Vec::from_iter(Elements::find(items, System::Signature).and_then(Elements::signature));
    for (kind, visibility) in [
        (AttributeKind::RuntimeVisibleAnnotations, Visibility::Runtime),
        (AttributeKind::RuntimeInvisibleAnnotations, Visibility::Build),
    ] {
        let found = annotations(items, visibility);
        attributes.extend((!found.is_empty()).then(|| kind.with(Content::Annotations(found))));
    }
    attributes
}

pub(crate) fn of_method(method: &Method, class: &Class) -> Vec<ParsedAttribute> {
    let (items, mut attributes) = (&method.annotations, of_item(&method.annotations));
    let thrown = Elements::find(items, System::Throws).and_then(Elements::classes);
    attributes.extend(thrown.map(|types| AttributeKind::Exceptions.with(Content::Classes(types))));
    attributes.extend(Elements::find(items, System::MethodParameters).and_then(method_parameters));
    if class.flags.access().contains(Access::ANNOTATION) {
        attributes.extend(default_value(method.reference, class));
    }
    for (kind, visibility) in [
        (AttributeKind::RuntimeVisibleParameterAnnotations, Visibility::Runtime),
        (AttributeKind::RuntimeInvisibleParameterAnnotations, Visibility::Build),
    ] {
        let lists: Vec<_> =
            method.parameter_annotations.iter().map(|items| annotations(items, visibility)).collect();
        if lists.iter().any(|list| !list.is_empty()) {
            attributes.push(kind.with(Content::ParameterAnnotations(padded(lists, method.reference))));
        }
    }
    attributes
}

/// A JVM wants a list for each parameter, except for those that a compiler has added to a constructor.
fn padded(mut lists: Vec<Vec<Annotation>>, method: MethodRef) -> Vec<Vec<Annotation>> {
    let count = method.proto.parameters().len();
    lists.resize(if method.is_constructor() { lists.len().min(count) } else { count }, Vec::new());
    lists
}

fn method_parameters(elements: Elements) -> Option<ParsedAttribute> {
    let (names, flags) = (elements.array(1)?, elements.array(0)?);
    let rows = names.iter().zip(flags).map(|(name, flags)| Some((text(name), access(flags)?)));
    let rows: Vec<_> = rows.collect::<Option<_>>().filter(|_| names.len() <= u8::MAX.into())?;
    Some(AttributeKind::MethodParameters.with(Content::Parameters(rows)))
}

fn default_value(method: MethodRef, class: &Class) -> Option<ParsedAttribute> {
    let EncodedValue::Annotation(defaults) =
        Elements::find(&class.annotations, System::AnnotationDefault)?.get(0)?
    else {
        return None;
    };
    let (_, value) =
        defaults.elements.iter().find(|it| it.0 == method.name && method.proto.parameters().is_empty())?;
    Some(AttributeKind::AnnotationDefault.with(Content::Value(values::element(value)?)))
}

/// All but `InnerClasses`.
pub(crate) fn of_class(class: &Class) -> Vec<ParsedAttribute> {
    let (items, mut attributes) = (&class.annotations, of_item(&class.annotations));
    let find = |kind| Elements::find(items, kind);
    let source_file = class.source_file.filter(|&name| values::fits_class_file(name));
    attributes.extend(source_file.map(|name| AttributeKind::SourceFile.with(Content::Text(name))));
    if let Some(map) = find(System::SourceDebugExtension).and_then(|it| text(it.get(0)?)) {
        attributes.push(AttributeKind::SourceDebugExtension.with(Content::Bytes(map.bytes().into())));
    }
    if let Some(Nesting { row: InnerClass { outer: None, .. }, around: Some(around), method }) =
        nesting(class)
    {
        attributes.push(AttributeKind::EnclosingMethod.with(Content::Enclosing(around, method)));
    }
    let host = find(System::NestHost).and_then(|it| self::class(it.get(0)?));
    attributes.extend(host.map(|host| AttributeKind::NestHost.with(Content::Class(host))));
    let members = find(System::NestMembers).and_then(Elements::classes).filter(|_| host.is_none());
    attributes.extend(members.map(|types| AttributeKind::NestMembers.with(Content::Classes(types))));
    let permitted = find(System::PermittedSubclasses).and_then(Elements::classes);
    let permitted =
        permitted.filter(|types| !types.is_empty() && !class.flags.access().contains(Access::FINAL));
    attributes
        .extend(permitted.map(|types| AttributeKind::PermittedSubclasses.with(Content::Classes(types))));
    attributes.extend(find(System::Record).and_then(record));
    attributes
}

fn record(elements: Elements) -> Option<ParsedAttribute> {
    let (names, types) = (elements.array(0)?, elements.array(1)?);
    let component = |(index, (name, ty)): (usize, (&EncodedValue, &EncodedValue))| {
        let of_component = |position| elements.array(position)?.get(index);
        let list = |position| of_component(position).and_then(array).unwrap_or_default();
        let item = |visibility, value: &EncodedValue| match value {
            EncodedValue::Annotation(annotation) => {
                Some(AnnotationItem { visibility, annotation: annotation.clone() })
            }
            _ => None,
        };
        let shown = list(3).iter().zip(list(4));
        let shown = shown.filter_map(|(visibility, value)| {
            item(
                if *visibility == EncodedValue::Byte(1) { Visibility::Runtime } else { Visibility::Build },
                value,
            )
        });
        let signature = of_component(2).and_then(|value| item(Visibility::System, value));
        let EncodedValue::Type(ty) = *ty else { return None };
        let (name, attributes) = (text(name)?, of_item(&shown.chain(signature).collect::<Vec<_>>()));
        (is_variable_name(name) && ty.kind != Kind::Void).then_some(RecordComponent { name, ty, attributes })
    };
    let components = names.iter().zip(types).enumerate().map(component).collect::<Option<_>>()?;
    Some(AttributeKind::Record.with(Content::Record(components)))
}

/// Where a nested class is declared.
#[derive(Clone, Copy)]
pub(crate) struct Nesting {
    pub row: InnerClass,
    /// Also of a local or anonymous class, whose row does not name it.
    pub around: Option<Type>,
    method: Option<MethodRef>,
}

pub(crate) fn nesting(class: &Class) -> Option<Nesting> {
    let value = |kind| Elements::find(&class.annotations, kind)?.get(0);
    let own = Elements::find(&class.annotations, System::InnerClass)?;
    let simple_name = own.get(1).and_then(text);
    let method = match value(System::EnclosingMethod) {
        Some(&EncodedValue::Method(method)) if method.owner.shape == Shape::Class => Some(method),
        _ => None,
    };
    let around = method.map(|it| it.owner).or_else(|| self::class(value(System::EnclosingClass)?));
    let around = around.filter(|&around| around != class.ty);
    // DEX does not tell a member from a local class of an initializer, which compilers name `Outer$1Name`.
    let is_local = |around: Type| {
        let rest = class.ty.name().strip_prefix(around.name()).and_then(|rest| rest.strip_prefix(b"$"));
        let number = rest.zip(simple_name).and_then(|(rest, name)| rest.strip_suffix(name.bytes()));
        number.is_some_and(|number| !number.is_empty() && number.iter().all(u8::is_ascii_digit))
    };
    let outer = around.filter(|&around| method.is_none() && simple_name.is_some() && !is_local(around));
    let access = flags::of_inner_class(access(own.get(0)?)?);
    let method = method.filter(|method| !method.is_class_initializer());
    Some(Nesting { row: InnerClass { inner: class.ty, outer, simple_name, access }, around, method })
}

/// In the order in which reflection shows them.
pub(crate) fn member_classes(class: &Class) -> Vec<Type> {
    Elements::find(&class.annotations, System::MemberClasses).and_then(Elements::classes).unwrap_or_default()
}

/// A parameter with a generic type has its name in a variable that starts with the code.
pub(crate) fn parameter_names(method: MethodRef, access: Access, code: &Code) -> Vec<ParameterName> {
    let (mut names, has_receiver) = (Vec::new(), !access.contains(Access::STATIC));
    let mut slot = u16::from(has_receiver);
    for (index, &ty) in method.proto.parameters().iter().enumerate() {
        let first_events = code.debug.events.iter().take_while(|event| event.0 == 0);
        let mut variables = first_events.filter_map(|event| match event.1 {
            DebugEvent::StartLocal { register, name, signature, .. }
                if register == code.registers - code.ins + slot =>
            {
                Some((name?, signature))
            }
            _ => None,
        });
        let named = variables.next().or_else(|| Some(((*code.debug.parameter_names.get(index)?)?, None)));
        let named = named.filter(|&(name, _)| is_variable_name(name));
        names.extend(named.map(|(name, signature)| ParameterName { slot, name, ty, signature }));
        slot += ty.kind.width();
    }
    if has_receiver && !(names.is_empty() && code.debug.events.is_empty()) {
        names.insert(0, ParameterName { slot: 0, name: "this".into(), ty: method.owner, signature: None });
    }
    names
}
