//! Early common-subexpression elimination, after LLVM's pass of that name, with all else that one walk of the
//! dominator tree can do: constants, simplification, proofs of checks, and branches that are already decided.
//!
//! The walk meets every block after all its predecessors but those that close a loop. It adds no block, edge or
//! instruction. It does drop edges that cannot be taken, which leaves the old dominator tree true, and it
//! skips the blocks that only those reach. When it hoists, it also moves instructions to the block that it is in.

mod bounds;
mod branches;
mod checks;
mod classes;
mod facts;
mod hoist;
mod induction;
mod key;
mod lowered;
mod memory;
mod memory_ssa;
mod relation;
mod reuse;
mod simplify;
mod stores;
mod table;

use cortado_ir::{AliasClass, Block, Body, Checks, Memory, Op, Value, refill};
use cortado_model::Kind;
use cranelift_entity::EntityRef;

use crate::context::{Context, has_edges};
use crate::cost::Costs;
use crate::range::Range;
use crate::rewrites::Rewrite;
use branches::Arrival;
use checks::Linked;
use facts::Facts;
use key::Key;
use memory::{Clock, Generations};
use reuse::Available;
use stores::UnreadStore;
use table::ScopedTable;

#[derive(Default)]
pub(crate) struct EarlyCse {
    facts: Facts,
    available: ScopedTable<Key, Available>,
    linked: ScopedTable<Linked, ()>,
    generations: Generations,
    unread_stores: Vec<UnreadStore>,
    /// For a value that stayed, an earlier one that could replace it. Grows when first written to.
    twins: Vec<Value>,
    costs: Costs,
    /// The current block's dominators, outermost first.
    scopes: Vec<Scope>,
    /// Indexed by block.
    arrivals: Vec<Arrival>,
    /// For a parameter, the range of the arguments seen so far, and the argument if all were one.
    arguments: Vec<Option<(Range, Value)>>,
    /// What the loop that is being hoisted from may write.
    written: Vec<AliasClass>,
}

/// The state at the end of a block.
#[derive(Clone, Copy)]
struct Scope {
    block: Block,
    clock: Clock,
    /// What its guarded instruction teaches along the normal edge.
    lesson: Option<Lesson>,
}

/// What is learned once an instruction has completed.
#[derive(Clone, Copy)]
struct Lesson {
    value: Value,
    key: Option<Key>,
    /// Whether it exists only to check its first operand for null.
    checks_null: bool,
}

struct Walk<'a, 'cx> {
    body: &'a mut Body,
    cx: &'a mut Context<'cx>,
    state: &'a mut EarlyCse,
    block: Block,
    has_dropped_edges: bool,
    hoists: bool,
}

impl EarlyCse {
    pub fn run(&mut self, body: &mut Body, cx: &mut Context, hoists: bool) {
        self.facts.reset(cx.collide_hashes, cx.pipeline.is_native());
        self.available.reset(cx.collide_hashes);
        self.linked.reset(cx.collide_hashes);
        self.generations.reset(cx.collide_hashes);
        self.costs.reset(cx.pipeline);
        self.twins.clear();
        let mut walk = Walk { body, cx, state: self, block: Block::ENTRY, has_dropped_edges: false, hoists };
        if has_edges(walk.body) {
            walk.visit_tree();
        } else {
            walk.visit_block();
        }
        let has_dropped_edges = walk.has_dropped_edges;
        // Under a monitor a safe instruction keeps its handlers, and may be replaced after its block was left.
        if (body.has_monitors && body.prune_catch_edges()) | has_dropped_edges {
            cx.has_tidied = true;
            cx.graph.settle(body);
        }
        body.sweep();
    }

    fn open(&mut self, depth: u32) {
        self.facts.open(depth);
        self.available.open(depth);
        self.linked.open(depth);
        self.generations.open(depth);
    }
}

