//! Lines and source variables.

use cortado_dexfile::DebugEvent;

use crate::{compile, compile_for, opcodes, repeat};

#[test]
fn a_release_build_has_lines_only_for_what_may_throw() {
    let code = compile(
        "T.f(I)I {|entry(this, x):|a = add x, 1 @10|b = get_field T.i:I this checks() @11|c = div a, b @12|\
         invoke_static T.g()V @12|invoke_static T.g()V @14|return c @15|}",
    );
    assert_eq!(code.debug.lines[..], [(0, 12), (8, 14)]);
    assert!(compile("static T.f(I)I {|entry(x):|a = add x, 1 @10|return a @11|}").debug.is_empty());
    assert!(compile("static T.f()V {|entry:|invoke_static T.g()V|return|}").debug.is_empty());
}

#[test]
fn a_line_starts_early_where_that_shortens_its_event() {
    let sums = repeat(10, "put_field T.i:I this, x checks()|");
    let code = compile(&format!(
        "T.f(I)V {{|entry(this, x):|invoke_static T.g()V @1|{sums}invoke_static T.g()V @2|return|}}"
    ));
    assert_eq!(code.debug.lines[..], [(0, 1), (15, 2)]);
}

#[test]
fn a_line_does_not_reach_back_over_an_instruction_without_one() {
    let code = compile("static T.f()V {|entry:|invoke_static T.g()V|invoke_static T.g()V @5|return|}");
    assert_eq!(code.debug.lines[..], [(3, 5)]);
}

#[test]
fn a_debug_build_can_stop_at_every_line() {
    let code = compile_for(30, true, "static T.f()V {|entry:|line @1|line @2|line @2|return @2|}");
    assert_eq!((opcodes(&code), &code.debug.lines[..]), (vec!["nop", "return-void"], &[(0, 1), (1, 2)][..]));
}

#[test]
fn a_debug_build_names_parameters_and_variables() {
    let code = compile_for(
        30,
        true,
        "static T.f(ILA;)V {|local p count:I|local q list:LA; \"LA<TT;>;\"|local v sum:I|entry(p, q):|local_start p p|\
         local_start q q|line @1|x = add p, 1|y = copy x|local_start v y|line @2|invoke_static T.g()V @2|local_end v y|\
         line @3|local_suspend p p|local_suspend q q|return @3|}",
    );
    assert_eq!(code.debug.parameter_names[..], [Some("count".into())]);
    let described = code.debug.events.iter().map(|(address, event)| match event {
        DebugEvent::StartLocal { register, name, signature, .. } => {
            format!("{address}: v{register} {} {}", name.unwrap(), signature.is_some())
        }
        other => format!("{address}: {other:?}"),
    });
    assert_eq!(described.collect::<Vec<_>>(), ["0: v2 list true", "2: v0 sum false", "5: EndLocal(0)"]);
}
