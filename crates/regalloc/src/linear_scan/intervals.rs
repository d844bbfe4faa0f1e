//! Each variable's exact live ranges and its uses.
//!
//! Liveness walks back from the uses of one variable to its definition, so it is exact in irreducible loops
//! and costs as much as the variable is live. The bit sets of [`crate::Liveness`] cost blocks times
//! variables, which inlining makes too much. A catch edge counts as leaving from the end of its block.

use cranelift_entity::EntityRef;

use super::flow::{Flow, NONE, early, late};
use super::lists::{Lists, refill};
use super::{Constraint, Function, Reg, Role, Var};

/// Positions. A range ends just after the read that kills it.
#[derive(Clone, Copy, Debug)]
pub(super) struct LiveRange {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Use {
    pub position: u32,
    pub fixed: Option<Reg>,
    wants_register: bool,
}

#[derive(Default)]
pub(super) struct Intervals {
    /// By variable: a position, or [`NONE`].
    definitions: Vec<u32>,
    ranges: Lists<LiveRange>,
    /// Those that gain from a register, one for each instruction.
    uses: Lists<Use>,
    /// By variable: the parameter or two-address result that it becomes.
    heirs: Vec<Option<Var>>,
    /// By position and class: how many variables are live. Empty without loops.
    pub pressure: Vec<[i32; 2]>,
    pairs: Vec<(u32, Use)>,
    reads: Lists<Use>,
    walk: Walk,
}

/// The blocks in which one variable is live.
#[derive(Default)]
struct Walk {
    blocks: Vec<u64>,
    /// The indices of the words of `blocks` that are not 0.
    words: Vec<u32>,
    /// By block: where the variable's range in it ends.
    ends: Vec<u32>,
    pending: Vec<usize>,
}

impl Intervals {
    pub fn compute(&mut self, function: &Function, flow: &Flow) {
        self.collect(function);
        self.reads.group(function.vars.len(), &self.pairs);
        self.ranges.clear();
        self.uses.clear();
        refill(&mut self.walk.blocks, function.block_count().div_ceil(64), 0);
        self.walk.ends.resize(function.block_count(), 0);
        for (var, data) in function.vars.iter() {
            self.add_uses(var);
            if !data.is_constant {
                self.add_ranges(function, flow, var);
            }
            self.ranges.close();
        }
        self.find_heirs(function);
        self.pressure.clear();
        if !flow.loops.is_empty() {
            self.count_pressure(function);
        }
    }

    fn collect(&mut self, function: &Function) {
        refill(&mut self.definitions, function.vars.len(), NONE);
        self.pairs.clear();
        let mut define = |var: Var, position| {
            let is_first = std::mem::replace(&mut self.definitions[var.index()], position) == NONE;
            assert!(is_first && !function.vars[var].is_constant, "{var} is constant or defined twice");
        };
        for block in 0..function.block_count() {
            let insts = function.insts(block);
            let incoming = function.incoming(block).iter().map(|(var, _)| var);
            function.params(block).iter().chain(incoming).for_each(|&var| define(var, early(insts.start)));
            for inst in insts.clone() {
                for operand in function.operands(inst) {
                    let position = if operand.role == Role::Use { early(inst) } else { late(inst) };
                    if !operand.is_use() {
                        define(operand.var, position);
                        continue;
                    }
                    let (fixed, wants_register) = match operand.constraint {
                        Constraint::Fixed(reg) => (Some(reg), true),
                        Constraint::Register | Constraint::RegisterOrSlot | Constraint::Stack(_) => {
                            (None, true)
                        }
                        _ => (None, false),
                    };
                    self.pairs.push((operand.var.as_u32(), Use { position, fixed, wants_register }));
                }
            }
            for edge in function.edges_from(block) {
                let read = Use { position: late(insts.end - 1), fixed: None, wants_register: !edge.is_catch };
                self.pairs.extend(function.args(edge).iter().map(|arg| (arg.as_u32(), read)));
            }
        }
    }

    fn add_uses(&mut self, var: Var) {
        for &read in self.reads.get(var.index()).iter().filter(|read| read.wants_register) {
            match self.uses.last_of_open() {
                Some(last) if last.position / 2 == read.position / 2 => {
                    (last.position, last.fixed) =
                        (last.position.max(read.position), last.fixed.or(read.fixed));
                }
                _ => self.uses.items.push(read),
            }
        }
        self.uses.close();
    }

