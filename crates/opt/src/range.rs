//! Bounds on an int, and the ways in which two values can compare.
//!
//! A reference has a range too: 0 for null and 1 for any object.

use std::cmp::Ordering;

use cortado_ir::low::{Low, Scalar};
use cortado_ir::{Binary, Body, Condition, Constant, Conversion, Element, Op, Value};
use cortado_model::{Kind, Primitive, Shape, Type};

bitflags::bitflags! {
    /// Results of a comparison. Unequal references are both less and greater.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub(crate) struct Outcomes: u8 {
        const LESS = 1;
        const EQUAL = 2;
        const GREATER = 4;
        /// An operand is NaN.
        const UNORDERED = 8;
        const UNEQUAL = 1 | 4;
        const ORDERED = 1 | 2 | 4;
    }
}

impl Outcomes {
    pub fn possible_for(kind: Kind) -> Self {
        if kind.is_float() { Self::all() } else { Self::ORDERED }
    }

    pub fn only(order: Ordering) -> Self {
        Self::from_bits_retain(1 << (order as i32 + 1))
    }

    pub fn satisfying(condition: Condition) -> Self {
        match condition {
            Condition::Eq => Self::EQUAL,
            Condition::Ne => Self::UNEQUAL,
            Condition::Lt => Self::LESS,
            Condition::Ge => Self::GREATER | Self::EQUAL,
            Condition::Gt => Self::GREATER,
            Condition::Le => Self::LESS | Self::EQUAL,
        }
    }

    /// Those of an `If` that leaves by this edge.
    pub fn along(condition: Condition, edge: u32) -> Self {
        Self::satisfying(if edge == 0 { condition } else { condition.negated() })
    }

    /// The same outcomes with the operands exchanged.
    pub fn swapped(self) -> Self {
        let mut swapped = self;
        swapped.set(Self::LESS, self.contains(Self::GREATER));
        swapped.set(Self::GREATER, self.contains(Self::LESS));
        swapped
    }

    /// Whether all of these are among `wanted`, or none is.
    pub fn decide(self, wanted: Self) -> Option<bool> {
        if wanted.contains(self) { Some(true) } else { (!self.intersects(wanted)).then_some(false) }
    }
}

/// Inclusive, and never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub low: i32,
    pub high: i32,
}

impl Range {
    pub const ANY: Self = Self::new(i32::MIN, i32::MAX);
    pub const NON_NEGATIVE: Self = Self::new(0, i32::MAX);
    pub const BOOLEAN: Self = Self::new(0, 1);
    pub const BYTE: Self = Self::new(-128, 127);
    pub const CHAR: Self = Self::new(0, 65535);
    pub const SHORT: Self = Self::new(-32768, 32767);
    pub const NULL: Self = Self::exactly(0);
    pub const NON_NULL: Self = Self::exactly(1);

    pub const fn new(low: i32, high: i32) -> Self {
        Self { low, high }
    }

    pub const fn exactly(value: i32) -> Self {
        Self::new(value, value)
    }

    /// What the value's own operation guarantees. The JVM narrows what is stored in a field or returned
    /// (JVMS 6.5, `putfield` and `ireturn`), but not arguments.
    #[inline]
    pub fn of(body: &Body, value: Value) -> Self {
        match body[value].op {
            Op::Const(Constant::Int(constant)) => Self::exactly(constant),
            Op::Const(Constant::Null) => Self::NULL,
            Op::Const(Constant::String(_)) | Op::New(_) | Op::NewArray(_) | Op::ClassConstant(_) => {
                Self::NON_NULL
            }
            Op::Low(Low::Allocate | Low::ImageRoot) => Self::NON_NULL,
            Op::Param(_) if body.receiver() == Some(value) => Self::NON_NULL,
            _ if body[value].kind == Kind::Reference => Self::BOOLEAN,
            Op::Test(_) | Op::InstanceOf(_) => Self::BOOLEAN,
            Op::Compare(_) => Self::new(-1, 1),
            Op::ArrayLength => Self::NON_NEGATIVE,
            Op::Convert(Conversion::ToByte) | Op::ArrayLoad(Element::Byte) => Self::BYTE,
            Op::Convert(Conversion::ToChar) | Op::ArrayLoad(Element::Char) => Self::CHAR,
            Op::Convert(Conversion::ToShort) | Op::ArrayLoad(Element::Short) => Self::SHORT,
            Op::GetField(field) | Op::GetStatic(field) => Self::of_type(field.ty),
            Op::Invoke(_, _, method) => Self::of_type(method.proto.result),
            Op::Low(low) => Self::of_lowered(low),
            _ => Self::ANY,
        }
    }

