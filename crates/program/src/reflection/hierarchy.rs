//! Tables that spare a search of all classes for each bound, and of all members for each name. They are filled
//! only when a site needs them.

use cortado_model::{Symbol, Type};
use hashbrown::{HashMap, HashSet};

use crate::Universe;

#[derive(Default)]
pub(super) struct Hierarchy {
    /// By type: all its subtypes in the program, itself included.
    subtypes: HashMap<Type, Vec<Type>>,
    /// The program's classes that have a missing supertype.
    incomplete: Vec<Type>,
    /// By the name of a member: the classes that declare one, among those that were noted.
    declarers: HashMap<Symbol, HashSet<Type>>,
    noted: HashSet<Type>,
    /// By class: itself and its supertypes, all of which were noted.
    lineages: HashMap<Type, Vec<Type>>,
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

    /// Those among the class and its supertypes that declare a member of this name.
    pub fn declarers(&mut self, universe: &Universe, ty: Type, name: Symbol) -> impl Iterator<Item = Type> {
        let Self { declarers, noted, lineages, .. } = self;
        let lineage = lineages.entry(ty).or_insert_with(|| {
            let supertypes = universe.supertypes(ty);
            for class in supertypes.iter().filter(|class| noted.insert(class.info.ty)) {
                let fields = class.info.fields.iter().map(|field| field.name);
                for name in fields.chain(class.methods.iter().map(|method| method.reference.name)) {
                    declarers.entry(name).or_default().insert(class.info.ty);
                }
            }
            supertypes.iter().map(|class| class.info.ty).collect()
        });
        let declarers = declarers.get(&name);
        lineage.iter().copied().filter(move |ty| declarers.is_some_and(|all| all.contains(ty)))
    }
}
