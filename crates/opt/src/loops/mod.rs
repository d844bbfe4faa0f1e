//! The loops of a body as passes see them, and the passes that reshape them. Hoisting itself is in `cse`.

mod hot_path;
mod peel;
mod premises;
mod speculate;

use cortado_ir::{Block, Body, Catch, Cfg, Dominators, Loop, Loops, Op, Position, Value};
pub(crate) use peel::Peeling;
pub(crate) use speculate::Speculation;

use crate::context::Context;
use crate::rewrites::Rewrite;

/// A loop with more levels of loops in it than this is left alone, which keeps the passes linear.
const HEIGHT_LIMIT: usize = 4;

#[derive(Default)]
pub(crate) struct Nest {
    pub loops: Loops,
    /// Indexed by loop, with spare lists at the end. Empty for a loop that is too high.
    blocks: Vec<Vec<Block>>,
    heights: Vec<usize>,
}

impl Nest {
    pub fn compute(&mut self, body: &Body, cfg: &Cfg) {
        self.loops.compute(body, cfg);
        let count = self.loops.iter().count();
        cortado_ir::refill(&mut self.heights, count, 1);
        self.blocks.resize_with(count.max(self.blocks.len()), Vec::new);
        self.blocks[..count].iter_mut().for_each(Vec::clear);
        for id in self.loops.iter() {
            if let Some(parent) = self.loops[id].parent {
                self.heights[index(parent)] = self.heights[index(parent)].max(self.heights[index(id)] + 1);
            }
        }
        for &block in cfg.reverse_postorder() {
            let around = std::iter::successors(self.loops.innermost(block), |&id| self.loops[id].parent);
            for id in around.take_while(|&id| self.heights[index(id)] <= HEIGHT_LIMIT) {
                self.blocks[index(id)].push(block);
            }
        }
    }

    /// In reverse postorder, so the header first. Those of inner loops are included.
    pub fn blocks(&self, id: Loop) -> &[Block] {
        &self.blocks[index(id)]
    }

    pub fn is_innermost(&self, id: Loop) -> bool {
        self.heights[index(id)] == 1
    }

    /// The loop whose preheader is `block`.
    pub fn entered_from(&self, body: &Body, cfg: &Cfg, block: Block) -> Option<Loop> {
        let header = body[block].edges.first()?.target;
        let id = self.loops.innermost(header).filter(|&id| self.loops[id].header == header)?;
        (self.loops.preheader(body, cfg, id) == Some(block)).then_some(id)
    }

    /// Whether the value is defined before the loop.
    pub fn is_outside(&self, body: &Body, id: Loop, value: Value) -> bool {
        let home = body[body.resolve(value)].block;
        home == Block::NONE || !self.loops.contains(id, home)
    }

    /// Whether every iteration that is followed by another runs the block.
    pub fn always_runs(&self, cfg: &Cfg, dominators: &Dominators, id: Loop, block: Block) -> bool {
        let header = self.loops[id].header;
        let sources = cfg.incoming(header).iter().rev().map(|edge| edge.from);
        sources
            .take_while(|&from| cfg.is_retreating(from, header))
            .all(|from| dominators.dominates(block, from))
    }
}

fn index(id: Loop) -> usize {
    id.as_u32() as usize
}

/// A new block with the same parameters as `block`.
fn add_twin(body: &mut Body, block: Block) -> Block {
    let twin = body.add_block();
    for index in 0..body[block].params.len() {
        let data = body[body[block].params[index]];
        let param = body.create(twin, data.op, data.kind, &[], Position::UNKNOWN);
        body[twin].params.push(param);
    }
    twin
}

/// Gives a preheader to each reducible loop that no handler heads. Cleaning the flow removes those that stay empty.
pub(crate) fn make_preheaders(body: &mut Body, cx: &mut Context) {
    cx.graph.require_nest(body);
    let (cfg, loops) = (&cx.graph.cfg, &cx.graph.nest.loops);
    let old_length = body.layout.len();
    for id in loops.iter() {
        let header = loops[id].header;
        if loops[id].is_irreducible
            || cfg.is_handler(body, header)
            || loops.preheader(body, cfg, id).is_some()
            || !cx.rewrites.allow(Rewrite::MakePreheader)
        {
            continue;
        }
        let preheader = add_twin(body, header);
        body.terminate(preheader, Op::Goto, &[], Position::UNKNOWN);
        body.add_edge(preheader, header, &body[preheader].params.clone(), Catch::Nothing);
        for entry in cfg.incoming(header).iter().filter(|edge| !cfg.is_retreating(edge.from, header)) {
            body[entry.from].edges[entry.edge as usize].target = preheader;
        }
    }
    if body.layout.len() > old_length {
        let added = body.layout.split_off(old_length);
        let mut before = vec![None; body.block_count()];
        added.iter().for_each(|&block| before[body[block].edges[0].target.as_u32() as usize] = Some(block));
        let with_preheader = |&block: &Block| before[block.as_u32() as usize].into_iter().chain([block]);
        body.layout = body.layout.iter().flat_map(with_preheader).collect();
        cx.graph.settle(body);
    }
}
