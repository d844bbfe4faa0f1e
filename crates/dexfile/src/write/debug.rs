//! The shortest program that gives a method's lines and events.

use cortado_model::Symbol;

use super::output::Put;
use super::pools::Indices;
use crate::format::debug;
use crate::{Code, DebugEvent, DebugInfo};

/// The most that a special opcode adds to the line.
const LINE_STEP: i32 = debug::LINE_BASE + debug::LINE_RANGE as i32 - 1;

/// The first line, if the method's debug information is as [`DebugInfo::by_address`] gives it.
pub(super) fn first_line_by_address(code: &Code) -> Option<u32> {
    let DebugInfo { parameter_names, lines, events } = &code.debug;
    let &(_, first) = lines.first().filter(|_| lines.len() == code.units.len())?;
    let is_counting =
        (0..).zip(lines).all(|(address, &entry)| entry == (address, first.wrapping_add(address)));
    (is_counting && events.is_empty() && parameter_names.is_empty()).then_some(first)
}

impl Indices {
    pub fn put_debug_info(&self, out: &mut Vec<u8>, info: &DebugInfo, parameters: usize) {
        let (mut address, mut line) = (0, info.lines.first().map_or(0, |&(_, line)| line));
        out.uleb(line);
        out.uleb(parameters as u32);
        (0..parameters)
            .for_each(|position| self.put_name(out, info.parameter_names.get(position).copied().flatten()));
        let mut events = &info.events[..];
        for &(next_address, next_line) in &info.lines {
            if !events.is_empty() {
                let early =
                    events.split_off(..count_before_line(events, next_address)).expect("it counted them");
                self.put_events(out, &mut address, early);
            }
            put_line(out, next_address - address, next_line.wrapping_sub(line) as i32);
            (address, line) = (next_address, next_line);
        }
        self.put_events(out, &mut address, events);
        out.push(debug::END);
    }

    fn put_name(&self, out: &mut Vec<u8>, name: Option<Symbol>) {
        out.uleb(name.map_or(0, |name| self.string(name) + 1));
    }

    fn put_events(&self, out: &mut Vec<u8>, address: &mut u32, events: &[(u32, DebugEvent)]) {
        for &(next_address, event) in events {
            if next_address > *address {
                put_with_operand(out, debug::ADVANCE_ADDRESS, next_address - *address);
                *address = next_address;
            }
            match event {
                DebugEvent::StartLocal { register, name, ty, signature } => {
                    let opcode =
                        if signature.is_some() { debug::START_GENERIC_LOCAL } else { debug::START_LOCAL };
                    put_with_operand(out, opcode, register.into());
                    self.put_name(out, name);
                    out.uleb(ty.map_or(0, |ty| self.ty(ty) + 1));
                    if signature.is_some() {
                        self.put_name(out, signature);
                    }
                }
                DebugEvent::EndLocal(register) => put_with_operand(out, debug::END_LOCAL, register.into()),
                DebugEvent::RestartLocal(register) => {
                    put_with_operand(out, debug::RESTART_LOCAL, register.into())
                }
                DebugEvent::PrologueEnd => out.push(debug::PROLOGUE_END),
                DebugEvent::EpilogueBegin => out.push(debug::EPILOGUE_BEGIN),
                DebugEvent::SourceFile(name) => {
                    out.push(debug::SOURCE_FILE);
                    self.put_name(out, name);
                }
            }
        }
    }
}

/// Locals at the address of a line follow it, which moves the address for free. The other events describe the next
/// line, and must come before it.
fn count_before_line(events: &[(u32, DebugEvent)], address: u32) -> usize {
    use DebugEvent::{EpilogueBegin, PrologueEnd, SourceFile};
    let earlier = events.iter().take_while(|event| event.0 < address).count();
    let here = &events[earlier..][..events[earlier..].partition_point(|event| event.0 == address)];
    let last = here.iter().rposition(|event| matches!(event.1, PrologueEnd | EpilogueBegin | SourceFile(_)));
    earlier + last.map_or(0, |position| position + 1)
}

fn put_with_operand(out: &mut Vec<u8>, opcode: u8, operand: u32) {
    out.push(opcode);
    out.uleb(operand);
}

/// The special opcode takes a share of a line step that is too large for it, where that shortens the rest. An address
/// step is never split: D8 crashes on a stop inside an instruction, when a merge needs `const-string/jumbo`.
#[inline]
fn put_line(out: &mut Vec<u8>, address_step: u32, line_step: i32) {
    let mut line_share = line_step.clamp(debug::LINE_BASE, LINE_STEP);
    if line_share != line_step {
        if line_step > 0 && line_step < 0x40 {
            line_share = 0;
        }
        out.push(debug::ADVANCE_LINE);
        out.sleb(line_step - line_share);
    }
    let special = debug::FIRST_SPECIAL + (line_share - debug::LINE_BASE) as u8;
    if address_step <= u32::from((u8::MAX - special) / debug::LINE_RANGE) {
        return out.push(special + address_step as u8 * debug::LINE_RANGE);
    }
    put_with_operand(out, debug::ADVANCE_ADDRESS, address_step);
    out.push(special);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_address_step_is_taken_whole() {
        let encoded = |address_step| {
            let mut out = Vec::new();
            put_line(&mut out, address_step, 1);
            out
        };
        assert_eq!(encoded(2), [0x2d]);
        assert_eq!(encoded(20), [debug::ADVANCE_ADDRESS, 20, 0x0f]);
    }
}
