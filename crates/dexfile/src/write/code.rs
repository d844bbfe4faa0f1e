//! A code item, with its indices filled in and its tries.

use cortado_model::{Result, bail};
use hashbrown::HashMap;

use super::output::Put;
use super::pools::Indices;
use crate::{Api, Code, Handler, Instruction, Opcode, Reference};

/// Where a code item has the offset of its debug information.
pub(super) const DEBUG_OFFSET: usize = 8;

const LONGEST_TRY: u32 = 0xffff;

impl Indices {
    /// Returns false, having written nothing, if a `const-string` is too narrow for its index.
    pub fn put_code(&self, out: &mut Vec<u8>, code: &Code, first_call_site: u32, api: Api) -> Result<bool> {
        let start = out.len();
        [code.registers, code.ins, code.outs, 0].into_iter().for_each(|count| out.u16(count));
        out.u32(0);
        out.u32(code.units.len() as u32);
        let first_unit = out.len();
        out.resize(first_unit + 2 * code.units.len(), 0);
        let (units, _) = out[first_unit..].as_chunks_mut::<2>();
        units.iter_mut().zip(&code.units).for_each(|(bytes, unit)| *bytes = unit.to_le_bytes());
        for &(address, reference) in &code.references {
            let (mut at, mut index) = (address as usize + 1, self.of(reference));
            let opcode = code.units[address as usize] as u8;
            if opcode >= Opcode::InvokePolymorphic as u8 {
                check_level(Opcode::from_byte(opcode).expect("the last opcodes are all used"), api)?;
                match reference {
                    Reference::CallSite(_) => index += first_call_site,
                    Reference::Proto(_) if opcode != Opcode::ConstMethodType as u8 => at += 2,
                    _ => {}
                }
            } else if opcode == Opcode::ConstStringJumbo as u8 {
                units[at + 1] = ((index >> 16) as u16).to_le_bytes();
            } else if index > 0xffff {
                out.truncate(start);
                return Ok(false);
            }
            units[at] = (index as u16).to_le_bytes();
        }
        if !code.tries.is_empty() {
            let count = self.put_tries(out, code)?;
            out[start + 6..start + 8].copy_from_slice(&count.to_le_bytes());
        }
        Ok(true)
    }

    /// Returns how many there are. Equal handlers are written once, and unused ones not at all.
    fn put_tries(&self, out: &mut Vec<u8>, code: &Code) -> Result<u16> {
        let (mut list, mut offsets, mut rows) =
            (Vec::new(), HashMap::new(), Vec::with_capacity(code.tries.len()));
        let mut offsets_by_position = vec![None; code.handlers.len()];
        for range in code.tries.iter().filter(|range| range.start < range.end) {
            let handler = &code.handlers[range.handler as usize];
            let offset = *offsets_by_position[range.handler as usize].get_or_insert_with(|| {
                *offsets.entry(handler).or_insert_with(|| self.put_handler(&mut list, handler))
            });
            let mut start = range.start;
            while start < range.end {
                let (end, next) = split_try(code, start, range.end)?;
                rows.push((start, (end - start) as u16, offset));
                start = next;
            }
        }
        let Ok(count) = u16::try_from(rows.len()) else { bail!("it has more than 65,535 tries") };
        if count == 0 {
            return Ok(0);
        }
        let mut size = Vec::new();
        size.uleb(offsets.len() as u32);
        out.resize(out.len() + 2 * (code.units.len() % 2), 0);
        for (start, len, offset) in rows {
            let Ok(offset) = u16::try_from(size.len() + offset) else {
                bail!("its exception handlers take more than 65,535 bytes");
            };
            out.u32(start);
            out.u16(len);
            out.u16(offset);
        }
        out.extend_from_slice(&size);
        out.extend_from_slice(&list);
        Ok(count)
    }

    fn put_handler(&self, list: &mut Vec<u8>, handler: &Handler) -> usize {
        let (offset, count) = (list.len(), handler.catches.len() as i32);
        list.sleb(if handler.catch_all.is_some() { -count } else { count });
        for &(ty, address) in &handler.catches {
            list.uleb(self.ty(ty));
            list.uleb(address);
        }
        handler.catch_all.into_iter().for_each(|address| list.uleb(address));
        offset
    }
}

/// The end of as much of a try as one item holds, and the instruction that starts the rest.
fn split_try(code: &Code, start: u32, end: u32) -> Result<(u32, u32)> {
    if end - start <= LONGEST_TRY {
        return Ok((end, end));
    }
    let mut next = Instruction::at(&code.units, start)?.end();
    while next < end {
        match Instruction::at(&code.units, next)?.end() {
            further if further - start <= LONGEST_TRY => next = further,
            _ => break,
        }
    }
    // A payload can be longer than any try.
    Ok((next.min(start + LONGEST_TRY), next))
}

/// Code that is merged has not been through desugaring for this level.
fn check_level(opcode: Opcode, api: Api) -> Result<()> {
    let level = if opcode >= Opcode::ConstMethodHandle { Api::HANDLE_CONSTANTS } else { Api::DYNAMIC_CALLS };
    if api < level {
        bail!("{} needs --min-api {}, not {}", opcode.name(), level.0, api.0);
    }
    Ok(())
}
