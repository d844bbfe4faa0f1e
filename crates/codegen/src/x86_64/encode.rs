//! The encodings of the instructions that we use, but for those with a VEX prefix. Each takes its shortest form.

use super::buffer::Buffer;
use super::operand::{Address, Flags, Operand, RAX, Register, Size};
use crate::{Global, RelocationKind};

/// The numbers here and in the next two are those that the opcodes hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alu {
    Add = 0,
    Or = 1,
    Adc = 2,
    Sbb = 3,
    And = 4,
    Sub = 5,
    Xor = 6,
    Cmp = 7,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    Rol = 0,
    Shl = 4,
    Shr = 5,
    Sar = 7,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Inc = 0,
    Dec = 1,
    Not = 2,
    Neg = 3,
    Imul = 5,
    Idiv = 7,
}

/// An instruction with one register and one operand that may be memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Opcode {
    name: &'static str,
    /// 0 for none.
    prefix: u8,
    bytes: &'static [u8],
    /// The second operand's, when it is not the instruction's.
    size: Option<Size>,
    /// Whether the register is the source.
    is_store: bool,
}

impl std::fmt::Debug for Opcode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

const fn load(name: &'static str, prefix: u8, bytes: &'static [u8], size: Option<Size>) -> Opcode {
    Opcode { name, prefix, bytes, size, is_store: false }
}

const fn store(name: &'static str, prefix: u8, bytes: &'static [u8], size: Option<Size>) -> Opcode {
    Opcode { name, prefix, bytes, size, is_store: true }
}

const LOCK: u8 = 0xf0;
const BYTE: Option<Size> = Some(Size::Byte);
const WORD: Option<Size> = Some(Size::Word);
const DWORD: Option<Size> = Some(Size::Dword);
const QWORD: Option<Size> = Some(Size::Qword);

pub const MOVSX_BYTE: Opcode = load("movsx", 0, &[0x0f, 0xbe], BYTE);
pub const MOVSX_WORD: Opcode = load("movsx", 0, &[0x0f, 0xbf], WORD);
pub const MOVZX_BYTE: Opcode = load("movzx", 0, &[0x0f, 0xb6], BYTE);
pub const MOVZX_WORD: Opcode = load("movzx", 0, &[0x0f, 0xb7], WORD);
pub const MOVSXD: Opcode = load("movsxd", 0, &[0x63], DWORD);
pub const IMUL: Opcode = load("imul", 0, &[0x0f, 0xaf], None);
pub const BSF: Opcode = load("bsf", 0, &[0x0f, 0xbc], None);
pub const BSR: Opcode = load("bsr", 0, &[0x0f, 0xbd], None);
pub const POPCNT: Opcode = load("popcnt", 0xf3, &[0x0f, 0xb8], None);
pub const TZCNT: Opcode = load("tzcnt", 0xf3, &[0x0f, 0xbc], None);
pub const LZCNT: Opcode = load("lzcnt", 0xf3, &[0x0f, 0xbd], None);
pub const XCHG: Opcode = store("xchg", 0, &[0x87], None);
pub const LOCK_XADD: Opcode = store("lock xadd", LOCK, &[0x0f, 0xc1], None);
pub const LOCK_CMPXCHG: Opcode = store("lock cmpxchg", LOCK, &[0x0f, 0xb1], None);
pub const MOVAPS: Opcode = load("movaps", 0, &[0x0f, 0x28], None);
pub const ANDPS: Opcode = load("andps", 0, &[0x0f, 0x54], None);
pub const ORPS: Opcode = load("orps", 0, &[0x0f, 0x56], None);
pub const XORPS: Opcode = load("xorps", 0, &[0x0f, 0x57], None);

/// For four bytes, then for eight.
pub type Pair = [Opcode; 2];

macro_rules! scalar {
    ($form:ident, $stem:literal, $byte:literal) => {
        [
            $form(concat!($stem, "ss"), 0xf3, &[0x0f, $byte], DWORD),
            $form(concat!($stem, "sd"), 0xf2, &[0x0f, $byte], QWORD),
        ]
    };
}

pub const LOAD_FLOAT: Pair = scalar!(load, "mov", 0x10);
pub const STORE_FLOAT: Pair = scalar!(store, "mov", 0x11);
pub const SQRT: Pair = scalar!(load, "sqrt", 0x51);
pub const ADD: Pair = scalar!(load, "add", 0x58);
pub const MUL: Pair = scalar!(load, "mul", 0x59);
pub const SUB: Pair = scalar!(load, "sub", 0x5c);
pub const DIV: Pair = scalar!(load, "div", 0x5e);
pub const MIN: Pair = scalar!(load, "min", 0x5d);
pub const MAX: Pair = scalar!(load, "max", 0x5f);
pub const UCOMI: Pair =
    [load("ucomiss", 0, &[0x0f, 0x2e], DWORD), load("ucomisd", 0x66, &[0x0f, 0x2e], QWORD)];
