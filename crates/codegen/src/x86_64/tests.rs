//! The encoder against `objdump`: each instruction must disassemble to what its listing says.

use std::process::Command;

use super::buffer::Buffer;
use super::encode::{self, Alu, Shift, Unary};
use super::operand::{Address, Flags, Operand, RSP, Register, Size, xmm};
use super::vex;
use crate::buffer::Label;
use crate::vector::{Lane, Operation, lanewise_operations};

const WIDE: [Size; 2] = [Size::Dword, Size::Qword];
const SIZES: [Size; 4] = [Size::Byte, Size::Word, Size::Dword, Size::Qword];

fn registers() -> impl Iterator<Item = Register> {
    (0..16).map(Register)
}

/// Registers, and a few addresses of each shape.
fn places() -> impl Iterator<Item = Operand> {
    let memory =
        [Address::at(Register(5), 0), Address::at(Register(12), -8), Address::indexed(None, Register(9), 3)];
    registers().map(Operand::from).chain(memory.map(Operand::from))
}

/// Numbers become decimal, and what the two syntaxes disagree on goes.
fn normalize(text: &str) -> String {
    let text =
        text.split(['#', '<']).next().unwrap().to_lowercase().replace(" ptr", "").replace("+0x0]", "]");
    let mut text = text.replace(',', ", ").split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((before, after)) = text.split_once("ds:") {
        let end = after.find(',').unwrap_or(after.len());
        text = format!("{before}[{}]{}", &after[..end], &after[end..]);
    }
    while let Some((before, after)) = text.split_once("0x") {
        let end = after.find(|c: char| !c.is_ascii_hexdigit()).unwrap_or(after.len());
        let bits = u64::from_str_radix(&after[..end], 16).unwrap();
        text = format!("{before}{}{}", bits as i64, &after[end..]);
    }
    text
}

/// Whether they are the same, but for a last number that one shows as signed and the other not.
fn agree(ours: &str, theirs: &str) -> bool {
    let split = |text: &str| {
        text.rsplit_once(' ').and_then(|(rest, last)| Some((rest.to_owned(), last.parse::<i64>().ok()?)))
    };
    ours == theirs
        || split(ours).zip(split(theirs)).is_some_and(|(ours, theirs)| {
            ours.0 == theirs.0 && ours.1 < 0 && [8, 16, 32].iter().any(|bits| theirs.1 - ours.1 == 1 << bits)
        })
}

fn assert_disassembles(labels: usize, write: impl FnOnce(&mut Buffer)) -> Vec<u8> {
    let mut buffer = Buffer::default();
    buffer.reset(labels, true);
    write(&mut buffer);
    let code = buffer.finish();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &code.bytes).unwrap();
    let output = Command::new("objdump")
        .args(["-D", "-z", "-b", "binary", "-m", "i386:x86-64", "-M", "intel", "--no-show-raw-insn"])
        .arg(file.path())
        .output()
        .expect("this test needs objdump, from binutils");
    let text = String::from_utf8(output.stdout).unwrap();
    let lines = text.lines().filter_map(|line| line.split_once(":\t"));
    let mut theirs =
        lines.map(|(at, text)| (usize::from_str_radix(at.trim(), 16).unwrap(), normalize(text))).peekable();
    for (range, ours) in buffer.notes().filter(|(range, _)| !range.is_empty()) {
        if ours.starts_with(".balign") {
            while let Some((_, text)) = theirs.next_if(|(at, _)| *at < range.end) {
                assert!(text.starts_with("nop") || text == "xchg ax, ax", "{text} is no padding");
            }
            continue;
        }
        let offset = |label: &str| buffer.label_offset(Label(label.parse().unwrap())) as i64;
        let ours = match (ours.split_once(" L"), ours.split_once("[L")) {
            (Some((jump, label)), _) => format!("{jump} {}", offset(label)),
            (_, Some((rest, label))) => {
                format!("{rest}[rip+{}]", offset(label.trim_end_matches(']')) - range.end as i64)
            }
            _ => ours.to_owned(),
        };
        let (at, theirs) = theirs.next().expect("objdump shows every instruction");
        // It names the sizes of some operands differently.
        let theirs = if ours.contains("xmmword") { theirs } else { theirs.replace("xmmword", "dword") };
        assert!(
            at == range.start && agree(&ours, &theirs),
            "`{ours}` is `{theirs}`: {:x?}",
            &code.bytes[range]
        );
    }
    assert_eq!(theirs.next(), None);
    code.bytes
}

