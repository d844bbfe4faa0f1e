//! Folds string builders that never leave their method: one whose text is not used goes, and constants that are
//! appended in a row become one. A builder that escapes is left alone, since its capacity can be asked.

use std::sync::LazyLock;

use cortado_ir::{Body, CallEffect, Constant, Invoke, Op, Value};
use cortado_model::{MethodRef, Proto, Symbol, Type};
use cranelift_entity::EntityRef;

/// The longest string that a constant pool holds.
const LENGTH_LIMIT: usize = 0xffff;

/// Asked last before each change. It gets the constructor without parameters, if a call of that is to become one of
/// the constructor that takes a string.
pub type MayFold<'a> = dyn FnMut(Option<MethodRef>) -> bool + 'a;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Construct,
    /// Of a string or a primitive, which runs no other code and cannot throw.
    Append,
    /// Of anything else.
    AppendObject,
    Finish,
}

/// Both classes are final, and their methods that return one return the receiver.
#[inline]
pub(crate) fn is_builder(ty: Type) -> bool {
    static BUILDERS: LazyLock<[Option<Type>; 2]> =
        LazyLock::new(|| [&b"java/lang/StringBuilder"[..], b"java/lang/StringBuffer"].map(Type::named));
    BUILDERS.contains(&Some(ty))
}

fn step(op: Op) -> Option<(Step, MethodRef)> {
    let Op::Invoke(_, _, call) = op else { return None };
    if !is_builder(call.owner) {
        return None;
    }
    let step = match (call.name.bytes(), call.proto.parameters()) {
        (b"<init>", _) => Step::Construct,
        (b"append", &[ty]) if ty == Type::string() || ty.name().len() == 1 => Step::Append,
        (b"append", _) => Step::AppendObject,
        (b"toString", []) => Step::Finish,
        _ => return None,
    };
    (step != Step::Append && step != Step::AppendObject || call.proto.result == call.owner)
        .then_some((step, call))
}

/// What a step adds, if that is constant. How floats print depends on the JDK's version.
fn constant_text(body: &Body, value: Value) -> Option<Vec<u16>> {
    let (step, call) = step(body[value].op)?;
    let text = match (step, call.proto.parameters()) {
        (Step::Construct, []) => String::new(),
        (Step::Construct | Step::Append, &[ty]) => match (body.constant(body.operands(value)[1])?, ty.name())
        {
            (Constant::String(text), _) => return Some(text.utf16().collect()),
            _ if step == Step::Construct => return None,
            (Constant::Int(unit), b"C") => return u16::try_from(unit).ok().map(|unit| vec![unit]),
            (Constant::Int(flag @ (0 | 1)), b"Z") => (flag == 1).to_string(),
            (Constant::Int(number), b"I") => number.to_string(),
            (Constant::Long(number), _) => number.to_string(),
            (Constant::Null, _) => "null".to_owned(),
            _ => return None,
        },
        _ => return None,
    };
    Some(text.encode_utf16().collect())
}

