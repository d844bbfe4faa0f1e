//! The `Code` attribute: instructions, try ranges, frames and debug tables.

use std::cell::Cell;
use std::sync::LazyLock;

use cortado_classfile::Unfit;
use cortado_ir::{Block, Body, Op};

use crate::harness::{DEBUG, ORIGINAL, Rewrite, method, rewritten};
use crate::inputs::{Assembly, COMPILED, OBJECT, OBJECT_INIT, assembled};
use crate::listing::Listing;

const ACONST_NULL: u8 = 1;
const ILOAD_0: u8 = 26;
const ILOAD_1: u8 = 27;
const ALOAD_0: u8 = 42;
const IFEQ: u8 = 153;
const GOTO: u8 = 167;
const RETURN: u8 = 177;
const INVOKEVIRTUAL: u8 = 182;
const INVOKESPECIAL: u8 = 183;
const NEW: u8 = 187;
const ATHROW: u8 = 191;

const CONSTRUCT_AND_RETURN: &[u8] = &[INVOKESPECIAL, 0, OBJECT_INIT, RETURN];
/// Jumps over five bytes.
const SKIP_IF_ZERO: &[u8] = &[IFEQ, 0, 8];

static LARGE: LazyLock<Listing> = LazyLock::new(|| rewritten(&COMPILED["Large"]));

#[test]
fn c1_a_try_that_cannot_throw_goes_with_its_handler_and_its_locals() {
    let code = method("needlessTry");
    ensure!(code, code.opcodes() == ["iload_0", "iload_1", "iadd", "ireturn"]);
    ensure!(code, code.handlers().is_empty() && code.frames().is_empty());
}

#[test]
fn c2_each_path_may_have_its_own_constructor_call() {
    let both_paths = [&[ILOAD_0, IFEQ, 0, 7], CONSTRUCT_AND_RETURN, CONSTRUCT_AND_RETURN].concat();
    let code = rewritten(&assembled("run", &[&[NEW, 0, OBJECT], &both_paths[..]].concat())).method("run");
    ensure!(code, code.count("new") == 1 && code.count("invokespecial") > 0);

    let path = [&[ALOAD_0], CONSTRUCT_AND_RETURN].concat();
    let code = rewritten(&assembled("<init>", &[&[ILOAD_1], SKIP_IF_ZERO, &path, &path].concat()));
    let code = code.method("Assembled");
    ensure!(code, code.count("invokespecial") > 0);
}

#[test]
fn c3_definitions_before_the_throwing_instruction_are_outside_its_range() {
    let code = method("definedInTry");
    let range = code.handlers().remove(0).range;
    ensure!(code, range.contains(&code.offset_of("call:")) && !range.contains(&code.offset_of("imul")));
}

#[test]
fn c4_a_single_use_stays_on_the_stack() {
    let code = method("nested");
    ensure!(code, code.count("store") == 0 && code.count("load") == 3);
}

#[test]
fn c4_a_debug_local_stays_observable() {
    let code = DEBUG.method("nested");
    ensure!(code, code.count("store") == 3);
    for name in ["product", "sum", "negated"] {
        ensure!(code, code.variables().iter().any(|variable| variable.name == name));
    }
}

#[test]
fn c5_max_stack_and_max_locals_count_longs_twice() {
    let code = method("wide");
    ensure!(code, code.number_after("stack=") == 4 && code.number_after("locals=") == 4);
}

#[test]
fn c6_neighbours_share_a_range_and_handlers_keep_their_order() {
    let code = method("handlers");
    let handlers = code.handlers();
    let classes: Vec<&str> = handlers.iter().map(|handler| handler.class.as_str()).collect();
    ensure!(code, classes == ["java/lang/IllegalStateException", "java/lang/RuntimeException"]);
    for handler in &handlers {
        ensure!(code, ["call:", "give:"].iter().all(|call| handler.range.contains(&code.offset_of(call))));
    }
}

#[test]
fn c6_a_range_closes_after_the_last_instruction_that_throws() {
    let code = method("rethrow");
    let handlers = code.handlers();
    ensure!(code, handlers.len() == 1 && handlers[0].range.contains(&code.offset_of("athrow")));
    ensure!(code, !handlers[0].range.contains(&code.offset_of("call:")));
}

#[test]
fn c7_a_jump_to_the_next_block_is_omitted() {
    let to_next = [GOTO, 0, 3];
    let input =
        [&to_next[..], &[ILOAD_0], SKIP_IF_ZERO, &to_next, &[ACONST_NULL, ATHROW], &to_next, &[RETURN]];
    let code = rewritten(&assembled("run", &input.concat())).method("run");
    ensure!(code, code.count("goto") == 0 && code.count("if") == 1 && code.count("store") == 0);
    ensure!(code, code.frames().len() == 1);
}

#[test]
fn c8_exactly_the_targets_of_jumps_have_frames() {
    for code in [method("loopAtEntry"), method("count"), method("choose")] {
        let offsets: Vec<usize> = code.frames().iter().map(|frame| frame.0).collect();
        ensure!(code, offsets == code.jump_targets());
    }
    let code = method("loopAtEntry");
    ensure!(code, code.frames()[0].0 == 0);
}

#[test]
fn c9_a_frame_has_the_types_of_live_locals() {
    let code = method("liveKinds");
    for ty in ["float", "long", "double", "java/lang/String"] {
        ensure!(code, code.frames_mention(ty));
    }
    ensure!(code, !code.frames_mention("StringBuilder"));
}

#[test]
fn c9_a_handler_has_its_exception_on_the_stack() {
    let code = method("handlers");
    for handler in code.handlers() {
        let stack = format!("stack = [ class {} ]", handler.class);
        ensure!(
            code,
            code.frames().iter().any(|frame| frame.0 == handler.target && frame.1.contains(&stack))
        );
    }
}

