//! Estimates of bytes in DEX, where all classes share their strings, types and references.

use cortado_ir::{Block, Body, Constant, Op, Value};
use cortado_model::Kind;

/// Its id, its row in the class's data, the header and padding of its code, and a share of its prototype.
pub(super) const METHOD: i32 = 40;
/// Well below the 20,000 from which ART compiles no method.
pub(super) const CALLER_LIMIT: i32 = 8000;
/// The debug information of a method with one line.
pub(super) const LINES: i32 = 4;
pub(super) const NULL_CHECK: i32 = 6;
pub(super) const CAST: i32 = 4;
const RETURN: i32 = 2;

/// About how many bytes the body's instructions and handlers take.
pub(super) fn estimate(body: &Body) -> i32 {
    let block_bytes = |&block: &Block| {
        let data = &body[block];
        let exit = match body.exit(block) {
            Op::Try(_) => data.edges.len() as i32,
            Op::Switch(_) => 4 * data.edges.len() as i32 + 10,
            Op::If(_) => 4,
            // About half of them fall through.
            Op::Goto => 1,
            _ => RETURN,
        };
        let moves = if block == Block::ENTRY { 0 } else { 2 * data.params.len() as i32 };
        let code = data.instructions.iter().map(|&it| operation(body, it) + constants(body, it));
        code.sum::<i32>() + constants(body, data.terminator) + exit + moves
    };
    body.layout.iter().map(block_bytes).sum()
}

/// What inlining saves: the call, and the return that the callee's estimate counts.
pub(super) fn call(body: &Body, call: Value) -> i32 {
    operation(body, call) + RETURN
}

fn operation(body: &Body, value: Value) -> i32 {
    match body[value].op {
        Op::Invoke(..) | Op::InvokeDynamic(_) if body[value].kind != Kind::Void => 8,
        Op::Invoke(..) | Op::InvokeDynamic(_) | Op::NullCheck => 6,
        Op::Negate | Op::Convert(_) | Op::ArrayLength | Op::MonitorEnter | Op::MonitorExit => 2,
        Op::Binary(_) => 3,
        op if op.is_marker() => 0,
        _ => 4,
    }
}

/// Loading the constant operands that the instruction has no room for.
fn constants(body: &Body, user: Value) -> i32 {
    let load = |constant: Constant| match (constant, body[user].op) {
        (Constant::Int(0) | Constant::Null, Op::If(_)) => 0,
        (Constant::Int(-0x8000..=0x7fff), Op::Binary(_)) => 1,
        (Constant::Int(-8..=7) | Constant::Null, _) => 2,
        _ => 4,
    };
    body.operands(user).iter().filter_map(|&operand| body.constant(operand)).map(load).sum()
}
