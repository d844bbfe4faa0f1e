//! What is far away: literals, branch targets, offsets and arguments.

use crate::program::Program;

#[test]
fn literals_and_branches_reach_across_a_large_method() {
    let mut program = Program::default();
    let step = |n: i32| {
        let stores =
            format!("store(ref thread 64) \"s{n}\"\nc{n} = class_constant C{n}\nstore(ref thread 68) c{n}");
        let keys: String = (0..n % 40).map(|key| format!(" case {} out", 2 * key + 1000)).collect();
        format!(
            "b{n}:\n{stores}\nx{} = add x{n}, {n}.25\nif eq k, {n} then end(x{n}) else t{n}\nt{n}:\nswitch k default b{}{keys}\n",
            n + 1,
            n + 1
        )
    };
    let steps: String = (0..600).map(step).collect();
    let blocks = format!(
        "entry(k):\nx0 = to_double k\ngoto b0\n{steps}b600:\ngoto end(x600)\nout:\ngoto end(-1.0)\nend(r: double):\nreturn r"
    );
    let method = program.add("(I)D", &blocks);
    for k in [0, 1, 77, 599, 600] {
        let sum: f64 = (0..k).map(|n| f64::from(n) + 0.25).sum();
        program.expect(&method, &[k.into()], (sum + f64::from(k)).to_bits() as i64);
    }
    program.expect(&method, &[1076], (-1f64).to_bits() as i64);
    program.run();
}

#[test]
fn a_loop_may_be_longer_than_a_conditional_branch_reaches() {
    let mut program = Program::default();
    let stores = "store(int thread volatile 64) i\n".repeat(140_000);
    let blocks = format!(
        "entry(n):\ngoto loop(0)\nloop(i: int):\nif eq n, 0 then done else body\nbody:\n{stores}j = add i, 1
        if lt j, n then loop(j) else done\ndone:\nr = load(int thread 64)\nreturn r"
    );
    let method = program.add("(I)I", &blocks);
    [(0, 0), (3, 2)].iter().for_each(|&(n, last)| program.expect(&method, &[n], last));
    program.run();
}

#[test]
fn any_offset_is_reached_with_any_alignment() {
    let mut program = Program::new("class S { static f:J }\n");
    let scalars = [("int", "(I)I"), ("long", "(J)J"), ("float", "(F)F"), ("double", "(D)D")];
    for (scalar, descriptor) in scalars {
        for offset in [-70_000, -1024, -1016, -256, -248, 0, 120, 1016, 1024, 4088, 4096, 0x12_3458] {
            for (mode, skew) in [("", 0), ("volatile", 0), ("bytes", 1)] {
                let base = format!("f = static_address S.f:J\no = to_int f\nbase = sub o, {offset}");
                let index = if mode == "bytes" { format!(", {skew}L") } else { String::new() };
                let (far, near) = (
                    format!("({scalar} address {mode} {offset}) base{index}"),
                    format!("({scalar} address {mode} 0) o{index}"),
                );
                for (to, from) in [(&far, &near), (&near, &far)] {
                    let blocks = format!("entry(v):\n{base}\nstore{to}, v\nr = load{from}\nreturn r");
                    let method = program.add(descriptor, &blocks);
                    let bits = (offset << 8 ^ 0x1234_5678_1234_5678)
                        & if descriptor.contains(['J', 'D']) { -1 } else { 0x3fff_ffff };
                    program.expect(&method, &[bits], bits);
                }
            }
        }
    }
    program.run();
}

#[test]
fn a_method_with_no_frame_reaches_its_last_argument() {
    let descriptor = format!("({})D", "ID".repeat(84));
    let names: Vec<_> = (0..168).map(|n| format!("p{n}")).collect();
    let mut program = Program::new(&format!(
        "method static T.last{descriptor} {{\nentry({}):\nreturn p167\n}}\n",
        names.join(", ")
    ));
    let arguments: Vec<_> = (0..84).map(|n| format!("{n}, {n}.5")).collect();
    let method = program
        .add("()D", &format!("entry:\nr = call T.last{descriptor} {}\nreturn r", arguments.join(", ")));
    program.expect(&method, &[], 83.5f64.to_bits() as i64);
    program.run();
}

#[test]
fn array_accesses_agree_however_their_addresses_are_shared() {
    let mut program = Program::default();
    let at = "(int object element 16) array";
    for middle in ["", "store(int thread POLL) 1\npoll"] {
        let blocks = format!(
            "entry(i, j, k):\nclass = class_constant A\narray = allocate class, 1024L, 9\nnext = add i, 1
            store{at}, i, 1\nstore{at}, next, 20\nstore{at}, j, 300\n{middle}\nstore{at}, k, 4000
            a = load{at}, j\nb = load{at}, k\nc = load{at}, i\nd = load{at}, next
            e = add a, b\nf = add c, d\nr = add e, f\nreturn r"
        );
        let method = program.add("(III)I", &blocks);
        program.expect(&method, &[0, 5, 9], 4321);
        program.expect(&method, &[4, 5, 4], 8600);
    }
    program.run();
}
