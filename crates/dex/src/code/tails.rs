//! Makes pieces that end alike and go to one place share their last instructions, and leads jumps past empty pieces.
//!
//! Only instructions that cannot throw are shared. They have no lines or handlers, and whatever types the verifier
//! merges before them it would have merged after them.

use cortado_dexfile::Opcode;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::pieces::{Exit, Label, Piece, Pieces};
use super::select::opcodes::Units;

#[derive(Default)]
pub(super) struct Tails {
    /// The piece that ends in this instruction and then goes to this label.
    ends: HashMap<(Units, Label), Label>,
    order: Vec<Label>,
}

/// Where a jump to `label` ends up.
fn resolve(pieces: &mut Pieces, label: Label) -> Label {
    let mut end = label;
    while let Piece { is_skipped: true, exit: Exit::Goto(next), .. } = pieces[end] {
        end = next;
    }
    let mut passed = label;
    while let Piece { is_skipped: true, exit: Exit::Goto(next), .. } = &mut pieces[passed] {
        passed = std::mem::replace(next, end);
    }
    end
}

/// The last instruction of a piece and where it then goes, if it could be shared.
fn ending(pieces: &Pieces, label: Label) -> Option<(Units, Label)> {
    let (last, Exit::Goto(target)) = (pieces.code(label).last()?, &pieces[label].exit) else { return None };
    let opcode = last.opcode?;
    let is_placed = opcode == Opcode::Nop || (Opcode::MoveResult..=Opcode::MoveException).contains(&opcode);
    let is_first = pieces[label].is_pinned && pieces[label].code.len() == 1;
    (!is_placed && !is_first && !opcode.can_throw()).then_some((last.units, *target))
}

impl Tails {
    pub fn merge(&mut self, pieces: &mut Pieces, shares_code: bool) {
        if pieces.pieces.len() == 1 {
            return;
        }
        self.ends.clear();
        self.ends.shrink_to(256);
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        order.extend(0..pieces.pieces.len() as Label);
        order.iter().for_each(|&label| skip_if_empty(pieces, label));
        if shares_code {
            // Backwards, so that a piece's targets are settled before it is looked at.
            order.retain(|&label| !pieces[label].is_skipped);
            order.sort_by_key(|&label| pieces[label].rank);
            order.iter().rev().for_each(|&label| self.share(pieces, label));
        }
        self.order = order;
        (0..pieces.pieces.len() as Label).for_each(|label| resolve_exit(pieces, label));
        for index in 0..pieces.targets.len() {
            pieces.targets[index] = resolve(pieces, pieces.targets[index]);
        }
        for index in 0..pieces.catches.len() {
            pieces.catches[index].1 = resolve(pieces, pieces.catches[index].1);
        }
    }

    fn share(&mut self, pieces: &mut Pieces, label: Label) {
        resolve_exit(pieces, label);
        while let Some(key) = ending(pieces, label) {
            let other = match self.ends.entry(key) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    entry.insert(label);
                    break;
                }
            };
            let mut shared = other;
            if pieces[other].code.len() > 1 {
                let Piece { code, rank, .. } = pieces[other].clone();
                shared = pieces.add(Piece::new(code.end - 1..code.end, Exit::Goto(key.1), rank));
                (pieces[other].code.end, pieces[other].exit) = (code.end - 1, Exit::Goto(shared));
                self.ends.insert(key, shared);
                self.ends.extend(ending(pieces, other).map(|key| (key, other)));
            }
            (pieces[label].code.end, pieces[label].exit) = (pieces[label].code.end - 1, Exit::Goto(shared));
        }
        skip_if_empty(pieces, label);
    }
}

fn resolve_exit(pieces: &mut Pieces, label: Label) {
    pieces[label].exit = match pieces[label].exit {
        Exit::Goto(target) => Exit::Goto(resolve(pieces, target)),
        Exit::If(unit, targets) => match targets.map(|target| resolve(pieces, target)) {
            [taken, other] if taken == other => Exit::Goto(taken),
            targets => Exit::If(unit, targets),
        },
        Exit::None | Exit::Switch(..) => return,
    };
}

/// The last piece of an empty loop stays.
fn skip_if_empty(pieces: &mut Pieces, label: Label) {
    if let Piece { ref code, exit: Exit::Goto(target), is_pinned: false, is_skipped: false, .. } =
        pieces[label]
        && code.is_empty()
        && label != 0
    {
        pieces[label].is_skipped = resolve(pieces, target) != label;
    }
}
