//! What each machine instruction is on its usual path.

use cortado_abi::{ARRAY_LENGTH_OFFSET, CARD_SHIFT, CARD_TABLE, CLASS_OFFSET, symbol};
use cortado_regalloc::linear_scan::{Class, Location, Reg};

use super::Emitter;
use crate::armv7::access::{Access, Barrier, Direction};
use crate::armv7::buffer::Jump;
use crate::armv7::convention::{ALLOCATION_TOP, CALLEE, POLL, THREAD};
use crate::armv7::encode::{Alu, Product};
use crate::armv7::inst::{Arg, Atomic, Comparer, Inst, Place, Predicate};
use crate::armv7::operand::{Address, Cond, Flags, IP, LR, Register, Second, Shift, Vfp};
use crate::emit::Emit;
use crate::{Global, RelocationKind};

/// About the most that a tight loop takes. A pool that cannot wait so long goes before the loop, not inside.
const TIGHT_LOOP_SIZE: u32 = 320;

impl Emitter<'_> {
    #[inline]
    fn reg(&self, operand: u16) -> Reg {
        match self.locations[usize::from(operand)] {
            Location::Register(reg) => reg,
            other => panic!("operand {operand} of instruction {} is at {other:?}", self.index),
        }
    }

    #[inline]
    pub(super) fn register(&self, operand: u16) -> Register {
        Register(self.reg(operand).number())
    }

    fn two(&self, first: u16) -> [Register; 2] {
        [self.register(first), self.register(first + 1)]
    }

    fn vfp(&self, operand: u16) -> Vfp {
        let var = self.ir.function.operands(self.index)[usize::from(operand)].var;
        Vfp::within(self.reg(operand).number(), self.ir.function.vars[var].size == 8)
    }

    #[inline]
    fn last(&self) -> u16 {
        self.locations.len() as u16 - 1
    }

    #[inline]
    pub(super) fn result(&self) -> Register {
        self.register(self.last())
    }

    #[inline]
    fn second(&self, arg: Arg) -> Second {
        arg.map(|operand| self.register(operand))
    }

    fn address(&self, place: Place) -> Address {
        let register = |operand: Option<u16>| operand.map_or(THREAD, |operand| self.register(operand));
        match place {
            Address::Offset(base, offset) => Address::Offset(register(base), offset),
            Address::Indexed(base, index, shift) => Address::Indexed(register(base), register(index), shift),
        }
    }

    pub(super) fn instruction(&mut self, inst: &Inst) {
        self.state.has_carry = matches!(inst, Inst::Carry(..));
        if matches!(inst, Inst::Jump(_) | Inst::Branch(..)) && self.precedes_tight_loop() {
            self.keep_pool_in_reach(TIGHT_LOOP_SIZE);
        }
        match *inst {
            Inst::Load(access, from, _) => {
                let is_pair =
                    self.ir.function.operands(self.index).iter().filter(|it| !it.is_use()).count() == 2;
                self.access(Direction::Load, access, self.last() - u16::from(is_pair), is_pair, from);
            }
            Inst::Store { access, to, is_pair, .. } => self.access(Direction::Store, access, 0, is_pair, to),
            Inst::StoreReference(to, _) => {
                self.access(Direction::Store, Access::Word, 0, false, to);
                self.mark_card(to);
            }
            Inst::MarkCard(field) => self.mark_card(field),
            Inst::LoadAtomicPair => {
                self.out.load_exclusive(self.register(1), Some(self.result()), self.register(0))
            }
            Inst::Atomic { op, is_pair } => self.atomic(op, is_pair),
            Inst::Fence if self.state.fenced == Some(self.out.mark()) => {}
            Inst::Fence => {
                self.out.dmb(Barrier::All);
                self.state.fenced = Some(self.out.mark());
            }
            Inst::KeepAlive => {}
            Inst::Call(target, packing) => {
                packing.moves().for_each(|(to, from)| self.out.vmov(None, to, from));
                Inst::call(self, target);
            }
            Inst::CallIndirect => {
                self.out.blx(Register(CALLEE.number()));
                self.record_site();
            }
            Inst::Compute(name) => self.out.call(Global::Runtime(name.into())),
            Inst::Trap(predicate, method) => {
                let jump = self.jump_if(predicate);
                self.trap(jump, method);
            }
            Inst::CallIf(predicate, method) => {
                let jump = self.jump_if(predicate);
                self.call_if(jump, method);
            }
            Inst::Poll => {
                self.out.ldr(IP, POLL);
                self.out.compare(Alu::Cmp, None, IP, 0);
                self.call_if(Cond::Ne, Global::runtime(symbol::POLL));
            }
            Inst::Allocate { size, length } => self.allocate(size, length),
            Inst::Jump(target) => self.jump(self.label(target)),
            Inst::Branch(predicate, targets) => self.branch(targets, |emitter| emitter.jump_if(predicate)),
            Inst::Switch { default, ref cases } => self.switch(default, cases.clone()),
            Inst::Return => self.leave(),
            _ => self.computation(inst),
        }
    }

    fn computation(&mut self, inst: &Inst) {
        let (to, last) = (self.result(), self.last());
        match *inst {
            Inst::Move(from @ Second::Shifted(..)) => {
                self.out.mov(Flags::Set, to, self.second(from));
                self.state.tested = Some((self.out.mark(), to));
            }
            Inst::Move(from) => self.out.mov(Flags::Dead, to, self.second(from)),
            Inst::Not(from) => self.out.mvn(Flags::Dead, to, self.second(from)),
            Inst::Alu(op, right) => self.out.alu(op, Flags::Dead, to, self.register(0), self.second(right)),
            Inst::Carry(op, right) => self.out.alu(op, Flags::Set, to, self.register(0), self.second(right)),
            Inst::ShiftBy(shift) => self.out.shift_by(shift, to, self.register(0), self.register(1)),
            Inst::Extend(extension) => self.out.extend(extension, to, None, self.register(0)),
            Inst::ExtendAdd(extension) => {
                self.out.extend(extension, to, Some(self.register(0)), self.register(1))
            }
            Inst::Extract(lowest, width) => self.out.ubfx(to, self.register(0), lowest, width),
            Inst::LeadingZeros => self.out.clz(to, self.register(0)),
            Inst::ReverseBytes => self.out.rev(to, self.register(0)),
            Inst::ReverseBits => self.out.rbit(to, self.register(0)),
            Inst::Product(op) => {
                let addend = matches!(op, Product::Mla | Product::Mls).then(|| self.register(2));
                self.out.product(op, to, self.two(0), addend);
            }
            Inst::LongProduct(op) => self.out.long_product(op, self.two(last - 1), self.two(0)),
            Inst::Thread => self.out.mov(Flags::Dead, to, THREAD),
            Inst::ShiftedAddress(global) => self.load_address(to, RelocationKind::ShiftedAddress, global),
            Inst::Select(predicate, choices) => self.select(predicate, choices),
            Inst::FloatBinary(op, _) => self.out.float_binary(op, self.vfp(2), self.vfp(0), self.vfp(1)),
            Inst::FloatUnary(op) => self.out.float_unary(op, self.vfp(1), self.vfp(0)),
            Inst::Convert(source, result) => self.out.vcvt((self.vfp(1), result), (self.vfp(0), source)),
            Inst::FromBits => {
                self.out.vmov_core(
                    Direction::Load,
                    self.vfp(last),
                    [self.register(0), self.register(last - 1)],
                );
            }
            Inst::ToBits => self.out.vmov_core(Direction::Store, self.vfp(0), [self.register(1), to]),
            _ => unreachable!("{inst:?} is no computation"),
        }
    }

    /// Gives the condition under which the predicate holds.
    fn test(&mut self, Predicate(cond, comparer): Predicate) -> Cond {
        match comparer {
            Comparer::Words(op, left, right) => {
                self.out.compare(op, None, self.register(left), self.second(right))
            }
            Comparer::Pairs(left, right) => {
                self.out.compare(Alu::Cmp, None, self.register(left[1]), self.second(right[1]));
                self.out.it(Cond::Eq, false);
                self.out.compare(Alu::Cmp, Some(Cond::Eq), self.register(left[0]), self.second(right[0]));
            }
            Comparer::SignedPairs(left, right) => {
                self.out.compare(Alu::Cmp, None, self.register(left[0]), self.second(right[0]));
                self.out.alu(Alu::Sbc, Flags::Set, IP, self.register(left[1]), self.second(right[1]));
            }
            Comparer::PairIsZero([low, high]) => {
                self.out.alu(Alu::Orr, Flags::Set, IP, self.register(low), self.register(high));
            }
            Comparer::Floats(left, right) => {
                self.out.vcmp(self.vfp(left), right.map(|right| self.vfp(right)))
            }
        }
        cond
    }

    fn jump_if(&mut self, predicate: Predicate) -> Jump {
        if let Predicate(
            cond @ (Cond::Eq | Cond::Ne),
            Comparer::Words(Alu::Cmp, left, Second::Immediate(0)),
        ) = predicate
        {
            let register = self.register(left);
            if self.state.tested == Some((self.out.mark(), register)) {
                return cond.into();
            }
            if register.is_low() {
                return Jump::IfZero(cond, register, 2);
            }
        }
        self.test(predicate).into()
    }

    fn select(&mut self, predicate: Predicate, choices: [Arg; 2]) {
        let (cond, last) = (self.test(predicate), self.last());
        let is_there =
            |choice| matches!(choice, Second::Plain(operand) if self.reg(operand) == self.reg(last));
        let moves = [(cond, choices[0]), (cond.negated(), choices[1])];
        let moves = match choices.map(is_there) {
            [true, true] => return,
            [true, false] => &moves[1..],
            [false, true] => &moves[..1],
            [false, false] => &moves[..],
        };
        self.out.it(moves[0].0, moves.len() == 2);
        for &(cond, choice) in moves {
            match choice {
                Second::Plain(operand) if self.reg(last).class() == Class::Float => {
                    self.out.vmov(Some(cond), self.vfp(last), self.vfp(operand));
                }
                _ => self.out.mov(Flags::Inside(cond), self.result(), self.second(choice)),
            }
        }
    }

    fn access(&mut self, direction: Direction, access: Access, data: u16, is_pair: bool, place: Place) {
        let at = self.address(place);
        match self.reg(data).class() {
            Class::Float => self.out.transfer_float(direction, self.vfp(data), at),
            Class::Integer if is_pair => self.out.transfer_pair(direction, self.two(data), at),
            Class::Integer => self.out.transfer(direction, access, self.register(data), at),
        }
    }

    fn mark_card(&mut self, field: Place) {
        let Address::Offset(mut address, offset) = self.address(field) else {
            panic!("{field:?} has an index")
        };
        let [mark, card] = self.two(self.last() - 1);
        if offset != 0 {
            self.out.alu(Alu::Add, Flags::Dead, card, address, offset as u32);
            address = card;
        }
        self.out.mov(Flags::Dead, card, Second::Shifted(address, Shift::Lsr, CARD_SHIFT as u8));
        self.out.alu(Alu::Add, Flags::Dead, card, card, CARD_TABLE);
        self.out.transfer(Direction::Store, Access::Byte, mark, Address::Offset(card, 0));
    }

    fn atomic(&mut self, op: Atomic, is_pair: bool) {
        let count = 1 + u16::from(is_pair);
        let value = |first: u16| (self.register(first), is_pair.then(|| self.register(first + 1)));
        let (address, mut new, third, old) =
            (self.register(0), value(1), value(1 + count), value(self.last() + 1 - count));
        let (retry, done) = (self.out.new_label(), self.out.new_label());
        self.out.bind(retry);
        self.out.load_exclusive(old.0, old.1, address);
        match op {
            Atomic::CompareExchange => {
                self.out.compare(Alu::Cmp, None, old.0, third.0);
                if let (Some(old), Some(expected)) = (old.1, third.1) {
                    self.out.it(Cond::Eq, false);
                    self.out.compare(Alu::Cmp, Some(Cond::Eq), old, expected);
                }
                self.out.jump(Cond::Ne, done);
            }
            Atomic::FetchAdd => {
                self.out.alu(Alu::Add, Flags::Set, third.0, old.0, new.0);
                if let (Some(sum), Some(old), Some(addend)) = (third.1, old.1, new.1) {
                    self.out.alu(Alu::Adc, Flags::Dead, sum, old, addend);
                }
                new = third;
            }
            Atomic::Exchange => {}
        }
        self.out.store_exclusive(IP, new.0, new.1, address);
        self.out.compare(Alu::Cmp, None, IP, 0);
        self.out.jump(Cond::Ne, retry);
        self.out.bind(done);
    }

    fn allocate(&mut self, size: Arg, length: Option<u16>) {
        let (object, size, top) = (self.result(), self.second(size), Address::Offset(THREAD, ALLOCATION_TOP));
        self.out.transfer_pair(Direction::Load, [object, LR], top);
        self.out.alu(Alu::Add, Flags::Dead, IP, object, size);
        // The end of a huge array can wrap around.
        if let Second::Plain(size) = size {
            self.out.alu(Alu::Sub, Flags::Dead, LR, LR, object);
            self.out.compare(Alu::Cmp, None, size, LR);
        } else {
            self.out.compare(Alu::Cmp, None, IP, LR);
        }
        let resume = self.detour_to_call(Cond::Hi, Global::runtime(symbol::ALLOCATE));
        self.out.str(IP, top);
        for (offset, operand) in [(CLASS_OFFSET, Some(0)), (ARRAY_LENGTH_OFFSET, length)] {
            if let Some(operand) = operand {
                self.out.str(self.register(operand), Address::Offset(object, offset as i32));
            }
        }
        // Whoever sees the object must see its header. The runtime does the same on the slow path.
        self.out.dmb(Barrier::Stores);
        self.out.bind(resume);
    }
}
