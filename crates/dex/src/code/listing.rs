//! The instructions of the method that was last compiled, with the lives of its registers, for people.

use cortado_ir::Body;
use cortado_ir::listing::{Definitions, Interval, Level, Line, ListedBlock, Listing};
use cortado_regalloc::Var;
use cranelift_entity::EntityRef;

use super::Generator;
use super::select::{Selected, Shape};

impl Generator {
    /// `body` must be what the last successful run left.
    pub fn listing(&self, body: &Body) -> Listing {
        let (definitions, selection) = (Definitions::new(body), &self.selection);
        let (function, mut start, mut blocks) = (&selection.function, 0, Vec::new());
        for (place, (&block, span)) in self.flow.order.iter().zip(&selection.spans).enumerate() {
            let instructions = &selection.instructions[start..span.end as usize];
            start = span.end as usize;
            let last = span.end_position - 1;
            let lines =
                instructions.iter().map(|it| self.line(body, &definitions, it).at(last.min(it.before + 1)));
            let heading = definitions.heading(block).at(function.position(place));
            blocks.push(ListedBlock::of(body, block, [heading].into_iter().chain(lines).collect()));
        }
        let intervals = function.vars.iter().filter(|(_, data)| data.width > 0).filter_map(|(var, _)| {
            Some(Interval {
                name: self.name(body, var),
                place: format!("r{}", self.registers.home(var)?),
                ranges: self.liveness.ranges_through_reads(function, var),
            })
        });
        let note =
            "Each bar shows where a variable is live, and its register. Constants may be shared later.";
        Listing { intervals: intervals.collect(), ..Listing::new("registers", Level::Selected, note, blocks) }
    }

    /// A variable that holds a constant, or a copy, is a temporary.
    fn name(&self, body: &Body, var: Var) -> String {
        let value = self.selection.values[var.index()];
        let is_own = value.index() < body.value_count() && body.constant(value).is_none();
        if is_own && self.selection.var(value) == Some(var) {
            body.listed_name(value)
        } else {
            format!("t{}", var.index())
        }
    }

    fn line(&self, body: &Body, definitions: &Definitions, instruction: &Selected) -> Line {
        let mut operands: Vec<_> =
            self.selection.operands(instruction).iter().map(|&it| self.name(body, it)).collect();
        match instruction.shape {
            Shape::Marker | Shape::Branch => return definitions.line(instruction.block, instruction.value),
            Shape::Constant(constant) => operands.push(body.listed_name(constant)),
            Shape::Literal(literal) => operands.push(literal.to_string()),
            _ => {}
        }
        let result = instruction.result.expand().map_or(String::new(), |var| self.name(body, var) + " = ");
        let op = match instruction.shape {
            Shape::Constant(_) => "const",
            Shape::Copy => "move",
            _ => instruction.opcode.name(),
        };
        Line::new(format!("{result}{op} {}", operands.join(", ")))
    }
}
