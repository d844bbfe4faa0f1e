//! Memory SSA as a side analysis: every write and barrier defines a new state of all memory, and merges have
//! phis. It is built at the first question, which most bodies never ask.
//!
//! A definition's effects are looked up when it is met, so removing a store or clearing its checks keeps the
//! form valid. Such definitions, and the phis that they leave trivial, are folded away when they are next met.

use cortado_ir::{AliasClass, Block, Body, Memory, Value, refill};
use cranelift_entity::EntityRef;

use crate::context::Graph;

/// Questions in one body that get a walk. Later ones look only at the nearest definition.
const PRECISE_QUERY_LIMIT: u32 = 500;
/// States that one walk may visit.
const WALK_LIMIT: usize = 256;
/// Phis that are looked into, one inside another, to find that the outermost is trivial.
const PHI_DEPTH_LIMIT: u32 = 3;
/// A phi with more inputs than this is never found trivial.
const PHI_INPUT_LIMIT: usize = 8;

type State = u32;

#[derive(Clone, Copy)]
enum Definition {
    Entry,
    Phi,
    /// An instruction, and the state before it.
    Write(Value, State),
    Folded(State),
}

#[derive(Clone, Copy)]
struct Node {
    definition: Definition,
    block: Block,
    /// The last query that came here.
    query: u32,
}

#[derive(Default)]
pub(super) struct MemorySsa {
    /// Indexed by state. Empty until built.
    nodes: Vec<Node>,
    /// The states at the start and the end of each block.
    bounds: Vec<(State, State)>,
    queries: u32,
    pending: Vec<State>,
}

impl MemorySsa {
    pub fn reset(&mut self) {
        self.nodes.clear();
        self.queries = 0;
    }

    fn add(&mut self, definition: Definition, block: Block) -> State {
        self.nodes.push(Node { definition, block, query: 0 });
        self.nodes.len() as State - 1
    }

    fn build(&mut self, body: &Body, graph: &Graph) {
        refill(&mut self.bounds, body.block_count(), (0, 0));
        for &block in graph.cfg.reverse_postorder() {
            let start = match graph.cfg.incoming(block) {
                [] => self.add(Definition::Entry, block),
                [only] => self.bounds[only.from.index()].1,
                _ => self.add(Definition::Phi, block),
            };
            let writes = body[block].instructions.iter().filter(|&&value| clobbers(body, value, None));
            let end = writes.fold(start, |before, &value| self.add(Definition::Write(value, before), block));
            self.bounds[block.index()] = (start, end);
        }
    }

    /// Whether no path from the end of `there` to the start of `here`, which it dominates, may write `class`.
    ///
    /// A path from a definition that dominates `there` must go through `there`. So it is enough that each way
    /// up from `here` meets such a definition before it meets a clobber.
    pub fn is_unchanged(
        &mut self,
        body: &Body,
        graph: &Graph,
        class: Option<AliasClass>,
        there: Block,
        here: Block,
    ) -> bool {
        if self.nodes.is_empty() {
            self.build(body, graph);
        }
        let start = self.bounds[here.index()].0;
        self.queries += 1;
        if self.queries == PRECISE_QUERY_LIMIT + 1 {
            // From the top down, so that no chain of trivial phis is too long to see through.
            (0..self.nodes.len() as State).for_each(|state| _ = self.nearest(body, graph, state, 1));
        }
        if self.queries > PRECISE_QUERY_LIMIT {
            let nearest = self.nearest(body, graph, start, PHI_DEPTH_LIMIT);
            return graph.dominators.dominates(self.nodes[nearest as usize].block, there);
        }
        self.pending.clear();
        self.pending.push(start);
        let mut budget = WALK_LIMIT;
        while let Some(state) = self.pending.pop() {
            let node = &mut self.nodes[state as usize];
            if std::mem::replace(&mut node.query, self.queries) == self.queries
                || graph.dominators.dominates(node.block, there)
            {
                continue;
            }
            let inputs =
                if matches!(node.definition, Definition::Phi) { graph.cfg.incoming(node.block) } else { &[] };
            let Some(left) = budget.checked_sub(inputs.len().max(1)) else { return false };
            budget = left;
            match node.definition {
                Definition::Write(value, _) if clobbers(body, value, class) => return false,
                Definition::Write(_, before) | Definition::Folded(before) => self.pending.push(before),
                Definition::Phi | Definition::Entry => {
                    self.pending.extend(inputs.iter().map(|input| self.bounds[input.from.index()].1));
                }
            }
        }
        true
    }

    /// The definition that `start` stands for, past removed writes and trivial phis.
    fn nearest(&mut self, body: &Body, graph: &Graph, start: State, depth: u32) -> State {
        let mut state = start;
        for _ in 0..WALK_LIMIT {
            let before = match self.nodes[state as usize].definition {
                Definition::Folded(before) => Some(before),
                Definition::Write(value, before) if !clobbers(body, value, None) => Some(before),
                Definition::Phi if depth > 0 => self.only_input(body, graph, state, depth - 1),
                _ => None,
            };
            let Some(before) = before else { break };
            self.nodes[state as usize].definition = Definition::Folded(before);
            state = before;
        }
        if state != start {
            self.nodes[start as usize].definition = Definition::Folded(state);
        }
        state
    }

    fn only_input(&mut self, body: &Body, graph: &Graph, phi: State, depth: u32) -> Option<State> {
        let inputs = Some(graph.cfg.incoming(self.nodes[phi as usize].block))
            .filter(|inputs| inputs.len() <= PHI_INPUT_LIMIT)?;
        let mut only = None;
        for input in inputs {
            let state = self.nearest(body, graph, self.bounds[input.from.index()].1, depth);
            if state != phi && *only.get_or_insert(state) != state {
                return None;
            }
        }
        only
    }
}

/// Whether the instruction may write `class`, or with `None` anything.
fn clobbers(body: &Body, value: Value, class: Option<AliasClass>) -> bool {
    match body.effects(value).memory {
        Memory::Barrier => true,
        Memory::Write(written) => class.is_none_or(|class| class == written),
        Memory::None | Memory::Read(_) | Memory::ReadAll | Memory::ReleaseFence => false,
    }
}
