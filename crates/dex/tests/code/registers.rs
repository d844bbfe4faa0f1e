//! Frames of every size, and range calls.

use crate::{compile, count, decode, find, listing, repeat};

#[test]
fn arguments_that_are_passed_on_in_order_stay_where_they_are() {
    for length in [6, 40] {
        let (descriptor, all) = (repeat(length, "I"), repeat(length - 1, "a#, ") + "z");
        let code = compile(&format!(
            "static T.f({descriptor})V {{|entry({all}):|invoke_static T.g({descriptor})V {all}|return|}}"
        ));
        assert_eq!(code.units.len(), 4, "{}", listing(&code));
    }
}

#[test]
fn a_range_can_begin_just_before_the_arguments() {
    let code = compile(
        "static T.f(IJI)V {|entry(a, b, c):|x = invoke_static T.h()J|invoke_static T.g(JIJI)V x, a, b, c|return|}",
    );
    assert_eq!(
        listing(&code),
        "invoke-static; move-result-wide v0; invoke-static/range v0 v1 v2 v3 v4 v5; return-void"
    );
}

#[test]
fn a_value_that_is_passed_twice_is_moved_once() {
    let code = compile(
        "static T.f()V {|entry:|x = invoke_static T.h()J|invoke_static T.g(JJII)V x, x, 1, 2|return|}",
    );
    assert_eq!((count(&code, "move-wide"), count(&code, "const"), code.registers, code.outs), (1, 2, 6, 6));
}

/// Keeps `live` values across `uses` stores to a field of `this`.
fn crowded(live: usize, uses: usize) -> cortado_dexfile::Code {
    let (made, used) =
        (repeat(live, "x# = invoke_static T.h()I|"), repeat(live, "invoke_static T.g(I)V x#|"));
    compile(&format!(
        "T.f()V {{|entry(this):|{made}{}{used}return|}}",
        repeat(uses, "put_field T.i:I this, x#|")
    ))
}

#[test]
fn a_busy_argument_is_moved_low_once() {
    assert_eq!(count(&crowded(15, 8), "move-object"), 0);
    let code = crowded(30, 8);
    assert_eq!((count(&code, "move-object"), count(&code, "move/")), (1, 0), "{}", listing(&code));
    assert_eq!(decode(&code).next().unwrap().registers()[1], code.registers - 1);
}

#[test]
fn over_256_registers_go_through_lower_ones() {
    let code = crowded(400, 400);
    assert!(code.registers > 400 && count(&code, "move/16") > 100);
}

#[test]
fn a_lock_stays_in_a_register_that_its_instructions_can_name() {
    let (made, used) = (repeat(300, "x# = add n, #|"), repeat(300, "invoke_static T.g(I)V x#|"));
    let code = compile(&format!(
        "static T.f(LA;I)V {{|entry(a, n):|{made}b = copy a|monitor_enter a|monitor_exit b|{used}return|}}"
    ));
    assert!(code.registers > 300);
    assert_eq!(find(&code, "monitor-enter").registers(), find(&code, "monitor-exit").registers());
}

#[test]
fn a_swap_goes_through_a_spare_register() {
    let code = compile(
        "static T.f(JJ)V {|entry(a, b):|goto top(a, b)|top(x: long, y: long):|invoke_static T.g(JJ)V x, y|goto top(y, x)|}",
    );
    assert_eq!((count(&code, "move-wide"), code.registers), (3, 6));
}
