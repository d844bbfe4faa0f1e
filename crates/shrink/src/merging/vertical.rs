//! Merges a class or interface that has no instances of its own into its only direct subtype.
//!
//! The constructors of a class become more constructors of its subclass, and a method that the subtype overrides
//! stays under a new name, for calls through `super`. Inlining tidies both away.

use cortado_ir::{Invoke, Op};
use cortado_model::{Access, Answer, Classes, FieldId, MethodRef, Result, Type};
use cortado_program::{Class, Item, Method, Pin, Universe};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::dispatch::{add_methods, joined_initializer};
use super::initializers::{Initializers, move_initializers};
use super::interfaces;
use super::profile::Profile;
use super::survey::{Survey, Use};
use crate::effects::Effects;
use crate::substitute::{Move, Substitution};
use crate::{Config, Program};

/// A class takes part in one merge a round, and longer chains are rare.
const ROUND_LIMIT: usize = 3;
/// In the units of [`Profile`]. Both keep the merged class far from the limits of a class file.
const SIZE_LIMIT: usize = 60_000;
const ENTRY_LIMIT: usize = 12_000;
/// The pins that a class may have and still gain members and supertypes.
const HARMLESS: Pin = Pin::LIVE.union(Pin::NAME).union(Pin::PACKAGE).union(Pin::IDENTITY).union(Pin::NESTING);

pub(crate) fn merge_vertically(program: &mut Program, config: &Config) -> Result<bool> {
    if !config.rules.options.allows_optimization("class/merging/vertical") {
        return Ok(false);
    }
    let (survey, effects) = rayon::join(|| Survey::take(program), || Effects::of_initializers(program));
    let mut changed = interfaces::remove_unneeded(program, &survey);
    // After the first round, the classes whose turn may have come.
    let mut waiting: Option<HashSet<Type>> = None;
    for _ in 0..ROUND_LIMIT {
        let (mut busy, mut later) = (HashSet::new(), HashSet::new());
        let mut pairs = find_pairs(program, &survey, &effects, waiting.as_ref());
        pairs.retain(|&(upper, lower)| {
            let is_free = !busy.contains(&upper) && !busy.contains(&lower);
            if is_free { &mut busy } else { &mut later }.extend([upper, lower]);
            is_free
        });
        if pairs.is_empty() {
            break;
        }
        pairs.iter().for_each(|&(upper, lower)| survey.add(lower, survey.of(upper)));
        merge(program, config, &pairs)?;
        (changed, waiting) = (true, Some(later));
    }
    Ok(changed)
}

/// Each class or interface that may be merged, with its subtype. Lower pairs come first.
fn find_pairs(
    program: &Program,
    survey: &Survey,
    effects: &Effects,
    among: Option<&HashSet<Type>>,
) -> Vec<(Type, Type)> {
    let mut only_subtype: HashMap<Type, Option<Type>> = HashMap::new();
    for &ty in &program.classes {
        for parent in program.class(ty).info.supertypes() {
            only_subtype.entry(parent).and_modify(|known| *known = None).or_insert(Some(ty));
        }
    }
    let initializers = Initializers::new(program, effects);
    let uppers = program.classes.par_iter().rev().filter(|&ty| among.is_none_or(|among| among.contains(ty)));
    let pairs = uppers.filter_map(|&upper| Some((upper, (*only_subtype.get(&upper)?)?)));
    pairs
        .filter(|&(upper, lower)| {
            let pair = Pair { program, upper: program.class(upper), lower: program.class(lower) };
            pair.is_unobserved(survey)
                && pair.keeps_selection()
                && pair.keeps_super_calls()
                && pair.keeps_initialization(&initializers)
                && pair.fits()
        })
        .collect()
}

