//! Constants that an initializer stores.

use cortado_ir::Constant;

use crate::legalize;

/// The static values of `Plain`, and how many stores stay.
fn hoisted(code: &str) -> (Vec<Option<Constant>>, usize) {
    let legal = legalize(26, &format!("method static Plain.<clinit>()V {{ e: {code}  return }}"));
    (
        legal.class.fields.iter().map(|field| field.constant).collect(),
        legal.text.matches("put_static").count(),
    )
}

#[test]
fn first_stores_become_static_values() {
    let code = r#"put_static Plain.a:I 7  put_static Plain.b:I 0  put_static Plain.a:I 8
        put_static Plain.o:Ljava/lang/Object; "x"  put_static Plain.s:Ljava/lang/String; "y""#;
    assert_eq!(
        hoisted(code),
        (vec![Some(Constant::Int(7)), None, Some(Constant::String("y".into())), None], 2)
    );
}

#[test]
fn a_store_stays_once_the_field_may_have_been_read() {
    for reader in ["x = get_static Plain.a:I", "invoke_static T.g()V", "x = get_static T.si:I"] {
        assert_eq!(hoisted(&format!("{reader}  put_static Plain.a:I 7")), (vec![None; 4], 1));
    }
    legalize(26, "method static T.<clinit>()V { e: put_static T.si:I 7  return }").is_unchanged();
}
