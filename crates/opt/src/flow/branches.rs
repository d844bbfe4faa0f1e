//! Simplifies the branches that need no facts: those on constants, and those whose edges agree.

use cortado_ir::{Block, Body, Condition, Constant, Op, SwitchKeys, Value};

use super::edges::{are_equivalent, jump};
use crate::context::{Context, may_place_constant};
use crate::fold;
use crate::range::{Outcomes, Range};
use crate::rewrites::Rewrite;

pub(super) fn simplify_branches(body: &mut Body, cx: &mut Context) {
    for index in 0..body.layout.len() {
        let block = body.layout[index];
        if body[block].edges.len() < 2 && !matches!(body.exit(block), Op::Switch(_)) {
            continue;
        }
        if let Some(taken) = taken_edge(body, block, |value| Range::of(body, value)) {
            if cx.rewrites.allow(Rewrite::FoldBranch) {
                jump(body, block, body[block].edges[taken]);
            }
            continue;
        }
        match (body.exit(block), &body[block].edges[..]) {
            (Op::If(_), &[a, b])
                if are_equivalent(body, a, b) && cx.rewrites.allow(Rewrite::EqualSuccessors) =>
            {
                jump(body, block, a);
            }
            (Op::Switch(keys), _) => simplify_switch(body, cx, block, keys),
            _ => {}
        }
    }
}

/// The edge that the block's branch takes, if the ranges of its operands settle that.
pub(crate) fn taken_edge(body: &Body, block: Block, range: impl Fn(Value) -> Range) -> Option<usize> {
    match (body.exit(block), body.operands(body[block].terminator)) {
        (Op::If(condition), &[a, b]) => {
            let possible = range(a).compare(range(b), body[a].kind);
            possible.decide(Outcomes::satisfying(condition)).map(|holds| usize::from(!holds))
        }
        (Op::Switch(keys), &[selector]) => Some(fold::switch_edge(&body[keys], range(selector).constant()?)),
        _ => None,
    }
}

/// Drops the cases that go where the default goes. A switch with one case is an `If`, and with none a jump.
fn simplify_switch(body: &mut Body, cx: &mut Context, block: Block, keys: SwitchKeys) {
    let (terminator, default) = (body[block].terminator, body[block].edges[0]);
    let is_needed = |body: &Body, case: usize| !are_equivalent(body, body[block].edges[case + 1], default);
    let case_count = body[keys].len();
    let mut needed = (0..case_count).filter(|&case| is_needed(body, case));
    let (first, others) = (needed.next(), needed.count());
    let only = first.filter(|&case| others == 0 && may_place_constant(body, Constant::Int(body[keys][case])));
    if only.is_none() && others + 1 == case_count && first.is_some()
        || !cx.rewrites.allow(Rewrite::SimplifySwitch)
    {
        return;
    }
    if first.is_none() {
        jump(body, block, default);
    } else if let Some(case) = only {
        let (key, edge) = (body.intern(Constant::Int(body[keys][case])), body[block].edges[case + 1]);
        let selector = body.operands(terminator)[0];
        body.terminate(block, Op::If(Condition::Eq), &[selector, key], body[terminator].position);
        body[block].edges.extend([edge, default]);
    } else {
        let mut kept = Vec::with_capacity(others + 1);
        for case in 0..case_count {
            if is_needed(body, case) {
                kept.push(body[keys][case]);
                body[block].edges[kept.len()] = body[block].edges[case + 1];
            }
        }
        body[block].edges.truncate(kept.len() + 1);
        body[terminator].op = Op::Switch(body.add_switch_keys(kept));
    }
}
