//! Applies keep rules to an analysis, as pins.
//!
//! What a rule matches is found once, from the declarations. A match that is no root waits until its class is
//! reached, and so does each class that could satisfy an `-if`. `pinning` says what a match asks for.

mod items;
mod pinning;

use cortado_model::{Access, Diagnostic, Result, Type};
use cortado_rules::{
    Bindings, Descriptor, Dialect, Inherited, Keep, Match, Matcher, Member, Modifiers, Rules, Scope,
};
use hashbrown::{HashMap, HashSet};

pub use items::{Matched, matching_items};

use crate::{Analysis, ClosedWorld, Item, Pin, Reason};

/// What the rules came to.
#[derive(Default)]
pub struct RuleReport {
    /// The items that rules made roots. They are not in order.
    pub seeds: HashSet<Item>,
    /// For the user's rules that match nothing.
    pub warnings: Vec<Diagnostic>,
}

enum Waiting<'u> {
    /// By the index of its rule, as is the next.
    Match(usize, Match<'u>),
    Condition(usize),
    /// For `-keepcode`.
    Code,
}

/// A live class that satisfies a condition, or will once more of its members are live.
struct Watched {
    rule: usize,
    class: Type,
    /// How many were live when it was last tried.
    live_members: Option<usize>,
}

pub(crate) struct RuleState<'u> {
    matcher: Matcher<'u>,
    inherited: Inherited,
    /// By rule.
    reasons: Vec<Reason>,
    waiting: HashMap<Type, Vec<Waiting<'u>>>,
    /// The rules that are no roots and may match any class, each with whether it has matched. They are tried on
    /// classes as those are reached, so that the others need not be read.
    deferred: Vec<(usize, bool)>,
    watched: Vec<Watched>,
    fired: HashSet<(usize, Bindings)>,
    /// How many of the world's classes, and of its bodies, have been seen.
    classes_seen: usize,
    bodies_seen: usize,
}

impl<'u> Analysis<'u> {
    pub(crate) fn apply_rules(&mut self) {
        let (universe, rules) = (self.world.universe, self.roots.rules);
        if rules.configuration().is_empty() {
            return;
        }
        let classes = universe.source.program_classes();
        let reason = |keep: &Keep| Reason::of_rule(&keep.classes.place);
        let mut state = RuleState {
            matcher: Matcher::new(universe, classes.clone()),
            inherited: if self.roots.is_compatible { Inherited::All } else { Inherited::Visible },
            reasons: rules.keeps.iter().map(reason).collect(),
            waiting: HashMap::new(),
            deferred: Vec::new(),
            watched: Vec::new(),
            fired: HashSet::new(),
            classes_seen: 0,
            bodies_seen: 0,
        };
        let mut warnings = Vec::new();
        for (rule, keep) in rules.keeps.iter().enumerate() {
            if let Some(condition) = &keep.condition {
                let classes = state.matcher.satisfying(condition);
                warnings.extend(classes.is_empty().then(|| condition.unmatched(&[])).into_iter().flatten());
                classes.into_iter().for_each(|class| state.wait(class, Waiting::Condition(rule)));
            } else if !is_root(keep) && state.matcher.needs_every_class(&keep.classes) {
                state.deferred.push((rule, false));
            } else {
                let matches = state.matcher.kept(keep, None, state.inherited);
                warnings.extend(keep.classes.unmatched(&matches));
                self.accept(&mut state, rule, matches);
            }
        }
        for wanted in rules.options.keep_code.iter().filter(|_| self.is_for_jvm()) {
            let matches = state.matcher.select(wanted, Inherited::None);
            let has_code = matches.into_iter().filter(|found| !found.members.is_empty());
            has_code.for_each(|found| state.wait(found.class, Waiting::Code));
        }
        // The tools that we stand in for say nothing of these.
        if rules.dialect == Dialect::Cortado {
            warnings.extend(state.matcher.unmatched_options(&rules.options));
            self.world.rules.warnings = warnings;
        }
        let unreadable = classes.into_iter().filter_map(|ty| universe.error(ty));
        self.world
            .rules
            .warnings
            .extend(unreadable.map(|error| Diagnostic::new(format_args!("{error}, so no rule keeps it"))));
        self.rules = Some(state);
    }

