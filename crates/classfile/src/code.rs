//! A method's `Code` attribute (JVMS 4.7.3), split into its parts but not decoded.

use cortado_model::{Access, MethodRef, Result, Type, bail};

use crate::bytes::{Cursor, u16_at};
use crate::class::{Attribute, ClassFile, Member, skip_attributes};
use crate::entries::Entries;

pub(crate) const MAX_CODE_LENGTH: usize = 0xffff;
/// The first class-file version with a `StackMapTable`, and the last that may do without one.
pub(crate) const FRAMES_VERSION: u16 = 50;

/// A row of a `LocalVariableTable` or `LocalVariableTypeTable`.
#[derive(Clone, Copy)]
pub(crate) struct VariableRow {
    pub start: u16,
    pub length: u16,
    pub name: u16,
    pub descriptor: u16,
    pub slot: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    Lines,
    Variables,
    VariableTypes,
    Frames,
    TypeAnnotations,
    Unknown,
}

impl Detail {
    fn of(name: &[u8]) -> Self {
        match name {
            b"LineNumberTable" => Self::Lines,
            b"LocalVariableTable" => Self::Variables,
            b"LocalVariableTypeTable" => Self::VariableTypes,
            b"StackMapTable" => Self::Frames,
            b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations" => Self::TypeAnnotations,
            _ => Self::Unknown,
        }
    }
}

pub struct Code<'a> {
    pub method: MethodRef,
    pub access: Access,
    pub(crate) attribute: Attribute<'a>,
    /// Where the method's `attributes_count` is.
    pub(crate) method_attributes: usize,
    pub(crate) max_locals: u16,
    pub bytes: &'a [u8],
    pub(crate) handlers: &'a [[u8; 8]],
    pub(crate) details: Vec<(Detail, Attribute<'a>)>,
    pub(crate) class_version: u16,
}

impl<'a> Code<'a> {
    pub(crate) fn parse(class: &ClassFile<'a>, member: &Member, attribute: Attribute<'a>) -> Result<Self> {
        let method = class.method(member)?;
        let mut cursor = attribute.body;
        let (_max_stack, max_locals, length) = (cursor.u16()?, cursor.u16()?, cursor.u32()? as usize);
        if !(1..=MAX_CODE_LENGTH).contains(&length) {
            bail!("the code is {length} bytes long, not 1 to {MAX_CODE_LENGTH}");
        }
        let (bytes, handlers) = (cursor.take(length)?, cursor.table()?);
        let details_offset = cursor.offset;
        skip_attributes(&mut cursor)?;
        if !cursor.is_at_end() {
            bail!("{} bytes follow the end of the Code attribute", cursor.rest().len());
        }
        let mut details = Vec::new();
        for attribute in class.attributes_at(details_offset) {
            let attribute = attribute?;
            let detail = Detail::of(attribute.name);
            let mut body = attribute.body;
            match detail {
                Detail::Lines => _ = body.table::<4>()?,
                Detail::Variables | Detail::VariableTypes => {
                    for row in body.table::<10>()? {
                        class.entries.utf8(u16_at(row, 4))?;
                        class.entries.utf8(u16_at(row, 6))?;
                    }
                }
                // The JVM ignores it there, so it may be stale.
                Detail::Frames if class.major_version < FRAMES_VERSION => continue,
                Detail::Frames | Detail::TypeAnnotations | Detail::Unknown => {}
            }
            details.push((detail, attribute));
        }
        let mut access = member.access;
        // Before version 51 the flag is implied (JVMS 2.9.2).
        access.set(Access::STATIC, access.contains(Access::STATIC) || method.is_class_initializer());
        let class_version = class.major_version;
        Ok(Self {
            method,
            access,
            attribute,
            method_attributes: member.attributes(),
            max_locals,
            bytes,
            handlers,
            details,
            class_version,
        })
    }

    pub(crate) fn details(&self, wanted: Detail) -> impl Iterator<Item = &Attribute<'a>> {
        self.details.iter().filter(move |(detail, _)| *detail == wanted).map(|(_, attribute)| attribute)
    }

    /// The index of the name of the first such attribute.
    pub(crate) fn name_of(&self, detail: Detail) -> Option<u16> {
        self.details(detail).next().map(|attribute| attribute.name_index)
    }

    pub(crate) fn frames(&self) -> Option<Cursor<'a>> {
        self.details(Detail::Frames).next().map(|attribute| attribute.body)
    }

    fn rows<const N: usize>(&self, detail: Detail) -> impl Iterator<Item = &'a [u8; N]> {
        self.details(detail).flat_map(|attribute| { attribute.body }.table().expect("checked by `parse`"))
    }

    /// Pairs of offset and line.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (u16, u16)> {
        self.rows::<4>(Detail::Lines).map(|row| (u16_at(row, 0), u16_at(row, 2)))
    }

    pub(crate) fn variables(&self, detail: Detail) -> impl Iterator<Item = VariableRow> {
        self.rows::<10>(detail).map(|row| {
            let [start, length, name, descriptor, slot] = [0, 2, 4, 6, 8].map(|offset| u16_at(row, offset));
            VariableRow { start, length, name, descriptor, slot }
        })
    }

    /// The receiver's type, if there is one, then the parameters'.
    pub(crate) fn argument_types(&self) -> impl Iterator<Item = Type> + use<> {
        let receiver = (!self.access.contains(Access::STATIC)).then_some(self.method.owner);
        receiver.into_iter().chain(self.method.proto.parameters().iter().copied())
    }

    /// The slots that hold the receiver and the arguments on entry.
    pub(crate) fn argument_words(&self) -> u16 {
        self.method.proto.parameter_words + u16::from(!self.access.contains(Access::STATIC))
    }

    /// The rows that name the receiver and the parameters. Some compilers start them after a prologue, and
    /// some give their slots to other variables later.
    pub(crate) fn parameters(&self, detail: Detail, entries: &Entries) -> Vec<VariableRow> {
        let mut rows = Vec::new();
        if self.details(detail).next().is_none() {
            return rows;
        }
        let mut slot = 0;
        for ty in self.argument_types() {
            let has_type =
                |row: &VariableRow| entries.utf8(row.descriptor).is_ok_and(|text| ty.has_descriptor(text));
            let named = self.variables(Detail::Variables).filter(|row| row.slot == slot && has_type(row));
            let key = |row: &VariableRow| (row.start, row.length, row.name, row.slot);
            rows.extend(named.min_by_key(|row| row.start).and_then(|first| match detail {
                Detail::Variables => Some(first),
                _ => self.variables(detail).find(|row| key(row) == key(&first)),
            }));
            slot += ty.kind.width();
        }
        rows
    }

    pub fn size(&self) -> usize {
        self.attribute.range().len()
    }

    /// Its size without the tables of local variables, which is what a new body is compared with.
    pub fn size_without_variables(&self) -> usize {
        let variables = self.details(Detail::Variables).chain(self.details(Detail::VariableTypes));
        self.size() - variables.map(|attribute| attribute.range().len()).sum::<usize>()
    }
}
