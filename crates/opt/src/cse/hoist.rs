//! Moves what does not change in a loop to its preheader. It is part of the walk because a cleared check holds
//! only at its place: all of them are proved again from the facts at the end of the preheader.
//!
//! Outer loops come first, so an instruction leaves as many loops as it can in one move.

use cortado_ir::{
    AliasClass, Binary, Block, CallEffect, Checks, Invoke, Loop, Memory, Op, StaticType, Value,
};
use cortado_model::Shape;

use super::Walk;
use crate::linkage;
use crate::platform::Intrinsic;
use crate::rewrites::Rewrite;

/// A loop that writes more alias classes than this counts as writing all.
const WRITE_LIMIT: usize = 32;
/// Values that one loop may hoist. Each takes a register for the whole loop, or is reloaded from the frame.
const HOIST_LIMIT: usize = 24;

impl Walk<'_, '_> {
    /// Does nothing unless the current block, whose instructions have been visited, is a preheader.
    pub fn hoist(&mut self) {
        let Some(id) = self.cx.graph.nest.entered_from(self.body, &self.cx.graph.cfg, self.block) else {
            return;
        };
        let has_barrier = self.find_writes(id);
        let mut budget = HOIST_LIMIT;
        for index in 0..self.cx.graph.nest.blocks(id).len() {
            let graph = &*self.cx.graph;
            let block = graph.nest.blocks(id)[index];
            let always_runs = graph.nest.always_runs(&graph.cfg, &graph.dominators, id, block);
            // Around calls, a value that may not be needed is not worth its spill.
            if has_barrier && !always_runs {
                continue;
            }
            // Until the header has had an effect, an instruction runs first in any case, and may fail.
            let mut is_leading = index == 0;
            for position in 0..self.body[block].instructions.len() {
                let value = self.body[block].instructions[position];
                let is_guarded = self.body.exit(block) == Op::Try(value);
                let is_exact = is_leading && !is_guarded && !self.body[value].checks.contains(Checks::INIT);
                if budget > 0
                    && self.is_invariant(id, value, has_barrier, always_runs)
                    && (is_exact || self.is_safe_here(value))
                    && self.cx.rewrites.allow(Rewrite::Hoist)
                {
                    self.move_here(value, is_exact);
                    budget -= usize::from(!self.body.is_gone(value));
                } else {
                    is_leading &= self.body.effects(value).is_removable();
                }
            }
            self.drop_moved(block);
        }
    }

    /// Lists the alias classes that the loop writes. Returns whether it may write any other.
    fn find_writes(&mut self, id: Loop) -> bool {
        let (body, written) = (&*self.body, &mut self.state.written);
        written.clear();
        for &value in self.cx.graph.nest.blocks(id).iter().flat_map(|&block| &body[block].instructions) {
            match body.effects(value).memory {
                Memory::Barrier => return true,
                Memory::Write(_) if written.len() == WRITE_LIMIT => return true,
                Memory::Write(class) if !written.contains(&class) => written.push(class),
                _ => {}
            }
        }
        false
    }

    /// Whether the instruction gives the same result in every iteration, and is worth a register.
    fn is_invariant(&self, id: Loop, value: Value, has_barrier: bool, always_runs: bool) -> bool {
        let body = &*self.body;
        let is_unwritten = |class: AliasClass| !has_barrier && !self.state.written.contains(&class);
        let may_move = match body[value].op {
            Op::Binary(Binary::Div | Binary::Rem) | Op::InstanceOf(_) => always_runs,
            Op::Binary(_) | Op::Negate | Op::Convert(_) => true,
            Op::ArrayLength | Op::CheckCast(_) | Op::NullCheck => true,
            Op::Invoke(invoke, CallEffect::Pure, method) => {
                always_runs && Intrinsic::of(invoke, method).is_some()
            }
            Op::GetField(_) | Op::GetStatic(_) | Op::ArrayLoad(_) => match body.effects(value).memory {
                Memory::Read(class) => {
                    is_unwritten(class) || linkage::is_invariant(self.cx.program, body, value)
                }
                _ => false,
            },
            // Comparisons stay beside the branch or select that takes them from the flags.
            _ => false,
        };
        may_move
            && body.operands(value).iter().all(|&operand| self.cx.graph.nest.is_outside(body, id, operand))
    }

    /// Whether the instruction may run at the end of the current block even if the loop would not have run it.
    fn is_safe_here(&mut self, value: Value) -> bool {
        self.body.resolve_list(self.body[value].operands);
        let (body, data) = (&*self.body, self.body[value]);
        // A call that was made direct may have left its receiver with a type that says too little.
        let has_type = match (data.op, body.operands(value)) {
            (Op::GetField(field), &[object]) => {
                field.declaration.is_some_and(|declared| self.passes_as(object, declared.holder))
            }
            (Op::ArrayLength | Op::ArrayLoad(_), &[array, ..]) => match body.static_type(array) {
                StaticType::Of(ty) => matches!(ty.shape, Shape::Array(_)),
                StaticType::Null | StaticType::Unknown => false,
            },
            (Op::Invoke(invoke, _, method), &[receiver, ..]) if invoke != Invoke::Static => {
                self.passes_as(receiver, method.owner)
            }
            (Op::CheckCast(ty) | Op::InstanceOf(ty), _) => self.cx.program.is_loadable(ty),
            _ => true,
        };
        let needed = match data.op {
            // The platform's pure methods need no initialization.
            Op::Invoke(Invoke::Static, ..) => Checks::empty(),
            op => op.checks(data.kind) - Checks::LINK,
        };
        has_type && !data.checks.contains(Checks::LINK) && self.provable(value, needed) == needed
    }

    fn move_here(&mut self, value: Value, keeps_checks: bool) {
        self.body[value].block = self.block;
        if !keeps_checks {
            self.body[value].checks = Checks::empty();
        }
        self.body[self.block].instructions.push(value);
        if let Some(lesson) = self.visit(value) {
            self.learn(lesson);
        }
    }

    fn drop_moved(&mut self, block: Block) {
        let mut instructions = std::mem::take(&mut self.body[block].instructions);
        instructions.retain(|&value| self.body[value].block == block);
        self.body[block].instructions = instructions;
    }
}
