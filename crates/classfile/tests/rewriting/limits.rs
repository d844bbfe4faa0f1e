//! Small classes that would cost without end.

use cortado_classfile::{AttributeKinds, ClassFile, DefinitionReader, visit_signature};
use cortado_model::ClassInfo;

use crate::inputs::{Assembly, OBJECT};

const NOP: u8 = 0;
const ICONST_0: u8 = 3;
const ILOAD_0: u8 = 26;
const ISTORE: u8 = 54;
const ASTORE_0: u8 = 75;
const IINC: u8 = 132;
const IFEQ: u8 = 153;
const JSR: u8 = 168;
const RET: u8 = 169;
const RETURN: u8 = 177;
const INVOKESTATIC: u8 = 184;
const ATHROW: u8 = 191;
const WIDE: u8 = 196;

fn refusal(class: &[u8]) -> Option<String> {
    let (file, classes) = (ClassFile::parse(class).unwrap(), Vec::<ClassInfo>::new());
    DefinitionReader::default()
        .read(&file, &classes, AttributeKinds::ALL, false)
        .err()
        .map(|it| it.to_string())
}

/// Of a method that takes an `int`. Any other refusal fails the test.
fn is_too_large(code: &[u8]) -> bool {
    let mut class = Assembly::new("run", "(I)V");
    (class.version, class.max_locals) = (49, u16::MAX);
    refusal(&class.finish(code))
        .inspect(|it| assert!(it.ends_with("too large to turn into SSA"), "{it}"))
        .is_some()
}

fn with_operand(opcode: u8, operand: usize) -> Vec<u8> {
    [&[opcode], &(operand as u16).to_be_bytes()[..]].concat()
}

fn store_zero(slot: usize) -> Vec<u8> {
    [vec![ICONST_0, WIDE], with_operand(ISTORE, slot)].concat()
}

#[test]
fn a_circular_pool_is_refused_even_where_a_class_is_not_validated() {
    let mut class = Assembly::new("run", "()V");
    let method = class.circular_method();
    let bytes = class.finish(&[INVOKESTATIC, 0, method, RETURN]);
    let error = ClassFile::parse(&bytes).unwrap().pool_references(&Vec::<ClassInfo>::new()).err().unwrap();
    assert_eq!(error.to_string(), format!("constant #{method} is missing or of the wrong kind"));
}

#[test]
fn annotations_nest_only_so_deep() {
    let nested = |depth| {
        let mut class = Assembly::new("run", "()V");
        // The name of a class comes just before it.
        let name = class.class("LNote;") - 1;
        let value = [b"[\0\x01".repeat(depth), b"[\0\0".to_vec()].concat();
        class.class_attribute(
            "RuntimeVisibleAnnotations",
            &[&[0, 1, 0, name, 0, 1, 0, name], &value[..]].concat(),
        );
        refusal(&class.finish(&[RETURN]))
    };
    assert_eq!(nested(199), None);
    for depth in [200, 50_000] {
        assert_eq!(nested(depth).unwrap(), "RuntimeVisibleAnnotations: nested more than 200 deep");
    }
}

#[test]
fn signatures_nest_only_so_deep() {
    let is_read = |depth| {
        let text = format!("{}LA;{}", "LA<".repeat(depth), ">;".repeat(depth));
        visit_signature(text.as_bytes(), |_| {}).is_some()
    };
    assert!(is_read(190) && !is_read(13_000));
}

#[test]
fn handlers_cover_only_so_much() {
    let covered = |handlers| {
        let mut class = Assembly::new("run", "()V");
        class.handlers = vec![[0, 4096, 4097, OBJECT.into()]; handlers];
        refusal(&class.finish(&[&[NOP; 4096][..], &[RETURN, ATHROW]].concat()))
    };
    assert_eq!(covered(1024), None);
    assert!(covered(1025).unwrap().ends_with("too large to turn into SSA"));
}

#[test]
fn subroutines_cost_only_so_much() {
    let refusal_of = |length| {
        let mut class = Assembly::new("run", "()V");
        class.version = 49;
        // Each `nop` has 200 words above a return address.
        refusal(&class.finish(&[&[JSR, 0, 3][..], &[ICONST_0; 200], &vec![NOP; length], &[RETURN]].concat()))
    };
    let is_too_large =
        |length| refusal_of(length).is_some_and(|it| it.ends_with("too large to turn into SSA"));
    assert!(!is_too_large(15_000) && is_too_large(25_000));
}

#[test]
fn subroutines_are_copied_only_so_often() {
    let code = |calls: usize| {
        let jumps = (0..calls).flat_map(|call| with_operand(JSR, 3 * (calls - call) + 1));
        [jumps.collect(), vec![RETURN, ASTORE_0], vec![NOP; 1000], vec![RET, 0]].concat()
    };
    assert!(!is_too_large(&code(250)) && is_too_large(&code(270)));
}

#[test]
fn blocks_times_locals_are_limited() {
    let code =
        |branches| [store_zero(65_534), [ILOAD_0, IFEQ, 0, 4, NOP].repeat(branches), vec![RETURN]].concat();
    assert!(!is_too_large(&code(500)) && is_too_large(&code(520)));
}

#[test]
fn values_are_limited() {
    // Each of the nested loops has a parameter for each of the locals.
    let code = |loops: usize| {
        let mut code = Vec::from_iter((1..=2100).flat_map(store_zero));
        let first_header = code.len();
        code.extend(vec![NOP; loops]);
        code.extend((1..=2100).flat_map(|slot| [vec![WIDE], with_operand(IINC, slot), vec![0, 1]].concat()));
        for header in (first_header..first_header + loops).rev() {
            code.push(ILOAD_0);
            code.extend(with_operand(IFEQ, header.wrapping_sub(code.len())));
        }
        [code, vec![RETURN]].concat()
    };
    assert!(!is_too_large(&code(100)) && is_too_large(&code(2100)));
}
