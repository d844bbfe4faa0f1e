//! Turns a virtual call into tests of its receiver's class, each with a direct call.

use cortado_ir::low::{CLASS_OF_OBJECT, Low};
use cortado_ir::{Checks, Condition, Invoke, Op, Value};
use cortado_model::{Kind, Type};

use super::origins::Origins;
use super::receivers::{Guard, Test};
use crate::Editor;

/// `call` has been taken out of its block. It stays as the last resort unless the guards leave no other case.
/// With `origins`, the guards are for the classes that those make, in their order.
pub(super) fn guard(editor: &mut Editor, call: Value, guards: &[Guard], origins: Option<&Origins>) {
    let (data, mut arguments) = (editor.body[call], editor.body.operands(call).to_vec());
    let (Op::Invoke(_, effect, method), receiver) = (data.op, arguments[0]) else {
        unreachable!("only calls get guards")
    };
    let receiver = origins.map_or(receiver, |origins| origins.other);
    if data.checks.contains(Checks::NULL) {
        editor.check_not_null(receiver);
    }
    let done = editor.body.add_block();
    let mut left = 1.0;
    for (index, guard) in guards.iter().enumerate() {
        let (Test::Instance(ty) | Test::Exact(ty) | Test::Otherwise(ty)) = guard.test;
        let odds = guard.share / left;
        left = (left - guard.share).max(f32::EPSILON);
        let otherwise = if let Some(origins) = origins {
            let ((otherwise, _), null) = (editor.join(None), editor.null());
            arguments[0] = origins.made[index];
            editor.skip_with_odds(Condition::Eq, [arguments[0], null], otherwise, 1.0 - odds);
            Some(otherwise)
        } else {
            let otherwise = test(editor, receiver, guard.test, odds);
            arguments[0] = editor.emit(Op::CheckCast(ty), Kind::Reference, &[receiver]);
            otherwise
        };
        let result = editor.emit(Op::Invoke(Invoke::Special, effect, guard.target), data.kind, &arguments);
        editor.arrive(done, &[result][..usize::from(data.kind != Kind::Void)]);
        otherwise.into_iter().for_each(|otherwise| editor.resume(otherwise));
    }
    if !matches!(guards.last(), Some(Guard { test: Test::Otherwise(_), .. })) {
        arguments[0] = receiver;
        let result = editor.emit(data.op, data.kind, &arguments);
        editor.arrive(done, &[result][..usize::from(data.kind != Kind::Void)]);
    }
    if data.kind == Kind::Void {
        return editor.body.remove(call);
    }
    let ty = (data.kind == Kind::Reference).then_some(method.proto.result);
    let result = editor.body.add_param(done, data.kind, ty);
    editor.body.replace(call, result);
}

/// Goes on where the test holds. Returns the block for where it fails, if it can.
fn test(editor: &mut Editor, receiver: Value, test: Test, odds: f32) -> Option<cortado_ir::Block> {
    let (fails_if, compared) = match test {
        Test::Instance(ty) => {
            (Condition::Eq, [editor.emit(Op::InstanceOf(ty), Kind::Int, &[receiver]), editor.int(0)])
        }
        Test::Exact(ty) => (Condition::Ne, exact_class(editor, receiver, ty)),
        Test::Otherwise(_) => return None,
    };
    let (otherwise, _) = editor.join(None);
    editor.skip_with_odds(fails_if, compared, otherwise, 1.0 - odds);
    Some(otherwise)
}

fn exact_class(editor: &mut Editor, receiver: Value, ty: Type) -> [Value; 2] {
    [editor.emit(Op::Low(Low::Load(CLASS_OF_OBJECT)), Kind::Reference, &[receiver]), editor.class(ty)]
}
