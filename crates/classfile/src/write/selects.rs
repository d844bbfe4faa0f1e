//! The JVM has no instruction for [`Op::Test`] or [`Op::Select`], so each becomes a branch again.

use cortado_ir::{Block, Body, Catch, Condition, Constant, Op, Value};

pub(super) fn expand_selects(body: &mut Body) {
    let is_select = |body: &Body, value: Value| matches!(body[value].op, Op::Test(_) | Op::Select(_));
    let mut index = 0;
    while let Some(&block) = body.layout.get(index) {
        // Last first, so that each instruction moves to a new block only once.
        while let Some(at) = body[block].instructions.iter().rposition(|&value| is_select(body, value)) {
            let rest = expand(body, block, at);
            body.layout.pop();
            body.layout.insert(index + 1, rest);
        }
        index += 1;
    }
}

/// Moves what follows the instruction to a new block, whose parameter the instruction becomes.
fn expand(body: &mut Body, block: Block, at: usize) -> Block {
    let rest = body.add_block();
    let moved = body[block].instructions.split_off(at + 1);
    let value = body[block].instructions.pop().expect("`at` is an index");
    let terminator = body[block].terminator;
    for &instruction in moved.iter().chain([&terminator, &value]) {
        body[instruction].block = rest;
    }
    (body[rest].instructions, body[rest].terminator) = (moved, terminator);
    body[rest].edges = std::mem::take(&mut body[block].edges);
    let (zero, one) = (body.intern(Constant::Int(0)), body.intern(Constant::Int(1)));
    let (condition, compared, arms, ty) = match (body[value].op, body.operands(value)) {
        (Op::Test(condition), &[left, right]) => (condition, [left, right], [one, zero], None),
        (Op::Select(ty), &[selector, yes, no]) => (Condition::Ne, [selector, zero], [yes, no], ty),
        _ => unreachable!("only tests and selects are expanded"),
    };
    body[value].op = Op::Param(ty);
    body[value].operands.truncate(0);
    body[rest].params.push(value);
    body.terminate(block, Op::If(condition), &compared, body[value].position);
    arms.into_iter().for_each(|arm| body.add_edge(block, rest, &[arm], Catch::Nothing));
    rest
}
