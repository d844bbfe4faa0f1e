//! Counts what the bodies use as a round starts, and orders them for inlining.

use cortado_ir::{Body, Catch, Constant, Op};
use cortado_model::{FieldId, MethodRef, Type};
use cortado_program::{Item, Pin, Usage};
use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use crate::Program;

/// A method with more instructions is inlined only if it has one caller.
const SMALL: usize = 24;

/// Something that code needs in its class's constant pool.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Entry {
    Class(Type),
    Field(FieldId),
    Method(MethodRef),
    Constant(Constant),
}

/// Calls `visit` for each use.
pub(super) fn for_each_entry(body: &Body, mut visit: impl FnMut(Entry)) {
    for value in body.instructions() {
        match body[value].op {
            Op::New(ty) | Op::CheckCast(ty) | Op::InstanceOf(ty) | Op::ClassConstant(ty) => {
                visit(Entry::Class(ty))
            }
            Op::GetField(field) | Op::PutField(field) | Op::GetStatic(field) | Op::PutStatic(field) => {
                visit(Entry::Field(FieldId { holder: field.owner, name: field.name, ty: field.ty }))
            }
            Op::Invoke(_, _, method) => visit(Entry::Method(method)),
            _ => {}
        }
        let constants = body.operands(value).iter().filter_map(|&operand| body.constant(operand));
        constants.filter(|it| it.immediate_size().is_none()).for_each(|it| visit(Entry::Constant(it)));
    }
}

pub(super) struct Census {
    /// By body: how many calls can run nothing else.
    calls: Vec<u32>,
    is_candidate: Vec<bool>,
    /// By body: whether it is no longer needed once those calls are gone.
    is_removable: Vec<bool>,
    callees: Vec<Vec<u32>>,
    allocations: HashMap<Type, u32>,
    /// The methods that ask for a collection or expect to fill the heap, themselves or through calls with one target.
    collectors: HashSet<MethodRef>,
    /// By class: how often its code uses each entry.
    pools: HashMap<Type, HashMap<Entry, u32>>,
}

impl Census {
    pub fn take(program: &Program) -> Self {
        let bodies = &program.bodies.all;
        let survey = |body: &Body| {
            let (mut callees, mut allocated) = (Vec::new(), Vec::new());
            for value in body.instructions() {
                match body[value].op {
                    Op::Invoke(invoke, _, call) if program.universe.is_output(call.owner) => {
                        let target = program.only_target(body.method.owner, invoke, call);
                        callees.extend(target.and_then(|it| program.bodies.index_of(it)).map(|it| it as u32));
                    }
                    Op::New(ty) => allocated.push(ty),
                    _ => {}
                }
            }
            (callees, allocated)
        };
        let (callees, allocated): (Vec<Vec<u32>>, Vec<Vec<Type>>) = bodies.par_iter().map(survey).unzip();
        let (mut calls, mut allocations) = (vec![0; bodies.len()], HashMap::new());
        callees.iter().flatten().for_each(|&callee| calls[callee as usize] += 1);
        allocated.into_iter().flatten().for_each(|ty| *allocations.entry(ty).or_default() += 1);
        let judge = |(body, &calls): (&Body, &u32)| {
            let (pin, usage) =
                (program.pins.of(Item::Method(body.method)), program.reached.method_usage(body.method));
            let is_removable = pin.is_empty() && usage == Usage::RUNS;
            let is_cheap = is_removable && calls == 1
                || body.instructions().nth(SMALL).is_none()
                || program.assumptions.is_always_inlined(body.method);
            (calls > 0 && is_cheap && !pin.intersects(Pin::SHAPE | Pin::FRAME), is_removable)
        };
        let (is_candidate, is_removable) = bodies.par_iter().zip(&calls).map(judge).unzip();
        let pool = |&ty: &Type| {
            let mut pool = HashMap::new();
            for body in
                program.class(ty).methods.iter().filter_map(|method| program.bodies.get(method.reference))
            {
                for_each_entry(body, |entry| *pool.entry(entry).or_default() += 1);
            }
            (ty, pool)
        };
        let pools = program.classes.par_iter().map(pool).collect::<Vec<_>>().into_iter().collect();
        let collectors = find_collectors(bodies, &callees);
        Self { collectors, calls, is_candidate, is_removable, callees, allocations, pools }
    }

