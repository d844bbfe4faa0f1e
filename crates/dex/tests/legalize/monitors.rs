//! Locks.

use crate::legalize;

#[test]
fn a_synchronized_method_unlocks_on_every_way_out() {
    let method = r#"method synchronized T.f(I)I {
        e(this, i): if eq i, 0 then early else late
        early: return 0
        late: invoke_static T.g(Ljava/lang/String;)V "text"  x = get_field T.i:I this checks()  return x }"#;
    legalize(26, method).has(1, "monitor_enter").has(3, "monitor_exit").has(2, "catch all");
    legalize(26, "method static synchronized T.f()V { e: return }")
        .has(1, "class_constant T")
        .has(0, "catch");
}

#[test]
fn the_release_of_a_held_lock_has_no_handler() {
    let method = "method static T.f(LT;)V {
        e(t): held = copy t  monitor_enter t  n = materialize 100000  try b catch all h
        b: invoke_static T.g(I)V n  try c catch all h
        c: monitor_exit held  try d catch all h
        d: return
        h(x: ref): monitor_exit held  try r catch all h
        r: throw x }";
    legalize(26, method).has(1, "catch all").has(0, "materialize");
}

#[test]
fn a_release_of_another_object_keeps_its_handler() {
    let method = "method static T.f(LT;LT;)V {
        e(a, b): monitor_enter a  monitor_exit b  try d catch all h
        d: return
        h(x: ref): return }";
    legalize(26, method).is_unchanged();
}

#[test]
fn handlers_under_a_lock_end_in_a_catch_all() {
    let method = |before: &str, after: &str| {
        format!(
            "method static T.f(LT;)V {{
            e(t): monitor_enter t  {before}  invoke_static T.g()V  try d catch java/lang/Error h
            d: {after}  return
            h(x: ref): {after}  return }}"
        )
    };
    legalize(26, &method("", "monitor_exit t")).has(1, "catch all");
    legalize(26, &method("monitor_exit t", "")).has(0, "catch all");
}

#[test]
fn safe_instructions_do_not_break_a_range_of_handlers() {
    let method = |between: &str| {
        format!(
            "method synchronized T.f()I {{
            e(this): invoke_static T.g()V  try b catch java/lang/Error h
            b: {between}  x = get_field T.i:I this checks()  return x
            h(y: ref): z = get_field T.i:I this checks()  return z }}"
        )
    };
    legalize(26, &method("")).has(2, "catch java/lang/Error").has(3, "catch all");
    legalize(26, &method("invoke_static T.g()V")).has(1, "catch java/lang/Error").has(4, "catch all");
}

#[test]
fn a_lock_that_is_held_is_not_taken_again() {
    let method = |second: &str| {
        format!(
            "method static T.f(LT;LT;)V {{
            e(a, b): monitor_enter a  again = copy {second}  monitor_enter again  monitor_exit again
                monitor_exit a  return }}"
        )
    };
    legalize(26, &method("a")).has(1, "monitor_enter").has(1, "monitor_exit");
    legalize(26, &method("b")).has(2, "monitor_enter").has(2, "monitor_exit");
}
