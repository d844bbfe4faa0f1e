//! Keeps one copy of blocks, or ends of blocks, that do the same and then go to the same places.
//!
//! Two tails match when their operands are the same values, or are made at the same place in each. No
//! parameter is added, so no type has to be found. Handlers are a terminator's edges and are compared with
//! the rest; a block that ends in `Try` never matches, since its normal successor is its own.

use cortado_ir::{Block, Body, Catch, Cfg, Edge, Invoke, Op, Position, Value};
use cortado_model::Kind;
use cranelift_entity::EntityRef;
use hashbrown::HashMap;

use super::blocks::move_tail;
use crate::context::Context;
use crate::cost;
use crate::rewrites::Rewrite;

/// The longest tail that is shared.
const LENGTH_LIMIT: usize = 64;
/// The buckets that the table keeps from one body to the next. Clearing costs their number.
const KEPT_CAPACITY: usize = 64;

/// What two blocks must share to be worth comparing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Signature {
    exit: Op,
    target: Option<Block>,
    /// The first operand or argument of the terminator, unless the block makes it.
    input: Option<Value>,
    /// The last instruction, with its line if it may throw.
    last: Option<(Op, Option<u16>)>,
}

/// The copy that stays: the last in the layout, so that new jumps go forward.
#[derive(Clone, Copy)]
struct Survivor {
    block: Block,
    /// The block of the graph that `block` is, or was split from.
    origin: Block,
}

#[derive(Default)]
pub(crate) struct Tails {
    survivors: HashMap<Signature, Survivor>,
    /// For each value of a listed block, how far it is from the end. Parameters precede instructions.
    distance: Vec<u32>,
    /// Whether a block is a handler or follows a `Try`, and so admits no jump.
    is_closed: Vec<bool>,
    /// The block to lay out after each one, where a split made one.
    follower: Vec<Block>,
    layout: Vec<Block>,
}

impl Tails {
    pub fn run(&mut self, body: &mut Body, cx: &mut Context) {
        // VMs want one set of held locks, and one state of `this`, at each instruction.
        if body.layout.len() < 3 || body.has_monitors || !initializes_in_entry(body) {
            return;
        }
        cx.graph.require_cfg(body);
        self.survivors.clear();
        self.survivors.shrink_to(KEPT_CAPACITY);
        self.distance.clear();
        self.follower.clear();
        self.is_closed.clear();
        let (before, block_count) = (cx.rewrites.in_body, body.layout.len());
        for index in (1..block_count).rev() {
            let block = body.layout[index];
            let Some(signature) = signature(body, &cx.graph.cfg, block) else { continue };
            let survivor = *self.survivors.entry(signature).or_insert(Survivor { block, origin: block });
            if survivor.block != block {
                let next = self.share(body, cx, index, survivor).unwrap_or(Survivor { block, origin: block });
                self.survivors.insert(signature, next);
            }
        }
        if cx.rewrites.in_body != before {
            self.place_followers(body, block_count);
            cx.graph.settle(body);
        }
    }

