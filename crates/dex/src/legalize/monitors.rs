//! Locks as ART wants them: taken and released by instructions, with a catch-all for every opcode that can throw in
//! between.

use cortado_desugar::expand_synchronized;
use cortado_ir::{Block, Body, Catch, Cfg, Checks, Dominators, Edge, Op, Position, Value};
use cortado_model::{Access, Kind};
use cranelift_entity::EntityRef;

use super::guards::{add_rethrow, guard, lay_out_rests};

/// How many locks the verifier can follow at once.
const DEPTH_LIMIT: usize = 32;

pub(super) fn legalize(body: &mut Body, cfg: &mut Cfg) {
    if body.access.contains(Access::SYNCHRONIZED) {
        let has_handlers = body.layout.iter().any(|&block| body.guarded(block).is_some());
        if has_handlers && !body.has_monitors {
            extend_handlers(body, cfg);
        }
        expand_synchronized(body);
    }
    cfg.compute(body);
    let locking = Locking::of(body, cfg);
    if locking.is_structured {
        for &release in &locking.releases {
            drop_handlers(body, release);
        }
        // The verifier loses track of an object that is locked twice, once a copy from in between is overwritten.
        for &repeated in &locking.reentries {
            drop_handlers(body, repeated);
            body.remove(repeated);
        }
        body.sweep();
    }
    let mut rethrow = None;
    for index in 0..body.layout.len() {
        let block = body.layout[index];
        let is_partly_covered =
            matches!(body[block].edges.last(), Some(last) if matches!(last.catch, Catch::Class(_)));
        // The verifier refuses such a method. The exception still leaves it with the lock held.
        if is_partly_covered
            && (!locking.is_structured || locking.held_at_throw[block.index()] != Value::NONE)
        {
            let edge = *rethrow.get_or_insert_with(|| add_rethrow(body));
            body[block].edges.push(edge);
        }
    }
    cfg.compute(body);
    body.remove_unreachable(cfg);
}

/// Gives added calls, each the first code of its block, a handler that releases the locks that are held there. Any
/// call can overflow the stack.
pub(super) fn release_if_thrown(body: &mut Body, calls: &[Value], cfg: &mut Cfg) {
    cfg.compute(body);
    let locking = Locking::of(body, cfg);
    let mut covered = Vec::new();
    for &call in calls.iter().filter(|_| locking.is_structured) {
        let latest = locking.held_on_entry[body[call].block.index()].unwrap_or(Value::NONE);
        let held: Vec<Value> = locking.held_with(latest).collect();
        let handler = held.into_iter().rev().fold(None, |outer, enter| Some(add_release(body, enter, outer)));
        covered.extend(handler.map(|handler| (call, handler)));
    }
    let first = body.layout.len();
    covered.into_iter().for_each(|(call, handler)| guard(body, call, &[handler]));
    lay_out_rests(body, first);
}

/// Adds a handler that undoes `enter` and throws again, to `outer` if there is one. It covers itself, as javac's does.
fn add_release(body: &mut Body, enter: Value, outer: Option<Edge>) -> Edge {
    let (handler, lock) = (add_rethrow(body), body.operands(enter)[0]);
    body[handler.target].edges.extend(outer);
    let release = body.append(handler.target, Op::MonitorExit, Kind::Void, &[lock], Position::UNKNOWN);
    guard(body, release, &[handler]);
    handler
}

