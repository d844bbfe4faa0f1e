//! Constants that edges pass, made once before the branches that lead to those edges.
//!
//! `c ? 1 : 0` then needs no `goto`, and the instructions of a `try` can share one handler. Each hoisted constant is an
//! optional variable: unless it can live in its parameter's register, the edges make it after all.

use cortado_ir::{Block, Constant, Incoming, Value};
use cortado_regalloc::Var;

use crate::code::Method;

/// How many blocks before its parameter's a constant may be made, unless a handler takes it.
const REACH: usize = 48;
/// How many different constants of one parameter are considered.
const MOST_CONSTANTS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Hoist {
    pub param: Value,
    pub constant: Value,
    /// It is made at the end of this block.
    pub block: Block,
    pub var: Var,
    /// How many edges it serves, and how many of those then need no code of their own.
    edges: u32,
    emptied: u32,
}

/// Appends the hoists that are worth trying, with no variables yet.
pub(super) fn find(method: Method, hoists: &mut Vec<Hoist>) {
    let Method { body, flow, .. } = method;
    for &block in flow.order[1..].iter().filter(|&&block| !body[block].params.is_empty()) {
        let (incoming, is_handler) = (flow.cfg.incoming(block), flow.cfg.is_handler(body, block));
        for (index, &param) in body.edge_params(incoming[0].of(body)).iter().enumerate() {
            let first = hoists.len();
            for edge in incoming {
                let constant = body[edge.of(body).arguments][index];
                if body.constant(constant).is_none_or(|constant| matches!(constant, Constant::String(_))) {
                    continue;
                }
                let (from, is_emptied) = origin(method, edge);
                let new = Hoist {
                    param,
                    constant,
                    block: from,
                    var: Var::from_u32(0),
                    edges: 1,
                    emptied: is_emptied.into(),
                };
                let has_room = hoists.len() - first < MOST_CONSTANTS;
                match hoists[first..].iter_mut().find(|hoist| hoist.constant == constant) {
                    Some(hoist) => {
                        hoist.block = flow.common(hoist.block, from);
                        (hoist.edges, hoist.emptied) = (hoist.edges + 1, hoist.emptied + new.emptied);
                    }
                    None if has_room => hoists.push(new),
                    None => {}
                }
            }
            if !is_handler {
                let is_near = |hoist: &Hoist| flow.place(block).abs_diff(flow.place(hoist.block)) <= REACH;
                let worthy = hoists.drain(first..).filter(|hoist| hoist.emptied > 0 && is_near(hoist));
                let best = worthy.max_by_key(|hoist| (hoist.edges, hoist.emptied));
                hoists.extend(best);
            }
        }
    }
}

/// The block that decides to take the edge, and whether the edge is all that follows from that decision.
fn origin(Method { body, flow, .. }: Method, edge: &Incoming) -> (Block, bool) {
    let data = &body[edge.from];
    if !body.ends_in_goto(edge.from) {
        return (edge.from, true);
    }
    let sources = flow.cfg.incoming(edge.from).iter().map(|incoming| incoming.from);
    let is_empty = data.instructions.is_empty() && data.params.is_empty();
    let above = is_empty.then(|| sources.reduce(|a, b| flow.common(a, b))).flatten();
    above.filter(|&above| body[above].edges.len() > 1).map_or((edge.from, false), |above| (above, true))
}
