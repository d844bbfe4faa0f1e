//! The bytes of x86-64 code: frames, moves and operands.

mod branches;
mod instructions;
mod kernel;
mod slow_paths;

use cortado_abi::{UNCHECKED_STACK, symbol};
use cortado_regalloc::linear_scan::{self, Location, Move};

use super::buffer::Jump;
use super::convention::{SCRATCH, STACK_LIMIT, THREAD, WORD_SIZE};
use super::encode::{self, Alu};
use super::inst::{Arg, Comparer, Inst, Place, Predicate};
use super::operand::{Address, Flags, Operand, RAX, RCX, RSP, Register, Size};
use crate::buffer::{Label, Mark};
use crate::emit::{self, Emit, Flow, Nullness};
use crate::machine::Known;
use crate::{Global, RelocationKind};

type Emitter<'a> = emit::Emitter<'a, Inst>;

const CACHE_LINE: u32 = 64;

#[derive(Default)]
pub struct State {
    /// If nothing was emitted since the mark, the zero and sign flags describe this register.
    tested: Option<(Mark, Register, Size)>,
}

impl Emit for Inst {
    type Jump = Jump;
    type State = State;
    const LOOP_ALIGNMENT: u32 = 16;
    const FETCH_LINE: Option<u32> = Some(CACHE_LINE);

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
    fn nullness(&self, operands: &[linear_scan::Operand]) -> Nullness {
        let var = |operand: u16| operands[usize::from(operand)].var;
        let (arg, otherwise) = match *self {
            Self::Trap(
                Predicate {
                    comparer: Comparer::Cmp,
                    left: Arg::Operand(left),
                    right: Arg::Immediate(0),
                    flags: Flags::Equal,
                    ..
                },
                method,
            ) => return Nullness::Checks(var(left), method),
            Self::Move(_, arg) | Self::Op(_, _, arg) | Self::MultiplyBy(_, arg, _) => {
                (arg, Nullness::Computes)
            }
            Self::Alu(_, _, arg) | Self::Combine(_, _, arg) | Self::Three(_, _, arg) => {
                (arg, Nullness::Computes)
            }
            Self::Lea(..) | Self::Add(..) | Self::Sum(_) | Self::Shift(..) | Self::Unary(..) => {
                return Nullness::Computes;
            }
            Self::LoadReference(place) | Self::Store { to: place, .. } | Self::Update(_, _, place, _) => {
                (Arg::Memory(place), Nullness::Other)
            }
            Self::Trap(test, _)
            | Self::CallIf(test, _)
            | Self::Branch(test, _)
            | Self::Set(test)
            | Self::Select(test, _) => {
                (if matches!(test.left, Arg::Memory(_)) { test.left } else { test.right }, Nullness::Other)
            }
            _ => return Nullness::Other,
        };
        match arg {
            Arg::Memory(Place { base: Some(base), index: None, global: None, displacement, .. }) => {
                Nullness::Accesses(var(base), displacement)
            }
            Arg::Memory(_) => Nullness::Other,
            _ => otherwise,
        }
    }

    fn prologue(emitter: &mut Emitter) {
        emitter.prologue();
    }

    fn epilogue(emitter: &mut Emitter) {
        emitter.epilogue();
    }

    #[inline]
    fn moves(emitter: &mut Emitter, moves: &[Move]) {
        emitter.moves(moves);
    }

    #[inline]
    fn emit(&self, emitter: &mut Emitter) {
        emitter.instruction(self);
    }

    fn call(emitter: &mut Emitter, target: Global) {
        emitter.call(target);
    }

    fn rare_case(emitter: &mut Emitter, resume: Label) {
        emitter.rare_case(resume);
    }

    fn compare_key(emitter: &mut Emitter, case: i32) -> [Jump; 2] {
        emitter.out.alu(Alu::Cmp, Size::Dword, emitter.register(0), case);
        [Flags::Equal.into(), Flags::Greater.into()]
    }

    fn table(emitter: &mut Emitter, first: i32, targets: Vec<Label>, default: Label) {
        let span = targets.len() as i32;
        let table = emitter.trailing_table(targets);
        emitter.jump_by_table(table, first, span, default);
    }

    fn breakpoint(emitter: &mut Emitter) {
        emitter.out.breakpoint();
    }
}

fn size_of_bytes(bytes: u8) -> Size {
    if bytes == 8 { Size::Qword } else { Size::Dword }
}

