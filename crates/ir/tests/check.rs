//! Each rule of the checker fires, and stays quiet on the odd shapes that the JVM accepts. Tests carry the
//! numbers that the rules have in `docs/ir.md`.

use cortado_ir::{
    Block, Body, Checks, Constant, Expect, Op, Position, PositionData, Value, check, check_with, fingerprint,
    monitors_are_covered, parse,
};
use cortado_model::{Kind, Primitive, Type};

const ALL: Expect =
    Expect { split_critical_edges: true, preheaders: true, covered_monitors: true, native: false };

/// In `code`, a bar separates lines.
fn method(header: &str, code: &str) -> Body {
    let text = format!("class A {{ x:I, a:LA; }}\nmethod {header} {{\n{}\n}}", code.replace('|', "\n"));
    parse(&text).unwrap().bodies.remove(0)
}

fn body(code: &str) -> Body {
    method("static A.f(IJLA;)V", &format!("entry(i, j, a): | {code}"))
}

#[track_caller]
fn fires_with(body: &Body, expect: Expect, message: &str) {
    let violations = check_with(body, expect).expect_err(message);
    assert!(violations.iter().any(|line| line.contains(message)), "no `{message}` in:\n{violations}\n{body}");
}

#[track_caller]
fn fires(code: &str, message: &str) {
    fires_with(&body(code), Expect::default(), message);
}

/// Applies `damage` to a sound body, giving it the entry's two instructions.
#[track_caller]
fn fires_after(damage: impl FnOnce(&mut Body, Value, Value), message: &str) {
    let mut body = body("x = add i, 1 | y = add x, 2 | goto next(y) | next(p: int): | return");
    check(&body).unwrap();
    let [x, y] = body[Block::ENTRY].instructions[..] else { unreachable!() };
    damage(&mut body, x, y);
    fires_with(&body, Expect::default(), message);
}

#[track_caller]
fn accepts(code: &str) {
    check(&body(code)).unwrap();
}

#[test]
fn every_construct_is_accepted() {
    parse(include_str!("everything.ir")).unwrap().bodies.iter().for_each(|body| check(body).unwrap());
}

#[test]
fn g1_all_errors_are_reported_with_printed_names() {
    let violations = check(&body("x = add i, j | goto next(j) | next(p: int): | return p")).unwrap_err();
    let expected = "b0: `goto b1(v1)`: passes long v1 to int v4
b0: `v3 = add v0, v1`: takes (int, int), not (int, long)
b1: `return v4`: takes (), not (int)";
    assert_eq!(violations.to_string(), expected);
}

#[test]
fn g1_cached_flags_match() {
    let body = method("A.f()V no_monitors", "entry(this): | monitor_enter this | return");
    fires_with(&body, Expect::default(), "claims to have no monitors");
    fires_after(|body, x, y| body.replace(y, x), "was not swept");
}

#[test]
fn g1_the_fingerprint_sees_changes_and_ignores_spare_entries() {
    let original = body("x = div i, 2 @1 | if eq x, 0 then l(1) else l(2) | l(p: int): | return");
    let x = original[Block::ENTRY].instructions[0];
    let after = |change: &dyn Fn(&mut Body)| {
        let mut body = original.clone();
        change(&mut body);
        fingerprint(&body) == fingerprint(&original)
    };
    assert!(after(&|body| _ = (body.intern(Constant::Int(77)), body.add_line(9))));
    assert!(!after(&|body| body[x].checks = Checks::empty()));
    assert!(!after(&|body| body[x].position = body.add_line(2)));
    assert!(!after(&|body| body[original[x].operands].swap(0, 1)));
    assert!(!after(&|body| body[Block::ENTRY].edges.swap(0, 1)));
}

