//! Comparisons, and the jumps that end blocks.

use std::ops::Range;

use super::Emitter;
use crate::x86_64::buffer::Label;
use crate::x86_64::convention::SCRATCH;
use crate::x86_64::encode::{self, Alu};
use crate::x86_64::inst::{Comparer, Inst, Predicate, Target};
use crate::x86_64::operand::{Address, Flags, Operand, Size};

/// Up to this many cases are tried one by one.
const MAX_LINEAR_CASES: usize = 4;
/// A table may have this many entries for each case. Searching takes about ten bytes for one.
const MAX_TABLE_SPARSITY: i64 = 5;

impl Emitter<'_> {
    /// Gives the flags that are set if the predicate holds.
    pub(super) fn test(&mut self, predicate: Predicate) -> Flags {
        let Predicate { comparer, size, left, right, flags } = predicate;
        let (left, right) = (self.operand(left), self.operand(right));
        let is_equality = matches!(flags, Flags::Equal | Flags::NotEqual);
        match (comparer, left, right) {
            (Comparer::Cmp, Operand::Register(register), Operand::Immediate(0)) => {
                if !is_equality || self.tested != Some((self.out.mark(), register, size)) {
                    self.out.test(size, register, register);
                }
            }
            (Comparer::Cmp, ..) => self.out.alu(Alu::Cmp, size, left, right),
            (Comparer::Test, ..) => self.out.test(size, left, right),
            (Comparer::Ucomi, Operand::Register(left), _) => {
                self.out.op(encode::UCOMI[usize::from(size == Size::Qword)], Size::Dword, left, right);
                // NaN sets the zero flag, but also the carry. The sum is zero only for equal numbers.
                if is_equality {
                    self.out.set(Flags::NotEqual, SCRATCH);
                    self.out.alu(Alu::Adc, Size::Byte, SCRATCH, 0);
                }
            }
            (Comparer::Ucomi, ..) => panic!("{left:?} is no register"),
        }
        flags
    }

    #[inline]
    pub(super) fn label(&self, target: Target) -> Label {
        Label(self.order.resolve(target))
    }

    /// As the last thing in a block.
    pub(super) fn jump(&mut self, target: Label) {
        if self.next_block == Some(target) {
            return;
        }
        // An epilogue is hardly longer than a jump to one.
        let first = self.ir.function.insts(target.0 as usize).start;
        if matches!(self.ir.instructions[first].op, Inst::Return)
            && self.allocation.moves_before(first).is_empty()
        {
            return self.epilogue();
        }
        self.out.jump(None, target);
    }

    pub(super) fn branch(&mut self, predicate: Predicate, targets: [Target; 2]) {
        let [taken, other] = targets.map(|target| self.label(target));
        if taken == other {
            return self.jump(taken);
        }
        let flags = self.test(predicate);
        // Failing a fall-through, the more deeply nested block is likelier, and gets the first jump.
        let depth = |label: Label| self.layout.loops.depth(self.layout.order[label.0 as usize]);
        if self.next_block == Some(taken) || self.next_block != Some(other) && depth(other) > depth(taken) {
            self.out.jump(Some(flags.negated()), other);
            self.jump(taken);
        } else {
            self.out.jump(Some(flags), taken);
            self.jump(other);
        }
    }

    pub(super) fn switch(&mut self, default: Target, cases: Range<usize>) {
        let default = self.label(default);
        let cases = self.cases[cases].iter().map(|&(key, target)| (key, self.label(target)));
        let cases: Vec<_> = cases.filter(|&(_, target)| target != default).collect();
        if self.search(&cases, default) {
            self.jump(default);
        }
    }

    /// A binary search, down to runs that are short or dense. Returns whether it falls out for the default.
    fn search(&mut self, cases: &[(i32, Label)], default: Label) -> bool {
        let key = self.register(0);
        if cases.len() <= MAX_LINEAR_CASES {
            for &(case, target) in cases {
                self.out.alu(Alu::Cmp, Size::Dword, key, case);
                self.out.jump(Some(Flags::Equal), target);
            }
            return true;
        }
        let span = i64::from(cases[cases.len() - 1].0) - i64::from(cases[0].0) + 1;
        if span <= MAX_TABLE_SPARSITY * cases.len() as i64 {
            self.table(cases, span as i32, default);
            return false;
        }
        let (middle, above) = (cases.len() / 2, self.out.new_label());
        self.out.alu(Alu::Cmp, Size::Dword, key, cases[middle].0);
        self.out.jump(Some(Flags::Greater), above);
        self.out.jump(Some(Flags::Equal), cases[middle].1);
        if self.search(&cases[..middle], default) {
            self.out.jump(None, default);
        }
        self.out.bind(above);
        self.search(&cases[middle + 1..], default)
    }

    fn table(&mut self, cases: &[(i32, Label)], span: i32, default: Label) {
        let (key, entry, first, table) =
            (self.register(0), self.register(1), cases[0].0, self.out.new_label());
        self.out.lea(Size::Dword, entry, Address::at(key, first.wrapping_neg()));
        self.out.alu(Alu::Cmp, Size::Dword, entry, span);
        self.out.jump(Some(Flags::AboveOrEqual), default);
        self.out.lea(Size::Qword, SCRATCH, Operand::Local(table));
        self.out.op(encode::MOVSXD, Size::Qword, entry, Address::indexed(Some(SCRATCH), entry, 2));
        self.out.alu(Alu::Add, Size::Qword, entry, SCRATCH);
        self.out.jump_register(entry);
        let start = self.data.entries.len();
        self.data.entries.resize(start + span as usize, (table, default));
        cases
            .iter()
            .for_each(|&(case, target)| self.data.entries[start + (case - first) as usize].1 = target);
    }
}
