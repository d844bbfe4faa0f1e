//! The encoder against LLVM, over seeded random operands. Each word must disassemble to the instruction that
//! LLVM reads in its listing, so the two need not agree on aliases.

use std::process::Command;

use cortado_abi::TEXT_ADDRESS;

use super::encode::{Access, Alu, Barrier, Binary, Choice, Convert, Multiply, Ordered, Unary};
use super::immediate;
use super::jump::{Buffer, When, patch};
use super::operand::{Address, Extend, Flags, Register, SP, Second, Shift, Size, ZERO, float};
use crate::buffer::Label;
use crate::vector::{Lane, Operation, lanewise_operations};
use crate::{Global, RelocationKind};

const ROUNDS: usize = 300;
const SIZES: [Size; 4] = [Size::Byte, Size::Half, Size::Word, Size::Double];

struct Random(u64);

impl Random {
    fn bits(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    fn below(&mut self, limit: u8) -> u8 {
        (self.bits() % u64::from(limit)) as u8
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.below(choices.len() as u8))]
    }

    /// The zero register too.
    fn integer(&mut self) -> Register {
        Register(self.below(32))
    }

    /// `sp` too.
    fn base(&mut self) -> Register {
        Some(self.integer()).filter(|&register| register != ZERO).unwrap_or(SP)
    }

    fn float(&mut self) -> Register {
        float(self.below(32))
    }

    fn size(&mut self) -> Size {
        self.pick(&SIZES[2..])
    }

    /// Of any magnitude and either sign.
    fn number(&mut self) -> i64 {
        self.bits() as i64 >> self.below(64)
    }
}

/// The instructions that it prints.
fn llvm_mc(input: &str, arguments: &[&str]) -> Vec<String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    let output = Command::new("llvm-mc-19").arg("-triple=aarch64").args(arguments).arg(file.path()).output();
    let output = output.expect("this test needs llvm-mc-19, from llvm-19");
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let text = String::from_utf8(output.stdout).unwrap();
    let lines = text.lines().map(|line| line.split("//").next().unwrap().trim().replace('\t', " "));
    lines.filter(|line| !line.is_empty() && !line.starts_with('.')).collect()
}

fn disassemble(bytes: &[u8]) -> Vec<String> {
    llvm_mc(&bytes.iter().map(|byte| format!("{byte:#x}\n")).collect::<String>(), &["--disassemble"])
}

/// `write` runs once in each round.
fn assert_disassembles(mut write: impl FnMut(&mut Buffer, &mut Random)) {
    let (mut out, mut random) = (Buffer::default(), Random(0x9e37_79b9_7f4a_7c15));
    out.reset(0, true);
    (0..ROUNDS).for_each(|_| write(&mut out, &mut random));
    let code = out.finish();
    let notes = out.notes().filter(|(range, _)| !range.is_empty());
    let listing: Vec<_> = notes
        .map(|(range, text)| match text.split_once(" L") {
            Some((jump, label)) => {
                format!(
                    "{jump} #{}",
                    out.label_offset(Label(label.parse().unwrap())) as i64 - range.start as i64
                )
            }
            None => text.to_owned(),
        })
        .collect();
    let (meant, found) = (llvm_mc(&listing.join("\n"), &[]), disassemble(&code.bytes));
    assert!(listing.len() >= ROUNDS && meant.len() == listing.len() && found.len() == listing.len());
    for ((ours, meant), found) in listing.iter().zip(meant).zip(found) {
        assert_eq!(meant, found, "for `{ours}`");
    }
}

#[test]
fn sums_and_logic_with_each_kind_of_operand() {
    use Alu::*;
    assert_disassembles(|out, random| {
        for op in [Add, Sub, And, Orr, Eor, Bic, Orn, Eon, Cmp, Cmn, Tst] {
            let size = random.size();
            let to = if matches!(op, Cmp | Cmn | Tst) { ZERO } else { Register(random.below(31)) };
            let shifts = &[Shift::Lsl, Shift::Lsr, Shift::Asr, Shift::Ror][..4 - usize::from(op.is_sum())];
            let shifted = Second::Shifted(random.integer(), random.pick(shifts), random.below(size.bits()));
            out.alu(op, size, to, random.integer(), shifted);
            out.alu(op, size, to, random.integer(), random.integer().into());
            if op.is_sum() {
                let addend = (random.bits() as i64 & 0xfff) << random.pick(&[0, 12]);
                out.alu(op, size, to, random.base(), Second::Immediate(addend));
                use Extend::*;
                let extends = &[Uxtb, Uxth, Uxtw, Sxtb, Sxth, Sxtw, Uxtx][..6 + size.wide() as usize];
                let extended = Second::Extended(random.integer(), random.pick(extends), random.below(5));
                out.alu(op, size, to, random.base(), extended);
            }
        }
    });
}

