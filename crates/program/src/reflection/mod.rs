//! What reflection may reach, and what it may see.
//!
//! `index` finds the sites in reached code, by the table in `apis`. `sites` and `observation` evaluate each to effects: an action on
//! a set of classes. They ask `flow`, `contents`, `texts` and `classes` what the operands may be and where the
//! result goes. `effects`, `members` and `serialization` turn effects into pins. A site whose answer depends on
//! other methods is evaluated again until nothing changes. `docs/reflection.md` states the limits.

mod apis;
mod classes;
mod contents;
mod demand;
mod descriptions;
mod effects;
mod flow;
mod hierarchy;
mod index;
mod library;
mod members;
mod native;
mod nodes;
mod observation;
mod proxies;
mod report;
mod resources;
mod serialization;
mod sites;
mod texts;

use std::hash::Hash;

use cortado_ir::{Body, Constant, Op, Value};
use cortado_model::{MethodRef, Symbol, Type};
use cortado_rules::Inherited;
use cranelift_entity::EntityRef;
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use crate::{Analysis, Class, Item, Reason, is_linked_by, matching_items};
use apis::Api;
use classes::ClassSet;
pub use demand::UrlUse;
use effects::{Action, Cause, Effect, Watch};
use flow::{Memo, Tracer};
use index::{Index, Place};
use report::OpenSite;
pub use report::UnboundedSite;
use sites::{Evaluation, Findings};

/// How many look-ups are still evaluated, for their warnings, once everything is sure to be kept.
const WARNED_SITE_LIMIT: usize = 200;

#[derive(Clone, Copy)]
struct Site {
    place: Place,
    api: Option<Api>,
}

#[derive(Default)]
pub(crate) struct Reflection {
    has_started: bool,
    program_classes: Vec<Type>,
    binary_names: HashSet<Symbol>,
    providers: Vec<Type>,

    index: Index,
    /// How many of the bodies have been indexed, and how many of the called classes have met the table.
    indexed: (usize, usize),
    /// The sites to evaluate again.
    provisional: Vec<Site>,
    open_sites: Vec<OpenSite>,
    reported: HashSet<(MethodRef, usize)>,

    watches: Vec<Watch>,
    watched: HashMap<(Effect, bool), usize>,
    /// The watch being applied.
    active: Option<usize>,
    done: HashSet<(usize, Type, Action)>,
    /// Whether the sweeping effects have begun. The sites found from then on may be live only because of those.
    sweeps: bool,
    keeps_everything: bool,

    obtainable: Vec<Type>,
    is_obtainable: HashSet<Type>,
    kept: Vec<Type>,
    pins_seen: usize,
    array_elements: Vec<Type>,
    has_array: HashSet<Type>,
    /// A class is added again when more of its members are handed out.
    examined: Vec<Type>,
    /// How many of those a watch has seen.
    examined_before: usize,
    handed_out: HashSet<Item>,
    demand: demand::Demand,
    hierarchy: hierarchy::Hierarchy,
    native: native::Native,
    proxies: proxies::Proxies,
}

/// The first of each, in order.
fn distinct<T: Copy + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|&item| seen.insert(item)).collect()
}