fn merge(program: &mut Program, config: &Config, pairs: &[(Type, Type)]) -> Result<()> {
    let mut substitution = Substitution { types: pairs.iter().copied().collect(), ..Substitution::default() };
    let mut joined = Vec::new();
    for &(upper, lower) in pairs {
        let pair = Pair { program, upper: program.class(upper), lower: program.class(lower) };
        pair.move_members(&mut substitution);
        let parts = move_initializers(program, &mut substitution, lower, &[pair.upper, pair.lower]);
        joined.extend(parts.map(|parts| (lower, pair.lower.info.is_interface(), parts)));
    }
    let table = substitution.apply(program);
    for &(_, lower) in pairs {
        let class = program.universe.class_mut(lower);
        if !program.reached.is_instantiated(lower) && class.methods.iter().any(Method::is_abstract) {
            class.info.access = class.info.access.difference(Access::FINAL) | Access::ABSTRACT;
        }
    }
    let outlines = joined
        .iter()
        .map(|(host, is_interface, parts)| joined_initializer(&table, *host, *is_interface, parts));
    add_methods(program, config, outlines.collect())
}

struct Pair<'p> {
    program: &'p Program<'p>,
    upper: &'p Class,
    lower: &'p Class,
}

impl<'p> Pair<'p> {
    fn universe(&self) -> &'p Universe<'p> {
        &self.program.universe
    }

