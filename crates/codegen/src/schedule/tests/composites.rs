//! What the real back ends make of operations that take several instructions. A scheduler of whole
//! operations needs a table of these; here each cost follows from the expansion.

use super::options;
use crate::Target::{self, Aarch64, Armv7};
use crate::{CodeGenerator, Schedule};

/// The internal and result latency of each node of `code`, which leaves its result in `r`. A barrier is
/// `|`, and nothing after it is listed.
fn latencies(target: Target, result: &str, code: &str) -> String {
    // Two stores make the region large enough to be described.
    let text = format!(
        "method static T.f(LA;IIJJFD){result} {{\nentry(a, i, j, p, q, f, d):
        store(int thread 64) i\nstore(int thread 68) i\n{code}\nreturn {}\n}}",
        if result == "V" { "" } else { "r" }
    );
    let mut body =
        cortado_ir::parse(&text).unwrap_or_else(|error| panic!("{code}: {error}")).bodies.remove(0);
    let description =
        CodeGenerator::default().describe(&mut body, &options(target, Schedule::Random(0))).unwrap();
    let lines = description.lines().skip(1).take_while(|line| line.starts_with("  n"));
    let lines: Vec<&str> =
        lines.filter(|line| !line.contains("Thread") && !line.contains("; ZeroExtend")).collect();
    let (last, nodes) = lines.split_last().unwrap();
    let figures = nodes.iter().map(|line| line.split_whitespace().nth(1).unwrap());
    figures.chain((!last.contains("Return")).then_some("|")).collect::<Vec<_>>().join(" ")
}

fn check(target: Target, cases: &[(&str, &str, &str)]) {
    let wrong = cases.iter().filter_map(|&(result, code, expected)| {
        let found = latencies(target, result, code);
        (found != expected).then(|| format!("{code:?} gives {found:?}, not {expected:?}"))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn s6_longs_are_computed_in_halves() {
    check(
        Armv7,
        &[
            ("J", "r = add p, q", "2+3"),
            ("J", "r = sub p, q", "2+3"),
            ("J", "r = mul p, q", "0+4 0+4 0+4"),
            ("J", "r = xor p, q", "0+3 0+3"),
            ("J", "x = xor q, -1L\nr = and p, x", "0+3 0+3"),
            ("I", "r = shl i, j", "0+3 0+3"),
            ("J", "r = shl p, 5", "0+3 0+3 0+3"),
            ("J", "r = shl p, 40", "0+3"),
        ],
    );
}

#[test]
fn s7_a_shifted_or_extended_long_joins_its_user() {
    check(
        Armv7,
        &[
            ("J", "x = to_long i\nr = add p, x", "2+3"),
            ("J", "x = to_long i\nr = xor p, x", "0+3 0+3"),
            ("J", "x = shl q, 40\nr = or p, x", "0+3"),
            ("J", "x = shl q, 5\nr = xor p, x", "0+3 0+3 0+3 0+3"),
        ],
    );
}

#[test]
fn s8_ints_are_divided_in_line_and_longs_by_a_call() {
    check(
        Armv7,
        &[
            ("I", "r = div i, j", "0+8"),
            ("I", "r = rem i, j", "0+8 0+4"),
            ("J", "r = div p, q", "|"),
            ("J", "r = rem p, q", "|"),
        ],
    );
}

#[test]
fn s9_a_condition_is_one_node_with_its_user() {
    check(
        Armv7,
        &[
            ("I", "t = test lt i, j\nr = select t, i, j", "4+3"),
            ("I", "r = test eq i, j", "4+3"),
            ("I", "r = test lt i, 0", "4+3"),
            ("I", "x = compare f, 1.0f\nr = test lt x, 0", "6+3"),
        ],
    );
}

#[test]
fn s10_conditions_on_longs_compare_both_halves() {
    check(
        Armv7,
        &[
            ("I", "x = compare p, 0L\nr = test eq x, 0", "4+3"),
            ("I", "x = compare p, q\nr = test lt x, 0", "6+3"),
            ("I", "x = compare p, q\nr = test eq x, 0", "8+3"),
            ("I", "r = compare p, q", "6+3 6+3"),
        ],
    );
}

#[test]
fn s11_array_accesses_share_their_address() {
    let load = "r = load(int object element 16) a, j";
    check(
        Armv7,
        &[
            ("I", load, "0+3 0+4"),
            ("I", &format!("{load}\nstore(int object element 20) a, j, i"), "0+3 0+4 0+4"),
            ("I", "r = load(int object immutable 8) a", "0+4"),
            ("V", "trap unsigned ge T.g()V i, j", "3+0"),
            ("V", "store(ref object element 16) a, j, a", "0+3 0+3 9+4"),
            ("V", "poll", "|"),
        ],
    );
}

#[test]
fn s12_every_ordered_field_access_is_a_barrier() {
    for target in [Armv7, Aarch64] {
        check(
            target,
            &[("I", "r = load(int object 12) a", "0+4"), ("V", "store(int object 12) a, i", "0+4")],
        );
        for (result, code) in [
            ("I", "r = load(int object volatile 12) a"),
            ("J", "r = load(long object volatile 16) a"),
            ("V", "store(byte object volatile 12) a, i"),
            ("V", "store(int object volatile 12) a, i"),
            ("V", "store(long object volatile 16) a, p"),
        ] {
            assert!(latencies(target, result, code).ends_with('|'), "{code}");
        }
    }
}

#[test]
fn s13_calls_and_allocations_are_barriers() {
    for (target, size) in [(Armv7, "16"), (Aarch64, "16L")] {
        check(
            target,
            &[
                ("V", "call T.g()V", "|"),
                ("LA;", &format!("class = class_constant A\nr = allocate class, {size}"), "|"),
                ("LA;", &format!("class = class_constant A\nr = allocate class, {size}, 0"), "|"),
            ],
        );
    }
}

#[test]
fn s14_conversions_pass_between_the_register_files() {
    check(
        Armv7,
        &[
            ("I", "r = to_byte i", "0+3"),
            ("J", "r = to_long i", "0+3"),
            ("F", "r = to_float i", "0+5 0+5"),
            ("I", "r = to_int d", "0+5 0+5"),
            ("D", "r = to_double f", "0+5"),
            ("J", "r = to_long d", "|"),
            ("F", "r = to_float p", "|"),
        ],
    );
}

#[test]
fn s15_aarch64_has_a_table_of_its_own() {
    check(
        Aarch64,
        &[
            ("I", "r = load(int object element 16) a, j", "0+3 0+4"),
            ("J", "r = add p, q", "0+3"),
            ("J", "r = div p, q", "0+8"),
            ("I", "r = rem i, j", "0+8 0+4"),
            ("F", "r = div f, f", "0+16"),
            ("D", "r = div d, d", "0+28"),
            ("J", "r = to_long d", "0+6"),
        ],
    );
}
