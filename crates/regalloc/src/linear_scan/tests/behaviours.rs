//! One test for each rule of resolution, A1 to A13 in docs/register-allocation.md.

use super::*;
use Constraint::{Fixed, SameAs};
use Location::{Register, Stack};

#[test]
fn a1_slow_paths_save_live_registers_in_an_area_as_large_as_the_largest_need() {
    let mut function = Function::with_entry();
    let [long, float, double] = [LONG, FLOAT, DOUBLE].map(|kind| function.value(kind));
    let large = function.at(Safepoint::SlowPath, &[]);
    function.read_all(&[float, double]);
    let small = function.at(Safepoint::SlowPath, &[]);
    let trap = function.at(Safepoint::Trap, &[]);
    let call = function.at(Safepoint::Call, &[read(long)]);
    let allocation = function.finish(MACHINE);
    let sizes = |inst| allocation.slow_path_entry(inst).iter().map(|step| step.size).collect::<Vec<_>>();
    assert_eq!([large, small, trap, call].map(sizes), [vec![8, 4, 8], vec![8], vec![], vec![]]);
    assert_eq!(allocation.slow_path_exit(large).len(), 3);
    assert_eq!((allocation.frame.slots, allocation.frame.save_area), (0..0, 0..24));
}

#[test]
fn a2_the_frame_is_laid_out_by_kind() {
    let mut function = Function::with_entry();
    let values = [DOUBLE, LONG, FLOAT, INT, REFERENCE].map(|kind| function.value(kind));
    function.begin_guarded();
    function.at(Safepoint::Call, &[read_as(values[1], Constraint::Stack(0))]);
    let saved = function.value(LONG);
    let poll = function.at(Safepoint::SlowPath, &[]);
    function.read_all(&[saved]);
    function.read_all(&values);
    function.op(&[]);
    let edge = function.add_catch_edge(1, [values[3]]);
    function.add_block(true);
    let caught = function.param(INT);
    function.read_all(&[caught]);
    let allocation = function.finish(MACHINE);
    assert_eq!([4, 3, 2, 1, 0].map(|inst| slot_after(&allocation, inst)), [8, 16, 20, 24, 32]);
    assert_eq!(allocation.landing_moves(edge)[1].to, Stack(40));
    assert_eq!(allocation.slow_path_entry(poll)[0].to, Stack(48));
    assert_eq!(
        allocation.frame,
        Frame { outgoing: 0..8, slots: 8..48, save_area: 48..56, size: 64, has_calls: true }
    );
}

#[test]
fn a3_a_stack_argument_keeps_the_callers_slot() {
    let mut function = Function::with_entry();
    let argument = function.argument(REFERENCE, Incoming::Stack(8));
    function.read_all(&[argument]);
    let call = function.call();
    function.read_all(&[argument]);
    let allocation = function.finish(MACHINE);
    assert_eq!((allocation.frame.size, allocation.references(call)), (16, &[3][..]));
    assert_eq!(allocation.moves.items.iter().map(|step| step.from).collect::<Vec<_>>(), [Stack(24); 2]);
}

#[test]
fn a4_results_and_temporaries_meet_their_constraints() {
    let mut function = Function::with_entry();
    let [left, right] = [INT; 2].map(|kind| function.value(kind));
    let [sum, fixed, temporary] = [INT; 3].map(|kind| function.add_var(kind));
    let add = function.op(&[read(left), read(right), def_as(sum, SameAs(0))]);
    let temporary = Operand::new(temporary, Role::Temporary, Constraint::Register);
    let other = function.op(&[read(sum), def_as(fixed, Fixed(r(7))), temporary]);
    let last = function.op(&[read(fixed)]);
    let allocation = function.finish(MACHINE);
    assert_eq!(allocation.locations(add)[0], allocation.locations(add)[2]);
    assert_eq!(allocation.locations(last), [Register(r(7))]);
    assert!(!allocation.locations(other)[..2].contains(&allocation.locations(other)[2]));
    assert_eq!(allocation.moves.items, []);
}