/// These two go by the size of the source.
pub const RESIZE_FLOAT: Pair =
    [load("cvtss2sd", 0xf3, &[0x0f, 0x5a], DWORD), load("cvtsd2ss", 0xf2, &[0x0f, 0x5a], QWORD)];
pub const TRUNCATE: Pair =
    [load("cvttss2si", 0xf3, &[0x0f, 0x2c], DWORD), load("cvttsd2si", 0xf2, &[0x0f, 0x2c], QWORD)];
pub const FROM_INTEGER: Pair =
    [load("cvtsi2ss", 0xf3, &[0x0f, 0x2a], None), load("cvtsi2sd", 0xf2, &[0x0f, 0x2a], None)];
pub const FROM_BITS: Pair =
    [load("movd", 0x66, &[0x0f, 0x6e], None), load("movq", 0x66, &[0x0f, 0x6e], None)];
pub const TO_BITS: Pair =
    [store("movd", 0x66, &[0x0f, 0x7e], None), store("movq", 0x66, &[0x0f, 0x7e], None)];

const REX: u8 = 0x40;

fn lowercase(name: impl std::fmt::Debug) -> String {
    format!("{name:?}").to_lowercase()
}

/// Without a REX prefix, these numbers name the second bytes of the first four registers.
fn needs_rex(size: Size, operand: Operand) -> bool {
    size == Size::Byte && matches!(operand, Operand::Register(Register(4..8)))
}

/// Most opcodes have a twin for bytes just below them.
fn sized(opcode: u8, size: Size) -> u8 {
    opcode - u8::from(size == Size::Byte)
}

/// The fourth bits of the numbers of the register, the index and the base, from high to low.
pub(super) fn extensions(field: u8, operand: Operand) -> u8 {
    let high = |register: Option<Register>| register.map_or(0, |register| register.0 >> 3 & 1);
    (field >> 3 & 1) << 2
        | match operand {
            Operand::Register(register) => high(Some(register)),
            Operand::Memory(address) => high(address.index) << 1 | high(address.base),
            _ => 0,
        }
}

fn is_small(operand: Operand) -> bool {
    matches!(operand, Operand::Immediate(-128..=127))
}

impl Buffer {
    /// `field` is a register's number or more of the opcode.
    fn encode(&mut self, size: Size, forces_rex: bool, opcode: &[u8], field: u8, operand: Operand) {
        let rex = u8::from(size == Size::Qword) << 3 | extensions(field, operand);
        if size == Size::Word {
            self.byte(0x66);
        }
        if rex != 0 || forces_rex || needs_rex(size, operand) {
            self.byte(REX | rex);
        }
        opcode.iter().for_each(|&byte| self.byte(byte));
        self.operands(field, operand);
    }

    /// All that follows an opcode, but for an immediate.
    pub(super) fn operands(&mut self, field: u8, operand: Operand) {
        let field = (field & 7) << 3;
        match operand {
            Operand::Register(register) => self.byte(0xc0 | field | register.0 & 7),
            Operand::Memory(address) => self.address(field, address),
            Operand::Local(label) => {
                self.byte(field | 5);
                self.distance(label, None);
            }
            Operand::Immediate(_) | Operand::Global(..) => panic!("{operand:?} is no register or memory"),
        }
    }

    fn address(&mut self, field: u8, address: Address) {
        let Address { base, index, shift, displacement, global } = address;
        // As a base, 5 with no displacement means none. As an index 4 means none, and in ModRM a SIB byte.
        let base_bits = base.map_or(5, |base| base.0 & 7);
        let mode = match displacement {
            _ if base.is_none() => 0,
            _ if global.is_some() => 0x80,
            0 if base_bits != 5 => 0,
            -128..=127 => 0x40,
            _ => 0x80,
        };
        if base.is_none() || index.is_some() || base_bits == 4 {
            self.byte(mode | field | 4);
            self.byte(index.map_or(4 << 3, |index| shift << 6 | (index.0 & 7) << 3) | base_bits);
        } else {
            self.byte(mode | field | base_bits);
        }
        match global {
            Some(global) => self.relocation(RelocationKind::Address, global, displacement),
            None if mode == 0x40 => self.byte(displacement as u8),
            None if mode == 0x80 || base.is_none() => self.bytes(&displacement.to_le_bytes()),
            None => {}
        }
    }

