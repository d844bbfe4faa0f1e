//! The `kotlin.Metadata` annotation, taken apart and put together.

use cortado_classfile::{Annotation, AttributeKind, AttributeKinds, ClassFile, Content, ElementValue};
use cortado_ir::Constant;
use cortado_model::{Diagnostic, Result, Symbol, Type, bail};

use crate::schema::{Schema, field};
use crate::strings::{StringReader, StringWriter, class_named};
use crate::wire::{Message, read_delimited, write_delimited};

/// The versions whose messages `schema` describes. A later one may name strings in fields that we cannot see.
const VERSIONS: std::ops::RangeInclusive<[i32; 2]> = [1, 1]..=[2, 3];
/// Of the bytes in one string of `d1`, each of which may take two in a class file.
const CHUNK: usize = 32_000;
/// In `xi`: the class is an object inside an inline function, and is copied to each call.
const IN_INLINE_SCOPE: i32 = 1 << 7;
/// The value of three bits in a class's flags.
const OBJECT: u64 = 5;

/// What a class file is to Kotlin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Class,
    /// The top-level declarations of one file.
    File,
    /// A lambda, or another class of the compiler's making.
    Synthetic,
    /// It passes on the top-level declarations of several parts.
    Facade,
    Part,
}

pub struct Metadata {
    pub form: Form,
    /// For a facade.
    pub parts: Vec<Type>,
    /// For a part.
    pub facade: Option<Type>,
    pub is_in_inline_scope: bool,
    pub(crate) message: Option<Message>,
}

pub fn is_metadata(annotation: Type) -> bool {
    annotation.name() == b"kotlin/Metadata"
}

pub fn metadata_of(file: &ClassFile) -> Option<Annotation> {
    let attributes =
        file.parsed_attributes(None, AttributeKinds::of(&[AttributeKind::RuntimeVisibleAnnotations]));
    attributes.into_iter().find_map(|attribute| match attribute.content {
        Content::Annotations(all) => all.into_iter().find(|annotation| is_metadata(annotation.ty)),
        _ => None,
    })
}

/// Every class that the strings of metadata may name, for when no more can be made of it.
pub fn types_in(annotation: &Annotation) -> Vec<Type> {
    let mut types = Vec::new();
    for text in ["d1", "d2", "xs"].into_iter().flat_map(|name| strings(annotation, name)) {
        types.extend(class_named(text.bytes()));
        for part in text.bytes().split(|&byte| byte == b';') {
            types.extend(
                part.iter().position(|&byte| byte == b'L').and_then(|at| class_named(&part[at + 1..])),
            );
        }
    }
    types
}

/// A single value counts as a list of one.
fn element<'a>(annotation: &'a Annotation, name: &str) -> &'a [ElementValue] {
    match annotation.elements.iter().find(|(other, _)| other.bytes() == name.as_bytes()) {
        Some((_, ElementValue::Array(values))) => values,
        Some((_, value)) => std::slice::from_ref(value),
        None => &[],
    }
}

fn numbers(annotation: &Annotation, name: &str) -> Vec<i32> {
    let number = |value: &ElementValue| {
        if let ElementValue::Number(_, Constant::Int(it)) = value { Some(*it) } else { None }
    };
    element(annotation, name).iter().filter_map(number).collect()
}

fn strings(annotation: &Annotation, name: &str) -> Vec<Symbol> {
    let text = |value: &ElementValue| if let ElementValue::String(text) = value { Some(*text) } else { None };
    element(annotation, name).iter().filter_map(text).collect()
}

pub(crate) fn set_element(annotation: &mut Annotation, name: &str, value: ElementValue) {
    match annotation.elements.iter_mut().find(|(other, _)| other.bytes() == name.as_bytes()) {
        Some((_, old)) => *old = value,
        None => annotation.elements.push((name.into(), value)),
    }
}

pub(crate) fn string_array(strings: impl IntoIterator<Item = Symbol>) -> ElementValue {
    ElementValue::Array(strings.into_iter().map(ElementValue::String).collect())
}

/// `d1` is a NUL and then one character for each byte: of the records of the strings, and of the message.
fn read_message(schema: Schema, data: &[Symbol], strings: &[Symbol]) -> Option<Message> {
    let units = data.iter().flat_map(|text| text.utf16());
    let bytes: Vec<u8> = units.map(|unit| u8::try_from(unit).ok()).collect::<Option<_>>()?;
    let mut rest = bytes.strip_prefix(&[0])?;
    let strings = StringReader::new(read_delimited(&mut rest)?, strings)?;
    Message::read(schema, rest, &strings)
}

pub(crate) fn write_message(annotation: &mut Annotation, message: &Message) {
    let mut strings = StringWriter::default();
    let content = message.write(&mut strings);
    let (mut bytes, (records, strings)) = (vec![0], strings.finish());
    write_delimited(&mut bytes, &records);
    bytes.extend(content);
    let chunks =
        bytes.chunks(CHUNK).map(|chunk| Symbol::from_utf16(chunk.iter().map(|&byte| u16::from(byte))));
    set_element(annotation, "d1", string_array(chunks));
    set_element(annotation, "d2", string_array(strings));
}

