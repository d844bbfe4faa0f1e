//! Runs a body with Java's semantics.
//!
//! [`run`] knows one body and a [`Heap`]. All else, such as callees, class initializers and other threads,
//! is a [`World`]. [`compare`] runs two bodies in the same seeded worlds, to test a pass.

mod arithmetic;
mod compare;
mod datum;
mod heap;
mod machine;
mod seeded;
mod world;

pub use compare::{compare, compare_with};
pub use datum::Datum;
pub use heap::{Heap, Literal, Location, Object, ObjectId, Source};
pub use machine::{Outcome, run};
pub use world::{Abrupt, Call, Callee, Prerequisite, Stop, Synchronization, Trace, World};
