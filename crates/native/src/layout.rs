//! Where an object's fields are. A layout depends only on the class and its superclasses, so it is known
//! while the analysis still runs.

use std::cmp::Reverse;

use cortado_abi::{ClassHeader, OBJECT_ALIGNMENT, OBJECT_HEADER_SIZE, REFERENCE_SIZE};
use cortado_ir::Element;
use cortado_ir::low::Scalar;
use cortado_model::{Access, FieldRef, Kind, Primitive, Shape, Symbol, Type, TypeTable};
use cortado_program::Universe;

pub(crate) struct Layout {
    /// Just past the last field, where a subclass's begin.
    end: u32,
    /// By the index of a field of the class itself. 0 for a static one.
    pub offsets: Vec<u32>,
    /// Of all its references, inherited ones first.
    pub references: Vec<u32>,
}

impl Layout {
    pub fn size(&self) -> u32 {
        self.end.next_multiple_of(OBJECT_ALIGNMENT)
    }
}

pub(crate) fn scalar_of(ty: Type) -> Scalar {
    match ty.shape {
        Shape::Primitive(Primitive::Boolean | Primitive::Byte) => Scalar::Byte,
        Shape::Primitive(Primitive::Char) => Scalar::Char,
        Shape::Primitive(Primitive::Short) => Scalar::Short,
        Shape::Primitive(Primitive::Int | Primitive::Void) => Scalar::Int,
        Shape::Primitive(Primitive::Long) => Scalar::Long,
        Shape::Primitive(Primitive::Float) => Scalar::Float,
        Shape::Primitive(Primitive::Double) => Scalar::Double,
        Shape::Class | Shape::Array(_) => Scalar::Reference,
    }
}

pub(crate) fn scalar_of_element(element: Element) -> Scalar {
    use Scalar::{Byte, Char, Double, Float, Int, Long, Reference, Short};
    [Int, Long, Float, Double, Reference, Byte, Char, Short][element as usize]
}

/// The bytes of a field or an array element, which no target's word size affects.
pub(crate) fn size_of_type(ty: Type) -> u32 {
    scalar_of(ty).size(REFERENCE_SIZE)
}

#[derive(Default)]
pub(crate) struct Layouts(TypeTable<Box<Layout>>);

impl Layouts {
    /// `ty` must be a class that exists.
    pub fn of(&self, universe: &Universe, ty: Type) -> &Layout {
        self.0[ty].get_or_init(|| Box::new(self.compute(universe, ty)))
    }

    fn compute(&self, universe: &Universe, ty: Type) -> Layout {
        let info = &universe.get(ty).expect("only linked classes are laid out").info;
        let parent = info.superclass.map(|parent| self.of(universe, parent));
        let mut layout = Layout {
            end: parent.map_or(OBJECT_HEADER_SIZE, |parent| parent.end),
            offsets: vec![0; info.fields.len()],
            references: parent.map_or(Vec::new(), |parent| parent.references.clone()),
        };
        let fields = &info.fields;
        let mut order: Vec<usize> =
            (0..fields.len()).filter(|&index| !fields[index].access.contains(Access::STATIC)).collect();
        let pinned = |name: Symbol| {
            ClassHeader::JAVA_NAMES.iter().position(|pinned| pinned.as_bytes() == name.bytes())
        };
        let rank =
            |index: usize| pinned(fields[index].name).filter(|_| ty == Type::class()).unwrap_or(usize::MAX);
        order.sort_by_key(|&index| (rank(index), Reverse(size_of_type(fields[index].ty))));
        while !order.is_empty() {
            // The largest field that needs no padding, or else the largest.
            let next =
                order.iter().position(|&index| layout.end.is_multiple_of(size_of_type(fields[index].ty)));
            let index = order.remove(next.unwrap_or(0));
            let size = size_of_type(fields[index].ty);
            layout.offsets[index] = layout.end.next_multiple_of(size);
            layout.end = layout.offsets[index] + size;
            let is_referent =
                fields[index].name.bytes() == b"referent" && ty.name() == b"java/lang/ref/Reference";
            if fields[index].ty.kind == Kind::Reference && !is_referent {
                layout.references.push(layout.offsets[index]);
            }
        }
        layout
    }

    /// `field` names the class that declares it.
    pub fn offset(&self, universe: &Universe, field: FieldRef) -> u32 {
        let fields = &universe.get(field.owner).expect("the field was linked").info.fields;
        let index = fields.iter().position(|other| other.name == field.name && other.ty == field.ty);
        self.of(universe, field.owner).offsets[index.expect("the field was linked")]
    }

    /// The offset and type of an instance field of the class itself.
    pub fn named(&self, universe: &Universe, ty: Type, name: &str) -> Option<(u32, Type)> {
        let fields = &universe.get(ty)?.info.fields;
        let index = fields.iter().position(|field| field.name.bytes() == name.as_bytes())?;
        Some((self.of(universe, ty).offsets[index], fields[index].ty))
    }
}
