//! Each encoding, over seeded random operands, against LLVM. Its assembler must make the same bytes from the
//! listing, which shows that they are the shortest too, and its disassembler must read them as the same
//! instructions.

use std::fmt::Write;
use std::process::Command;

use cortado_abi::TEXT_ADDRESS;

use super::access::{Access, Barrier, Direction};
use super::buffer::{Buffer, Jump, NOP, patch};
use super::encode::{Alu, Extension, LongProduct, Product};
use super::operand::{Address, Cond, Flags, IP, LR, PC, Register, SP, Second, Shift, Vfp};
use super::operand::{float_immediate, modified_immediate};
use super::vfp::{FloatBinary, FloatUnary, Number};
use crate::{Global, RelocationKind};

const ROUNDS: usize = 300;
const SHIFTS: [Shift; 4] = [Shift::Lsl, Shift::Lsr, Shift::Asr, Shift::Ror];
const DIRECTIONS: [Direction; 2] = [Direction::Store, Direction::Load];

struct Random(u64);

impl Random {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) as u32 % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// Of any magnitude up to this many bits.
    fn bits(&mut self, most: u32) -> u32 {
        let length = 1 + self.below(most);
        self.below(u32::MAX) >> (32 - length)
    }

    /// Often low, and often the same again.
    fn register(&mut self) -> Register {
        let limit = self.pick(&[2, 8, 14]);
        Some(Register(self.below(limit) as u8)).filter(|&register| register != SP).unwrap_or(LR)
    }

    fn distinct<const N: usize>(&mut self) -> [Register; N] {
        let mut all: Vec<_> = (0..13).map(Register).chain([LR]).collect();
        [(); N].map(|()| all.swap_remove(self.below(all.len() as u32) as usize))
    }

    fn vfp(&mut self, is_double: bool) -> Vfp {
        if is_double { Vfp::Double(self.below(16) as u8) } else { Vfp::Single(self.below(32) as u8) }
    }

    fn immediate(&mut self) -> u32 {
        let factors =
            [1, 1, 1, 0x0001_0001, 0x0100_0100, 0x0101_0101, 1 << self.below(25), 1 << self.below(25)];
        self.bits(8) * self.pick(&factors)
    }

    fn second(&mut self) -> Second {
        match self.below(4) {
            0 => Second::Immediate(self.immediate()),
            1 => Second::Shifted(self.register(), self.pick(&SHIFTS), 1 + self.below(31) as u8),
            _ => Second::Plain(self.register()),
        }
    }

    fn base(&mut self) -> Register {
        if self.below(4) == 0 { SP } else { self.register() }
    }

    fn word_offset(&mut self) -> Address {
        Address::Offset(self.base(), 4 * (self.below(511) as i32 - 255))
    }
}

/// Gives what it prints. A warning, such as one of an unpredictable encoding, fails.
fn llvm(tool: &str, arguments: &[&str], folder: &tempfile::TempDir) -> String {
    let output = Command::new(tool).args(arguments).current_dir(folder).output();
    let output = output.unwrap_or_else(|_| panic!("this test needs `{tool}`: `apt-get install llvm-19`"));
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

fn llvm_mc(input: &str, arguments: &[&str], folder: &tempfile::TempDir) -> String {
    std::fs::write(folder.path().join("input"), input).unwrap();
    let target = ["-triple=thumbv7a-linux-gnueabihf", "-mattr=-neon,-d32,+vfp3d16,+hwdiv", "input"];
    llvm("llvm-mc-19", &[&target, arguments].concat(), folder)
}

fn instructions(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('.')).collect()
}

fn disassemble(bytes: &[u8]) -> String {
    let input: String = bytes.iter().map(|byte| format!("{byte:#x} ")).collect();
    llvm_mc(&input, &["--disassemble"], &tempfile::tempdir().unwrap())
}

