//! Comparison catches wrong rewrites, and lets the right ones next to them pass.

const CLASSES: &str = "
    class public T { static s:I, static final k:I, static o:Ljava/lang/Object; }
    class public A { x:I, y:I, b:B, volatile v:I, static s:I }
    class public B extends A { static t:I }
    class public interface Face
    class public loose_finals Old { static final k:I }";

const ARGUMENTS: &str =
    "(IIDLA;LA;[I[Ljava/lang/Object;Ljava/lang/Object;)I {\nentry(i, j, d, a, b, ints, refs, o):";

/// A bar separates lines, and `CALL` is a call of unknown code.
fn compare(before: &str, after: &str) -> Result<(), String> {
    let method = |code: &str| {
        let code = code.replace('|', "\n").replace("CALL", "invoke_static T.g()V");
        format!("\nmethod static T.f{ARGUMENTS}\n{code}\n}}")
    };
    let module = cortado_ir::parse(&format!("{CLASSES}{}{}", method(before), method(after))).unwrap();
    cortado_interp::compare(&module.bodies[0], &module.bodies[1], &module.classes)
}

#[track_caller]
fn right(before: &str, after: &str) {
    compare(before, after).unwrap_or_else(|difference| panic!("{difference}"));
}

#[track_caller]
fn wrong(before: &str, after: &str) -> String {
    let difference = compare(before, after).expect_err("a wrong rewrite passed");
    assert!(difference.starts_with("with arguments"), "{difference}");
    difference
}

/// Whether a second `load` may take the result of the first, across `between`.
#[track_caller]
fn may_reuse(load: &str, between: &str) -> bool {
    let start = format!("p = {load} | {between}");
    match compare(&format!("{start} | q = {load} | return q"), &format!("{start} | return p")) {
        Ok(()) => true,
        Err(difference) if difference.starts_with("with arguments") => false,
        Err(other) => panic!("{other}"),
    }
}

/// Whether a store to `a.x` may go, when `between` separates it from the next.
fn may_drop_store(between: &str) -> bool {
    let rest = format!("{between} | put_field A.x:I a, 2 | return 0");
    compare(&format!("put_field A.x:I a, 1 | {rest}"), &format!("null_check a | {rest}")).is_ok()
}

#[test]
fn edge_cases_of_numbers_are_tried() {
    right("x = mul i, 8 | return x", "x = shl i, 35 | return x");
    wrong("x = div i, 2 | return x", "x = shr i, 1 | return x");
    wrong("x = add i, 1 | y = test gt x, i | return y", "return 1");
    wrong("x = test eq i, 123456 | return x", "return 0");
    wrong("x = compare d, d | return x", "return 0");
    wrong("x = compare d, 1.0 | return x", "x = compare_nan_greater d, 1.0 | return x");
    wrong("x = add d, 0.0 | put_static T.d:D {} x | return 0", "put_static T.d:D {} d | return 0");
    right("x = mul d, 1.0 | put_static T.d:D {} x | return 0", "put_static T.d:D {} d | return 0");
}

#[test]
fn a_difference_says_where_it_is() {
    let difference =
        wrong("put_static T.s:I 77 | CALL @3 | return 0", "CALL @3 | put_static T.s:I 77 | return 0");
    assert!(difference.contains("event 1 differs:\n  before: call Static T.g()V"), "{difference}");
    assert!(difference.contains(":3 with T.s:I = 77\n  after:  call"), "{difference}");
}