#[test]
fn a5_a_value_is_stored_once_straight_after_its_definition() {
    let mut function = Function::with_entry();
    let value = function.value(INT);
    function.jump(1, &[value]);
    let param = function.param(INT);
    let first = function.op(&[read(param)]);
    let result = function.value(DOUBLE);
    for _ in 0..3 {
        function.call();
        function.read_all(&[param, result]);
    }
    let allocation = function.finish(MACHINE);
    let stores = |inst: usize| allocation.moves_before(inst).iter().filter(|step| is_stack(step.to)).count();
    let stored: Vec<_> = (0..function.inst_count()).flat_map(|inst| vec![inst; stores(inst)]).collect();
    assert_eq!(stored, [first, first + 2]);
}

#[test]
fn a6_only_a_use_that_demands_a_place_gets_a_move() {
    let mut function = Function::with_entry();
    let (value, constant) = (function.value(INT), function.add_var(CONSTANT));
    function.call();
    let memory =
        function.op(&[read_as(value, Constraint::Anywhere), read_as(constant, Constraint::Anywhere)]);
    let fixed = function.op(&[read_as(value, Fixed(r(5)))]);
    let last = function.op(&[read(value)]);
    let allocation = function.finish(MACHINE);
    assert_eq!(allocation.locations(memory), [Stack(0), Location::Constant(constant)]);
    assert_eq!(moves_in(&allocation, memory..=last), allocation.moves_before(fixed));
    assert_eq!(allocation.moves_before(fixed), [Move { from: Stack(0), to: Register(r(5)), size: 4 }]);
    assert_eq!(allocation.locations(last), [Register(r(5))]);
}

#[test]
fn a7_a_split_between_registers_is_a_move() {
    let mut function = Function::with_entry();
    let value = function.argument(LONG, Incoming::Register(r(2)));
    function.read_all(&[value]);
    let divide = function.add_inst([], r(2).into(), Safepoint::None);
    let last = function.op(&[read(value)]);
    let allocation = function.finish(MACHINE);
    let expected = [Move { from: Register(r(2)), to: allocation.locations(last)[0], size: 8 }];
    assert_eq!(
        (allocation.moves_before(divide), &allocation.moves.items[..]),
        (&expected[..], &expected[..])
    );
    assert_eq!(allocation.frame.size, 8);
}

#[test]
fn a8_a_map_has_each_live_reference_and_nothing_else() {
    let mut function = Function::with_entry();
    let [spilled, dying, number] = [REFERENCE, REFERENCE, LONG].map(|kind| function.value(kind));
    let call = function.call();
    function.read_all(&[spilled, dying, number]);
    let young = function.value(REFERENCE);
    let poll = function.at(Safepoint::SlowPath, &[]);
    let trap = function.at(Safepoint::Trap, &[]);
    let last = function.op(&[read(spilled), read(young), read(number)]);
    let allocation = function.finish(MACHINE);
    assert_eq!([call, poll, trap].map(|inst| allocation.references(inst)), [&[0, 1][..], &[0, 3], &[]]);
    // The copy in a register follows the collector's change to the slot.
    let reload = Move { from: Stack(0), to: allocation.locations(last)[0], size: 8 };
    assert!(allocation.slow_path_exit(poll).contains(&reload));
}

#[test]
fn a9_edge_moves_go_before_a_jump_or_after_a_branch() {
    let mut function = Function::with_entry();
    let [value, other] = [INT; 2].map(|kind| function.value(kind));
    let branch = function.op(&[read(value)]);
    function.add_edge(1, [value]);
    function.add_edge(2, []);
    function.add_block(false);
    let copy = function.param(INT);
    let first = function.op(&[read(copy), read(value)]);
    let quiet = function.jump(3, &[other]);
    function.call();
    let reloading = function.jump(3, &[other]);
    let merged = function.param(INT);
    let last = function.op(&[read(merged), read(value)]);
    let allocation = function.finish(MACHINE);
    assert!(
        allocation.moves_before(branch).iter().all(|step| is_stack(step.to)),
        "only the store of a result"
    );
    assert_eq!([first, quiet, reloading, last].map(|inst| allocation.moves_before(inst).len()), [1, 0, 2, 0]);
}

