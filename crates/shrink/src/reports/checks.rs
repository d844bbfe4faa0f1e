//! `-checkdiscard` and `-checkenumunboxed`: items that must not be in the output.

use cortado_model::{Access, Diagnostic, Result};
use cortado_program::{ClosedWorld, Item};
use hashbrown::HashSet;

use super::{explain, items_of};
use crate::Program;

/// The live items that must go all the same, each with the complaint to make if it stays.
#[derive(Default)]
pub struct Checks(Vec<(Item, String)>);

impl Checks {
    pub fn new(world: &ClosedWorld, discarded: &[Item], unboxed: &[Item]) -> Self {
        let is_enum = |item: &&Item| matches!(**item, Item::Class(ty) if world.universe.get(ty).is_some_and(|class| class.info.access.contains(Access::ENUM)));
        let discarded = discarded.iter().map(|&item| (item, "-checkdiscard", "discarded"));
        let unboxed = unboxed.iter().filter(is_enum).map(|&item| (item, "-checkenumunboxed", "unboxed"));
        let live = discarded.chain(unboxed).filter(|&(item, ..)| world.is_live(item));
        let complaint = |(item, rule, outcome)| {
            (item, format!("{rule}: {item} was not {outcome}\n{}", explain(world, &[item])))
        };
        Self(live.map(complaint).collect())
    }

    /// A method that was inlined everywhere counts as gone, as does a class that was merged into another.
    pub fn verify(&self, program: &Program) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let items = program.classes.iter().flat_map(|&ty| items_of(&program.universe, ty));
        let survivors: HashSet<Item> = items.filter_map(|(item, _)| program.origin(item)).collect();
        let failed = self.0.iter().filter(|(item, _)| survivors.contains(item));
        match failed.map(|(_, complaint)| complaint.as_str()).collect::<String>().trim_end() {
            "" => Ok(()),
            complaints => Err(Diagnostic::new(complaints)),
        }
    }
}
