//! The encodings of Thumb-2's integer arithmetic. Each takes 16 bits if its registers, its immediate and
//! what it may do to the flags allow.

use super::buffer::Buffer;
use super::operand::{Cond, Flags, PC, Register, SP, Second, Shift, modified_immediate};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alu {
    And,
    Bic,
    Orr,
    Orn,
    Eor,
    Add,
    Adc,
    Sbc,
    Sub,
    Rsb,
    /// These three only set the flags.
    Tst,
    Cmn,
    Cmp,
}

impl Alu {
    fn name(self) -> &'static str {
        ["and", "bic", "orr", "orn", "eor", "add", "adc", "sbc", "sub", "rsb", "tst", "cmn", "cmp"]
            [self as usize]
    }

    fn opcode(self) -> u32 {
        [0, 1, 2, 3, 4, 8, 10, 11, 13, 14, 0, 8, 13][self as usize]
    }

    /// What gives the same with the operands exchanged.
    pub fn swapped(self) -> Option<Self> {
        match self {
            Self::And | Self::Orr | Self::Eor | Self::Add | Self::Adc | Self::Tst | Self::Cmn => Some(self),
            Self::Sub => Some(Self::Rsb),
            Self::Rsb => Some(Self::Sub),
            Self::Bic | Self::Orn | Self::Sbc | Self::Cmp => None,
        }
    }

    /// An operation with an immediate that fits, whose result and flags are those of this one with `value`.
    pub fn with_immediate(self, value: u32, sets_flags: bool) -> Option<(Self, u32)> {
        let (opposite, inverse) = match self {
            Self::Add => (Self::Sub, value.wrapping_neg()),
            Self::Sub => (Self::Add, value.wrapping_neg()),
            Self::Cmp => (Self::Cmn, value.wrapping_neg()),
            Self::Cmn => (Self::Cmp, value.wrapping_neg()),
            Self::And => (Self::Bic, !value),
            Self::Bic => (Self::And, !value),
            Self::Orr => (Self::Orn, !value),
            Self::Orn => (Self::Orr, !value),
            Self::Adc => (Self::Sbc, !value),
            Self::Sbc => (Self::Adc, !value),
            Self::Eor | Self::Rsb | Self::Tst => (self, value),
        };
        let has_twelve_bits = matches!(self, Self::Add | Self::Sub) && !sets_flags;
        let fits = |&(_, value): &(Self, u32)| {
            modified_immediate(value).is_some() || has_twelve_bits && value < 4096
        };
        [(self, value), (opposite, inverse)].into_iter().filter(fits).min_by_key(|&(_, value)| value)
    }
}

/// In the order of their 16-bit encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    Sxth,
    Sxtb,
    Uxth,
    Uxtb,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    Mul,
    Mla,
    Mls,
    Sdiv,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LongProduct {
    Smull,
    Umull,
    Smlal,
    Umlal,
    /// Adds both halves of the result as words.
    Umaal,
}

/// Twelve bits, where 32-bit encodings scatter them.
fn scattered(bits: u32) -> u32 {
    (bits >> 11 & 1) << 26 | (bits >> 8 & 7) << 12 | bits & 0xff
}

/// Where `movw` and `movt` have their sixteen bits.
pub fn half_word_bits(value: u32) -> u32 {
    (value >> 12 & 0xf) << 16 | scattered(value)
}

/// Five bits of a shift's distance, or of a field's place.
fn distance_bits(distance: u8) -> u32 {
    u32::from(distance >> 2) << 12 | u32::from(distance & 3) << 6
}

/// All of a 32-bit data-processing instruction.
fn data_processing(opcode: u32, sets_flags: bool, to: Register, left: Register, right: Second) -> u32 {
    let second = match right {
        Second::Immediate(value) => {
            0xf000_0000
                | scattered(modified_immediate(value).unwrap_or_else(|| panic!("{value:#x} does not fit")))
        }
        Second::Plain(register) => 0xea00_0000 | register.bits(),
        Second::Shifted(register, shift, distance) => {
            assert!((1..32).contains(&distance));
            0xea00_0000 | distance_bits(distance) | (shift as u32) << 4 | register.bits()
        }
    };
    second | opcode << 21 | u32::from(sets_flags) << 20 | left.bits() << 16 | to.bits() << 8
}

/// The 16-bit form for any two registers.
fn any_two(opcode: u32, first: Register, second: Register) -> u32 {
    opcode | (first.bits() & 8) << 4 | second.bits() << 3 | first.bits() & 7
}

