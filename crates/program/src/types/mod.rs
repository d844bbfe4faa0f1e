//! Which classes a value can have.

use cortado_ir::{Body, Constant, Op, StaticType, Value};
use cortado_model::{Classes, Shape, Type};

use crate::{Class, ClosedWorld};

/// The most classes that a set lists.
const CLASS_LIMIT: usize = 8;

impl ClosedWorld<'_> {
    /// The exact classes that a reference can have unless it is null, or `None` if they are not bounded.
    pub fn classes_of(&self, body: &Body, value: Value) -> Option<Vec<Type>> {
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

    /// A guess at the classes of a reference that is an instance of `bound`, likeliest first. It proves nothing.
    pub fn likely_classes_of(&self, body: &Body, value: Value, bound: Type) -> Vec<Type> {
        let is_own =
            |ty: &Type| ty.shape == Shape::Class && self.universe.get(*ty).is_some_and(Class::is_program);
        self.classes_of(body, value).unwrap_or_else(|| {
            self.instances(bound).iter().copied().filter(is_own).take(CLASS_LIMIT).collect()
        })
    }
}
