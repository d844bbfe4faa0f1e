//! Replaces calls by the bodies of their callees. Which calls, the caller decides.
//!
//! The code that is still to be looked at is a stack of block starts and instructions. Each instruction is dealt
//! to the current block when it is popped, so splitting a block moves nothing, and the work is linear in the result.

mod copy;
mod sites;

use cortado_ir::{Block, Body, Cfg, Op, RedundantParameters, Value};
use cortado_model::Access;

use copy::Copier;
use sites::{Site, Sites};

/// Where a call stands, for deciding whether to inline it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CallContext {
    /// How many inlined calls of this run it is inside.
    pub depth: u32,
    pub loop_depth: u32,
    /// Whether it leads only to a throw, or is reached only through a handler.
    pub is_cold: bool,
    /// The instructions in the body so far.
    pub size: usize,
    /// How often it runs for one call of the body. 1 unless [`Inliner::estimates_frequencies`].
    pub frequency: f32,
}

#[derive(Clone, Copy)]
enum Item {
    /// It has its parameters, terminator and edges already.
    Block(Block),
    Instruction(Value, Site),
}

/// One thread's scratch memory.
#[derive(Default)]
pub struct Inliner {
    /// Whether an exception for a null receiver may seem to come from inside the callee.
    pub may_blur_frames: bool,
    pub estimates_frequencies: bool,
    pending: Vec<Item>,
    layout: Vec<Block>,
    sites: Sites,
    copier: Copier,
    cfg: Cfg,
    parameters: RedundantParameters,
}

impl Inliner {
    /// Whether a call of `callee` leaves no check of its own for a null receiver.
    pub fn checks_receiver(&self, callee: &Body) -> bool {
        copy::first_dereference(callee, self.may_blur_frames).is_some()
    }

    /// Offers `choose` every [`Op::Invoke`], those of inlined code too, and inlines the body that it returns.
    /// Returns whether any was. The callees' own locks get no more handlers than they need, which suits only
    /// native code.
    ///
    /// `choose` may look at values, but not at the lists of blocks, which are being rebuilt. It must end any
    /// recursion, and return only the very method that the call reaches. One that is still flagged
    /// `synchronized` is not inlined, since its lock is not in its code.
    pub fn run<'c>(
        &mut self,
        body: &mut Body,
        choose: &mut dyn FnMut(&Body, Value, CallContext) -> Option<&'c Body>,
    ) -> bool {
        let instructions = || body.layout.iter().flat_map(|&block| &body[block].instructions);
        if !instructions().any(|&value| matches!(body[value].op, Op::Invoke(..))) {
            return false;
        }
        let (mut size, has_monitors) = (instructions().count(), body.has_monitors);
        self.copier.may_blur_frames = self.may_blur_frames;
        self.sites.estimates_frequencies = self.estimates_frequencies;
        self.take_code(body);
        let (mut current, mut has_inlined) = (Block::ENTRY, false);
        while let Some(item) = self.pending.pop() {
            let (value, site) = match item {
                Item::Instruction(value, site) => (value, site),
                Item::Block(block) => {
                    current = block;
                    self.layout.push(block);
                    continue;
                }
            };
            body[value].block = current;
            let callee = matches!(body[value].op, Op::Invoke(..)).then(|| {
                body.resolve_list(body[value].operands);
                let Site { depth, loop_depth, is_cold, frequency } = site;
                choose(body, value, CallContext { depth, loop_depth, is_cold, size, frequency })
            });
            match callee.flatten().filter(|callee| !callee.access.contains(Access::SYNCHRONIZED)) {
                None => body[current].instructions.push(value),
                Some(callee) => {
                    self.sites.compute(callee, Site { depth: site.depth + 1, ..site });
                    let items = self.copier.splice(body, value, callee, &self.sites);
                    size =
                        size + items.iter().filter(|item| matches!(item, Item::Instruction(..))).count() - 1;
                    self.pending.extend(items.iter().rev());
                    has_inlined = true;
                }
            }
        }
        std::mem::swap(&mut body.layout, &mut self.layout);
        if has_inlined {
            body.has_monitors = has_monitors;
            self.tidy(body);
        }
        has_inlined
    }

    fn take_code(&mut self, body: &mut Body) {
        self.sites.compute(body, Site { depth: 0, loop_depth: 0, is_cold: false, frequency: 1.0 });
        self.pending.clear();
        self.layout.clear();
        for index in (0..body.layout.len()).rev() {
            let block = body.layout[index];
            let site = self.sites.of(block);
            self.pending
                .extend(body[block].instructions.drain(..).rev().map(|it| Item::Instruction(it, site)));
            self.pending.push(Item::Block(block));
        }
    }

    /// A callee that cannot throw leaves handlers unreachable, and one that never returns the code after it.
    fn tidy(&mut self, body: &mut Body) {
        body.prune_catch_edges();
        body.sweep();
        self.cfg.compute(body);
        body.remove_unreachable(&self.cfg);
        self.parameters.remove(body, &self.cfg);
    }
}
