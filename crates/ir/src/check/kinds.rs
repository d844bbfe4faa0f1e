//! Checks each instruction alone: the kinds that it takes and gives, what it names, and its pending checks.

use cortado_model::{Kind, MethodRef, Proto, Shape, Type};

use super::{Report, lowered};
use crate::{Binary, Block, Body, Condition, Conversion, Invoke, NanBias, Op, Value};

use Kind::{Double, Float, Int, Long, Reference, Void};

const INTEGERS: &[Kind] = &[Int, Long];
const NUMBERS: &[Kind] = &[Int, Long, Float, Double];
const ANY: &[Kind] = &[Int, Long, Float, Double, Reference];

pub(super) fn check(body: &Body, is_native: bool, report: &mut Report) {
    let mut wanted = Vec::new();
    push_arguments(&mut wanted, !body.is_static(), body.method.proto);
    if let Some(problem) = mismatch(body, &body[Block::ENTRY].params, &wanted).filter(|_| !is_native) {
        report.in_block(Block::ENTRY, format_args!("the method {problem}"));
    }
    for &block in &body.layout {
        let data = &body[block];
        for &value in data.params.iter().chain(&data.instructions).chain([&data.terminator]) {
            let (op, kind) = (body[value].op, body[value].kind);
            wanted.clear();
            // Those with no signature are misplaced, and reported as such.
            let Some(result) = signature(body, value, is_native, &mut wanted) else { continue };
            if let Some(problem) = mismatch(body, body.operands(value), &wanted) {
                report.at(block, value, problem);
            } else if kind != result {
                report.at(block, value, format_args!("gives {}, not {}", result.name(), kind.name()));
            }
            if let Some(problem) = malformation(body, value) {
                report.at(block, value, problem);
            }
            if !op.checks(kind).contains(body[value].checks) {
                report.at(block, value, "has a check that its operation does not make");
            }
        }
    }
}

fn push_arguments(wanted: &mut Vec<Kind>, has_receiver: bool, proto: Proto) {
    wanted.extend(has_receiver.then_some(Reference));
    wanted.extend(proto.parameters.iter().map(|ty| ty.kind));
}

fn mismatch(body: &Body, values: &[Value], wanted: &[Kind]) -> Option<String> {
    let found = values.iter().map(|&value| body[value].kind);
    (!found.clone().eq(wanted.iter().copied())).then(|| {
        let wanted: Vec<_> = wanted.iter().map(|kind| kind.name()).collect();
        let found: Vec<_> = found.map(Kind::name).collect();
        format!("takes ({}), not ({})", wanted.join(", "), found.join(", "))
    })
}

