//! The whole program: every class that it may load, linked as the JVM would link it, and the part of that
//! which can run. Native executables and shrunk programs are built from the result.

mod attributes;
mod bodies;
mod class;
mod closed;
mod cold;
mod declarations;
mod gates;
mod initializers;
mod inline;
mod kotlin;
mod link;
mod marking;
mod narrowing;
mod open_world;
mod pins;
mod platform;
mod prepare;
mod profile;
mod reach;
mod reached;
mod rebind;
mod reflection;
mod resolve;
mod rules;
mod types;
mod universe;

pub use attributes::{Retention, surrounding_class};
pub use bodies::Bodies;
pub use class::{Class, Method};
pub use closed::{ClosedWorld, Unsupported};
pub use cold::cold_blocks;
pub use cortado_desugar::{Editor, map_instructions};
pub use gates::{Argument, Gate, Opener, Stub};
pub use initializers::{Slot, StaticObject, StaticValue};
pub use inline::Plan;
pub use kotlin::kotlin_member;
pub use open_world::{handle_operation, is_linked_by};
pub use pins::{Item, Pin, Pins, Reason};
pub use platform::{Directive, Failure, Platform};
pub use prepare::Scratch;
pub use profile::{Guidance, Profile, class_key, probe_record};
pub use reach::{Analysis, Host, Roots, SCRATCH};
pub use reached::{Reached, Targets, Usage};
pub use rebind::rebind;
pub use reflection::{UnboundedSite, UrlUse};
pub use rules::{Matched, RuleReport, check_target, matching_items};
pub use universe::{ClassSource, DexReading, Found, Universe};

/// The `value` and `coder` of a JDK 17 string: Latin-1 where that will do, else little-endian UTF-16.
pub fn string_contents(text: cortado_model::Symbol) -> (Vec<u8>, u8) {
    match text.utf16().map(u8::try_from).collect() {
        Ok(latin1) => (latin1, 0),
        Err(_) => (text.utf16().flat_map(u16::to_le_bytes).collect(), 1),
    }
}
