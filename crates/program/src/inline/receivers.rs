//! Which methods a virtual call is likely to run, and the tests that tell them apart.
//!
//! A profile says which classes came. Without one, type flow guesses; and where that knows nothing, a class is
//! the likelier the more places of the program make it.

use cortado_ir::{Body, Op, StaticType, Value};
use cortado_model::{Answer, Classes, MethodRef, Shape, Type};
use hashbrown::HashMap;
use rayon::prelude::*;

use crate::profile::{Origin, Profile, class_key};
use crate::types::{Merges, Mixture, Place, Source, TypeFlow};
use crate::{Class, ClosedWorld, Method, Targets};

/// How many tests one call gets, by guess and by profile.
const GUESSED_GUARD_LIMIT: usize = 2;
const MEASURED_GUARD_LIMIT: usize = 3;
/// The share of the calls that a test must catch.
const LEAST_GUESSED_SHARE: f32 = 0.3;
const LEAST_MEASURED_SHARE: f32 = 0.12;
/// No guess is so sure that the other way counts as rare.
const SUREST_GUESS: f32 = 0.95;
/// A call with no more targets than this gets a test for each but the last, however they are weighed.
const FEW_TARGETS: usize = 3;
/// How many classes are looked at for one call.
const CLASS_LIMIT: usize = 64;
/// How many virtual calls deep a receiver is followed, as in `map.values().iterator().next()`.
const CHAIN_LIMIT: u32 = 3;

/// What making a class counts for in the library, beside 1 in the program, and the most that it can add up to.
const MADE_IN_LIBRARY: f32 = 0.01;
const MOST_FROM_LIBRARY: f32 = 0.3;
const NEVER_SEEN_MADE: f32 = 0.002;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Test {
    Instance(Type),
    /// It has this class, and no subclass of it.
    Exact(Type),
    /// Nothing else remains, so it is an instance of this.
    Otherwise(Type),
}

#[derive(Clone, Copy)]
pub(super) struct Guard {
    pub test: Test,
    pub target: MethodRef,
    pub share: f32,
}

#[derive(Clone, Default)]
pub(super) struct Forecast {
    /// In the order in which they are tried.
    pub guards: Vec<Guard>,
    /// The targets without a guard and their shares, if they are few.
    pub others: Option<Vec<(MethodRef, f32)>>,
}

/// The classes for which a call runs one method.
struct Group {
    target: MethodRef,
    share: f32,
    /// With their shares, the likeliest first.
    classes: Vec<(Type, f32)>,
}

pub(super) struct Receivers<'p> {
    profile: Option<&'p Profile>,
    /// By the index of a body.
    pub origins: Vec<Origin>,
    /// Only with a profile.
    classes: HashMap<u64, Type>,
    popularity: HashMap<Type, f32>,
    /// The calls with several targets, and what is guessed when only a call's own type is known.
    indices: HashMap<MethodRef, usize>,
    pub by_declared_type: Vec<Forecast>,
    flow: TypeFlow,
}

impl<'p> Receivers<'p> {
    pub fn new(world: &ClosedWorld, profile: Option<&'p Profile>, origins: Vec<Origin>) -> Self {
        let instantiated = world.classes.iter().filter(|&&ty| profile.is_some() && world.is_instantiated(ty));
        let calls: Vec<MethodRef> = world
            .virtual_calls
            .iter()
            .copied()
            .filter(|&call| world.targets(call) == Some(Targets::Many))
            .collect();
        let mut receivers = Self {
            profile,
            origins,
            classes: instantiated.map(|&ty| (class_key(ty), ty)).collect(),
            popularity: popularity(world),
            indices: calls.iter().copied().zip(0..).collect(),
            by_declared_type: Vec::new(),
            flow: TypeFlow::default(),
        };
        let guess = |&call: &MethodRef| receivers.guess(world, call, world.instances(call.owner), None);
        receivers.by_declared_type = calls.par_iter().map(guess).collect();
        receivers
    }

