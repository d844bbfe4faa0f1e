//! Coalescing. Variables joined by moves or hints form a web when their ranges do not overlap.

use std::ops::{Index, IndexMut, Range};

use cranelift_entity::EntityRef;

use crate::{Access, Function, Liveness, Var, VarData};

#[derive(Default)]
pub(crate) struct Web {
    /// Itself, for the variable that represents a web. The other fields hold only there.
    pub parent: usize,
    pub data: VarData,
    pub weight: u32,
    /// Sorted and disjoint.
    pub ranges: Vec<Range<u32>>,
    pub slot: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Webs {
    /// By variable. Those past the function's last keep their memory for later.
    webs: Vec<Web>,
}

impl Webs {
    pub fn start(&mut self, function: &Function, liveness: &Liveness) {
        if self.webs.len() < function.vars.len() {
            self.webs.resize_with(function.vars.len(), Web::default);
        }
        for (var, &data) in function.vars.iter() {
            let web = &mut self.webs[var.index()];
            (web.parent, web.data, web.weight, web.slot) = (var.index(), data, 0, None);
            web.ranges.clear();
            web.ranges.extend(liveness.ranges(var));
        }
        for block in 0..function.block_count() {
            for &(Access::Read(var) | Access::Write(var)) in function.accesses(block) {
                self.webs[var.index()].weight += 1;
            }
        }
    }

    pub fn coalesce(&mut self, function: &Function) {
        // Optional variables come last: leaving one out costs no more than its constant.
        for is_optional in [false, true] {
            for step in &function.moves {
                match step.from {
                    Some(from) if function.vars[from].is_optional == is_optional => self.unite(step.to, from),
                    _ => {}
                }
            }
            if !is_optional {
                function.hints.iter().for_each(|&(a, b)| self.unite(a, b));
            }
        }
        for step in &function.moves {
            let (to, from) = (self.root(step.to.index()), step.from.map(|from| self.root(from.index())));
            if from != Some(to) {
                self.webs[to].weight += 1;
                from.into_iter().for_each(|from| self.webs[from].weight += 1);
            }
        }
    }

    #[inline]
    pub fn root(&mut self, index: usize) -> usize {
        let mut root = index;
        while self.webs[root].parent != root {
            root = self.webs[root].parent;
        }
        self.webs[index].parent = root;
        root
    }

    pub fn unite(&mut self, a: Var, b: Var) {
        let (a, b) = (self.root(a.index()), self.root(b.index()));
        let Ok([mut large, mut small]) = self.webs.get_disjoint_mut([a, b]) else { return };
        if large.ranges.len() < small.ranges.len() {
            (large, small) = (small, large);
        }
        let place = |ranges: &[Range<u32>], range: &Range<u32>| {
            ranges.partition_point(|other| other.end <= range.start)
        };
        let overlaps = |range: &Range<u32>| {
            large.ranges.get(place(&large.ranges, range)).is_some_and(|other| other.start < range.end)
        };
        if large.data.fixed.is_some() && small.data.fixed.is_some() || small.ranges.iter().any(overlaps) {
            return;
        }
        for range in small.ranges.drain(..) {
            large.ranges.insert(place(&large.ranges, &range), range);
        }
        small.parent = large.parent;
        large.weight += small.weight;
        large.data.fixed = large.data.fixed.or(small.data.fixed);
        large.data.is_exclusive |= small.data.is_exclusive;
        large.data.is_optional &= small.data.is_optional;
    }
}

impl Index<usize> for Webs {
    type Output = Web;

    #[inline]
    fn index(&self, index: usize) -> &Web {
        &self.webs[index]
    }
}

impl IndexMut<usize> for Webs {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut Web {
        &mut self.webs[index]
    }
}
