//! Which constants `ldc` may load: it has one byte for the index, where `ldc_w` has two.
//!
//! Any method may keep its input body, so what the input loads with `ldc` must stay narrow. The remaining
//! places go to the constants that it loads most often with `ldc_w`, then to whichever asks first.

use std::cmp::Reverse;

use crate::bytes::u16_at;
use crate::code::Code;
use crate::opcode::{LDC, LDC_W, for_each_instruction};

pub(crate) const PLACES: usize = u8::MAX as usize;

pub(crate) enum NarrowConstants {
    /// Entries keep their order, so an index that is narrow now will stay so.
    InPlace,
    Chosen {
        is_chosen: Vec<bool>,
        spare: usize,
    },
}

impl NarrowConstants {
    pub fn choose(codes: &[Code], pool_count: usize, is_pinned: bool) -> Self {
        if is_pinned || pool_count <= PLACES {
            return Self::InPlace;
        }
        let mut loads = vec![0u32; pool_count];
        for code in codes {
            // Decoding will report what is wrong with the code.
            _ = for_each_instruction(code.bytes, |_, bytes| {
                let (index, weight) = match *bytes {
                    [LDC, index] => (index.into(), u32::MAX),
                    [LDC_W, ..] => (u16_at(bytes, 1), 1),
                    _ => return Ok(()),
                };
                loads
                    .get_mut(usize::from(index))
                    .into_iter()
                    .for_each(|count| *count = count.saturating_add(weight));
                Ok(())
            });
        }
        let mut loaded: Vec<usize> = (1..pool_count).filter(|&index| loads[index] > 0).collect();
        loaded.sort_by_key(|&index| Reverse(loads[index]));
        loaded.truncate(PLACES);
        let mut is_chosen = vec![false; pool_count];
        loaded.iter().for_each(|&index| is_chosen[index] = true);
        Self::Chosen { is_chosen, spare: PLACES - loaded.len() }
    }

    /// For a class that is written afresh.
    pub fn unclaimed() -> Self {
        Self::Chosen { is_chosen: Vec::new(), spare: PLACES }
    }

    #[inline]
    pub fn admits(&mut self, index: u16) -> bool {
        let index = usize::from(index);
        let Self::Chosen { is_chosen, spare } = self else { return index <= PLACES };
        is_chosen.resize(is_chosen.len().max(index + 1), false);
        if !is_chosen[index] && *spare > 0 {
            (is_chosen[index], *spare) = (true, *spare - 1);
        }
        is_chosen[index]
    }
}
