//! The key under which a result is remembered. Instructions that are equal up to form get one key, so the
//! derived equality and hash cannot disagree.

use cortado_ir::{AliasClass, Binary, Body, Constant, Memory, Op, Value};
use cortado_model::Kind;

use super::facts::Facts;
use super::relation::Relation;
use crate::fold;
use crate::platform::Intrinsic;
use crate::range::Outcomes;

/// How many operands a key holds. A call's others are compared once it is found.
pub(super) const KEY_OPERANDS: usize = 3;
/// How many additions of constants are followed to a base.
const OFFSET_DEPTH_LIMIT: usize = 4;

/// Its values are leaders, with [`Value::NONE`] for those that the operation lacks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Operation(Op, [Value; KEY_OPERANDS]),
    /// What an object's field, a static field or an array's element holds.
    Location(AliasClass, [Value; 2]),
    /// An int or long plus a constant.
    Offset(Value, i64),
    Test(Relation),
    /// The relation never includes `GREATER`: its negation, with the arms exchanged, is used instead.
    Select(Relation, Value, Value),
    Min(Value, Value),
    Max(Value, Value),
}

impl Key {
    /// For a load or store.
    pub fn location(body: &Body, facts: &Facts, class: AliasClass, access: Value) -> Self {
        let count = match body[access].op {
            Op::GetStatic(_) | Op::PutStatic(_) => 0,
            Op::GetField(_) | Op::PutField(_) => 1,
            _ => 2,
        };
        Self::Location(class, leaders(body, facts, &body.operands(access)[..count]))
    }

    /// For an instruction whose result follows from its operands, and for a call that only reads.
    pub fn expression(body: &mut Body, facts: &Facts, value: Value) -> Option<Self> {
        let (op, mut operands) = (body[value].op, leaders(body, facts, body.operands(value)));
        let (low, high) = (operands[0].min(operands[1]), operands[0].max(operands[1]));
        match op {
            Op::Binary(Binary::Add | Binary::Sub) if offset(body, value).is_some() => {
                return Some(Self::offset(body, facts, value));
            }
            Op::Binary(Binary::Add | Binary::Mul | Binary::And | Binary::Or | Binary::Xor) => {
                (operands[0], operands[1]) = (low, high);
            }
            Op::Test(condition) => {
                let relation = Relation::between(body, facts, Outcomes::satisfying(condition), value);
                return Some(Self::Test(relation.innermost(body, facts)));
            }
            Op::Select(_) => return Some(Self::select(body, facts, operands)),
            Op::Invoke(invoke, _, method) if body[value].kind != Kind::Void => {
                match Intrinsic::of(invoke, method) {
                    Some(Intrinsic::Min) => return Some(Self::Min(low, high)),
                    Some(Intrinsic::Max) => return Some(Self::Max(low, high)),
                    _ => {}
                }
            }
            Op::Binary(_) | Op::Negate | Op::Convert(_) | Op::Compare(_) => {}
            Op::ArrayLength | Op::CheckCast(_) | Op::InstanceOf(_) => {}
            Op::ClassConstant(_) | Op::DynamicConstant(_) => {}
            Op::Low(_) if is_function(body, value) => {}
            _ => return None,
        }
        Some(Self::Operation(op, operands))
    }

    fn offset(body: &Body, facts: &Facts, value: Value) -> Self {
        let (mut base, mut total) = (value, 0i64);
        for _ in 0..OFFSET_DEPTH_LIMIT {
            let Some((inner, step)) = offset(body, base) else { break };
            (base, total) = (facts.leader(body, inner), total.wrapping_add(step));
        }
        Self::Offset(base, if body[value].kind == Kind::Int { (total as i32).into() } else { total })
    }

    fn select(body: &mut Body, facts: &Facts, [condition, mut yes, mut no]: [Value; 3]) -> Self {
        let zero = body.intern(Constant::Int(0));
        let mut relation =
            Relation::new(body, facts, Outcomes::UNEQUAL, condition, zero).innermost(body, facts);
        if relation.outcomes.contains(Outcomes::GREATER) {
            (relation, yes, no) = (relation.negated(body), no, yes);
        }
        let Relation { left, right, outcomes } = relation;
        // Between equal integers it does not matter which is chosen. Floats have two zeros, and NaN.
        let is_ordering =
            outcomes.contains(Outcomes::LESS) && matches!(body[left].kind, Kind::Int | Kind::Long);
        match (yes, no) {
            arms if is_ordering && arms == (left, right) => Self::Min(left.min(right), left.max(right)),
            arms if is_ordering && arms == (right, left) => Self::Max(left.min(right), left.max(right)),
            _ => Self::Select(relation, yes, no),
        }
    }

    /// The same access or operation on another object.
    pub fn with_object(mut self, object: Value) -> Option<Self> {
        match &mut self {
            Self::Location(_, [first, _])
            | Self::Operation(Op::ArrayLength | Op::CheckCast(_), [first, ..]) => {
                *first = object;
            }
            _ => return None,
        }
        Some(self)
    }
}

/// Whether the result depends on the operands alone, as that of an immutable load does.
fn is_function(body: &Body, value: Value) -> bool {
    let effects = body.effects(value);
    effects.memory == Memory::None && effects.is_removable()
}

#[inline]
fn leaders<const N: usize>(body: &Body, facts: &Facts, values: &[Value]) -> [Value; N] {
    std::array::from_fn(|index| values.get(index).map_or(Value::NONE, |&value| facts.leader(body, value)))
}

/// An int or long `value` as another plus a constant.
pub(super) fn offset(body: &Body, value: Value) -> Option<(Value, i64)> {
    let (Op::Binary(op), &[a, b]) = (body[value].op, body.operands(value)) else { return None };
    let integer = |operand| fold::integer(body.constant(operand)?);
    match op {
        Binary::Add => integer(b).map(|step| (a, step)).or_else(|| Some((b, integer(a)?))),
        Binary::Sub => Some((a, integer(b)?.wrapping_neg())),
        _ => None,
    }
}
