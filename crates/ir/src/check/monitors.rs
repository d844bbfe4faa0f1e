//! Checks that locking is structured as VMs want it. ART rejects a method in which an opcode that can throw
//! under a monitor has no catch-all, and HotSpot will not compile one. Both look at opcodes, not at our proofs.

use cranelift_entity::EntityRef;

use crate::{Block, Body, Catch, Cfg, Op, Value};

/// Whether locks and unlocks balance on all paths, and everything that [`Op::can_trap`] while a monitor is
/// held has a catch-all. The JVM's verifier demands neither, so ask when a body has been built, and hold
/// passes to it by [`crate::Expect::covered_monitors`]. The body must pass [`crate::check()`].
pub fn monitors_are_covered(body: &Body) -> bool {
    let mut is_covered = true;
    if body.has_monitors {
        check(body, &Cfg::of(body), |_, _, _| is_covered = false);
    }
    is_covered
}

pub(super) fn check(body: &Body, cfg: &Cfg, mut complain: impl FnMut(Value, Block, &'static str)) {
    let mut held_on_entry = vec![None; body.block_count()];
    for &block in cfg.reverse_postorder() {
        let (data, exit) = (&body[block], body.exit(block));
        let guarded = if let Op::Try(guarded) = exit { guarded } else { data.terminator };
        let catches_all = data.edges.last().is_some_and(|edge| edge.catch == Catch::All);
        let mut held: u32 = *held_on_entry[block.index()].get_or_insert(0);
        // A monitor instruction that throws has had no effect.
        let mut held_on_throw = None;
        for &value in data.instructions.iter().chain([&data.terminator]) {
            let op = body[value].op;
            if value == guarded {
                held_on_throw = Some(held);
            }
            if held > 0 && op.can_trap(body[value].kind) && !(value == guarded && catches_all) {
                complain(value, block, "can trap while a monitor is held, but has no catch-all");
            }
            match op {
                Op::MonitorEnter => held += 1,
                Op::MonitorExit if held == 0 => complain(value, block, "runs while no monitor is held"),
                Op::MonitorExit => held -= 1,
                Op::Return if held > 0 => complain(value, block, "runs while a monitor is held"),
                _ => {}
            }
        }
        for edge in &data.edges {
            let held = held_on_throw.filter(|_| edge.is_catch()).unwrap_or(held);
            if *held_on_entry[edge.target.index()].get_or_insert(held) != held {
                complain(data.terminator, block, "joins a path that holds another number of monitors");
            }
        }
    }
}
