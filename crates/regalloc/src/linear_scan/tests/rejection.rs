//! The checker must object to each way in which an allocation can be wrong.

use super::generator::generate;
use super::lists::Lists;
use super::*;

/// A reference and a long cross a guarded call, and another reference a poll.
fn sample() -> (Function, Allocation) {
    let mut function = Function::with_entry();
    let [object, number] = [REFERENCE, LONG].map(|kind| function.value(kind));
    function.begin_guarded();
    function.at(Safepoint::Call, &[read_as(number, Constraint::Fixed(r(5)))]);
    let young = function.value(REFERENCE);
    function.at(Safepoint::SlowPath, &[read_as(young, Constraint::SlowPathRegister(r(7)))]);
    let [sum, temporary] = [LONG; 2].map(|kind| function.add_var(kind));
    let temporary = Operand::new(temporary, Role::Temporary, Constraint::Register);
    function.op(&[read(number), read(young), def_as(sum, Constraint::SameAs(0)), temporary]);
    function.op(&[read(object)]);
    function.add_catch_edge(1, [object]);
    function.add_block(true);
    let (exception, param) =
        (function.argument(REFERENCE, Incoming::Register(r(0))), function.param(REFERENCE));
    function.read_all(&[exception, param]);
    let allocation = function.finish(MACHINE);
    (function, allocation)
}

const CALL: usize = 2;
const POLL: usize = 4;
const ADD: usize = 5;

#[track_caller]
fn rejects(complaint: &str, spoil: impl FnOnce(&mut Allocation)) {
    let (function, mut allocation) = sample();
    spoil(&mut allocation);
    let errors = check(&function, &MACHINE, &allocation).expect_err("the allocation is wrong");
    assert!(errors.iter().any(|error| error.contains(complaint)), "{errors:?}");
}

/// Replaces one of the first `count` lists.
fn replace<T: Copy>(lists: &mut Lists<T>, count: usize, list: usize, items: &[T]) {
    let old = std::mem::take(lists);
    for number in 0..count {
        lists.items.extend(if number == list { items } else { old.get(number) });
        lists.close();
    }
}

const INSTS: usize = 10;

#[test]
fn a_missing_store_or_reload() {
    for inst in [1, ADD] {
        rejects("may not hold", |allocation| replace(&mut allocation.moves, INSTS, inst, &[]));
    }
}

#[test]
fn a_move_that_is_too_narrow_or_outside_the_frame() {
    rejects("may not hold", |allocation| allocation.moves.get_mut(1)[0].size = 4);
    rejects("no slot of the frame", |allocation| allocation.frame.size = 16);
    rejects("does not suit", |allocation| allocation.frame.size += 8);
}

#[test]
fn a_map_without_a_live_reference() {
    rejects("may not hold var", |allocation| replace(&mut allocation.references, INSTS, CALL, &[]));
    rejects("may not hold var", |allocation| replace(&mut allocation.references, INSTS, POLL, &[0]));
}

#[test]
fn a_map_with_a_number_or_an_unwritten_word() {
    for word in [1, 2] {
        rejects("of the map", |allocation| replace(&mut allocation.references, INSTS, CALL, &[0, word]));
    }
}

#[test]
fn a_slow_path_that_loses_a_register_or_an_argument() {
    rejects("may not hold", |allocation| replace(&mut allocation.slow_path_exits, INSTS, POLL, &[]));
    rejects("r7", |allocation| allocation.slow_path_entries.get_mut(POLL)[1].to = Location::Register(r(8)));
}

#[test]
fn a_broken_constraint() {
    let elsewhere = Location::Register(r(9));
    rejects("may not be in", |allocation| allocation.locations.get_mut(CALL)[0] = elsewhere);
    rejects("may not be in", |allocation| allocation.locations.get_mut(ADD)[2] = elsewhere);
    rejects("may not be in", |allocation| allocation.locations.get_mut(ADD)[3] = Location::Register(r(15)));
    rejects("may not hold", |allocation| allocation.locations.get_mut(ADD)[3] = allocation.locations(ADD)[1]);
}

#[test]
fn a_landing_stub_that_is_missing_or_destroys_the_exception() {
    rejects("may not hold", |allocation| replace(&mut allocation.landings, 1, 0, &[]));
    rejects("overwrites the exception", |allocation| {
        let stub = allocation.landings.get_mut(0);
        (stub[0].to, stub[1].from) = (Location::Register(r(0)), Location::Register(r(0)));
    });
}

#[test]
fn any_word_left_out_of_the_maps_of_random_calls() {
    let mut tried = 0;
    for seed in 0..600 {
        let function = generate(seed, 8);
        // Where no edge passes a variable on or keeps it for a handler, a live reference is one that is read.
        if function.block_count() > 1 {
            continue;
        }
        let allocation = Allocator::default().allocate(&function, &MACHINE).clone();
        for inst in (0..function.inst_count()).filter(|&inst| !allocation.references(inst).is_empty()) {
            let mut spoiled = allocation.clone();
            replace(&mut spoiled.references, function.inst_count(), inst, &allocation.references(inst)[1..]);
            assert!(check(&function, &MACHINE, &spoiled).is_err(), "seed {seed}, instruction {inst}");
            tried += 1;
        }
    }
    assert!(tried > 20, "{tried}");
}
