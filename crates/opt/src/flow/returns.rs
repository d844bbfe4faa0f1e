//! Replaces a jump to a block that only returns by that return, where it is no larger.

use cortado_ir::{Body, Op};

use super::blocks::merge_blocks;
use super::edges::{computes_nothing, passed};
use crate::context::{Context, may_place};
use crate::cost;
use crate::rewrites::Rewrite;

pub(crate) fn copy_returns(body: &mut Body, cx: &mut Context) {
    let before = cx.rewrites.in_body;
    for index in 0..body.layout.len() {
        let block = body.layout[index];
        let (Op::Goto, &[edge]) = (body.exit(block), &body[block].edges[..]) else { continue };
        if !matches!(body.exit(edge.target), Op::Return) || !computes_nothing(body, edge.target) {
            continue;
        }
        let shared = body[edge.target].terminator;
        let returned = body.operands(shared).first().copied();
        let result = returned.map(|value| passed(body, &edge, value));
        let falls_through = body.layout.get(index + 1) == Some(&edge.target);
        if result.is_none_or(|result| may_place(body, result))
            && cost::return_pays(body, block, result, result != returned, falls_through)
            && cx.rewrites.allow(Rewrite::CopyReturn)
        {
            body.terminate(block, Op::Return, result.as_slice(), body[shared].position);
            // The frame is about to go, so it has nothing to forget.
            while let Some(forget) = body[edge.target].instructions.pop() {
                body.remove(forget);
            }
        }
    }
    if cx.rewrites.in_body != before {
        cx.graph.settle(body);
        let before = cx.rewrites.in_body;
        merge_blocks(body, cx);
        if cx.rewrites.in_body != before {
            cx.graph.settle_blocks(body);
        }
    }
}
