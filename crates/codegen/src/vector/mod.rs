//! Vector code for innermost loops that have one path and walk arrays of primitives upwards.
//!
//! The loop itself stays as it is. Before it come guards, which count the iterations that are sure to pass all of its
//! exits and traps, and a kernel, which runs as many of those as fill whole vectors. The loop then does the rest, so
//! every exception is thrown by scalar code, after exactly the right stores.
//!
//! A kernel is one machine instruction with no safepoint, so neither the IR nor the allocator knows of vectors.

mod guards;
mod kernel;
mod lanes;
mod reduction;
mod survey;

use cortado_ir::{Body, Heat};

#[cfg(test)]
pub use self::kernel::lanewise_operations;
pub use self::kernel::{Kernel, Lane, Operation, Source, Step, Stream};
use self::survey::Survey;
use crate::layout::Layout;
use crate::{Options, Target};

/// With more lanes, too much of a short array would be left to the scalar loop.
const MAX_LANES: u8 = 16;

/// Gives the kernels that the body's new [`cortado_ir::low::Low::Kernel`]s name. If there are any, the layout is stale.
pub fn vectorize(body: &mut Body, layout: &Layout, options: &Options) -> Vec<Kernel> {
    let vector_size = match options.target {
        _ if !options.vectorizes || body.heat == Heat::Cold => return Vec::new(),
        Target::X86_64 if options.is_x86_64_v3() => 32,
        Target::Aarch64 => 16,
        Target::X86_64 | Target::Armv7 => return Vec::new(),
    };
    // All are surveyed first, while the layout describes the body.
    let surveys: Vec<_> = layout.loops.iter().filter_map(|id| survey::survey(body, layout, id)).collect();
    let is_remainder =
        |survey: &&Survey| surveys.iter().any(|earlier| survey.finishes(body, layout, earlier));
    let wanted: Vec<_> =
        surveys.iter().filter(|survey| !is_remainder(survey)).take(u16::MAX.into()).collect();
    let mut kernels = Vec::new();
    for survey in wanted {
        let mut widths = [Lane::Byte, Lane::Short, Lane::Int, Lane::Long].into_iter();
        let plan = widths
            .find_map(|lane| lanes::plan(body, survey, lane, (vector_size / lane.size()).min(MAX_LANES)));
        if let Some(plan) = plan {
            guards::insert(body, survey, &plan, kernels.len() as u16);
            kernels.push(plan.kernel);
        }
    }
    kernels
}