#[test]
fn a10_stores_come_before_the_next_parallel_move_and_idle_moves_vanish() {
    let mut function = Function::with_entry();
    let [stays, leaves] = [1, 2].map(|number| function.argument(INT, Incoming::Register(r(number))));
    let constant = function.add_var(CONSTANT);
    let arguments =
        [(stays, 1), (constant, 2), (leaves, 3)].map(|(var, number)| read_as(var, Fixed(r(number))));
    let call = function.at(Safepoint::Call, &arguments);
    function.read_all(&[leaves]);
    let allocation = function.finish(MACHINE);
    let expected = [
        (Register(r(2)), Stack(0)),
        (Register(r(2)), Register(r(3))),
        (Location::Constant(constant), Register(r(2))),
    ];
    assert_eq!(allocation.moves_before(call), expected.map(|(from, to)| Move { from, to, size: 4 }));
}

#[test]
fn a11_cycles_break_by_the_scratch_register_or_a_spare_slot() {
    let mut function = Function::with_entry();
    let values = [0, 1, 2].map(|number| function.argument(LONG, Incoming::Register(r(number))));
    let rotated =
        function.op(&[0, 1, 2].map(|index| read_as(values[index], Fixed(r((index as u8 + 1) % 3)))));
    function.jump(1, &values[..2]);
    let [left, right] = [LONG; 2].map(|kind| function.param(kind));
    function.call();
    let swap = function.jump(1, &[right, left]);
    let allocation = function.finish(MACHINE);
    let moves = allocation.moves_before(rotated);
    assert_eq!((moves.len(), moves[0].to, moves[3].from), (4, Register(r(15)), Register(r(15))));
    let (moves, spare) = (allocation.moves_before(swap), Stack(allocation.frame.slots.end - 8));
    assert_eq!((moves.len(), moves[1].to, moves[4].from), (6, spare, spare));
}

#[test]
fn a12_a_handler_finds_everything_in_slots() {
    let mut function = Function::with_entry();
    let [live, passed] = [REFERENCE; 2].map(|kind| function.value(kind));
    function.begin_guarded();
    let trap = function.at(Safepoint::Trap, &[]);
    function.op(&[]);
    let [bare, passing] = [function.add_catch_edge(1, []), function.add_catch_edge(2, [passed])];
    function.add_block(true);
    let handler = function.op(&[read_as(live, Constraint::Anywhere)]);
    function.add_block(true);
    let (exception, param) =
        (function.argument(REFERENCE, Incoming::Register(r(0))), function.param(REFERENCE));
    let other = function.op(&[read(exception), read_as(param, Constraint::Anywhere)]);
    let allocation = function.finish(MACHINE);
    assert_eq!((allocation.references(trap), allocation.locations(handler)), (&[0, 1][..], &[Stack(0)][..]));
    assert_eq!(allocation.locations(other), [Register(r(0)), Stack(16)]);
    assert_eq!(allocation.landing_moves(bare), []);
    let stub = allocation.landing_moves(passing);
    assert_eq!((stub.len(), stub[0].from, stub[1].to), (2, Stack(8), Stack(16)));
}

#[test]
fn a13_a_loop_with_two_entries_needs_no_special_case() {
    let mut function = Function::with_entry();
    let mut values = [REFERENCE; 6].map(|kind| function.value(kind)).to_vec();
    values.push(function.add_var(CONSTANT));
    function.branch(values[0], [1, 2]);
    function.jump(3, &[]);
    function.jump(4, &[]);
    function.read_all(&values[..3]);
    let poll = function.at(Safepoint::SlowPath, &[]);
    function.jump(4, &[]);
    function.read_all(&values[3..]);
    function.branch(values[0], [5, 6]);
    function.jump(3, &[]);
    assert_eq!(function.finish(limited(3)).references(poll).len(), 6);
    assert_eq!(
        Allocator::default().allocate(&function, &MACHINE).frame.slots,
        0..0,
        "nothing is forced to a slot"
    );
}
