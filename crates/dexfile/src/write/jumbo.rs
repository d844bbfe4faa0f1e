//! Widens `const-string` where its index needs 32 bits, and lays the method out again. Branches that no longer reach
//! are widened in turn. Payloads move to the end, with one for each switch, since cases count from their switch.

use cortado_model::Result;
use hashbrown::HashMap;

use crate::{Code, Format, Instruction, Opcode, Reference, instructions};

/// Widening one branch can put another out of reach. After this many rounds, all are widened.
const MOST_ROUNDS: usize = 8;

/// A conditional branch that does not reach: the opposite test, over a `goto/32`.
const FAR_BRANCH_UNITS: u32 = 5;

/// An instruction with its new length.
type Item<'a> = (Instruction<'a>, u32);

pub(super) fn widen(code: &Code, needs_jumbo: impl Fn(Reference) -> bool) -> Result<Code> {
    let mut items: Vec<Item> = Vec::new();
    let mut wide = code.references.iter().filter(|&&(_, reference)| needs_jumbo(reference)).peekable();
    for instruction in instructions(&code.units) {
        let instruction = instruction?;
        let is_wide = wide.next_if(|&&(address, _)| address == instruction.address).is_some();
        let len = if instruction.payload().is_some() { 0 } else { instruction.units.len() as u32 };
        items.push((instruction, if is_wide { 3 } else { len }));
    }
    let mut moved = addresses(&items);
    for round in 1.. {
        if !widen_branches(&mut items, &moved, round > MOST_ROUNDS) {
            break;
        }
        moved = addresses(&items);
    }
    let mut new = Code { units: emit(&items, &code.units, &moved)?.into(), ..code.clone() };
    let is_kept = |address: u32| moved.get(address as usize + 1) != moved.get(address as usize);
    new.debug.lines = code.debug.lines.iter().copied().filter(|&(address, _)| is_kept(address)).collect();
    let move_to = |address: &mut u32| *address = moved[code.units.len().min(*address as usize)];
    new.references.iter_mut().for_each(|(address, _)| move_to(address));
    new.debug.lines.iter_mut().for_each(|(address, _)| move_to(address));
    new.debug.events.iter_mut().for_each(|(address, _)| move_to(address));
    new.tries.iter_mut().flat_map(|range| [&mut range.start, &mut range.end]).for_each(move_to);
    for handler in &mut new.handlers {
        handler
            .catches
            .iter_mut()
            .map(|(_, address)| address)
            .chain(&mut handler.catch_all)
            .for_each(move_to);
    }
    Ok(new)
}

/// The new address of every old unit, and of the end.
fn addresses(items: &[Item]) -> Vec<u32> {
    let (mut moved, mut address) = (Vec::new(), 0);
    for &(instruction, len) in items {
        moved.extend((0..instruction.units.len() as u32).map(|unit| address + unit.min(len)));
        address += len;
    }
    moved.push(address);
    moved
}

fn distance(moved: &[u32], from: u32, to: u32) -> i32 {
    moved[to as usize].wrapping_sub(moved[from as usize]) as i32
}

fn widen_branches(items: &mut [Item], moved: &[u32], widens_all: bool) -> bool {
    let mut changed = false;
    for (instruction, len) in items {
        let Some(target) = instruction.target() else { continue };
        let offset = distance(moved, instruction.address, target);
        let is_near = !widens_all && i16::try_from(offset).is_ok();
        let needed = match instruction.opcode.format() {
            Format::F10t if is_near && i8::try_from(offset).is_ok() => 1,
            _ if is_near => 2,
            Format::F21t | Format::F22t => FAR_BRANCH_UNITS,
            _ => 3,
        };
        changed |= needed > *len;
        *len = needed.max(*len);
    }
    changed
}

fn halves(value: i32) -> [u16; 2] {
    [value as u16, (value >> 16) as u16]
}

fn emit(items: &[Item], old: &[u16], moved: &[u32]) -> Result<Vec<u16>> {
    let mut units = Vec::new();
    for &(instruction, len) in items.iter().filter(|&&(_, len)| len > 0) {
        let (opcode, first) = (instruction.opcode, instruction.units[0]);
        let with_opcode = |opcode: u8| first & 0xff00 | u16::from(opcode);
        let offset = instruction.target().map_or(0, |target| distance(moved, instruction.address, target));
        match (opcode.format(), len) {
            (Format::F10t, 1) => units.push((offset << 8) as u16 | Opcode::Goto as u16),
            (Format::F10t | Format::F20t, 2) => units.extend([Opcode::Goto16 as u16, offset as u16]),
            (Format::F10t | Format::F20t | Format::F30t, _) => {
                units.extend([Opcode::Goto32 as u16].into_iter().chain(halves(offset)));
            }
            (Format::F21t | Format::F22t, 2) => units.extend([first, offset as u16]),
            (Format::F21t | Format::F22t, _) => {
                // Opposite tests differ in their lowest bit.
                units.extend([with_opcode(opcode as u8 ^ 1), FAR_BRANCH_UNITS as u16, Opcode::Goto32 as u16]);
                units.extend(halves(offset - 2));
            }
            (Format::F21c, 3) => units.extend([with_opcode(Opcode::ConstStringJumbo as u8), 0, 0]),
            _ => units.extend(instruction.units),
        }
    }
    let mut arrays = HashMap::new();
    for &(user, _) in items.iter().filter(|(instruction, _)| instruction.opcode.format() == Format::F31t) {
        let payload = user.table(old)?;
        let mut append = || {
            units.resize(units.len().next_multiple_of(2), 0);
            let (start, cases) = (units.len(), payload.cases(user.address));
            units.extend(&payload.units()[..payload.units().len() - 2 * cases.len()]);
            units.extend(cases.flat_map(|(_, target)| halves(distance(moved, user.address, target))));
            start
        };
        let is_array = user.opcode == Opcode::FillArrayData;
        let start = if is_array { *arrays.entry(user.target()).or_insert_with(append) } else { append() };
        let address = moved[user.address as usize] as usize;
        units[address + 1..address + 3].copy_from_slice(&halves((start - address) as i32));
    }
    Ok(units)
}
