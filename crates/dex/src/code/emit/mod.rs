//! Turns selected instructions into encoded ones, with the moves that their registers call for.

mod contents;
mod edges;
mod operands;

use cortado_dexfile::Opcode;
use cortado_ir::{Block, Body, Local, Op, Value, refill};
use cortado_regalloc::dalvik::{LOW, ParallelMove, Registers};
use cortado_regalloc::{Access, Var};
use cranelift_entity::EntityRef;

use self::contents::Contents;
use super::Allocated;
use super::pieces::{Encoded, Label, NO_ORIGIN, Pieces};
use super::replay::Replay;
use super::select::opcodes::{self, Units};
use super::select::{Selected, Selection, Shape};
use super::sharing::Sharing;

/// From `add-int` to `add-int/2addr`.
const TWO_ADDRESS_DISTANCE: u8 = Opcode::AddInt2addr as u8 - Opcode::AddInt as u8;

/// Memory that emitting reuses.
#[derive(Default)]
pub(super) struct Emission {
    /// By place: what all the edges so far agree on.
    entries: Vec<Option<Contents>>,
    moves: ParallelMove<Value>,
    /// Constants to make after the moves, each with its register.
    constants: Vec<(Value, u16)>,
    /// The pieces that only return, each with its instruction.
    returns: Vec<(u16, Label)>,
    /// By place of a handler, or empty: the last of its `landings`.
    last_landings: Vec<Option<u32>>,
    landings: Vec<edges::Landing>,
    /// The markers of variables that last to the end of the block unless overwritten, with their registers.
    suspended: Vec<(Local, Value, u16)>,
}

pub(super) struct Emitter<'e> {
    code: Allocated<'e>,
    body: &'e Body,
    selection: &'e Selection,
    registers: &'e Registers,
    e: &'e mut Emission,
    pieces: &'e mut Pieces,
    replay: &'e mut Option<Replay>,
    contents: Contents,
    /// The index of the selected instruction that is being emitted.
    origin: u32,
    /// The replay's point at the last instruction with handlers.
    thrown: usize,
    /// By low register: when it last served as a temporary.
    last_uses: [u32; LOW],
    spare_needed: u16,
}

impl<'e> Emitter<'e> {
    /// Returns how many spare registers the code needs. If the frame has fewer, the code is of no use.
    pub fn run(
        code: Allocated<'e>,
        sharing: &Sharing,
        e: &'e mut Emission,
        pieces: &'e mut Pieces,
        replay: &'e mut Option<Replay>,
    ) -> usize {
        let Allocated { method, selection, registers, .. } = code;
        let order = &method.flow.order;
        pieces.reset(order.len());
        refill(&mut e.entries, order.len(), None);
        e.returns.clear();
        e.last_landings.clear();
        e.landings.clear();
        let (body, contents, last_uses) = (method.body, Contents::UNKNOWN, [0; LOW]);
        let mut emitter = Self {
            code,
            body,
            selection,
            registers,
            e,
            pieces,
            replay,
            contents,
            origin: 0,
            thrown: 0,
            last_uses,
            spare_needed: 0,
        };
        let (mut next, mut hoisted) = (0, &sharing.hoisted[..]);
        for (place, (&block, span)) in order.iter().zip(&selection.spans).enumerate() {
            let start = emitter.pieces.code.len() as u32;
            emitter.begin_block(block, place);
            let mut branch = None;
            for index in next..=span.end {
                while index == span.anchor.0 && hoisted.first().is_some_and(|first| first.0 == place as u32) {
                    emitter.origin = NO_ORIGIN;
                    emitter.constant(emitter.value(hoisted[0].1), emitter.home(hoisted[0].1));
                    hoisted = &hoisted[1..];
                }
                if index < span.end && sharing.is_redundant.get(index as usize) != Some(&true) {
                    emitter.origin = index;
                    branch = emitter.instruction(&selection.instructions[index as usize]);
                }
            }
            emitter.end_block(block, start, branch);
            next = span.end;
        }
        emitter.spare_needed.into()
    }

    fn begin_block(&mut self, block: Block, place: usize) {
        let flow = self.code.method.flow;
        self.e.suspended.clear();
        self.replay.iter_mut().for_each(Replay::begin_block);
        let is_settled = || flow.cfg.incoming(block).iter().all(|incoming| flow.place(incoming.from) < place);
        self.contents = self.e.entries[place].filter(|_| is_settled()).unwrap_or(Contents::UNKNOWN);
        for &param in &self.body[block].params {
            let Some(var) = self.selection.var(param) else { continue };
            match self.registers.arrival(&self.selection.function, var) {
                Some(arrival) => {
                    self.wrote(param, arrival);
                    self.transfer(param, arrival, self.home(var));
                }
                None => self.contents.write(self.home(var), self.width(param), param),
            }
        }
    }

