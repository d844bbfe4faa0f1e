//! The dependency graph of one region. A region is small enough for a set of nodes to be one integer, which
//! also bounds the work for each instruction of a huge block.

use std::fmt::{Debug, Write};
use std::ops::Range;

use cortado_ir::low::Order;
use cortado_ir::{Block, Body, Edge};
use cortado_regalloc::linear_scan::{RegSet, Role, Safepoint, Var};
use cranelift_entity::EntityRef;

use super::alias::Memory;
use super::timing::{Core, Timing};
use super::variables::Variables;
use super::{Behaviour, Effect, Method, Scheduled};
use crate::machine::Selected;

/// Bit `n` stands for node `n`.
pub type Nodes = u128;

/// A longer run of instructions is cut, as if by a barrier.
pub const MAX_NODES: usize = Nodes::BITS as usize;

#[inline]
pub fn members(mut set: Nodes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Compute,
    /// Nothing for an immutable load.
    Read(Option<Memory>),
    Write(Memory),
    Trap,
    Barrier,
}

impl Action {
    fn of<I>(body: &Body, selected: &Selected<I>, effect: Effect) -> Self {
        // Whatever a handler needs must be defined before the instruction that may go there.
        if matches!(selected.safepoint, Safepoint::Call | Safepoint::SlowPath)
            || selected.clobbers == RegSet::ALL
            || selected.instruction.is_guarded
        {
            return Self::Barrier;
        }
        let own = match effect {
            Effect::None | Effect::ReadsFlags => Self::Compute,
            Effect::Load(at) if at.order == Order::Immutable => Self::Read(None),
            Effect::Load(at) if at.order == Order::Plain => {
                Self::Read(Some(Memory::of(body, selected.value, at)))
            }
            Effect::Store(at) if at.order == Order::Plain => {
                Self::Write(Memory::of(body, selected.value, at))
            }
            Effect::Trap => Self::Trap,
            Effect::Load(_) | Effect::Store(_) | Effect::Barrier => Self::Barrier,
        };
        if selected.safepoint == Safepoint::Trap { own.and(Self::Trap) } else { own }
    }

    /// Of a node that does both.
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Compute, only) | (only, Self::Compute) => only,
            (Self::Trap, Self::Trap) => Self::Trap,
            _ => Self::Barrier,
        }
    }

    fn must_precede(self, later: Self) -> bool {
        match (self, later) {
            // Nothing else ties a load to the check that makes it safe. It may sink below one.
            (Self::Trap, Self::Read(_) | Self::Write(_) | Self::Trap) | (Self::Write(_), Self::Trap) => true,
            (Self::Write(first), Self::Write(second) | Self::Read(Some(second)))
            | (Self::Read(Some(first)), Self::Write(second)) => first.may_alias(second),
            _ => false,
        }
    }
}

/// One instruction, with those after it that read its flags.
pub struct Node {
    pub instructions: Range<usize>,
    action: Action,
    pub timing: Timing,

    /// The nodes whose results it uses.
    pub inputs: Nodes,
    /// The nodes whose results it uses in the next iteration.
    pub carried: Nodes,
    /// All that must come before it, the inputs included.
    pub predecessors: Nodes,
    pub successors: Nodes,
    /// The longest path of latencies from the region's start to its own.
    pub depth: u32,
    /// In [`Graph::mentions`].
    pub mentions: Range<usize>,
    /// By register class.
    pub temporaries: [u32; 2],
}

/// A variable whose lifetime depends on the order.
pub struct Local {
    var: Var,
    pub class: usize,
    pub definition: Option<usize>,
    pub users: Nodes,
    pub is_live_out: bool,
}

pub struct Place {
    pub block: Block,
    /// All of the block's.
    pub instructions: Range<usize>,
    pub start: usize,
}

/// Nodes are numbered in the order of selection. The last depends on all others.
#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// The legal order that is nearest to that of selection.
    pub source_order: Vec<u8>,
    pub locals: Vec<Local>,
    /// The locals that each node uses or defines, once each.
    pub mentions: Vec<usize>,
    /// By register class: how many locals fit beside the loop's invariants.
    pub registers: [u32; 2],
    /// Whether the region is all of a loop's body, and so follows itself.
    pub is_whole_loop: bool,
    /// By variable. An entry is stale unless that local names the variable.
    local_numbers: Vec<u32>,
    /// Nodes that make a parameter's next value too early, each with the parameter's readers.
    early: Vec<(usize, Nodes)>,
}

