//! What surrounds the instructions: the constant pool, attributes, missing classes and other tools.

use cortado_classfile::Unfit;

use crate::harness::{ORIGINAL, RELEASE, Rewrite, method, relied_on, rewritten, verified_listing};
use crate::inputs::{COMPILED, renamed};

#[test]
fn parameters_keep_their_names_and_generic_types() {
    let code = method("parameters");
    let variables = code.variables();
    let rows: Vec<_> = variables.iter().map(|row| (row.range.start, row.slot, row.name.as_str())).collect();
    ensure!(code, rows == [(0, 0, "this"), (0, 1, "amount"), (0, 3, "names")]);
    let generics = code.table("LocalVariableTypeTable:");
    ensure!(code, generics.len() == 2 && generics[1].ends_with("Ljava/util/List<Ljava/lang/String;>;"));
}

#[test]
fn unused_constants_are_dropped() {
    for text in ["never loaded", "scratch"] {
        assert!(ORIGINAL.has_constant(text) && !RELEASE.has_constant(text), "{text}");
    }
}

#[test]
fn an_unknown_attribute_pins_the_pool() {
    let input = renamed(&COMPILED["Fixture"], "SourceFile", "Mystery");
    let (before, after) = (verified_listing(&input), rewritten(&input));
    assert_eq!(before.pool(), after.pool()[..before.pool().len()]);
    let [before, after] =
        [&before, &after].map(|listing| listing.0.rsplit_once("Mystery: length").unwrap().1);
    assert_eq!(before, after);
}

#[test]
fn an_unknown_attribute_in_code_relies_on_its_instructions() {
    let input = &COMPILED["OneDemand"];
    assert!(relied_on(input).is_empty());
    assert_eq!(relied_on(&renamed(input, "LineNumberTable", "Mystery")), ["<init>", "merge"]);
}

#[test]
fn ldc_w_is_narrowed() {
    let input = &COMPILED["LargePool"];
    assert_eq!(verified_listing(input).method("late").opcodes(), ["ldc_w", "areturn"]);
    let code = rewritten(input).method("late");
    ensure!(code, code.opcodes() == ["ldc", "areturn"] && code.offset_of("String late") == 0);
}

#[test]
fn ldc_w_stays_in_a_pinned_pool() {
    let code = rewritten(&renamed(&COMPILED["LargePool"], "SourceFile", "Mystery")).method("late");
    ensure!(code, code.opcodes() == ["ldc_w", "areturn"] && code.offset_of("String late") == 0);
}

#[test]
fn type_annotations_follow_their_instructions_and_handlers() {
    let (input, code) = (ORIGINAL.method("annotated"), method("annotated"));
    ensure!(code, code.offset_of("checkcast") != input.offset_of("checkcast"));
    ensure!(code, code.number_after("CAST, offset=") == code.offset_of("checkcast"));
    ensure!(code, code.number_after("NEW, offset=") == code.offset_of("new"));
    let row = code.number_after("exception_index=");
    ensure!(code, code.handlers()[row].class == "java/lang/ClassCastException");
}

/// The class with its frames hidden, so that the writer must infer the type at each merge.
fn without_frames(name: &str) -> Vec<u8> {
    renamed(&COMPILED[name], "StackMapTable", "Hidden")
}

fn without_the_merged_classes() -> Rewrite<'static> {
    Rewrite { missing: &["Derived", "Sibling"], ..Rewrite::default() }
}

#[test]
fn a_merge_without_frames_has_the_common_superclass() {
    let code = rewritten(&without_frames("TwoDemands")).method("merge");
    ensure!(code, code.frames_mention("class Base"));
}

#[test]
fn a_merge_of_missing_classes_has_the_type_of_the_input_frame() {
    let code = without_the_merged_classes().listing(&COMPILED["TwoDemands"]).method("merge");
    ensure!(code, code.frames_mention("class Base"));
}

#[test]
fn a_merge_of_missing_classes_without_frames_has_the_type_that_its_uses_demand() {
    let code = without_the_merged_classes().listing(&without_frames("OneDemand")).method("merge");
    ensure!(code, code.frames_mention("class Base") && !code.frames_mention("java/lang/Object"));
}

#[test]
fn a_merge_of_missing_classes_with_two_demands_is_not_guessed() {
    let (_, unfit) = without_the_merged_classes().bytes(&without_frames("TwoDemands"));
    assert_eq!(unfit, [("merge".into(), Unfit::MissingClass)]);
}

fn as_kotlin(name: &str) -> Vec<u8> {
    renamed(&COMPILED[name], "LMetadata;", "Lkotlin/Metadata;")
}

#[test]
fn kotlin_relies_on_inline_functions_but_not_on_their_callers() {
    assert_eq!(relied_on(&as_kotlin("Functions")), ["inline"]);
}

#[test]
fn kotlin_relies_on_inline_only_functions() {
    let input = renamed(&as_kotlin("Functions"), "LInlineOnly;", "Lkotlin/internal/InlineOnly;");
    assert_eq!(relied_on(&input), ["inline", "inlineOnly"]);
}

#[test]
fn kotlin_relies_on_all_of_a_class_inside_an_inline_function() {
    assert_eq!(relied_on(&as_kotlin("InInlineScope")), ["<init>"]);
}
