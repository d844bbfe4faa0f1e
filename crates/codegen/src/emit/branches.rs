//! The jumps that end blocks.

use std::ops::Range;

use super::{Emit, Emitter, Flow};
use crate::buffer::{Jump, Label};
use crate::machine::Target;

/// Up to this many cases are tried one by one.
const MAX_LINEAR_CASES: usize = 4;
/// Up to this many are tried before the others, for being likely.
const MAX_LIKELY_CASES: usize = 2;
/// A table may have this many entries for each case. Searching takes about ten bytes for one.
const MAX_TABLE_SPARSITY: i64 = 5;

impl<I: Emit> Emitter<'_, I> {
    #[inline]
    pub fn label(&self, target: Target) -> Label {
        Label(self.order.resolve(target))
    }

    /// As the last thing in a block.
    pub fn jump(&mut self, target: Label) {
        if self.next_block == Some(target) {
            return;
        }
        // An epilogue is hardly longer than a jump to one.
        let first = self.ir.function.insts(target.0 as usize).start;
        if matches!(self.ir.instructions[first].op.flow(), Flow::Return)
            && self.allocation.moves_before(first).is_empty()
        {
            return self.leave();
        }
        self.out.jump(I::Jump::ALWAYS, target);
    }

    /// `test` compares, and gives the jump that is to reach the first target.
    pub fn branch(&mut self, targets: [Target; 2], test: impl FnOnce(&mut Self) -> I::Jump) {
        let [taken, other] = targets.map(|target| self.label(target));
        if taken == other {
            return self.jump(taken);
        }
        let jump = test(self);
        // Failing a fall-through, the likelier way gets the first jump.
        let is_unlikely = self.layout.frequencies.odds(self.layout.order[self.current.0 as usize], 0) < 0.5;
        if self.next_block == Some(taken) || self.next_block != Some(other) && is_unlikely {
            self.out.jump(jump.negated(), other);
            self.jump(taken);
        } else {
            self.out.jump(jump, taken);
            self.jump(other);
        }
    }

    pub fn switch(&mut self, default: Target, cases: Range<usize>) {
        let default = self.label(default);
        let mut cases: Vec<_> =
            self.cases[cases].iter().map(|&(key, target)| (key, self.label(target))).collect();
        self.try_likely_cases(&mut cases, default);
        cases.retain(|&(_, target)| target != default);
        if self.search(&cases, default) {
            self.jump(default);
        }
    }

    /// Tests first for each case that is taken as often as all that remain, and leaves it to the default afterwards.
    fn try_likely_cases(&mut self, cases: &mut [(i32, Label)], default: Label) {
        let (block, frequencies) = (self.layout.order[self.current.0 as usize], &self.layout.frequencies);
        let (odds, mut remaining) = (|index: usize| frequencies.odds(block, index + 1), 1.0);
        for _ in 0..MAX_LIKELY_CASES {
            let open = (0..cases.len()).filter(|&index| cases[index].1 != default);
            let likeliest = open.max_by(|&left, &right| odds(left).total_cmp(&odds(right)));
            let Some(index) = likeliest.filter(|&index| 2.0 * odds(index) > remaining) else { return };
            let [equal, _] = I::compare_key(self, cases[index].0);
            self.out.jump(equal, std::mem::replace(&mut cases[index].1, default));
            remaining -= odds(index);
        }
    }

    /// A binary search, down to runs that are short or dense. Returns whether it falls out for the default.
    fn search(&mut self, cases: &[(i32, Label)], default: Label) -> bool {
        if cases.len() <= MAX_LINEAR_CASES {
            for &(case, target) in cases {
                let [equal, _] = I::compare_key(self, case);
                self.out.jump(equal, target);
            }
            return true;
        }
        let span = i64::from(cases[cases.len() - 1].0) - i64::from(cases[0].0) + 1;
        if span <= MAX_TABLE_SPARSITY * cases.len() as i64 {
            self.table(cases, span as i32, default);
            return false;
        }
        let (middle, above) = (cases.len() / 2, self.out.new_label());
        let [equal, greater] = I::compare_key(self, cases[middle].0);
        self.out.jump(greater, above);
        self.out.jump(equal, cases[middle].1);
        if self.search(&cases[..middle], default) {
            self.out.jump(I::Jump::ALWAYS, default);
        }
        self.out.bind(above);
        self.search(&cases[middle + 1..], default)
    }

    fn table(&mut self, cases: &[(i32, Label)], span: i32, default: Label) {
        let (first, mut targets) = (cases[0].0, vec![default; span as usize]);
        cases.iter().for_each(|&(case, target)| targets[(case - first) as usize] = target);
        I::table(self, first, targets, default);
    }

    /// The label of four-byte distances from it to each target, which follow the code.
    pub fn trailing_table(&mut self, targets: Vec<Label>) -> Label {
        let label = self.out.new_label();
        self.data.tables.push((label, targets));
        label
    }
}
