//! Shapes of code that the compilers of old devices fail on.

use cortado_dex::Form;

use crate::legalize;

#[test]
fn a_forwarding_constructor_gets_a_register() {
    let method = |second: &str| {
        format!(
            "method T.<init>(DDLA;)V {{
            e(this, x, y, a): invoke_special Base.<init>(DDLA;)V this, x, {second}, a  return }}"
        )
    };
    legalize(22, &method("y")).has_forms(&[Form::Kept]).behaves_the_same();
    legalize(23, &method("y")).is_unchanged();
    legalize(22, &method("1.0")).is_unchanged();
}

#[test]
fn no_block_starts_by_adding_a_long_product() {
    let method =
        |op: &str| format!("method static T.f(JJ)J {{ e(a, b): p = mul a, b  s = {op} b, p  return s }}");
    legalize(23, &method("sub")).has(1, "Long.signum");
    legalize(24, &method("sub")).is_unchanged();
    legalize(23, &method("xor")).is_unchanged();
    legalize(23, &method("add").replace("static", "static synchronized")).has(1, "catch all");
}

#[test]
fn a_method_that_often_calls_itself_gets_a_handler() {
    let method =
        |calls| format!("method static T.f()V {{ e: {} return }}", "invoke_static T.f()V  ".repeat(calls));
    legalize(23, &method(5)).has(1, "catch all").behaves_the_same();
    legalize(24, &method(5)).is_unchanged();
    legalize(23, &method(4)).is_unchanged();
}
