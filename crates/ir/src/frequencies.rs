//! How often each block runs for one call of its method, by Wu and Larus's method. Edges with weights give
//! measured odds, and the others are guessed from the shape of the code. Nothing legal may depend on the result.

use cranelift_entity::EntityRef;

use crate::{Block, Body, Cfg, Condition, Constant, Edge, Loops, Op, refill};

/// How much a method's speed matters beside its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heat {
    /// It runs once or never.
    Cold,
    #[default]
    Warm,
    Hot,
}

/// Guessed weights, beside 1 for an ordinary edge.
const TOWARDS_A_THROW: f32 = 1e-9;
const OUT_OF_A_LOOP: f32 = 1.0 / 15.0;
const FINDS_NULL: f32 = 0.5;

/// What the least weight counts for. It stands for an edge that a profile never saw taken.
const NEVER_TAKEN: f32 = 1e-4;

/// A loop that never seems to end counts as this many iterations.
const MOST_ITERATIONS: f32 = 10_000.0;
/// Keeps deep nests finite.
const HIGHEST_FREQUENCY: f32 = 1e15;
/// A block that runs less often than this, for each iteration of the loop around it, is rare.
const RARE: f32 = 0.004;

impl Body {
    /// Weighs the two edges of a branch so that the first has this share.
    pub fn set_odds(&mut self, block: Block, odds: f32) {
        let first = ((odds * f32::from(u16::MAX)) as u16).clamp(1, u16::MAX - 1);
        (self[block].edges[0].weight, self[block].edges[1].weight) = (first, u16::MAX - first);
    }
}

#[derive(Default)]
pub struct Frequencies {
    of_block: Vec<f32>,
    is_rare: Vec<bool>,
    /// Whether every way on from a block ends in a throw.
    is_doomed: Vec<bool>,
    /// Of each edge, from `first_edge` of its block on.
    odds: Vec<f32>,
    first_edge: Vec<u32>,
    /// By header: how often it runs for each entry into its loop.
    iterations: Vec<f32>,
}

impl Frequencies {
    pub fn of(body: &Body, cfg: &Cfg, loops: &Loops) -> Self {
        let mut frequencies = Self::default();
        frequencies.compute(body, cfg, loops);
        frequencies
    }

    pub fn compute(&mut self, body: &Body, cfg: &Cfg, loops: &Loops) {
        self.find_odds(body, cfg, loops);
        refill(&mut self.of_block, body.block_count(), 0.0);
        refill(&mut self.iterations, body.block_count(), 1.0);
        let mut members: Vec<Vec<Block>> = loops.iter().map(|_| Vec::new()).collect();
        for &block in cfg.reverse_postorder() {
            let around = std::iter::successors(loops.innermost(block), |&id| loops[id].parent);
            around.for_each(|id| members[id.index()].push(block));
        }
        for (id, blocks) in loops.iter().zip(&members) {
            let header = loops[id].header;
            self.spread(cfg, blocks);
            let back = cfg.incoming(header).iter().filter(|edge| cfg.is_retreating(edge.from, header));
            let again: f32 = back.map(|edge| self.of_edge(edge.from, edge.edge as usize)).sum();
            self.iterations[header.index()] = 1.0 / (1.0 - again).max(1.0 / MOST_ITERATIONS);
        }
        self.spread(cfg, cfg.reverse_postorder());
        refill(&mut self.is_rare, body.block_count(), true);
        for &block in cfg.reverse_postorder() {
            let around = std::iter::successors(loops.innermost(block), |&id| loops[id].parent);
            let mut headers = around.map(|id| loops[id].header).chain([Block::ENTRY]);
            self.is_rare[block.index()] = headers.any(|header| {
                let is_rare_there = self.of_block[block.index()] < RARE * self.of_block[header.index()];
                is_rare_there && (header == Block::ENTRY || loops.depth(header) == loops.depth(block))
            });
        }
    }

    /// `blocks` are in reverse postorder, and the first runs once.
    fn spread(&mut self, cfg: &Cfg, blocks: &[Block]) {
        self.of_block[blocks[0].index()] = 1.0;
        for &block in &blocks[1..] {
            let forward = cfg.incoming(block).iter().filter(|edge| !cfg.is_retreating(edge.from, block));
            let entries: f32 = forward.map(|edge| self.of_edge(edge.from, edge.edge as usize)).sum();
            self.of_block[block.index()] = (entries * self.iterations[block.index()]).min(HIGHEST_FREQUENCY);
        }
    }

