//! A guess at how often each method runs, for a build without a profile.
//!
//! The program's own methods start warm, and each passes its temperature on to its callees, times the call's
//! frequency. So the library is warm where the program's loops use it, and cold elsewhere.

use std::collections::BinaryHeap;

use cortado_ir::Body;
use cortado_model::MethodRef;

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

/// How much hotter than at its door the library may get. Without this, a cycle of its calls heats all that it reaches.
fn library_gain(method: MethodRef) -> f32 {
    const BUSY: [&[u8]; 7] = [
        b"java/lang",
        b"java/util",
        b"java/io",
        b"java/nio",
        b"java/math",
        b"sun/nio/cs",
        b"jdk/internal/util",
    ];
    if BUSY.iter().any(|prefix| method.owner.package().starts_with(prefix)) { 16.0 } else { 1.0 }
}

/// `temperatures` has those that the methods start with, which are 0 in the library. Past the world's bodies, it has
/// those of the virtual calls.
pub(super) fn spread(bodies: &[Body], summaries: &[Summary], temperatures: &mut [f32]) {
    let is_own: Vec<bool> = temperatures.iter().map(|&temperature| temperature > 0.0).collect();
    let with_recursion = |index: usize, temperature: f32| {
        let is_recursive = summaries[index].calls.iter().any(|call| call.callee as usize == index);
        (if is_recursive { temperature * RECURSION } else { temperature }).min(HOTTEST)
    };
    // For each method, the temperature with which the program's code was left on the way to it.
    let (mut pending, mut doors) = (BinaryHeap::new(), vec![0.0; temperatures.len()]);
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
            let door = if is_own[index] { passed } else { doors[index] };
            let gain = bodies.get(callee).filter(|_| !is_own[callee]).map(|body| library_gain(body.method));
            let raised = with_recursion(callee, passed).min(gain.map_or(HOTTEST, |gain| door * gain));
            if passed >= COLDEST && passed.min(raised) > temperatures[callee] * LEAST_RISE {
                (temperatures[callee], doors[callee]) = (raised, door);
                pending.push((raised.to_bits(), callee));
            }
        }
    }
}
