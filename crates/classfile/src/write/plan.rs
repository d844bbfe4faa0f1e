//! The final sequence of code pieces, once locals have slots: the blocks, and a short piece for each edge
//! whose moves have nowhere else to go.
//!
//! For a catch edge that piece is a handler of its own. If one edge to a handler needs such a stub then all
//! get one, since HotSpot's first compiler gives up on code that is reached both by jump and by exception.

use std::ops::Range;

use cortado_ir::{Block, Body, Catch, Cfg, Edge, Op, Value, refill};
use hashbrown::HashMap;

use super::layout::Layout;
use super::locals::{Locals, moves};
use super::merges::Merges;

/// A block's label is its place in the layout. Pieces for edges are numbered after those.
pub(super) type Label = usize;

#[derive(Clone)]
pub(super) enum Exit {
    Jump(Label),
    /// The terminator, and its targets in [`Plan::targets`]: as its edges, handlers included.
    Terminator(Value, Range<usize>),
}

#[derive(Clone)]
pub(super) struct Piece {
    /// For an edge, the edge itself.
    pub edge: Option<Edge>,
    /// Made just before the exit, in [`Plan::moves`].
    pub moves: Range<usize>,
    pub exit: Exit,
    pub is_handler: bool,
    /// Whether anything but falling through reaches it.
    pub is_target: bool,
}

#[derive(Default)]
pub(super) struct Plan {
    /// By label.
    pub pieces: Vec<Piece>,
    pub order: Vec<Label>,
    pub targets: Vec<(Catch, Label)>,
    /// Pairs of parameter and argument in different slots.
    pub moves: Vec<(Value, Value)>,
    /// By place: whether its branch cannot reach its target in 16 bits.
    pub is_far_branch: Vec<bool>,
    /// By place of a handler: its stubs, if it needs any.
    stubs: Vec<Option<Vec<Label>>>,
    /// The pieces of the present switch, or of any catch edge, by target and arguments.
    shared: HashMap<(Block, Vec<Value>), Label>,
}

pub(super) struct Inputs<'i> {
    pub body: &'i Body,
    pub cfg: &'i Cfg,
    pub layout: &'i Layout,
    pub merges: &'i Merges,
    pub locals: &'i Locals,
}

impl Inputs<'_> {
    fn real_moves(&self, edge: &Edge) -> impl Iterator<Item = (Value, Value)> {
        moves(self.body, edge, self.merges)
            .filter(|&(param, argument)| self.locals.slot(param) != self.locals.slot(argument))
    }
}

impl Plan {
    pub fn compute(&mut self, inputs: &Inputs) {
        let Inputs { body, cfg, layout, .. } = *inputs;
        let unplanned =
            Piece { edge: None, moves: 0..0, exit: Exit::Jump(0), is_handler: false, is_target: false };
        refill(&mut self.pieces, layout.order.len(), unplanned);
        self.order.clear();
        self.targets.clear();
        self.moves.clear();
        self.shared.clear();
        self.stubs.clear();
        for (place, &block) in
            layout.order.iter().enumerate().filter(|&(_, &block)| cfg.is_handler(body, block))
        {
            let has_moves =
                |incoming: &cortado_ir::Incoming| inputs.real_moves(incoming.of(body)).next().is_some();
            if cfg.incoming(block).iter().any(has_moves) {
                self.stubs.resize(layout.order.len(), None);
                let stub = |incoming: &cortado_ir::Incoming| self.shared_piece(inputs, incoming.of(body));
                let mut stubs: Vec<Label> = cfg.incoming(block).iter().map(stub).collect();
                stubs.sort_unstable();
                stubs.dedup();
                self.stubs[place] = Some(stubs);
            } else {
                self.pieces[place].is_handler = true;
            }
        }
        for (place, &block) in layout.order.iter().enumerate() {
            self.order.extend(self.stubs.get(place).into_iter().flatten().flatten());
            self.order.push(place);
            self.plan_exit(inputs, place, block);
        }
        self.mark_targets(body);
    }

    fn plan_exit(&mut self, inputs: &Inputs, place: usize, block: Block) {
        let Inputs { body, layout, .. } = *inputs;
        let (edges, first_piece, first_target) = (&body[block].edges, self.pieces.len(), self.targets.len());
        if body.ends_in_goto(block) {
            self.pieces[place].moves = self.add_moves(inputs, &edges[0]);
            self.pieces[place].exit = Exit::Jump(layout.place_of(edges[0].target));
            return;
        }
        for edge in edges {
            let target = layout.place_of(edge.target);
            let label = if edge.is_catch() && self.pieces[target].is_handler {
                target
            } else if edge.is_catch() || inputs.real_moves(edge).next().is_some() || self.is_far_branch[place]
            {
                self.shared_piece(inputs, edge)
            } else {
                target
            };
            self.targets.push((edge.catch, label));
        }
        self.pieces[place].exit = Exit::Terminator(body[block].terminator, first_target..self.targets.len());
        if self.pieces.len() > first_piece {
            let first_added = self.order.len();
            self.order.extend(first_piece..self.pieces.len());
            // The one that goes to the next block comes last, and falls into it.
            self.order[first_added..].sort_by_key(
                |&label| matches!(self.pieces[label].exit, Exit::Jump(next) if next == place + 1),
            );
            // Other blocks may have another stack, and jumping back here might carry a new object.
            self.shared.retain(|_, label| *label < first_piece);
        }
    }

    /// The pieces through which exceptions reach the handler at `place`, if it needs any.
    pub fn stubs(&self, place: usize) -> &[Label] {
        self.stubs.get(place).and_then(Option::as_deref).unwrap_or(&[])
    }

    fn add_moves(&mut self, inputs: &Inputs, edge: &Edge) -> Range<usize> {
        let first = self.moves.len();
        self.moves.extend(inputs.real_moves(edge));
        first..self.moves.len()
    }

    fn shared_piece(&mut self, inputs: &Inputs, edge: &Edge) -> Label {
        let key = (edge.target, inputs.body[edge.arguments].to_vec());
        if let Some(&label) = self.shared.get(&key) {
            return label;
        }
        let (moves, exit) = (self.add_moves(inputs, edge), Exit::Jump(inputs.layout.place_of(edge.target)));
        self.pieces.push(Piece {
            edge: Some(*edge),
            moves,
            exit,
            is_handler: edge.is_catch(),
            is_target: false,
        });
        self.shared.insert(key, self.pieces.len() - 1);
        self.pieces.len() - 1
    }

    fn mark_targets(&mut self, body: &Body) {
        for (index, &label) in self.order.iter().enumerate() {
            let next = self.order.get(index + 1).copied();
            match self.pieces[label].exit.clone() {
                Exit::Jump(target) => self.pieces[target].is_target |= Some(target) != next,
                Exit::Terminator(terminator, targets) => {
                    let mut falls = matches!(body[terminator].op, Op::If(_) | Op::Try(_));
                    for &(_, target) in self.targets[targets].iter().rev() {
                        let is_fall = Some(target) == next && std::mem::take(&mut falls);
                        self.pieces[target].is_target |= !is_fall || self.pieces[target].is_handler;
                    }
                }
            }
        }
    }
}
