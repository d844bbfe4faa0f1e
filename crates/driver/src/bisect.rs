//! Finds what makes a compiled program fail the user's test: first the method, then the rewrite in it.
//!
//! Methods are ordered by a hash of their names, so neither threads nor the order of the input can shift
//! the numbering. The search finds the shortest prefix of that order whose compilation fails the test.

use std::hash::BuildHasher;
use std::path::Path;

use cortado_model::{MethodRef, Result, bail};
use rayon::prelude::*;

use crate::{Job, Options};

#[derive(Clone, Debug)]
pub struct Culprit {
    pub method: String,
    pub stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The test fails when the method only goes to SSA and back.
    Translation,
    /// It passes with `number - 1` rewrites, and fails with this one.
    Rewrite { number: u32, pass: &'static str, kind: &'static str },
}

fn rank(method: MethodRef) -> u64 {
    let name = (method.owner.name(), method.name.bytes(), &method.proto.descriptor);
    foldhash::quality::FixedState::default().hash_one(name)
}

/// The least number up to `most` for which `fails` holds, given that it holds for `most`.
fn first_failing(most: usize, mut fails: impl FnMut(usize) -> Result<bool>) -> Result<usize> {
    let (mut low, mut high) = (0, most);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if fails(middle)? { (low, middle) } else { (middle + 1, high) };
    }
    Ok(high)
}

impl Job {
    /// Writes `output` again and again, and asks `passes` about each.
    pub fn bisect(
        &self,
        output: &Path,
        options: &Options,
        mut passes: impl FnMut() -> Result<bool>,
    ) -> Result<Culprit> {
        let methods = self.ranked_methods(options)?;
        // `last` holds for the last of the first `count` methods.
        let mut fails = |count: usize, last: Options| {
            let bound = count.checked_sub(1).map(|index| methods[index].0);
            let policy = |method| {
                (Some(rank(method)) <= bound)
                    .then(|| if Some(rank(method)) == bound { last } else { *options })
            };
            self.optimize_some(output, &Options { reemit: true, ..*options }, &policy, &|| {})?;
            passes().map(|passed| !passed)
        };
        if !fails(methods.len(), *options)? {
            bail!("the test passes with every method compiled, so there is nothing to find");
        }
        let count = first_failing(methods.len(), |count| fails(count, *options))?;
        let Some(&(_, method, entry)) = count.checked_sub(1).map(|index| &methods[index]) else {
            bail!("the test fails even when no method is compiled");
        };
        // Fewer rewrites may leave the method larger than its input, which must not hide them.
        let limited = |limit: usize| Options { reemit: true, rewrite_limit: Some(limit as u32), ..*options };
        let (total, _) = self.last_rewrite(entry, method, options)?;
        let number = first_failing(total as usize, |limit| fails(count, limited(limit)))?;
        let stage = match self.last_rewrite(entry, method, &limited(number))? {
            (number @ 1.., Some((pass, kind))) => Stage::Rewrite { number, pass, kind },
            _ => Stage::Translation,
        };
        Ok(Culprit { method: method.to_string(), stage })
    }

    /// Each with its rank and its entry.
    fn ranked_methods(&self, options: &Options) -> Result<Vec<(u64, MethodRef, usize)>> {
        let (world, entries) = (self.world(), self.bundle.entries());
        let of_class = |entry| {
            self.with_class(&world, entry, options, |_, class| {
                Ok(class.codes.iter().map(|code| (rank(code.method), code.method, entry)).collect())
            })
        };
        let classes = (0..entries.len()).into_par_iter().filter(|&entry| entries[entry].is_class());
        let mut methods = classes.map(of_class).collect::<Result<Vec<Vec<_>>>>()?.concat();
        methods.sort_by_key(|method| method.0);
        methods.dedup_by_key(|method| method.0);
        Ok(methods)
    }

    /// How many rewrites the method gets, and the pass and kind of the last.
    fn last_rewrite(
        &self,
        entry: usize,
        method: MethodRef,
        options: &Options,
    ) -> Result<(u32, Option<PassAndKind>)> {
        self.with_class(&self.world(), entry, options, |compiler, mut class| {
            let code =
                class.codes.iter().find(|code| code.method == method).expect("it was listed from this class");
            compiler.guard(code, |compiler| {
                compiler.optimize(&mut class.rewriter, code, class.view, options, |_, _| {})
            })?;
            Ok((compiler.optimizer.rewrites_in_body(), compiler.optimizer.last_rewrite()))
        })
    }
}

type PassAndKind = (&'static str, &'static str);
