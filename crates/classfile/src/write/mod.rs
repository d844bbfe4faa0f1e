//! SSA to a `Code` attribute.
//!
//! In order: decide how values cross merges, lay out blocks, schedule the operand stack, allocate locals,
//! plan edge moves, emit, and derive frames, try ranges and debug tables from what was emitted.

mod afresh;
mod assembler;
mod dead_locals;
mod debug_info;
mod emit;
mod frames;
mod inference;
mod jumps;
mod layout;
mod listing;
mod locals;
mod merges;
mod plan;
mod ranges;
mod schedule;
mod selects;
mod steps;
mod type_annotations;

use cortado_ir::{Body, Catch, Cfg, Op, refill};

pub(crate) use self::assembler::Assembler;
use self::dead_locals::{DeadLocals, Flow};
pub(crate) use self::debug_info::write_variables;
use self::emit::{Emission, Emitter};
use self::jumps::Outcome;
use self::layout::Layout;
use self::locals::Locals;
use self::merges::Merges;
use self::plan::{Inputs, Plan};
use self::schedule::Scheduler;
use self::steps::Steps;
use self::type_annotations::Retargeting;
use crate::code::{Code, Detail, FRAMES_VERSION, MAX_CODE_LENGTH, VariableRow};
use crate::pool::{Item, PoolFull};
use crate::read::Provenance;

/// Why a body cannot be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unfit {
    /// A frame needs a type that depends on a class we do not have.
    MissingClass,
    /// It passes a limit of the class-file format.
    TooLarge,
}

impl std::fmt::Display for Unfit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::MissingClass => "its frames depend on a class that is missing",
            Self::TooLarge => "it is too large for a class file",
        })
    }
}

impl From<PoolFull> for Unfit {
    fn from(_: PoolFull) -> Self {
        Self::TooLarge
    }
}

/// The sizes of a `Code` attribute that was written.
#[derive(Clone, Copy, Debug)]
pub struct Sizes {
    pub code_length: usize,
    /// Comparable with [`Code::size_without_variables`]. It includes what the constant pool gained.
    pub without_variables: usize,
    /// Of the tables of local variables.
    pub variables: usize,
}

/// Memory that one thread reuses for every method that it writes.
#[derive(Default)]
pub struct Writer {
    cfg: Cfg,
    merges: Merges,
    layout: Layout,
    scheduler: Scheduler,
    steps: Steps,
    locals: Locals,
    plan: Plan,
    emission: Emission,
    dead_locals: DeadLocals,
}

impl Writer {
    /// Replays the last method's allocation of locals symbolically.
    pub fn check_allocation(&self) -> Result<(), Vec<String>> {
        cortado_regalloc::check(&self.locals.function, |var| self.locals.slots.slot(var))
    }