    /// `weights` say how hot each of the world's bodies is.
    pub fn follow_types(&mut self, world: &ClosedWorld, weights: &[f32]) {
        let calls = world.virtual_calls.iter().filter_map(|&call| {
            let Forecast { guards, others } = &self.by_declared_type[self.index_of(call)?];
            let guarded = guards.iter().map(|guard| (guard.target, guard.share));
            Some((call, guarded.chain(others.iter().flatten().copied()).collect()))
        });
        let calls: Vec<(MethodRef, Vec<(MethodRef, f32)>)> = calls.collect();
        self.flow = TypeFlow::new(world, weights, calls.iter().map(|(call, targets)| (*call, &targets[..])));
    }

    /// What type flow expects of a reference.
    fn mixture(
        &self,
        world: &ClosedWorld,
        (body, merges): (&Body, &Merges),
        value: Value,
        depth: u32,
    ) -> Mixture {
        let mut mixture = Mixture::default();
        let add = |mixture: &mut Mixture, place, filter, share| match self.flow.at(place) {
            Some(there) => mixture.add(world, there, filter, share),
            None => mixture.unknown += share,
        };
        merges.trace(world, body, value, |source, filter, share| match source {
            Source::Class(class) => mixture.add_class(class, share),
            Source::Place(place) => add(&mut mixture, place, filter, share),
            // What is left of a call after its guards is unlikely to be what type flow expects.
            Source::Call(call, method) if depth > 0 && share > 0.3 => {
                let receivers = self.mixture(world, (body, merges), body.operands(call)[0], depth - 1);
                for group in groups(world, method, receivers.classes.into_iter()).0 {
                    add(&mut mixture, Place::Result(group.target), filter, share * group.share);
                }
                add(&mut mixture, Place::Outcome(method), filter, share * receivers.unknown);
            }
            Source::Call(..) | Source::Unknown => mixture.unknown += share,
        });
        mixture.finish();
        mixture
    }

    pub fn index_of(&self, call: MethodRef) -> Option<usize> {
        self.indices.get(&call).copied()
    }

    pub fn contexts(&self, world: &ClosedWorld, body: &Body, call: Value) -> [u64; 4] {
        let Op::Invoke(_, _, method) = body[call].op else { unreachable!("only calls have receivers") };
        let origin_of =
            |method| world.bodies.index_of(method).map_or_else(Origin::default, |it| self.origins[it]);
        Origin::contexts(body, method, body[call].position, origin_of)
    }

    /// `call` is virtual. With `merges`, type flow has a say.
    pub fn forecast(
        &self,
        world: &ClosedWorld,
        body: &Body,
        call: Value,
        merges: Option<&Merges>,
    ) -> Forecast {
        let Op::Invoke(_, _, method) = body[call].op else { unreachable!("only calls have receivers") };
        let Some(index) = self.index_of(method) else { return Forecast::default() };
        let possible = possible_classes(world, body, body.operands(call)[0], method.owner);
        let measured = self.profile.and_then(|profile| profile.receivers(self.contexts(world, body, call)));
        let expected = merges.filter(|_| measured.is_none()).and_then(|merges| {
            let (mut expected, receiver) = (Mixture::default(), body.operands(call)[0]);
            expected.add(
                world,
                &self.mixture(world, (body, merges), receiver, CHAIN_LIMIT),
                Some(method.owner),
                1.0,
            );
            expected.classes.retain(|(class, _)| possible.as_ref().is_none_or(|it| it.contains(class)));
            expected.finish();
            (expected.classes.first()?.1 >= LEAST_GUESSED_SHARE / 2.0).then_some(expected)
        });
        match (measured, possible) {
            (Some(histogram), possible) => {
                let seen = histogram
                    .classes
                    .iter()
                    .filter_map(|(key, count)| Some((*self.classes.get(key)?, *count)));
                let (seen, impossible): (Vec<_>, Vec<_>) = seen.partition(|(class, _)| match &possible {
                    Some(possible) => possible.contains(class),
                    None => world.is_subtype(*class, method.owner) == Answer::Yes,
                });
                let total = histogram.total as f32 - impossible.iter().map(|it| it.1 as f32).sum::<f32>();
                let share =
                    |(class, count): (Type, u64)| (class, count as f32 / total.max(count as f32).max(1.0));
                let groups = groups(world, method, seen.into_iter().map(share)).0;
                let all = possible.as_deref().unwrap_or(world.instances(method.owner));
                let likely = groups
                    .iter()
                    .take(MEASURED_GUARD_LIMIT)
                    .take_while(|it| it.share >= LEAST_MEASURED_SHARE);
                Forecast { guards: guards(world, method, likely, all), others: Some(Vec::new()) }
            }
            (None, Some(possible)) => self.guess(world, method, &possible, expected.as_ref()),
            (None, None) if expected.is_some() => {
                self.guess(world, method, world.instances(method.owner), expected.as_ref())
            }
            (None, None) => Forecast { guards: self.by_declared_type[index].guards.clone(), others: None },
        }
    }

