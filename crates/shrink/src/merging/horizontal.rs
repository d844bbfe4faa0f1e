//! Merges classes of which none is a supertype of another: siblings, and classes that have only static members.

use cortado_model::{Access, FieldId, MethodRef, Proto, Result, Symbol, Type};
use cortado_program::{Class, Method};
use hashbrown::HashSet;

use super::dispatch::{add_methods, joined_initializer};
use super::initializers::{Initializers, move_initializers};
use super::survey::Survey;
use super::{siblings, statics};
use crate::effects::Effects;
use crate::substitute::{Move, Substitution};
use crate::{Config, Program};

pub(crate) fn merge_horizontally(program: &mut Program, config: &Config) -> Result<bool> {
    if !config.rules.options.allows_optimization("class/merging/horizontal") {
        return Ok(false);
    }
    let (survey, effects) = rayon::join(|| Survey::take(program), || Effects::of_initializers(program));
    let initializers = Initializers::new(program, &effects);
    let families = siblings::choose(program, &survey, &initializers);
    let holders = statics::choose(program, &survey, &initializers);
    let mut substitution = Substitution::default();
    for group in &families {
        substitution.types.extend(group[1..].iter().map(|&member| (member, group[0])));
    }
    let (mut plans, mut joined) = (Vec::new(), Vec::new());
    for (index, group) in families.iter().chain(&holders).enumerate() {
        let mut host = Host::new(program, &mut substitution, group);
        plans.extend((index < families.len()).then(|| siblings::Plan::new(&mut host)));
        host.take_static_members();
        joined.extend(host.take_initializers().map(|parts| (group[0], parts)));
    }
    if substitution.is_empty() {
        return Ok(false);
    }
    let table = substitution.apply(program);
    let mut outlines: Vec<_> = plans.iter().flat_map(|plan| plan.finish(program, &table)).collect();
    for (host, parts) in joined {
        outlines.push(joined_initializer(&table, host, program.class(host).info.is_interface(), &parts));
    }
    add_methods(program, config, outlines)?;
    Ok(true)
}

/// The first class of a group, as it takes in the members of all. It has no subtypes.
pub(super) struct Host<'h> {
    pub program: &'h Program<'h>,
    pub substitution: &'h mut Substitution,
    pub ty: Type,
    pub members: Vec<&'h Class>,
    /// Those of all members.
    above: Vec<&'h Class>,
    fields: HashSet<(Symbol, Type)>,
    methods: HashSet<(Symbol, Proto)>,
}

impl<'h> Host<'h> {
    fn new(program: &'h Program<'h>, substitution: &'h mut Substitution, group: &[Type]) -> Self {
        let mut seen: HashSet<Type> = group.iter().copied().collect();
        let above = group.iter().flat_map(|&member| program.universe.supertypes(member));
        let above = above.filter(|class| seen.insert(class.info.ty)).collect();
        let members = group.iter().map(|&member| program.class(member)).collect();
        Self {
            program,
            substitution,
            ty: group[0],
            members,
            above,
            fields: HashSet::new(),
            methods: HashSet::new(),
        }
    }

    pub fn fresh_name(&mut self, like: Symbol) -> Symbol {
        self.substitution.names.like(like, self.program)
    }

    /// Under its own name, unless that is taken or would hide another field.
    pub fn take_field(&mut self, field: FieldId) -> FieldId {
        let hides = self.above.iter().any(|class| class.info.fields.iter().any(|it| it.name == field.name));
        let is_free = !hides && self.fields.insert((field.name, field.ty));
        let name = if is_free { field.name } else { self.fresh_name(field.name) };
        let moved = FieldId { holder: self.ty, name, ty: field.ty };
        self.substitution.fields.insert(field, moved);
        moved
    }

    /// The same, for a method that overrides none.
    pub fn take_method(&mut self, method: MethodRef) {
        let hides = self.above.iter().any(|class| class.method(method.name, method.proto).is_some());
        let is_free = !hides && self.methods.insert((method.name, method.proto));
        let name = if is_free { method.name } else { self.fresh_name(method.name) };
        self.substitution.methods.insert(method, Move::to(self.ty, name));
    }

    fn take_static_members(&mut self) {
        for class in self.members.clone() {
            let fields = class.field_ids().zip(&class.info.fields);
            fields
                .filter(|(_, it)| it.access.contains(Access::STATIC))
                .for_each(|(it, _)| _ = self.take_field(it));
            let is_ordinary = |it: &&Method| it.is_static() && !it.reference.is_class_initializer();
            class.methods.iter().filter(is_ordinary).for_each(|method| self.take_method(method.reference));
        }
    }

    fn take_initializers(&mut self) -> Option<Vec<MethodRef>> {
        move_initializers(self.program, self.substitution, self.ty, &self.members)
    }
}
