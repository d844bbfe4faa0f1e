//! What armv7 code looks like. An emulator on x86 hides a missing barrier, and tolerates any alignment.

use cortado_codegen::{CodeGenerator, Options, Schedule, Target};

/// The name of each instruction in a method with parameters `a` on, up to its return.
fn mnemonics_with(hardware_division: bool, descriptor: &str, code: &str) -> String {
    let count = descriptor.split(')').next().unwrap().replace("LA;", "L").len() - 1;
    let parameters = ["a", "b", "c", "d"][..count].join(", ");
    let text = format!("method static T.f{descriptor} {{\nentry({parameters}):\n{code}\n}}");
    let mut body = cortado_ir::parse(&text).unwrap_or_else(|error| panic!("{error}")).bodies.remove(0);
    let (target, schedule) = (Target::Armv7, Schedule::Off);
    let options = Options { check: true, schedule, hardware_division, ..Options::new(target) };
    let description = CodeGenerator::default().describe(&mut body, &options).unwrap();
    let lines = description.split_once("; code").unwrap().1.lines().filter(|line| line.starts_with("  "));
    let names = lines.map(|line| match line.split_whitespace().collect::<Vec<_>>()[2..] {
        ["dmb", domain] => format!("dmb-{domain}"),
        [name, ..] => name.to_owned(),
        [] => unreachable!("a line has an instruction"),
    });
    let names = names.take_while(|name| name != "bx" && name != "pop").filter(|name| name != "mov");
    names.collect::<Vec<_>>().join(" ")
}

/// Without moves between core registers.
fn mnemonics(descriptor: &str, code: &str) -> String {
    mnemonics_with(false, descriptor, code)
}

#[test]
fn loads_that_acquire_are_followed_by_a_barrier() {
    for (scalar, result, plain, ordered) in [
        ("byte", "I", "ldrsb", "ldrsb dmb-ish"),
        ("int", "I", "ldr", "ldr dmb-ish"),
        ("ref", "LA;", "ldr lsls", "ldr dmb-ish lsls"),
        ("float", "F", "vldr", "vldr dmb-ish"),
        ("long", "J", "ldrd", "adds ldrexd dmb-ish"),
        ("double", "D", "vldr", "adds ldrexd dmb-ish vmov"),
    ] {
        for (order, expected) in [("", plain), ("acquire", ordered), ("volatile", ordered)] {
            let code = format!("r = load({scalar} object {order} 8) a\nreturn r");
            assert_eq!(
                mnemonics(&format!("(LA;){result}"), &code).replace("add ", "adds "),
                expected,
                "{code}"
            );
        }
    }
}

#[test]
fn stores_that_release_follow_a_barrier_and_volatile_ones_precede_another() {
    let exchange = "dmb-ish ldrexd strexd cmp bne";
    for (scalar, kind, ordered) in [
        ("char", "I", "dmb-ish strh"),
        ("int", "I", "dmb-ish str"),
        ("ref", "LA;", "lsrs dmb-ish movs str lsrs add strb"),
        ("float", "F", "dmb-ish vstr"),
        ("long", "J", exchange),
        ("double", "D", &format!("vmov {exchange}")),
    ] {
        let store = |order| {
            mnemonics(&format!("(LA;{kind})V"), &format!("store({scalar} object {order} 0) a, b\nreturn"))
        };
        assert!(!store("").contains("dmb") && !store("").contains("ex"));
        assert_eq!(store("release"), ordered);
        assert_eq!(store("volatile"), format!("{ordered} dmb-ish"));
    }
}

#[test]
fn atomic_operations_are_exclusive_loops_between_barriers() {
    for (kind, letter, operation, expected) in [
        ("int", 'I', "exchange$ a, b", "ldrex strex"),
        ("int", 'I', "fetch_add$ a, b", "ldrex adds strex"),
        ("int", 'I', "compare_exchange$ a, b, b", "ldrex cmp bne strex"),
        ("long", 'J', "exchange$ a, b", "ldrexd strexd"),
        ("long", 'J', "fetch_add$ a, b", "ldrexd adds adc strexd"),
        ("long", 'J', "compare_exchange$ a, b, b", "ldrexd cmp it cmpeq bne strexd"),
    ] {
        let code =
            format!("r = {}\nreturn r", operation.replace('$', &format!("({kind} object volatile 0)")));
        let found = mnemonics(&format!("(LA;{letter}){letter}"), &code);
        assert_eq!(found, format!("dmb-ish {expected} cmp bne dmb-ish"));
    }
}

