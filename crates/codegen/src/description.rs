//! One method's way through the back end, for people: its schedule, its machine IR with live intervals, and its code.

use cortado_ir::listing::{Interval, Level, Line, ListedBlock, Listing};
use cortado_ir::{Body, Value};
use cortado_regalloc::linear_scan::{Allocator, Location, Operand, Var};
use cranelift_entity::EntityRef;

use crate::MachineCode;
use crate::backend::InstructionSet;
use crate::buffer::Buffer;
use crate::layout::Layout;
use crate::machine::Builder;

#[derive(Default)]
pub struct Description {
    pub text: String,
    pub listings: Vec<Listing>,
    pub(crate) regions: Vec<Region>,
}

/// What the scheduler was free to reorder.
pub(crate) struct Region {
    pub block: usize,
    /// Before and after, as is the next.
    pub cycles: [u32; 2],
    pub orders: [Vec<Issued>; 2],
}

pub(crate) struct Issued {
    pub cycle: u32,
    pub latency: u32,
    pub op: String,
    pub operands: Vec<Operand>,
}

/// A method whose variables have their places.
pub(crate) struct Allocated<'a, I> {
    body: &'a Body,
    layout: &'a Layout,
    builder: &'a Builder<I>,
    allocator: &'a Allocator,
    /// By variable: the value that it holds, and whether it holds the high half of that.
    values: Vec<Option<(Value, bool)>>,
}

impl<'a, I: InstructionSet> Allocated<'a, I> {
    pub fn new(
        body: &'a Body,
        layout: &'a Layout,
        builder: &'a Builder<I>,
        allocator: &'a Allocator,
    ) -> Self {
        let (mut values, count) = (vec![None; builder.ir.function.vars.len()], body.value_count());
        for (index, var) in builder.vars.iter().enumerate() {
            if let Some(var) = var.filter(|var| builder.ir.constants[var.index()].is_none()) {
                values[var.index()].get_or_insert((Value::new(index % count), index >= count));
            }
        }
        Self { body, layout, builder, allocator, values }
    }

    pub fn list(&self, buffer: &Buffer<I::Jump>, code: &MachineCode, description: &mut Description) {
        let Description { listings, regions, .. } = description;
        listings.push(Listing::of_body("prepare", self.body));
        if !regions.is_empty() {
            listings
                .extend([self.schedule("unscheduled", regions, 0), self.schedule("schedule", regions, 1)]);
        }
        listings.extend([self.machine_ir(), self.code(buffer, code)]);
    }

    fn name(&self, var: Var) -> String {
        match (self.builder.ir.constants[var.index()], self.values[var.index()]) {
            (Some(known), _) => known.to_string(),
            (_, Some((value, is_high))) => self.body.listed_name(value) + if is_high { ".hi" } else { "" },
            _ => format!("t{}", var.index()),
        }
    }

