//! In DEX, methods can share their debug information if each address has a line of its own, and the mapping says
//! what the addresses stand for. That suits a method which has its name to itself.

use cortado_dexfile::{Class, Code, DebugInfo};
use hashbrown::HashMap;
use rayon::prelude::*;

use super::{ClassLines, LAST_LINE, Place, Run};

/// Zero would mean that there is no line.
const FIRST_LINE: u32 = 1;
/// A table's first line, its count of parameters and its end, in bytes.
const TABLE_BYTES: usize = 4;

/// A method that may use addresses: its position in the compiled class, and among those of its [`ClassLines`].
#[derive(Clone, Copy)]
pub(crate) struct Candidate(usize, usize);

impl ClassLines {
    /// `class` still has the names of the input.
    pub fn candidates(&self, class: &Class) -> Vec<Candidate> {
        let alone = self.methods.iter().enumerate().filter(|(_, code)| code.is_alone && !code.needs_no_table);
        let positions: HashMap<_, _> = alone.map(|(index, code)| (code.method, index)).collect();
        let has_only_lines = |code: &Code| {
            !code.debug.lines.is_empty()
                && code.debug.parameter_names.is_empty()
                && code.units.len() < LAST_LINE as usize
        };
        let methods =
            class.methods.iter().enumerate().filter(|(_, it)| it.code.as_ref().is_some_and(has_only_lines));
        methods.filter_map(|(index, it)| Some(Candidate(index, *positions.get(&it.reference)?))).collect()
    }

    fn use_addresses(&mut self, method: usize, code: &mut Code) {
        let method = &mut self.methods[method];
        method.runs.sort_unstable_by_key(|run| run.start);
        let run_at = |(index, &(address, line)): (usize, &(u32, u32))| {
            let run = &method.runs[method.runs.partition_point(|run| run.start <= line) - 1];
            let place = Place { line: run.place.line + line - run.start, ..run.place };
            Run { place, last_line: place.line, start: FIRST_LINE + if index == 0 { 0 } else { address } }
        };
        method.runs = code.debug.lines.iter().enumerate().map(run_at).collect();
        method.addresses_end = Some(FIRST_LINE + code.units.len() as u32);
        code.debug = DebugInfo::by_address(FIRST_LINE, code.units.len());
    }
}

/// Methods with as many parameters share a table, which takes a byte for each unit of the longest. So it serves
/// those up to the length at which it saves the most.
pub(crate) fn share_tables(classes: &mut [(&mut Class, &mut ClassLines, &[Candidate])]) {
    let mut sizes: Vec<(usize, usize, usize)> = Vec::new();
    for (class, _, candidates) in classes.iter() {
        for method in candidates.iter().map(|candidate| &class.methods[candidate.0]) {
            let (code, parameters) =
                (method.code.as_ref().expect("it has lines"), method.reference.proto.parameters.len());
            sizes.push((parameters, code.units.len(), TABLE_BYTES + parameters + code.debug.lines.len()));
        }
    }
    sizes.sort_unstable();
    let limit = |alike: &[(usize, usize, usize)]| {
        let (mut own_bytes, mut best) = (0, (0, 0));
        for &(parameters, units, bytes) in alike {
            own_bytes += bytes;
            let saving = own_bytes.saturating_sub(TABLE_BYTES + parameters + units);
            best = if saving > best.0 { (saving, units) } else { best };
        }
        (alike[0].0, best.1)
    };
    let limits: HashMap<usize, usize> = sizes.chunk_by(|a, b| a.0 == b.0).map(limit).collect();
    classes.par_iter_mut().for_each(|(class, lines, candidates)| {
        for &Candidate(index, own) in candidates.iter() {
            let method = &mut class.methods[index];
            let limit = limits[&method.reference.proto.parameters.len()];
            method
                .code
                .iter_mut()
                .filter(|code| code.units.len() <= limit)
                .for_each(|it| lines.use_addresses(own, it));
        }
    });
}
