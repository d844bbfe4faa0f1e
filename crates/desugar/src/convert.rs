//! The conversions that adapt an argument or a result: casts, boxing, unboxing and widening (JLS 5.3).

use cortado_ir::{Constant, Conversion, Element, Invoke, Op, Value};
use cortado_model::{Access, Answer};
use cortado_model::{Classes, Declaration, FieldRef, Kind, MethodRef, Primitive, Shape, Type};

use crate::builder::{Builder, PUBLIC_STATIC, proto};

/// Each primitive's name in Java and its wrapper, in the order of [`Primitive`].
const NAMES: [(&str, &str); 9] = [
    ("boolean", "java/lang/Boolean"),
    ("char", "java/lang/Character"),
    ("float", "java/lang/Float"),
    ("double", "java/lang/Double"),
    ("byte", "java/lang/Byte"),
    ("short", "java/lang/Short"),
    ("int", "java/lang/Integer"),
    ("long", "java/lang/Long"),
    ("void", "java/lang/Void"),
];

pub fn primitive(ty: Type) -> Option<Primitive> {
    match ty.shape {
        Shape::Primitive(primitive) => Some(primitive),
        Shape::Class | Shape::Array(_) => None,
    }
}

pub fn java_name(primitive: Primitive) -> &'static str {
    NAMES[primitive as usize].0
}

pub fn wrapper(primitive: Primitive) -> Type {
    Type::known(NAMES[primitive as usize].1)
}

pub fn unwrapped(ty: Type) -> Option<Primitive> {
    Primitive::ELEMENTS.into_iter().find(|&primitive| NAMES[primitive as usize].1.as_bytes() == ty.name())
}

/// The field that holds a primitive's class, as `Integer.TYPE` does.
pub fn class_field(primitive: Primitive) -> FieldRef {
    let (holder, access) = (wrapper(primitive), PUBLIC_STATIC | Access::FINAL);
    FieldRef::new(holder, "TYPE".into(), Type::class(), Some(Declaration { holder, access }))
}

/// JLS 5.1.1 and 5.1.2.
pub fn widens(from: Primitive, to: Primitive) -> bool {
    use Primitive::{Byte, Char, Double, Float, Int, Long, Short};
    from == to
        || matches!(
            (from, to),
            (Byte, Short)
                | (Byte | Short | Char, Int)
                | (Byte | Short | Char | Int, Long)
                | (Byte | Short | Char | Int | Long, Float)
                | (Byte | Short | Char | Int | Long | Float, Double)
        )
}

/// Whether `MethodHandle.asType` accepts the conversion. It may still fail for a given value.
pub fn is_adaptable(from: Type, to: Type, classes: &dyn Classes) -> bool {
    let is_wrapped_by = |primitive, ty| classes.is_subtype(wrapper(primitive), ty) == Answer::Yes;
    match (primitive(from), primitive(to)) {
        (Some(Primitive::Void), _) | (_, Some(Primitive::Void)) | (None, None) => true,
        (Some(from), Some(to)) => widens(from, to),
        (Some(from), None) => is_wrapped_by(from, to),
        (None, Some(to)) => is_wrapped_by(to, from) || unwrapped(from).is_some_and(|from| widens(from, to)),
    }
}

impl Builder {
    pub fn cast(&mut self, value: Value, from: Type, to: Type) -> Value {
        if from == to || to == Type::object() {
            return value;
        }
        self.emit(Op::CheckCast(to), Kind::Reference, &[value])
    }

    pub fn widen(&mut self, value: Value, to: Primitive) -> Value {
        let kind = Type::primitive(to).kind;
        let conversion = match kind {
            _ if kind == self.body[value].kind => return value,
            Kind::Long => Conversion::ToLong,
            Kind::Float => Conversion::ToFloat,
            Kind::Double => Conversion::ToDouble,
            Kind::Int | Kind::Reference | Kind::Void => Conversion::ToInt,
        };
        self.emit(Op::Convert(conversion), kind, &[value])
    }

    pub fn wrap(&mut self, value: Value, primitive: Primitive) -> Value {
        let owner = wrapper(primitive);
        let value_of =
            MethodRef::new(owner, "valueOf".into(), proto(&[Type::primitive(primitive)], owner), false);
        self.call(Invoke::Static, value_of, &[value])
    }

    /// Casts the value to `owner`, and calls `intValue` or its like.
    pub fn unwrap(&mut self, value: Value, from: Type, owner: Type, to: Primitive) -> Value {
        let value = self.cast(value, from, owner);
        let name = format!("{}Value", java_name(to));
        let getter = MethodRef::new(owner, name.as_str().into(), proto(&[], Type::primitive(to)), false);
        self.call(Invoke::Virtual, getter, &[value])
    }

    /// As `MethodHandle.asType` does, for types that [`is_adaptable`] accepts.
    pub fn adapt(&mut self, value: Value, from: Type, to: Type) -> Value {
        match (primitive(from), primitive(to)) {
            (_, Some(Primitive::Void)) => value,
            (Some(Primitive::Void), _) => self.body.intern(match to.kind {
                Kind::Int => Constant::Int(0),
                Kind::Long => Constant::Long(0),
                Kind::Float => Constant::Float(0),
                Kind::Double => Constant::Double(0),
                Kind::Reference | Kind::Void => Constant::Null,
            }),
            (Some(_), Some(to)) => self.widen(value, to),
            (Some(from), None) => self.wrap(value, from),
            (None, None) => self.cast(value, from, to),
            (None, Some(to)) => match unwrapped(from) {
                Some(exact) => {
                    let value = self.unwrap(value, from, from, exact);
                    self.widen(value, to)
                }
                None => self.unwrap_any(value, from, to),
            },
        }
    }

    /// An `Object[]` of the values, which have these types.
    pub(crate) fn boxed_array(&mut self, values: &[Value], types: &[Type]) -> Value {
        let (ty, length) = (Type::object().array_of().expect("one dimension"), self.int(values.len() as i32));
        let array = self.emit(Op::NewArray(ty), Kind::Reference, &[length]);
        for (index, (&value, &ty)) in (0..).zip(values.iter().zip(types)) {
            let operands = [array, self.int(index), self.adapt(value, ty, Type::object())];
            self.emit(Op::ArrayStore(Element::Reference), Kind::Void, &operands);
        }
        array
    }

    /// Returns an object as the method's result. A primitive must be in its very own wrapper.
    pub(crate) fn give_unboxed(&mut self, object: Value) {
        let ty = self.body.method.proto.result;
        let value = match primitive(ty) {
            Some(Primitive::Void) => object,
            Some(exact) => self.unwrap(object, Type::object(), wrapper(exact), exact),
            None => self.cast(object, Type::object(), ty),
        };
        self.give(value);
    }

    /// Accepts the wrapper of any primitive that widens to `to`.
    fn unwrap_any(&mut self, value: Value, from: Type, to: Primitive) -> Value {
        let done = self.body.add_block();
        let result = self.body.add_param(done, Type::primitive(to).kind, None);
        let finish = |code: &mut Self, exact| {
            let unwrapped = code.unwrap(value, from, wrapper(exact), exact);
            let widened = code.widen(unwrapped, to);
            code.goto(done, &[widened]);
        };
        for narrower in Primitive::ELEMENTS.into_iter().filter(|&other| other != to && widens(other, to)) {
            let fits = self.instance_of(value, wrapper(narrower));
            self.when_set(fits, |code| finish(code, narrower));
        }
        finish(self, to);
        self.block = done;
        result
    }
}
