//! A class and its members, with annotations and constants.
//!
//! DEX does not record whether a method's owner is an interface, nor where a field is declared. So two
//! handles that differ only in that are one item of a file, and the reader leaves both facts unset.

use cortado_model::{Access, FieldRef, MethodHandle, MethodRef, Primitive, Proto, Shape, Symbol, Type};

use crate::Code;

/// The JVM's flags, and two more for methods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(pub u32);

impl Flags {
    pub const CONSTRUCTOR: u32 = 0x1_0000;
    pub const DECLARED_SYNCHRONIZED: u32 = 0x2_0000;

    #[inline]
    pub fn access(self) -> Access {
        Access::from_bits_retain(self.0 as u16)
    }
}

impl From<Access> for Flags {
    fn from(access: Access) -> Self {
        Self(access.bits().into())
    }
}

/// Members and annotations are in any order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    pub ty: Type,
    pub flags: Flags,
    pub superclass: Option<Type>,
    pub interfaces: Vec<Type>,
    pub source_file: Option<Symbol>,
    pub annotations: Vec<AnnotationItem>,
    pub fields: Vec<Field>,
    pub methods: Vec<Method>,
}

impl Class {
    pub fn supertypes(&self) -> impl Iterator<Item = Type> {
        self.superclass.into_iter().chain(self.interfaces.iter().copied())
    }

    /// Removes the annotations that only tools read. Those of `dalvik.annotation` stay, since ART reads
    /// `FastNative` and the like at that visibility.
    pub fn drop_build_annotations(&mut self) {
        let filter = |set: &mut Vec<AnnotationItem>| {
            let is_for_art =
                |item: &AnnotationItem| item.annotation.ty.name().starts_with(b"dalvik/annotation/");
            set.retain(|item| item.visibility != Visibility::Build || is_for_art(item));
            set.shrink_to_fit();
        };
        filter(&mut self.annotations);
        self.fields.iter_mut().for_each(|field| filter(&mut field.annotations));
        for method in &mut self.methods {
            filter(&mut method.annotations);
            method.parameter_annotations.iter_mut().for_each(filter);
            if method.parameter_annotations.iter().all(Vec::is_empty) {
                method.parameter_annotations = Vec::new();
            }
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub reference: FieldRef,
    pub flags: Flags,
    /// Of a static field. `None` is the zero of its type.
    pub value: Option<EncodedValue>,
    pub annotations: Vec<AnnotationItem>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Method {
    pub reference: MethodRef,
    pub flags: Flags,
    pub code: Option<Code>,
    pub annotations: Vec<AnnotationItem>,
    pub parameter_annotations: Vec<Vec<AnnotationItem>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Visibility {
    Build,
    Runtime,
    System,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AnnotationItem {
    pub visibility: Visibility,
    pub annotation: Annotation,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Annotation {
    pub ty: Type,
    pub elements: Vec<(Symbol, EncodedValue)>,
}

/// Floats are held as bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum EncodedValue {
    Byte(i8),
    Short(i16),
    Char(u16),
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    MethodType(Proto),
    MethodHandle(MethodHandle),
    String(Symbol),
    Type(Type),
    Field(FieldRef),
    Method(MethodRef),
    Enum(FieldRef),
    Array(Vec<EncodedValue>),
    Annotation(Annotation),
    Null,
    Boolean(bool),
}

impl EncodedValue {
    /// What a field of this type holds before it is written.
    pub fn zero(ty: Type) -> Self {
        Self::from_bits(ty, 0)
    }

    /// The value of a primitive type with these low bits, as a store to a field narrows them. Null for other types.
    pub fn from_bits(ty: Type, bits: i64) -> Self {
        match ty.shape {
            Shape::Primitive(Primitive::Boolean) => Self::Boolean(bits & 1 != 0),
            Shape::Primitive(Primitive::Byte) => Self::Byte(bits as i8),
            Shape::Primitive(Primitive::Short) => Self::Short(bits as i16),
            Shape::Primitive(Primitive::Char) => Self::Char(bits as u16),
            Shape::Primitive(Primitive::Int) => Self::Int(bits as i32),
            Shape::Primitive(Primitive::Long) => Self::Long(bits),
            Shape::Primitive(Primitive::Float) => Self::Float(bits as u32),
            Shape::Primitive(Primitive::Double) => Self::Double(bits as u64),
            Shape::Primitive(Primitive::Void) | Shape::Class | Shape::Array(_) => Self::Null,
        }
    }
}

/// The operand of `invoke-custom`. A VM links each item once, so equal sites are not shared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CallSite {
    pub bootstrap: MethodHandle,
    pub name: Symbol,
    pub proto: Proto,
    pub arguments: Vec<EncodedValue>,
}
