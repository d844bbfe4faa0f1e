//! An allocation as text, for people.

use std::ops::RangeInclusive;

use cranelift_entity::EntityRef;

use super::{Allocator, Function, Location, Var};

fn name(location: Location) -> String {
    match location {
        Location::Register(reg) => format!("{reg:?}"),
        Location::Stack(offset) => format!("sp+{offset}"),
        Location::Constant(var) => var.to_string(),
    }
}

impl Allocator {
    /// In the last allocation: the instructions at which the variable is live.
    pub fn live_instructions(&self, var: Var) -> impl Iterator<Item = RangeInclusive<u32>> {
        self.intervals.ranges(var).iter().map(|range| range.start / 2..=(range.end - 1) / 2)
    }

    /// In the last allocation: where the instruction's operands are.
    pub fn locations(&self, inst: usize) -> &[Location] {
        self.allocation.locations(inst)
    }

    /// The last allocation, which must be that of `function`. For each variable: the instructions at which
    /// it is live, its slot, and each place with the instruction from which its operands are there. Then the
    /// stack maps that are not empty.
    pub fn describe(&self, function: &Function) -> String {
        let mut splits: Vec<Vec<(Location, usize)>> = vec![Vec::new(); function.vars.len()];
        let mut maps = String::new();
        for inst in 0..function.inst_count() {
            for (operand, &location) in function.operands(inst).iter().zip(self.allocation.locations(inst)) {
                let splits = &mut splits[operand.var.index()];
                if splits.last().is_none_or(|&(last, _)| last != location) {
                    splits.push((location, inst));
                }
            }
            if let words @ [_, ..] = self.allocation.references(inst) {
                maps += &format!("references at {inst}: words {words:?}\n");
            }
        }
        let mut out = String::new();
        for var in function.vars.keys() {
            let ranges = self.live_instructions(var);
            let mut parts: Vec<_> =
                ranges.map(|range| format!("live {}-{}", range.start(), range.end())).collect();
            parts.extend(self.slots.offset(var).map(|offset| format!("slot sp+{offset}")));
            parts.extend(
                splits[var.index()].iter().map(|&(place, inst)| format!("{} at {inst}", name(place))),
            );
            if !parts.is_empty() {
                out += &format!("{var}: {}\n", parts.join(", "));
            }
        }
        out + &maps
    }
}
