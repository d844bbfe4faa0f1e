//! Decides how values cross merges, before anything is scheduled: which parameter of a block travels on
//! the operand stack, and where to store an argument early so that an edge needs no code of its own.

use cortado_ir::{Block, Body, Cfg, Dominators, Incoming, Op, Position, Value, refill};
use cranelift_entity::EntityRef;

use super::layout::Layout;

/// Rough costs in half bytes.
const ACCESS_COST: i32 = 3;
const JUMP_COST: i32 = 7;

#[derive(Clone, Copy, Default)]
struct Uses {
    count: u32,
    /// The [`Layout::key`] of the last block that uses it.
    last: u32,
    is_argument: bool,
}

#[derive(Default)]
pub(super) struct Merges {
    /// By block: the parameter that is on the operand stack on entry, or `NONE`.
    stacked: Vec<Value>,
    /// By value: a copy of a constant that exists only to save code on edges.
    is_optional: Vec<bool>,
    uses: Vec<Uses>,
    dominators: Dominators,
    has_dominators: bool,
    arrivals: Vec<(Value, Incoming)>,
    /// By value: the sum that will replace it in its slot, if one has been passed in this run of code.
    successor: Vec<Value>,
    bumped: Vec<Value>,
}

impl Merges {
    /// Returns whether it added blocks.
    pub fn prepare(&mut self, body: &mut Body, cfg: &Cfg, layout: &mut Layout) -> bool {
        refill(&mut self.stacked, body.block_count(), Value::NONE);
        self.is_optional.clear();
        self.has_dominators = false;
        let blocks = &cfg.reverse_postorder()[1..];
        if blocks.iter().all(|&block| body[block].params.is_empty()) {
            return false;
        }
        self.count_uses(body, layout);
        for &block in blocks {
            self.stacked[block.index()] = self.choose_stacked(body, cfg, block, layout);
        }
        if cfg.has_loops() {
            self.save_old_values(body, cfg);
        }
        for &block in blocks {
            for index in 0..body[block].params.len() {
                if body[block].params[index] != self.stacked(block) {
                    self.store_early(body, cfg, block, index, layout);
                }
            }
        }
        let before = body.block_count();
        for &block in blocks.iter().filter(|&&block| self.stacked(block) != Value::NONE) {
            for incoming in cfg.incoming(block) {
                if !body.ends_in_goto(incoming.from) && !incoming.of(body).is_catch() {
                    let middle = body.split_edge(incoming.from, incoming.edge as usize);
                    layout.place_before(middle, block);
                }
            }
        }
        body.block_count() != before
    }

    #[inline]
    pub fn stacked(&self, block: Block) -> Value {
        self.stacked.get(block.index()).copied().unwrap_or(Value::NONE)
    }

    #[inline]
    pub fn is_optional(&self, value: Value) -> bool {
        self.is_optional.get(value.index()) == Some(&true)
    }

    fn count_uses(&mut self, body: &Body, layout: &Layout) {
        refill(&mut self.uses, body.value_count(), Uses::default());
        for &block in &body.layout {
            body.for_each_use(block, |value| {
                let uses = &mut self.uses[value.index()];
                (uses.count, uses.last) = (uses.count + 1, layout.key(block));
            });
            for &argument in body[block].edges.iter().flat_map(|edge| &body[edge.arguments]) {
                self.uses[argument.index()].is_argument = true;
            }
        }
    }

    fn choose_stacked(&self, body: &Body, cfg: &Cfg, block: Block, layout: &Layout) -> Value {
        let params = &body[block].params;
        if cfg.is_handler(body, block) {
            return params[0];
        }
        // HotSpot cannot enter compiled code at a loop header whose stack is not empty.
        if params.is_empty() || cfg.is_loop_header(block) {
            return Value::NONE;
        }
        let gain = |index: usize| {
            let uses = self.uses[params[index].index()];
            let is_near =
                uses.last == layout.key(block) || matches!(body.exit(block), Op::Try(_) | Op::If(_));
            let stays_on_stack =
                uses.count == 1 && (is_near && !uses.is_argument || uses.last == layout.key(block));
            let on_edges = cfg.incoming(block).iter().map(|incoming| {
                let argument = body[incoming.of(body).arguments][index];
                let data = &body[argument];
                let is_stored = matches!(data.op, Op::Param(_)) && self.stacked(data.block) != argument;
                let is_fresh =
                    data.block == Block::NONE || !is_stored && self.uses[argument.index()].count == 1;
                let jump = if body.ends_in_goto(incoming.from) { 0 } else { JUMP_COST };
                (if is_fresh { ACCESS_COST } else { -ACCESS_COST }) - jump
            });
            on_edges.sum::<i32>() + if stays_on_stack { ACCESS_COST } else { -ACCESS_COST }
        };
        let best = (0..params.len()).map(|index| (gain(index), index)).max();
        best.filter(|&(gain, _)| gain >= 0).map_or(Value::NONE, |(_, index)| params[index])
    }

