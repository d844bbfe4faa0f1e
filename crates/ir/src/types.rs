//! The type that the JVM's verifier gives a reference.
//!
//! Passes keep one rule, from which class-file frames follow without a look at the hierarchy: a reference
//! is replaced only by one whose static type may stand for its own. So a parameter's declared type always
//! suits its arguments and its uses.

use cortado_model::{Classes, Kind, Type};

use crate::{Body, Constant, Op, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StaticType {
    Null,
    /// The verifier does not check interfaces, so one here (or an array of one) proves nothing.
    Of(Type),
    /// It depends on a parameter with no declared type.
    Unknown,
}

impl Body {
    /// `value` must be a reference.
    pub fn static_type(&self, mut value: Value) -> StaticType {
        let mut loads = 0;
        let declared = loop {
            match self[value].op {
                Op::Alias(next) => value = next,
                Op::Copy | Op::Materialize => value = self.operands(value)[0],
                Op::ArrayLoad(_) => (value, loads) = (self.operands(value)[0], loads + 1),
                Op::Const(Constant::Null) => return StaticType::Null,
                Op::Const(_) => break Some(Type::string()),
                Op::Param(ty) | Op::Select(ty) => break ty,
                Op::ClassConstant(_) => break Some(Type::class()),
                Op::MethodTypeConstant(_) => break Some(Type::method_type()),
                Op::MethodHandleConstant(_) => break Some(Type::method_handle()),
                Op::DynamicConstant(constant) => break Some(constant.ty),
                Op::New(ty) | Op::NewArray(ty) | Op::CheckCast(ty) => break Some(ty),
                Op::GetField(field) | Op::GetStatic(field) => break Some(field.ty),
                Op::Invoke(_, _, method) => break Some(method.proto.result),
                Op::InvokeDynamic(site) => break Some(site.proto.result),
                _ => break None,
            }
        };
        let loaded = declared.and_then(|ty| (0..loads).try_fold(ty, |array, _| array.element()));
        loaded.filter(|ty| ty.kind == Kind::Reference).map_or(StaticType::Unknown, StaticType::Of)
    }

    /// Whether code still verifies when `new` takes the place of `old`.
    pub fn may_stand_for(&self, new: Value, old: Value, classes: &dyn Classes) -> bool {
        self[old].kind != Kind::Reference
            || match (self.static_type(new), self.static_type(old)) {
                (StaticType::Null, _) => true,
                (StaticType::Of(new), StaticType::Of(old)) => classes.may_stand_for(new, old),
                _ => false,
            }
    }
}
