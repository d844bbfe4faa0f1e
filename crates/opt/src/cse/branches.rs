//! The walk at the ends of blocks: it decides branches, and carries facts along the edges that remain.

use cortado_ir::{Block, Condition, Constant, Incoming, Op, Value};
use cortado_model::{Answer, Kind};
use cranelift_entity::EntityRef;

use super::relation::{Relation, inverted_boolean};
use super::{Scope, Walk};
use crate::context::{may_place, may_place_constant};
use crate::range::{Outcomes, Range};
use crate::rewrites::Rewrite;
use crate::{cost, flow, fold};

/// The edges into a block that the walk has passed and could not rule out.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrival {
    count: u32,
    last: Option<Incoming>,
    pub is_visited: bool,
    /// How many of the block's dominators are merges, itself included.
    pub merges: u32,
}

impl Walk<'_, '_> {
    pub fn is_reached(&self, parent: Block) -> bool {
        let arrivals = &self.state.arrivals;
        arrivals[self.block.index()].count > 0 || arrivals[parent.index()].is_visited && self.has_side_entry()
    }

    /// Whether an edge that the walk has yet to see may come here first, as in an irreducible loop.
    fn has_side_entry(&self) -> bool {
        self.cx.graph.has_side_entry(self.block)
    }

    pub fn enter(&mut self, parent: Scope) {
        let block = self.block;
        let is_header = self.cx.graph.cfg.is_loop_header(block);
        let Arrival { count, last, .. } = self.state.arrivals[block.index()];
        // A loop cannot change the values that the edge into it compared.
        let only = last.filter(|_| count == 1 && !(is_header && self.has_side_entry()));
        let is_merge = is_header || only.is_none_or(|only| only.from != parent.block);
        self.state.generations.enter(parent.clock, is_merge);
        self.state.arrivals[block.index()].merges =
            self.state.arrivals[parent.block.index()].merges + u32::from(is_merge);
        let is_handler = last.is_some_and(|last| last.of(self.body).is_catch());
        if let Some(only) = only {
            self.assume_edge(only);
            if let Op::If(_) = self.body.exit(only.from) {
                self.learn_from_instance_test(self.body.operands(self.body[only.from].terminator)[0]);
            }
            if let Some(lesson) = parent.lesson.filter(|_| only.from == parent.block && !is_handler) {
                self.learn(lesson);
            }
        }
        if is_handler {
            self.state.facts.narrow(self.body, self.body[block].params[0], Range::NON_NULL);
        }
        if !is_header {
            self.merge_arguments(usize::from(is_handler));
        } else if let Some(only) = only.filter(|_| self.cx.pipeline.is_native() && !is_handler) {
            self.bound_counters(only);
        }
    }

    fn assume_edge(&mut self, edge: Incoming) {
        let (body, facts) = (&*self.body, &mut self.state.facts);
        let terminator = body[edge.from].terminator;
        match body[terminator].op {
            Op::If(condition) => {
                facts.assume(
                    body,
                    Relation::between(body, facts, Outcomes::along(condition, edge.edge), terminator),
                );
            }
            Op::Switch(keys) if edge.edge > 0 => {
                facts.narrow(
                    body,
                    body.operands(terminator)[0],
                    Range::exactly(body[keys][edge.edge as usize - 1]),
                );
                facts.has_pinned_int = true;
            }
            _ => {}
        }
    }

    /// A parameter has the range of all its arguments, and is their value if they are one.
    fn merge_arguments(&mut self, first: usize) {
        for index in first..self.body[self.block].params.len() {
            let param = self.body[self.block].params[index];
            let Some((range, only)) = self.state.arguments[param.index()] else { continue };
            let is_replaced = only != Value::NONE
                && may_place(self.body, only)
                && self.replace(Rewrite::ForwardParameter, param, only);
            self.state.facts.narrow(self.body, if is_replaced { only } else { param }, range);
        }
    }

    /// Tells the block's successors that they are reached, and with what.
    pub fn leave(&mut self) {
        for index in 0..self.body[self.block].edges.len() {
            let (edge, incoming) =
                (self.body[self.block].edges[index], Incoming { from: self.block, edge: index as u32 });
            let arrival = &mut self.state.arrivals[edge.target.index()];
            (arrival.count, arrival.last) = (arrival.count + 1, Some(incoming));
            if edge.arguments.is_empty() || self.cx.graph.cfg.is_loop_header(edge.target) {
                continue;
            }
            // The edge's own condition holds for its arguments, in a scope that the next `open` closes.
            self.state.facts.open(self.state.scopes.len() as u32);
            if self.tests_any(&self.body[edge.arguments]) {
                self.assume_edge(incoming);
            }
            let (body, state) = (&*self.body, &mut *self.state);
            state.arguments.resize(body.value_count(), None);
            for (param, &argument) in body.edge_params(&edge).iter().zip(&body[edge.arguments]) {
                let (range, argument) = (state.facts.range(body, argument), body.resolve(argument));
                let seen = &mut state.arguments[param.index()];
                *seen = Some(seen.map_or((range, argument), |(others, only)| {
                    (range.hull(others), if only == argument { argument } else { Value::NONE })
                }));
            }
        }
    }

    /// Whether the block's terminator branches on one of `values`.
    fn tests_any(&self, values: &[Value]) -> bool {
        let leader = |&value: &Value| self.state.facts.leader(self.body, value);
        let tested = self.body.operands(self.body[self.block].terminator).first().map(leader);
        tested.is_some_and(|tested| values.iter().any(|value| leader(value) == tested))
    }

