//! Removes `jsr` and `ret` by copying subroutines.
//!
//! An instruction is copied once for each way that return addresses can be held when it runs: on the
//! stack, or in locals that some `ret` may still read. In each copy a `ret` has one target, so it becomes
//! a jump. This needs no notion of where a subroutine ends, and so covers those that are left by a jump or
//! an exception, that never return, or that return through several levels.

use cortado_model::{Result, bail};
use hashbrown::HashMap;

use super::decode::{Handler, Instruction, Listing};
use super::operation::{operation, shuffle};
use crate::opcode::*;
use crate::pool::Pool;

/// Nested subroutines multiply. The JVM's own limit on a method is far lower.
const INSTRUCTION_LIMIT: usize = 1 << 18;
/// A copy also costs a state for each of its edges, and a state grows with the stack and the addresses.
const WORK_LIMIT: usize = 1 << 22;

/// Addresses are instruction indices.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct State {
    index: u32,
    /// Pairs of slot and address, sorted.
    locals: Vec<(u16, u32)>,
    /// The stack's words from its lowest address up. What lies beneath does not matter.
    stack: Vec<Option<u32>>,
}

impl State {
    fn pop_push(&mut self, popped: usize, pushed: usize) {
        self.stack.truncate(self.stack.len().saturating_sub(popped));
        self.stack.extend(std::iter::repeat_n(None, pushed));
    }
}

struct Inliner<'l> {
    input: &'l Listing,
    /// For each instruction, the slots that a `ret` may read before they are written, in order.
    live: Vec<Vec<u16>>,
    states: Vec<State>,
    ids: HashMap<State, u32>,
    output: Listing,
    /// The words of all the states that were looked up.
    work: usize,
}

/// Returns `None` past a limit.
pub(super) fn inline_subroutines(input: &Listing, pool: &mut Pool) -> Result<Option<Listing>> {
    let Some(live) = live_addresses(input) else { return Ok(None) };
    let mut inliner =
        Inliner { input, live, work: 0, states: Vec::new(), ids: HashMap::new(), output: input.emptied() };
    inliner.id_of(&State::default(), 0);
    // Targets are state ids until every state has its place.
    let mut places: Vec<Option<u32>> = Vec::new();
    let mut first = 0;
    while first < inliner.states.len() {
        places.resize(inliner.states.len(), None);
        let mut next = places[first].is_none().then_some(first as u32);
        while let Some(id) = next {
            places.resize(inliner.states.len(), None);
            if places[id as usize].is_some() {
                inliner.push_jump(id);
                break;
            }
            if inliner.output.instructions.len() > INSTRUCTION_LIMIT {
                return Ok(None);
            }
            places[id as usize] = Some(inliner.output.instructions.len() as u32);
            next = inliner.copy(id, pool)?;
        }
        first += 1;
    }
    if inliner.work > WORK_LIMIT {
        return Ok(None);
    }
    let place = |id: u32| places[id as usize].expect("every state was placed");
    let mut output = inliner.output;
    for jump in output.instructions.iter_mut().filter(|instruction| instruction.is_jump()) {
        jump.operand = place(jump.operand as u32) as i32;
    }
    output.cases.iter_mut().for_each(|(_, target)| *target = place(*target));
    output.handlers.iter_mut().for_each(|handler| handler.target = place(handler.target));
    Ok(output.index_handlers().then_some(output))
}

impl Inliner<'_> {
    fn id_of(&mut self, state: &State, index: u32) -> u32 {
        self.work += 1 + state.locals.len() + state.stack.len();
        if self.work > WORK_LIMIT {
            // The copy is given up.
            return 0;
        }
        let mut state = State { index, ..state.clone() };
        state.locals.retain(|(slot, _)| self.live[index as usize].binary_search(slot).is_ok());
        state.stack.drain(..state.stack.iter().take_while(|word| word.is_none()).count());
        *self.ids.entry(state).or_insert_with_key(|state| {
            self.states.push(state.clone());
            self.states.len() as u32 - 1
        })
    }

    fn push_jump(&mut self, id: u32) {
        let offset = self.output.instructions.last().map_or(0, |last| last.offset);
        self.output.instructions.push(Instruction { opcode: GOTO, offset, index: 0, operand: id as i32 });
    }

    /// Appends the copy for one state, and returns the state that must come next.
    fn copy(&mut self, id: u32, pool: &mut Pool) -> Result<Option<u32>> {
        let mut state = self.states[id as usize].clone();
        let (input, index) = (self.input, state.index);
        let mut instruction = input.instructions[index as usize];
        self.copy_handlers(&state);
        step(&mut state, instruction, pool)?;
        let mut next = None;
        match instruction.opcode {
            JSR => {
                // Nothing but `ret` can read an address, so any reference will do in its place.
                next = Some(self.id_of(&state, instruction.operand as u32));
                instruction.opcode = ACONST_NULL;
            }
            RET => match state.locals.iter().find(|(slot, _)| *slot == instruction.index) {
                Some(&(_, address)) if (address as usize) < input.instructions.len() => {
                    // An address serves once (JVMS 4.9.2). Kept, it would multiply the code that follows.
                    state.locals.retain(|&(_, other)| other != address);
                    instruction = Instruction {
                        opcode: GOTO,
                        operand: self.id_of(&state, address) as i32,
                        ..instruction
                    };
                }
                _ => bail!("the `ret` at offset {} has nowhere to return to", instruction.offset),
            },
            LOOKUPSWITCH => {
                let cases = input.cases_of(instruction);
                instruction.operand = self.output.cases.len() as i32;
                for &(key, target) in cases {
                    let target = self.id_of(&state, target);
                    self.output.cases.push((key, target));
                }
            }
            _ if instruction.is_jump() => {
                instruction.operand = self.id_of(&state, instruction.operand as u32) as i32
            }
            _ => {}
        }
        if input.instructions[index as usize].falls_through() {
            input.for_each_successor(index as usize, |_| {})?;
            next = Some(self.id_of(&state, index + 1));
        }
        self.output.instructions.push(instruction);
        Ok(next)
    }

    fn copy_handlers(&mut self, state: &State) {
        let (start, mut handlers) = (self.output.instructions.len() as u32, Vec::new());
        self.input.handlers_at(state.index, &mut handlers);
        let caught = State { stack: Vec::new(), ..state.clone() };
        for handler in &mut handlers {
            *handler =
                Handler { start, end: start + 1, target: self.id_of(&caught, handler.target), ..*handler };
        }
        // Extends the previous instruction's ranges when it has just the same handlers.
        let output = &mut self.output.handlers;
        let first_open = output.len() - output.iter().rev().take_while(|open| open.end == start).count();
        let key = |handler: &Handler| (handler.target, handler.catch);
        if output[first_open..].iter().map(key).eq(handlers.iter().map(key)) {
            output[first_open..].iter_mut().for_each(|open| open.end += 1);
        } else {
            output.extend(handlers);
        }
    }
}