/// Assembles the buffer's listing, compares the bytes, and gives them with the listing.
fn assemble(out: &mut Buffer) -> (Vec<u8>, String) {
    let (bytes, folder) = (out.finish().bytes, tempfile::tempdir().unwrap());
    let listing = out.notes().fold(String::new(), |mut listing, (_, text)| {
        let _ = writeln!(listing, "{text}");
        listing
    });
    llvm_mc(&listing, &["--filetype=obj", "-o", "code.o"], &folder);
    llvm("llvm-objcopy-19", &["-O", "binary", "--only-section=.text", "code.o", "code"], &folder);
    let theirs = std::fs::read(folder.path().join("code")).unwrap();
    for (range, text) in out.notes() {
        assert_eq!(Some(&bytes[range.clone()]), theirs.get(range), "{text}");
    }
    assert_eq!(bytes.len(), theirs.len());
    (bytes, listing)
}

fn check(seed: u64, round: impl Fn(&mut Buffer, &mut Random)) {
    let (mut out, mut random) = (Buffer::default(), Random(seed));
    out.reset(0, true);
    (0..ROUNDS).for_each(|_| round(&mut out, &mut random));
    let (bytes, listing) = assemble(&mut out);
    let (meant, read) = (llvm_mc(&listing, &[], &tempfile::tempdir().unwrap()), disassemble(&bytes));
    assert_eq!(instructions(&read).len(), out.notes().count());
    instructions(&meant).iter().zip(instructions(&read)).for_each(|(meant, read)| assert_eq!(*meant, read));
}

#[test]
fn data_processing() {
    use Alu::*;
    check(1, |out, random| {
        for flags in [Flags::Dead, Flags::Set, Flags::Kept] {
            for op in [And, Bic, Orr, Orn, Eor, Add, Adc, Sbc, Sub, Rsb] {
                out.alu(op, flags, random.register(), random.register(), random.second());
            }
            out.alu(Rsb, flags, random.register(), random.register(), 0);
            out.mov(flags, random.register(), random.second());
            out.mvn(flags, random.register(), random.second());
        }
        for op in [Add, Sub] {
            out.alu(op, Flags::Dead, random.register(), random.register(), random.bits(12));
            out.alu(op, Flags::Dead, SP, SP, 4 * random.bits(10));
            out.alu(op, Flags::Dead, SP, SP, IP);
        }
        out.alu(Add, Flags::Kept, LR, SP, LR);
        out.alu(Add, Flags::Kept, LR, SP, random.bits(8) << 10);
        out.alu(Add, Flags::Kept, PC, PC, IP);
        out.mov(Flags::Dead, random.register(), random.bits(32));
        out.mov(Flags::Kept, random.register(), !random.bits(32));
        [Tst, Cmn, Cmp].into_iter().for_each(|op| out.compare(op, None, random.register(), random.second()));
        out.compare(Cmp, None, SP, IP);
    });
}

#[test]
fn conditional_execution() {
    check(2, |out, random| {
        let cond = random.pick(&Cond::ALL);
        out.it(cond, true);
        out.mov(Flags::Inside(cond), random.register(), random.bits(16));
        out.mov(Flags::Inside(cond.negated()), random.register(), !random.bits(8));
        out.it(cond, false);
        out.mov(Flags::Inside(cond), random.register(), random.register());
        out.it(cond, false);
        out.compare(Alu::Cmp, Some(cond), random.register(), random.second());
        let is_double = random.pick(&[false, true]);
        out.it(cond, false);
        out.vmov(Some(cond), random.vfp(is_double), random.vfp(is_double));
    });
}

