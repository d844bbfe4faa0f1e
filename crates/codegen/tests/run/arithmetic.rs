//! Every operation over edge cases, with each operand in a register, in memory or constant.

use std::cmp::Ordering;

use cortado_ir::{Condition, Math};
use cortado_model::Kind::{self, Double, Float, Int, Long};

use crate::program::{Outcome, Program};

const CONDITIONS: [&str; 6] = ["eq", "ne", "lt", "ge", "gt", "le"];

/// The bits of numbers. Those of four bytes have something above them, as they may from C.
fn samples(kind: Kind) -> Vec<i64> {
    let integers =
        [0, 1, -1, 2, 3, 5, 8, 9, 31, 32, 64, 127, 128, -128, 255, 0xffff, 0x7fff_ffff, -0x8000_0000];
    let floats =
        [0.0, -0.0, 1.0, -2.5, 3e9, -3e9, -2147483648.0, 1e19, -1e19, 1e-40, f64::INFINITY, f64::NAN];
    let soil = |bits: u32| i64::from(bits) | 0x5a5a << 40;
    match kind {
        Int => integers.iter().map(|&value| soil(value as u32)).collect(),
        Long => integers.into_iter().chain([0xffff_ffff, 1 << 32, i64::MAX, i64::MIN]).collect(),
        Float => floats.iter().map(|&value| soil((value as f32).to_bits())).collect(),
        _ => floats.iter().map(|value| value.to_bits() as i64).collect(),
    }
}

fn integer(kind: Kind, bits: i64) -> i64 {
    if kind == Int { (bits as i32).into() } else { bits }
}

fn float(kind: Kind, bits: i64) -> f64 {
    if kind == Float { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) }
}

/// Rounding twice is harmless for the basic operations.
fn float_bits(kind: Kind, value: f64) -> i64 {
    if kind == Float { (value as f32).to_bits().into() } else { value.to_bits() as i64 }
}

fn literal(kind: Kind, bits: i64) -> String {
    let text = |value: f64| format!("{value:?}").replace("inf", "Infinity");
    match kind {
        Int => (bits as i32).to_string(),
        Long => format!("{bits}L"),
        Float => format!("{}f", text(float(kind, bits))),
        _ => format!("{}d", text(float(kind, bits))),
    }
}

fn letter(kind: Kind) -> char {
    ['I', 'J', 'F', 'D'][kind as usize]
}

fn through_memory(kind: Kind, name: &str) -> String {
    format!("store({0} thread 64) {name}\nloaded = load({0} thread 64)\n", kind.name())
}

/// `code` names its operands `$a` and `$b`. Where `expected` gives nothing, it is not run.
fn binary(program: &mut Program, kinds: [Kind; 3], code: &str, expected: impl Fn(i64, i64) -> Option<i64>) {
    let [left, right, result] = kinds;
    let descriptor = format!("({}{}){}", letter(left), letter(right), letter(result));
    let mut add = |before: &str, a: &str, b: &str, pairs: &mut dyn Iterator<Item = (i64, i64)>| {
        let method = program
            .add(&descriptor, &format!("entry(a, b):\n{before}{}", code.replace("$a", a).replace("$b", b)));
        for (a, b) in pairs {
            if let Some(bits) = expected(a, b) {
                program.expect_outcome(&method, &[a, b], Outcome::of(result, bits));
            }
        }
    };
    let (lefts, rights) = (samples(left), samples(right));
    let all = || lefts.iter().flat_map(|&a| rights.iter().map(move |&b| (a, b)));
    add("", "a", "b", &mut all());
    add(&through_memory(left, "a"), "loaded", "b", &mut all());
    add(&through_memory(right, "b"), "a", "loaded", &mut all());
    if left == right {
        add("", "a", "a", &mut lefts.iter().map(|&a| (a, a)));
    }
    for &b in &rights {
        add("", "a", &literal(right, b), &mut lefts.iter().map(|&a| (a, b)));
        add(&through_memory(left, "a"), "loaded", &literal(right, b), &mut lefts.iter().map(|&a| (a, b)));
    }
    for &a in &lefts {
        add("", &literal(left, a), "b", &mut rights.iter().map(|&b| (a, b)));
        add("", &literal(left, a), &literal(right, rights[2]), &mut [(a, rights[2])].into_iter());
    }
}