#[test]
fn every_shape_of_address() {
    assert_disassembles(0, |out| {
        let optional = || registers().map(Some).chain([None]);
        for (base, index) in optional().flat_map(|base| optional().map(move |index| (base, index))) {
            for (turn, displacement) in
                [0, 1, -128, 127, 128, -129, i32::MAX, i32::MIN].into_iter().enumerate()
            {
                if index != Some(RSP) {
                    let address = Address { base, index, shift: turn as u8 % 4, displacement, global: None };
                    out.mov(Size::Qword, Register(turn as u8 * 2), address);
                    out.lea(Size::Dword, Register(turn as u8 * 2 + 1), address);
                }
            }
        }
    });
}

#[test]
fn integer_instructions() {
    assert_disassembles(0, |out| {
        for (size, place) in SIZES.into_iter().flat_map(|size| places().map(move |place| (size, place))) {
            let limit = (1i64 << ((8 << size as u8).min(32) - 1)) - 1;
            let immediates = [0, 1, -1, 127, -128, limit.min(128) as i32, limit as i32, !limit as i32];
            for other in registers().map(Operand::from).chain(immediates.map(Operand::from)) {
                for op in [Alu::Add, Alu::Or, Alu::Adc, Alu::Sbb, Alu::And, Alu::Sub, Alu::Xor, Alu::Cmp] {
                    out.alu(op, size, place, other);
                }
                out.mov(size, place, other);
                out.test(size, place, other);
            }
            for register in registers() {
                out.alu(Alu::Cmp, size, register, place);
                out.mov(size, register, place);
            }
            for op in [Unary::Inc, Unary::Dec, Unary::Not, Unary::Neg, Unary::Imul, Unary::Idiv] {
                out.unary(op, size, place);
            }
        }
    });
}

#[test]
fn instructions_with_a_register() {
    use encode::{BSF, BSR, IMUL, LOCK_CMPXCHG, LOCK_XADD, XCHG};
    use encode::{MOVSX_BYTE, MOVSX_WORD, MOVZX_BYTE, MOVZX_WORD};
    assert_disassembles(0, |out| {
        for (size, register) in
            WIDE.into_iter().flat_map(|size| registers().map(move |register| (size, register)))
        {
            for place in places() {
                for opcode in [
                    MOVSX_BYTE,
                    MOVSX_WORD,
                    MOVZX_BYTE,
                    MOVZX_WORD,
                    IMUL,
                    BSF,
                    BSR,
                    XCHG,
                    LOCK_XADD,
                    LOCK_CMPXCHG,
                ] {
                    out.op(opcode, size, register, place);
                }
                out.op(encode::MOVSXD, Size::Qword, register, place);
                [31, -128, 128].into_iter().for_each(|factor| out.multiply_by(size, register, place, factor));
                out.cmov(Flags::ALL[usize::from(register.0)], size, register, place);
            }
            for op in [Shift::Rol, Shift::Shl, Shift::Shr, Shift::Sar] {
                [None, Some(1), Some(31)]
                    .into_iter()
                    .for_each(|distance| out.shift(op, size, register, distance));
            }
            Flags::ALL.into_iter().for_each(|flags| out.set(flags, register));
            [0, -1, 1 << 31, 1 << 32, i64::MIN].into_iter().for_each(|value| out.mov_long(register, value));
            out.push(register);
            out.pop(register);
            out.call_register(register);
            out.jump_register(register);
            out.extend_sign(size);
        }
        out.fence();
        out.ret();
        out.breakpoint();
    });
}