    #[inline]
    fn home(&self, var: Var) -> u16 {
        self.registers.home(var).expect("only an optional variable has no register")
    }

    #[inline]
    fn value(&self, var: Var) -> Value {
        self.selection.values[var.index()]
    }

    #[inline]
    fn width(&self, value: Value) -> u16 {
        self.body[value].kind.width()
    }

    /// Notes that the next instruction expects the value in the register.
    #[inline]
    fn reads(&mut self, value: Value, register: u16) {
        if let Some(replay) = self.replay {
            replay.access(self.body, Access::Read, value, register);
        }
    }

    /// Notes that the last instruction left the value in the register.
    #[inline]
    fn wrote(&mut self, value: Value, register: u16) {
        let width = self.width(value);
        self.contents.write(register, width, value);
        if let Some(replay) = self.replay {
            replay.access(self.body, Access::Write, value, register);
        }
        if !self.e.suspended.is_empty() {
            self.end_overwritten_locals(register, width);
        }
    }

    /// A second marker of a suspended variable ends it.
    fn end_overwritten_locals(&mut self, register: u16, width: u16) {
        let body = self.body;
        let is_hit = |&mut (local, _, held): &mut (Local, Value, u16)| {
            held < register + width && register < held + body.locals[local].ty.kind.width()
        };
        for (_, subject, held) in self.e.suspended.extract_if(.., is_hit) {
            self.pieces.code.push(Encoded {
                units: [held, 1, 0, 0, 0],
                opcode: None,
                subject,
                origin: self.origin,
            });
        }
    }

    #[inline]
    fn push(&mut self, opcode: Opcode, units: Units, subject: Value) {
        self.pieces.code.push(Encoded { units, opcode: Some(opcode), subject, origin: self.origin });
        if let Some(replay) =
            self.replay.as_mut().filter(|_| opcode.can_throw() && self.selection.has_handlers)
        {
            self.thrown = replay.fork();
        }
    }

    /// Returns the registers of a branch, which is left to the end of the block.
    #[inline]
    fn instruction(&mut self, instruction: &'e Selected) -> Option<(Opcode, [u16; 3])> {
        let (operands, value) = (self.selection.operands(instruction), instruction.value);
        let home = instruction.result.expand().and_then(|result| self.registers.home(result));
        match instruction.shape {
            Shape::Constant(constant) if constant == value => self.constant(constant, home?),
            Shape::Constant(constant) => {
                self.load_constant(constant, home?);
                self.rename(constant, value, home?);
            }
            Shape::Copy => {
                let (source, home) = (self.value(operands[0]), home?);
                self.copy(operands[0], home);
                self.rename(source, value, home);
            }
            Shape::Binary { commutes } => self.binary(instruction, commutes),
            Shape::Literal(-1) if instruction.opcode == Opcode::XorIntLit8 && self.are_low(instruction) => {
                self.fixed(&Selected { opcode: Opcode::NotInt, ..*instruction }, 0);
            }
            Shape::Literal(literal) => self.fixed(instruction, literal),
            Shape::Fixed => self.fixed(instruction, 0),
            Shape::Cast => self.cast(instruction),
            Shape::Call => self.call(instruction),
            Shape::Range(window) => self.call_with_window(instruction, window as usize),
            Shape::Marker => self.marker(value, operands.first().copied()),
            Shape::Branch => return Some((instruction.opcode, self.fetch(instruction))),
        }
        None
    }

    /// The register holds `old`, which from here on is called `new`.
    fn rename(&mut self, old: Value, new: Value, register: u16) {
        self.reads(old, register);
        self.wrote(new, register);
    }

    fn marker(&mut self, marker: Value, operand: Option<Var>) {
        let register = operand.map_or(0, |var| self.home(var));
        operand.into_iter().for_each(|var| self.reads(self.value(var), register));
        match self.body[marker].op {
            Op::LocalSuspend(local) => self.e.suspended.push((local, marker, register)),
            Op::LocalStart(local) if !self.e.suspended.is_empty() => {
                self.e.suspended.retain(|it| it.0 != local)
            }
            _ => {}
        }
        self.pieces.code.push(Encoded {
            units: [register, 0, 0, 0, 0],
            opcode: None,
            subject: marker,
            origin: self.origin,
        });
    }

