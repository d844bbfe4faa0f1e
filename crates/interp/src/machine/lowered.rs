//! Executes lowered operations. The heap has no addresses, so memory is the world's: an access is a call that
//! takes the base and the distance from it in bytes. That tells apart any two bodies that use memory differently.

use cortado_ir::low::{Base, CLASS_OF_OBJECT, Comparison, Index, Location, Low, Order, Scalar};
use cortado_ir::{CallEffect, Constant, Invoke, Value};
use cortado_model::{Kind, MethodRef, Proto, Type};

use super::Machine;
use crate::{Abrupt, Call, Callee, Datum, Literal, arithmetic};

const WORD_SIZE: u32 = 8;

impl Machine<'_> {
    pub(super) fn execute_lowered(&mut self, value: Value, low: Low) -> Result<Option<Datum>, Abrupt> {
        let operands = self.operands(value);
        if let Some(result) = compute(low, &operands) {
            return Ok(Some(result));
        }
        if let Low::Math(math) = low {
            let numbers: Vec<Constant> = operands.iter().filter_map(|&operand| number(operand)).collect();
            return Ok(math.evaluate(&numbers).map(|result| Datum::of(result, self.heap)));
        }
        if let (Low::Load(CLASS_OF_OBJECT), &[Datum::Object(object)]) = (low, &operands[..]) {
            return Ok(Some(Datum::Object(self.heap.literal(Literal::Class(self.heap[object].ty)))));
        }
        if let Some(result) = self.world.execute_lowered(self.heap, low, &operands) {
            return result;
        }
        let (effect, low, arguments) = match low {
            Low::Trap(comparison, _) | Low::CallIf(comparison, _)
                if !holds(comparison, operands[0], operands[1]) =>
            {
                return Ok(None);
            }
            Low::Load(at) | Low::Store(at)
                if at.index == Index::Element && operands[at.operand_count() - 1].int() < 0 =>
            {
                return Err(self.fault(value, "has a negative index").into());
            }
            Low::Load(at) => {
                let effect = match at.order {
                    Order::Immutable => CallEffect::Pure,
                    Order::Plain => CallEffect::ReadOnly,
                    Order::Acquire | Order::Release | Order::Volatile => CallEffect::Unknown,
                };
                (effect, Low::Load(unindexed(at)), addressed(at, &operands))
            }
            Low::Store(at) => (CallEffect::Unknown, Low::Store(unindexed(at)), addressed(at, &operands)),
            Low::StaticAddress(_) | Low::ImageRoot => (CallEffect::Pure, low, operands),
            _ => (CallEffect::Unknown, low, operands),
        };
        let callee = Callee::Method(Invoke::Static, effect, stand_in(low, self.body[value].kind));
        let call = Call { callee, arguments: &arguments, trace: self.trace(value) };
        match (low, self.world.call(self.heap, call)) {
            (Low::Trap(..), Ok(_)) => Err(self.raise(value, "RuntimeException")),
            (Low::Allocate | Low::ImageRoot, Ok(Some(Datum::Null))) => {
                Err(self.fault(value, "was given null by the world").into())
            }
            (_, Err(Abrupt::Throw(_))) if !self.body.effects(value).may_throw => {
                Err(self.fault(value, "cannot throw, as the world made it").into())
            }
            (_, result) => result,
        }
    }
}

/// A method that is named after the operation, and has its result.
fn stand_in(low: Low, kind: Kind) -> MethodRef {
    let result = match (low, kind) {
        (Low::Load(Location { scalar: Scalar::Byte, .. }), _) => "B",
        (Low::Load(Location { scalar: Scalar::Char, .. }), _) => "C",
        (Low::Load(Location { scalar: Scalar::Short, .. }), _) => "S",
        (_, Kind::Int) => "I",
        (_, Kind::Long) => "J",
        (_, Kind::Float) => "F",
        (_, Kind::Double) => "D",
        (_, Kind::Reference) => "Ljava/lang/Object;",
        (_, Kind::Void) => "V",
    };
    let proto = Proto::parse(format!("(){result}").as_bytes()).expect("a valid descriptor");
    MethodRef::new(Type::object(), format!("{low:?}").as_str().into(), proto, false)
}