    /// Appends the attribute that replaces `code`. On failure the caller discards what was appended.
    pub(crate) fn write<'a>(
        &mut self,
        body: &mut Body,
        code: &Code<'a>,
        provenance: &Provenance,
        asm: &mut Assembler<'_, '_, 'a>,
    ) -> Result<Sizes, Unfit> {
        for &(param, ty) in &provenance.untrusted_types {
            if let Op::Param(declared) = &mut body[param].op {
                *declared = Some(ty);
            }
        }
        let (start, pool_bytes) = (asm.out.len(), asm.pool.appended_bytes());
        let length_at = asm.out.begin_attribute(code.attribute.name_index);
        let code_length = self.write_instructions(body, code.class_version, false, asm)?;
        let count_at = asm.out.reserve_u16();
        let mut count = self.write_details(body, code, provenance, asm)?;
        let without_variables = asm.out.len() - start + (asm.pool.appended_bytes() - pool_bytes);
        let variables_start = asm.out.len();
        count += self.write_variable_tables(body, code, code_length, asm)?;
        asm.out.set_u16(count_at, count);
        asm.out.end_attribute(length_at);
        Ok(Sizes { code_length, without_variables, variables: asm.out.len() - variables_start })
    }

    /// The attribute from `max_stack` to the exception table. Returns the length of the code.
    /// `shortens_frames` spends time on making the frames small.
    fn write_instructions(
        &mut self,
        body: &mut Body,
        class_version: u16,
        shortens_frames: bool,
        asm: &mut Assembler,
    ) -> Result<usize, Unfit> {
        self.prepare(body, shortens_frames, asm);
        self.scheduler.run(body, &self.layout, &self.merges, &mut self.steps);
        let shortens_frames = shortens_frames && self.layout.order.len() > 1;
        let may_infer = class_version <= FRAMES_VERSION && self.layout.order.len() > 1;
        self.locals.allocate(
            body,
            (&self.layout, &self.merges, &self.steps),
            may_infer.then_some(asm.pool.classes),
            shortens_frames.then_some(&self.cfg),
        )?;
        let max_stack_at = asm.out.reserve_u16();
        asm.out.u16(self.locals.slots.count());
        asm.out.u32(0);
        let has_handlers = self.layout.order.iter().any(|&block| self.cfg.is_handler(body, block));
        let code_length = self.write_code(body, has_handlers || shortens_frames, !shortens_frames, asm)?;
        let Emission { ranges, frames, frame_of, .. } = &mut self.emission;
        if shortens_frames {
            let flow = Flow { events: &ranges.events, plan: &self.plan, frame_of };
            self.dead_locals.list(frames, &flow, self.locals.slots.count());
        }
        if has_handlers {
            ranges.compute(body, &self.plan, frames, |label| frame_of[label], self.locals.slots.count());
        }
        asm.out.set_u16(max_stack_at, u16::try_from(self.emission.max_stack).map_err(|_| Unfit::TooLarge)?);
        asm.out.set_u32(max_stack_at + 4, code_length as u32);
        self.write_exception_table(asm)?;
        Ok(code_length)
    }

    fn prepare(&mut self, body: &mut Body, shortens_frames: bool, asm: &Assembler) {
        body.prune_catch_edges();
        selects::expand_selects(body);
        self.cfg.compute(body);
        body.remove_unreachable(&self.cfg);
        for &block in self.cfg.reverse_postorder() {
            // Only the second operand of a branch can be implied.
            let terminator = body[block].terminator;
            if let (Op::If(condition), &[left, _]) = (body[terminator].op, body.operands(terminator))
                && body.constant(left).is_some()
            {
                let operands = body[terminator].operands;
                body[terminator].op = Op::If(condition.swapped());
                body[operands].reverse();
            }
        }
        inference::infer_parameter_types(body, &self.cfg, asm.pool.classes);
        inference::widen_arrays(body, asm.pool.classes);
        self.layout.note_source_order(body);
        if self.merges.prepare(body, &self.cfg, &mut self.layout) {
            self.cfg.compute(body);
        }
        // A value that waits on the stack across a merge makes its frames full ones: a store and a load cost less.
        let is_barrier = |block| shortens_frames && self.cfg.incoming(block).len() > 1;
        self.layout.compute(body, &self.cfg, is_barrier);
    }

    /// Emits until every jump reaches its target, which is at once unless the code passes 32 KiB.
    fn write_code(
        &mut self,
        body: &Body,
        notes_events: bool,
        lists_arguments: bool,
        asm: &mut Assembler,
    ) -> Result<usize, Unfit> {
        let inputs =
            Inputs { body, cfg: &self.cfg, layout: &self.layout, merges: &self.merges, locals: &self.locals };
        let origin = asm.out.len();
        refill(&mut self.plan.is_far_branch, self.layout.order.len(), false);
        self.plan.compute(&inputs);
        self.emission.jumps.forget_distances();
        loop {
            let (steps, plan, e) = (&self.steps, &self.plan, &mut self.emission);
            Emitter { inputs: &inputs, body, steps, plan, asm, e, origin, notes_events, lists_arguments }
                .emit()?;
            if asm.out.len() - origin > MAX_CODE_LENGTH {
                return Err(Unfit::TooLarge);
            }
            match self.emission.jumps.fill(asm.out) {
                Outcome::Filled => return Ok(asm.out.len() - origin),
                Outcome::Widened => {}
                Outcome::FarBranches(places) => {
                    places.into_iter().for_each(|place| self.plan.is_far_branch[place] = true);
                    self.plan.compute(&inputs);
                    self.emission.jumps.forget_distances();
                }
            }
            asm.out.truncate(origin);
        }
    }

    fn write_exception_table(&self, asm: &mut Assembler) -> Result<(), Unfit> {
        let Emission { ranges, jumps, .. } = &self.emission;
        asm.out.u16(u16::try_from(ranges.table.len()).map_err(|_| Unfit::TooLarge)?);
        for range in &ranges.table {
            for offset in [range.offsets.start, range.offsets.end, jumps.offset(range.handler)] {
                asm.out.u16(offset as u16);
            }
            match range.catch {
                Catch::Class(ty) => asm.out.index(asm.pool.index_of(Item::Class(ty))?),
                Catch::All | Catch::Nothing => asm.out.u16(0),
            }
        }
        Ok(())
    }

    /// Returns how many attributes it wrote.
    fn write_details<'a>(
        &mut self,
        body: &Body,
        code: &Code<'a>,
        provenance: &Provenance,
        asm: &mut Assembler<'_, '_, 'a>,
    ) -> Result<u16, Unfit> {
        let mut count = 0;
        // Code that did without frames has the JVM infer types for its whole class.
        let needs_frames = code.class_version > FRAMES_VERSION
            || code.class_version == FRAMES_VERSION && (code.frames().is_some() || !provenance.has_merges);
        if needs_frames && self.emission.frames.frames.len() > 1 {
            let name = code.name_of(Detail::Frames).map_or_else(|| asm.pool.utf8(b"StackMapTable"), Ok)?;
            self.emission.frames.write(name, asm.out, asm.pool)?;
            count += 1;
        }
        if let Some(name) = code.name_of(Detail::Lines).filter(|_| !self.emission.lines.is_empty()) {
            self.emission.lines.write(name, asm.out);
            count += 1;
        }
        for attribute in code.details(Detail::TypeAnnotations) {
            let inputs = &Inputs {
                body,
                cfg: &self.cfg,
                layout: &self.layout,
                merges: &self.merges,
                locals: &self.locals,
            };
            let start = asm.out.len();
            let retargeting =
                Retargeting { code, entries: asm.pool.entries, provenance, inputs, emission: &self.emission };
            match retargeting.write(attribute, asm.out) {
                Ok(()) => count += 1,
                // Nothing could read it before, either.
                Err(_) => asm.out.truncate(start),
            }
        }
        Ok(count)
    }

    /// The offset from which the slot of an argument may hold something else.
    fn argument_end(&self, slot: u16, code_length: usize) -> u16 {
        self.emission.argument_ends[usize::from(slot)].min(code_length) as u16
    }

    fn write_variable_tables(
        &self,
        body: &Body,
        code: &Code,
        length: usize,
        asm: &mut Assembler,
    ) -> Result<u16, Unfit> {
        let mut count = 0;
        for detail in [Detail::Variables, Detail::VariableTypes] {
            count += if body.locals.is_empty() {
                let rows = code.parameters(detail, asm.pool.entries).into_iter().map(|row| VariableRow {
                    start: 0,
                    length: self.argument_end(row.slot, length),
                    ..row
                });
                write_variables(asm.out, code.name_of(detail), rows)?
            } else {
                let rows = self.emission.variables.rows(body, detail, asm.pool)?;
                write_variables(asm.out, code.name_of(detail), rows)?
            };
        }
        Ok(count)
    }
}
