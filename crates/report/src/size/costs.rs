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
        Self { subject: Subject::Rule(restriction), reason: Some(reason), first_reached: 0, changes }
    }

    fn of_sites(sites: Vec<UnboundedSite>) -> Self {
        let changes =
            vec![Change::new("Leave this method's reflection to keep rules", sites[0].bounding_rule())];
        Self {
            reason: Some(Reason::Reflection(sites[0].method)),
            subject: Subject::Sites(sites),
            first_reached: 0,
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
        if let Subject::Rule(restriction) = &self.subject {
            return rules.replacing(restriction, &change.rule);
        }
        let mut rules = rules.clone();
        rules.add_text("the suggested rule", &change.rule).map(|()| rules)
    }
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
        causes.push(Cause { subject: Subject::AllSites, reason: None, first_reached: 0, changes });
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

/// Makes at most `trials` builds. `size` is that of the real output. A third of the trials is held back for narrowing
/// the costliest causes, and what that leaves goes to further ones.
pub(super) fn measure(
    causes: &mut [Cause],
    rules: &Rules,
    size: u64,
    mut trials: usize,
    build: &mut dyn FnMut(Rules) -> Result<u64>,
) {
    let mut attempt = |cause: &mut Cause, index: usize, trials: &mut usize| {
        if *trials > 0 {
            *trials -= 1;
            cause.changes[index].outcome =
                Some(cause.apply(&cause.changes[index], rules).and_then(&mut *build));
        }
    };
    let mut rest = causes;
    while !rest.is_empty() && trials > 0 {
        let batch = rest.split_off_mut(..rest.len().min(trials - trials / 3)).expect("it is in range");
        batch.iter_mut().for_each(|cause| attempt(cause, 0, &mut trials));
        let saving = |cause: &Cause| match cause.changes[0].outcome {
            Some(Ok(without)) => size.saturating_sub(without),
            _ => 0,
        };
        batch.sort_by_key(|cause| Reverse(saving(cause)));
        for cause in batch {
            // What cannot be removed, or costs nothing, is not worth narrowing.
            if saving(cause) == 0 {
                cause.changes.truncate(1);
            }
            (1..cause.changes.len()).for_each(|index| attempt(cause, index, &mut trials));
        }
    }
}
