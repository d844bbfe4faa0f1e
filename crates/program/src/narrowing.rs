//! The JVM narrows an int that is stored as a boolean, or returned as anything narrower (JVMS 6.5,
//! `bastore`, `putfield`, `ireturn`). Java compilers never rely on that, so the library is spared it, and
//! the optimizer removes most of it elsewhere.

use cortado_ir::{Binary, Body, Constant, Conversion, Element, Op, StaticType, Value};
use cortado_model::{Kind, Primitive, Shape, Type};

pub(crate) fn make_narrowing_explicit(body: &mut Body) {
    for place in 0..body.layout.len() {
        let block = body.layout[place];
        let mut index = 0;
        while index <= body[block].instructions.len() {
            let user = body[block].instructions.get(index).copied().unwrap_or(body[block].terminator);
            index += 1;
            let Some(op) = narrowed_to(body, user).and_then(narrowing) else { continue };
            let (operands, one) = (body[user].operands, body.intern(Constant::Int(1)));
            let wide = body[operands][operands.len() - 1];
            if matches!(body.constant(wide), Some(Constant::Int(0 | 1))) {
                continue;
            }
            let inputs = &[wide, one][..if matches!(op, Op::Binary(_)) { 2 } else { 1 }];
            let narrow = body.create(block, op, Kind::Int, inputs, body[user].position);
            body[block].instructions.insert(index - 1, narrow);
            body[operands][operands.len() - 1] = narrow;
            index += 1;
        }
    }
}

/// The type that the last operand is narrowed to, where a machine's store would not do it.
fn narrowed_to(body: &Body, user: Value) -> Option<Type> {
    let stored = match body[user].op {
        Op::Return => return Some(body.method.proto.result),
        Op::PutField(field) | Op::PutStatic(field) => field.ty,
        Op::ArrayStore(Element::Byte) => match body.static_type(body.operands(user)[0]) {
            StaticType::Of(array) => array.element()?,
            StaticType::Null | StaticType::Unknown => return None,
        },
        _ => return None,
    };
    (stored.shape == Shape::Primitive(Primitive::Boolean)).then_some(stored)
}

fn narrowing(ty: Type) -> Option<Op> {
    match ty.shape {
        Shape::Primitive(Primitive::Boolean) => Some(Op::Binary(Binary::And)),
        Shape::Primitive(Primitive::Byte) => Some(Op::Convert(Conversion::ToByte)),
        Shape::Primitive(Primitive::Char) => Some(Op::Convert(Conversion::ToChar)),
        Shape::Primitive(Primitive::Short) => Some(Op::Convert(Conversion::ToShort)),
        _ => None,
    }
}