/// Gives each instruction that was proved safe the handlers of the latest that was not. Under the method's lock it
/// needs a catch-all, and with that alone it would break their range in two.
///
/// The earlier instruction dominates it, so all that the handlers use exists.
fn extend_handlers(body: &mut Body, cfg: &mut Cfg) {
    cfg.compute(body);
    let mut dominators = Dominators::default();
    dominators.compute(body, cfg);
    // By block: the block whose handlers are in force at its end.
    let mut sources = vec![None; body.block_count()];
    let mut covered = Vec::new();
    for &block in cfg.reverse_postorder() {
        let parent = dominators.parent(block).filter(|_| !cfg.is_handler(body, block));
        let follows =
            |&parent: &Block| body.guarded(parent).is_none() || body[parent].edges[0].target == block;
        let mut source = parent.filter(follows).and_then(|parent| sources[parent.index()]);
        for &value in &body[block].instructions {
            if body.guarded(block) == Some(value) {
                source = body[block].edges.iter().all(|edge| edge.arguments.is_empty()).then_some(block);
            } else if body.effects(value).may_throw {
                source = None;
            } else if body[value].op.can_trap(body[value].kind) {
                covered.extend(source.map(|source: Block| (value, body[source].edges[1..].to_vec())));
            }
        }
        sources[block.index()] = source;
    }
    let first = body.layout.len();
    covered.iter().rev().for_each(|(value, handlers)| guard(body, *value, handlers));
    lay_out_rests(body, first);
}

/// Releasing a lock that is held cannot fail, and the verifier follows no handler from there. Nor can taking it again.
fn drop_handlers(body: &mut Body, value: Value) {
    let block = body[value].block;
    body[value].checks = Checks::empty();
    if body.guarded(block) == Some(value) {
        let exit = body[block].terminator;
        body[exit].op = Op::Goto;
        body[block].edges.truncate(1);
    }
}

struct Locking {
    /// Whether every path brings the same locks, and releases the latest first.
    is_structured: bool,
    /// By block: the instruction that took the latest lock that is held when its handlers are entered.
    held_at_throw: Vec<Value>,
    /// The same for where it starts, if it is reachable.
    held_on_entry: Vec<Option<Value>>,
    /// By the instruction that takes a lock: the one that took the lock before.
    outer: Vec<Value>,
    releases: Vec<Value>,
    /// The instructions that take a lock that is held already, and those that undo them.
    reentries: Vec<Value>,
}

impl Locking {
    fn of(body: &Body, cfg: &Cfg) -> Self {
        let mut locking = Self {
            is_structured: true,
            held_at_throw: vec![Value::NONE; body.block_count()],
            held_on_entry: vec![None; body.block_count()],
            outer: vec![Value::NONE; body.value_count()],
            releases: Vec::new(),
            reentries: Vec::new(),
        };
        for &block in cfg.reverse_postorder() {
            let mut held = *locking.held_on_entry[block.index()].get_or_insert(Value::NONE);
            let mut before = held;
            for &value in &body[block].instructions {
                before = held;
                match body[value].op {
                    Op::MonitorEnter => {
                        locking.note_reentry(body, value, held);
                        locking.outer[value.index()] = std::mem::replace(&mut held, value);
                    }
                    Op::MonitorExit if held != Value::NONE && lock_of(body, held) == lock_of(body, value) => {
                        held = locking.outer[held.index()];
                        locking.releases.push(value);
                        locking.note_reentry(body, value, held);
                    }
                    Op::MonitorExit => locking.is_structured = false,
                    _ => {}
                }
            }
            let at_throw = if body.guarded(block).is_some() { before } else { held };
            locking.held_at_throw[block.index()] = at_throw;
            for edge in &body[block].edges {
                let held = if edge.is_catch() { at_throw } else { held };
                locking.is_structured &=
                    *locking.held_on_entry[edge.target.index()].get_or_insert(held) == held;
            }
        }
        locking
    }

    /// The instructions that took the locks that are held, from `latest` outwards.
    fn held_with(&self, latest: Value) -> impl Iterator<Item = Value> {
        let is_lock = |enter: &Value| *enter != Value::NONE;
        std::iter::successors(Some(latest).filter(is_lock), move |it| {
            Some(self.outer[it.index()]).filter(is_lock)
        })
    }

    /// `around` took the latest lock that is held both before and after `user`.
    fn note_reentry(&mut self, body: &Body, user: Value, around: Value) {
        if self.held_with(around).take(DEPTH_LIMIT).any(|enter| lock_of(body, enter) == lock_of(body, user)) {
            self.reentries.push(user);
        }
    }
}

fn lock_of(body: &Body, user: Value) -> Value {
    body.original(body.operands(user)[0])
}
