//! Keeps the lowest registers free where an instruction needs temporaries.
//!
//! Every narrow operand starts with a claim to as many registers as it has words, at its position alone. The
//! claims of a position are stacked from register 0, and a web that gets a low register gives its own up. So
//! whatever is placed where, each instruction finds room for the operands that it cannot name.

use super::occupancy::{Occupancy, mask};
use super::{Narrow, Registers};

const END: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Claims {
    /// By position: the words claimed for the result just written, and for the operands about to be read. The
    /// first are given back before the second are needed.
    words: Vec<[u8; 2]>,
    /// By web: its first claim.
    first: Vec<u32>,
    /// Each with the next of the same web.
    claims: Vec<(Narrow, u32)>,
}

impl Claims {
    /// Links the claims to their webs.
    pub fn collect(&mut self, narrow: &[Narrow], web_count: usize, mut web_of: impl FnMut(&Narrow) -> usize) {
        self.first.clear();
        self.first.resize(web_count, END);
        self.claims.clear();
        for operand in narrow {
            let next = std::mem::replace(&mut self.first[web_of(operand)], self.claims.len() as u32);
            self.claims.push((*operand, next));
        }
    }

    pub fn reset(&mut self, positions: usize) {
        self.words.clear();
        self.words.resize(positions, [0; 2]);
    }

    /// Adds `words` to each claim of the web.
    #[inline]
    fn change(&mut self, web: usize, words: i8, mut note: impl FnMut(u32, u32, u32)) {
        let mut next = self.first[web];
        while let Some(&(operand, after)) = self.claims.get(next as usize) {
            let counts = &mut self.words[operand.position as usize];
            let before = stack(*counts);
            let count = &mut counts[usize::from(!operand.is_result)];
            *count = count.wrapping_add_signed(words);
            note(operand.position, before, stack(*counts));
            next = after;
        }
    }

    /// Frees what is still claimed, once nothing more is to be placed.
    pub fn lift(&self, occupancy: &mut Occupancy) {
        for (operand, _) in &self.claims {
            *occupancy.at(operand.position) &= !stack(self.words[operand.position as usize]);
        }
    }
}

#[inline]
fn stack([result, operands]: [u8; 2]) -> u32 {
    mask(0, result.max(operands).into())
}

impl Registers {
    /// Returns whether the claimed registers were free.
    #[inline]
    pub(super) fn claim(&mut self, web: usize) -> bool {
        let (width, mut is_free) = (self.width(web) as i8, true);
        if self.frame.is_limited() {
            self.claims.change(web, width, |position, before, after| {
                let taken = self.occupancy.at(position);
                is_free &= *taken & after & !before == 0;
                *taken |= after;
            });
        }
        is_free
    }

    #[inline]
    pub(super) fn unclaim(&mut self, web: usize) {
        let width = self.width(web) as i8;
        if self.frame.is_limited() {
            self.claims.change(web, -width, |position, before, after| {
                *self.occupancy.at(position) &= !(before & !after);
            });
        }
    }
}
