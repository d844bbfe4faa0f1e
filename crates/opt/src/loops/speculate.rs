//! Puts a fast copy of a hot loop's usual path in front of the loop.
//!
//! The copy makes no call, so what the path does not write is loaded once, before it. Tests there stand in for its
//! invariant checks and branches, and one limit on its counter for all its bounds checks and tests of ranges. Whatever
//! the copy does not handle, the original loop does: it runs when a test fails, finishes an iteration that leaves the
//! path, and takes over at the limit. So every exception is thrown by the same instruction as before.

use cortado_ir::{Block, Body, Catch, Checks, Condition, Frequencies, Heat, Loop, Op, Value};
use cortado_model::Kind;

use super::hot_path::{HotPath, is_array};
use super::premises::Premises;
use super::{add_twin, make_preheaders};
use crate::context::Context;
use crate::flow;
use crate::regions::{Regions, Replica};
use crate::rewrites::Rewrite;

/// Instructions and edges of one path, and of all in a body.
const SIZE_LIMIT: usize = 260;
const GROWTH_LIMIT: usize = 900;
/// Loops that one body may have looked at. Each costs a walk of the body.
const LOOP_LIMIT: usize = 16;
/// The tests cost about as much as an iteration.
const LEAST_ITERATIONS: f32 = 3.0;
/// More than is ever guessed, since the original loop runs what is left over.
const LEAST_UNROLLED_ITERATIONS: f32 = 32.0;
const UNROLLED_SIZE: usize = 40;
/// In instructions that an iteration saves.
const LEAST_GAIN: f32 = 1.9;
/// That the original loop ends at its first test of a range, once the copy has reached its limit.
const FINISHED_ODDS: f32 = 0.9;

/// What the copy does without.
#[derive(Clone, Copy)]
enum Saving {
    /// It has a stride. If that is 0, its value in the first iteration serves for all.
    Instruction(Value),
    Checks(Value, Checks),
    /// An invariant branch, and the edge that it takes.
    Branch(Block, usize),
    /// The same for one that compares the operand at this index, which moves, with an invariant.
    Range(Block, usize, usize),
}

#[derive(Default)]
pub(crate) struct Speculation {
    frequencies: Frequencies,
    regions: Regions,
}

impl Speculation {
    pub fn run(&mut self, body: &mut Body, cx: &mut Context) {
        if body.heat != Heat::Hot {
            return;
        }
        make_preheaders(body, cx);
        self.estimate(body, cx);
        let (nest, frequencies) = (&cx.graph.nest, &self.frequencies);
        let headers = nest.loops.iter().filter(|&id| nest.is_innermost(id)).map(|id| nest.loops[id].header);
        let mut headers: Vec<Block> = headers
            .filter(|&it| frequencies.iterations(it) >= LEAST_ITERATIONS && frequencies.of_block(it) >= 1.0)
            .collect();
        headers.sort_by(|&a, &b| frequencies.of_block(b).total_cmp(&frequencies.of_block(a)));
        let mut room = GROWTH_LIMIT;
        for header in headers.into_iter().take(LOOP_LIMIT) {
            let loops = &cx.graph.nest.loops;
            let Some(id) = loops.innermost(header).filter(|&id| loops[id].header == header) else { continue };
            let Some(preheader) = loops.preheader(body, &cx.graph.cfg, id) else { continue };
            let Some(path) = HotPath::of(body, cx, &self.frequencies, id) else { continue };
            let size: usize =
                path.blocks.iter().map(|&(it, _)| body[it].instructions.len() + body[it].edges.len()).sum();
            let (savings, gain) = savings(body, &path);
            if size <= room.min(SIZE_LIMIT) && gain >= LEAST_GAIN && cx.rewrites.allow(Rewrite::SpeculateLoop)
            {
                room -= size;
                self.copy(body, cx, (id, preheader), &path, &savings);
                self.estimate(body, cx);
            }
        }
    }

    fn estimate(&mut self, body: &Body, cx: &mut Context) {
        cx.graph.require_nest(body);
        self.frequencies.compute(body, &cx.graph.cfg, &cx.graph.nest.loops);
    }