impl Metadata {
    pub fn read(annotation: &Annotation) -> Result<Self> {
        let malformed = || Diagnostic::new("its Kotlin metadata is malformed");
        let version = *numbers(annotation, "mv").first_chunk().ok_or_else(malformed)?;
        if !VERSIONS.contains(&version) {
            bail!("its Kotlin metadata has the unknown version {}.{}", version[0], version[1]);
        }
        let (form, schema) = match numbers(annotation, "k").first().unwrap_or(&1) {
            1 => (Form::Class, Some(Schema::Class)),
            2 => (Form::File, Some(Schema::Package)),
            3 => (Form::Synthetic, Some(Schema::Function)),
            4 => (Form::Facade, None),
            5 => (Form::Part, Some(Schema::Package)),
            _ => return Err(malformed()),
        };
        let data = strings(annotation, "d1");
        let read = |schema| read_message(schema, &data, &strings(annotation, "d2")).ok_or_else(malformed);
        let classes = |names: &[Symbol], of| {
            names.iter().filter(|_| form == of).filter_map(|it| class_named(it.bytes())).collect::<Vec<_>>()
        };
        Ok(Self {
            form,
            parts: classes(&data, Form::Facade),
            facade: classes(&strings(annotation, "xs"), Form::Part).pop(),
            is_in_inline_scope: numbers(annotation, "xi").iter().any(|flags| flags & IN_INLINE_SCOPE != 0),
            message: schema.filter(|_| !data.is_empty()).map(read).transpose()?,
        })
    }

    fn class(&self) -> Option<&Message> {
        self.message.as_ref().filter(|_| self.form == Form::Class)
    }

    fn class_kind(&self) -> Option<u64> {
        Some(self.class()?.numbers(field::CLASS_FLAGS).next()? >> 6 & 7)
    }

    /// Whether its field `INSTANCE` holds its only instance.
    pub fn is_object(&self) -> bool {
        self.class_kind() == Some(OBJECT)
    }

    pub fn is_companion(&self) -> bool {
        self.class_kind() == Some(OBJECT + 1)
    }

    /// The simple name of its companion object, and the name of the field that holds that.
    pub fn companion(&self) -> Option<Symbol> {
        self.class()?.texts(field::CLASS_COMPANION).next()
    }

    /// For a value class.
    pub fn underlying_property(&self) -> Option<Symbol> {
        self.class()?.texts(field::CLASS_UNDERLYING_PROPERTY).next()
    }

    /// The classes that it names outside its declarations: supertypes, bounds, annotations and aliased types.
    pub fn header_classes(&self) -> Vec<Type> {
        let mut classes = Vec::new();
        for (number, value) in self.message.iter().flat_map(|message| &message.fields) {
            let is_kin =
                self.form == Form::Class && matches!(*number, field::CLASS_NAME | field::CLASS_SEALED);
            if !is_kin && self.declaration_in(*number, value).is_none() {
                value.visit_classes(&mut |name| classes.extend(name.class()));
            }
        }
        classes
    }

    /// The nested classes and sealed subclasses of `own`.
    pub fn listed_classes(&self, own: Type) -> Vec<Type> {
        let Some(class) = self.class() else { return Vec::new() };
        let nested = class.texts(field::CLASS_NESTED).filter_map(|name| nested_class(own, name));
        nested.chain(class.class_names(field::CLASS_SEALED).filter_map(|name| name.class())).collect()
    }
}

pub fn nested_class(outer: Type, simple_name: Symbol) -> Option<Type> {
    Type::named(&[outer.name(), b"$", simple_name.bytes()].concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::strings::ClassName;
    use crate::wire::Value;

    fn annotation(message: &Message) -> Annotation {
        let mut annotation =
            Annotation { ty: Type::named(b"kotlin/Metadata").unwrap(), elements: Vec::new() };
        let version = [2, 0, 0].map(|part| ElementValue::Number(b'I', Constant::Int(part)));
        set_element(&mut annotation, "mv", ElementValue::Array(version.into()));
        write_message(&mut annotation, message);
        annotation
    }

    /// A class with a name of each spelling, and a field that the schema does not know.
    fn sample(unknown_bytes: usize) -> Message {
        let names =
            [("a/B.C", false), ("a/B$1", true), ("a/B$C", false), ("kotlin/collections/Map.Entry", false)];
        let class = |(text, is_local): (&str, bool)| {
            (field::CLASS_SEALED, Value::Class(ClassName { text: text.into(), is_local }))
        };
        let mut fields = names.map(class).to_vec();
        fields.extend([
            (field::CLASS_NESTED, Value::Text("C".into())),
            (777, Value::Bytes(vec![0xff; unknown_bytes])),
        ]);
        Message { schema: Schema::Class, fields }
    }

    #[test]
    fn names_and_unknown_fields_come_back_though_they_need_several_strings() {
        let (message, written) = (sample(70_000), annotation(&sample(70_000)));
        assert!(strings(&written, "d1").iter().all(|text| text.bytes().len() <= usize::from(u16::MAX)));
        assert_eq!(Metadata::read(&written).unwrap().message, Some(message));
    }

    #[test]
    fn damaged_data_is_an_error_or_other_metadata() {
        let mut written = annotation(&sample(2));
        let units: Vec<u16> = strings(&written, "d1")[0].utf16().collect();
        let mut errors = 0;
        for (index, unit) in (0..units.len()).flat_map(|index| (0..=0x100).map(move |unit| (index, unit))) {
            let damaged = [&units[..index], &[unit], &units[index + 1..]].concat();
            set_element(&mut written, "d1", string_array([Symbol::from_utf16(damaged)]));
            errors += usize::from(Metadata::read(&written).map(|metadata| metadata.declarations()).is_err());
        }
        assert!(errors > units.len());
    }
}