#[test]
fn every_bitmask_and_nothing_else() {
    let mut masks = Vec::new();
    for period in [2, 4, 8, 16, 32, 64] {
        for ones in 1..period {
            let repeated = (0..64 / period).fold(0u64, |all, at| all | ((1 << ones) - 1) << (at * period));
            masks.extend((0..period).map(|rotation| repeated.rotate_right(rotation) as i64));
        }
    }
    let mut remaining = masks.iter();
    assert_disassembles(|out, random| {
        for &mask in remaining.by_ref().take(masks.len().div_ceil(ROUNDS)) {
            for size in
                [Size::Double, Size::Word].into_iter().take(1 + usize::from(mask.rotate_left(32) == mask))
            {
                let op = random.pick(&[Alu::And, Alu::Orr, Alu::Eor, Alu::Tst]);
                let to = if op == Alu::Tst { ZERO } else { Register(random.below(31)) };
                out.alu(op, size, to, random.integer(), Second::Immediate(mask));
            }
        }
    });
    masks.sort_unstable();
    let near = masks.iter().flat_map(|mask| (0..64).map(move |bit| mask ^ 1 << bit));
    for value in near.chain([0, -1]) {
        assert_eq!(immediate::bitmask(Size::Double, value).is_some(), masks.binary_search(&value).is_ok());
    }
}

#[test]
fn other_integer_instructions() {
    assert_disassembles(|out, random| {
        let (size, [to, left, right, addend]) = (random.size(), [(); 4].map(|()| random.integer()));
        for op in [Binary::Sdiv, Binary::Lsl, Binary::Lsr, Binary::Asr] {
            out.binary(op, size, to, left, right);
        }
        out.binary(Binary::Smulh, Size::Double, to, left, right);
        [Unary::Rbit, Unary::Rev, Unary::Clz].into_iter().for_each(|op| out.unary(op, size, to, left));
        for op in [Multiply::Madd, Multiply::Msub] {
            out.multiply(op, size, to, [left, right], addend);
        }
        for op in [Multiply::Smaddl, Multiply::Smsubl, Multiply::Umaddl, Multiply::Umsubl] {
            out.multiply(op, Size::Double, to, [left, right], addend);
        }
        for op in [Choice::Csel, Choice::Csinc, Choice::Csinv, Choice::Csneg] {
            out.choose(op, size, to, [left, right], random.pick(&Flags::ALL));
        }
        for op in [Shift::Lsl, Shift::Lsr, Shift::Asr, Shift::Ror] {
            out.shift(op, size, to, left, random.below(size.bits()));
        }
        let start = random.below(size.bits());
        out.extract(
            random.pick(&[false, true]),
            size,
            to,
            left,
            start,
            1 + random.below(size.bits() - start),
        );
        out.move_immediate(size, Register(random.below(31)), random.number());
        out.add_immediate(size, random.base(), random.base(), (random.number() as i32).into());
    });
}

#[test]
fn steps_of_kernels() {
    let operations: Vec<_> = lanewise_operations().collect();
    let mut steps = operations.iter().cycle();
    assert_disassembles(|out, random| {
        let (&(operation, lane), to): (&(Operation, Lane), _) = (steps.next().unwrap(), random.float());
        out.lanewise(operation, lane, to, [(); 3].map(|()| random.float()));
        [random.integer(), random.float()].into_iter().for_each(|from| out.splat(lane, to, from));
        out.widen(to, Lane::Byte, lane, random.below(2) == 0);
        let (size, offset) = (1 << random.below(5), random.bits() as i32 >> 23);
        out.transfer_vector(random.below(2) == 0, size, to, random.base(), offset);
        out.greatest_byte(to, random.float());
    });
}

#[test]
fn float_instructions() {
    let mut field = 0;
    assert_disassembles(|out, random| {
        let (size, [to, left, right]) = (random.size(), [(); 3].map(|()| random.float()));
        for op in [Binary::Fadd, Binary::Fsub, Binary::Fmul, Binary::Fdiv, Binary::Fmax, Binary::Fmin] {
            out.binary(op, size, to, left, right);
        }
        out.fused(size, to, [left, right, random.float()]);
        out.count_ones(to);
        [Unary::Fmov, Unary::Fabs, Unary::Fneg, Unary::Fsqrt, Unary::Frintn, Unary::Frintp, Unary::Frintm]
            .into_iter()
            .for_each(|op| out.unary(op, size, to, left));
        out.choose(Choice::Fcsel, size, to, [left, right], random.pick(&Flags::ALL));
        out.compare_floats(size, left, random.pick(&[Some(right), None]));
        out.convert(Convert::Scvtf, (size, to), (random.size(), random.integer()));
        out.convert(Convert::Fcvtzs, (random.size(), random.integer()), (size, left));
        out.convert(Convert::Fcvt, (size, to), (SIZES[5 - size as usize], left));
        out.convert(Convert::Fmov, (size, to), (size, random.integer()));
        out.convert(Convert::Fmov, (size, random.integer()), (size, left));
        field += 1;
        let value = f64::from(16 + field % 16)
            * 2f64.powi(field / 16 % 8 - 7)
            * if field & 128 == 0 { 1. } else { -1. };
        assert!(out.move_float(Size::Double, to, value.to_bits()) && out.move_float(size, to, 0));
        assert!(out.move_float(Size::Word, to, (value as f32).to_bits().into()));
        for other in [value * 256., value / 256., value * 1.001, -0.0] {
            assert!(!out.move_float(Size::Double, to, other.to_bits()));
        }
    });
}

