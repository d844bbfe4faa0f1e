//! Cuts the steps into nodes and orders those that can be reached. A node is entered only at its start, but its
//! steps may leave it for handlers.

use std::ops::Range;

use cortado_dexfile::Code;
use cortado_ir::{Catch, refill};
use cortado_model::{Result, bail};

use super::at;
use super::steps::{Action, Listing, Step};

pub(super) const ENTRY: usize = 0;
const NO_NODE: usize = usize::MAX;

#[derive(Clone, Default)]
pub(super) struct Node {
    /// Empty for the entry before a loop, and for a landing before a handler without `move-exception`.
    pub steps: Range<usize>,
    /// Whether exceptions lead here. Nothing else then does.
    pub is_landing: bool,
    /// Whether an edge leads here from a node that is not earlier in the order.
    pub is_header: bool,
    successors: Range<usize>,
    visit: Visit,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Visit {
    #[default]
    Never,
    Open,
    Done,
}

#[derive(Default)]
pub(super) struct Flow {
    pub nodes: Vec<Node>,
    /// Reverse postorder.
    pub order: Vec<usize>,
    /// The rows of all handler lists, each with its landing.
    pub catches: Vec<(Catch, usize)>,
    /// By handler list: its rows.
    lists: Vec<Range<usize>>,
    /// By step, and one past the last: the node that starts there.
    node_at: Vec<usize>,
    landing_at: Vec<usize>,
    /// By step: whether a branch or an exception leads there.
    is_target: Vec<bool>,
    successors: Vec<usize>,
    stack: Vec<(usize, Range<usize>)>,
}

impl Flow {
    pub fn compute(&mut self, listing: &Listing, code: &Code) -> Result<()> {
        self.nodes.clear();
        self.order.clear();
        self.catches.clear();
        self.lists.clear();
        self.find_targets(listing, code)?;
        self.cut(listing);
        self.add_landings(listing, code)?;
        self.successors.clear();
        for node in 0..self.nodes.len() {
            self.link(listing, node);
        }
        self.sort();
        self.order.iter().try_for_each(|&node| self.check_falling(listing, node))
    }

    #[inline]
    pub fn node_at(&self, step: usize) -> usize {
        self.node_at[step]
    }

    #[inline]
    pub fn is_target(&self, step: usize) -> bool {
        self.is_target[step]
    }

    /// The rows of [`Flow::catches`] that guard the step.
    #[inline]
    pub fn handlers(&self, step: &Step) -> Range<usize> {
        step.handlers.map_or(0..0, |list| self.lists[list as usize].clone())
    }

    /// The node that follows when the last step is no `goto`, `return` or `throw`.
    #[inline]
    pub fn next(&self, listing: &Listing, node: usize) -> Option<usize> {
        let steps = &self.nodes[node].steps;
        let stops = listing.steps[steps.clone()].last().is_some_and(|last| last.action.stops());
        (!stops).then(|| self.node_at[steps.end])
    }

    fn find_targets(&mut self, listing: &Listing, code: &Code) -> Result<()> {
        refill(&mut self.is_target, listing.steps.len(), false);
        for &(_, target) in &listing.targets {
            self.is_target[target] = true;
        }
        for handler in &code.handlers {
            for address in handler.catches.iter().map(|row| row.1).chain(handler.catch_all) {
                self.is_target[handler_step(listing, address)?] = true;
            }
        }
        Ok(())
    }

    fn cut(&mut self, listing: &Listing) {
        refill(&mut self.node_at, listing.steps.len() + 1, NO_NODE);
        if self.is_target[0] {
            self.nodes.push(Node::default());
        }
        let mut is_start = true;
        for (index, step) in listing.steps.iter().enumerate() {
            if is_start || self.is_target[index] {
                self.node_at[index] = self.nodes.len();
                self.nodes.push(Node { steps: index..index, ..Node::default() });
            }
            let last = self.nodes.len() - 1;
            self.nodes[last].steps.end += 1;
            is_start = step.action.stops() || matches!(step.action, Action::If(_) | Action::Switch);
        }
    }

    fn add_landings(&mut self, listing: &Listing, code: &Code) -> Result<()> {
        refill(&mut self.landing_at, if code.handlers.is_empty() { 0 } else { listing.steps.len() }, NO_NODE);
        for handler in &code.handlers {
            let first = self.catches.len();
            let typed = handler.catches.iter().map(|&(ty, address)| (Catch::Class(ty), address));
            for (catch, address) in typed.chain(handler.catch_all.map(|address| (Catch::All, address))) {
                if matches!(catch, Catch::Class(ty) if ty.shape != cortado_model::Shape::Class) {
                    bail!("the handler at {address:#06x} catches a type that is not a class");
                }
                let step = handler_step(listing, address)?;
                if self.landing_at[step] == NO_NODE {
                    self.landing_at[step] = self.node_at[step];
                    if !matches!(listing.steps[step].action, Action::Exception) {
                        self.landing_at[step] = self.nodes.len();
                        self.nodes.push(Node { steps: step..step, ..Node::default() });
                    }
                    self.nodes[self.landing_at[step]].is_landing = true;
                }
                if self.catches[first..].iter().all(|row| row.0 != catch) {
                    self.catches.push((catch, self.landing_at[step]));
                }
            }
            self.lists.push(first..self.catches.len());
        }
        Ok(())
    }

    fn link(&mut self, listing: &Listing, node: usize) {
        let (first, mut previous) = (self.successors.len(), None);
        self.successors.extend(self.next(listing, node).filter(|&next| next != NO_NODE));
        for step in &listing.steps[self.nodes[node].steps.clone()] {
            if step.handlers.is_some() && std::mem::replace(&mut previous, step.handlers) != step.handlers {
                let rows = self.handlers(step);
                self.successors.extend(self.catches[rows].iter().map(|row| row.1));
            }
            self.successors.extend(listing.targets_of(step).iter().map(|&(_, target)| self.node_at[target]));
        }
        self.nodes[node].successors = first..self.successors.len();
    }

    fn sort(&mut self) {
        self.nodes[ENTRY].visit = Visit::Open;
        self.stack.push((ENTRY, self.nodes[ENTRY].successors.clone()));
        while let Some((node, remaining)) = self.stack.last_mut() {
            let Some(successor) = remaining.next_back().map(|index| self.successors[index]) else {
                self.nodes[*node].visit = Visit::Done;
                self.order.push(*node);
                self.stack.pop();
                continue;
            };
            let data = &mut self.nodes[successor];
            data.is_header |= data.visit == Visit::Open;
            if data.visit == Visit::Never {
                data.visit = Visit::Open;
                self.stack.push((successor, data.successors.clone()));
            }
        }
        self.order.reverse();
    }

    fn check_falling(&self, listing: &Listing, node: usize) -> Result<()> {
        let problem = match self.next(listing, node) {
            Some(NO_NODE) => "execution runs off the end of the code",
            Some(next) if self.nodes[next].is_landing => "execution runs into a move-exception",
            _ => return Ok(()),
        };
        let last = &listing.steps[self.nodes[node].steps.end.saturating_sub(1)];
        Err(at(last, cortado_model::Diagnostic::new(problem)))
    }
}

fn handler_step(listing: &Listing, address: u32) -> Result<usize> {
    match listing.step_at(address.into()) {
        Some(step) if !matches!(listing.steps[step].action, Action::MovedResult) => Ok(step),
        _ => bail!("a handler cannot start at {address:#06x}"),
    }
}
