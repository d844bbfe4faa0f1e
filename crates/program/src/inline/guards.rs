//! Turns a virtual call into tests of its receiver's class, each with a direct call.

use cortado_abi::CLASS_OFFSET;
use cortado_ir::low::{Base, Index, Location, Low, Order, Scalar};
use cortado_ir::{Checks, Condition, Invoke, Op, Value};
use cortado_model::{Kind, Type};

use super::receivers::{Guard, Test};
use crate::Editor;

/// `call` has been taken out of its block. It stays as the last resort unless the guards leave no other case.
pub(super) fn guard(editor: &mut Editor, call: Value, guards: &[Guard]) {
    let (data, mut arguments) = (editor.body[call], editor.body.operands(call).to_vec());
    let (Op::Invoke(_, effect, method), receiver) = (data.op, arguments[0]) else {
        unreachable!("only calls get guards")
    };
    if data.checks.contains(Checks::NULL) {
        editor.check_not_null(receiver);
    }
    let done = editor.body.add_block();
    let mut left = 1.0;
    for guard in guards {
        let (Test::Instance(ty) | Test::Exact(ty) | Test::Otherwise(ty)) = guard.test;
        let otherwise = test(editor, receiver, guard.test, guard.share / left);
        left = (left - guard.share).max(f32::EPSILON);
        arguments[0] = editor.emit(Op::CheckCast(ty), Kind::Reference, &[receiver]);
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
    let (block, (otherwise, _)) = (editor.block(), editor.join(None));
    editor.skip_if(fails_if, compared, otherwise, &[]);
    let holds = ((odds.min(1.0) * f32::from(u16::MAX)) as u16).clamp(1, u16::MAX - 1);
    (editor.body[block].edges[0].weight, editor.body[block].edges[1].weight) = (u16::MAX - holds, holds);
    Some(otherwise)
}

fn exact_class(editor: &mut Editor, receiver: Value, ty: Type) -> [Value; 2] {
    let (scalar, offset) = (Scalar::StaticReference, CLASS_OFFSET as i32);
    let header = Location { base: Base::Object, index: Index::None, scalar, order: Order::Immutable, offset };
    [editor.emit(Op::Low(Low::Load(header)), Kind::Reference, &[receiver]), editor.class(ty)]
}