#[test]
fn loads_and_stores_at_each_kind_of_address() {
    assert_disassembles(|out, random| {
        for size in SIZES {
            let (base, integer, float) = (random.base(), random.integer(), random.float());
            let addresses = [
                Address::Offset(base, (random.bits() as i32 & 0xfff) << size as u8),
                Address::Offset(base, random.bits() as i32 >> 23),
                Address::Offset(base, random.number() as i32),
                Address::Indexed(base, random.integer(), random.size(), random.pick(&[0, size as u8])),
            ];
            for address in addresses {
                for op in [Access::Load, Access::Store] {
                    out.access(op, size, integer, address);
                    if size.bits() >= 32 {
                        out.access(op, size, float, address);
                    }
                }
                if size != Size::Double {
                    out.access(Access::LoadSigned, size, integer, address);
                }
            }
            out.ordered(random.pick(&[Ordered::Ldar, Ordered::Stlr, Ordered::Ldaxr]), size, integer, base);
            let first = random.below(29);
            out.store_exclusive(size, Register(first), Register(first + 1), Register(first + 2));
            let pair = [Register(first), Register(first + 1 + random.below(2))];
            out.load_pair(pair, base, (random.bits() as i32 >> 25) * 8);
            out.push(pair);
            out.pop(pair);
        }
        out.barrier(random.pick(&[Barrier::Ish, Barrier::Ishld, Barrier::Ishst]));
    });
}

#[test]
fn jumps_in_both_directions() {
    assert_disassembles(|out, random| {
        let (labels, is_set) = ([out.new_label(), out.new_label()], random.pick(&[false, true]));
        out.bind(labels[0]);
        out.jump(When::Always, random.pick(&labels));
        out.jump(random.pick(&Flags::ALL), random.pick(&labels));
        out.jump(When::Register(random.size(), random.integer(), is_set), random.pick(&labels));
        out.jump(When::Bit(random.integer(), random.below(64), is_set), random.pick(&labels));
        out.branch_register(is_set, Register(random.below(31)));
        out.address_ahead(random.integer(), 4 * random.below(64));
        (0..random.below(20)).for_each(|_| out.breakpoint());
        out.ret();
        out.bind(labels[1]);
    });
}

#[test]
fn a_jump_grows_just_when_it_cannot_reach() {
    for (when, reach, near, opposite) in [
        (When::Bit(Register(1), 3, true), 1 << 15, "tbnz w1, #3,", "tbz w1, #3,"),
        (When::Register(Size::Double, Register(2), false), 1 << 20, "cbz x2,", "cbnz x2,"),
        (When::Flags(Flags::Lo), 1 << 20, "b.lo", "b.hs"),
    ] {
        let jump_over = |distance: i32| {
            let mut out = Buffer::default();
            out.reset(1, false);
            if distance < 0 {
                out.bind(Label(0));
                out.bytes(&vec![0; -distance as usize]);
            }
            out.jump(when, Label(0));
            if distance > 0 {
                out.bytes(&vec![0; distance as usize - 4]);
                out.bind(Label(0));
            }
            let words = out.finish().bytes.as_chunks::<4>().0.to_vec();
            disassemble(words.into_iter().filter(|&word| word != [0; 4]).collect::<Vec<_>>().as_flattened())
                .join("; ")
        };
        assert_eq!(jump_over(reach - 4), format!("{near} #{}", reach - 4));
        assert_eq!(jump_over(-reach), format!("{near} #-{reach}"));
        assert_eq!(jump_over(reach), format!("{opposite} #8; b #{reach}"));
        assert_eq!(jump_over(-reach - 4), format!("{opposite} #8; b #-{}", reach + 8));
    }
}

#[test]
fn relocations_are_patched() {
    let mut out = Buffer::default();
    out.reset(0, false);
    out.branch_out(true, Global::ImageRoot);
    out.branch_out(false, Global::ImageRoot);
    out.move_address(Register(3), RelocationKind::Address, Global::ImageRoot);
    out.move_address(Register(29), RelocationKind::ShiftedAddress, Global::ImageRoot);
    let mut code = out.finish();
    let addresses = [TEXT_ADDRESS + 100_000_000, TEXT_ADDRESS, 0x2001_fff8, 0x2001_fff8];
    for (relocation, address) in code.relocations.iter().zip(addresses) {
        patch(&mut code.bytes, relocation.offset as usize, relocation.kind, address);
    }
    let expected =
        "bl #100000000; b #-4; mov w3, #536936448; movk w3, #65528; mov w29, #67108864; movk w29, #16383";
    assert_eq!(disassemble(&code.bytes).join("; "), expected);
}
