//! The bytes of AArch64 code: frames, moves, calls and switches.

mod instructions;
mod kernel;

use cortado_abi::{UNCHECKED_STACK, symbol};
use cortado_regalloc::linear_scan::{Location, Move, Operand};

use super::convention::{SCRATCH, SECOND_SCRATCH, STACK_ALIGNMENT, STACK_LIMIT, THREAD, WORD_SIZE};
use super::encode::{Access, Alu, Convert, Unary};
use super::immediate;
use super::inst::{Input, Inst, Predicate};
use super::jump::Jump;
use super::operand::{Address, Extend, Flags, LINK, Register, SP, Second, Size, ZERO};
use crate::buffer::Label;
use crate::emit::{self, Emit, Flow, Nullness};
use crate::machine::Known;
use crate::{Global, RelocationKind};

type Emitter<'a> = emit::Emitter<'a, Inst>;

/// A frame's last two words come and go in one instruction. The first is a slot, and holds nothing then.
const FRAME_TOP: [Register; 2] = [SCRATCH, LINK];

impl Emit for Inst {
    type Jump = Jump;
    type State = ();
    const LOOP_ALIGNMENT: u32 = 8;

    #[inline]
    fn flow(&self) -> Flow {
        match *self {
            Self::Jump(target) => Flow::Jump(target),
            Self::Branch(_, targets) => Flow::Branch(targets),
            Self::Return => Flow::Return,
            Self::Call(target) => Flow::of_call(target),
            Self::CallIndirect => Flow::Call,
            _ => Flow::Other,
        }
    }

    #[inline]
    fn nullness(&self, _: &[Operand]) -> Nullness {
        match *self {
            Self::Trap(
                Predicate {
                    op: Some(Alu::Cmp),
                    left: Input::Var(var),
                    right: Second::Immediate(0),
                    flags: Flags::Eq,
                    ..
                },
                method,
            ) => Nullness::Checks(var, method),
            // Any offset this small fits the instruction.
            Self::Load(_, _, Address::Offset(Input::Var(base), offset @ 0..256))
            | Self::Store(_, Address::Offset(Input::Var(base), offset @ 0..256), ..) => {
                Nullness::Accesses(base, offset)
            }
            Self::Alu(..) | Self::Shift(..) | Self::Extract { .. } | Self::ShiftedAddress(_) => {
                Nullness::Computes
            }
            _ => Nullness::Other,
        }
    }

    fn prologue(emitter: &mut Emitter) {
        emitter.check_stack();
        let has_calls = emitter.allocation.frame.has_calls;
        if has_calls {
            emitter.out.push(FRAME_TOP);
            emitter.note_frame(STACK_ALIGNMENT, true);
        }
        emitter.move_sp(-1);
        emitter.note_frame(emitter.frame_size(), has_calls);
    }

    fn epilogue(emitter: &mut Emitter) {
        emitter.move_sp(1);
        if emitter.allocation.frame.has_calls {
            emitter.note_frame(STACK_ALIGNMENT, true);
            emitter.out.pop(FRAME_TOP);
        }
        emitter.note_frame(0, false);
        emitter.out.ret();
    }

    #[inline]
    fn moves(emitter: &mut Emitter, moves: &[Move]) {
        moves.iter().for_each(|&step| emitter.transfer(step));
    }

    #[inline]
    fn emit(&self, emitter: &mut Emitter) {
        emitter.instruction(self);
    }

    fn call(emitter: &mut Emitter, target: Global) {
        emitter.out.branch_out(true, target);
        emitter.record_site();
    }

    fn stack_overflow(emitter: &mut Emitter) {
        emitter.out.branch_out(false, Global::Runtime(symbol::STACK_OVERFLOW.into()));
    }

    fn compare_key(emitter: &mut Emitter, case: i32) -> [Jump; 2] {
        emitter.compare_with(emitter.register(0), case.into());
        [Flags::Eq.into(), Flags::Gt.into()]
    }

    /// The table follows its jump, so it is in reach however long the method is.
    fn table(emitter: &mut Emitter, first: i32, targets: Vec<Label>, default: Label) {
        let (mut entry, table) = (emitter.register(0), emitter.out.new_label());
        if first != 0 {
            emitter.out.add_immediate(Size::Word, SCRATCH, entry, -i64::from(first));
            entry = SCRATCH;
        }
        emitter.compare_with(entry, targets.len() as i64);
        let out = &mut *emitter.out;
        out.jump(Flags::Hs, default);
        out.address_ahead(SECOND_SCRATCH, 16);
        out.access(
            Access::LoadSigned,
            Size::Word,
            SCRATCH,
            Address::Indexed(SECOND_SCRATCH, entry, Size::Word, 2),
        );
        out.alu(Alu::Add, Size::Double, SCRATCH, SECOND_SCRATCH, SCRATCH.into());
        out.branch_register(false, SCRATCH);
        out.table(table, targets);
    }

