//! The forms of instructions, constants, branches and switches.

use crate::{compile, count, find, listing, opcodes, repeat};

fn unary(signature: &str, operation: &str) -> String {
    listing(&compile(&format!("static T.f{signature} {{|entry(x):|y = {operation}|return y|}}")))
}

#[test]
fn a_constant_takes_its_shortest_form() {
    for (result, constant, expected) in [
        ("I", "-8", "const/4 v0 -8"),
        ("I", "8", "const/16 v0 8"),
        ("I", "-65536", "const/high16 v0 -65536"),
        ("I", "32768", "const v0 32768"),
        ("F", "1.0f", "const/high16 v0 1065353216"),
        ("LA;", "null", "const/4 v0 0"),
        ("J", "-32768L", "const-wide/16 v0 -32768"),
        ("J", "-32769L", "const-wide/32 v0 -32769"),
        ("J", "2147483648L", "const-wide v0 2147483648"),
        ("D", "2.0", "const-wide/high16 v0 4611686018427387904"),
    ] {
        let code = compile(&format!("static T.f(){result} {{|entry:|return {constant}|}}"));
        assert_eq!(listing(&code).split("; ").next(), Some(expected));
    }
}

#[test]
fn small_operands_are_literals() {
    for (operation, expected) in [
        ("add 127, x", "add-int/lit8 v0 v1 127"),
        ("sub x, 128", "add-int/lit8 v0 v1 -128"),
        ("sub 5, x", "rsub-int/lit8 v0 v1 5"),
        ("sub 500, x", "rsub-int v0 v1 500"),
        ("and x, 255", "and-int/lit16 v0 v1 255"),
        ("ushr x, 200", "ushr-int/lit8 v0 v1 8"),
        ("xor x, -1", "not-int v0 v1"),
        ("sub x, -32768", "const/16 v0 -32768; sub-int/2addr v1 v0"),
        ("div 5, x", "const/4 v0 5; div-int/2addr v0 v1"),
    ] {
        assert_eq!(unary("(I)I", operation).rsplit_once("; ").unwrap().0, expected);
    }
    assert_eq!(unary("(J)J", "xor -1L, x"), "not-long v0 v2; return-wide v0");
}

#[test]
fn two_addresses_serve_when_an_operand_dies() {
    let code = |operation: &str, last: &str| {
        opcodes(&compile(&format!("static T.f(II)I {{|entry(a, b):|c = {operation}|d = {last}|return d|}}")))
            [0]
    };
    assert_eq!(code("sub a, b", "or c, b"), "sub-int/2addr");
    assert_eq!(code("add a, b", "or c, a"), "add-int/2addr");
    assert_eq!(code("sub a, b", "or c, a"), "sub-int");
}

#[test]
fn a_result_is_moved_only_if_it_is_used() {
    let code = compile("static T.f()I {|entry:|a = invoke_static T.g()J|b = invoke_static T.g()I|return b|}");
    assert_eq!(listing(&code), "invoke-static; invoke-static; move-result v0; return v0");
}

#[test]
fn a_cast_needs_a_move_only_if_its_operand_lives_on() {
    let code = |passed: &str| {
        compile(&format!(
            "static T.f(LA;)V {{|entry(a):|b = check_cast B a|invoke_static T.g(LA;LB;)V {passed}, b|return|}}"
        ))
    };
    assert_eq!(count(&code("null"), "move"), 0);
    assert_eq!(count(&code("a"), "move"), 1);
}

#[test]
fn polymorphic_calls_name_their_declaration_and_their_prototype() {
    let call = |name: &str| {
        let callee = format!("java/lang/invoke/MethodHandle.{name}(I)V");
        compile(&format!(
            "static T.f(Ljava/lang/invoke/MethodHandle;)V {{|entry(h):|invoke_virtual {callee} h, 1|return|}}"
        ))
    };
    let code = call("invokeExact");
    assert_eq!((count(&code, "invoke-polymorphic"), code.references.len(), code.outs), (1, 2, 2));
    assert!(format!("{:?}", code.references[0]).contains("([Ljava/lang/Object;)Ljava/lang/Object;"));
    assert_eq!(count(&call("bindTo"), "invoke-virtual"), 1);
}

fn choice(test: &str) -> String {
    listing(&compile(&format!(
        "static T.f(I)V {{|entry(x):|if {test} then yes else no|yes:|goto join(1)|no:|goto join(0)|\
         join(y: int):|invoke_static T.g(I)V y|return|}}"
    )))
}

