//! Gives instructions handlers that they did not have.

use cortado_ir::{Body, Catch, Edge, Op, Position, Value};
use cortado_model::{Kind, Type};

/// Adds a handler that only throws again.
pub(super) fn add_rethrow(body: &mut Body) -> Edge {
    let handler = body.add_block();
    let exception = body.add_param(handler, Kind::Reference, Some(Type::throwable()));
    body.terminate(handler, Op::Throw, &[exception], Position::UNKNOWN);
    Edge { target: handler, arguments: Default::default(), catch: Catch::All, weight: 0 }
}

/// Ends the block after `value`, which gets `handlers` in place of any that it had. The rest of the code becomes a
/// block at the end of the layout. Of several instructions in one block, the last should come first.
pub(super) fn guard(body: &mut Body, value: Value, handlers: &[Edge]) {
    let block = body[value].block;
    if body.guarded(block) != Some(value) {
        let rest = body.add_block();
        let place = body[block].instructions.iter().rposition(|&it| it == value).expect("it is in its block");
        for moved in body[block].instructions.split_off(place + 1) {
            body[moved].block = rest;
            body[rest].instructions.push(moved);
        }
        body.move_exit(block, rest);
        body.terminate(block, Op::Try(value), &[], body[value].position);
        body.add_edge(block, rest, &[], Catch::Nothing);
    }
    body[block].edges.truncate(1);
    for handler in handlers {
        let arguments = body.extend_list(handler.arguments, &[]);
        body[block].edges.push(Edge { arguments, ..*handler });
    }
}

/// Moves each block that [`guard`] added, all from index `first` on, behind the one that it continues.
pub(super) fn lay_out_rests(body: &mut Body, first: usize) {
    let old = std::mem::take(&mut body.layout);
    let Some(&first_rest) = old.get(first) else { return body.layout = old };
    for &(mut block) in &old[..first] {
        body.layout.push(block);
        while let Some(next) =
            body[block].edges.first().map(|edge| edge.target).filter(|&it| it >= first_rest)
        {
            body.layout.push(next);
            block = next;
        }
    }
}
