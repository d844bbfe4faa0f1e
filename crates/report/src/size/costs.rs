//! What rules and unbounded reflection cost. A figure is never derived from the graph of reasons, in which an item has
//! only its first: the program is built again with the change, and the sizes are compared.

use std::cmp::Reverse;

use cortado_model::Result;
use cortado_program::{Item, Reason, UnboundedSite};
use cortado_rules::{Restriction, Rules};
use hashbrown::HashMap;

use super::{Inventory, Product};

/// By default, trial builds go on until they have analysed about this many methods, within these limits. A count and
/// not a time, so that the report is the same in every run.
const METHOD_BUDGET: usize = 250_000;
const TRIAL_LIMITS: (usize, usize) = (8, 200);

/// What one pin is taken to cost, in choosing what to measure first.
const BYTES_PER_PIN: u64 = 8;

pub(super) enum Subject {
    Rule(Restriction),
    /// Those of one method.
    Sites(Vec<UnboundedSite>),
    AllSites,
}

pub(super) struct Cause {
    pub subject: Subject,
    /// What the items that it keeps give as theirs.
    pub reason: Option<Reason>,
    /// The bytes of the items whose chain of reasons comes to it before any other cause.
    pub first_reached: u64,
    /// The first takes it away altogether, and the others narrow it.
    pub changes: Vec<Change>,
    /// For sites that others hide: how much larger the output is with only these unbounded than with none.
    pub alone: Option<u64>,
}

pub(super) struct Change {
    pub advice: &'static str,
    /// It replaces a rule, or is added for a site.
    pub rule: String,
    /// The size of the output with it. `None` if it was not tried.
    pub outcome: Option<Result<u64>>,
}

impl Change {
    fn new(advice: &'static str, rule: impl Into<String>) -> Self {
        Self { advice, rule: rule.into(), outcome: None }
    }
}

impl Cause {
    fn of_rule(restriction: Restriction) -> Self {
        let narrowings = restriction.narrowings.iter().map(|it| Change::new(it.advice, &it.text));
        let changes = [Change::new("Remove it", "")].into_iter().chain(narrowings).collect();
        let reason = match restriction.setting {
            Some(name) => Reason::Root(format!("-{name}").as_str().into()),
            None => Reason::of_rule(&restriction.place),
        };
        Self {
            subject: Subject::Rule(restriction),
            reason: Some(reason),
            first_reached: 0,
            alone: None,
            changes,
        }
    }

    fn of_sites(sites: Vec<UnboundedSite>) -> Self {
        let changes =
            vec![Change::new("Leave this method's reflection to keep rules", sites[0].bounding_rule())];
        Self {
            reason: Some(Reason::Reflection(sites[0].method)),
            subject: Subject::Sites(sites),
            first_reached: 0,
            alone: None,
            changes,
        }
    }

    /// The greater, the sooner it is measured.
    fn promise(&self, inventory: &Inventory) -> u64 {
        let pins = self.reason.and_then(|reason| inventory.pin_counts.get(&reason)).copied().unwrap_or(0);
        let guess = self.first_reached + BYTES_PER_PIN * pins;
        match &self.subject {
            Subject::AllSites => u64::MAX,
            Subject::Rule(restriction) if restriction.setting.is_some() => u64::MAX - 1,
            Subject::Rule(_) => guess,
            Subject::Sites(sites) => {
                guess + sites.iter().map(|site| u64::from(site.weight())).max().unwrap_or(0)
            }
        }
    }

    fn apply(&self, change: &Change, rules: &Rules) -> Result<Rules> {
        match &self.subject {
            Subject::Rule(restriction) => rules.replacing(restriction, &change.rule),
            Subject::Sites(_) | Subject::AllSites => with_more(rules, &change.rule),
        }
    }

    /// The size of the output without it, if that is known.
    fn size_without(&self) -> Option<u64> {
        self.changes[0].outcome.clone()?.ok()
    }
}

fn with_more(rules: &Rules, text: &str) -> Result<Rules> {
    let mut rules = rules.clone();
    rules.add_text("the suggested rule", text).map(|()| rules)
}

