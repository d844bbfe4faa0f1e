//! Attributes apart from any constant pool, so that they can be followed, edited and written into another class.

mod read;

use std::ops::{BitAnd, BitOr, Sub};

use cortado_ir::Constant;
use cortado_model::{Access, MethodRef, Symbol, Type};

use crate::outline::InnerClass;

macro_rules! attribute_kinds {
    ($($kind:ident)*) => {
        /// Named as in JVMS 4.7.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum AttributeKind { $($kind),* }

        impl AttributeKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            fn named(name: &[u8]) -> Option<Self> {
                $(if name == stringify!($kind).as_bytes() {
                    return Some(Self::$kind);
                })*
                None
            }

            pub fn name(self) -> &'static str {
                [$(stringify!($kind)),*][self as usize]
            }
        }
    };
}

attribute_kinds! {
    Signature Exceptions MethodParameters ConstantValue Deprecated Synthetic
    RuntimeVisibleAnnotations RuntimeVisibleParameterAnnotations RuntimeVisibleTypeAnnotations AnnotationDefault
    RuntimeInvisibleAnnotations RuntimeInvisibleParameterAnnotations RuntimeInvisibleTypeAnnotations
    SourceFile SourceDebugExtension InnerClasses EnclosingMethod Record PermittedSubclasses NestHost NestMembers
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AttributeKinds(u32);

impl AttributeKinds {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self::of(AttributeKind::ALL);

    pub const fn of(kinds: &[AttributeKind]) -> Self {
        match kinds {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    #[inline]
    pub fn contains(self, kind: AttributeKind) -> bool {
        self.0 & 1 << kind as u32 != 0
    }
}

impl FromIterator<AttributeKind> for AttributeKinds {
    fn from_iter<I: IntoIterator<Item = AttributeKind>>(kinds: I) -> Self {
        kinds.into_iter().fold(Self::NONE, |set, kind| set | Self::of(&[kind]))
    }
}

impl BitOr for AttributeKinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for AttributeKinds {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for AttributeKinds {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParsedAttribute {
    pub kind: AttributeKind,
    pub content: Content,
}

impl AttributeKind {
    pub fn with(self, content: Content) -> ParsedAttribute {
        ParsedAttribute { kind: self, content }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// Nothing that refers to the constant pool.
    Bytes(Box<[u8]>),
    Constant(Constant),
    Text(Symbol),
    Signature(Symbol),
    Class(Type),
    Classes(Vec<Type>),
    Parameters(Vec<(Option<Symbol>, Access)>),
    Annotations(Vec<Annotation>),
    ParameterAnnotations(Vec<Vec<Annotation>>),
    TypeAnnotations(Vec<TypeAnnotation>),
    Value(ElementValue),
    InnerClasses(Vec<InnerClass>),
    Enclosing(Type, Option<MethodRef>),
    Record(Vec<RecordComponent>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    pub ty: Type,
    pub elements: Vec<(Symbol, ElementValue)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeAnnotation {
    /// The bytes of `target_type`, `target_info` and `target_path`.
    pub target: Box<[u8]>,
    pub annotation: Annotation,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ElementValue {
    /// With the descriptor of its primitive type.
    Number(u8, Constant),
    String(Symbol),
    Enum(Type, Symbol),
    Class(Type),
    Annotation(Annotation),
    Array(Vec<ElementValue>),
}

impl ElementValue {
    pub(crate) fn tag(&self) -> u8 {
        match self {
            Self::Number(descriptor, _) => *descriptor,
            Self::String(_) => b's',
            Self::Enum(..) => b'e',
            Self::Class(_) => b'c',
            Self::Annotation(_) => b'@',
            Self::Array(_) => b'[',
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordComponent {
    pub name: Symbol,
    pub ty: Type,
    pub attributes: Vec<ParsedAttribute>,
}

/// What the tables of local variables say of the receiver or a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParameterName {
    pub slot: u16,
    pub name: Symbol,
    pub ty: Type,
    pub signature: Option<Symbol>,
}