#[test]
fn loads_are_reused_only_where_nothing_can_write() {
    assert!(may_reuse("get_field A.x:I a", "put_field A.y:I b, 9 | array_store int ints, 0, 9"));
    assert!(!may_reuse("get_field A.x:I a", "put_field B.x:I b, 9"));
    assert!(!may_reuse("array_load int ints, i", "array_store int ints, j, 9"));
    for barrier in [
        "CALL",
        "get_field A.v:I b",
        "put_field A.v:I b, 1",
        "get_field A.z:I {unresolved} b",
        "monitor_enter b",
        "get_static B.t:I",
        "dynamic_constant T#1:I",
        "invoke_dynamic T#0 run()V",
    ] {
        assert!(!may_reuse("get_field A.x:I a", barrier), "{barrier}");
        assert!(may_reuse("get_static T.k:I", barrier), "{barrier}");
        assert!(may_reuse("array_length ints", barrier), "{barrier}");
    }
    assert!(!may_reuse("get_field A.v:I a", "line"));
    assert!(!may_reuse("get_static Old.k:I", "CALL"));
    assert!(may_reuse("get_field A.x:I a", "invoke_static java/lang/invoke/VarHandle.releaseFence()V"));
    assert!(may_reuse("dynamic_constant T#1:I", "CALL"));
}

#[test]
fn a_forwarded_store_must_be_narrowed() {
    let before = "put_field A.b:B a, i | x = get_field A.b:B a | return x";
    right(before, "put_field A.b:B a, i | x = to_byte i | return x");
    wrong(before, "put_field A.b:B a, i | return i");
}

#[test]
fn stores_go_only_if_nothing_can_see_them() {
    assert!(may_drop_store("add i, 1 | invoke_static pure T.p()I"));
    for observer in ["CALL", "div i, j", "invoke_static release_fence T.fence()V"] {
        assert!(!may_drop_store(observer), "{observer}");
    }
    right("x = get_field A.x:I a | put_field A.x:I a, x | CALL | return 0", "null_check a | CALL | return 0");
    wrong("array_store int ints, 1, 5 | return 0", "array_load int ints, 1 | return 0");
}

#[test]
fn calls_are_as_free_as_their_effects_say() {
    assert!(may_reuse("invoke_static pure T.p(ILA;)I i, a", "CALL"));
    assert!(may_reuse("invoke_static read_only T.r()I", "get_field A.x:I a"));
    assert!(!may_reuse("invoke_static read_only T.r()I", "put_field A.x:I a, 9"));
    assert!(!may_reuse("invoke_static read_only T.r()I", "CALL"));
    assert!(!may_reuse("invoke_static T.u()I", "line"));
    wrong("x = invoke_static pure T.p(I)I i | return x", "x = invoke_static pure T.p(I)I j | return x");
    wrong("CALL | invoke_static T.h()V | return 0", "invoke_static T.h()V | CALL | return 0");
}

#[test]
fn some_platform_methods_are_known() {
    let min = "x = invoke_static java/lang/Math.min(II)I i, j | return x";
    right(min, "c = test lt i, j | x = select c, i, j | return x");
    wrong(min, "c = test gt i, j | x = select c, i, j | return x");
    wrong("x = invoke_static java/lang/Math.abs(I)I i | y = test ge x, 0 | return y", "return 1");
    right("x = invoke_virtual java/lang/String.length()I \"a😀\" | return x", "return 3");
    let require = "invoke_static java/util/Objects.requireNonNull(Ljava/lang/Object;)Ljava/lang/Object; o";
    right(&format!("{require} | return 0"), "null_check o | return 0");
}

#[test]
fn only_objects_that_escape_are_seen_and_changed() {
    let start = "n = new_array [I 1 | array_store int n, 0, 7";
    let read = "x = array_load int n, 0 | return x";
    right(&format!("{start} | CALL | {read}"), "CALL | return 7");
    for escape in ["invoke_static T.h([I)V n", "put_static T.o:Ljava/lang/Object; n | CALL"] {
        wrong(&format!("{start} | {escape} | {read}"), &format!("{start} | {escape} | return 7"));
    }
    let pass = "invoke_static T.h([I[I)V p, q | return 0";
    let two = format!("p = new_array [I 1 | q = new_array [I 1 | {pass}");
    right(&two, &format!("q = new_array [I 1 | p = new_array [I 1 | {pass}"));
    wrong(&two, &format!("p = new_array [I 1 | q = copy p | {pass}"));
}