/// Returns whether it changed the body. Handlers that are left without an instruction stay.
pub fn fold_builders(body: &mut Body, may_fold: &mut MayFold) -> bool {
    if !body.instructions().any(|it| matches!(body[it].op, Op::New(ty) if is_builder(ty))) {
        return false;
    }
    let steps: Vec<Value> = body.instructions().filter(|&it| step(body[it].op).is_some()).collect();
    // By value: the allocation that it is a name of.
    let mut builder_of = vec![Value::NONE; body.value_count()];
    let mut other_uses = Vec::new();
    body.count_uses(&mut other_uses);
    for &value in &steps {
        let receiver = body.operands(value)[0];
        other_uses[receiver.index()] -= 1;
        let is_new = matches!(body[receiver].op, Op::New(_));
        builder_of[value.index()] = if is_new { receiver } else { builder_of[receiver.index()] };
    }
    let mut chains: Vec<(Value, Value)> = steps.iter().map(|&it| (builder_of[it.index()], it)).collect();
    // A step that is laid out before the one that it continues belongs to a builder that we cannot tell.
    if chains.iter().any(|&(builder, it)| {
        builder == Value::NONE && builder_of[body.operands(it)[0].index()] != Value::NONE
    }) {
        return false;
    }
    chains.sort_by_key(|&(builder, _)| builder);
    let (mut has_changed, successors) = (false, successors(body));
    for chain in chains.chunk_by(|a, b| a.0 == b.0).filter(|chain| chain[0].0 != Value::NONE) {
        let (builder, steps) = (chain[0].0, chain.iter().map(|&(_, step)| step).collect::<Vec<_>>());
        let kind = |value: Value| step(body[value].op).map(|(step, _)| step);
        let is_used = |value: Value| other_uses[value.index()] > 0;
        if is_used(builder) || steps.iter().any(|&it| kind(it) != Some(Step::Finish) && is_used(it)) {
            continue;
        }
        let is_idle = |&it: &Value| match kind(it) {
            Some(Step::Construct) => constant_text(body, it).is_some(),
            Some(Step::Finish) => !is_used(it),
            kind => kind == Some(Step::Append),
        };
        if steps.iter().all(is_idle) && may_fold(None) {
            steps.into_iter().chain([builder]).for_each(|it| body.remove(it));
            has_changed = true;
        } else if !body.has_monitors {
            has_changed |= join_constants(body, builder, &steps, &successors, may_fold);
        }
    }
    body.sweep();
    has_changed
}

fn join_constants(
    body: &mut Body,
    builder: Value,
    steps: &[Value],
    successors: &[Value],
    may_fold: &mut MayFold,
) -> bool {
    let (mut first, mut has_changed) = (steps[0], false);
    for pair in steps.windows(2) {
        let (previous, next) = (pair[0], pair[1]);
        let joined =
            (successors[previous.index()] == next).then(|| joined(body, first, next, may_fold)).flatten();
        let Some((op, text)) = joined else {
            first = next;
            continue;
        };
        let operands = [body.operands(first)[0], body.intern(Constant::String(text))];
        (body[first].op, body[first].operands) = (op, body.add_list(&operands));
        let is_constructor = matches!(step(op), Some((Step::Construct, _)));
        body.replace(next, if is_constructor { builder } else { first });
        has_changed = true;
    }
    has_changed
}

/// One step that does the work of two.
fn joined(body: &Body, first: Value, next: Value, may_fold: &mut MayFold) -> Option<(Op, Symbol)> {
    let ((kind, call), (Step::Append, _)) = (step(body[first].op)?, step(body[next].op)?) else {
        return None;
    };
    let is_empty = call.proto.parameters.is_empty();
    let text = match body.constant(body.operands(next)[1])? {
        Constant::String(text) if is_empty && kind == Step::Construct => text,
        _ if is_empty => return None,
        _ => Symbol::from_utf16(constant_text(body, first)?.into_iter().chain(constant_text(body, next)?)),
    };
    let invoke = if kind == Step::Construct { Invoke::Special } else { Invoke::Virtual };
    let of_string =
        MethodRef::new(call.owner, call.name, Proto::new([Type::string()], call.proto.result)?, false);
    (text.bytes().len() <= LENGTH_LIMIT && may_fold(is_empty.then_some(call)))
        .then_some((Op::Invoke(invoke, CallEffect::Unknown, of_string), text))
}

/// By value: the instruction that runs right after it, and at no other time.
fn successors(body: &Body) -> Vec<Value> {
    let mut next = vec![Value::NONE; body.value_count()];
    for &block in &body.layout {
        body[block].instructions.windows(2).for_each(|pair| next[pair[0].index()] = pair[1]);
        if let Some(guarded) = body.guarded(block) {
            next[guarded.index()] =
                body[body[block].edges[0].target].instructions.first().copied().unwrap_or(Value::NONE);
        }
    }
    next
}
