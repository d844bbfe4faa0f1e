//! What AArch64 code looks like. An emulator on x86 hides a missing barrier.

use cortado_codegen::{CodeGenerator, Options, Schedule, Target};

/// The text of each instruction and label in a method with parameters `a` on.
fn listing(descriptor: &str, code: &str) -> Vec<String> {
    let count = descriptor.split(')').next().unwrap().replace("LA;", "L").len() - 1;
    let parameters = ["a", "b", "c", "d"][..count].join(", ");
    let text = format!("method static T.f{descriptor} {{\nentry({parameters}):\n{code}\n}}");
    let mut body = cortado_ir::parse(&text).unwrap_or_else(|error| panic!("{error}")).bodies.remove(0);
    let (target, schedule) = (Target::Aarch64, Schedule::Off);
    let options = Options { check: true, schedule, ..Options::new(target) };
    let description = CodeGenerator::default().describe(&mut body, &options).unwrap();
    let lines = description.split_once("; code").unwrap().1.lines().skip(1);
    let text = |line: &str| line.split("  ; ").next().unwrap().rsplit("  ").next().unwrap().to_owned();
    lines.map(text).collect()
}

/// The name of each instruction up to the return, but for moves into general registers.
fn mnemonics(descriptor: &str, code: &str) -> String {
    let lines = listing(descriptor, code).into_iter().take_while(|line| line != "ret");
    let names = lines.map(|line| line.replace("dmb ", "dmb-").split(' ').next().unwrap().to_owned());
    names.filter(|name| !name.starts_with("mov") && !name.ends_with(':')).collect::<Vec<_>>().join(" ")
}

#[test]
fn ordered_loads_acquire() {
    for (scalar, result, plain, ordered) in [
        ("byte", "I", "ldrsb", "add ldarb sbfx"),
        ("char", "I", "ldrh", "add ldarh"),
        ("short", "I", "ldrsh", "add ldarh sbfx"),
        ("int", "I", "ldr", "add ldar"),
        ("long", "J", "ldr", "add ldar"),
        ("ref", "LA;", "ldr lsl", "add ldar lsl"),
        ("float", "F", "ldr", "add ldar fmov"),
        ("double", "D", "ldr", "add ldar fmov"),
    ] {
        for (order, expected) in [("", plain), ("acquire", ordered), ("volatile", ordered)] {
            let code = format!("r = load({scalar} object {order} 8) a\nreturn r");
            assert_eq!(mnemonics(&format!("(LA;){result}"), &code), expected, "{code}");
        }
    }
    assert_eq!(mnemonics("(LA;)V", "r = load(int object volatile 0) a\nreturn"), "ldar");
    let copy = "r = load(ref object volatile 0) a\nstore(ref thread 64) r\nreturn";
    assert_eq!(mnemonics("(LA;)V", copy), "ldar lsl lsr str");
}

#[test]
fn ordered_stores_release() {
    for (scalar, kind, plain, ordered) in [
        ("byte", "I", "strb", "add stlrb"),
        ("char", "I", "strh", "add stlrh"),
        ("int", "I", "str", "add stlr"),
        ("long", "J", "str", "add stlr"),
        ("ref", "LA;", "lsr str add lsr strb", "lsr add stlr lsr strb"),
        ("float", "F", "str", "fmov add stlr"),
        ("double", "D", "str", "fmov add stlr"),
    ] {
        for (order, expected) in [("", plain), ("release", ordered), ("volatile", ordered)] {
            let code = format!("store({scalar} object {order} 8) a, b\nreturn");
            assert_eq!(mnemonics(&format!("(LA;{kind})V"), &code), expected, "{code}");
        }
    }
    assert_eq!(mnemonics("(LA;I)V", "store(int object element volatile 16) a, b, 0\nreturn"), "add add stlr");
}

#[test]
fn atomic_operations_acquire_and_release() {
    for (scalar, kind) in [("int", 'I'), ("long", 'J')] {
        for (operation, operands, expected) in [
            ("exchange", "b", "ldaxr stlxr cbnz"),
            ("fetch_add", "b", "ldaxr add stlxr cbnz"),
            ("compare_exchange", "b, c", "ldaxr cmp b.ne stlxr cbnz"),
        ] {
            let code = format!("r = {operation}({scalar} object volatile 0) a, {operands}\nreturn r");
            assert_eq!(mnemonics(&format!("(LA;{kind}{kind}){kind}"), &code), expected);
        }
    }
    let code = "r = compare_exchange(ref object volatile 0) a, null, b\nreturn r";
    assert_eq!(mnemonics("(LA;LA;)LA;", code), "lsr ldaxr cmp b.ne stlxr cbnz lsr strb lsl");
}