impl Flags {
    /// Of a 16-bit encoding, if that sets the flags outside an IT block.
    fn suffix(self, is_narrow: bool) -> &'static str {
        match self {
            Self::Inside(cond) => cond.name(),
            Self::Dead if is_narrow => "s",
            Self::Set => "s",
            Self::Dead | Self::Kept => "",
        }
    }

    /// Whether the usual 16-bit encodings will do.
    fn allow(self, registers: &[Register]) -> bool {
        self != Self::Kept && registers.iter().all(|register| register.is_low())
    }
}

impl Buffer {
    #[inline]
    pub fn narrow(&mut self, bits: u32, text: impl FnOnce() -> String) {
        self.note(text);
        self.bytes(&(bits as u16).to_le_bytes());
    }

    #[inline]
    pub fn wide(&mut self, bits: u32, text: impl FnOnce() -> String) {
        self.note(text);
        self.bytes(&bits.rotate_left(16).to_le_bytes());
    }

    pub fn alu(&mut self, op: Alu, flags: Flags, to: Register, left: Register, right: impl Into<Second>) {
        let right = right.into();
        if let (Second::Plain(other), Some(swapped)) = (right, op.swapped())
            && (op == Alu::Rsb || swapped == op && other == to && left != to)
        {
            return self.alu(swapped, flags, to, other, left);
        }
        let (name, is_low) = (op.name(), flags.allow(&[to, left]));
        let text = |is_narrow| move || format!("{name}{} {to}, {left}, {right}", flags.suffix(is_narrow));
        let in_place = |is_narrow| move || format!("{name}{} {to}, {right}", flags.suffix(is_narrow));
        let (is_sub, registers) = (u32::from(op == Alu::Sub), left.bits() << 3 | to.bits());
        match (op, right) {
            (Alu::Add | Alu::Sub, Second::Immediate(value @ ..256)) if is_low && to == left => {
                self.narrow(0x3000 | is_sub << 11 | to.bits() << 8 | value, in_place(true));
            }
            (Alu::Add | Alu::Sub, Second::Immediate(value @ ..8)) if is_low => {
                self.narrow(0x1c00 | is_sub << 9 | value << 6 | registers, text(true));
            }
            (Alu::Add | Alu::Sub, Second::Immediate(value @ ..512))
                if (to, left) == (SP, SP) && value % 4 == 0 && flags != Flags::Set =>
            {
                self.narrow(0xb000 | is_sub << 7 | value >> 2, in_place(false));
            }
            (Alu::Add | Alu::Sub, Second::Immediate(value @ ..4096))
                if modified_immediate(value).is_none() =>
            {
                assert_ne!(flags, Flags::Set);
                let bits = 0xf200_0000 | (is_sub * 0xa0_0000) | left.bits() << 16 | to.bits() << 8;
                self.wide(bits | scattered(value), || {
                    format!("{name}w{} {to}, {left}, {right}", flags.suffix(false))
                });
            }
            (Alu::Rsb, Second::Immediate(0)) if is_low => self.narrow(0x4240 | registers, text(true)),
            (Alu::Add | Alu::Sub, Second::Plain(other)) if is_low && other.is_low() => {
                self.narrow(0x1800 | is_sub << 9 | other.bits() << 6 | registers, text(true));
            }
            (Alu::Add, Second::Plain(other)) if to == left && flags != Flags::Set => match other {
                SP => self.narrow(any_two(0x4400, to, SP), || format!("add {to}, sp, {to}")),
                _ => self.narrow(any_two(0x4400, to, other), in_place(false)),
            },
            (Alu::And | Alu::Bic | Alu::Orr | Alu::Eor | Alu::Adc | Alu::Sbc, Second::Plain(other))
                if is_low && other.is_low() && to == left =>
            {
                let opcode = [0, 14, 12, 0, 1, 0, 5, 6][op as usize];
                self.narrow(0x4000 | opcode << 6 | other.bits() << 3 | to.bits(), in_place(true));
            }
            _ => self.wide(data_processing(op.opcode(), flags == Flags::Set, to, left, right), text(false)),
        }
    }

