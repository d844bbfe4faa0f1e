//! The encodings of instructions, each with its text for a listing.

use super::convention::SECOND_SCRATCH;
use super::immediate;
use super::jump::{BRANCH, Buffer};
use super::operand::{Address, Extend, Flags, Register, SP, Second, Shift, Size, ZERO, lowercase};
use crate::{Global, RelocationKind};

pub const NOP: u32 = 0xd503_201f;

/// The last three keep only the flags, so their result is the zero register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alu {
    Add,
    Sub,
    And,
    Orr,
    Eor,
    /// These three invert their last operand, which is no immediate.
    Bic,
    Orn,
    Eon,
    Cmp,
    Cmn,
    Tst,
}

impl Alu {
    #[inline]
    pub fn is_sum(self) -> bool {
        matches!(self, Self::Add | Self::Sub | Self::Cmp | Self::Cmn)
    }
}

/// Of two registers. Each variant's number is its encoding, as in the enums that follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Binary {
    Sdiv = 0x1ac0_0c00,
    Lsl = 0x1ac0_2000,
    Lsr = 0x1ac0_2400,
    Asr = 0x1ac0_2800,
    Smulh = 0x1b40_7c00,
    Fmul = 0x1e20_0800,
    Fdiv = 0x1e20_1800,
    Fadd = 0x1e20_2800,
    Fsub = 0x1e20_3800,
    Fmax = 0x1e20_4800,
    Fmin = 0x1e20_5800,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Unary {
    Rbit = 0x5ac0_0000,
    Rev = 0x5ac0_0800,
    Clz = 0x5ac0_1000,
    Fmov = 0x1e20_4000,
    Fabs = 0x1e20_c000,
    Fneg = 0x1e21_4000,
    Fsqrt = 0x1e21_c000,
    Frintn = 0x1e24_4000,
    Frintp = 0x1e24_c000,
    Frintm = 0x1e25_4000,
}

/// Those that end in `l` multiply two ints into a long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Multiply {
    Madd = 0x1b00_0000,
    Msub = 0x1b00_8000,
    Smaddl = 0x1b20_0000,
    Smsubl = 0x1b20_8000,
    Umaddl = 0x1ba0_0000,
    Umsubl = 0x1ba0_8000,
}

