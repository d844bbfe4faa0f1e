//! Conditional constant propagation (Wegman and Zadeck), for the constants that only optimism finds: those
//! that go round a loop. It replaces block parameters, and leaves what follows from them to early CSE, which
//! finds every other constant by itself.
//!
//! With no use lists to follow, it sweeps the blocks in reverse postorder until no loop learns more.

use cortado_ir::{Binary, Block, Body, Cfg, Constant, Op, Value, refill};
use cranelift_entity::EntityRef;

use crate::context::{Context, may_place_constant};
use crate::rewrites::Rewrite;
use crate::{cost, fold};

/// Sweeps after which the search is given up. Each level of nested loops takes about one.
const ROUND_LIMIT: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unreached,
    Constant(Constant),
    Varying,
}

impl State {
    fn join(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unreached, state) | (state, Self::Unreached) => state,
            _ if self == other => self,
            _ => Self::Varying,
        }
    }
}

#[derive(Default)]
pub(crate) struct Sccp {
    states: Vec<State>,
    is_reached: Vec<bool>,
}

impl Sccp {
    pub fn run(&mut self, body: &mut Body, cx: &mut Context) {
        cx.graph.require_cfg(body);
        let cfg = &cx.graph.cfg;
        if !cfg.has_loops() || !body.layout.iter().any(|&block| may_carry_constant(body, cfg, block)) {
            return;
        }
        refill(&mut self.states, body.value_count(), State::Unreached);
        refill(&mut self.is_reached, body.block_count(), false);
        self.is_reached[Block::ENTRY.index()] = true;
        body[Block::ENTRY].params.iter().for_each(|param| self.states[param.index()] = State::Varying);
        if (0..ROUND_LIMIT).all(|_| self.sweep(body, cfg)) {
            return;
        }
        for &block in cfg.reverse_postorder() {
            for index in 0..body[block].params.len() {
                let param = body[block].params[index];
                if let State::Constant(constant) = self.states[param.index()]
                    && may_place_constant(body, constant)
                    && cost::known_constant_pays(cx.pipeline, constant)
                {
                    let constant = body.intern(constant);
                    if cx.may_stand_for(body, constant, param)
                        && cx.rewrites.allow(Rewrite::ConstantParameter)
                    {
                        body.replace(param, constant);
                    }
                }
            }
        }
        body.sweep();
    }

    /// Returns whether a block that it had passed has to be seen again.
    fn sweep(&mut self, body: &Body, cfg: &Cfg) -> bool {
        let mut is_stale = false;
        for &block in cfg.reverse_postorder() {
            if !self.is_reached[block.index()] {
                continue;
            }
            for &value in &body[block].instructions {
                self.states[value.index()] =
                    self.evaluate(body, value).map_or(State::Varying, State::Constant);
            }
            let edges = &body[block].edges[..];
            for edge in self.taken_edge(body, block).map_or(edges, |index| &edges[index..=index]) {
                let mut changed = !std::mem::replace(&mut self.is_reached[edge.target.index()], true);
                if edge.is_catch() {
                    self.states[body[edge.target].params[0].index()] = State::Varying;
                }
                for (param, &argument) in body.edge_params(edge).iter().zip(&body[edge.arguments]) {
                    let passed = self.constant(body, argument).map_or(State::Varying, State::Constant);
                    let joined = self.states[param.index()].join(passed);
                    changed |= std::mem::replace(&mut self.states[param.index()], joined) != joined;
                }
                is_stale |= changed && cfg.is_retreating(block, edge.target);
            }
        }
        is_stale
    }

    /// A definition dominates its uses, so the sweep has always reached it first.
    fn constant(&self, body: &Body, value: Value) -> Option<Constant> {
        match self.states[value.index()] {
            State::Constant(constant) => Some(constant),
            State::Unreached | State::Varying => body.constant(value),
        }
    }

    fn evaluate(&self, body: &Body, value: Value) -> Option<Constant> {
        let (&first, rest) = body.operands(value).split_first()?;
        let first = self.constant(body, first)?;
        fold::evaluate(body[value].op, first, rest.first().and_then(|&second| self.constant(body, second)))
    }

    fn taken_edge(&self, body: &Body, block: Block) -> Option<usize> {
        let operand = |index: usize| self.constant(body, body.operands(body[block].terminator)[index]);
        match body.exit(block) {
            Op::If(condition) => Some(usize::from(!condition.holds(fold::order(operand(0)?, operand(1)?)?))),
            Op::Switch(keys) => Some(fold::switch_edge(&body[keys], fold::integer(operand(0)?)? as i32)),
            _ => None,
        }
    }
}

/// Whether `block` heads a loop with a parameter that starts as a constant and may come back unchanged.
/// Counters, which most such parameters are, do not.
fn may_carry_constant(body: &Body, cfg: &Cfg, block: Block) -> bool {
    let (Some(entry), Some(latch)) = (cfg.incoming(block).first(), cfg.incoming(block).last()) else {
        return false;
    };
    let may_repeat = |(&first, &next): (&Value, &Value)| {
        body.constant(first).is_some()
            && match body[next].op {
                Op::Const(_) | Op::Param(_) => true,
                Op::Binary(Binary::Add) => body.constant(body.operands(next)[1]).is_none(),
                Op::Binary(_) | Op::Negate | Op::Convert(_) | Op::Compare(_) | Op::Test(_) => true,
                _ => false,
            }
    };
    cfg.is_loop_header(block)
        && body[entry.of(body).arguments].iter().zip(&body[latch.of(body).arguments]).any(may_repeat)
}
