//! An allocation as text, for people.

use cranelift_entity::EntityRef;

use super::{Allocator, Function, Location};

fn name(location: Location) -> String {
    match location {
        Location::Register(reg) => format!("{reg:?}"),
        Location::Stack(offset) => format!("sp+{offset}"),
        Location::Constant(var) => var.to_string(),
    }
}

impl Allocator {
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
            let ranges = self.intervals.ranges(var).iter();
            let mut parts: Vec<_> =
                ranges.map(|range| format!("live {}-{}", range.start / 2, (range.end - 1) / 2)).collect();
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