    fn of_lowered(low: Low) -> Self {
        match low {
            Low::Load(at) if at.scalar == Scalar::Byte => Self::BYTE,
            Low::Load(at) if at.scalar == Scalar::Char => Self::CHAR,
            Low::Load(at) if at.scalar == Scalar::Short => Self::SHORT,
            Low::LeadingZeros | Low::TrailingZeros | Low::Math(cortado_ir::Math::BitCount) => {
                Self::new(0, 64)
            }
            _ => Self::ANY,
        }
    }

    pub fn of_type(ty: Type) -> Self {
        match ty.shape {
            Shape::Primitive(Primitive::Boolean) => Self::BOOLEAN,
            Shape::Primitive(Primitive::Byte) => Self::BYTE,
            Shape::Primitive(Primitive::Char) => Self::CHAR,
            Shape::Primitive(Primitive::Short) => Self::SHORT,
            _ => Self::ANY,
        }
    }

    /// The result of an int operation. A sum that may wrap can be anything.
    pub fn of_binary(op: Binary, a: Self, b: Self) -> Self {
        let checked = |low: Option<i32>, high: Option<i32>| Some(Self::new(low?, high?));
        let range = match (op, b.constant()) {
            (Binary::Add, _) => checked(a.low.checked_add(b.low), a.high.checked_add(b.high)),
            (Binary::Sub, _) => checked(a.low.checked_sub(b.high), a.high.checked_sub(b.low)),
            (Binary::And, _) => [a, b]
                .iter()
                .filter(|side| side.low >= 0)
                .map(|side| side.high)
                .min()
                .map(|high| Self::new(0, high)),
            (Binary::Or | Binary::Xor, _) if a.low >= 0 && b.low >= 0 => {
                Some(Self::new(0, a.hull(b).possible_bits()))
            }
            (Binary::Shr, Some(by)) => Some(Self::new(a.low >> (by & 31), a.high >> (by & 31))),
            (Binary::Ushr, Some(by)) if by & 31 != 0 => {
                let high = if a.low >= 0 { a.high as u32 } else { u32::MAX };
                Some(Self::new(0, (high >> (by & 31)) as i32))
            }
            (Binary::Rem, _) if b.low > 0 => {
                Some(Self::new(if a.low >= 0 { 0 } else { 1 - b.high }, b.high - 1))
            }
            _ => None,
        };
        range.unwrap_or(Self::ANY)
    }

    /// Every bit that some member may have set.
    pub fn possible_bits(self) -> i32 {
        if self.low < 0 { -1 } else { u32::MAX.checked_shr(self.high.leading_zeros()).unwrap_or(0) as i32 }
    }

    #[inline]
    pub fn constant(self) -> Option<i32> {
        (self.low == self.high).then_some(self.low)
    }

    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The members of both. Facts that leave none hold only in code that never runs, and are ignored.
    #[inline]
    pub fn meet(self, other: Self) -> Self {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        if low <= high { Self::new(low, high) } else { self }
    }

    /// How a member of `self` can compare with a member of `other`.
    pub fn compare(self, other: Self, kind: Kind) -> Outcomes {
        if kind == Kind::Reference && self != Self::NULL && other != Self::NULL {
            return Outcomes::ORDERED;
        }
        let mut outcomes = Outcomes::empty();
        outcomes.set(Outcomes::LESS, self.low < other.high);
        outcomes.set(Outcomes::EQUAL, self.low <= other.high && other.low <= self.high);
        outcomes.set(Outcomes::GREATER, self.high > other.low);
        outcomes
    }

    /// The members that compare with some member of `other` in one of these ways.
    pub fn given(self, outcomes: Outcomes, other: Self, kind: Kind) -> Self {
        let strict = i32::from(!outcomes.contains(Outcomes::EQUAL));
        let mut bounds = Self::ANY;
        if !outcomes.contains(Outcomes::LESS) {
            bounds.low = other.low.saturating_add(strict);
        }
        if !outcomes.contains(Outcomes::GREATER) {
            bounds.high = other.high.saturating_sub(strict);
        }
        let range = self.meet(bounds);
        // Two objects have one range, and still differ.
        let excluded = other.constant().filter(|_| strict == 1 && (kind == Kind::Int || other == Self::NULL));
        match excluded {
            _ if range.low == range.high => range,
            Some(end) if end == range.low => Self::new(end + 1, range.high),
            Some(end) if end == range.high => Self::new(range.low, end - 1),
            _ => range,
        }
    }
}
