//! Calls, and the rare cases of instructions.

use super::Emitter;
use crate::Global;
use crate::buffer::Label;
use crate::x86_64::convention::{FLOAT_SCRATCH, JAVA_SP};
use crate::x86_64::encode::{self, Alu, Unary};
use crate::x86_64::inst::{Arg, Inst};
use crate::x86_64::operand::{Flags, RAX, RDX, RSP, Size};

impl Emitter<'_> {
    pub(super) fn call(&mut self, target: Global) {
        if matches!(target, Global::Runtime(_)) {
            self.out.mov(Size::Qword, JAVA_SP, RSP);
        }
        self.out.call(target);
        self.record_site();
    }

    pub(super) fn rare_case(&mut self, resume: Label) {
        match self.ir.instructions[self.index].op {
            Inst::Divide { size, .. } => {
                self.out.unary(Unary::Neg, size, RAX);
                self.out.alu(Alu::Xor, Size::Dword, RDX, RDX);
            }
            Inst::Truncate { from, to } => self.saturate(from, to, resume),
            // The sum is the NaN.
            Inst::Extreme { size, .. } => {
                let other = self.other_operand(Arg::Operand(1));
                self.out.op(encode::ADD[usize::from(size == Size::Qword)], Size::Dword, self.result(), other);
            }
            ref other => unreachable!("{other:?} has no rare case"),
        }
    }

    /// The result is the least integer, which is right for a negative number (JLS 5.1.3).
    fn saturate(&mut self, from: Size, to: Size, resume: Label) {
        let (result, nan) = (self.result(), self.out.new_label());
        self.out.op(encode::XORPS, Size::Dword, FLOAT_SCRATCH, FLOAT_SCRATCH);
        self.out.op(
            encode::UCOMI[usize::from(from == Size::Qword)],
            Size::Dword,
            self.register(0),
            FLOAT_SCRATCH,
        );
        self.out.jump(Some(Flags::Parity), nan);
        self.out.jump(Some(Flags::Below), resume);
        self.out.unary(Unary::Not, to, result);
        self.out.jump(None, resume);
        self.out.bind(nan);
        self.out.alu(Alu::Xor, Size::Dword, result, result);
    }
}