    pub fn visit_terminator(&mut self) {
        let terminator = self.body[self.block].terminator;
        self.body.resolve_list(self.body[terminator].operands);
        let taken = match self.body[terminator].op {
            Op::If(condition) => {
                let holds = self.decide(condition, terminator);
                if holds.is_none() {
                    self.simplify_condition(condition, terminator);
                }
                holds.map(|holds| usize::from(!holds))
            }
            Op::Switch(keys) => {
                let selector = self.state.facts.range(self.body, self.body.operands(terminator)[0]);
                selector.constant().map(|selector| fold::switch_edge(&self.body[keys], selector))
            }
            Op::Try(guarded) if !self.body.needs_handlers(guarded) => return self.keep_only_edge(0),
            Op::Throw => return self.prove_checks(terminator),
            Op::Return => return self.use_known_constants(terminator),
            _ => None,
        };
        if let Some(taken) = taken.filter(|_| self.cx.rewrites.allow(Rewrite::FoldBranch)) {
            self.keep_only_edge(taken);
        }
    }

    fn keep_only_edge(&mut self, index: usize) {
        flow::jump(self.body, self.block, self.body[self.block].edges[index]);
        self.has_dropped_edges = true;
    }

    /// What is known of an earlier load says nothing of a later one, since another thread may write in
    /// between. It does once the later load is replaced, and a decided branch is worth that.
    fn decide(&mut self, condition: Condition, branch: Value) -> Option<bool> {
        let decide = |walk: &Self, [a, b]: [Value; 2]| {
            let (body, facts) = (&*walk.body, &walk.state.facts);
            facts.decide(body, Relation::new(body, facts, Outcomes::satisfying(condition), a, b))
        };
        let operands = [0, 1].map(|index| self.body.operands(branch)[index]);
        decide(self, operands).or_else(|| {
            let with_twin = |load: Value| {
                self.twins(load).find_map(|twin| {
                    let holds =
                        decide(self, operands.map(|operand| if operand == load { twin } else { operand }))?;
                    Some((load, twin, holds))
                })
            };
            let (load, twin, holds) = operands.into_iter().find_map(with_twin)?;
            self.replace(Rewrite::ReuseLoad, load, twin).then_some(holds)
        })
    }

    fn simplify_condition(&mut self, condition: Condition, branch: Value) {
        let (tested, bound) = (self.body.operands(branch)[0], self.body.operands(branch)[1]);
        let Some(Constant::Int(bound)) = self.body.constant(bound) else { return };
        // A comparison with zero is an instruction of its own on every target.
        let is_boolean = || self.state.facts.range(self.body, tested).is_within(Range::BOOLEAN);
        let against_zero = match (condition, bound) {
            (_, 0) => condition,
            (Condition::Lt, 1) => Condition::Le,
            (Condition::Ge, 1) => Condition::Gt,
            (Condition::Gt, -1) => Condition::Ge,
            (Condition::Le, -1) => Condition::Lt,
            (Condition::Eq | Condition::Ne, 1) if is_boolean() => condition.negated(),
            _ => return,
        };
        let direct = against_zero.is_equality().then(|| self.direct_test(tested)).flatten();
        if let Some((is_true, operands)) = direct {
            let condition = if against_zero == Condition::Ne { is_true } else { is_true.negated() };
            self.rewrite(Rewrite::SimplifyBranch, branch, Op::If(condition), &operands);
        } else if bound != 0 {
            let zero = self.body.intern(Constant::Int(0));
            self.rewrite(Rewrite::SimplifyBranch, branch, Op::If(against_zero), &[tested, zero]);
        }
    }

    /// A comparison that holds exactly when the boolean `tested` is 1, and does without it.
    fn direct_test(&mut self, tested: Value) -> Option<(Condition, [Value; 2])> {
        let (body, facts) = (&mut *self.body, &self.state.facts);
        let (condition, operands) = match (body[tested].op, body.operands(tested)) {
            (Op::Test(condition), &[a, b]) => (condition, [a, b]),
            // Only null fails a test for a type that the value is known to have.
            (Op::InstanceOf(ty), &[object])
                if body[tested].checks.is_empty()
                    && facts.is_instance(body, self.cx.program, body.resolve(object), ty) == Answer::Yes =>
            {
                (Condition::Ne, [object, body.intern(Constant::Null)])
            }
            _ => (Condition::Eq, [inverted_boolean(body, facts, tested)?, body.intern(Constant::Int(0))]),
        };
        let operands = operands.map(|operand| body.resolve(operand));
        (operands.iter().all(|&operand| may_place(body, operand))
            && self.state.costs.bypass_pays(body, tested))
        .then_some((condition, operands))
    }

    /// Uses the constant for each int operand that a branch has shown to be one. Block arguments keep their
    /// variables, which can then share a slot with the parameter.
    #[inline]
    pub fn use_known_constants(&mut self, user: Value) {
        if self.state.facts.has_pinned_int && !matches!(self.body[user].op, Op::Copy | Op::Materialize) {
            self.replace_known_operands(user);
        }
    }

    fn replace_known_operands(&mut self, user: Value) {
        let operands = self.body[user].operands;
        for index in 0..operands.len() {
            let operand = self.body[operands][index];
            if self.body[operand].kind == Kind::Int
                && self.body.constant(operand).is_none()
                && let Some(constant) = self.state.facts.constant(self.body, operand)
                && may_place_constant(self.body, constant)
                && cost::known_constant_pays(self.cx.pipeline, constant)
                && self.cx.rewrites.allow(Rewrite::KnownOperand)
            {
                self.body[operands][index] = self.body.intern(constant);
            }
        }
    }
}
