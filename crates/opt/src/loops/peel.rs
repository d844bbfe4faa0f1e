//! Copies the first iteration of a small loop in front of it, when the loop checks something that it does not
//! change. The check cannot be hoisted, since it may fail and the loop may not run. The copy fails at the same
//! point as before, and early CSE then finds the check proved, and its result at hand, in the loop.

use cortado_ir::{Block, Body, Checks, Edge, Loop, Memory, Op, StaticType, Value, ValueList, refill};
use cortado_model::Kind;
use cranelift_entity::EntityRef;

use crate::context::{Context, Graph};
use crate::rewrites::Rewrite;
use crate::variables::Variables;

/// Instructions and edges of a loop that may be copied.
const SIZE_LIMIT: usize = 64;
/// Loops that one body may have peeled. Each costs a walk of the body.
const LOOP_LIMIT: usize = 12;

#[derive(Default)]
pub(crate) struct Peeling {
    headers: Vec<Block>,
    /// The copy of each value and block of the loop, and `NONE` for the others.
    values: Vec<Value>,
    blocks: Vec<Block>,
    /// The uses of the loop's values after it: the value, the block, and the place in a list.
    escapes: Vec<(Value, Block, ValueList, usize)>,
    variables: Variables,
}

impl Peeling {
    pub fn run(&mut self, body: &mut Body, cx: &mut Context) {
        cx.graph.require_dominators(body);
        cx.graph.require_nest(body);
        let (graph, loops) = (&*cx.graph, &cx.graph.nest.loops);
        self.headers.clear();
        let chosen = loops.iter().filter(|&id| pays(body, graph, id)).take(LOOP_LIMIT);
        self.headers.extend(chosen.map(|id| loops[id].header));
        while let Some(header) = self.headers.pop().filter(|_| cx.rewrites.allow(Rewrite::PeelLoop)) {
            cx.graph.require_nest(body);
            let id = cx.graph.nest.loops.innermost(header).expect("peeling one loop leaves the others");
            self.find_escapes(body, cx.graph, id);
            self.copy(body, cx.graph, id);
            cx.graph.invalidate();
            cx.graph.require_cfg(body);
            self.join_escapes(body, cx.graph);
            cx.graph.settle(body);
        }
    }

    fn find_escapes(&mut self, body: &Body, graph: &Graph, id: Loop) {
        self.escapes.clear();
        let is_inside = |block: Block| block != Block::NONE && graph.nest.loops.innermost(block) == Some(id);
        for &block in body.layout.iter().filter(|&&block| !is_inside(block)) {
            let data = &body[block];
            let operands =
                data.instructions.iter().chain([&data.terminator]).map(|&user| body[user].operands);
            for list in operands.chain(data.edges.iter().map(|edge| edge.arguments)) {
                let escaping =
                    body[list].iter().enumerate().filter(|&(_, &used)| is_inside(body[used].block));
                self.escapes.extend(escaping.map(|(index, &used)| (used, block, list, index)));
            }
        }
        self.escapes.sort_by_key(|&(value, ..)| value);
    }

    /// The copy takes the loop's ways in, shares its ways out, and has its back edges lead to the loop.
    fn copy(&mut self, body: &mut Body, graph: &Graph, id: Loop) {
        let (originals, header) = (graph.nest.blocks(id), graph.nest.loops[id].header);
        refill(&mut self.values, body.value_count(), Value::NONE);
        refill(&mut self.blocks, body.block_count(), Block::NONE);
        originals.iter().for_each(|block| self.blocks[block.index()] = body.add_block());
        // Reverse postorder meets each definition before its uses.
        for &block in originals {
            let (data, copy) = (body[block].clone(), self.blocks[block.index()]);
            body[copy].params = data.params.iter().map(|&param| self.copy_value(body, param, copy)).collect();
            body[copy].instructions =
                data.instructions.iter().map(|&value| self.copy_value(body, value, copy)).collect();
            body[copy].terminator = self.copy_value(body, data.terminator, copy);
            for edge in data.edges {
                let inner = Some(self.blocks[edge.target.index()]).filter(|&target| target != Block::NONE);
                let target = inner.filter(|_| edge.target != header).unwrap_or(edge.target);
                let arguments = self.copy_list(body, edge.arguments);
                body[copy].edges.push(Edge { target, arguments, ..edge });
            }
        }
        for entry in graph.cfg.incoming(header).iter().filter(|it| !graph.cfg.is_retreating(it.from, header))
        {
            body[entry.from].edges[entry.edge as usize].target = self.blocks[header.index()];
        }
        let start = body.layout.iter().position(|&block| block == header).expect("the header is laid out");
        body.layout[start..].rotate_right(originals.len());
    }

    fn copied(&self, value: Value) -> Value {
        Some(self.values[value.index()]).filter(|&copy| copy != Value::NONE).unwrap_or(value)
    }

    fn copy_list(&self, body: &mut Body, list: ValueList) -> ValueList {
        let copy = body.extend_list(list, &[]);
        body[copy].iter_mut().for_each(|value| *value = self.copied(*value));
        copy
    }

    fn copy_value(&mut self, body: &mut Body, value: Value, block: Block) -> Value {
        let data = body[value];
        let op = if let Op::Try(guarded) = data.op { Op::Try(self.copied(guarded)) } else { data.op };
        let copy = body.create(block, op, data.kind, &[], data.position);
        (body[copy].operands, body[copy].checks) = (self.copy_list(body, data.operands), data.checks);
        self.values[value.index()] = copy;
        copy
    }

    /// A value that is used after the loop now has two definitions.
    fn join_escapes(&mut self, body: &mut Body, graph: &Graph) {
        self.variables.start(body);
        for uses in self.escapes.chunk_by(|a, b| a.0 == b.0) {
            let (value, kind) = (uses[0].0, body[uses[0].0].kind);
            let at_end = |block: Block| match self.blocks.get(block.index()) {
                None => Some(self.values[value.index()]),
                Some(&Block::NONE) => None,
                Some(_) => Some(value),
            };
            let ty = match (kind == Kind::Reference).then(|| body.static_type(value)) {
                Some(StaticType::Of(ty)) => Some(ty),
                _ => None,
            };
            self.variables.join(
                body,
                &graph.cfg,
                (kind, ty),
                uses.iter().map(|&(_, block, ..)| block),
                at_end,
            );
            for &(_, block, list, index) in uses {
                body[list][index] = self.variables.at_start(block);
            }
        }
        self.variables.finish(body);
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