    fn add_ranges(&mut self, function: &Function, flow: &Flow, var: Var) {
        let (start, reads) = (self.definitions[var.index()], self.reads.get(var.index()));
        let (Some(first), Some(last)) = (reads.first(), reads.last()) else {
            // A result needs a register even if nothing reads it. A parameter does not.
            if start != NONE && start % 2 == 1 {
                self.ranges.items.push(LiveRange { start, end: start + 1 });
            }
            return;
        };
        assert!(start != NONE, "{var} has no definition");
        let home = flow.block_at(start);
        if flow.block_at(first.position) == home && flow.block_at(last.position) == home {
            assert!(start <= first.position, "{var} is read before its definition");
            let end = reads.iter().fold(0, |end, read| end.max(read.position + 1));
            return self.ranges.items.push(LiveRange { start, end });
        }
        let walk = &mut self.walk;
        walk.reach(home, start + 1);
        walk.pending.clear();
        reads.iter().for_each(|read| walk.reach(flow.block_at(read.position), read.position + 1));
        while let Some(block) = walk.pending.pop() {
            assert!(block != 0, "{var} is read on a path that does not define it");
            for source in flow.edges_to(function, block).map(|edge| edge.source as usize) {
                walk.reach(source, early(function.insts(source).end));
            }
        }
        walk.words.sort_unstable();
        for word in walk.words.drain(..).map(|word| word as usize) {
            while walk.blocks[word] != 0 {
                let block = word * 64 + walk.blocks[word].trailing_zeros() as usize;
                walk.blocks[word] &= walk.blocks[word] - 1;
                let start = if block == home { start } else { early(function.insts(block).start) };
                match self.ranges.last_of_open() {
                    Some(last) if last.end == start => last.end = walk.ends[block],
                    _ => self.ranges.items.push(LiveRange { start, end: walk.ends[block] }),
                }
            }
        }
    }

    fn find_heirs(&mut self, function: &Function) {
        refill(&mut self.heirs, function.vars.len(), None);
        for inst in 0..function.inst_count() {
            let operands = function.operands(inst);
            for result in operands {
                let inputs = match result.constraint {
                    Constraint::SameAs(index) => &operands[index.into()..][..1],
                    Constraint::SameAsEither(index) => &operands[index.into()..][..2],
                    _ => continue,
                };
                for input in inputs {
                    if self.live_until(input.var, late(inst)).is_none() {
                        self.heirs[input.var.index()] = Some(result.var);
                    }
                }
            }
        }
        for edge in function.edges.iter().filter(|edge| !edge.is_catch) {
            for (&arg, &param) in function.args(edge).iter().zip(function.params(edge.target as usize)) {
                if arg != param {
                    self.heirs[arg.index()] = Some(param);
                }
            }
        }
    }

    fn count_pressure(&mut self, function: &Function) {
        self.pressure.resize(2 * function.inst_count() + 1, [0; 2]);
        for (var, data) in function.vars.iter() {
            for range in self.ranges.get(var.index()) {
                self.pressure[range.start as usize][data.class as usize] += 1;
                self.pressure[range.end as usize][data.class as usize] -= 1;
            }
        }
        let mut live = [0; 2];
        for change in &mut self.pressure {
            live = [live[0] + change[0], live[1] + change[1]];
            *change = live;
        }
    }

    #[inline]
    pub fn definition(&self, var: Var) -> u32 {
        self.definitions[var.index()]
    }

    #[inline]
    pub fn is_param(&self, var: Var) -> bool {
        self.definition(var).is_multiple_of(2)
    }

    /// In increasing order. A constant has none.
    #[inline]
    pub fn ranges(&self, var: Var) -> &[LiveRange] {
        self.ranges.get(var.index())
    }

    #[inline]
    pub fn uses(&self, var: Var) -> &[Use] {
        self.uses.get(var.index())
    }

    #[inline]
    pub fn uses_from(&self, var: Var, position: u32) -> &[Use] {
        let uses = self.uses(var);
        &uses[uses.partition_point(|found| found.position < position)..]
    }

    /// The end of the range that covers the position.
    #[inline]
    pub fn live_until(&self, var: Var, position: u32) -> Option<u32> {
        let ranges = self.ranges(var);
        let range = ranges.get(ranges.partition_point(|range| range.end <= position))?;
        (range.start <= position).then_some(range.end)
    }

    /// The same at the start of a block, for what is not its own parameter.
    #[inline]
    pub fn live_in_until(&self, var: Var, block_start: u32) -> Option<u32> {
        self.live_until(var, block_start).filter(|_| self.definition(var) != block_start)
    }

    /// The variable, and then the first few that it turns into. They gain from sharing a place.
    #[inline]
    pub fn lineage(&self, var: Var) -> impl Iterator<Item = Var> {
        const MAX_LINEAGE: usize = 8;
        std::iter::successors(Some(var), |var| self.heirs[var.index()]).take(MAX_LINEAGE)
    }
}

impl Walk {
    #[inline]
    fn reach(&mut self, block: usize, end: u32) {
        let (word, mask) = (&mut self.blocks[block / 64], 1 << (block % 64));
        if *word & mask != 0 {
            self.ends[block] = self.ends[block].max(end);
            return;
        }
        if *word == 0 {
            self.words.push(block as u32 / 64);
        }
        *word |= mask;
        self.ends[block] = end;
        self.pending.push(block);
    }
}
