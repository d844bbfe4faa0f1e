//! What can be done about enums once all their uses are known.
//!
//! `switch_maps` removes the arrays that `fillers` finds. `unboxing` replaces constants by ints: it asks `candidates`
//! which enums nothing outside sees, `constants` what their initializers make and `uses` what the code does with
//! them, and then `members` and `rewrite` make the change, with the methods of `helpers`.

mod candidates;
mod constants;
mod fillers;
mod helpers;
mod members;
mod rewrite;
mod switch_maps;
mod unboxing;
mod uses;

use cortado_ir::{Body, Constant, Op, Value};
use cortado_model::{MethodRef, Primitive, Type};

pub(crate) use switch_maps::remove_switch_maps;
pub(crate) use unboxing::unbox;

fn is_enum_root(ty: Type) -> bool {
    ty.name() == b"java/lang/Enum"
}

fn int() -> Type {
    Type::primitive(Primitive::Int)
}

fn int_constant(body: &Body, value: Value) -> Option<i32> {
    match body.constant(value)? {
        Constant::Int(number) => Some(number),
        _ => None,
    }
}

fn callee(body: &Body, value: Value) -> Option<MethodRef> {
    match body[value].op {
        Op::Invoke(_, _, method) => Some(method),
        _ => None,
    }
}