/// Each gives its first operand if the flags hold, and else its second: plus one, inverted or negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Choice {
    Csel = 0x1a80_0000,
    Csinc = 0x1a80_0400,
    Csinv = 0x5a80_0000,
    Csneg = 0x5a80_0400,
    Fcsel = 0x1e20_0c00,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Convert {
    Scvtf = 0x1e22_0000,
    /// It saturates and takes NaN to 0, as Java does.
    Fcvtzs = 0x1e38_0000,
    Fcvt = 0x1e22_4000,
    /// Between the register files, in either direction.
    Fmov = 0x1e26_0000,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Store = 0,
    Load = 1,
    /// It extends the sign of a byte or a half to an int, or of an int to a long.
    LoadSigned = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Ordered {
    Ldar = 0x08df_fc00,
    Stlr = 0x089f_fc00,
    Ldaxr = 0x085f_fc00,
}

/// What a `dmb` orders: loads before all, stores before stores, or all before all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Barrier {
    Ishld = 9,
    Ishst = 10,
    Ish = 11,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Wide {
    Movn = 0x1280_0000,
    Movz = 0x5280_0000,
    Movk = 0x7280_0000,
}

#[inline]
pub(super) fn fields(to: Register, left: Register, right: Register) -> u32 {
    right.number() << 16 | left.number() << 5 | to.number()
}

#[inline]
pub(super) fn two_fields(to: Register, from: Register) -> u32 {
    from.number() << 5 | to.number()
}

/// The bit that selects doubles, or longs, by the class of `register`.
#[inline]
fn width(size: Size, register: Register) -> u32 {
    size.wide() << if register.is_float() { 22 } else { 31 }
}

fn text(op: impl std::fmt::Debug, size: Size, registers: &[Register]) -> String {
    let names: Vec<_> = registers.iter().map(|register| register.name(size)).collect();
    format!("{} {}", lowercase(op), names.join(", "))
}

impl Buffer {
    #[inline]
    pub(super) fn word(&mut self, word: u32, text: impl FnOnce() -> String) {
        self.note(text);
        self.bytes(&word.to_le_bytes());
    }

    pub fn alu(&mut self, op: Alu, size: Size, to: Register, left: Register, right: Second<Register>) {
        let (opcode, inverts) = match op {
            Alu::Add | Alu::And => (0, 0),
            Alu::Cmn | Alu::Orr => (1, 0),
            Alu::Sub | Alu::Eor => (2, 0),
            Alu::Cmp | Alu::Tst => (3, 0),
            Alu::Bic => (0, 1),
            Alu::Orn => (1, 1),
            Alu::Eon => (2, 1),
        };
        let form = match right {
            Second::Immediate(value) if op.is_sum() => {
                0x1100_0000 | immediate::arithmetic(value).expect("the addend fits") << 10
            }
            Second::Immediate(value) => {
                0x1200_0000 | immediate::bitmask(size, value).expect("the mask fits") << 10
            }
            Second::Shifted(register, shift, distance) => {
                let operand = (shift as u32) << 22 | register.number() << 16 | u32::from(distance) << 10;
                0x0a00_0000 | u32::from(op.is_sum()) << 24 | inverts << 21 | operand
            }
            Second::Extended(register, extend, shift) => {
                0x0b20_0000 | register.number() << 16 | (extend as u32) << 13 | u32::from(shift) << 10
            }
        };
        self.word(size.wide() << 31 | opcode << 29 | form | two_fields(to, left), || match op {
            Alu::Orr if left == ZERO && !right.is_shifted() && !matches!(right, Second::Immediate(_)) => {
                format!("mov {}, {}", to.name(size), right.text(size))
            }
            Alu::Cmp | Alu::Cmn | Alu::Tst => format!("{}, {}", text(op, size, &[left]), right.text(size)),
            _ => format!("{}, {}", text(op, size, &[to, left]), right.text(size)),
        });
    }

    pub fn binary(&mut self, op: Binary, size: Size, to: Register, left: Register, right: Register) {
        self.word(op as u32 | width(size, to) | fields(to, left, right), || {
            text(op, size, &[to, left, right])
        });
    }

    pub fn unary(&mut self, op: Unary, size: Size, to: Register, from: Register) {
        let unit = if op == Unary::Rev { size.wide() << 10 } else { 0 };
        self.word(op as u32 | unit | width(size, to) | two_fields(to, from), || text(op, size, &[to, from]));
    }

    /// `addend` plus the product, rounded once.
    pub fn fused(&mut self, size: Size, to: Register, [left, right, addend]: [Register; 3]) {
        let word = 0x1f00_0000 | width(size, to) | addend.number() << 10 | fields(to, left, right);
        self.word(word, || format!("fmadd {}", [to, left, right, addend].map(|it| it.name(size)).join(", ")));
    }

    /// Replaces the eight bytes of a float register by the number of their ones.
    pub fn count_ones(&mut self, register: Register) {
        let (both, number) = (two_fields(register, register), register.number());
        self.word(0x0e20_5800 | both, || format!("cnt v{number}.8b, v{number}.8b"));
        self.word(0x0e31_b800 | both, || format!("addv b{number}, v{number}.8b"));
    }

    /// `addend` plus or minus the product.
    pub fn multiply(
        &mut self,
        op: Multiply,
        size: Size,
        to: Register,
        factors: [Register; 2],
        addend: Register,
    ) {
        // Cortex-A53 erratum 835769: right after a load or a store, a long accumulation may be wrong.
        if size == Size::Double && addend != ZERO && self.last_byte().is_some_and(|top| top & 0x0a == 0x08) {
            self.word(NOP, || "nop".into());
        }
        let word = op as u32 | size.wide() << 31 | addend.number() << 10 | fields(to, factors[0], factors[1]);
        self.word(word, || {
            let from = if matches!(op, Multiply::Madd | Multiply::Msub) { size } else { Size::Word };
            let [left, right] = factors.map(|factor| factor.name(from));
            format!("{}, {left}, {right}, {}", text(op, size, &[to]), addend.name(size))
        });
    }

    pub fn choose(
        &mut self,
        op: Choice,
        size: Size,
        to: Register,
        [left, right]: [Register; 2],
        flags: Flags,
    ) {
        self.word(op as u32 | width(size, to) | (flags as u32) << 12 | fields(to, left, right), || {
            format!("{}, {}", text(op, size, &[to, left, right]), lowercase(flags))
        });
    }

    pub fn convert(&mut self, op: Convert, (to_size, to): (Size, Register), (size, from): (Size, Register)) {
        let form = match op {
            Convert::Fcvt => size.wide() << 22 | to_size.wide() << 15,
            Convert::Fmov => width(to_size, to) | width(size, from) | u32::from(to.is_float()) << 16,
            Convert::Scvtf | Convert::Fcvtzs => width(to_size, to) | width(size, from),
        };
        self.word(op as u32 | form | two_fields(to, from), || {
            format!("{}, {}", text(op, to_size, &[to]), from.name(size))
        });
    }

    /// With no `right` it compares with 0.
    pub fn compare_floats(&mut self, size: Size, left: Register, right: Option<Register>) {
        let form = right.map_or(8, |right| right.number() << 16);
        self.word(0x1e20_2000 | size.wide() << 22 | left.number() << 5 | form, || {
            format!("fcmp {}, {}", left.name(size), right.map_or("#0.0".into(), |right| right.name(size)))
        });
    }

    fn bitfield(is_signed: bool, size: Size, rotation: u8, top: u8) -> u32 {
        let opcode = if is_signed { 0x1300_0000 } else { 0x5300_0000 };
        opcode | size.wide() << 31 | size.wide() << 22 | u32::from(rotation) << 16 | u32::from(top) << 10
    }

    pub fn shift(&mut self, op: Shift, size: Size, to: Register, from: Register, distance: u8) {
        let last = size.bits() - 1;
        let form = match op {
            Shift::Lsl => Self::bitfield(false, size, distance.wrapping_neg() & last, last - distance),
            Shift::Lsr | Shift::Asr => Self::bitfield(op == Shift::Asr, size, distance, last),
            Shift::Ror => Self::bitfield(true, size, from.0, distance) | 1 << 23,
        };
        self.word(form | two_fields(to, from), || format!("{}, #{distance}", text(op, size, &[to, from])));
    }

    /// Moves `count` bits down from `start`, and extends them.
    pub fn extract(
        &mut self,
        is_signed: bool,
        size: Size,
        to: Register,
        from: Register,
        start: u8,
        count: u8,
    ) {
        self.word(Self::bitfield(is_signed, size, start, start + count - 1) | two_fields(to, from), || {
            let name = if is_signed { "sbfx" } else { "ubfx" };
            format!("{name} {}, {}, #{start}, #{count}", to.name(size), from.name(size))
        });
    }

    /// Of either class. An offset that does not fit takes the second scratch register.
    pub fn access(&mut self, op: Access, size: Size, register: Register, address: Address<Register>) {
        let (form, base, is_unscaled) = match address {
            Address::Offset(base, offset) if let Some(scaled) = immediate::scaled_offset(size, offset) => {
                (1 << 24 | scaled << 10, base, false)
            }
            Address::Offset(base, offset @ -256..256) => ((offset as u32 & 0x1ff) << 12, base, true),
            Address::Offset(base, offset) => {
                self.move_immediate(Size::Double, SECOND_SCRATCH, offset.into());
                let address = Address::Indexed(base, SECOND_SCRATCH, Size::Double, 0);
                return self.access(op, size, register, address);
            }
            Address::Indexed(base, index, index_size, shift) => {
                let option = index_size.wide() << 13 | u32::from(shift != 0) << 12;
                (0x0020_4800 | index.number() << 16 | option, base, false)
            }
        };
        let widens = op == Access::LoadSigned && size == Size::Word;
        let kind = u32::from(register.is_float()) << 26 | (op as u32 - u32::from(widens)) << 22;
        self.word(0x3800_0000 | (size as u32) << 30 | kind | form | two_fields(register, base), || {
            let (verb, sign) = [("st", ""), ("ld", ""), ("", ""), ("ld", "s")][op as usize];
            let (suffix, size) = if widens { ("w", Size::Double) } else { (size.suffix(), size) };
            let unscaled = if is_unscaled { "u" } else { "" };
            format!("{verb}{unscaled}r{sign}{suffix} {}, {address}", register.name(size))
        });
    }

    pub fn ordered(&mut self, op: Ordered, size: Size, register: Register, base: Register) {
        self.word(op as u32 | (size as u32) << 30 | two_fields(register, base), || {
            format!(
                "{}{} {}, {}",
                lowercase(op),
                size.suffix(),
                register.name(size),
                Address::Offset(base, 0)
            )
        });
    }

    /// A release, unless it sets `failed`.
    pub fn store_exclusive(&mut self, size: Size, failed: Register, from: Register, base: Register) {
        self.word(0x0800_fc00 | (size as u32) << 30 | fields(from, base, failed), || {
            let (failed, address) = (failed.name(Size::Word), Address::Offset(base, 0));
            format!("stlxr{} {failed}, {}, {address}", size.suffix(), from.name(size))
        });
    }

    pub fn barrier(&mut self, barrier: Barrier) {
        self.word(0xd503_30bf | (barrier as u32) << 8, || format!("dmb {}", lowercase(barrier)));
    }

    fn pair(
        &mut self,
        word: u32,
        name: &str,
        pair: [Register; 2],
        base: Register,
        end: impl FnOnce() -> String,
    ) {
        self.word(word | pair[1].number() << 10 | two_fields(pair[0], base), || {
            let [first, second, base] = [pair[0], pair[1], base].map(|register| register.name(Size::Double));
            format!("{name} {first}, {second}, [{base}{}", end())
        });
    }

    pub fn load_pair(&mut self, pair: [Register; 2], base: Register, offset: i32) {
        let word = 0xa940_0000 | ((offset / 8) as u32 & 0x7f) << 15;
        self.pair(word, "ldp", pair, base, || format!(", #{offset}]"));
    }

    pub fn push(&mut self, pair: [Register; 2]) {
        self.pair(0xa9bf_0000, "stp", pair, SP, || ", #-16]!".into());
    }

    pub fn pop(&mut self, pair: [Register; 2]) {
        self.pair(0xa8c1_0000, "ldp", pair, SP, || "], #16".into());
    }

    fn move_wide(&mut self, op: Wide, size: Size, to: Register, half: u16, position: u32) {
        self.word(
            op as u32 | size.wide() << 31 | position << 21 | u32::from(half) << 5 | to.number(),
            || {
                let shift = if position == 0 { String::new() } else { format!(", lsl #{}", 16 * position) };
                format!("{}, #{half}{shift}", text(op, size, &[to]))
            },
        );
    }

    /// In one to four instructions.
    pub fn move_immediate(&mut self, size: Size, to: Register, value: i64) {
        let bits = size.truncate(value);
        let size = if bits >> 32 == 0 { Size::Word } else { size };
        let halves = (0..u32::from(size.bits() / 16)).map(|at| ((bits >> (16 * at)) as u16, at));
        let differing = |background: u16| halves.clone().filter(move |&(half, _)| half != background);
        let (op, background) = match differing(0xffff).count() < differing(0).count() {
            true => (Wide::Movn, 0xffff),
            false => (Wide::Movz, 0),
        };
        if differing(background).count() > 1 && immediate::bitmask(size, value).is_some() {
            return self.alu(Alu::Orr, size, to, ZERO, Second::Immediate(value));
        }
        let mut rest = differing(background);
        let (half, position) = rest.next().unwrap_or((background, 0));
        self.move_wide(op, size, to, half ^ background, position);
        rest.for_each(|(half, position)| self.move_wide(Wide::Movk, size, to, half, position));
    }

    /// Returns whether one instruction can do it.
    pub fn move_float(&mut self, size: Size, to: Register, bits: u64) -> bool {
        if bits == 0 {
            self.word(0x2f00_e400 | to.number(), || format!("movi {}, #0", to.name(Size::Double)));
            return true;
        }
        let Some(field) = immediate::float(size, bits) else { return false };
        self.word(0x1e20_1000 | size.wide() << 22 | field << 13 | to.number(), || {
            let value =
                if size == Size::Double { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() };
            format!("fmov {}, #{value:?}", to.name(size))
        });
        true
    }

    /// Either register may be `sp`. An addend beyond 24 bits takes the second scratch register.
    pub fn add_immediate(&mut self, size: Size, to: Register, from: Register, addend: i64) {
        let (op, magnitude) = (if addend < 0 { Alu::Sub } else { Alu::Add }, addend.unsigned_abs() as i64);
        if immediate::arithmetic(magnitude).is_some() {
            self.alu(op, size, to, from, Second::Immediate(magnitude));
        } else if immediate::arithmetic(magnitude & !0xfff).is_some() {
            self.alu(op, size, to, from, Second::Immediate(magnitude & !0xfff));
            self.alu(op, size, to, to, Second::Immediate(magnitude & 0xfff));
        } else {
            self.move_immediate(size, SECOND_SCRATCH, addend);
            let extend = if size == Size::Double { Extend::Uxtx } else { Extend::Uxtw };
            self.alu(Alu::Add, size, to, from, Second::Extended(SECOND_SCRATCH, extend, 0));
        }
    }

    pub fn move_address(&mut self, to: Register, kind: RelocationKind, global: Global) {
        self.relocate(kind, global, 0);
        for (op, position, part) in [(Wide::Movz, 1, "g1"), (Wide::Movk, 0, "g0_nc")] {
            self.word(op as u32 | position << 21 | to.number(), || {
                let shifted = if kind == RelocationKind::ShiftedAddress { "shifted " } else { "" };
                format!("{}, #:abs_{part}:{:?}", text(op, Size::Word, &[to]), format!("{shifted}{global}"))
            });
        }
    }

    /// The address that is `distance` bytes, a multiple of 4, after this instruction's.
    pub fn address_ahead(&mut self, to: Register, distance: u8) {
        self.word(0x1000_0000 | u32::from(distance) << 3 | to.number(), || {
            format!("adr {}, #{distance}", to.name(Size::Double))
        });
    }

    /// A call if it links.
    pub fn branch_out(&mut self, links: bool, target: Global) {
        self.relocate(RelocationKind::Branch, target, 0);
        self.word(BRANCH | u32::from(links) << 31, || {
            format!("{} {:?}", if links { "bl" } else { "b" }, target.to_string())
        });
    }

    pub fn branch_register(&mut self, links: bool, target: Register) {
        self.word(0xd61f_0000 | u32::from(links) << 21 | target.number() << 5, || {
            format!("{} {}", if links { "blr" } else { "br" }, target.name(Size::Double))
        });
    }

    pub fn ret(&mut self) {
        self.word(0xd65f_03c0, || "ret".into());
    }

    pub fn breakpoint(&mut self) {
        self.word(0xd420_0000, || "brk #0".into());
    }
}
