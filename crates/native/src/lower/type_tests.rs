//! `instanceof`, casts and array stores, each by the cheapest test that the closed world allows.

use std::mem::offset_of;

use cortado_abi::{ClassHeader, class_flags};
use cortado_ir::low::Scalar;
use cortado_ir::{Binary, Body, Condition, Constant, Op, StaticType, Value};
use cortado_model::{Access, Answer, Classes, Kind, Shape, Type};

use cortado_opt::Program;
use cortado_program::ClosedWorld;

use super::{Lowering, signed};
use crate::support::Helper;

const AS_DECLARED_ODDS: f32 = 0.9;

/// How to tell whether an object that is not null has a type.
enum Test {
    Always,
    Never,
    /// It has the type unless the condition holds of these.
    Unless(Condition, [Value; 2]),
    /// It has the type if its class, this value, is that very type. Otherwise only the runtime can say.
    Slow(Value),
}

/// What the static types say of a store into an array. Most arrays have the very class that they are declared with.
#[derive(Clone, Copy)]
pub(super) struct Store {
    /// The type of the elements.
    declared: Type,
    /// Whether the value has it.
    is_verified: bool,
}

impl Store {
    fn unknown() -> Self {
        Self { declared: Type::object(), is_verified: true }
    }

    /// Lowered values have no types, so this must come first.
    pub fn of(world: &ClosedWorld, body: &Body, store: Value) -> Self {
        let type_of = |index: usize| match body.static_type(body.operands(store)[index]) {
            StaticType::Of(ty) if world.universe.exists(ty) => Some(ty),
            _ => None,
        };
        let declared =
            type_of(0).and_then(Type::element).filter(|it| it.shape == Shape::Class && *it != Type::object());
        let Some(declared) = declared else { return Self::unknown() };
        let is_trusted =
            |ty: Type| world.class(ty).is_some_and(|it| !it.is_interface() || world.is_trusted_interface(ty));
        Self {
            declared,
            is_verified: type_of(2)
                .is_some_and(|ty| is_trusted(ty) && world.is_subtype(ty, declared) == Answer::Yes),
        }
    }
}

impl Lowering<'_, '_> {
    fn test(&mut self, object: Value, ty: Type) -> Test {
        let (world, base) = (self.cx.world, ty.base());
        if ty == Type::object() {
            return Test::Always;
        }
        let has_arrays = ty.shape != Shape::Class || ty == Type::cloneable() || ty == Type::serializable();
        let exact = match world.instances(ty) {
            _ if !world.universe.exists(ty) => return Test::Never,
            [] if !has_arrays => return Test::Never,
            &[only] if !has_arrays && !world.is_proxy_template(only) => Some(only),
            _ if base.shape != Shape::Class
                || base != ty && self.is_class(base, |info| info.access.contains(Access::FINAL)) =>
            {
                Some(ty)
            }
            _ => None,
        };
        let class = self.class_of(object);
        if let Some(exact) = exact {
            return Test::Unless(Condition::Ne, [class, self.e.class(exact)]);
        }
        if let Some((first, last)) = self.cx.dispatch.ids(ty) {
            // An unsigned test of the range, as a signed one.
            let id = self.class_field(class, Scalar::Int, offset_of!(ClassHeader, type_id));
            let bias = self.e.int(i32::MIN.wrapping_sub(first as i32));
            return Test::Unless(
                Condition::Gt,
                [self.e.binary(Binary::Add, id, bias), self.e.int(i32::MIN + (last - first) as i32)],
            );
        }
        let (offset, mask) = match self.cx.dispatch.interface_bit(ty) {
            Some(bit) => (bit as usize / 32 * 4, 1 << (bit % 32)),
            None if ty.element() == Some(Type::object()) => {
                (offset_of!(ClassHeader, flags), class_flags::HOLDS_REFERENCES)
            }
            None => return Test::Slow(class),
        };
        let (bits, mask) = (self.class_field(class, Scalar::Int, offset), self.e.int(mask as i32));
        Test::Unless(Condition::Eq, [self.e.binary(Binary::And, bits, mask), self.e.int(0)])
    }

    /// `object` is not null.
    fn check_type(&mut self, object: Value, ty: Type) {
        let test = self.test(object, ty);
        // A missing class has no object to name it.
        let class = self.e.class(if self.cx.world.universe.exists(ty) { ty } else { Type::object() });
        match test {
            Test::Always => {}
            Test::Never => _ = self.call_helper(Helper::ClassCast, &[object, class]),
            Test::Unless(condition, [left, right]) => {
                self.trap(signed(condition), Helper::ClassCast, &[left, right, object, class])
            }
            Test::Slow(actual) => {
                self.call_if(Condition::Ne, Helper::CheckCast, &[actual, class, object, class])
            }
        }
    }

    pub(super) fn check_cast(&mut self, object: Value, ty: Type) {
        let ((done, _), null) = (self.e.join(None), self.e.null());
        self.e.skip_if(Condition::Eq, [object, null], done, &[]);
        self.check_type(object, ty);
        self.e.arrive(done, &[]);
    }

    pub(super) fn instance_of(&mut self, object: Value, ty: Type) -> Value {
        let ((done, result), null, no) = (self.e.join(Some(Kind::Int)), self.e.null(), self.e.int(0));
        self.e.skip_if(Condition::Eq, [object, null], done, &[no]);
        let yes = self.e.int(1);
        let answer = match self.test(object, ty) {
            Test::Always => yes,
            Test::Never => no,
            // As a branch, so that a branch on the result is threaded through it.
            Test::Unless(condition, compared) => {
                self.e.skip_if(condition, compared, done, &[no]);
                yes
            }
            Test::Slow(_) => {
                let class = self.e.class(ty);
                self.call_helper(Helper::IsInstance, &[object, class])
            }
        };
        self.e.arrive(done, &[answer]);
        result
    }

    pub(super) fn check_store(&mut self, store: Store, array: Value, value: Value) {
        if matches!(self.e.body[value].op, Op::Const(Constant::Null)) {
            return;
        }
        let ((done, _), null) = (self.e.join(None), self.e.null());
        let Store { declared, is_verified } = if self.is_cold { Store::unknown() } else { store };
        let (class, expected) =
            (self.class_of(array), self.e.class(declared.array_of().expect("one dimension")));
        if is_verified {
            self.e.skip_with_odds(Condition::Eq, [class, expected], done, AS_DECLARED_ODDS);
            self.e.skip_if(Condition::Eq, [value, null], done, &[]);
        } else {
            let (other, _) = self.e.join(None);
            self.e.skip_if(Condition::Eq, [value, null], done, &[]);
            self.e.skip_with_odds(Condition::Ne, [class, expected], other, 1.0 - AS_DECLARED_ODDS);
            if let Test::Unless(condition, compared) = self.test(value, declared) {
                self.e.skip_with_odds(condition.negated(), compared, done, 1.0);
            }
            self.e.arrive(other, &[]);
        }
        let (element, actual) = (
            self.class_field(class, Scalar::Reference, offset_of!(ClassHeader, component_type)),
            self.class_of(value),
        );
        self.call_if(Condition::Ne, Helper::CheckStore, &[element, actual, array, value]);
        self.e.arrive(done, &[]);
    }
}