#[test]
fn a_choice_of_constants_needs_no_goto() {
    assert_eq!(choice("lt x, 1"), "const/4 v0 0; if-gtz v1; const/4 v0 1; invoke-static v0; return-void");
    assert!(choice("lt 0, x").contains("if-lez v1"));
    assert!(choice("lt x, 2").contains("if-ge v"));
}

#[test]
fn one_constant_serves_many_uses() {
    let code = compile(
        "static T.f(LT;I)V {|entry(t, x):|if eq x, 0 then a else b|a:|put_field T.i:I t, 0|put_field T.o:Ljava/lang/Object; t, null|return|\
         b:|invoke_static T.g(I)V 0|return|}",
    );
    assert_eq!((opcodes(&code)[0], count(&code, "const")), ("const/4", 1));
}

#[test]
fn a_string_is_hoisted_only_where_there_are_no_try_ranges() {
    let call = "invoke_static T.g(Ljava/lang/String;)V \"s\"";
    let code = |first: &str| {
        compile(&format!(
            "static T.f(I)V {{|entry(x):|{first}|if eq x, 0 then a else b|a:|{call}|return|b:|{call}|return|}}"
        ))
    };
    assert_eq!(count(&code(""), "const-string"), 1);
    let guarded = "invoke_static T.g()V|try on catch all h|h(e: ref):|return|on:";
    assert_eq!(count(&code(guarded), "const-string"), 2);
}

#[test]
fn equal_tails_are_shared() {
    let code = |second: &str| {
        compile(&format!(
            "static T.f(II)I {{|entry(x, y):|if eq x, 0 then a else on|a:|return 1000|on:|if eq y, 0 then b else c|\
             b:|return {second}|c:|z = invoke_static T.g()I|return z|}}"
        ))
    };
    assert_eq!([count(&code("1000"), "const"), count(&code("2000"), "const")], [1, 2]);
}

fn switch(cases: &[(i32, usize)]) -> cortado_dexfile::Code {
    let edges: String = cases.iter().map(|(key, target)| format!(" case {key} c{target}")).collect();
    let targets = cases.iter().map(|case| case.1).max().unwrap() + 1;
    let blocks = repeat(targets, "c#:|invoke_static T.g#()V|return|");
    compile(&format!("static T.f(I)V {{|entry(x):|switch x default other{edges}|{blocks}other:|return|}}"))
}

#[test]
fn a_switch_takes_its_shortest_form() {
    let forms =
        |cases: Vec<(i32, usize)>| ["packed", "sparse", "if"].map(|name| count(&switch(&cases), name));
    let spaced = |count: i32, step: i32| (0..count).map(move |index| (20 + index * step, index as usize));
    assert_eq!(forms(spaced(3, 1).collect()), [0, 0, 3]);
    assert_eq!(forms(spaced(10, 1).collect()), [1, 0, 0]);
    assert_eq!(forms(spaced(30, 100).collect()), [0, 1, 0]);
    assert_eq!(forms(spaced(10, 1).chain([(i32::MAX, 0)]).collect()), [1, 0, 1]);
    assert_eq!(forms((10..60).map(|key| (key, 0)).collect()), [0, 0, 2]);
    assert_eq!(forms(vec![(i32::MIN, 0), (i32::MAX, 1)]), [0, 0, 2]);
}

#[test]
fn jumps_widen_as_they_must() {
    let code = |calls: usize| {
        let calls = repeat(calls, "invoke_static T.g()V|");
        compile(&format!(
            "static T.f(I)V {{|entry(x):|goto top|top:|if eq x, 0 then out else on|on:|{calls}goto top|out:|invoke_static T.h()V|return|}}"
        ))
    };
    assert_eq!(find(&code(42), "goto").target(), Some(0));
    assert_eq!(find(&code(43), "goto/16").target(), Some(0));
    let far = code(11_000);
    assert_eq!(opcodes(&far)[..2], ["if-nez", "goto/32"]);
    assert_eq!(find(&far, "goto/32").target(), Some(far.units.len() as u32 - 4));
}

#[test]
fn no_jump_has_a_zero_offset() {
    assert_eq!(opcodes(&compile("static T.f()V {|entry:|goto a|a:|goto b|b:|goto a|}")), ["nop", "goto"]);
    let code = compile("static T.f(I)V {|entry(x):|goto a|a:|if eq x, 0 then a else b|b:|return|}");
    assert_eq!(listing(&code), "nop; if-eqz v0; return-void");
}
