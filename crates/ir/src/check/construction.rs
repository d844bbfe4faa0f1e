//! Checks that no object is used before its `<init>`, and that none is constructed twice (JVMS 4.10.2.4).
//!
//! One value names an object both before and after its constructor runs, so the state belongs to program
//! points. For each object we walk from its allocation as far as the constructor calls, which is a short
//! way, and never past the blocks that the allocation dominates, where nothing can name it.

use cortado_model::{Kind, Type};
use cranelift_entity::EntityRef;

use super::Report;
use super::storage::Place;
use crate::{Block, Body, Cfg, Dominators, Op, Value};

/// Which fresh object a value names. States only move down this list.
#[derive(Clone, Copy, PartialEq)]
enum Names {
    Undecided,
    Object(Value),
    Other,
}

/// What the walk for one object knows about a block.
#[derive(Clone, Copy)]
struct Visit {
    object: Value,
    /// How many edges bring the object here uninitialized.
    arrivals: usize,
    /// Whether some other path brings it here constructed.
    is_mixed: bool,
}

struct Construction<'a, 'r, 'b> {
    body: &'a Body,
    cfg: &'a Cfg,
    dominators: &'a Dominators,
    report: &'r mut Report<'b>,
    names: Vec<Names>,
    visits: Vec<Visit>,
    /// The blocks that the current walk entered, each with the constructor call that ended it there.
    region: Vec<(Block, Option<Value>)>,
    /// Constructor calls that found their receiver uninitialized on every path.
    is_first_call: Vec<bool>,
    /// Parameters that merge an uninitialized object with something else, and so hold nothing usable.
    spoiled: Vec<Value>,
}

pub(super) fn check(
    body: &Body,
    cfg: &Cfg,
    dominators: &Dominators,
    places: &[Option<Place>],
    report: &mut Report,
) {
    let instructions = || {
        let of_block = |&block: &Block| body[block].instructions.iter().map(move |&value| (block, value));
        cfg.reverse_postorder().iter().flat_map(of_block)
    };
    let this =
        body.receiver().filter(|_| body.method.is_constructor() && body.method.owner != Type::object());
    if body.method.is_constructor() && body.is_static() {
        report.in_body("a constructor cannot be static");
    }
    let allocations =
        instructions().map(|(_, value)| value).filter(|&value| matches!(body[value].op, Op::New(_)));
    let objects: Vec<Value> = this.into_iter().chain(allocations).collect();
    let mut calls = instructions().filter(|&(_, value)| constructed(body, value).is_some()).peekable();
    if objects.is_empty() && calls.peek().is_none() {
        return;
    }
    let mut construction = Construction {
        body,
        cfg,
        dominators,
        report,
        names: find_names(body, cfg, &objects),
        visits: vec![Visit { object: Value::NONE, arrivals: 0, is_mixed: false }; body.block_count()],
        region: Vec::new(),
        is_first_call: vec![false; body.value_count()],
        spoiled: Vec::new(),
    };
    for object in objects {
        // An object listed twice has been reported, and may have its place in a block that is unreachable.
        if let Some(place) = places[object.index()].filter(|place| cfg.is_reachable(place.block)) {
            construction.walk(object, place);
        }
    }
    construction.check_spoiled();
    for (block, call) in calls.filter(|(_, call)| !construction.is_first_call[call.index()]) {
        construction.report.at(block, call, "constructs what may not be a fresh, uninitialized object");
    }
}

/// The receiver, if `value` calls a constructor.
fn constructed(body: &Body, value: Value) -> Option<Value> {
    match body[value].op {
        Op::Invoke(_, _, method) if method.is_constructor() => body.operands(value).first().copied(),
        _ => None,
    }
}

/// Calls `visit` with each copy in the block and each parameter that it passes to, and their source.
fn for_each_move(body: &Body, block: Block, mut visit: impl FnMut(Value, Value)) {
    for &copy in body[block].instructions.iter().filter(|&&value| body[value].op == Op::Copy) {
        body.operands(copy).iter().for_each(|&source| visit(copy, source));
    }
    for edge in &body[block].edges {
        let params = body[edge.target].params.iter().skip(edge.is_catch().into());
        params.zip(&body[edge.arguments]).for_each(|(&param, &source)| visit(param, source));
    }
}

/// A copy or a parameter names an object if all its sources do. Starting from "undecided" finds that
/// through loops too.
fn find_names(body: &Body, cfg: &Cfg, objects: &[Value]) -> Vec<Names> {
    let mut names = vec![Names::Other; body.value_count()];
    for &block in cfg.reverse_postorder() {
        for_each_move(body, block, |target, _| {
            if body[target].kind == Kind::Reference {
                names[target.index()] = Names::Undecided;
            }
        });
    }
    objects.iter().for_each(|&object| names[object.index()] = Names::Object(object));
    loop {
        let mut changed = false;
        for &block in cfg.reverse_postorder() {
            for_each_move(body, block, |target, source| {
                let merged = match (names[target.index()], names[source.index()]) {
                    (known, Names::Undecided) | (Names::Undecided, known) => known,
                    (old, new) if old == new => old,
                    _ => Names::Other,
                };
                changed |= std::mem::replace(&mut names[target.index()], merged) != merged;
            });
        }
        if !changed || !cfg.has_loops() {
            return names;
        }
    }
}

