//! From allocated machine IR to bytes: the frame, the blocks and their moves, then the paths that are out
//! of line, the tables of switches and the float constants.

mod branches;
mod instructions;
mod order;
mod slow_paths;

use std::collections::HashMap;

use cortado_abi::{UNCHECKED_STACK, symbol};
use cortado_ir::Body;
use cortado_regalloc::linear_scan::{Allocation, Location, Move};

use self::order::BlockOrder;
use self::slow_paths::SlowPaths;
use super::buffer::{Buffer, Label, Mark};
use super::convention::{SCRATCH, STACK_LIMIT, THREAD, WORD_SIZE};
use super::encode::{self, Alu};
use super::inst::{Arg, Inst, Place, Target};
use super::operand::{Address, Flags, Operand, RAX, RCX, RSP, Register, Size};
use super::select::Selection;
use crate::layout::Layout;
use crate::machine::{Known, MachineIr};
use crate::{Global, MachineCode, RelocationKind};

const LOOP_ALIGNMENT: u32 = 16;

#[derive(Default)]
pub struct Emission {
    pub buffer: Buffer,
    order: BlockOrder,
    slow_paths: SlowPaths,
    data: Data,
}

/// What follows the code.
#[derive(Default)]
struct Data {
    literals: Vec<(Label, u64, Size)>,
    literal_labels: HashMap<(u64, bool), Label>,
    /// Each entry of a switch's table, with the label of the table.
    entries: Vec<(Label, Label)>,
}

/// Block `n` has label `n`.
struct Emitter<'a> {
    body: &'a Body,
    layout: &'a Layout,
    ir: &'a MachineIr<Inst>,
    cases: &'a [(i32, Target)],
    allocation: &'a Allocation,
    order: &'a BlockOrder,
    out: &'a mut Buffer,
    slow_paths: &'a mut SlowPaths,
    data: &'a mut Data,
    /// The current instruction, and where its operands are.
    index: usize,
    locations: &'a [Location],
    next_block: Option<Label>,
    /// If nothing was emitted since the mark, the zero flag tells whether this register is zero.
    tested: Option<(Mark, Register, Size)>,
}

impl Emission {
    pub fn run(
        &mut self,
        body: &Body,
        layout: &Layout,
        selection: &Selection,
        allocation: &Allocation,
        wants_listing: bool,
    ) -> MachineCode {
        let (Self { buffer, order, slow_paths, data }, ir) = (self, &selection.builder.ir);
        order.compute(ir, allocation, layout);
        buffer.reset(ir.function.block_count(), wants_listing);
        slow_paths.clear();
        let mut emitter = Emitter {
            body,
            layout,
            ir,
            cases: &selection.cases,
            allocation,
            order,
            out: buffer,
            slow_paths,
            data,
            index: 0,
            locations: &[],
            next_block: None,
            tested: None,
        };
        emitter.prologue();
        for (position, &block) in order.blocks.iter().enumerate() {
            emitter.next_block = order.blocks.get(position + 1).copied().map(Label);
            emitter.block(block as usize);
        }
        emitter.out_of_line();
        emitter.trailing_data();
        let mut code = buffer.finish();
        code.frame_size = allocation.frame.size;
        slow_paths.describe_sites(buffer, ir, allocation, &mut code);
        code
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
        if is_large || frame.has_calls {
            self.out.alu(Alu::Cmp, Size::Qword, if is_large { SCRATCH } else { RSP }, STACK_LIMIT);
            self.out.jump_out(Flags::Below, Global::Runtime(symbol::STACK_OVERFLOW.into()));
        }
        match size {
            0 => {}
            8 => self.out.push(RAX),
            _ => self.out.alu(Alu::Sub, Size::Qword, RSP, size),
        }
    }

    fn epilogue(&mut self) {
        match self.frame_size() {
            0 => {}
            8 => self.out.pop(RCX),
            size => self.out.alu(Alu::Add, Size::Qword, RSP, size),
        }
        self.out.ret();
    }

    fn block(&mut self, block: usize) {
        if self.order.is_aligned[block] {
            self.out.align(LOOP_ALIGNMENT);
        }
        self.out.bind(Label(block as u32));
        self.tested = None;
        self.find_handlers(block);
        for index in self.ir.function.insts(block) {
            self.moves(self.allocation.moves_before(index));
            self.enter(index);
            self.instruction(&self.ir.instructions[index].op);
        }
    }

    fn enter(&mut self, index: usize) {
        (self.index, self.locations) = (index, self.allocation.locations(index));
    }

    fn trailing_data(&mut self) {
        let mut last_table = None;
        for (table, target) in self.data.entries.drain(..) {
            if last_table.replace(table) != Some(table) {
                self.out.bind(table);
            }
            self.out.note(|| format!(".long L{} - L{}", target.0, table.0));
            self.out.distance(target, Some(table));
        }
        for (label, bits, size) in self.data.literals.drain(..) {
            self.data.literal_labels.remove(&(bits, size == Size::Qword));
            self.out.bind(label);
            self.out.note(|| format!("{} {bits:#x}", if size == Size::Qword { ".quad" } else { ".long" }));
            self.out.bytes(&bits.to_le_bytes()[..1 << size as u8]);
        }
        // The runtime finds a method by a return address, which must lie inside it.
        if self.slow_paths.last_return_address() == Some(self.out.mark()) {
            self.out.breakpoint();
        }
    }

    fn literal(&mut self, bits: u64, size: Size) -> Operand {
        Operand::Local(*self.data.literal_labels.entry((bits, size == Size::Qword)).or_insert_with(|| {
            let label = self.out.new_label();
            self.data.literals.push((label, bits, size));
            label
        }))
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
            Arg::Literal(bits, size) => self.literal(bits, size),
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
        if let Some((mark, register, _)) = &mut self.tested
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
                let literal = self.literal(bits, size);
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
