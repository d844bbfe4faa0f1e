//! The checker, which runs between passes and reports every broken invariant. `docs/ir.md` lists the rules.
//!
//! It accepts whatever the JVM's verifier does. It knows no class hierarchy, so it compares kinds and never
//! types. Each module is about linear in the body, and none recurses.

mod construction;
mod edges;
mod fingerprint;
mod kinds;
mod lowered;
mod monitors;
mod prepared;
mod report;
mod storage;
mod uses;

pub use fingerprint::fingerprint;
pub use monitors::monitors_are_covered;
pub use report::Violations;

use crate::{Body, Cfg, Dominators};
use report::Report;

/// The rules that hold only for some bodies, or only after some pass. The default expects none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Expect {
    /// No normal edge leads from a block with several edges to one with several ways in.
    pub split_critical_edges: bool,
    /// Each reducible loop that no handler heads has a preheader, and no back edge from an inner loop.
    pub preheaders: bool,
    /// [`monitors_are_covered`] holds. Expect it only if it held when the body was built.
    pub covered_monitors: bool,
    /// No verifier will see the body. This turns rules off: those for objects under construction, for
    /// `has_monitors`, and that the entry and the returns match the method's descriptor.
    pub native: bool,
}

/// Checks the rules that hold for every body between any two passes.
pub fn check(body: &Body) -> Result<(), Violations> {
    check_with(body, Expect::default())
}

pub fn check_with(body: &Body, expect: Expect) -> Result<(), Violations> {
    let mut report = Report::new(body);
    // Nothing else can be asked of a body with an index that leads nowhere.
    if let Some(places) = storage::check(body, expect.native, &mut report) {
        let cfg = Cfg::of(body);
        let dominators = Dominators::of(body, &cfg);
        edges::check(body, &cfg, &mut report);
        uses::check(body, &cfg, &dominators, &places, &mut report);
        kinds::check(body, expect.native, &mut report);
        if !expect.native {
            construction::check(body, &cfg, &dominators, &places, &mut report);
        }
        if expect.split_critical_edges {
            prepared::check_critical_edges(body, &cfg, &mut report);
        }
        if expect.preheaders {
            prepared::check_preheaders(body, &cfg, &mut report);
        }
        if expect.covered_monitors && body.has_monitors {
            monitors::check(body, &cfg, |value, block, problem| report.at(block, value, problem));
        }
    }
    report.finish()
}
