//! Locks.

use crate::legalize;

#[test]
fn a_synchronized_method_unlocks_on_every_way_out() {
    let method = r#"method synchronized T.f(I)I {
        e(this, i): if eq i, 0 then early else late
        early: return 0
        late: invoke_static T.g(Ljava/lang/String;)V "text"  x = get_field T.i:I this checks()  return x }"#;
    legalize(26, method)
        .has(1, "monitor_enter")
        .has(3, "monitor_exit")
        .has(1, "materialize")
        .has(3, "catch all");
    legalize(26, "method static synchronized T.f()V { e: return }")
        .has(1, "class_constant T")
        .has(0, "catch");
}

#[test]
fn one_value_is_locked_and_unlocked_and_the_release_has_no_handler() {
    let method = "method static T.f(LT;)V {
        e(t): held = copy t  monitor_enter t  n = materialize 100000  try b catch all h
        b: invoke_static T.g(I)V n  try c catch all h
        c: monitor_exit held  try d catch all h
        d: return
        h(x: ref): monitor_exit held  try r catch all h
        r: throw x }";
    legalize(26, method).has(2, "monitor_exit v0").has(1, "catch all").has(0, "materialize");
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