#[test]
fn shifts_extensions_and_products() {
    check(3, |out, random| {
        for shift in SHIFTS {
            out.shift_by(shift, random.register(), random.register(), random.register());
        }
        for extension in [Extension::Sxtb, Extension::Sxth, Extension::Uxtb, Extension::Uxth] {
            out.extend(extension, random.register(), None, random.register());
            out.extend(extension, random.register(), Some(random.register()), random.register());
        }
        let lowest = random.below(32);
        out.ubfx(random.register(), random.register(), lowest as u8, 1 + random.below(32 - lowest) as u8);
        out.clz(random.register(), random.register());
        out.rev(random.register(), random.register());
        out.rbit(random.register(), random.register());
        for op in [Product::Mul, Product::Mla, Product::Mls, Product::Sdiv] {
            let addend = matches!(op, Product::Mla | Product::Mls).then(|| random.register());
            out.product(op, random.register(), [random.register(), random.register()], addend);
        }
        use LongProduct::*;
        for op in [Smull, Umull, Smlal, Umlal, Umaal] {
            out.long_product(op, random.distinct(), [random.register(), random.register()]);
        }
    });
}

#[test]
fn memory_and_frames() {
    check(4, |out, random| {
        for direction in DIRECTIONS {
            for access in [Access::Byte, Access::SignedByte, Access::Half, Access::SignedHalf, Access::Word] {
                for at in [
                    Address::Offset(random.base(), random.bits(12) as i32),
                    Address::Offset(random.base(), (access.size() * random.bits(9)) as i32),
                    Address::Offset(random.base(), -(random.bits(8) as i32)),
                    Address::Indexed(random.register(), random.register(), random.bits(2) as u8),
                ] {
                    out.transfer(direction, access, random.register(), at);
                }
            }
            out.transfer_pair(direction, random.distinct(), random.word_offset());
            out.transfer_link(direction, random.pick(&[false, true]));
        }
        let [status, low, high, base] = random.distinct();
        for high in [None, Some(high)] {
            out.load_exclusive(low, high, base);
            out.store_exclusive(status, low, high, base);
        }
        out.dmb(random.pick(&[Barrier::All, Barrier::Stores]));
        out.bx(random.register());
        out.blx(random.register());
        out.udf();
    });
}

#[test]
fn floats() {
    check(5, |out, random| {
        for (is_double, float) in [(false, Number::F32), (true, Number::F64)] {
            let [a, b, c] = [(); 3].map(|()| random.vfp(is_double));
            for op in [FloatBinary::Add, FloatBinary::Sub, FloatBinary::Mul, FloatBinary::Div] {
                out.float_binary(op, a, b, c);
            }
            [FloatUnary::Abs, FloatUnary::Neg, FloatUnary::Sqrt]
                .into_iter()
                .for_each(|op| out.float_unary(op, a, b));
            out.vmov(None, b, c);
            out.vmov_immediate(a, random.below(256));
            out.vcmp(a, random.pick(&[None, Some(c)]));
            for direction in DIRECTIONS {
                out.vmov_core(direction, b, random.distinct());
                out.transfer_float(direction, c, random.word_offset());
            }
            for integer in [Number::S32, Number::U32] {
                out.vcvt((a, float), (random.vfp(false), integer));
                out.vcvt((random.vfp(false), integer), (a, float));
            }
            out.vcvt((random.vfp(!is_double), if is_double { Number::F32 } else { Number::F64 }), (a, float));
        }
    });
}

#[test]
fn immediates_are_found_exactly() {
    for byte in 0..256u32 {
        let magnitude = f64::from((16 + (byte & 15)) << (byte >> 4 & 7 ^ 4)) / 128.0;
        let value = if byte < 128 { magnitude } else { -magnitude };
        assert_eq!(float_immediate(value.to_bits(), true), Some(byte));
        assert_eq!(float_immediate((value as f32).to_bits().into(), false), Some(byte));
    }
    for value in [0.0, 0.1, 0.0625, 32.0, 1.03125, f64::INFINITY, f64::NAN] {
        assert_eq!(float_immediate(value.to_bits(), true), None);
        assert_eq!(float_immediate((value as f32).to_bits().into(), false), None);
    }
    assert!(
        [0x101, 0x1fe0_0001, 0x8000_0001, 0x00ff_00fe]
            .iter()
            .all(|&value| modified_immediate(value).is_none())
    );
}

