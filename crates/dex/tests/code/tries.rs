//! Try ranges, handlers and locks.

use cortado_dexfile::Code;

use crate::{compile, count, decode, find, listing, opcodes};

/// Two calls with one handler, which returns what they pass it.
fn around(between: &str, second: &str) -> Code {
    compile(&format!(
        "T.f(I)I {{|entry(this, x):|invoke_static T.g()V|try a catch A h(x)|a:|{between}|invoke_static T.g()V|\
         try b catch A h({second})|b:|return 0|h(e: A, y: int):|return y|}}"
    ))
}

#[test]
fn a_range_covers_what_cannot_throw() {
    for between in ["", "z = get_field T.i:I this checks()|put_field T.i:I this, z checks()"] {
        let code = around(between, "x");
        assert_eq!(
            (code.tries.len(), code.handlers.len(), count(&code, "move")),
            (1, 1, 0),
            "{}",
            listing(&code)
        );
    }
}

#[test]
fn a_range_stops_at_what_can_throw() {
    let code = around("invoke_static T.h()V", "x");
    assert_eq!((code.tries.len(), code.handlers.len()), (2, 1));
}

#[test]
fn a_range_stops_where_the_verifier_would_find_the_wrong_value() {
    assert_eq!(around("z = get_field T.i:I this checks()", "z").tries.len(), 2);
    assert_eq!(around("z = add x, 1", "z").tries.len(), 1);
}

#[test]
fn under_a_lock_a_safe_instruction_joins_a_range_that_has_its_catch_all() {
    let tries = |checks: &str| {
        let call = |next: &str| format!("invoke_static T.g()V|try {next} catch A caught catch all h|{next}:");
        let (first, second) = (call("a"), call("c"));
        let code = compile(&format!(
            "static T.f(LT;)V {{|entry(t):|monitor_enter t|{first}|x = get_field T.i:I t {checks}|try b catch all h|b:|\
             {second}|monitor_exit t|return|caught(f: A):|monitor_exit t|return|h(e: ref):|monitor_exit t|throw e|}}"
        ));
        code.tries.len()
    };
    assert_eq!([tries("checks()"), tries("")], [1, 3]);
}

#[test]
fn a_constant_for_a_handler_is_made_before_the_range() {
    let code = around("", "7");
    assert_eq!((code.tries.len(), count(&code, "goto")), (1, 0), "{}", listing(&code));
}

#[test]
fn the_exception_is_moved_only_if_it_is_used() {
    let code = |end: &str| {
        compile(&format!(
            "static T.f()V {{|entry:|invoke_static T.g()V|try a catch all h|a:|return|h(e: ref):|{end}|}}"
        ))
    };
    assert_eq!(opcodes(&code("return")), ["invoke-static", "return-void"]);
    let code = code("throw e");
    assert_eq!(code.handlers[0].catch_all, Some(find(&code, "move-exception").address));
}

#[test]
fn no_string_is_made_under_a_lock_without_a_catch_all() {
    let code = compile(
        "static T.f(LA;I)Ljava/lang/String; {|entry(a, x):|monitor_enter a|invoke_static T.g(Ljava/lang/String;)V \"call\"|\
         try on catch all h|on:|if eq x, 0 then out(\"yes\") else out(null)|out(s: java/lang/String):|monitor_exit a|return s|\
         h(e: ref):|monitor_exit a|throw e|}",
    );
    let locked = find(&code, "monitor-enter").address;
    let strings: Vec<u32> =
        decode(&code).filter(|it| it.opcode.name() == "const-string").map(|it| it.address).collect();
    let is_covered =
        |address: &u32| *address < locked || code.tries.iter().any(|it| (it.start..it.end).contains(address));
    assert!(strings.len() == 2 && strings.iter().all(is_covered), "{}", listing(&code));
}
