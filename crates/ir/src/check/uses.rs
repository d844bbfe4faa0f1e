//! Checks that every operand and edge argument has been computed, on all paths, by the time it is used.

use cranelift_entity::EntityRef;
use hashbrown::HashMap;

use super::Report;
use super::storage::Place;
use crate::{Block, Body, Cfg, Constant, Dominators, Op, Value};

struct Uses<'a> {
    body: &'a Body,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    places: &'a [Option<Place>],
    constants: HashMap<Constant, Value>,
}

pub(super) fn check(
    body: &Body,
    cfg: &Cfg,
    dominators: &Dominators,
    places: &[Option<Place>],
    report: &mut Report,
) {
    let mut uses = Uses { body, cfg, dominators, places, constants: HashMap::new() };
    for &block in body.layout.iter().filter(|&&block| cfg.is_reachable(block)) {
        let data = &body[block];
        for (&user, index) in data.instructions.iter().chain([&data.terminator]).zip(1..) {
            let edges = if user == data.terminator { &data.edges[..] } else { &[] };
            let arguments = edges.iter().flat_map(|edge| &body[edge.arguments]);
            for &used in body.operands(user).iter().chain(arguments) {
                if let Some(problem) = uses.problem(used, Place { block, index }) {
                    report.at(block, user, format_args!("{} {problem}", report.value(used)));
                }
            }
        }
    }
}

impl Uses<'_> {
    fn problem(&mut self, used: Value, at: Place) -> Option<&'static str> {
        let data = &self.body[used];
        let definition = match (data.op, self.places[used.index()]) {
            (Op::Const(constant), _) => {
                return if data.block != Block::NONE || data.kind != constant.kind() {
                    Some("is a constant with a block, or of the wrong kind")
                } else {
                    (*self.constants.entry(constant).or_insert(used) != used)
                        .then_some("is two different values")
                };
            }
            (Op::Alias(_), _) => return Some("was replaced, but is still used"),
            (Op::Removed, _) => return Some("was removed, but is still used"),
            (_, None) => return Some("is defined in no block"),
            (_, Some(place)) => place,
        };
        let comes_first = match definition.block == at.block {
            true => definition.index < at.index,
            false => self.dominates(definition.block, at.block),
        };
        if !comes_first {
            return Some("does not dominate this use");
        }
        let is_guarded = self.body.exit(definition.block) == Op::Try(used) && self.body.needs_handlers(used);
        let normal = self.body[definition.block].edges.first().filter(|_| is_guarded)?;
        (!self.dominates(normal.target, at.block)).then_some("exists only along its normal edge")
    }

    fn dominates(&self, above: Block, below: Block) -> bool {
        self.cfg.is_reachable(above) && self.dominators.dominates(above, below)
    }
}
