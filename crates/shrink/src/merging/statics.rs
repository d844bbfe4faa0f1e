//! Chooses among the classes and interfaces that only hold static members. With those moved, nothing names them.

use cortado_model::{Access, Type};
use cortado_program::{Class, Method};
use rayon::prelude::*;

use super::grouping::group;
use super::initializers::Initializers;
use super::profile::Profile;
use super::survey::{Survey, Use};
use crate::Program;

pub(super) fn choose(program: &Program, survey: &Survey, initializers: &Initializers) -> Vec<Vec<Type>> {
    let is_candidate = |class: &Class| {
        let ty = class.info.ty;
        survey.is_free(class)
            && !survey.has(ty, Use::NAMED)
            && !program.reached.has_subtypes(ty)
            && !program.reached.is_instantiated(ty)
            && class.info.superclass == Some(Type::object())
            && class.info.fields.iter().all(|field| field.access.contains(Access::STATIC))
            && class.methods.iter().all(Method::is_static)
            && program.universe.supertypes(ty).into_iter().all(|class| initializers.is_inert(class))
    };
    let candidates = program.classes.par_iter().filter(|&&ty| is_candidate(program.class(ty)));
    // A class can hold what an interface does, so one comes first in its group.
    let mut groups =
        group(candidates.filter_map(|&ty| Some(((), Profile::of(program, ty)?))).collect(), |_, _| true);
    groups.iter_mut().for_each(|group| group.sort_by_key(|&ty| program.class(ty).info.is_interface()));
    groups
}