/// Moves the addresses as `instruction` does.
fn step(state: &mut State, instruction: Instruction, pool: &mut Pool) -> Result<()> {
    match instruction.opcode {
        JSR => state.stack.push(Some(state.index + 1)),
        ISTORE..=ASTORE => {
            let written =
                u32::from(instruction.index)..u32::from(instruction.index) + instruction.width() as u32;
            state.locals.retain(|&(slot, _)| !written.contains(&slot.into()));
            if let Some(&Some(address)) = state.stack.last() {
                state.locals.push((instruction.index, address));
                state.locals.sort_unstable();
            }
            state.pop_push(instruction.width(), 0);
        }
        _ if state.stack.is_empty() => {}
        ILOAD..=ALOAD => state.pop_push(0, instruction.width()),
        POP..=SWAP => {
            state.stack.splice(..0, [None; 4]);
            shuffle(instruction.opcode, &mut state.stack, |_| false)?;
        }
        IFEQ..=IFLE | IFNULL | IFNONNULL | LOOKUPSWITCH => state.pop_push(1, 0),
        IF_ICMPEQ..=IF_ACMPNE => state.pop_push(2, 0),
        NOP | IINC | GOTO | RET | IRETURN..=RETURN | ATHROW => {}
        _ => {
            let operation = operation(instruction, pool)?;
            let kinds =
                operation.leading.iter().copied().chain(operation.parameters.iter().map(|ty| ty.kind));
            state
                .pop_push(kinds.map(|kind| usize::from(kind.width())).sum(), operation.result.width().into());
        }
    }
    if state.stack.len() > usize::from(u8::MAX) {
        bail!("return addresses pile up on the operand stack");
    }
    Ok(())
}

/// Backward liveness of the slots that `ret` reads. A `ret` is taken to return after any `jsr`.
fn live_addresses(listing: &Listing) -> Option<Vec<Vec<u16>>> {
    let instructions = &listing.instructions;
    // One extra node stands between all returns and all return points.
    let hub = instructions.len();
    let mut predecessors = vec![Vec::new(); hub + 1];
    let mut handlers = Vec::new();
    for (index, instruction) in instructions.iter().enumerate() {
        // Running off the end is reported only if it is reached.
        _ = listing.for_each_successor(index, |target| predecessors[target as usize].push(index));
        match instruction.opcode {
            JSR => predecessors[index + 1].push(hub),
            RET => predecessors[hub].push(index),
            _ => {}
        }
        handlers.clear();
        listing.handlers_at(index as u32, &mut handlers);
        handlers.iter().for_each(|handler| predecessors[handler.target as usize].push(index));
    }
    let mut live = vec![Vec::new(); hub + 1];
    let returns = instructions.iter().enumerate().filter(|(_, instruction)| instruction.opcode == RET);
    let mut work: Vec<(usize, u16)> = returns.map(|(index, ret)| (index, ret.index)).collect();
    // One slot after another, from the lowest.
    work.sort_unstable_by_key(|&(_, slot)| std::cmp::Reverse(slot));
    for _ in 0..WORK_LIMIT {
        let Some((index, slot)) = work.pop() else { return Some(live) };
        let writes = |store: &Instruction| store.opcode == ASTORE && store.index == slot;
        if !instructions.get(index).is_some_and(writes) && live[index].last() != Some(&slot) {
            live[index].push(slot);
            work.extend(predecessors[index].iter().map(|&predecessor| (predecessor, slot)));
        }
    }
    None
}