#[test]
fn c10_an_object_is_uninitialized_until_its_constructor_runs() {
    let code = method("branchInNew");
    ensure!(code, code.frames_mention(&format!("uninitialized {}", code.offset_of("new"))));

    let code = rewritten(&COMPILED["Derived"]).method("Derived");
    ensure!(code, code.frames_mention("this") && !code.frames_mention("class Derived"));
}

#[test]
fn c11_only_instructions_that_can_throw_need_lines() {
    let (input, code) = (ORIGINAL.method("lines"), method("lines"));
    ensure!(code, code.lines().len() == 2);
    for part in ["call:", "iaload"] {
        ensure!(code, code.line_of(part) == input.line_of(part));
    }
}

#[test]
fn c11_a_debug_build_keeps_every_line() {
    let [input, output] = [&ORIGINAL, &DEBUG]
        .map(|class| class.method("lines").lines().iter().map(|row| row.1).collect::<Vec<_>>());
    assert_eq!(input, output);
}

#[test]
fn c12_a_variable_is_visible_from_its_store_to_the_end_of_its_scope() {
    let code = DEBUG.method("scopes");
    let variables = code.variables();
    let range = |name: &str| variables.iter().find(|variable| variable.name == name).unwrap().range.clone();
    let after =
        |part: &str| code.instructions.iter().find(|it| it.offset > code.offset_of(part)).unwrap().offset;
    let end = code.offset_of("return") + 1;
    ensure!(code, variables.len() == 3 && range("a") == (0..end));
    ensure!(code, range("first") == (after("istore")..after("take:")));
    ensure!(code, range("second") == (after("lstore")..end));
}

#[test]
fn c13_a_field_is_resolved_if_it_can_be_and_written_as_it_was_named() {
    for missing in [&[][..], &["Base"]] {
        let is_resolved = Cell::new(None);
        let inspect = |body: &mut Body| {
            for &value in &body[Block::ENTRY].instructions {
                if let Op::GetField(field) = body[value].op {
                    is_resolved.set(Some(field.declaration.is_some()));
                }
            }
        };
        let rewrite = Rewrite { missing, edit: Some(&inspect), ..Rewrite::default() };
        let code = rewrite.listing(&COMPILED["Fixture"]).method("readsInherited");
        assert_eq!(is_resolved.get(), Some(missing.is_empty()));
        ensure!(code, code.text.contains("Field Derived.inherited:I"));
    }
}

#[test]
fn c14_values_cross_edges_on_the_stack() {
    let code = method("choose");
    ensure!(code, code.count("store") == 0 && code.frames_mention("stack = [ int"));
}

#[test]
fn c14_dup_and_iinc_save_loads_and_stores() {
    let code = method("branchInNew");
    ensure!(code, code.count("dup") == 1 && code.count("store") == 0);
    let code = method("count");
    ensure!(code, code.count("iinc") == 1 && code.count("iadd") == 0);
}

#[test]
fn c14_this_stays_uninitialized_on_a_path_that_only_throws() {
    let code = [&[ILOAD_1], SKIP_IF_ZERO, &[ALOAD_0], CONSTRUCT_AND_RETURN, &[ACONST_NULL, ATHROW]].concat();
    // The verifier rejects a frame that drops `uninitializedThis`.
    let code = rewritten(&assembled("<init>", &code)).method("Assembled");
    ensure!(code, code.count("athrow") == 1 && code.frames().len() == 1);
}

#[test]
fn c14_frames_take_compact_forms() {
    for code in [method("count"), method("handlers"), method("loopAtEntry")] {
        ensure!(code, !code.frames().is_empty() && !code.frames_mention("full_frame"));
    }
}

#[test]
fn c14_a_switch_takes_its_smaller_form() {
    let (dense, sparse) = (method("denseSwitch"), method("sparseSwitch"));
    ensure!(dense, dense.count("tableswitch") == 1);
    ensure!(sparse, sparse.count("lookupswitch") == 1);
}

#[test]
fn c14_high_slots_are_wide() {
    let code = LARGE.method("manyLocals");
    assert!(code.count("istore_w") > 0 && code.count("iload_w") > 0);
}

#[test]
fn c14_far_jumps_are_wide() {
    assert!(LARGE.method("farJumps").count("goto_w") > 0);
}

#[test]
fn c14_code_past_65535_bytes_is_refused_and_the_input_kept() {
    let repeat_first_call = |body: &mut Body| {
        if body.method.name.bytes() == b"manyLocals" {
            let call = body[body[Block::ENTRY].instructions[0]];
            for _ in 0..20_000 {
                body.append(Block::ENTRY, call.op, call.kind, &[], call.position);
            }
        }
    };
    let output = Rewrite { edit: Some(&repeat_first_call), ..Rewrite::default() }.apply(&COMPILED["Large"]);
    assert_eq!(output.unfit, [("manyLocals".into(), Unfit::TooLarge)]);
    assert_eq!(output.listing.method("manyLocals").count("invokestatic"), 600);
}

#[test]
fn the_opcode_of_a_call_decides_the_kind_of_its_constant() {
    let mut class = Assembly::new("run", "(Ljava/lang/Thread;)V");
    let method = class.interface_method("java/lang/Thread", "start", "()V");
    let listing = rewritten(&class.finish(&[ALOAD_0, INVOKEVIRTUAL, 0, method, RETURN]));
    let entry = listing.pool().into_iter().find(|entry| entry.contains("Thread.start")).unwrap();
    assert!(entry.contains("= Methodref"), "{entry}");
}
