//! Encoded values as constants and as the elements of annotations.

use cortado_classfile::{Annotation, ElementValue};
use cortado_dexfile::EncodedValue;
use cortado_ir::Constant;
use cortado_model::{Symbol, Type};

pub(crate) fn fits_class_file(text: Symbol) -> bool {
    text.bytes().len() <= usize::from(u16::MAX)
}

/// With the descriptor of its type.
pub(crate) fn number(value: &EncodedValue) -> Option<(u8, Constant)> {
    Some(match *value {
        EncodedValue::Boolean(value) => (b'Z', Constant::Int(value.into())),
        EncodedValue::Byte(value) => (b'B', Constant::Int(value.into())),
        EncodedValue::Short(value) => (b'S', Constant::Int(value.into())),
        EncodedValue::Char(value) => (b'C', Constant::Int(value.into())),
        EncodedValue::Int(value) => (b'I', Constant::Int(value)),
        EncodedValue::Long(value) => (b'J', Constant::Long(value)),
        EncodedValue::Float(bits) => (b'F', Constant::Float(bits)),
        EncodedValue::Double(bits) => (b'D', Constant::Double(bits)),
        _ => return None,
    })
}

/// As the `ConstantValue` of a field of type `ty`, which it suits.
pub(crate) fn constant(value: &EncodedValue, ty: Type) -> Option<Constant> {
    match *value {
        EncodedValue::String(text) => {
            (ty == Type::string() && fits_class_file(text)).then_some(Constant::String(text))
        }
        _ => number(value).map(|(_, constant)| constant),
    }
}

/// `None` if it has a value that no class file's annotation can have.
pub(crate) fn annotation(annotation: &cortado_dexfile::Annotation) -> Option<Annotation> {
    let elements = annotation.elements.iter().map(|(name, value)| Some((*name, element(value)?)));
    Some(Annotation { ty: annotation.ty, elements: elements.collect::<Option<_>>()? })
}

pub(crate) fn element(value: &EncodedValue) -> Option<ElementValue> {
    Some(match value {
        EncodedValue::String(text) if fits_class_file(*text) => ElementValue::String(*text),
        EncodedValue::Type(ty) => ElementValue::Class(*ty),
        EncodedValue::Enum(field) => ElementValue::Enum(field.owner, field.name),
        EncodedValue::Annotation(nested) => ElementValue::Annotation(annotation(nested)?),
        EncodedValue::Array(values) => {
            ElementValue::Array(values.iter().map(element).collect::<Option<_>>()?)
        }
        _ => number(value).map(|(descriptor, constant)| ElementValue::Number(descriptor, constant))?,
    })
}
