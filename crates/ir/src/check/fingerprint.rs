//! A hash of a body, to catch a pass that changed it and said that it had not.

use std::hash::{BuildHasher, Hash, Hasher};

use crate::{Body, Op};

/// Covers all that the layout reaches, and so ignores spare constants, lists and positions. It depends on
/// indices and addresses: compare it only with an earlier one of the same body. The body must pass
/// [`crate::check()`].
pub fn fingerprint(body: &Body) -> u64 {
    let state = &mut foldhash::quality::FixedState::default().build_hasher();
    (body.method, body.access, body.has_monitors, &body.layout).hash(state);
    for &block in &body.layout {
        let data = &body[block];
        (&data.params, &data.instructions, data.terminator, data.edges.len()).hash(state);
        for &value in data.params.iter().chain(&data.instructions).chain([&data.terminator]) {
            let data = &body[value];
            (data.op, data.kind, data.checks, body.operands(value)).hash(state);
            let mut position = Some(data.position);
            while let Some(frame) = position.map(|position| &body.positions[position]) {
                (frame.method, frame.line).hash(state);
                position = frame.caller;
            }
            if let Op::LocalStart(local) = data.op {
                let local = &body.locals[local];
                (local.name, local.ty, local.signature).hash(state);
            }
        }
        for edge in &data.edges {
            (edge.target, edge.catch, &body[edge.arguments]).hash(state);
        }
    }
    state.finish()
}