impl Graph {
    /// Takes instructions up to and with the next barrier, and returns where it stopped.
    pub fn build<I: Scheduled>(
        &mut self,
        method: Method,
        variables: &Variables,
        code: &[Selected<I>],
        core: &Core,
        place: Place,
    ) -> usize {
        let end = self.add_nodes(method.body, &code[..place.instructions.end], core, place.start);
        if self.nodes.len() <= 2 {
            return end;
        }
        self.add_data_edges(method, variables, code, place.block, end);
        self.add_order_edges();
        self.add_loop_edges(method, core, &place, end);
        self.sink_next_values();
        for number in self.source_order.iter().map(|&number| usize::from(number)) {
            let mut depth = 0;
            for earlier in members(self.nodes[number].predecessors) {
                let (is_input, user) =
                    (self.nodes[number].inputs >> earlier & 1 != 0, self.nodes[number].timing);
                let earlier = &mut self.nodes[earlier];
                earlier.successors |= 1 << number;
                let latency = if is_input { earlier.timing.delay(&user) } else { 0 };
                depth = depth.max(earlier.depth + earlier.timing.internal + latency);
            }
            self.nodes[number].depth = depth;
        }
        let invariants = variables.invariants(method, place.block);
        self.registers = [0, 1].map(|class| core.registers[class].saturating_sub(invariants[class]));
        end
    }

    fn add_nodes<I: Scheduled>(
        &mut self,
        body: &Body,
        code: &[Selected<I>],
        core: &Core,
        start: usize,
    ) -> usize {
        self.nodes.clear();
        for (index, selected) in code.iter().enumerate().skip(start) {
            let behaviour = selected.instruction.op.behaviour();
            let action = Action::of(body, selected, behaviour.effect);
            let timing = core.timing(behaviour);
            let is_full = self.nodes.len() == MAX_NODES;
            match self.nodes.last_mut() {
                Some(last) if behaviour.effect == Effect::ReadsFlags => {
                    (last.instructions.end, last.timing) = (index + 1, last.timing.then(timing));
                    last.action = last.action.and(action);
                }
                Some(last) if last.action == Action::Barrier || is_full => return index,
                _ => self.nodes.push(Node {
                    instructions: index..index + 1,
                    action,
                    timing,
                    inputs: 0,
                    carried: 0,
                    predecessors: 0,
                    successors: 0,
                    depth: 0,
                    mentions: 0..0,
                    temporaries: [0; 2],
                }),
            }
        }
        code.len()
    }

    fn local(&self, var: Var) -> Option<usize> {
        let number = self.local_numbers[var.index()] as usize;
        self.locals.get(number).is_some_and(|local| local.var == var).then_some(number)
    }

    fn add_data_edges<I>(
        &mut self,
        method: Method,
        variables: &Variables,
        code: &[Selected<I>],
        block: Block,
        end: usize,
    ) {
        self.locals.clear();
        self.mentions.clear();
        self.local_numbers.resize(self.local_numbers.len().max(method.function.vars.len()), 0);
        for number in 0..self.nodes.len() {
            let first_mention = self.mentions.len();
            let instructions = &code[self.nodes[number].instructions.clone()];
            for operand in
                instructions.iter().flat_map(|selected| &method.operands[selected.operands.clone()])
            {
                let (var, class) = (operand.var, method.function.vars[operand.var].class as usize);
                if operand.role == Role::Temporary {
                    self.nodes[number].temporaries[class] += 1;
                    continue;
                } else if operand.is_use() && variables.is_invariant(method, var, block) {
                    continue;
                }
                let index = self.local(var).unwrap_or_else(|| {
                    self.local_numbers[var.index()] = self.locals.len() as u32;
                    let is_live_out = variables.get(var).last_use >= end;
                    self.locals.push(Local { var, class, definition: None, users: 0, is_live_out });
                    self.locals.len() - 1
                });
                let local = &mut self.locals[index];
                if local.definition == Some(number) || local.users >> number & 1 != 0 {
                    continue;
                }
                self.mentions.push(index);
                if operand.is_use() {
                    local.users |= 1 << number;
                    self.nodes[number].inputs |= local.definition.map_or(0, |definition| 1 << definition);
                } else {
                    local.definition = Some(number);
                }
            }
            self.nodes[number].mentions = first_mention..self.mentions.len();
        }
    }