    fn immediate(&mut self, size: Size, operand: Operand) {
        match operand {
            Operand::Immediate(value) => self.bytes(&value.to_le_bytes()[..1 << (size as usize).min(2)]),
            Operand::Global(global, kind) => self.relocation(kind, global, 0),
            _ => panic!("{operand:?} is no immediate"),
        }
    }

    /// An opcode that holds its register's number.
    fn compact(&mut self, size: Size, opcode: u8, register: Register) {
        let rex = u8::from(size == Size::Qword) << 3 | register.0 >> 3;
        if size == Size::Word {
            self.byte(0x66);
        }
        if rex != 0 {
            self.byte(REX | rex);
        }
        self.byte(opcode | register.0 & 7);
    }

    /// `opcode` stores a register, and the one two above it loads one.
    fn either_way(&mut self, size: Size, opcode: u8, to: Operand, from: Operand) {
        let (opcode, register, other) = match (to, from) {
            (_, Operand::Register(register)) => (opcode, register, to),
            (Operand::Register(register), _) => (opcode + 2, register, from),
            _ => panic!("neither {to:?} nor {from:?} is a register"),
        };
        self.encode(size, needs_rex(size, register.into()), &[sized(opcode, size)], register.0, other);
    }

    /// `size` is that of its general registers, and otherwise `Dword`.
    pub fn op(&mut self, opcode: Opcode, size: Size, register: Register, other: impl Into<Operand>) {
        let (other, other_size) = (other.into(), opcode.size.unwrap_or(size));
        self.note(|| match opcode.is_store {
            true => format!("{} {}, {}", opcode.name, other.text(other_size), register.name(size)),
            false => format!("{} {}, {}", opcode.name, register.name(size), other.text(other_size)),
        });
        if opcode.prefix != 0 {
            self.byte(opcode.prefix);
        }
        self.encode(size, needs_rex(other_size, other), opcode.bytes, register.0, other);
    }

    /// It leaves the flags alone.
    pub fn mov(&mut self, size: Size, to: impl Into<Operand>, from: impl Into<Operand>) {
        let (to, from) = (to.into(), from.into());
        // Writing four bytes of a register clears the rest.
        let size = match (to, from) {
            (Operand::Register(_), Operand::Immediate(0..) | Operand::Global(..)) if size == Size::Qword => {
                Size::Dword
            }
            _ => size,
        };
        self.note(|| format!("mov {}, {}", to.text(size), from.text(size)));
        match to {
            _ if !from.is_immediate() => return self.either_way(size, 0x89, to, from),
            Operand::Register(register) if size == Size::Dword => self.compact(size, 0xb8, register),
            _ => self.encode(size, false, &[sized(0xc7, size)], 0, to),
        }
        self.immediate(size, from);
    }

    /// It leaves the flags alone.
    pub fn mov_long(&mut self, to: Register, value: i64) {
        if let Ok(value) = u32::try_from(value) {
            self.mov(Size::Dword, to, value as i32);
        } else if let Ok(value) = i32::try_from(value) {
            self.mov(Size::Qword, to, value);
        } else {
            self.note(|| format!("movabs {}, {value}", to.name(Size::Qword)));
            self.compact(Size::Qword, 0xb8, to);
            self.bytes(&value.to_le_bytes());
        }
    }

    pub fn alu(&mut self, op: Alu, size: Size, to: impl Into<Operand>, from: impl Into<Operand>) {
        let (to, from, row) = (to.into(), from.into(), (op as u8) << 3);
        self.note(|| format!("{} {}, {}", lowercase(op), to.text(size), from.text(size)));
        if !from.is_immediate() {
            self.either_way(size, row | 1, to, from);
        } else if is_small(from) && size != Size::Byte {
            self.encode(size, false, &[0x83], op as u8, to);
            self.immediate(Size::Byte, from);
        } else {
            match to {
                Operand::Register(RAX) => self.compact(size, sized(row | 5, size), RAX),
                _ => self.encode(size, false, &[sized(0x81, size)], op as u8, to),
            }
            self.immediate(size, from);
        }
    }

    /// The right operand is a register or an immediate.
    pub fn test(&mut self, size: Size, left: impl Into<Operand>, right: impl Into<Operand>) {
        let (left, right) = (left.into(), right.into());
        self.note(|| format!("test {}, {}", left.text(size), right.text(size)));
        match (left, right) {
            (_, Operand::Register(_)) => return self.either_way(size, 0x85, left, right),
            (Operand::Register(RAX), _) => self.compact(size, sized(0xa9, size), RAX),
            _ => self.encode(size, false, &[sized(0xf7, size)], 0, left),
        }
        self.immediate(size, right);
    }

