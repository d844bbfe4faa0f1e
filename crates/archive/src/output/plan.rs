//! Decides which entries are written and with what content.
//!
//! The manifest is written first, but whether it keeps its digests depends on the classes. So the classes
//! of a signed input are transformed ahead until one changes, and the results are kept for their turn.

use std::borrow::Cow;
use std::sync::Mutex;

use cortado_model::{Diagnostic, Result};
use foldhash::HashMap;
use rayon::prelude::*;

use super::Transform;
use crate::entry::Entry;
use crate::{Bundle, manifest, signature};

/// How many classes each thread transforms ahead in one step.
const LOOKAHEAD: usize = 16;

type Outcome = Result<Option<Vec<u8>>>;

pub(super) struct Plan<'a> {
    pub bundle: &'a Bundle,
    /// The indices of the entries to write.
    pub indices: Vec<usize>,
    /// The indices of the signature's files, if they are left out.
    removed: Vec<usize>,
    pub warnings: Vec<Diagnostic>,
    transform: Transform<'a>,
    ahead: HashMap<usize, Mutex<Outcome>>,
}

impl<'a> Plan<'a> {
    pub fn new(bundle: &'a Bundle, transform: Transform<'a>) -> Self {
        let indices = (0..bundle.entries.len()).collect();
        let mut plan = Self {
            bundle,
            indices,
            removed: Vec::new(),
            warnings: Vec::new(),
            transform,
            ahead: HashMap::default(),
        };
        if let Some(input) = bundle.signed
            && (bundle.breaks_signature || plan.changes_a_class_of(input))
        {
            plan.remove_signature(input);
        }
        plan
    }

    pub fn removed_signature(&self) -> Vec<&'a [u8]> {
        self.removed.iter().map(|&index| self.entry(index).name()).collect()
    }

    pub fn entry(&self, index: usize) -> &'a Entry {
        &self.bundle.entries[index]
    }

    /// The entry's new content, if it has any. To be asked once for each entry.
    pub fn change(&self, index: usize) -> Outcome {
        match self.ahead.get(&index) {
            Some(outcome) => {
                std::mem::replace(&mut outcome.lock().expect("it is locked only once"), Ok(None))
            }
            None if self.entry(index).is_class() => (self.transform)(index),
            None => Ok(None),
        }
    }

    /// The entry's content, changed or not. To be asked once, in place of [`change`](Self::change).
    pub fn content(&self, index: usize) -> Result<Cow<'a, [u8]>> {
        self.change(index)?.map_or_else(|| self.bundle.read(index), |changed| Ok(changed.into()))
    }

    /// An error counts as a change. It is reported in its turn, since an earlier entry may have one too.
    fn changes_a_class_of(&mut self, input: usize) -> bool {
        let mut classes = self.indices.clone();
        classes.retain(|&index| self.entry(index).is_class() && self.entry(index).input == input);
        let real_change = |index| match (self.transform)(index)? {
            Some(class) if class == *self.bundle.read(index)? => Ok(None),
            outcome => Ok(outcome),
        };
        classes.chunks(LOOKAHEAD * rayon::current_num_threads()).any(|chunk| {
            let outcomes: Vec<Outcome> = chunk.par_iter().copied().map(real_change).collect();
            let changed = outcomes.iter().any(|outcome| !matches!(outcome, Ok(None)));
            self.ahead.extend(chunk.iter().copied().zip(outcomes.into_iter().map(Mutex::new)));
            changed
        })
    }

    fn remove_signature(&mut self, input: usize) {
        let bundle = self.bundle;
        let is_signature = |index: &mut usize| signature::is_signature_file(bundle.entries[*index].name());
        self.removed = self.indices.extract_if(.., is_signature).collect();
        if let Some(index) = bundle.entries.iter().position(|entry| manifest::is_manifest(entry.name())) {
            let stripped = bundle.read(index).map(|manifest| Some(manifest::without_digests(&manifest)));
            self.ahead.insert(index, Mutex::new(stripped));
        }
        self.warnings.push(signature::removal_warning(&bundle.inputs[input], "its classes change"));
    }
}
