//! What the code looks like, where that decides its size or speed.

use cortado_codegen::{CodeGenerator, Options, Target, runtime_symbols};

use crate::program::runtime;

const OPTIONS: Options = Options { check: true, ..Options::new(Target::X86_64) };

fn describe(text: &str) -> String {
    let mut body = cortado_ir::parse(text).unwrap().bodies.remove(0);
    CodeGenerator::default().describe(&mut body, &OPTIONS).unwrap_or_else(|error| error.to_string())
}

/// The name of each instruction.
fn mnemonics(text: &str) -> String {
    let description = describe(text);
    let code = description.split_once("; code").unwrap().1.lines().filter(|line| line.starts_with("  "));
    code.map(|line| line.split_whitespace().nth(2).unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_leaf_has_no_frame_and_folds_its_loads() {
    let code = "x = load(int object 12) a\ny = add x, 1\nstore(int object 12) a, y\nreturn";
    assert_eq!(mnemonics(&format!("method static T.f(LA;)V {{\nentry(a):\n{code}\n}}")), "inc ret");
}

#[test]
fn a_loop_is_rotated() {
    let text = "method static T.f([II)V {
        entry(array, n):
          goto loop(0)
        loop(i: int):
          if ge i, n then done else body
        body:
          store(int object element 16) array, i, 0
          j = add i, 2
          goto loop(j)
        done:
          return
        }";
    assert_eq!(mnemonics(text), "xor jmp mov add cmp jl ret");
}

#[test]
fn traps_are_shared_only_on_one_line() {
    let calls = |line| {
        let traps = format!("trap eq T.g()V a, null @1\ntrap eq T.g()V b, null @{line}");
        mnemonics(&format!("method static T.f(LA;LA;)V {{\nentry(a, b):\n{traps}\nreturn\n}}"))
            .matches("call")
            .count()
    };
    assert_eq!((calls(1), calls(2)), (1, 2));
}

#[test]
fn a_null_check_is_implicit_only_if_a_near_access_comes_next() {
    let tests = |code: &str| {
        let text = format!(
            "method static T.f(LA;LA;)I {{\nentry(a, b):\ntrap eq T.g()V a, null\n{code}\nreturn x\n}}"
        );
        mnemonics(&text).matches("test").count()
    };
    assert_eq!(tests("x = load(int object 12) a"), 0);
    assert_eq!(tests("x = load(int object 4096) a"), 1);
    assert_eq!(tests("x = load(int object 12) b"), 1);
    assert_eq!(tests("store(int object 12) b, 1\nx = load(int object 12) a"), 1);
}

#[test]
fn a_rare_call_is_out_of_line_with_its_spills() {
    let code = |weight: u32| {
        mnemonics(&format!(
            "method static T.f(I)I {{\nentry(a):\nif eq a, 7 then slow weight {weight} else join weight 99\n\
             slow:\ncall T.g()V\ngoto join\njoin:\nb = mul a, 7\nreturn b\n}}"
        ))
    };
    assert_eq!(code(1), "cmp jb push cmp je imul pop ret mov call mov jmp");
    assert!(code(99).contains("call mov imul"), "{}", code(99));
}

#[test]
fn only_a_method_that_may_recurse_checks_the_stack() {
    let start = |code: &str| mnemonics(&format!("method static T.f(I)V {{\nentry(a):\n{code}\nreturn\n}}"));
    assert_eq!(start("trap eq T.g()V a, 1"), "push cmp je pop ret call int3");
    assert_eq!(start("call T.g()V"), "cmp jb push call pop ret");
}

#[test]
fn a_counter_steps_after_its_last_read() {
    let text = "method static T.f([II)V {
        entry(array, n):
          goto loop(n)
        loop(i: int):
          j = add i, -2
          store(int object element 16) array, i, 0
          if gt j, 0 then loop(j) else done
        done:
          return
        }";
    assert_eq!(mnemonics(text), "mov add test jg ret");
}

#[test]
fn integer_sums_are_vectorized_and_float_sums_are_not() {
    let sum = |kind: &str, letter: &str, zero: &str| {
        mnemonics(&format!(
            "method static T.f([{letter}I){letter} {{\nentry(a, n):\ngoto loop(0, {zero})\nloop(i: int, s: {kind}):\n\
             if ge i, n then done else body\nbody:\nx = load({kind} object element 16) a, i\nt = add s, x\n\
             j = add i, 1\ngoto loop(j, t)\ndone:\nreturn s\n}}"
        ))
    };
    assert!(sum("int", "I", "0").contains("vmovdqu vpaddd"), "{}", sum("int", "I", "0"));
    assert!(!sum("double", "D", "0.0").contains("vmovdqu"));
}

#[test]
fn a_short_loop_never_spans_two_cache_lines() {
    for filling in 0..20 {
        let stores = "store(int object 12) a, n\n".repeat(filling);
        let description = describe(&format!(
            "method static T.f(LA;I)V {{\nentry(a, n):\n{stores}goto loop(n)\nloop(i: int):\n\
             store(int object 16) a, i\nj = mul i, 77\nif gt j, 0 then loop(j) else done\ndone:\nreturn\n}}"
        ));
        let line_of = |text: &str, back: usize| {
            let row = description.lines().rfind(|row| row.contains(text)).unwrap();
            (usize::from_str_radix(row.split_whitespace().next().unwrap(), 16).unwrap() - back) / 64
        };
        assert_eq!(line_of("+16]", 0), line_of(" ret", 1), "{description}");
    }
}

#[test]
fn a_store_marks_no_card_only_in_a_small_object_with_no_safepoint_since_its_allocation() {
    let marks = |size: u32, between: &str| {
        describe(&format!(
            "method static T.f(LA;)V {{\nentry(a):\nc = class_constant A\nb = allocate c, {size}L\n{between}\n\
             store(ref object 8) b, a\nreturn\n}}"
        ))
        .contains("marks_card: true")
    };
    assert!(!marks(16, "") && !marks(16, "goto next\nnext:"));
    assert!(marks(264, "") && marks(16, "poll") && marks(16, "d = allocate c, 16L"));
    assert!(marks(16, "if eq a, null then side else next\nside:\ncall T.g()V\ngoto next\nnext:"));
}

#[test]
fn a_description_shows_each_step() {
    let description = describe("method static T.f(I)I {\nentry(a):\nr = mul a, 7\nreturn r\n}");
    for part in ["MultiplyBy(Dword, %0, 7)", "; intervals", "6bc707", "imul eax, edi, 7"] {
        assert!(description.contains(part), "no `{part}` in:\n{description}");
    }
}

#[test]
fn what_was_not_lowered_is_refused() {
    assert!(describe("method static T.f()V {\nentry:\na = new A\nreturn\n}").contains("was not lowered"));
}

#[test]
fn the_runtime_lists_what_it_defines() {
    let symbols = runtime_symbols(runtime(Target::X86_64)).unwrap();
    assert!(symbols.contains("cortado_poll") && !symbols.contains("printf"));
}