    fn copy(
        &mut self,
        body: &mut Body,
        cx: &mut Context,
        (id, preheader): (Loop, Block),
        path: &HotPath,
        savings: &[Saving],
    ) {
        let blocks: Vec<Block> = path.blocks.iter().map(|&(block, _)| block).collect();
        let header = blocks[0];
        self.regions.start(body);
        let copies: Vec<Replica> =
            (0..self.unrolling(body, path, savings)).map(|_| self.regions.copy(body, &blocks)).collect();
        let entry = add_twin(body, header);
        body[preheader].edges[0].target = entry;
        let mut premises = Premises::new(body, cx.program, path, entry);
        let (mut hoisted, mut retries) = (Vec::new(), false);
        for &saving in savings {
            retries |= self.assume(&mut premises, path, &copies, saving, &mut hoisted);
        }
        let top = self.count_to_limit(premises, path, entry, &copies);
        for (&fast, next) in copies.iter().zip(copies[1..].iter().map(|it| it.entry).chain([top])) {
            for &block in &blocks {
                for edge in &mut body[self.regions.block(fast, block)].edges {
                    retries |= path.contains(edge.target);
                    edge.target = if edge.target == fast.entry { next } else { edge.target };
                }
            }
        }
        // An iteration that left the copy comes back to its tests. That also keeps the loop reducible.
        for &block in cx.graph.nest.blocks(id).iter().filter(|_| retries) {
            body[block]
                .edges
                .iter_mut()
                .filter(|edge| edge.target == header)
                .for_each(|edge| edge.target = entry);
        }
        self.regions.finish(body, cx.graph);
        hoisted.into_iter().for_each(|(copy, first)| body.replace(copy, first));
        body.prune_catch_edges();
        cx.graph.settle(body);
    }

    /// How many iterations the copy makes for one test of its limit. A loop that only walks arrays of primitives is
    /// left for vectors.
    fn unrolling(&self, body: &Body, path: &HotPath, savings: &[Saving]) -> usize {
        let work = path
            .blocks
            .iter()
            .flat_map(|&(block, _)| &body[block].instructions)
            .filter(|&&it| !path.is_invariant(body, it));
        let is_scalar = |&value: &Value| match (body[value].op, body.operands(value)) {
            (Op::ArrayLoad(_) | Op::ArrayStore(_), &[_, index, ..])
                if path.stride(body, index) != Some(1) =>
            {
                true
            }
            (op, _) => matches!(op, Op::GetField(_) | Op::PutField(_)),
        };
        let pays = self.frequencies.iterations(path.blocks[0].0) >= LEAST_UNROLLED_ITERATIONS
            && savings.iter().any(|saving| matches!(saving, Saving::Range(..)))
            && work.clone().any(is_scalar);
        if pays { (UNROLLED_SIZE / work.count()).clamp(1, 4) } else { 1 }
    }

    /// Returns whether a test that fails now will soon hold.
    fn assume(
        &self,
        premises: &mut Premises,
        path: &HotPath,
        copies: &[Replica],
        saving: Saving,
        hoisted: &mut Vec<(Value, Value)>,
    ) -> bool {
        match saving {
            Saving::Instruction(value) => {
                premises.compute(value);
                // Comparisons stay beside the branch or select that takes them from the flags.
                if path.is_invariant(premises.body, value)
                    && !matches!(premises.body[value].op, Op::Compare(_) | Op::Test(_))
                {
                    hoisted.extend(
                        copies.iter().map(|&fast| (self.regions.value(fast, value), premises.first(value))),
                    );
                }
            }
            Saving::Checks(value, checks) => {
                if checks.contains(Checks::INIT) {
                    premises.require_initialized(value);
                }
                premises.require_checks(value, checks);
                copies
                    .iter()
                    .for_each(|&fast| premises.body[self.regions.value(fast, value)].checks -= checks);
                return checks.contains(Checks::INIT);
            }
            Saving::Branch(block, edge) | Saving::Range(block, edge, _) => {
                let (condition, operands) = condition_along(premises.body, block, edge);
                if let Saving::Range(_, _, moving) = saving {
                    let condition = if moving == 0 { condition } else { condition.swapped() };
                    premises.require_always(
                        condition,
                        operands[moving],
                        premises.first(operands[1 - moving]),
                    );
                    if self.frequencies.odds(block, 1 - edge) > 1e-3
                        && !path.contains(premises.body[block].edges[1 - edge].target)
                    {
                        premises
                            .body
                            .set_odds(block, if edge == 0 { 1.0 - FINISHED_ODDS } else { FINISHED_ODDS });
                    }
                } else {
                    premises.require(condition, operands.map(|operand| premises.first(operand)));
                }
                for copy in copies.iter().map(|&fast| self.regions.block(fast, block)) {
                    flow::jump(premises.body, copy, premises.body[copy].edges[edge]);
                }
            }
        }
        false
    }

    /// Ends the premises with a jump to the copy. Returns the block that its iterations start at.
    fn count_to_limit(
        &self,
        mut premises: Premises,
        path: &HotPath,
        entry: Block,
        copies: &[Replica],
    ) -> Block {
        let fast = copies[0];
        let (header, starts) = (path.blocks[0].0, premises.body[entry].params.clone());
        let limit = counter(premises.body, path).and_then(|(index, step)| {
            Some((index, step, premises.limit(starts[index], step, copies.len() as i32)?))
        });
        let (body, mut top) = (premises.body, fast.entry);
        let position = body[body[header].terminator].position;
        if let Some((index, step, limit)) = limit {
            top = add_twin(body, header);
            let params = body[top].params.clone();
            body.terminate(
                top,
                Op::If(if step > 0 { Condition::Lt } else { Condition::Gt }),
                &[params[index], limit],
                position,
            );
            body.add_edge(top, fast.entry, &params, Catch::Nothing);
            body.add_edge(top, header, &params, Catch::Nothing);
            body.set_odds(top, 1.0 - copies.len() as f32 / self.frequencies.iterations(header));
        }
        body.terminate(premises.block, Op::Goto, &[], position);
        body.add_edge(premises.block, top, &starts, Catch::Nothing);
        top
    }
}

