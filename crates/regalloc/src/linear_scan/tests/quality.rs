//! Moves and slots that a good allocation does without.

use super::*;
use Constraint::{Fixed, SameAs, SameAsEither};

/// `for (sum, count) in ...` around `body`, from block 1 on, then the exit. Returns the loop's instructions.
fn counted_loop(
    function: &mut Function,
    body: impl FnOnce(&mut Function) -> Var,
) -> std::ops::RangeInclusive<usize> {
    let (zero, header) = (function.add_var(CONSTANT), function.block_count());
    let first = function.jump(header, &[zero, zero]) + 1;
    let [sum, count] = [INT; 2].map(|kind| function.param(kind));
    let [next_sum, next_count] = [INT; 2].map(|kind| function.add_var(kind));
    let term = body(function);
    function.op(&[read(term), read(sum), def_as(next_sum, SameAsEither(0))]);
    function.op(&[read(count), def_as(next_count, SameAs(0))]);
    let latch = function.block_count();
    function.branch(next_count, [latch, latch + 1]);
    let last = function.jump(header, &[next_sum, next_count]);
    function.op(&[read(next_sum)]);
    first..=last
}

fn computed(function: &mut Function, inputs: &[Var]) -> Var {
    let result = function.add_var(INT);
    function.op(&inputs.iter().map(|&input| read(input)).chain([def(result)]).collect::<Vec<_>>());
    result
}

#[test]
fn reloads_and_constants_come_before_a_loop() {
    let mut function = Function::with_entry();
    let (array, constant) = (function.value(REFERENCE), function.add_var(CONSTANT));
    function.call();
    let span = counted_loop(&mut function, |function| {
        function.at(Safepoint::SlowPath, &[]);
        computed(function, &[array, constant])
    });
    assert_eq!(moves_in(&function.finish(MACHINE), span), []);
}

#[test]
fn what_a_loop_does_not_read_gives_way_before_it() {
    let mut function = Function::with_entry();
    let (array, idle) = (function.value(REFERENCE), [INT; 8].map(|kind| function.value(kind)));
    let span = counted_loop(&mut function, |function| {
        let parts = [(); 2].map(|()| computed(function, &[array]));
        computed(function, &parts)
    });
    function.read_all(&idle);
    assert_eq!(moves_in(&function.finish(limited(6)), span), []);
}

#[test]
fn an_inner_loop_has_no_moves_though_the_outer_one_calls() {
    let mut function = Function::with_entry();
    let (array, mut inner) = (function.value(REFERENCE), 0..=0);
    counted_loop(&mut function, |function| {
        function.call();
        inner = counted_loop(function, |function| computed(function, &[array]));
        computed(function, &[])
    });
    assert_eq!(moves_in(&function.finish(MACHINE), inner), []);
}

#[test]
fn a_loop_keeps_its_values_out_of_registers_that_it_clobbers() {
    let mut function = Function::with_entry();
    let divisor = function.argument(INT, Incoming::Register(r(2)));
    let span = counted_loop(&mut function, |function| {
        let (dividend, quotient) = (computed(function, &[]), function.add_var(INT));
        let operands = [read_as(dividend, Fixed(r(0))), read(divisor), def_as(quotient, Fixed(r(0)))];
        function.add_inst(operands, r(2).into(), Safepoint::None);
        quotient
    });
    assert_eq!(moves_in(&function.finish(MACHINE), span), []);
}

#[test]
fn a_call_on_a_side_path_causes_no_reload_on_the_main_one() {
    let mut function = Function::with_entry();
    let (array, mut side) = (function.value(REFERENCE), 0);
    let span = counted_loop(&mut function, |function| {
        function.branch(array, [2, 3]);
        function.jump(4, &[]);
        function.call();
        side = function.jump(4, &[]);
        computed(function, &[array])
    });
    let allocation = function.finish(MACHINE);
    let mut main = span.filter(|&inst| inst != side).flat_map(|inst| allocation.moves_before(inst));
    assert!(main.all(|step| is_register(step.from) && is_stack(step.to)));
}

#[test]
fn loop_values_that_cross_a_call_stay_in_one_slot_each() {
    let mut function = Function::with_entry();
    let span = counted_loop(&mut function, |function| {
        function.call();
        computed(function, &[])
    });
    let allocation = function.finish(MACHINE);
    assert_eq!((moves_in(&allocation, span).len(), allocation.frame.slots), (4, 0..8));
}

#[test]
fn a_value_is_computed_where_a_call_wants_it() {
    let mut function = Function::with_entry();
    let (other, start, result) = (function.value(INT), function.value(INT), function.add_var(INT));
    function.op(&[read(start), read(other), def_as(result, SameAs(0))]);
    function.at(Safepoint::Call, &[read_as(result, Fixed(r(7))), read_as(other, Fixed(r(6)))]);
    assert_eq!(function.finish(MACHINE).moves.items, []);
}

#[test]
fn values_that_are_not_live_together_share_a_slot() {
    let mut function = Function::with_entry();
    for _ in 0..10 {
        let value = function.value(REFERENCE);
        function.call();
        function.read_all(&[value]);
    }
    assert_eq!(function.finish(MACHINE).frame.slots, 0..8);
}

#[test]
fn an_argument_takes_its_register_from_a_value_that_the_call_spills() {
    let mut function = Function::with_entry();
    let number = function.argument(INT, Incoming::Register(r(7)));
    let less = computed(&mut function, &[number]);
    let call = function.at(Safepoint::Call, &[read_as(less, Fixed(r(7)))]);
    function.read_all(&[number]);
    assert_eq!(function.finish(MACHINE).moves_before(call), []);
}

/// A reference that is live across a call on a side path. Returns the stores before that path, and on it.
fn stores_around_a_side_call(frequency: f32) -> [usize; 2] {
    let mut function = Function::with_entry();
    let object = function.value(REFERENCE);
    let branch = function.branch(object, [1, 2]);
    function.jump(3, &[]);
    function.set_frequency(frequency);
    let call = function.call();
    function.jump(3, &[]);
    function.read_all(&[object]);
    let allocation = function.finish(MACHINE);
    [0..=branch + 1, call..=call]
        .map(|span| moves_in(&allocation, span).iter().filter(|step| is_stack(step.to)).count())
}

#[test]
fn a_value_is_stored_where_that_happens_least_often() {
    assert_eq!(stores_around_a_side_call(0.1), [0, 1]);
    assert_eq!(stores_around_a_side_call(1.0), [1, 0]);
}

#[test]
fn a_loop_that_mostly_calls_loads_a_value_only_on_the_rare_path_that_reads_it() {
    let mut function = Function::with_entry();
    function.set_frequency(0.01);
    let (seldom, mut back) = (function.value(INT), 0);
    counted_loop(&mut function, |function| {
        let condition = function.value(INT);
        function.branch(condition, [2, 3]);
        function.set_frequency(0.1);
        function.read_all(&[seldom]);
        function.jump(4, &[]);
        function.set_frequency(0.9);
        function.call();
        back = function.jump(4, &[]);
        computed(function, &[])
    });
    let allocation = function.finish(MACHINE);
    let slot = Location::Stack(slot_after(&allocation, 0));
    assert!(moves_in(&allocation, back..=function.inst_count() - 1).iter().all(|step| step.from != slot));
}
