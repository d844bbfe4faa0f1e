//! What all fuzz targets share: one thread, and a bound on the memory of one input.

use std::alloc::System;

use cap::Cap;

/// Names are interned for the life of the process, so its size says little. This bounds what one input adds.
const MEMORY_PER_INPUT: usize = 512 << 20;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// Coverage can be repeated only if parallel iterators stay on the fuzzer's thread.
pub fn start() {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
}

/// Runs `work`, and aborts if it takes too much memory. Refusing the input is no fault.
pub fn bounded(work: impl FnOnce() -> cortado_model::Result<()>) {
    ALLOCATOR.set_limit(ALLOCATOR.allocated() + MEMORY_PER_INPUT).unwrap();
    if let Err(refusal) = work() {
        assert!(!refusal.to_string().is_empty());
    }
}