impl Walk<'_, '_> {
    fn visit_tree(&mut self) {
        self.cx.graph.require_dominators(self.body);
        if self.hoists {
            self.cx.graph.require_nest(self.body);
        }
        refill(&mut self.state.arrivals, self.body.block_count(), Arrival::default());
        self.state.arguments.clear();
        self.state.scopes.clear();
        for index in 0..self.cx.graph.dominators.preorder().len() {
            self.block = self.cx.graph.dominators.preorder()[index];
            if let Some(parent) = self.cx.graph.dominators.parent(self.block) {
                if !self.is_reached(parent) {
                    continue;
                }
                while self.state.scopes.pop_if(|scope| scope.block != parent).is_some() {}
                self.state.open(self.state.scopes.len() as u32);
                self.enter(*self.state.scopes.last().expect("a dominator is in scope"));
            }
            self.state.arrivals[self.block.index()].is_visited = true;
            let lesson = self.visit_block();
            if self.hoists {
                self.hoist();
            }
            self.state.scopes.push(Scope { block: self.block, clock: self.state.generations.clock, lesson });
            self.leave();
        }
    }

    /// Returns what a guarded instruction teaches, which is not known along its catch edges.
    fn visit_block(&mut self) -> Option<Lesson> {
        self.state.unread_stores.clear();
        let guarded = if let Op::Try(guarded) = self.body.exit(self.block) { guarded } else { Value::NONE };
        let mut deferred = None;
        for index in 0..self.body[self.block].instructions.len() {
            let value = self.body[self.block].instructions[index];
            match self.visit(value) {
                lesson if value == guarded && self.body.needs_handlers(value) => deferred = lesson,
                Some(lesson) => self.learn(lesson),
                None => {}
            }
        }
        self.visit_terminator();
        deferred
    }

    /// Returns `None` if the instruction is gone, or teaches nothing.
    fn visit(&mut self, value: Value) -> Option<Lesson> {
        if self.body[value].op.is_marker() {
            return None;
        }
        self.body.resolve_list(self.body[value].operands);
        self.use_known_constants(value);
        if self.cx.pipeline.is_native() {
            match self.body[value].op {
                Op::Invoke(invoke, effect, method) => self.devirtualize(value, invoke, effect, method),
                Op::Low(low) => self.visit_lowered(value, low),
                _ => {}
            }
        }
        let checks_null = self.classify(value);
        self.prove_checks(value);
        if checks_null {
            self.remove_null_check(value);
        } else {
            self.simplify(value);
        }
        if self.body.is_gone(value) {
            return None;
        }
        let mut effects = self.body.effects(value);
        let initializes = self.body[value].checks.contains(Checks::INIT);
        let access = if initializes { self.body.access_once_initialized(value) } else { effects.memory };
        let key = match access {
            Memory::Read(class) | Memory::Write(class) => {
                Some(Key::location(self.body, &self.state.facts, class, value))
            }
            Memory::None | Memory::ReadAll => Key::expression(self.body, &self.state.facts, value),
            Memory::ReleaseFence | Memory::Barrier => None,
        };
        if let Some(key) = key {
            let rewrites = self.cx.rewrites.in_body;
            if self.body[value].kind == Kind::Void {
                self.simplify_store(value, key);
            } else {
                self.reuse(value, key);
            }
            if self.body.is_gone(value) {
                return None;
            } else if self.cx.rewrites.in_body != rewrites {
                effects = self.body.effects(value);
            }
        }
        self.track_stores(value, key, effects);
        self.state.generations.advance(effects.memory);
        Some(Lesson { value, key, checks_null })
    }

    fn learn(&mut self, Lesson { value, key, checks_null }: Lesson) {
        if let Some(key) = key {
            self.remember(value, key);
        }
        self.learn_from_checks(value);
        self.learn_from_result(value, checks_null);
        if self.cx.pipeline.is_native() {
            self.learn_from_program(value);
            self.learn_bounds(value, key);
            self.learn_from_trap(value);
        }
    }

    /// Replaces `old`, if the rewrite limit allows.
    fn replace(&mut self, kind: Rewrite, old: Value, new: Value) -> bool {
        let is_allowed = self.cx.rewrites.allow(kind);
        if is_allowed {
            self.state.costs.note_replacement(self.body, old, new);
            self.body.replace(old, new);
        }
        is_allowed
    }

    fn remove(&mut self, kind: Rewrite, value: Value) {
        if self.cx.rewrites.allow(kind) {
            self.body.remove(value);
        }
    }

    /// Makes `value` another operation, one with no checks, that gives the same result.
    fn rewrite(&mut self, kind: Rewrite, value: Value, op: Op, operands: &[Value]) {
        if self.cx.rewrites.allow(kind) {
            let operands = self.body.add_list(operands);
            let data = &mut self.body[value];
            (data.op, data.operands, data.checks) = (op, operands, Checks::empty());
        }
    }
}
