//! Breaks up the shapes of code that the compilers of old devices crash or hang on.

use cortado_desugar::method;
use cortado_dexfile::Api;
use cortado_ir::{Binary, Block, Body, CallEffect, Cfg, Checks, Constant, Invoke, Op, Value};
use cortado_model::Kind;

use super::forms::{Form, Forms};
use super::guards::{add_rethrow, guard, lay_out_rests};
use super::monitors;

/// With more calls of itself than this, a method grows too fast when they are inlined.
const RECURSIVE_CALL_LIMIT: u32 = 4;

#[inline]
pub(super) fn avoid(body: &mut Body, api: Api, recursive_calls: u32, forms: &mut Forms, cfg: &mut Cfg) {
    if api.crashes_inlining_forwarding_constructors() && is_forwarding_constructor(body) {
        let zero = body.intern(Constant::Int(0));
        forms.set(prepend(body, Block::ENTRY, 0, Op::Materialize, zero), Form::Kept);
    }
    if api.hangs_on_leading_long_products() {
        let shields: Vec<Value> = (0..body.layout.len())
            .filter_map(|place| shield_long_product(body, body.layout[place]))
            .collect();
        if body.has_monitors && !shields.is_empty() {
            monitors::release_if_thrown(body, &shields, cfg);
        }
    }
    if recursive_calls > RECURSIVE_CALL_LIMIT && api.inlines_recursion_without_bound() {
        prevent_inlining(body);
    }
}

/// Puts an instruction from a number to an int, which cannot fail, before the one at `index`.
fn prepend(body: &mut Body, block: Block, index: usize, op: Op, operand: Value) -> Value {
    let at = body[body[block].instructions[index]].position;
    let value = body.create(block, op, Kind::Int, &[operand], at);
    body[value].checks = Checks::empty();
    body[block].instructions.insert(index, value);
    value
}

/// The crash needs two doubles and an object, passed on as they came, in a frame with no other register.
fn is_forwarding_constructor(body: &Body) -> bool {
    let is_argument =
        |&operand: &Value| matches!(body[operand].op, Op::Param(_)) && body[operand].block == Block::ENTRY;
    let forwards = |call: Value| {
        matches!(body[call].op, Op::Invoke(_, _, callee) if callee.is_constructor())
            && body.operands(call).len() == 4
            && body.operands(call).iter().all(is_argument)
    };
    body.method.proto.parameters().iter().map(|ty| ty.kind).eq([Kind::Double, Kind::Double, Kind::Reference])
        && body.method.is_constructor()
        && body[Block::ENTRY].instructions.iter().copied().any(forwards)
}

/// A block must not start with a long product that is added or subtracted at once. Only a call is sure to leave
/// machine code before it. Returns that call.
fn shield_long_product(body: &mut Body, block: Block) -> Option<Value> {
    let is_code = |&(_, &value): &(usize, &Value)| !body[value].op.is_marker() && body[value].op != Op::Copy;
    let mut code = body[block].instructions.iter().enumerate().filter(is_code);
    let (index, &product) = code.next()?;
    if body[product].kind == Kind::Long
        && body[product].op == Op::Binary(Binary::Mul)
        && let Some((_, &sum)) = code.next()
        && matches!(body[sum].op, Op::Binary(Binary::Add | Binary::Sub))
        && body.operands(sum).iter().any(|&operand| body.original(operand) == product)
    {
        let signum =
            Op::Invoke(Invoke::Static, CallEffect::Unknown, method("java/lang/Long", "signum", "(J)I"));
        return Some(prepend(body, block, index, signum, body.operands(product)[0]));
    }
    None
}

/// Those compilers inline no method that has a handler.
fn prevent_inlining(body: &mut Body) {
    let is_recursive =
        |&call: &Value| matches!(body[call].op, Op::Invoke(_, _, callee) if callee == body.method);
    let has_handlers = body.layout.iter().any(|&block| body[block].edges.iter().any(|edge| edge.is_catch()));
    let Some(call) = body.instructions().filter(is_recursive).last().filter(|_| !has_handlers) else {
        return;
    };
    let handler = add_rethrow(body);
    let first = body.layout.len();
    guard(body, call, &[handler]);
    lay_out_rests(body, first);
}
