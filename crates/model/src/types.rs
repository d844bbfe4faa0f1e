//! Types and method descriptors (JVMS 4.3), interned and parsed once.

use std::fmt;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::Symbol;
use crate::intern::{Interner, handle};
use crate::symbol::write_text;

/// What a value is to the JVM's instructions (JVMS 2.11.1). `Void` is the absence of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
    Void,
}

impl Kind {
    /// How many locals or stack words a value takes.
    #[inline]
    pub fn width(self) -> u16 {
        match self {
            Self::Void => 0,
            Self::Int | Self::Float | Self::Reference => 1,
            Self::Long | Self::Double => 2,
        }
    }

    /// `float` or `double`.
    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    pub fn name(self) -> &'static str {
        ["int", "long", "float", "double", "ref", "void"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Primitive {
    Boolean,
    Char,
    Float,
    Double,
    Byte,
    Short,
    Int,
    Long,
    Void,
}

impl Primitive {
    /// The element types of arrays, in the order of `newarray`'s operand.
    pub const ELEMENTS: [Self; 8] = [
        Self::Boolean,
        Self::Char,
        Self::Float,
        Self::Double,
        Self::Byte,
        Self::Short,
        Self::Int,
        Self::Long,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Primitive(Primitive),
    Class,
    Array(Type),
}

pub struct TypeData {
    name: &'static [u8],
    package_length: u32,
    pub shape: Shape,
    pub kind: Kind,
    /// Small and distinct, for side tables. It varies between runs.
    pub index: usize,
}

handle! {
    /// A primitive, class or array type.
    Type => TypeData
}

static REFERENCE_TYPES: Interner<TypeData, 64> = Interner::new();
static NEXT_INDEX: AtomicUsize = AtomicUsize::new(PRIMITIVES.len());
static PRIMITIVES: [TypeData; 9] = {
    const fn data(name: &'static [u8], primitive: Primitive, kind: Kind) -> TypeData {
        TypeData {
            name,
            package_length: 0,
            shape: Shape::Primitive(primitive),
            kind,
            index: primitive as usize,
        }
    }
    [
        data(b"Z", Primitive::Boolean, Kind::Int),
        data(b"C", Primitive::Char, Kind::Int),
        data(b"F", Primitive::Float, Kind::Float),
        data(b"D", Primitive::Double, Kind::Double),
        data(b"B", Primitive::Byte, Kind::Int),
        data(b"S", Primitive::Short, Kind::Int),
        data(b"I", Primitive::Int, Kind::Int),
        data(b"J", Primitive::Long, Kind::Long),
        data(b"V", Primitive::Void, Kind::Void),
    ]
};

/// JVMS 4.3.2 and 4.3.3.
const MAX_DIMENSIONS: usize = 255;
const MAX_PARAMETER_WORDS: usize = 255;

macro_rules! well_known {
    ($($function:ident = $name:literal;)*) => {$(
        #[inline]
        pub fn $function() -> Self {
            static TYPE: LazyLock<Type> = LazyLock::new(|| Type::named($name).expect("a valid name"));
            *TYPE
        }
    )*};
}

impl Type {
    well_known! {
        object = b"java/lang/Object";
        string = b"java/lang/String";
        class = b"java/lang/Class";
        throwable = b"java/lang/Throwable";
        cloneable = b"java/lang/Cloneable";
        serializable = b"java/io/Serializable";
        method_type = b"java/lang/invoke/MethodType";
        method_handle = b"java/lang/invoke/MethodHandle";
    }

    #[inline]
    pub fn primitive(primitive: Primitive) -> Self {
        Self(&PRIMITIVES[primitive as usize])
    }

    /// The type that a `CONSTANT_Class` names: `java/lang/String`, or a descriptor for an array.
    pub fn named(name: &[u8]) -> Option<Self> {
        let create = || {
            let shape = match name {
                [] => return None,
                [b'[', ..] if name.iter().take_while(|&&c| c == b'[').count() > MAX_DIMENSIONS => {
                    return None;
                }
                [b'[', element @ ..] => {
                    Shape::Array(Self::parse(element).filter(|ty| ty.kind != Kind::Void)?)
                }
                _ => Shape::Class,
            };
            let index = NEXT_INDEX.fetch_add(1, Ordering::Relaxed);
            let package_length = name.iter().rposition(|&c| c == b'/').unwrap_or(0) as u32;
            Some(TypeData { name: name.to_vec().leak(), package_length, shape, kind: Kind::Reference, index })
        };
        REFERENCE_TYPES.get_or_create(name, |other| other.name == name, create).map(Self)
    }

    /// [`Type::named`], for a name in the compiler's own source.
    pub fn known(name: &str) -> Self {
        Self::named(name.as_bytes()).expect("a valid name")
    }

    /// The class that `Class.forName` finds under this name, such as `java.util.Map$Entry`.
    pub fn from_binary_name(name: &[u8]) -> Option<Self> {
        Self::named(&name.iter().map(|&byte| if byte == b'.' { b'/' } else { byte }).collect::<Vec<_>>())
    }

    /// What `Class.getName` returns for a class or an array.
    pub fn binary_name(self) -> Symbol {
        Symbol::new(
            &self.name().iter().map(|&byte| if byte == b'/' { b'.' } else { byte }).collect::<Vec<_>>(),
        )
    }

    /// As rules, mappings and messages write it: `int`, `java.util.Map$Entry[]`.
    pub fn source_name(self) -> String {
        const KEYWORDS: [&str; 9] =
            ["boolean", "char", "float", "double", "byte", "short", "int", "long", "void"];
        match self.shape {
            Shape::Primitive(primitive) => KEYWORDS[primitive as usize].to_owned(),
            Shape::Class => self.to_string().replace('/', "."),
            Shape::Array(element) => element.source_name() + "[]",
        }
    }

    /// The type with `replace` applied to the class under its array dimensions.
    #[inline]
    #[must_use]
    pub fn map_base(self, replace: &impl Fn(Self) -> Self) -> Self {
        match self.shape {
            Shape::Primitive(_) => self,
            Shape::Class => replace(self),
            Shape::Array(element) => match element.map_base(replace) {
                same if same == element => self,
                other => other.array_of().expect("it has no more dimensions than before"),
            },
        }
    }

    /// The type of a field descriptor, or `V`.
    pub fn parse(descriptor: &[u8]) -> Option<Self> {
        match descriptor {
            [b'L', b'[', ..] => None,
            [b'L', name @ .., b';'] => Self::named(name),
            [b'[', ..] => Self::named(descriptor),
            [letter] => PRIMITIVES.iter().find(|data| data.name[0] == *letter).map(Self),
            _ => None,
        }
    }

    /// The inverse of [`Type::named`]; for a primitive, its descriptor.
    #[inline]
    pub fn name(self) -> &'static [u8] {
        self.0.name
    }

    pub fn descriptor(self) -> Vec<u8> {
        let mut descriptor = Vec::with_capacity(self.name().len() + 2);
        self.append_descriptor(&mut descriptor);
        descriptor
    }

    #[inline]
    pub fn append_descriptor(self, out: &mut Vec<u8>) {
        let is_class = self.shape == Shape::Class;
        out.extend(is_class.then_some(b'L'));
        out.extend_from_slice(self.name());
        out.extend(is_class.then_some(b';'));
    }

    pub fn has_descriptor(self, descriptor: &[u8]) -> bool {
        match (self.shape, descriptor) {
            (Shape::Class, [b'L', name @ .., b';']) => name == self.name(),
            (Shape::Class, _) => false,
            _ => descriptor == self.name(),
        }
    }

    /// `None` past 255 dimensions.
    pub fn array_of(self) -> Option<Self> {
        Self::named(&[b"[", &self.descriptor()[..]].concat())
    }

    #[inline]
    pub fn element(self) -> Option<Self> {
        match self.shape {
            Shape::Array(element) => Some(element),
            Shape::Primitive(_) | Shape::Class => None,
        }
    }

    /// The type under all array dimensions.
    pub fn base(mut self) -> Self {
        while let Some(element) = self.element() {
            self = element;
        }
        self
    }

    #[inline]
    pub fn package(self) -> &'static [u8] {
        &self.name()[..self.package_length as usize]
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_text(self.name(), f)
    }
}

pub struct ProtoData {
    pub descriptor: Box<[u8]>,
    pub parameters: Box<[Type]>,
    pub result: Type,
    /// The parameters' total [`Kind::width`], without a receiver.
    pub parameter_words: u16,
}

handle! {
    /// A method descriptor.
    Proto => ProtoData
}

static PROTOS: Interner<ProtoData, 128> = Interner::new();

impl Proto {
    #[inline]
    pub fn parameters(self) -> &'static [Type] {
        &self.0.parameters
    }

