//! Operations that DEX lacks.

use cortado_dex::Form;

use crate::legalize;

#[test]
fn tests_and_selects_become_branches() {
    let method = "method static T.f(IIJ)J { e(a, b, l): t = test lt a, b  s = select t, l, 7L  return s }";
    legalize(26, method).has(0, "test").has(0, "select").has(2, "if ").behaves_the_same();
}

#[test]
fn a_null_check_is_a_call_that_keeps_its_handlers() {
    let method = "method static T.f(LT;)I {
        e(t): null_check t  try ok catch all h
        ok: return 1
        h(x: ref): return 2 }";
    legalize(26, method).has(1, "Object.getClass").has(1, "catch all").behaves_the_same();
    legalize(26, "method static T.f(LT;)V { e(t): null_check t checks()  forget t  return }")
        .has(0, "getClass")
        .has(0, "forget");
}

#[test]
fn a_class_is_initialized_by_a_field_or_by_its_name() {
    legalize(26, "method static T.f()V { e: initialize Plain  return }").has(1, "get_static Plain.a");
    legalize(26, "method static T.f()V { e: initialize Bare  return }").has(1, "Class.forName");
    legalize(26, "method static T.f()V { e: initialize Bare checks()  return }").has(0, "Bare");
}

#[test]
fn several_dimensions_are_allocated_by_reflection() {
    let method =
        |ty: &str| format!("method static T.f(II){ty} {{ e(a, b): r = new_array {ty} a, b  return r }}");
    legalize(21, &method("[[J")).has(1, "Long.TYPE").has(1, "Array.newInstance").has_forms(&[Form::Filled]);
    legalize(21, &method("[[[LA;")).has(1, "class_constant [LA;").has(1, "check_cast [[[LA;");
    legalize(21, "method static T.f(I)[[J { e(a): r = new_array [[J a  return r }").is_unchanged();
}

#[test]
fn catching_throwable_catches_all() {
    let method = "method static T.f()I {
        e: invoke_static T.g()V  try ok catch java/lang/Throwable h catch java/lang/Error never
        ok: return 1
        h(x: ref): return 2
        never(y: ref): return 3 }";
    legalize(26, method).has(1, "catch all").has(1, "catch ").has(0, "return 3");
}
