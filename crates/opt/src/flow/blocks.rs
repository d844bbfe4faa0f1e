//! Removes the blocks that control flow does not need: empty ones, and those that only continue another.

use cortado_ir::{Block, Body, Op};

use super::edges::{bypass, may_bypass};
use crate::context::Context;
use crate::cost;
use crate::rewrites::Rewrite;

/// Sends the edges into a block that is only a jump to that jump's target.
///
/// Later blocks come first, so a chain is skipped in one walk. Every cycle has a loop header, which stays.
pub(super) fn skip_empty_blocks(body: &mut Body, cx: &mut Context) {
    let cfg = &cx.graph.cfg;
    for &block in cfg.reverse_postorder()[1..].iter().rev() {
        if !body[block].instructions.is_empty()
            || !matches!(body.exit(block), Op::Goto)
            || cfg.is_loop_header(block)
        {
            continue;
        }
        let exit = body[block].edges[0];
        // A block dominates nothing beyond a merge that heads no loop, so only its jump uses its parameters.
        let keeps_parameters = cfg.incoming(exit.target).len() > 1 && !cfg.is_loop_header(exit.target);
        if !(body[block].params.is_empty() || keeps_parameters)
            || !may_bypass(body, block, &exit)
            || !cost::skip_pays(body, block, &exit)
        {
            continue;
        }
        for &entry in cfg.incoming(block) {
            let is_branch = matches!(body.exit(entry.from), Op::Goto | Op::If(_) | Op::Switch(_));
            if is_branch && cx.rewrites.allow(Rewrite::SkipBlock) {
                bypass(body, entry, exit);
            }
        }
    }
}

/// Appends to a block the one that it jumps to, if nothing else leads there.
///
/// Merging changes no block's number of incoming edges, and leaves the absorbed block with no edge.
pub(super) fn merge_blocks(body: &mut Body, cx: &mut Context) {
    let cfg = &cx.graph.cfg;
    for &block in cfg.reverse_postorder() {
        while let (Op::Goto, &[edge]) = (body.exit(block), &body[block].edges[..])
            && cfg.incoming(edge.target).len() == 1
            && cx.rewrites.allow(Rewrite::MergeBlocks)
        {
            for index in 0..edge.arguments.len() {
                body.replace(body[edge.target].params[index], body[edge.arguments][index]);
            }
            move_tail(body, edge.target, 0, block);
        }
    }
}

/// Moves the instructions of `from` that start at `start` to the end of `to`, with the terminator and edges.
pub(super) fn move_tail(body: &mut Body, from: Block, start: usize, to: Block) {
    for index in start..body[from].instructions.len() {
        let value = body[from].instructions[index];
        body[value].block = to;
        body[to].instructions.push(value);
    }
    body[from].instructions.truncate(start);
    body.move_exit(from, to);
}
