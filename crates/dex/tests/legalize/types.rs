//! Where ART's verifier knows or demands other types than the JVM's.

use cortado_dex::Form;

use crate::legalize;

#[test]
fn boolean_arrays_are_found_through_merges_and_nesting() {
    let method = |element: &str| {
        format!(
            "method static T.f([[{element}I)I {{
            e(all, i): goto loop(null)
            loop(row: ref): next = array_load ref all, i  if eq row, null then loop(next) else done
            done: array_store byte row, i, 1  x = array_load byte row, 0  return x }}"
        )
    };
    legalize(26, &method("Z")).has_forms(&[Form::Boolean, Form::Boolean]).is_unchanged();
    legalize(26, &method("B")).has_forms(&[]).is_unchanged();
}

#[test]
fn an_access_of_null_only_throws() {
    let method = "method static T.f(I)I {
        e(i): a = copy null  array_store byte a, 0, i  try ok catch all h
        ok: return 1
        h(x: ref): return 2 }";
    legalize(26, method).has(1, "throw null").has(0, "return 1").behaves_the_same();
}

#[test]
fn a_merge_can_become_null_when_code_is_cut_off() {
    let method = "method static T.f(I[B)V {
        e(i, b): if eq i, 0 then dies else m(null)
        dies: x = array_load int null, 0  goto m(b)
        m(a: ref): array_store byte a, 0, i  return }";
    legalize(26, method).has(2, "throw null").behaves_the_same();
}

#[test]
fn results_are_narrowed_unless_they_fit() {
    let returned =
        |from: &str, to: &str| legalize(26, &format!("method static T.f({from}){to} {{ e(x): return x }}"));
    returned("I", "Z").has(1, "and v0, 1").behaves_the_same();
    returned("C", "B").has(1, "to_byte").behaves_the_same();
    returned("B", "C").has(1, "to_char").behaves_the_same();
    returned("Z", "C").has(1, "to_char").behaves_the_same();
    returned("C", "S").has(1, "to_short").behaves_the_same();
    for (from, to) in [("Z", "S"), ("B", "S"), ("C", "C"), ("I", "I")] {
        returned(from, to).is_unchanged();
    }
}

#[test]
fn a_boolean_and_a_small_constant_merge_to_a_byte() {
    let method = |first: &str| {
        format!(
            "method static T.f(Z)C {{ e(z): if eq z, 0 then m({first}) else m(100)  m(x: int): return x }}"
        )
    };
    legalize(26, &method("z")).has(1, "to_char");
    legalize(26, &method("1")).is_unchanged();
}

#[test]
fn stored_booleans_keep_one_bit() {
    let method = "method T.f(I[Z)V { e(this, i, a):
        put_field T.z:Z this, i  put_static T.sz:Z 2  array_store byte a, 0, i  put_field T.b:B this, i  return }";
    legalize(26, method).has(3, "= and ").behaves_the_same();
    let method = "method T.f(ZLT;)V {
        e(this, z, t): goto loop(z)
        loop(all: int): is = instance_of I t  next = or all, is  if eq next, 0 then loop(next) else done
        done: flipped = xor next, 1  put_field T.z:Z this, flipped  return }";
    legalize(26, method).is_unchanged();
}

#[test]
fn merged_arrays_are_cast_to_their_interface() {
    let method = |second: &str, result: &str| {
        format!(
            "method static T.f(I[LA;[LB;){result} {{
            e(i, a, b): if eq i, 0 then m(a) else m({second})
            m(x: [LI;): invoke_static T.g({result})V x  return x }}"
        )
    };
    legalize(26, &method("b", "[LI;")).has(2, "check_cast [LI;");
    legalize(26, &method("null", "[LI;")).is_unchanged();
    legalize(26, &method("b", "[Ljava/lang/Object;")).is_unchanged();
}

#[test]
fn impossible_type_tests_are_folded_or_kept_from_their_branch() {
    let method = |operand: &str, ty: &str| {
        let code = format!(
            "e(a): t = instance_of {ty} {operand}  if eq t, 0 then n else y  n: return 5  y: return 6"
        );
        legalize(26, &format!("method static T.f(LBase;)I {{ {code} }}"))
    };
    method("null", "A").has(0, "instance_of").behaves_the_same();
    method("a", "A").has_forms(&[Form::Nop]);
    for possible in ["T", "Top", "I", "Missing"] {
        method("a", possible).is_unchanged();
    }
}
