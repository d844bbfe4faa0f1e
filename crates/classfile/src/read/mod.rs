//! Bytecode to SSA.
//!
//! Code is decoded, cut into nodes, and interpreted once in reverse postorder with values in place of
//! data. Heights and kinds are verified on the way; reference types are taken on trust from the input's
//! frames, since checking them would need every class.

mod decode;
mod flow;
mod interpret;
mod lines;
mod literal;
mod merge;
mod operation;
mod state;
mod subroutines;
mod variables;

use cortado_ir::{Block, Body, Cfg, Dominators, Op, RedundantParameters, Value};
use cortado_model::{Kind, Result, Type};
use cranelift_entity::EntityRef;

use self::decode::Listing;
use self::flow::Flow;
use self::interpret::Builder;
use self::lines::Lines;
pub use self::literal::{Literal, Literals};
use self::merge::Merges;
use self::state::State;
use self::variables::Variables;
use crate::code::{Code, Detail};
use crate::pool::Pool;

/// The most locals times nodes that a method may have. Real ones stay a hundred times below it.
const STATE_LIMIT: usize = 1 << 26;
/// Debug markers, and the parameters of merges, grow as variables times blocks.
const VALUE_LIMIT: usize = 1 << 22;

/// What the writer must know of the input: mostly where its parts went, for type annotations.
#[derive(Default)]
pub(crate) struct Provenance {
    /// Pairs of offset and instruction. Empty unless the code has type annotations.
    pub instructions: Vec<(u16, Value)>,
    /// By row of the exception table.
    pub handlers: Vec<Block>,
    /// Whether the input has anything that frames would describe.
    pub has_merges: bool,
    /// The types of parameters in a class whose frames the JVM ignores if they are wrong. They are good
    /// enough to write back, but not to optimize by.
    pub untrusted_types: Vec<(Value, Type)>,
}

/// Memory that one thread reuses for every method that it reads.
#[derive(Default)]
pub struct Reader {
    listing: Listing,
    flow: Flow,
    lines: Lines,
    variables: Variables,
    state: State,
    merges: Merges,
    operands: Vec<Value>,
    /// By block: twice the index of its first instruction, plus one unless it is a landing block.
    places: Vec<u32>,
    /// Whether every live local gets a parameter at every loop header.
    distrusts_loops: bool,
    cfg: Cfg,
    redundant: RedundantParameters,
    pub(crate) provenance: Provenance,
}

impl Reader {
    /// Returns `false` for code that is past our limits.
    pub(crate) fn read<'a>(
        &mut self,
        code: &Code<'a>,
        pool: &mut Pool<'_, 'a>,
        is_debug: bool,
        body: &mut Body,
    ) -> Result<bool> {
        // A back edge that changes a local which got no parameter fails like bad code, which then fails twice.
        self.distrusts_loops = false;
        self.try_read(code, pool, is_debug, body).or_else(|_| {
            self.distrusts_loops = true;
            self.try_read(code, pool, is_debug, body)
        })
    }

    fn try_read<'a>(
        &mut self,
        code: &Code<'a>,
        pool: &mut Pool<'_, 'a>,
        is_debug: bool,
        body: &mut Body,
    ) -> Result<bool> {
        body.reset(code.method, code.access);
        self.listing.decode(code, pool)?;
        if !self.listing.index_handlers() {
            return Ok(false);
        }
        if self.listing.has_subroutines {
            let Some(inlined) = subroutines::inline_subroutines(&self.listing, pool)? else {
                return Ok(false);
            };
            self.listing = inlined;
        }
        self.lines.read(code, body);
        self.variables.clear();
        if is_debug {
            self.variables.read(code, pool.entries, self.listing.local_count, body)?;
        }
        self.flow.compute(&self.listing, pool, &self.variables)?;
        if self.flow.nodes.len() * self.listing.local_count > STATE_LIMIT {
            return Ok(false);
        }
        self.provenance.has_merges = self.listing.has_jumps || !self.listing.handlers.is_empty();
        if self.provenance.has_merges {
            self.compute_liveness(code);
        }
        self.provenance.instructions.clear();
        self.provenance.untrusted_types.clear();
        let keeps_provenance = code.details(Detail::TypeAnnotations).next().is_some();
        if !Builder::new(self, code, pool, body, is_debug, keeps_provenance).build()? {
            return Ok(false);
        }
        self.provenance.handlers.clear();
        if keeps_provenance {
            let landings = self.listing.handlers.iter().map(|handler| self.flow.landing(handler));
            self.provenance
                .handlers
                .extend(landings.map(|node| node.map_or(Block::NONE, |node| self.merges.block(node))));
        }
        self.tidy(body);
        Ok(true)
    }

    fn compute_liveness(&mut self, code: &Code) {
        let mut observed = Vec::new();
        if !self.variables.all.is_empty() {
            let kinds = code
                .argument_types()
                .flat_map(|ty| [ty.kind, Kind::Void].into_iter().take(ty.kind.width().into()));
            observed = self.variables.observed(&self.listing, &self.flow, &kinds.collect::<Vec<_>>());
        }
        self.flow.compute_liveness(&self.listing, &observed);
    }

    fn tidy(&mut self, body: &mut Body) {
        body.layout.sort_unstable_by_key(|&block| (self.places[block.index()], block));
        // Elsewhere a parameter is made only when its arguments differ.
        if !self.flow.nodes.iter().any(|node| node.is_header) {
            return;
        }
        self.cfg.compute(body);
        self.redundant.remove(body, &self.cfg);
        if self.listing.clears_locals {
            drop_unsound_forgets(body, &self.cfg);
        }
    }
}

/// A dead local is carried into a loop with no parameter, so in an irreducible one its value may not
/// dominate the place where it is cleared.
fn drop_unsound_forgets(body: &mut Body, cfg: &Cfg) {
    let dominators = Dominators::of(body, cfg);
    for &block in cfg.reverse_postorder() {
        for index in 0..body[block].instructions.len() {
            let value = body[block].instructions[index];
            if body[value].op == Op::Forget {
                let source = body[body.operands(value)[0]].block;
                let is_guarded =
                    source != Block::NONE && body.guarded(source) == Some(body.operands(value)[0]);
                let source = if is_guarded { body[source].edges[0].target } else { source };
                if source == Block::NONE || !dominators.dominates(source, block) {
                    body.remove(value);
                }
            }
        }
    }
    body.sweep();
}