    fn find_odds(&mut self, body: &Body, cfg: &Cfg, loops: &Loops) {
        refill(&mut self.is_doomed, body.block_count(), false);
        refill(&mut self.first_edge, body.block_count(), 0);
        self.odds.clear();
        for &block in cfg.reverse_postorder().iter().rev() {
            let edges = &body[block].edges;
            let normal = || edges.iter().filter(|edge| !edge.is_catch());
            self.is_doomed[block.index()] =
                body.exit(block) != Op::Return && normal().all(|edge| self.is_doomed[edge.target.index()]);
            let (first, is_measured) = (self.odds.len(), normal().all(|edge| edge.weight != 0));
            self.first_edge[block.index()] = first as u32;
            for (index, edge) in edges.iter().enumerate() {
                let weight = match is_measured && !edge.is_catch() {
                    true if edge.weight == 1 && normal().any(|other| other.weight == u16::MAX) => NEVER_TAKEN,
                    true => f32::from(edge.weight),
                    false => self.guess(body, loops, block, index, edge),
                };
                self.odds.push(weight);
            }
            let total: f32 = self.odds[first..].iter().sum();
            self.odds[first..].iter_mut().for_each(|odds| *odds /= total);
        }
    }

    fn guess(&self, body: &Body, loops: &Loops, block: Block, index: usize, edge: &Edge) -> f32 {
        if edge.is_catch() || self.is_doomed[edge.target.index()] && !self.is_doomed[block.index()] {
            return TOWARDS_A_THROW;
        }
        if loops.innermost(block).is_some_and(|id| !loops.contains(id, edge.target)) {
            return OUT_OF_A_LOOP;
        }
        let is_null = |&operand| body.constant(operand) == Some(Constant::Null);
        match body.exit(block) {
            Op::If(condition)
                if (condition == Condition::Eq) == (index == 0)
                    && body.operands(body[block].terminator).iter().any(is_null) =>
            {
                FINDS_NULL
            }
            _ => 1.0,
        }
    }

    /// 1 for the entry, and 0 for a block that cannot be reached.
    #[inline]
    pub fn of_block(&self, block: Block) -> f32 {
        self.of_block[block.index()]
    }

    /// The share of a reachable block's runs that leave by an edge.
    #[inline]
    pub fn odds(&self, block: Block, edge: usize) -> f32 {
        self.odds[self.first_edge[block.index()] as usize + edge]
    }

    #[inline]
    pub fn of_edge(&self, block: Block, edge: usize) -> f32 {
        self.of_block(block) * self.odds(block, edge)
    }

    /// How often a loop's header runs each time that the loop is entered.
    #[inline]
    pub fn iterations(&self, header: Block) -> f32 {
        self.iterations[header.index()]
    }

    /// Whether it hardly ever runs, beside the method's entry or the header of its innermost loop.
    #[inline]
    pub fn is_rare(&self, block: Block) -> bool {
        self.is_rare[block.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each block's frequency, rounded, and whether it is rare. A bar separates lines.
    fn frequencies(code: &str) -> Vec<(f32, bool)> {
        let text = format!("method static T.f(ILT;)V {{|entry(n, t):|{code}|}}").replace('|', "\n");
        let body = crate::parse(&text).unwrap().bodies.remove(0);
        let cfg = Cfg::of(&body);
        let found = Frequencies::of(&body, &cfg, &Loops::of(&body, &cfg));
        let describe = |&block| ((found.of_block(block) * 100.0).round() / 100.0, found.is_rare(block));
        body.layout.iter().map(describe).collect()
    }

    #[test]
    fn weights_decide_and_a_throw_is_guessed_rare() {
        let branch = |edges: &str| frequencies(&format!("if eq n, 0 {edges}|a:|throw t|b:|return"));
        assert_eq!(branch("then a else b"), [(1.0, false), (0.0, true), (1.0, false)]);
        assert_eq!(branch("then a weight 3 else b weight 1"), [(1.0, false), (0.75, false), (0.25, false)]);
    }

    #[test]
    fn nested_loops_multiply_and_what_follows_runs_once() {
        let found = frequencies(
            "goto outer|outer:|if eq n, 0 then inner weight 9 else done weight 1\
             |inner:|if eq n, 1 then inner weight 3 else outer weight 1|done:|return",
        );
        assert_eq!(found, [(1.0, false), (10.0, false), (36.0, false), (1.0, false)]);
    }
}
