//! The decoder of instructions and payloads. An [`Instruction`] is a view of its units, whose number has been
//! checked, so taking operands from it cannot fail.

use cortado_model::{Result, bail};

use crate::{Format, Opcode};

/// The first units of payloads, which read as `nop` with a nonzero high byte.
const PACKED_SWITCH: u16 = 0x100;
const SPARSE_SWITCH: u16 = 0x200;
const ARRAY: u16 = 0x300;

/// Decodes a method from its start, and ends after an error. A payload comes as a `nop` with a
/// [`payload`](Instruction::payload).
#[inline]
pub fn instructions(units: &[u16]) -> impl Iterator<Item = Result<Instruction<'_>>> {
    let mut address = 0;
    std::iter::from_fn(move || {
        (address < units.len()).then(|| {
            let instruction = Instruction::at(units, address as u32);
            address = instruction.as_ref().map_or(units.len(), |instruction| instruction.end() as usize);
            instruction
        })
    })
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    pub address: u32,
    pub opcode: Opcode,
    pub units: &'a [u16],
}

impl<'a> Instruction<'a> {
    /// The instruction or payload at an address of a method.
    #[inline]
    pub fn at(method: &'a [u16], address: u32) -> Result<Self> {
        let Some(rest @ &[first, ..]) = method.get(address as usize..) else {
            bail!("address {address:#x} is outside the code");
        };
        let Some(opcode) = Opcode::from_byte(first as u8) else {
            bail!("unknown opcode {:#04x} at {address:#x}: it may be optimized for one device", first as u8);
        };
        let len = match (first, rest) {
            (PACKED_SWITCH, &[_, count, ..]) => 4 + 2 * u64::from(count),
            (SPARSE_SWITCH, &[_, count, ..]) => 2 + 4 * u64::from(count),
            (ARRAY, &[_, width @ (1 | 2 | 4 | 8), low, high, ..]) => {
                4 + (u64::from(width) * u64::from(join(low, high))).div_ceil(2)
            }
            (PACKED_SWITCH | SPARSE_SWITCH | ARRAY, _) => bail!("the payload at {address:#x} is malformed"),
            _ => opcode.format().units() as u64,
        };
        if len > rest.len() as u64 {
            bail!("the instruction at {address:#x} runs past the end of the code");
        }
        let names_no_registers = match opcode.format() {
            Format::F35c | Format::F45cc => first >> 12 > 5,
            Format::F3rc | Format::F4rcc => u32::from(rest[2]) + u32::from(first >> 8) > 0xffff,
            _ => false,
        };
        if names_no_registers {
            bail!("the arguments at {address:#x} are malformed");
        }
        Ok(Self { address, opcode, units: &rest[..len as usize] })
    }

    /// The address of the next instruction.
    #[inline]
    pub fn end(self) -> u32 {
        self.address + self.units.len() as u32
    }

    /// The registers A, B and C, with zero for those that the format lacks. Calls have only `arguments`.
    #[inline]
    pub fn registers(self) -> [u16; 3] {
        use Format::*;
        let (units, high) = (self.units, self.units[0] >> 8);
        match self.opcode.format() {
            F10t | F10x | F20t | F30t | F35c | F3rc | F45cc | F4rcc => [0; 3],
            F11n => [high & 15, 0, 0],
            F11x | F21c | F21h | F21s | F21t | F31c | F31i | F31t | F51l => [high, 0, 0],
            F12x | F22c | F22s | F22t => [high & 15, high >> 4, 0],
            F22b => [high, units[1] & 0xff, 0],
            F22x => [high, units[1], 0],
            F23x => [high, units[1] & 0xff, units[1] >> 8],
            F32x => [units[1], units[2], 0],
        }
    }

    /// The registers that a call or `filled-new-array` passes, with both halves of a pair.
    #[inline]
    pub fn arguments(self) -> impl ExactSizeIterator<Item = u16> + Clone + use<> {
        let first = self.units[0];
        let (count, is_range, operand) = match self.opcode.format() {
            Format::F35c | Format::F45cc => (first >> 12, false, join(self.units[2], first >> 8)),
            Format::F3rc | Format::F4rcc => (first >> 8, true, self.units[2].into()),
            _ => (0, false, 0),
        };
        (0..count).map(move |i| if is_range { operand as u16 + i } else { (operand >> (4 * i)) as u16 & 15 })
    }

    /// The constant with its sign extended, and shifted for `high16`. Zero if there is none.
    #[inline]
    pub fn literal(self) -> i64 {
        let units = self.units;
        match self.opcode.format() {
            Format::F11n => (units[0] as i16 >> 12).into(),
            Format::F21s | Format::F22s => (units[1] as i16).into(),
            Format::F21h if self.opcode == Opcode::ConstHigh16 => i64::from(units[1] as i16) << 16,
            Format::F21h => i64::from(units[1]) << 48,
            Format::F22b => (units[1] as i16 >> 8).into(),
            Format::F31i => (join(units[1], units[2]) as i32).into(),
            Format::F51l => i64::from(join(units[1], units[2])) | i64::from(join(units[3], units[4])) << 32,
            _ => 0,
        }
    }