#[test]
fn exceptions_keep_their_order_place_and_handlers() {
    wrong("div i, j | return 0", "return 0");
    wrong("div i, j | null_check a | return 0", "null_check a | div i, j | return 0");
    wrong("null_check a @1 | return 0", "null_check a @2 | return 0");
    wrong("throw a @1", "throw a @2");
    wrong("CALL @U.inner()V:1 @5 | return 0", "CALL @U.inner()V:1 @6 | return 0");
    right("get_field A.x:I null @1 | return 0", "throw null @1");
    let guarded = |code: &str, catches: &str| {
        format!("{code} | try ok {catches} | ok: | return 0 | h(e: ref, p: int): | return p")
    };
    wrong(&guarded("CALL", "catch E h(1)"), "CALL | return 0");
    wrong(&guarded("CALL", "catch java/lang/Exception h(1)"), &guarded("CALL", "catch all h(1)"));
    right(&guarded("div i, j", "catch java/lang/Exception h(1)"), &guarded("div i, j", "catch all h(1)"));
    right(&guarded("CALL", "catch java/lang/Throwable h(1)"), &guarded("CALL", "catch all h(1)"));
}

#[test]
fn a_cleared_check_must_have_been_proved() {
    for (code, check) in [
        ("get_field A.x:I a", "null"),
        ("div i, j", "zero"),
        ("array_load int ints, 2", "bounds"),
        ("check_cast B a", "cast"),
        ("array_store ref refs, 0, a", "store"),
        ("new_array [I i", "size"),
        ("get_static A.s:I", "init"),
        ("class_constant Gone", "link"),
    ] {
        let pending = match check {
            "bounds" => "null",
            "store" => "null, bounds",
            _ => "",
        };
        let cleared = format!("{code} checks({pending}) | return 0");
        let difference = wrong(&format!("{code} | return 0"), &cleared);
        assert!(difference.contains(&format!("needs its {check} check")), "{difference}");
        right(&format!("{code} | {code} | return 0"), &format!("{code} | {cleared}"));
        right(&cleared, &cleared);
    }
    let initialized = |first: &str, second: &str| {
        let start = format!("get_static {first} | get_static {second}");
        compare(&format!("{start} | return 0"), &format!("{start} checks() | return 0")).is_ok()
    };
    assert!(initialized("B.t:I", "A.s:I") && !initialized("B.s:I", "B.t:I"));
}

#[test]
fn references_may_be_of_subclasses_and_of_unknown_ones() {
    for ty in ["B", "Face", "Gone"] {
        wrong(&format!("x = instance_of {ty} a | return x"), "return 0");
    }
    wrong("x = instance_of [I o | return x", "return 0");
    right("x = instance_of java/lang/String a | return x", "return 0");
    right("x = instance_of A a | return x", "x = test ne a, null | return x");
}

#[test]
fn runs_that_prove_nothing_are_not_a_pass() {
    let count = "goto l(0) | l(n: int): | m = add n, 1 | if lt n, i then l(m) else out | out: | return n";
    right(count, "x = invoke_static java/lang/Math.max(II)I i, 0 | return x");
    let endless = "goto l | l: | goto l";
    assert!(compare(endless, "return 0").unwrap_err().contains("out of fuel"));
    assert!(compare("return 0", endless).unwrap_err().contains("out of fuel"));
    let lie = "null_check null checks() | return 0";
    assert!(compare(lie, lie).unwrap_err().contains("inconclusive"));
    assert!(compare("return 0", "return d").unwrap_err().contains("is broken"));
    wrong(
        "goto l | l: | get_static T.v:I {volatile} | goto l",
        "goto l | l: | get_static T.w:I {volatile} | goto l",
    );
}
