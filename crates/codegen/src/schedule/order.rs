//! Chooses an order for a graph's nodes.

use std::cmp::Reverse;

use super::graph::{Graph, MAX_NODES, Nodes, members};
use super::timing::Pipeline;

/// How often scheduling starts again with fewer registers, when its order needs too many.
const RETRIES: u32 = 3;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    fn below(&mut self, bound: u32) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % u64::from(bound)) as usize
    }
}

#[derive(Default)]
pub struct Order {
    pub best: Vec<u8>,
    candidate: Vec<u8>,
}

/// An order that grows from the region's end.
struct Tail<'a> {
    graph: &'a Graph,
    placed: Nodes,
    /// The nodes that are not placed, and whose successors all are.
    ready: Nodes,
    /// By register class: how many locals are live above the placed nodes, and the most so far.
    live: [i32; 2],
    peak: [i32; 2],
}

impl<'a> Tail<'a> {
    fn new(graph: &'a Graph) -> Self {
        let mut live = [0; 2];
        graph.locals.iter().for_each(|local| live[local.class] += i32::from(local.is_live_out));
        Self { graph, placed: 0, ready: 1 << (graph.nodes.len() - 1), live, peak: live }
    }

    /// How placing the node would change `live`.
    fn growth(&self, node: usize) -> [i32; 2] {
        let mut growth = [0; 2];
        for &local in &self.graph.mentions[self.graph.nodes[node].mentions.clone()] {
            let local = &self.graph.locals[local];
            let is_live = local.is_live_out || local.users & self.placed != 0;
            growth[local.class] += i32::from(local.definition != Some(node)) - i32::from(is_live);
        }
        growth
    }

    fn place(&mut self, node: usize) {
        let (growth, data) = (self.growth(node), &self.graph.nodes[node]);
        for (class, growth) in growth.into_iter().enumerate() {
            let during = self.live[class] + growth.max(0) + data.temporaries[class] as i32;
            self.peak[class] = self.peak[class].max(during);
            self.live[class] += growth;
        }
        self.placed |= 1 << node;
        self.ready &= !(1 << node);
        for earlier in members(data.predecessors) {
            self.ready |= Nodes::from(self.graph.nodes[earlier].successors & !self.placed == 0) << earlier;
        }
    }
}

fn peak_pressure(graph: &Graph, order: &[u8]) -> [i32; 2] {
    let mut tail = Tail::new(graph);
    order.iter().rev().for_each(|&node| tail.place(node.into()));
    tail.peak
}

/// The cycles that the nodes take in this order, when they have just run once before.
fn estimate(graph: &Graph, order: impl Iterator<Item = u8> + Clone) -> u32 {
    let (mut pipeline, mut results, mut start) = (Pipeline::default(), [0; MAX_NODES], 0);
    for _ in 0..2 {
        start = pipeline.cycle();
        let previous = results;
        for number in order.clone().map(usize::from) {
            let node = &graph.nodes[number];
            let inputs = members(node.inputs).map(|input| results[input]);
            let ready = inputs.chain(members(node.carried).map(|input| previous[input])).max().unwrap_or(0);
            let cycle = pipeline.earliest(node.timing.unit, ready.max(pipeline.cycle()) + node.internal);
            pipeline.issue(node.timing, cycle);
            results[number] = cycle + node.timing.latency;
        }
    }
    pipeline.cycle() - start
}

/// List scheduling from the bottom, with time running backwards. It places the node that keeps within
/// `registers`, then that waits least for its users, then that ends the longest path from the top.
fn schedule_upwards(graph: &Graph, registers: [i32; 2], order: &mut Vec<u8>) -> [i32; 2] {
    let (mut tail, mut pipeline, mut due) = (Tail::new(graph), Pipeline::default(), [0; MAX_NODES]);
    order.clear();
    while let Some(number) = members(tail.ready).min_by_key(|&number| {
        let (node, growth) = (&graph.nodes[number], tail.growth(number));
        let excess = [0, 1].map(|class| (tail.live[class] + growth[class] - registers[class]).max(0));
        let cycle = pipeline.earliest(node.timing.unit, due[number]);
        (
            excess[0] + excess[1],
            cycle,
            Reverse(node.depth + node.internal),
            node.timing.latency,
            Reverse(number),
        )
    }) {
        let node = &graph.nodes[number];
        let start = pipeline.earliest(node.timing.unit, due[number]) + node.internal;
        pipeline.issue(node.timing, start);
        for input in members(node.inputs) {
            due[input] = due[input].max(start + graph.nodes[input].timing.latency);
        }
        tail.place(number);
        order.push(number as u8);
    }
    order.reverse();
    tail.peak
}

fn as_selected(graph: &Graph) -> impl Iterator<Item = u8> + Clone + use<> {
    (0..graph.nodes.len()).map(|node| node as u8)
}

impl Order {
    /// Keeps the order of selection unless another is faster, and spills no more.
    pub fn choose(&mut self, graph: &Graph) {
        self.best.clear();
        self.best.extend(as_selected(graph));
        let needed = peak_pressure(graph, &self.best);
        let limit = [0, 1].map(|class| needed[class].max(graph.registers[class] as i32));
        let mut registers = limit;
        for _ in 0..=RETRIES {
            let peak = schedule_upwards(graph, registers, &mut self.candidate);
            if peak[0] <= limit[0] && peak[1] <= limit[1] {
                if estimate(graph, self.candidate.iter().copied()) < estimate(graph, as_selected(graph)) {
                    std::mem::swap(&mut self.best, &mut self.candidate);
                }
                return;
            }
            registers = [0, 1].map(|class| registers[class] - i32::from(peak[class] > limit[class]));
        }
    }

    pub fn shuffle(&mut self, graph: &Graph, random: &mut Random) {
        let mut tail = Tail::new(graph);
        self.best.clear();
        while tail.ready != 0 {
            let node =
                members(tail.ready).nth(random.below(tail.ready.count_ones())).expect("it was counted");
            tail.place(node);
            self.best.push(node as u8);
        }
        self.best.reverse();
    }

    /// Estimates for the order of selection, and for the best.
    pub fn cycles(&self, graph: &Graph) -> [u32; 2] {
        [estimate(graph, as_selected(graph)), estimate(graph, self.best.iter().copied())]
    }
}
