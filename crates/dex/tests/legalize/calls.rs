//! The choice among the kinds of call.

use cortado_dex::Form;
use cortado_model::Access;

use crate::{Legal, legalize};

fn call(api: u32, instruction: &str) -> Legal {
    let methods = format!(
        "method T.f(LI;)V {{ e(this, i): {instruction}  return }}
        method private T.hidden()V {{ e(this): return }}
        method final T.last()V {{ e(this): return }}
        method public T.open()V {{ e(this): put_field T.i:I this, 3  return }}"
    );
    legalize(api, &methods)
}

#[test]
fn private_methods_are_called_directly() {
    call(26, "invoke_special T.hidden()V this").is_unchanged().has_forms(&[]);
    call(26, "invoke_virtual T.hidden()V this").has(1, "invoke_special T.hidden").has_forms(&[]);
    call(26, "invoke_virtual T.open()V this").is_unchanged();
}

#[test]
fn special_calls_of_own_virtual_methods_skip_overrides() {
    call(26, "invoke_special T.last()V this").has(1, "invoke_virtual T.last");
    let legal = call(26, "invoke_special T.open()V this  invoke_special T.open()V this");
    legal.has(2, "invoke_special T.open$special").has_forms(&[]);
    let [.., original, copy] = &legal.class.methods[..] else { panic!("too few methods") };
    assert_eq!((original.access, copy.access), (Access::PUBLIC, Access::PRIVATE | Access::SYNTHETIC));
    assert!(copy.body.as_ref().is_some_and(|body| body.to_string().contains("put_field")));
}

#[test]
fn old_devices_are_given_the_direct_superclass() {
    call(23, "invoke_special Top.g()V this").has(1, "Base.g").has_forms(&[Form::Super]);
    call(24, "invoke_special Top.g()V this").is_unchanged().has_forms(&[Form::Super]);
    call(24, "invoke_special T.inherited()V this").has(1, "Base.inherited").has_forms(&[Form::Super]);
    call(23, "invoke_special of_interface I.g()V this").is_unchanged().has_forms(&[Form::Super]);
}

#[test]
fn a_super_call_of_an_abstract_method_throws_at_level_21() {
    call(21, "invoke_special Base.unwritten()V this")
        .has(1, "new java/lang/AbstractMethodError")
        .has_forms(&[]);
    call(22, "invoke_special Base.unwritten()V this").is_unchanged();
    call(21, "invoke_special Base.g()V this").is_unchanged();
}

#[test]
fn methods_of_object_are_not_called_through_interfaces() {
    call(33, "h = invoke_interface I.hashCode()I i").has(1, "invoke_virtual java/lang/Object.hashCode");
    call(34, "h = invoke_interface I.hashCode()I i").is_unchanged();
    call(33, "h = invoke_interface I.hashCode(I)I i, 1").is_unchanged();
}

#[test]
fn interfaces_copy_arrays_without_clone() {
    let method = |class: &str, ty: &str| {
        let code = format!("e(a): c = invoke_virtual {ty}.clone()Ljava/lang/Object; a  return c");
        format!("method static {class}.f({ty})Ljava/lang/Object; {{ {code} }}")
    };
    legalize(35, &method("I", "[J")).has(1, "Arrays.copyOf([JI)[J");
    legalize(35, &method("I", "[[J")).has(1, "Arrays.copyOf([Ljava/lang/Object;I)");
    legalize(36, &method("I", "[J")).is_unchanged();
    legalize(35, &method("T", "[J")).is_unchanged();
}