    fn guess(
        &self,
        world: &ClosedWorld,
        call: MethodRef,
        possible: &[Type],
        expected: Option<&Mixture>,
    ) -> Forecast {
        let weight = |class: &Type| self.popularity.get(class).copied().unwrap_or(NEVER_SEEN_MADE);
        let (groups, is_whole) = match expected {
            Some(expected) if possible.len() > CLASS_LIMIT => {
                let shares = expected.classes.iter().map(|&(class, share)| (class, share * SUREST_GUESS));
                (groups(world, call, shares).0, false)
            }
            _ => {
                let (listed, unknown) = expected.map_or((&[][..], 1.0), |it| (&it.classes[..], it.unknown));
                let total = possible.iter().map(weight).sum::<f32>();
                let share = |class: &Type| {
                    let own = listed.iter().find(|it| it.0 == *class).map_or(0.0, |it| it.1);
                    (*class, (own + unknown * weight(class) / total) * SUREST_GUESS)
                };
                groups(world, call, possible.iter().map(share))
            }
        };
        let is_few = is_whole && groups.len() <= FEW_TARGETS;
        let mut guards = guards(world, call, groups.iter().filter(|_| is_few), possible);
        if !matches!(guards.last(), Some(Guard { test: Test::Otherwise(_), .. })) {
            let likely =
                groups.iter().take(GUESSED_GUARD_LIMIT).take_while(|it| it.share >= LEAST_GUESSED_SHARE);
            guards = self::guards(world, call, likely, possible);
            guards.retain(|guard| guard.share >= LEAST_GUESSED_SHARE);
        }
        let unguarded = groups.iter().filter(|group| guards.iter().all(|guard| guard.target != group.target));
        Forecast { others: Some(unguarded.map(|group| (group.target, group.share)).collect()), guards }
    }
}

/// The classes that a receiver can have, if that is known better than from the type that its call names.
fn possible_classes(world: &ClosedWorld, body: &Body, receiver: Value, declared: Type) -> Option<Vec<Type>> {
    let mut classes = world.classes_of(body, receiver).or_else(|| {
        let StaticType::Of(ty) = body.static_type(receiver) else { return None };
        let is_class = world.class(ty).is_some_and(|class| !class.is_interface());
        let classes = world.instances(ty);
        (is_class && ty != declared && classes.len() <= CLASS_LIMIT).then(|| classes.to_vec())
    })?;
    classes.retain(|&class| world.is_subtype(class, declared) == Answer::Yes);
    Some(classes)
}

fn select(world: &ClosedWorld, resolved: &Method, class: Type) -> Option<MethodRef> {
    let class = if class.shape == Shape::Class { class } else { Type::object() };
    Some(world.universe.select(class, resolved).ok()?.reference)
        .filter(|&target| world.body(target).is_some() && !world.is_proxy_template(class))
}

