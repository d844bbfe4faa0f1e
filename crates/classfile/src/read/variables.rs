//! The source variables of a debug build. The JVM never checks their table against the code, and compilers
//! do get it wrong, so a variable counts only where its slot surely holds a value of its kind.

use std::ops::Range;

use cortado_ir::{Body, Local, LocalData, refill};
use cortado_model::{Kind, Result, Symbol, Type};

use super::decode::Listing;
use super::flow::Flow;
use crate::code::{Code, Detail};
use crate::entries::{Entries, malformed};
use crate::opcode::*;

pub(super) struct Variable {
    /// Its row in the `LocalVariableTable`.
    pub local: Local,
    pub slot: u16,
    pub kind: Kind,
    pub scope: Range<u32>,
}

/// Empty unless debugging.
#[derive(Default)]
pub(super) struct Variables {
    pub all: Vec<Variable>,
    is_boundary: Vec<bool>,
    is_named: Vec<bool>,
}

impl Variables {
    pub fn clear(&mut self) {
        self.all.clear();
        self.is_boundary.clear();
        self.is_named.clear();
    }

    pub fn read(
        &mut self,
        code: &Code,
        entries: &Entries,
        local_count: usize,
        body: &mut Body,
    ) -> Result<()> {
        refill(&mut self.is_boundary, code.bytes.len(), false);
        refill(&mut self.is_named, local_count, false);
        let generics: hashbrown::HashMap<_, _> = code
            .variables(Detail::VariableTypes)
            .map(|row| ((row.start, row.length, row.slot), row.descriptor))
            .collect();
        for row in code.variables(Detail::Variables) {
            let descriptor = entries.utf8(row.descriptor)?;
            let ty = Type::parse(descriptor).ok_or_else(|| malformed("variable descriptor", descriptor))?;
            let signature =
                generics.get(&(row.start, row.length, row.slot)).map(|&index| entries.utf8(index));
            let (name, signature) =
                (Symbol::new(entries.utf8(row.name)?), signature.transpose()?.map(Symbol::new));
            let local = body.locals.push(LocalData { name, ty, signature });
            let scope = u32::from(row.start)..u32::from(row.start) + u32::from(row.length);
            if let Some(is_named) = self.is_named.get_mut(usize::from(row.slot)) {
                *is_named = true;
                for offset in [scope.start, scope.end] {
                    self.is_boundary.get_mut(offset as usize).into_iter().for_each(|flag| *flag = true);
                }
                self.all.push(Variable { local, slot: row.slot, kind: ty.kind, scope });
            }
        }
        Ok(())
    }

    #[inline]
    pub fn scope_changes_at(&self, offset: u16) -> bool {
        self.is_boundary.get(usize::from(offset)) == Some(&true)
    }

    /// Whether any variable ever lives in the slot.
    #[inline]
    pub fn is_named(&self, slot: u16) -> bool {
        self.is_named.get(usize::from(slot)) == Some(&true)
    }

    /// The pairs of node and slot where a variable is in scope and sure to have a value.
    pub fn observed(&self, listing: &Listing, flow: &Flow, arguments: &[Kind]) -> Vec<(u32, u16)> {
        let kinds = slot_kinds(listing, flow, arguments);
        let mut observed = Vec::new();
        for &node in &flow.order {
            let offset = listing.instructions[flow.nodes[node as usize].instructions.start].offset;
            let is_visible = |variable: &&Variable| {
                variable.scope.contains(&offset.into())
                    && kinds[node as usize][usize::from(variable.slot)] == variable.kind
            };
            observed.extend(self.all.iter().filter(is_visible).map(|variable| (node, variable.slot)));
        }
        observed
    }
}

/// The kind in each slot on entry to each reachable node; `Void` where paths disagree.
fn slot_kinds(listing: &Listing, flow: &Flow, arguments: &[Kind]) -> Vec<Vec<Kind>> {
    let mut entry: Vec<Vec<Kind>> = vec![Vec::new(); flow.nodes.len()];
    entry[0] = arguments.to_vec();
    entry[0].resize(listing.local_count, Kind::Void);
    let merge = |into: &mut Vec<Kind>, from: &[Kind]| {
        let before = into.clone();
        into.extend_from_slice(&from[into.len()..]);
        into.iter_mut().zip(from).filter(|(a, b)| *a != *b).for_each(|(kind, _)| *kind = Kind::Void);
        *into != before
    };
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &node in &flow.order {
            let mut kinds = entry[node as usize].clone();
            let mut throughout = kinds.clone();
            let instructions = &listing.instructions[flow.nodes[node as usize].instructions.clone()];
            for store in
                instructions.iter().filter(|instruction| matches!(instruction.opcode, ISTORE..=ASTORE))
            {
                let slot = usize::from(store.index);
                if slot > 0 && kinds[slot - 1].width() == 2 {
                    kinds[slot - 1] = Kind::Void;
                }
                kinds[slot..slot + store.width()].fill(Kind::Void);
                kinds[slot] = KINDS[usize::from(store.opcode - ISTORE)];
                merge(&mut throughout, &kinds);
            }
            for (rank, &successor) in flow.successors(node).iter().enumerate() {
                let is_handler = rank < flow.handlers(node).len();
                changed |=
                    merge(&mut entry[successor as usize], if is_handler { &throughout } else { &kinds });
            }
        }
    }
    entry
}
