//! Merges classes. Each costs a header of its own, and repeats much of its neighbours' constant pools.
//!
//! Only a class that has no pin, and no member with one, ever vanishes. Every pass here needs
//! [`Program::reached`](crate::Program::reached) up to date, and leaves it stale if it changes anything.

mod constructors;
mod dispatch;
mod grouping;
mod horizontal;
mod initializers;
mod interfaces;
mod profile;
mod siblings;
mod statics;
mod survey;
mod vertical;

pub(crate) use horizontal::merge_horizontally;
pub(crate) use vertical::merge_vertically;