/// The parameter that the copy counts with, and its step.
fn counter(body: &Body, path: &HotPath) -> Option<(usize, i32)> {
    let params = body[path.blocks[0].0].params.iter().enumerate();
    let steps = params.filter_map(|(index, &param)| Some((index, path.stride(body, param)?)));
    steps
        .filter(|(_, step)| step.unsigned_abs().is_power_of_two())
        .min_by_key(|(_, step)| step.unsigned_abs())
}

fn condition_along(body: &Body, block: Block, edge: usize) -> (Condition, [Value; 2]) {
    let (Op::If(condition), &[a, b]) = (body.exit(block), body.operands(body[block].terminator)) else {
        unreachable!("only two-way branches are assumed")
    };
    (if edge == 0 { condition } else { condition.negated() }, [a, b])
}

/// In the order in which an iteration meets them, and how many instructions they are worth.
fn savings(body: &Body, path: &HotPath) -> (Vec<Saving>, f32) {
    let (mut savings, mut gain, mut ranges) = (Vec::new(), 0.0, 0.0f32);
    let is_counted = counter(body, path).is_some();
    for &(block, share) in &path.blocks {
        if !HotPath::is_assumable(share) {
            // However seldom it runs, an initializer could change what the copy has loaded.
            let starts =
                body[block].instructions.iter().filter(|&&it| body[it].checks.contains(Checks::INIT));
            savings.extend(starts.map(|&value| Saving::Checks(value, Checks::INIT)));
            continue;
        }
        for &value in &body[block].instructions {
            let checks = assumable_checks(body, path, value, is_counted);
            if !checks.is_empty() {
                savings.push(Saving::Checks(value, checks));
                gain += share * if checks == Checks::NULL { 0.3 } else { 2.0 };
                let moves =
                    checks.contains(Checks::BOUNDS) && !path.is_invariant(body, body.operands(value)[1]);
                ranges += f32::from(moves);
            }
            if let Some(stride) = path.stride(body, value) {
                savings.push(Saving::Instruction(value));
                gain += share
                    * f32::from(
                        stride == 0 && !matches!(body[value].op, Op::ClassConstant(_) | Op::CheckCast(_)),
                    );
            }
        }
        if let Some(&edge) = path.assumed.get(&block) {
            savings.push(Saving::Branch(block, edge));
            gain += share;
        } else if let Some(saving) = range_test(body, path, block).filter(|_| is_counted) {
            savings.push(saving);
            (gain, ranges) = (gain + share, ranges + 1.0);
        }
    }
    // The limit is tested in place of one of them.
    (savings, gain - ranges.min(1.0))
}

fn assumable_checks(body: &Body, path: &HotPath, value: Value, is_counted: bool) -> Checks {
    let (pending, operands) = (body[value].checks, body.operands(value));
    let is_invariant = |index: usize| path.is_invariant(body, operands[index]);
    let mut checks = pending & Checks::INIT;
    if pending.contains(Checks::LINK) {
        return Checks::empty();
    }
    checks.set(Checks::NULL, pending.contains(Checks::NULL) && is_invariant(0));
    checks.set(Checks::ZERO, pending.contains(Checks::ZERO) && is_invariant(1));
    if pending.contains(Checks::BOUNDS) && is_invariant(0) && is_array(body, operands[0]) {
        checks.set(
            Checks::BOUNDS,
            path.stride(body, operands[1]).is_some_and(|stride| stride == 0 || is_counted),
        );
    }
    checks
}

/// A branch that leaves the path once a value with a stride passes an invariant.
fn range_test(body: &Body, path: &HotPath, block: Block) -> Option<Saving> {
    let is_on_path = |edge: usize| path.blocks.iter().any(|it| it.0 == body[block].edges[edge].target);
    let Op::If(_) = body.exit(block) else { return None };
    let edge = (0..2).find(|&edge| is_on_path(edge) && !is_on_path(1 - edge))?;
    let (condition, operands) = condition_along(body, block, edge);
    let strides = [path.stride(body, operands[0])?, path.stride(body, operands[1])?];
    let moving = (0..2).find(|&index| strides[index] != 0 && strides[1 - index] == 0)?;
    // Staying while unequal is taken to mean that the bound lies ahead, which only a way out of the loop suggests.
    let is_ordered = match condition {
        Condition::Eq => false,
        Condition::Ne => !path.contains(body[block].edges[1 - edge].target),
        _ => true,
    };
    (is_ordered && body[operands[0]].kind == Kind::Int).then_some(Saving::Range(block, edge, moving))
}