    pub fn is_candidate(&self, body: usize) -> bool {
        self.is_candidate[body]
    }

    /// How many calls must be inlined for the method to go, if it can.
    pub fn calls_to_remove(&self, body: usize) -> Option<u32> {
        self.is_removable[body].then(|| self.calls[body])
    }

    /// An interpreter's frame keeps what its dead locals hold, so such a method must gain none.
    pub fn asks_for_collection(&self, method: MethodRef) -> bool {
        self.collectors.contains(&method)
    }

    pub fn allocations(&self, class: Type) -> u32 {
        self.allocations.get(&class).copied().unwrap_or(0)
    }

    pub fn uses(&self, class: Type, entry: Entry) -> u32 {
        self.pools.get(&class).and_then(|pool| pool.get(&entry)).copied().unwrap_or(0)
    }

    /// The indices of the bodies. A call that closes a cycle does not count.
    pub fn waves(&self) -> Vec<Vec<usize>> {
        const UNSEEN: u32 = u32::MAX;
        let mut levels = vec![UNSEEN; self.calls.len()];
        let mut is_done = vec![false; levels.len()];
        let mut stack = Vec::new();
        for root in 0..levels.len() {
            stack.extend((levels[root] == UNSEEN).then_some((root, 0)));
            while let Some((body, next)) = stack.pop() {
                levels[body] = if next == 0 && levels[body] == UNSEEN { 0 } else { levels[body] };
                let Some(callee) = self.callees[body].get(next).map(|&callee| callee as usize) else {
                    is_done[body] = true;
                    continue;
                };
                if self.is_candidate[callee] && levels[callee] == UNSEEN {
                    stack.extend([(body, next), (callee, 0)]);
                    continue;
                } else if self.is_candidate[callee] && is_done[callee] {
                    levels[body] = levels[body].max(levels[callee] + 1);
                }
                stack.push((body, next + 1));
            }
        }
        // What no one waits for goes last, where it keeps all threads busy.
        let last = levels.iter().max().map_or(0, |&level| level as usize);
        let mut waves = vec![Vec::new(); last + 1];
        for (body, &level) in levels.iter().enumerate() {
            waves[if self.is_candidate[body] { level as usize } else { last }].push(body);
        }
        waves
    }
}

fn find_collectors(bodies: &[Body], callees: &[Vec<u32>]) -> HashSet<MethodRef> {
    let collects = |op: Op| matches!(op, Op::Invoke(_, _, call) if call.name.bytes() == b"gc" && call.owner.name().starts_with(b"java/lang/"));
    let is_exhaustion =
        |catch| matches!(catch, Catch::Class(ty) if ty.name() == b"java/lang/OutOfMemoryError");
    let is_direct = |&index: &usize| {
        let body = &bodies[index];
        body.instructions().any(|it| collects(body[it].op))
            || body.layout.iter().any(|&block| body[block].edges.iter().any(|edge| is_exhaustion(edge.catch)))
    };
    let mut pending: Vec<usize> = (0..bodies.len()).into_par_iter().filter(is_direct).collect();
    let mut callers = vec![Vec::new(); if pending.is_empty() { 0 } else { bodies.len() }];
    for (caller, callees) in callees.iter().enumerate().take(callers.len()) {
        callees.iter().for_each(|&callee| callers[callee as usize].push(caller));
    }
    let mut collectors = HashSet::new();
    while let Some(index) = pending.pop() {
        if collectors.insert(bodies[index].method) {
            pending.append(&mut callers[index]);
        }
    }
    collectors
}
