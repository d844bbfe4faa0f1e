//! Runs the program of a `debug_info_item`.

use cortado_model::{Proto, Result, Symbol};

use super::Reader;
use super::cursor::Cursor;
use crate::format::debug;
use crate::{Code, DebugEvent, DebugInfo};

/// A `uleb128p1`, and what it is the index of.
fn optional<T>(cursor: &mut Cursor, resolve: impl FnOnce(u32) -> Result<T>) -> Result<Option<T>> {
    cursor.uleb()?.checked_sub(1).map(resolve).transpose()
}

impl Reader<'_> {
    /// Methods of several sizes may share a program, so what lies past the end of this one is dropped. So are
    /// locals in registers that it lacks, which no VM minds.
    pub(super) fn debug_info(&mut self, offset: u32, code: &Code, proto: Proto) -> Result<DebugInfo> {
        let mut cursor = Cursor::at(self.tables.bytes, offset)?;
        let (mut address, mut line, len) = (0u32, cursor.uleb()?, code.units.len() as u32);
        let parameter_names = self.parameter_names(&mut cursor, proto)?;
        let mut events = Vec::new();
        while address <= len {
            self.spend::<(u32, u32)>(1)?;
            match cursor.u8()? {
                debug::END => break,
                debug::ADVANCE_ADDRESS => address = address.saturating_add(cursor.uleb()?),
                debug::ADVANCE_LINE => line = line.wrapping_add_signed(cursor.sleb()?),
                special @ debug::FIRST_SPECIAL.. => {
                    let step = special - debug::FIRST_SPECIAL;
                    line = line.wrapping_add_signed(debug::LINE_BASE + i32::from(step % debug::LINE_RANGE));
                    address += u32::from(step / debug::LINE_RANGE);
                    self.scratch.lines.extend((address < len).then_some((address, line)));
                }
                opcode => {
                    self.spend::<(u32, DebugEvent)>(1)?;
                    events.extend(
                        self.event(opcode, &mut cursor, code.registers)?.map(|event| (address, event)),
                    );
                }
            }
        }
        Ok(DebugInfo {
            parameter_names,
            lines: self.scratch.lines.drain(..).collect(),
            events: events.into(),
        })
    }

    fn parameter_names(&mut self, cursor: &mut Cursor, proto: Proto) -> Result<Box<[Option<Symbol>]>> {
        let (count, mut names) = (cursor.count()?, Vec::new());
        self.spend::<Symbol>(count)?;
        for position in 0..count {
            let name = optional(cursor, |index| self.tables.string(index))?;
            if name.is_some() && position < proto.parameters.len() {
                names.resize(position, None);
                names.push(name);
            }
        }
        Ok(names.into())
    }

    fn event(&self, opcode: u8, cursor: &mut Cursor, registers: u16) -> Result<Option<DebugEvent>> {
        let string = |cursor: &mut Cursor| optional(cursor, |index| self.tables.string(index));
        let register = match opcode {
            debug::PROLOGUE_END => return Ok(Some(DebugEvent::PrologueEnd)),
            debug::EPILOGUE_BEGIN => return Ok(Some(DebugEvent::EpilogueBegin)),
            debug::SOURCE_FILE => return Ok(Some(DebugEvent::SourceFile(string(cursor)?))),
            _ => u16::try_from(cursor.uleb()?).ok().filter(|&register| register < registers),
        };
        Ok(match opcode {
            debug::END_LOCAL => register.map(DebugEvent::EndLocal),
            debug::RESTART_LOCAL => register.map(DebugEvent::RestartLocal),
            _ => {
                let (name, ty) = (string(cursor)?, optional(cursor, |index| self.tables.any_type(index))?);
                let signature = if opcode == debug::START_GENERIC_LOCAL { string(cursor)? } else { None };
                register.map(|register| DebugEvent::StartLocal { register, name, ty, signature })
            }
        })
    }
}