#[test]
fn each_fence_is_a_barrier_and_neighbours_share_one() {
    for order in ["acquire", "release", "volatile"] {
        assert_eq!(mnemonics("(I)V", &format!("fence {order}\nreturn")), "dmb-ish");
    }
    let stores = "store(int object volatile 8) a, b\n".repeat(2);
    assert_eq!(mnemonics("(LA;I)V", &format!("{stores}return")), "dmb-ish str dmb-ish str dmb-ish");
}

#[test]
fn a_new_object_has_its_header_and_its_final_fields_before_it_is_published() {
    let code = "r = allocate a, 16\nfence release\nstore(int object 8) r, b\nfence release\nreturn r";
    let found = mnemonics("(LA;I)LA;", code);
    assert!(found.ends_with("ldrd add cmp bhi str str dmb-ishst str dmb-ish"), "{found}");
}

#[test]
fn an_access_by_bytes_may_be_unaligned() {
    for (scalar, letter, load, store) in [
        ("long", 'J', "ldr ldr", "str str"),
        ("float", 'F', "ldr vmov", "vmov str"),
        ("double", 'D', "ldr ldr vmov", "vmov str str"),
    ] {
        let at = format!("({scalar} object bytes 0) a, 4L");
        assert_eq!(mnemonics(&format!("(LA;){letter}"), &format!("r = load{at}\nreturn r")), load);
        assert_eq!(mnemonics(&format!("(LA;{letter})V"), &format!("store{at}, b\nreturn")), store);
    }
}

#[test]
fn operations_are_folded_into_one_instruction() {
    for (descriptor, code, expected) in [
        ("(II)I", "s = shl b, 3\nr = sub s, a", "rsb"),
        ("(II)I", "s = to_byte b\nr = add a, s", "sxtab"),
        ("(III)I", "p = mul a, b\nr = add p, c", "mla"),
        ("(III)I", "p = mul a, b\nr = sub c, p", "mls"),
        ("(II)I", "n = xor b, -1\nr = and a, n", "bics"),
        ("(II)I", "n = xor b, -1\nr = or n, a", "orn"),
        ("(I)I", "s = ushr a, 5\nr = and s, 1023", "ubfx"),
        ("(I)I", "u = shl a, 5\nv = ushr a, 27\nr = or u, v", "rors"),
        ("(II)I", "t = test lt a, b\nr = select t, a, b", "cmp it movge"),
        ("(JII)J", "x = to_long b\ny = to_long c\np = mul x, y\nr = add a, p", "smlal"),
        ("(JJ)J", "r = add a, b", "adds adcs"),
        ("(JJ)I", "p = mul a, b\nr = to_int p", "muls"),
        ("(J)I", "s = ushr a, 32\nr = to_int s", ""),
        // What is needed twice is not folded.
        ("(II)I", "p = mul a, b\ns = add p, b\nr = xor s, p", "muls adds eors"),
    ] {
        assert_eq!(mnemonics(descriptor, &format!("{code}\nreturn r")), expected, "{code}");
    }
}

#[test]
fn array_addresses_are_shared_but_not_across_a_safepoint() {
    let sums = |middle: &str, second: &str| {
        let at = "(int object element 16) a";
        let code = format!("n = add b, 1\nstore{at}, b, b\n{middle}\nstore{at}, {second}, b\nreturn");
        mnemonics("(LA;II)V", &code).split(' ').filter(|name| name.starts_with("add")).count()
    };
    assert_eq!([sums("", "b"), sums("", "n"), sums("", "c")], [1; 3]);
    // The third closes the frame.
    assert_eq!([sums("poll", "b"), sums("poll", "c")], [3; 2]);
}

#[test]
fn division_is_an_instruction_only_if_the_core_has_one() {
    let code = "r = rem a, b checks()\nreturn r";
    assert_eq!(mnemonics_with(true, "(II)I", code), "sdiv mls");
    assert_eq!(mnemonics_with(false, "(II)I", code), "push bl");
}
