//! What the compiler knows about a class without looking at its code.

use crate::{Symbol, Type};

bitflags::bitflags! {
    /// The `access_flags` of a class, field or method (JVMS 4.1, 4.5, 4.6).
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Access: u16 {
        const PUBLIC = 0x0001;
        const PRIVATE = 0x0002;
        const PROTECTED = 0x0004;
        const STATIC = 0x0008;
        const FINAL = 0x0010;
        const SYNCHRONIZED = 0x0020;
        const VOLATILE = 0x0040;
        const NATIVE = 0x0100;
        const INTERFACE = 0x0200;
        const ABSTRACT = 0x0400;
        const ANNOTATION = 0x2000;
        const ENUM = 0x4000;
    }
}

/// Bits that only compilers and reflection look at, or whose meaning depends on the kind of item.
impl Access {
    pub const BRIDGE: Self = Self::VOLATILE;
    pub const TRANSIENT: Self = Self::from_bits_retain(0x0080);
    pub const VARARGS: Self = Self::TRANSIENT;
    pub const STRICT: Self = Self::from_bits_retain(0x0800);
    pub const SYNTHETIC: Self = Self::from_bits_retain(0x1000);
    pub const VISIBILITY: Self = Self::PUBLIC.union(Self::PROTECTED).union(Self::PRIVATE);

    #[inline]
    pub fn is_package_private(self) -> bool {
        !self.intersects(Self::VISIBILITY)
    }

    #[must_use]
    pub fn made_public(self) -> Self {
        self.difference(Self::VISIBILITY) | Self::PUBLIC
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Program,
    /// The platform, which is there at run time.
    Library,
    /// A dependency, which may be optional and so absent at run time.
    ClassPath,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FieldInfo {
    pub name: Symbol,
    pub ty: Type,
    pub access: Access,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassInfo {
    pub ty: Type,
    pub access: Access,
    pub superclass: Option<Type>,
    pub interfaces: Box<[Type]>,
    pub fields: Box<[FieldInfo]>,
    /// Whether only `<clinit>` may write its static finals, which the JVM enforces from version 53.
    pub has_strict_finals: bool,
    pub origin: Origin,
}

impl ClassInfo {
    #[inline]
    pub fn is_interface(&self) -> bool {
        self.access.contains(Access::INTERFACE)
    }

    /// Interfaces first, which is the order of field look-up (JVMS 5.4.3.2).
    pub fn supertypes(&self) -> impl Iterator<Item = Type> {
        self.interfaces.iter().copied().chain(self.superclass)
    }
}
