//! The annotations that reflection shows, with the constants that they need, apart from the rest of a class.

use cortado_model::Type;

use crate::attributes::IndexFinder;
use crate::bytes::u16_at;
use crate::class::ClassFile;
use crate::outline::MemberIndex;

/// The attributes that hold annotations, other than those of types.
const ATTRIBUTES: [&[u8]; 3] =
    [b"RuntimeVisibleAnnotations", b"AnnotationDefault", b"RuntimeVisibleParameterAnnotations"];

pub struct AnnotationAttribute<'a> {
    /// 0 for a declaration's own annotations, 1 for an element's default, 2 for those of parameters.
    pub kind: u8,
    pub body: &'a [u8],
    /// The indices of the constants that it uses.
    pub constants: Vec<u16>,
}

impl<'a> ClassFile<'a> {
    /// Of a member, or of the class. A broken attribute is kept, for reflection to refuse as on the JVM.
    pub fn annotation_attributes(&self, member: Option<MemberIndex>) -> Vec<AnnotationAttribute<'a>> {
        let attributes = self.attributes_at(self.attributes_of(member)).map_while(Result::ok);
        let read = |attribute: crate::class::Attribute<'a>| {
            let kind = ATTRIBUTES.iter().position(|&name| name == attribute.name)? as u8;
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

    /// The type that a constant describes, if it is a descriptor.
    pub fn described_type(&self, index: u16) -> Option<Type> {
        Type::parse(self.entries.utf8(index).ok()?)
    }
}
