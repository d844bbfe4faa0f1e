//! The table of a class's annotations, in the format that the overlay's `Annotations` parses: a counted list
//! of attributes, each after its member's slot, its kind and its length; then the constants that they use.

use cortado_program::Class;

use super::ImageBuilder;

/// The slot of the class's own annotations.
const CLASS_SLOT: u16 = u16::MAX;

impl ImageBuilder<'_> {
    /// 0 if it has none.
    pub(super) fn annotations(&mut self, class: &Class) -> u32 {
        let Some(file) = class.file.as_ref() else { return 0 };
        let members = class.members().map(Some).zip(0..).filter(|_| self.cx.world.has_members(class.info.ty));
        let (mut table, mut count, mut constants) = (vec![0; 4], 0_u32, Vec::new());
        for (member, slot) in members.chain([(None, CLASS_SLOT)]) {
            for attribute in file.annotation_attributes(member) {
                table.extend(slot.to_be_bytes());
                table.push(attribute.kind);
                table.extend((attribute.body.len() as u32).to_be_bytes());
                table.extend_from_slice(attribute.body);
                constants.extend(attribute.constants);
                count += 1;
            }
        }
        if count == 0 {
            return 0;
        }
        table[..4].copy_from_slice(&count.to_be_bytes());
        constants.sort_unstable();
        constants.dedup();
        for index in constants {
            table.extend(index.to_be_bytes());
            table.extend_from_slice(file.constant_bytes(index));
        }
        self.bytes(&table)
    }
}