fn unary(program: &mut Program, [from, to]: [Kind; 2], operation: &str, expected: impl Fn(i64) -> i64) {
    let descriptor = format!("({}){}", letter(from), letter(to));
    let mut add = |before: &str, operand: &str, arguments: &[i64]| {
        let blocks = format!("entry(a):\n{before}r: {} = {operation} {operand}\nreturn r", to.name());
        let method = program.add(&descriptor, &blocks);
        arguments.iter().for_each(|&a| program.expect_outcome(&method, &[a], Outcome::of(to, expected(a))));
    };
    add("", "a", &samples(from));
    add(&through_memory(from, "a"), "loaded", &samples(from));
    samples(from).into_iter().for_each(|a| add("", &literal(from, a), &[a]));
}

#[test]
fn integer_operations() {
    type Operation = fn(i64, i64) -> Option<i64>;
    let operations: [(&str, Operation); 8] = [
        ("add $a, $b", |a, b| Some(a.wrapping_add(b))),
        ("sub $a, $b", |a, b| Some(a.wrapping_sub(b))),
        ("mul $a, $b", |a, b| Some(a.wrapping_mul(b))),
        ("div $a, $b checks()", |a, b| (b != 0).then(|| a.wrapping_div(b))),
        ("rem $a, $b checks()", |a, b| (b != 0).then(|| a.wrapping_rem(b))),
        ("and $a, $b", |a, b| Some(a & b)),
        ("or $a, $b", |a, b| Some(a | b)),
        ("xor $a, $b", |a, b| Some(a ^ b)),
    ];
    let program = &mut Program::default();
    for (kind, mask, unsigned) in [(Int, 31, u64::from(u32::MAX)), (Long, 63, u64::MAX)] {
        for (text, operation) in operations {
            let code = format!("r = {text}\nreturn r");
            binary(program, [kind; 3], &code, |a, b| operation(integer(kind, a), integer(kind, b)));
        }
        let shift = [kind, Int, kind];
        binary(program, shift, "r = shl $a, $b\nreturn r", |a, b| Some(a << (b & mask)));
        binary(program, shift, "r = shr $a, $b\nreturn r", |a, b| Some(integer(kind, a) >> (b & mask)));
        binary(program, shift, "r = ushr $a, $b\nreturn r", |a, b| {
            Some(((a as u64 & unsigned) >> (b & mask)) as i64)
        });
        binary(program, [kind; 3], "s = shl $b, 3\nr = add $a, s\nreturn r", |a, b| {
            Some(a.wrapping_add(b << 3))
        });
        binary(program, [kind; 3], "u = shl $a, 5\nd = ushr $b, -5\nr = or d, u\nreturn r", |a, b| {
            Some(a << 5 | ((b as u64 & unsigned) >> (mask - 4)) as i64)
        });
    }
    binary(program, [Long; 3], "r = multiply_high $a, $b\nreturn r", |a, b| {
        Some(((a as i128 * b as i128) >> 64) as i64)
    });
    program.run();
}

#[test]
fn float_operations() {
    type Operation = fn(f64, f64) -> f64;
    let operations: [(&str, Operation); 4] =
        [("add", |a, b| a + b), ("sub", |a, b| a - b), ("mul", |a, b| a * b), ("div", |a, b| a / b)];
    let program = &mut Program::default();
    for kind in [Float, Double] {
        for (name, operation) in operations {
            binary(program, [kind; 3], &format!("r = {name} $a, $b\nreturn r"), |a, b| {
                Some(float_bits(kind, operation(float(kind, a), float(kind, b))))
            });
        }
        unary(program, [kind; 2], "negate", |a| float_bits(kind, -float(kind, a)));
    }
    unary(program, [Double; 2], "abs", |a| a & i64::MAX);
    unary(program, [Double; 2], "square_root", |a| float_bits(Double, float(Double, a).sqrt()));
    program.run();
}