    /// `None` past 255 words of parameters.
    pub fn new(parameters: impl IntoIterator<Item = Type>, result: Type) -> Option<Self> {
        let mut descriptor = vec![b'('];
        parameters.into_iter().for_each(|ty| ty.append_descriptor(&mut descriptor));
        descriptor.push(b')');
        result.append_descriptor(&mut descriptor);
        Self::parse(&descriptor)
    }

    /// The parameters, then the result.
    #[inline]
    pub fn types(self) -> impl Iterator<Item = Type> {
        self.parameters().iter().copied().chain([self.result])
    }

    /// As [`Type::map_base`], for each type. `replace` must keep widths.
    #[must_use]
    pub fn map_bases(self, replace: &impl Fn(Type) -> Type) -> Self {
        if self.types().all(|ty| ty.map_base(replace) == ty) {
            return self;
        }
        let parameters = self.parameters().iter().map(|ty| ty.map_base(replace));
        Self::new(parameters, self.result.map_base(replace)).expect("it has as many words as before")
    }

    pub fn parse(descriptor: &[u8]) -> Option<Self> {
        let create = || {
            let mut rest = descriptor.strip_prefix(b"(")?;
            let mut parameters = Vec::new();
            while *rest.first()? != b')' {
                let base = rest.iter().position(|&c| c != b'[')?;
                let last = if rest[base] == b'L' { rest.iter().position(|&c| c == b';')? } else { base };
                parameters.push(Type::parse(&rest[..=last]).filter(|ty| ty.kind != Kind::Void)?);
                rest = &rest[last + 1..];
            }
            let words: usize = parameters.iter().map(|ty| usize::from(ty.kind.width())).sum();
            (words <= MAX_PARAMETER_WORDS).then_some(ProtoData {
                descriptor: descriptor.into(),
                parameters: parameters.into(),
                result: Type::parse(&rest[1..])?,
                parameter_words: words as u16,
            })
        };
        PROTOS.get_or_create(descriptor, |other| *other.descriptor == *descriptor, create).map(Self)
    }
}

impl fmt::Display for Proto {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_text(&self.descriptor, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descriptors_parse_into_shared_types() {
        let proto = Proto::parse(b"(J[[Ljava/lang/String;LI;)V").unwrap();
        assert_eq!(proto.parameter_words, 4);
        assert_eq!(proto.parameters[1].base(), Type::string());
        assert_eq!(proto.parameters[2].shape, Shape::Class);
        assert_eq!(Type::string().array_of().unwrap().array_of(), Some(proto.parameters[1]));
    }

    #[test]
    fn malformed_descriptors_are_refused() {
        for bad in ["", "(", "()", "(V)V", "(L;)V", "(La)V", "([)V", "()[V", "()II", "(L[I;)V"] {
            assert_eq!(Proto::parse(bad.as_bytes()), None, "{bad}");
        }
        assert_eq!(Type::parse(format!("{}I", "[".repeat(256)).as_bytes()), None);
    }
}
