//! What every pass is given besides the body: the program, the rewrite counter and the analyses of the
//! control-flow graph, which stay valid from pass to pass until an edge changes.

use cortado_ir::{Block, Body, Cfg, Constant, Dominators, RedundantParameters, Value};

use crate::loops::Nest;
use crate::rewrites::Rewrites;
use crate::{Pipeline, Program};

pub(crate) struct Context<'a> {
    pub program: &'a dyn Program,
    pub pipeline: Pipeline,
    pub collide_hashes: bool,
    pub rewrites: &'a mut Rewrites,
    pub graph: &'a mut Graph,
    /// Set for tidying that is no rewrite of its own, such as dropping the handlers of a safe instruction.
    pub has_tidied: bool,
}

impl Context<'_> {
    /// Whether `new`, which equals `old`, has a type that lets it take its place.
    #[inline]
    pub fn may_stand_for(&self, body: &Body, new: Value, old: Value) -> bool {
        self.pipeline.is_native() || body.may_stand_for(new, old, self.program)
    }
}

#[derive(Default)]
pub(crate) struct Graph {
    pub cfg: Cfg,
    pub dominators: Dominators,
    pub nest: Nest,
    parameters: RedundantParameters,
    has_cfg: bool,
    has_dominators: bool,
    has_nest: bool,
}

impl Graph {
    pub fn invalidate(&mut self) {
        (self.has_cfg, self.has_dominators, self.has_nest) = (false, false, false);
    }

    pub fn require_cfg(&mut self, body: &Body) {
        if !std::mem::replace(&mut self.has_cfg, true) {
            self.cfg.compute(body);
        }
    }

    pub fn require_dominators(&mut self, body: &Body) {
        self.require_cfg(body);
        if !std::mem::replace(&mut self.has_dominators, true) {
            self.dominators.compute(body, &self.cfg);
        }
    }

    pub fn require_nest(&mut self, body: &Body) {
        self.require_cfg(body);
        if !std::mem::replace(&mut self.has_nest, true) {
            self.nest.compute(body, &self.cfg);
        }
    }

    /// Whether an edge that closes a cycle may come to the block first, as in an irreducible loop.
    pub fn has_side_entry(&self, block: Block) -> bool {
        let sources = self.cfg.incoming(block).iter().rev().map(|incoming| incoming.from);
        let mut later = sources.take_while(|&from| self.cfg.is_retreating(from, block));
        later.any(|from| !self.dominators.dominates(block, from))
    }

    /// After edges have changed: sweeps, and drops unreachable blocks and parameters with one source.
    pub fn settle(&mut self, body: &mut Body) {
        self.settle_blocks(body);
        self.parameters.remove(body, &self.cfg);
    }

    /// As [`Graph::settle`], when every parameter still has the sources that it had.
    pub fn settle_blocks(&mut self, body: &mut Body) {
        body.sweep();
        self.invalidate();
        self.require_cfg(body);
        body.remove_unreachable(&self.cfg);
    }
}

/// Whether the body has any edge. Most have none, and need no graph.
#[inline]
pub(crate) fn has_edges(body: &Body) -> bool {
    !body[Block::ENTRY].edges.is_empty()
}

/// Whether a new use of `constant` may appear anywhere. VMs take a load from the constant pool as able to
/// throw, so under a monitor it would need handlers.
#[inline]
pub(crate) fn may_place_constant(body: &Body, constant: Constant) -> bool {
    !body.has_monitors || constant.immediate_size().is_some()
}

/// As [`may_place_constant`], for any value.
#[inline]
pub(crate) fn may_place(body: &Body, value: Value) -> bool {
    body.constant(value).is_none_or(|constant| may_place_constant(body, constant))
}
