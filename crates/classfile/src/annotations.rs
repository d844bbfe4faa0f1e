//! The annotations and parameter names that reflection shows, with the constants that they need, apart from the rest of a class.

use cortado_model::{Result, Type};

use crate::attributes::IndexFinder;
use crate::bytes::u16_at;
use crate::class::{Attribute, ClassFile};
use crate::outline::MemberIndex;

/// The attributes of a class or a member that reflection parses.
const ATTRIBUTES: [&[u8]; 5] = [
    b"RuntimeVisibleAnnotations",
    b"AnnotationDefault",
    b"RuntimeVisibleParameterAnnotations",
    b"RuntimeVisibleTypeAnnotations",
    b"MethodParameters",
];
const COMPONENT_ATTRIBUTES: [&[u8]; 2] = [ATTRIBUTES[0], ATTRIBUTES[3]];

pub struct AnnotationAttribute<'a> {
    /// 0 for a declaration's own annotations, 1 for an element's default, 2 for those of parameters, 3 for those of
    /// types, 4 for the names of parameters. A record's field also has its component's: 5 for its own, 6 for types.
    pub kind: u8,
    pub body: &'a [u8],
    /// The indices of the constants that it uses.
    pub constants: Vec<u16>,
}

impl<'a> ClassFile<'a> {
    /// Of a member, or of the class. A broken attribute is kept, for reflection to refuse as on the JVM.
    pub fn annotation_attributes(&self, member: Option<MemberIndex>) -> Vec<AnnotationAttribute<'a>> {
        let mut found = self.listed_attributes(self.attributes_of(member), &ATTRIBUTES, 0);
        if let Some(MemberIndex::Field(index)) = member
            && let Ok(Some(offset)) = self.component_attributes(self.fields[index].name)
        {
            found.extend(self.listed_attributes(offset, &COMPONENT_ATTRIBUTES, ATTRIBUTES.len()));
        }
        found
    }

    /// The offset of the attributes of the record component whose name is this constant (JVMS 4.7.30).
    fn component_attributes(&self, name: u16) -> Result<Option<usize>> {
        let Some(mut cursor) = self.attribute(None, b"Record")? else { return Ok(None) };
        for _ in 0..cursor.u16()? {
            let (own_name, _descriptor, offset) = (cursor.u16()?, cursor.u16()?, cursor.offset);
            (0..cursor.u16()?).try_for_each(|_| Attribute::read(&mut cursor, &self.entries).map(drop))?;
            if self.entries.utf8(own_name)? == self.entries.utf8(name)? {
                return Ok(Some(offset));
            }
        }
        Ok(None)
    }

    fn listed_attributes(
        &self,
        offset: usize,
        names: &[&[u8]],
        first_kind: usize,
    ) -> Vec<AnnotationAttribute<'a>> {
        let attributes = self.attributes_at(offset).map_while(Result::ok);
        let read = |attribute: Attribute<'a>| {
            let kind = (first_kind + names.iter().position(|&name| name == attribute.name)?) as u8;
            let mut finder = IndexFinder::new(&self.entries, self.major_version);
            finder.attribute(&attribute).ok()?;
            // The first is the attribute's name.
            let constants = finder.offsets[1..].iter().map(|&offset| u16_at(self.bytes, offset as usize));
            Some(AnnotationAttribute { kind, body: attribute.body.rest(), constants: constants.collect() })
        };
        attributes.filter_map(read).collect()
    }

    /// An entry of the constant pool, from its tag on.
    pub fn constant_bytes(&self, index: u16) -> &[u8] {
        self.entries.get(index)
    }

    /// The string in a constant, if it is one.
    pub fn text(&self, index: u16) -> Option<&[u8]> {
        self.entries.utf8(index).ok()
    }

    /// The type that a constant describes, if it is a descriptor.
    pub fn described_type(&self, index: u16) -> Option<Type> {
        Type::parse(self.text(index)?)
    }
}