#[test]
fn g2_terminators_have_their_edges() {
    fires("goto", "has 0 normal edges, and needs 1");
    fires("if eq i, 0 then l | l: | return", "has 1 normal edges, and needs 2");
    fires("return i also l | l: | return", "has 1 normal edges, and needs 0");
    fires("switch i default l case 2 l case 2 l | l: | return", "do not strictly increase");
    fires("return | l: | return", "b1: is unreachable");
    fires("goto entry(i, j, a)", "is the entry, but b0 leads to it");
    let mut switch = body("switch i default l case 1 l | l: | return");
    switch[Block::ENTRY].edges.pop();
    fires_with(&switch, Expect::default(), "has 1 normal edges, and needs 2");
    fires_after(|body, _, _| body[Block::ENTRY].terminator = Value::NONE, "has no terminator");
    fires_after(|body, _, y| body[Block::ENTRY].terminator = y, "is no terminator");
    fires_after(|body, x, _| body[x].op = Op::Goto, "in the middle of its block");
    fires_after(|body, _, _| body.layout.truncate(1), "target that is not in the layout");
    fires_after(|body, _, _| body.layout.reverse(), "does not start with the entry");
    fires_after(|body, _, _| body.layout.push(Block::ENTRY), "in the layout twice");
    fires_after(|body, _, _| body.layout.push(Block::NONE), "does not exist");
}

#[test]
fn g2_critical_edges_count_only_when_expected() {
    let mut body = body("if eq i, 0 then l(1) else l(2) | l(p: int): | return");
    check(&body).unwrap();
    fires_with(&body, ALL, "has a critical edge to b1");
    (0..2).for_each(|edge| _ = body.split_edge(Block::ENTRY, edge));
    check_with(&body, ALL).unwrap();
}

#[test]
fn g3_definitions_dominate_uses() {
    fires("x = add y, 1 | y = add i, 1 | return", "v4 does not dominate");
    fires("x = add x, 1 | return", "v3 does not dominate");
    fires(
        "if eq i, 0 then l else m | l: | x = negate i | goto m | m: | negate x | return",
        "v3 does not dominate",
    );
    fires("negate x | return | dead: | x = negate i | return", "v4 does not dominate");
}

#[test]
fn g3_values_are_where_they_claim() {
    fires_after(|body, x, _| body[Block::ENTRY].instructions.push(x), "is listed twice");
    fires_after(|body, x, _| body[x].block = body.layout[1], "claims to be in b1");
    fires_after(|body, _, _| _ = body[Block::ENTRY].instructions.remove(0), "is defined in no block");
    fires_after(|body, x, _| body[Block::ENTRY].params.push(x), "instruction among the parameters");
    fires_after(|body, x, _| body[x].op = Op::Param(None), "parameter among the instructions");
    fires_after(|body, x, y| body.replace(y, x), "was replaced, but is still used");
    fires_after(|body, x, _| body[x].operands = body.add_list(&[Value::NONE]), "a value that does not exist");
    let remove = |body: &mut Body, x, _| {
        body.remove(x);
        body.sweep();
    };
    fires_after(remove, "was removed, but is still used");
}

#[test]
fn g4_edges_pass_their_targets_parameters() {
    fires("goto l | l(p: int): | return", "passes 0 arguments to b1, which takes 1");
    fires("goto l(a) | l(p: int): | return", "passes ref v2 to int v3");
    fires("goto l(p) | l(p: int): | goto l(p)", "v3 does not dominate");
    accepts("goto l(i) | l(p: int): | switch p default l(p) case 1 l(2) case 2 l(3)");
}

#[test]
fn g5_catch_edges_pass_them_too() {
    fires("throw a catch all h | h(e: ref, p: int): | return", "passes 0 arguments to b1, which takes 1");
    fires("throw a catch all h(j) | h(e: ref, p: int): | return", "passes long v1 to int v4");
}

#[test]
fn g6_nothing_is_untyped() {
    fires_after(|body, _, _| _ = body.add_param(Block::ENTRY, Kind::Void, None), "gives int, not void");
    fires("x = null_check a | copy x | return", "not (void)");
}

