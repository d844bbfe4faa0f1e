//! `PermittedSubclasses` (JVMS 4.7.31), which must name every direct subtype that the output has.

use cortado_model::{Access, Type};
use hashbrown::HashMap;

use super::Output;
use crate::Program;

/// The direct subtypes of the output's classes.
pub(super) struct Subtypes(HashMap<Type, Vec<Type>>);

impl Subtypes {
    pub fn compute(program: &Program) -> Self {
        let mut subtypes: HashMap<Type, Vec<Type>> = HashMap::new();
        for &ty in &program.classes {
            for parent in program.class(ty).info.supertypes().filter(|&it| program.universe.is_output(it)) {
                subtypes.entry(parent).or_default().push(ty);
            }
        }
        Self(subtypes)
    }
}

impl Output<'_> {
    /// Brings the input's list up to date, in its order. Returns whether the class can still be sealed.
    pub(super) fn update_permitted(&self, sealed: Type, permitted: &mut Vec<Type>) -> bool {
        let (program, real) = (self.program, self.subtypes.0.get(&sealed).map_or(&[][..], Vec::as_slice));
        permitted.retain(|ty| real.contains(ty) || !program.universe.is_output(*ty));
        let gained: Vec<Type> = real.iter().copied().filter(|ty| !permitted.contains(ty)).collect();
        permitted.extend(gained);
        // JVMS 5.3.5.
        let is_legal = |&ty: &Type| {
            program.class(ty).info.access.contains(Access::PUBLIC)
                || self.names.class(ty).package() == self.names.class(sealed).package()
        };
        let is_final = program.class(sealed).info.access.contains(Access::FINAL);
        !permitted.is_empty() && !is_final && real.iter().all(is_legal)
    }
}
