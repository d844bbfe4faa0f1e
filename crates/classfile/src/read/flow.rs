//! The control flow of bytecode, and which locals are live where, so that SSA can be built in one pass
//! with few needless parameters.
//!
//! Each handler gets a landing node with no instructions, which catch edges reach and which jumps to the
//! handler's code. That keeps handlers apart from normal flow, which may fall into the same code.

use std::ops::Range;

use cortado_ir::{Catch, refill};
use cortado_model::Result;

use super::decode::{Handler, Listing};
use super::operation::can_trap;
use super::variables::Variables;
use crate::opcode::*;
use crate::pool::Pool;

const NONE: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct Node {
    /// Empty for a landing node, and then it starts at the handler.
    pub instructions: Range<usize>,
    successors: Range<usize>,
    handlers: Range<usize>,
    /// The method's entry counts for the first node.
    pub predecessor_count: u32,
    /// Whether an edge reaches it from a node that is built later.
    pub is_header: bool,
    rank: usize,
    /// For a header, the last rank of its loop and of those inside.
    loop_end: usize,
    is_seen: bool,
    is_finished: bool,
}

impl Node {
    pub fn is_landing(&self) -> bool {
        self.instructions.is_empty()
    }
}

#[derive(Default)]
pub(super) struct Flow {
    pub nodes: Vec<Node>,
    /// The reachable nodes in reverse postorder. A node comes straight after its only predecessor when
    /// that falls into it.
    pub order: Vec<u32>,
    /// By instruction, for those that start a node.
    pub node_at: Vec<u32>,
    landing_at: Vec<u32>,
    /// Handlers first.
    successors: Vec<u32>,
    handlers: Vec<(Catch, u32)>,
    found: Vec<Handler>,
    stack: Vec<(u32, usize)>,
    /// Sets of slots, `words` long, by node.
    words: usize,
    live: Vec<u64>,
    /// What the node assigns. After liveness, for a header, what its loop assigns.
    killed: Vec<u64>,
}

impl Flow {
    pub fn compute(&mut self, listing: &Listing, pool: &Pool, variables: &Variables) -> Result<()> {
        self.nodes.clear();
        self.order.clear();
        self.successors.clear();
        self.handlers.clear();
        self.find_nodes(listing, variables);
        self.enter(0, listing, pool)?;
        while let Some((node, next)) = self.stack.last_mut() {
            if *next == self.nodes[*node as usize].successors.end {
                self.nodes[*node as usize].is_finished = true;
                self.order.push(*node);
                self.stack.pop();
                continue;
            }
            let successor = self.successors[*next];
            *next += 1;
            self.enter(successor, listing, pool)?;
        }
        self.order.reverse();
        Ok(())
    }

    fn find_nodes(&mut self, listing: &Listing, variables: &Variables) {
        let count = listing.instructions.len();
        self.stack.clear();
        refill(&mut self.node_at, count + 1, NONE);
        for (index, instruction) in listing.instructions.iter().enumerate() {
            if instruction.is_jump() || !instruction.falls_through() {
                self.node_at[index + 1] = 0;
                _ = listing.for_each_successor(index, |target| self.node_at[target as usize] = 0);
            }
            if variables.scope_changes_at(instruction.offset) {
                self.node_at[index] = 0;
            }
        }
        for handler in &listing.handlers {
            [handler.start, handler.end, handler.target].iter().for_each(|&at| self.node_at[at as usize] = 0);
        }
        (self.node_at[0], self.node_at[count]) = (0, 0);
        let mut start = 0;
        for end in 1..=count {
            if self.node_at[end] != NONE {
                self.node_at[start] = self.nodes.len() as u32;
                self.nodes.push(Node { instructions: start..end, ..Node::default() });
                start = end;
            }
        }
        refill(&mut self.landing_at, if listing.handlers.is_empty() { 0 } else { count }, NONE);
    }

    /// Follows one edge of the depth-first search.
    fn enter(&mut self, id: u32, listing: &Listing, pool: &Pool) -> Result<()> {
        let node = &mut self.nodes[id as usize];
        node.predecessor_count += 1;
        if std::mem::replace(&mut node.is_seen, true) {
            node.is_header |= !node.is_finished;
            return Ok(());
        }
        let range = node.instructions.clone();
        let (first_successor, first_handler) = (self.successors.len(), self.handlers.len());
        if range.is_empty() {
            self.successors.push(self.node_at[range.start]);
        } else {
            let traps = |&instruction| can_trap(instruction, pool, listing.has_monitors);
            if !listing.handlers.is_empty() && listing.instructions[range.clone()].iter().any(traps) {
                self.add_handlers(range.start, listing);
            }
            listing.for_each_successor(range.end - 1, |target| {
                self.successors.push(self.node_at[target as usize])
            })?;
        }
        let node = &mut self.nodes[id as usize];
        (node.successors, node.handlers) =
            (first_successor..self.successors.len(), first_handler..self.handlers.len());
        self.stack.push((id, first_successor));
        Ok(())
    }

