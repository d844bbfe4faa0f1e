//! Jump threading: an edge into a block that only branches goes straight to the successor that it would reach.
//!
//! Every new path is an old one with such blocks left out, and they define only parameters. So the graph of
//! the step's start stays a safe guide, provided that no use of a parameter follows a visit that was left
//! out. No new parameter is needed: once the other edges are threaded, a block with one predecessor folds.

use cortado_ir::{Block, Body, Cfg, Checks, Incoming, Op, Value, refill};
use cortado_model::Kind;
use cranelift_entity::EntityRef;

use super::branches::taken_edge;
use super::edges::{bypass, computes_nothing, may_bypass, passed};
use crate::context::{Context, Graph};
use crate::range::{Outcomes, Range};
use crate::rewrites::Rewrite;

/// How many blocks, instructions in each, and casts are searched for what is known on an edge.
const LOOK_BACK_LIMIT: usize = 4;
/// The edges of a block that [`Exits`] tells apart.
const EXIT_LIMIT: usize = 7;

/// A set of a block's edges. The last bit stands for all later ones.
type Exits = u8;

fn exit_bit(edge: usize) -> Exits {
    1 << edge.min(EXIT_LIMIT)
}

#[derive(Clone, Copy, Default)]
struct Candidate {
    is_candidate: bool,
    /// The exits that a use of a parameter may follow.
    used: Exits,
    threaded: Exits,
}

#[derive(Default)]
pub(super) struct Threading {
    /// An edge, its target, and the exit that it would take from there.
    plans: Vec<(Incoming, Block, usize)>,
    candidates: Vec<Candidate>,
    /// Each `Forget` of a candidate's parameter, with the exits that it may follow.
    forgets: Vec<(Value, Exits)>,
}

impl Threading {
    pub fn run(&mut self, body: &mut Body, cx: &mut Context) {
        self.plan(body, &cx.graph.cfg);
        if self.plans.is_empty() {
            return;
        }
        self.find_uses(body, cx.graph);
        for &(entry, block, taken) in &self.plans {
            let (exit, candidate) = (body[block].edges[taken], &mut self.candidates[block.index()]);
            // A second way into a loop would make it irreducible, or make two loops of it.
            if candidate.used & exit_bit(taken) == 0
                && !cx.graph.cfg.is_loop_header(exit.target)
                && may_bypass(body, block, &exit)
                && cx.rewrites.allow(Rewrite::ThreadJump)
            {
                candidate.threaded |= exit_bit(taken);
                bypass(body, entry, exit);
            }
        }
        for &(forget, exits) in &self.forgets {
            let block = body[body.operands(forget)[0]].block;
            if self.candidates[block.index()].threaded & exits != 0 {
                body.remove(forget);
            }
        }
    }

    fn plan(&mut self, body: &Body, cfg: &Cfg) {
        self.plans.clear();
        for &block in cfg.reverse_postorder() {
            if cfg.incoming(block).len() < 2
                || !matches!(body.exit(block), Op::If(_) | Op::Switch(_))
                || !computes_nothing(body, block)
                || cfg.is_loop_header(block)
                || cfg.is_handler(body, block)
            {
                continue;
            }
            for &entry in cfg.incoming(block) {
                let range = |value| range_on_edge(body, cfg, entry, passed(body, entry.of(body), value));
                self.plans.extend(taken_edge(body, block, range).map(|taken| (entry, block, taken)));
            }
        }
    }

    fn find_uses(&mut self, body: &Body, graph: &mut Graph) {
        refill(&mut self.candidates, body.block_count(), Candidate::default());
        self.forgets.clear();
        self.plans.iter().for_each(|(_, block, _)| self.candidates[block.index()].is_candidate = true);
        for &block in &body.layout {
            let data = &body[block];
            let users = data.instructions.iter().chain([&data.terminator]);
            let operands = users.map(|&user| (Some(user), body[user].operands));
            for (user, list) in operands.chain(data.edges.iter().map(|edge| (None, edge.arguments))) {
                for &used in &body[list] {
                    let home = body[used].block;
                    if home == block || home == Block::NONE || !self.candidates[home.index()].is_candidate {
                        continue;
                    }
                    let exits = exits_before(body, graph, home, block);
                    match user.filter(|&user| matches!(body[user].op, Op::Forget)) {
                        Some(forget) => self.forgets.push((forget, exits)),
                        None => self.candidates[home.index()].used |= exits,
                    }
                }
            }
        }
    }
}

/// The exits by which control may last have left `home` when it reaches `user`, a block that it dominates.
fn exits_before(body: &Body, graph: &mut Graph, home: Block, user: Block) -> Exits {
    graph.require_dominators(body);
    let leads_there =
        |target| graph.cfg.incoming(target).len() == 1 && graph.dominators.dominates(target, user);
    body[home]
        .edges
        .iter()
        .take(EXIT_LIMIT)
        .position(|edge| leads_there(edge.target))
        .map_or(Exits::MAX, exit_bit)
}

fn without_casts(body: &Body, mut value: Value) -> Value {
    for _ in 0..LOOK_BACK_LIMIT {
        if let Op::CheckCast(_) = body[value].op {
            value = body.operands(value)[0];
        }
    }
    value
}

/// What the tests and dereferences just before `edge` say about `value`.
fn range_on_edge(body: &Body, cfg: &Cfg, mut edge: Incoming, value: Value) -> Range {
    let (value, kind) = (without_casts(body, value), body[value].kind);
    let mut range = Range::of(body, value);
    let dereferences = |&user: &Value| {
        body[user].op.checks(body[user].kind).contains(Checks::NULL)
            && without_casts(body, body.operands(user)[0]) == value
    };
    for _ in 0..LOOK_BACK_LIMIT {
        if range.constant().is_some() || edge.of(body).is_catch() {
            break;
        }
        let from = &body[edge.from];
        if let (Op::If(condition), &[a, b]) = (body.exit(edge.from), body.operands(from.terminator))
            && without_casts(body, a) == value
        {
            range = range.given(Outcomes::along(condition, edge.edge), Range::of(body, b), kind);
        }
        if kind == Kind::Reference && from.instructions.iter().rev().take(LOOK_BACK_LIMIT).any(dereferences) {
            return Range::NON_NULL;
        }
        let &[only] = cfg.incoming(edge.from) else { break };
        edge = only;
    }
    range
}