/// Pushes the kinds of the operands and returns that of the result. Where the operation leaves a choice,
/// the instruction's own is taken if it is allowed.
fn signature(body: &Body, value: Value, is_native: bool, wanted: &mut Vec<Kind>) -> Option<Kind> {
    let operands = body.operands(value);
    let choose = |kind, allowed: &[Kind]| if allowed.contains(&kind) { kind } else { allowed[0] };
    let own = |allowed| choose(body[value].kind, allowed);
    let first = |allowed| choose(operands.first().map_or(Void, |&operand| body[operand].kind), allowed);
    let compared = |condition| match condition {
        Condition::Eq | Condition::Ne => [first(&[Int, Reference]); 2],
        _ => [Int; 2],
    };
    let mut takes = |kinds: &[Kind], result| {
        wanted.extend(kinds);
        result
    };
    Some(match body[value].op {
        Op::Low(low) => lowered::signature(body, value, low, wanted),
        Op::Const(_) | Op::Alias(_) | Op::Removed => return None,
        Op::Param(_) => own(ANY),
        Op::Binary(binary) if binary.is_shift() => takes(&[own(INTEGERS), Int], own(INTEGERS)),
        Op::Binary(Binary::And | Binary::Or | Binary::Xor) => takes(&[own(INTEGERS); 2], own(INTEGERS)),
        Op::Binary(_) => takes(&[own(NUMBERS); 2], own(NUMBERS)),
        Op::Negate => takes(&[own(NUMBERS)], own(NUMBERS)),
        Op::Convert(conversion) => takes(&[first(sources(conversion))], conversion.result()),
        Op::Compare(NanBias::Less) => takes(&[first(&[Long, Float, Double]); 2], Int),
        Op::Compare(NanBias::Greater) => takes(&[first(&[Float, Double]); 2], Int),
        Op::Test(condition) => takes(&compared(condition), Int),
        Op::Select(_) => takes(&[Int, own(ANY), own(ANY)], own(ANY)),
        Op::Copy | Op::Materialize => takes(&[own(ANY)], own(ANY)),
        Op::ClassConstant(_) | Op::MethodTypeConstant(_) | Op::MethodHandleConstant(_) | Op::New(_) => {
            Reference
        }
        Op::DynamicConstant(constant) => constant.ty.kind,
        Op::NewArray(_) => {
            wanted.resize(operands.len().max(1), Int);
            Reference
        }
        Op::ArrayLength | Op::InstanceOf(_) => takes(&[Reference], Int),
        Op::ArrayLoad(element) => takes(&[Reference, Int], element.kind()),
        Op::ArrayStore(element) => takes(&[Reference, Int, element.kind()], Void),
        Op::GetField(field) => takes(&[Reference], field.ty.kind),
        Op::PutField(field) => takes(&[Reference, field.ty.kind], Void),
        Op::GetStatic(field) => field.ty.kind,
        Op::PutStatic(field) => takes(&[field.ty.kind], Void),
        Op::Invoke(invoke, _, method) => {
            push_arguments(wanted, invoke != Invoke::Static, method.proto);
            method.proto.result.kind
        }
        Op::InvokeDynamic(site) => {
            push_arguments(wanted, false, site.proto);
            site.proto.result.kind
        }
        Op::CheckCast(_) => takes(&[Reference], Reference),
        Op::NullCheck | Op::MonitorEnter | Op::MonitorExit | Op::Throw | Op::Forget => {
            takes(&[Reference], Void)
        }
        // The JVM does not verify that a variable's declared type suits its value.
        Op::LocalStart(_) | Op::LocalEnd(_) | Op::LocalSuspend(_) => takes(&[first(ANY)], Void),
        Op::Initialize(_) | Op::Line | Op::Goto | Op::Try(_) => Void,
        Op::If(condition) => takes(&compared(condition), Void),
        Op::Switch(_) => takes(&[Int], Void),
        Op::Return if is_native => takes(&[first(ANY)][..operands.len().min(1)], Void),
        Op::Return => match body.method.proto.result.kind {
            Void => Void,
            kind => takes(&[kind], Void),
        },
    })
}

fn sources(conversion: Conversion) -> &'static [Kind] {
    match conversion {
        Conversion::ToInt => &[Long, Float, Double],
        Conversion::ToLong => &[Int, Float, Double],
        Conversion::ToFloat => &[Int, Long, Double],
        Conversion::ToDouble => &[Int, Long, Float],
        Conversion::ToByte | Conversion::ToChar | Conversion::ToShort => &[Int],
    }
}

/// What is wrong with the things that the operation names, if anything.
fn malformation(body: &Body, value: Value) -> Option<&'static str> {
    let operands = body.operands(value);
    let dimensions = |ty: Type| std::iter::successors(ty.element(), |ty| ty.element()).count();
    match body[value].op {
        Op::Param(Some(ty)) | Op::Select(Some(ty))
            if (ty.kind, body[value].kind) != (Reference, Reference) =>
        {
            Some("carries a type, which only a reference may, and only of a class or an array")
        }
        Op::Materialize if operands.iter().any(|&operand| body.constant(operand).is_none()) => {
            Some("takes only a constant")
        }
        Op::ClassConstant(ty) | Op::CheckCast(ty) | Op::InstanceOf(ty) if ty.kind != Reference => {
            Some("names a primitive type")
        }
        Op::Low(low) => lowered::malformation(low),
        Op::New(ty) | Op::Initialize(ty) if ty.shape != Shape::Class => Some("does not name a class"),
        Op::NewArray(ty) if dimensions(ty) < operands.len() => {
            Some("has more lengths than its type has dimensions")
        }
        Op::GetField(field) | Op::GetStatic(field) if field.ty.kind == Void => Some("names a void field"),
        Op::DynamicConstant(constant) if constant.ty.kind == Void => Some("names a void constant"),
        Op::MethodHandleConstant(handle) if !(1..=9).contains(&handle.reference_kind) => {
            Some("has no such reference kind")
        }
        Op::Invoke(invoke, _, method) => call_malformation(invoke, method),
        _ => None,
    }
}

/// JVMS 4.9.1.
fn call_malformation(invoke: Invoke, method: MethodRef) -> Option<&'static str> {
    match invoke {
        Invoke::Virtual if method.owner_is_interface => Some("names a method of an interface"),
        Invoke::Interface if !method.owner_is_interface => Some("names a method of a class"),
        _ if method.is_class_initializer() => Some("calls a class initializer"),
        _ if method.is_constructor() && (invoke != Invoke::Special || method.proto.result.kind != Void) => {
            Some("calls a constructor, which takes a special call with no result")
        }
        _ => None,
    }
}