    /// The lower class, and the supertypes that it has and the upper one lacks.
    fn added_types(&self) -> impl Iterator<Item = &'p Class> {
        let (universe, upper) = (self.universe(), self.upper.info.ty);
        let all = universe.supertypes(self.lower.info.ty).into_iter();
        all.filter(move |class| universe.is_subtype(upper, class.info.ty) != Answer::Yes)
    }

    /// Every object of the upper type is one of the lower, so only arrays and reflection can tell the two apart.
    fn is_unobserved(&self, survey: &Survey) -> bool {
        let Program { reached, pins, universe, .. } = self.program;
        let (upper, lower) = (self.upper.info.ty, self.lower.info.ty);
        // Serialization writes each class's fields apart, and calls the constructor of the first that is not serializable.
        let is_serialized =
            !self.upper.info.is_interface() && universe.is_subtype(lower, Type::serializable()) != Answer::No;
        let are_arrays_told_apart = survey.has(upper, Use::ARRAY_MADE)
            && self.added_types().any(|class| survey.has(class.info.ty, Use::ARRAY_TESTED | Use::FIXED));
        survey.is_free(self.upper)
            && HARMLESS.contains(pins.of(Item::Class(lower)))
            && !reached.is_instantiated(upper)
            && !reached.has_foreign_instances(upper)
            && !self.lower.info.access.contains(Access::ANNOTATION)
            && !is_serialized
            && !are_arrays_told_apart
    }

    /// The method of a class that takes the place of the upper one's.
    fn overrider(&self, method: &Method) -> Option<&'p Method> {
        let depth = if self.upper.info.is_interface() { usize::MAX } else { 1 };
        let mut classes = self.universe().superclasses(self.lower.info.ty).take(depth);
        classes.find_map(|class| class.method(method.reference.name, method.reference.proto))
    }

    fn keeps_selection(&self) -> bool {
        let (universe, lower) = (self.universe(), self.lower.info.ty);
        let rank = |it: &Method| (it.access.contains(Access::PUBLIC), it.access.contains(Access::PROTECTED));
        self.upper.methods.iter().filter(|method| !method.is_direct()).all(|method| {
            // Once it is the lower type's, it beats the default methods that it did not.
            let stays_selected = |selected: &Method| {
                let holder = selected.reference.owner;
                // An interface call fails on a method that is not public.
                !selected.reference.owner_is_interface
                    && (selected.access.contains(Access::PUBLIC) || !method.reference.owner_is_interface)
                    || holder == self.upper.info.ty
                    || universe.is_subtype(holder, lower) == Answer::Yes
            };
            let overrides = |other: &Method| {
                let is_near = other.reference.owner.package() == self.upper.info.ty.package();
                !other.is_direct() && rank(other) >= rank(method) && (is_near || !method.is_package_private())
            };
            // An interface inherits nothing from `Object` that would take the place of its own.
            self.overrider(method).is_none_or(|it| {
                overrides(it) && (!self.lower.info.is_interface() || it.reference.owner == lower)
            }) && (self.program.reached.instances(lower).iter())
                .all(|&receiver| universe.select(receiver, method).is_ok_and(stays_selected))
        })
    }

    /// A call through `super` that names the upper type must find its method there, or in a superclass.
    fn keeps_super_calls(&self) -> bool {
        let (universe, upper) = (self.universe(), self.upper.info.ty);
        let methods = self.upper.methods.iter().chain(&self.lower.methods);
        methods.filter_map(|method| self.program.bodies.get(method.reference)).all(|body| {
            body.instructions().all(|value| {
                let Op::Invoke(Invoke::Special, _, call) = body[value].op else { return true };
                let is_in_upper = body.method.owner == upper;
                if call.is_constructor() || call.owner != upper {
                    return call.is_constructor()
                        || call.owner_is_interface
                        || !is_in_upper
                        || !self.upper.info.is_interface();
                }
                universe.resolve(call).is_ok_and(|target| {
                    let is_above =
                        !is_in_upper && !call.owner_is_interface && !target.reference.owner_is_interface;
                    target.reference.owner == upper && !target.is_abstract()
                        || is_above && target.reference.owner != upper
                })
            })
        })
    }

    fn keeps_initialization(&self, initializers: &Initializers) -> bool {
        let (upper, lower) = (self.upper, self.lower);
        let has_statics = upper.methods.iter().any(Method::is_static)
            || upper.info.fields.iter().any(|field| field.access.contains(Access::STATIC));
        // What used to initialize the upper type alone now initializes the lower one.
        let starts_earlier = has_statics || lower.info.is_interface();
        if starts_earlier && !self.added_types().all(|class| initializers.is_inert(class)) {
            return false;
        }
        // The superinterfaces of an interface are not initialized with it, and those of a class are.
        let mut above = self.universe().supertypes(upper.info.ty).into_iter().skip(1);
        if has_statics && upper.info.is_interface() && !above.all(|class| initializers.is_inert(class)) {
            return false;
        }
        let is_alone = || self.added_types().all(|class| class.initializer().is_none());
        initializers.is_inert(upper)
            || !upper.info.is_interface() && is_alone() && !initializers.may_wait_for(upper, lower.info.ty)
    }

    fn fits(&self) -> bool {
        let profile = |class: &Class| Profile::of(self.program, class.info.ty);
        let pool_size = |class: &Class| class.file.as_ref().map_or(0, |file| file.bytes().len());
        let Some(upper) = profile(self.upper).filter(|upper| upper.place.admits(self.program, self.lower))
        else {
            return false;
        };
        let is_bare = self.upper.info.fields.is_empty() && self.upper.methods.iter().all(Method::is_abstract);
        // With no code or fields to move, the lower class need not be looked at.
        is_bare
            && self.program.is_sure(self.lower.info.ty, self.upper.info.ty)
            && pool_size(self.lower) < SIZE_LIMIT
            || profile(self.lower).is_some_and(|lower| {
                upper.size + lower.size < SIZE_LIMIT
                    && upper.entries.len() + lower.entries.len() < ENTRY_LIMIT
            })
    }

    fn move_members(&self, substitution: &mut Substitution) {
        let (holder, added) = (self.lower.info.ty, self.added_types().collect::<Vec<_>>());
        for field in self.upper.field_ids() {
            let clashes = added.iter().any(|class| class.info.fields.iter().any(|it| it.name == field.name));
            let name = if clashes { substitution.names.like(field.name, self.program) } else { field.name };
            substitution.fields.insert(field, FieldId { holder, name, ty: field.ty });
        }
        for method in self.upper.methods.iter().filter(|method| !method.reference.is_class_initializer()) {
            let old: MethodRef = method.reference;
            let is_overridden = !method.is_direct() && self.overrider(method).is_some();
            // The static and private methods of an interface are not inherited, and those of a class are.
            let clashes = method.is_direct()
                && !old.is_constructor()
                && (old.owner_is_interface
                    || added.iter().any(|class| class.method(old.name, old.proto).is_some()));
            if is_overridden && method.is_abstract() {
                continue;
            }
            let name = if is_overridden || clashes {
                substitution.names.like(old.name, self.program)
            } else {
                old.name
            };
            substitution.methods.insert(old, Move { is_overridden, ..Move::to(holder, name) });
        }
    }
}
