//! The order of blocks in the output, and the stretches of it across which the operand stack can be kept.
//!
//! The order is topological, and otherwise the source's. So only edges that close a cycle go backwards,
//! which HotSpot demands of any jump that an uninitialized object crosses.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cortado_ir::{Block, Body, Cfg, Op, refill};
use cranelift_entity::EntityRef;

/// How many blocks a value on the stack may skip at once.
const REGION_REACH: usize = 64;

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// The nearest earlier place such that control enters the code between only there, and leaves it only
    /// here or by leaving the method or throwing. What is on the stack there is still on it here.
    pub head: Option<usize>,
    /// The first place of the chain of heads. Places with one region share their operand stack.
    pub region: usize,
    /// For a region's first place, its last.
    pub region_end: usize,
    /// `None` for the entry, handlers, loop headers and barriers, where the stack starts afresh.
    earliest_source: Option<usize>,
    /// `usize::MAX` if it jumps backwards.
    latest_target: usize,
}

#[derive(Default)]
pub(super) struct Layout {
    pub order: Vec<Block>,
    /// Parallel to `order`.
    pub places: Vec<Place>,
    /// By block.
    keys: Vec<u32>,
    place_of: Vec<usize>,
    waiting: Vec<u32>,
    ready: BinaryHeap<Reverse<(u32, Block)>>,
}

impl Layout {
    pub fn note_source_order(&mut self, body: &Body) {
        refill(&mut self.keys, body.block_count(), 0);
        for (index, block) in body.layout.iter().enumerate() {
            self.keys[block.index()] = 2 * index as u32 + 1;
        }
    }

    /// Smaller for blocks that come earlier in the source.
    #[inline]
    pub fn key(&self, block: Block) -> u32 {
        self.keys[block.index()]
    }

    pub fn place_before(&mut self, new: Block, old: Block) {
        self.keys.resize(self.keys.len().max(new.index() + 1), 0);
        self.keys[new.index()] = self.key(old) - 1;
    }

    #[inline]
    pub fn place_of(&self, block: Block) -> usize {
        self.place_of[block.index()]
    }

    #[inline]
    pub fn region_of(&self, block: Block) -> usize {
        self.places[self.place_of(block)].region
    }

    /// Nothing is kept on the stack across the start of a block that `is_barrier`.
    pub fn compute(&mut self, body: &Body, cfg: &Cfg, is_barrier: impl Fn(Block) -> bool) {
        self.sort(body, cfg);
        self.places.clear();
        for (index, &block) in self.order.iter().enumerate() {
            let sources = cfg.incoming(block).iter().map(|incoming| self.place_of(incoming.from));
            let starts_afresh = cfg.is_handler(body, block) || cfg.is_loop_header(block) || is_barrier(block);
            let targets = body[block]
                .edges
                .iter()
                .filter(|edge| !edge.is_catch())
                .map(|edge| self.place_of(edge.target));
            let latest_target = targets.map(|target| if target > index { target } else { usize::MAX }).max();
            let earliest_source = sources.min().filter(|_| !starts_afresh);
            let head = earliest_source.and_then(|earliest| self.find_head(index, earliest));
            let region = head.map_or(index, |head| self.places[head].region);
            let latest_target = latest_target.unwrap_or(0);
            self.places.push(Place { head, region, region_end: index, earliest_source, latest_target });
            self.places[region].region_end = index;
        }
    }

    fn find_head(&self, index: usize, mut earliest: usize) -> Option<usize> {
        for between in (0..index).rev().take(REGION_REACH) {
            let place = &self.places[between];
            if place.latest_target > index {
                return None;
            }
            if between == earliest {
                return Some(between);
            }
            earliest = earliest.min(place.earliest_source?);
        }
        None
    }

    fn sort(&mut self, body: &Body, cfg: &Cfg) {
        refill(&mut self.place_of, body.block_count(), 0);
        refill(&mut self.waiting, body.block_count(), 0);
        for &block in cfg.reverse_postorder() {
            let forward =
                cfg.incoming(block).iter().filter(|incoming| !cfg.is_retreating(incoming.from, block));
            self.waiting[block.index()] = forward.count() as u32;
        }
        self.order.clear();
        let mut next = Some(Block::ENTRY);
        while let Some(block) = next.take().or_else(|| self.ready.pop().map(|Reverse((_, block))| block)) {
            self.place_of[block.index()] = self.order.len();
            self.order.push(block);
            for edge in body[block].edges.iter().filter(|edge| !cfg.is_retreating(block, edge.target)) {
                self.waiting[edge.target.index()] -= 1;
                if self.waiting[edge.target.index()] > 0 {
                    continue;
                }
                // The earliest successor that is ready comes next, and needs no jump.
                let mut later = Some(edge.target);
                let may_fall = !edge.is_catch() && !matches!(body.exit(block), Op::Switch(_));
                if may_fall && next.is_none_or(|other| self.key(edge.target) < self.key(other)) {
                    std::mem::swap(&mut later, &mut next);
                }
                self.ready.extend(later.map(|block| Reverse((self.keys[block.index()], block))));
            }
        }
    }
}
