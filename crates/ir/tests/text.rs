//! The text form loses nothing, forgives layout, and explains what it refuses.

use cortado_ir::{Block, Body, Catch, Constant, Op, Position, PositionData, Value, parse};
use cortado_model::{Access, Answer, Classes, Kind, MethodRef, Origin, Proto, Symbol, Type};

const EVERYTHING: &str = include_str!("everything.ir");

fn reprint(text: &str) -> String {
    parse(text).unwrap().bodies.iter().map(Body::to_string).collect()
}

fn ty(name: &str) -> Type {
    Type::named(name.as_bytes()).unwrap()
}

#[test]
fn every_construct_prints_as_it_was_written() {
    assert_eq!(reprint(EVERYTHING), EVERYTHING);
}

#[test]
fn line_ends_a_byte_order_mark_and_spacing_do_not_matter() {
    let odd = EVERYTHING.replace('\n', " \t// note\r\n\r\n").replace(", ", " ,\t").replace(" = ", "=");
    assert_eq!(reprint(&format!("\u{feff}{odd}")), EVERYTHING);
}

#[test]
fn names_are_free_and_what_is_implied_may_be_left_out() {
    let written = "
        method B.f(J)J {
        start(this, größe):
          get_field B.x:I this
          goto late
        else:
          checks = div if, 0x10L
          return checks
        late:
          if = negate größe
          to_float 1.5
          goto else()
        }
        class B extends A
        class A { volatile x:I }";
    let printed = "method B.f(J)J {
b0(v0: B, v1: long):
  v2 = get_field B.x:I {volatile in A} v0
  goto b2
b1:
  v3 = div v4, 16L
  return v3
b2:
  v4 = negate v1
  v5 = to_float 1.5d
  goto b1
}
";
    assert_eq!(reprint(written), printed);
}

#[test]
fn declared_classes_answer_questions() {
    let text = "class public interface I
        class final classpath loose_finals A implements I, J {
          static final x:I, final:J
        }";
    let classes = parse(text).unwrap().classes;
    let class = classes.class(ty("A")).unwrap();
    assert_eq!(
        (class.access, class.origin, class.has_strict_finals),
        (Access::FINAL, Origin::ClassPath, false)
    );
    assert_eq!(class.fields.iter().map(|field| field.access.bits()).collect::<Vec<_>>(), [0x18, 0]);
    assert_eq!(classes.is_subtype(ty("A"), ty("I")), Answer::Yes);
    assert_eq!(classes.is_subtype(Type::string(), ty("A")), Answer::No);
}

#[test]
fn hostile_names_and_all_sorts_of_numbers_come_back() {
    let names: [&[u8]; 12] = [
        b"a//b",
        b"1",
        b"-",
        b"all",
        b"static",
        b"of_class",
        b"pure",
        b"a\"\\",
        b"in",
        b"\xed\xb0\x80",
        b"\0\xff",
        b"/",
    ];
    let mut bits = 1u64;
    for name in names.into_iter().cycle().take(2000) {
        bits = bits.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        let class = Type::named(name).unwrap();
        let proto = Proto::parse(&[b"(L", name, b";)V"].concat()).unwrap();
        let mut body = Body::new(MethodRef::new(class, Symbol::new(name), proto, false), Access::STATIC);
        let entry = body.add_block();
        body.add_param(entry, Kind::Reference, Some(class));
        let constants = [
            Constant::String(Symbol::new(name)),
            Constant::Long(bits as i64),
            Constant::Float((bits >> 32) as u32),
            Constant::Double(bits),
            Constant::Double(bits | 0x7ff << 52),
        ];
        let operands = constants.map(|constant| body.intern(constant));
        body.terminate(entry, Op::Throw, &operands, Position::UNKNOWN);
        body.add_edge(entry, entry, &[], Catch::Class(class));

        let back = parse(&body.to_string()).unwrap().bodies.remove(0);
        assert_eq!((back.method, back[entry].edges[0].catch), (body.method, Catch::Class(class)));
        let read = back.operands(back[entry].terminator).iter().map(|&value| back.constant(value).unwrap());
        assert_eq!(read.collect::<Vec<_>>(), constants);
    }
}

#[test]
fn errors_name_the_line() {
    for (code, message) in [
        ("return x", "line 3: the value `x` is not defined"),
        ("goto nowhere", "line 3: the block `nowhere` is not defined"),
        ("a = add a, 1", "line 3: the value `a` is defined twice"),
        ("b = add a, 2147483648", "line 3: `2147483648` is malformed or out of range"),
        ("null = add a, 1", "line 3: `null` reads as a constant"),
        ("frobnicate a", "line 3: `frobnicate` is not an operation"),
        ("get_static A.x:I", "line 3: the field A.x:I is not declared"),
        ("invoke_static A.f(Q)V", "line 3: expected a method descriptor"),
        ("if lt a, 0 else e then e", "line 3: expected `then`, found `else`"),
        ("return \"open", "line 3: a string is not closed"),
        ("line", "line 4: the block `e` has no terminator"),
        ("return\nline", "line 4: expected a new block after the terminator, found `line`"),
        ("return\nnext(p):", "line 4: `p` needs a kind or a type"),
    ] {
        let error = parse(&format!("method static A.f(I)V {{\ne(a):\n{code}\n}}")).unwrap_err().to_string();
        assert!(error.starts_with(message), "{code}: {error}");
    }
}

#[test]
fn damaged_text_never_panics() {
    for cut in 0..EVERYTHING.len() {
        let (head, tail) = EVERYTHING.split_at(cut);
        for text in [head.to_string(), format!("{head}{}", &tail[1..])] {
            match parse(&text) {
                Ok(module) => module.bodies.iter().for_each(|body| _ = body.to_string()),
                Err(error) => assert!(error.to_string().starts_with("line "), "{error}"),
            }
        }
    }
}

#[test]
fn a_broken_body_still_prints() {
    let mut body = Body::default();
    assert_eq!(body.to_string(), "method public java/lang/Object.<init>()V {\n}\n");
    let entry = body.add_block();
    let circular = body.positions.next_key();
    body.positions.push(PositionData { method: body.method, line: Some(1), caller: Some(circular) });
    body.append(entry, Op::Negate, Kind::Int, &[Value::NONE, Value::from_u32(99)], circular);
    body.add_edge(entry, Block::NONE, &[], Catch::Nothing);
    body.layout.push(Block::from_u32(7));
    assert!(
        body.to_string().ends_with("b0:\n  v0: int = negate ?none, ?v99 @1 @1 @?p1\n  ?none\n}\n"),
        "{body}"
    );
}

#[test]
fn the_manuals_examples_are_sound() {
    let examples = include_str!("../../../docs/ir.md").split("```").skip(1).step_by(2);
    for example in examples.filter(|example| example.starts_with("\nclass")) {
        parse(example).unwrap().bodies.iter().for_each(|body| cortado_ir::check(body).unwrap());
    }
}
