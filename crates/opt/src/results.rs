//! Uses the argument of a library call in place of a result that is always that argument. In register code the
//! argument is still there, and fetching the result is an instruction.

use cortado_ir::{Body, Invoke, Op, Value};

use crate::builders;
use crate::context::{Context, may_place};
use crate::platform::Intrinsic;
use crate::rewrites::Rewrite;

pub(crate) fn forward_results(body: &mut Body, cx: &mut Context) {
    for place in 0..body.layout.len() {
        let block = body.layout[place];
        for index in 0..body[block].instructions.len() {
            let call = body[block].instructions[index];
            if !returns_first_operand(body, cx, call) || !cx.rewrites.allow(Rewrite::ForwardResult) {
                continue;
            }
            // The call goes on under a name that nothing uses.
            let data = body[call];
            let unused = body.create(block, data.op, data.kind, &[], data.position);
            body[unused] = data;
            body[block].instructions[index] = unused;
            if body.guarded(block) == Some(call) {
                let exit = body[block].terminator;
                body[exit].op = Op::Try(unused);
            }
            body.replace(call, body[data.operands][0]);
        }
    }
    body.sweep();
}

#[inline]
fn returns_first_operand(body: &Body, cx: &Context, call: Value) -> bool {
    let Op::Invoke(invoke, _, method) = body[call].op else { return false };
    let first = || body.resolve(body.operands(call)[0]);
    match invoke {
        Invoke::Virtual => method.proto.result == method.owner && builders::is_builder(method.owner),
        Invoke::Static => {
            Intrinsic::of(invoke, method) == Some(Intrinsic::RequireNonNull)
                && may_place(body, first())
                && cx.may_stand_for(body, first(), call)
        }
        Invoke::Special | Invoke::Interface => false,
    }
}
