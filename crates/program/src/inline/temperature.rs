//! A guess at how often each method runs, for a build without a profile.
//!
//! The program's own methods start warm, and each passes its temperature on to its callees, times the call's
//! frequency. So the library is warm where the program's loops use it, and cold elsewhere.

use std::collections::BinaryHeap;

use super::summary::Summary;

/// Where recursion, and nests of calls in loops, level off.
const HOTTEST: f32 = 2048.0;
/// A method passes on only a rise by this factor, which bounds the work.
const LEAST_RISE: f32 = 1.25;
const COLDEST: f32 = 0.5;
/// What calling itself multiplies a method's temperature by.
const RECURSION: f32 = 8.0;
/// A guessed frequency below this leads to a throw, or from one.
const EXCEPTIONAL: f32 = 1e-4;

/// Guessed frequencies are taken less seriously the further they are from 1: the likelier of many branches is
/// not known, and few nests of loops are as busy as they are deep.
pub(super) fn softened(frequency: f32) -> f32 {
    match frequency {
        ..EXCEPTIONAL => 0.0,
        ..1.0 => frequency.sqrt(),
        _ => frequency.powf(0.7),
    }
}

/// `temperatures` has those that the methods start with.
pub(super) fn spread(summaries: &[Summary], temperatures: &mut [f32]) {
    let with_recursion = |index: usize, temperature: f32| {
        let is_recursive = summaries[index].calls.iter().any(|call| call.callee as usize == index);
        (if is_recursive { temperature * RECURSION } else { temperature }).min(HOTTEST)
    };
    let mut pending = BinaryHeap::new();
    for (index, temperature) in temperatures.iter_mut().enumerate().filter(|(_, it)| **it > 0.0) {
        *temperature = with_recursion(index, *temperature);
        // Positive floats are ordered as their bits are.
        pending.push((temperature.to_bits(), index));
    }
    while let Some((bits, index)) = pending.pop() {
        if bits != temperatures[index].to_bits() {
            continue;
        }
        for call in summaries[index].calls.iter().filter(|call| call.callee as usize != index) {
            let (callee, passed) = (call.callee as usize, temperatures[index] * softened(call.frequency));
            if passed >= COLDEST && passed.min(HOTTEST) > temperatures[callee] * LEAST_RISE {
                temperatures[callee] = with_recursion(callee, passed);
                pending.push((temperatures[callee].to_bits(), callee));
            }
        }
    }
}