    /// Makes the block at `index` of the layout jump into `survivor`. Returns the shared tail.
    fn share(
        &mut self,
        body: &mut Body,
        cx: &mut Context,
        index: usize,
        survivor: Survivor,
    ) -> Option<Survivor> {
        let (block, cfg) = (body.layout[index], &cx.graph.cfg);
        if !have_same_exits(body, cfg, block, survivor) {
            return None;
        }
        let length = self.common_length(body, block, survivor.block)?;
        if self.is_closed.is_empty() {
            self.find_closed(body);
        }
        let is_whole = |block: Block| length == body[block].instructions.len() + body[block].params.len();
        let is_open = |block: Block| !self.is_closed[block.index()];
        let is_split = survivor.block != survivor.origin;
        let enters_at_top = is_whole(survivor.block) && (is_split || is_open(survivor.block));
        let count = length.min(body[block].instructions.len());
        if length > count && !enters_at_top {
            return None;
        }
        let start = body[block].instructions.len() - count;
        let falls_out =
            matches!(body.exit(block), Op::Goto) && body[block].edges[0].target == body.layout[index + 1];
        let tail =
            body[block].instructions[start..].iter().chain((!falls_out).then_some(&body[block].terminator));
        let bytes = tail.map(|&value| cost::tail_bytes(body, value)).sum();
        let needs_jump = !(is_whole(block) && is_open(block)) || is_fallen_into(body, index);
        if !cost::sharing_pays(bytes, needs_jump, !enters_at_top) || !cx.rewrites.allow(Rewrite::ShareTail) {
            return None;
        }
        let target = if enters_at_top { survivor.block } else { self.split(body, survivor.block, count) };
        // The survivor now runs on both paths, so it keeps only the proofs that both had.
        for offset in 0..count {
            let (kept, dropped) =
                (body[target].instructions[offset], body[block].instructions[start + offset]);
            body[kept].checks = body[kept].checks | body[dropped].checks;
            body.remove(dropped);
        }
        let (kept, dropped) = (body[target].terminator, body[block].terminator);
        body[kept].checks = body[kept].checks | body[dropped].checks;
        body[block].instructions.truncate(start);
        body.terminate(block, Op::Goto, &[], Position::UNKNOWN);
        let params = std::mem::take(&mut body[block].params);
        body.add_edge(block, target, if length > count { &params } else { &[] }, Catch::Nothing);
        body[block].params = params;
        Some(Survivor { block: target, origin: survivor.origin })
    }

    fn find_closed(&mut self, body: &Body) {
        self.is_closed.resize(body.block_count(), false);
        for &block in body.layout.iter().filter(|&&block| matches!(body.exit(block), Op::Try(_) | Op::Throw))
        {
            body[block].edges.iter().for_each(|edge| self.is_closed[edge.target.index()] = true);
        }
    }

    /// How many values before the terminators match, counting parameters only if all do. The tail must
    /// hold every value of the block that it uses.
    fn common_length(&mut self, body: &Body, a: Block, b: Block) -> Option<usize> {
        self.distance.resize(body.value_count(), 0);
        for block in [a, b] {
            for (distance, value) in backwards(body, block).take(LENGTH_LIMIT + 1).enumerate() {
                self.distance[value.index()] = distance as u32;
            }
        }
        let mut reach = 0;
        let mut lists_match = |ours: &[Value], theirs: &[Value]| {
            let matches = ours.iter().zip(theirs).all(|(&x, &y)| {
                let distance = self.distance[x.index()];
                let is_local = body[x].block == a && body[y].block == b && distance > 0;
                reach = reach.max(if is_local { distance as usize } else { 0 });
                x == y || is_local && distance == self.distance[y.index()]
            });
            (matches && ours.len() == theirs.len()).then_some(reach)
        };
        for (ours, theirs) in body[a].edges.iter().zip(&body[b].edges) {
            lists_match(&body[ours.arguments], &body[theirs.arguments])?;
        }
        let size = |block: Block| body[block].instructions.len() + body[block].params.len();
        let mut best = None;
        for (length, (x, y)) in backwards(body, a).zip(backwards(body, b)).take(LENGTH_LIMIT + 1).enumerate()
        {
            let Some(reach) =
                lists_match(body.operands(x), body.operands(y)).filter(|_| are_alike(body, x, y))
            else {
                break;
            };
            let is_cut = !matches!(body[x].op, Op::Param(_)) || length == size(a) && length == size(b);
            if reach <= length && is_cut {
                best = Some(length);
            }
        }
        best
    }

    /// Moves the last `count` instructions of `block` to a new block, which it returns.
    fn split(&mut self, body: &mut Body, block: Block, count: usize) -> Block {
        let tail = body.add_block();
        move_tail(body, block, body[block].instructions.len() - count, tail);
        body.terminate(block, Op::Goto, &[], Position::UNKNOWN);
        body.add_edge(block, tail, &[], Catch::Nothing);
        self.follower.resize(body.block_count(), Block::NONE);
        self.follower[tail.index()] = std::mem::replace(&mut self.follower[block.index()], tail);
        tail
    }

