//! Which classes a value can have, and which it is likely to have.

mod flow;
mod interfaces;
mod mixture;
mod sources;

use cortado_ir::{Body, Constant, Op, StaticType, Value};
use cortado_model::{Classes, Type};

pub(crate) use flow::TypeFlow;
pub(crate) use mixture::Mixture;
pub(crate) use sources::{Merges, Place, Source};

use crate::ClosedWorld;

/// The most classes that a set lists.
const CLASS_LIMIT: usize = 8;

impl ClosedWorld<'_> {
    /// The exact classes that a reference can have unless it is null, or `None` if they are not bounded.
    pub(crate) fn classes_of(&self, body: &Body, value: Value) -> Option<Vec<Type>> {
        let value = body.resolve(value);
        match body[value].op {
            Op::New(ty) | Op::NewArray(ty) => Some(vec![ty]),
            Op::Const(Constant::String(_)) => Some(vec![Type::string()]),
            Op::ClassConstant(_) => Some(vec![Type::class()]),
            _ => {
                let StaticType::Of(ty) = body.static_type(value) else { return None };
                let is_class = self.class(ty).is_some_and(|class| !class.is_interface());
                let instances = self.instances(ty);
                (is_class && ty != Type::object() && instances.len() <= CLASS_LIMIT)
                    .then(|| instances.to_vec())
            }
        }
    }
}
