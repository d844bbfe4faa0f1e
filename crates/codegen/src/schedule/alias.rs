//! Whether two plain accesses may touch the same memory.
//!
//! Lowering has forgotten which field an access names, and has folded constant indices into offsets. What
//! remains is that objects never overlap, and that each place in one is accessed as one type.

use cortado_abi::ARRAY_DATA_OFFSET;
use cortado_ir::low::{Base, Index, Location, Low, Scalar};
use cortado_ir::{Body, Op, Value};
use cortado_model::Symbol;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    /// Reached through `Unsafe` or a raw address.
    Any,
    /// By name alone, since references with different owners may mean one field.
    Static(Symbol),
    Thread,
    /// A field, or an element with a constant index.
    Fixed(Scalar, i32),
    /// With the index, if it is known which value that is.
    Element(Scalar, i32, Option<Value>),
}

impl Memory {
    /// `value` is what the instruction was selected for. That is the access, unless it was folded.
    pub fn of(body: &Body, value: Value, at: Location) -> Self {
        let is_own = matches!(body[value].op, Op::Low(Low::Load(own) | Low::Store(own)) if own == at);
        let operand = |index: usize| is_own.then(|| body.operands(value)[index]);
        match (at.base, at.index) {
            (Base::Object, Index::None) => Self::Fixed(at.scalar, at.offset),
            (Base::Object, Index::Element) => Self::Element(at.scalar, at.offset, operand(1)),
            (Base::Thread, Index::None) => Self::Thread,
            (Base::Address, Index::None) => match operand(0).map(|base| body[base].op) {
                Some(Op::Low(Low::StaticAddress(field))) if at.offset == 0 => Self::Static(field.name),
                _ => Self::Any,
            },
            (_, Index::Bytes | Index::Element) => Self::Any,
        }
    }

    pub fn may_alias(self, other: Self) -> bool {
        match (self, other) {
            (Self::Any, _) | (_, Self::Any) => true,
            (Self::Element(scalar, offset, index), Self::Element(other, other_offset, other_index)) => {
                scalar == other && (offset == other_offset || index.is_none() || index != other_index)
            }
            (Self::Fixed(scalar, offset), Self::Element(other, ..))
            | (Self::Element(other, ..), Self::Fixed(scalar, offset)) => {
                scalar == other && offset >= ARRAY_DATA_OFFSET as i32
            }
            _ => self == other,
        }
    }
}
