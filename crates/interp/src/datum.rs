//! The values that running code computes.

use cortado_ir::Constant;
use cortado_model::{Kind, Primitive, Shape, Type};

use crate::{Heap, Literal, ObjectId};

/// Equality is Java's `==`: a NaN differs from itself, and the two zeros are equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum {
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Null,
    Object(ObjectId),
}

impl Datum {
    pub fn of(constant: Constant, heap: &mut Heap) -> Self {
        match constant {
            Constant::Int(number) => Self::Int(number),
            Constant::Long(number) => Self::Long(number),
            Constant::Float(bits) => Self::Float(f32::from_bits(bits)),
            Constant::Double(bits) => Self::Double(f64::from_bits(bits)),
            Constant::Null => Self::Null,
            Constant::String(text) => Self::Object(heap.literal(Literal::String(text))),
        }
    }

    /// What a fresh field or element holds. `None` for void.
    pub fn zero(kind: Kind) -> Option<Self> {
        Some(match kind {
            Kind::Int => Self::Int(0),
            Kind::Long => Self::Long(0),
            Kind::Float => Self::Float(0.0),
            Kind::Double => Self::Double(0.0),
            Kind::Reference => Self::Null,
            Kind::Void => return None,
        })
    }

    /// What is kept when it is stored in, or returned as, a `ty` (JVMS 6.5: `putfield`, `bastore`, `ireturn`).
    #[must_use]
    pub fn narrowed(self, ty: Type) -> Self {
        let (Self::Int(number), Shape::Primitive(primitive)) = (self, ty.shape) else { return self };
        Self::Int(match primitive {
            Primitive::Boolean => number & 1,
            Primitive::Byte => (number as i8).into(),
            Primitive::Char => (number as u16).into(),
            Primitive::Short => (number as i16).into(),
            _ => number,
        })
    }

    pub fn object(self) -> Option<ObjectId> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub(crate) fn int(self) -> i32 {
        let Self::Int(number) = self else { panic!("the checker lets only an int be here, not {self:?}") };
        number
    }
}