    fn breakpoint(emitter: &mut Emitter) {
        emitter.out.breakpoint();
    }
}

impl Emitter<'_> {
    /// A leaf saves no return address, but `sp` must be aligned whenever it is a base.
    fn frame_size(&self) -> u32 {
        let frame = &self.allocation.frame;
        match frame.has_calls {
            true => frame.size,
            false => (frame.size - u32::from(WORD_SIZE)).next_multiple_of(STACK_ALIGNMENT),
        }
    }

    /// Over the part of the frame that is not pushed.
    fn move_sp(&mut self, direction: i64) {
        let pushed = if self.allocation.frame.has_calls { STACK_ALIGNMENT } else { 0 };
        if self.frame_size() > pushed {
            self.out.add_immediate(Size::Double, SP, SP, direction * i64::from(self.frame_size() - pushed));
        }
    }

    fn check_stack(&mut self) {
        let is_large = self.frame_size() > UNCHECKED_STACK;
        if is_large || self.checks_stack() {
            self.out.access(Access::Load, Size::Double, SCRATCH, STACK_LIMIT);
            if is_large {
                self.out.add_immediate(Size::Double, SCRATCH, SCRATCH, self.frame_size().into());
            }
            self.out.alu(Alu::Cmp, Size::Double, ZERO, SP, Second::Extended(SCRATCH, Extend::Uxtx, 0));
            self.jump_to_overflow(Flags::Lo);
        }
    }

    fn slot(&self, offset: u32) -> Address<Register> {
        let in_caller = offset.checked_sub(self.allocation.frame.size);
        Address::Offset(SP, in_caller.map_or(offset, |offset| offset + self.frame_size()) as i32)
    }

    #[inline]
    fn register(&self, operand: usize) -> Register {
        match self.locations[operand] {
            Location::Register(reg) => reg.into(),
            other => panic!("operand {operand} of instruction {} is at {other:?}", self.index),
        }
    }

    #[inline]
    fn result(&self) -> Register {
        self.register(self.locations.len() - 1)
    }

    /// Inputs come before the other operands, which may name the same variables.
    #[inline]
    fn input(&self, input: Input) -> Register {
        match input {
            Input::Var(var) => {
                let index =
                    self.ir.function.operands(self.index).iter().position(|operand| operand.var == var);
                self.register(index.expect("an input is an operand"))
            }
            Input::Zero => ZERO,
            Input::Thread => THREAD,
        }
    }

    fn compare_with(&mut self, int: Register, value: i64) {
        if immediate::arithmetic(value.abs()).is_some() {
            let op = if value < 0 { Alu::Cmn } else { Alu::Cmp };
            return self.out.alu(op, Size::Word, ZERO, int, Second::Immediate(value.abs()));
        }
        self.out.move_immediate(Size::Word, SECOND_SCRATCH, value);
        self.out.alu(Alu::Cmp, Size::Word, ZERO, int, SECOND_SCRATCH.into());
    }

    fn transfer(&mut self, Move { from, to, size }: Move) {
        let size = Size::of_bytes(size.into());
        match (to, from) {
            (Location::Register(to), Location::Register(from)) => self.copy(size, to.into(), from.into()),
            (Location::Register(to), Location::Stack(offset)) => {
                self.out.access(Access::Load, size, to.into(), self.slot(offset));
            }
            (Location::Register(to), Location::Constant(var)) => {
                self.materialize(size, to.into(), self.ir.constant(var));
            }
            (Location::Stack(offset), Location::Register(from)) => {
                self.out.access(Access::Store, size, from.into(), self.slot(offset));
            }
            (Location::Stack(offset), Location::Constant(var)) => {
                let from = match self.ir.constant(var) {
                    Known::Integer(0) | Known::Float(0) => ZERO,
                    known => {
                        self.materialize(size, SCRATCH, known);
                        SCRATCH
                    }
                };
                self.out.access(Access::Store, size, from, self.slot(offset));
            }
            _ => panic!("no move leads from {from:?} to {to:?}"),
        }
    }

    fn copy(&mut self, size: Size, to: Register, from: Register) {
        match to.is_float() {
            _ if to == from => {}
            true => self.out.unary(Unary::Fmov, size, to, from),
            false => self.out.alu(Alu::Orr, size, to, ZERO, from.into()),
        }
    }

    fn materialize(&mut self, size: Size, to: Register, known: Known) {
        match known {
            Known::Address(global) => self.out.move_address(to, RelocationKind::Address, global),
            Known::Integer(value) => self.out.move_immediate(size, to, value),
            Known::Float(bits) if !to.is_float() => self.out.move_immediate(size, to, bits as i64),
            Known::Float(bits) => {
                if !self.out.move_float(size, to, bits) {
                    self.out.move_immediate(size, SCRATCH, bits as i64);
                    self.out.convert(Convert::Fmov, (size, to), (size, SCRATCH));
                }
            }
        }
    }
}
