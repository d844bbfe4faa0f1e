//! Symbolic references to fields, methods and dynamically linked things (JVMS 5.1).

use std::fmt;

use crate::intern::{Interner, handle};
use crate::{Access, Proto, Symbol, Type};

/// Where a field reference leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Declaration {
    pub holder: Type,
    pub access: Access,
}

/// A field as its class declares it. Unlike a [`FieldRef`], it does not change with the field's flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FieldId {
    pub holder: Type,
    pub name: Symbol,
    pub ty: Type,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FieldData {
    /// The class that the reference names, which may only inherit the field.
    pub owner: Type,
    pub name: Symbol,
    pub ty: Type,
    /// `None` when a class is missing: such a field may be any field, and volatile.
    pub declaration: Option<Declaration>,
}

handle! {
    /// A field as an instruction names it, with the result of resolving it.
    FieldRef => FieldData
}

impl FieldRef {
    pub fn new(owner: Type, name: Symbol, ty: Type, declaration: Option<Declaration>) -> Self {
        static FIELDS: Interner<FieldData, 256> = Interner::new();
        Self(FIELDS.intern(FieldData { owner, name, ty, declaration }))
    }

    /// `None` when the reference did not resolve.
    #[inline]
    pub fn id(self) -> Option<FieldId> {
        Some(FieldId { holder: self.declaration?.holder, name: self.name, ty: self.ty })
    }

    /// The one reference shared by all that lead to this field.
    #[inline]
    pub fn canonical(self) -> Option<Self> {
        let holder = self.declaration?.holder;
        Some(if holder == self.owner {
            self
        } else {
            Self::new(holder, self.name, self.ty, self.declaration)
        })
    }
}

impl fmt::Display for FieldRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}:{}", self.owner, self.name, Symbol::new(&self.ty.descriptor()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MethodData {
    pub owner: Type,
    pub name: Symbol,
    pub proto: Proto,
    pub owner_is_interface: bool,
}

handle! {
    /// A method as an instruction names it.
    MethodRef => MethodData
}

impl MethodRef {
    pub fn new(owner: Type, name: Symbol, proto: Proto, owner_is_interface: bool) -> Self {
        static METHODS: Interner<MethodData, 512> = Interner::new();
        Self(METHODS.intern(MethodData { owner, name, proto, owner_is_interface }))
    }

    #[inline]
    pub fn is_constructor(self) -> bool {
        self.name.bytes() == b"<init>"
    }

    #[inline]
    pub fn is_class_initializer(self) -> bool {
        self.name.bytes() == b"<clinit>"
    }
}

impl fmt::Display for MethodRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}{}", self.owner, self.name, self.proto)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Referent {
    Field(FieldRef),
    Method(MethodRef),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MethodHandleData {
    /// From `REF_getField` (1) to `REF_invokeInterface` (9), JVMS 5.4.3.5.
    pub reference_kind: u8,
    pub referent: Referent,
}

handle! {
    /// A `CONSTANT_MethodHandle`.
    MethodHandle => MethodHandleData
}

impl MethodHandle {
    pub fn new(reference_kind: u8, referent: Referent) -> Self {
        static HANDLES: Interner<MethodHandleData, 16> = Interner::new();
        Self(HANDLES.intern(MethodHandleData { reference_kind, referent }))
    }
}

impl fmt::Display for MethodHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.referent {
            Referent::Field(field) => write!(f, "{} {field}", self.reference_kind),
            Referent::Method(method) => write!(f, "{} {method}", self.reference_kind),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CallSiteData {
    /// The class whose `BootstrapMethods` table `bootstrap` indexes.
    pub holder: Type,
    pub bootstrap: u16,
    pub name: Symbol,
    pub proto: Proto,
}

handle! {
    /// The operand of `invokedynamic`. Its bootstrap arguments stay in the class until someone asks.
    CallSite => CallSiteData
}

impl CallSite {
    pub fn new(holder: Type, bootstrap: u16, name: Symbol, proto: Proto) -> Self {
        static SITES: Interner<CallSiteData, 16> = Interner::new();
        Self(SITES.intern(CallSiteData { holder, bootstrap, name, proto }))
    }
}

impl fmt::Display for CallSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{} {}{}", self.holder, self.bootstrap, self.name, self.proto)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DynamicConstantData {
    pub holder: Type,
    /// Its index in the holder's constant pool. Equal entries resolve separately and may differ.
    pub entry: u16,
    pub ty: Type,
}

handle! {
    /// A `CONSTANT_Dynamic`.
    DynamicConstant => DynamicConstantData
}

impl DynamicConstant {
    pub fn new(holder: Type, entry: u16, ty: Type) -> Self {
        static CONSTANTS: Interner<DynamicConstantData, 1> = Interner::new();
        Self(CONSTANTS.intern(DynamicConstantData { holder, entry, ty }))
    }
}

impl fmt::Display for DynamicConstant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}:{}", self.holder, self.entry, Symbol::new(&self.ty.descriptor()))
    }
}
