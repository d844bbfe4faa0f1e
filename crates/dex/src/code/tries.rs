//! Try ranges. One runs from an instruction with handlers to the last that follows with the same, and so may cover
//! others. The verifier sends every opcode that can throw to the handlers, whatever we have proved, so a range goes
//! past such an instruction only if it never throws and all that the handlers read is in place there.

use cortado_dexfile::{Handler, Opcode, Try};
use cortado_ir::Catch;
use cortado_regalloc::Var;
use hashbrown::HashMap;

use super::Allocated;
use super::assemble::Site;
use super::pieces::{Encoded, Label, Pieces, indices};
use super::select::{Selected, Shape};

/// How many ranges of variables one method may search.
const SEARCH_BUDGET: usize = 1 << 18;

#[derive(Default)]
pub(super) struct Tries {
    tries: Vec<Try>,
    /// The safe instructions since the last with handlers.
    gap: Vec<Selected>,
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
        let (body, flow) = (code.method.body, code.method.flow);
        let catches = |instruction: &Selected| {
            &pieces.catches[indices(&pieces.handlers[flow.place(instruction.block)])]
        };
        let (mut handlers, mut numbers) = (Vec::new(), HashMap::new());
        let mut open: Option<&Selected> = None;
        self.tries.clear();
        self.budget = SEARCH_BUDGET;
        for (address, site) in sites {
            let Site::At(&Encoded { opcode: Some(opcode), subject, origin, .. }) = site else { continue };
            match code.selection.instructions.get(origin as usize) {
                Some(instruction) if instruction.is_guarded => {
                    let end = address + opcode.format().units() as u32;
                    if open.is_some_and(|last| {
                        catches(last) == catches(instruction) && self.spans_gap(code, last, instruction)
                    }) {
                        self.tries.last_mut().expect("one is open").end = end;
                    } else {
                        let handler = *numbers.entry(catches(instruction)).or_insert_with(|| {
                            handlers.push(handler(catches(instruction), addresses));
                            handlers.len() as u32 - 1
                        });
                        self.tries.push(Try { start: address, end, handler });
                    }
                    open = Some(instruction);
                    self.gap.clear();
                }
                // The verifier sends it nowhere.
                _ if opcode == Opcode::MonitorExit && body[subject].checks.is_empty() => {}
                // Filling a window overwrites registers before its instruction runs.
                Some(instruction)
                    if open.is_some()
                        && !body.has_monitors
                        && !body.effects(subject).may_throw
                        && !matches!(instruction.shape, Shape::Range(_)) =>
                {
                    self.gap.push(*instruction);
                }
                _ => open = None,
            }
        }
        (self.tries[..].into(), handlers.into())
    }

    /// Coming after `last`, or in the block of `next`, also means that objects are as initialized as they are there.
    fn spans_gap(&mut self, code: Allocated, last: &Selected, next: &Selected) -> bool {
        (0..self.gap.len()).all(|index| {
            let Selected { block, before, .. } = self.gap[index];
            let follows = block != last.block && code.method.flow.dominates(last.block, block);
            (follows || block == next.block) && self.is_ready(code, next, before)
                || follows && self.is_ready(code, last, before)
        })
    }

    /// Whether all that the instruction's handlers take from it is live at the position.
    fn is_ready(&mut self, code: Allocated, instruction: &Selected, position: u32) -> bool {
        let mut is_live = |var: Var| {
            let found = code
                .liveness
                .ranges(var)
                .enumerate()
                .take(self.budget)
                .find(|(_, range)| range.end > position);
            self.budget = self.budget.saturating_sub(found.as_ref().map_or(1, |found| found.0 + 1));
            found.is_some_and(|(_, range)| range.start <= position)
        };
        let edges = code.selection.function.edges(code.method.flow.place(instruction.block));
        let mut edges =
            edges.zip(&code.method.body[instruction.block].edges).filter(|(_, edge)| edge.is_catch());
        edges.all(|((target, moves), _)| {
            let sources =
                moves.iter().filter_map(|step| step.from).filter(|&var| code.registers.home(var).is_some());
            let live_in = code.liveness.live_in(target).filter(|&var| code.registers.home(var).is_some());
            live_in.chain(sources).all(&mut is_live)
        })
    }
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
