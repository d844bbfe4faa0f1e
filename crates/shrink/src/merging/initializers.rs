//! What merging must know of class initializers: a merged class is initialized once, when any part of it was.

use cortado_ir::{Invoke, Op};
use cortado_model::{MethodRef, Origin, Type, TypeTable};
use cortado_program::{Class, Targets};
use hashbrown::HashSet;

use crate::Program;
use crate::effects::Effects;
use crate::substitute::{Move, Substitution};

/// How many instructions are followed from one initializer.
const WALK_LIMIT: usize = 20_000;

pub(super) struct Initializers<'p> {
    program: &'p Program<'p>,
    effects: &'p Effects,
    footprints: TypeTable<Option<HashSet<Type>>>,
}

impl<'p> Initializers<'p> {
    pub fn new(program: &'p Program<'p>, effects: &'p Effects) -> Self {
        Self { program, effects, footprints: TypeTable::default() }
    }

    /// Whether the class's own initializer, if it has one, could run at any time or never. It has no effect outside
    /// the class, and waits for no other class, so it can be in no cycle and no deadlock.
    pub fn is_inert(&self, class: &Class) -> bool {
        class.initializer().is_none()
            || class.info.origin == Origin::Library
            || self.effects.is_quiet(class.info.ty)
                && self.footprint(class).is_some_and(|used| used.iter().all(|&ty| ty == class.info.ty))
    }

    /// Whether the initializer of `class` may initialize `other`.
    pub fn may_wait_for(&self, class: &Class, other: Type) -> bool {
        class.is_program()
            && class.initializer().is_some()
            && self.footprint(class).is_none_or(|used| used.contains(&other))
    }

    /// The classes of the program that the initializer may initialize or use the static members of.
    fn footprint(&self, class: &Class) -> Option<&HashSet<Type>> {
        self.footprints[class.info.ty].get_or_init(|| self.walk(class)).as_ref()
    }

    fn walk(&self, class: &Class) -> Option<HashSet<Type>> {
        let Program { universe, bodies, reached, .. } = self.program;
        let (mut used, mut seen, mut budget) = (HashSet::new(), HashSet::new(), WALK_LIMIT);
        let started = universe.supertypes(class.info.ty);
        let mut pending = vec![class.initializer()?.reference];
        let is_ours = |ty: Type| universe.get(ty).is_some_and(Class::is_program);
        while let Some(method) = pending.pop() {
            if !is_ours(method.owner) || !seen.insert(method) {
                continue;
            }
            let body = bodies.get(method)?;
            for value in body.instructions() {
                budget = budget.checked_sub(1)?;
                let declared = |call: MethodRef| universe.resolve(call).ok().map(|it| it.reference);
                let (initialized, called) = match body[value].op {
                    Op::New(ty) | Op::Initialize(ty) => (Some(ty), None),
                    Op::GetStatic(field) | Op::PutStatic(field) => (Some(field.id()?.holder), None),
                    Op::Invoke(Invoke::Static, _, call) => (Some(declared(call)?.owner), declared(call)),
                    Op::Invoke(Invoke::Special, _, call) => (None, declared(call)),
                    Op::Invoke(_, _, call) if is_ours(call.owner) => match reached.targets(call)? {
                        Targets::None => continue,
                        Targets::One(target) => (None, Some(target)),
                        Targets::Many => return None,
                    },
                    _ => continue,
                };
                pending.extend(called);
                if let Some(ty) = initialized.filter(|&ty| is_ours(ty) && used.insert(ty)) {
                    let is_new = |it: &&Class| started.iter().all(|other| other.info.ty != it.info.ty);
                    for next in
                        universe.supertypes(ty).into_iter().filter(is_new).filter(|it| it.is_program())
                    {
                        used.insert(next.info.ty);
                        pending.extend(next.initializer().map(|it| it.reference));
                    }
                }
            }
        }
        Some(used)
    }
}

/// Moves the initializers of `classes` to `host`. If there are several, returns them to be joined.
pub(super) fn move_initializers(
    program: &Program,
    substitution: &mut Substitution,
    host: Type,
    classes: &[&Class],
) -> Option<Vec<MethodRef>> {
    let parts: Vec<MethodRef> =
        classes.iter().filter_map(|class| Some(class.initializer()?.reference)).collect();
    for &part in &parts {
        let name = if parts.len() == 1 { part.name } else { substitution.names.like(part.name, program) };
        substitution.methods.insert(part, Move::to(host, name));
    }
    (parts.len() > 1).then_some(parts)
}
