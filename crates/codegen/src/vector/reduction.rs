//! Values that a loop carries and only combines with others, by an operation whose order does not matter.

use cortado_ir::{Binary, Body, Condition, Constant, Op, Value};
use cortado_model::Kind;

use super::survey::{Survey, Work};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    /// `Add`, `And`, `Or` or `Xor`.
    By(Binary),
    Least,
    Greatest,
}

#[derive(Clone, Copy)]
pub struct Reduction {
    /// Among the header's parameters.
    pub index: usize,
    pub fold: Fold,
}

impl Fold {
    /// The operation that joins the start to the kernel's result, where counting it in every lane would be wrong.
    pub fn counting(self) -> Option<Binary> {
        match self {
            Self::By(op @ (Binary::Add | Binary::Xor)) => Some(op),
            _ => None,
        }
    }
}

/// The operands of the comparison that `left` and `right` stand for: longs are compared by their `Compare` and 0.
pub fn compared(body: &Body, left: Value, right: Value) -> [Value; 2] {
    match (body[left].op, body.operands(left)) {
        (Op::Compare(_), &[left, other]) if body.constant(right) == Some(Constant::Int(0)) => [left, other],
        _ => [left, right],
    }
}

/// Of a `Select` between the two values that its condition orders.
fn extreme(body: &Body, test: Value, chosen: [Value; 2]) -> Option<Fold> {
    let (Op::Test(condition), &[left, right]) = (body[test].op, body.operands(test)) else { return None };
    let condition = match compared(body, left, right) {
        pair if pair == chosen => condition,
        [left, right] if [right, left] == chosen => condition.swapped(),
        _ => return None,
    };
    match condition {
        Condition::Lt | Condition::Le => Some(Fold::Least),
        Condition::Gt | Condition::Ge => Some(Fold::Greatest),
        Condition::Eq | Condition::Ne => None,
    }
}

/// Floats are refused, since their sums depend on the order.
pub fn reduction(body: &Body, survey: &Survey, index: usize) -> Option<Reduction> {
    let param = body[survey.header].params[index];
    // Each that carries is the parameter combined with something that does not depend on it.
    let (mut carrying, mut comparing, mut found) = (vec![param], Vec::new(), None);
    for work in &survey.work {
        let value = match *work {
            Work::Compute(value) => value,
            Work::Access(access) => access.value,
            Work::Require(_) => return None,
        };
        let operands = body.operands(value);
        let carries: Vec<bool> = operands.iter().map(|operand| carrying.contains(operand)).collect();
        let compares = operands.iter().any(|operand| comparing.contains(operand));
        let fold = match (body[value].op, &carries[..], compares) {
            _ if !compares && !carries.contains(&true) => continue,
            (Op::Compare(_) | Op::Test(_), ..) => {
                comparing.push(value);
                continue;
            }
            (Op::Binary(Binary::Sub), [true, false], false) => Some(Fold::By(Binary::Add)),
            (
                Op::Binary(op @ (Binary::Add | Binary::And | Binary::Or | Binary::Xor)),
                [true, false] | [false, true],
                false,
            ) => Some(Fold::By(op)),
            (Op::Select(_), [false, true, true], false) => None,
            (Op::Select(_), [false, true, false] | [false, false, true], true)
                if !operands[1..].iter().any(|operand| comparing.contains(operand)) =>
            {
                Some(extreme(body, operands[0], [operands[1], operands[2]])?)
            }
            _ => return None,
        };
        if fold.is_some_and(|fold| *found.get_or_insert(fold) != fold) {
            return None;
        }
        carrying.push(value);
    }
    let is_sound =
        matches!(body[param].kind, Kind::Int | Kind::Long) && carrying.contains(&survey.next[index]);
    Some(Reduction { index, fold: found.filter(|_| is_sound)? })
}
