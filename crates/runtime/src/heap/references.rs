//! Soft, weak, final and phantom references, for both kinds of collection.

use cortado_abi::{KnownField, class_flags};

use super::slots::Slot;
use crate::object::{Object, Reference};

/// A collection that has traced all that is strongly reachable.
pub trait Tracer {
    /// The references whose referents it has not followed, since the last call.
    fn take_discovered(&mut self) -> Vec<Object>;

    /// Where an object now is, if it has been reached.
    fn survivor(&self, object: Object) -> Option<Object>;

    /// Reaches what the slot refers to, but not yet what that refers to.
    fn keep(&mut self, slot: Slot);

    /// Reaches all that can be reached from what was kept.
    fn finish(&mut self);

    /// Stores a survivor, or null.
    fn store(&mut self, slot: Slot, object: Object);
}

/// Whether a reference keeps its referent alive as a field would.
pub fn is_strong(reference: Object, clears_soft: bool) -> bool {
    let class = reference.class();
    if class.has(class_flags::FINAL_REFERENCE) {
        // It was found before, and is waiting for its finalizer to run.
        return !Slot::field(reference, KnownField::NextReference).get().is_null();
    }
    class.has(class_flags::SOFT_REFERENCE) && !clears_soft
}

/// Clears the references whose referents are dead, strongest kind first, and adds them to `pending`.
pub fn process(tracer: &mut impl Tracer, pending: &mut Object) {
    let mut references = tracer.take_discovered();
    let mut weak = Vec::new();
    let mut finals = Vec::new();
    references.retain(|&reference| {
        let class = reference.class();
        if class.has(class_flags::FINAL_REFERENCE) {
            finals.push(reference);
        } else if !class.has(class_flags::PHANTOM_REFERENCE) {
            weak.push(reference);
        }
        class.has(class_flags::PHANTOM_REFERENCE)
    });
    weak.into_iter().for_each(|reference| clear_if_dead(tracer, reference, pending));

    // All are judged before any is kept: objects that only each other reach are finalized together.
    let referent = |reference| Slot::field(reference, KnownField::Referent);
    for &reference in &finals {
        if tracer.survivor(referent(reference).get()).is_none() {
            tracer.store(Slot::field(reference, KnownField::NextReference), reference);
            make_pending(tracer, reference, pending);
        }
    }
    while !finals.is_empty() {
        finals.drain(..).for_each(|reference| tracer.keep(referent(reference)));
        tracer.finish();
        for reference in tracer.take_discovered() {
            let is_final = reference.class().has(class_flags::FINAL_REFERENCE);
            if is_final { finals.push(reference) } else { references.push(reference) }
        }
    }
    references.into_iter().for_each(|reference| clear_if_dead(tracer, reference, pending));
}

fn clear_if_dead(tracer: &mut impl Tracer, reference: Object, pending: &mut Object) {
    let referent = Slot::field(reference, KnownField::Referent);
    let survivor = tracer.survivor(referent.get());
    tracer.store(referent, survivor.unwrap_or(Object::NULL));
    if survivor.is_none() {
        make_pending(tracer, reference, pending);
    }
}

fn make_pending(tracer: &mut impl Tracer, reference: Object, pending: &mut Object) {
    tracer.store(Slot::field(reference, KnownField::Discovered), std::mem::replace(pending, reference));
}
