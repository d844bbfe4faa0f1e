//! Jumps and switches. Each is written with a hole, and filled once all labels have offsets.

use cortado_ir::{Catch, refill};

use super::plan::Label;
use crate::opcode::{GOTO, GOTO_W, LOOKUPSWITCH, TABLESWITCH, switch_operands};
use crate::output::Output;

struct Hole {
    /// Of the instruction, in the code.
    offset: usize,
    /// In the output.
    at: usize,
    target: Label,
    /// The piece that it ends, if the hole has only 16 bits.
    short_in: Option<Label>,
    is_conditional: bool,
}

#[derive(Default)]
pub(super) struct Jumps {
    offsets: Vec<usize>,
    holes: Vec<Hole>,
    /// Whether gotos from one label to another need 32 bits. It only grows while a method is retried.
    far: hashbrown::HashSet<(Label, Label)>,
}

pub(super) enum Outcome {
    Filled,
    /// Some gotos were too short, and will be long next time.
    Widened,
    /// The branches of these pieces cannot reach.
    FarBranches(Vec<Label>),
}

impl Jumps {
    pub fn forget_distances(&mut self) {
        self.far.clear();
    }

    pub fn start(&mut self, label_count: usize) {
        refill(&mut self.offsets, label_count, 0);
        self.holes.clear();
    }

    pub fn place(&mut self, label: Label, offset: usize) {
        self.offsets[label] = offset;
    }

    pub fn offset(&self, label: Label) -> usize {
        self.offsets[label]
    }

    pub fn branch(&mut self, out: &mut Output, origin: usize, opcode: u8, from: Label, target: Label) {
        let offset = out.len() - origin;
        if opcode == GOTO && !self.far.is_empty() && self.far.contains(&(from, target)) {
            out.u8(GOTO_W);
            return self.long_hole(out, offset, target);
        }
        out.u8(opcode);
        let at = out.reserve_u16();
        self.holes.push(Hole { offset, at, target, short_in: Some(from), is_conditional: opcode != GOTO });
    }

    fn long_hole(&mut self, out: &mut Output, offset: usize, target: Label) {
        self.holes.push(Hole { offset, at: out.len(), target, short_in: None, is_conditional: false });
        out.u32(0);
    }

    /// Whichever form is smaller. `targets` has the default first.
    pub fn switch(&mut self, out: &mut Output, origin: usize, keys: &[i32], targets: &[(Catch, Label)]) {
        let (offset, default) = (out.len() - origin, targets[0].1);
        let bounds = keys.first().zip(keys.last());
        let table =
            bounds.filter(|&(&low, &high)| i64::from(high) - i64::from(low) + 2 <= 2 * keys.len() as i64);
        out.u8(if table.is_some() { TABLESWITCH } else { LOOKUPSWITCH });
        (offset + 1..switch_operands(offset)).for_each(|_| out.u8(0));
        self.long_hole(out, offset, default);
        let mut cases = keys.iter().zip(&targets[1..]).peekable();
        if let Some((&low, &high)) = table {
            out.u32(low as u32);
            out.u32(high as u32);
            for key in low..=high {
                let target = cases.next_if(|case| *case.0 == key).map_or(default, |(_, target)| target.1);
                self.long_hole(out, offset, target);
            }
        } else {
            out.u32(keys.len() as u32);
            for (&key, target) in cases {
                out.u32(key as u32);
                self.long_hole(out, offset, target.1);
            }
        }
    }

    pub fn fill(&mut self, out: &mut Output) -> Outcome {
        let (mut far_branches, far_gotos) = (Vec::new(), self.far.len());
        for hole in &self.holes {
            let distance = self.offsets[hole.target] as i32 - hole.offset as i32;
            match (hole.short_in, i16::try_from(distance)) {
                (None, _) => out.set_u32(hole.at, distance as u32),
                (Some(_), Ok(distance)) => out.set_u16(hole.at, distance as u16),
                (Some(from), Err(_)) if hole.is_conditional => far_branches.push(from),
                (Some(from), Err(_)) => _ = self.far.insert((from, hole.target)),
            }
        }
        match (far_branches.is_empty(), self.far.len() == far_gotos) {
            (false, _) => Outcome::FarBranches(far_branches),
            (true, false) => Outcome::Widened,
            (true, true) => Outcome::Filled,
        }
    }
}