#[test]
fn conversions_and_bit_counts() {
    let program = &mut Program::default();
    for (whole, real, other) in [(Int, Float, Double), (Long, Double, Float)] {
        unary(program, [real, Int], "to_int", |a| (float(real, a) as i32).into());
        unary(program, [real, Long], "to_long", |a| float(real, a) as i64);
        unary(program, [real, other], &format!("to_{}", other.name()), |a| float_bits(other, float(real, a)));
        unary(program, [whole, Float], "to_float", |a| (integer(whole, a) as f32).to_bits().into());
        unary(program, [whole, Double], "to_double", |a| (integer(whole, a) as f64).to_bits() as i64);
        unary(program, [whole, real], "reinterpret", |a| a);
        unary(program, [real, whole], "reinterpret", |a| a);
        unary(program, [whole; 2], "negate", i64::wrapping_neg);
    }
    unary(program, [Int, Long], "to_long", |a| integer(Int, a));
    unary(program, [Int, Long], "zero_extend", |a| a & 0xffff_ffff);
    unary(program, [Long, Int], "to_int", |a| a);
    unary(program, [Int; 2], "to_byte", |a| (a as i8).into());
    unary(program, [Int; 2], "to_char", |a| (a as u16).into());
    unary(program, [Int; 2], "to_short", |a| (a as i16).into());
    unary(program, [Int; 2], "leading_zeros", |a| (a as i32).leading_zeros().into());
    unary(program, [Int; 2], "trailing_zeros", |a| (a as i32).trailing_zeros().into());
    unary(program, [Long, Int], "leading_zeros", |a| a.leading_zeros().into());
    unary(program, [Long, Int], "trailing_zeros", |a| a.trailing_zeros().into());
    binary(program, [Int, Long, Long], "w = to_long $a\nr = and w, $b\nreturn r", |a, b| {
        Some(integer(Int, a) & b)
    });
    program.run();
}

fn run_with(math: Math, add: impl FnOnce(&mut Program)) {
    let mut program = Program::default();
    program.needs = Some(math);
    add(&mut program);
    program.run();
}

#[test]
fn counts_and_reversals_of_bits() {
    run_with(Math::BitCount, |program| {
        unary(program, [Int; 2], "bit_count", |a| (a as i32).count_ones().into());
        unary(program, [Long, Int], "bit_count", |a| a.count_ones().into());
    });
    run_with(Math::ReverseBytes, |program| {
        unary(program, [Int; 2], "reverse_bytes", |a| (a as i32).swap_bytes().into());
        unary(program, [Long; 2], "reverse_bytes", i64::swap_bytes);
    });
    run_with(Math::ReverseBits, |program| {
        unary(program, [Int; 2], "reverse_bits", |a| (a as i32).reverse_bits().into());
        unary(program, [Long; 2], "reverse_bits", i64::reverse_bits);
    });
}

#[test]
fn roundings_extremes_and_fused_products() {
    run_with(Math::Floor, |program| {
        let roundings = [
            ("floor", f64::floor as fn(f64) -> f64),
            ("ceiling", f64::ceil),
            ("nearest", f64::round_ties_even),
        ];
        for (name, round) in roundings {
            unary(program, [Double; 2], name, |a| float_bits(Double, round(float(Double, a))));
        }
        for kind in [Float, Double] {
            for (name, wanted) in [("minimum", Ordering::Less), ("maximum", Ordering::Greater)] {
                binary(
                    program,
                    [kind; 3],
                    &format!("r: {} = {name} $a, $b\nreturn r", kind.name()),
                    |a, b| {
                        let (x, y) = (float(kind, a), float(kind, b));
                        Some(if x.is_nan() || !y.is_nan() && x.total_cmp(&y) == wanted { a } else { b })
                    },
                );
            }
            let code = format!("r: {} = fused_multiply_add $a, $b, $a\nreturn r", kind.name());
            binary(program, [kind; 3], &code, |a, b| {
                let (x, y) = (float(kind, a), float(kind, b));
                let single = (x as f32).mul_add(y as f32, x as f32);
                Some(float_bits(kind, if kind == Float { single.into() } else { x.mul_add(y, x) }))
            });
        }
    });
}

