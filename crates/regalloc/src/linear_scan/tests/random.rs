//! Random and very large functions, judged by the checker.

use super::generator::generate;
use super::*;

/// `CORTADO_SEEDS` asks for a longer run.
fn survives(machine: Machine) {
    let seeds = std::env::var("CORTADO_SEEDS").map_or(250, |count| count.parse().expect("a number of seeds"));
    let mut allocator = Allocator::default();
    for seed in 0..seeds {
        let function = generate(seed, machine.word_size as u8);
        assert_eq!(
            check(&function, &machine, allocator.allocate(&function, &machine)),
            Ok(()),
            "seed {seed}"
        );
    }
}

#[test]
fn with_all_registers() {
    survives(MACHINE);
}

#[test]
fn with_five_registers() {
    survives(limited(5));
}

#[test]
fn with_two_registers() {
    survives(limited(2));
}

#[test]
fn with_words_of_four_bytes() {
    survives(Machine { word_size: 4, return_address_size: 4, stack_alignment: 8, ..limited(7) });
}

#[test]
fn an_allocator_forgets_the_function_before() {
    let mut used = Allocator::default();
    for seed in 0..50 {
        let (function, mut new) = (generate(seed, 8), Allocator::default());
        let [left, right] = [&mut used, &mut new].map(|allocator| allocator.allocate(&function, &MACHINE));
        assert_eq!((&left.frame, &left.moves.items), (&right.frame, &right.moves.items));
        assert_eq!(left.locations.items, right.locations.items);
    }
}

/// Each step leaves a value that only a cold block at the end reads: a hole in as many intervals as there
/// are steps. Anything quadratic would take minutes.
#[test]
fn a_function_of_many_thousand_blocks_keeps_a_small_frame() {
    const STEPS: usize = 20_000;
    let mut function = Function::with_entry();
    let (object, constant) = (function.value(REFERENCE), function.add_var(CONSTANT));
    let mut values = Vec::new();
    for step in 0..STEPS {
        let value = function.add_var(REFERENCE);
        function.op(&[read(object), read(constant), def(value)]);
        function.call();
        function.branch(value, [step + 1, STEPS + 1 + step]);
        values.push(value);
    }
    for value in values {
        function.op(&[]);
        function.add_block(true);
        function.at(Safepoint::Call, &[read_as(value, Constraint::Fixed(r(3)))]);
    }
    assert!(function.finish(MACHINE).frame.size < 1024);
}
