//! Chooses an order for a graph's nodes.

use std::cmp::Reverse;
use std::ops::Range;

use super::graph::{Graph, MAX_NODES, Node, Nodes, members};
use super::timing::Pipeline;

/// How often scheduling starts again with fewer registers, when its order needs too many.
const RETRIES: u32 = 3;

/// Polishing takes time cubic in the number of nodes.
const MAX_POLISHED_NODES: usize = 48;
const POLISHING_ROUNDS: u32 = 3;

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
    /// The estimate for `best`, while choosing.
    cost: Cost,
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

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    cycles: u32,
    /// The sum of the times of issue. It leads across orders of equal length to one that can be shortened.
    lateness: u32,
}

/// Runs the nodes twice in this order. Returns the cycles of the second run, and notes when it issues each node.
#[inline]
fn simulate(graph: &Graph, order: &[u8], issued: &mut [u32; MAX_NODES]) -> Range<u32> {
    let (mut pipeline, mut start, mut completed) = (Pipeline::default(), 0u32, 0u32);
    for is_repeat in [false, true] {
        start = pipeline.cycle();
        for number in order.iter().map(|&number| usize::from(number)) {
            let Node { inputs, carried, ref timing, .. } = graph.nodes[number];
            let inputs = members(inputs | if is_repeat { carried } else { 0 });
            let ready = inputs.map(|input| issued[input] + graph.nodes[input].timing.delay(timing));
            let ready = ready.fold(pipeline.cycle(), u32::max) + timing.internal;
            issued[number] = pipeline.earliest(timing, ready.max(completed.saturating_sub(timing.latency)));
            pipeline.issue(timing, issued[number]);
            completed = issued[number] + timing.latency;
        }
    }
    start..pipeline.cycle()
}

/// What the nodes take in this order, when they have just run once before.
fn estimate(graph: &Graph, order: &[u8]) -> Cost {
    let mut issued = [0; MAX_NODES];
    let Range { start, end } = simulate(graph, order, &mut issued);
    Cost { cycles: end - start, lateness: issued[..order.len()].iter().map(|cycle| cycle - start).sum() }
}

/// For each place in the order, the cycle in which [`estimate`] has its node issue.
pub fn issue_cycles(graph: &Graph, order: &[u8]) -> Vec<u32> {
    let mut issued = [0; MAX_NODES];
    let start = simulate(graph, order, &mut issued).start;
    order.iter().map(|&node| issued[usize::from(node)] - start).collect()
}

/// List scheduling from the bottom, with time running backwards. It places the node that keeps within
/// `registers`, then that waits least for its users, then that ends the longest path from the top.
fn schedule_upwards(graph: &Graph, registers: [i32; 2], order: &mut Vec<u8>) -> [i32; 2] {
    let (mut tail, mut pipeline, mut due) = (Tail::new(graph), Pipeline::default(), [0; MAX_NODES]);
    order.clear();
    while let Some(number) = members(tail.ready).min_by_key(|&number| {
        let (Node { timing, depth, .. }, growth) = (&graph.nodes[number], tail.growth(number));
        let excess: i32 =
            (0..2).map(|class| (tail.live[class] + growth[class] - registers[class]).max(0)).sum();
        let cycle = pipeline.earliest(timing, due[number]);
        (excess, cycle, Reverse(depth + timing.internal), timing.latency, Reverse(number))
    }) {
        let Node { inputs, ref timing, .. } = graph.nodes[number];
        let start = pipeline.earliest(timing, due[number]) + timing.internal;
        pipeline.issue(timing, start);
        for input in members(inputs) {
            due[input] = due[input].max(start + graph.nodes[input].timing.delay(timing));
        }
        tail.place(number);
        order.push(number as u8);
    }
    order.reverse();
    tail.peak
}

fn fits(pressure: [i32; 2], limit: [i32; 2]) -> bool {
    pressure[0] <= limit[0] && pressure[1] <= limit[1]
}

impl Order {
    /// Keeps the order of selection unless another is faster, and spills no more.
    pub fn choose(&mut self, graph: &Graph) {
        self.best.clone_from(&graph.source_order);
        self.cost = estimate(graph, &graph.source_order);
        let before = self.cost.cycles;
        let needed = peak_pressure(graph, &self.best);
        let limit = [0, 1].map(|class| needed[class].max(graph.registers[class] as i32));
        let mut registers = limit;
        for _ in 0..=RETRIES {
            let peak = schedule_upwards(graph, registers, &mut self.candidate);
            if fits(peak, limit) {
                self.take_if_faster(graph, limit);
                break;
            }
            registers = [0, 1].map(|class| registers[class] - i32::from(peak[class] > limit[class]));
        }
        if graph.is_whole_loop && graph.nodes.len() <= MAX_POLISHED_NODES {
            for _ in 0..POLISHING_ROUNDS {
                if !self.polish(graph, limit) {
                    break;
                }
            }
        }
        if self.cost.cycles == before {
            self.best.clone_from(&graph.source_order);
        }
    }

    fn take_if_faster(&mut self, graph: &Graph, limit: [i32; 2]) -> bool {
        let cost = estimate(graph, &self.candidate);
        let is_better = cost < self.cost && fits(peak_pressure(graph, &self.candidate), limit);
        if is_better {
            self.best.clone_from(&self.candidate);
            self.cost = cost;
        }
        is_better
    }

    /// Slides each node up and down as far as it may go. The list scheduler cannot see what overlaps with
    /// the next iteration, nor that a short instruction waits to complete behind a long one.
    fn polish(&mut self, graph: &Graph, limit: [i32; 2]) -> bool {
        let mut has_improved = false;
        for (number, node) in graph.nodes.iter().enumerate() {
            for step in [-1, 1] {
                self.candidate.clone_from(&self.best);
                let mut place =
                    self.best.iter().position(|&other| usize::from(other) == number).expect("all are");
                while let Some(&other) = self.candidate.get(place.wrapping_add_signed(step))
                    && (node.predecessors | node.successors) >> other & 1 == 0
                {
                    self.candidate.swap(place, place.wrapping_add_signed(step));
                    place = place.wrapping_add_signed(step);
                    has_improved |= self.take_if_faster(graph, limit);
                }
            }
        }
        has_improved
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
        [&graph.source_order, &self.best].map(|order| estimate(graph, order).cycles)
    }
}