    /// Where a branch leads, or where the payload of a switch or `fill-array-data` is.
    #[inline]
    pub fn target(self) -> Option<u32> {
        let offset = match self.opcode.format() {
            Format::F10t => (self.units[0] as i16 >> 8).into(),
            Format::F20t | Format::F21t | Format::F22t => (self.units[1] as i16).into(),
            Format::F30t | Format::F31t => join(self.units[1], self.units[2]) as i32,
            _ => return None,
        };
        Some(self.address.wrapping_add_signed(offset))
    }

    /// `Some` if these units are data and no instruction.
    #[inline]
    pub fn payload(self) -> Option<Payload<'a>> {
        matches!(self.units[0], PACKED_SWITCH | SPARSE_SWITCH | ARRAY).then_some(Payload(self.units))
    }

    /// The payload that this switch or `fill-array-data` names.
    pub fn table(self, method: &'a [u16]) -> Result<Payload<'a>> {
        let target = self.target().filter(|target| target.is_multiple_of(2));
        let payload = target.and_then(|target| Self::at(method, target).ok()?.payload());
        match (self.opcode, payload) {
            (Opcode::PackedSwitch, Some(payload @ Payload([PACKED_SWITCH, ..])))
            | (Opcode::SparseSwitch, Some(payload @ Payload([SPARSE_SWITCH, ..])))
            | (Opcode::FillArrayData, Some(payload @ Payload([ARRAY, ..]))) => Ok(payload),
            _ => bail!("the {} at {:#x} has no payload", self.opcode.name(), self.address),
        }
    }
}

/// The table of a switch or of `fill-array-data`.
#[derive(Clone, Copy, Debug)]
pub struct Payload<'a>(&'a [u16]);

impl<'a> Payload<'a> {
    pub fn units(self) -> &'a [u16] {
        self.0
    }

    /// The keys of the switch at `address`, each with the address that it leads to. An array has none.
    pub fn cases(self, address: u32) -> impl ExactSizeIterator<Item = (i32, u32)> + Clone + use<'a> {
        let count = if self.0[0] == ARRAY { 0 } else { usize::from(self.0[1]) };
        let word = move |at: usize| join(self.0[at], self.0[at + 1]) as i32;
        (0..count).map(move |i| {
            let key =
                if self.0[0] == PACKED_SWITCH { word(2).wrapping_add(i as i32) } else { word(2 + 2 * i) };
            (key, address.wrapping_add_signed(word(self.0.len() - 2 * (count - i))))
        })
    }

    /// The bytes in an element of an array.
    pub fn element_width(self) -> usize {
        self.0[1].into()
    }

    /// The elements of an array, with their signs extended. A switch has none.
    pub fn elements(self) -> impl ExactSizeIterator<Item = i64> + Clone + use<'a> {
        let count = if self.0[0] == ARRAY { join(self.0[2], self.0[3]) as usize } else { 0 };
        let width = self.element_width();
        let byte = move |at: usize| u64::from(self.0[4 + at / 2].to_le_bytes()[at % 2]);
        (0..count).map(move |i| {
            let high_bytes = (0..width).fold(0, |bits, at| bits >> 8 | byte(i * width + at) << 56);
            high_bytes as i64 >> (64 - 8 * width)
        })
    }
}

#[inline]
fn join(low: u16, high: u16) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

impl Opcode {
    /// How many registers each of the operands A, B and C spans: 0, 1 or 2.
    #[inline]
    pub fn operand_widths(self) -> [u8; 3] {
        use Format::*;
        match self as u8 {
            0x0b | 0x10 | 0x16..=0x19 | 0x61 | 0x68 => [2, 0, 0],
            0x04..=0x06 | 0x7d | 0x7e | 0x80 | 0x86 | 0x8b | 0xbb..=0xc2 | 0xcb..=0xcf => [2, 2, 0],
            0x53 | 0x5a | 0x81 | 0x83 | 0x88 | 0x89 | 0xc3..=0xc5 => [2, 1, 0],
            0x84 | 0x85 | 0x8a | 0x8c => [1, 2, 0],
            0x2f..=0x31 => [1, 2, 2],
            0x45 | 0x4c => [2, 1, 1],
            0x9b..=0xa2 | 0xab..=0xaf => [2, 2, 2],
            0xa3..=0xa5 => [2, 2, 1],
            _ => match self.format() {
                F10t | F10x | F20t | F30t | F35c | F3rc | F45cc | F4rcc => [0; 3],
                F11n | F11x | F21c | F21h | F21s | F21t | F31c | F31i | F31t | F51l => [1, 0, 0],
                F12x | F22b | F22c | F22s | F22t | F22x | F32x => [1, 1, 0],
                F23x => [1, 1, 1],
            },
        }
    }
}