impl Construction<'_, '_, '_> {
    fn is_name_of(&self, value: Value, object: Value) -> bool {
        self.names[value.index()] == Names::Object(object)
    }

    fn walk(&mut self, object: Value, home: Place) {
        self.region.clear();
        self.region.push((home.block, None));
        let mut next = 0;
        while let Some(&(block, _)) = self.region.get(next) {
            let call = self.scan(object, block, if next == 0 { home.index as usize } else { 0 });
            self.region[next].1 = call;
            next += 1;
            for edge in open_edges(self.body, block, call) {
                let params = self.body[edge.target].params.iter().skip(edge.is_catch().into());
                for (&param, &argument) in params.zip(&self.body[edge.arguments]) {
                    if self.is_name_of(argument, object) && !self.is_name_of(param, object) {
                        self.spoiled.push(param);
                    }
                }
                if edge.target == home.block || !self.dominators.dominates(home.block, edge.target) {
                    continue;
                }
                let visit = &mut self.visits[edge.target.index()];
                if visit.object != object {
                    *visit = Visit { object, arrivals: 0, is_mixed: false };
                    self.region.push((edge.target, None));
                }
                visit.arrivals += 1;
            }
        }
        self.accept_calls(object);
    }

    /// Checks the block from `start` while the object is uninitialized, and returns the call that ends that.
    fn scan(&mut self, object: Value, block: Block, start: usize) -> Option<Value> {
        let body = self.body;
        let is_this = matches!(body[object].op, Op::Param(_));
        for &user in body[block].instructions.iter().skip(start).chain([&body[block].terminator]) {
            let is_call = constructed(body, user).is_some_and(|receiver| self.is_name_of(receiver, object));
            let allowed = match body[user].op {
                Op::Copy | Op::Test(_) | Op::If(_) | Op::MonitorEnter | Op::MonitorExit => continue,
                op if op.is_marker() => continue,
                Op::Return if is_this => {
                    self.report.at(block, user, "may return before the receiver is initialized");
                    continue;
                }
                Op::PutField(_) => usize::from(is_this),
                _ => usize::from(is_call),
            };
            if let Some(&used) =
                body.operands(user).iter().skip(allowed).find(|&&v| self.is_name_of(v, object))
            {
                self.report.at(
                    block,
                    user,
                    format_args!("may use {} before its <init>", self.report.value(used)),
                );
            }
            if is_call {
                return Some(user);
            }
        }
        None
    }

    /// Accepts the calls that the walk met, except those that a path can reach with the object constructed.
    fn accept_calls(&mut self, object: Value) {
        let is_join = |&block: &Block| self.visits[block.index()].arrivals < self.cfg.incoming(block).len();
        let mut mixed: Vec<Block> = self.region[1..].iter().map(|entry| entry.0).filter(is_join).collect();
        while let Some(block) = mixed.pop() {
            let visit = &mut self.visits[block.index()];
            if visit.object == object && !std::mem::replace(&mut visit.is_mixed, true) {
                mixed.extend(self.body[block].edges.iter().map(|edge| edge.target));
            }
        }
        for (index, &(block, call)) in self.region.iter().enumerate() {
            if let Some(call) = call {
                self.is_first_call[call.index()] = index == 0 || !self.visits[block.index()].is_mixed;
            }
        }
    }

    /// To the verifier such a parameter is a dead local, so it may be passed on and marked, and no more.
    fn check_spoiled(&mut self) {
        if self.spoiled.is_empty() {
            return;
        }
        let (body, blocks) = (self.body, self.cfg.reverse_postorder());
        let mut is_spoiled = vec![false; body.value_count()];
        self.spoiled.iter().for_each(|param| is_spoiled[param.index()] = true);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in blocks {
                for_each_move(body, block, |target, source| {
                    changed |= is_spoiled[source.index()]
                        && !std::mem::replace(&mut is_spoiled[target.index()], true);
                });
            }
        }
        for &block in blocks {
            let users = body[block].instructions.iter().chain([&body[block].terminator]);
            for &user in users.filter(|&&user| !body[user].op.is_marker() && body[user].op != Op::Copy) {
                if let Some(&used) = body.operands(user).iter().find(|used| is_spoiled[used.index()]) {
                    let used = self.report.value(used);
                    self.report.at(
                        block,
                        user,
                        format_args!("{used} merges an uninitialized object with another value"),
                    );
                }
            }
        }
    }
}

/// The edges along which an object is still uninitialized, given the block's call of its constructor.
fn open_edges(body: &Body, block: Block, call: Option<Value>) -> impl Iterator<Item = &crate::Edge> {
    let may_fail = call.is_some_and(|call| body.exit(block) == Op::Try(call));
    body[block].edges.iter().filter(move |edge| call.is_none() || may_fail && edge.is_catch())
}
