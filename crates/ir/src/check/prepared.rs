//! Checks the shapes of control flow that hold only once a pass has made them.

use super::Report;
use crate::{Body, Cfg, Loops};

pub(super) fn check_critical_edges(body: &Body, cfg: &Cfg, report: &mut Report) {
    for &block in body.layout.iter().filter(|&&block| body[block].edges.len() > 1) {
        for edge in body[block].edges.iter().filter(|edge| !edge.is_catch()) {
            if cfg.incoming(edge.target).len() > 1 {
                let target = report.block(edge.target);
                report.at(block, body[block].terminator, format_args!("has a critical edge to {target}"));
            }
        }
    }
}

pub(super) fn check_preheaders(body: &Body, cfg: &Cfg, report: &mut Report) {
    let loops = Loops::of(body, cfg);
    // No block can be put on a catch edge, and none before an irreducible loop would be its only way in.
    for id in loops.iter().filter(|&id| !loops[id].is_irreducible && !cfg.is_handler(body, loops[id].header))
    {
        let header = loops[id].header;
        if loops.preheader(body, cfg, id).is_none() {
            report.in_block(header, "heads a loop that has no preheader");
        }
        for latch in cfg.incoming(header).iter().map(|incoming| incoming.from) {
            if cfg.is_retreating(latch, header) && loops.innermost(latch) != Some(id) {
                let latch = report.block(latch);
                report.in_block(
                    header,
                    format_args!("has a back edge from {latch}, which is in an inner loop"),
                );
            }
        }
    }
}