    #[inline]
    fn fixed(&mut self, instruction: &Selected, literal: i16) {
        let registers = self.fetch(instruction);
        self.push(
            instruction.opcode,
            opcodes::encode(instruction.opcode, registers, literal),
            instruction.value,
        );
        self.store(instruction, registers[0]);
    }

    fn are_low(&self, instruction: &Selected) -> bool {
        let mut vars = instruction
            .result
            .expand()
            .into_iter()
            .chain(self.selection.operands(instruction).iter().copied());
        vars.all(|var| self.is_low(var))
    }

    fn binary(&mut self, instruction: &Selected, commutes: bool) {
        let (result, operands) =
            (instruction.result.expect("it has a result"), self.selection.operands(instruction));
        let (home, mut pair) = (self.home(result), [operands[0], operands[1]]);
        if commutes && self.home(pair[1]) == home {
            pair.reverse();
        }
        let other = self.low_register(pair[1]).filter(|_| self.home(pair[0]) == home && self.is_low(result));
        let Some(other) = other else { return self.fixed(instruction, 0) };
        self.reads(self.value(pair[0]), home);
        self.reads(self.value(pair[1]), other);
        let opcode = instruction.opcode.plus(TWO_ADDRESS_DISTANCE);
        self.push(opcode, opcodes::encode(opcode, [home, other, 0], 0), instruction.value);
        self.wrote(instruction.value, home);
    }

    fn cast(&mut self, instruction: &Selected) {
        let register = self.result_register(instruction);
        let source = self.body.operands(instruction.value)[0];
        match self.selection.operands(instruction) {
            &[var] => self.copy(var, register),
            _ => self.constant(source, register),
        }
        self.reads(source, register);
        self.push(
            Opcode::CheckCast,
            opcodes::encode(Opcode::CheckCast, [register, 0, 0], 0),
            instruction.value,
        );
        self.store(instruction, register);
    }

    fn call(&mut self, instruction: &Selected) {
        let operands = self.selection.operands(instruction);
        let follows =
            |pair: &[Var]| self.home(pair[0]) + self.width(self.value(pair[0])) == self.home(pair[1]);
        if operands.iter().any(|&var| self.low_register(var).is_none()) && operands.windows(2).all(follows) {
            let range = Selected { opcode: opcodes::with_range(instruction.opcode), ..*instruction };
            return self.call_with_range(&range, self.home(operands[0]));
        }
        let (mut nibbles, mut words) = (0u32, 0);
        for (&var, register) in operands.iter().zip(self.fetch_low(instruction)) {
            for word in register..register + self.width(self.value(var)) {
                assert!(usize::from(word) < LOW, "a call cannot name its registers");
                (nibbles, words) = (nibbles | u32::from(word) << (4 * words), words + 1);
            }
        }
        let first = instruction.opcode as u16 | ((nibbles >> 16) as u16) << 8 | words << 12;
        self.push(instruction.opcode, [first, 0, nibbles as u16, 0, 0], instruction.value);
        self.move_result(instruction);
    }

    fn call_with_window(&mut self, instruction: &Selected, window: usize) {
        let (first, constraints) = (self.registers.window(window), &self.selection.constraints);
        let (sources, mut register) =
            (&constraints.sources[constraints.windows[window].sources.clone()], first);
        for (&(var, width), &operand) in sources.iter().zip(self.body.operands(instruction.value)) {
            self.add_move(operand, var, register);
            register += width;
        }
        self.finish_moves(0);
        self.call_with_range(instruction, first);
    }

    fn call_with_range(&mut self, instruction: &Selected, first: u16) {
        let mut words = 0;
        for &operand in self.body.operands(instruction.value) {
            self.reads(operand, first + words);
            words += self.width(operand);
        }
        self.push(
            instruction.opcode,
            [instruction.opcode as u16 | words << 8, 0, first, 0, 0],
            instruction.value,
        );
        self.move_result(instruction);
    }

    #[inline]
    fn move_result(&mut self, instruction: &Selected) {
        if instruction.result.is_some() {
            let opcode = Opcode::MoveResult.plus(opcodes::kind_distance(self.body[instruction.value].kind));
            let register = self.result_register(instruction);
            self.push(opcode, opcodes::encode(opcode, [register, 0, 0], 0), Value::NONE);
            self.store(instruction, register);
        }
    }
}
