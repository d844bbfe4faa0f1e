//! What the shared emitter leaves to armv7: the frame, moves, calls and the pieces of a switch.

mod instructions;
mod pool;

use cortado_abi::{UNCHECKED_STACK, symbol};
use cortado_regalloc::linear_scan::{Class, Location, Move, Reg};

use self::pool::{Literal, Pool};
use super::access::{Access, Direction};
use super::buffer::{Jump, NOP};
use super::convention::{CALLEE, FLOAT_SCRATCH, STACK_ALIGNMENT, STACK_LIMIT, WORD_SIZE};
use super::encode::Alu;
use super::inst::Inst;
use super::operand::{Address, Cond, Flags, IP, LR, PC, Register, SP, Second, Vfp};
use super::operand::{float_immediate, modified_immediate};
use crate::buffer::{Label, Mark};
use crate::emit::{self, Emit, Flow};
use crate::machine::Known;
use crate::{Global, RelocationKind};

type Emitter<'a> = emit::Emitter<'a, Inst>;

#[derive(Default)]
pub struct State {
    /// With `lr`. It differs from the allocator's only if that has no slots and no calls.
    frame_size: u32,
    pool: Pool,
    /// The next machine instruction reads the carry, so moves must keep the flags.
    has_carry: bool,
    /// If nothing was emitted since the mark, the zero flag tells whether this register is zero.
    tested: Option<(Mark, Register)>,
    /// The end of the last full barrier.
    fenced: Option<Mark>,
}

impl Emit for Inst {
    type Jump = Jump;
    type State = State;
    const LOOP_ALIGNMENT: u32 = 4;

    fn flow(&self) -> Flow {
        match *self {
            Self::Jump(target) => Flow::Jump(target),
            Self::Branch(_, targets) => Flow::Branch(targets),
            Self::Return => Flow::Return,
            Self::Call(target, _) => Flow::of_call(target),
            Self::CallIndirect => Flow::Call,
            Self::Compute(_) => Flow::RuntimeCall,
            _ => Flow::Other,
        }
    }

    fn forget(state: &mut State) {
        (state.tested, state.fenced) = (None, None);
    }

    fn prologue(emitter: &mut Emitter) {
        let (frame, checks_stack) = (&emitter.allocation.frame, emitter.checks_stack());
        if frame.size > UNCHECKED_STACK {
            // Nothing is in that register yet.
            let limit = Register(CALLEE.number());
            emitter.add_constant(IP, SP, frame.size.wrapping_neg(), limit);
            emitter.out.ldr(limit, STACK_LIMIT);
            emitter.out.compare(Alu::Cmp, None, IP, limit);
        } else if checks_stack {
            emitter.out.ldr(IP, STACK_LIMIT);
            emitter.out.compare(Alu::Cmp, None, SP, IP);
        }
        if checks_stack {
            emitter.out.jump_out(Cond::Lo, Global::Runtime(symbol::STACK_OVERFLOW.into()));
        }
        let is_bare = frame.size == u32::from(WORD_SIZE) && !emitter.destroys_link();
        let size = if is_bare { 0 } else { frame.size.next_multiple_of(STACK_ALIGNMENT) };
        emitter.state.frame_size = size;
        if size > 0 {
            emitter.out.transfer_link(Direction::Store, size == STACK_ALIGNMENT);
            emitter.note_frame(if size == STACK_ALIGNMENT { size } else { WORD_SIZE.into() }, true);
        }
        if size > STACK_ALIGNMENT {
            emitter.add_constant(SP, SP, u32::from(WORD_SIZE).wrapping_sub(size), IP);
            emitter.note_frame(size, true);
        }
    }

    fn epilogue(emitter: &mut Emitter) {
        let size = emitter.state.frame_size;
        if size > STACK_ALIGNMENT {
            emitter.add_constant(SP, SP, size - u32::from(WORD_SIZE), IP);
            emitter.note_frame(WORD_SIZE.into(), true);
        }
        match size {
            0 => emitter.out.bx(LR),
            _ => emitter.out.transfer_link(Direction::Load, size == STACK_ALIGNMENT),
        }
        emitter.offer_pool();
    }

    fn moves(emitter: &mut Emitter, moves: &[Move]) {
        emitter.keep_pool_in_reach(0);
        for &step in moves {
            emitter.make_move(step);
            emitter.keep_pool_in_reach(0);
        }
    }

    fn emit(&self, emitter: &mut Emitter) {
        emitter.instruction(self);
    }

    fn call(emitter: &mut Emitter, target: Global) {
        emitter.out.call(target);
        emitter.record_site();
    }

    fn compare_key(emitter: &mut Emitter, case: i32) -> [Jump; 2] {
        emitter.keep_pool_in_reach(0);
        let (op, case) = emitter.with_constant(Alu::Cmp, case as u32, IP);
        emitter.out.compare(op, None, emitter.register(0), case);
        [Cond::Eq.into(), Cond::Gt.into()]
    }

