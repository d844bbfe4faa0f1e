//! A guess at the classes of a reference: the likeliest few, each with its share.

use cortado_model::{Answer, Classes, Type};

use crate::ClosedWorld;

const CLASS_LIMIT: usize = 6;
/// How much of what is unknown is taken to pass a cast.
const PASSING_UNKNOWN: f32 = 0.3;

/// Shares add up to 1 once it is [finished](Mixture::finish), unless nothing at all is known.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Mixture {
    pub classes: Vec<(Type, f32)>,
    /// The share of all other classes.
    pub unknown: f32,
}

impl Mixture {
    pub fn add_class(&mut self, class: Type, weight: f32) {
        match self.classes.iter_mut().find(|(known, _)| *known == class) {
            Some((_, share)) => *share += weight,
            None => self.classes.push((class, weight)),
        }
        if self.classes.len() > 8 * CLASS_LIMIT {
            self.keep_likeliest(4 * CLASS_LIMIT);
        }
    }

    /// Adds the part of `other` that passes a cast to `filter`, so that it counts for `weight`.
    pub fn add(&mut self, world: &ClosedWorld, other: &Self, filter: Option<Type>, weight: f32) {
        let Some(filter) = filter else {
            self.unknown += other.unknown * weight;
            return other.classes.iter().for_each(|&(class, share)| self.add_class(class, share * weight));
        };
        let passes = |&(class, _): &(Type, f32)| world.is_subtype(class, filter) == Answer::Yes;
        let classes = other.classes.iter().copied().filter(passes).collect();
        let mut passed = Self { classes, unknown: other.unknown * PASSING_UNKNOWN };
        passed.finish();
        self.add(world, &passed, None, weight);
    }

    fn keep_likeliest(&mut self, count: usize) {
        self.classes.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.unknown += self.classes.drain(count.min(self.classes.len())..).map(|it| it.1).sum::<f32>();
    }

    pub fn finish(&mut self) {
        self.keep_likeliest(CLASS_LIMIT);
        let total = self.classes.iter().map(|it| it.1).sum::<f32>() + self.unknown;
        if total > 0.0 {
            self.classes.iter_mut().for_each(|(_, share)| *share /= total);
            self.unknown /= total;
        }
    }
}
