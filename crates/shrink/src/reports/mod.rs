//! What a run tells its user. All reports use the names of the input.

mod checks;
mod listings;
mod missing;
mod why;

pub use checks::Checks;
pub use listings::{seeds, usage};
pub use missing::missing_classes;
pub use why::{explain, items_named};

use cortado_model::{Access, Type};
use cortado_program::{Item, Universe};

/// A class, its fields and its methods, each with its flags.
fn items_of<'u>(universe: &'u Universe, ty: Type) -> impl Iterator<Item = (Item, Access)> + 'u {
    universe.get(ty).into_iter().flat_map(move |class| {
        let fields =
            class.field_ids().zip(&class.info.fields).map(|(id, field)| (Item::Field(id), field.access));
        let methods = class.methods.iter().map(|method| (Item::Method(method.reference), method.access));
        [(Item::Class(ty), class.info.access)].into_iter().chain(fields).chain(methods)
    })
}
