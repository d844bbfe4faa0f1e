//! The list scheduler: it reorders machine instructions between selection and allocation, so that an
//! in-order core has work while it waits for a result. `docs/scheduler.md` has the rules.
//!
//! Barriers cut a block into regions, and nothing leaves its region. Every safepoint that returns is a
//! barrier, so no address that is derived from a reference comes to live across a collection.

mod alias;
mod behaviour;
mod graph;
mod order;
#[cfg(test)]
mod tests;
mod timing;
mod variables;

use std::fmt::{Debug, Write};
use std::ops::Range;

use cortado_ir::{Block, Body, Value};
use cortado_regalloc::linear_scan::{Function, Operand, Var};
use cranelift_entity::EntityRef;

pub use behaviour::{Behaviour, Effect, Scheduled, Work};
pub use timing::Core;

use crate::Schedule;
use crate::description::{Description, Issued, Region};
use crate::layout::Layout;
use crate::machine::Selected;

/// What selection knows of a method, but for the instructions themselves.
#[derive(Clone, Copy)]
pub struct Method<'a> {
    pub body: &'a Body,
    pub layout: &'a Layout,
    /// It has its variables, and no blocks yet.
    pub function: &'a Function,
    pub operands: &'a [Operand],
    /// By value, and then by value again for the high halves of longs, on a target that halves them.
    pub vars: &'a [Option<Var>],
    /// Where each block ends, counted from the method's end, the last block first.
    pub block_ends: &'a [usize],
}

impl Method<'_> {
    /// Each block in the order of the code, with its instructions.
    fn blocks(&self) -> impl Iterator<Item = (Block, Range<usize>)> {
        let count = self.block_ends.last().copied().unwrap_or(0);
        let starts = self.block_ends.iter().rev().map(move |end| count - end);
        let ends = starts.clone().skip(1).chain([count]);
        self.layout.order.iter().copied().zip(starts.zip(ends).map(|(start, end)| start..end))
    }

    /// The variables of a value and of its high half.
    fn vars_of(&self, value: Value) -> [Option<Var>; 2] {
        [0, self.body.value_count()].map(|start| self.vars.get(start + value.index()).copied().flatten())
    }

    fn is_in_hot_loop(&self, block: Block) -> bool {
        self.layout.loops.innermost(block).is_some() && !self.layout.is_cold(block)
    }
}

#[derive(Default)]
pub struct Scheduler {
    variables: variables::Variables,
    graph: graph::Graph,
    order: order::Order,
    /// For each place in the region, the instruction that goes there.
    sources: Vec<usize>,
}

impl Scheduler {
    /// `code` is in running order.
    pub fn run<I: Scheduled + Debug>(
        &mut self,
        method: Method,
        code: &mut [Selected<I>],
        core: &Core,
        schedule: Schedule,
        mut description: Option<&mut Description>,
    ) {
        let mut random = match schedule {
            Schedule::Off => return,
            Schedule::CriticalPath => None,
            // Methods of one shape should not all get one order.
            Schedule::Random(seed) => Some(order::Random(seed ^ (method.operands.len() as u64) << 32)),
        };
        self.variables.compute(method, code);
        for (number, (block, range)) in method.blocks().enumerate() {
            if random.is_none() && !method.is_in_hot_loop(block) {
                continue;
            }
            let mut start = range.start;
            while start < range.end {
                let place = graph::Place { block, instructions: range.clone(), start };
                let end = self.graph.build(method, &self.variables, code, core, place);
                // The last node stays, so two leave no choice.
                if self.graph.nodes.len() > 2 {
                    match &mut random {
                        Some(random) => self.order.shuffle(&self.graph, random),
                        None => self.order.choose(&self.graph),
                    }
                    if let Some(description) = description.as_deref_mut() {
                        self.describe(number, code, &mut description.text);
                        description.regions.push(self.region(method, number, code));
                    }
                    self.permute(code, start);
                }
                start = end;
            }
        }
    }

    fn permute<T>(&mut self, code: &mut [T], start: usize) {
        self.sources.clear();
        let nodes = self.order.best.iter().map(|&node| &self.graph.nodes[usize::from(node)]);
        self.sources.extend(nodes.flat_map(|node| node.instructions.clone()).map(|index| index - start));
        for first in 0..self.sources.len() {
            let mut place = first;
            loop {
                let source = std::mem::replace(&mut self.sources[place], place);
                if source == first || source == place {
                    break;
                }
                code.swap(start + place, start + source);
                place = source;
            }
        }
    }

    fn region<I: Debug>(&self, method: Method, block: usize, code: &[Selected<I>]) -> Region {
        let list = |order: &Vec<u8>| {
            let mut listed = Vec::new();
            for (&node, cycle) in order.iter().zip(order::issue_cycles(&self.graph, order)) {
                let node = &self.graph.nodes[usize::from(node)];
                listed.extend(code[node.instructions.clone()].iter().map(|selected| Issued {
                    cycle,
                    latency: node.timing.latency,
                    op: format!("{:?}", selected.instruction.op),
                    operands: method.operands[selected.operands.clone()].to_vec(),
                }));
            }
            listed
        };
        let orders = [&self.graph.source_order, &self.order.best].map(list);
        Region { block, cycles: self.order.cycles(&self.graph), orders }
    }

    fn describe<I: Debug>(&self, block: usize, code: &[Selected<I>], out: &mut String) {
        let _ = writeln!(out, "; schedule in L{block}");
        self.graph.describe(code, out);
        *out += "  order";
        self.order.best.iter().for_each(|node| *out += &format!(" n{node}"));
        let [before, after] = self.order.cycles(&self.graph);
        let _ = writeln!(out, "\n  estimated cycles {before} -> {after}\n");
    }
}