impl Emitter<'_> {
    /// Without the return address.
    fn frame_size(&self) -> i32 {
        (self.allocation.frame.size - u32::from(WORD_SIZE)) as i32
    }

    fn prologue(&mut self) {
        let (frame, size) = (&self.allocation.frame, self.frame_size());
        let is_large = frame.size > UNCHECKED_STACK;
        if is_large {
            self.out.lea(Size::Qword, SCRATCH, Address::at(RSP, -size));
        }
        if self.checks_stack() {
            self.out.alu(Alu::Cmp, Size::Qword, if is_large { SCRATCH } else { RSP }, STACK_LIMIT);
            self.out.jump_out(Flags::Below, Global::Runtime(symbol::STACK_OVERFLOW.into()));
        }
        match size {
            0 => {}
            8 => self.out.push(RAX),
            _ => self.out.alu(Alu::Sub, Size::Qword, RSP, size),
        }
        self.note_frame(frame.size, true);
    }

    fn epilogue(&mut self) {
        match self.frame_size() {
            0 => {}
            8 => self.out.pop(RCX),
            size => self.out.alu(Alu::Add, Size::Qword, RSP, size),
        }
        self.note_frame(WORD_SIZE.into(), true);
        self.out.ret();
    }

    fn literal_operand(&mut self, bits: u64, size: Size) -> Operand {
        Operand::Local(self.literal(bits, size == Size::Qword))
    }

    #[inline]
    fn located(location: Location) -> Operand {
        match location {
            Location::Register(reg) => Operand::Register(reg.into()),
            Location::Stack(offset) => Address::at(RSP, offset as i32).into(),
            Location::Constant(var) => panic!("{var} has no place"),
        }
    }

    #[inline]
    fn register(&self, operand: u16) -> Register {
        match self.locations[usize::from(operand)] {
            Location::Register(reg) => reg.into(),
            other => panic!("operand {operand} of instruction {} is at {other:?}", self.index),
        }
    }

    #[inline]
    fn result(&self) -> Register {
        self.register(self.locations.len() as u16 - 1)
    }

    fn address(&self, place: Place) -> Address {
        let Place { base, is_thread, index, shift, displacement, global } = place;
        let base = if is_thread { Some(THREAD) } else { base.map(|base| self.register(base)) };
        Address { base, index: index.map(|index| self.register(index)), shift, displacement, global }
    }

    fn operand(&mut self, arg: Arg) -> Operand {
        match arg {
            Arg::Operand(index) => Self::located(self.locations[usize::from(index)]),
            Arg::Immediate(value) => Operand::Immediate(value),
            Arg::Global(global, kind) => Operand::Global(global, kind),
            Arg::Memory(place) => self.address(place).into(),
            Arg::Literal(bits, size) => self.literal_operand(bits, size),
        }
    }

    fn moves(&mut self, moves: &[Move]) {
        for &Move { from, to, size } in moves {
            let (to, size) = (Self::located(to), size_of_bytes(size));
            match from {
                Location::Constant(var) => self.materialize(size, to, self.ir.constant(var)),
                _ => self.copy(size, to, Self::located(from)),
            }
        }
    }

    /// Of either class. It leaves the flags alone.
    fn copy(&mut self, size: Size, to: Operand, from: Operand) {
        let (wide, before) = (usize::from(size == Size::Qword), self.out.mark());
        match (to, from) {
            _ if to == from => {}
            (Operand::Register(to), Operand::Register(_)) if to.is_sse() => {
                self.out.op(encode::MOVAPS, Size::Dword, to, from);
            }
            (Operand::Register(to), _) if to.is_sse() => {
                self.out.op(encode::LOAD_FLOAT[wide], Size::Dword, to, from)
            }
            (_, Operand::Register(from)) if from.is_sse() => {
                self.out.op(encode::STORE_FLOAT[wide], Size::Dword, from, to);
            }
            _ => self.out.mov(size, to, from),
        }
        if let Some((mark, register, _)) = &mut self.state.tested
            && *mark == before
            && to != Operand::Register(*register)
        {
            *mark = self.out.mark();
        }
    }

    /// It may change the flags.
    fn materialize(&mut self, size: Size, to: Operand, known: Known) {
        let bits = match (to, known) {
            (_, Known::Address(global)) => {
                return self.out.mov(size, to, Operand::Global(global, RelocationKind::Address));
            }
            (Operand::Register(to), Known::Float(0)) => {
                return self.out.op(encode::XORPS, Size::Dword, to, to);
            }
            (Operand::Register(_), Known::Float(bits)) => {
                let literal = self.literal_operand(bits, size);
                return self.copy(size, to, literal);
            }
            (_, Known::Float(bits)) => bits as i64,
            (_, Known::Integer(value)) => value,
        };
        match to {
            Operand::Register(to) if bits == 0 => self.out.alu(Alu::Xor, Size::Dword, to, to),
            _ if size == Size::Dword || i32::try_from(bits).is_ok() => self.out.mov(size, to, bits as i32),
            Operand::Register(to) => self.out.mov_long(to, bits),
            _ => {
                self.out.mov_long(SCRATCH, bits);
                self.out.mov(size, to, SCRATCH);
            }
        }
    }
}