    pub fn lea(&mut self, size: Size, to: Register, from: impl Into<Operand>) {
        let from = from.into();
        self.note(|| format!("lea {}, {}", to.name(size), &from.text(Size::Byte)["byte ".len()..]));
        self.encode(size, false, &[0x8d], to.0, from);
    }

    /// With no distance, it is in `cl`.
    pub fn shift(&mut self, op: Shift, size: Size, register: Register, distance: Option<u8>) {
        self.note(|| {
            let distance = distance.map_or("cl".into(), |distance| distance.to_string());
            format!("{} {}, {distance}", lowercase(op), register.name(size))
        });
        let opcode = match distance {
            None => 0xd3,
            Some(1) => 0xd1,
            Some(_) => 0xc1,
        };
        self.encode(size, false, &[sized(opcode, size)], op as u8, register.into());
        distance.into_iter().filter(|&distance| distance != 1).for_each(|distance| self.byte(distance));
    }

    pub fn unary(&mut self, op: Unary, size: Size, operand: impl Into<Operand>) {
        let operand = operand.into();
        self.note(|| format!("{} {}", lowercase(op), operand.text(size)));
        let opcode = if matches!(op, Unary::Inc | Unary::Dec) { 0xff } else { 0xf7 };
        self.encode(size, false, &[sized(opcode, size)], op as u8, operand);
    }

    pub fn multiply_by(&mut self, size: Size, to: Register, from: Operand, factor: i32) {
        self.note(|| format!("imul {}, {}, {factor}", to.name(size), from.text(size)));
        let is_small = is_small(factor.into());
        self.encode(size, false, &[if is_small { 0x6b } else { 0x69 }], to.0, from);
        self.immediate(if is_small { Size::Byte } else { size }, factor.into());
    }

    pub fn set(&mut self, flags: Flags, to: Register) {
        self.note(|| format!("set{} {}", flags.name(), to.name(Size::Byte)));
        self.encode(Size::Byte, false, &[0x0f, 0x90 | flags as u8], 0, to.into());
    }

    pub fn cmov(&mut self, flags: Flags, size: Size, to: Register, from: impl Into<Operand>) {
        let from = from.into();
        self.note(|| format!("cmov{} {}, {}", flags.name(), to.name(size), from.text(size)));
        self.encode(size, false, &[0x0f, 0x40 | flags as u8], to.0, from);
    }

    pub fn swap_bytes(&mut self, size: Size, register: Register) {
        self.note(|| format!("bswap {}", register.name(size)));
        let rex = u8::from(size == Size::Qword) << 3 | register.0 >> 3;
        if rex != 0 {
            self.byte(REX | rex);
        }
        self.bytes(&[0x0f, 0xc8 | register.0 & 7]);
    }

    /// Fills `rdx` with the sign of `rax`.
    pub fn extend_sign(&mut self, size: Size) {
        self.note(|| if size == Size::Qword { "cqo" } else { "cdq" }.into());
        self.compact(size, 0x99, RAX);
    }

    pub fn push(&mut self, register: Register) {
        self.note(|| format!("push {}", register.name(Size::Qword)));
        self.compact(Size::Dword, 0x50, register);
    }

    pub fn pop(&mut self, register: Register) {
        self.note(|| format!("pop {}", register.name(Size::Qword)));
        self.compact(Size::Dword, 0x58, register);
    }

    pub fn call(&mut self, target: Global) {
        self.note(|| format!("call {target}"));
        self.byte(0xe8);
        self.relocation(RelocationKind::Branch, target, 0);
    }

    pub fn call_register(&mut self, target: Register) {
        self.note(|| format!("call {}", target.name(Size::Qword)));
        self.encode(Size::Dword, false, &[0xff], 2, target.into());
    }

    pub fn jump_register(&mut self, target: Register) {
        self.note(|| format!("jmp {}", target.name(Size::Qword)));
        self.encode(Size::Dword, false, &[0xff], 4, target.into());
    }

    pub fn jump_out(&mut self, flags: Flags, target: Global) {
        self.note(|| format!("j{} {target}", flags.name()));
        self.bytes(&[0x0f, 0x80 | flags as u8]);
        self.relocation(RelocationKind::Branch, target, 0);
    }

    /// A locked addition of zero to the stack, which orders as `mfence` does and is faster. It is below the
    /// stack pointer so that nothing waits for it.
    pub fn fence(&mut self) {
        self.note(|| "lock add dword [rsp-64], 0".into());
        self.bytes(&[LOCK, 0x83, 0x44, 0x24, 0xc0, 0]);
    }

    pub fn ret(&mut self) {
        self.note(|| "ret".into());
        self.byte(0xc3);
    }

    pub fn breakpoint(&mut self) {
        self.note(|| "int3".into());
        self.byte(0xcc);
    }
}
