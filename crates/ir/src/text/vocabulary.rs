//! What the printer and the parser must agree on: the words for operations, and what goes without saying.

use cortado_model::Kind;

use crate::{Binary, CallEffect, Condition, Conversion, Element, Invoke, NanBias, Op};

/// The operations that one word describes in full.
pub(super) const PLAIN_OPS: &[(&str, Op)] = &[
    ("add", Op::Binary(Binary::Add)),
    ("sub", Op::Binary(Binary::Sub)),
    ("mul", Op::Binary(Binary::Mul)),
    ("div", Op::Binary(Binary::Div)),
    ("rem", Op::Binary(Binary::Rem)),
    ("shl", Op::Binary(Binary::Shl)),
    ("shr", Op::Binary(Binary::Shr)),
    ("ushr", Op::Binary(Binary::Ushr)),
    ("and", Op::Binary(Binary::And)),
    ("or", Op::Binary(Binary::Or)),
    ("xor", Op::Binary(Binary::Xor)),
    ("negate", Op::Negate),
    ("to_int", Op::Convert(Conversion::ToInt)),
    ("to_long", Op::Convert(Conversion::ToLong)),
    ("to_float", Op::Convert(Conversion::ToFloat)),
    ("to_double", Op::Convert(Conversion::ToDouble)),
    ("to_byte", Op::Convert(Conversion::ToByte)),
    ("to_char", Op::Convert(Conversion::ToChar)),
    ("to_short", Op::Convert(Conversion::ToShort)),
    ("compare", Op::Compare(NanBias::Less)),
    ("compare_nan_greater", Op::Compare(NanBias::Greater)),
    ("select", Op::Select(None)),
    ("copy", Op::Copy),
    ("materialize", Op::Materialize),
    ("array_length", Op::ArrayLength),
    ("null_check", Op::NullCheck),
    ("monitor_enter", Op::MonitorEnter),
    ("monitor_exit", Op::MonitorExit),
    ("forget", Op::Forget),
    ("line", Op::Line),
    ("goto", Op::Goto),
    ("return", Op::Return),
    ("throw", Op::Throw),
];

pub(super) const CONDITIONS: &[(&str, Condition)] = &[
    ("eq", Condition::Eq),
    ("ne", Condition::Ne),
    ("lt", Condition::Lt),
    ("ge", Condition::Ge),
    ("gt", Condition::Gt),
    ("le", Condition::Le),
];

pub(super) const ELEMENTS: &[(&str, Element)] = &[
    ("int", Element::Int),
    ("long", Element::Long),
    ("float", Element::Float),
    ("double", Element::Double),
    ("ref", Element::Reference),
    ("byte", Element::Byte),
    ("char", Element::Char),
    ("short", Element::Short),
];

pub(super) const KINDS: &[(&str, Kind)] = &[
    ("int", Kind::Int),
    ("long", Kind::Long),
    ("float", Kind::Float),
    ("double", Kind::Double),
    ("ref", Kind::Reference),
    ("void", Kind::Void),
];

pub(super) const INVOKES: &[(&str, Invoke)] = &[
    ("invoke_virtual", Invoke::Virtual),
    ("invoke_special", Invoke::Special),
    ("invoke_static", Invoke::Static),
    ("invoke_interface", Invoke::Interface),
];

/// [`CallEffect::Unknown`] has no word.
pub(super) const CALL_EFFECTS: &[(&str, CallEffect)] = &[
    ("pure", CallEffect::Pure),
    ("read_only", CallEffect::ReadOnly),
    ("release_fence", CallEffect::ReleaseFence),
];

pub(super) fn word_for<T: PartialEq>(table: &[(&'static str, T)], item: T) -> Option<&'static str> {
    table.iter().find(|entry| entry.1 == item).map(|entry| entry.0)
}

pub(super) fn meaning<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|entry| entry.0 == word).map(|entry| entry.1)
}

/// The kind of a result that is written without one.
pub(super) enum ImpliedKind {
    Fixed(Kind),
    OfOperand(usize),
}

pub(super) fn implied_kind(op: Op) -> ImpliedKind {
    ImpliedKind::Fixed(match op {
        Op::Binary(_) | Op::Negate | Op::Copy | Op::Materialize => return ImpliedKind::OfOperand(0),
        Op::Select(_) => return ImpliedKind::OfOperand(1),
        Op::Convert(conversion) => conversion.result(),
        Op::Compare(_) | Op::Test(_) | Op::ArrayLength | Op::InstanceOf(_) => Kind::Int,
        Op::ClassConstant(_) | Op::MethodTypeConstant(_) | Op::MethodHandleConstant(_) => Kind::Reference,
        Op::New(_) | Op::NewArray(_) | Op::CheckCast(_) => Kind::Reference,
        Op::DynamicConstant(constant) => constant.ty.kind,
        Op::ArrayLoad(element) => element.kind(),
        Op::GetField(field) | Op::GetStatic(field) => field.ty.kind,
        Op::Invoke(_, _, method) => method.proto.result.kind,
        Op::InvokeDynamic(site) => site.proto.result.kind,
        Op::Low(low) => super::low::implied_kind(low),
        _ => Kind::Void,
    })
}

/// The word before a terminator's normal edge. Only a broken body has an `also`.
pub(super) fn edge_word(op: Op, index: usize) -> Option<&'static str> {
    match (op, index) {
        (Op::Goto | Op::Try(_), 0) => None,
        (Op::If(_), 0) => Some("then"),
        (Op::If(_), 1) => Some("else"),
        (Op::Switch(_), 0) => Some("default"),
        (Op::Switch(_), _) => Some("case"),
        _ => Some("also"),
    }
}
