//! Orders the pieces so that few need a `goto`, and otherwise as the source has them, which keeps jumps short, try
//! ranges whole and steps between lines small.

use cortado_ir::refill;

use super::pieces::{Label, Pieces};

const NONE: Label = Label::MAX;

#[derive(Clone, Copy)]
struct Link {
    previous: Label,
    next: Label,
    /// For the first or last piece of a chain, the piece at its other end.
    other_end: Label,
}

#[derive(Default)]
pub(super) struct Chains {
    pub order: Vec<Label>,
    ranked: Vec<Label>,
    links: Vec<Link>,
}

impl Chains {
    pub fn compute(&mut self, pieces: &Pieces) {
        self.order.clear();
        if pieces.pieces.len() == 1 {
            return self.order.push(0);
        }
        let mut ranked = std::mem::take(&mut self.ranked);
        ranked.clear();
        self.find_reachable(pieces, &mut ranked);
        // By label the blocks are one sorted run, which a stable sort only merges the other pieces into.
        ranked.clear();
        ranked.extend(
            (0..).zip(&self.links).filter(|(_, link)| link.other_end != NONE).map(|(label, _)| label),
        );
        // A shared tail has the rank of the piece that it was cut from, and follows it in the code as well.
        ranked.sort_by_key(|&label| (pieces[label].rank, pieces[label].code.start));
        for pair in ranked.windows(2) {
            if pieces.followers(pair[0]).contains(&pair[1]) {
                self.link(pair[0], pair[1]);
            }
        }
        for &label in ranked.iter().rev() {
            for &follower in pieces.followers(label) {
                self.link(label, follower);
            }
        }
        for &first in ranked.iter().filter(|&&label| self.links[label as usize].previous == NONE) {
            let next = |&label: &Label| Some(self.links[label as usize].next).filter(|&next| next != NONE);
            self.order.extend(std::iter::successors(Some(first), next));
        }
        self.ranked = ranked;
    }

    /// Makes each piece that is found a chain by itself.
    fn find_reachable(&mut self, pieces: &Pieces, found: &mut Vec<Label>) {
        refill(&mut self.links, pieces.pieces.len(), Link { previous: NONE, next: NONE, other_end: NONE });
        let mut reach = |found: &mut Vec<Label>, label: Label| {
            if std::mem::replace(&mut self.links[label as usize].other_end, label) == NONE {
                found.push(label);
            }
        };
        reach(found, 0);
        pieces.catches.iter().for_each(|catch| reach(found, catch.1));
        let mut next = 0;
        while let Some(&label) = found.get(next) {
            pieces.successors(label).iter().for_each(|&target| reach(found, target));
            next += 1;
        }
    }

    /// Does nothing unless `from` ends a chain and `to` begins another.
    fn link(&mut self, from: Label, to: Label) {
        let (last, first) = (self.links[from as usize], self.links[to as usize]);
        if last.next == NONE && first.previous == NONE && last.other_end != to && to != 0 {
            (self.links[from as usize].next, self.links[to as usize].previous) = (to, from);
            self.links[last.other_end as usize].other_end = first.other_end;
            self.links[first.other_end as usize].other_end = last.other_end;
        }
    }
}