#[test]
fn float_instructions() {
    use encode::{ADD, DIV, LOAD_FLOAT, MUL, RESIZE_FLOAT, SQRT, STORE_FLOAT, SUB, UCOMI};
    assert_disassembles(1, |out| {
        for (wide, number) in (0..2).flat_map(|wide| (0..16).map(move |number| (wide, number))) {
            let (register, memory) = (xmm(number), Operand::from(Address::at(Register(number), 8)));
            for other in [xmm(3).into(), xmm(12).into(), memory, Operand::Local(Label(0))] {
                for pair in
                    [LOAD_FLOAT, SQRT, ADD, MUL, SUB, DIV, UCOMI, RESIZE_FLOAT, encode::MIN, encode::MAX]
                {
                    out.op(pair[wide], Size::Dword, register, other);
                }
                WIDE.into_iter()
                    .for_each(|size| out.op(encode::TRUNCATE[wide], size, Register(number), other));
            }
            out.op(STORE_FLOAT[wide], Size::Dword, register, memory);
            for opcode in [encode::MOVAPS, encode::ANDPS, encode::ORPS, encode::XORPS] {
                out.op(opcode, Size::Dword, register, xmm(15 - number));
            }
            for place in places() {
                WIDE.into_iter().for_each(|size| out.op(encode::FROM_INTEGER[wide], size, register, place));
                out.op(encode::FROM_BITS[wide], WIDE[wide], register, place);
                out.op(encode::TO_BITS[wide], WIDE[wide], register, place);
            }
        }
        out.bind(Label(0));
    });
}

#[test]
fn instructions_of_x86_64_v3() {
    assert_disassembles(0, |out| {
        for (wide, number) in (0..2).flat_map(|wide| (0..16).map(move |number| (wide, number))) {
            let (size, to, second) = (WIDE[wide], Register(number), Register(number * 7 % 16));
            for place in places() {
                [encode::POPCNT, encode::LZCNT, encode::TZCNT]
                    .into_iter()
                    .for_each(|op| out.op(op, size, to, place));
                for op in [vex::ANDN, vex::SHLX, vex::SARX, vex::SHRX] {
                    out.three(op, size, to, second, place);
                }
                let other =
                    if let Operand::Register(register) = place { xmm(register.0).into() } else { place };
                for pair in [vex::ADD, vex::MUL, vex::SUB, vex::DIV, vex::MULTIPLY_ADD] {
                    out.three(pair[wide], size, xmm(to.0), xmm(second.0), other);
                }
            }
            out.swap_bytes(size, to);
            out.rotate_right(size, to, second, 5);
            out.round(vex::Rounding::Up, xmm(to.0), xmm(second.0));
        }
    });
}

#[test]
fn steps_of_kernels() {
    assert_disassembles(0, |out| {
        for ((operation, lane), number) in
            lanewise_operations().flat_map(|step| (0..16).map(move |n| (step, n)))
        {
            let (shape, to) = ((lane, (32 / lane.size()).min(16)), xmm(number));
            out.lanewise(operation, shape, to, [3, 7, 9].map(|factor| xmm((number * factor + 1) % 16)));
            if operation == Operation::Copy {
                let at =
                    Address { displacement: -8, ..Address::indexed(Some(Register(number)), Register(9), 2) };
                for element in (0..=lane as u32).map(|log| Lane::of_size(1 << log)) {
                    out.load_vector(shape, (element, number % 2 == 0), to, at);
                }
                [8, 16, 32].into_iter().for_each(|size| out.store_vector(size, at, to));
                [Register(number), xmm(15 - number)].into_iter().for_each(|from| out.splat(shape, to, from));
                WIDE.into_iter().for_each(|size| out.move_lane(size, Register(15 - number), to));
                out.lanewise(Operation::UpperHalf(32), shape, to, [xmm(15 - number); 3]);
                out.byte_signs(shape.1 * lane.size(), Register(15 - number), to);
                out.widen_bytes(to);
                out.clear_upper_halves();
            }
        }
    });
}

#[test]
fn a_jump_is_short_exactly_when_it_reaches() {
    for (filling, forward, backward) in [(124, 2, 2), (125, 2, 6), (127, 2, 6), (128, 5, 6)] {
        let bytes = assert_disassembles(2, |out| {
            out.bind(Label(0));
            out.jump(None, Label(1));
            (0..filling).for_each(|_| out.ret());
            out.bind(Label(1));
            out.jump(Some(Flags::Less), Label(0));
        });
        assert_eq!(bytes.len(), forward + filling + backward);
    }
}

#[test]
fn jumps_reach_across_jumps_that_grow_and_padding() {
    assert_disassembles(400, |out| {
        for label in 0..400 {
            if label % 23 == 0 {
                out.align(16);
            }
            out.bind(Label(label));
            out.jump(
                Flags::ALL.get(label as usize % 17).copied(),
                Label((label + label * label % 67).clamp(33, 432) - 33),
            );
            (0..label % 3).for_each(|_| out.ret());
        }
    });
}