    /// `Tst`, `Cmn` or `Cmp`, with the condition of its IT block if it is in one.
    pub fn compare(&mut self, op: Alu, cond: Option<Cond>, left: Register, right: impl Into<Second>) {
        let right = right.into();
        let text = || format!("{}{} {left}, {right}", op.name(), cond.map_or("", Cond::name));
        match (op, right) {
            (Alu::Cmp, Second::Immediate(value @ ..256)) if left.is_low() => {
                self.narrow(0x2800 | left.bits() << 8 | value, text);
            }
            (_, Second::Plain(other)) if left.is_low() && other.is_low() => {
                let opcode = [0x4200, 0x42c0, 0x4280][op as usize - Alu::Tst as usize];
                self.narrow(opcode | other.bits() << 3 | left.bits(), text);
            }
            (Alu::Cmp, Second::Plain(other)) => self.narrow(any_two(0x4500, left, other), text),
            _ => self.wide(data_processing(op.opcode(), true, PC, left, right), text),
        }
    }

    /// Any immediate will do, but one that needs two instructions must not be in an IT block.
    pub fn mov(&mut self, flags: Flags, to: Register, from: impl Into<Second>) {
        let from = from.into();
        let text = |is_narrow| {
            move || match from {
                Second::Shifted(register, shift, distance) => {
                    format!("{}{} {to}, {register}, #{distance}", shift.name(), flags.suffix(is_narrow))
                }
                // An assembler could take `movw` just as well.
                Second::Immediate(_) if !is_narrow => format!("mov{}.w {to}, {from}", flags.suffix(false)),
                _ => format!("mov{} {to}, {from}", flags.suffix(is_narrow)),
            }
        };
        match from {
            Second::Immediate(value @ ..256) if flags.allow(&[to]) => {
                self.narrow(0x2000 | to.bits() << 8 | value, text(true));
            }
            Second::Immediate(value) if modified_immediate(value).is_none() => {
                match modified_immediate(!value) {
                    Some(_) => self.mvn(flags, to, !value),
                    None => {
                        assert_ne!(flags, Flags::Set);
                        self.move_half(false, flags, to, value & 0xffff);
                        if value > 0xffff {
                            assert!(!matches!(flags, Flags::Inside(_)));
                            self.move_half(true, flags, to, value >> 16);
                        }
                    }
                }
            }
            Second::Plain(register) if flags != Flags::Set => {
                self.narrow(any_two(0x4600, to, register), text(false))
            }
            Second::Plain(register) if flags.allow(&[to, register]) => {
                self.narrow(register.bits() << 3 | to.bits(), text(true));
            }
            Second::Shifted(register, shift, distance)
                if shift != Shift::Ror && flags.allow(&[to, register]) =>
            {
                let bits = (shift as u32) << 11 | u32::from(distance) << 6 | register.bits() << 3 | to.bits();
                self.narrow(bits, text(true));
            }
            _ => {
                self.wide(data_processing(Alu::Orr.opcode(), flags == Flags::Set, to, PC, from), text(false))
            }
        }
    }

    /// `movt` or `movw`.
    pub fn move_half(&mut self, is_top: bool, flags: Flags, to: Register, value: u32) {
        let bits = 0xf240_0000 | u32::from(is_top) << 23 | to.bits() << 8 | half_word_bits(value);
        self.wide(bits, || {
            format!("mov{}{} {to}, #{value}", if is_top { 't' } else { 'w' }, flags.suffix(false))
        });
    }

    pub fn mvn(&mut self, flags: Flags, to: Register, from: impl Into<Second>) {
        let from = from.into();
        let text = |is_narrow| move || format!("mvn{} {to}, {from}", flags.suffix(is_narrow));
        match from {
            Second::Plain(register) if flags.allow(&[to, register]) => {
                self.narrow(0x43c0 | register.bits() << 3 | to.bits(), text(true));
            }
            _ => {
                self.wide(data_processing(Alu::Orn.opcode(), flags == Flags::Set, to, PC, from), text(false))
            }
        }
    }

    /// It may change the flags.
    pub fn shift_by(&mut self, shift: Shift, to: Register, from: Register, by: Register) {
        if to == from && Flags::Dead.allow(&[to, by]) {
            let bits = 0x4000 | [2, 3, 4, 7][shift as usize] << 6 | by.bits() << 3 | to.bits();
            return self.narrow(bits, || format!("{}s {to}, {by}", shift.name()));
        }
        let bits = 0xfa00_f000 | (shift as u32) << 21 | from.bits() << 16 | to.bits() << 8 | by.bits();
        self.wide(bits, || format!("{} {to}, {from}, {by}", shift.name()));
    }

