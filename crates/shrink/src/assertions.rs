//! Fixes assertions on or off, or sends their failures to a method, as `--force-ea` and its kin ask.

use cortado_classfile::ClassFile;
use cortado_ir::{Block, Body, CallEffect, Cfg, Condition, Constant, Dominators, Edge, Invoke, Op, Value};
use cortado_model::{Access, FieldRef, Kind, MethodRef};
use cortado_program::map_instructions;
use cortado_rules::Assertions;
use rayon::prelude::*;

use crate::{Config, Program};

const JAVAC_FLAG: &[u8] = b"$assertionsDisabled";
const KOTLIN_FLAG_HOLDER: &[u8] = b"kotlin/_Assertions";

pub(crate) fn force(program: &mut Program, config: &Config) {
    let scopes = &config.rules.options.assertions;
    if !scopes.is_empty() {
        program.bodies.all.par_iter_mut().for_each(|body| force_assertions(body, scopes, &|_| true));
    }
}

/// For a body that has not been optimized. The last of `scopes` that covers it counts.
///
/// Until its class is initialized, javac's flag says that assertions are on (JLS 14.10). A read of it stays
/// unless `folds` lets it go.
pub fn force_assertions(body: &mut Body, scopes: &[Assertions], folds: &dyn Fn(FieldRef) -> bool) {
    let mentions_flag = |value: Value| match body[value].op {
        Op::GetStatic(field) | Op::PutStatic(field) => value_when_enabled(field).is_some(),
        _ => false,
    };
    let Some(scope) = scopes.iter().rfind(|scope| scope.covers(body.method.owner)) else { return };
    let Some(are_enabled) = scope.are_enabled.filter(|_| body.instructions().any(mentions_flag)) else {
        return;
    };
    if let Some(handler) = scope.handler {
        call_instead_of_throwing(body, handler);
    }
    let (mut uses, is_initializer) = (Vec::new(), body.method.is_class_initializer());
    body.count_uses(&mut uses);
    let questions: Vec<_> =
        body.instructions().filter(|&value| is_initializer && asks(body[value].op)).collect();
    let asked = questions.iter().map(|&question| body.operands(question)[0]);
    let is_unused =
        |&class: &Value| matches!(body[class].op, Op::ClassConstant(_)) && uses[class.as_u32() as usize] == 1;
    let unused: Vec<_> = asked.filter(is_unused).collect();
    map_instructions(body, &mut Cfg::default(), |editor, _, value| {
        let answer = match editor.body[value].op {
            _ if unused.contains(&value) => return editor.body.remove(value),
            _ if questions.contains(&value) => Some(are_enabled),
            Op::GetStatic(field) => {
                value_when_enabled(field).filter(|&on| on || folds(field)).map(|on| on == are_enabled)
            }
            _ => None,
        };
        let Some(answer) = answer else { return editor.keep(value) };
        let answer = editor.int(answer.into());
        editor.body.replace(value, answer);
    });
}

/// `false` only if [`force_assertions`] would change none of its methods.
pub fn may_have_assertions(file: &ClassFile) -> bool {
    file.may_mention(JAVAC_FLAG) || file.may_mention(KOTLIN_FLAG_HOLDER)
}

/// javac asks once, in an initializer that stores the answer in a field.
fn asks(op: Op) -> bool {
    matches!(op, Op::Invoke(Invoke::Virtual, _, method)
        if method.name.bytes() == b"desiredAssertionStatus" && method.owner.name() == b"java/lang/Class")
}

/// `None` unless it is javac's flag, or that of Kotlin's library.
fn value_when_enabled(field: FieldRef) -> Option<bool> {
    match field.name.bytes() {
        _ if field.ty.kind != Kind::Int => None,
        JAVAC_FLAG if field.declaration.is_none_or(|it| it.access.contains(Access::FINAL)) => Some(false),
        b"ENABLED" if field.owner.name() == KOTLIN_FLAG_HOLDER => Some(true),
        _ => None,
    }
}

/// If `block` tests a flag: the block that checks the assertion, and the edge that skips it.
fn guard(body: &Body, block: Block) -> Option<(Block, Edge)> {
    let Op::If(condition @ (Condition::Eq | Condition::Ne)) = body.exit(block) else { return None };
    let &[flag, zero] = body.operands(body[block].terminator) else { return None };
    let Op::GetStatic(field) = body[body.original(flag)].op else { return None };
    let is_skip_taken = value_when_enabled(field)? == (condition == Condition::Eq);
    let edge = |is_taken: bool| body[block].edges[usize::from(!is_taken)];
    (body.constant(zero) == Some(Constant::Int(0)))
        .then(|| (edge(!is_skip_taken).target, edge(is_skip_taken)))
}

/// After the call, the code goes on as if the assertion had been skipped.
fn call_instead_of_throwing(body: &mut Body, handler: MethodRef) {
    let cfg = Cfg::of(body);
    let dominators = Dominators::of(body, &cfg);
    let skip_of = |block: Block| {
        let mut chain = std::iter::successors(Some(block), |&block| dominators.parent(block));
        chain.find_map(|inner| {
            let (check, skip) = guard(body, dominators.parent(inner)?)?;
            (check == inner && cfg.incoming(inner).len() == 1).then_some(skip)
        })
    };
    let fails = |&block: &Block| {
        let made = || body[body.original(body.operands(body[block].terminator)[0])].op;
        body.exit(block) == Op::Throw
            && matches!(made(), Op::New(ty) if ty.name() == b"java/lang/AssertionError")
    };
    let failures = body.layout.iter().copied().filter(fails);
    let failures: Vec<_> = failures.filter_map(|block| Some((block, skip_of(block)?))).collect();
    for (block, skip) in failures {
        let throw = body[block].terminator;
        let (error, position) = (body.operands(throw)[0], body[throw].position);
        let op = Op::Invoke(Invoke::Static, CallEffect::Unknown, handler);
        let call = body.append(block, op, Kind::Void, &[error], position);
        body[throw].operands.truncate(0);
        body[throw].op = if body[block].edges.is_empty() { Op::Goto } else { Op::Try(call) };
        let (next, no_arguments) = (body.add_block(), body.add_list(&[]));
        body[block].edges.insert(0, Edge::normal(next, no_arguments));
        body.terminate(next, Op::Goto, &[], position);
        let arguments = body.extend_list(skip.arguments, &[]);
        body[next].edges.push(Edge { arguments, ..skip });
    }
}
