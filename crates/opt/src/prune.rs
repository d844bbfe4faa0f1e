//! Folds constants, the branches that they decide and the plainest null checks, in one walk with no tables of
//! facts. It is for finding out cheaply which code of a method can run at all. Its result still verifies.

use cortado_ir::{Block, Body, Checks, Constant, Op, Value, refill};
use cranelift_entity::EntityRef;

use crate::context::{Context, has_edges, may_place};
use crate::range::Range;
use crate::rewrites::{Rewrite, RewriteSet};
use crate::{flow, fold};

#[derive(Default)]
pub(crate) struct Prune {
    is_reached: Vec<bool>,
    /// For a parameter: `NONE` until an argument is seen, then that value, or itself once two differ.
    sources: Vec<Value>,
}

impl Prune {
    pub fn run(&mut self, body: &mut Body, cx: &mut Context) {
        if !has_edges(body) {
            fold_instructions(body, cx, Block::ENTRY);
            return body.sweep();
        }
        cx.graph.require_cfg(body);
        refill(&mut self.is_reached, body.block_count(), false);
        refill(&mut self.sources, body.value_count(), Value::NONE);
        // An edge that closes a loop is seen after its target, and only dominance tells that it is not the first.
        if cx.graph.cfg.has_loops() {
            cx.graph.require_dominators(body);
        }
        let before = cx.rewrites.in_body;
        for index in 0..cx.graph.cfg.reverse_postorder().len() {
            let block = cx.graph.cfg.reverse_postorder()[index];
            if block != Block::ENTRY && !self.is_reached[block.index()] && !cx.graph.has_side_entry(block) {
                continue;
            } else if !cx.graph.cfg.is_loop_header(block) {
                self.forward_constants(body, cx, block);
            }
            fold_instructions(body, cx, block);
            body.resolve_list(body[body[block].terminator].operands);
            if let Some(taken) = flow::taken_edge(body, block, |value| Range::of(body, value))
                && cx.rewrites.allow(Rewrite::FoldBranch)
            {
                flow::jump(body, block, body[block].edges[taken]);
            }
            self.leave(body, block);
        }
        // Most bodies only lose null checks, which leaves their graphs as they are.
        let folds = RewriteSet::of(&[Rewrite::FoldBranch, Rewrite::FoldConstant, Rewrite::ForwardParameter]);
        if cx.rewrites.in_body != before && body.prune_catch_edges() | cx.rewrites.in_pass.intersects(folds) {
            cx.graph.settle(body);
        }
    }

    fn forward_constants(&self, body: &mut Body, cx: &mut Context, block: Block) {
        for index in 0..body[block].params.len() {
            let param = body[block].params[index];
            let source = self.sources[param.index()];
            if source != Value::NONE
                && body.constant(source).is_some()
                && may_place(body, source)
                && cx.rewrites.allow(Rewrite::ForwardParameter)
            {
                body.replace(param, source);
            }
        }
    }

    fn leave(&mut self, body: &Body, block: Block) {
        for edge in &body[block].edges {
            self.is_reached[edge.target.index()] = true;
            for (&param, &argument) in body.edge_params(edge).iter().zip(&body[edge.arguments]) {
                let (argument, seen) = (body.resolve(argument), &mut self.sources[param.index()]);
                *seen = if *seen == Value::NONE || *seen == argument { argument } else { param };
            }
        }
    }
}

fn fold_instructions(body: &mut Body, cx: &mut Context, block: Block) {
    for index in 0..body[block].instructions.len() {
        let value = body[block].instructions[index];
        if body[value].checks.contains(Checks::NULL)
            && Range::of(body, body.resolve(body.operands(value)[0])) == Range::NON_NULL
            && cx.rewrites.allow(Rewrite::ClearChecks)
        {
            body[value].checks -= Checks::NULL;
        }
        let Some(constant) = evaluate(body, value) else { continue };
        let constant = body.intern(constant);
        if may_place(body, constant) && cx.rewrites.allow(Rewrite::FoldConstant) {
            body.replace(value, constant);
        }
    }
}

fn evaluate(body: &Body, value: Value) -> Option<Constant> {
    let constant = |operand: &Value| body.constant(body.resolve(*operand));
    let (first, rest) = body.operands(value).split_first()?;
    match (body[value].op, constant(first)?) {
        (Op::CheckCast(_), Constant::Null) => Some(Constant::Null),
        (Op::InstanceOf(_), Constant::Null) => Some(Constant::Int(0)),
        (op, first) => fold::evaluate(op, first, rest.first().and_then(constant)),
    }
}
