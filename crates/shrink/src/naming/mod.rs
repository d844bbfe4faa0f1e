//! The name that each class and member has in the output.

use cortado_model::{FieldId, MethodRef, Result, Symbol, Type};

use crate::{Config, Program};

#[derive(Default)]
pub struct Names {}

impl Names {
    pub(crate) fn choose(_program: &Program, _config: &Config) -> Result<Self> {
        Ok(Self::default())
    }

    /// `ty` is a class, and not an array.
    pub fn class(&self, ty: Type) -> Type {
        ty
    }

    pub fn field(&self, field: FieldId) -> Symbol {
        field.name
    }

    /// `method` names the class that declares it.
    pub fn method(&self, method: MethodRef) -> Symbol {
        method.name
    }
}
