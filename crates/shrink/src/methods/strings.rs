//! Folds string builders that never leave their method: one whose text is not used goes, and constants that are
//! appended in a row become one. A builder that escapes is left alone, since its capacity can be asked.

use cortado_ir::{Body, CallEffect, Constant, Invoke, Op, Value};
use cortado_model::{MethodRef, Proto, Symbol, Type};
use cranelift_entity::EntityRef;

use super::Round;
use super::order::Entry;

/// The longest string that a constant pool holds.
const LENGTH_LIMIT: usize = 0xffff;
/// From how many builders in a class the shorter code pays for a reference to another constructor.
const BUILDERS_FOR_CONSTRUCTOR: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Construct,
    /// Of a string or a primitive, which runs no other code and cannot throw.
    Append,
    /// Of anything else.
    AppendObject,
    Finish,
}

fn step(op: Op) -> Option<(Step, MethodRef)> {
    let Op::Invoke(_, _, call) = op else { return None };
    if !matches!(call.owner.name(), b"java/lang/StringBuilder" | b"java/lang/StringBuffer") {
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

impl Round<'_, '_> {
    pub(super) fn fold_builders(&self, body: &mut Body) -> bool {
        let steps: Vec<Value> = body.instructions().filter(|&it| step(body[it].op).is_some()).collect();
        if steps.is_empty() || !self.config.rules.options.allows_optimization("code/simplification/string") {
            return false;
        }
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
            if steps.iter().all(is_idle) {
                steps.into_iter().chain([builder]).for_each(|it| body.remove(it));
                has_changed = true;
            } else if !body.has_monitors {
                has_changed |= self.join_constants(body, builder, &steps, &successors);
            }
        }
        body.sweep();
        has_changed
    }

    fn join_constants(&self, body: &mut Body, builder: Value, steps: &[Value], successors: &[Value]) -> bool {
        let (mut first, mut has_changed) = (steps[0], false);
        for pair in steps.windows(2) {
            let (previous, next) = (pair[0], pair[1]);
            let joined =
                (successors[previous.index()] == next).then(|| self.joined(body, first, next)).flatten();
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
    fn joined(&self, body: &Body, first: Value, next: Value) -> Option<(Op, Symbol)> {
        let ((kind, call), (Step::Append, _)) = (step(body[first].op)?, step(body[next].op)?) else {
            return None;
        };
        let text =
            Symbol::from_utf16(constant_text(body, first)?.into_iter().chain(constant_text(body, next)?));
        let pays = !call.proto.parameters.is_empty()
            || matches!(body.constant(body.operands(next)[1]), Some(Constant::String(_)))
                && self.census.uses(body.method.owner, Entry::Method(call)) >= BUILDERS_FOR_CONSTRUCTOR;
        let invoke = if kind == Step::Construct { Invoke::Special } else { Invoke::Virtual };
        let call =
            MethodRef::new(call.owner, call.name, Proto::new([Type::string()], call.proto.result)?, false);
        (pays && text.bytes().len() <= LENGTH_LIMIT)
            .then_some((Op::Invoke(invoke, CallEffect::Unknown, call), text))
    }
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
