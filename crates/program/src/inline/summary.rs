//! What deciding about a method needs to know of it, gathered once.

use cortado_ir::{Block, Body, Cfg, Frequencies, Invoke, Loops, Op, Value};
use cortado_model::MethodRef;

use super::receivers::Receivers;
use crate::ClosedWorld;

/// What a rare block's instructions count for. They cost bytes, but few registers and no time.
const RARE_SHARE: f32 = 0.35;
/// A block with more instructions fills a table.
const TABLE_LIKE: usize = 300;

#[derive(Default)]
pub(super) struct Summary {
    /// In instructions, about.
    pub size: f32,
    /// The same, with a discount for rare blocks.
    pub cost: f32,
    /// How many instructions of its own one call runs.
    pub work: f32,
    /// The frequency of its busiest block.
    pub peak: f32,
    pub has_loops: bool,
    pub is_table: bool,
    pub returns_new_object: bool,
    /// A bit for each parameter whose class decides a call or a test, here or in a callee.
    pub dispatches_on: u32,
    pub calls: Vec<Call>,
}

pub(super) struct Call {
    /// An index of the world's bodies, or past them of its virtual calls.
    pub callee: u32,
    pub frequency: f32,
    /// Whether the call is direct, or will get a guard for this callee.
    pub is_direct: bool,
    /// The caller's parameter that each of the first arguments is, if any.
    pub parameters: [Option<u8>; 6],
}

/// Calls and allocations count for several instructions, as they do in machine code.
fn block_size(body: &Body, block: Block) -> usize {
    let exit = match body.exit(block) {
        Op::Return | Op::Goto | Op::Try(_) => 0,
        _ => body[block].edges.len().max(2) - 1,
    };
    let sizes = body[block].instructions.iter().map(|&value| match body[value].op {
        Op::ClassConstant(_) => 0,
        Op::Invoke(..) | Op::CheckCast(_) | Op::InstanceOf(_) | Op::ArrayStore(_) => 2,
        Op::New(_) | Op::NewArray(_) | Op::MonitorEnter | Op::MonitorExit => 3,
        _ => 1,
    });
    exit + sizes.sum::<usize>()
}

/// Looks through casts.
pub(super) fn source_of(body: &Body, value: Value) -> Value {
    let mut value = body.resolve(value);
    while let Op::CheckCast(_) | Op::Copy = body[value].op {
        value = body.resolve(body.operands(value)[0]);
    }
    value
}

fn parameter_of(body: &Body, value: Value) -> Option<u8> {
    let source = source_of(body, value);
    let index =
        body[Block::ENTRY].params.iter().take(u32::BITS as usize).position(|&param| param == source)?;
    Some(index as u8)
}

/// One thread's memory for [`Frequencies`].
#[derive(Default)]
pub struct Estimator {
    cfg: Cfg,
    loops: Loops,
    frequencies: Frequencies,
}

impl Estimator {
    pub(super) fn estimate(&mut self, body: &Body) -> &Frequencies {
        self.cfg.compute(body);
        self.loops.compute(body, &self.cfg);
        self.frequencies.compute(body, &self.cfg, &self.loops);
        &self.frequencies
    }
}

impl Summary {
    pub fn of(body: &Body, world: &ClosedWorld, receivers: &Receivers, frequencies: &Frequencies) -> Self {
        let mut summary = Self::default();
        for &block in &body.layout {
            let (size, frequency) = (block_size(body, block) as f32, frequencies.of_block(block));
            summary.size += size;
            summary.cost += if frequencies.is_rare(block) { size * RARE_SHARE } else { size };
            summary.work += size * frequency;
            summary.peak = summary.peak.max(frequency);
            summary.has_loops |= frequencies.iterations(block) > 1.0;
            summary.is_table |= body[block].instructions.len() > TABLE_LIKE;
            if let (Op::Return, &[result]) = (body.exit(block), body.operands(body[block].terminator)) {
                summary.returns_new_object |= matches!(body[source_of(body, result)].op, Op::New(_));
            }
            for &value in &body[block].instructions {
                match body[value].op {
                    Op::Invoke(invoke, _, method) => {
                        summary.add_calls(body, (value, invoke, method), frequency, world, receivers)
                    }
                    Op::InstanceOf(_) => summary.note_dispatch(body, value),
                    _ => {}
                }
            }
        }
        summary
    }

    fn note_dispatch(&mut self, body: &Body, user: Value) {
        self.dispatches_on |= parameter_of(body, body.operands(user)[0]).map_or(0, |index| 1 << index);
    }

    fn add_calls(
        &mut self,
        body: &Body,
        (call, invoke, method): (Value, Invoke, MethodRef),
        frequency: f32,
        world: &ClosedWorld,
        receivers: &Receivers,
    ) {
        let parameters = std::array::from_fn(|index| parameter_of(body, *body.operands(call).get(index)?));
        let mut add = |callee: Option<usize>, share: f32, is_direct: bool| {
            let frequency = frequency * share;
            self.calls.extend(callee.map(|callee| Call {
                callee: callee as u32,
                frequency,
                is_direct,
                parameters,
            }));
        };
        if let Some(target) = world.only_target(body, call) {
            return add(world.bodies.index_of(target), 1.0, true);
        }
        debug_assert!(matches!(invoke, Invoke::Virtual | Invoke::Interface));
        let forecast = receivers.forecast(world, body, call, None);
        for guard in &forecast.guards {
            add(world.bodies.index_of(guard.target), guard.share, true);
        }
        match forecast.others {
            Some(others) => {
                others.iter().for_each(|&(other, share)| add(world.bodies.index_of(other), share, false))
            }
            None => add(receivers.index_of(method).map(|index| world.bodies.all.len() + index), 1.0, false),
        }
        self.note_dispatch(body, call);
    }
}
