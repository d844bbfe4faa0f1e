//! Which calls are inlined, and the whole-program optimization of one method.
//!
//! A callee's body is the one that the analysis kept, and its own calls are offered in turn. So methods
//! can be optimized in any order, on any thread, with the same result.

use cortado_ir::{Body, Invoke, Op, Value};
use cortado_model::MethodRef;
use cortado_opt::{CallContext, Pipeline};

use crate::{ClosedWorld, Scratch, Targets};

/// Callees of at most this many instructions and branches are no larger than their call.
const TINY: usize = 3;
/// Outside loops: the library is mostly cold, and the program's own code is what its user cares about.
const SMALL_IN_LIBRARY: usize = 7;
const SMALL_IN_PROGRAM: usize = 24;
const IN_LIBRARY_LOOP: usize = 16;
const IN_PROGRAM_LOOP: usize = 70;
const DEPTH_LIMIT: u32 = 8;
/// Past this many instructions a caller takes only tiny callees, and past four times as many, none.
const CALLER_LIMIT: usize = 1200;

impl ClosedWorld<'_> {
    /// Leaves the optimized method in `scratch.body`.
    pub fn optimize(
        &self,
        body: &Body,
        scratch: &mut Scratch,
        after_pass: &mut dyn FnMut(&'static str, &Body),
    ) {
        scratch.body.clone_from(body);
        let is_program = self.universe.get(body.method.owner).is_some_and(crate::Class::is_program);
        let choose = |caller: &Body, target: MethodRef, context: CallContext| {
            let callee = self.body(target)?;
            let is_recursive = context.depth > 0 && callee.method == caller.method;
            (!is_recursive && weighs_at_most(callee, allowance(caller, context, is_program)))
                .then_some(callee)
        };
        let mut indirect = Vec::new();
        scratch.inliner.run(&mut scratch.body, &mut |caller, call, context| {
            let target = self.only_target(caller, call);
            indirect.extend((target.is_none() && (is_program || context.loop_depth > 0)).then_some(call));
            choose(caller, target?, context)
        });
        self.finish_round(scratch, after_pass);
        // The optimizer may have found a receiver's class, such as a lambda's. The other calls had their turn.
        indirect.retain(|&call| matches!(scratch.body[call].op, Op::Invoke(Invoke::Special, ..)));
        let mut choose_again = |caller: &Body, call: Value, context: CallContext| {
            let is_new = context.depth > 0 || indirect.contains(&call);
            choose(caller, self.only_target(caller, call).filter(|_| is_new)?, context)
        };
        if !indirect.is_empty() && scratch.inliner.run(&mut scratch.body, &mut choose_again) {
            self.finish_round(scratch, after_pass);
        }
    }

    fn finish_round(&self, scratch: &mut Scratch, after_pass: &mut dyn FnMut(&'static str, &Body)) {
        self.fold_settled_statics(&mut scratch.body);
        after_pass("inline", &scratch.body);
        scratch.optimize(self, Pipeline::Native, after_pass);
    }

    /// The one method that a call can run.
    pub fn only_target(&self, body: &Body, call: Value) -> Option<MethodRef> {
        match body[call].op {
            Op::Invoke(Invoke::Static | Invoke::Special, _, method) => Some(method),
            Op::Invoke(invoke, _, method) => {
                match (self.targets(method)?, body[body.resolve(body.operands(call)[0])].op) {
                    (Targets::One(target), _) => Some(target),
                    (_, Op::New(receiver)) => {
                        cortado_opt::Program::devirtualize(self, invoke, method, receiver, true)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn fold_settled_statics(&self, body: &mut Body) {
        for place in 0..body.layout.len() {
            for index in 0..body[body.layout[place]].instructions.len() {
                let value = body[body.layout[place]].instructions[index];
                if let Op::GetStatic(field) = body[value].op
                    && let Some(constant) = self.final_constant(field)
                {
                    let constant = body.intern(constant);
                    body.replace(value, constant);
                }
            }
        }
        body.sweep();
    }
}

/// What a callee brings in has a smaller allowance than the callee had, or small methods that call small
/// methods would add up to a large one.
fn allowance(caller: &Body, context: CallContext, is_program: bool) -> usize {
    let runs_once = caller.method.is_class_initializer() && (context.loop_depth == 0 || !is_program);
    let at_top = match (context.loop_depth > 0, is_program) {
        _ if context.depth >= DEPTH_LIMIT || context.size > 4 * CALLER_LIMIT => return 0,
        _ if context.is_cold || runs_once => return 1,
        _ if context.size > CALLER_LIMIT => TINY,
        (false, false) => SMALL_IN_LIBRARY,
        (false, true) => SMALL_IN_PROGRAM,
        (true, false) => IN_LIBRARY_LOOP,
        (true, true) => IN_PROGRAM_LOOP,
    };
    TINY.max(at_top / (context.depth as usize + 1))
}

/// Calls and allocations count for several instructions, as they do in machine code.
fn weighs_at_most(callee: &Body, limit: usize) -> bool {
    let mut left = limit;
    callee.layout.iter().all(|&block| {
        let exit = match callee.exit(block) {
            Op::Return | Op::Goto => 0,
            _ => callee[block].edges.len().max(2) - 1,
        };
        let weights = callee[block].instructions.iter().map(|&value| match callee[value].op {
            Op::ClassConstant(_) => 0,
            Op::Invoke(..) | Op::CheckCast(_) | Op::InstanceOf(_) | Op::ArrayStore(_) => 2,
            Op::New(_) | Op::NewArray(_) | Op::MonitorEnter | Op::MonitorExit => 3,
            _ => 1,
        });
        weights.chain([exit]).all(|weight| left.checked_sub(weight).map(|rest| left = rest).is_some())
    })
}