    /// Applies the rules that were waiting for what has been reached since the last call.
    pub(crate) fn follow_rules(&mut self) {
        let Some(mut state) = self.rules.take() else { return };
        let (universe, first) = (self.world.universe, state.classes_seen);
        while let Some(&class) = self.world.classes.get(state.classes_seen) {
            state.classes_seen += 1;
            for waiting in state.waiting.remove(&class).unwrap_or_default() {
                match waiting {
                    Waiting::Match(rule, found) => {
                        self.pin_match(&self.roots.rules.keeps[rule], &found, state.reasons[rule])
                    }
                    Waiting::Condition(rule) => {
                        state.watched.push(Watched { rule, class, live_members: None })
                    }
                    Waiting::Code => {
                        self.pin_by_rule(Item::Class(class), Pin::VERBATIM, Reason::Root("-keepcode".into()))
                    }
                }
            }
        }
        let mut new = self.world.classes[first..state.classes_seen].to_vec();
        new.retain(|&class| universe.is_output(class));
        for index in 0..state.deferred.len() {
            let rule = state.deferred[index].0;
            let matches =
                state.matcher.kept_among(&self.roots.rules.keeps[rule], new.clone(), state.inherited);
            state.deferred[index].1 |= !matches.is_empty();
            self.accept(&mut state, rule, matches);
        }
        let mut watched = std::mem::take(&mut state.watched);
        watched.retain_mut(|watched| self.try_condition(&mut state, watched));
        state.watched = watched;
        if self.roots.is_compatible && self.is_for_jvm() {
            self.construct_mentioned_classes(std::mem::replace(
                &mut state.bodies_seen,
                self.world.bodies.all.len(),
            ));
        }
        self.rules = Some(state);
    }

    /// A deferred rule that matched no live class may still match a dead one.
    pub(crate) fn finish_rules(&mut self) {
        let Some(state) = self.rules.take().filter(|_| self.roots.rules.dialect == Dialect::Cortado) else {
            return;
        };
        for &(rule, _) in state.deferred.iter().filter(|(_, has_matched)| !has_matched) {
            let keep = &self.roots.rules.keeps[rule];
            let matches = || state.matcher.kept(keep, None, state.inherited);
            if !keep.classes.is_embedded {
                self.world.rules.warnings.extend(keep.classes.unmatched(&matches()));
            }
        }
    }

    fn accept(&mut self, state: &mut RuleState<'u>, rule: usize, matches: Vec<Match<'u>>) {
        let keep = &self.roots.rules.keeps[rule];
        for found in matches {
            if is_root(keep) || self.world.is_reached(found.class) {
                self.pin_match(keep, &found, state.reasons[rule]);
            } else {
                state.wait(found.class, Waiting::Match(rule, found));
            }
        }
    }

    /// Returns whether the class may yet satisfy the condition in another way.
    fn try_condition(&mut self, state: &mut RuleState<'u>, watched: &mut Watched) -> bool {
        let Watched { rule, class, .. } = *watched;
        let keep = &self.roots.rules.keeps[rule];
        let condition = keep.condition.as_ref().expect("only conditions are watched");
        let is_live = |member: Member| self.is_member_live(class, member);
        if condition.has_members() {
            let count = state.matcher.members(class).iter().filter(|&&member| is_live(member)).count();
            if watched.live_members.replace(count) == Some(count) {
                return true;
            }
        }
        let ways = state.matcher.bindings(condition, class, &is_live);
        let has_more =
            condition.has_members() && ways.len() < state.matcher.bindings(condition, class, &|_| true).len();
        for bindings in ways {
            if state.fired.insert((rule, bindings.clone())) {
                let matches = state.matcher.kept(keep, Some(&bindings), state.inherited);
                self.accept(state, rule, matches);
            }
        }
        has_more
    }

    /// A native build tracks only the methods that run, and keeps all the fields of a class.
    fn is_member_live(&self, class: Type, member: Member) -> bool {
        let is_tracked = self.is_for_jvm()
            || matches!(member.descriptor, Descriptor::Method(_))
                && !member.access.contains(Access::ABSTRACT);
        !is_tracked || self.world.is_live(items::item_of(self.world.universe, class, member))
    }
}

fn is_root(keep: &Keep) -> bool {
    keep.scope != Scope::Members && !keep.modifiers.contains(Modifiers::ALLOW_SHRINKING)
}

impl<'u> RuleState<'u> {
    fn wait(&mut self, class: Type, waiting: Waiting<'u>) {
        self.waiting.entry(class).or_default().push(waiting);
    }
}

/// Classes keep their version, so `-target` can only be met by those that meet it already. R8 ignores it.
pub fn check_target(world: &ClosedWorld, rules: &Rules) -> Result<()> {
    let Some((target, place)) = rules.options.target.as_ref().filter(|_| rules.dialect != Dialect::R8) else {
        return Ok(());
    };
    let classes =
        world.classes.iter().filter_map(|&ty| world.universe.get(ty)).filter(|class| class.is_output());
    match classes.filter_map(|class| class.file.as_ref()).find(|file| file.major_version > *target) {
        Some(file) => Err(place.diagnostic(format_args!(
            "`-target` cannot lower the version of {}, which is for Java {}: compile it with `--release`",
            file.ty.source_name(),
            file.major_version - 44
        ))),
        None => Ok(()),
    }
}
