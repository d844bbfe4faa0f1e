//! Try ranges. One runs from an instruction with handlers to the last that follows with the same, and so may cover
//! others. The verifier sends every opcode that can throw to the handlers, whatever we have proved, so a range goes
//! past such an instruction only if it never throws and all that the handlers read is in place there.

use std::ops::Range;

use cortado_dexfile::{Handler, Opcode, Try};
use cortado_ir::{Block, Catch, Op};
use cortado_regalloc::Var;
use cranelift_entity::EntityRef;
use hashbrown::HashMap;

use super::Allocated;
use super::assemble::Site;
use super::pieces::{Encoded, Label, Pieces, indices};
use super::select::{Selected, Shape};

/// How many ranges of variables one method may search.
const SEARCH_BUDGET: usize = 1 << 18;

/// An instruction whose opcode can throw.
#[derive(Clone)]
struct Thrower {
    addresses: Range<u32>,
    /// In [`Pieces::catches`].
    catches: Range<u32>,
    /// `None` for what an edge does.
    instruction: Option<Selected>,
    may_throw: bool,
}

#[derive(Default)]
pub(super) struct Tries {
    throwers: Vec<Thrower>,
    budget: usize,
}

impl Tries {
    pub fn compute<'p>(
        &mut self,
        code: Allocated,
        pieces: &Pieces,
        sites: impl Iterator<Item = (u32, Site<'p>)>,
        addresses: &[u32],
    ) -> (Box<[Try]>, Box<[Handler]>) {
        self.throwers.clear();
        self.throwers.extend(sites.filter_map(|(address, site)| thrower(code, pieces, address, site)));
        self.close_gaps(code, pieces);
        let catches = |thrower: &Thrower| &pieces.catches[indices(&thrower.catches)];
        let (mut tries, mut handlers, mut numbers) = (Vec::new(), Vec::new(), HashMap::new());
        for run in
            self.throwers.chunk_by(|a, b| catches(a) == catches(b)).filter(|run| !run[0].catches.is_empty())
        {
            let handler = *numbers.entry(catches(&run[0])).or_insert_with(|| {
                handlers.push(handler(catches(&run[0]), addresses));
                handlers.len() as u32 - 1
            });
            tries.push(Try { start: run[0].addresses.start, end: run[run.len() - 1].addresses.end, handler });
        }
        (tries.into(), handlers.into())
    }

    /// Gives safe instructions the handlers of those around them, if they all can take them.
    fn close_gaps(&mut self, code: Allocated, pieces: &Pieces) {
        self.budget = SEARCH_BUDGET;
        let (mut throwers, mut start) = (std::mem::take(&mut self.throwers), 0);
        let catches = |thrower: &Thrower| &pieces.catches[indices(&thrower.catches)];
        for end in 1..throwers.len() {
            if !throwers[end].may_throw {
                continue;
            }
            if let [last, gap @ .., next] = &mut throwers[std::mem::replace(&mut start, end)..=end]
                && !last.catches.is_empty()
                && catches(last) == catches(next)
                && gap.iter().all(|safe| {
                    // Under a lock, to keep the catch-all is also to be at the same depth.
                    let keeps_own = catches(last).ends_with(catches(safe))
                        && !(safe.catches.is_empty() && code.method.body.has_monitors);
                    catches(safe) == catches(last) || keeps_own && self.may_join(code, safe, [last, next])
                })
            {
                gap.iter_mut().for_each(|safe| safe.catches = last.catches.clone());
            }
        }
        self.throwers = throwers;
    }

    fn may_join(&mut self, code: Allocated, safe: &Thrower, [last, next]: [&Thrower; 2]) -> bool {
        let (Some(safe), Some(last), Some(next)) = (safe.instruction, last.instruction, next.instruction)
        else {
            return false;
        };
        // Then objects are as initialized as they are at one of the two.
        let is_between = safe.block == next.block
            || safe.block != last.block && code.method.flow.dominates(last.block, safe.block);
        // Filling a window overwrites registers before its instruction runs.
        !matches!(safe.shape, Shape::Range(_))
            && (is_between || !code.method.body.method.is_constructor())
            && [next, last].iter().any(|model| self.is_ready(code, model.block, safe.before, is_between))
    }

    /// Whether all that the block's handlers take from it is live at the position.
    fn is_ready(&mut self, code: Allocated, block: Block, position: u32, trusts_new_objects: bool) -> bool {
        let body = code.method.body;
        let mut is_ready = |var: Var| {
            let mut ranges = code.liveness.ranges(var).take(self.budget).inspect(|_| self.budget -= 1);
            let is_live =
                ranges.find(|range| range.end > position).is_some_and(|range| range.start <= position);
            let value = body.original(code.selection.values[var.index()]);
            is_live && (trusts_new_objects || !matches!(body[value].op, Op::New(_)))
        };
        let edges = code.selection.function.edges(code.method.flow.place(block));
        edges.zip(&body[block].edges).filter(|(_, edge)| edge.is_catch()).all(|((target, moves), _)| {
            let taken = code.liveness.live_in(target).chain(moves.iter().filter_map(|step| step.from));
            taken.filter(|&var| code.registers.home(var).is_some()).all(&mut is_ready)
        })
    }
}

fn thrower(code: Allocated, pieces: &Pieces, address: u32, site: Site) -> Option<Thrower> {
    let Site::At(&Encoded { opcode: Some(opcode), subject, origin, .. }) = site else { return None };
    let (body, instruction) = (code.method.body, code.selection.instructions.get(origin as usize).copied());
    let guarded = instruction.filter(|instruction| instruction.is_guarded);
    // The verifier sends it nowhere, so it may be in any range or in none.
    if opcode == Opcode::MonitorExit && guarded.is_none() && body[subject].checks.is_empty() {
        return None;
    }
    Some(Thrower {
        addresses: address..address + opcode.format().units() as u32,
        catches: guarded.map_or(0..0, |it| pieces.handlers[code.method.flow.place(it.block)].clone()),
        instruction,
        may_throw: body.effects(subject).may_throw,
    })
}

fn handler(catches: &[(Catch, Label)], addresses: &[u32]) -> Handler {
    let mut handler = Handler::default();
    for &(catch, label) in catches {
        match catch {
            Catch::Class(ty) => handler.catches.push((ty, addresses[label as usize])),
            Catch::All | Catch::Nothing => handler.catch_all = Some(addresses[label as usize]),
        }
    }
    handler
}