/// Each way to get 1 or 0 from a comparison.
fn decisions(comparison: &str) -> [String; 3] {
    [
        format!("if {comparison} then yes else no\nyes:\nreturn 1\nno:\nreturn 0"),
        format!("t = test {comparison}\nr = select t, 1, 0\nreturn r"),
        format!("t = test {comparison}\nr = test ne t, 0\nreturn r"),
    ]
}

#[test]
fn comparisons_of_ints() {
    let program = &mut Program::default();
    for (name, condition) in CONDITIONS.into_iter().zip(Condition::ALL) {
        let holds = |a: i64, b: i64| Some(condition.holds((a as i32).cmp(&(b as i32))).into());
        decisions(&format!("{name} $a, $b")).iter().for_each(|code| binary(program, [Int; 3], code, holds));
        let [branch, ..] = decisions(&format!("{name} x, 0"));
        binary(program, [Int; 3], &format!("x = and $a, $b\n{branch}"), |a, b| holds(a & b, 0));
        binary(program, [Int; 3], &format!("x = sub $a, $b\n{branch}"), |a, b| holds(a - b, 0));
        for code in decisions(&format!("{name} x, {}", i32::MIN + 4)) {
            binary(program, [Int; 3], &format!("x = add $a, $b\n{code}"), |a, b| {
                holds(a + b, i64::from(i32::MIN) + 4)
            });
        }
    }
    program.run();
}

#[test]
fn three_way_comparisons() {
    let program = &mut Program::default();
    let (less, greater) = (("compare", Ordering::Less), ("compare_nan_greater", Ordering::Greater));
    for (kind, (compare, nan)) in
        [(Long, less), (Float, less), (Float, greater), (Double, less), (Double, greater)]
    {
        let order = |a: i64, b: i64| match kind {
            Long => a.cmp(&b),
            _ => float(kind, a).partial_cmp(&float(kind, b)).unwrap_or(nan),
        };
        let kinds = [kind, kind, Int];
        binary(program, kinds, &format!("r = {compare} $a, $b\nreturn r"), |a, b| Some(order(a, b) as i64));
        for (name, condition) in CONDITIONS.into_iter().zip(Condition::ALL) {
            for code in &decisions(&format!("{name} x, 0"))[..2] {
                binary(program, kinds, &format!("x = {compare} $a, $b\n{code}"), |a, b| {
                    Some(condition.holds(order(a, b)).into())
                });
            }
        }
    }
    program.run();
}

#[test]
fn selections() {
    let program = &mut Program::default();
    for kind in [Int, Long, Float, Double] {
        let (other, is_integer) = (samples(kind)[3], matches!(kind, Int | Long));
        let code = format!("c = to_int $a\nr = select c, $b, {}\nreturn r", literal(kind, other));
        binary(
            program,
            [kind; 3],
            &code.replace("to_int", if kind == Int { "copy" } else { "to_int" }),
            |a, b| {
                let condition = if is_integer { a as i32 } else { float(kind, a) as i32 };
                Some(if condition != 0 { b } else { other })
            },
        );
    }
    program.run();
}

#[test]
fn traps_compare_with_or_without_sign() {
    let program = &mut Program::new("method static T.fail()V {\nentry:\nthrow null\n}\n");
    for (kind, sign) in [(Int, ""), (Int, "unsigned "), (Long, ""), (Long, "unsigned ")] {
        for (name, condition) in CONDITIONS.into_iter().zip(Condition::ALL) {
            let code = format!(
                "trap {sign}{name} T.fail()V $a, $b\ntry no catch all yes\nno:\nreturn 0\nyes(e: ref):\nreturn 1"
            );
            binary(program, [kind, kind, Int], &code, |a, b| {
                let (a, b) = (integer(kind, a), integer(kind, b));
                Some(
                    condition
                        .holds(if sign.is_empty() { a.cmp(&b) } else { (a as u64).cmp(&(b as u64)) })
                        .into(),
                )
            });
        }
    }
    program.run();
}