fn unindexed(at: Location) -> Location {
    Location { index: Index::None, offset: 0, ..at }
}

/// The base if it is an object, the rest of the address as one long, and the operands that follow.
fn addressed(at: Location, operands: &[Datum]) -> Vec<Datum> {
    let (address, rest) = operands.split_at(at.operand_count());
    let scale = if at.index == Index::Element { at.scalar.size(WORD_SIZE).into() } else { 1 };
    let index = address.last().filter(|_| at.index != Index::None).map_or(0, |&index| unsigned(index));
    let base = if at.base == Base::Address { unsigned(address[0]) } else { 0 };
    let distance = base.wrapping_add(index.wrapping_mul(scale)).wrapping_add_signed(at.offset.into());
    let object = (at.base == Base::Object).then(|| address[0]);
    object.into_iter().chain([Datum::Long(distance as i64)]).chain(rest.iter().copied()).collect()
}

fn unsigned(number: Datum) -> u64 {
    match number {
        Datum::Long(number) => number as u64,
        _ => (number.int() as u32).into(),
    }
}

fn holds(Comparison { condition, is_unsigned }: Comparison, left: Datum, right: Datum) -> bool {
    match (left, right) {
        (Datum::Int(_) | Datum::Long(_), _) if is_unsigned => {
            condition.holds(unsigned(left).cmp(&unsigned(right)))
        }
        (Datum::Long(left), Datum::Long(right)) => condition.holds(left.cmp(&right)),
        _ => arithmetic::holds(condition, left, right),
    }
}

/// The result of an operation that is only arithmetic.
fn compute(low: Low, operands: &[Datum]) -> Option<Datum> {
    Some(match (low, operands) {
        (Low::ZeroExtend, &[Datum::Int(a)]) => Datum::Long((a as u32).into()),
        (Low::Reinterpret, &[Datum::Int(a)]) => Datum::Float(f32::from_bits(a as u32)),
        (Low::Reinterpret, &[Datum::Long(a)]) => Datum::Double(f64::from_bits(a as u64)),
        (Low::Reinterpret, &[Datum::Float(a)]) => Datum::Int(a.to_bits() as i32),
        (Low::Reinterpret, &[Datum::Double(a)]) => Datum::Long(a.to_bits() as i64),
        (Low::MultiplyHigh, &[Datum::Long(a), Datum::Long(b)]) => {
            Datum::Long(((i128::from(a) * i128::from(b)) >> 64) as i64)
        }
        (Low::SquareRoot, &[Datum::Double(a)]) => Datum::Double(a.sqrt()),
        (Low::SquareRoot, &[Datum::Float(a)]) => Datum::Float(a.sqrt()),
        (Low::Abs, &[Datum::Float(a)]) => Datum::Float(a.abs()),
        (Low::Abs, &[Datum::Double(a)]) => Datum::Double(a.abs()),
        (Low::LeadingZeros, &[Datum::Int(a)]) => Datum::Int(a.leading_zeros() as i32),
        (Low::LeadingZeros, &[Datum::Long(a)]) => Datum::Int(a.leading_zeros() as i32),
        (Low::TrailingZeros, &[Datum::Int(a)]) => Datum::Int(a.trailing_zeros() as i32),
        (Low::TrailingZeros, &[Datum::Long(a)]) => Datum::Int(a.trailing_zeros() as i32),
        _ => return None,
    })
}

fn number(datum: Datum) -> Option<Constant> {
    match datum {
        Datum::Int(number) => Some(Constant::Int(number)),
        Datum::Long(number) => Some(Constant::Long(number)),
        Datum::Float(number) => Some(Constant::Float(number.to_bits())),
        Datum::Double(number) => Some(Constant::Double(number.to_bits())),
        Datum::Null | Datum::Object(_) => None,
    }
}