    fn add_order_edges(&mut self) {
        let (last, mut acting) = (self.nodes.len() - 1, 0);
        for number in 0..last {
            let (action, mut predecessors) = (self.nodes[number].action, self.nodes[number].inputs);
            if action != Action::Compute {
                for earlier in
                    members(acting).filter(|&earlier| self.nodes[earlier].action.must_precede(action))
                {
                    predecessors |= 1 << earlier;
                }
                acting |= 1 << number;
            }
            self.nodes[number].predecessors = predecessors;
        }
        self.nodes[last].predecessors = (1 << last) - 1;
    }

    /// Finds what goes round the loop. The next value of a parameter can take its register, with no move,
    /// only if the parameter's readers come first.
    fn add_loop_edges(&mut self, method: Method, core: &Core, place: &Place, end: usize) {
        let Method { body, layout, .. } = method;
        self.is_whole_loop = false;
        self.early.clear();
        let edges = body[place.block].edges.iter().filter(|_| end == place.instructions.end);
        for edge in
            edges.filter(|edge| !edge.is_catch() && layout.cfg.is_retreating(place.block, edge.target))
        {
            let is_next = |edge: &Edge| edge.target == place.block;
            self.is_whole_loop |= place.start == place.instructions.start
                && (is_next(edge) || body[edge.target].edges.iter().any(is_next));
            let tested = body.operands(body[edge.target].terminator);
            let last = self.nodes.len() - 1;
            // The jump becomes the loop's test.
            if !tested.is_empty() && self.nodes[last].instructions.len() == 1 {
                self.nodes[last].timing = core.timing(Behaviour::TRAP);
            }
            let passed = body[edge.arguments].iter().zip(body.edge_params(edge));
            for ((argument, param), half) in passed.flat_map(|pair| [(pair, 0), (pair, 1)]) {
                let [next, current] =
                    [argument, param].map(|&value| self.local(method.vars_of(value)[half]?));
                let Some(definition) = next.and_then(|next| self.locals[next].definition) else { continue };
                if tested.contains(param) && definition != last {
                    self.nodes[last].inputs |= 1 << definition;
                }
                let readers = current.map_or(0, |current| self.locals[current].users);
                members(readers).for_each(|reader| self.nodes[reader].carried |= 1 << definition);
                let others = readers & !(1 << definition);
                match others >> definition {
                    0 => self.nodes[definition].predecessors |= others,
                    _ => self.early.push((definition, others)),
                }
            }
        }
    }

    /// An edge against the order of selection closes no cycle if nothing but the last node follows its end.
    fn sink_next_values(&mut self) {
        let last = self.nodes.len() - 1;
        self.source_order.clear();
        self.source_order.extend(0..last as u8);
        for &(definition, readers) in &self.early {
            if readers >> last == 0
                && self.nodes[..last].iter().all(|node| node.predecessors >> definition & 1 == 0)
            {
                self.nodes[definition].predecessors |= readers;
                self.source_order.retain(|&number| usize::from(number) != definition);
                self.source_order.push(definition as u8);
            }
        }
        self.source_order.push(last as u8);
    }

    /// A line for each node: internal and result latency, the nodes it uses, and those it only follows.
    /// Of the latter, any that a chain implies is left out.
    pub fn describe<I: Debug>(&self, code: &[Selected<I>], out: &mut String) {
        let mut ancestors = [0; MAX_NODES];
        for number in self.source_order.iter().map(|&number| usize::from(number)) {
            let node = &self.nodes[number];
            let implied = members(node.predecessors).fold(0, |all, earlier| all | ancestors[earlier]);
            ancestors[number] = implied | node.predecessors;
            let _ = write!(out, "  n{number} {}+{}", node.timing.internal, node.timing.latency);
            for (word, set) in [("uses", node.inputs), ("after", node.predecessors & !node.inputs & !implied)]
            {
                if set != 0 {
                    let _ = write!(out, " {word}");
                    members(set).for_each(|earlier| *out += &format!(" n{earlier}"));
                }
            }
            for selected in &code[node.instructions.clone()] {
                let _ = write!(out, "  ; {:?}", selected.instruction.op);
            }
            out.push('\n');
        }
    }
}
