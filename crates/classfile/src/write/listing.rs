//! The stack code of the method that was last written, with the lives of its locals, for people.

use cortado_ir::listing::{Definitions, Interval, Level, Line, ListedBlock, Listing};
use cortado_ir::{Block, Body};
use cranelift_entity::EntityRef;

use super::Writer;
use super::locals::access_count;
use super::steps::Step;

impl Writer {
    /// `body` must be what the last successful write left.
    pub fn listing(&self, body: &Body) -> Listing {
        let (definitions, locals) = (Definitions::new(body), &self.locals);
        let block = |(place, &block): (usize, &Block)| {
            let mut position = locals.function.position(place);
            let mut lines = vec![definitions.heading(block).at(position)];
            for &step in self.steps.of(place) {
                let accesses = access_count(body, step) as u32;
                lines.push(describe(body, &definitions, block, step).at(position + accesses.min(1)));
                position += accesses;
            }
            lines.push(definitions.line(block, body[block].terminator).at(position));
            ListedBlock::of(body, block, lines)
        };
        let intervals = locals.function.vars.keys().filter_map(|var| {
            Some(Interval {
                name: body.listed_name(locals.values[var.index()]),
                place: format!("local {}", locals.slots.slot(var)?),
                ranges: locals.liveness.ranges_through_reads(&locals.function, var),
            })
        });
        let blocks = self.layout.order.iter().enumerate().map(block).collect();
        let note = "The order on the operand stack. Each bar shows where a value lives in a local; the others need none.";
        Listing {
            intervals: intervals.collect(),
            ..Listing::new("stack schedule", Level::Selected, note, blocks)
        }
    }
}

fn describe(body: &Body, definitions: &Definitions, block: Block, step: Step) -> Line {
    let name = |value| body.listed_name(value);
    Line::new(match step {
        Step::Run(value) | Step::Mark(value) => return definitions.line(block, value),
        Step::Load(value) => format!("load {}", name(value)),
        Step::Store(value) => format!("store {}", name(value)),
        Step::Push(value) => format!("push {}", name(value)),
        Step::Dup(value) => format!("dup {}", name(value)),
        Step::Forget { value, .. } => format!("forget {}", name(value)),
        Step::Increment { from, to, by } => format!("{} = increment {}, {by}", name(to), name(from)),
        Step::Pop => "pop".to_owned(),
        Step::DupPair => "dup2".to_owned(),
        Step::Swap => "swap".to_owned(),
    })
}
