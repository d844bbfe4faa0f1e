//! The vocabulary that every other crate shares: names, types, members, the class hierarchy and diagnostics.

mod class;
mod diagnostic;
mod hierarchy;
mod intern;
mod member;
mod symbol;
mod table;
mod types;

pub use class::{Access, ClassInfo, FieldInfo, Origin};
pub use diagnostic::{Diagnostic, Result};
pub use hierarchy::{Answer, Classes, HIERARCHY_LIMIT, too_deep};
pub use member::{
    CallSite, Declaration, DynamicConstant, FieldId, FieldRef, MethodHandle, MethodRef, Referent,
};
pub use symbol::Symbol;
pub use table::TypeTable;
pub use types::{Kind, Primitive, Proto, Shape, Type};
