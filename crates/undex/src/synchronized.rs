//! A synchronized method of DEX takes its own lock. Where it does just what a JVM would do for the flag, that code
//! can go.

use cortado_ir::{Block, Body, Catch, Cfg, Memory, Op, Value};
use cranelift_entity::EntityRef;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Before,
    Locked,
    After,
}

struct Locking {
    instructions: Vec<Value>,
    /// Whether no exception can leave with the lock held.
    is_covered: bool,
}

/// Returns whether all that the body does is under its own lock, so that the flag changes nothing. The locking is
/// then removed, unless the flag would hide a way out that keeps the lock.
pub(crate) fn adopt_flag(body: &mut Body) -> bool {
    let Some(locking) = find_locking(body) else { return false };
    if locking.is_covered {
        remove(body, locking.instructions);
    }
    true
}

fn remove(body: &mut Body, locking: Vec<Value>) {
    locking.into_iter().for_each(|value| body.remove(value));
    body.sweep();
    let has_monitors =
        body.instructions().any(|value| matches!(body[value].op, Op::MonitorEnter | Op::MonitorExit));
    body.has_monitors = has_monitors;
    for block in body.layout.clone() {
        let rethrows = |body: &Body| {
            body[block]
                .edges
                .last()
                .is_some_and(|it| it.catch == Catch::All && only_rethrows(body, it.target))
        };
        // Another monitor needs its catch-all.
        if !body.has_monitors && rethrows(body) {
            body[block].edges.pop();
            if let (Op::Try(_), 1) = (body.exit(block), body[block].edges.len()) {
                let terminator = body[block].terminator;
                body[terminator].op = Op::Goto;
            }
        }
    }
    body.prune_catch_edges();
    body.remove_unreachable(&Cfg::of(body));
}

/// Whether the handler throws what it caught, with nothing but removed instructions and jumps between.
fn only_rethrows(body: &Body, handler: Block) -> bool {
    let goes_on =
        |block: Block| body.ends_in_goto(block) || body.guarded(block).is_some_and(|it| body.is_gone(it));
    let chain =
        std::iter::successors(Some(handler), |&block| goes_on(block).then(|| body[block].edges[0].target));
    let mut quiet = chain.take(body.layout.len()).take_while(|&block| body[block].instructions.is_empty());
    quiet.any(|block| {
        let thrown = body.operands(body[block].terminator);
        body.exit(block) == Op::Throw && body[block].edges.is_empty() && thrown[0] == body[handler].params[0]
    })
}

fn find_locking(body: &Body) -> Option<Locking> {
    let is_lock = |value: Value| match body.receiver() {
        Some(receiver) => value == receiver,
        None => body[value].op == Op::ClassConstant(body.method.owner),
    };
    let (mut phases, mut locking) =
        (vec![None; body.block_count()], Locking { instructions: Vec::new(), is_covered: true });
    let mut pending = vec![(Block::ENTRY, Phase::Before)];
    while let Some((block, mut phase)) = pending.pop() {
        match phases[block.index()].replace(phase) {
            Some(known) if known == phase => continue,
            Some(_) => return None,
            None => {}
        }
        let (data, guarded) = (&body[block], body.guarded(block).unwrap_or(body[block].terminator));
        let (catches_all, mut may_throw) =
            (data.edges.last().is_some_and(|edge| edge.catch == Catch::All), true);
        for &value in data.instructions.iter().chain([&data.terminator]) {
            let (op, is_own) = (body[value].op, body.operands(value).first().is_some_and(|&it| is_lock(it)));
            let effects = body.effects(value);
            match (op, phase) {
                (Op::MonitorEnter, Phase::Before) | (Op::MonitorExit, Phase::Locked) if is_own => {
                    phase = if phase == Phase::Before { Phase::Locked } else { Phase::After };
                    may_throw &= value != guarded;
                    locking.instructions.push(value);
                }
                (Op::MonitorEnter, _) if is_own => return None,
                (Op::Return | Op::Throw, Phase::After) | (Op::Goto | Op::Try(_), _) => {}
                (Op::Return, _) => return None,
                _ if op.is_marker() || is_lock(value) => may_throw &= value != guarded,
                (_, Phase::Locked) => {
                    locking.is_covered &= !effects.may_throw || value == guarded && catches_all
                }
                _ if effects.memory == Memory::None && !effects.may_throw => {}
                _ => return None,
            }
        }
        let edges = data.edges.iter().filter(|edge| may_throw || !edge.is_catch());
        pending.extend(edges.map(|edge| (edge.target, phase)));
    }
    Some(locking)
}
