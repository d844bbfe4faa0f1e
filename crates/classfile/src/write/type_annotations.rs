//! Type annotations inside code (JVMS 4.7.20.1) point at instructions, handlers and ranges of locals, which
//! all move. Every annotation stays: one whose instruction is gone points at the next that is not, and one
//! whose variable is gone has no ranges.

use cortado_ir::Local;
use cortado_model::Result;
use cranelift_entity::EntityRef;

use super::emit::{Emission, NOT_EMITTED};
use super::plan::Inputs;
use crate::attributes::IndexFinder;
use crate::bytes::u16_at;
use crate::class::Attribute;
use crate::code::{Code, Detail};
use crate::entries::Entries;
use crate::output::Output;
use crate::read::Provenance;

pub(super) struct Retargeting<'r, 'a> {
    pub code: &'r Code<'a>,
    pub entries: &'r Entries<'a>,
    pub provenance: &'r Provenance,
    pub inputs: &'r Inputs<'r>,
    pub emission: &'r Emission,
}

impl<'a> Retargeting<'_, 'a> {
    pub fn write(&self, attribute: &Attribute<'a>, out: &mut Output) -> Result<()> {
        let length_at = out.begin_attribute(attribute.name_index);
        let mut cursor = attribute.body;
        let count = cursor.u16()?;
        out.u16(count);
        for _ in 0..count {
            let target_type = cursor.u8()?;
            out.u8(target_type);
            match target_type {
                0x40 | 0x41 => self.write_scopes(cursor.table()?, out),
                0x42 => out.u16(self.handler(cursor.u16()?).unwrap_or(0)),
                0x43..=0x4b => out.u16(self.instruction(cursor.u16()?)),
                _ => cortado_model::bail!("type-annotation target {target_type} does not belong in code"),
            }
            let start = cursor.offset;
            cursor.take(usize::from(target_type >= 0x47))?;
            let mut finder = IndexFinder::new(self.entries, self.code.class_version);
            finder.type_annotation_rest(&mut cursor)?;
            out.copy(cursor.moved_to(0).rest(), start..cursor.offset, &finder.offsets);
        }
        out.end_attribute(length_at);
        Ok(())
    }

    fn write_scopes(&self, ranges: &[[u8; 6]], out: &mut Output) {
        let is_annotated = |local: Local| {
            let row = self.code.variables(Detail::Variables).nth(local.index());
            row.is_some_and(|row| {
                ranges.iter().any(|range| (u16_at(range, 0), u16_at(range, 4)) == (row.start, row.slot))
            })
        };
        let scopes: Vec<_> =
            self.emission.variables.scopes.iter().filter(|scope| is_annotated(scope.local)).collect();
        out.u16(scopes.len() as u16);
        for scope in scopes {
            [scope.start as u16, (scope.end - scope.start) as u16, scope.slot]
                .into_iter()
                .for_each(|field| out.u16(field));
        }
    }

    fn handler(&self, row: u16) -> Option<u16> {
        let landing = *self.provenance.handlers.get(usize::from(row))?;
        let place = self.inputs.layout.order.iter().position(|&block| block == landing)?;
        let class = u16_at(self.code.handlers.get(usize::from(row))?, 6);
        let catch = self.entries.class(class).map_or(cortado_ir::Catch::All, cortado_ir::Catch::Class);
        let rows = || self.emission.ranges.table.iter().map(|range| (range.catch, range.handler));
        let found = rows()
            .position(|range| range == (catch, place))
            .or_else(|| rows().position(|range| range.0 == catch));
        found.map(|index| index as u16)
    }

    fn instruction(&self, offset: u16) -> u16 {
        let later = self.provenance.instructions.iter().filter(|(from, _)| *from >= offset);
        let emitted = later.map(|&(from, value)| (from, self.emission.offsets[value.index()]));
        emitted.filter(|&(_, to)| to != NOT_EMITTED).min().map_or(0, |(_, to)| to as u16)
    }
}
