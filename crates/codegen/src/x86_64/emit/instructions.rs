//! What each machine instruction is on its usual path.

use cortado_abi::{
    ARRAY_LENGTH_OFFSET, CARD_SHIFT, CARD_TABLE, CLASS_OFFSET, DIRTY_CARD, REFERENCE_SHIFT, symbol,
};

use super::Emitter;
use crate::Global;
use crate::x86_64::convention::{ALLOCATION_END, ALLOCATION_TOP, FLOAT_SCRATCH, POLL, SCRATCH};
use crate::x86_64::encode::{self, Alu, Shift, Unary};
use crate::x86_64::inst::{Arg, Comparer, Inst, Predicate};
use crate::x86_64::operand::{Address, Flags, Operand, Size};
use crate::x86_64::vex;

impl Emitter<'_> {
    pub(super) fn instruction(&mut self, inst: &Inst) {
        match *inst {
            Inst::Move(size, from) => {
                let from = self.operand(from);
                self.out.mov(size, self.result(), from);
            }
            Inst::Op(opcode, size, from) | Inst::Merge(opcode, size, from) => {
                let (to, from) = (self.result(), self.operand(from));
                if matches!(inst, Inst::Merge(..)) && from != to.into() {
                    self.out.op(encode::XORPS, Size::Dword, to, to);
                }
                self.out.op(opcode, size, to, from);
            }
            Inst::Lea(size, place) => self.out.lea(size, self.result(), self.address(place)),
            Inst::Add(size, addend) if self.result() != self.register(0) => {
                self.out.lea(size, self.result(), Address::at(self.register(0), addend));
            }
            Inst::Add(size, addend) => self.alu(Alu::Add, size, self.result().into(), addend.into()),
            Inst::Sum(size) => self.sum(size),
            Inst::Alu(op, size, right) => {
                let other = self.other_operand(right);
                self.alu(op, size, self.result().into(), other);
            }
            Inst::Combine(opcode, size, right) => {
                let other = self.other_operand(right);
                self.out.op(opcode, size, self.result(), other);
            }
            Inst::Three(op, size, other) => {
                let other = self.operand(other);
                self.out.three(op, size, self.result(), self.register(0), other);
            }
            Inst::MultiplyAdd(size, factor) => {
                let (op, factor) =
                    (vex::MULTIPLY_ADD[usize::from(size == Size::Qword)], self.operand(factor));
                self.out.three(op, size, self.result(), self.register(1), factor);
            }
            Inst::Extreme { is_maximum, size } => self.extreme(is_maximum, size),
            Inst::Round(rounding) => self.out.round(rounding, self.result(), self.register(0)),
            Inst::RotateRight(size, distance) => {
                self.out.rotate_right(size, self.result(), self.register(0), distance)
            }
            Inst::SwapBytes(size) => self.out.swap_bytes(size, self.result()),
            Inst::MultiplyBy(size, from, factor) => {
                let from = self.operand(from);
                self.out.multiply_by(size, self.result(), from, factor);
            }
            Inst::Unary(op, size) => self.out.unary(op, size, self.result()),
            Inst::Shift(op, size, distance) => {
                self.out.shift(op, size, self.result(), distance);
                if op != Shift::Rol && distance.is_some() {
                    self.state.tested = Some((self.out.mark(), self.result(), size));
                }
            }
            Inst::Divide { size, may_overflow } => self.divide(size, may_overflow),
            Inst::MultiplyHigh(factor) => {
                let factor = self.operand(factor);
                self.out.unary(Unary::Imul, Size::Qword, factor);
            }
            Inst::LeadingZeros(size, from) => self.count_zeros(size, from, true),
            Inst::TrailingZeros(size, from) => self.count_zeros(size, from, false),
            Inst::Truncate { from, to } => {
                self.out.op(
                    encode::TRUNCATE[usize::from(from == Size::Qword)],
                    to,
                    self.result(),
                    self.register(0),
                );
                // What does not fit gives the least integer, which alone overflows here.
                self.out.alu(Alu::Cmp, to, self.result(), 1);
                let resume = self.detour(Flags::Overflow);
                self.out.bind(resume);
            }
            Inst::ToBits(size) => {
                self.out.op(
                    encode::TO_BITS[usize::from(size == Size::Qword)],
                    size,
                    self.register(0),
                    self.result(),
                );
            }
            Inst::Sign(predicate, is_negated) => self.sign(predicate, is_negated),
            Inst::Set(predicate) => {
                let (flags, to) = (self.test(predicate), self.result());
                self.out.set(flags, to);
                self.out.op(encode::MOVZX_BYTE, Size::Dword, to, to);
            }
            Inst::Select(predicate, size) => self.select(predicate, size),
            Inst::LoadReference(place) => {
                self.out.mov(Size::Dword, self.result(), self.address(place));
                self.out.shift(Shift::Shl, Size::Qword, self.result(), Some(REFERENCE_SHIFT as u8));
                self.state.tested = Some((self.out.mark(), self.result(), Size::Qword));
            }
            Inst::Store { size, to, from, marks_card } => {
                let (to, from) = (self.address(to), self.operand(from));
                self.copy(size, to.into(), from);
                if marks_card {
                    self.mark_card(to);
                }
            }
            Inst::Update(op, size, to, from) => {
                let from = self.operand(from);
                self.alu(op, size, self.address(to).into(), from);
            }
            Inst::Atomic { opcode, size, to, marks_card } => {
                // First, since the result may take a register of the address.
                if marks_card {
                    self.mark_card(self.address(to));
                }
                self.out.op(opcode, size, self.register(0), self.address(to));
            }
            Inst::Fence => self.out.fence(),
            Inst::KeepAlive => {}
            Inst::Kernel(ref kernel) => self.kernel(kernel),
            Inst::Call(target) => self.call(target),
            Inst::CallIndirect => {
                self.out.call_register(self.register(0));
                self.record_site();
            }
            Inst::Trap(predicate, method) => {
                let flags = self.test(predicate);
                self.trap(flags, method);
            }
            Inst::CallIf(predicate, method) => {
                let flags = self.test(predicate);
                self.call_if(flags, method);
            }
            Inst::Poll => {
                self.out.alu(Alu::Cmp, Size::Dword, POLL, 0);
                self.call_if(Flags::NotEqual, Global::runtime(symbol::POLL));
            }
            Inst::Allocate { class, size, length } => self.allocate(class, size, length),
            Inst::Jump(target) => self.jump(self.label(target)),
            Inst::Branch(predicate, targets) => self.branch(targets, |this| this.test(predicate).into()),
            Inst::Switch { default, ref cases } => self.switch(default, cases.clone()),
            Inst::Return => self.leave(),
        }
    }

    /// Of the first operand and `right`, the one whose register is not the result's.
    pub(super) fn other_operand(&mut self, right: Arg) -> Operand {
        let left = self.operand(Arg::Operand(0));
        if left == self.result().into() { self.operand(right) } else { left }
    }

    fn alu(&mut self, op: Alu, size: Size, to: Operand, from: Operand) {
        match (op, from) {
            (Alu::Add, Operand::Immediate(1)) => self.out.unary(Unary::Inc, size, to),
            (Alu::Add, Operand::Immediate(-1)) | (Alu::Sub, Operand::Immediate(1)) => {
                self.out.unary(Unary::Dec, size, to)
            }
            _ => self.out.alu(op, size, to, from),
        }
        if let Operand::Register(register) = to {
            self.state.tested = Some((self.out.mark(), register, size));
        }
    }

    fn sum(&mut self, size: Size) {
        let (to, left) = (self.result(), self.register(0));
        match self.operand(Arg::Operand(1)) {
            right if to == left => self.alu(Alu::Add, size, to.into(), right),
            Operand::Register(right) if to != right => {
                self.out.lea(size, to, Address::indexed(Some(left), right, 0))
            }
            right => {
                self.copy(size, to.into(), right);
                self.alu(Alu::Add, size, to.into(), left.into());
            }
        }
    }

    /// The processor faults on the least integer by -1, so -1 goes out of line.
    fn divide(&mut self, size: Size, may_overflow: bool) {
        let divisor = self.operand(Arg::Operand(1));
        let resume = may_overflow.then(|| {
            self.out.alu(Alu::Cmp, size, divisor, -1);
            self.detour(Flags::Equal)
        });
        self.out.extend_sign(size);
        self.out.unary(Unary::Idiv, size, divisor);
        resume.into_iter().for_each(|resume| self.out.bind(resume));
    }

    /// A scan gives the number of the bit that it finds, and nothing for zero.
    fn count_zeros(&mut self, size: Size, from: Arg, is_leading: bool) {
        let (to, from, bits) = (self.result(), self.operand(from), 8 << size as u8);
        self.out.mov(Size::Dword, SCRATCH, if is_leading { 2 * bits - 1 } else { bits });
        self.out.op(if is_leading { encode::BSR } else { encode::BSF }, size, to, from);
        self.out.cmov(Flags::Equal, Size::Dword, to, SCRATCH);
        if is_leading {
            self.out.alu(Alu::Xor, Size::Dword, to, bits - 1);
        }
    }

    /// Of two zeros the processor gives the second, so it is asked both ways and the signs are combined.
    fn extreme(&mut self, is_maximum: bool, size: Size) {
        let (to, other, wide) =
            (self.result(), self.other_operand(Arg::Operand(1)), usize::from(size == Size::Qword));
        let (pick, combine) =
            if is_maximum { (encode::MAX, encode::ANDPS) } else { (encode::MIN, encode::ORPS) };
        self.out.op(encode::UCOMI[wide], Size::Dword, to, other);
        let resume = self.detour(Flags::Parity);
        self.out.op(encode::MOVAPS, Size::Dword, FLOAT_SCRATCH, other);
        self.out.op(pick[wide], Size::Dword, FLOAT_SCRATCH, to);
        self.out.op(pick[wide], Size::Dword, to, other);
        self.out.op(combine, Size::Dword, to, FLOAT_SCRATCH);
        self.out.bind(resume);
    }

    fn sign(&mut self, predicate: Predicate, is_negated: bool) {
        let to = self.result();
        self.test(predicate);
        if predicate.comparer == Comparer::Ucomi {
            self.out.set(Flags::Above, to);
            self.out.alu(Alu::Sbb, Size::Byte, to, 0);
        } else {
            self.out.set(Flags::Greater, to);
            self.out.set(Flags::Less, SCRATCH);
            self.out.alu(Alu::Sub, Size::Byte, to, SCRATCH);
        }
        if is_negated {
            self.out.unary(Unary::Neg, Size::Byte, to);
        }
        self.out.op(encode::MOVSX_BYTE, Size::Dword, to, to);
    }

    fn select(&mut self, predicate: Predicate, size: Size) {
        let (flags, to, last) = (self.test(predicate), self.result(), self.locations.len() as u16 - 1);
        let (if_true, if_false) = (self.register(last - 2), self.register(last - 1));
        let (flags, other) = if to == if_false { (flags, if_true) } else { (flags.negated(), if_false) };
        if to.is_sse() {
            let done = self.out.new_label();
            self.out.jump(Some(flags.negated()), done);
            self.copy(size, to.into(), other.into());
            self.out.bind(done);
        } else {
            self.out.cmov(flags, size, to, other);
        }
    }

    fn mark_card(&mut self, field: Address) {
        self.out.lea(Size::Qword, SCRATCH, field);
        self.out.shift(Shift::Shr, Size::Qword, SCRATCH, Some(CARD_SHIFT as u8));
        self.out.mov(Size::Byte, Address::at(SCRATCH, CARD_TABLE as i32), i32::from(DIRTY_CARD));
    }

    fn allocate(&mut self, class: Arg, size: Arg, length: Option<Arg>) {
        let object = self.result();
        let end = match size {
            Arg::Immediate(size) => Address::at(object, size),
            Arg::Operand(size) => Address::indexed(Some(object), self.register(size), 0),
            _ => panic!("{size:?} is no size"),
        };
        self.out.mov(Size::Qword, object, ALLOCATION_TOP);
        self.out.lea(Size::Qword, SCRATCH, end);
        self.out.alu(Alu::Cmp, Size::Qword, SCRATCH, ALLOCATION_END);
        let resume = self.detour_to_call(Flags::Above, Global::runtime(symbol::ALLOCATE));
        self.out.mov(Size::Qword, ALLOCATION_TOP, SCRATCH);
        for (offset, arg) in [(CLASS_OFFSET, Some(class)), (ARRAY_LENGTH_OFFSET, length)] {
            if let Some(operand) = arg.map(|arg| self.operand(arg)) {
                self.out.mov(Size::Dword, Address::at(object, offset as i32), operand);
            }
        }
        self.out.bind(resume);
    }
}
