//! Places webs so that stack-map frames are short too. A frame is short only if it differs from the one before
//! at the end of its list, so a slot in the middle is best reused for the same type, or not at all.
//!
//! Frames are taken in order, with a rough model of what each lists. Each web that begins before a frame gets
//! the slot that adds the fewest bytes to it and to the code.

use std::cmp::Reverse;

use cranelift_entity::EntityRef;

use super::{SHORT_SLOTS, SLOT_LIMIT, Slots};
use crate::{Function, Liveness, Var};

/// The most locals that a frame can append.
const SHORT_GROWTH: usize = 3;
/// About how many bytes a full frame has more than a short one: a fixed part, and some for each live local.
const FULL_FRAME_BYTES: u32 = 8;
const LOCAL_BYTES: u32 = 3;

/// A block that starts with a frame.
#[derive(Clone, Copy, Debug)]
pub struct FramedBlock {
    pub block: usize,
    /// The first block with an edge to it.
    pub earliest_source: usize,
}

/// Where frames will be, and what they will say.
#[derive(Default)]
pub struct FrameHints {
    /// In order, from the entry on.
    pub blocks: Vec<FramedBlock>,
    /// By variable. Equal for those that frames list alike, and never 0.
    pub types: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Listed {
    /// 0 if the slot is not listed.
    ty: usize,
    /// The position from which it holds that type.
    since: u32,
}

#[derive(Clone, Copy)]
struct Birth {
    web: usize,
    /// The first that lists it, or the next if none does.
    frame: usize,
    /// 0 if no frame lists it.
    ty: usize,
    last_frame: usize,
}

#[derive(Default)]
pub(super) struct FrameModel {
    /// By web.
    lifetimes: Vec<Birth>,
    births: Vec<Birth>,
    /// By slot.
    listed: Vec<Listed>,
    /// One more than the highest live slot of the previous frame, and of the present one so far.
    heights: [usize; 2],
    /// What it would cost to make the present frame a full one.
    penalty: u32,
}

impl Slots {
    /// Places the webs in `order`. Returns whether they fit.
    pub(super) fn place_for_frames(
        &mut self,
        order: &[usize],
        function: &Function,
        liveness: &Liveness,
        hints: &FrameHints,
    ) -> bool {
        let mut model = std::mem::take(&mut self.model);
        let live = |frame: usize| {
            let block = hints.blocks.get(frame).map(|framed| framed.block);
            block
                .into_iter()
                .flat_map(|block| liveness.live_in(block).chain(function.params(block).iter().copied()))
        };
        self.find_births(&mut model, order, function, hints, live);
        model.listed.clear();
        model.heights = [0; 2];
        let births = std::mem::take(&mut model.births);
        let (mut rest, mut fits) = (&births[..], true);
        for frame in 0..=hints.blocks.len() {
            let born =
                rest.split_off(..rest.partition_point(|birth| birth.frame == frame)).unwrap_or_default();
            let placed = live(frame).filter_map(|var| self.end_of(var));
            model.heights = [model.heights[1], placed.max().unwrap_or(0)];
            model.penalty = 0;
            if let Some(framed) = hints.blocks.get(frame) {
                let is_broken = model.forget_since(function.position(framed.earliest_source + 1));
                let is_changed = live(frame).any(|var| {
                    self.slot_of(var).is_some_and(|slot| {
                        slot < model.heights[0] && model.ty(slot) != hints.types[var.index()]
                    })
                });
                let is_full =
                    is_broken || is_changed || born.iter().filter(|it| it.ty != 0).count() > SHORT_GROWTH;
                model.penalty =
                    if is_full { 0 } else { FULL_FRAME_BYTES + LOCAL_BYTES * live(frame).count() as u32 };
            }
            fits &= born.iter().all(|birth| self.place_cheapest(birth, &mut model));
            for var in live(frame) {
                let web = &self.webs[self.webs[var.index()].parent];
                let Some(slot) = web.slot else { continue };
                let since = web.ranges.first().map_or(0, |range| range.start);
                model.list(slot, Listed { ty: hints.types[var.index()], since });
            }
        }
        self.model = FrameModel { births, ..model };
        fits
    }