#[test]
fn g7_handlers_belong_to_the_throwing_instruction() {
    const REST: &str = "ok: | return | h(e: ref): | return";
    fires(
        &format!("div 1, i | line | try(x) ok catch all h | {REST}").replace("div", "x = div"),
        "not the last",
    );
    fires(&format!("div 1, i | try ok | {REST}"), "has no handler");
    fires(&format!("div 1, i | try ok catch all h catch E h | {REST}"), "an edge after its catch-all");
    fires(&format!("div 1, i | try ok catch E h catch E h | {REST}"), "lists a handler twice");
    fires(&format!("div 1, i | try ok catch [I h | {REST}"), "not a class");
    fires(&format!("goto ok catch all h | {REST}"), "cannot throw");
    fires(&format!("throw a catch all h also ok | {REST}"), "a normal edge after a catch edge");
    fires(
        "div 1, i | try ok catch all h | ok: | goto h(a) | h(e: ref): | return",
        "both catch edges and normal",
    );
    fires("div 1, i | try ok catch all h | ok: | return | h(e: ref): | goto ok", "only way in");
    fires(
        "div 1, i | try ok(1) catch all h | ok(p: int): | return | h(e: ref): | return",
        "along its normal edge",
    );
    fires("throw a catch all h | h: | return", "is not the exception");
    accepts(&format!("div 2, i | div 1, i | try ok catch E h catch F h catch all h | {REST}"));
    accepts(&format!("try() ok catch all h | {REST}"));
    accepts(&format!("x = div i, 2 checks() | line | try(x) ok catch all h | {REST}"));
    accepts("throw a catch E h catch E g | h(e: ref): | throw e catch all h | g(f: ref): | return");
}

#[test]
fn g7_a_guarded_result_exists_only_along_the_normal_edge() {
    const MESSAGE: &str = "v3 exists only along its normal edge";
    const START: &str = "x = div 1, i | try ok catch all h";
    fires(&format!("{START}(x) | ok: | return | h(e: ref, p: int): | return"), MESSAGE);
    fires(&format!("{START} | ok: | goto l | h(e: ref): | goto l | l: | negate x | return"), MESSAGE);
    accepts(&format!("{START} | ok: | goto l(x) | h(e: ref): | goto l(0) | l(p: int): | return"));
}

#[test]
fn g8_preheaders_count_only_when_expected() {
    let expect = Expect { preheaders: true, ..Expect::default() };
    for (code, message) in [
        (
            "if eq i, 0 then l else out | l: | goto l | out: | return",
            "b1: heads a loop that has no preheader",
        ),
        ("if eq i, 0 then p else q | p: | goto l | q: | goto l | l: | goto l", "no preheader"),
        (
            "goto l | l: | goto m | m: | if eq i, 0 then m else l",
            "back edge from b2, which is in an inner loop",
        ),
    ] {
        accepts(code);
        fires_with(&body(code), expect, message);
    }
    for code in [
        "goto l | l: | goto m | m: | if eq i, 0 then m else n | n: | goto l",
        "if eq i, 0 then p else q | p: | goto q | q: | goto p",
        "throw a catch all h | h(e: ref): | throw e catch all h",
    ] {
        check_with(&body(code), expect).unwrap();
    }
}

#[test]
fn g9_operands_have_the_right_kinds() {
    for (code, message) in [
        ("x: long = add i, i", "takes (long, long), not (int, int)"),
        ("shl j, j", "takes (long, int)"),
        ("and 1f, 2f", "takes (int, int)"),
        ("negate a", "takes (int), not (ref)"),
        ("x: long = compare j, j", "gives int, not long"),
        ("compare i, i", "takes (long, long)"),
        ("compare_nan_greater j, j", "takes (float, float)"),
        ("test lt a, null", "takes (int, int)"),
        ("test eq a, 0", "takes (ref, ref)"),
        ("test eq j, j", "takes (int, int)"),
        ("to_int i", "takes (long)"),
        ("to_byte j", "takes (int)"),
        ("select i, j, i", "takes (int, long, long)"),
        ("array_store long a, 0, i", "takes (ref, int, long)"),
        ("materialize i", "takes only a constant"),
    ] {
        fires(&format!("{code} | return"), message);
    }
}

#[test]
fn g9_constants_are_unique_and_in_no_block() {
    fires_after(|body, x, _| body[x].op = Op::Const(Constant::Int(5)), "belongs to no block");
    let duplicate = |body: &mut Body, _, _| {
        let two = body.intern(Constant::Int(2));
        body[two].op = Op::Const(Constant::Int(1));
    };
    fires_after(duplicate, "1 is two different values");
}