    /// A move on a conditional or catch edge needs a block and a jump. A copy made beforehand can share
    /// the parameter's slot instead, as `x = 0; if (c) x = 1;` does in the source.
    fn store_early(&mut self, body: &mut Body, cfg: &Cfg, block: Block, index: usize, layout: &Layout) {
        let index = index - usize::from(cfg.is_handler(body, block));
        let mut arrivals = std::mem::take(&mut self.arrivals);
        arrivals.clear();
        for &incoming in cfg.incoming(block) {
            let argument = body[incoming.of(body).arguments][index];
            let is_constant = body[argument].block == Block::NONE;
            let is_forward = !cfg.is_retreating(incoming.from, block);
            // A value that is still needed afterwards cannot share the slot.
            let outlives =
                || self.uses.get(argument.index()).is_some_and(|uses| uses.last >= layout.key(block));
            if is_forward && (is_constant || outlives()) || is_constant && !body.ends_in_goto(incoming.from) {
                arrivals.push((argument, incoming));
            }
        }
        arrivals.sort_by_key(|&(argument, _)| argument);
        for group in arrivals.chunk_by(|a, b| a.0 == b.0) {
            let (argument, first) = group[0];
            let is_constant = body[argument].block == Block::NONE;
            let is_free_on_edges = group.iter().all(|(_, incoming)| body.ends_in_goto(incoming.from));
            if is_free_on_edges && (group.len() == 1 || !is_constant) {
                continue;
            }
            if group.len() > 1 && !std::mem::replace(&mut self.has_dominators, true) {
                self.dominators.compute(body, cfg);
            }
            let common =
                |above, (_, incoming): &(Value, Incoming)| self.dominators.common(cfg, above, incoming.from);
            let home = group[1..].iter().fold(first.from, common);
            let Some(copy) = copy_before_exit(body, home, argument) else { continue };
            self.is_optional.resize(body.value_count(), false);
            self.is_optional[copy.index()] = is_constant;
            for (_, incoming) in group {
                let arguments = incoming.of(body).arguments;
                body[arguments][index] = copy;
            }
        }
        self.arrivals = arrivals;
    }

    /// In `a[i++]` the old `i` is used after the new one exists, so they could not share a slot. A copy
    /// made first can wait on the operand stack.
    fn save_old_values(&mut self, body: &mut Body, cfg: &Cfg) {
        refill(&mut self.successor, body.value_count(), Value::NONE);
        for &block in cfg.reverse_postorder() {
            if !matches!(cfg.incoming(block), [only] if body.guarded(only.from).is_some() && only.edge == 0) {
                self.bumped.drain(..).for_each(|old| self.successor[old.index()] = Value::NONE);
            }
            let mut index = 0;
            while index <= body[block].instructions.len() {
                let user = body[block].instructions.get(index).copied().unwrap_or(body[block].terminator);
                index += 1 + self.use_saved_values(body, user, block);
                if let (Op::Binary(_), &[old, step]) = (body[user].op, body.operands(user))
                    && body.constant(step).is_some()
                    && self.uses[user.index()].is_argument
                    && old.index() < self.successor.len()
                    && matches!(body[old].op, Op::Param(_) | Op::Binary(_))
                {
                    self.successor[old.index()] = user;
                    self.bumped.push(old);
                }
            }
        }
        self.bumped.clear();
    }

    /// Returns how many copies it put in `block`.
    fn use_saved_values(&mut self, body: &mut Body, user: Value, block: Block) -> usize {
        let mut inserted = 0;
        for position in 0..body[user].operands.len() {
            let old = body.operands(user)[position];
            let Some(sum) = self.successor.get(old.index()).copied().filter(|&sum| sum != Value::NONE) else {
                continue;
            };
            self.successor[old.index()] = Value::NONE;
            let home = body[sum].block;
            if body[user].op.is_marker() || home != block && !follows(body, home, block) {
                continue;
            }
            let copy = body.create(home, Op::Copy, body[old].kind, &[old], Position::UNKNOWN);
            let at = body[home]
                .instructions
                .iter()
                .rposition(|&value| value == sum)
                .expect("the sum is in its block");
            body[home].instructions.insert(at, copy);
            let operands = body[user].operands;
            body[operands][position] = copy;
            inserted += usize::from(home == block);
        }
        inserted
    }
}

/// `None` when the source is the block's guarded instruction, and so does not exist there yet.
fn copy_before_exit(body: &mut Body, block: Block, source: Value) -> Option<Value> {
    let instructions = &body[block].instructions;
    let end = instructions.len() - usize::from(body.guarded(block).is_some());
    if instructions[end..].contains(&source) {
        return None;
    }
    let copy = body.create(block, Op::Copy, body[source].kind, &[source], Position::UNKNOWN);
    body[block].instructions.insert(end, copy);
    Some(copy)
}

/// Whether `later` continues `block` within a few guarded instructions.
fn follows(body: &Body, block: Block, later: Block) -> bool {
    let next = |&block: &Block| body.guarded(block).is_some().then(|| body[block].edges[0].target);
    std::iter::successors(Some(block), next).take(8).any(|block| block == later)
}
