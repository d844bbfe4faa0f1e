//! The records of an instrumented executable, which lie together so that the runtime can map a file over them.

use cortado_abi::Span;
use cortado_abi::profile::{ALIGNMENT, MAGIC, RecordKind, VERSION};
use cortado_model::{FieldRef, Symbol, Type};
use cortado_program::{class_key, probe_record};
use hashbrown::HashMap;

use super::ImageBuilder;

#[derive(Default)]
pub(super) struct Records {
    words: Vec<u64>,
    /// By the name of a record's field: where in `words` its counts start.
    places: HashMap<Symbol, u32>,
    /// In bytes. Empty until all records are known.
    pub span: Span,
}

/// The magic number and the version.
const HEADER_WORDS: u32 = 2;

impl Records {
    /// `None` if the field is no record. The address is right only after [`ImageBuilder::place_records`].
    pub fn address(&mut self, field: FieldRef) -> Option<u32> {
        if !self.places.contains_key(&field.name) {
            let (words, first_count) = probe_record(field)?;
            self.places.insert(field.name, (self.words.len() + first_count) as u32);
            self.words.extend(words);
        }
        Some(self.span.start + (HEADER_WORDS + self.places[&field.name]) * size_of::<u64>() as u32)
    }
}

impl ImageBuilder<'_> {
    pub(super) fn place_records(&mut self) {
        if self.records.words.is_empty() {
            return;
        }
        let class_record =
            |ty: &Type| [RecordKind::Class as u64 | 2 << 32, class_key(*ty), self.classes[ty].into()];
        let classes = self.class_order.iter().flat_map(class_record);
        let words = [MAGIC, VERSION].into_iter().chain(self.records.words.iter().copied()).chain(classes);
        let bytes: Vec<u8> = words.chain([0]).flat_map(u64::to_le_bytes).collect();
        let count = (bytes.len() as u32).next_multiple_of(ALIGNMENT);
        self.records.span = Span { start: self.reserve(count, ALIGNMENT), count };
        self.write(self.records.span.start, &bytes);
    }
}