    fn place_followers(&mut self, body: &mut Body, original_count: usize) {
        self.layout.clear();
        for &block in &body.layout[..original_count] {
            let next =
                |block: &Block| self.follower.get(block.index()).copied().filter(|&next| next != Block::NONE);
            self.layout.extend(std::iter::successors(Some(block), next));
        }
        std::mem::swap(&mut body.layout, &mut self.layout);
    }
}

/// The terminator, the instructions and the parameters, last first.
fn backwards(body: &Body, block: Block) -> impl Iterator<Item = Value> {
    let data = &body[block];
    data.params.iter().chain(&data.instructions).chain([&data.terminator]).rev().copied()
}

fn signature(body: &Body, cfg: &Cfg, block: Block) -> Option<Signature> {
    let (data, exit) = (&body[block], body.exit(block));
    if data.edges.iter().any(|edge| cfg.incoming(edge.target).len() == 1) {
        return None;
    }
    let arguments = data.edges.first().map_or(&[][..], |edge| &body[edge.arguments]);
    let input = body.operands(data.terminator).iter().chain(arguments).next().copied();
    let line = |value: Value| body.positions[body[value].position].line.filter(|_| may_throw(body, value));
    matches!(exit, Op::Goto | Op::If(_) | Op::Return | Op::Throw).then(|| Signature {
        exit,
        target: data.edges.first().map(|edge| edge.target),
        input: input.filter(|&input| body[input].block != block),
        last: data.instructions.last().map(|&last| (body[last].op, line(last))),
    })
}

fn may_throw(body: &Body, value: Value) -> bool {
    body.effects(value).may_throw
}

/// Blocks with the same successors, all entered from the same side of any loop, dominate no other block. So
/// what their tails define is used nowhere else.
fn have_same_exits(body: &Body, cfg: &Cfg, block: Block, survivor: Survivor) -> bool {
    let (ours, theirs) = (&body[block].edges, &body[survivor.block].edges);
    let agree = |(a, b): (&Edge, &Edge)| {
        (a.target, a.catch) == (b.target, b.catch)
            && cfg.is_retreating(block, a.target) == cfg.is_retreating(survivor.origin, a.target)
    };
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(agree)
}

/// Whether one can do the work of both, operands aside.
fn are_alike(body: &Body, x: Value, y: Value) -> bool {
    let is_distinct = match body[x].op {
        // Each is linked on its own, and may get another target.
        Op::InvokeDynamic(_) => true,
        Op::Param(ty) => ty.is_none() && body[x].kind == Kind::Reference,
        _ => false,
    };
    (body[x].op, body[x].kind) == (body[y].op, body[y].kind)
        && !is_distinct
        && (body.positions[body[x].position] == body.positions[body[y].position]
            || !may_throw(body, x) && !may_throw(body, y))
}

/// Whether the block before this one would need a jump if this one went.
fn is_fallen_into(body: &Body, index: usize) -> bool {
    let (previous, block, next) = (body.layout[index - 1], body.layout[index], body.layout[index + 1]);
    let reaches = |target| body[previous].edges.iter().any(|edge| edge.target == target);
    matches!(body.exit(previous), Op::Goto | Op::If(_)) && reaches(block) && !reaches(next)
}

/// Whether `this` is initialized in every block but the entry.
fn initializes_in_entry(body: &Body) -> bool {
    let initializes = |&value: &Value| {
        matches!(body[value].op, Op::Invoke(Invoke::Special, _, method) if method.is_constructor())
            && body.operands(value).first().copied() == body.receiver()
            && !matches!(body.exit(Block::ENTRY), Op::Try(guarded) if guarded == value)
    };
    !body.method.is_constructor() || body[Block::ENTRY].instructions.iter().any(initializes)
}
