//! Replays an allocation symbolically. It shares nothing with liveness or the allocator: it tracks which
//! variable each slot holds along every path, and demands that each read finds its own.

use crate::{Access, Function, Var};

/// For each slot, the variable in it and which of its words that is.
type Contents = Vec<Option<(Var, u16)>>;

struct Replay<'f, F> {
    function: &'f Function,
    slot_of: F,
    errors: Vec<String>,
}

/// Returns every read that may find something else. `slot_of` is `None` only for an optional variable.
pub fn check(function: &Function, slot_of: impl Fn(Var) -> Option<u16>) -> Result<(), Vec<String>> {
    let end = |(var, data): (Var, &crate::VarData)| {
        slot_of(var).map(|slot| usize::from(slot) + usize::from(data.width))
    };
    let mut start: Contents = vec![None; function.vars.iter().filter_map(end).max().unwrap_or(0)];
    let mut replay = Replay { function, slot_of, errors: Vec::new() };
    function.params(0).iter().for_each(|&param| replay.write(&mut start, param));
    let mut entries: Vec<Option<Contents>> = vec![None; function.block_count()];
    entries[0] = Some(start);
    // Contents only ever lose variables, so the errors of the last round are all the errors.
    let mut changed = true;
    while std::mem::take(&mut changed) {
        replay.errors.clear();
        for block in 0..function.block_count() {
            changed |= replay.block(block, &mut entries);
        }
    }
    for (var, data) in function.vars.iter() {
        let slot = (replay.slot_of)(var);
        if slot.is_none() && !data.is_optional || data.fixed.is_some_and(|fixed| slot != Some(fixed)) {
            replay.errors.push(format!("{var} is in slot {slot:?}, where it may not be"));
        }
    }
    if replay.errors.is_empty() { Ok(()) } else { Err(replay.errors) }
}

impl<F: Fn(Var) -> Option<u16>> Replay<'_, F> {
    /// Returns whether the entry of a block that was already replayed has changed.
    fn block(&mut self, block: usize, entries: &mut [Option<Contents>]) -> bool {
        let Some(mut contents) = entries[block].clone() else { return false };
        for &access in self.function.accesses(block) {
            match access {
                Access::Read(var) => self.read(&contents, var, block),
                Access::Write(var) => self.write(&mut contents, var),
            }
        }
        let mut changed = false;
        for (target, moves) in self.function.edges(block) {
            let mut arriving = contents.clone();
            for step in moves {
                step.from.into_iter().for_each(|from| self.read(&contents, from, block));
                self.write(&mut arriving, step.to);
            }
            let is_new = entries[target].is_none();
            let entry = entries[target].get_or_insert_with(|| arriving.clone());
            let mut is_changed = is_new;
            for (held, _) in
                entry.iter_mut().zip(&arriving).filter(|(held, other)| held.is_some() && *held != *other)
            {
                (*held, is_changed) = (None, true);
            }
            changed |= is_changed && target <= block;
        }
        changed
    }

    fn words(&self, var: Var) -> impl Iterator<Item = (usize, u16)> + use<F> {
        let width = self.function.vars[var].width;
        (self.slot_of)(var)
            .into_iter()
            .flat_map(move |slot| (0..width).map(move |word| (usize::from(slot + word), word)))
    }

    fn read(&mut self, contents: &Contents, var: Var, block: usize) {
        if let Some((slot, _)) = self.words(var).find(|&(slot, word)| contents[slot] != Some((var, word))) {
            self.errors
                .push(format!("block {block} reads {var} from slot {slot}, which may hold something else"));
        }
    }

    fn write(&self, contents: &mut Contents, var: Var) {
        self.words(var).for_each(|(slot, word)| contents[slot] = Some((var, word)));
    }
}