#[test]
fn only_the_fence_of_an_allocation_leaves_loads_unordered() {
    for (order, expected) in [("acquire", "dmb-ishld"), ("release", "dmb-ish"), ("volatile", "dmb-ish")] {
        assert_eq!(mnemonics("(I)V", &format!("fence {order}\nreturn")), expected);
    }
    let code = mnemonics("(LA;)LA;", "r = allocate a, 16L\nfence release\nfence release\nreturn r");
    assert!(code.ends_with("b.hi str str dmb-ishst dmb-ish ldp"), "{code}");
}

#[test]
fn operands_are_folded() {
    for (descriptor, code, expected) in [
        ("(II)I", "s = shr b, 5\nr = sub a, s", "sub"),
        ("(II)I", "s = shr b, 5\nr = sub s, a", "asr sub"),
        ("(JI)J", "w = to_long b\ns = shl w, 3\nr = add s, a", "add"),
        ("(JI)J", "w = to_long b\ns = shl w, 5\nr = add s, a", "sbfx add"),
        ("(III)I", "p = mul a, b\nr = sub c, p", "msub"),
        ("(III)I", "p = mul a, b\nq = add c, p\nr = xor p, q", "madd add eor"),
        ("(IIJ)J", "x = to_long a\ny = to_long b\np = mul x, y\nr = add p, c", "smaddl"),
        ("(DDD)D", "p = mul a, b\nr = add p, c", "fmul fadd"),
        ("(II)I", "n = xor a, -1\nr = and n, b", "bic"),
        ("(II)I", "s = ushr b, 3\nn = xor s, -1\nr = or a, n", "orn"),
        ("(II)I", "x = shl a, 7\ny = ushr a, 25\nz = or x, y\nr = xor z, b", "eor"),
        ("(I)I", "s = ushr a, 4\nr = and s, 63", "ubfx"),
        ("(I)I", "s = shr a, 28\nr = and s, 63", "asr and"),
        ("(LA;)I", "x = load(byte object 8) a\nr = and x, 255", "ldrb"),
        ("(III)I", "t = test lt a, b\nn = add c, 1\nr = select t, n, c", "cmp csinc"),
        ("(IDD)D", "r = select a, b, c", "cmp fcsel"),
        ("(LA;JJ)J", "x = load(long object 8) a\np = mul b, c\nr = add p, x", "ldr nop madd"),
    ] {
        assert_eq!(mnemonics(descriptor, &format!("{code}\nreturn r")), expected, "{code}");
    }
}

#[test]
fn a_branch_tests_zero_or_one_bit_itself() {
    for (code, expected) in [
        ("if eq a, 0", "cbz"),
        ("if lt a, 0", "tbnz"),
        ("m = and a, 16\nif eq m, 0", "tbz"),
        ("m = and a, 24\nif eq m, 0", "tst b.eq"),
        ("if gt a, -4096", "cmn b.gt"),
    ] {
        assert_eq!(
            mnemonics("(I)I", &format!("{code} then yes else no\nyes:\nreturn 1\nno:\nreturn 0")),
            expected
        );
    }
}

#[test]
fn elements_share_a_sum_but_not_across_a_safepoint() {
    let accesses = |first: &str, between: &str, second: &str| {
        let store = |operands| format!("store(int object element 16) {operands}, 0");
        mnemonics("(LA;LA;II)V", &format!("{}\n{between}\n{}\nreturn", store(first), store(second)))
    };
    assert_eq!(accesses("a, c", "", "a, d"), "add str str");
    assert_eq!(accesses("a, c", "", "b, c"), "add str str");
    assert_eq!(accesses("a, c", "", "b, d"), "add str add str");
    let neighbours = "store(int object element 20) a, c, 0\nstore(int object element 24) a, c, 0";
    assert_eq!(accesses("a, c", neighbours, "a, c"), "add str str str str");
    assert!(accesses("a, c", "trap eq T.g()V c, 0", "a, d").contains("add str cbz str"));
    assert!(accesses("a, c", "poll", "a, d").contains("add str ldr cbnz add str"));
}

#[test]
fn a_listing_assembles() {
    let cases: String = (1..9).map(|key| format!(" case {key} done(\"a\\\"{key}\")")).collect();
    let code = format!("call T.g(D)V 0.1\npoll\nswitch a default done(null){cases}\ndone(r: ref):\nreturn r");
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, listing("(I)LA;", &code).join("\n")).unwrap();
    let output = std::process::Command::new("llvm-mc-19").arg("-triple=aarch64").arg(file.path()).output();
    let output = output.expect("this test needs llvm-mc-19, from llvm-19");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(String::from_utf8_lossy(&output.stdout).contains("ldrsw"));
}