    fn find_births<I: Iterator<Item = Var>>(
        &mut self,
        model: &mut FrameModel,
        order: &[usize],
        function: &Function,
        hints: &FrameHints,
        live: impl Fn(usize) -> I,
    ) {
        model.lifetimes.clear();
        for web in 0..function.vars.len() {
            self.webs.root(web);
            model.lifetimes.push(Birth { web, frame: 0, ty: 0, last_frame: 0 });
        }
        for frame in 0..hints.blocks.len() {
            for var in live(frame) {
                let birth = &mut model.lifetimes[self.webs[var.index()].parent];
                if birth.ty == 0 {
                    (birth.frame, birth.ty) = (frame, hints.types[var.index()]);
                }
                birth.last_frame = frame;
            }
        }
        model.births.clear();
        for &web in order {
            let mut birth = model.lifetimes[web];
            if birth.ty == 0 {
                let start = self.webs[web].ranges.first().map_or(0, |range| range.start);
                birth.frame = hints.blocks.partition_point(|framed| function.position(framed.block) <= start);
            }
            model.births.push(birth);
        }
        // What lives longest goes lowest, so that the others can be chopped.
        model.births.sort_unstable_by_key(|it| {
            (it.frame, Reverse(it.last_frame), Reverse(self.webs[it.web].weight), it.web)
        });
    }

    fn place_cheapest(&mut self, birth: &Birth, model: &mut FrameModel) -> bool {
        let (weight, width) = (self.webs[birth.web].weight, usize::from(self.webs[birth.web].data.width));
        let mut best: Option<(u32, usize)> = None;
        let candidates = (0..SHORT_SLOTS).chain(self.first_long_candidate(birth.web)..SLOT_LIMIT);
        for slot in candidates.filter(|&slot| self.is_free(birth.web, slot)) {
            let in_code = if slot < SHORT_SLOTS {
                0
            } else if slot <= u8::MAX.into() {
                weight
            } else {
                3 * weight
            };
            let in_frame = if model.disturbs(birth, slot) { model.penalty } else { 0 };
            best = Some(best.map_or((in_code + in_frame, slot), |best| best.min((in_code + in_frame, slot))));
            if in_frame == 0 {
                break;
            }
        }
        let Some((_, slot)) = best else { return false };
        if model.disturbs(birth, slot) {
            model.penalty = 0;
        }
        if birth.ty == 0 {
            model.listed.iter_mut().skip(slot).take(width).for_each(|listed| listed.ty = 0);
        } else {
            model.heights[1] = model.heights[1].max(slot + width);
        }
        self.occupy(birth.web, slot);
        true
    }

    fn slot_of(&self, var: Var) -> Option<usize> {
        self.webs[self.webs[var.index()].parent].slot
    }

    fn end_of(&self, var: Var) -> Option<usize> {
        Some(self.slot_of(var)? + usize::from(self.webs[var.index()].data.width))
    }
}

impl FrameModel {
    fn ty(&self, slot: usize) -> usize {
        self.listed.get(slot).map_or(0, |listed| listed.ty)
    }

    /// Whether a web in this slot changes the middle of the list.
    fn disturbs(&self, birth: &Birth, slot: usize) -> bool {
        slot < self.heights[0] && (birth.ty != 0 || slot < self.heights[1]) && self.ty(slot) != birth.ty
    }

    /// Drops what an edge from before `position` does not bring. Returns whether that was in the middle.
    fn forget_since(&mut self, position: u32) -> bool {
        let (shared, mut is_broken) = (self.heights[0].min(self.heights[1]), false);
        for (slot, listed) in
            self.listed.iter_mut().enumerate().filter(|(_, it)| it.ty != 0 && it.since >= position)
        {
            (listed.ty, is_broken) = (0, is_broken || slot < shared);
        }
        is_broken
    }

    fn list(&mut self, slot: usize, listed: Listed) {
        if self.ty(slot) != listed.ty {
            self.listed.resize(self.listed.len().max(slot + 1), Listed::default());
            self.listed[slot] = listed;
        }
    }
}
