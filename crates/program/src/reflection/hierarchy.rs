//! Tables that spare a search of all classes for each bound, and of all members for each name. They are filled
//! only when a site needs them.

use cortado_model::{Symbol, Type};
use hashbrown::{HashMap, HashSet};

use crate::{Class, Universe};

#[derive(Default)]
pub(super) struct Hierarchy {
    /// By type: all its subtypes in the program, itself included.
    subtypes: HashMap<Type, Vec<Type>>,
    /// The program's classes that have a missing supertype.
    incomplete: Vec<Type>,
    /// By the name of a member: the classes that declare one, among those that were noted.
    declarers: HashMap<Symbol, Vec<Type>>,
    noted: HashSet<Type>,
}

impl Hierarchy {
    /// Those of `program` that may be subtypes of `bound`.
    pub fn subtypes(&mut self, universe: &Universe, program: &[Type], bound: Type) -> Vec<Type> {
        if self.subtypes.is_empty() {
            for &ty in program {
                self.incomplete.extend((!universe.is_complete(ty)).then_some(ty));
                for parent in universe.supertypes(ty) {
                    self.subtypes.entry(parent.info.ty).or_default().push(ty);
                }
            }
        }
        let unsure = self.incomplete.iter().filter(|_| !universe.is_output(bound));
        self.subtypes.get(&bound).into_iter().flatten().chain(unsure).copied().collect()
    }

    /// Classes that declare a member of this name. Any among `class` and its supertypes is there.
    pub fn declarers(&mut self, universe: &Universe, class: &Class, name: Symbol) -> &[Type] {
        if !self.noted.contains(&class.info.ty) {
            for holder in universe.supertypes(class.info.ty) {
                if self.noted.insert(holder.info.ty) {
                    self.note(holder);
                }
            }
        }
        self.declarers.get(&name).map_or(&[], Vec::as_slice)
    }

    fn note(&mut self, class: &Class) {
        let fields = class.info.fields.iter().map(|field| field.name);
        for name in fields.chain(class.methods.iter().map(|method| method.reference.name)) {
            let list = self.declarers.entry(name).or_default();
            if list.last() != Some(&class.info.ty) {
                list.push(class.info.ty);
            }
        }
    }
}