    /// The table is one of branches, which reach backwards too, and as far as any.
    fn table(emitter: &mut Emitter, first: i32, mut targets: Vec<Label>, default: Label) {
        while modified_immediate(targets.len() as u32).is_none() {
            targets.push(default);
        }
        emitter.keep_pool_in_reach(4 * targets.len() as u32);
        let mut index = emitter.register(0);
        if first != 0 {
            emitter.add_constant(IP, index, first.wrapping_neg() as u32, IP);
            index = IP;
        }
        emitter.out.compare(Alu::Cmp, None, index, targets.len() as u32);
        emitter.out.jump(Cond::Hs, default);
        emitter.out.mov(Flags::Dead, IP, Second::scaled(index, 2));
        emitter.out.alu(Alu::Add, Flags::Kept, PC, PC, IP);
        emitter.out.narrow(NOP, || "nop".into());
        targets.into_iter().for_each(|target| emitter.out.jump(Jump::Always(4), target));
    }

    fn finish(emitter: &mut Emitter) {
        emitter.place_pool();
    }

    fn breakpoint(emitter: &mut Emitter) {
        emitter.out.udf();
    }
}

impl Emitter<'_> {
    /// Whether a method with no slots and no calls needs `lr`: for C's arithmetic, or to reach its arguments.
    fn destroys_link(&self) -> bool {
        let is_far = |step: &Move| matches!(step.from, Location::Stack(1000..));
        self.ir.instructions.iter().enumerate().any(|(index, instruction)| {
            matches!(instruction.op, Inst::Compute(_))
                || self.allocation.moves_before(index).iter().any(is_far)
        })
    }

    fn flags(&self) -> Flags {
        if self.state.has_carry { Flags::Kept } else { Flags::Dead }
    }

    /// An operation and operand for `value`, which is put in `scratch` if it fits none.
    fn with_constant(&mut self, op: Alu, value: u32, scratch: Register) -> (Alu, Second) {
        match op.with_immediate(value, false) {
            Some((op, value)) => (op, value.into()),
            None => {
                self.out.mov(self.flags(), scratch, value);
                (op, scratch.into())
            }
        }
    }

    fn add_constant(&mut self, to: Register, from: Register, value: u32, scratch: Register) {
        let (op, value) = self.with_constant(Alu::Add, value, scratch);
        self.out.alu(op, self.flags(), to, from, value);
    }

    /// Between a register and the stack. `ip` may hold part of a cycle of moves, so a far slot takes `lr`.
    fn transfer_slot(&mut self, direction: Direction, reg: Reg, size: u8, mut offset: u32) {
        let assumed = self.allocation.frame.size;
        if offset >= assumed {
            offset = offset - assumed + self.state.frame_size;
        }
        let (mut base, is_float) = (SP, reg.class() == Class::Float);
        if offset > if is_float { 1020 } else { 4095 } {
            self.add_constant(LR, SP, offset & !0x3ff, LR);
            (base, offset) = (LR, offset & 0x3ff);
        }
        let at = Address::Offset(base, offset as i32);
        match is_float {
            true => self.out.transfer_float(direction, Vfp::within(reg.number(), size == 8), at),
            false => self.out.transfer(direction, Access::Word, Register(reg.number()), at),
        }
    }

    fn make_move(&mut self, Move { from, to, size }: Move) {
        let before = self.out.mark();
        match (from, to) {
            (Location::Constant(var), _) => return self.materialize(to, size, self.ir.constant(var)),
            (Location::Register(from), Location::Register(to)) if to.class() == Class::Float => {
                let [to, from] = [to, from].map(|reg| Vfp::within(reg.number(), size == 8));
                self.out.vmov(None, to, from);
            }
            (Location::Register(from), Location::Register(to)) => {
                self.out.mov(Flags::Kept, Register(to.number()), Register(from.number()));
            }
            (Location::Register(reg), Location::Stack(slot)) => {
                self.transfer_slot(Direction::Store, reg, size, slot)
            }
            (Location::Stack(slot), Location::Register(reg)) => {
                self.transfer_slot(Direction::Load, reg, size, slot)
            }
            _ => panic!("no move goes from {from:?} to {to:?}"),
        }
        if let Some((mark, register)) = &mut self.state.tested
            && *mark == before
            && to != Location::Register(Reg::integer(register.0))
        {
            *mark = self.out.mark();
        }
    }

    fn materialize(&mut self, to: Location, size: u8, known: Known) {
        let reg = match to {
            Location::Register(reg) => reg,
            _ if matches!(known, Known::Float(_)) => Reg::float(FLOAT_SCRATCH),
            _ => Reg::integer(IP.0),
        };
        let (core, vfp) = (Register(reg.number()), Vfp::within(reg.number(), size == 8));
        match known {
            Known::Integer(value) => self.out.mov(self.flags(), core, value as u32),
            Known::Address(global) => self.load_address(core, RelocationKind::Address, global),
            Known::Float(0) => {
                self.out.mov(self.flags(), IP, 0);
                self.out.vmov_core(Direction::Load, vfp, [IP; 2]);
            }
            Known::Float(bits) => match float_immediate(bits, size == 8) {
                Some(byte) => self.out.vmov_immediate(vfp, byte),
                None => self.load_literal(Jump::Float(vfp), Literal::Float(bits, size)),
            },
        }
        if let Location::Stack(slot) = to {
            self.transfer_slot(Direction::Store, reg, size, slot);
        }
    }

    /// A literal is smaller, and a pair of moves is faster.
    fn load_address(&mut self, to: Register, kind: RelocationKind, global: Global) {
        match self.is_in_tight_loop() {
            true => self.out.mov_address(to, kind, global),
            false => self.load_literal(Jump::word(to), Literal::Address(kind, global)),
        }
    }
}