impl Analysis<'_> {
    /// Returns once it has found something for the analysis to follow, or there is nothing left to find.
    pub(crate) fn follow_reflection(&mut self) {
        if !std::mem::replace(&mut self.reflection.has_started, true) {
            self.start_reflection();
        }
        let before = self.extent();
        let (foreign, mut others): (Vec<Site>, Vec<Site>) = self
            .find_sites()
            .into_iter()
            .partition(|site| matches!(site.api, Some(apis::FOREIGN | Api::NewLoader)));
        self.evaluate(foreign);
        if self.has_foreign_code() && !self.reflection.keeps_everything {
            // These can add nothing now but their warnings.
            let is_look_up = |site: &mut Site| {
                matches!(site.api, Some(Api::FindClass | Api::LookUp(..) | Api::OnClass(Action::Implement)))
            };
            let look_ups = others.extract_if(.., is_look_up).take(WARNED_SITE_LIMIT).collect();
            self.evaluate(look_ups);
            self.sweep();
        }
        self.evaluate(others);
        if self.is_settled(before) {
            let sites = std::mem::take(&mut self.reflection.provisional);
            self.evaluate(sites);
            if self.is_settled(before) {
                self.sweep();
                self.is_settled(before);
            }
        }
    }

    fn has_foreign_code(&self) -> bool {
        self.reflection.watches.iter().any(|watch| watch.effect.action == Action::Anything)
    }

    /// Lets the sweeping effects begin.
    fn sweep(&mut self) {
        self.reflection.keeps_everything = self.has_foreign_code();
        self.reflection.sweeps |= self.reflection.watches.iter().any(|watch| watch.is_sweeping);
    }

    /// Applies all effects, and returns whether the analysis is still as it was.
    fn is_settled(&mut self, before: usize) -> bool {
        while self.advance_watches() {}
        self.extent() == before
    }

    fn start_reflection(&mut self) {
        let (universe, options) = (self.world.universe, &self.roots.rules.options);
        let state = &mut self.reflection;
        state.program_classes = universe.source.program_classes();
        state.providers = self
            .roots
            .service_providers
            .iter()
            .filter_map(|name| Type::from_binary_name(name.bytes()))
            .collect();
        let classes = &state.program_classes;
        let matching =
            |list| matching_items(universe, classes, list, Inherited::None).into_iter().map(|it| it.item);
        state.index.bounded.extend(matching(&options.bound_reflection));
        for item in matching(&options.identifier_name_string).collect::<Vec<_>>() {
            self.reflection.index.identifiers.insert(item);
            if let Item::Field(field) = item
                && let Some(text) = flow::initial_text(universe, field)
            {
                let cause = Cause::outside("-identifiernamestring");
                sites::identifier_effects(text.bytes())
                    .into_iter()
                    .for_each(|effect| _ = self.watch(effect, cause));
            }
        }
        if self.is_for_jvm() && !self.roots.trusts_rules {
            self.reflection.binary_names =
                self.reflection.program_classes.iter().map(|ty| ty.binary_name()).collect();
            let effect = Effect { set: ClassSet::instances(Type::object()), action: Action::InheritedText };
            self.watch(effect, Cause::outside("a toString of the library's"));
        }
    }

    /// Indexes the bodies that are new, and returns their sites.
    fn find_sites(&mut self) -> Vec<Site> {
        let (universe, is_for_jvm, state) = (self.world.universe, self.is_for_jvm(), &mut self.reflection);
        let mut sites = Vec::new();
        for body in
            &self.world.bodies.all[std::mem::replace(&mut state.indexed.0, self.world.bodies.all.len())..]
        {
            let is_program = universe.get(body.method.owner).is_some_and(Class::is_program);
            let mut add =
                |value: Value, api| sites.push(Site { place: Place { method: body.method, value }, api });
            for value in body.instructions() {
                match (state.index.add(&self.world, body, value, is_program), body[value].op) {
                    (Some(api), _) if is_for_jvm || native::is_site(api, is_program) => add(value, Some(api)),
                    _ if !is_for_jvm => {}
                    (
                        _,
                        Op::ClassConstant(_)
                        | Op::DynamicConstant(_)
                        | Op::MethodTypeConstant(_)
                        | Op::MethodHandleConstant(_),
                    ) => {
                        add(value, None);
                    }
                    (_, Op::InvokeDynamic(site)) => {
                        let bootstrap = self.world.bodies.bootstrap(site);
                        if !["LambdaMetafactory", "StringConcatFactory"]
                            .iter()
                            .any(|factory| is_linked_by(bootstrap, factory))
                        {
                            add(value, None);
                        }
                    }
                    (_, Op::NewArray(ty))
                        if universe.is_output(ty.base()) && state.has_array.insert(ty.base()) =>
                    {
                        state.array_elements.push(ty.base())
                    }
                    _ => {}
                }
            }
            if !state.binary_names.is_empty() && !state.keeps_everything {
                class_names(body, &state.binary_names).for_each(|value| add(value, None));
            }
        }
        self.follow_configuration();
        sites
    }

    /// What the JDK loads by itself: providers of its services, and classes that its configuration may name.
    fn follow_configuration(&mut self) {
        let (is_for_jvm, reads_configuration) = (self.is_for_jvm(), !self.roots.trusts_rules);
        let (universe, state) = (self.world.universe, &mut self.reflection);
        let all = &state.index.called_classes;
        let called = distinct(all[std::mem::replace(&mut state.indexed.1, all.len())..].iter().copied());
        let mut effects = Vec::new();
        for &(prefix, types, action) in apis::NAMED_BY_CONFIGURATION.iter().filter(|_| reads_configuration) {
            if (is_for_jvm || action == Action::Construct)
                && called.iter().any(|&class| apis::begins_with_any(class, &[prefix]))
            {
                effects.extend(
                    apis::types(types).map(|bound| Effect { set: ClassSet::subtypes(bound), action }),
                );
            }
        }
        for &provider in &state.providers {
            let is_loaded = |service: &&Class| match service.module.map(Symbol::bytes) {
                _ if service.is_program()
                    || apis::begins_with_any(service.info.ty, &apis::PASSIVE_SERVICES) =>
                {
                    false
                }
                Some(b"java.base") => apis::begins_with_any(service.info.ty, &apis::BASE_SERVICES),
                // Another module loads its services only if the program calls it.
                _ => called
                    .iter()
                    .any(|&ty| universe.get(ty).is_some_and(|class| class.module == service.module)),
            };
            if universe.supertypes(provider).iter().any(is_loaded) {
                effects.push(Effect { set: ClassSet::exact(provider), action: Action::Construct });
            }
        }
        let cause = Cause::outside("the JDK, which loads it by name");
        effects.into_iter().for_each(|effect| _ = self.watch(effect, cause));
    }

    fn evaluate(&mut self, mut sites: Vec<Site>) {
        if self.reflection.keeps_everything {
            sites.retain(|site| {
                matches!(site.api, Some(Api::Resource | Api::Frames(_) | Api::CallerSensitive))
            });
        }
        let is_trusted =
            |site: &Site| self.roots.trusts_rules || self.reflection.index.is_bounded(site.place.method);
        let trusted: Vec<bool> = sites.iter().map(is_trusted).collect();
        let (world, index) = (&self.world, &self.reflection.index);
        let run = |memo: &mut _, (site, &is_trusted): (&Site, &bool)| {
            let tracer = Tracer::new(world, index, std::mem::take(memo));
            let node = tracer.node(site.place).expect("its body was indexed");
            let findings;
            (findings, *memo) = Evaluation::run(tracer, node, is_trusted);
            findings
        };
        let findings: Vec<Findings> = sites.par_iter().zip(&trusted).map_init(Memo::default, run).collect();
        for ((site, findings), is_trusted) in sites.into_iter().zip(findings).zip(trusted) {
            self.reflection.provisional.extend(findings.is_provisional.then_some(site));
            self.act_on(site.place, findings, is_trusted);
        }
    }

    fn act_on(&mut self, place: Place, Findings { mut effects, pins, .. }: Findings, is_trusted: bool) {
        if self.is_for_jvm() {
            self.current = Some(Reason::Reflection(place.method));
            pins.into_iter().for_each(|(item, pin)| self.keep_quietly(item, pin));
            self.current = None;
            effects.retain(|effect| effect.action != Action::ClassFile);
        } else {
            native::adapt(
                &mut effects,
                self.world.universe.get(place.method.owner).is_some_and(Class::is_program),
            );
        }
        for effect in effects {
            let Some(watch) = self.watch(effect, Cause::site(place.method, is_trusted)) else { continue };
            if !self.is_bounded(effect) && self.reflection.reported.insert((place.method, watch)) {
                self.note_open_site(place, watch);
            }
        }
    }
}

/// The constants of a body that are among these names.
fn class_names<'a>(body: &'a Body, names: &'a HashSet<Symbol>) -> impl Iterator<Item = Value> + 'a {
    let is_name =
        |&value: &Value| matches!(body[value].op, Op::Const(Constant::String(text)) if names.contains(&text));
    (0..body.value_count()).map(Value::new).filter(is_name)
}
