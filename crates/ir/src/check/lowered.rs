//! The kinds that lowered operations take and give. The target is not known here, so a word is either integer.

use cortado_model::Kind;

use crate::low::{Base, Index, Location, Low, Order};
use crate::{Body, Math, Value};

use Kind::{Double, Float, Int, Long, Reference, Void};

const WORD: &[Kind] = &[Long, Int];
const ANY: &[Kind] = &[Int, Long, Float, Double, Reference];

struct Signature<'a> {
    body: &'a Body,
    operands: &'a [Value],
    wanted: &'a mut Vec<Kind>,
}

impl Signature<'_> {
    /// Adds the next operand, with the kind that it has if that is allowed.
    fn take(&mut self, allowed: &[Kind]) -> Kind {
        let found = self.operands.get(self.wanted.len()).map(|&operand| self.body[operand].kind);
        let kind = found.filter(|kind| allowed.contains(kind)).unwrap_or(allowed[0]);
        self.wanted.push(kind);
        kind
    }

    fn take_each(&mut self, kinds: &[Kind], result: Kind) -> Kind {
        self.wanted.extend(kinds);
        result
    }

    /// The arguments of a call, which follow the calling convention and no descriptor.
    fn take_rest(&mut self, result: Kind) -> Kind {
        while self.wanted.len() < self.operands.len() {
            self.take(ANY);
        }
        result
    }

    /// The address, and then `count` values of the location's kind, which it returns.
    fn take_access(&mut self, at: Location, count: usize) -> Kind {
        match at.base {
            Base::Object => self.wanted.push(Reference),
            Base::Address => _ = self.take(WORD),
            Base::Thread => {}
        }
        match at.index {
            Index::None => {}
            Index::Element => self.wanted.push(Int),
            Index::Bytes => self.wanted.push(Long),
        }
        self.take_each(&[at.scalar.kind(); 2][..count], at.scalar.kind())
    }
}

/// Pushes the kinds of the operands and returns that of the result.
pub(super) fn signature(body: &Body, value: Value, low: Low, wanted: &mut Vec<Kind>) -> Kind {
    let own = body[value].kind;
    let mut signature = Signature { body, operands: body.operands(value), wanted };
    match low {
        Low::Load(at) => signature.take_access(at, 0),
        Low::Store(at) => {
            signature.take_access(at, 1);
            Void
        }
        Low::CompareExchange(at) => signature.take_access(at, 2),
        Low::Exchange(at) | Low::FetchAdd(at) => signature.take_access(at, 1),
        Low::Fence(_) | Low::Poll => Void,
        Low::StaticAddress(_) if own == Int => Int,
        Low::StaticAddress(_) => Long,
        Low::ImageRoot => Reference,
        Low::Call(_) | Low::CallRuntime(_) => signature.take_rest(own),
        Low::CallIndirect => {
            signature.take(&[Int]);
            signature.take_rest(own)
        }
        Low::Trap(comparison, _) | Low::CallIf(comparison, _) => {
            let is_equality = comparison.condition.is_equality();
            let left = signature.take(if is_equality { &[Int, Long, Reference] } else { &[Int, Long] });
            signature.take(&[left]);
            signature.take_rest(Void)
        }
        Low::Allocate => {
            signature.take(&[Reference]);
            signature.take(WORD);
            signature.take_each(if signature.operands.len() > 2 { &[Int] } else { &[] }, Reference)
        }
        Low::Kernel(_) => unreachable!("no check comes after the code generator"),
        Low::KeepAlive => signature.take_each(&[Reference], Void),
        Low::ZeroExtend => signature.take_each(&[Int], Long),
        Low::Reinterpret => match signature.take(&[Int, Long, Float, Double]) {
            Int => Float,
            Long => Double,
            Float => Int,
            _ => Long,
        },
        Low::MultiplyHigh => signature.take_each(&[Long, Long], Long),
        Low::SquareRoot | Low::Abs => signature.take(&[Double, Float]),
        Low::Math(math) => {
            let kind = signature.take(math.operand_kinds());
            let result = if math == Math::BitCount { Int } else { kind };
            signature.take_each(&[kind; 2][..math.operand_count() - 1], result)
        }
        Low::LeadingZeros | Low::TrailingZeros => {
            signature.take(&[Int, Long]);
            Int
        }
    }
}

pub(super) fn malformation(low: Low) -> Option<&'static str> {
    match low {
        Low::CompareExchange(at) | Low::Exchange(at) if matches!(at.scalar.kind(), Float | Double) => {
            Some("exchanges a floating-point value")
        }
        Low::FetchAdd(at) if !matches!(at.scalar.kind(), Int | Long) => Some("adds to what is no integer"),
        Low::Fence(Order::Immutable | Order::Plain) => Some("is a fence that orders nothing"),
        _ => None,
    }
}
