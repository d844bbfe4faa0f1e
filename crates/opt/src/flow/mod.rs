//! Passes that change the control-flow graph.
//!
//! Each step makes one walk with the graph as it was at the step's start, and says why the changes that it
//! makes on the way do not mislead it.

mod blocks;
mod branches;
mod diamonds;
mod edges;
mod returns;
mod tails;
mod threading;

pub(crate) use branches::taken_edge;
use cortado_ir::Body;
pub(crate) use diamonds::form_selects;
pub(crate) use edges::jump;
pub(crate) use returns::copy_returns;
pub(crate) use tails::Tails;

use crate::context::{Context, has_edges};
use threading::Threading;

/// Rounds after which the clean-up stops. Only chains of threaded jumps take more than two.
const ROUND_LIMIT: usize = 8;

/// The clean-up of branches, jumps and empty blocks.
#[derive(Default)]
pub(crate) struct Flow {
    threading: Threading,
}

#[derive(Clone, Copy)]
enum Step {
    SimplifyBranches,
    ThreadJumps,
    SkipEmptyBlocks,
    MergeBlocks,
    PassBooleans,
}

/// Booleans come after threading, which does better where the merge only branches on them.
const STEPS: [Step; 5] =
    [Step::SimplifyBranches, Step::ThreadJumps, Step::SkipEmptyBlocks, Step::MergeBlocks, Step::PassBooleans];

impl Flow {
    /// Goes round the steps until each has seen the graph as it now is.
    pub fn run(&mut self, body: &mut Body, cx: &mut Context) {
        cx.graph.require_cfg(body);
        let mut idle_steps = 0;
        for step in STEPS.iter().cycle().take(ROUND_LIMIT * STEPS.len()) {
            if idle_steps == STEPS.len() || !has_edges(body) {
                break;
            }
            let before = cx.rewrites.in_body;
            match step {
                Step::SimplifyBranches => branches::simplify_branches(body, cx),
                Step::ThreadJumps => self.threading.run(body, cx),
                Step::SkipEmptyBlocks => blocks::skip_empty_blocks(body, cx),
                Step::MergeBlocks => blocks::merge_blocks(body, cx),
                Step::PassBooleans => diamonds::pass_booleans(body, cx),
            }
            idle_steps += 1;
            if cx.rewrites.in_body != before {
                // These two finish in one walk, and take no way into a block that stays.
                let is_plain = matches!(step, Step::SkipEmptyBlocks | Step::MergeBlocks);
                if is_plain {
                    cx.graph.settle_blocks(body)
                } else {
                    cx.graph.settle(body)
                }
                idle_steps = usize::from(is_plain);
            }
        }
    }
}
