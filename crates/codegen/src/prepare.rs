//! The last changes to a body, which give it the shape that selection and allocation expect.

use std::collections::HashMap;

use cortado_ir::{Block, Body, Edge, Op, Value, ValueList, refill};
use cranelift_entity::EntityRef;

#[derive(Default)]
pub struct Preparer {
    ways_in: Vec<u32>,
    /// The blocks put on the edges of one switch, by where they lead.
    shared: HashMap<(Block, Vec<Value>), Block>,
}

impl Preparer {
    pub fn run(&mut self, body: &mut Body) {
        // Only a VM's verifier needs handlers for what cannot throw.
        body.has_monitors = false;
        body.prune_catch_edges();
        refill(&mut self.ways_in, body.block_count(), 0);
        for index in 0..body.layout.len() {
            let block = body.layout[index];
            body[block].edges.iter().for_each(|edge| self.ways_in[edge.target.index()] += 1);
            for index in 0..body[block].instructions.len() {
                let value = body[block].instructions[index];
                match body[value].op {
                    Op::Copy | Op::Materialize => body.replace(value, body.operands(value)[0]),
                    op if op.is_marker() => body.remove(value),
                    _ => {}
                }
            }
        }
        body.sweep();
        for index in 0..body.layout.len() {
            self.split_critical_edges(body, body.layout[index]);
        }
    }

    /// Gives moves a place. Emission skips the blocks that get none.
    fn split_critical_edges(&mut self, body: &mut Body, block: Block) {
        let exit = body.exit(block);
        if !matches!(exit, Op::If(_) | Op::Switch(_)) {
            return;
        }
        for index in 0..body[block].edges.len() {
            let Edge { target, arguments, weight, .. } = body[block].edges[index];
            if self.ways_in[target.index()] == 1 {
                continue;
            }
            if matches!(exit, Op::If(_)) {
                body.split_edge(block, index);
                continue;
            }
            let key = (target, body[arguments].to_vec());
            let middle = *self.shared.entry(key).or_insert_with(|| body.split_edge(block, index));
            body[block].edges[index] = Edge { weight, ..Edge::normal(middle, ValueList::default()) };
        }
        self.shared.clear();
    }
}
