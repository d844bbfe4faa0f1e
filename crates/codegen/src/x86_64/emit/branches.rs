//! Comparisons, and jumps by table.

use super::Emitter;
use crate::buffer::Label;
use crate::x86_64::convention::SCRATCH;
use crate::x86_64::encode::{self, Alu};
use crate::x86_64::inst::{Comparer, Predicate};
use crate::x86_64::operand::{Address, Flags, Operand, Size};

impl Emitter<'_> {
    /// Gives the flags that are set if the predicate holds.
    pub(super) fn test(&mut self, predicate: Predicate) -> Flags {
        let Predicate { comparer, size, left, right, flags } = predicate;
        let (left, right) = (self.operand(left), self.operand(right));
        let is_equality = matches!(flags, Flags::Equal | Flags::NotEqual);
        match (comparer, left, right) {
            (Comparer::Cmp, Operand::Register(register), Operand::Immediate(0)) => {
                let is_tested = self.state.tested == Some((self.out.mark(), register, size));
                match flags {
                    Flags::Equal | Flags::NotEqual if is_tested => {}
                    Flags::Less if is_tested => return Flags::Sign,
                    Flags::GreaterOrEqual if is_tested => return Flags::NoSign,
                    _ => self.out.test(size, register, register),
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

    pub(super) fn jump_by_table(&mut self, table: Label, first: i32, span: i32, default: Label) {
        let (key, entry) = (self.register(0), self.register(1));
        self.out.lea(Size::Dword, entry, Address::at(key, first.wrapping_neg()));
        self.out.alu(Alu::Cmp, Size::Dword, entry, span);
        self.out.jump(Some(Flags::AboveOrEqual), default);
        self.out.lea(Size::Qword, SCRATCH, Operand::Local(table));
        self.out.op(encode::MOVSXD, Size::Qword, entry, Address::indexed(Some(SCRATCH), entry, 2));
        self.out.alu(Alu::Add, Size::Qword, entry, SCRATCH);
        self.out.jump_register(entry);
    }
}