    fn instruction(&self, op: &str, operands: &[Operand]) -> String {
        let names = |is_use: bool| {
            let chosen = operands.iter().filter(|operand| operand.is_use() == is_use);
            chosen.map(|operand| self.name(operand.var)).collect::<Vec<_>>().join(", ")
        };
        let (results, inputs) = (names(false), names(true));
        // The operands come before the op's fields, which can be long.
        let (name, fields) = op.split_at(op.find(['(', ' ']).unwrap_or(op.len()));
        let parts =
            [&*results, if results.is_empty() { "" } else { "=" }, name, &inputs, fields.trim_start()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }

    /// `side` is 0 for the order of selection, and 1 for the scheduler's.
    fn schedule(&self, title: &str, regions: &[Region], side: usize) -> Listing {
        let block = |region: &Region| {
            let heading = Line::new(format!("in L{}, {} cycles:", region.block, region.cycles[side]));
            let lines = region.orders[side].iter().map(|issued| Line {
                margin: issued.cycle.to_string(),
                detail: format!("latency {}", issued.latency),
                ..Line::new(self.instruction(&issued.op, &issued.operands))
            });
            ListedBlock { lines: [heading].into_iter().chain(lines).collect(), ..ListedBlock::default() }
        };
        let note =
            "The regions that may be reordered. The margin has the cycle in which the model issues each.";
        Listing::new(title, Level::Selected, note, regions.iter().map(block).collect())
    }

    fn machine_ir(&self) -> Listing {
        let (ir, function) = (&self.builder.ir, &self.builder.ir.function);
        let mut places: Vec<Vec<String>> = vec![Vec::new(); function.vars.len()];
        let mut numbers = vec![0; self.body.block_count()];
        self.layout.order.iter().enumerate().for_each(|(number, block)| numbers[block.index()] = number);
        let mut blocks = Vec::new();
        for (number, &block) in self.layout.order.iter().enumerate() {
            let params: Vec<_> = function.params(number).iter().map(|&var| self.name(var)).collect();
            let params = if params.is_empty() { String::new() } else { format!("({})", params.join(", ")) };
            let heading = Line::new(format!("L{number}{params}: was b{}", block.index()));
            let mut lines = vec![heading.at(function.insts(number).start as u32)];
            for index in function.insts(number) {
                let (operands, mut located) = (function.operands(index), Vec::new());
                for (operand, &location) in operands.iter().zip(self.allocator.locations(index)) {
                    let place = match location {
                        Location::Register(register) => I::register_name(register),
                        Location::Stack(offset) => format!("sp+{offset}"),
                        Location::Constant(_) => continue,
                    };
                    located.push(format!("{} in {place}", self.name(operand.var)));
                    let known = &mut places[operand.var.index()];
                    known.extend((!known.contains(&place)).then_some(place));
                }
                let text = self.instruction(&format!("{:?}", ir.instructions[index].op), operands);
                lines.push(Line { detail: located.join(", "), ..Line::new(text).at(index as u32) });
            }
            let edges = self.body[block].edges.iter();
            let successors =
                edges.map(|edge| (format!("L{}", numbers[edge.target.index()]), edge.is_catch()));
            blocks.push(ListedBlock { label: format!("L{number}"), lines, successors: successors.collect() });
        }
        let interval = |var: Var| Interval {
            name: self.name(var),
            place: places[var.index()].join(" "),
            ranges: self.allocator.live_instructions(var).map(|it| *it.start()..it.end() + 1).collect(),
        };
        let variables = function.vars.keys().filter(|var| ir.constants[var.index()].is_none());
        let note = "Each bar shows where a variable is live, and the places of its operands.";
        Listing {
            intervals: variables.map(interval).collect(),
            ..Listing::new("machine IR", Level::Selected, note, blocks)
        }
    }

    fn code(&self, buffer: &Buffer<I::Jump>, code: &MachineCode) -> Listing {
        let line = |(number, (range, text)): (usize, (std::ops::Range<usize>, &str))| {
            let operands = buffer.subject(number).map_or(&[][..], |it| self.builder.ir.function.operands(it));
            let values = operands.iter().filter_map(|operand| Some(self.values[operand.var.index()]?.0));
            let relocations = &code.relocations;
            let targets = relocations[relocations.partition_point(|it| (it.offset as usize) < range.start)..]
                .iter()
                .take_while(|it| (it.offset as usize) < range.end)
                .map(|it| it.target.to_string())
                .filter(|target| !text.contains(target));
            Line {
                margin: if range.is_empty() { String::new() } else { format!("{:x}", range.start) },
                detail: code.bytes[range.clone()].iter().map(|byte| format!("{byte:02x}")).collect(),
                values: values.filter(|_| !range.is_empty()).collect(),
                ..Line::new(targets.fold(text.to_owned(), |text, target| format!("{text}  ; {target}")))
            }
        };
        let note = format!("{} bytes, with a frame of {}.", code.bytes.len(), code.frame_size);
        Listing::encoded("machine code", note, buffer.notes().enumerate().map(line).collect())
    }
}
