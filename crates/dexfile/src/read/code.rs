//! A code item: its instructions, checked and with their indices resolved, and its tries.

use cortado_model::{Proto, Result, bail};
use hashbrown::HashMap;

use super::Reader;
use super::cursor::{Cursor, u16_at, u32_at};
use crate::{CallSite, Code, Format, Handler, IndexKind, Instruction, Reference, Try};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Inside,
    Instruction,
    Payload,
}

#[derive(Default)]
pub(super) struct Scratch {
    /// What starts at each address.
    starts: Vec<Unit>,
    branches: Vec<u32>,
    references: Vec<(u32, Reference)>,
    call_sites: Vec<CallSite>,
    call_site_positions: HashMap<u32, u32>,
    pub lines: Vec<(u32, u32)>,
}

impl Scratch {
    fn expect(&self, address: u32, unit: Unit) -> Result<u32> {
        if self.starts.get(address as usize) != Some(&unit) {
            bail!("no instruction starts at {address:#x}, where a branch, a table or a handler leads");
        }
        Ok(address)
    }
}

impl Reader<'_> {
    pub(super) fn code(&mut self, offset: u32, expected_ins: u16, proto: Proto) -> Result<Code> {
        let mut cursor = Cursor::aligned(self.tables.bytes, offset)?;
        let [registers, ins, outs, tries] = [cursor.u16()?, cursor.u16()?, cursor.u16()?, cursor.u16()?];
        let (debug, len) = (cursor.u32()?, cursor.u32()?);
        if ins != expected_ins || ins > registers {
            bail!(
                "its arguments take {expected_ins} registers, and its code has {ins} of {registers} for them"
            );
        }
        if len == 0 {
            bail!("its code is empty");
        }
        let rows = cursor.rows(len)?;
        // More than they take, for the time of checking them.
        self.spend::<u64>(rows.len())?;
        let units = rows.iter().map(|&unit| u16::from_le_bytes(unit)).collect();
        let mut code = Code { registers, ins, outs, units, ..Code::default() };
        self.instructions(&mut code)?;
        self.branches(&code.units)?;
        if tries > 0 {
            cursor.rows::<2>(len % 2)?;
            self.tries(&mut code, cursor, tries)?;
        }
        if debug != 0 {
            code.debug =
                self.debug_info(debug, &code, proto).map_err(|error| error.within("debug information"))?;
        }
        Ok(code)
    }

    fn instructions(&mut self, code: &mut Code) -> Result<()> {
        self.scratch.starts.clear();
        self.scratch.starts.resize(code.units.len(), Unit::Inside);
        let mut address = 0;
        while address < code.units.len() {
            let instruction = Instruction::at(&code.units, address as u32)?;
            check_registers(instruction, code.registers)?;
            self.scratch.starts[address] = instruction.payload().map_or(Unit::Instruction, |_| Unit::Payload);
            let (opcode, end) = (instruction.opcode, instruction.end() as usize);
            if instruction.target().is_some() {
                self.scratch.branches.push(address as u32);
            } else if opcode.index_kind() != IndexKind::None {
                let mut take = |at: usize| u32::from(std::mem::take(&mut code.units[address + at]));
                let index = take(1) | if opcode.format() == Format::F31c { take(2) << 16 } else { 0 };
                let reference = self.reference(opcode.index_kind(), index)?;
                self.scratch.references.push((address as u32, reference));
                if matches!(opcode.format(), Format::F45cc | Format::F4rcc) {
                    self.scratch
                        .references
                        .push((address as u32, Reference::Proto(self.tables.proto(take(3))?)));
                }
            }
            address = end;
        }
        self.spend::<(u32, Reference)>(self.scratch.references.len())?;
        code.references = self.scratch.references.drain(..).collect();
        if !self.scratch.call_sites.is_empty() {
            code.call_sites = self.scratch.call_sites.drain(..).collect();
            self.scratch.call_site_positions = HashMap::new();
        }
        Ok(())
    }

    #[inline]
    fn reference(&mut self, kind: IndexKind, index: u32) -> Result<Reference> {
        Ok(match kind {
            IndexKind::String => Reference::String(self.tables.string(index)?),
            IndexKind::Type => Reference::Type(self.tables.any_type(index)?),
            IndexKind::Field => Reference::Field(self.tables.field(index)?),
            IndexKind::Method => Reference::Method(self.tables.method(index)?),
            IndexKind::Proto => Reference::Proto(self.tables.proto(index)?),
            IndexKind::MethodHandle => Reference::MethodHandle(self.tables.method_handle(index)?),
            IndexKind::CallSite => {
                let next = self.scratch.call_sites.len() as u32;
                let position = *self.scratch.call_site_positions.entry(index).or_insert(next);
                if position == next {
                    let site = self.call_site(index)?;
                    self.scratch.call_sites.push(site);
                }
                Reference::CallSite(position)
            }
            IndexKind::None => unreachable!("only instructions with an index are asked"),
        })
    }

    fn branches(&mut self, units: &[u16]) -> Result<()> {
        while let Some(address) = self.scratch.branches.pop() {
            let branch = Instruction::at(units, address)?;
            let target = branch.target().expect("it was listed for its target");
            if branch.opcode.format() != Format::F31t {
                self.scratch.expect(target, Unit::Instruction)?;
                continue;
            }
            let payload = branch.table(units)?;
            self.scratch.expect(target, Unit::Payload)?;
            self.spend::<u64>(payload.units().len())?;
            if !payload.cases(address).is_sorted_by(|a, b| a.0 < b.0) {
                bail!("the keys of the switch at {address:#x} are out of order");
            }
            for (_, target) in payload.cases(address) {
                self.scratch.expect(target, Unit::Instruction)?;
            }
        }
        Ok(())
    }

    /// Keeps the handlers that are used, in the order of their first use.
    fn tries(&mut self, code: &mut Code, mut cursor: Cursor, count: u16) -> Result<()> {
        let rows = cursor.rows::<8>(count.into())?;
        self.spend::<Try>(rows.len())?;
        let list_len = cursor.0.len();
        let len = cursor.count()?;
        let mut listed =
            self.list(len, |reader| Ok((list_len - cursor.0.len(), reader.handler(&mut cursor)?, None)))?;
        let (mut tries, mut handlers, mut previous_end) = (Vec::with_capacity(rows.len()), Vec::new(), 0);
        for row in rows.iter().filter(|&row| u16_at(row, 4) > 0) {
            let (start, starts) = (u32_at(row, 0), &self.scratch.starts);
            let end = start.saturating_add(u16_at(row, 4).into());
            if start < previous_end || end as usize > starts.len() || starts[start as usize] == Unit::Inside {
                bail!("the try at {start:#x} is out of order, or does not cover instructions");
            }
            // An instruction is covered if its first unit is.
            previous_end =
                end + starts[end as usize..].iter().take_while(|&&unit| unit == Unit::Inside).count() as u32;
            let Ok(found) = listed.binary_search_by_key(&usize::from(u16_at(row, 6)), |entry| entry.0) else {
                bail!("the try at {start:#x} names no handler");
            };
            let (_, handler, position) = &mut listed[found];
            let handler = *position.get_or_insert_with(|| {
                handlers.push(std::mem::take(handler));
                handlers.len() as u32 - 1
            });
            tries.push(Try { start, end: previous_end, handler });
        }
        (code.tries, code.handlers) = (tries.into(), handlers.into());
        Ok(())
    }

    fn handler(&mut self, cursor: &mut Cursor) -> Result<Handler> {
        let count = cursor.sleb()?;
        let catches = self.list(count.unsigned_abs() as usize, |reader| {
            Ok((
                reader.tables.class_type(cursor.uleb()?)?,
                reader.scratch.expect(cursor.uleb()?, Unit::Instruction)?,
            ))
        })?;
        let catch_all =
            (count <= 0).then(|| self.scratch.expect(cursor.uleb()?, Unit::Instruction)).transpose()?;
        Ok(Handler { catches, catch_all })
    }
}

#[inline]
fn check_registers(instruction: Instruction, registers: u16) -> Result<()> {
    let operands = instruction.registers().into_iter().zip(instruction.opcode.operand_widths());
    let ends = operands.map(|(register, width)| u32::from(register) + u32::from(width));
    let needed =
        ends.chain(instruction.arguments().map(|register| u32::from(register) + 1)).fold(0, u32::max);
    if needed > registers.into() {
        let (name, address) = (instruction.opcode.name(), instruction.address);
        bail!("the {name} at {address:#x} uses v{}, and there are {registers} registers", needed - 1);
    }
    Ok(())
}