/// The most promising first. `nearest` is from [`Inventory::nearest_causes`].
pub(super) fn causes(
    inventory: &Inventory,
    nearest: &[Option<Reason>],
    rules: &Rules,
    product: Product,
) -> Vec<Cause> {
    let mut sites = inventory.sites.clone();
    sites.sort_by_key(|site| {
        (inventory.numbers[&Item::Method(site.method)], site.line, Reverse(site.weight()))
    });
    let mut causes: Vec<Cause> =
        sites.chunk_by(|a, b| a.method == b.method).map(|it| Cause::of_sites(it.to_vec())).collect();
    if causes.len() > 1 {
        let changes = vec![Change::new("Leave all reflection to keep rules", "-boundreflection class **")];
        causes.push(Cause {
            subject: Subject::AllSites,
            reason: None,
            first_reached: 0,
            alone: None,
            changes,
        });
    }
    // Of the rules, an executable obeys only those that keep.
    let counts = |restriction: &Restriction| product != Product::Executable || restriction.setting.is_none();
    causes.extend(rules.restrictions().into_iter().filter(counts).map(Cause::of_rule));
    let mut bytes = HashMap::<Reason, u64>::new();
    for (row, cause) in inventory.rows.iter().zip(nearest) {
        cause.iter().for_each(|&cause| *bytes.entry(cause).or_default() += row.bytes[1]);
    }
    for cause in &mut causes {
        cause.first_reached = cause.reason.and_then(|reason| bytes.get(&reason)).copied().unwrap_or(0);
    }
    causes.sort_by_cached_key(|cause| Reverse(cause.promise(inventory)));
    causes
}

pub(super) fn default_trials(inventory: &Inventory) -> usize {
    (METHOD_BUDGET / inventory.method_count.max(1)).clamp(TRIAL_LIMITS.0, TRIAL_LIMITS.1)
}

pub(super) struct Trials<'t> {
    pub inventory: &'t Inventory,
    pub rules: &'t Rules,
    /// Of the real output.
    pub size: u64,
    /// How many more builds may be made.
    pub left: usize,
    pub build: &'t mut dyn FnMut(Rules) -> Result<u64>,
}

impl Trials<'_> {
    /// A third of the builds is held back for a closer look at the costliest causes. What that leaves goes to further ones.
    pub fn measure(&mut self, mut causes: &mut [Cause]) {
        let mut without_sites = None;
        while !causes.is_empty() && self.left > 0 {
            let count = causes.len().min(self.left - self.left / 3);
            let batch = causes.split_off_mut(..count).expect("it is in range");
            batch.iter_mut().for_each(|cause| self.try_change(cause, 0));
            let all_sites = batch.iter().find(|cause| matches!(cause.subject, Subject::AllSites));
            without_sites = without_sites.or(all_sites.and_then(Cause::size_without));
            batch.sort_by_key(|cause| cause.size_without().map_or(self.size, |size| size.min(self.size)));
            batch.iter_mut().for_each(|cause| self.look_closer(cause, without_sites));
        }
    }

    fn run(&mut self, rules: impl FnOnce(&Rules) -> Result<Rules>) -> Option<Result<u64>> {
        self.left = self.left.checked_sub(1)?;
        Some(rules(self.rules).and_then(&mut *self.build))
    }

    fn try_change(&mut self, cause: &mut Cause, index: usize) {
        cause.changes[index].outcome = self.run(|rules| cause.apply(&cause.changes[index], rules));
    }

    fn look_closer(&mut self, cause: &mut Cause, without_sites: Option<u64>) {
        match (&cause.subject, cause.size_without(), without_sites) {
            (Subject::Rule(_), Some(without), _) if without < self.size => {
                (1..cause.changes.len()).for_each(|index| self.try_change(cause, index));
            }
            (Subject::Sites(sites), Some(without), Some(least)) if least < without => {
                let text = sites[0].rules_bounding_others(self.inventory.methods_of(sites[0].method.owner));
                let size = self.run(|rules| with_more(rules, &text)).and_then(Result::ok);
                cause.alone = size.map(|size| size.saturating_sub(least));
            }
            // What cannot be removed, or costs nothing, is not worth narrowing.
            _ => cause.changes.truncate(1),
        }
    }
}
