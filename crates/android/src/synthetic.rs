//! The classes that lowering adds. Each has the name of its origin and a suffix that no compiler of source
//! gives, so classes that are compiled apart never add two with one name, unless they are equal.

use cortado_classfile::{Definition, FieldDefinition};
use cortado_model::{Access, Declaration, FieldInfo, FieldRef, Type};

/// The name of every [`Sharing::Shared`] class begins with it.
pub const SHARED_PACKAGE: &str = "-cortado/";
/// What stands for `java.lang.Record`. Descriptors mention it, so it has the name that D8 gives it.
pub(crate) const RECORD_BASE: &str = "com/android/tools/r8/RecordTag";

#[derive(Clone, Debug)]
pub struct Synthetic {
    pub class: Definition,
    /// The class of the input that needed it.
    pub host: Type,
    pub sharing: Sharing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// Only its host gives it.
    Private,
    /// Any number of hosts give equal copies, and one is kept.
    Shared,
    /// As `Shared`, but its identity matters, so it is one of D8's global synthetics.
    Global,
}

impl Sharing {
    /// Tells by its name whether a class that is met twice is a copy. An ordinary class is `Private`.
    pub fn of(ty: Type) -> Self {
        match ty.name() {
            name if name.starts_with(SHARED_PACKAGE.as_bytes()) => Self::Shared,
            name if name == RECORD_BASE.as_bytes() => Self::Global,
            _ => Self::Private,
        }
    }
}

/// With no members yet.
pub(crate) fn empty_class(ty: Type) -> Definition {
    Definition {
        ty,
        access: Access::PUBLIC | Access::FINAL | Access::SYNTHETIC,
        superclass: Some(Type::object()),
        interfaces: Vec::new(),
        fields: Vec::new(),
        methods: Vec::new(),
        attributes: Vec::new(),
    }
}

pub(crate) fn suffixed(host: Type, suffix: &str) -> Type {
    Type::named(&[host.name(), suffix.as_bytes()].concat()).expect("it is as valid as the host's name")
}

pub(crate) fn add_field(class: &mut Definition, info: FieldInfo) -> FieldRef {
    class.fields.push(FieldDefinition { info, constant: None, attributes: Vec::new() });
    declared_field(class.ty, info)
}

pub(crate) fn declared_field(holder: Type, FieldInfo { name, ty, access }: FieldInfo) -> FieldRef {
    FieldRef::new(holder, name, ty, Some(Declaration { holder, access }))
}
