//! Moves a synchronized method's locking into its body, where it can be inlined like any other code.

use cortado_ir::{Block, Body, Catch, Checks, Op, Position, Value};
use cortado_model::{Access, Kind, Type};

/// Takes the monitor on entry, releases it on every way out, and clears the method's flag. Instructions keep
/// their [`Value`]s.
pub fn expand_synchronized(body: &mut Body) {
    if !body.access.contains(Access::SYNCHRONIZED) {
        return;
    }
    body.access.remove(Access::SYNCHRONIZED);
    body.has_monitors = true;
    let entry = &body[Block::ENTRY];
    let start = body[entry.instructions.first().copied().unwrap_or(entry.terminator)].position;

    let blocks = body.layout.clone();
    let handler = body.add_block();
    let mut layout = Vec::with_capacity(blocks.len() * 2);
    for block in blocks {
        cover(body, block, handler, &mut layout);
    }
    body.layout = layout;

    let mut prologue = Vec::new();
    let lock = body.receiver().unwrap_or_else(|| {
        let class = Op::ClassConstant(body.method.owner);
        prologue.push(create_proved(body, Block::ENTRY, class, Kind::Reference, &[], start));
        prologue[0]
    });
    prologue.push(create_proved(body, Block::ENTRY, Op::MonitorEnter, Kind::Void, &[lock], start));
    body[Block::ENTRY].instructions.splice(0..0, prologue);

    let mut exits: Vec<Block> =
        body.layout.iter().copied().filter(|&block| body.exit(block) == Op::Return).collect();
    if body.layout.iter().any(|&block| body[block].edges.iter().any(|edge| edge.target == handler)) {
        let exception = body.add_param(handler, Kind::Reference, Some(Type::throwable()));
        let throw = body.terminate(handler, Op::Throw, &[exception], start);
        body[throw].checks = Checks::empty();
        body.layout.push(handler);
        exits.push(handler);
    }
    for block in exits {
        let at = body[body[block].terminator].position;
        let release = create_proved(body, block, Op::MonitorExit, Kind::Void, &[lock], at);
        body[block].instructions.push(release);
    }
}

fn create_proved(
    body: &mut Body,
    block: Block,
    op: Op,
    kind: Kind,
    operands: &[Value],
    at: Position,
) -> Value {
    let value = body.create(block, op, kind, operands, at);
    body[value].checks = Checks::empty();
    value
}

/// Sends all that the block may throw and does not catch to `handler`. Lists the blocks that it becomes.
fn cover(body: &mut Body, mut block: Block, handler: Block, layout: &mut Vec<Block>) {
    let (terminator, guarded) = (body[block].terminator, body.guarded(block));
    let edges = std::mem::take(&mut body[block].edges);
    layout.push(block);
    for value in std::mem::take(&mut body[block].instructions) {
        body[value].block = block;
        body[block].instructions.push(value);
        if Some(value) != guarded && body.needs_handlers(value) {
            let next = body.add_block();
            body.terminate(block, Op::Try(value), &[], body[value].position);
            body.add_edge(block, next, &[], Catch::Nothing);
            body.add_edge(block, handler, &[], Catch::All);
            layout.push(next);
            block = next;
        }
    }
    let is_covered = edges.iter().any(|edge| edge.catch == Catch::All);
    (body[block].terminator, body[terminator].block) = (terminator, block);
    body[block].edges = edges;
    if matches!(body.exit(block), Op::Try(_) | Op::Throw) && !is_covered {
        body.add_edge(block, handler, &[], Catch::All);
    }
}
