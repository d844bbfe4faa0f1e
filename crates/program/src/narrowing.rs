//! The JVM narrows an int that is stored as a boolean, or returned as anything narrower (JVMS 6.5,
//! `bastore`, `putfield`, `ireturn`). Java compilers never rely on that, so the library is spared it, and
//! the optimizer removes most of it elsewhere.

use cortado_ir::{Binary, Body, Checks, Constant, Element, Op, StaticType, Value};
use cortado_model::{Kind, Primitive, Type};

enum Narrowing {
    /// An operation, and its second operand if it has one.
    Always(Op, Option<Constant>),
    /// A class without frames does not say whether a merged array holds bytes or booleans.
    IfBooleanArray(Value),
}

pub(crate) fn make_narrowing_explicit(body: &mut Body) {
    for place in 0..body.layout.len() {
        let block = body.layout[place];
        let mut index = 0;
        while index <= body[block].instructions.len() {
            let user = body[block].instructions.get(index).copied().unwrap_or(body[block].terminator);
            if let Some(narrowing) = narrowing_of(body, user) {
                narrow_last_operand(body, user, narrowing, &mut index);
            }
            index += 1;
        }
    }
}

/// `index` is the place of `user` in its block, before and after.
fn narrow_last_operand(body: &mut Body, user: Value, narrowing: Narrowing, index: &mut usize) {
    let (block, operands, position) = (body[user].block, body[user].operands, body[user].position);
    let (wide, one) = (body[operands][operands.len() - 1], body.intern(Constant::Int(1)));
    if matches!(body.constant(wide), Some(Constant::Int(0 | 1))) {
        return;
    }
    let mut insert = |op, inputs: &[Value]| {
        let value = body.create(block, op, Kind::Int, inputs, position);
        body[value].checks = Checks::empty();
        body[block].instructions.insert(*index, value);
        *index += 1;
        value
    };
    let narrow = match narrowing {
        Narrowing::Always(op, None) => insert(op, &[wide]),
        Narrowing::Always(op, Some(_)) => insert(op, &[wide, one]),
        Narrowing::IfBooleanArray(array) => {
            let booleans = Type::primitive(Primitive::Boolean).array_of().expect("it has one dimension");
            let holds_booleans = insert(Op::InstanceOf(booleans), &[array]);
            let high_bits = insert(Op::Binary(Binary::Sub), &[holds_booleans, one]);
            let mask = insert(Op::Binary(Binary::Or), &[high_bits, one]);
            insert(Op::Binary(Binary::And), &[wide, mask])
        }
    };
    body[operands][operands.len() - 1] = narrow;
}

/// What happens to the last operand that a machine's store would not do.
fn narrowing_of(body: &Body, user: Value) -> Option<Narrowing> {
    let ty = match body[user].op {
        Op::Return => body.method.proto.result,
        Op::PutField(field) | Op::PutStatic(field) => field.ty,
        Op::ArrayStore(Element::Byte) => {
            let array = body.operands(user)[0];
            match body.static_type(array) {
                StaticType::Of(ty) => ty.element()?,
                StaticType::Null => return None,
                StaticType::Unknown => return Some(Narrowing::IfBooleanArray(array)),
            }
        }
        _ => return None,
    };
    // A store of a byte, char or short drops the other bits by itself.
    let (op, mask) =
        cortado_opt::narrowing(ty).filter(|(_, mask)| mask.is_some() || body[user].op == Op::Return)?;
    Some(Narrowing::Always(op, mask))
}
