//! `-checkdiscard`, `-checkenumunboxed` and `-checkkotlinmetadatadiscarded`: what must not be in the output.

use cortado_model::{Access, Diagnostic, Result};
use cortado_program::{Class, ClosedWorld, Item, Retention};
use hashbrown::HashSet;

use super::{explain, items_of};
use crate::{Config, Program};

/// What must go.
#[derive(Clone, Copy)]
enum Unwanted {
    Item,
    Enum,
    Metadata,
}

/// The live items that are checked, each with the complaint to make if it fails.
#[derive(Default)]
pub struct Checks(Vec<(Item, Unwanted, String)>);

fn is_enum(class: &Class) -> bool {
    class.info.access.contains(Access::ENUM)
}

impl Checks {
    pub fn new(world: &ClosedWorld, discarded: &[Item], unboxed: &[Item], undescribed: &[Item]) -> Self {
        let lists = [
            (discarded, Unwanted::Item, "-checkdiscard:", "discarded"),
            (unboxed, Unwanted::Enum, "-checkenumunboxed:", "unboxed"),
            (undescribed, Unwanted::Metadata, "-checkkotlinmetadatadiscarded: the metadata of", "discarded"),
        ];
        let mut checks = Vec::new();
        for (items, unwanted, rule, outcome) in lists {
            let applies = |&item: &Item| match (unwanted, item, world.universe.get(item.class())) {
                (Unwanted::Item, ..) => true,
                (Unwanted::Enum, Item::Class(_), Some(class)) => is_enum(class),
                (Unwanted::Metadata, Item::Class(_), Some(class)) => {
                    class.file.as_ref().and_then(cortado_kotlin::metadata_of).is_some()
                }
                _ => false,
            };
            let complaint = |item| format!("{rule} {item} was not {outcome}\n{}", explain(world, &[item]));
            let live = items.iter().copied().filter(applies).filter(|&item| world.is_live(item));
            checks.extend(live.map(|item| (item, unwanted, complaint(item))));
        }
        Self(checks)
    }

    /// A method that was inlined everywhere counts as gone, as does a class that was merged into another.
    pub fn verify(&self, program: &Program, config: &Config) -> Result<()> {
        if self.0.is_empty() {
            return Ok(());
        }
        let items = program.classes.iter().flat_map(|&ty| items_of(&program.universe, ty));
        let survivors: HashSet<Item> = items.filter_map(|(item, _)| program.origin(item)).collect();
        let retention = Retention::new(&config.roots());
        let failed = self.0.iter().filter(|&&(item, unwanted, _)| {
            survivors.contains(&item)
                && match unwanted {
                    Unwanted::Item => true,
                    Unwanted::Enum => is_enum(program.class(item.class())),
                    Unwanted::Metadata => crate::kotlin::keeps_metadata(program, &retention, item.class()),
                }
        });
        match failed.map(|(.., complaint)| complaint.as_str()).collect::<String>().trim_end() {
            "" => Ok(()),
            complaints => Err(Diagnostic::new(complaints)),
        }
    }
}
