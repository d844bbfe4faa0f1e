//! Follows a body's control flow, from block to block and from a throwing instruction to its handler.

mod instruction;
mod lowered;

use cortado_ir::{Block, Body, Catch, Checks, Edge, Op, Value};
use cortado_model::Type;

use crate::{Abrupt, Datum, Heap, ObjectId, Stop, Trace, World, arithmetic};

/// Calls nested more deeply end the run, as a lack of fuel does.
const DEPTH_LIMIT: usize = 32;

/// How a method ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Returned(Option<Datum>),
    /// With the place that threw it last.
    Threw(ObjectId, Trace),
}

/// Runs a body that passes [`cortado_ir::check()`] on its receiver, if any, and arguments. Each instruction
/// but a marker takes one unit of `fuel`, as does each inner array of an allocation.
pub fn run(
    body: &Body,
    arguments: &[Datum],
    heap: &mut Heap,
    world: &mut dyn World,
    fuel: &mut u64,
) -> Result<Outcome, Stop> {
    run_within(body, Surroundings::default(), arguments, heap, world, fuel)
}

/// The other code that a body runs among.
#[derive(Clone, Default)]
pub(crate) struct Surroundings<'a> {
    /// A call of one of these runs its body, and is not the world's.
    pub callees: &'a [Body],
    /// The place of the call that is running this body.
    pub caller: Option<Trace>,
}

pub(crate) fn run_within(
    body: &Body,
    surroundings: Surroundings,
    arguments: &[Datum],
    heap: &mut Heap,
    world: &mut dyn World,
    fuel: &mut u64,
) -> Result<Outcome, Stop> {
    assert_eq!(arguments.len(), body[Block::ENTRY].params.len(), "the arguments of {}", body.method);
    let values = vec![None; body.value_count()];
    let mut machine = Machine { body, surroundings, heap, world, fuel, values, thrown_at: None };
    let (mut block, mut arguments) = (Block::ENTRY, arguments.to_vec());
    loop {
        // All arguments are read before any parameter is written, since a loop may permute them.
        for (param, argument) in body[block].params.iter().zip(arguments.drain(..)) {
            machine.values[param.as_u32() as usize] = Some(argument);
        }
        let (edge, exception) = match machine.run_block(block)? {
            Exit::Edge(edge, exception) => (edge, exception),
            Exit::End(outcome) => return Ok(outcome),
        };
        arguments.extend(exception.map(Datum::Object));
        arguments.extend(body[edge.arguments].iter().map(|&argument| machine.value(argument)));
        block = edge.target;
    }
}

enum Exit {
    /// With the exception, for a catch edge.
    Edge(Edge, Option<ObjectId>),
    End(Outcome),
}

struct Machine<'a> {
    body: &'a Body,
    surroundings: Surroundings<'a>,
    heap: &'a mut Heap,
    world: &'a mut dyn World,
    fuel: &'a mut u64,
    values: Vec<Option<Datum>>,
    /// Where a callee threw the exception that is passing through its call.
    thrown_at: Option<Trace>,
}

impl Machine<'_> {
    fn burn(&mut self) -> Result<(), Stop> {
        *self.fuel = self.fuel.checked_sub(1).ok_or(Stop::OutOfFuel)?;
        Ok(())
    }

    fn value(&mut self, value: Value) -> Datum {
        match self.body.constant(value) {
            None => self.values[value.as_u32() as usize].expect("a definition dominates its uses"),
            Some(constant) => Datum::of(constant, self.heap),
        }
    }

    fn operand(&mut self, user: Value, index: usize) -> Datum {
        self.value(self.body.operands(user)[index])
    }

    fn trace(&self, value: Value) -> Trace {
        let mut trace = Trace::of(self.body, self.body[value].position);
        trace.0.extend(self.surroundings.caller.iter().flat_map(|caller| &caller.0));
        trace
    }

    fn run_callee(
        &mut self,
        call: Value,
        callee: &Body,
        arguments: &[Datum],
    ) -> Result<Option<Datum>, Abrupt> {
        let trace = self.trace(call);
        if trace.0.len() > DEPTH_LIMIT {
            return Err(Stop::OutOfFuel.into());
        }
        let surroundings = Surroundings { caller: Some(trace), ..self.surroundings };
        match run_within(callee, surroundings, arguments, self.heap, self.world, self.fuel)? {
            Outcome::Returned(result) => Ok(result),
            Outcome::Threw(exception, trace) => {
                self.thrown_at = Some(trace);
                Err(Abrupt::Throw(exception))
            }
        }
    }

    fn run_block(&mut self, block: Block) -> Result<Exit, Stop> {
        let body = self.body;
        for &value in body[block].instructions.iter().filter(|&&value| !body[value].op.is_marker()) {
            self.burn()?;
            match self.execute(value) {
                Ok(result) => self.values[value.as_u32() as usize] = result,
                Err(abrupt) => return self.unwind(block, value, abrupt),
            }
        }
        self.burn()?;
        let terminator = body[block].terminator;
        let index = match body[terminator].op {
            Op::Goto | Op::Try(_) => 0,
            Op::If(condition) => usize::from(!arithmetic::holds(
                condition,
                self.operand(terminator, 0),
                self.operand(terminator, 1),
            )),
            Op::Switch(keys) => {
                body[keys].binary_search(&self.operand(terminator, 0).int()).map_or(0, |at| at + 1)
            }
            Op::Return => {
                let result = body.operands(terminator).first().map(|&result| self.value(result));
                let result = result.map(|result| result.narrowed(body.method.proto.result));
                return Ok(Exit::End(Outcome::Returned(result)));
            }
            Op::Throw => {
                let abrupt = self.receiver(terminator).map_or_else(|abrupt| abrupt, Abrupt::Throw);
                return self.unwind(block, terminator, abrupt);
            }
            op => panic!("{op:?} ends a block"),
        };
        Ok(Exit::Edge(body[block].edges[index], None))
    }

    fn unwind(&mut self, block: Block, thrower: Value, abrupt: Abrupt) -> Result<Exit, Stop> {
        let exception = match abrupt {
            Abrupt::Throw(exception) => exception,
            Abrupt::Stop(stop) => return Err(stop),
        };
        let (data, thrown_at) = (&self.body[block], self.thrown_at.take());
        let is_guarded = thrower == data.terminator || self.body.exit(block) == Op::Try(thrower);
        let catches = |edge: &&Edge| match edge.catch {
            Catch::Nothing => false,
            Catch::Class(ty) => ty == Type::throwable() || self.world.is_instance(self.heap, exception, ty),
            Catch::All => true,
        };
        Ok(match data.edges.iter().filter(|_| is_guarded).find(catches) {
            Some(&edge) => Exit::Edge(edge, Some(exception)),
            None => Exit::End(Outcome::Threw(exception, thrown_at.unwrap_or_else(|| self.trace(thrower)))),
        })
    }

    /// Call it when `check` has failed. That is a fault of the body unless the check was still pending.
    fn demand_pending(&self, value: Value, check: Checks) -> Result<(), Stop> {
        if self.body[value].checks.contains(check) {
            return Ok(());
        }
        let name = check.iter_names().map(|(name, _)| name.to_lowercase()).collect::<String>();
        Err(self.fault(value, &format!("needs its {name} check, which was cleared")))
    }

    fn fault(&self, value: Value, problem: &str) -> Stop {
        Stop::Fault(format!("{:?} {} {problem}", self.body[value].op, self.trace(value)))
    }
}
