//! Copies the first iteration of a small loop in front of it, when the loop checks something that it does not
//! change. The check cannot be hoisted, since it may fail and the loop may not run. The copy fails at the same
//! point as before, and early CSE then finds the check proved, and its result at hand, in the loop.

use cortado_ir::{Block, Body, Checks, Frequencies, Loop, Memory, Op, Value};

use crate::context::{Context, Graph};
use crate::regions::Regions;
use crate::rewrites::Rewrite;

/// Instructions and edges of a loop that may be copied.
const SIZE_LIMIT: usize = 64;
/// Loops that one body may have peeled. Each costs a walk of the body.
const LOOP_LIMIT: usize = 12;
const LEAST_FREQUENCY: f32 = 0.5;

#[derive(Default)]
pub(crate) struct Peeling {
    headers: Vec<Block>,
    regions: Regions,
}

impl Peeling {
    pub fn run(&mut self, body: &mut Body, cx: &mut Context) {
        cx.graph.require_dominators(body);
        cx.graph.require_nest(body);
        let (graph, loops) = (&*cx.graph, &cx.graph.nest.loops);
        self.headers.clear();
        let frequencies = Frequencies::of(body, &graph.cfg, loops);
        let is_busy = |&id: &Loop| {
            frequencies.of_block(loops[id].header) >= LEAST_FREQUENCY
                && frequencies.iterations(loops[id].header) >= 2.0
        };
        let chosen = loops.iter().filter(is_busy).filter(|&id| pays(body, graph, id)).take(LOOP_LIMIT);
        self.headers.extend(chosen.map(|id| loops[id].header));
        while let Some(header) = self.headers.pop().filter(|_| cx.rewrites.allow(Rewrite::PeelLoop)) {
            cx.graph.require_nest(body);
            let (cfg, nest) = (&cx.graph.cfg, &cx.graph.nest);
            let id = nest.loops.innermost(header).expect("peeling one loop leaves the others");
            self.regions.start(body);
            let first = self.regions.copy(body, nest.blocks(id));
            // The copy takes the loop's ways in, and its back edges lead to the loop.
            for edge in cfg.incoming(header) {
                let (from, target) = match cfg.is_retreating(edge.from, header) {
                    true => (self.regions.block(first, edge.from), header),
                    false => (edge.from, first.entry),
                };
                body[from].edges[edge.edge as usize].target = target;
            }
            self.regions.finish(body, cx.graph);
        }
    }
}

/// Whether the loop is small, makes no calls, and has a check that one iteration settles for all.
fn pays(body: &Body, graph: &Graph, id: Loop) -> bool {
    let nest = &graph.nest;
    let data = &nest.loops[id];
    let size = |&block: &Block| body[block].instructions.len() + body[block].edges.len();
    if !nest.is_innermost(id)
        || data.is_irreducible
        || graph.cfg.is_handler(body, data.header)
        || nest.blocks(id).iter().map(size).sum::<usize>() > SIZE_LIMIT
    {
        return false;
    }
    let mut has_invariant_check = false;
    for &block in nest.blocks(id) {
        // The normal edge of a `try` must stay its target's only way in.
        if body.guarded(block).is_some() && !nest.loops.contains(id, body[block].edges[0].target) {
            return false;
        }
        let always_runs = nest.always_runs(&graph.cfg, &graph.dominators, id, block);
        for &value in &body[block].instructions {
            let checks = body[value].checks;
            let is_call = matches!(body[value].op, Op::Invoke(..));
            if body.effects(value).memory == Memory::Barrier && (is_call || !checks.contains(Checks::INIT)) {
                return false;
            }
            let is_invariant = checks.contains(Checks::INIT)
                || checks.intersects(Checks::NULL | Checks::CAST)
                    && nest.is_outside(body, id, body.operands(value)[0]);
            // What is caught in the loop may fail again.
            has_invariant_check |= is_invariant && always_runs && !is_caught_inside(body, graph, id, value);
        }
    }
    has_invariant_check
}

fn is_caught_inside(body: &Body, graph: &Graph, id: Loop, value: Value) -> bool {
    let block = body[value].block;
    body.guarded(block) == Some(value)
        && body[block].edges[1..].iter().any(|edge| graph.nest.loops.contains(id, edge.target))
}