    fn add_handlers(&mut self, index: usize, listing: &Listing) {
        self.found.clear();
        listing.handlers_at(index as u32, &mut self.found);
        for handler in &self.found {
            let target = handler.target as usize;
            if self.landing_at[target] == NONE {
                self.landing_at[target] = self.nodes.len() as u32;
                self.nodes.push(Node { instructions: target..target, ..Node::default() });
            }
            self.handlers.push((handler.catch, self.landing_at[target]));
            self.successors.push(self.landing_at[target]);
        }
    }

    #[inline]
    pub fn handlers(&self, node: u32) -> &[(Catch, u32)] {
        &self.handlers[self.nodes[node as usize].handlers.clone()]
    }

    /// Landing nodes included.
    pub fn successors(&self, node: u32) -> &[u32] {
        &self.successors[self.nodes[node as usize].successors.clone()]
    }

    pub fn landing(&self, handler: &Handler) -> Option<u32> {
        Some(self.landing_at[handler.target as usize]).filter(|&node| node != NONE)
    }

    /// `observed` holds pairs of node and slot that a debugger reads.
    pub fn compute_liveness(&mut self, listing: &Listing, observed: &[(u32, u16)]) {
        let words = listing.local_count.div_ceil(64);
        self.words = words;
        refill(&mut self.live, self.nodes.len() * words, 0);
        refill(&mut self.killed, self.nodes.len() * words, 0);
        let bit =
            |node: u32, slot: u16| (node as usize * words + usize::from(slot / 64), 1u64 << (slot % 64));
        for &node in &self.order {
            for instruction in &listing.instructions[self.nodes[node as usize].instructions.clone()] {
                let (word, mask) = bit(node, instruction.index);
                if matches!(instruction.opcode, ILOAD..=ALOAD | IINC) {
                    self.live[word] |= mask & !self.killed[word];
                }
                if matches!(instruction.opcode, ISTORE..=ASTORE | IINC) {
                    self.killed[word] |= mask;
                }
            }
        }
        for (word, mask) in observed.iter().map(|&(node, slot)| bit(node, slot)) {
            self.live[word] |= mask;
        }
        let has_loops = self.nodes.iter().any(|node| node.is_header);
        while self.propagate() && has_loops {}
        if has_loops {
            self.find_loop_assignments();
        }
    }

    /// A reducible loop lies within a run of the order, which inner loops may extend past its last jump.
    fn find_loop_assignments(&mut self) {
        for (rank, &node) in self.order.iter().enumerate() {
            self.nodes[node as usize].rank = rank;
        }
        for (rank, &id) in self.order.iter().enumerate().rev() {
            for &successor in &self.successors[self.nodes[id as usize].successors.clone()] {
                let header = &mut self.nodes[successor as usize];
                if header.rank <= rank {
                    header.loop_end = header.loop_end.max(rank);
                }
            }
            let mut last = rank;
            while last < self.nodes[id as usize].loop_end {
                let inner = self.order[last + 1] as usize;
                last = self.nodes[inner].loop_end.max(last + 1);
                for word in 0..self.words {
                    self.killed[id as usize * self.words + word] |= self.killed[inner * self.words + word];
                }
            }
            self.nodes[id as usize].loop_end = last;
        }
    }

    /// In an irreducible loop the slot may change even when this says no.
    #[inline]
    pub fn is_assigned_in_loop(&self, header: u32, slot: usize) -> bool {
        self.killed[header as usize * self.words + slot / 64] >> (slot % 64) & 1 != 0
    }

    fn propagate(&mut self) -> bool {
        let mut changed = false;
        for &id in self.order.iter().rev() {
            let node = &self.nodes[id as usize];
            for (rank, &successor) in self.successors[node.successors.clone()].iter().enumerate() {
                // A handler may be entered before any of the node's stores.
                let kills = if rank < node.handlers.len() { 0 } else { u64::MAX };
                for word in 0..self.words {
                    let (here, there) =
                        (id as usize * self.words + word, successor as usize * self.words + word);
                    let added = self.live[there] & !(self.killed[here] & kills) & !self.live[here];
                    self.live[here] |= added;
                    changed |= added != 0;
                }
            }
        }
        changed
    }

    #[inline]
    pub fn is_live(&self, node: u32, slot: usize) -> bool {
        self.live[node as usize * self.words + slot / 64] >> (slot % 64) & 1 != 0
    }
}
