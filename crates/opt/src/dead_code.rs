//! Removes the instructions and block parameters that nothing observable depends on, cycles included.
//!
//! Terminators always stay, so a loop that may not end stays too.

use cortado_ir::{Block, Body, Op, Value, refill};
use cranelift_entity::EntityRef;

use crate::Pipeline;
use crate::context::Context;
use crate::platform::boxed;
use crate::rewrites::Rewrite;

#[derive(Default)]
pub(crate) struct DeadCode {
    is_live: Vec<bool>,
    /// Live values whose inputs are not marked yet.
    pending: Vec<Value>,
    /// Values that are live only if something live uses them.
    candidates: Vec<Value>,
    forgets: Vec<Value>,
    /// For a parameter, its index among the arguments of an edge.
    argument_index: Vec<u16>,
}

impl DeadCode {
    pub fn run(&mut self, body: &mut Body, cx: &mut Context) {
        self.find_candidates(body, cx);
        if self.candidates.is_empty() && self.forgets.is_empty() {
            return;
        }
        self.propagate(body, cx);
        // A value that the rewrite limit keeps needs its inputs, so all answers come before any removal.
        for index in (0..self.candidates.len()).rev() {
            let value = self.candidates[index];
            let is_parameter = matches!(body[value].op, Op::Param(_));
            let kind = if is_parameter { Rewrite::DeadParameter } else { Rewrite::DeadInstruction };
            if !self.is_live[value.index()] && !cx.rewrites.allow(kind) {
                self.mark(value);
                self.propagate(body, cx);
            }
        }
        let mut has_removed = false;
        for &value in self.candidates.iter().filter(|value| !self.is_live[value.index()]) {
            body.remove(value);
            has_removed = true;
        }
        for &forget in &self.forgets {
            let operand = body.operands(forget)[0];
            if body.constant(operand).is_some() || body.is_gone(operand) {
                body.remove(forget);
                cx.has_tidied = true;
            }
        }
        if has_removed && body.prune_catch_edges() {
            cx.graph.settle(body);
        }
        body.sweep();
    }

    /// Marks what the instructions that must stay use, and lists the rest.
    fn find_candidates(&mut self, body: &Body, cx: &mut Context) {
        refill(&mut self.is_live, body.value_count(), false);
        self.candidates.clear();
        self.forgets.clear();
        self.pending.clear();
        self.argument_index.clear();
        let (is_debug, is_native) = (cx.pipeline == Pipeline::Debug, cx.pipeline.is_native());
        for &block in &body.layout {
            let data = &body[block];
            if block != Block::ENTRY && !data.params.is_empty() {
                cx.graph.require_cfg(body);
                self.argument_index.resize(body.value_count(), 0);
                let first = usize::from(cx.graph.cfg.is_handler(body, block));
                for (index, &param) in data.params[first..].iter().enumerate() {
                    self.argument_index[param.index()] = index as u16;
                    self.candidates.push(param);
                }
            }
            for &value in &data.instructions {
                // Removing a guarded instruction would take its handlers from a debug body.
                let must_stay = is_debug && body.exit(block) == Op::Try(value);
                if matches!(body[value].op, Op::Forget) && !is_debug {
                    self.forgets.push(value);
                } else if body[value].checks.is_empty()
                    && (body.effects(value).is_removable() || is_native && boxed(body, value).is_some())
                    && !must_stay
                {
                    self.candidates.push(value);
                } else {
                    body.operands(value).iter().for_each(|operand| self.is_live[operand.index()] = true);
                }
            }
            body.operands(data.terminator).iter().for_each(|operand| self.is_live[operand.index()] = true);
        }
        self.pending.extend(self.candidates.iter().filter(|value| self.is_live[value.index()]));
    }

    fn mark(&mut self, value: Value) {
        if !std::mem::replace(&mut self.is_live[value.index()], true) {
            self.pending.push(value);
        }
    }

    fn propagate(&mut self, body: &Body, cx: &Context) {
        while let Some(value) = self.pending.pop() {
            let block = body[value].block;
            if !matches!(body[value].op, Op::Param(_)) {
                body.operands(value).iter().for_each(|&operand| self.mark(operand));
            } else if block != Block::ENTRY {
                let cfg = &cx.graph.cfg;
                if body[block].params[0] != value || !cfg.is_handler(body, block) {
                    let index = usize::from(self.argument_index[value.index()]);
                    cfg.incoming(block)
                        .iter()
                        .for_each(|edge| self.mark(body[edge.of(body).arguments][index]));
                }
            }
        }
    }
}