/// The likeliest first, and whether each class has a target.
fn groups(
    world: &ClosedWorld,
    call: MethodRef,
    classes: impl Iterator<Item = (Type, f32)>,
) -> (Vec<Group>, bool) {
    let Ok(resolved) = world.universe.resolve(call) else { return (Vec::new(), false) };
    let (mut groups, mut places, mut is_whole) = (Vec::<Group>::new(), HashMap::new(), true);
    for (class, share) in classes {
        let Some(target) = select(world, resolved, class) else {
            is_whole = false;
            continue;
        };
        let place = *places.entry(target).or_insert_with(|| {
            groups.push(Group { target, share: 0.0, classes: Vec::new() });
            groups.len() - 1
        });
        groups[place].share += share;
        groups[place].classes.push((class, share));
    }
    groups.iter_mut().for_each(|group| group.classes.sort_by(|a, b| b.1.total_cmp(&a.1)));
    groups.sort_by(|a, b| b.share.total_cmp(&a.share));
    (groups, is_whole)
}

/// A test for each group, which is right for all the `possible` classes that the earlier tests let through.
fn guards<'g>(
    world: &ClosedWorld,
    call: MethodRef,
    likely: impl Iterator<Item = &'g Group>,
    possible: &[Type],
) -> Vec<Guard> {
    let Ok(resolved) = world.universe.resolve(call) else { return Vec::new() };
    let is_instance = |class: Type, ty: Type| world.is_subtype(class, ty) == Answer::Yes;
    let mut guards = Vec::<Guard>::new();
    for &Group { target, share, ref classes } in likely {
        let is_left = |&class: &Type| {
            guards.iter().all(|guard| match guard.test {
                Test::Instance(ty) | Test::Otherwise(ty) => !is_instance(class, ty),
                Test::Exact(exact) => class != exact,
            })
        };
        let goes_astray = |class: &Type| select(world, resolved, *class) != Some(target) && is_left(class);
        // A call of `toString` can have every class as its receiver, so the search is over the smaller set.
        let is_safe = |ty: Type| match world.instances(ty) {
            below if below.len() < possible.len() && possible.len() > CLASS_LIMIT => {
                !below.iter().any(|class| goes_astray(class) && possible.contains(class))
            }
            _ => !possible.iter().any(|class| is_instance(*class, ty) && goes_astray(class)),
        };
        let (likeliest, its_share) = classes[0];
        // Where one class is all that matters, its test tells the inlined code more than the owner's would.
        let is_dominant =
            its_share >= 0.9 * share && likeliest != Type::object() && likeliest.shape == Shape::Class;
        let (test, share) = if !possible.iter().any(goes_astray) {
            let is_only = is_dominant && possible.iter().copied().filter(is_left).eq([likeliest]);
            (Test::Otherwise(if is_only { likeliest } else { target.owner }), share)
        } else if is_dominant && is_safe(likeliest) {
            (Test::Instance(likeliest), its_share)
        } else if is_safe(target.owner) && target.owner != Type::object() {
            (Test::Instance(target.owner), share)
        } else if likeliest != Type::object() && likeliest.shape == Shape::Class {
            (Test::Exact(likeliest), its_share)
        } else {
            continue;
        };
        guards.push(Guard { test, target, share });
        if matches!(test, Test::Otherwise(_)) {
            break;
        }
    }
    guards
}

/// A call of a static method that returns a final class, such as a box, counts as making one.
fn popularity(world: &ClosedWorld) -> HashMap<Type, f32> {
    let mut places: HashMap<Type, [f32; 2]> = HashMap::new();
    for body in &world.bodies.all {
        let is_program = world.universe.get(body.method.owner).is_some_and(Class::is_program);
        for value in body.instructions() {
            let made = match body[value].op {
                Op::New(ty) => ty,
                Op::Invoke(_, _, method) if is_program && method.proto.result == method.owner => {
                    let is_factory = body.operands(value).len() == method.proto.parameters.len();
                    if is_factory && !world.has_subtypes(method.owner) { method.owner } else { continue }
                }
                Op::Invoke(_, _, method) if is_program && method.proto.result == Type::string() => {
                    Type::string()
                }
                _ => continue,
            };
            places.entry(made).or_default()[usize::from(is_program)] += 1.0;
        }
    }
    let weight = |[library, program]: [f32; 2]| {
        (library * MADE_IN_LIBRARY).min(MOST_FROM_LIBRARY) + program.powf(0.75)
    };
    places.into_iter().map(|(class, places)| (class, weight(places))).collect()
}