    pub fn extend(&mut self, extension: Extension, to: Register, addend: Option<Register>, from: Register) {
        let (sign, size) = [('s', 'h'), ('s', 'b'), ('u', 'h'), ('u', 'b')][extension as usize];
        let text = || match addend {
            Some(addend) => format!("{sign}xta{size} {to}, {addend}, {from}"),
            None => format!("{sign}xt{size} {to}, {from}"),
        };
        if addend.is_none() && to.is_low() && from.is_low() {
            return self.narrow(0xb200 | (extension as u32) << 6 | from.bits() << 3 | to.bits(), text);
        }
        let opcode = 0xfa00_f080 | [0, 4, 1, 5][extension as usize] << 20;
        self.wide(opcode | addend.unwrap_or(PC).bits() << 16 | to.bits() << 8 | from.bits(), text);
    }

    pub fn ubfx(&mut self, to: Register, from: Register, lowest: u8, width: u8) {
        let bits =
            0xf3c0_0000 | from.bits() << 16 | to.bits() << 8 | distance_bits(lowest) | u32::from(width - 1);
        self.wide(bits, || format!("ubfx {to}, {from}, #{lowest}, #{width}"));
    }

    pub fn clz(&mut self, to: Register, from: Register) {
        self.wide(0xfab0_f080 | (from.bits() * 0x1_0001) | to.bits() << 8, || format!("clz {to}, {from}"));
    }

    pub fn rbit(&mut self, to: Register, from: Register) {
        self.wide(0xfa90_f0a0 | (from.bits() * 0x1_0001) | to.bits() << 8, || format!("rbit {to}, {from}"));
    }

    pub fn rev(&mut self, to: Register, from: Register) {
        self.wide(0xfa90_f080 | (from.bits() * 0x1_0001) | to.bits() << 8, || format!("rev.w {to}, {from}"));
    }

    /// `Mla` and `Mls` have an addend. It may change the flags.
    pub fn product(
        &mut self,
        op: Product,
        to: Register,
        [left, right]: [Register; 2],
        addend: Option<Register>,
    ) {
        if op == Product::Mul && (to == left || to == right) && Flags::Dead.allow(&[left, right]) {
            let other = if to == left { right } else { left };
            return self
                .narrow(0x4340 | other.bits() << 3 | to.bits(), || format!("muls {to}, {other}, {to}"));
        }
        let (name, opcode) =
            [("mul", 0xfb00_0000), ("mla", 0xfb00_0000), ("mls", 0xfb00_0010), ("sdiv", 0xfb90_00f0)]
                [op as usize];
        let registers = left.bits() << 16 | addend.unwrap_or(PC).bits() << 12 | to.bits() << 8 | right.bits();
        let last = || addend.map_or(String::new(), |addend| format!(", {addend}"));
        self.wide(opcode | registers, || format!("{name} {to}, {left}, {right}{}", last()));
    }

    pub fn long_product(
        &mut self,
        op: LongProduct,
        [low, high]: [Register; 2],
        [left, right]: [Register; 2],
    ) {
        assert_ne!(low, high);
        let name = ["smull", "umull", "smlal", "umlal", "umaal"][op as usize];
        let opcode = [0xfb80_0000, 0xfba0_0000, 0xfbc0_0000, 0xfbe0_0000, 0xfbe0_0060][op as usize];
        let registers = left.bits() << 16 | low.bits() << 12 | high.bits() << 8 | right.bits();
        self.wide(opcode | registers, || format!("{name} {low}, {high}, {left}, {right}"));
    }

    /// Makes the next instruction conditional and, if asked, gives the one after it the opposite condition.
    pub fn it(&mut self, cond: Cond, has_else: bool) {
        let mask = if has_else { (cond.negated() as u32 & 1) << 3 | 4 } else { 8 };
        let text = || format!("it{} {}", if has_else { "e" } else { "" }, cond.name());
        self.narrow(0xbf00 | (cond as u32) << 4 | mask, text);
    }

    pub fn bx(&mut self, to: Register) {
        self.narrow(0x4700 | to.bits() << 3, || format!("bx {to}"));
    }

    pub fn blx(&mut self, to: Register) {
        self.narrow(0x4780 | to.bits() << 3, || format!("blx {to}"));
    }

    pub fn udf(&mut self) {
        self.narrow(0xde00, || "udf #0".into());
    }
}
