//! Arrays that are filled as they are made.

use cortado_dex::Form;

use crate::{Legal, legalize};

fn filled(api: u32, ty: &str, element: &str, values: &[&str]) -> Legal {
    let stores = values
        .iter()
        .enumerate()
        .map(|(index, value)| format!("array_store {element} a, {index}, {value}\n"));
    let code = format!("a = new_array {ty} {}\n{}return a", values.len(), stores.collect::<String>());
    legalize(
        api,
        &format!(
            "method static T.f(ILT;LBase;LI;Ljava/lang/Object;){ty} {{ e(i, t, base, face, o): {code} }}"
        ),
    )
}

#[test]
fn constants_become_a_payload_before_the_other_stores() {
    let legal = filled(21, "[S", "short", &["i", "1", "-2", "0", "300", "5", "0"]);
    legal.has_forms(&[Form::Payload]).has(1, "array_store");
    assert_eq!(legal.payloads, [(2, vec![0, 0, 1, 0, 0xfe, 0xff, 0, 0, 44, 1, 5, 0])]);
    assert!(legal.text.find("null_check") < legal.text.find("array_store"));
}

#[test]
fn a_few_stores_stay_but_not_those_of_zero() {
    filled(21, "[D", "double", &["0.0", "-0.0"]).has_forms(&[]).has(1, "array_store").behaves_the_same();
}

#[test]
fn ints_and_strings_are_filled_at_every_level() {
    filled(21, "[I", "int", &["i", "2"]).has_forms(&[Form::Filled]).has(1, "new_array [I v0, 2");
    filled(21, "[Ljava/lang/String;", "ref", &[r#""a""#, "null"]).has_forms(&[Form::Filled]);
    filled(21, "[C", "char", &["i", "i"]).is_unchanged();
}

#[test]
fn objects_and_subtypes_are_filled_where_devices_can() {
    filled(23, "[Ljava/lang/Object;", "ref", &["t", "o"]).is_unchanged();
    filled(24, "[Ljava/lang/Object;", "ref", &["t", "o"]).has_forms(&[Form::Filled]);
    filled(24, "[LBase;", "ref", &["base"]).has_forms(&[Form::Filled]);
    filled(33, "[LBase;", "ref", &["t"]).is_unchanged();
    filled(34, "[LBase;", "ref", &["t"]).has_forms(&[Form::Filled]);
}

#[test]
fn a_store_that_may_be_refused_stays() {
    filled(34, "[LBase;", "ref", &["o"]).is_unchanged();
    filled(34, "[LI;", "ref", &["face"]).is_unchanged();
    filled(34, "[Ljava/lang/Object;", "ref", &["a"]).is_unchanged();
    legalize(34, "method static T.f()V { e: a = new_array [I 1  array_store int a, 1, 0  return }")
        .is_unchanged();
}

#[test]
fn stores_after_another_use_stay() {
    let method = "method static T.f()V { e: a = new_array [I 2
        array_store int a, 0, 5  invoke_static T.g([I)V a  array_store int a, 1, 6  return }";
    legalize(26, method).has(1, "new_array [I 5, 0").has(1, "array_store");
}

#[test]
fn a_handler_never_sees_another_array_and_still_guards_the_allocation() {
    let method = |seen: &str| {
        format!(
            "method static T.f()[I {{
            e: a = new_array [I 2  try b catch all full
            b: array_store int a, 0, 5 checks()  x = invoke_static T.g()I  try c catch all h
            c: array_store int a, 1, x checks()  return a
            full(y: ref): return null
            h(z: ref): return {seen} }}"
        )
    };
    legalize(26, &method("a")).is_unchanged();
    let legal = legalize(26, &method("null"));
    legal.has_forms(&[Form::Filled]).has(2, "catch all");
    assert!(legal.text.find("T.g") < legal.text.find("new_array"));
}

#[test]
fn a_payload_under_a_lock_has_a_catch_all() {
    let method = |first: &str| {
        let stores: String = (1..6).map(|index| format!("array_store short a, {index}, 9  ")).collect();
        let code = format!("a = new_array [S 6  array_store short a, 0, {first}  {stores}return a");
        legalize(26, &format!("method synchronized T.f(I)[S {{ e(this, i): {code} }}"))
    };
    method("9").has_forms(&[Form::Payload]).has(2, "catch all");
    method("i").has_forms(&[]);
}