#[test]
fn g10_types_checks_and_positions_are_valid() {
    fires("new [I | return", "does not name a class");
    fires("new_array [I 1, 2 | return", "more lengths than");
    fires("new_array [I | return", "takes (int), not ()");
    fires("x: A = select i, 1, 2 | return", "takes (int, ref, ref)");
    fires("array_store int a, 0, 1 checks(store) | return", "a check that its operation does not make");
    fires("div 1f, 2f checks(zero) | return", "a check that its operation does not make");
    fires("null_check a @B.g()V:3 | return", "outermost frame is in another method");
    let int = Type::primitive(Primitive::Int);
    fires_after(|body, x, _| body[x].op = Op::CheckCast(int), "names a primitive type");
    fires_after(|body, x, _| body[x].op = Op::Select(Some(int)), "carries a type");
    fires_after(|body, x, _| body[x].position = Position::from_u32(9), "a position that does not exist");
    let circle = |body: &mut Body, x: Value, _| {
        let caller = Some(body.positions.next_key());
        body[x].position = body.positions.push(PositionData { method: body.method, line: None, caller });
    };
    fires_after(circle, "its own caller");
}

#[test]
fn g11_members_match_their_descriptors() {
    fires("invoke_virtual A.g(J)V j | return", "takes (ref, long), not (long)");
    fires("x: int = invoke_static A.g()J | return", "gives long, not int");
    fires("put_field A.x:I a, j | return", "takes (ref, int)");
    fires("invoke_virtual of_interface A.g()V a | return", "a method of an interface");
    fires("invoke_static A.<clinit>()V | return", "calls a class initializer");
    fires("o = new A | invoke_virtual A.<init>()V o | return", "takes a special call");
    fires_with(&method("static A.f()I", "entry: | return 1L"), Expect::default(), "takes (int), not (long)");
    fires_with(
        &method("A.f(I)V", "entry(i: int): | return"),
        Expect::default(),
        "the method takes (ref, int)",
    );
}

#[test]
fn g11_no_object_is_used_before_its_constructor() {
    const INIT: &str = "invoke_special A.<init>()V";
    const EARLY: &str = "before its <init>";
    const AGAIN: &str = "may not be a fresh, uninitialized object";
    let skip = format!("o = new A | if eq i, 0 then l else m | l: | {INIT} o | goto m | m:");
    fires(&format!("o = new A | put_field A.x:I o, 1 | {INIT} o | return"), EARLY);
    fires("o = new A | invoke_special A.<init>(LA;)V o, o | return", EARLY);
    fires("o = new A | c = copy o | goto l(c) | l(p: ref): | throw p", EARLY);
    fires(&format!("{skip} | null_check o | return"), EARLY);
    fires(&format!("o = new A | {INIT} o | try ok catch all h | ok: | return | h(e: ref): | throw o"), EARLY);
    fires("o = new A | if eq i, 0 then l(o) else l(a) | l(p: ref): | throw p", "merges an uninitialized");
    fires(&format!("{INIT} a | return"), AGAIN);
    fires(&format!("o = new A | {INIT} o | {INIT} o | return"), AGAIN);
    fires(&format!("{skip} | goto n | n: | {INIT} o | return"), AGAIN);
    fires(&format!("o = new A | goto l | l: | {INIT} o | goto l"), AGAIN);

    accepts(&format!("{skip} | forget o | return"));
    accepts(&format!("o = new A | test eq o, a | monitor_enter o | c = copy o | {INIT} c | throw o"));
    accepts(&format!(
        "o = new A | if eq o, a then l else m | l: | {INIT} o | goto n | m: | {INIT} o | goto n | n: | throw o"
    ));
    accepts(&format!(
        "o = new A | goto l(o) | l(p: ref): | if eq i, 0 then l(p) else m | m: | {INIT} p | throw o"
    ));
    accepts("goto l(a) | l(p: ref): | o = new A | invoke_special A.<init>(LA;)V o, p | goto l(o)");
    accepts("o = new A | if eq i, 0 then l(o) else l(a) | l(dead: ref): | return");
}

