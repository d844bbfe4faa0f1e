//! Puts moves that happen at once into an order in which no source is overwritten before it is read.
//!
//! Two locations are the same or do not overlap, and no two moves have one destination.

use super::lists::refill;
use super::{Class, Location, Machine, Move, VarData};

#[derive(Default)]
pub(super) struct ParallelMove {
    moves: Vec<(Move, Class)>,
    constants: Vec<Move>,
    /// By move: the one that overwrites its source.
    overwriters: Vec<Option<usize>>,
    /// By move: how many must read its destination first, or [`DONE`].
    readers: Vec<u32>,
}

const DONE: u32 = u32::MAX;

fn is_between_slots(step: Move) -> bool {
    matches!((step.from, step.to), (Location::Stack(_), Location::Stack(_)))
}

fn emit(out: &mut Vec<Move>, machine: &Machine, step: Move, class: Class) {
    if is_between_slots(step) {
        let scratch = Location::Register(machine.scratch[class as usize]);
        out.extend([Move { to: scratch, ..step }, Move { from: scratch, ..step }]);
    } else {
        out.push(step);
    }
}

impl ParallelMove {
    #[inline]
    pub fn add(&mut self, from: Location, to: Location, data: VarData) {
        let step = Move { from, to, size: data.size };
        match from {
            Location::Constant(_) => self.constants.push(step),
            _ if from != to => self.moves.push((step, data.class)),
            _ => {}
        }
    }

    /// Appends the moves to `out`, and forgets them. `spare` is a free slot, for a cycle in which moves
    /// between slots need the scratch register.
    #[inline]
    pub fn finish(&mut self, machine: &Machine, spare: Option<u32>, out: &mut Vec<Move>) {
        match self.moves[..] {
            [] => {}
            [(step, class)] => emit(out, machine, step, class),
            _ => self.sequence(machine, spare, out),
        }
        self.moves.clear();
        // Last, when their destinations have been read and the scratch registers are free.
        if !self.constants.is_empty() {
            out.append(&mut self.constants);
        }
    }

    fn sequence(&mut self, machine: &Machine, spare: Option<u32>, out: &mut Vec<Move>) {
        self.moves.sort_unstable_by_key(|(step, _)| step.to);
        refill(&mut self.readers, self.moves.len(), 0);
        self.overwriters.clear();
        for (step, _) in &self.moves {
            let overwriter = self.moves.binary_search_by_key(&step.from, |(other, _)| other.to).ok();
            overwriter.into_iter().for_each(|index| self.readers[index] += 1);
            self.overwriters.push(overwriter);
        }
        (0..self.moves.len()).for_each(|index| self.emit_chain(index, machine, out));
        for index in 0..self.moves.len() {
            if self.readers[index] != DONE {
                self.break_cycle(index, machine, spare, out);
            }
        }
    }

    /// Makes the move if nothing holds it up, and then those that only it held up.
    fn emit_chain(&mut self, mut index: usize, machine: &Machine, out: &mut Vec<Move>) {
        while self.readers[index] == 0 {
            let (step, class) = self.moves[index];
            emit(out, machine, step, class);
            self.readers[index] = DONE;
            let Some(next) = self.overwriters[index] else { break };
            self.readers[next] -= 1;
            index = next;
        }
    }

    /// Sets one source aside, which turns the cycle into a chain that ends with its move.
    fn break_cycle(&mut self, first: usize, machine: &Machine, spare: Option<u32>, out: &mut Vec<Move>) {
        let cycle = std::iter::successors(Some(first), |&index| {
            self.overwriters[index].filter(|&next| next != first)
        });
        let mut between_slots = cycle.filter(|&index| is_between_slots(self.moves[index].0));
        let (index, is_scratch_needed) =
            (between_slots.next().unwrap_or(first), between_slots.next().is_some());
        let (step, class) = self.moves[index];
        let aside = match is_scratch_needed {
            true => Location::Stack(spare.expect("the frame has a spare slot for such a cycle")),
            false => Location::Register(machine.scratch[class as usize]),
        };
        emit(out, machine, Move { to: aside, ..step }, class);
        self.moves[index].0.from = aside;
        let next = self.overwriters[index].take().expect("the move is in a cycle");
        self.readers[next] -= 1;
        self.emit_chain(next, machine, out);
    }
}
