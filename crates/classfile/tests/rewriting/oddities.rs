//! Classes that javac never writes, but that the JVM accepts. Each input passes the verifier too.

use cortado_classfile::{ClassFile, ClassRewriter};

use crate::harness::{Known, Rewrite, verify};
use crate::inputs::{Assembly, OBJECT};
use crate::listing::{Listing, Method};

const ACONST_NULL: u8 = 1;
const ICONST_1: u8 = 4;
const ILOAD_0: u8 = 26;
const ILOAD_1: u8 = 27;
const ILOAD_2: u8 = 28;
const LLOAD_0: u8 = 30;
const ALOAD_0: u8 = 42;
const ALOAD_1: u8 = 43;
const ISTORE_1: u8 = 60;
const ISTORE_2: u8 = 61;
const LSTORE_0: u8 = 63;
const ASTORE_0: u8 = 75;
const POP: u8 = 87;
const IADD: u8 = 96;
const I2L: u8 = 133;
const IFEQ: u8 = 153;
const GOTO: u8 = 167;
const JSR: u8 = 168;
const IRETURN: u8 = 172;
const LRETURN: u8 = 173;
const ARETURN: u8 = 176;
const RETURN: u8 = 177;
const INVOKESTATIC: u8 = 184;
const INVOKEINTERFACE: u8 = 185;

const ONE_STACK_ITEM_FRAME: u8 = 64;
const FULL_FRAME: u8 = 255;
const ITEM_INTEGER: u8 = 1;
const ITEM_UNINITIALIZED_THIS: u8 = 6;
const ITEM_OBJECT: u8 = 7;

fn rewritten(input: &[u8], is_debug: bool) -> Listing {
    verify(input);
    Rewrite { is_debug, ..Rewrite::default() }.listing(input)
}

fn variable_names(code: &Method) -> Vec<String> {
    code.variables().into_iter().map(|variable| variable.name).collect()
}

#[test]
fn a_handler_stub_that_only_later_code_reaches_has_a_frame() {
    let mut class = Assembly::new("run", "(I)I");
    let call = [INVOKESTATIC, 0, class.method("java/lang/Thread", "yield", "()V")];
    let throwable = class.class("java/lang/Throwable");
    // The old sum outlives the second call, so that call's catch edge must move the new one, in a stub.
    let before = [&[ILOAD_0, ISTORE_1], &call[..], &[ILOAD_0, IRETURN]].concat();
    let add = [POP, ILOAD_1, ISTORE_2, ILOAD_0, ILOAD_1, IADD, ISTORE_1];
    let handler = [&add[..], &call, &[ILOAD_1, ILOAD_2, IADD, IRETURN]].concat();
    class.handlers = vec![[2, 5, 7, 0], [14, 17, 7, 0]];
    let frame = vec![FULL_FRAME, 0, 7, 0, 2, ITEM_INTEGER, ITEM_INTEGER, 0, 1, ITEM_OBJECT, 0, throwable];
    class.table("StackMapTable", &[frame]);

    let code = rewritten(&class.finish(&[before, handler].concat()), false).method("run");
    let handlers = code.handlers();
    ensure!(code, handlers.len() == 2 && handlers[0].target != handlers[1].target);
    ensure!(code, handlers[1].target < handlers[1].range.start);
    ensure!(code, code.frames().iter().any(|frame| frame.0 == handlers[1].target));
}

#[test]
fn the_generic_type_of_a_later_variable_in_an_argument_slot_goes_with_it() {
    let mut class = Assembly::new("run", "(I)Ljava/lang/Object;");
    class.variables("LocalVariableTable", &[(0..4, "count", "I", 0), (4..6, "list", "Ljava/util/List;", 0)]);
    class.variables("LocalVariableTypeTable", &[(4..6, "list", "Ljava/util/List<TT;>;", 0)]);
    let input = class.finish(&[ILOAD_0, POP, ACONST_NULL, ASTORE_0, ALOAD_0, ARETURN]);
    let code = rewritten(&input, false).method("run");
    ensure!(code, variable_names(&code) == ["count"] && code.table("LocalVariableTypeTable:").is_empty());
}

#[test]
fn a_later_variable_in_an_argument_slot_is_not_taken_for_the_parameter() {
    let mut class = Assembly::new("run", "(I)J");
    class.variables("LocalVariableTable", &[(3..5, "wide", "J", 0), (0..3, "narrow", "I", 0)]);
    let code = rewritten(&class.finish(&[ILOAD_0, I2L, LSTORE_0, LLOAD_0, LRETURN]), false).method("run");
    ensure!(code, variable_names(&code) == ["narrow"]);
}

#[test]
fn overlapping_variables_of_one_name_do_not_become_equal_rows() {
    let mut class = Assembly::new("run", "(I)I");
    class.variables("LocalVariableTable", &[(0..4, "twice", "I", 1), (2..4, "twice", "I", 1)]);
    let code = rewritten(&class.finish(&[ICONST_1, ISTORE_1, ILOAD_1, IRETURN]), true).method("run");
    ensure!(code, variable_names(&code) == ["twice"]);
}

#[test]
fn an_array_that_a_frame_widens_to_object_still_passes_for_an_interface() {
    let mut class = Assembly::new("run", "(I[I)V");
    let run = class.interface_method("java/lang/Runnable", "run", "()V");
    class.table("StackMapTable", &[vec![FULL_FRAME, 0, 5, 0, 2, ITEM_INTEGER, ITEM_OBJECT, 0, OBJECT, 0, 0]]);
    let input = class.finish(&[ILOAD_0, IFEQ, 0, 4, RETURN, ALOAD_1, INVOKEINTERFACE, 0, run, 1, 0, RETURN]);
    let code = rewritten(&input, false).method("run");
    ensure!(code, code.count("invokeinterface") == 1);
}

#[test]
fn jsr_needs_no_local() {
    let mut class = Assembly::new("run", "()V");
    (class.version, class.max_locals) = (48, 0);
    let code = rewritten(&class.finish(&[JSR, 0, 3, POP, RETURN]), false).method("run");
    ensure!(code, code.opcodes() == ["return"]);
}

#[test]
fn a_malformed_attribute_is_copied_only_if_it_is_newer_than_its_class() {
    let with_version = |version: u16| {
        let mut class = Assembly::new("run", "()V");
        class.version = version;
        class.class_attribute("Record", &[7]);
        class.finish(&[RETURN])
    };
    let input = with_version(59);
    verify(&input);
    let (output, _) = Rewrite::default().bytes(&input);
    verify(&output);
    // The attribute's name, length and body end the class, and it pins the pool.
    assert_eq!(output[output.len() - 7..], input[input.len() - 7..]);

    let input = with_version(60);
    assert!(ClassRewriter::new(&ClassFile::parse(&input).unwrap(), &Known::without(&[])).is_err());
}

#[test]
fn a_wrong_frame_of_version_50_does_not_make_two_objects_one() {
    let mut class = Assembly::new("run", "(ILjava/lang/Object;)Ljava/lang/Object;");
    class.version = 50;
    class.table("StackMapTable", &[vec![8], vec![ONE_STACK_ITEM_FRAME, ITEM_UNINITIALIZED_THIS]]);
    let input = class.finish(&[ILOAD_0, IFEQ, 0, 7, ALOAD_1, GOTO, 0, 4, ACONST_NULL, ARETURN]);
    let code = rewritten(&input, false).method("run");
    ensure!(code, code.count("aload_1") == 1 && code.count("aconst_null") == 1);
}
