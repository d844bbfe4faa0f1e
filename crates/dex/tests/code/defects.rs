//! Each defect of devices is avoided at the last level that has it, and not at the next.

use cortado_dexfile::Code;

use crate::{compile_for, count, decode, find, listing, opcodes, repeat};

/// `shows` must tell code that has the faulty pattern.
fn avoided_up_to(api: u32, is_debug: bool, method: &str, shows: impl Fn(&Code) -> bool) {
    let [affected, sound] = [api, api + 1].map(|api| compile_for(api, is_debug, method));
    assert!(!shows(&affected), "{}", listing(&affected));
    assert!(shows(&sound), "{}", listing(&sound));
}

#[test]
fn the_register_of_this_is_not_reused() {
    let cast = "T.f()LA; {|entry(this):|a = check_cast A this|return a|}";
    let writes_this = |code: &Code| find(code, "check-cast").registers()[0] == code.registers - 1;
    avoided_up_to(22, false, cast, writes_this);
    avoided_up_to(28, true, cast, writes_this);
}

#[test]
fn long_to_int_leaves_its_pair() {
    let method = "static T.f()I {|entry:|x = invoke_static T.g()J|y = to_int x|return y|}";
    avoided_up_to(22, false, method, |code| {
        let [to, from, _] = find(code, "long-to-int").registers();
        (from..from + 2).contains(&to)
    });
}

#[test]
fn products_have_three_addresses() {
    let method = "static T.f(II)I {|entry(a, b):|c = mul a, b|return c|}";
    avoided_up_to(22, false, method, |code| count(code, "mul-int/2addr") == 1);
}

#[test]
fn no_constant_parts_a_comparison_from_its_branch() {
    let method = "static T.f(FF)V {|entry(a, b):|c = compare a, b|if lt c, 0 then join(1) else join(0)|\
                  join(y: int):|invoke_static T.g(I)V y|return|}";
    avoided_up_to(22, false, method, |code| {
        opcodes(code).windows(2).any(|pair| pair == ["cmpl-float", "const/4"])
    });
}

#[test]
fn no_handler_is_a_loop_header() {
    let method = "static T.f()V {|entry:|goto top|top:|invoke_static T.g()V|try out catch all h|out:|return|h(e: ref):|goto top|}";
    avoided_up_to(22, false, method, |code| code.handlers[0].catch_all == Some(0));
}

#[test]
fn pairs_do_not_half_overlap() {
    let method = "static T.f(J)V {|entry(a):|i = invoke_static T.h()I|x = invoke_static T.h()J|invoke_static T.g(I)V i|\
                  y = sub a, x|invoke_static T.g(JJ)V a, y|return|}";
    avoided_up_to(23, false, method, |code| {
        let [result, _, operand] = find(code, "sub-long").registers();
        result.abs_diff(operand) == 1
    });
}

#[test]
fn a_wide_element_does_not_replace_its_array() {
    let method = "static T.f(I)J {|entry(i):|a = invoke_static T.g()[J|x = array_load long a, i|return x|}";
    avoided_up_to(27, false, method, |code| {
        let [result, array, _] = find(code, "aget-wide").registers();
        (result..result + 2).contains(&array)
    });
}

#[test]
fn each_caught_type_has_its_own_move_exception() {
    let method = "static T.f()V {|entry:|invoke_static T.g()V|try out catch A h catch B h|out:|return|h(e: ref):|throw e|}";
    avoided_up_to(28, false, method, |code| count(code, "move-exception") == 1);
}

#[test]
fn a_new_string_is_not_moved() {
    let (made, used) =
        (repeat(20, "x# = invoke_static T.h()I|"), repeat(20, "invoke_static T.g(II)V x#, x#|"));
    let method = format!(
        "static T.f([C)V {{|entry(c):|s = new java/lang/String|{made}{used}{used}\
         invoke_special java/lang/String.<init>([C)V s, c|{used}return|}}"
    );
    avoided_up_to(28, false, &method, |code| {
        find(code, "invoke-direct").arguments().next() != Some(find(code, "new-instance").registers()[0])
    });
}

#[test]
fn instance_of_does_not_follow_a_move_from_its_result() {
    let method = "static T.f(I)Z {|entry(i):|x = invoke_static T.h()Ljava/lang/Object;|\
                  w = invoke_static T.h()Ljava/lang/Object;|if eq i, 0 then join(w) else join(x)|\
                  join(y: java/lang/Object):|t = instance_of B y|invoke_static T.g(Ljava/lang/Object;)V y|return t|}";
    avoided_up_to(28, false, method, |code| {
        let all: Vec<_> = decode(code).collect();
        all.windows(2).any(|pair| {
            let ([to, from, _], [result, tested, _]) = (pair[0].registers(), pair[1].registers());
            pair[1].opcode.name() == "instance-of"
                && pair[0].opcode.name() == "move-object"
                && (to, from) == (tested, result)
        })
    });
}
