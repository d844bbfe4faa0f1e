//! What each machine instruction is on its usual path.

use cortado_abi::{ARRAY_LENGTH_OFFSET, CARD_SHIFT, CLASS_OFFSET, symbol};

use super::Emitter;
use crate::aarch64::convention::{ALLOCATION_TOP, FLOAT_SCRATCH, POLL, SCRATCH, SECOND_SCRATCH, THREAD};
use crate::aarch64::encode::{Access, Alu, Choice, Convert, Ordered};
use crate::aarch64::inst::{Card, Input, Inst, Predicate, Update};
use crate::aarch64::jump::{Jump, When};
use crate::aarch64::operand::{Address, Extend, Flags, Register, Second, Shift, Size, ZERO};
use crate::aarch64::select::size_in_memory;
use crate::emit::Emit;
use crate::select::is_ordered;
use crate::{Global, RelocationKind};

impl Emitter<'_> {
    pub(super) fn instruction(&mut self, inst: &Inst) {
        match *inst {
            Inst::ZeroExtend => {
                self.out.alu(Alu::Orr, Size::Word, self.result(), ZERO, self.register(0).into())
            }
            Inst::ShiftedAddress(global) => {
                self.out.move_address(self.result(), RelocationKind::ShiftedAddress, global);
            }
            Inst::Alu(op, size, left, right) => {
                self.out.alu(op, size, self.result(), self.input(left), self.second(right));
            }
            Inst::Binary(op, size, left, right) => {
                self.out.binary(op, size, self.result(), self.input(left), self.input(right));
            }
            Inst::Unary(op, size, from) => self.out.unary(op, size, self.result(), self.input(from)),
            Inst::Multiply(op, size, factors, addend) => {
                self.out.multiply(op, size, self.result(), self.inputs(factors), self.input(addend));
            }
            Inst::Fused(size, inputs) => {
                self.out.fused(size, self.result(), inputs.map(|input| self.input(input)))
            }
            Inst::BitCount(size, from) => {
                self.out.convert(Convert::Fmov, (size, FLOAT_SCRATCH), (size, self.input(from)));
                self.out.count_ones(FLOAT_SCRATCH);
                self.out.convert(Convert::Fmov, (Size::Word, self.result()), (Size::Word, FLOAT_SCRATCH));
            }
            Inst::Shift(op, size, from, distance) => {
                self.out.shift(op, size, self.result(), self.input(from), distance);
            }
            Inst::Extract { is_signed, size, from, start, count } => {
                self.out.extract(is_signed, size, self.result(), self.input(from), start, count);
            }
            Inst::Convert(op, to_size, size, from) => {
                self.out.convert(op, (to_size, self.result()), (size, self.input(from)));
            }
            Inst::Sign(predicate) => {
                let (less, to) = (self.test(predicate), self.result());
                self.out.choose(Choice::Csinc, Size::Word, to, [ZERO; 2], Flags::Eq);
                self.out.choose(Choice::Csneg, Size::Word, to, [to; 2], less.negated());
            }
            Inst::Select(predicate, op, size, choices) => {
                let flags = self.test(predicate);
                self.out.choose(op, size, self.result(), self.inputs(choices), flags);
            }
            Inst::Load(op, location, address) => {
                let (size, to) = (size_in_memory(location.scalar), self.result());
                match self.address(address) {
                    Address::Offset(base, 0) if is_ordered(location) => {
                        self.out.ordered(Ordered::Ldar, size, to, base)
                    }
                    address => self.out.access(op, size, to, address),
                }
            }
            Inst::Store(location, address, from, card) => {
                let (size, from, address) =
                    (size_in_memory(location.scalar), self.input(from), self.address(address));
                match address {
                    Address::Offset(base, 0) if is_ordered(location) => {
                        self.out.ordered(Ordered::Stlr, size, from, base);
                    }
                    _ => self.out.access(Access::Store, size, from, address),
                }
                self.mark_card(address, card);
            }
            Inst::Atomic { update, size, base, operand, card } => {
                self.atomic(update, size, self.input(base), self.input(operand));
                self.mark_card(Address::Offset(self.input(base), 0), card);
            }
            Inst::Fence(barrier) => self.out.barrier(barrier),
            Inst::KeepAlive => {}
            Inst::Kernel(ref kernel) => self.kernel(kernel),
            Inst::Call(target) => Inst::call(self, target),
            Inst::CallIndirect => {
                self.out.branch_register(true, self.register(0));
                self.record_site();
            }
            Inst::Trap(predicate, method) => {
                let jump = self.jump_if(predicate);
                self.trap(jump, method);
            }
            Inst::CallIf(predicate, method) => {
                let jump = self.jump_if(predicate);
                self.call_if(jump, method);
            }
            Inst::Poll => {
                self.out.access(Access::Load, Size::Word, SCRATCH, POLL);
                self.call_if(When::Register(Size::Word, SCRATCH, true), Global::runtime(symbol::POLL));
            }
            Inst::Allocate { class, size, length } => self.allocate(class, size, length),
            Inst::Jump(target) => self.jump(self.label(target)),
            Inst::Branch(predicate, targets) => self.branch(targets, |this| this.jump_if(predicate)),
            Inst::Switch { default, ref cases, .. } => self.switch(default, cases.clone()),
            Inst::Return => self.leave(),
        }
    }

    fn inputs(&self, inputs: [Input; 2]) -> [Register; 2] {
        inputs.map(|input| self.input(input))
    }

    fn second(&self, second: Second<Input>) -> Second<Register> {
        second.map(|input| self.input(input))
    }

    fn address(&self, address: Address<Input>) -> Address<Register> {
        address.map(|input| self.input(input))
    }

    /// Gives the flags that are set if the predicate holds.
    fn test(&mut self, Predicate { op, size, left, right, flags }: Predicate) -> Flags {
        match (op, self.second(right)) {
            (Some(op), right) => self.out.alu(op, size, ZERO, self.input(left), right),
            (None, Second::Shifted(right, ..)) => {
                self.out.compare_floats(size, self.input(left), Some(right))
            }
            (None, _) => self.out.compare_floats(size, self.input(left), None),
        }
        flags
    }

    /// Compares, unless the jump can do that itself.
    fn jump_if(&mut self, predicate: Predicate) -> Jump {
        let Predicate { op, size, left, right, flags } = predicate;
        Jump::from(match (op, right, flags) {
            (Some(Alu::Cmp), Second::Immediate(0), Flags::Eq | Flags::Ne | Flags::Ls | Flags::Hi) => {
                When::Register(size, self.input(left), matches!(flags, Flags::Ne | Flags::Hi))
            }
            (Some(Alu::Cmp), Second::Immediate(0), Flags::Lt | Flags::Ge) => {
                When::Bit(self.input(left), size.bits() - 1, flags == Flags::Lt)
            }
            (Some(Alu::Tst), Second::Immediate(mask), Flags::Eq | Flags::Ne)
                if size.truncate(mask).is_power_of_two() =>
            {
                When::Bit(self.input(left), mask.trailing_zeros() as u8, flags == Flags::Ne)
            }
            _ => When::Flags(self.test(predicate)),
        })
    }

    /// An acquire and a release, which with `ldar` and `stlr` elsewhere is sequentially consistent.
    fn atomic(&mut self, update: Update, size: Size, base: Register, mut operand: Register) {
        let (old, retry, done) = (self.result(), self.out.new_label(), self.out.new_label());
        self.out.bind(retry);
        self.out.ordered(Ordered::Ldaxr, size, old, base);
        match update {
            Update::Exchange => {}
            Update::Add => {
                self.out.alu(Alu::Add, size, SCRATCH, old, operand.into());
                operand = SCRATCH;
            }
            Update::ExchangeIf(expected) => {
                self.out.alu(Alu::Cmp, size, ZERO, old, self.input(expected).into());
                self.out.jump(Flags::Ne, done);
            }
        }
        self.out.store_exclusive(size, SECOND_SCRATCH, operand, base);
        self.out.jump(When::Register(Size::Word, SECOND_SCRATCH, true), retry);
        self.out.bind(done);
    }

    fn mark_card(&mut self, field: Address<Register>, card: Card) {
        let Some([table, dirty]) = card.map(|card| self.inputs(card)) else { return };
        let mut sum = SCRATCH;
        match field {
            Address::Offset(base, 0) => sum = base,
            Address::Offset(base, offset) => self.out.add_immediate(Size::Double, sum, base, offset.into()),
            Address::Indexed(base, index, size, shift) => {
                let extend = if size == Size::Word { Extend::Uxtw } else { Extend::Uxtx };
                self.out.alu(Alu::Add, Size::Double, sum, base, Second::Extended(index, extend, shift));
            }
        }
        self.out.shift(Shift::Lsr, Size::Double, SCRATCH, sum, CARD_SHIFT as u8);
        self.out.access(Access::Store, Size::Byte, dirty, Address::Indexed(table, SCRATCH, Size::Double, 0));
    }

    fn allocate(&mut self, class: Input, size: Second<Input>, length: Option<Input>) {
        let object = self.result();
        self.out.load_pair([object, SECOND_SCRATCH], THREAD, ALLOCATION_TOP);
        self.out.alu(Alu::Add, Size::Double, SCRATCH, object, self.second(size));
        self.out.alu(Alu::Cmp, Size::Double, ZERO, SCRATCH, SECOND_SCRATCH.into());
        let resume = self.detour_to_call(Flags::Hi, Global::runtime(symbol::ALLOCATE));
        self.out.access(Access::Store, Size::Double, SCRATCH, Address::Offset(THREAD, ALLOCATION_TOP));
        for (offset, input) in [(CLASS_OFFSET, Some(class)), (ARRAY_LENGTH_OFFSET, length)] {
            if let Some(from) = input.map(|input| self.input(input)) {
                self.out.access(Access::Store, Size::Word, from, Address::Offset(object, offset as i32));
            }
        }
        self.out.bind(resume);
    }
}
