//! Questions about edges, and changes to them, that several steps share.

use cortado_ir::{Block, Body, Edge, Incoming, Op, Value, ValueList};

use crate::context::may_place;

/// Where a normal edge really leads: past its target, if that is only a jump. The arguments of that jump are
/// defined above the target, so they exist at the edge's source too.
pub(super) fn destination(body: &Body, edge: Edge) -> Edge {
    let target = &body[edge.target];
    let is_jump = target.params.is_empty()
        && target.instructions.is_empty()
        && matches!(body.exit(edge.target), Op::Goto);
    if is_jump { target.edges[0] } else { edge }
}

/// Whether nothing depends on which of two normal edges is taken.
pub(super) fn are_equivalent(body: &Body, a: Edge, b: Edge) -> bool {
    let are_equal = |a: Edge, b: Edge| a.target == b.target && body[a.arguments] == body[b.arguments];
    are_equal(a, b) || are_equal(destination(body, a), destination(body, b))
}

/// Whether the block has no instruction but those that only help the collector.
pub(super) fn computes_nothing(body: &Body, block: Block) -> bool {
    body[block].instructions.iter().all(|&value| matches!(body[value].op, Op::Forget))
}

/// Makes the block's terminator a jump along `edge`.
pub(crate) fn jump(body: &mut Body, block: Block, edge: Edge) {
    let terminator = body[block].terminator;
    let data = &mut body[terminator];
    (data.op, data.operands, data.checks) = (Op::Goto, ValueList::default(), Op::Goto.checks(data.kind));
    body[block].edges.clear();
    body[block].edges.push(edge);
}

/// What `value` is in the target of the normal edge `entry`, when control comes that way.
pub(super) fn passed(body: &Body, entry: &Edge, value: Value) -> Value {
    if body[value].block != entry.target {
        return value;
    }
    let index = body[entry.target].params.iter().position(|&param| param == value);
    index.map_or(value, |index| body[entry.arguments][index])
}

/// Parameters of a block that can be bypassed. [`passed`] searches them for each argument.
const BYPASS_PARAMETER_LIMIT: usize = 32;

/// Whether [`bypass`] may move the arguments of `exit`, an edge of `block`.
pub(super) fn may_bypass(body: &Body, block: Block, exit: &Edge) -> bool {
    body[block].params.len() <= BYPASS_PARAMETER_LIMIT
        && body[exit.arguments].iter().all(|&argument| may_place(body, argument))
}

/// Sends `entry` straight to where its target goes by `exit`. That target must compute nothing.
pub(super) fn bypass(body: &mut Body, entry: Incoming, exit: Edge) {
    let old = *entry.of(body);
    let arguments = body.extend_list(exit.arguments, &[]);
    for index in 0..arguments.len() {
        body[arguments][index] = passed(body, &old, body[arguments][index]);
    }
    body[entry.from].edges[entry.edge as usize] = Edge { target: exit.target, arguments, ..old };
}
