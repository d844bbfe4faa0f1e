//! The access modes of a `VarHandle`.

use cortado_model::{Primitive, Type};

/// Reads and writes carry their ordering, as a suffix of `Unsafe`'s names. Updates carry none: the volatile
/// form of each is a legal form of the weaker ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Get(&'static str),
    Set(&'static str),
    CompareAndSet,
    CompareAndExchange,
    GetAndSet,
    GetAndAdd,
    /// `Or`, `And` or `Xor`.
    Bitwise(&'static str),
}

impl Mode {
    pub fn parse(name: &[u8]) -> Option<Self> {
        let name = std::str::from_utf8(name).ok()?;
        let orderings = ["Volatile", "Acquire", "Release", "Opaque", "Plain", ""];
        let (stem, ordering) =
            orderings.into_iter().find_map(|suffix| Some((name.strip_suffix(suffix)?, suffix)))?;
        Some(match (stem, ordering) {
            ("get", "" | "Volatile" | "Acquire" | "Opaque") => Self::Get(ordering),
            ("set", "" | "Volatile" | "Release" | "Opaque") => Self::Set(ordering),
            ("compareAndSet" | "weakCompareAndSet", _) => Self::CompareAndSet,
            ("compareAndExchange", _) => Self::CompareAndExchange,
            ("getAndSet", _) => Self::GetAndSet,
            ("getAndAdd", _) => Self::GetAndAdd,
            ("getAndBitwiseOr", _) => Self::Bitwise("Or"),
            ("getAndBitwiseAnd", _) => Self::Bitwise("And"),
            ("getAndBitwiseXor", _) => Self::Bitwise("Xor"),
            _ => return None,
        })
    }

    /// How many values follow the coordinates. The last is the one that may be stored.
    pub fn value_count(self) -> usize {
        match self {
            Self::Get(_) => 0,
            Self::Set(_) | Self::GetAndSet | Self::GetAndAdd | Self::Bitwise(_) => 1,
            Self::CompareAndSet | Self::CompareAndExchange => 2,
        }
    }

    pub fn result(self, variable: Type) -> Type {
        match self {
            Self::Set(_) => Type::primitive(Primitive::Void),
            Self::CompareAndSet => Type::primitive(Primitive::Boolean),
            _ => variable,
        }
    }

    pub fn writes(self) -> bool {
        !matches!(self, Self::Get(_))
    }

    pub fn is_plain(self) -> bool {
        matches!(self, Self::Get("") | Self::Set(""))
    }
}