fn skip(out: &mut Buffer, size: usize) {
    out.note(|| format!(".space {size}"));
    out.bytes(&vec![0; size]);
}

#[test]
fn branches_grow_at_the_ends_of_their_reach() {
    let (mut out, mut random) = (Buffer::default(), Random(6));
    out.reset(0, true);
    let near =
        [0, 128, 256, 2048].into_iter().flat_map(|reach: usize| (reach.max(10) - 10..reach + 6).step_by(2));
    let far = [(1 << 20) - 8, (1 << 20) - 2, (1 << 20) + 2, 0x4_1234, 0x8_4320];
    let jumps: Vec<_> = (0..8).map(|_| (random.pick(&Cond::ALL), Register(random.below(8) as u8))).collect();
    for (size, &(cond, register)) in near.chain(far).zip(jumps.iter().cycle()) {
        let (before, after) = (out.new_label(), out.new_label());
        let equality = random.pick(&[Cond::Eq, Cond::Ne]);
        let mut kinds = [Jump::Always(2), cond.into(), Jump::IfZero(equality, register, 2)];
        kinds.rotate_left(random.below(3) as usize);
        kinds.into_iter().for_each(|jump| out.jump(jump, after));
        out.bind(before);
        skip(&mut out, size);
        out.bind(after);
        kinds.into_iter().for_each(|jump| out.jump(jump, before));
    }
    let listing = assemble(&mut out).1;
    for form in ["b L", "b.w L", "cbz", "cbnz", "#0; beq L", "#0; bne.w L", "1f; b.w"] {
        assert!(listing.contains(form), "no `{form}`");
    }
}

#[test]
fn literals_are_reached_from_either_alignment() {
    let (mut out, mut random) = (Buffer::default(), Random(7));
    out.reset(0, true);
    for round in 0..ROUNDS {
        let (label, is_double) = (out.new_label(), random.pick(&[false, true]));
        (0..random.below(2)).for_each(|_| out.narrow(NOP, || "nop".into()));
        let (load, distance) = match round % 3 {
            0 => (Jump::Float(random.vfp(is_double)), random.below(510)),
            1 => (Jump::word(random.register()), 505 + random.below(10)),
            _ => (Jump::word(random.register()), random.bits(11).min(2040)),
        };
        out.jump(load, label);
        skip(&mut out, 2 * distance as usize);
        out.align(4);
        out.bind(label);
    }
    assemble(&mut out);
}

#[test]
fn patches_give_the_address() {
    let (mut out, mut random, target) = (Buffer::default(), Random(8), Global::ImageRoot);
    out.reset(0, false);
    out.call(target);
    out.jump_out(Cond::Lo, target);
    out.mov_address(IP, RelocationKind::Address, target);
    let (code, mut text, mut expected) = (out.finish(), Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let (start, address) = (text.len(), random.bits(31));
        let offset = (2 * random.bits(23) as i32) * random.pick(&[1, -1]);
        text.extend(&code.bytes);
        for relocation in &code.relocations {
            let at = start + relocation.offset as usize;
            let beyond = (TEXT_ADDRESS + at as u32 + 4).wrapping_add_signed(offset);
            patch(
                &mut text,
                at,
                relocation.kind,
                if relocation.kind == RelocationKind::Branch { beyond } else { address },
            );
        }
        expected.extend([format!("bl\t#{offset}"), "it\tlo".into(), format!("blo.w\t#{offset}")]);
        expected
            .extend([format!("movw\tr12, #{}", address & 0xffff), format!("movt\tr12, #{}", address >> 16)]);
    }
    assert_eq!(instructions(&disassemble(&text)), expected);
    let mut literal = [0; 4];
    patch(&mut literal, 0, RelocationKind::ShiftedAddress, 0x2345_6788);
    assert_eq!(u32::from_le_bytes(literal), 0x2345_6788 >> 3);
}
