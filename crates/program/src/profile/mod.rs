//! What runs of an instrumented executable counted. [`cortado_abi::profile`] has the format.
//!
//! Everything is named by a hash of its place in the source, so a profile outlives changes to the program and to
//! the compiler. What it does not name is guessed, as without one.

mod keys;
mod probes;

use cortado_abi::profile::{CLASS_LIMIT, CONTEXT_DEPTH, MAGIC, RecordKind, VERSION};
use cortado_ir::Body;
use cortado_model::{Result, bail};
use hashbrown::HashMap;

pub(crate) use keys::Origin;
pub use keys::class_key;
pub use probes::probe_record;
pub(crate) use probes::{count_branches, count_receiver};

/// How a build uses profiles.
#[derive(Default)]
pub enum Guidance {
    #[default]
    None,
    /// The executable counts what it does.
    Instrument,
    Use(Profile),
}

#[derive(Default)]
pub struct Profile {
    /// Of entries and branches.
    counts: HashMap<u64, Vec<u64>>,
    receivers: HashMap<u64, Histogram>,
}

#[derive(Default)]
pub(crate) struct Histogram {
    pub total: u64,
    /// By the key of a class.
    pub classes: Vec<(u64, u64)>,
}

/// What an edge that was never taken counts as, so that a few runs of a branch prove little.
const BENEFIT_OF_DOUBT: f64 = 0.05;
/// A context with fewer calls than this says less than a shorter one.
const ENOUGH_CALLS: u64 = 8;

impl Profile {
    /// Adds the counts of one file.
    pub fn add(&mut self, file: &[u8]) -> Result<()> {
        let words: Vec<u64> = file.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)).collect();
        let records = match words[..] {
            [MAGIC, VERSION, ..] => split_records(&words[2..])?,
            [MAGIC, version, ..] => bail!("the profile has version {version}, which needs a newer cortado"),
            _ => bail!("not a profile; run an executable that was built with `--pgo-instrument` to get one"),
        };
        let of_kind = |kind: RecordKind| records.iter().filter(move |it| it.0 == kind as u32).map(|it| it.1);
        let classes: HashMap<u64, u64> =
            of_kind(RecordKind::Class).filter_map(|words| Some((*words.get(1)?, words[0]))).collect();
        for words in of_kind(RecordKind::Entry).chain(of_kind(RecordKind::Branch)) {
            let Some((&key, counts)) = words.split_first() else { continue };
            let sums = self.counts.entry(key).or_insert_with(|| vec![0; counts.len()]);
            sums.iter_mut().zip(counts).for_each(|(sum, &count)| *sum = sum.saturating_add(count));
        }
        for words in of_kind(RecordKind::Receivers) {
            let Some((keys, [total @ (1..), pairs @ ..])) = words.split_at_checked(CONTEXT_DEPTH) else {
                continue;
            };
            for &key in keys.iter().filter(|&&key| key != 0) {
                let histogram = self.receivers.entry(key).or_default();
                histogram.total = histogram.total.saturating_add(*total);
                for [address, count] in pairs.as_chunks().0.iter().take(CLASS_LIMIT) {
                    classes.get(address).into_iter().for_each(|&class| histogram.add(class, *count));
                }
            }
        }
        Ok(())
    }

    /// Gives weights to the branches that ran. Returns how often the method was called, unless the instrumented
    /// executable lacked it, and how often each of those branches ran.
    pub(crate) fn weigh(&self, body: &mut Body, origin: Origin) -> Option<Runs> {
        let entries = *self.counts.get(&origin.key)?.first()?;
        let mut branches = Vec::new();
        for (block, key) in origin.branches(body) {
            let edges = &mut body[block].edges;
            let Some(counts) = self.counts.get(&key).filter(|counts| counts.len() == edges.len()) else {
                continue;
            };
            let most = counts.iter().copied().max().unwrap_or(0) as f64;
            if most > 0.0 {
                for (edge, &count) in edges.iter_mut().zip(counts) {
                    let share = (count as f64).max(BENEFIT_OF_DOUBT) / most;
                    edge.weight = ((share * f64::from(u16::MAX)) as u16).max(if count == 0 { 1 } else { 2 });
                }
                branches.push((block, counts.iter().map(|&count| count as f32).sum()));
            }
        }
        Some(Runs { entries: entries as f32, branches })
    }

    /// For the longest of a call's contexts that ran often enough, or else the shortest.
    pub(crate) fn receivers(&self, contexts: [u64; CONTEXT_DEPTH]) -> Option<&Histogram> {
        let found = contexts.map(|key| self.receivers.get(&key));
        found.into_iter().rev().flatten().find(|histogram| histogram.total >= ENOUGH_CALLS).or(found[0])
    }
}

pub(crate) struct Runs {
    pub entries: f32,
    pub branches: Vec<(cortado_ir::Block, f32)>,
}

impl Histogram {
    fn add(&mut self, class: u64, count: u64) {
        match self.classes.iter_mut().find(|(known, _)| *known == class) {
            Some((_, sum)) => *sum = sum.saturating_add(count),
            None => self.classes.push((class, count)),
        }
    }
}

/// Each with its kind.
fn split_records(mut words: &[u64]) -> Result<Vec<(u32, &[u64])>> {
    let mut records = Vec::new();
    loop {
        let record = match words {
            [0, ..] => return Ok(records),
            [head, rest @ ..] => rest.split_at_checked((head >> 32) as usize).map(|it| (*head as u32, it)),
            [] => None,
        };
        let Some((kind, (record, rest))) = record else {
            bail!("the profile is cut short; run the instrumented executable again")
        };
        records.push((kind, record));
        words = rest;
    }
}
