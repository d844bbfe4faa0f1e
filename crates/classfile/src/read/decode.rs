//! Bytecode to a list of instructions with one form each: `wide` and short forms are folded away, and
//! every target is an index into the list. All operands but constant-pool indices are checked here.

use std::ops::Range;

use cortado_ir::{Catch, refill};
use cortado_model::{Result, bail};
use hashbrown::HashSet;

use crate::bytes::{Cursor, u16_at};
use crate::code::Code;
use crate::opcode::*;
use crate::pool::Pool;

#[derive(Clone, Copy)]
pub(super) struct Instruction {
    pub opcode: u8,
    /// Where it is in the input.
    pub offset: u16,
    /// A local's slot or a constant-pool index.
    pub index: u16,
    /// An immediate, a jump's target, or a switch's first row in [`Listing::cases`].
    pub operand: i32,
}

impl Instruction {
    /// The words of a load's or store's value.
    #[inline]
    pub fn width(self) -> usize {
        let family = if self.opcode >= ISTORE { ISTORE } else { ILOAD };
        KINDS[usize::from(self.opcode - family)].width().into()
    }

    #[inline]
    pub fn is_jump(self) -> bool {
        matches!(self.opcode, IFEQ..=JSR | IFNULL | IFNONNULL)
    }

    #[inline]
    pub fn falls_through(self) -> bool {
        !matches!(self.opcode, GOTO..=RETURN | ATHROW)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Handler {
    pub start: u32,
    pub end: u32,
    pub target: u32,
    pub catch: Catch,
}

/// A switch is always `LOOKUPSWITCH` here. Its `index` counts its rows, the default first.
#[derive(Default)]
pub(super) struct Listing {
    pub instructions: Vec<Instruction>,
    /// Pairs of key and target.
    pub cases: Vec<(i32, u32)>,
    pub handlers: Vec<Handler>,
    /// For each run of [`HANDLER_RUN`] handlers, the instructions from the first that any covers to the last.
    handler_spans: Vec<Range<u32>>,
    /// One more than the highest slot that is touched.
    pub local_count: usize,
    pub has_jumps: bool,
    pub has_subroutines: bool,
    pub has_monitors: bool,
    /// Whether it assigns `null` to a local.
    pub clears_locals: bool,
    index_at: Vec<u32>,
}

const NO_INSTRUCTION: u32 = u32::MAX;
const HANDLER_RUN: usize = 32;
/// Each pair of an instruction and a handler that covers it may become an edge.
const COVER_LIMIT: usize = 1 << 22;
/// The classes that one method catches are compared with each other.
const CATCH_LIMIT: usize = 1024;

impl Listing {
    pub fn decode(&mut self, code: &Code, pool: &mut Pool) -> Result<()> {
        self.instructions.clear();
        self.cases.clear();
        self.handlers.clear();
        self.local_count = code.argument_words().into();
        (self.has_jumps, self.has_subroutines, self.has_monitors, self.clears_locals) = Default::default();
        for_each_instruction(code.bytes, |offset, bytes| self.push(offset, bytes))?;
        if self.local_count > code.max_locals.into() {
            bail!("the code uses {} locals, but declares {}", self.local_count, code.max_locals);
        }
        if self.has_jumps || !code.handlers.is_empty() {
            self.resolve_targets(code, pool)?;
        }
        Ok(())
    }

    #[inline]
    fn push(&mut self, offset: usize, bytes: &[u8]) -> Result<()> {
        let short = |at: usize| i32::from(u16_at(bytes, at) as i16);
        let target = |delta: i32| (offset as i32).wrapping_add(delta);
        let (opcode, index, operand) = match bytes[0] {
            opcode @ ILOAD_0..=ALOAD_3 => {
                (ILOAD + (opcode - ILOAD_0) / 4, u16::from(opcode - ILOAD_0) % 4, 0)
            }
            opcode @ ISTORE_0..=ASTORE_3 => {
                (ISTORE + (opcode - ISTORE_0) / 4, u16::from(opcode - ISTORE_0) % 4, 0)
            }
            opcode @ (ILOAD..=ALOAD | ISTORE..=ASTORE | RET | LDC | NEWARRAY) => (opcode, bytes[1].into(), 0),
            opcode @ ICONST_M1..=ICONST_5 => (SIPUSH, 0, i32::from(opcode) - i32::from(ICONST_0)),
            BIPUSH => (SIPUSH, 0, i32::from(bytes[1] as i8)),
            SIPUSH => (SIPUSH, 0, short(1)),
            LDC_W => (LDC, u16_at(bytes, 1), 0),
            IINC => (IINC, bytes[1].into(), i32::from(bytes[2] as i8)),
            WIDE => match bytes[1] {
                IINC => (IINC, u16_at(bytes, 2), short(4)),
                opcode @ (ILOAD..=ALOAD | ISTORE..=ASTORE | RET) => (opcode, u16_at(bytes, 2), 0),
                opcode => bail!("`wide` is applied to opcode {opcode} at offset {offset}"),
            },
            opcode @ (IFEQ..=JSR | IFNULL | IFNONNULL) => (opcode, 0, target(short(1))),
            opcode @ (GOTO_W | JSR_W) => (opcode - GOTO_W + GOTO, 0, target(Cursor::at(bytes, 1).i32()?)),
            TABLESWITCH | LOOKUPSWITCH => {
                let first = self.cases.len();
                self.push_cases(offset, bytes)?;
                (LOOKUPSWITCH, (self.cases.len() - first) as u16, first as i32)
            }
            MULTIANEWARRAY => (MULTIANEWARRAY, u16_at(bytes, 1), bytes[3].into()),
            opcode if has_pool_index(opcode) => (opcode, u16_at(bytes, 1), 0),
            opcode => (opcode, 0, 0),
        };
        let instruction = Instruction { opcode, offset: offset as u16, index, operand };
        let mut touch = |words: usize| self.local_count = self.local_count.max(usize::from(index) + words);
        match opcode {
            ILOAD..=ALOAD => touch(instruction.width()),
            ISTORE..=ASTORE => {
                touch(instruction.width());
                self.clears_locals |= self.instructions.last().is_some_and(|last| last.opcode == ACONST_NULL);
            }
            IINC => touch(1),
            JSR | RET => {
                touch(usize::from(opcode == RET));
                (self.has_jumps, self.has_subroutines) = (true, true);
            }
            IFEQ..=GOTO | LOOKUPSWITCH | IFNULL | IFNONNULL => self.has_jumps = true,
            MONITORENTER | MONITOREXIT => self.has_monitors = true,
            _ => {}
        }
        self.instructions.push(instruction);
        Ok(())
    }

    fn push_cases(&mut self, offset: usize, bytes: &[u8]) -> Result<()> {
        let target = |delta: i32| (offset as i32).wrapping_add(delta) as u32;
        let mut cursor = Cursor::at(bytes, switch_operands(offset) - offset);
        self.cases.push((0, target(cursor.i32()?)));
        let (first, low_or_count) = (self.cases.len(), cursor.i32()?);
        if bytes[0] == TABLESWITCH {
            for key in low_or_count..=cursor.i32()? {
                self.cases.push((key, target(cursor.i32()?)));
            }
        } else {
            for _ in 0..low_or_count {
                self.cases.push((cursor.i32()?, target(cursor.i32()?)));
            }
        }
        if !self.cases[first..].is_sorted_by(|a, b| a.0 < b.0) {
            bail!("the keys of the switch at offset {offset} do not increase");
        }
        Ok(())
    }

    fn resolve_targets(&mut self, code: &Code, pool: &mut Pool) -> Result<()> {
        refill(&mut self.index_at, code.bytes.len(), NO_INSTRUCTION);
        for (index, instruction) in self.instructions.iter().enumerate() {
            self.index_at[usize::from(instruction.offset)] = index as u32;
        }
        let index_at = |offset: u32| match self.index_at.get(offset as usize) {
            Some(&index) if index != NO_INSTRUCTION => Ok(index),
            _ => bail!("a jump or handler names offset {}, where no instruction starts", offset as i32),
        };
        for jump in self.instructions.iter_mut().filter(|instruction| instruction.is_jump()) {
            jump.operand = index_at(jump.operand as u32)? as i32;
        }
        for (_, target) in &mut self.cases {
            *target = index_at(*target)?;
        }
        for row in code.handlers {
            let [start, end, target, class] = [0, 2, 4, 6].map(|offset| u16_at(row, offset));
            if start >= end {
                bail!("the try range from offset {start} to {end} is empty");
            }
            let is_to_the_end = usize::from(end) == code.bytes.len();
            self.handlers.push(Handler {
                start: index_at(start.into())?,
                end: if is_to_the_end { self.instructions.len() as u32 } else { index_at(end.into())? },
                target: index_at(target.into())?,
                catch: if class == 0 { Catch::All } else { Catch::Class(pool.class(class)?) },
            });
        }
        Ok(())
    }

    /// A listing for a copy of this code, with no instructions yet.
    pub fn emptied(&self) -> Self {
        Self {
            local_count: self.local_count,
            has_jumps: true,
            has_monitors: self.has_monitors,
            ..Self::default()
        }
    }

    #[inline]
    pub fn cases_of(&self, switch: Instruction) -> &[(i32, u32)] {
        &self.cases[switch.operand as usize..][..switch.index.into()]
    }

    /// Calls `visit` with where the instruction at `index` may go next, falling through last.
    #[inline]
    pub fn for_each_successor(&self, index: usize, mut visit: impl FnMut(u32)) -> Result<()> {
        let instruction = self.instructions[index];
        if instruction.is_jump() {
            visit(instruction.operand as u32);
        } else if instruction.opcode == LOOKUPSWITCH {
            self.cases_of(instruction).iter().for_each(|&(_, target)| visit(target));
        }
        if instruction.falls_through() {
            if index + 1 == self.instructions.len() {
                bail!("execution can run past the end of the code");
            }
            visit(index as u32 + 1);
        }
        Ok(())
    }

    /// Prepares for [`Listing::handlers_at`]. Returns `false` past a limit.
    #[inline]
    pub fn index_handlers(&mut self) -> bool {
        let span = |run: &[Handler]| {
            run.iter()
                .fold(run[0].start..run[0].end, |span, it| span.start.min(it.start)..span.end.max(it.end))
        };
        self.handler_spans.clear();
        self.handler_spans.extend(self.handlers.chunks(HANDLER_RUN).map(span));
        let caught = || self.handlers.iter().map(|handler| handler.catch).collect::<HashSet<_>>().len();
        self.handlers.iter().map(|handler| (handler.start..handler.end).len()).sum::<usize>() <= COVER_LIMIT
            && (self.handlers.len() <= CATCH_LIMIT || caught() <= CATCH_LIMIT)
    }

    /// The handlers that an exception at `index` meets, without those that an earlier one hides.
    pub fn handlers_at(&self, index: u32, found: &mut Vec<Handler>) {
        let first = found.len();
        let runs = self.handlers.chunks(HANDLER_RUN).zip(&self.handler_spans);
        let near = runs.filter(|(_, span)| span.contains(&index)).flat_map(|(run, _)| run);
        for handler in near.filter(|handler| (handler.start..handler.end).contains(&index)) {
            if found[first..].iter().all(|earlier| earlier.catch != handler.catch) {
                found.push(*handler);
            }
            if handler.catch == Catch::All {
                break;
            }
        }
    }
}