#[test]
fn g11_a_constructor_initializes_its_receiver() {
    const SUPER: &str = "invoke_special java/lang/Object.<init>()V this";
    let constructor = |code: &str| method("A.<init>()V", &format!("entry(this): | {code}"));
    check(&constructor(&format!("put_field A.x:I this, 1 | {SUPER} | get_field A.x:I this | return")))
        .unwrap();
    check(&constructor("throw null")).unwrap();
    check(&method("java/lang/Object.<init>()V", "entry(this): | null_check this | return")).unwrap();
    fires_with(&constructor("return"), ALL, "may return before the receiver is initialized");
    fires_with(&constructor(&format!("get_field A.x:I this | {SUPER} | return")), ALL, "before its <init>");
    fires_with(
        &constructor(&format!("put_field A.a:LA; this, this | {SUPER} | return")),
        ALL,
        "before its <init>",
    );
}

#[test]
fn g11_what_can_trap_under_a_monitor_keeps_its_catch_all() {
    let locked = |code: &str| {
        body(&format!(
            "monitor_enter a | {code} | monitor_exit a | try done catch all h | done: | return
             h(e: ref): | monitor_exit a | try again catch all h | again: | throw e"
        ))
    };
    let covered = locked("get_field A.x:I a checks() | try next catch all h | next: | add i, 1");
    assert!(monitors_are_covered(&covered));
    check_with(&covered, ALL).unwrap();
    for (body, message) in [
        (locked("get_field A.x:I a checks()"), "has no catch-all"),
        (locked("materialize \"s\""), "has no catch-all"),
        (locked("null_check a | try next catch E h | next:"), "has no catch-all"),
        (body("monitor_enter a | return"), "runs while a monitor is held"),
        (body("monitor_exit a | return"), "runs while no monitor is held"),
        (body("goto l | l: | monitor_enter a | goto l"), "another number of monitors"),
    ] {
        check(&body).unwrap();
        assert!(!monitors_are_covered(&body));
        fires_with(&body, ALL, message);
    }
}

#[test]
fn a_long_chain_of_guarded_allocations_needs_no_deep_stack() {
    let link = |n: u32| {
        let next = n + 1;
        format!(
            "o{n} = new A | try m{n} catch all h | m{n}: | invoke_special A.<init>()V o{n} | try l{next} catch all h | l{next}: |"
        )
    };
    let body = body(&format!("{} return | h(e: ref): | return", (0..20_000).map(link).collect::<String>()));
    check_with(&body, ALL).unwrap();
}

#[test]
fn damaged_bodies_never_panic() {
    let lines: Vec<&str> = include_str!("everything.ir").lines().collect();
    for (first, second) in (0..lines.len()).flat_map(|first| (0..first).map(move |second| (first, second))) {
        let mut lines = lines.clone();
        lines.swap(first, second);
        for body in parse(&lines.join("\n")).iter().flat_map(|module| &module.bodies) {
            _ = check_with(body, ALL);
        }
    }
}

#[test]
fn g9_lowered_operations_take_their_kinds() {
    fires("x = load(int object element 12) a, j | return", "takes (ref, int), not (ref, long)");
    fires("store(long thread 0) i | return", "takes (long), not (int)");
    fires("x: int = load(ref address 0) j | return", "gives ref, not int");
    fires("trap lt A.fail()V a, a | return", "takes (int, int), not (ref, ref)");
    fires("trap eq A.fail()V i, j | return", "takes (int, int), not (int, long)");
    fires("x: double = reinterpret i | return", "gives float, not double");
    fires("x = allocate a | return", "takes (ref, long), not (ref)");
    fires("x = fetch_add(ref object 8) a, a | return", "adds to what is no integer");
    fires("fence plain | return", "orders nothing");
}

#[test]
fn native_bodies_need_not_verify() {
    let native = Expect { native: true, ..Expect::default() };
    let bodies = [
        body("x = new A | y = get_field A.x:I x | return"),
        body("return i"),
        method("static A.f(I)V", "entry(j: long): | return"),
        method("static A.f(LA;)V no_monitors", "entry(a): | monitor_enter a | return"),
    ];
    for body in &bodies {
        assert!(check(body).is_err(), "{body}");
        check_with(body, native).unwrap();
    }
    fires_with(&body("x = add i, j | return"), native, "takes (int, int)");
}
